# ruff: noqa: E501

from io import StringIO

import pytest

from ppilib import (
    InputError,
    read_complexes,
    read_domains,
    read_network,
)
from ppilib.dimers import label_pairs


def file(text):
    """Rows are divided by slashes between blanks."""
    return StringIO(text.replace(" / ", "\n"))


def test_columns_in_the_wrong_order_give_the_right_complexes_or_a_refusal():
    rows = "Actin ring\tACT1;COF1 / Tubulin dimer\tTUB1;TUB2"
    found = read_complexes(file("complex\tmembers / " + rows), columns=["complex", "members"])
    assert found == {"Actin ring": {"ACT1", "COF1"}, "Tubulin dimer": {"TUB1", "TUB2"}}
    assert read_complexes(file(rows), columns=[1, 0]) == found
    for text in (rows, "C1,ACT1 / C1,COF1 / C2,TUB1 / C2,TUB2"):
        with pytest.raises(InputError, match="columns="):
            read_complexes(file(text), columns=[0, 1])


def test_a_complex_that_loses_a_member_is_marked():
    found = read_complexes(StringIO("X1 X2 X3\nX1 X2"), rename={"X1": "Y1", "X2": "Y2"})
    assert found.attrs["incomplete"] == ["complex 1"]


@pytest.mark.parametrize("third", [{}, {"X3": "X2"}], ids=["lost", "merged"])
def test_what_remains_of_a_complex_is_no_dimer(third):
    names = {f"X{n}": f"X{n}" for n in (1, 2, 4, 5, 6, 7, 8)} | third
    found = read_complexes(StringIO("X1 X2 X3\nX4 X5\nX6 X7 X8 X9"), rename=names)
    network = read_network(StringIO("X1 X2\nX4 X5\nX6 X7"))
    for catalog in (found, list(found.values())):
        assert label_pairs(network, catalog).to_numpy().tolist() == [
            ["X4", "X5", 1],
            ["X6", "X7", 0],
        ]


def test_lists_do_not_name_complexes():
    with pytest.raises(InputError, match="named by lists"):
        read_complexes(StringIO("x,y\nPol II,X1;X2\nRing A,X3;X4"), columns=["x", "y"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("P1 P2 P3\nP3 P4", ["complex 1", "complex 2"]),
        ("P1,P2,P3\nP3,P4,", ["complex 1", "complex 2"]),
        ("Big complex\tP1\tP2\tP3\nSmall complex\tP3\tP4", ["Big complex", "Small complex"]),
        ("big: P1 P2 P3\nsmall: P3 P4", ["big", "small"]),
        ("name,members\nbig,P1;P2;P3\nsmall,P3;P4", ["big", "small"]),
        ("complex,members\nbig,P1,P2,P3\nsmall,P3,P4", ["big", "small"]),
        ("complex,subunit 1,subunit 2,subunit 3\nbig,P1,P2,P3\nsmall,P3,P4,", ["big", "small"]),
        (
            "ORF\tName\tComplex\tPubMed_id\nP1\tA\tbig\t1\nP2\tB\tbig\nP3\tC\tbig\nP3\tC\t1\t2\nP4\tD\t1",
            ["big", "1"],
        ),
    ],
)
def test_layouts_of_complexes(text, names):
    expected = dict(zip(names, [{"P1", "P2", "P3"}, {"P3", "P4"}], strict=True))
    assert read_complexes(StringIO(text)) == expected


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("Arp YA001 YA002\nCop YB003 YB004 YB005", {"named": True}),
        ("C1 P1 P2\nC2 P3 P4 P5", {"named": True}),
        ("1 996 5706\n2 9861 5700 5701", {"named": True}),
        ("P1,C1\nP2,C1\nP3,C2\nP4,C2\nP5,C2", {"columns": [0, 1]}),
    ],
)
def test_a_cell_that_may_name_a_complex_is_left_to_the_caller(text, option):
    with pytest.raises(InputError, match="named=True or named=False, or columns="):
        read_complexes(StringIO(text))
    assert [*map(len, read_complexes(StringIO(text), **option).values())] == [2, 3]


def test_complex_tab_keeps_proteins_and_opens_nested_complexes():
    text = (
        "#Complex ac\tRecommended name\tIdentifiers (and stoichiometry) of molecules in complex\n"
        "CPX-1\tone\tCHEBI:29105(2)|P00001-2(1)|A0A000A001-PRO_0000000001(0)|URS00000A0001_9606(1)\n"
        "CPX-2\ttwo\tCPX-1(1)|[Q00001,Q00002](1)|EBI-1234567(1)\n"
    )
    first = {"P00001", "A0A000A001"}
    assert read_complexes(StringIO(text)) == {"CPX-1": first, "CPX-2": first | {"Q00001", "Q00002"}}


def test_real_catalogs(real_data):
    complexes = read_complexes(real_data / "cyc2008.tab")
    assert (len(complexes), sum(len(members) == 2 for members in complexes.values())) == (408, 172)
    portal = read_complexes(real_data / "complex_portal_yeast.tsv")
    assert (len(portal), sum(len(members) == 2 for members in portal.values())) == (620, 235)
    assert read_domains(real_data / "yeast_pfam.xlsx").attrs["left_out"] == {"no name": 581}
