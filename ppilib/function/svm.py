"""A linear support vector machine on neighbor counts (chapter 5)."""

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from ppilib.checks import require_positive
from ppilib.function.base import FunctionModel
from ppilib.function.counts import count
from ppilib.loops import progress

_TOLERANCE = 1e-6
_NO_EXAMPLE = -1000.0  # the score of a term that no known protein has


class NeighborSVM(FunctionModel):
    """One linear SVM for each term, on unscaled neighbor counts (:eq:`eq-neighbor-svm`).

    It is scikit-learn's ``LinearSVC``: squared slacks and a penalized offset.

    Parameters
    ----------
    cross
        Whether a term's SVM sees C and the N of every term, or only C and its own N.
    cost
        The weight of the slacks, which SVM libraries call C.

    Attributes
    ----------
    coef_ : pandas.DataFrame
        For each term, the offset and the weights of C and of each term's N.
    n_iter_ : int
        The most steps of the solver that any term took.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> NeighborSVM().fit(*make_function_network(n_terms=3)).coef_.columns.tolist()
    ['offset', 'C', 'N T0', 'N T1', 'N T2']
    """

    def __init__(self, *, cross: bool = True, cost: float = 1.0) -> None:
        self.cross = cross
        self.cost = cost

    def _features(self, rows: np.ndarray) -> np.ndarray:
        C, N = count(self.network_.binary[rows], self.labels_)
        return np.column_stack([np.ones(len(rows)), C, N])

    def _fit(self) -> None:
        require_positive("cost", self.cost)
        X = self._features(np.flatnonzero(self.known_))
        coef, self.n_iter_ = np.zeros((len(self.terms_), X.shape[1])), 0
        for term in progress(range(len(coef)), "Terms"):
            y = self.labels_[self.known_, term]
            if y.all() or not y.any():
                coef[term, 0] = 1 if y.all() else _NO_EXAMPLE
                continue
            used = np.arange(X.shape[1]) if self.cross else [0, 1, 2 + term]
            svm = LinearSVC(C=self.cost, dual=False, tol=_TOLERANCE, fit_intercept=False)
            coef[term, used] = svm.fit(X[:, used], y).coef_[0]
            self.n_iter_ = max(self.n_iter_, svm.n_iter_)
        names = ["offset", "C", *(f"N {term}" for term in self.terms_)]
        self.coef_ = pd.DataFrame(coef, self.terms_, names)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._features(rows) @ self.coef_.to_numpy().T

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The score that minimizes the expected squared slack is 2p - 1."""
        return ((scores + 1) / 2).clip(0, 1)

    def _prior_score(self) -> np.ndarray:
        return 2 * self.prior_ - 1
