"""The binomial neighborhood model, which is fitted by counting (chapter 3)."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ppilib.checks import require_count
from ppilib.function.base import LogOddsModel
from ppilib.function.counts import count, frequency


class BinomialNeighborhood(LogOddsModel):
    """Letovsky and Kasif's model: Bayes' rule for binomial N, by :eq:`eq-binomial-alpha`.

    Attributes
    ----------
    rates_ : pandas.DataFrame
        For each term its frequency ``prior``, and its frequencies ``p0`` and ``p1`` among the
        neighbors of proteins without and with it. A frequency that would be 0 or 1 gains one
        imaginary observation at the prior rate. The others are exact.
    alpha_ : pandas.DataFrame
        Terms by (α0, α1, α2), the coefficients of :eq:`eq-potential`.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> rates = BinomialNeighborhood().fit(*make_function_network()).rates_
    >>> bool((rates["p1"] > rates["p0"]).all())
    True
    """

    def _fit(self) -> None:
        C, N = count(self.network_.binary[self.known_], self.labels_)
        x = self.labels_[self.known_]
        x_bar = frequency(x.sum(axis=0), len(x), 0.5)
        # eq-binomial-rates. A product with x sums over the active proteins, with ~x the inactive.
        p0 = frequency((N * ~x).sum(axis=0), C @ ~x, x_bar)
        p1 = frequency((N * x).sum(axis=0), C @ x, x_bar)
        alpha = {
            "α0": np.log((1 - x_bar) / x_bar),
            "α1": np.log((1 - p0) / (1 - p1)),
            "α2": np.log(p0 * (1 - p1) / (p1 * (1 - p0))),
        }
        self.rates_ = pd.DataFrame({"prior": x_bar, "p0": p0, "p1": p1}, self.terms_)
        self.alpha_ = pd.DataFrame(alpha, self.terms_)

    def _log_odds(self, C: np.ndarray, N: np.ndarray) -> np.ndarray:
        alpha0, alpha1, alpha2 = self.alpha_.to_numpy().T
        return -(alpha0 + alpha1 * C[:, None] + alpha2 * N)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self._log_odds(*count(self.network_.binary[rows], self.labels_))


class BinomialPropagation(BinomialNeighborhood):
    """The binomial model with propagation, after Letovsky and Kasif (:ref:`chapter-4`).

    An unknown neighbor counts toward C, and adds its current probability to N. The probabilities
    start at each term's frequency, and each round updates them all at once, by :eq:`eq-mean-field`.

    Parameters
    ----------
    rounds
        With more rounds, unknown neighbors can talk each other into any term.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> BinomialPropagation().cross_validate(*make_function_network()).accuracy > 0.6
    True
    """

    def __init__(self, *, rounds: int = 2) -> None:
        self.rounds = rounds

    def _fit(self) -> None:
        require_count("rounds", self.rounds)
        super()._fit()
        A, m = self.network_.binary, self.rates_["prior"].to_numpy()
        for _ in range(self.rounds):
            N = A @ np.where(self.known_[:, None], self.labels_, m)
            self.log_odds_ = self._log_odds(A.sum(axis=1), N)
            m = expit(self.log_odds_)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self.log_odds_[rows]
