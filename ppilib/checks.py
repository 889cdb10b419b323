"""Checks of settings and arguments, so that a bad one is refused in the same words everywhere."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ppilib.errors import InputError, some

Closed = Literal["both", "left", "right", "neither"]


def require_count(name: str, value: object, least: int = 1, most: float = np.inf) -> None:
    """Refuse a setting that is not a whole number from `least` to `most`."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        end = "up" if most == np.inf else f"to {most:,}"
        raise InputError(f"{name} must be a whole number from {least} {end}, not {value!r}")


def require_within(name: str, value: Any, low: float, high: float, closed: Closed = "both") -> None:
    """Refuse a setting that is not a finite number between two ends, of which `closed` count."""
    interval = pd.Interval(low, high, closed)
    if not (isinstance(value, Real) and math.isfinite(value) and value in interval):
        raise InputError(f"{name} must be a finite number in {interval}, not {value!r}")


def require_positive(name: str, value: object) -> None:
    """Refuse a setting that is not a finite number above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise InputError(f"{name} must be a positive number, not {value!r}")


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a setting that is not one of the `choices`."""
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def as_numbers(name: str, values: Any) -> np.ndarray:
    """Return the values as an array of floats."""
    try:
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from None


def ordered_like(table: Any, names: pd.Index, *, what: str, axis: int = 0) -> Any:
    """Return a Series or DataFrame in the order of `names`, which it must hold, and no others."""
    own = table.axes[axis]
    if own.equals(names):
        return table
    if different := set(own) ^ set(names):
        alone = some(sorted(different, key=str))
        raise InputError(f"both inputs must name the same {what}, but only one has {alone}")
    if not own.is_unique:
        raise InputError(f"the {what} repeat, so both inputs must list them in the same order")
    return table.reindex(names, axis=axis)


def as_generator(seed: Any) -> np.random.Generator:
    """Return the random generator that the seed stands for."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}") from None
