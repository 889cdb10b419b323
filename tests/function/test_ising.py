"""What the four solvers share: hubs, missing edges, warnings and bad input."""

import networkx as nx
import numpy as np
import pytest
from fields import tangle
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from ppilib.errors import InputError
from ppilib.function import Ising
from ppilib.network import Network

METHODS = ["exact", "mean_field", "belief_propagation", "gibbs"]


@pytest.mark.parametrize("method", METHODS[1:])
def test_a_hub_does_not_overflow(method):
    star = Network.from_networkx(nx.star_graph(3000))
    solution = getattr(Ising(star, (2, 0, -5)), method)()
    assert solution.marginals["0"] == pytest.approx(1)
    assert solution.marginals["1"] == pytest.approx(expit(3), abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_without_edges_every_method_is_exact(method):
    solution = getattr(Ising(Network.from_edges([], proteins="ABC"), (1, 5, -5)), method)()
    np.testing.assert_allclose(solution.marginals, expit(-1))
    everything = Ising(Network.from_edges([("A", "B", 7)]), (1, 5, -5), known={"A": 1, "B": 0})
    assert getattr(everything, method)().marginals.tolist() == [1, 0]


def test_each_method_says_when_it_has_not_converged():
    field = Ising(Network.from_networkx(nx.complete_graph(12)), (0, 1, -2))
    for solve in (lambda: field.mean_field(max_iter=1), field.gibbs):
        with pytest.warns(ConvergenceWarning):
            assert not solve().converged
    with pytest.warns(ConvergenceWarning, match="belief propagation"):
        assert field.belief_propagation(max_iter=2).n_iter_ == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: Ising(g, (1, 2)), "three finite numbers"),
        (lambda g: Ising(g, (1, 2, np.nan)), "three finite numbers"),
        (lambda g: Ising(g.edges, (1, 2, 3)), "expected a Network"),
        (lambda g: Ising(g, (1, 2, 3), known={"0": 2}), "0 or 1"),
        (lambda g: Ising(g, (1, 2, 3), known={"nobody": 1}), "unknown protein"),
        (lambda g: Ising(g, (1, 2, 3)).mean_field(start=2), "start must be"),
        (lambda g: Ising(g, (1, 2, [3])), "eta must be numbers"),
        (lambda g: Ising(g, (1, 2, 3), known=["0"]), "must map proteins"),
        (lambda g: Ising(g, (1, 2, 3)).gibbs(sweeps=0), "sweeps"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(tangle(0))
