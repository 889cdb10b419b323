import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import (
    CommonestTerm,
    FunctionModel,
    LogisticPotential,
    MajorityVote,
    NeighborSVM,
    rewire,
    top_hits,
)
from ppilib.network import Network

NETWORK, ANNOTATIONS = make_function_network(60, 3, unknown=0.25)


@pytest.mark.parametrize(
    ("annotations", "cause"),
    [
        (ANNOTATIONS.to_numpy(), "boolean DataFrame"),
        (ANNOTATIONS * 0.5, "True or False, but include '0.5'"),
        (ANNOTATIONS.astype(str), "True or False"),
        (ANNOTATIONS.astype("boolean").mask(ANNOTATIONS), "True or False"),
        (ANNOTATIONS.iloc[[0, 1, 0]], "repeat the protein 'P00'"),
        (ANNOTATIONS.iloc[:, [0, 0]], "repeat the term 'T0'"),
        (ANNOTATIONS & False, "nothing to learn from"),
        (ANNOTATIONS.iloc[:2].set_axis([1, "1"]), "repeat the protein '1'"),
        (ANNOTATIONS.iloc[:2].set_axis([1, "x"]), "share 0"),
        (ANNOTATIONS.stack().to_frame(), "MultiIndex"),
        (pd.concat({"process": ANNOTATIONS}, axis=1), "MultiIndex"),
        (ANNOTATIONS.T, "share 0"),
    ],
)
def test_bad_annotations_are_refused(annotations, cause):
    with pytest.raises(InputError, match=cause):
        MajorityVote().fit(NETWORK, annotations)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: MajorityVote().fit(NETWORK.edges, ANNOTATIONS), "expected a Network"),
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, folds=1), "folds must"),
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, folds=46), "there are 45"),
        (lambda: MajorityVote().fit(NETWORK, ANNOTATIONS).predict(top=0), "top must"),
        (lambda: LogisticPotential(1.5).fit(NETWORK, ANNOTATIONS), "degree must"),
        (lambda: LogisticPotential(penalty=0).fit(NETWORK, ANNOTATIONS), "penalty must"),
        (lambda: NeighborSVM(cost=np.nan).fit(NETWORK, ANNOTATIONS), "cost must"),
        (lambda: top_hits([[np.nan, 1]], [[0, 1]]), "no NaN"),
        (lambda: top_hits([2, 1], [0, 1]), "table of proteins by terms"),
        (lambda: top_hits([["high", "low"]], [[0, 1]]), "must be numbers"),
        (lambda: top_hits([[0, 1]], [[-2.5, 0.3]]), "True or False"),
        (lambda: top_hits([[0, 1]], [[pd.NA, True]]), "True or False"),
        (lambda: top_hits([[2, 1]], [[0, 1]], prior=[1, 2, 3]), "each of the 2 terms"),
        (lambda: MajorityVote().cross_validate(NETWORK, ANNOTATIONS, seed=-1), "seed must"),
        (lambda: MajorityVote().fit(NETWORK, ANNOTATIONS).predict(NETWORK.edges), "not a table"),
        (lambda: rewire(NETWORK.edges), "expected a Network"),
        (lambda: MajorityVote().fit(NETWORK, ANNOTATIONS).predict(by="luck"), "by must"),
    ],
)
def test_bad_settings_are_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_lone_term_has_no_counterexamples():
    with pytest.warns(UserWarning, match="every known protein has it"):
        LogisticPotential().fit(NETWORK, ANNOTATIONS[["T0"]])


def test_ties_go_to_the_commoner_term_and_then_by_name():
    network = Network.from_edges([("q", "a"), ("q", "b"), ("q", "c"), ("d", "a")])
    annotations = pd.get_dummies(pd.Series({"a": "y", "b": "x", "c": "z", "d": "z"}))
    ranked = MajorityVote().fit(network, annotations.iloc[:, ::-1]).predict(top=9, by="score")
    assert ranked.iloc[:, :4].to_numpy().tolist() == [
        ["q", 1, "z", 1],
        ["q", 2, "x", 1],
        ["q", 3, "y", 1],
    ]
    assert top_hits([[1, 1, 1]], [[1, 0, 0]], prior=[0.4, 0.4, 0.2]).tolist() == [0.5]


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


def test_numbers_name_the_same_proteins_in_fitting_and_in_scoring():
    annotations = pd.DataFrame(np.eye(2), index=[1, 10])
    model = MajorityVote().fit(Network.from_edges([(1, 2), (3, 10)]), annotations)
    assert model.predict(np.array([3, 2]))["term"].tolist() == [1, 0]
    assert model.decision_function(2).index.tolist() == ["2"]


