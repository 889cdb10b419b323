import numpy as np
import pytest
from fields import etas, seeds, tangle
from hypothesis import given

from ppilib.function import Ising
from ppilib.function.inference.gibbs import chain, redraw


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
