import networkx as nx
import numpy as np
import pytest

from ppilib.datasets import make_complexes
from ppilib.dimers import neighbors


@pytest.mark.parametrize("at_once", [7, 10**6])
def test_triangles_are_those_of_networkx_in_blocks_of_any_size(monkeypatch, at_once):
    monkeypatch.setattr(neighbors, "_LOOKUPS_AT_ONCE", at_once)
    network = make_complexes(40).network
    ends = list(map(set, network.ends.tolist()))
    found = [
        (edge, ends[il] & ends[jl], ends[il] ^ ends[jl])
        for block in neighbors.triangles(network, np.arange(len(ends)))
        for edge, il, jl in zip(*block, strict=True)
    ]
    graph = nx.Graph(network.ends.tolist())
    assert found == [
        (edge, {common}, {i, j})
        for edge, (i, j) in enumerate(network.ends)
        for common in sorted(nx.common_neighbors(graph, i, j))
    ]
