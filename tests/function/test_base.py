import numpy as np
import pandas as pd
import pytest
from problems import ANNOTATIONS, NETWORK, two_aspects
from scipy.special import expit

from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import (
    FunctionModel,
    LogisticPotential,
    MajorityVote,
    NeighborSVM,
    rewire,
    top_hits,
)
from ppilib.network import Network


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: MajorityVote().fit(NETWORK.edges, ANNOTATIONS), "expected a Network"),
        (lambda: MajorityVote().fit(NETWORK, ANNOTATIONS).predict(top=0), "top must"),
        (lambda: LogisticPotential(1.5).fit(NETWORK, ANNOTATIONS), "degree must"),
        (lambda: LogisticPotential(penalty=0).fit(NETWORK, ANNOTATIONS), "penalty must"),
        (lambda: NeighborSVM(cost=np.nan).fit(NETWORK, ANNOTATIONS), "cost must"),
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
