"""The classifier interface that every model of protein pairs shares."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ppilib.errors import InputError
from ppilib.pairs import Pairs, as_labels, encode_pairs


class PairModel(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier of unordered protein pairs (:ref:`chapter-11`).

    A subclass defines ``_fit(proteins, ends, labels)`` and ``_score(proteins, ends)``, where
    `proteins` is an index of names and `ends` holds each pair as two positions in it.

    Examples
    --------
    >>> from ppilib.interactions import DegreeBaseline
    >>> model = DegreeBaseline().fit([("A", "B"), ("B", "C")], [1, 0])
    >>> model.predict([("B", "A"), ("C", "B")])
    array([1, 0])
    """

    #: Whether training pairs that are all positive are refused.
    needs_negatives = True

    def fit(self, pairs: Pairs, y: ArrayLike) -> Self:
        """Learn from pairs of names and their labels, 1 for an interaction and 0 otherwise."""
        proteins, ends = encode_pairs(pairs)
        if len(ends) == 0:
            raise InputError("there are no training pairs")
        labels = np.asarray(y)
        all_positive = labels.shape == (len(ends),) and set(pd.unique(labels)) == {1}
        if self.needs_negatives or not all_positive:
            labels = as_labels(labels, len(ends))
        self.__dict__.pop("classes_", None)  # a refit that fails leaves no half-fitted model
        self._prepare(proteins)
        self._fit(proteins, ends, labels.astype(bool))
        self.classes_ = np.array([0, 1])
        return self

    def decision_function(self, pairs: Pairs) -> np.ndarray:
        """Return one score per pair. Higher means more likely to interact."""
        return self.score_positions(*encode_pairs(pairs))

    def score_positions(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        """Score pairs given as (n, 2) positions in `proteins`, which is faster for millions."""
        check_is_fitted(self, "classes_")
        if len(ends) == 0:
            return np.empty(0)
        if ends.min() < 0 or ends.max() >= len(proteins):
            raise InputError(f"positions must lie between 0 and {len(proteins) - 1:,}")
        return self._score(proteins, ends)

    def predict(self, pairs: Pairs) -> np.ndarray:
        """Return 1 for each pair whose score is positive, and 0 for the others."""
        return (self.decision_function(pairs) > 0).astype(int)

    def _prepare(self, proteins: pd.Index) -> None:
        """Refuse proteins that the model cannot use, before any long work."""

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        raise NotImplementedError

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        raise NotImplementedError
