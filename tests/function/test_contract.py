"""What every exported function model promises."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import ppilib.function
from ppilib.datasets import make_function_network
from ppilib.errors import InputError
from ppilib.function import CommonestTerm, FunctionModel, LogisticPotential, NeighborSVM
from ppilib.network import Network

EXPORTED = [
    kind()
    for _, kind in inspect.getmembers(ppilib.function, inspect.isclass)
    if issubclass(kind, FunctionModel) and not inspect.isabstract(kind)
]
VARIANTS = [LogisticPotential(2), LogisticPotential(order=2), NeighborSVM(cross=False)]
NETWORK, TRUTH = make_function_network(150, 4, homophily=0.7)
_, ANNOTATIONS = make_function_network(150, 4, homophily=0.7, unknown=0.3)
UNKNOWN = ANNOTATIONS.index[~ANNOTATIONS.any(axis=1)]


@pytest.fixture(scope="module", params=EXPORTED + VARIANTS, ids=repr)
def model(request):
    return clone(request.param).fit(NETWORK, ANNOTATIONS)


def test_scores_come_in_the_order_asked_for(model):
    scores = model.decision_function()
    assert scores.index.equals(NETWORK.proteins) and scores.columns.equals(TRUTH.columns)
    asked = ["P007", "P003", "P007"]
    pd.testing.assert_frame_equal(model.decision_function(asked), scores.loc[asked])
    assert model.decision_function("P003").shape == (1, 4)
    assert model.decision_function([]).shape == (0, 4) and model.predict([]).empty
    if hasattr(model, "predict_proba"):
        assert model.predict_proba().stack().between(0, 1).all()


def test_planted_functions_are_found(model):
    predicted = model.predict(by="score")
    assert predicted["protein"].tolist() == UNKNOWN.tolist()
    accuracy = np.mean([TRUTH.at[row.protein, row.term] for row in predicted.itertuples()])
    assert (accuracy > 0.6) != isinstance(model, CommonestTerm)


def test_absent_and_all_false_proteins_are_alike_and_outsiders_ignored(model):
    changed = ANNOTATIONS.drop(UNKNOWN).iloc[::-1].astype(int)
    changed.loc["outsider"] = 1
    again = clone(model).fit(NETWORK, changed)
    pd.testing.assert_frame_equal(again.decision_function(), model.decision_function())


def test_the_order_of_terms_does_not_change_the_ranking(model):
    mirrored = clone(model).fit(NETWORK, ANNOTATIONS.iloc[:, ::-1])
    assert (mirrored.predict()["term"] == model.predict()["term"]).mean() > 0.9


def test_held_out_labels_reach_no_score(model):
    before = model.cross_validate(NETWORK, ANNOTATIONS, folds=2)
    held = before.outcomes.index[before.outcomes["fold"] == 0]
    altered = ANNOTATIONS.copy()
    altered.loc[held] = np.roll(altered.loc[held], 1, axis=1)
    after = model.cross_validate(NETWORK, altered, folds=2)
    pd.testing.assert_frame_equal(after.scores.loc[held], before.scores.loc[held], check_exact=True)
    assert not after.scores.drop(held).equals(before.scores.drop(held))


@pytest.mark.parametrize("edges", [[], [("P000", "P001"), ("P002", "P003")]], ids=len)
def test_scores_stay_finite_with_few_edges_and_rare_terms(model, edges):
    network = Network.from_edges(edges, proteins=NETWORK.proteins[:30])
    annotations = TRUTH.iloc[:20].assign(never=False, once=np.arange(20) == 0)
    fitted = clone(model).fit(network, annotations)
    assert np.isfinite(fitted.decision_function()).all(axis=None)
    assert "never" not in set(fitted.predict()["term"])


def test_a_model_survives_pickling_and_a_clone_is_unfitted(model):
    assert pickle.loads(pickle.dumps(model)).predict(top=2).equals(model.predict(top=2))
    with pytest.raises(NotFittedError):
        clone(model).decision_function()


def test_strange_names_are_refused(model):
    with pytest.raises(InputError, match="unknown protein 'nobody'"):
        model.decision_function(["P000", "nobody"])
    with pytest.raises(InputError, match="share 0 protein names"):
        clone(model).fit(NETWORK, ANNOTATIONS.rename(index=str.lower))


def test_proteins_that_no_label_reaches_get_the_prior_and_a_note(model):
    edges = [*NETWORK.edges[["a", "b"]].itertuples(index=False), ("x", "y"), ("y", "z")]
    fitted = clone(model).fit(Network.from_edges(edges, [*NETWORK.proteins, "lone"]), ANNOTATIONS)
    rows = fitted.predict(["x", "y", "lone"], top=4)
    prior = ANNOTATIONS.drop(UNKNOWN).mean()
    np.testing.assert_allclose(rows["probability"], prior[rows["term"]])
    assert rows["note"].str.contains("only the prior").all() and (rows["support"] == "").all()
    assert fitted.predict("y", top=4, by="score")["term"].tolist() == [*prior.nlargest(4).index]
    assert not fitted.predict(ANNOTATIONS.index.drop(UNKNOWN))["note"].str.contains("prior").any()


def test_predictions_are_specific_and_supported(model):
    nested = ANNOTATIONS.assign(either=ANNOTATIONS["T0"] | ANNOTATIONS["T1"])
    nested.attrs = {"parents": {"T0": ("either",), "T1": ("either",)}, "term_names": {"T0": "zero"}}
    rows = clone(model).fit(NETWORK, nested).predict(top=5)
    assert rows["probability"].between(0, 1).all()
    assert set(rows.query("term == 'T0'")["name"]) <= {"zero"}
    for _, own in rows.groupby("protein"):
        assert not ("either" in set(own["term"]) and {"T0", "T1"} & set(own["term"]))
        assert (np.diff(own["probability"] * own["information"]) < 1e-5).all()
    for row in rows.query("support != ''").itertuples():
        assert nested.loc[row.support.split(", "), row.term].all()
