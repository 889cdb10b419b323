"""Fmax against its definition and cafaeval; calibration against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import ANNOTATIONS, NETWORK
from sklearn.calibration import calibration_curve

from ppilib.errors import InputError
from ppilib.function import (
    MajorityVote,
    calibration,
    calibration_error,
    fmax,
    fmax_interval,
    information,
    right_bits,
    top_hits,
)


def example(seed, n=60):
    rng = np.random.default_rng(seed)
    scores = pd.DataFrame(rng.beta(0.5, 1.5, (n, 7))).add_prefix("GO:").add_prefix("P", axis=0)
    return scores, scores > rng.random(scores.shape)


@given(st.integers(0, 999))
def test_fmax_follows_its_definition(seed):
    scores, truth = example(seed, n=15)
    s, y = (table[truth.any(axis=1)].to_numpy() for table in (scores, truth))
    best = 0
    for threshold in np.arange(1, 100) / 100:
        called, right = (s >= threshold).sum(1), ((s >= threshold) & y).sum(1)
        if right.any():
            p, r = np.mean(right[called > 0] / called[called > 0]), np.mean(right / y.sum(1))
            best = max(best, 2 * p * r / (p + r))
    assert fmax(scores, truth) == pytest.approx(best)
    assert fmax(scores, truth.iloc[::-1, ::-1]) == pytest.approx(best)


@pytest.mark.filterwarnings("ignore:::cafaeval")
@pytest.mark.parametrize("decimals", [1, 2, 6])
def test_fmax_agrees_with_cafaeval(peer, tmp_path, decimals):
    scores, truth = example(0)
    scores = scores.round(decimals)
    scores.iloc[:5] = 0
    terms = "".join(f"[Term]\nid: {t}\nname: {t}\nnamespace: process\n\n" for t in truth)
    (tmp_path / "terms.obo").write_text(terms)
    (tmp_path / "predictions").mkdir()
    scores.stack().to_csv(tmp_path / "predictions" / "ours.tsv", sep="\t", header=False)
    true = truth.stack().loc[lambda cells: cells].index.to_frame()
    true.to_csv(tmp_path / "truth.tsv", sep="\t", header=False, index=False)
    paths = (str(tmp_path / name) for name in ("terms.obo", "predictions", "truth.tsv"))
    _, best = peer("cafaeval.evaluation").cafa_eval(*paths)
    assert fmax(scores, truth) == pytest.approx(best["f"]["f"].item())


def test_the_interval_surrounds_fmax_and_narrows_with_more_proteins():
    few, many = (fmax_interval(*example(0, n), draws=200) for n in (50, 1000))
    assert few.low < few.value == fmax(*example(0, 50)) < few.high
    assert many.high - many.low < (few.high - few.low) / 2


def test_calibration_agrees_with_scikit_learn():
    scores, truth = example(1, n=3000)
    observed, predicted = calibration_curve(truth.stack(), scores.stack(), n_bins=10)
    curve = calibration(scores, truth)
    np.testing.assert_allclose(curve[["predicted", "observed"]].T, [predicted, observed])
    assert calibration_error(scores, truth) < 0.015 < 0.1 < calibration_error(scores**0.5, truth)


@pytest.mark.parametrize("measure", [fmax, calibration])
def test_bad_input_is_named(measure):
    scores, truth = example(0)
    for message, arguments in {
        "not log-odds": (scores - 1, truth),
        "from 0 to 1": (scores.where(truth), truth),
        "same proteins": (scores, truth.iloc[1:]),
        "shape": (scores.to_numpy(), truth.T),
        "True or False": (scores, scores),
    }.items():
        with pytest.raises(InputError, match=message):
            measure(*arguments)


@given(st.integers(0, 999))
def test_right_bits_follow_their_definition(seed):
    scores, truth = example(seed, n=15)
    prior = pd.Series(np.random.default_rng(seed).uniform(0.01, 1, 7), scores.columns)
    top = scores.idxmax(axis=1)
    expected = [-np.log2(prior[term]) * truth.at[protein, term] for protein, term in top.items()]
    np.testing.assert_allclose(right_bits(scores, truth, prior=prior), expected)


def test_information_needs_frequencies():
    with pytest.raises(InputError, match="from 0 to 1"):
        information([0.5, 12])


def test_top_hits_match_tables_by_name():
    scores = MajorityVote().fit(NETWORK, ANNOTATIONS).decision_function()
    mirrored = ANNOTATIONS.iloc[::-1, ::-1]
    assert top_hits(scores, mirrored).tolist() == top_hits(scores, ANNOTATIONS).tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: top_hits([[np.nan, 1]], [[0, 1]]), "no NaN"),
        (lambda: top_hits([2, 1], [0, 1]), "table of proteins by terms"),
        (lambda: top_hits([["high", "low"]], [[0, 1]]), "must be numbers"),
        (lambda: top_hits([[0, 1]], [[-2.5, 0.3]]), "True or False"),
        (lambda: top_hits([[0, 1]], [[pd.NA, True]]), "True or False"),
        (lambda: top_hits([[2, 1]], [[0, 1]], prior=[1, 2, 3]), "each of the 2 terms"),
    ],
)
def test_top_hits_refuses_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
