import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import LearnedField, learned_field
from ppilib.function.learned_field import backward, forward
from ppilib.graphs import normalized
from ppilib.network import Network

NETWORK, ANNOTATIONS = make_function_network(200, 3, unknown=0.3)


@given(st.integers(1, 3), st.integers(0, 999))
def test_the_gradient_agrees_with_finite_differences(layers, seed):
    rng = np.random.default_rng(seed)
    A = normalized(make_function_network(12, 2, mean_degree=3, seed=seed)[0].adjacency)
    Y, X, prior = rng.normal(size=(12, 2)), rng.integers(2, size=(12, 2)), np.array([0.2, 0.6])
    weights, toward_weights = rng.normal(size=(2, layers, 2, 2, 2))
    b, toward_b = rng.normal(size=(2, layers, 2))

    def loss(step):
        Z, _ = forward(A, Y, prior, weights + step * toward_weights, b + step * toward_b)
        return (np.logaddexp(0, Z) - X * Z).sum()

    Z, tape = forward(A, Y, prior, weights, b)
    by_weights, by_b = backward(A, expit(Z) - X, prior, weights, tape)
    slope = (by_weights * toward_weights).sum() + (by_b * toward_b).sum()
    assert slope == pytest.approx((loss(1e-6) - loss(-1e-6)) / 2e-6, abs=1e-5)


def test_training_never_shows_a_label_that_it_scores(monkeypatch):
    shown, scored = [], []

    def watch(function, seen):
        def watched(A, table, *rest):
            seen.append(table.any(axis=1))
            return function(A, table, *rest)

        return watched

    monkeypatch.setattr(learned_field, "forward", watch(forward, shown))
    monkeypatch.setattr(learned_field, "backward", watch(backward, scored))
    model = LearnedField(steps=5).fit(NETWORK, ANNOTATIONS)
    assert len(scored) == 5 and (shown.pop() == model.known_).all()
    for visible, hidden in zip(shown, scored, strict=True):
        assert hidden.any() and (visible.astype(int) + hidden == model.known_).all()


def test_cross_weights_learn_that_partners_differ():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=600)
    ends = rng.integers(600, size=(12_000, 2))
    ends = ends[(kind[ends].sum(axis=1) == 1) | (kind[ends] == 2).all(axis=1)]  # 0 with 1, 2 with 2
    problem = Network.from_edges(ends.astype(str)), pd.get_dummies(pd.Series(kind).rename(str))
    V = LearnedField(layers=1).fit(*problem).weights_[0, 0]
    assert V[0, 1] > 0.1 and V[1, 0] > 0.1 and V[0, 2] < 0
    V = LearnedField(layers=1, cross=False).fit(*problem).weights_[0, 0]
    np.testing.assert_array_equal(V, V[0, 0] * np.eye(3))


def test_only_the_ratios_of_weights_matter():
    edges = NETWORK.edges.assign(weight=np.arange(len(NETWORK.ends)) % 5)
    light, heavy, equal = (
        LearnedField(steps=10)
        .fit(Network.from_edges(edges.assign(weight=weight)), ANNOTATIONS)
        .decision_function()
        for weight in (edges["weight"], 1024 * edges["weight"], 1)
    )
    np.testing.assert_allclose(light, heavy, atol=1e-3)
    assert abs(light - equal).max(axis=None) > 0.1


def test_bad_settings_and_too_many_terms_are_refused():
    for model in (LearnedField(layers=0), LearnedField(steps=0)):
        with pytest.raises(InputError, match="must be a whole number"):
            model.fit(NETWORK, ANNOTATIONS)
    with pytest.raises(InputError, match="up to 1,000 terms"):
        LearnedField().fit(NETWORK, pd.DataFrame(True, NETWORK.proteins, range(1001)))
