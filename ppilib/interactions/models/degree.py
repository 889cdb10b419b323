"""The baseline that knows only how often each protein occurs in the training pairs."""

import numpy as np
import pandas as pd

from ppilib.pair_model import PairModel
from ppilib.pairs import occurrences


class DegreeBaseline(PairModel):
    """Score a pair by its proteins' training positives minus their training negatives.

    See :eq:`eq-degree-baseline`. A protein that no training pair holds counts 0. A model that
    does no better has not shown that it learned anything from sequences.

    Attributes
    ----------
    surplus_ : pandas.Series
        Each protein's occurrences in positive pairs minus those in negative pairs.

    Examples
    --------
    >>> model = DegreeBaseline().fit([("A", "B"), ("A", "C"), ("C", "D")], [1, 1, 0])
    >>> model.decision_function([("A", "D"), ("D", "new")])
    array([ 1., -1.])
    """

    needs_negatives = False

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        n = len(proteins)
        surplus = occurrences(ends[labels], n) - occurrences(ends[~labels], n)
        self.surplus_ = pd.Series(surplus, proteins, dtype=float)

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        g, (i, j) = self.surplus_.reindex(proteins, fill_value=0.0).to_numpy(), ends.T
        return g[i] + g[j]
