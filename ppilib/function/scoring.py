"""Measures of a model's scores: top-1 hits, right bits, Fmax and calibration (chapters 1 and 6)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ppilib.checks import as_numbers, ordered_like, require_count
from ppilib.errors import InputError
from ppilib.metrics import Estimate, bootstrap

_THRESHOLDS = np.arange(0.01, 1, 0.01)  # as in CAFA


def top_hits(scores: ArrayLike, truth: ArrayLike, *, prior: ArrayLike = 0.0) -> np.ndarray:
    """Return 1 for each protein whose top-scoring term is one of its terms, and otherwise 0.

    A tie goes to the term with the larger `prior`, given in the order of the columns of `scores`.
    Terms that still tie share the credit, so the order of the columns never matters. Two
    DataFrames are matched by name, anything else by position.

    Examples
    --------
    >>> top_hits([[2, 1], [3, 3], [0, 1]], [[True, False]] * 3).tolist()
    [1.0, 0.5, 0.0]
    """
    return _credit(scores, truth, prior).sum(axis=1)


def information(prior: ArrayLike) -> np.ndarray:
    """Return each term's information in bits, :eq:`eq-information`, from its frequency.

    A term that no known protein has cannot be predicted, and gets 0.

    Examples
    --------
    >>> information([1, 0.5, 0.125]).tolist()
    [0.0, 1.0, 3.0]
    """
    shares = as_numbers("prior", prior)
    if not ((shares >= 0) & (shares <= 1)).all():
        raise InputError("prior must hold frequencies, from 0 to 1")
    return np.log2(1 / np.where(shares > 0, shares, 1))


def right_bits(scores: ArrayLike, truth: ArrayLike, *, prior: ArrayLike) -> np.ndarray:
    """Return the `information` of each protein's top-scoring term if it has it, and otherwise 0.

    Unlike `top_hits`, whose rules it shares, this measure gives little for a vague term.

    Examples
    --------
    >>> right_bits([[2, 1], [1, 2], [1, 2]], [[1, 1], [1, 1], [1, 0]], prior=[0.5, 0.125]).tolist()
    [1.0, 3.0, 0.0]
    """
    return (_credit(scores, truth, prior) * information(prior)).sum(axis=1)


def _credit(scores: ArrayLike, truth: ArrayLike, prior: ArrayLike) -> np.ndarray:
    """Each protein's one point, dealt among its top terms and kept only where they are right."""
    values, wanted = _matched(scores, truth)
    if values.ndim != 2 or np.isnan(values).any():
        raise InputError("scores must be a table of proteins by terms, and hold no NaN")
    if np.shape(prior) not in ((), values.shape[1:]):
        raise InputError(f"prior must hold one number for each of the {values.shape[1]} terms")
    tied = np.where(values == values.max(axis=1, keepdims=True), prior, -np.inf)
    top = tied == tied.max(axis=1, keepdims=True)
    return (top & wanted) / top.sum(axis=1, keepdims=True)


def fmax(scores: ArrayLike, truth: ArrayLike) -> float:
    """Return CAFA's protein-centric Fmax, :eq:`eq-fmax`, over the thresholds 0.01 to 0.99.

    `scores` (from 0 to 1) and `truth` are proteins by terms. Two DataFrames are matched by name,
    anything else by position. Proteins with no true term are left out, and nothing is propagated
    up an ontology.

    Examples
    --------
    >>> round(fmax([[0.9, 0.4], [0.8, 0.3]], [[True, False], [False, True]]), 3)
    0.667
    """
    return _best_f(*_per_protein(scores, truth))


def fmax_interval(
    scores: ArrayLike, truth: ArrayLike, *, draws: int = 1000, seed: int = 0
) -> Estimate:
    """Return `fmax` with a 95% bootstrap interval over the rows, which must be distinct proteins.

    Examples
    --------
    >>> f"{fmax_interval([[0.9, 0.4], [0.3, 0.8]], np.eye(2)):.1f}"
    '1.0 (1.0 to 1.0)'
    """
    parts = _per_protein(scores, truth)
    n = len(parts[0])

    def statistic(rows: np.ndarray) -> float:
        return _best_f(*parts, weights=np.bincount(rows, minlength=n))

    return bootstrap(statistic, np.arange(n), draws=draws, seed=seed)


