import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppilib.dimers import pair_features
from ppilib.errors import InputError
from ppilib.network import Network

NAMES = st.sampled_from("ABCDEFG")
EDGES = st.lists(st.tuples(NAMES, NAMES, st.integers(0, 4)), max_size=25)
CHAIN = Network.from_edges([("A", "B", 3), ("B", "C", 1)])


@given(EDGES)
def test_features_follow_their_definitions_with_ties_and_zero_weights(rows):
    network = Network.from_edges([("A", "B", 2), *rows])
    domains = {"A": ["x", "x", "y"], "C": ["y"]}
    w = {frozenset((a, b)): weight for a, b, weight in network.edges.to_numpy()}
    found = pair_features(network, [sorted(pair, reverse=True) for pair in w], domains)
    for pair, row in zip(w, found.to_numpy(), strict=True):
        others = [w[edge] for edge in w if len(edge & pair) == 1] or [0]
        links = [[w.get(frozenset((end, k))) for end in pair] for k in network.proteins]
        links = np.array([link for link in links if None not in link] or [[0, 0]])
        counts = [len(domains.get(end, ())) for end in pair]
        common = links.min(axis=1).max(), np.ptp(links, axis=1).max()
        assert list(row[:7]) == [
            w[pair],
            max(others),
            min(others),
            *common,
            max(counts),
            min(counts),
        ]


def test_no_pairs_give_an_empty_table():
    assert pair_features(CHAIN, []).shape == (0, 8)


@pytest.mark.parametrize(
    ("pair", "domains", "cause"),
    [
        (("A", "Z"), {}, "unknown protein 'Z'"),
        (("A", "C"), {}, "A-C is not an edge"),
        (("A", "A"), {}, "A-A is not an edge"),
        (("A", "B"), {"P12345": ["x"]}, "one kind of identifier"),
        (("A", "B"), {"A": "PF00001"}, "list of domains"),
        (("A", "B"), {"A": np.nan}, "not to a float"),
    ],
)
def test_bad_input_is_named(pair, domains, cause):
    with pytest.raises(InputError, match=cause):
        pair_features(CHAIN, [pair], domains)
