import numpy as np
import pytest
from scipy import sparse

from ppilib.datasets import make_complexes
from ppilib.dimers import nwe, rrw
from ppilib.dimers._fast.product import pruned_product


def frozen(clusters):
    return set(map(frozenset, clusters))


def plain_repeated_walks(network, weighted):
    weights = network.adjacency.toarray()
    strengths, n = weights.sum(axis=1), len(weights)
    visits = 0.7 * np.linalg.inv(np.eye(n) - 0.3 * weights / strengths[:, None])
    found = {}
    for seed in range(n):
        cluster, last = [seed], 0
        while len(cluster) < 11:
            reach = np.average(visits[cluster], 0, strengths[cluster] if weighted else None)
            reach[cluster] = 0
            if reach.max() <= 0.6 * last:
                break
            cluster, last = [*cluster, reach.argmax()], reach.max()
            among = visits[np.ix_(cluster, cluster)][~np.eye(len(cluster), dtype=bool)]
            found[frozenset(network.proteins[cluster])] = among.mean() * len(cluster) ** 0.5
    kept = []
    for new in sorted(found, key=found.get, reverse=True):
        if all(len(new & old) <= 0.2 * min(len(new), len(old)) for old in kept):
            kept.append(new)
    return kept


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("method", [rrw, nwe])
def test_repeated_walks_agree_with_a_matrix_inverse(method, seed):
    network = make_complexes(80, seed=seed).network
    network = network.subnetwork(network.proteins[network.degrees > 0])
    assert frozen(method(network)) == set(plain_repeated_walks(network, method is nwe))


@pytest.mark.parametrize("floor", [1e-5, 0.3])
def test_the_compiled_product_is_scipys_without_its_small_entries(floor):
    left, right = (sparse.random_array((600, 600), density=0.01, rng=s).tocsr() for s in (0, 1))
    plain = (left @ right).toarray()
    found = pruned_product(left, right, floor).toarray()
    np.testing.assert_allclose(found, plain * (plain >= floor), rtol=1e-5)