def test_top_hits_match_tables_by_name():
    scores = MajorityVote().fit(NETWORK, ANNOTATIONS).decision_function()
    mirrored = ANNOTATIONS.iloc[::-1, ::-1]
    assert top_hits(scores, mirrored).tolist() == top_hits(scores, ANNOTATIONS).tolist()


def test_pooling_the_folds_biases_the_auc_down():
    result = CommonestTerm().cross_validate(NETWORK, ANNOTATIONS, folds=3)
    assert roc_auc_score(result.truth, result.scores) < 0.48
    for rows in result.outcomes.groupby("fold").indices.values():
        assert roc_auc_score(result.truth.iloc[rows], result.scores.iloc[rows]) == 0.5


def two_aspects():
    """Processes and locations, each unknown for other proteins."""
    process = ANNOTATIONS
    location = make_function_network(60, 3, unknown=0.4, seed=1)[1].add_prefix("in ")
    both = process.join(location).sort_index(axis=1, key=lambda names: names.str[-1])
    both.attrs["aspects"] = dict.fromkeys(process, "P") | dict.fromkeys(location, "C")
    return both, {"P": process, "C": location}


def test_each_aspect_is_learned_and_predicted_on_its_own():
    both, aspects = two_aspects()
    model = LogisticPotential().fit(NETWORK, both)
    for letter, table in aspects.items():
        alone = LogisticPotential().fit(NETWORK, table)
        pd.testing.assert_frame_equal(model.predict_proba()[table.columns], alone.predict_proba())
        pd.testing.assert_frame_equal(model.alpha_.loc[table.columns], alone.alpha_)
        rows = model.predict().query(f"aspect == {letter!r}")
        assert rows["protein"].tolist() == table.index[~table.any(axis=1)].tolist()
        assert rows["term"].tolist() == alone.predict()["term"].tolist()


def test_a_protein_is_graded_only_in_its_own_aspects():
    both, aspects = two_aspects()
    result = LogisticPotential().cross_validate(NETWORK, both, folds=2)
    hits = [
        pd.Series(top_hits(result.scores[table.columns], truth)).where(truth.any(axis=1).to_numpy())
        for table in aspects.values()
        for truth in [result.truth[table.columns]]
    ]
    np.testing.assert_allclose(result.hits, pd.concat(hits, axis=1).mean(axis=1))


def test_an_aspect_that_no_protein_of_the_network_has_is_not_predicted():
    both, aspects = two_aspects()
    both[aspects["C"].columns] = False
    model = LogisticPotential().fit(NETWORK, both)
    assert set(model.predict()["aspect"]) == {"P"}
    assert (model.predict_proba()[aspects["C"].columns] == 0).all(axis=None)


def test_nothing_to_predict_gives_an_empty_table_with_the_usual_columns():
    usual = MajorityVote().fit(NETWORK, ANNOTATIONS).predict()
    empty = MajorityVote().fit(*make_function_network(60, 3)).predict()
    assert empty.empty and empty.columns.equals(usual.columns)


def test_a_subclass_without_probabilities_is_ranked_by_its_scores():
    class Last(FunctionModel):
        def _fit(self):
            pass

        def _score(self, rows):
            return np.tile([-3.0, -2.0, -1.0], (len(rows), 1))

    predicted = Last().fit(NETWORK, ANNOTATIONS).predict()
    assert set(predicted["term"]) == {"T2"} and predicted["probability"].isna().all()


def test_a_probability_never_exceeds_a_parents():
    nested = ANNOTATIONS.assign(either=ANNOTATIONS["T1"] | ANNOTATIONS["T2"])
    free = LogisticPotential().fit(NETWORK, nested).predict_proba()
    nested.attrs["parents"] = {"T1": ("either",)}
    capped = LogisticPotential().fit(NETWORK, nested).predict_proba()
    assert (free["T1"] > free["either"]).any()
    pd.testing.assert_frame_equal(capped, free.assign(T1=free[["T1", "either"]].min(axis=1)))


def test_scores_are_the_prior_where_no_label_reaches():
    network = Network.from_edges(NETWORK.edges, [*NETWORK.proteins, "lone"])
    model = LogisticPotential().fit(network, ANNOTATIONS)
    np.testing.assert_allclose(expit(model.decision_function("lone")), [model.prior_])
    assert not model.reached_[-1]


def test_the_default_answer_has_the_most_expected_bits():
    model = LogisticPotential().fit(NETWORK, ANNOTATIONS)
    p = model.predict_proba()
    best = (p * -np.log2(ANNOTATIONS[ANNOTATIONS.any(axis=1)].mean())).idxmax(axis=1)
    assert model.predict(p.index)["term"].tolist() == best.tolist() != p.idxmax(axis=1).tolist()
