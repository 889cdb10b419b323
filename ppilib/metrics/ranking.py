"""AUC, precision and recall of a few positives among millions of negatives."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ppilib.errors import InputError


@dataclass(frozen=True, eq=False)
class Ranking:
    """Where the positives stand among the negatives: all that the measures below depend on.

    They are :eq:`eq-ranking-auc` and :eq:`eq-ranking-precision`.

    Attributes
    ----------
    scores : numpy.ndarray
        The positives' scores, highest first.
    above, tied : numpy.ndarray
        How many negatives score higher than each positive, and how many the same.
    n_negatives : int

    Examples
    --------
    >>> ranking = Ranking.from_scores([0.9, 0.5], [0.7, 0.2, 0.1, 0.0])
    >>> ranking.auc, ranking.precision_at(2)
    (0.875, 0.5)
    """

    scores: np.ndarray
    above: np.ndarray
    tied: np.ndarray
    n_negatives: int

    @classmethod
    def from_scores(cls, positives: ArrayLike, *negatives: ArrayLike) -> Self:
        """Rank the positives' scores among the negatives', which may come in several blocks."""
        scores = _sorted(positives)[::-1]
        above, tied, total = np.zeros(len(scores), int), np.zeros(len(scores), int), 0
        for block in negatives:
            ordered = _sorted(block)
            not_above = np.searchsorted(ordered, scores, side="right")
            above += len(ordered) - not_above
            tied += not_above - np.searchsorted(ordered, scores)
            total += len(ordered)
        if len(scores) == 0 or total == 0:
            raise InputError("a ranking needs at least one positive and one negative")
        return cls(scores, above, tied, total)

    @property
    def auc(self) -> float:
        """The chance that a positive outscores a negative, ties counting half."""
        return float(1 - np.mean(self.above + self.tied / 2) / self.n_negatives)

    @property
    def average_precision(self) -> float:
        """The mean, over the positives, of the precision with the threshold at that positive."""
        return float(np.mean(self._precision))

    def precision_recall(self) -> pd.DataFrame:
        """Return threshold, recall and precision, at each distinct score of a positive."""
        recall = self._true_positives / len(self.scores)
        curve = {"threshold": self.scores, "recall": recall, "precision": self._precision}
        return pd.DataFrame(curve).drop_duplicates(ignore_index=True)

    def precision_at(self, k: int) -> float:
        """Return the share of positives among the top k pairs, averaged over orders of ties."""
        if not 1 <= k <= (total := len(self.scores) + self.n_negatives):
            raise InputError(f"k must lie between 1 and the {total:,} pairs, not {k!r}")
        higher = np.searchsorted(-self.scores, -self.scores) + self.above
        at_least = self._true_positives + self.above + self.tied
        # A group of tied pairs that straddles place k counts by the share of it that fits.
        return float(np.clip((k - higher) / (at_least - higher), 0, 1).sum() / k)

    @property
    def _true_positives(self) -> np.ndarray:
        """How many positives score at least as high as each positive."""
        return np.searchsorted(-self.scores, -self.scores, side="right")

    @property
    def _precision(self) -> np.ndarray:
        return self._true_positives / (self._true_positives + self.above + self.tied)


def _sorted(scores: ArrayLike) -> np.ndarray:
    values = np.asarray(scores, dtype=float)
    if values.ndim != 1:
        raise InputError(f"scores must be one number a pair, but have shape {values.shape}")
    if np.isnan(values).any():
        raise InputError("scores cannot be ranked, because some are NaN")
    return np.sort(values)