def _per_protein(scores: ArrayLike, truth: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each protein and threshold: precision, recall, and whether anything is predicted."""
    values, wanted = _matched_probabilities(scores, truth)
    if values.ndim != 2 or not wanted.any():
        raise InputError("Fmax needs tables of proteins by terms, with at least one true term")
    values, wanted = values[wanted.any(axis=1)], wanted[wanted.any(axis=1)]
    width = len(_THRESHOLDS) + 1
    cell = np.searchsorted(_THRESHOLDS, values, "right") + width * np.arange(len(values))[:, None]
    predicted, right = (
        np.bincount(cells, minlength=width * len(values)).reshape(-1, width)[:, :0:-1].cumsum(1)
        for cells in (cell.ravel(), cell[wanted])
    )
    return right / predicted.clip(1), right / wanted.sum(axis=1)[:, None], 1.0 * (predicted > 0)


def _best_f(
    precision: np.ndarray,
    recall: np.ndarray,
    covered: np.ndarray,
    weights: np.ndarray | float = 1.0,
) -> float:
    w = np.ones(len(recall)) * weights
    p, r = w @ precision / (w @ covered).clip(1), w @ recall / w.sum()
    return float((2 * p * r / (p + r).clip(1e-300)).max())


def calibration(probabilities: ArrayLike, truth: ArrayLike, *, bins: int = 10) -> pd.DataFrame:
    """Return, for each occupied bin of probability, ``predicted``, ``observed`` and ``count``.

    The bins have equal widths. Inputs of any shape are matched as in `fmax`.

    Examples
    --------
    >>> calibration([0.2, 0.2, 0.9], [0, 1, 1], bins=2)
       predicted  observed  count
    0        0.2       0.5      2
    1        0.9       1.0      1
    """
    require_count("bins", bins)
    values, wanted = (array.ravel() for array in _matched_probabilities(probabilities, truth))
    bin_of = np.minimum((values * bins).astype(int), bins - 1)
    count = np.bincount(bin_of)
    used = np.flatnonzero(count)
    predicted, observed = (np.bincount(bin_of, v)[used] / count[used] for v in (values, wanted))
    return pd.DataFrame({"predicted": predicted, "observed": observed, "count": count[used]}, used)


def calibration_error(probabilities: ArrayLike, truth: ArrayLike, *, bins: int = 10) -> float:
    """Return the mean gap between predicted and observed in `calibration`: :eq:`eq-calibration`.

    Examples
    --------
    >>> round(calibration_error([0.2, 0.2, 0.9], [0, 1, 1], bins=2), 3)
    0.233
    """
    predicted, observed, count = calibration(probabilities, truth, bins=bins).to_numpy().T
    return float(count @ np.abs(predicted - observed) / count.sum())


def _matched_probabilities(scores: ArrayLike, truth: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    values, wanted = _matched(scores, truth)
    if not (values.min() >= 0 and values.max() <= 1):
        raise InputError("scores must be from 0 to 1: pass probabilities, not log-odds or counts")
    return values, wanted


def _matched(scores: ArrayLike, truth: Any) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(scores, pd.DataFrame) and isinstance(truth, pd.DataFrame):
        truth = ordered_like(truth, scores.index, what="proteins")
        truth = ordered_like(truth, scores.columns, what="terms", axis=1)
    values, wanted = as_numbers("scores", scores), np.asarray(truth)
    if values.shape != wanted.shape or values.size == 0:
        raise InputError(f"scores of shape {values.shape} need as much truth, not {wanted.shape}")
    if wanted.dtype != bool and (pd.isna(wanted).any() or not np.isin(wanted, (0, 1)).all()):
        raise InputError("the truth must be True or False")
    return values, wanted.astype(bool)
