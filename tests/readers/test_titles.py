import pytest

from ppilib.readers.titles import partners, words


@pytest.mark.parametrize("title", ["UniProt ID A", "uniprot_id_a", "#UniprotIdA", "UNIPROTID.A"])
def test_a_title_has_one_spelling(title):
    assert words(title) == "uniprot id a"


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ("score,Gene2,Gene1", [(2, 1)]),
        ("gene a,gene b,uniprot a,uniprot b", [(0, 1), (2, 3)]),
        ("gene a,uniprot b", []),
        ("screen 1,screen 2", []),
    ],
)
def test_partners_differ_in_their_end_alone(titles, expected):
    assert partners(titles.split(",")) == expected
