import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from problems import small_problems
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import (
    NeighborSVM,
    neighbor_counts,
    svm,
)
from ppilib.network import Network

NETWORK, ANNOTATIONS = make_function_network(400, 4, homophily=0.3, unknown=0.2)
KNOWN = ANNOTATIONS.any(axis=1)
C, N = neighbor_counts(NETWORK, ANNOTATIONS)


@pytest.mark.parametrize("cross", [True, False])
def test_the_svm_agrees_with_liblinear(cross):
    model = NeighborSVM(cross=cross, cost=0.3).fit(NETWORK, ANNOTATIONS)
    scores = model.decision_function()[model.reached_]
    for term, x in ANNOTATIONS.items():
        X = np.c_[C, N if cross else N[term]]
        peer = LinearSVC(C=0.3, tol=1e-10).fit(X[KNOWN], x[KNOWN])
        np.testing.assert_allclose(
            scores[term], peer.decision_function(X[model.reached_]), atol=1e-5
        )


@given(small_problems)
def test_the_svm_gradient_vanishes(problem):
    network, annotations = problem
    known = annotations.any(axis=1)
    model = NeighborSVM().fit(network, annotations)
    X = np.c_[np.ones(len(network)), *neighbor_counts(network, annotations)][known]
    y = 2 * annotations[known] - 1
    pull = 2 * X.T @ (y * (1 - y * model.decision_function()[known]).clip(lower=0))
    seen = annotations.any()
    np.testing.assert_allclose(model.coef_[seen], pull.T[seen], atol=1e-6)


def test_separate_cliques_are_told_apart():
    network = Network.from_networkx(nx.caveman_graph(2, 60))
    truth = pd.get_dummies(pd.Series(range(120), map(str, range(120))) // 60)
    assert NeighborSVM().cross_validate(network, truth).accuracy == 1


def test_a_cost_that_makes_the_svm_singular_is_refused():
    pairs = Network.from_edges([("A", "B"), ("C", "D")])
    annotations = pd.DataFrame(np.eye(2).repeat(2, axis=0), index=list("ABCD"))
    with pytest.raises(InputError, match="too large"):
        NeighborSVM(cost=1e30).fit(pairs, annotations)


def test_running_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(svm, "_MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        NeighborSVM().fit(NETWORK, ANNOTATIONS)
