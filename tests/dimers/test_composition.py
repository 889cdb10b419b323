from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppilib.dimers import composition_features, composition_kernel, pair_features
from ppilib.errors import InputError
from ppilib.network import Network

NAMES = st.sampled_from("ABCDEF")
DOMAINS = st.dictionaries(NAMES, st.lists(st.sampled_from("xy"), min_size=1, max_size=3))
COMPLEXES = st.lists(st.sets(NAMES, min_size=1, max_size=4), min_size=1, max_size=10)


def matchable(first, second, domains):
    left, right = ([Counter(domains.get(p, ())) for p in side] for side in (first, second))
    return any(left == list(order) for order in permutations(right))


@given(COMPLEXES, COMPLEXES, DOMAINS)
def test_kernel_agrees_with_a_search_over_permutations(left, right, domains):
    expected = [[matchable(p, q, domains) for q in right] for p in left]
    np.testing.assert_array_equal(composition_kernel(left, right, domains).toarray(), expected)


@given(COMPLEXES, DOMAINS)
def test_eigenvalues_are_the_class_sizes_and_zeros(complexes, domains):
    sizes = composition_features(complexes, domains)[0].sum(axis=0)
    spectrum = np.linalg.eigvalsh(composition_kernel(complexes, complexes, domains).toarray())
    expected = np.r_[np.zeros(len(complexes) - len(sizes)), np.sort(sizes)]
    np.testing.assert_allclose(spectrum, expected, atol=1e-12)


@given(DOMAINS)
def test_keys_agree_with_the_kernel_across_calls(domains):
    network = Network.from_edges(combinations("ABCDEF", 2))
    pairs = network.edges
    keys = pair_features(network, pairs, domains)["composition"].to_numpy()
    backward = {name: held[::-1] for name, held in reversed(domains.items())}
    again = pair_features(network, pairs[["b", "a"]][::-1], backward)["composition"][::-1]
    gram = composition_kernel(pairs, pairs, domains).toarray()
    np.testing.assert_array_equal(keys[:, None] == again.to_numpy(float), gram)


def test_domains_are_not_pooled_across_members():
    domains = {"A": ["x", "y"], "C": ["x"], "D": ["y"]}
    pairs = pd.DataFrame({"a": ["A", "C"], "b": ["B", "D"], "label": [1, 0]})
    np.testing.assert_array_equal(composition_kernel(pairs, pairs, domains).toarray(), np.eye(2))


def test_a_lone_pair_is_not_read_as_two_complexes():
    with pytest.raises(InputError, match="not the string"):
        composition_kernel(("P1", "P2"), [("P1", "P2")], {})


@pytest.mark.parametrize("name", [int, str])
@pytest.mark.parametrize("table", [list, pd.DataFrame])
def test_a_number_and_its_text_name_one_protein(name, table):
    domains = {name(1): ["x"], name(2): ["y"]}
    gram = composition_kernel(table([(1, 2)]), table([(2, 1), (3, 4)]), domains)
    assert gram.toarray().tolist() == [[1, 0]]
