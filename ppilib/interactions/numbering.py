"""Unordered pairs as consecutive numbers, so that a population of pairs is never listed."""

import numpy as np


def pair_numbers(ends: np.ndarray) -> np.ndarray:
    """Number the pairs i < j without gaps, by :eq:`eq-pair-number`: (0, 1), (0, 2), (1, 2), ..."""
    first, second = ends.astype(np.int64, copy=False).T
    i, j = np.minimum(first, second), np.maximum(first, second)
    return j * (j - 1) // 2 + i


def distinct_numbers(ends: np.ndarray) -> np.ndarray:
    """Return the sorted numbers of the pairs, without repeats and self pairs."""
    return np.unique(pair_numbers(ends[ends[:, 0] != ends[:, 1]]))


def numbered_pairs(numbers: np.ndarray) -> np.ndarray:
    """Invert `pair_numbers`."""
    j = ((1 + np.sqrt(8 * numbers + 1)) / 2).astype(np.int64)
    return np.column_stack([numbers - j * (j - 1) // 2, j])


def numbers_outside(banned: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Return the numbers that have these ranks among those not banned: :eq:`eq-skip-banned`.

    `banned` is sorted and has no repeats.
    """
    allowed_below = banned - np.arange(len(banned))
    return ranks + np.searchsorted(allowed_below, ranks, side="right")
