import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ppilib.datasets import make_complexes
from ppilib.dimers import mcode
from ppilib.dimers.cores import highest_core, spread, subgraph


@given(st.integers(0, 10_000))
def test_mcode_agrees_with_networkx_and_returns_no_pair(seed):
    network = make_complexes(50, noise=1.5, seed=seed).network
    graph, weight, expected = network.to_networkx(), {}, []
    for protein in graph:
        core = nx.k_core(nx.ego_graph(graph, protein))
        k, size = min(d for _, d in core.degree), len(core)
        weight[protein] = 2 * k * core.number_of_edges() / max(size * (size - 1), 1)
    for start in sorted(weight, key=weight.get, reverse=True):
        if start in graph:
            heavy = [p for p in graph if p == start or weight[p] > 0.8 * weight[start]]
            cluster = nx.node_connected_component(graph.subgraph(heavy), start)
            expected.append(set(nx.k_core(graph.subgraph(cluster), 2)))
            graph.remove_nodes_from(cluster)
    assert mcode(network) == [cluster for cluster in expected if cluster]
    assert all(len(cluster) > 2 for cluster in mcode(network))


def test_cores_and_spreading_agree_with_protclus(peer, tmp_path):
    network = make_complexes(600, noise=2).network
    network.edges.to_csv(tmp_path / "edges", sep="\t", header=False, index=False)
    theirs = peer("protclus").MCODE(tmp_path / "edges")
    theirs.cluster()
    # protclus divides by the squared size for a density, and gives weight 1 to a leaf.
    graph = dict(enumerate(map(set, network.binary.tolil().rows)))
    k, size, edges = np.transpose([highest_core(subgraph(graph, graph[i] | {i})) for i in graph])
    weights = np.where(network.degrees > 1, k * (edges / np.maximum(size, 1) ** 2), 1)
    assert len(theirs.clusters) > 5
    ours = [sorted(network.proteins[list(cluster)]) for cluster in spread(graph, weights, 0.2)]
    assert sorted(ours) == sorted(map(sorted, theirs.clusters))
