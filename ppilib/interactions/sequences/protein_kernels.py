"""The two kernels on proteins that M1, M2 and M3 build on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.checks import require_positive
from ppilib.loops import blocks

#: Takes two tables of descriptors φ, and returns k for each row of one and each row of the other.
Kernel = Callable[[np.ndarray, np.ndarray], np.ndarray]


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The kernel :eq:`eq-signature-kernel`."""
    norms = np.outer(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    return first @ second.T / norms


@dataclass(frozen=True)
class Gaussian:
    """The kernel :eq:`eq-protein-gaussian`."""

    gamma: float

    def __post_init__(self) -> None:
        require_positive("gamma", self.gamma)

    def __call__(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        distances = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
        k = np.exp(-self.gamma * distances, dtype=np.float32)
        return k * (k > 1e-16)  # products of smaller values underflow, which is slow


class KernelTable:
    """Rows and columns of the matrix k. With `keep`, all of it is computed once and looked up."""

    def __init__(self, names: pd.Index, phi: Any, kernel: Kernel, *, keep: bool) -> None:
        self.names, self.phi, self.kernel = names, phi, kernel
        self.whole = self._compute(*[np.arange(len(names))] * 2) if keep else None

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return k for these positions in `names`."""
        if self.whole is None:
            return self._compute(rows, columns)
        return self.whole[rows].take(columns, axis=1)

    def _compute(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        k, second = np.empty((len(rows), len(columns)), np.float32), self._dense(columns)
        for block in blocks(np.arange(len(rows)), 1000):
            k[block] = self.kernel(self._dense(rows[block]), second)
        return k

    def _dense(self, rows: np.ndarray) -> np.ndarray:
        return self.phi[rows].toarray() if sparse.issparse(self.phi) else self.phi[rows]
