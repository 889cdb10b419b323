"""The book's own model of heterodimers: two logistic regressions, for three kinds of edge."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from ppilib.checks import as_generator, require_count
from ppilib.dimers.composition import Domains
from ppilib.dimers.neighbors import edge_rows
from ppilib.dimers.surroundings import Surroundings
from ppilib.network import Network
from ppilib.pair_model import PairModel
from ppilib.pairs import Pairs, pair_table

_C = 0.2  # Like the features, chosen without WI-PHI or hu.MAP.


class DimerPredictor(PairModel):
    """Find the edges that are a complex of two.

    An edge is a dimer, lies inside a larger complex, or is neither. On the `Surroundings` of the
    edges, one regression gives the log-odds of the first kind against the second, and another
    against the third, for which all edges that `fit` is not given stand in. Together they give
    P(dimer) = P(in a complex) P(dimer | in a complex), :eq:`eq-dimer-score`.

    There is nothing to tune. Only the order of the weights matters, and they may all be equal.

    Parameters
    ----------
    network : Network or networkx.Graph
        All known interactions, labeled or not. Every pair must be one of its edges.
    domains : mapping, optional
        Each protein's list of domains.
    seed : int
        Orders the edges whose scores are equal, in `rank_edges`.

    Attributes
    ----------
    coef_ : DataFrame
        The coefficients of the standardized features, with a column for each regression.
    threshold_ : float
        The log-odds against a larger complex that maximize the expected F on the training pairs,
        :eq:`eq-expected-f`. `decision_function` subtracts it, so `predict` answers the paper's
        question, and is only for pairs known to share a complex. For the rest use `rank_edges`.

    Examples
    --------
    >>> from ppilib.datasets import make_complexes
    >>> from ppilib.dimers import label_pairs
    >>> network, complexes, domains = make_complexes(300)
    >>> examples = label_pairs(network, complexes)
    >>> model = DimerPredictor(network, domains).fit(examples, examples["label"])
    >>> a, b, score = model.rank_edges().iloc[0]
    >>> {a, b} in complexes.values()
    True
    """

    def __init__(self, network: Network, domains: Domains | None = None, *, seed: int = 0) -> None:
        self.network = network
        self.domains = domains
        self.seed = seed

    def dimer_probability(self, pairs: Pairs) -> np.ndarray:
        """Return P(dimer) for each edge: the chance that a catalog like the known one lists it."""
        check_is_fitted(self, "classes_")
        return self.probability_[edge_rows(self.surroundings_.network, pairs)]

    def rank_edges(self) -> pd.DataFrame:
        """Return every edge, as columns a, b and score, best first. The score is P(dimer).

        The training pairs are among them. To test the ranking, use `edge_folds`.
        """
        check_is_fitted(self, "classes_")
        edges = self.surroundings_.network.edges[["a", "b"]].assign(score=self.probability_)
        order = np.lexsort((as_generator(self.seed).random(len(edges)), -self.probability_))
        return edges.iloc[order].reset_index(drop=True)

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        require_count("seed", self.seed, 0)
        self.surroundings_ = Surroundings(self.network, self.domains)
        table = self.surroundings_.from_network.join(self.surroundings_.from_domains)
        z, rows = StandardScaler().fit_transform(table), self._rows(proteins, ends)
        dimers, larger = rows[labels], rows[~labels]
        rest = np.delete(np.arange(len(z)), rows)

        coefficients, f_larger = _regress(z, dimers, larger)
        self.coef_ = pd.DataFrame({"against larger": coefficients}, table.columns)
        f_rest = np.full(len(z), np.inf)  # If all edges are labeled, all are in complexes.
        if len(rest):
            self.coef_["against the rest"], f_rest = _regress(z, dimers, rest)
        self.probability_ = expit(-np.logaddexp(-f_larger, -f_rest))  # 1 / (1 + e^-f + e^-f)
        self.log_odds_, self.threshold_ = f_larger, _best_threshold(f_larger[rows])

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        return self.log_odds_[self._rows(proteins, ends)] - self.threshold_

    def _rows(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        return edge_rows(self.surroundings_.network, pair_table(proteins, ends))


def _regress(
    z: np.ndarray, dimers: np.ndarray, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit some rows against others. Return the coefficients, and the log-odds of all rows."""
    rows = np.r_[dimers, others]
    model = LogisticRegression(C=_C, solver="newton-cholesky", tol=1e-8)
    model.fit(z[rows], np.arange(len(rows)) < len(dimers))
    return model.coef_[0], model.decision_function(z)


def _best_threshold(log_odds: np.ndarray) -> float:
    """Maximize F with the labels replaced by their probabilities, which smooths its peak."""
    values, counts = np.unique(-log_odds, return_counts=True)  # Equal scores stay together.
    hits, calls = np.cumsum(counts * expit(-values)), np.cumsum(counts)
    last = np.argmax(2 * hits / (calls + hits[-1]))
    return float(-np.r_[values, values[-1] + 1][last : last + 2].mean())
