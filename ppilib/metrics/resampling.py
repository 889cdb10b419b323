"""Intervals for measures of protein pairs, from resampling proteins and not rows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ppilib.checks import as_generator, as_numbers, require_choice, require_count, require_within
from ppilib.errors import InputError
from ppilib.metrics.intervals import Estimate
from ppilib.pairs import Pairs, as_labels, encode_pairs

#: The measure "precision" is taken at the threshold that finds this share of the positives.
RECALL = 0.1


def protein_bootstrap(
    statistic: Callable[[np.ndarray], float], pairs: Pairs, *, draws: int = 500, seed: int = 0
) -> Estimate:
    """Return any measure of pairs with a 95% interval that resamples the proteins.

    Pairs that share a protein succeed or fail together. So each draw takes n of the n proteins
    with replacement, and a pair counts as often as the product of its two proteins' counts.
    The interval errs on the wide side, by up to √3 where no protein recurs. It is NaN if the
    statistic is NaN in over 2.5% of the draws. :ref:`chapter-15` tests its coverage.

    Parameters
    ----------
    statistic : callable
        Takes one weight for each pair, like scikit-learn's ``sample_weight``. For a paired
        difference, return one model's measure minus the other's.
    pairs : array-like of shape (n, 2)
        Names or, faster for millions of pairs, an array of whole numbers.

    Examples
    --------
    >>> pairs = [(a, b) for a in range(20) for b in range(a)]
    >>> right = [a % 4 > 0 and b % 4 > 0 for a, b in pairs]
    >>> f"{protein_bootstrap(lambda weights: np.average(right, weights=weights), pairs):.1f}"
    '0.6 (0.3 to 0.8)'
    """
    values = [statistic(weights) for weights in _weights(_ends(pairs), draws, seed)]
    return _estimate(np.array(values, dtype=float))


@dataclass(frozen=True, eq=False)
class PairIntervals:
    """What :func:`pair_intervals` returns.

    Attributes
    ----------
    values : dict
        For each model and measure, its value on the pairs as given and then in every draw.
    """

    values: dict[str, dict[str, np.ndarray]]

    def estimate(self, model: str, measure: str = "auc") -> Estimate:
        """Return a model's "auc", "average_precision" or "precision", with its interval."""
        return _estimate(self._of(model, measure))

    def difference(self, first: str, second: str, measure: str = "auc") -> Estimate:
        """Return the first model's measure minus the second's, paired draw by draw."""
        return _estimate(self._of(first, measure) - self._of(second, measure))

    def _of(self, model: str, measure: str) -> np.ndarray:
        require_choice("model", model, self.values)
        require_choice("measure", measure, self.values[model])
        return self.values[model][measure]


def pair_intervals(
    pairs: Pairs,
    y: ArrayLike,
    scores: Mapping[str, ArrayLike],
    *,
    prevalence: float | None = None,
    draws: int = 500,
    seed: int = 0,
) -> PairIntervals:
    """Measure models that scored the same pairs, in the draws of :func:`protein_bootstrap`.

    Parameters
    ----------
    pairs : array-like of shape (n, 2)
    y : array-like of shape (n,)
        1 for an interaction and 0 otherwise.
    scores : mapping
        For each model's name, one score a pair.
    prevalence : float, optional
        The share of all pairs that interact. It adds the measure "precision": what to expect
        among all pairs, at the threshold that finds a tenth of the interactions. One more
        negative than was seen is taken to pass, so that a small test cannot promise 100%.

    Examples
    --------
    >>> pairs = np.column_stack(np.triu_indices(30, 1))
    >>> y = pairs.sum(axis=1) > 40
    >>> result = pair_intervals(pairs, y, {"both": pairs.sum(axis=1), "one": pairs[:, 1]})
    >>> result.estimate("both", "average_precision").value
    1.0
    >>> result.difference("both", "one").low > 0
    True
    """
    if prevalence is not None:
        require_within("prevalence", prevalence, 0, 1, "neither")
    ends = _ends(pairs)
    labels = as_labels(y, len(ends))
    steps = {name: _Steps(name, labels, column) for name, column in scores.items()}
    found: dict[str, list[tuple[float, float, float]]] = {name: [] for name in scores}
    for weights in _weights(ends, draws, seed):
        for name in scores:
            found[name].append(steps[name].measures(weights, prevalence or 0.5))
    measures = ["auc", "average_precision"] + (["precision"] if prevalence else [])
    return PairIntervals(
        {name: dict(zip(measures, np.array(found[name]).T, strict=False)) for name in scores}
    )


