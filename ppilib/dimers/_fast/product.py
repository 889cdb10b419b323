"""The product of two sparse matrices, pruned row by row so that the whole is never stored."""

from concurrent.futures import ThreadPoolExecutor

import joblib
import numba
import numpy as np
from scipy import sparse

from ppilib.loops import blocks


def pruned_product(
    left: sparse.csr_array, right: sparse.csr_array, floor: float, r: float = 0
) -> sparse.csr_array:
    """Return ``left @ right`` without its entries below `floor`.

    With `r`, return ``markov.inflate(left @ right, r, floor)`` instead.
    """
    n = right.shape[1]
    # Unsigned positions spare the loops a check for negative ones.
    A, B = [
        (M.indptr.astype(np.uint64), M.indices.astype(np.uint32), M.data.astype(np.float32))
        for M in (left, right)
    ]

    def block(rows: np.ndarray) -> sparse.csr_array:
        room = len(rows) * n  # Memory that is never written costs nothing.
        data, columns = np.empty(room, np.float32), np.empty(room, np.int32)
        starts = np.zeros(len(rows) + 1, np.int32)
        end = _multiply(A, B, rows, n, float(floor), float(r), data, columns, starts)
        return sparse.csr_array((data[:end].copy(), columns[:end].copy(), starts), (len(rows), n))

    with ThreadPoolExecutor(joblib.cpu_count()) as pool:
        parts = pool.map(block, blocks(np.arange(left.shape[0]), 256))
        return sparse.vstack(list(parts), format="csr")


@numba.njit(cache=True, nogil=True, fastmath=True)
def _multiply(
    left: tuple,
    right: tuple,
    rows: np.ndarray,
    n: int,
    floor: float,
    r: float,
    data: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
) -> int:
    """Write these rows of the product into the last three arrays, and count their entries."""
    sums, met = np.zeros(n, np.float32), np.zeros(n, np.uint8)
    found, values, end = np.zeros(n + 1, np.uint32), np.zeros(n), 0
    for place, i in enumerate(rows):
        size = 0
        for link in range(left[0][i], left[0][i + 1]):
            middle, factor = left[1][link], left[2][link]
            for entry in range(right[0][middle], right[0][middle + 1]):
                found[np.uint64(size)] = j = right[1][entry]
                size += not met[j]
                sums[j], met[j] = sums[j] + factor * right[2][entry], 1
        largest = total = 0.0
        for k in range(size):
            value = np.float64(sums[found[k]])
            values[k] = value if r == 0 else value * value if r == 2 else value**r
            sums[found[k]] = met[found[k]] = 0
            largest, total = max(largest, values[k]), total + values[k]
        least, kept = max(min(floor * total, largest / 2) if r else floor, 1e-300), 0.0
        for k in range(size):
            kept += values[k] if values[k] >= least else 0
        for k in range(size):
            if values[k] >= least:
                data[end], columns[end] = values[k] / (kept if r else 1), found[k]
                end += 1
        starts[place + 1] = end
    return end
