"""An SVM on pairs that works from the kernel on proteins and never stores the pair Gram matrix.

The plain form is libsvm on `PairSVM.pair_kernel`. The argument `join` is (power, gamma): a power of
0 adds the two orders of a pair, and 1 and 2 are M3's two readings. Kernel values are in single
precision, as in libsvm's cache.
"""

import numba
import numpy as np

#: How many dual variables are optimized together, and how many terms are summed in one pass.
BATCH = 64
Join = tuple[int, float]
_REORDER = {"reassoc", "contract", "nsz", "nnan"}  # lets sums use the processor's vector units


@numba.njit(cache=True, nogil=True)
def solve_dual(
    k: np.ndarray, ends: np.ndarray, bounds: np.ndarray, join: Join, tol: float, max_iter: int
) -> tuple[np.ndarray, float, int]:
    """Return the weights y·λ, the offset b and the number of rounds.

    Each weight lies between 0 and its bound y·C, and the weights sum to 0. With the residuals
    r = y − K·weights, they are optimal when no weight that can rise has a larger residual than one
    that can fall. A round optimizes a batch of the worst offenders, then updates all residuals.
    """
    low, high = np.minimum(bounds, 0), np.maximum(bounds, 0)
    weights, residuals = np.zeros(len(bounds)), np.sign(bounds)
    tile = np.empty((len(k), 2 * BATCH), np.float32)
    for rounds in range(max_iter + 1):
        batch, top, bottom = _offenders(weights, residuals, low, high)
        if top - bottom < tol or rounds == max_iter:
            break
        _fill(tile, k, ends[batch])
        gram = np.empty((len(batch), len(batch)))
        for i, t in enumerate(batch):
            for j in range(len(batch)):
                value = _pair_kernel(tile, ends[t, 0], ends[t, 1], j, join[0] > 0)
                gram[i, j] = _squared(value, join[1]) if join[0] == 2 else value
        old = weights[batch]
        enough = max(tol / 2, (top - bottom) / 3)
        new = _optimize(gram, old, residuals[batch], low[batch], high[batch], enough)
        for i, t in enumerate(batch):
            weights[t] = new[i]
        _add_batch(residuals, tile, ends, old - new, join)
    free = (low < weights) & (weights < high)
    return weights, residuals[free].mean() if free.any() else (top + bottom) / 2, rounds


def expansion(
    k: np.ndarray, ends: np.ndarray, support: np.ndarray, weights: np.ndarray, *, join: Join
) -> np.ndarray:
    """Return K·weights, for `support` pairs of rows of k and `ends` of columns of k."""
    sums, tile = np.zeros(len(ends)), np.empty((k.shape[1], 2 * BATCH), np.float32)
    for start in range(0, len(weights), BATCH):
        _fill(tile, k, support[start : start + BATCH])
        _add_batch(sums, tile, ends, weights[start : start + BATCH], join)
    return sums


