"""The counts C and N: a protein's annotated neighbors, and those of them that have a term."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.checks import require_count
from ppilib.function.labels import align
from ppilib.loops import blocks
from ppilib.network import Network, as_network

Shell = tuple[np.ndarray, np.ndarray]  # C and N at one distance
_BLOCK = 1000  # proteins whose distant neighbors are in memory at once


def neighbor_counts(
    network: Network, annotations: pd.DataFrame, *, order: int = 1
) -> tuple[pd.Series, pd.DataFrame]:
    """Return C for each protein, and N for each protein and term (:ref:`chapter-1`).

    C counts the annotated proteins at a distance of exactly `order` edges, and N those of them
    that have the term. Paths may pass through unknown proteins. Weights are ignored, and a protein
    never counts itself.

    Examples
    --------
    >>> path = Network.from_edges([("A", "B"), ("B", "C"), ("C", "D")])
    >>> annotations = pd.DataFrame({"repair": [1, 0], "transport": [0, 1]}, index=["A", "C"])
    >>> C, N = neighbor_counts(path, annotations)
    >>> C.tolist(), N["repair"].tolist()
    ([0, 2, 0, 1], [0, 1, 0, 0])
    """
    network = as_network(network)
    C, N = shell_counts(network, align(network, annotations), np.arange(len(network)), order)[-1]
    return (
        pd.Series(C, network.proteins, dtype=np.int64),
        pd.DataFrame(N, network.proteins, annotations.columns, dtype=np.int64),
    )


def count(A: sparse.csr_array, x: np.ndarray) -> Shell:
    """Return C and N for some rows of an adjacency matrix, and the labels x of all proteins."""
    known = x.any(axis=1)
    return A @ known, A @ x


def shell_counts(network: Network, x: np.ndarray, rows: np.ndarray, order: int) -> list[Shell]:
    """Return C (rows,) and N (rows, terms) for each distance from 1 to `order`."""
    require_count("order", order)
    if order == 1:
        return [count(network.binary[rows].astype(np.int32), x)]
    A, identity = network.binary.astype(bool), sparse.eye_array(len(network), dtype=bool).tocsr()
    known, sparse_x = x.any(axis=1).astype(np.int32), sparse.csr_array(x, dtype=np.int32)
    C, N = np.empty((order, len(rows)), np.int32), np.empty((order, *x[rows].shape), np.int32)
    for block in blocks(np.arange(len(rows)), _BLOCK):
        shell = within = identity[rows[block]]
        for k in range(order):
            farther = within + shell @ A  # With booleans, + is a union and != a difference.
            shell, within = farther != within, farther
            C[k, block], N[k, block] = shell @ known, (shell @ sparse_x).toarray()
    return list(zip(C, N, strict=True))


def frequency(hits: Any, trials: Any, fallback: Any) -> Any:
    """Return hits / trials. Where that is 0 or 1, one imaginary trial adds `fallback` of a hit."""
    imaginary = (hits == 0) | (hits == trials)
    return (hits + imaginary * fallback) / (trials + imaginary)
