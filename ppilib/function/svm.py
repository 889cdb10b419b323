"""A linear support vector machine on neighbor counts (chapter 5)."""

import warnings

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import require_positive
from ppilib.errors import InputError
from ppilib.function.base import FunctionModel
from ppilib.function.counts import count
from ppilib.loops import progress

_MAX_STEPS = 500
_NO_EXAMPLE = -1000.0  # the score of a term that no known protein has


class NeighborSVM(FunctionModel):
    """One linear SVM for each term, on unscaled neighbor counts (:eq:`eq-neighbor-svm`).

    The objective is that of scikit-learn's ``LinearSVC``: squared slacks and a penalized offset.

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
        gram = X.T @ X
        coef, self.n_iter_ = np.zeros((len(self.terms_), X.shape[1])), 0
        for term in progress(range(len(coef)), "Terms"):
            y = np.where(self.labels_[self.known_, term], 1.0, -1.0)
            used: slice | list[int] = slice(None) if self.cross else [0, 1, 2 + term]
            coef[term, used], steps = _solve(X[:, used], y, gram[used][:, used], cost=self.cost)
            self.n_iter_ = max(self.n_iter_, steps)
        if self.n_iter_ == _MAX_STEPS:
            warnings.warn("an SVM did not converge: lower cost", ConvergenceWarning, stacklevel=3)
        coef[self.prior_ == 0] = _NO_EXAMPLE * np.eye(1, X.shape[1])
        names = ["offset", "C", *(f"N {term}" for term in self.terms_)]
        self.coef_ = pd.DataFrame(coef, self.terms_, names)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._features(rows) @ self.coef_.to_numpy().T

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The score that minimizes the expected squared slack is 2p - 1."""
        return ((scores + 1) / 2).clip(0, 1)

    def _prior_score(self) -> np.ndarray:
        return 2 * self.prior_ - 1


def _solve(
    X: np.ndarray, y: np.ndarray, gram: np.ndarray, *, cost: float
) -> tuple[np.ndarray, int]:
    """Minimize :eq:`eq-neighbor-svm` for the rows φ of `X`, where `gram` is XᵀX.

    The squared slack of a row inside the margin is (y - w·φ)². So if we knew those rows, w would be
    their ridge regression. We solve that, see which rows are inside now, and repeat.
    """

    def objective(w: np.ndarray, slack: np.ndarray) -> float:
        return w @ w / 2 + cost * np.square(slack.clip(min=0)).sum()

    w, slack, inside = np.zeros(X.shape[1]), np.ones(len(y)), np.ones(len(y), dtype=bool)
    ridge, moment = np.eye(len(w)) / (2 * cost), y @ X
    for steps in range(1, _MAX_STEPS):
        try:
            target = np.linalg.solve(gram + ridge, moment)
        except np.linalg.LinAlgError:
            raise InputError(f"cost {cost:g} is too large to solve for: lower it") from None
        target_slack = 1 - y * (X @ target)
        crossed = (target_slack > 0) != inside
        if (abs(target_slack[crossed]) < 1e-9).all():
            return target, steps
        before = objective(w, slack)
        while objective(target, target_slack) > before * (1 + 1e-12):
            target, target_slack = (target + w) / 2, (target_slack + slack) / 2
        w, slack = target, target_slack
        # Only rows that cross the margin change the sums, which are whole numbers and so exact.
        moved = np.flatnonzero((slack > 0) != inside)
        inside[moved] ^= True
        signed = X[moved].T * np.where(inside[moved], 1.0, -1.0)
        gram, moment = gram + signed @ X[moved], moment + signed @ y[moved]
    return w, _MAX_STEPS
