"""Small fields for property-based tests, and their solution by a plain sum over states."""

from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.special import logsumexp

from ppilib.network import Network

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
