import subprocess

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from ppilib.datasets import fetch_wiphi, make_complexes
from ppilib.dimers import markov, mcl
from ppilib.dimers._fast.product import pruned_product
from ppilib.errors import InputError
from ppilib.network import Network

seeds = st.integers(0, 10_000)


def frozen(clusters):
    return set(map(frozenset, clusters))


def run_mcl(path, network, inflation, folder):
    network.edges.to_csv(folder / "edges", sep="\t", header=False, index=False)
    command = [path, folder / "edges", "--abc", "-I", str(inflation), "-o", "-"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return frozen(map(str.split, lines.splitlines()))


@pytest.mark.parametrize("inflation", [1.5, 2.0, 3.3])
def test_mcl_agrees_with_the_program(program, tmp_path, inflation):
    network = make_complexes(400).network
    ours = frozen(c for c in mcl(network, inflation) if network.degrees[min(c)] > 0)
    assert ours == run_mcl(program("mcl"), network, inflation, tmp_path)


def test_mcl_agrees_with_the_program_on_wiphi(program, real_data, tmp_path):
    network = fetch_wiphi()
    theirs = run_mcl(program("mcl"), network, 2.0, tmp_path)
    assert len(frozen(mcl(network)) & theirs) > 0.99 * len(theirs)  # The two prune differently.


@given(seeds, st.sampled_from([1.6, 2.0, 4.0]))
def test_mcl_agrees_with_dense_matrices(seed, inflation):
    network = make_complexes(40, noise=2, seed=seed).network
    flow = network.adjacency.toarray()
    flow += np.diag(np.maximum(flow.max(axis=1), 1e-9))
    for _ in range(100):
        flow /= flow.sum(axis=1, keepdims=True)
        flow = (flow @ flow) ** inflation
    groups = nx.connected_components(nx.Graph(flow > 1e-6))
    expected = frozen(network.proteins[list(group)] for group in groups)
    assert frozen(mcl(network, inflation, prune=0)) == expected


def test_mcl_gives_a_protein_between_two_clusters_to_one():
    clusters = mcl(Network.from_networkx(nx.path_graph(7)))
    assert sorted(map(len, clusters)) == [3, 4]


def test_mcl_says_when_it_has_not_converged():
    with pytest.warns(ConvergenceWarning):
        mcl(make_complexes(50).network, max_iter=2)
    with pytest.raises(InputError, match="max_iter"):
        mcl(make_complexes(50).network, max_iter=0)


@given(
    seeds,
    st.sampled_from([0, 0.02, 0.6]),
    st.sampled_from([2, 1.5]),
    st.sampled_from([0.05, 0.5]),
)
def test_the_plain_and_the_compiled_round_are_the_dense_one(seed, floor, inflation, density):
    rng = np.random.default_rng(seed)
    left, right = rng.random((2, 30, 30)) * (rng.random((2, 30, 30)) < density) + np.eye(30)
    plain = (left @ right) ** inflation
    plain /= plain.sum(axis=1, keepdims=True)
    plain[plain < np.minimum(floor, plain.max(axis=1, keepdims=True) / 2)] = 0
    plain /= plain.sum(axis=1, keepdims=True)
    left, right = sparse.csr_array(left), sparse.csr_array(right)
    np.testing.assert_allclose(markov.inflate(left @ right, inflation, floor).toarray(), plain)
    compiled = pruned_product(left, right, floor, inflation)
    np.testing.assert_allclose(compiled.toarray(), plain, rtol=1e-5)


@pytest.mark.parametrize(("inflation", "prune"), [(1.5, 2e-5), (2, 2e-5), (2, 0), (30, 0.01)])
def test_compiled_rounds_give_the_clusters_of_plain_ones(monkeypatch, inflation, prune):
    network = make_complexes(300).network
    plain = mcl(network, inflation, prune=prune)
    monkeypatch.setattr(markov, "_COMPILE_FROM", 0)
    assert mcl(network, inflation, prune=prune) == plain
