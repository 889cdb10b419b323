"""Checks and conversions for protein names, pairs and their labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ppilib.errors import InputError, some

#: An (n, 2) array-like of names, or a DataFrame whose first two columns are names.
Pairs = Any


def as_pairs(pairs: Pairs) -> np.ndarray:
    """Return the pairs as an (n, 2) object array of strings."""
    if isinstance(pairs, pd.DataFrame):
        pairs = pairs.iloc[:, :2]
    elif not isinstance(pairs, Iterable):
        raise InputError(f"pairs must be rows of two protein names, not {type(pairs).__name__}")
    elif not hasattr(pairs, "shape"):
        pairs = list(pairs)
    names = np.asarray(pairs, dtype=object)
    if len(names) == 0:
        return names.reshape(0, 2)
    if names.ndim != 2 or names.shape[1] != 2:
        raise InputError(f"pairs must hold two protein names a row, but have shape {names.shape}")
    if pd.api.types.infer_dtype(names.ravel(), skipna=False) == "string":
        return names
    missing = np.flatnonzero(pd.isna(names).any(axis=1))
    if missing.size:
        raise InputError(f"a protein name is missing in row {missing[0]} (counting from 0)")
    return names.astype(str).astype(object)


def encode_pairs(pairs: Pairs) -> tuple[pd.Index, np.ndarray]:
    """Return the sorted names that occur, and each pair as two positions among them."""
    codes, names = pd.factorize(as_pairs(pairs).ravel(), sort=True)
    return pd.Index(names, dtype=str), codes.reshape(-1, 2)


def locate(proteins: pd.Index, names: Iterable[str], where: str = "the network") -> np.ndarray:
    """Return the position of each name in `proteins`, keeping an array's shape."""
    wanted = np.asarray(names if hasattr(names, "shape") else list(names), dtype=object)
    codes, distinct = pd.factorize(wanted.ravel(), use_na_sentinel=False)
    positions = proteins.get_indexer(distinct)
    if (positions < 0).any():
        raise InputError(
            f"unknown protein {some(distinct[positions < 0])}: not in {where}, "
            f"whose names look like {some(proteins[:3])}"
        )
    return positions[codes].reshape(wanted.shape)


def pair_table(proteins: pd.Index, ends: np.ndarray) -> pd.DataFrame:
    """Undo `encode_pairs`: name pairs of positions, as columns a and b."""
    return pd.DataFrame({"a": proteins[ends[:, 0]], "b": proteins[ends[:, 1]]})


def occurrences(ends: np.ndarray, n_proteins: int) -> np.ndarray:
    """Count how often each protein occurs in pairs of positions."""
    return np.bincount(ends.ravel(), minlength=n_proteins)


def renumber(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct positions, and each position's place among them."""
    occurs = np.bincount(positions.ravel()) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[positions]


def pair_keys(positions: np.ndarray, n_proteins: int) -> np.ndarray:
    """Return one integer per pair of positions, the same for both orders."""
    first, second = positions.astype(np.int64, copy=False).T
    return np.minimum(first, second) * n_proteins + np.maximum(first, second)


def as_labels(y: ArrayLike, n_pairs: int) -> np.ndarray:
    """Return one boolean per pair, from labels that are 0 or 1 and include both."""
    labels = np.asarray(y)
    if labels.shape != (n_pairs,):
        raise InputError(f"{n_pairs:,} pairs need as many labels, but y has shape {labels.shape}")
    values = pd.unique(labels)
    strange = [value for value in values if pd.isna(value) or value not in (0, 1)]
    if strange:
        raise InputError(f"labels must be 0 or 1, but include {some(strange)}")
    if len(values) < 2:
        raise InputError("the labels are all of one class: fitting needs both 0 and 1")
    return labels.astype(bool)


def with_labels(positives: Pairs, negatives: Pairs) -> pd.DataFrame:
    """Return one table with the columns a, b and label: the positives (1), then the negatives (0).

    Examples
    --------
    >>> with_labels([("A", "B")], [("A", "C"), ("B", "C")])["label"].tolist()
    [1, 0, 0]
    """
    parts = as_pairs(positives), as_pairs(negatives)
    table = pd.DataFrame(np.vstack(parts), columns=["a", "b"], dtype=str)
    return table.assign(label=np.repeat([1, 0], [len(part) for part in parts]))


def require_overlap(first: Iterable[str], second: Iterable[str], what: tuple[str, str]) -> None:
    """Refuse two inputs that share under 5% of the smaller one's names."""
    left, right = set(first), set(second)
    shared = len(left & right)
    if shared == 0 or shared < 0.05 * min(len(left), len(right)):
        raise InputError(
            f"{what[0]} and {what[1]} share {shared:,} protein names. Names in {what[0]} look "
            f"like {some(sorted(left - right)[:3])}; in {what[1]}, like "
            f"{some(sorted(right - left)[:3])}. Use one kind of identifier in both."
        )
