import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from ppilib import InputError
from ppilib.datasets import fetch_bernett, fetch_bernett_scores, make_planted_motifs
from ppilib.interactions import PathCount, compare, pair_classes, split_benchmark

WORLD = make_planted_motifs(300, 1200, hubbiness=0.7)
quick = partial(compare, draws=40)


@pytest.fixture(scope="module")
def sets():
    return split_benchmark(WORLD.positives, ratio=2)


@pytest.fixture(scope="module")
def scores(sets):
    noise = np.random.default_rng(0).normal(size=(2, len(sets.test)))
    good = sets.test.assign(score=3 * sets.test.label + noise[0])
    return {
        "good": good,
        "wrong": sets.test.assign(score=noise[1] - sets.test.label),
        "<b>$x^{$": good[good.score > -0.5],
        "paths": sets.test.assign(
            score=PathCount().fit(sets.train, sets.train.label).decision_function(sets.test)
        ),
    }


@pytest.fixture(scope="module")
def result(sets, scores):
    return quick(sets.train, sets.test, scores)


def test_each_model_is_measured_on_its_own_rows_of_each_class(sets, scores, result):
    for name, rows in scores.items():
        for kind, part in [("all", rows), *rows.groupby(pair_classes(sets.train, rows))]:
            found = result.by_class.loc[kind].loc[name]
            assert found[["pairs", "auc", "average_precision"]].tolist() == pytest.approx(
                [
                    len(part),
                    roc_auc_score(part.label, part.score),
                    average_precision_score(part.label, part.score),
                ]
            )
    assert sum("covers only" in note for note in result.notes) == 1


def test_differences_are_paired_on_the_pairs_in_common(result):
    gaps = result.differences.xs("all")[["auc", "auc_low", "auc_high"]]
    assert result.table.auc["good"] != result.table.auc["<b>$x^{$"]
    assert not gaps.xs("good").loc["<b>$x^{$"].any()
    assert not result.differences.loc["C1", "paths"].loc["PathCount", "auc":].any()


def test_the_verdict_is_against_the_strongest_baseline(result):
    assert result.table.auc["DegreeBaseline"] == 0.5 < result.table.auc_low["Hubs"]
    best = result.table.auc[["DegreeBaseline", "Hubs", "PathCount"]].idxmax()
    assert result.verdicts["good"][:2] == ("better", best)
    assert result.verdicts["wrong"][:2] == ("worse", best)
    assert result.verdicts["paths"].outcome != "better"
    assert "On C3 it is not shown to beat" in result.verdicts["paths"].text


def test_order_and_foreign_rows_change_nothing(sets, scores, result):
    good = scores["good"]
    twice = [
        good.assign(score=good.score + 1),
        good.assign(score=good.score - 1, a=good.b, b=good.a),
    ]
    messy = pd.concat([*twice, sets.train.assign(score=9)]).sample(frac=1, random_state=0)
    again = quick(sets.train, sets.test[::-1], {"good": messy})
    assert again.table.loc["good"].tolist() == pytest.approx(result.table.loc["good"].tolist())
    assert "not test pairs" in again.notes[-2] and "their mean" in again.notes[-1]


def test_the_report_is_json_text_and_a_page(result):
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert plain["classes"]["C2"]["good"]["auc"] == pytest.approx(result.by_class.auc["C2"]["good"])
    assert "good beats the best baseline" in str(result)
    page = result.to_html()
    assert "<b>" not in page and "&lt;b&gt;" in page
    assert (page.count("<table>"), page.count('src="data:image')) == (5, 1)


def test_sequences_add_a_baseline_that_skips_proteins_without_one(sets):
    lost = sets.c3.a[0]
    found = quick(sets.train, sets.c3, {}, WORLD.sequences | {lost: ""})
    kept = (sets.c3[["a", "b"]] != lost).all(axis=1).sum()
    assert found.table.pairs["SequencePredictor"] == kept
    assert "can only guess" not in str(found)


def test_unusable_input_is_refused(sets, scores):
    good = scores["good"]
    for test, given, message in [
        (sets.test, good, "must map names"),
        (sets.test, {"PathCount": good}, "name of a baseline"),
        (sets.test, {"mine": good.score}, "a, b and score"),
        (sets.test, {"mine": good.assign(score="high")}, "must be numbers"),
        (sets.test, {"mine": good.assign(a=good.a.str.lower())}, "names look like 'p"),
        (sets.test[["a", "b"]], {"mine": good}, "both labels"),
    ]:
        with pytest.raises(InputError, match=message):
            quick(sets.train, test, given)


def test_published_scores_give_their_authors_aucs(real_data):
    published = {"tuna": 0.703, "esm2_mlp": 0.696, "topsy_turvy": 0.587}
    scores = {name: fetch_bernett_scores(name) for name in published}
    found = quick(fetch_bernett("train").pairs, fetch_bernett("test").pairs, scores)
    assert found.table.auc[list(published)].round(3).to_dict() == published
