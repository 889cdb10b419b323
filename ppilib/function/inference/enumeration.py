"""Exact marginals, by listing every labeling: :eq:`eq-boltzmann`."""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import logit

from ppilib.errors import InputError
from ppilib.function.inference import Result

MAX_EXACT = 24


def exact(A: sparse.csr_array, h: np.ndarray, coupling: float) -> Result:
    """Solve each connected component alone: they are independent, so their free energies add."""
    component = connected_components(A, directed=False)[1]
    sizes = np.bincount(component)
    if sizes.max(initial=0) > MAX_EXACT or (2.0**sizes).sum() > 2.0 ** (MAX_EXACT + 2):
        raise InputError(
            f"too many states to enumerate: {sizes.max():,} free proteins are connected, among "
            f"{len(h):,} in all. The limit is {MAX_EXACT} connected ones, and "
            f"2^{MAX_EXACT + 2} states over all components: use mean_field, belief_propagation "
            "or gibbs"
        )
    # A protein without free neighbors has the log-odds -h, and Z = 1 + exp(-h).
    log_odds, alone = -h, sizes[component] == 1
    free_energy = -np.logaddexp(0, -h[alone]).sum()
    for label in np.flatnonzero(sizes > 1):
        rows = np.flatnonzero(component == label)
        log_odds[rows], part = _enumerate(A[rows][:, rows].toarray(), h[rows], coupling)
        free_energy += part
    return Result(log_odds, free_energy, 0, True)


def _enumerate(A: np.ndarray, h: np.ndarray, coupling: float) -> tuple[np.ndarray, float]:
    """Return the log-odds and the free energy of one component.

    A list of all labelings would be huge. So we list those of each half of the proteins, and make
    U a table with a row for each labeling x of one half and a column for each y of the other.
    """
    one, other = np.array_split(np.arange(len(h)), 2)
    x, y = _labelings(len(one)), _labelings(len(other))
    U = coupling * x @ A[one][:, other] @ y.T  # the edges between the halves
    U += _energies(x, A[one][:, one], h[one], coupling)[:, None]
    U += _energies(y, A[other][:, other], h[other], coupling)
    lowest = U.min()
    # exp(-U), scaled so that it cannot overflow, and written over U to spare a second table.
    weights = np.exp(np.subtract(lowest, U, out=U), out=U)
    of_x, of_y = weights.sum(axis=1), weights.sum(axis=0)
    Z = of_x.sum()
    marginals = np.r_[of_x @ x, of_y @ y] / Z
    return logit(marginals.clip(0, 1)), lowest - np.log(Z)


def _labelings(n: int) -> np.ndarray:
    return np.array(list(product([0.0, 1.0], repeat=n)))


def _energies(x: np.ndarray, A: np.ndarray, h: np.ndarray, coupling: float) -> np.ndarray:
    return x @ h + coupling * (x @ A * x).sum(axis=1) / 2
