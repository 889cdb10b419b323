import networkx as nx
import numpy as np
from fields import assert_exact, clamps, etas, seeds
from hypothesis import given
from hypothesis import strategies as st

from ppilib.function import Ising
from ppilib.network import Network


@given(seeds, etas, clamps, st.sampled_from([1, 300]))
def test_belief_propagation_is_exact_on_a_forest_at_any_coupling(seed, eta, known, scale):
    forest = nx.random_labeled_tree(8, seed=seed)
    forest.remove_edge(*next(iter(forest.edges)))
    network, eta = Network.from_networkx(forest), np.multiply(eta, scale)
    solution = Ising(network, eta, known=known).belief_propagation(tol=1e-13)
    assert_exact(solution, network, eta, known)
