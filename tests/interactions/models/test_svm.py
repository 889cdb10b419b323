import pickle

import numpy as np
import pandas as pd
import pytest
from pair_examples import NAMES, PAIRS, QUERIES, SEQUENCES, Y, gram
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from ppilib import InputError
from ppilib.interactions import (
    AutoCovariance,
    ConjointTriad,
    DegreeBaseline,
    SignatureProduct,
    auto_covariance,
    conjoint_triads,
    signature_counts,
)
from ppilib.interactions.models import pair_svm, svm

KERNELS = {
    SignatureProduct: cosine_similarity(signature_counts(SEQUENCES)),
    AutoCovariance: rbf_kernel(scale(auto_covariance(SEQUENCES)), gamma=1 / 32),
    ConjointTriad: rbf_kernel(conjoint_triads(SEQUENCES), gamma=0.25),
}
each_svm = pytest.mark.parametrize("kind", KERNELS)


@each_svm
@pytest.mark.parametrize("C", [0.01, 128])
def test_scores_equal_those_of_libsvm(kind, C):
    train, test = (NAMES.get_indexer(np.ravel(p)).reshape(-1, 2) for p in (PAIRS[:-20], QUERIES))
    k, maximum = KERNELS[kind], kind is ConjointTriad
    peer = SVC(kernel="precomputed", C=C, tol=1e-6).fit(gram(k, train, train, maximum), Y[:-20])
    model = kind(SEQUENCES, C=C, tol=1e-6).fit(PAIRS[:-20], Y[:-20])
    expected = peer.decision_function(gram(k, test, train, maximum))
    np.testing.assert_allclose(model.decision_function(QUERIES), expected, atol=1e-4)
    np.testing.assert_allclose(model.protein_kernel(NAMES), k, atol=1e-6)
    plain = model.pair_kernel(QUERIES, PAIRS.iloc[model.support_]) @ model.dual_coef_
    np.testing.assert_allclose(plain + model.intercept_, expected, atol=1e-4)


def test_the_narrow_reading_of_m3_equals_libsvm_on_squared_distances():
    phi = pd.DataFrame(conjoint_triads(SEQUENCES), index=NAMES)

    def narrow(first, second):
        joined, straight, crossed = (
            phi.loc[np.ravel(p)].to_numpy().reshape(len(p), -1)
            for p in (first, second, np.asarray(second)[:, ::-1])
        )
        delta = np.minimum(*(cdist(joined, other, "sqeuclidean") for other in (straight, crossed)))
        return np.exp(-0.01 * delta**2)

    model = ConjointTriad(SEQUENCES, gamma=0.01, power=2, tol=1e-6).fit(PAIRS, Y)
    peer = SVC(kernel="precomputed", C=128, tol=1e-6).fit(narrow(PAIRS, PAIRS), Y)
    expected = peer.decision_function(narrow(QUERIES, PAIRS))
    assert expected.std() > 0.05
    np.testing.assert_allclose(model.decision_function(QUERIES), expected, atol=1e-4)
    np.testing.assert_allclose(model.pair_kernel(QUERIES, PAIRS), narrow(QUERIES, PAIRS), atol=1e-6)
    with pytest.raises(InputError, match="power must be one of 1, 2"):
        ConjointTriad(SEQUENCES, power=3).fit(PAIRS, Y)


@each_svm
def test_a_later_protein_scores_like_its_twin_and_changes_no_other_score(kind):
    model = kind(SEQUENCES).fit(PAIRS, Y)
    later = {"A twin": SEQUENCES[NAMES[7]], "odd": "WC" * 40}
    renamed = np.where(NAMES[7] == QUERIES, "A twin", QUERIES)
    assert "A twin" in renamed
    scores = model.decision_function(renamed, sequences=later)
    np.testing.assert_allclose(scores, model.decision_function(QUERIES), atol=1e-4)


@pytest.mark.parametrize("model", [DegreeBaseline(), *(kind(SEQUENCES) for kind in KERNELS)])
def test_the_classifier_contract(model):
    with pytest.raises(NotFittedError):
        model.predict(QUERIES)
    held_out = cross_val_predict(model, PAIRS, Y, cv=3, method="decision_function")
    swapped = PAIRS.to_numpy()[:, ::-1]
    assert (cross_val_predict(model, swapped, Y, cv=3) == (held_out > 0)).all()
    fitted = clone(model).fit(PAIRS, Y)
    scores = fitted.decision_function(QUERIES)
    assert (fitted.decision_function(QUERIES[:, ::-1]) == scores).all()
    assert (pickle.loads(pickle.dumps(fitted)).decision_function(QUERIES) == scores).all()
    np.testing.assert_allclose(
        fitted.decision_function(QUERIES[:3].tolist()), scores[:3], atol=1e-6
    )
    assert fitted.decision_function([]).shape == (0,)
    assert len(repr(model)) < 200


def test_work_on_sequences_is_shared_but_never_stale(monkeypatch):
    calls = []
    monkeypatch.setattr(svm, "conjoint_triads", lambda p: calls.append(p) or conjoint_triads(p))
    sequences = SEQUENCES | {"only here": "ACDE"}
    model = ConjointTriad(sequences).fit(PAIRS, Y)
    before = model.decision_function(QUERIES)
    cross_val_predict(model, PAIRS, Y, cv=2)
    assert len(calls) == 1
    sequences[QUERIES[0, 0]] = "W" * 40
    assert (model.decision_function(QUERIES) == before).all()
    assert model.fit(PAIRS, Y).decision_function(QUERIES)[0] != before[0]
    assert not np.allclose(
        model.set_params(gamma=2.0).protein_kernel(NAMES), KERNELS[ConjointTriad]
    )


@each_svm
def test_unusable_sequences_matter_only_in_a_pair(kind):
    messy = {name: text.lower() + "X*" for name, text in SEQUENCES.items()}
    model = kind(messy | {"short": "MK", "garbled": "MK-12", "none": None}).fit(PAIRS, Y)
    expected = kind(SEQUENCES).fit(PAIRS, Y).decision_function(QUERIES)
    assert (model.decision_function(QUERIES) == expected).all()
    for name in ("short", "garbled", "none", "absent"):
        with pytest.raises(InputError, match=name):
            model.decision_function([(name, NAMES[0])])
        with pytest.raises(InputError, match=name):
            clone(model).fit([(name, NAMES[0]), NAMES[:2]], [1, 0])


@each_svm
def test_a_large_proteome_gives_the_same_scores_without_keeping_its_kernel(kind, monkeypatch):
    expected = kind(SEQUENCES).fit(PAIRS, Y).decision_function(QUERIES)
    monkeypatch.setattr(pair_svm, "KEPT_PROTEINS", 10)
    model = kind(SEQUENCES | {"a new store": ""}).fit(PAIRS, Y)
    assert model._table().whole is None
    np.testing.assert_allclose(model.decision_function(QUERIES), expected, atol=2e-3)
