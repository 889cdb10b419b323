import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from ppilib.datasets import fetch_cyc2008, fetch_wiphi, fetch_yeast_domains
from ppilib.dimers import CompositionSVC, label_pairs, pair_features
from ppilib.errors import InputError

GRID = list(product([0, 0.1, 0.5, 1, 2], [3, 4, 6], [0.1, 1, 2]))


def examples(n, seed=0):
    rng = np.random.default_rng(seed)
    y = (np.arange(n) % 6 == 0).astype(int)
    values = rng.gamma(3, 1, (n, 4)) + np.outer(y, [3, -1, 0, 1])
    X = pd.DataFrame(values * [3, 3, 1, 0.3], columns=["F1", "F2", "F3", "F7"])
    return X.assign(composition=rng.integers(n // 3, size=n)), y


def objectives(model, X, y):
    """The primal and dual objectives of an unscaled model, from its public attributes alone."""
    values, signed = X.filter(like="F").to_numpy(), model.dual_coef_
    cost, signs = np.where(y, model.C_pos, model.C_neg), 2 * y - 1
    assert abs(signed.sum()) < 1e-7 * cost.sum()
    assert np.all((signs * signed >= 0) & (signs * signed <= cost * (1 + 1e-12)))
    norm = (model.coef_**2).sum() + (model.bonus_**2).sum() / (model.alpha or 1)
    primal = norm / 2 + cost @ np.maximum(1 - signs * model.decision_function(X), 0)
    by_class = pd.Series(signed).groupby(X["composition"].to_numpy()).sum()
    square = (
        np.sum((signed @ (values - values.mean(axis=0))) ** 2) + model.alpha * (by_class**2).sum()
    )
    return primal, signs @ signed - square / 2


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("combination", ["sum", "convex"])
def test_objective_and_scores_match_libsvm_over_the_grid(standardize, combination):
    X, y = examples(160)
    values, keys, n = X.filter(like="F").to_numpy(), X["composition"].to_numpy(), 120
    values = (values - values[:n].mean(axis=0)) / (values[:n].std(axis=0) if standardize else 1)
    for alpha, C_pos, C_neg in GRID[::4]:
        if combination == "convex" and alpha >= 1:
            continue
        linear = 1 if combination == "sum" else 1 - alpha
        gram = linear * values @ values[:n].T + alpha * (keys[:, None] == keys[:n])
        peer = SVC(kernel="precomputed", class_weight={1: C_pos, 0: C_neg}, tol=1e-6)
        peer.fit(gram[:n], y[:n])
        model = CompositionSVC(
            alpha, C_pos, C_neg, combination=combination, standardize=standardize
        )
        ours, theirs = model.fit(X[:n], y[:n]).dual_coef_, np.zeros(n)
        theirs[peer.support_] = peer.dual_coef_[0]
        reached = [abs(signed).sum() - signed @ gram[:n] @ signed / 2 for signed in (ours, theirs)]
        np.testing.assert_allclose(*reached, rtol=1e-6)
        np.testing.assert_allclose(
            model.decision_function(X), peer.decision_function(gram), atol=0.01
        )


def test_every_grid_cell_is_optimal_on_yeast(real_data):
    network = fetch_wiphi()
    pairs = label_pairs(network, fetch_cyc2008())
    X, y = pair_features(network, pairs, fetch_yeast_domains()), pairs["label"].to_numpy()
    for fold, (train, _) in enumerate(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)):
        for settings in GRID[fold::5]:
            model = CompositionSVC(*settings).fit(X.iloc[train], y[train])
            np.testing.assert_allclose(*objectives(model, X.iloc[train], y[train]), rtol=1e-6)


@given(st.integers(0, 999), st.sampled_from([1e-4, 1, 1e3]), st.sampled_from(GRID), st.booleans())
def test_it_is_optimal_on_degenerate_data_at_any_scale(seed, scale, settings, shuffle):
    X, y = examples(60, seed)
    X = X.assign(F1=X.F1.round() * scale, F2=X.F1.round() * scale, F3=5.0)
    y = np.random.default_rng(seed).permutation(y) if shuffle else y
    np.testing.assert_allclose(*objectives(CompositionSVC(*settings).fit(X, y), X, y), rtol=1e-6)


def test_memory_is_linear_in_the_number_of_pairs():
    CompositionSVC().fit(*examples(60))
    X, y = examples(20_000)
    tracemalloc.start()
    CompositionSVC().fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * len(X)


def test_columns_go_by_name_and_a_label_column_is_never_read():
    X, y = examples(90)
    plain = cross_val_predict(CompositionSVC(), X, y, method="decision_function")
    renamed = X.assign(label=y, composition=X["composition"].astype(str)).iloc[:, ::-1]
    again = cross_val_predict(CompositionSVC(), renamed, y, method="decision_function")
    np.testing.assert_allclose(plain, again, atol=1e-5)


def test_without_the_linear_kernel_only_compositions_count():
    X, y = examples(90)
    scores = CompositionSVC(1, combination="convex").fit(X, y).decision_function(X)
    assert (X.assign(score=scores).groupby("composition")["score"].nunique() == 1).all()


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        assert CompositionSVC(max_iter=2).fit(*examples(60)).n_iter_ == 2


@pytest.mark.parametrize(
    ("settings", "change", "cause"),
    [
        ({"alpha": -1}, None, "alpha must be"),
        ({"C_neg": 0}, None, "C_neg must be"),
        ({"max_iter": -1}, None, "max_iter must be"),
        ({"combination": "product"}, None, "combination must be"),
        ({"combination": "convex", "alpha": 2}, None, "at most 1"),
        ({}, lambda X: X.drop(columns="composition"), "composition"),
        ({}, lambda X: X[["composition"]], "no feature"),
        ({}, lambda X: X.assign(F2=np.nan), "F2 is missing"),
        ({}, lambda X: X.assign(F2="high"), "must be numbers"),
        ({}, lambda X: X.to_numpy(), "DataFrame"),
        ({}, lambda X: X[:-1], "as many labels"),
    ],
)
def test_bad_input_is_named(settings, change, cause):
    X, y = examples(30)
    with pytest.raises(InputError, match=cause):
        CompositionSVC(**settings).fit(change(X) if change else X, y)


def test_one_class_an_unfitted_model_and_a_lost_column_are_refused():
    X, y = examples(30)
    with pytest.raises(InputError, match="one class"):
        CompositionSVC().fit(X, 0 * y)
    with pytest.raises(NotFittedError):
        CompositionSVC().predict(X)
    with pytest.raises(InputError, match="lacks 'F3'"):
        CompositionSVC().fit(X, y).predict(X.drop(columns="F3"))
