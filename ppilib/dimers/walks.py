"""Clustering by walks that restart: RRW and NWE."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ppilib.checks import require_count, require_within
from ppilib.network import Network, as_network

_NEGLIGIBLE_VISITS = 1e-5


def rrw(
    network: Network,
    *,
    restart: float = 0.7,
    cutoff: float = 0.6,
    max_size: int = 11,
    overlap: float = 0.2,
) -> list[set[str]]:
    """Grow clusters by repeated random walks, :eq:`eq-restart-walk`, best cluster first.

    From each protein, add the one most visited by a walk that returns to the cluster with
    probability `restart`, until the visits fall below `cutoff` times the last newcomer's or the
    size is `max_size`. Every cluster on the way is scored by the mean visits between its members
    times the square root of its size. One is dropped if it shares with a better one more than
    `overlap` of the smaller of the two.

    >>> chain = Network.from_edges([("A", "B", 9), ("B", "C", 1), ("C", "D", 8)])
    >>> [sorted(cluster) for cluster in rrw(chain)]
    [['A', 'B'], ['C', 'D']]
    """
    return _repeated_walks(as_network(network), False, restart, cutoff, max_size, overlap)


def nwe(
    network: Network,
    *,
    restart: float = 0.7,
    cutoff: float = 0.6,
    max_size: int = 11,
    overlap: float = 0.2,
) -> list[set[str]]:
    """Like `rrw`, but restart at each member in proportion to its summed edge weights.

    This is node-weighted expansion (:ref:`chapter-7`).

    >>> chain = Network.from_edges([("A", "B", 9), ("B", "C", 1), ("C", "D", 8)])
    >>> [sorted(cluster) for cluster in nwe(chain)]
    [['A', 'B'], ['C', 'D']]
    """
    return _repeated_walks(as_network(network), True, restart, cutoff, max_size, overlap)


def restart_walks(network: Network, c: float) -> sparse.csr_array:
    """Return R, the sum of the terms c (1 - c)^t Q^t of :eq:`eq-restart-walk`."""
    from ppilib.dimers._fast.product import pruned_product

    Q = normalize(network.adjacency, norm="l1")
    R = term = c * sparse.eye_array(len(network), format="csr", dtype=np.float32)
    while term.nnz:
        term = pruned_product(term, (1 - c) * Q, _NEGLIGIBLE_VISITS)  # @, less the tiny entries
        R = R + term
    return R


def _repeated_walks(
    network: Network, weighted: bool, restart: float, cutoff: float, max_size: int, overlap: float
) -> list[set[str]]:
    require_within("restart", restart, 0.01, 1, "left")
    require_within("cutoff", cutoff, 0, 1)
    require_count("max_size", max_size, 2)
    require_within("overlap", overlap, 0, 1)
    if len(network) == 0:
        return []
    weights = network.adjacency.sum(axis=1) if weighted else np.ones(len(network))
    scored = _grow(restart_walks(network, restart), weights, cutoff, max_size)
    best_first = [cluster for _, cluster in sorted(scored, key=lambda found: -found[0])]
    names = network.proteins.to_numpy()
    return [set(names[cluster]) for cluster in _without_overlaps(best_first, overlap)]


def _grow(
    R: sparse.csr_array, weights: np.ndarray, cutoff: float, max_size: int
) -> Iterator[tuple[float, list[int]]]:
    """Yield the score and the members of every cluster on the way from each seed.

    A walk that restarts at the members, in proportion to their `weights`, is that mixture of
    their rows of R.
    """
    visited = np.split(R.indices.astype(int), R.indptr[1:-1])
    visits, at_home = np.split(R.data, R.indptr[1:-1]), R.diagonal()
    # Sums of the members' rows of R: a plain one for the score, a weighted one for the choice.
    plain, mixture = np.zeros((2, len(weights)))
    for seed in range(len(weights)):
        members, candidates, last = [seed], visited[seed], 0.0
        while True:
            new, size = members[-1], len(members)
            plain[visited[new]] += visits[new]
            mixture[visited[new]] += weights[new] * visits[new]
            mixture[new] = -np.inf  # A member cannot join again.
            if size > 1:
                mean = (plain[members] - at_home[members]).sum() / (size * (size - 1))
                yield mean * size**0.5, members.copy()
            best, total = int(candidates[mixture[candidates].argmax()]), weights[members].sum()
            if size >= max_size or mixture[best] <= 0 or mixture[best] / total < cutoff * last:
                break
            members.append(best)
            candidates, last = np.concatenate([candidates, visited[best]]), mixture[best] / total
        mixture[candidates] = plain[candidates] = 0  # ready for the next seed


def _without_overlaps(clusters: list[list[int]], overlap: float) -> list[list[int]]:
    """Keep each cluster that neither repeats an earlier one nor shares too much with it."""
    kept: list[list[int]] = []
    homes: dict[int, list[int]] = defaultdict(list)  # the kept clusters that hold each protein
    for cluster in clusters:
        shared = Counter(home for member in cluster for home in homes[member])
        if not any(
            count > overlap * min(len(cluster), len(kept[home]))
            or count == len(cluster) == len(kept[home])
            for home, count in shared.items()
        ):
            for member in cluster:
                homes[member].append(len(kept))
            kept.append(cluster)
    return kept
