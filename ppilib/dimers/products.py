"""The product of two sparse matrices, pruned a few rows at a time."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import joblib
from scipy import sparse

from ppilib.loops import blocks


def product_by_rows(
    left: sparse.csr_array, right: sparse.csr_array, prune: Callable
) -> sparse.csr_array:
    """Return ``prune(left @ right)`` without ever storing the whole product."""
    with ThreadPoolExecutor(joblib.cpu_count()) as pool:
        parts = pool.map(lambda rows: prune(left[rows] @ right), blocks(range(left.shape[0]), 512))
        return sparse.vstack(list(parts), format="csr")