def product_entries(left: np.ndarray, right: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the entries (A, B) of ``left.T @ right`` that `ends` lists, and compute no others."""
    return _row_products(left.T.copy(), right.T.copy(), ends)


@numba.njit(cache=True, nogil=True)
def _offenders(
    w: np.ndarray, r: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, float, float]:
    """Deal the pairs into hands, and take the most eager riser and faller from each."""
    hands, batch, size = BATCH // 2, np.empty(BATCH, np.int64), 0
    highest, lowest = -np.inf, np.inf
    for hand in range(hands):
        top, bottom, riser, faller = -np.inf, np.inf, -1, -1
        for t in range(np.uint64(hand), np.uint64(len(w)), np.uint64(hands)):
            if (w[t] < high[t]) & (r[t] > top):
                top, riser = r[t], np.int64(t)  # type: ignore[assignment]
            if (w[t] > low[t]) & (r[t] < bottom):
                bottom, faller = r[t], np.int64(t)  # type: ignore[assignment]
        for chosen in (riser, faller if faller != riser else -1):
            if chosen >= 0:
                batch[size], size = chosen, size + 1
        highest, lowest = max(highest, top), min(lowest, bottom)
    return batch[:size], highest, lowest


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _optimize(
    K: np.ndarray, start: np.ndarray, r: np.ndarray, low: np.ndarray, high: np.ndarray, tol: float
) -> np.ndarray:
    """Move weight from one pair j to another i, chosen as libsvm chooses them, until `tol`."""
    w = start.copy()
    for _ in range(100 * BATCH):
        i, top = 0, -np.inf
        for t in range(len(w)):
            if (w[t] < high[t]) & (r[t] > top):
                i, top = t, r[t]
        j, gap, gain, step = 0, 0.0, 0.0, 0.0
        for t in range(len(w)):
            slope = max(top - r[t], 0.0) * (w[t] > low[t])
            curvature = max(K[i, i] + K[t, t] - 2 * K[i, t], 1e-12)
            gap = max(gap, slope)
            if slope * slope > gain * curvature:
                j, gain, step = t, slope * slope / curvature, slope / curvature
        if gap < tol:
            break
        room_i, room_j = high[i] - w[i], w[j] - low[j]
        step = min(step, room_i, room_j)
        w[i] = high[i] if step == room_i else w[i] + step
        w[j] = low[j] if step == room_j else w[j] - step
        for t in range(len(w)):
            r[t] -= step * (K[i, t] - K[j, t])
    return w


@numba.njit(cache=True, nogil=True)
def _fill(tile: np.ndarray, k: np.ndarray, batch: np.ndarray) -> None:
    """Copy k(p, C) and k(p, D), for each pair (C, D) of the batch, side by side into row p."""
    rows = np.zeros((2, BATCH), np.uint32)
    for j in range(len(batch)):
        rows[0, j], rows[1, j] = batch[j, 0], batch[j, 1]
    for start in range(0, 2 * BATCH, 16):  # sixteen values fill one line of the processor's cache
        strip = rows.ravel()[start : start + 16]
        for p in range(len(tile)):
            for j in range(16):
                tile[p, np.uint32(start + j)] = k[strip[j], p]


@numba.njit(cache=True, nogil=True, inline="always")
def _pair_kernel(tile: np.ndarray, a: int, b: int, j: int, maximum: bool) -> float:
    straight, crossed = tile[a, j] * tile[b, BATCH + j], tile[a, BATCH + j] * tile[b, j]
    if maximum:
        return max(straight, crossed)
    return straight + crossed


@numba.njit(cache=True, nogil=True, fastmath=_REORDER)
def _add_batch(
    sums: np.ndarray, tile: np.ndarray, ends: np.ndarray, weights: np.ndarray, join: Join
) -> None:
    """Add to each pair's sum its weighted kernel values with the batch in the tile."""
    w, (power, gamma) = np.zeros(BATCH, np.float32), join
    for j in range(len(weights)):
        w[j] = weights[j]
    floor = np.float32(np.exp(-np.sqrt(37 * gamma)))  # below this, `_squared` is under 1e-16
    for t in range(len(ends)):
        a, b, total = ends[t, 0], ends[t, 1], np.float32(0)
        if power < 2:
            for j in range(BATCH):
                total += w[j] * _pair_kernel(tile, a, b, j, power > 0)
            sums[t] += total
            continue
        for j in range(BATCH):
            total += np.float32(_pair_kernel(tile, a, b, j, True) > floor)
        for j in range(BATCH if total > 0 else 0):
            value = _pair_kernel(tile, a, b, j, True)
            if value > floor:
                sums[t] += w[j] * _squared(value, gamma)


@numba.njit(cache=True, nogil=True)
def _squared(value: float, gamma: float) -> float:
    """Turn exp(-gamma * delta) into exp(-gamma * delta^2)."""
    return np.exp(-(np.log(value) ** 2) / np.float32(gamma)) if value > 0 else value


@numba.njit(cache=True, nogil=True, fastmath=_REORDER)
def _row_products(left: np.ndarray, right: np.ndarray, ends: np.ndarray) -> np.ndarray:
    sums = np.empty(len(ends))
    for t in range(len(ends)):
        first, second, total = left[ends[t, 0]], right[ends[t, 1]], np.float32(0)
        for c in range(len(first)):
            total += first[c] * second[c]
        sums[t] = total
    return sums
