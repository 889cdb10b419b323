from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppilib.errors import InputError
from ppilib.kernels import metric_learning_kernel, min_kernel, tensor_product_kernel

DOMAINS = st.dictionaries(st.sampled_from("ABCDE"), st.lists(st.sampled_from("xyz"), max_size=5))


@given(DOMAINS)
def test_min_kernel_counts_the_intersection_of_multisets(domains):
    bags = [Counter(domains.get(name, ())) for name in "ABCDE"]
    shared = np.array([[(p & q).total() for q in bags] for p in bags])
    np.testing.assert_array_equal(min_kernel("ABCDE", domains), shared)
    norms = np.sqrt(np.maximum(shared.diagonal(), 1))
    normalized = min_kernel("ABCDE", domains, normalize=True)
    np.testing.assert_allclose(normalized, shared / np.outer(norms, norms))


@given(st.integers(0, 1000))
def test_pairwise_kernels_are_dot_products_of_their_feature_maps(seed):
    rng = np.random.default_rng(seed)
    phi, ends = rng.normal(size=(6, 3)), rng.integers(6, size=(8, 2))
    symmetric = np.array([np.kron(phi[a], phi[b]) + np.kron(phi[b], phi[a]) for a, b in ends])
    squared = np.array([np.kron(phi[a] - phi[b], phi[a] - phi[b]) for a, b in ends])
    arguments = phi @ phi.T, ends, ends[:5, ::-1]
    np.testing.assert_allclose(tensor_product_kernel(*arguments), symmetric @ symmetric[:5].T / 2)
    np.testing.assert_allclose(
        metric_learning_kernel(*arguments), squared @ squared[:5].T, atol=1e-9
    )


def test_a_string_of_domains_and_a_position_that_is_none_are_refused():
    with pytest.raises(InputError, match="not to a string"):
        min_kernel("A", {"A": "PF1"})
    for position in (-1, 2, 0.5, np.nan):
        with pytest.raises(InputError, match="from 0 to 1"):
            tensor_product_kernel(np.eye(2), [(0, position)], [(0, 1)])
