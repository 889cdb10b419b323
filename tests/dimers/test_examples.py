import pytest

from ppilib.dimers import label_pairs
from ppilib.errors import InputError
from ppilib.network import Network

CHAIN = Network.from_edges([(1, 2), (2, 3), (3, 4)])


def test_a_dimer_inside_a_larger_complex_is_neither_class():
    network = Network.from_edges([("A", "B"), ("B", "C"), ("C", "D"), ("D", "E")])
    complexes = {"big": {"A", "B", "C"}, "inner": {"A", "B"}, "free": {"D", "E"}, "lone": {"D"}}
    assert label_pairs(network, complexes).to_numpy().tolist() == [["B", "C", 0], ["D", "E", 1]]
    others = label_pairs(network, complexes, others=True)
    assert others.to_numpy().tolist() == [["A", "B"], ["C", "D"]]


def test_complexes_under_other_names_are_refused():
    with pytest.raises(InputError, match="one kind of identifier"):
        label_pairs(CHAIN, {"dimer": {"P1", "P2"}})


def test_complexes_may_be_a_list():
    assert label_pairs(CHAIN, [{1, 2}, {2, 3, 4}])["label"].tolist() == [1, 0, 0]


def test_a_string_is_not_read_as_a_complex():
    with pytest.raises(InputError, match="not a string"):
        label_pairs(CHAIN, {"dimer": "12"})
