"""A naive Bayes baseline in the manner of Maruyama (2011), and its features."""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from ppilib.checks import require_count
from ppilib.dimers.base import FeatureClassifier
from ppilib.dimers.neighbors import best_rival, edge_rows
from ppilib.dimers.walks import restart_walks
from ppilib.errors import InputError
from ppilib.network import Network, as_network
from ppilib.pairs import Pairs, as_labels, require_overlap


def bayes_features(
    network: Network,
    pairs: Pairs,
    *,
    annotations: Mapping[str, pd.DataFrame] | None = None,
    expression: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Return the features B1 to B6 of some edges (:ref:`chapter-9`).

    B1 to B4 are the edge's score minus the best score of another edge that touches it
    (:eq:`eq-lead-feature`). B1 scores by weight, B2 by the cosine of two proteins' terms, B3 by the
    visits of a walk that restarts with probability 0.7, and B4 by (1 + r)/2, with r the correlation
    of expression. B5 counts touching edges that are at least as heavy, and B6 common neighbors.

    Parameters
    ----------
    annotations : mapping, optional
        Tables of proteins by terms. The key "CC" gives the column "B2:CC", and so on.
    expression : DataFrame, optional
        Proteins by conditions. Without it there is no B4.

    Examples
    --------
    >>> network = Network.from_edges([("A", "B", 9), ("A", "C", 2), ("B", "C", 5)])
    >>> bayes_features(network, [("A", "B"), ("A", "C")])[["B1", "B5", "B6"]]
        B1   B5   B6
    0  4.0  0.0  1.0
    1 -7.0  2.0  1.0
    """
    if isinstance(annotations, pd.DataFrame):
        raise InputError('annotations maps a name to each table: pass {"BP": table}, say')
    network = as_network(network)
    w, ij, (i, j) = network.weights, edge_rows(network, pairs), network.ends.T

    def lead(scores: np.ndarray) -> np.ndarray:
        return (scores - best_rival(network, scores).clip(0))[ij]

    def cosines(table: pd.DataFrame, what: str) -> np.ndarray:
        require_overlap(network.proteins, table.index, ("the network", what))
        values = table.astype(float).groupby(level=0).mean().reindex(network.proteins).fillna(0)
        unit = values.to_numpy() / np.linalg.norm(values, axis=1, keepdims=True).clip(1e-300)
        return sum((column[i] * column[j] for column in unit.T), np.zeros(len(w)))

    table = {"B1": lead(w)}
    for aspect, terms in (annotations or {}).items():
        table[f"B2:{aspect}"] = lead(cosines(terms, "the annotations")).round(9)  # ties stay ties
    visits = restart_walks(network, 0.7).sorted_indices()
    table["B3"] = lead((visits[i, j] + visits[j, i]).astype(float) / 2).round(9)
    if expression is not None:
        centered = expression.sub(expression.mean(axis=1), axis=0)
        table["B4"] = lead((1 + cosines(centered, "the expression data")).clip(0) / 2).round(9)
    touching = sparse.hstack([network.adjacency[i[ij]], network.adjacency[j[ij]]], format="coo")
    as_heavy = touching.data >= w[ij][touching.row]
    table["B5"] = np.bincount(touching.row, as_heavy, len(ij)) - 2  # the edge itself, twice
    table["B6"] = (network.binary[i[ij]] * network.binary[j[ij]]).sum(axis=1)
    return pd.DataFrame(table, pairs.index if isinstance(pairs, pd.DataFrame) else None)


class NaiveBayes(FeatureClassifier):
    """Naive Bayes, :eq:`eq-naive-bayes`, on the columns B1, B2, ... or F1, F2, ... of a table.

    Each feature is cut into at most `bins` intervals at quantiles of the training values, and each
    count starts from 1.

    Examples
    --------
    >>> X = pd.DataFrame({"B1": [4.0, 3.0, -2.0, -7.0]})
    >>> NaiveBayes(bins=2).fit(X, [1, 1, 0, 0]).predict(X)
    array([1, 1, 0, 0])
    """

    _columns = r"[BF]\d+"

    def __init__(self, bins: int = 10) -> None:
        self.bins = bins

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Fit to a table of features and labels that are 0 or 1."""
        require_count("bins", self.bins, 2)
        values, labels = self._values(X, fitting=True), as_labels(y, len(X))
        self.prior_log_odds_ = float(np.log(labels.sum() / (~labels).sum()))
        self.cuts_, self.log_ratios_ = [], []
        for feature in values:
            cuts = np.unique(
                np.quantile(feature, np.arange(1, self.bins) / self.bins, method="lower")
            )
            if cuts[-1] == feature.max():  # a common largest value gets an interval of its own
                cuts = np.union1d(cuts[:-1], np.unique(feature)[-2:-1])
            interval = np.searchsorted(cuts, feature)
            yes, no = (1 + np.bincount(interval, rows, len(cuts) + 1) for rows in (labels, ~labels))
            self.cuts_.append(cuts)
            self.log_ratios_.append(np.log(yes / yes.sum()) - np.log(no / no.sum()))
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        """Return the log-odds that each row is a dimer."""
        terms = zip(self._values(X), self.cuts_, self.log_ratios_, strict=True)
        ratios = [ratio[np.searchsorted(cuts, feature)] for feature, cuts, ratio in terms]
        return self.prior_log_odds_ + np.sum(ratios, axis=0)
