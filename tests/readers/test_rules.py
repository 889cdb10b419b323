"""What is a name, a contact and an organism, whatever the format."""

from io import StringIO

import pandas as pd
import pytest

from ppilib import (
    InputError,
    read_annotations,
    read_complexes,
    read_domains,
    read_network,
    read_pairs,
    read_sequences,
)
from ppilib.readers import read_scores
from ppilib.readers.rules import is_contact

# For each reader, a table of the proteins X1, X2 and one more, and the proteins of its result.
READERS = {
    read_network: ("a,b\nX1,X2\nX1,{}", lambda found: found.proteins),
    read_pairs: ("a,b\nX1,X2\nX1,{}", lambda found: found[["a", "b"]].stack()),
    read_scores: ("a,b,score\nX1,X2,2\nX1,{},3", lambda found: found[["a", "b"]].stack()),
    read_annotations: ("gene,term\nX1,T1\nX2,T1\n{},T1", lambda found: found.index),
    read_domains: ("gene,domain\nX1,D1\nX2,D1\n{},D1", dict),
    read_complexes: ("complex,members\nring,X1;X2;{}", lambda found: found["ring"]),
    read_sequences: ("id,sequence\nX1,MK\nX2,MW\n{},MY", dict),
}


every_reader = pytest.mark.parametrize("read", READERS)


def proteins(read, third, **options):
    text, names = READERS[read]
    found = read(StringIO(text.format(third)), **options)
    return set(names(found)), sum(found.attrs["left_out"].values())


@every_reader
def test_a_uniprot_entry_has_one_name(read):
    for name in ("sp|P60010|ACT_YEAST", "UniProtKB:P60010"):
        assert proteins(read, name) == ({"X1", "X2", "P60010"}, 0)


@every_reader
def test_a_placeholder_is_left_out_and_counted(read):
    assert proteins(read, "-") == proteins(read, "N/A") == ({"X1", "X2"}, 1)


@every_reader
@pytest.mark.parametrize("name", ["NA", "nan"])
def test_what_may_be_a_name_or_a_missing_value_is_left_to_the_caller(read, name):
    with pytest.raises(InputError, match=rf"missing=\['{name}'\]"):
        proteins(read, name)
    assert proteins(read, name, missing=[name]) == ({"X1", "X2"}, 1)
    assert proteins(read, name, missing=[]) == ({"X1", "X2", name}, 0)


def test_placeholders_are_no_terms():
    found = read_annotations(StringIO("gene,term\nX1,T1\nX2,-\nX3,N/A\nX4,#N/A"))
    assert (found.shape, found.attrs["left_out"]) == ((1, 1), {"no term": 3})
    with pytest.raises(InputError, match="missing="):
        read_annotations(StringIO("gene,term\nX1,T1\nX2,NA"))


@every_reader
def test_proteins_are_renamed_and_the_rest_counted(read):
    assert proteins(read, "X3", rename={"X1": "Y1", "X2": 22}) == ({"Y1", "22"}, 1)


@pytest.mark.parametrize(
    "rename",
    [
        StringIO("From\tTo\nX1\tY1\nX2\tY2\nX2\tY2\nX3\t\n"),
        StringIO("X1,Y1\nX2,Y2\nX3,Y3\nX3,Y4"),
        pd.Series({"X1": "Y1", "X2": "Y2", "X3": None}),
    ],
    ids=["titled", "two new names", "Series"],
)
def test_forms_of_a_renaming(rename):
    assert proteins(read_network, "X3", rename=rename) == ({"Y1", "Y2"}, 1)


def test_a_renaming_that_cannot_work_is_refused():
    with pytest.raises(InputError, match="lacks 'X1'.* like 'Y1'"):
        proteins(read_network, "X3", rename={"Y1": "X1"})
    with pytest.raises(InputError, match="two columns"):
        proteins(read_network, "X3", rename=StringIO("X1,Y1,Z1"))


def test_proteins_of_one_new_name_merge():
    same = {"X1": "Y", "X2": "Y"}
    text = "X1,PF00001\nX1,PF00001\nX2,PF00001\nX2,PF00002"
    assert read_domains(StringIO(text), rename=same) == {"Y": ["PF00001", "PF00001", "PF00002"]}
    with pytest.raises(InputError, match="different sequence"):
        proteins(read_sequences, "X3", rename=same)


@pytest.mark.parametrize(
    "name",
    ["2-Sep", "Sep-02", "9/2/2024", "2-sept", "2.31E+13", "2024-09-02", "02.09.2024", "2. Sep"],
)
def test_spreadsheet_damage_is_reported(name):
    assert name in read_network(StringIO(f"a,b\nACT1,COF1\nACT1,{name}")).attrs["notes"][0]


def test_names_that_resemble_dates_are_not_reported():
    assert not read_network(StringIO("SEPT2,MARCH1\nOct4,DEC1\nmar-1,sep-1")).attrs["notes"]


def test_one_rule_says_what_is_a_contact():
    contacts = (
        "Biochemical Activity, Two-hybrid, Affinity Capture-MS, Co-fractionation, ProteinProtein, "
        "in-complex-with, binding, pp, MI:0915(physical association), genetic|physical, Undirected"
        ", MI:2364(proximity), Proximity Label-MS"
    )
    others = (
        "Dosage Rescue, Phenotypic Enhancement, Negative Genetic, Affinity Capture-RNA, "
        "ProteinDNA, Protein-RNA, Co-localization, MI:0403, catalysis-precedes, neighbor-of, "
        "pd, Regulatory"
    )
    assert all(map(is_contact, contacts.split(", ")))
    assert not any(map(is_contact, others.split(", ")))
    network = read_network(StringIO("a,b,type\nA1,B1,Biochemical Activity\nA1,C1,Dosage Rescue"))
    assert network.proteins.tolist() == ["A1", "B1"]


def test_a_symbol_of_two_organisms_is_refused_but_an_accession_is_not():
    text = "a,b,taxon a,taxon b\n{0},X1,9606,9606\n{0},X2,559292,559292\n{0},X3,9606,9606"
    with pytest.raises(InputError, match="(?s)'ACT1' would each stand for.*organism=9606"):
        read_network(StringIO(text.format("ACT1")))
    assert len(read_network(StringIO(text.format("ACT1")), organism="human")) == 3
    assert len(read_network(StringIO(text.format("P60010")))) == 4
