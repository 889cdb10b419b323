# ruff: noqa: E501

from io import StringIO

import pytest

from ppilib import (
    InputError,
    read_domains,
)


def test_a_comma_without_a_blank_divides_names():
    found = read_domains(StringIO("gene\tdomains\nX1\tActin,Pkinase\nX2\tKinase, small"))
    assert found == {"X1": ["Actin", "Pkinase"], "X2": ["Kinase, small"]}


@pytest.mark.parametrize(
    "text",
    [
        "P1 PF00001 PF00001\nP2 PF00002\nP3",
        "Entry\tEntry name\tPfam\nP1\tX\tPF00001;PF00001;\nP2\tY\tPF00002;\nP3\tZ\t",
        ",name,domain-name,domain-start,domain-id\n0,P1,PF00001,1,77\n1,P1,PF00001,90,78\n2,P2,PF00002,1,79",
        "\n".join(f"P{n}\t1a2b\t300\tPfam\tPF0000{n}\tsome domain\t1\t90" for n in (1, 1, 2)),
    ],
    ids=["lists", "UniProt", "hits", "InterProScan"],
)
def test_domains_keep_repeats(text):
    assert read_domains(StringIO(text)) == {"P1": ["PF00001", "PF00001"], "P2": ["PF00002"]}


@pytest.mark.parametrize(
    "titles",
    [
        "Gene stable ID,Transcript stable ID,Pfam ID",
        "ensembl_gene_id,ensembl_transcript_id,pfam",
        "Gene name,Transcript name,Pfam ID",
        "gene,isoform,domain",
    ],
)
def test_a_gene_has_a_domain_as_often_as_any_one_transcript_has(titles):
    rows = "G1,T1,PF00001 G1,T1,PF00001 G1,T2,PF00001 G1,T2,PF00002 G1,T3,PF00002"
    found = read_domains(StringIO("\n".join([titles, *rows.split()])))
    assert found == {"G1": ["PF00001", "PF00001", "PF00002"]}
    assert found.attrs["left_out"] == {"repeats in another form of the protein": 2}


def test_biomarts_other_attributes_multiply_no_domain():
    text = "Gene name,Transcript stable ID,Pfam ID,Pfam start,GO term accession\n" + "".join(
        f"A1,T1,PF00001,{start},GO:000001{n}\n" for start in (5, 90) for n in range(3)
    )
    assert read_domains(StringIO(text)) == {"A1": ["PF00001", "PF00001"]}


def test_repeats_in_an_export_that_names_no_transcripts_are_questioned():
    text = "{},Pfam ID\nG1,PF00001\nG1,PF00001"
    with pytest.raises(InputError, match="for each transcript"):
        read_domains(StringIO(text.format("Gene stable ID")))
    with pytest.raises(InputError, match="for each transcript"):
        read_domains(StringIO("Transcript stable ID," + text.format("gene").replace("\n", "\n,")))
    for title, columns in (("Gene stable ID", [0, 1]), ("Gene name", None)):
        found = read_domains(StringIO(text.format(title)), columns=columns)
        assert len(found["G1"]) == 2 and "for each transcript" in found.attrs["notes"][0]
