"""Markov clustering: a random walk whose likely steps are made ever likelier."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from ppilib.checks import require_count, require_within
from ppilib.graphs import components
from ppilib.network import Network, as_network

_COMPILE_FROM = 500  # proteins


def mcl(
    network: Network, inflation: float = 2.0, *, prune: float = 2e-5, max_iter: int = 200
) -> list[set[str]]:
    """Partition the proteins by Markov clustering, :eq:`eq-mcl`, largest cluster first.

    Each protein gets a loop as heavy as its heaviest edge, as in the ``mcl`` program. A larger
    `inflation` gives smaller clusters. Probabilities below `prune` are dropped after each round,
    which keeps the matrix sparse; 0 is exact.

    >>> chain = Network.from_edges([("A", "B", 9), ("B", "C", 1), ("C", "D", 9)])
    >>> [sorted(cluster) for cluster in mcl(chain)]
    [['A', 'B'], ['C', 'D']]
    """
    require_within("inflation", inflation, 1, 30, "right")
    require_within("prune", prune, 0, 1, "left")
    require_count("max_iter", max_iter)
    network = as_network(network)
    if len(network) == 0:
        return []
    heaviest = _row_maxima(network.adjacency)
    loops = sparse.diags_array(np.where(heaviest > 0, heaviest, 1))  # A lone protein stays put.
    M = normalize(network.adjacency + loops, norm="l1")
    for _ in range(max_iter):
        if len(network) < _COMPILE_FROM:
            M = inflate(M @ M, inflation, prune)
        else:  # the same round, compiled, and without storing the entries that it drops
            from ppilib.dimers._fast.product import pruned_product

            M = pruned_product(M, M, prune, inflation)
        # A row is at rest when its entries are equal; then the largest is their sum of squares.
        if np.max(_row_maxima(M) - M.power(2).sum(axis=1)) < 1e-6:
            break
    else:
        warnings.warn(f"MCL is not at rest after {max_iter} rounds", ConvergenceWarning, 2)
    clusters = network.proteins.groupby(_clusters(M)).values()
    return sorted(map(set, clusters), key=len, reverse=True)


def inflate(rows: sparse.csr_array, r: float, prune: float) -> sparse.csr_array:
    """Raise the entries to the power r, drop the small ones, and make each row sum to 1."""
    rows = rows.power(r)
    least = np.minimum(prune * rows.sum(axis=1), _row_maxima(rows) / 2)  # No row may vanish.
    rows.data[rows.data < least.repeat(np.diff(rows.indptr))] = 0
    rows.eliminate_zeros()
    return normalize(rows, norm="l1")


def _clusters(M: sparse.csr_array) -> np.ndarray:
    """Attractors that exchange flow are one cluster; any other protein follows its largest flow."""
    M.sort_indices()  # so that of equal flows the first wins
    i, j = M.tocoo().coords
    is_attractor = M.diagonal() > 1e-3
    exchanges = np.c_[i, j][is_attractor[i] & (M.data > _row_maxima(M)[i] / 2)]
    follows = np.c_[np.arange(M.shape[0]), M.argmax(axis=1)]
    return components(np.r_[exchanges, follows], M.shape[0])


def _row_maxima(M: sparse.csr_array) -> np.ndarray:
    return M.max(axis=1).toarray().ravel()
