import pytest

from ppilib import datasets
from ppilib.errors import InputError
from ppilib.function import neighbor_counts


@pytest.mark.parametrize(
    "call",
    [
        lambda: datasets.make_function_network(homophily=2),
        lambda: datasets.make_function_network(1),
        lambda: datasets.make_function_network(10.5),
        lambda: datasets.make_function_network(mean_degree=float("nan")),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()


@pytest.mark.parametrize(("homophily", "low", "high"), [(0, 0.1, 0.2), (1, 1, 1)])
def test_homophily_sets_the_share_of_like_neighbors(homophily, low, high):
    network, truth = datasets.make_function_network(homophily=homophily, extra_terms=0)
    C, N = neighbor_counts(network, truth)
    assert low <= (N * truth).sum(axis=None) / C.sum() <= high


def test_hiding_labels_changes_nothing_else():
    network, truth = datasets.make_function_network()
    same, partial = datasets.make_function_network(unknown=0.4)
    known = partial.any(axis=1)
    assert same.edges.equals(network.edges) and known.sum() == 300
    assert partial[known].equals(truth[known])
