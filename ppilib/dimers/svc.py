"""The support vector classifier of Ruan et al.: seven features plus the composition kernel."""

import warnings
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import require_choice, require_count, require_positive, require_within
from ppilib.dimers.base import FeatureClassifier
from ppilib.dimers.interior_point import solve
from ppilib.errors import InputError
from ppilib.pairs import as_labels


class CompositionSVC(FeatureClassifier):
    """The classifier of :eq:`eq-weighted-svm` with the kernel of :eq:`eq-combined-kernel`.

    It reads the columns F1, F2, ... that a table from `pair_features` has, and "composition" unless
    `alpha` is 0. No Gram matrix is formed: time and memory grow with the number of pairs.

    Parameters
    ----------
    alpha : float
        The weight of the composition kernel.
    C_pos, C_neg : float
        The cost of a unit of slack for a positive and for a negative example.
    combination : {"sum", "convex"}
        The weight of the linear kernel is 1, or 1 − alpha (:eq:`eq-convex-kernel`).
    standardize : bool
        Whether to give each feature unit variance over the training pairs first.
    tol, max_iter
        Fitting stops at this relative duality gap, or warns after this many Newton steps.

    Attributes
    ----------
    coef_, intercept_, bonus_
        A score is the features times `coef_` (a Series, in their own units), plus `intercept_`,
        plus the entry of the Series `bonus_` for the pair's composition, if it has one.
    dual_coef_ : ndarray
        Each training pair's dual variable, negated for negatives.
    gap_, n_iter_
        The relative duality gap that was reached, and the number of steps.

    Examples
    --------
    >>> X = pd.DataFrame({"F1": [9.0, 8.0, 2.0, 1.0], "composition": [1, 2, 3, 3]})
    >>> CompositionSVC().fit(X, [1, 1, 0, 0]).predict(X)
    array([1, 1, 0, 0])
    """

    def __init__(
        self,
        alpha: float = 0.5,
        C_pos: float = 4,
        C_neg: float = 1,
        *,
        combination: str = "sum",
        standardize: bool = False,
        tol: float = 1e-8,
        max_iter: int = 500,
    ) -> None:
        self.alpha = alpha
        self.C_pos = C_pos
        self.C_neg = C_neg
        self.combination = combination
        self.standardize = standardize
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Fit to a table of features and labels that are 0 or 1."""
        linear_weight = self._linear_weight()
        values, labels = self._values(X, fitting=True), as_labels(y, len(X))
        g, compositions = pd.factorize(self._keys(X))
        # values has a row for each feature. Centering them changes only b, and multiplying them
        # by the root of a weight multiplies their kernel by that weight.
        center, scale = values.mean(axis=1), np.full(len(values), np.sqrt(linear_weight))
        if self.standardize:
            scale /= np.where(np.ptp(values, axis=1) > 0, values.std(axis=1), 1)
        z = np.vstack([(values - center[:, None]) * scale[:, None], np.ones(len(X))])
        signs, C = np.where(labels, 1.0, -1.0), np.where(labels, float(self.C_pos), self.C_neg)
        solution, self.n_iter_ = solve(z, signs, g, C, float(self.alpha), self.tol, self.max_iter)
        self.gap_, beta, u, lam = solution
        if not self.gap_ <= self.tol:
            warnings.warn(
                f"CompositionSVC has not converged: the duality gap is {self.gap_:.1e} after "
                f"{self.n_iter_} steps. Raise max_iter, or use standardize=True for huge features.",
                ConvergenceWarning,
                stacklevel=2,
            )
        # Back to the features' own units. The last entry of beta is b.
        self.coef_ = pd.Series(beta[:-1] * scale, index=self.features_)
        self.intercept_ = float(beta[-1] - (beta[:-1] * scale) @ center)
        self.bonus_ = pd.Series(u, index=compositions)
        self.dual_coef_ = signs * lam
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        """Return the score of :eq:`eq-composition-score` for each row; above 0 means a dimer."""
        linear = self._values(X).T @ self.coef_.to_numpy() + self.intercept_
        seen = self.bonus_.index.get_indexer(self._keys(X))
        return linear + np.where(seen >= 0, self.bonus_.to_numpy()[seen], 0.0)

    def _keys(self, X: pd.DataFrame) -> np.ndarray:
        if self.alpha == 0:
            return np.zeros(len(X), dtype=int)
        if "composition" not in X.columns or pd.isna(keys := X["composition"].to_numpy()).any():
            raise InputError('each row of X needs a "composition", unless alpha is 0')
        return keys

    def _linear_weight(self) -> float:
        """Check the settings, and return the weight of the linear kernel."""
        require_within("alpha", self.alpha, 0, np.inf)
        for name in ("C_pos", "C_neg", "tol"):
            require_positive(name, getattr(self, name))
        require_count("max_iter", self.max_iter)
        require_choice("combination", self.combination, ("sum", "convex"))
        if self.combination == "convex" and self.alpha > 1:
            raise InputError(f"a convex combination needs alpha at most 1, not {self.alpha}")
        return 1 - self.alpha if self.combination == "convex" else 1
