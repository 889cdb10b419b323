"""Mean field: the best trial distribution with independent labels."""

import numpy as np
from scipy import sparse
from scipy.special import entr

from ppilib._fast import compiled
from ppilib.function.inference import Result


def mean_field(
    A: sparse.csr_array, h: np.ndarray, coupling: float, *, start: float, max_iter: int, tol: float
) -> Result:
    """Sweep until no log-odds move, and return the free energy :eq:`eq-mean-field-energy`."""
    m, log_odds = np.full(len(h), float(start)), np.full(len(h), np.inf)
    sweeps, converged = 0, False
    while not converged and sweeps < max_iter:
        new = compiled(sweep)(A.indptr, A.indices, h, coupling, m)
        converged = bool((abs(new - log_odds) <= tol * (1 + abs(new))).all())
        log_odds, sweeps = new, sweeps + 1
    energy, entropy = h @ m + coupling * m @ (A @ m) / 2, (entr(m) + entr(1 - m)).sum()
    return Result(log_odds, energy - entropy, sweeps, converged)


def sweep(
    indptr: np.ndarray, indices: np.ndarray, h: np.ndarray, coupling: float, m: np.ndarray
) -> np.ndarray:
    """Renew each marginal in `m` in turn by :eq:`eq-mean-field`, and return their log-odds."""
    log_odds = np.empty(len(h))
    for i in range(len(h)):
        N = 0.0
        for j in indices[indptr[i] : indptr[i + 1]]:
            N += m[j]
        log_odds[i] = -(h[i] + coupling * N)
        m[i] = 1 / (1 + np.exp(-log_odds[i]))
    return log_odds