class _Steps:
    """One model's pairs in order of score, so that a draw needs running sums and no sorting."""

    def __init__(self, name: str, labels: np.ndarray, scores: ArrayLike) -> None:
        values = as_numbers(f"the scores of {name!r}", scores)
        if values.shape != labels.shape or np.isnan(values).any():
            raise InputError(f"{name!r} needs one score for each of the {len(labels):,} pairs")
        order = np.argsort(-values)
        self.positives, self.negatives = order[labels[order]], order[~labels[order]]
        thresholds = np.unique(-values[labels])
        self.found = np.searchsorted(-values[self.positives], thresholds, side="right")
        self.above = np.searchsorted(-values[self.negatives], thresholds, side="left")
        self.passed = np.searchsorted(-values[self.negatives], thresholds, side="right")

    def measures(self, weights: np.ndarray, prevalence: float) -> tuple[float, float, float]:
        """Return the AUC, average precision and expected precision of the weighted pairs."""
        positives, negatives = _running(weights[self.positives]), _running(weights[self.negatives])
        n_positives, n_negatives = positives[-1], negatives[-1]
        if n_positives == 0 or n_negatives == 0:
            return np.nan, np.nan, np.nan
        true, false = positives[self.found], negatives[self.passed]
        gained = np.diff(true, prepend=0) / n_positives
        auc = 1 - np.sum(gained * (negatives[self.above] + false)) / 2 / n_negatives
        average_precision = np.sum(gained * true / np.maximum(true + false, 1))
        step = np.searchsorted(true, RECALL * n_positives)
        hits = prevalence * true[step] / n_positives
        misses = (1 - prevalence) * (false[step] + 1) / (n_negatives + 1)
        return auc, average_precision, hits / (hits + misses)


def _running(weights: np.ndarray) -> np.ndarray:
    """Return the total weight of the first 0, 1, 2, ... pairs."""
    totals = np.zeros(len(weights) + 1, dtype=weights.dtype)
    np.cumsum(weights, out=totals[1:])
    return totals


def _ends(pairs: Pairs) -> np.ndarray:
    """Return each pair as two numbers, with the proteins that occur numbered from 0."""
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,):
        ends = np.searchsorted(np.unique(pairs), pairs)
    else:
        ends = encode_pairs(pairs)[1]
    if len(ends) == 0:
        raise InputError("an interval needs pairs, but there are none")
    return ends


def _weights(ends: np.ndarray, draws: int, seed: int) -> Iterator[np.ndarray]:
    """Yield how often each pair counts: first once each, then in every draw of the proteins."""
    require_count("draws", draws)
    n, rng = int(ends.max()) + 1, as_generator(seed)
    first, second = ends.T.copy()
    second[first == second] = n  # a self pair has one protein; number n always counts once
    yield np.ones(len(ends), dtype=int)
    for _ in range(draws):
        counts = np.append(np.bincount(rng.integers(n, size=n), minlength=n), 1)
        yield counts[first] * counts[second]


def _estimate(values: np.ndarray) -> Estimate:
    """Return the first value, with the central 95% of the others."""
    if np.isnan(values[1:]).mean() > 0.025:
        return Estimate(float(values[0]), np.nan, np.nan)
    return Estimate(float(values[0]), *np.nanquantile(values[1:], [0.025, 0.975]).tolist())
