import warnings

import networkx as nx
import numpy as np
from fields import clamps, etas, seeds, tangle
from hypothesis import given
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from ppilib._fast import compiled
from ppilib.function import Ising
from ppilib.function.inference.mean_field import sweep
from ppilib.network import Network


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


@given(seeds, etas)
def test_the_compiled_sweep_is_the_plain_one(seed, eta):
    A, h = tangle(seed).binary, eta[0] + eta[1] * np.arange(8)
    fast, plain = (
        f(A.indptr, A.indices, h, eta[2], np.full(8, 0.3)) for f in (compiled(sweep), sweep)
    )
    np.testing.assert_allclose(fast, plain, atol=1e-12)


def test_mean_field_leaves_the_symmetric_maximum():
    field = Ising(Network.from_networkx(nx.complete_graph(8)), (0, 1, -2))
    assert field.mean_field().free_energy < field.mean_field(start=0.5).free_energy - 1
    assert field.mean_field(start=1).marginals.min() > 0.99
