from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.metrics import roc_auc_score

from ppilib import InputError
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    DegreeBaseline,
    Ranking,
    SignatureProduct,
    cross_validate_population,
    cross_validate_subset,
    draw_protein_set,
    sample_negatives,
)
from ppilib.interactions.evaluation import cross_validation

DATA = make_planted_motifs(80, 120, hubbiness=0.5, seed=0)
POSITIVES = {frozenset(pair) for pair in DATA.positives.to_numpy()}
PROTEINS = sorted(frozenset.union(*POSITIVES))


class Recorder(BaseEstimator):
    """An outside model, which notes what each fit trains on and scores."""

    log = []

    def fit(self, pairs, y):
        self.log.append((dict(zip(map(frozenset, pairs.to_numpy()), y, strict=True)), []))
        return self

    def predict_proba(self, pairs):
        self.log[-1][1].extend(map(frozenset, pairs.to_numpy()))
        truth = np.array([frozenset(pair) in POSITIVES for pair in pairs.to_numpy()])
        return np.column_stack([~truth, truth]).astype(float)


@pytest.mark.parametrize("training", ["random", "balanced"])
def test_every_pair_is_scored_once_by_a_model_that_never_saw_it(training, monkeypatch):
    monkeypatch.setattr(cross_validation, "BLOCK", 100)
    Recorder.log.clear()
    result = cross_validate_population(Recorder(), DATA.positives, folds=4, training=training)
    scored = Counter(pair for _, test in Recorder.log for pair in test)
    assert scored == Counter(map(frozenset, combinations(PROTEINS, 2)))
    for train, test in Recorder.log:
        assert not train.keys() & set(test)
        assert {pair for pair, label in train.items() if label} == POSITIVES - set(test)
        assert np.mean(list(train.values())) == 0.5
        zeros, ones = (Counter(p for q in train if train[q] == y for p in q) for y in (0, 1))
        assert (zeros == ones) == (training == "balanced")
    assert result.pooled.auc == result.precision_at(len(POSITIVES)) == 1


@pytest.mark.parametrize("test", ["random", "balanced"])
@pytest.mark.parametrize("training", [None, "random", "balanced"])
def test_splitting_first_gives_each_part_its_own_negatives(test, training):
    Recorder.log.clear()
    cross_validate_subset(Recorder(), DATA.positives, test, folds=4, training=training)
    scored = Counter(pair for _, tested in Recorder.log for pair in tested)
    assert set(scored.values()) == {1} and len(scored) == 2 * len(POSITIVES)
    for train, tested in Recorder.log:
        assert not train.keys() & set(tested)
        assert {pair for pair, label in train.items() if label} == POSITIVES - set(tested)
        for pairs, method in ((set(train), training or test), (set(tested), test)):
            ones, zeros = (
                Counter(p for q in part for p in q)
                for part in (pairs & POSITIVES, pairs - POSITIVES)
            )
            assert zeros.total() == ones.total() and (zeros == ones) == (method == "balanced")


@pytest.mark.parametrize("multiple", [1, 2])
def test_negatives_balanced_before_the_split_are_refused_unless_the_leak_is_wanted(multiple):
    balanced = sample_negatives(DATA.positives, size=multiple * len(POSITIVES))
    with pytest.raises(InputError, match="allow_leak"):
        cross_validate_subset(DegreeBaseline(), DATA.positives, balanced)
    leaky = cross_validate_subset(DegreeBaseline(), DATA.positives, balanced, allow_leak=True)
    assert leaky.estimate.high < 0.45


def test_measures_equal_those_of_scikit_learn_and_subsets_share_the_folds():
    model = SignatureProduct(DATA.sequences)
    whole = cross_validate_population(model, DATA.positives, folds=3, keep=10**6)
    negatives = sample_negatives(DATA.positives, "random")
    subset = cross_validate_subset(model, DATA.positives, negatives, folds=3)
    for result in (whole, subset):
        expected = [roc_auc_score(f.label, f.score) for _, f in result.pairs.groupby("fold")]
        assert result.folds.auc.tolist() == pytest.approx(expected)
        assert result.precision_at(50) == pytest.approx(result.pairs.label[:50].mean())
    both = whole.pairs.merge(subset.pairs, on=["a", "b", "label"]).query("label == 1")
    assert len(subset.pairs) == 2 * len(both) and (both.fold_x == both.fold_y).all()
    short = cross_validate_population(model, DATA.positives, folds=3, keep=5)
    assert short.pairs[:5].equals(whole.pairs[:5]) and (short.pairs.label == 0).sum() == 5


def test_a_protein_set_is_an_induced_subnetwork_of_the_right_size():
    drawn = draw_protein_set(DATA.positives, 30, seed=1)
    proteins = set(drawn.to_numpy().ravel())
    assert 30 <= len(proteins) < 40
    assert set(map(frozenset, drawn.to_numpy())) == {p for p in POSITIVES if p <= proteins}
    assert not drawn.equals(draw_protein_set(DATA.positives, 30, seed=2))


def test_bad_input_is_refused_before_any_fold(monkeypatch):
    monkeypatch.setattr(cross_validation, "_fold", None)
    with pytest.raises(InputError, match=PROTEINS[3]):
        model = SignatureProduct(DATA.sequences | {PROTEINS[3]: "M"})
        cross_validate_population(model, DATA.positives)
    with pytest.raises(InputError, match="folds"):
        cross_validate_population(DegreeBaseline(), DATA.positives, folds=500)
    with pytest.raises(InputError, match="20,000 proteins"):
        cross_validate_population(DegreeBaseline(), [(f"A{i}", f"B{i}") for i in range(10_001)])
    with pytest.raises(InputError, match="among both"):
        cross_validate_subset(DegreeBaseline(), DATA.positives, DATA.positives[:1])
    with pytest.raises(InputError, match="negatives must be one of"):
        cross_validate_subset(DegreeBaseline(), DATA.positives, "all")
    with pytest.raises(InputError, match="training= needs"):
        cross_validate_subset(DegreeBaseline(), DATA.positives, [], training="balanced")
    with pytest.raises(InputError, match="NaN"):
        Ranking.from_scores([1.0], [np.nan, 0.0])
