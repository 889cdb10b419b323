"""Two models that reach beyond a protein's neighbors by random walks (chapter 6)."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from sklearn.metrics.pairwise import euclidean_distances

from ppilib.checks import require_count, require_within
from ppilib.function.base import FunctionModel
from ppilib.function.evidence import MAX_DENSE
from ppilib.graphs import normalized
from ppilib.network import Network

_MODES = 128
#: Takes two lists of positions within a component, and returns the distances between them.
_Distances = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Diffusion(FunctionModel):
    """Let the known labels spread along weighted edges: :eq:`eq-diffusion`.

    A score is the term's share of all that reaches the protein, from 0 to 1. A protein that
    nothing reaches gets the terms' frequencies. Nothing passes along an edge of weight 0.

    Parameters
    ----------
    restart
        The part that stops at each step, from 0.01 to 0.99. A smaller one reaches farther.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> Diffusion().cross_validate(*make_function_network()).accuracy > 0.6
    True
    """

    def __init__(self, *, restart: float = 0.5) -> None:
        self.restart = restart

    def _fit(self) -> None:
        require_within("restart", self.restart, 0.01, 0.99)
        step = (1 - self.restart) * normalized(self.network_.adjacency)
        spread = sources = np.c_[self.labels_, self.known_].astype(float)
        self.n_iter_ = int(np.ceil(np.log(1e-6) / np.log(1 - self.restart)))
        for _ in range(self.n_iter_):
            spread = sources + step @ spread
        reached = spread[:, -1:]
        shares = spread[:, :-1] / reached.clip(1e-300)
        self.shares_: np.ndarray = np.where(reached > 0, shares, self.prior_)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self.shares_[rows]

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return scores


class DiffusionStateVote(FunctionModel):
    """A vote among the known proteins that are nearest in diffusion state distance, :eq:`eq-dsd`.

    Each votes with the reciprocal of its distance. This is the weighted vote of Lazarsfeld et al.
    (2019), without their cascade. Proteins tied for the last place all vote.

    The distance needs a dense matrix, and is exact for a connected component of up to 6,000
    proteins. In a larger one we approximate it by the Euclidean distance in the 128 slowest modes
    of the walk. The last network's distances stay in memory, for the next fold or fit. An edge
    that weighs under 1e-12 of the heaviest counts as absent.

    Parameters
    ----------
    voters
        How many of the nearest known proteins vote. Only those in the same component can.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> DiffusionStateVote().cross_validate(*make_function_network()).accuracy > 0.5
    True
    """

    def __init__(self, *, voters: int = 10) -> None:
        self.voters = voters

    def _fit(self) -> None:
        require_count("voters", self.voters)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._votes(rows, self.labels_)

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        # The term's share of the vote, with one more voter who knows only the frequencies.
        total = self._votes(rows, self.known_[:, None])
        shares = np.where(total > 0, scores / total.clip(1e-300), self.prior_)
        return (self.voters * shares + self.prior_) / (self.voters + 1)

    def _votes(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(rows), labels.shape[1]))
        for members, distances in _components(self.network_):
            inside = np.flatnonzero(np.isin(rows, members))
            known = np.flatnonzero(self.known_[members])
            if len(inside) and len(known):
                part, last = members.searchsorted(rows[inside]), min(self.voters, len(known)) - 1
                d = np.where(part[:, None] == known, np.inf, distances(part, known).clip(1e-6))
                near = np.flatnonzero(d <= np.partition(d, last)[:, [last]] * (1 + 1e-6))
                ballots = 1 / d.ravel()[near].astype(float), np.divmod(near, len(known))
                votes[inside] = sparse.csr_array(ballots, d.shape) @ labels[members[known]]
        return votes.round(6)  # Rounding errors must not break ties.


@lru_cache(maxsize=1)  # The folds of a cross-validation share the distances.
def _components(network: Network) -> list[tuple[np.ndarray, _Distances]]:
    # An edge that is negligible beside the heaviest would make the walk's matrix singular.
    weights = network.adjacency * (
        network.adjacency > 1e-12 * network.adjacency.data.max(initial=0)
    )
    component = connected_components(weights, directed=False)[1]
    groups = np.split(np.argsort(component, kind="stable"), np.bincount(component).cumsum()[:-1])
    return [(group, _distances(weights[group][:, group])) for group in groups if len(group) > 1]


def _distances(weights: sparse.csr_array) -> _Distances:
    from ppilib.function._fast.distances import l1_distances

    S, root = normalized(weights), np.sqrt(weights.sum(axis=1) / weights.sum())
    if len(root) > MAX_DENSE:
        start = np.random.default_rng(0).normal(size=len(root))
        values, modes = eigsh(S, _MODES + 1, which="LA", v0=start, tol=1e-3)
        points = modes[:, :-1] / root[:, None] / np.maximum(1 - values[:-1], 1e-9)
        return lambda rows, others: euclidean_distances(points[rows], points[others])
    # The symmetric form of I - Q + Π, whose inverse holds the diffusion states as rows.
    matrix, edges = np.outer(root, root), S.tocoo()
    matrix[edges.coords] -= edges.data
    matrix[np.diag_indices(len(root))] += 1 + 1e-12
    states = linalg.inv(matrix.T, overwrite_a=True, assume_a="pos").T  # LAPACK's order: no copy
    states *= root
    states /= root[:, None]
    table = l1_distances(states.astype(np.float32, order="C"))
    return lambda rows, others: table[rows].take(others, axis=1)
