import pytest

from ppilib.datasets import make_complexes
from ppilib.dimers import label_pairs, pair_features
from ppilib.errors import InputError


@pytest.mark.parametrize("n", [10, 11, 300])
def test_complexes_are_disjoint_and_every_dimer_is_an_edge(n):
    network, complexes, domains = make_complexes(n, seed=n)
    members = [protein for group in complexes.values() for protein in group]
    assert len(network) == n and set(domains) == set(network.proteins)
    assert len(members) == len(set(members))
    labels = label_pairs(network, complexes).label
    assert labels.sum() == sum(len(group) == 2 for group in complexes.values()) > 0


def test_without_noise_the_edges_are_the_complexes():
    network, complexes, _ = make_complexes(200, noise=0, detected=1)
    assert len(network.edges) == sum(len(c) * (len(c) - 1) // 2 for c in complexes.values())


def test_dimers_have_fewer_domains_and_recurring_compositions():
    network, complexes, domains = make_complexes(2000)
    examples = label_pairs(network, complexes)
    features, dimer = pair_features(network, examples, domains), examples.label == 1
    assert features.F6[dimer].mean() < features.F6[~dimer].mean()
    assert features.composition[dimer].duplicated().mean() > 0.2


def test_the_seed_decides():
    first, again, other = (make_complexes(100, seed=seed) for seed in (1, 1, 2))
    assert first.network.edges.equals(again.network.edges) and first[1:] == again[1:]
    assert first.complexes != other.complexes


@pytest.mark.parametrize("bad", [{"n_proteins": 3}, {"noise": -1}, {"detected": 2}])
def test_bad_settings(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must be"):
        make_complexes(**bad)
