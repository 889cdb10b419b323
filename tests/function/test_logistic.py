import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import small_problems
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from ppilib.datasets import make_function_network
from ppilib.function import (
    LogisticPotential,
    logistic,
    neighbor_counts,
)
from ppilib.network import Network

NETWORK, ANNOTATIONS = make_function_network(400, 4, homophily=0.3, unknown=0.2)
KNOWN = ANNOTATIONS.any(axis=1)
C, N = neighbor_counts(NETWORK, ANNOTATIONS)


@pytest.mark.parametrize(("degree", "order"), [(1, 1), (2, 1), (1, 2)])
def test_the_potential_is_logistic_regression(degree, order):
    model = LogisticPotential(degree, order=order).fit(NETWORK, ANNOTATIONS)
    shells = [neighbor_counts(NETWORK, ANNOTATIONS, order=k + 1) for k in range(order)]
    expand = PolynomialFeatures(degree, include_bias=False).fit_transform
    for term, x in ANNOTATIONS.items():
        X = np.hstack([expand(np.c_[c, n[term]]) for c, n in shells])
        peer = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
        peer.fit(X[KNOWN], x[KNOWN])
        np.testing.assert_allclose(
            -model.alpha_.loc[term], np.r_[peer.intercept_, *peer.coef_], 0, 1e-6
        )
        np.testing.assert_allclose(
            model.decision_function()[term][model.reached_],
            peer.decision_function(X)[model.reached_],
            0,
            1e-5,
        )


@given(small_problems, st.integers(1, 3))
def test_moments_match_even_on_tiny_or_separable_data(problem, degree):
    network, annotations = problem
    known = annotations.any(axis=1)
    C, N = neighbor_counts(network, annotations)
    model = LogisticPotential(degree).fit(network, annotations)
    residual = (model.predict_proba() - annotations)[known]
    for feature in (residual, residual.mul(C[known], axis=0), residual * N[known]):
        np.testing.assert_allclose(feature.sum(), 0, atol=1e-3)


@pytest.mark.parametrize("model", [LogisticPotential(), LogisticPotential(3)])
def test_separate_cliques_are_told_apart(model):
    network = Network.from_networkx(nx.caveman_graph(2, 60))
    truth = pd.get_dummies(pd.Series(range(120), map(str, range(120))) // 60)
    assert model.cross_validate(network, truth).accuracy == 1


@pytest.mark.parametrize("order", [1, 2])
def test_a_term_is_fitted_as_if_it_were_alone(order):
    whole = LogisticPotential(order=order).fit(NETWORK, ANNOTATIONS).alpha_
    two = pd.DataFrame({"own": ANNOTATIONS.iloc[:, 1], "any": KNOWN})
    alone = LogisticPotential(order=order).fit(NETWORK, two).alpha_
    np.testing.assert_allclose(alone.loc["own"], whole.iloc[1])


def test_cells_are_those_of_a_groupby():
    for term, x in ANNOTATIONS[KNOWN].items():
        counts = [C[KNOWN].rename("C"), N[term][KNOWN].rename("N")]
        [cells], n, s = logistic.pool([tuple(c.to_numpy() for c in counts)], x.to_numpy())
        grouped = x.groupby(counts).agg(["size", "sum"])
        np.testing.assert_array_equal(np.c_[*cells, n, s], grouped.reset_index())


def test_running_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(logistic, "_MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        LogisticPotential().fit(NETWORK, ANNOTATIONS)
