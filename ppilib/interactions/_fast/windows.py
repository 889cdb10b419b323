"""Running sums along diagonals, whose plain form is `sequences.windows.matching_windows`."""

import numpy as np
from numba import njit

_DIAGONALS, _STEPS = 1024, 4  # how many diagonals go together, and how far they go in one pass


def scan(
    residues: np.ndarray,
    starts: np.ndarray,
    first: int,
    pam: np.ndarray,
    window: int,
    threshold: int,
) -> np.ndarray:
    """Compare the proteins from `first` on with themselves and with all earlier ones.

    Return a row (a, p, first window, count) for each run, on either side of a match.
    """
    block = residues[starts[first] : starts[-1]]
    margin = np.diff(starts).max() + _DIAGONALS + window + _STEPS
    places, width = starts - starts[first] + margin, len(block) + 2 * margin
    # profile[r, j] scores residue r against place j. The last row and the margins stay zero, and
    # the odd width keeps the rows from competing for the same cache lines.
    profile = np.zeros((len(pam) + 1, width // 4096 * 4096 + 5184), dtype=np.int8)
    profile[:-1, margin : margin + len(block)] = pam[:, block]
    owner = np.full(width, -1)  # of the window that starts at each place
    for p in range(first, len(starts) - 1):
        owner[places[p] : places[p + 1] - window + 1] = p

    keys = np.array(_hits(residues, starts, places, profile, owner, first, window, threshold))
    a, p, i = keys.reshape(-1, 3)[np.lexsort(keys.reshape(-1, 3).T[::-1])].astype(np.int32).T
    goes_on = (np.diff(a) == 0) & (np.diff(p) == 0) & (np.diff(i) == 1)
    begins = np.flatnonzero(np.r_[True, ~goes_on][: len(a)])
    return np.column_stack([a[begins], p[begins], i[begins], np.diff(begins, append=len(a))])


@njit(cache=True, nogil=True)
def _hits(
    residues: np.ndarray,
    starts: np.ndarray,
    places: np.ndarray,
    profile: np.ndarray,
    owner: np.ndarray,
    first: int,
    window: int,
    threshold: int,
) -> list[int]:
    """Slide each protein along the profile. List a, p, i if window i of a matches protein p.

    A step along a diagonal gains one term and loses another. `excess` is a window's score minus the
    threshold, modulo 256, so that a vector register holds many. A match then shows as a low value,
    and the windows that had one in the last pass are added up afresh.
    """
    hits = [0][:0]  # an empty list whose type numba can tell
    excess, lowest = np.empty(_DIAGONALS, np.uint8), np.empty(_DIAGONALS, np.uint8)
    seen = np.full(len(owner), -1)  # the last protein that matched the window at each place
    best, flat = np.array([row.max() for row in profile]), profile.ravel()
    for a in range(len(starts) - 1):
        length, begin = starts[a + 1] - starts[a], places[max(a, first)]
        query = np.full(window + length + _STEPS, len(profile) - 1)  # padded with the row of zeros
        room, total = 0, -threshold  # room is the most by which a window can exceed the threshold
        for i in range(length):
            query[window + i] = residues[starts[a] + i]
            total += best[query[window + i]] - best[query[i]]
            room = max(room, total)
        at = query * profile.shape[1] + np.arange(len(query)) - window  # its terms in `flat`
        latest = np.full(length, -1)  # the last protein that each window matched
        for band in range(begin - length, places[-1], _DIAGONALS):
            excess[:] = -threshold % 256
            for end in range(0, length, _STEPS):
                gain, loss = _four(at, window + end, band), _four(at, end, band)
                least = np.uint8(255)
                for e in range(np.uint64(len(excess))):
                    value, low = excess[e], np.uint8(255)
                    for step in range(_STEPS):
                        value = np.uint8(value + flat[gain[step] + e] - flat[loss[step] + e])
                        low = min(low, value)
                    excess[e], lowest[e], least = value, low, min(least, low)
                if least > room:
                    continue
                for d in range(_DIAGONALS):
                    if lowest[d] > room:
                        continue
                    for i in range(
                        max(end - window + 1, 0), min(end + _STEPS, length) - window + 1
                    ):
                        j, score = band + i + d, 0
                        p = owner[j]
                        if j < begin or p < 0 or (seen[j] == a and latest[i] == p):
                            continue
                        for k in range(window):
                            score += profile[query[window + i + k], j + k]
                        if score >= threshold:
                            if latest[i] != p:
                                hits.extend((a, p, i))
                            if seen[j] != a and p != a:
                                hits.extend((p, a, j - places[p]))
                            latest[i], seen[j] = p, a
    return hits


@njit(cache=True, nogil=True)
def _four(at: np.ndarray, i: int, band: int) -> tuple:
    u = np.uint64  # unsigned positions need no check for counting from the end
    return u(at[i] + band), u(at[i + 1] + band), u(at[i + 2] + band), u(at[i + 3] + band)
