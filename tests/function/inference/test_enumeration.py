import warnings
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from fields import assert_exact, clamps, etas, seeds, tangle
from hypothesis import given

from ppilib.errors import InputError
from ppilib.function import Ising
from ppilib.network import Network


@given(seeds, etas, clamps)
def test_exact_equals_the_plain_sum(seed, eta, known):
    network = tangle(seed)
    assert_exact(Ising(network, eta, known=known).exact(), network, eta, known)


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


def test_exact_refuses_a_large_component_but_not_many_small_ones():
    path = Network.from_networkx(nx.path_graph(25))
    with pytest.raises(InputError, match="25 free proteins are connected"):
        Ising(path, (0, 0, -1)).exact()
    cut = Ising(path, (0, 0, -1), known={"12": 1})
    np.testing.assert_allclose(cut.exact().marginals, cut.belief_propagation().marginals)
