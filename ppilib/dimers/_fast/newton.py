"""`interior_point.newton_step` as loops, for searches that fit thousands of models."""

import numba
import numpy as np

_jit = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_jit
def newton_step(
    z: np.ndarray,
    y: np.ndarray,
    g: np.ndarray,
    alpha: float,
    shortfall: np.ndarray,
    beta: np.ndarray,
    unit: np.ndarray,
    state: np.ndarray,
) -> None:
    """Move `beta`, `unit` and `state`, as the plain form does. Unsigned `g` is fastest."""
    (d, m), classes = z.shape, range(len(unit))
    lam, mu, zeta, xi = state[0], state[1], state[2], state[3]
    work, within, by_class = np.zeros((8, m)), np.zeros((d, m)), np.zeros((d + 4, len(unit)))
    D, low, high, pull = work[0], work[1], work[2], work[3]  # low, high: the aims over λ and μ
    d_lam, d_zeta, d_xi, scratch = work[4], work[5], work[6], work[7]
    D_g, share, d_unit, spare = by_class[d], by_class[d + 1], by_class[d + 2], by_class[d + 3]
    z_bar, system = by_class[:d], np.zeros((d, d + 1))  # The last column is the right side.
    for i in range(m):
        D[i] = lam[i] * mu[i] / (zeta[i] * mu[i] + xi[i] * lam[i])
    for i in range(m):
        D_g[g[i]] += D[i]
    for c in classes:
        share[c] = 1 / (1 + alpha * D_g[c])
    for k in range(d):
        for i in range(m):
            z_bar[k, g[i]] += D[i] * z[k, i]
        for c in classes:
            spare[c], z_bar[k, c] = z_bar[k, c] * share[c], z_bar[k, c] / D_g[c]
        for i in range(m):
            within[k, i] = z[k, i] - z_bar[k, g[i]]
            scratch[i] = D[i] * within[k, i]
        for j in range(k + 1):
            system[k, j] = system[j, k] = _dot(scratch, within[j]) + _dot(spare, z_bar[j])
        system[k, k] += (k < d - 1) + 1e-15 * system[k, k]

    mean_product = (_dot(lam, zeta) + _dot(mu, xi)) / (2 * m)
    for _ in range(2):
        for c in classes:
            d_unit[c] = -unit[c] * share[c]
        for i in range(m):
            pull[i] = y[i] * (lam[i] + D[i] * (shortfall[i] + low[i] - high[i]))
        for i in range(m):
            d_unit[g[i]] += share[g[i]] * pull[i]
        for k in range(d):
            between = _dot(z_bar[k], unit) + _dot(z_bar[k], d_unit)
            system[k, d] = _dot(within[k], pull) + between - beta[k] * (k < d - 1)
        d_beta = _solve(system.copy())
        for k in range(d):
            for c in classes:
                d_unit[c] -= share[c] * D_g[c] * z_bar[k, c] * d_beta[k]
        for i in range(m):
            scratch[i] = alpha * d_unit[g[i]]
        for k in range(d):
            _add(scratch, d_beta[k], z[k])
        for i in range(m):
            d_lam[i] = D[i] * (shortfall[i] + low[i] - high[i] - y[i] * scratch[i])
        for i in range(m):
            d_zeta[i] = low[i] - zeta[i] * (1 + d_lam[i] / lam[i])
            d_xi[i] = high[i] - xi[i] * (1 - d_lam[i] / mu[i])
        length = 1.0
        for row, change, sign in ((0, d_lam, 1), (1, d_lam, -1), (2, d_zeta, 1), (3, d_xi, 1)):
            for i in range(m):
                if state[row, i] + length * sign * change[i] < 0:
                    length = -state[row, i] / (sign * change[i])
        tau = mean_product * max(1 - length, 0.1) ** 3
        for i in range(m):
            low[i] = (tau - d_lam[i] * d_zeta[i]) / lam[i]
            high[i] = (tau + d_lam[i] * d_xi[i]) / mu[i]
    for value, change in ((beta, d_beta), (unit, d_unit), (lam, d_lam), (zeta, d_zeta), (xi, d_xi)):
        _add(value, 0.99 * length, change)
    _add(mu, -0.99 * length, d_lam)


@_jit
def _solve(system: np.ndarray) -> np.ndarray:
    """Eliminate without pivots, since the matrix is positive definite."""
    d, solution = len(system), np.zeros(len(system))
    for k in range(d):
        for below in range(k + 1, d):
            _add(system[below], -system[below, k] / system[k, k], system[k])
    for k in range(d - 1, -1, -1):
        solution[k] = (system[k, d] - _dot(solution, system[k])) / system[k, k]
    return solution


@_jit
def _add(values: np.ndarray, factor: float, change: np.ndarray) -> None:
    for i in range(len(values)):
        values[i] += factor * change[i]


@_jit
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
