"""A quadratic potential that learns how far to trust each of three estimates (chapter 6)."""

from collections.abc import Collection

import numpy as np
from sklearn.linear_model import LogisticRegression

from ppilib.checks import as_generator, require_choice
from ppilib.errors import InputError
from ppilib.function.base import LogOddsModel
from ppilib.function.evidence import INGREDIENTS, VOTES, Evidence
from ppilib.loops import blocks, progress

SOFTENING = 0.01
# So few weights need only a sample of the known proteins, and of their terms.
_PROTEINS, _CELLS = 2000, 50_000


class StackedPredictor(LogOddsModel):
    """Our most accurate function model, with calibrated probabilities: :eq:`eq-stacked`.

    The first stage estimates each term's probability in three ways, always without the protein's
    own terms. The second is one logistic regression on these estimates and their products, for
    all terms. Edge weights matter only through their order.

    No inverse is larger than 6,000 by 6,000: more known proteins than that are dealt into groups,
    whose regressions are averaged. Memory grows as known proteins times terms.

    Parameters
    ----------
    ingredients
        Leave some out to see what they add. "partners" and "surroundings" are votes
        (:eq:`eq-soft-vote`) among proteins that share neighbors, and among those whose neighbors
        do. "ridge" is a kernel ridge regression (:eq:`eq-ridge`). "degree" makes its kernel favor
        proteins of like degree, and tells the second stage the degree.
    seed
        Seeds the sample that the second stage learns from.

    Attributes
    ----------
    theta_ : numpy.ndarray
        The second stage's weights: an upper triangle, with one for each product of two inputs.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> StackedPredictor().cross_validate(*make_function_network(), folds=2).accuracy > 0.6
    True
    """

    def __init__(self, *, ingredients: Collection[str] = INGREDIENTS, seed: int = 0) -> None:
        self.ingredients = ingredients
        self.seed = seed

    def _fit(self) -> None:
        for name in self.ingredients:
            require_choice("each ingredient", name, INGREDIENTS)
        n_estimates = len({*VOTES, "ridge"} & set(self.ingredients))
        if n_estimates == 0:
            raise InputError("ingredients must include a vote or 'ridge'")
        rng = as_generator(self.seed)
        self.evidence_ = Evidence(self.network_, self.labels_, self.ingredients)
        prior, log_degrees = self.evidence_.prior, self.evidence_.likeness.log_degrees
        rows = rng.permutation(np.flatnonzero(self.known_))[:_PROTEINS]
        inputs, x = [], []
        for block in progress(blocks(rows), "Learning"):
            estimates = self.evidence_.estimates(block)
            # Plausible cells are drawn more often. The draw ignores x, so it biases no probability.
            chance = (estimates[-1] + prior) * _CELLS / (2 * len(rows) * prior.sum())
            row, term = (rng.random(chance.shape, np.float32) < chance).nonzero()
            drawn = [estimate[row, term] for estimate in estimates]
            inputs.append(self._inputs(drawn, log_degrees[block[row]], term))
            x.append(self.labels_[block[row], term])
        # One imaginary protein, of which the network says nothing, has each term at its frequency.
        silent = self._inputs([prior] * n_estimates, np.zeros(1), np.arange(len(prior)))
        frequency = self.prior_.clip(1e-6, 1 - 1e-6)
        counts = np.r_[np.ones(sum(map(len, x))), frequency, 1 - frequency]
        phi = np.hstack([*inputs, silent, silent], dtype=float)
        j, k = np.triu_indices(len(phi))
        second = LogisticRegression(solver="newton-cholesky", fit_intercept=False, tol=1e-5)
        second.fit((phi[j] * phi[k]).T, np.r_[*x, np.repeat([1, 0], len(prior))], counts)
        self.theta_ = np.zeros((len(phi), len(phi)), np.float32)
        self.theta_[j, k] = second.coef_[0]

    def _inputs(
        self, estimates: list[np.ndarray], log_degrees: np.ndarray, terms: np.ndarray
    ) -> np.ndarray:
        """Stack φ: 1, the prior's log-odds, what each estimate adds to them, and the degree."""
        start = _softened(self.evidence_.prior[terms])
        phi = [1, self._prior_score()[terms], *(_softened(e) - start for e in estimates)]
        if "degree" in self.ingredients:
            phi.append(log_degrees)
        return np.array(np.broadcast_arrays(*phi), dtype=np.float32)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        log_degrees = self.evidence_.likeness.log_degrees[rows, None]
        phi = self._inputs(self.evidence_.estimates(rows), log_degrees, np.arange(len(self.terms_)))
        return (phi * np.tensordot(self.theta_, phi, axes=1)).sum(axis=0)


def _softened(p: np.ndarray) -> np.ndarray:
    return np.log((p + SOFTENING) / (1 - p + SOFTENING))
