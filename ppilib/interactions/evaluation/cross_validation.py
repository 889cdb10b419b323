"""Dealing pairs into folds, and fitting and scoring a model on each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.parallel import Parallel, delayed

from ppilib.cache import cached
from ppilib.checks import require_count
from ppilib.errors import InputError
from ppilib.interactions.evaluation.sampling import draw_negatives, share_of
from ppilib.interactions.numbering import numbered_pairs, numbers_outside
from ppilib.loops import progress
from ppilib.metrics import FoldResults, Ranking, deal_folds
from ppilib.pair_model import PairModel
from ppilib.pairs import pair_table

#: The most pairs that a model is asked to score in one call.
BLOCK = 1_000_000


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(FoldResults):
    """The held-out scores of one model (:ref:`chapter-13`).

    `estimate` is the mean AUC of the folds. They share their proteins, so its interval shows only
    how folds differ. For one that resamples proteins, give `pairs`, with every negative kept, to
    :func:`ppilib.metrics.pair_intervals`.

    Attributes
    ----------
    folds : pandas.DataFrame
        For each fold its positives, negatives, auc and average_precision.
    pooled : Ranking
        All folds in one ranking, for precision and recall.
    pairs : pandas.DataFrame
        Every positive and the best-scoring negatives, highest first: a, b, label, fold and score.

    Examples
    --------
    >>> from ppilib.interactions import DegreeBaseline, cross_validate_population
    >>> chain = [(f"P{i}", f"P{i + 1}") for i in range(20)]
    >>> result = cross_validate_population(DegreeBaseline(), chain, folds=2, keep=5)
    >>> len(result.folds), result.pooled.n_negatives, len(result.pairs)
    (2, 190, 25)
    """

    pooled: Ranking
    pairs: pd.DataFrame

    def precision_at(self, k: int) -> float:
        """Return the share of positives among the top k pairs of all folds together."""
        return self.pooled.precision_at(k)


@dataclass(frozen=True)
class Protocol:
    """Where each fold's pairs come from. Pairs go by their numbers."""

    tested: np.ndarray | str  # the negatives: "all", "random", "balanced" or a given sample
    share: float  # of a balanced sample among the training negatives
    ratio: int  # of training negatives to training positives
    folds: int
    seed: int

    def splits(self, proteins: pd.Index, positives: np.ndarray) -> Iterator[tuple]:
        """Yield each fold's training positives and negatives, and its test ones."""
        rng, tested = np.random.default_rng(self.seed), self.tested

        def draw(among: np.ndarray, avoid: np.ndarray, size: int, share: float) -> np.ndarray:
            ends, banned = numbered_pairs(among), np.sort(np.r_[positives, avoid], kind="stable")
            return draw_negatives(proteins, ends, banned, size=size, share=share, rng=streams[fold])

        positive_fold = deal_folds(len(positives), self.folds, seed=rng, what="positives")
        if not isinstance(tested, str) or tested == "all":
            everything = len(proteins) * (len(proteins) - 1) // 2 - len(positives)
            count = everything if isinstance(tested, str) else len(tested)
            negative_fold = deal_folds(count, self.folds, seed=rng, what="negatives")
        streams, used = rng.spawn(self.folds), positives[:0]
        for fold in range(self.folds):
            known, hidden = positives[positive_fold != fold], positives[positive_fold == fold]
            if not isinstance(tested, str):
                is_held = negative_fold == fold
                yield (known, tested[~is_held]), (hidden, tested[is_held])
                continue
            if tested == "all":
                held = numbers_outside(positives, np.flatnonzero(negative_fold == fold))
            else:
                held = draw(hidden, used, len(hidden), share_of(tested, 0))
                used = np.r_[used, held]  # so that no pair is tested twice
            yield (known, draw(known, held, self.ratio * len(known), self.share)), (hidden, held)


