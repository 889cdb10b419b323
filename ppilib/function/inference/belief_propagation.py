"""Belief propagation: each protein tells a neighbor what it has heard from all the others."""

import numpy as np
from scipy import sparse
from scipy.special import entr, expit, softmax

from ppilib.function.inference import Result


def belief_propagation(
    A: sparse.csr_array, h: np.ndarray, coupling: float, *, start: float, max_iter: int, tol: float
) -> Result:
    """Iterate :eq:`eq-message`, and return the log-odds with the free energy :eq:`eq-bethe`."""
    # Each edge is a column, and each direction a row: the message back is in the other row.
    sender = np.array(sparse.triu(A).coords, dtype=np.intp)
    receiver = sender[::-1]
    mu = np.full(sender.shape, -coupling * start)  # what mean field would send
    damping = 0.5 if coupling > 0 else 0.9  # Full steps can oscillate, above all under repulsion.
    sweeps, converged = 0, False
    while not converged and sweeps < max_iter:
        log_odds = -h + np.bincount(receiver.ravel(), mu.ravel(), len(h))
        ell = log_odds[sender] - mu[::-1]  # all that the sender has heard, except from the receiver
        change = _softplus(ell - coupling) - _softplus(ell) - mu
        mu += damping * change
        sweeps, converged = sweeps + 1, bool((abs(change) <= tol * (1 + abs(ell))).all())

    # The two ends of an edge are labeled 00, 10, 01 or 11.
    m, pair = expit(log_odds), softmax([0 * ell[0], *ell, ell.sum(axis=0) - coupling], axis=0)
    energy, C = h @ m + coupling * pair[3].sum(), A.sum(axis=1)
    bethe = energy - entr(pair).sum() + (C - 1) @ (entr(m) + entr(1 - m))
    return Result(log_odds, bethe, sweeps, converged)


def _softplus(z: np.ndarray) -> np.ndarray:
    """Return ln(1 + exp(z)), like ``np.logaddexp(0, z)`` but faster."""
    return np.maximum(z, 0) + np.log1p(np.exp(-abs(z)))
