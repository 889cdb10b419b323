"""The field with 21 states, fitted by inverting mean field."""

from collections.abc import Iterable
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg
from scipy.optimize import linear_sum_assignment
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ppilib.checks import require_within
from ppilib.coevolution.alignments import (
    Q,
    encode_alignment,
    frequencies,
    indicators,
    sequence_weights,
)
from ppilib.errors import InputError


class Potts(BaseEstimator):
    """Couplings between the columns of an alignment: minus the inverse covariance.

    This is :eq:`eq-inverse-covariance`, the method of Morcos et al. (2011).

    Parameters
    ----------
    pseudocount : float
        The share of random letters in the frequencies, from 0.001 to 1.
    identity : float
        Rows that agree in this share of the columns divide one vote among them.

    Attributes
    ----------
    couplings_ : numpy.ndarray
        J[i, a, j, b] in the zero-sum gauge, with the states of `STATES`; 0 where i is j.
    weights_ : numpy.ndarray
        The weight of each row. Their sum is the effective number of sequences.

    Examples
    --------
    >>> from ppilib.datasets import make_families
    >>> first, second, _ = make_families(length=5, contacts=1)
    >>> model = Potts().fit([a + b for a, b in zip(first, second)])
    >>> model.contacts().loc[0, ["i", "j"]].tolist()
    [0, 5]
    """

    def __init__(self, *, pseudocount: float = 0.5, identity: float = 0.85) -> None:
        self.pseudocount = pseudocount
        self.identity = identity

    def fit(self, alignment: Iterable[str]) -> Self:
        """Learn from aligned strings of one length. For `match`, join the halves of each pair."""
        require_within("pseudocount", self.pseudocount, 0.001, 1)
        require_within("identity", self.identity, 0, 1)
        states = encode_alignment(alignment)
        if min(states.shape) < 2:
            raise InputError("couplings need an alignment of at least two rows and two columns")
        length, own = states.shape[1], np.arange(states.shape[1])
        weights = sequence_weights(states, self.identity)
        f1, f2 = frequencies(states, weights, self.pseudocount)

        # State 0, the gap, is the reference: its couplings are 0, and it is left out.
        covariance = f2[:, 1:, :, 1:] - np.multiply.outer(f1[:, 1:], f1[:, 1:])
        inverse = linalg.inv(covariance.reshape(length * (Q - 1), -1))
        J = np.zeros_like(f2)
        J[:, 1:, :, 1:] = -inverse.reshape(covariance.shape)
        J[own, :, own] = 0

        J -= J.mean(axis=1, keepdims=True)
        J -= J.mean(axis=3, keepdims=True)
        self.couplings_, self.weights_ = J, weights
        return self

    def contacts(self) -> pd.DataFrame:
        """Return i, j and the score :eq:`eq-product-correction` of all columns i < j, best first.

        Columns count from 0. Neighbors along the chain are listed too, and they always touch.
        """
        check_is_fitted(self)
        norms = np.linalg.norm(self.couplings_[:, 1:, :, 1:], axis=(1, 3))
        i, j = np.triu_indices(len(norms), 1)
        table = pd.DataFrame({"i": i, "j": j, "score": product_correction(norms)[i, j]})
        return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def match(self, first: Iterable[str], second: Iterable[str]) -> np.ndarray:
        """Return, for each of one species' `first` halves, the index of its partner in `second`.

        The pairing is one to one and has the largest total of :eq:`eq-match`. `second` may hold
        more sequences than `first`, but not fewer.
        """
        check_is_fitted(self)
        left, right = encode_alignment(first, "first"), encode_alignment(second, "second")
        cut = left.shape[1]
        if cut + right.shape[1] != len(self.couplings_):
            raise InputError(
                f"halves of {cut} and {right.shape[1]} columns do not add up to the "
                f"{len(self.couplings_)} of the fitted alignment"
            )
        if len(left) > len(right):
            raise InputError(
                f"{len(left)} first halves cannot each have one of {len(right)} second halves: "
                "fit and match with the families in the other order"
            )
        between = self.couplings_[:cut, :, cut:].reshape(Q * cut, -1)
        scores = indicators(left) @ between @ indicators(right).T
        return linear_sum_assignment(scores, maximize=True)[1]


def product_correction(scores: np.ndarray) -> np.ndarray:
    """Subtract what two columns' mean scores alone would give them (:eq:`eq-product-correction`).

    `scores` is symmetric, and its diagonal is ignored.

    Examples
    --------
    >>> float(product_correction(np.ones((3, 3)))[0, 1])
    0.0
    """
    means = (scores.sum(axis=1) - scores.diagonal()) / (len(scores) - 1)
    return scores - np.outer(means, means) / (means.mean() or 1)
