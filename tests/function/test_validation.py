import numpy as np
import pandas as pd
import pytest
from problems import ANNOTATIONS, NETWORK, two_aspects
from sklearn.metrics import roc_auc_score

from ppilib.errors import InputError
from ppilib.function import (
    CommonestTerm,
    LogisticPotential,
    MajorityVote,
    top_hits,
)


def test_cross_validation_equals_fitting_each_fold_by_hand():
    result = LogisticPotential().cross_validate(NETWORK, ANNOTATIONS, folds=3, repeats=2, seed=4)
    assert result.outcomes.groupby(["repeat", "fold"]).size().tolist() == [15] * 6
    assert result.outcomes["fold"].iloc[:45].tolist() != result.outcomes["fold"].iloc[45:].tolist()
    for rows in result.outcomes.groupby(["repeat", "fold"]).indices.values():
        held = result.scores.index[rows]
        model = LogisticPotential().fit(NETWORK, ANNOTATIONS.drop(held))
        pd.testing.assert_frame_equal(result.scores.iloc[rows], model.decision_function(held))
        likeliest, specific = (model.predict(held, by=by).itertuples() for by in ("score", "bits"))
        right = [ANNOTATIONS.at[row.protein, row.term] for row in likeliest]
        bits = [ANNOTATIONS.at[row.protein, row.term] * row.information for row in specific]
        assert result.outcomes["hit"].iloc[rows].tolist() == right
        assert result.outcomes["bits"].iloc[rows].tolist() == bits
    assert result.folds["proteins"].tolist() == [15] * 6
    assert result.interval[0] < result.accuracy < result.interval[1]
    assert result.accuracy == pytest.approx(result.outcomes["hit"].mean())
    assert "on 45 proteins" in repr(result)


def test_pooling_the_folds_biases_the_auc_down():
    result = CommonestTerm().cross_validate(NETWORK, ANNOTATIONS, folds=3)
    assert roc_auc_score(result.truth, result.scores) < 0.48
    for rows in result.outcomes.groupby("fold").indices.values():
        assert roc_auc_score(result.truth.iloc[rows], result.scores.iloc[rows]) == 0.5


def test_a_protein_is_graded_only_in_its_own_aspects():
    both, aspects = two_aspects()
    result = LogisticPotential().cross_validate(NETWORK, both, folds=2)
    hits = [
        pd.Series(top_hits(result.scores[table.columns], truth)).where(truth.any(axis=1).to_numpy())
        for table in aspects.values()
        for truth in [result.truth[table.columns]]
    ]
    np.testing.assert_allclose(result.hits, pd.concat(hits, axis=1).mean(axis=1))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, folds=1), "folds must"),
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, folds=46), "there are 45"),
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, seed=-1), "seed must"),
    ],
)
def test_bad_settings_are_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
