import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pair_examples import PAIRS, QUERIES, SEQUENCES, Y, gram
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics.pairwise import rbf_kernel

from ppilib import InputError
from ppilib.interactions import (
    SignatureProduct,
)
from ppilib.interactions._fast import solver


@given(st.integers(0, 10**6), st.integers(2, 200), st.sampled_from([0.1, 10.0]), st.booleans())
def test_the_solver_meets_the_optimality_conditions(seed, size, C, maximum):
    """Also with repeated pairs, self pairs, contradictory labels and an indefinite kernel."""
    rng = np.random.default_rng(seed)
    k = rbf_kernel(rng.normal(size=(12, 2))).astype(np.float32)
    ends = rng.integers(12, size=(size, 2), dtype=np.uint32)
    y = np.r_[1.0, -1.0, rng.choice([-1.0, 1.0], size - 2)]
    weights, offset, _ = solver.solve_dual(k, ends, C * y, (int(maximum), 1.0), 1e-3, 10**6)
    margins, duals = y * (gram(k, ends, ends, maximum) @ weights + offset), y * weights
    assert abs(weights.sum()) < 1e-9 and duals.min() >= 0 and duals.max() <= C
    assert (margins[duals < C] > 1 - 2e-3).all() and (margins[duals > 0] < 1 + 2e-3).all()


def test_a_failed_refit_leaves_the_model_unfitted():
    model = SignatureProduct(SEQUENCES).fit(PAIRS, Y)
    with pytest.raises(InputError, match="unknown protein"):
        model.set_params(sequences=dict(list(SEQUENCES.items())[::2])).fit(PAIRS, Y)
    with pytest.raises(NotFittedError):
        model.decision_function(QUERIES)


def test_bad_settings_and_early_stops_are_reported():
    with pytest.raises(InputError, match="C must be a positive number"):
        SignatureProduct(SEQUENCES, C=-1).fit(PAIRS, Y)
    with pytest.raises(InputError, match="needs sequences"):
        SignatureProduct().fit(PAIRS, Y)
    with pytest.raises(InputError, match="one class"):
        SignatureProduct(SEQUENCES).fit(PAIRS, np.ones(len(PAIRS)))
    with pytest.warns(ConvergenceWarning):
        SignatureProduct(SEQUENCES, max_iter=1).fit(PAIRS, Y)
