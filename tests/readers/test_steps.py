"""The formats' own rules, on rows written from their specifications."""

from io import StringIO

import pytest
from forms import edges, file, terms

from ppilib import (
    read_annotations,
    read_complexes,
    read_network,
)


def mitab(a, b, *, other=("-", "-"), kinds=None):
    cells = [a, b, *other, *"-----", "taxid:7227", "taxid:7227", 'psi-mi:"MI:0407"(direct)', *"---"]
    return "; ".join(cells + ([*"-----", *(f'psi-mi:"MI:{k}"' for k in kinds)] if kinds else []))


def test_mitab_names_stay_whole():
    assert edges(mitab('fb:"l(1)sc"', 'fb:"l(1)G0|x"(a name)')) == ["l(1)G0|x l(1)sc"]
    gene = "entrez gene/locuslink:"
    row = mitab(gene + "1", gene + "2", other=(f"biogrid:5|{gene}su(Hw)", f"{gene}mod(mdg4)"))
    assert edges(row, identifier="symbol") == ["mod(mdg4) su(Hw)"]
    row = mitab(gene + "1", gene + "2", other=(f"{gene}COB|{gene}Q0105", f"{gene}YBL045C"))
    assert edges(row, identifier="systematic") == ["Q0105 YBL045C"]
    rows = mitab(gene + "1", "biogrid:7"), mitab(gene + "1", gene + "7")
    assert edges(*rows) == ["1 7", "1 biogrid:7"]


def test_mitab_keeps_only_proteins():
    others = ["ddbj/embl/genbank:X00001", "complex:xY", "ensembl:ENSG00000000001", "chebi:1"]
    assert edges(*(mitab("a:P1", b) for b in [*others, "a:P2"])) == ["P1 P2"]
    kinds = ["0250", "1302", "0904", "0327", "0326"]
    rows = (mitab("a:P1", f"intact:EBI-{kind}", kinds=("0326", kind)) for kind in kinds)
    assert edges(*rows) == ["EBI-0326 P1", "EBI-0327 P1"]


def test_gmt_lists_proteins_by_term(tmp_path):
    rows = "GO:0000011; growth; A1; B1; C1", "GO:0000012; cell death; A1"
    assert terms(*rows) == ["A1 11", "A1 12", "B1 11", "C1 11"]
    assert read_annotations(file(*rows)).attrs["term_names"]["GO:0000012"] == "cell death"
    (path := tmp_path / "sets.gmt").write_text("Ring 1, 2\t\tA1,1.0\tB1,1.0\nTUBE\tna\tC1\tD1\n")
    assert read_complexes(path) == {"Ring 1, 2": {"A1", "B1"}, "TUBE": {"C1", "D1"}}
    assert read_annotations(path).columns.tolist() == ["Ring 1, 2", "TUBE"]


def test_corum_has_one_complex_for_each_id():
    rows = (
        "ComplexID; ComplexName; Organism; subunits(UniProt IDs); subunits(Entrez IDs)",
        "7; Ring; Human; P1;P2;P3; 11;None;13",
        "8; Ring; Mouse; Q1;Q2; 21;22",
    )
    assert read_complexes(file(*rows)) == {"7": {"P1", "P2", "P3"}, "8": {"Q1", "Q2"}}
    human = read_complexes(file(*rows), organism=9606, identifier="entrez")
    assert (human, human.attrs["incomplete"]) == ({"7": {"11", "13"}}, ["7"])
    assert human.attrs["names"] == {"7": "Ring"}


@pytest.mark.parametrize(
    "text",
    [
        "Complex id;Complex name;organism;subunits (UniProt IDs)\n7;Ring;Human;P1,(P2,P3)",
        "complex_id\tcomplex_name\torganism\tcomment_complex\tsubunits_uniprot_id\n"
        '7\tRing\tHuman\t"two\n""lines"""\tP1;P2;P3',
    ],
    ids=["2012", "2024"],
)
def test_other_releases_of_corum(text):
    assert read_complexes(StringIO(text), organism=9606) == {"7": {"P1", "P2", "P3"}}


@pytest.mark.parametrize(
    "rows",
    [
        ("ComplexID; subunits(UniProt IDs)", "7; P11111;;P22222"),
        ("ComplexID; subunits(UniProt IDs)", "7; P11111;P22222;"),
        ("#Complex ac; Identifiers of molecules", "7; P11111(1)|P22222(1)|EBI-5(1)"),
        ("#Complex ac; Identifiers of molecules", "7; P11111(1)|P22222(1)|CPX-5(1)"),
    ],
)
def test_a_member_without_an_accession_is_missed(rows):
    found = read_complexes(file(*rows))
    assert (found, found.attrs["incomplete"]) == ({"7": {"P11111", "P22222"}}, ["7"])


def test_cytoscapes_edge_table():
    rows = "SUID,shared interaction,shared name", "8,pp,E(z) (pp) esc", "9,pd,GAL4 (pd) GAL1"
    assert edges(*rows) == ["E(z) esc"]


def test_strings_older_export_is_known():
    titles = "#node1; node2; node1_external_id; node2_external_id; coexpression; combined_score"
    network = read_network(file(titles, "A1; B1; 9606.E1; 9606.E2; 0.5; 0.9"), organism=9606)
    assert "functional" in network.attrs["notes"][0]