def run_folds(
    model: Any,
    proteins: pd.Index,
    positives: np.ndarray,
    protocol: Protocol,
    *,
    keep: int,
    n_jobs: int | None,
) -> CrossValidation:
    """Check the settings, and cross-validate on the positives with these numbers."""
    require_count("folds", protocol.folds, 2)
    require_count("keep", keep, 0)
    require_count("seed", protocol.seed, 0)
    can_score = hasattr(model, "decision_function") or hasattr(model, "predict_proba")
    if isinstance(model, type) or not (can_score and hasattr(model, "get_params")):
        raise InputError(
            "model must be a scikit-learn classifier with decision_function or predict_proba, "
            f"such as DegreeBaseline(), not {model!r}"
        )
    if isinstance(model, PairModel):
        clone(model)._prepare(proteins)
    # The cache's key covers only the library's code.
    code = [p for p in (model, *model.get_params().values()) if callable(p) or hasattr(p, "fit")]
    run: Callable = _cross_validate_once if all(map(_is_ours, code)) else _cross_validate
    with joblib.parallel_config(**({} if n_jobs is None else {"n_jobs": n_jobs})):
        return run(clone(model), proteins.to_numpy(str), positives, protocol, keep)


def _cross_validate(
    model: Any, names: np.ndarray, positives: np.ndarray, protocol: Protocol, keep: int
) -> CrossValidation:
    proteins = pd.Index(names, dtype=str)
    jobs = Parallel(return_as="generator")(
        delayed(_fold)(model, proteins, train, test, keep)
        for train, test in protocol.splits(proteins, positives)
    )
    results = progress(jobs, type(model).__name__, protocol.folds)
    positive_scores, negative_scores, listed = zip(*results, strict=True)
    rankings = map(Ranking.from_scores, positive_scores, negative_scores)
    by_fold = [(len(r.scores), r.n_negatives, r.auc, r.average_precision) for r in rankings]
    pairs = pd.concat(table.assign(fold=fold) for fold, table in enumerate(listed))
    pairs = pairs.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    pairs = pairs[(pairs.label == 1) | ((pairs.label == 0).cumsum() <= keep)]
    return CrossValidation(
        pd.DataFrame(by_fold, columns=["positives", "negatives", "auc", "average_precision"]),
        Ranking.from_scores(np.concatenate(positive_scores), *negative_scores),
        pairs[["a", "b", "label", "fold", "score"]].reset_index(drop=True),
    )


_cross_validate_once = cached(_cross_validate)


def _fold(
    model: Any,
    proteins: pd.Index,
    train: tuple[np.ndarray, np.ndarray],
    test: tuple[np.ndarray, np.ndarray],
    keep: int,
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Return the scores of the test positives and negatives, and the pairs worth listing."""
    pairs = pair_table(proteins, numbered_pairs(np.concatenate(train)))
    fitted = clone(model).fit(pairs, np.repeat([1, 0], [len(part) for part in train]))
    numbers, n = np.concatenate(test), len(test[0])
    blocks = np.array_split(numbers, -(-len(numbers) // BLOCK))
    scores = np.concatenate([_score(fitted, proteins, numbered_pairs(block)) for block in blocks])
    best = np.argpartition(-scores[n:], min(keep, len(test[1]) - 1))[:keep]
    rows = np.r_[:n, n + best]
    listed = pair_table(proteins, numbered_pairs(numbers[rows]))
    return scores[:n], scores[n:], listed.assign(label=(rows < n).astype(int), score=scores[rows])


def _score(model: Any, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
    if not hasattr(model, "decision_function"):
        return np.asarray(model.predict_proba(pair_table(proteins, ends)))[:, 1]
    # A subclass of a user's that overrides decision_function means that to be its score.
    if isinstance(model, PairModel) and _is_ours(model.decision_function):
        return model.score_positions(proteins, ends)
    return np.asarray(model.decision_function(pair_table(proteins, ends)))


def _is_ours(code: Any) -> bool:
    return getattr(code, "__module__", "").startswith("ppilib.")
