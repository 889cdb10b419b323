"""Held-out scores, and their precision, recall and F."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from ppilib.dimers.folds import Fold
from ppilib.errors import InputError
from ppilib.pairs import as_labels


def held_out_scores(
    model: Any,
    X: Any,
    y: ArrayLike,
    folds: Iterable[Fold],
    *,
    tested: Any = None,
    method: str = "decision_function",
) -> np.ndarray:
    """Score each row with a copy of `model` that was fitted without the row's fold.

    `X` holds features or pairs. With folds from `edge_folds`, the rows to score are those of
    `tested`: the network's edges, or their features. `method` names the model's way of scoring.

    Examples
    --------
    >>> from ppilib.dimers import CompositionSVC
    >>> X, folds = pd.DataFrame({"F1": [9, 1, 8, 2]}), [([0, 1], [2, 3]), ([2, 3], [0, 1])]
    >>> held_out_scores(CompositionSVC(alpha=0), X, [1, 0, 1, 0], folds) > 0
    array([ True, False,  True, False])
    """
    X, tested = pd.DataFrame(X), pd.DataFrame(X if tested is None else tested)
    labels, folds = as_labels(y, len(X)), list(folds)
    rows = np.sort(np.concatenate([[], *(test for _, test in folds)]))
    if not np.array_equal(rows, np.arange(len(tested))):
        raise InputError(f"the folds must test each of the {len(tested):,} rows once")
    scores = np.empty(len(tested))
    for train, test in folds:
        fitted = clone(model).fit(X.iloc[train], labels[train])
        scores[test] = getattr(fitted, method)(tested.iloc[test])
    return scores


def precision_recall_f(
    y: ArrayLike, predicted: ArrayLike, folds: Iterable[Fold] | None = None
) -> pd.Series:
    """Return precision, recall and F of 0/1 predictions, pooled or as the mean over `folds`.

    Precision is 0 where nothing is predicted. The mean leaves out test folds without a positive.

    Examples
    --------
    >>> precision_recall_f([1, 1, 0, 0], [1, 0, 0, 0]).round(2).to_dict()
    {'precision': 1.0, 'recall': 0.5, 'F': 0.67}
    """
    truth, called = as_labels(y, len(np.asarray(y))), np.asarray(predicted)
    if called.shape != truth.shape or not np.isin(called, (0, 1)).all():
        raise InputError(f"predicted must hold a 0 or a 1 for each of the {len(truth):,} labels")
    parts: list[Any] = [slice(None)] if folds is None else [test for _, test in folds]
    counts = np.array(
        [(called[p] @ (1.0 * truth[p]), called[p].sum(), truth[p].sum()) for p in parts]
    )
    hits, calls, positives = counts[counts[:, 2] > 0].T
    scores = hits / np.maximum(calls, 1), hits / positives, 2 * hits / (calls + positives)
    return pd.Series(np.mean(scores, axis=1), index=["precision", "recall", "F"])
