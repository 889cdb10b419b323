import numpy as np
import pytest

from ppilib.dimers import interior_point
from ppilib.dimers._fast import newton


@pytest.mark.parametrize("module", [interior_point, newton])
def test_a_step_is_newtons_on_the_whole_system(module):
    rng, m, d, groups, alpha = np.random.default_rng(0), 12, 3, 4, 0.7
    z, y = np.vstack([rng.normal(size=(d - 1, m)), np.ones(m)]), rng.choice([-1.0, 1], m)
    group, theta = np.arange(m) % groups, rng.normal(size=d + groups)
    state = rng.uniform(0.5, 2, (4, m))
    lam, mu, surplus, slack = state
    features = np.vstack([z, np.eye(groups)[:, group]]) * y
    margins = features.T * np.r_[np.ones(d), np.full(groups, alpha)]
    penalty, one, n = np.diag(np.arange(d + groups) != d - 1), np.eye(m), d + groups
    # The unknowns are the changes in theta, lambda, the surplus and the slack.
    jacobian = np.block(
        [
            [penalty, -features, np.zeros((n, 2 * m))],
            [margins, 0 * one, -one, one],
            [0 * margins, one * surplus, one * lam, 0 * one],
            [0 * margins, -one * slack, 0 * one, one * mu],
        ]
    )
    linear = np.r_[features @ lam - penalty @ theta, 1 + surplus - slack - margins @ theta]
    aims = np.zeros((2, m))
    for _ in range(2):
        right = np.r_[linear, aims[0] - lam * surplus, aims[1] - mu * slack]
        dtheta, dlam, dsurplus, dslack = np.split(
            np.linalg.solve(jacobian, right), n + m * np.arange(3)
        )
        change = np.array([dlam, -dlam, dsurplus, dslack])
        length = 1 / max(1, (-change / state).max())
        aims = (state[:2] * state[2:]).mean() * max(1 - length, 0.1) ** 3 - change[:2] * change[2:]
    expected = np.r_[theta, state.ravel()] + 0.99 * length * np.r_[dtheta, change.ravel()]
    shortfall = 1 - margins @ theta
    module.newton_step(z, y, group.astype(np.uint32), alpha, shortfall, theta[:d], theta[d:], state)
    np.testing.assert_allclose(np.r_[theta, state.ravel()], expected, atol=1e-9)


@pytest.mark.parametrize("alpha", [0.0, 0.5])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e3])
def test_compiled_steps_reach_the_plain_optimum_with_repeated_features(monkeypatch, alpha, scale):
    rng, m = np.random.default_rng(0), 90
    y, g = np.where(np.arange(m) % 6, -1.0, 1.0), np.arange(m) % 31
    first, second = rng.normal(size=(2, m)) + y
    z = np.array([scale * first, scale * first, second, np.zeros(m), np.ones(m)])
    problem = z, y, g, np.where(y > 0, 4.0, 1.0), alpha, 1e-8, 100
    plain, _ = interior_point.solve(*problem)
    monkeypatch.setattr(interior_point, "_COMPILE_FROM", 0)
    compiled, _ = interior_point.solve(*problem)
    assert max(plain.gap, compiled.gap) <= 1e-8
    scores = [found.beta @ z + found.u[g] for found in (plain, compiled)]
    np.testing.assert_allclose(*scores, atol=1e-5)
