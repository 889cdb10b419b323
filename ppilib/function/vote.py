"""The two baselines of chapter 1: the commonest term, and the neighbors' vote."""

import numpy as np
from scipy.special import logit

from ppilib.function.base import FunctionModel, LogOddsModel
from ppilib.function.counts import count, frequency


class CommonestTerm(LogOddsModel):
    """The baseline that ignores the network and ranks terms by frequency (:ref:`chapter-1`).

    It is what the vote :eq:`eq-vote` falls back on when no neighbor is known.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> model = CommonestTerm().fit(*make_function_network(unknown=0.1))
    >>> set(model.predict()["term"])
    {'T0'}
    """

    def _fit(self) -> None:
        self.frequency_ = frequency(self.labels_.sum(axis=0), self.known_.sum(), 0.5)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return np.tile(logit(self.frequency_), (len(rows), 1))


class MajorityVote(FunctionModel):
    """Score a term by N, the number of neighbors that have it (:eq:`eq-vote`).

    Parameters
    ----------
    weighted
        Whether a neighbor's vote counts as much as its edge weighs.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> MajorityVote().cross_validate(*make_function_network()).accuracy > 0.6
    True
    """

    def __init__(self, *, weighted: bool = False) -> None:
        self.weighted = weighted

    def _fit(self) -> None:
        """A vote has no parameters."""

    def _counts(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        adjacency = self.network_.adjacency if self.weighted else self.network_.binary
        return count(adjacency[rows], self.labels_)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._counts(rows)[1]

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The share of the vote, in which one imaginary neighbor votes for the prior."""
        return (scores + self.prior_) / (self._counts(rows)[0][:, None] + 1)
