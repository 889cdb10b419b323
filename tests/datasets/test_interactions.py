import pytest
from sklearn.metrics import roc_auc_score

from ppilib import InputError
from ppilib.datasets import (
    fetch_bernett,
    fetch_bernett_scores,
    fetch_dip_core,
    fetch_hprd,
    fetch_park2012,
)


@pytest.mark.parametrize(("fetch", "size"), [(fetch_dip_core, 5594 - 213), (fetch_hprd, 16_315)])
def test_positives_are_distinct_and_have_sequences(real_data, fetch, size):
    pairs, sequences = fetch()
    assert len(pairs) == size and (pairs.a < pairs.b).all() and not pairs.duplicated().any()
    assert set(sequences) == {*pairs.a, *pairs.b}


@pytest.mark.parametrize(("fetch", "part"), [(fetch_park2012, "c3"), (fetch_bernett, "validation")])
def test_benchmarks_are_half_positive_and_have_sequences(real_data, fetch, part):
    pairs, sequences = fetch(part)
    assert pairs.label.mean() == 0.5
    assert {*pairs.a, *pairs.b} <= set(sequences)


def test_an_unknown_part_lists_the_known_ones():
    with pytest.raises(InputError, match="'train', 'validation', 'test'"):
        fetch_bernett("dev")


@pytest.mark.parametrize(
    ("model", "rows", "published"),
    [("tuna", 52_048, 0.703), ("esm2_mlp", 52_048, 0.696), ("topsy_turvy", 41_246, 0.587)],
)
def test_published_scores_give_their_authors_auc(real_data, model, rows, published):
    scores = fetch_bernett_scores(model)
    assert len(scores) == rows
    assert round(roc_auc_score(scores.label, scores.score), 3) == published
