"""The matrices of a graph whose edges are pairs of positions."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def adjacency_matrix(ends: np.ndarray, n: int, *, loops: bool = False) -> sparse.csr_array:
    """Return 1 for both orders of each pair, however often it repeats. A self pair is a loop."""
    a, b = ends.T if loops else ends[ends[:, 0] != ends[:, 1]].T
    both_ways = np.ones(2 * len(a), dtype=bool), (np.r_[a, b], np.r_[b, a])
    return sparse.csr_array(both_ways, shape=(n, n)).astype(float)


def normalized(W: sparse.csr_array, d: np.ndarray | None = None) -> sparse.csr_array:
    """Return the matrix of W_ij / √(d_i d_j). By default d_i is the sum of row i."""
    d = W.sum(axis=1) if d is None else d
    scale = sparse.diags_array(np.where(d > 0, d, 1) ** -0.5)
    return (scale @ W @ scale).astype(W.dtype)


def components(ends: np.ndarray, n: int) -> np.ndarray:
    """Number the groups that chains of these pairs join, and return each position's group."""
    return connected_components(adjacency_matrix(ends, n), directed=False)[1]
