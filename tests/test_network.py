import joblib
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppilib import InputError, Network
from ppilib.network import as_network

names = st.sampled_from(["A", "b", "NA", "1", "01", "é"])
edge_rows = st.lists(st.tuples(names, names, st.integers(0, 4)), max_size=20)


@given(edge_rows)
def test_edges_are_the_heaviest_of_each_pair(rows):
    expected = {}
    for a, b, weight in rows:
        if a != b:
            pair = (min(a, b), max(a, b))
            expected[pair] = max(weight, expected.get(pair, 0))
    network = Network.from_edges(rows)
    assert {(a, b): weight for a, b, weight in network.edges.to_numpy()} == expected
    assert list(network.proteins) == sorted({name for pair in expected for name in pair})
    assert (network.adjacency != network.adjacency.T).nnz == 0
    assert network.binary.sum() == network.degrees.sum() == 2 * len(expected)


@given(edge_rows)
def test_networkx_round_trip_keeps_isolated_proteins(rows):
    network = Network.from_edges(rows, proteins=["alone"])
    copy = Network.from_networkx(network.to_networkx())
    assert copy.proteins.equals(network.proteins) and copy.edges.equals(network.edges)


def test_subnetwork_matches_networkx():
    graph = nx.relabel_nodes(nx.karate_club_graph(), str)
    kept = [str(node) for node in range(0, 34, 2)]
    ours = Network.from_networkx(graph).subnetwork(kept)
    assert ours.edges.equals(Network.from_networkx(graph.subgraph(kept)).edges)


def test_use_does_not_change_a_networks_cache_key():
    network = Network.from_edges([("A", "B")])
    before = joblib.hash(network)
    assert network.binary.nnz == 2 and joblib.hash(network) == before


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("A", "B", -1)], "A-B has a negative weight"),
        ([("A", "B", 1), ("B", "C")], "B-C has a missing weight"),
        ([("A", "B", np.nan)], "missing weight"),
        ([("A", "B", "high")], r"unusable weight \(high\)"),
        ([("A", None)], "name is missing in row 0"),
        ([("A", "B", 1, 2)], "not 4 values"),
    ],
)
def test_bad_edges_are_refused(rows, message):
    with pytest.raises(InputError, match=message):
        Network.from_edges(rows)


def test_directed_graphs_are_refused():
    with pytest.raises(InputError, match="to_undirected"):
        Network.from_networkx(nx.DiGraph([(1, 2)]))


def test_any_function_can_take_a_networkx_graph():
    network = Network.from_edges([("A", "B", 2)])
    assert as_network(network) is network
    assert as_network(network.to_networkx()).edges.equals(network.edges)
    with pytest.raises(InputError, match="not a list"):
        as_network([("A", "B")])
