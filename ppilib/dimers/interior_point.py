"""The interior-point method that fits the SVM of chapter 8 without a Gram matrix.

Example i has the features z_i, the label y_i = ±1, the class g_i and the ceiling C_i. A column of
`z` is an example, and ends in a 1, so that the last entry of `beta` is the offset b. The bonuses
are u = α × `unit`, which keeps every formula finite at α = 0. The rows of `state` are λ, μ, the
surplus ζ and the slack ξ.
"""

from typing import NamedTuple

import numpy as np

_ROUNDING = 2e-18  # products that are this small beside the objective are only noise
_COMPILE_FROM = 2000  # examples


class Solution(NamedTuple):
    """The least relative duality gap that was reached, and the unknowns there."""

    gap: float
    beta: np.ndarray
    u: np.ndarray
    lam: np.ndarray


def solve(
    z: np.ndarray,
    y: np.ndarray,
    g: np.ndarray,
    C: np.ndarray,
    alpha: float,
    tol: float,
    max_iter: int,
) -> tuple[Solution, int]:
    """Take Newton steps until the primal meets the dual, :eq:`eq-weighted-dual`, and count them."""
    beta, unit = np.zeros(len(z)), np.zeros(g.max() + 1)
    # Start strictly between 0 and the ceilings, with as much λ on the positives as on the rest.
    totals = np.where(y > 0, C[y > 0].sum(), C[y < 0].sum())
    start = C / totals * totals.min() / 2
    lam, mu, zeta, xi = state = np.array([start, C - start, np.ones(len(y)), np.full(len(y), 2.0)])
    best = Solution(np.inf, beta, unit, lam)
    for steps in range(max_iter + 1):
        shortfall = 1 - y * (beta @ z + alpha * unit[g])
        primal = (beta[:-1] @ beta[:-1] + alpha * unit @ unit) / 2 + C @ np.maximum(shortfall, 0)
        by_feature, by_class = z[:-1] @ (y * lam), np.bincount(g, y * lam)  # eq-svm-stationary
        dual = lam.sum() - (by_feature @ by_feature + alpha * by_class @ by_class) / 2
        gap = (abs(primal - dual) + abs(y @ lam)) / primal
        if gap < best.gap:
            best = Solution(gap, beta.copy(), alpha * unit, lam.copy())
        if gap <= tol or steps == max_iter or not lam @ zeta + mu @ xi > _ROUNDING * primal:
            break
        if len(y) < _COMPILE_FROM:
            newton_step(z, y, g, alpha, shortfall, beta, unit, state)
        else:  # the same step, compiled
            from ppilib.dimers._fast import newton

            newton.newton_step(z, y, g.astype(np.uint32), alpha, shortfall, beta, unit, state)
    return best, steps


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
    """Solve :eq:`eq-svm-newton` by :eq:`eq-svm-reduced`, and move `beta`, `unit` and `state`."""
    lam, mu, zeta, xi = state
    D = 1 / (zeta / lam + xi / mu)
    D_g = np.bincount(g, D)
    z_bar = np.array([np.bincount(g, D * feature) for feature in z]) / D_g
    # Eliminating the bonuses leaves sums of squares within the classes and between them.
    within, share = z - z_bar.take(g, axis=1), 1 / (1 + alpha * D_g)
    omega = np.append(np.ones(len(z) - 1), 0)
    matrix = np.diag(omega) + (within * D) @ within.T + (z_bar * (D_g * share)) @ z_bar.T
    matrix += np.diag(1e-15 * np.diag(matrix))  # repeated features stay solvable

    mean_product, aims = (lam @ zeta + mu @ xi) / (2 * len(y)), np.zeros((2, len(y)))
    for _ in range(2):  # First aim the products λζ and μξ at 0, and then at τ.
        nu = shortfall + aims[0] / lam - aims[1] / mu
        pull = y * (lam + D * nu)
        B = np.bincount(g, pull) - unit
        d_beta = np.linalg.solve(matrix, within @ pull + z_bar @ (unit + share * B) - omega * beta)
        d_unit = share * (B - D_g * (d_beta @ z_bar))
        d_lam = D * (nu - y * (d_beta @ z + alpha * d_unit[g]))
        d_zeta, d_xi = (aims[0] - zeta * d_lam) / lam - zeta, (aims[1] + xi * d_lam) / mu - xi
        change = np.array([d_lam, -d_lam, d_zeta, d_xi])
        length = 1 / max(1, -(change / state).min())  # as far as all four stay positive
        tau = mean_product * max(1 - length, 0.1) ** 3
        aims = tau - change[:2] * change[2:]  # less the products of two changes
    beta += 0.99 * length * d_beta
    unit += 0.99 * length * d_unit
    state += 0.99 * length * change
