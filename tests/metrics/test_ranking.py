import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, precision_score, recall_score, roc_auc_score

from ppilib.interactions import (
    Ranking,
)

tied_scores = st.lists(st.integers(0, 5), min_size=1, max_size=20)


@given(tied_scores, tied_scores, tied_scores)
def test_a_ranking_with_ties_equals_scikit_learn(positives, negatives, more):
    ranking = Ranking.from_scores(positives, negatives, more)
    scores = np.r_[positives, negatives, more]
    y = np.arange(len(scores)) < len(positives)
    assert ranking.auc == pytest.approx(roc_auc_score(y, scores))
    assert ranking.average_precision == pytest.approx(average_precision_score(y, scores))
    threshold, recall, precision = ranking.precision_recall().iloc[0]
    assert precision == pytest.approx(precision_score(y, scores >= threshold))
    assert recall == pytest.approx(recall_score(y, scores >= threshold))
    share_by_rank = pd.Series(y).groupby(scores).transform("mean").to_numpy()[np.argsort(-scores)]
    assert ranking.precision_at(3) == pytest.approx(share_by_rank[:3].mean())
