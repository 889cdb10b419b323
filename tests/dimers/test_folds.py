import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_predict

from ppilib.datasets import make_complexes
from ppilib.dimers import CompositionSVC, ProteinDisjointKFold, edge_folds, label_pairs
from ppilib.errors import InputError


def examples(n_dimers, linked):
    graph = (nx.connected_caveman_graph if linked else nx.caveman_graph)(20, 5)
    dimers = [(f"a{k}", f"b{k}") for k in range(n_dimers)]
    pairs = np.array([*dimers, *graph.edges], dtype=str)
    return pairs, (np.arange(len(pairs)) < n_dimers).astype(int)


@given(st.integers(2, 30), st.booleans(), st.integers(0, 99))
def test_folds_are_disjoint_complete_and_balanced(n_dimers, linked, seed):
    pairs, y = examples(n_dimers, linked)
    folds = list(ProteinDisjointKFold(5, seed=seed).split(pairs, y))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    assert np.ptp([y[test].sum() for _, test in folds]) <= 1
    for train, test in folds:
        assert not set(pairs[train].ravel()) & set(pairs[test].ravel())
        assert len(train) > 0.6 * len(y)
        assert linked or len(train) + len(test) == len(y)


def test_the_seed_alone_decides_the_folds():
    pairs, y = examples(20, linked=False)
    first = [list(next(ProteinDisjointKFold(seed=s).split(pairs, y))[1]) for s in (0, 0, 1)]
    assert first[0] == first[1] != first[2]


def test_features_are_split_by_their_pairs():
    pairs, y = examples(10, linked=False)
    X, model = pd.DataFrame({"F1": 5.0 * y, "F2": 1.0}), CompositionSVC(alpha=0)
    assert (cross_val_predict(model, X, y, groups=pairs, cv=ProteinDisjointKFold()) == y).all()
    with pytest.raises(InputError, match="groups"):
        next(ProteinDisjointKFold().split(X, y))


@pytest.mark.parametrize(
    ("n_dimers", "n_splits", "cause"), [(1, 5, "too few"), (3, 50, "need as many")]
)
def test_impossible_folds_are_refused(n_dimers, n_splits, cause):
    with pytest.raises(InputError, match=cause):
        list(ProteinDisjointKFold(n_splits).split(*examples(n_dimers, linked=False)))


def test_every_edge_is_tested_once_and_no_labeled_one_meets_its_proteins():
    network, complexes, _ = make_complexes(200)
    labeled = label_pairs(network, complexes).sample(frac=1, random_state=0)
    folds = edge_folds(network, labeled[["b", "a"]], labeled["label"])
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(network.ends)))
    for train, test in folds:
        tested, trained = network.edges.iloc[test].merge(labeled), labeled.iloc[train]
        assert len(tested) + len(trained) == len(labeled)
        assert not {*tested.a, *tested.b} & {*trained.a, *trained.b}
