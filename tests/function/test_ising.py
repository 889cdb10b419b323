"""The four solvers against a plain sum over states, against pgmpy, and under strain."""

import warnings
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logsumexp
from sklearn.exceptions import ConvergenceWarning

from ppilib._fast import compiled
from ppilib.errors import InputError
from ppilib.function import Ising
from ppilib.function.inference.gibbs import chain, redraw
from ppilib.function.inference.mean_field import sweep
from ppilib.network import Network

METHODS = ["exact", "mean_field", "belief_propagation", "gibbs"]
etas = st.tuples(st.floats(-3, 3), st.floats(-1, 1), st.floats(-4, 4))
clamps = st.dictionaries(st.sampled_from("01234567"), st.integers(0, 1), max_size=8)
seeds = st.integers(0, 999)


def tangle(seed, n=8, edges=11):
    return Network.from_networkx(nx.gnm_random_graph(n, edges, seed=seed))


def by_hand(network, eta, known):
    x = np.array(list(product(*([known[p]] if p in known else [0, 1] for p in network.proteins))))
    a, b = network.ends.T
    U = x @ (eta[0] + eta[1] * network.degrees.to_numpy()) + eta[2] * (x[:, a] * x[:, b]).sum(1)
    return np.exp(-U - logsumexp(-U)) @ x, -logsumexp(-U)


def assert_exact(solution, network, eta, known):
    marginals, free_energy = by_hand(network, eta, known)
    np.testing.assert_allclose(solution.marginals, marginals, atol=1e-7)
    assert solution.free_energy == pytest.approx(free_energy, abs=1e-6)


@given(seeds, etas, clamps)
def test_exact_equals_the_plain_sum(seed, eta, known):
    network = tangle(seed)
    assert_exact(Ising(network, eta, known=known).exact(), network, eta, known)


@given(seeds, etas, clamps, st.sampled_from([1, 300]))
def test_belief_propagation_is_exact_on_a_forest_at_any_coupling(seed, eta, known, scale):
    forest = nx.random_labeled_tree(8, seed=seed)
    forest.remove_edge(*next(iter(forest.edges)))
    network, eta = Network.from_networkx(forest), np.multiply(eta, scale)
    solution = Ising(network, eta, known=known).belief_propagation(tol=1e-13)
    assert_exact(solution, network, eta, known)


@given(seeds, etas, clamps)
def test_mean_field_descends_to_a_fixed_point_above_the_truth(seed, eta, known):
    network = tangle(seed)
    field = Ising(network, eta, known=known)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        path = [field.mean_field(max_iter=k) for k in (1, 2, 3, 4, 5, 5000)]
    energies = [solution.free_energy for solution in path] + [field.exact().free_energy]
    assert np.diff(energies).max() < 1e-9
    m = path[-1].marginals
    implied = expit(-(eta[0] + eta[1] * network.degrees + eta[2] * (network.binary @ m)))
    np.testing.assert_allclose(m.drop(list(known)), implied.drop(list(known)), atol=1e-6)


@pytest.mark.parametrize("eta", [(0.5, 0.2, -0.8), (-1, 0, 1)])
@pytest.mark.parametrize("known", [{}, {"0": 1, "3": 0}])
def test_gibbs_approaches_the_exact_marginals(eta, known):
    field = Ising(tangle(1), eta, known=known)
    sampled = field.gibbs(sweeps=40_000, seed=1).marginals
    np.testing.assert_allclose(sampled, field.exact().marginals, atol=0.01)
    assert sampled.equals(field.gibbs(sweeps=40_000, seed=1).marginals)
    assert not sampled.equals(field.gibbs(sweeps=40_000, seed=2).marginals)


@given(seeds, etas)
def test_the_compiled_chain_is_the_plain_one(seed, eta):
    A, h = tangle(seed).binary, eta[0] + eta[1] * np.arange(8)
    x, y = np.tile(np.arange(8) % 3 == 0, (2, 1))
    fast = chain(A, h, eta[2], x, 12, np.random.default_rng(seed))
    plain = redraw(A.indptr, A.indices, h, eta[2], y, 12, np.random.default_rng(seed))
    np.testing.assert_allclose(fast, plain)
    np.testing.assert_array_equal(x, y)


