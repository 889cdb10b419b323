"""An edge's rivals and common neighbors, found for all edges at once.

An edge goes by its row in ``network.edges``, so ``w[il]`` is the weight of the edge from i to l.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ppilib.errors import InputError
from ppilib.network import Network
from ppilib.pairs import Pairs, as_pairs, locate

_LOOKUPS_AT_ONCE = 200_000


def edge_matrix(network: Network, values: np.ndarray) -> sparse.csr_array:
    """Return the symmetric matrix of proteins by proteins that holds a value for each edge."""
    i, j = network.ends.T
    both_ways = np.r_[values, values], (np.r_[j, i], np.r_[i, j])
    return sparse.csr_array(both_ways, shape=network.adjacency.shape)


def edge_rows(network: Network, pairs: Pairs) -> np.ndarray:
    """Return the edge of each pair of names, and refuse a pair that is no edge."""
    names = as_pairs(pairs)
    rows = _look_up(_numbered(network), *locate(network.proteins, names).T)
    if len(absent := names[rows < 0]):
        raise InputError(
            f"the pair {'-'.join(absent[0])} is not an edge of the network ({len(absent):,} such "
            "pairs in all): only interacting proteins can be scored as a dimer"
        )
    return rows


def best_rival(network: Network, values: np.ndarray) -> np.ndarray:
    """Return, for each edge, the largest value of the other edges that touch it, or -inf."""
    protein, value = network.ends.ravel(), values.repeat(2)  # each edge, at both of its ends
    best, runner_up = np.full((2, len(network)), -np.inf)
    np.maximum.at(best, protein, value)  # best[p] = max(best[p], v), for each p and v in turn
    is_best = value == best[protein]
    np.maximum.at(runner_up, protein[~is_best], value[~is_best])
    tied = np.bincount(protein, is_best, len(network)) > 1  # Two best edges rival each other.
    runner_up[tied] = best[tied]
    # An edge's best rival at a protein is that protein's best edge, unless it is that edge itself.
    rival = np.where(is_best, runner_up[protein], best[protein])
    return np.maximum(rival[::2], rival[1::2])


def triangles(network: Network, edges: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield three arrays, with an item for each common neighbor l of each of these edges (i, j).

    They hold the edge's place in `edges`, and the edges il and jl. They come in blocks, since all
    together they may not fit in memory.
    """
    numbered, degrees, ends = _numbered(network), network.degrees.to_numpy(), network.ends[edges]
    # Go through the neighbors of the end i that has fewer, and look each up at the other end j.
    i, j = np.where(degrees[ends[:, 0]] <= degrees[ends[:, 1]], ends.T, ends.T[::-1])
    block = np.cumsum(degrees[i]) // _LOOKUPS_AT_ONCE
    for places in np.split(np.arange(len(ends)), 1 + np.flatnonzero(np.diff(block))):
        links = numbered[i[places]]  # its indices are each i's neighbors l, and its data 1 + il
        place = np.repeat(places, degrees[i[places]])  # once for each of those l
        jl = _look_up(numbered, j[place], links.indices)  # -1 where l is no neighbor of j
        closed = np.flatnonzero(jl >= 0)
        yield place[closed], links.data[closed] - 1, jl[closed]


def _numbered(network: Network) -> sparse.csr_array:
    """Return the matrix of 1 + each edge's row, in which 0 means no edge."""
    return edge_matrix(network, np.arange(1, len(network.ends) + 1))


def _look_up(numbered: sparse.csr_array, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    return numbered[i, j] - 1 if len(i) else np.empty(0, dtype=int)
