"""Both random-walk models against their dense formulas."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import Diffusion, DiffusionStateVote, diffusion
from ppilib.network import Network


def weighted_example(seed):
    rng = np.random.default_rng(seed)
    network, annotations = make_function_network(40, 3, unknown=0.3, seed=seed)
    largest = max(nx.connected_components(network.to_networkx()), key=len)
    edges = network.subnetwork(largest).edges
    network = Network.from_edges(edges.assign(weight=rng.uniform(0.1, 5, len(edges))))
    return network, annotations.loc[network.proteins]


@given(st.integers(0, 99), st.floats(0.05, 0.95))
def test_diffusion_solves_its_linear_system(seed, restart):
    network, annotations = weighted_example(seed)
    W, Y = network.adjacency.toarray(), annotations.to_numpy()
    S = W / np.sqrt(np.outer(W.sum(1), W.sum(1)))
    kernel = np.linalg.inv(np.eye(len(W)) - (1 - restart) * S)
    scores = Diffusion(restart=restart).fit(network, annotations).decision_function()
    np.testing.assert_allclose(scores, kernel @ Y / (kernel @ Y.any(1))[:, None], atol=1e-3)


@given(st.integers(0, 99))
def test_the_vote_uses_the_limit_of_expected_visits(seed):
    network, annotations = weighted_example(seed)
    W, Y = network.adjacency.toarray(), annotations.to_numpy()
    P = W / W.sum(1, keepdims=True)
    visits = np.eye(len(W))
    for _ in range(500):
        visits = np.eye(len(W)) + P @ visits
    distances = cdist(visits, visits, "cityblock")
    distances[:, ~Y.any(1)] = np.inf
    np.fill_diagonal(distances, np.inf)
    nearest = distances <= np.sort(distances)[:, [4]] * (1 + 1e-6)
    scores = DiffusionStateVote(voters=5).fit(network, annotations).decision_function()
    np.testing.assert_allclose(scores, nearest / distances @ Y, atol=1e-4)


@pytest.mark.parametrize("model", [Diffusion(), DiffusionStateVote()], ids=repr)
def test_nothing_crosses_between_components_or_a_weightless_edge(model):
    network, annotations = weighted_example(0)
    extra = [("x", "y", 1), ("y", network.proteins[0], 0)]
    joined = Network.from_edges([*network.edges.itertuples(index=False), *extra])
    alone = model.fit(network, annotations).decision_function()
    scores = model.fit(joined, annotations).decision_function()
    np.testing.assert_allclose(scores.loc[network.proteins], alone, atol=1e-5)
    assert np.allclose(scores.loc["y"], model.prior_ if isinstance(model, Diffusion) else 0)
    assert np.allclose(model.predict("y", top=3).sort_values("term")["probability"], model.prior_)


def test_a_large_component_is_approximated_without_a_dense_inverse(monkeypatch):
    exact = DiffusionStateVote().cross_validate(*make_function_network(500, 4)).accuracy
    monkeypatch.setattr(diffusion, "MAX_DENSE", 300)
    monkeypatch.delattr(diffusion, "linalg")
    network, annotations = make_function_network(500, 4)
    largest = max(nx.connected_components(network.to_networkx()), key=len)
    result = DiffusionStateVote().cross_validate(network.subnetwork(largest), annotations)
    assert result.accuracy > exact - 0.08


@pytest.mark.parametrize("model", [Diffusion(restart=0), DiffusionStateVote(voters=0)], ids=repr)
def test_bad_settings_are_refused(model):
    with pytest.raises(InputError, match="must be"):
        model.fit(*weighted_example(0))