@given(seeds, etas)
def test_the_compiled_sweep_is_the_plain_one(seed, eta):
    A, h = tangle(seed).binary, eta[0] + eta[1] * np.arange(8)
    fast, plain = (
        f(A.indptr, A.indices, h, eta[2], np.full(8, 0.3)) for f in (compiled(sweep), sweep)
    )
    np.testing.assert_allclose(fast, plain, atol=1e-12)


def pgmpy_marginals(network, eta, known):
    from pgmpy.factors.discrete import DiscreteFactor
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteMarkovNetwork

    edges = network.edges[["a", "b"]].to_numpy().tolist()
    model = DiscreteMarkovNetwork(edges)
    model.add_nodes_from(network.proteins)
    for protein, degree in network.degrees.items():
        model.add_factors(DiscreteFactor([protein], [2], [1, np.exp(-eta[0] - eta[1] * degree)]))
    model.add_factors(*(DiscreteFactor(edge, [2, 2], [1, 1, 1, np.exp(-eta[2])]) for edge in edges))
    query = partial(VariableElimination(model).query, evidence=dict(known), show_progress=False)
    weights = {p: query([p]).values for p in network.proteins if p not in known}
    return pd.Series({p: on / (off + on) for p, (off, on) in weights.items()})


def test_exact_agrees_with_pgmpy(peer):
    with warnings.catch_warnings(action="ignore"):
        peer("pgmpy")
        network, eta = tangle(3, n=14, edges=30), (0.7, 0.2, -0.9)
        for known in ({}, {"2": 1, "5": 0}):
            theirs = pgmpy_marginals(network, eta, known)
            ours = Ising(network, eta, known=known).exact().marginals
            np.testing.assert_allclose(ours[theirs.index], theirs, atol=1e-9)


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


def test_mean_field_leaves_the_symmetric_maximum():
    field = Ising(Network.from_networkx(nx.complete_graph(8)), (0, 1, -2))
    assert field.mean_field().free_energy < field.mean_field(start=0.5).free_energy - 1
    assert field.mean_field(start=1).marginals.min() > 0.99


def test_each_method_says_when_it_has_not_converged():
    field = Ising(Network.from_networkx(nx.complete_graph(12)), (0, 1, -2))
    for solve in (lambda: field.mean_field(max_iter=1), field.gibbs):
        with pytest.warns(ConvergenceWarning):
            assert not solve().converged
    with pytest.warns(ConvergenceWarning, match="belief propagation"):
        assert field.belief_propagation(max_iter=2).n_iter_ == 2


def test_exact_refuses_a_large_component_but_not_many_small_ones():
    path = Network.from_networkx(nx.path_graph(25))
    with pytest.raises(InputError, match="25 free proteins are connected"):
        Ising(path, (0, 0, -1)).exact()
    cut = Ising(path, (0, 0, -1), known={"12": 1})
    np.testing.assert_allclose(cut.exact().marginals, cut.belief_propagation().marginals)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: Ising(g, (1, 2)), "eta must be"),
        (lambda g: Ising(g, (1, 2, np.nan)), "eta must be"),
        (lambda g: Ising(g.edges, (1, 2, 3)), "expected a Network"),
        (lambda g: Ising(g, (1, 2, 3), known={"0": 2}), "0 or 1"),
        (lambda g: Ising(g, (1, 2, 3), known={"nobody": 1}), "unknown protein"),
        (lambda g: Ising(g, (1, 2, 3)).mean_field(start=2), "start must be"),
        (lambda g: Ising(g, (1, 2, [3])), "eta must be"),
        (lambda g: Ising(g, (1, 2, 3), known=["0"]), "must map proteins"),
        (lambda g: Ising(g, (1, 2, 3)).gibbs(sweeps=0), "sweeps"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(tangle(0))
