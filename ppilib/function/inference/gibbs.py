"""Gibbs sampling: redraw each label in turn from :eq:`eq-conditional`."""

import numpy as np
from scipy import sparse
from scipy.special import logit

from ppilib._fast import compiled
from ppilib.function.inference import Result

_CHAIN_GAP = 0.25


def chain(
    A: sparse.csr_array,
    h: np.ndarray,
    coupling: float,
    x: np.ndarray,
    sweeps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Advance the labeling `x` in place, and return each protein's mean conditional probability.

    That mean is less noisy than the mean label. The first tenth of the sweeps is left out of it.
    """
    return compiled(redraw)(A.indptr, A.indices, np.ascontiguousarray(h), coupling, x, sweeps, rng)


def redraw(
    indptr: np.ndarray,
    indices: np.ndarray,
    h: np.ndarray,
    coupling: float,
    x: np.ndarray,
    sweeps: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Run the loop of `chain`. Few labels flip, so N is kept up to date and never recounted."""
    N, total, burn_in = np.zeros(len(x)), np.zeros(len(x)), sweeps // 10
    for i in range(len(x)):
        for j in indices[indptr[i] : indptr[i + 1]]:
            N[i] += x[j]
    for sweep in range(sweeps):
        for i in range(len(x)):
            p = 1 / (1 + np.exp(h[i] + coupling * N[i]))
            if (rng.random() < p) != x[i]:
                x[i] = not x[i]
                for j in indices[indptr[i] : indptr[i + 1]]:
                    N[j] += 1 if x[i] else -1
            if sweep >= burn_in:
                total[i] += p
    return total / (sweeps - burn_in)


def gibbs(
    A: sparse.csr_array,
    h: np.ndarray,
    coupling: float,
    *,
    starts: tuple[float, float],
    sweeps: int,
    rng: np.random.Generator,
) -> Result:
    """Share the sweeps between two chains, which have converged if they agree."""
    first, second = (
        chain(A, h, coupling, rng.random(len(h)) < start, length, rng)
        for start, length in zip(starts, (sweeps // 2, sweeps - sweeps // 2), strict=True)
    )
    marginals = np.clip((first + second) / 2, 1e-300, 1 - 1e-15)  # so that the log-odds are finite
    agreed = abs(first - second).max(initial=0) <= _CHAIN_GAP
    return Result(logit(marginals), np.nan, sweeps, bool(agreed))
