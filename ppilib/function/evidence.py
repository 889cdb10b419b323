"""The first stage of the stacked predictor: estimates that never see a protein's own terms.

The evidence about known proteins is therefore like the evidence about unknown ones, and a second
stage can learn from it. Only the terms' frequencies are computed once, from all known proteins.
"""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from scipy import linalg, sparse
from scipy.stats import rankdata
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ppilib.loops import blocks, progress
from ppilib.network import Network

VOTES = ("partners", "surroundings")
INGREDIENTS = (*VOTES, "ridge", "degree")
RIDGE = 2.0  # ε
PRIOR_VOTE = 0.05  # the weight of an imaginary voter who knows only the terms' frequencies
RANK = 256
MAX_DENSE = 6000  # the most proteins in a dense matrix of proteins by proteins


class Likeness:
    """How alike two proteins are, in three ways that need only the network: :eq:`eq-likeness`."""

    def __init__(self, network: Network) -> None:
        every = network.binary.astype(np.float32)
        strong = every.copy()  # Ranks, so that any scale of confidence serves equally well.
        ranks = rankdata(network.adjacency.data)
        strong.data[:] = (ranks / ranks.max(initial=1)) ** 3
        lists = _partner_lists(every), _partner_lists(strong)
        self.profiles = normalize(sparse.hstack(lists, format="csr"))
        # The sum of the neighbors' profiles is dense, so we keep only its main directions.
        *_, basis = randomized_svd(self.profiles, min(RANK, len(network)), n_iter=2, random_state=0)
        around = normalize(lists[0] + lists[1]) @ (self.profiles @ basis.T)
        # What is left of a profile that lies outside them is noise, and must not be magnified.
        self.around = around / np.linalg.norm(around, axis=1, keepdims=True).clip(0.1)
        self.log_degrees = np.log(every.sum(axis=1).clip(1))
        self.columns, self.table = self.profiles.T.tocsr(), None
        if len(network) <= MAX_DENSE:  # Every fold needs these rows again.
            self.table = np.vstack([self._partners(b) for b in blocks(np.arange(len(network)))])

    def _partners(self, rows: np.ndarray) -> np.ndarray:
        if self.table is not None:
            return self.table[rows]
        return (self.profiles[rows] @ self.columns).toarray()

    def between(self, rows: np.ndarray, others: np.ndarray) -> dict[str, np.ndarray]:
        """Return each likeness as an array of shape (rows, others)."""
        gaps = self.log_degrees[rows, None] - self.log_degrees[others]
        return {
            "partners": self._partners(rows).take(others, axis=1),
            "surroundings": (self.around[rows] @ self.around[others].T) ** 2,
            "degree": (1 + np.exp(-(gaps**2) / 2)) / 2,
        }


likeness_of = lru_cache(maxsize=1)(Likeness)  # Folds and aspects share it.


def _partner_lists(weights: sparse.csr_array) -> sparse.csr_array:
    """Each protein with its neighbors as a unit vector, in which hubs count for less."""
    closed = weights + sparse.diags_array(weights.max(axis=1).toarray().ravel())
    return normalize((closed * weights.sum(axis=1).clip(1e-30) ** -0.25).tocsr())


class Evidence:
    """Votes and a kernel ridge regression, each of which estimates the probability of each term."""

    def __init__(self, network: Network, labels: np.ndarray, ingredients: Collection[str]) -> None:
        self.likeness, self.ingredients = likeness_of(network), ingredients
        self.known = np.flatnonzero(labels.any(axis=1))
        self.x = sparse.csr_array(labels[self.known]).astype(np.float32)
        self.prior = (self.x.sum(axis=0) / len(self.known)).astype(np.float32)
        # Too many known proteins for one inverse are dealt into groups, each with a regression.
        n_groups = -(-len(self.known) // MAX_DENSE) if "ridge" in ingredients else 0
        self.groups = [slice(first, None, n_groups) for first in range(n_groups)]
        self.fits = [self._regress(group) for group in progress(self.groups, "Regressions")]

    def kernel(self, alike: dict[str, np.ndarray]) -> np.ndarray:
        """Combine the likenesses into the kernel :eq:`eq-stacked-kernel`."""
        k = alike["partners"] + alike["surroundings"]
        return k * alike["degree"] if "degree" in self.ingredients else k

    def _regress(self, group: slice) -> tuple[np.ndarray, np.ndarray]:
        """Return the coefficients a = Mz of every term, and the diagonal of M."""
        members = self.known[group]
        K = np.vstack([self.kernel(self.likeness.between(b, members)) for b in blocks(members)])
        K[np.diag_indices(len(K))] += RIDGE
        M = linalg.inv(K, overwrite_a=True, assume_a="pos")
        a = np.ascontiguousarray(M @ self.x[group])
        a -= np.outer(M.sum(axis=1), self.prior)
        return a, M.diagonal().copy()

    def estimates(self, rows: np.ndarray) -> list[np.ndarray]:
        """Return an array of shape (rows, terms) for each vote, and then for the regression."""
        alike, found = self.likeness.between(rows, self.known), []
        for name in (name for name in VOTES if name in self.ingredients):
            weights = alike[name] ** 2
            weights[_own(rows, self.known)] = 0
            total = weights.sum(axis=1, keepdims=True)
            found.append((weights @ self.x + PRIOR_VOTE * self.prior) / (total + PRIOR_VOTE))
        if self.groups:
            k, summed = self.kernel(alike), np.zeros((len(rows), len(self.prior)), np.float32)
            for group, (a, diagonal) in zip(self.groups, self.fits, strict=True):
                fitted = np.ascontiguousarray(k[:, group]) @ a
                row, i = _own(rows, self.known[group])
                z = self.x[group][i].toarray() - self.prior
                fitted[row] = z - a[i] / diagonal[i, None]  # as if i had been left out
                summed += fitted
            found.append((self.prior + summed / len(self.groups)).clip(0, 1))
        return found


def _own(rows: np.ndarray, voters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return which of the rows are voters themselves, and their places among the sorted voters."""
    inside = np.flatnonzero(np.isin(rows, voters))
    return inside, voters.searchsorted(rows[inside])
