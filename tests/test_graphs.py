import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ppilib.graphs import adjacency_matrix, components, normalized


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=15))
def test_matrices_and_components_are_those_of_networkx(pairs):
    graph, ends = nx.empty_graph(8), np.array(pairs, int).reshape(-1, 2)
    graph.add_edges_from(pairs)
    looped = adjacency_matrix(ends, 8, loops=True)
    np.testing.assert_array_equal(looped.toarray(), nx.to_numpy_array(graph))

    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    A = adjacency_matrix(ends, 8)
    expected = np.diag(A.sum(axis=1) > 0) - nx.normalized_laplacian_matrix(graph).toarray()
    np.testing.assert_allclose(normalized(A).toarray(), expected, atol=1e-12)

    group = components(ends, 8)
    found = {frozenset(np.flatnonzero(group == g)) for g in group}
    assert found == set(map(frozenset, nx.connected_components(graph)))
