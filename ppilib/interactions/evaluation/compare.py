"""Set anyone's scores beside the baselines, with intervals that resample proteins."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from ppilib.checks import as_numbers, require_count
from ppilib.errors import InputError, some
from ppilib.interactions.auditing.measures import audit, known_sequences
from ppilib.interactions.auditing.rows import benchmark_rows
from ppilib.interactions.evaluation.comparison import ALL, MEASURES, Comparison
from ppilib.interactions.evaluation.splits import CLASSES, pair_classes
from ppilib.interactions.models.degree import DegreeBaseline
from ppilib.interactions.models.paths import PathCount
from ppilib.interactions.models.sequence_predictor import SequencePredictor
from ppilib.loops import progress
from ppilib.metrics import PairIntervals, pair_intervals
from ppilib.pairs import Pairs, as_pairs, encode_pairs, pair_keys

_BASELINES = ("DegreeBaseline", "Hubs", "PathCount", "SequencePredictor")


def compare(
    train: Pairs,
    test: Pairs,
    scores: Mapping[str, pd.DataFrame],
    sequences: Mapping[str, str] | None = None,
    *,
    prevalence: float = 0.001,
    draws: int = 500,
    seed: int = 0,
) -> Comparison:
    """Say whether each model beats the best baseline on a benchmark (:ref:`chapter-15`).

    The baselines are fitted on the training pairs: `DegreeBaseline`, `PathCount` and "Hubs",
    which ranks by (1 + d_a)(1 + d_b) from the training positives alone. Balanced negatives silence
    the first, but not the last. Each model is measured on the test pairs that it scored, and each
    difference on the pairs that both scored.

    Parameters
    ----------
    train, test : DataFrame or array-like
        Two names and a label a row. The benchmark is audited as well.
    scores : mapping of str to DataFrame
        For each model the columns a, b and score, in any order of rows and of the two names.
        Higher means more likely to interact. A pair with several scores gets their mean.
    sequences : mapping of str to str, optional
        Adds the baseline `SequencePredictor`, the only one that can judge two new proteins.
    prevalence : float
        The share of all pairs that really interact.
    draws, seed : int
        How often the proteins are resampled, and the seed of that and of `SequencePredictor`.

    Examples
    --------
    >>> from ppilib.datasets import make_planted_motifs
    >>> from ppilib.interactions import split_benchmark
    >>> sets = split_benchmark(make_planted_motifs().positives, ratio=1)
    >>> oracle = sets.test.rename(columns={"label": "score"})
    >>> result = compare(sets.train, sets.test, {"oracle": oracle}, draws=50)
    >>> float(result.table.loc["oracle", "auc"]), result.verdicts["oracle"].outcome
    (1.0, 'better')
    """
    require_count("draws", draws, 40)
    if not isinstance(scores, Mapping) or not all(isinstance(name, str) for name in scores):
        raise InputError('scores must map names to tables, as in {"mine": table}')
    if taken := [name for name in scores if name in _BASELINES]:
        raise InputError(f"{some(taken)} is the name of a baseline: give your scores another")
    rows = benchmark_rows(train, test)
    training, testing = (rows[rows["set"] == s][["a", "b", "label"]] for s in ("train", "test"))
    if not (training["label"] == 1).any() or testing["label"].nunique() < 2:
        raise InputError(
            "a comparison needs labeled positives for training, and test pairs of both labels"
        )
    notes: list[str] = []
    columns = {name: _aligned(name, table, testing, notes) for name, table in scores.items()}
    checked = audit(train, test, sequences, prevalence=prevalence)
    columns |= _baselines(training, testing, sequences, seed)

    measurer = _Measurer(testing, columns, prevalence=prevalence, draws=draws, seed=seed)
    classes = pair_classes(training, testing)
    subsets = {ALL: np.ones(len(testing), bool)}
    subsets |= {c: classes == c for c in CLASSES if c in classes}
    rivals = [pair for pair in combinations(columns, 2) if pair[0] in scores]
    by_class = measurer.table(subsets, [(name,) for name in columns], ["model"])
    differences = measurer.table(subsets, rivals, ["model", "against"])
    return Comparison(by_class, differences, list(scores), checked, notes, draws)


def _aligned(name: str, table: Any, test: pd.DataFrame, notes: list[str]) -> np.ndarray:
    """Return one score for each test row, NaN where the model gave none, and note what is odd."""
    if not isinstance(table, pd.DataFrame) or not {"a", "b", "score"} <= set(table.columns):
        raise InputError(f"the scores of {name!r} must be a DataFrame of a, b and score")
    proteins, ends = encode_pairs(np.vstack([as_pairs(test), as_pairs(table[["a", "b"]])]))
    wanted, keys = np.split(pair_keys(ends, len(proteins)), [len(test)])
    given = pd.Series(as_numbers(f"the scores of {name!r}", table["score"]), keys)
    inside = given.index.isin(wanted)
    by_pair = given[inside].groupby(level=0)
    scores = by_pair.mean().reindex(wanted).to_numpy()
    labels = test["label"][~np.isnan(scores)]
    if labels.nunique() < 2:
        raise InputError(
            f"{name!r} scores {len(labels):,} of the test pairs, and needs some of each label. Its "
            f"names look like {some(table['a'][:3])}; those of the test, like {some(test['a'][:3])}"
        )
    if not inside.all():
        notes.append(f"{name}: {np.sum(~inside):,} rows are not test pairs, and were ignored.")
    if several := np.sum(by_pair.nunique() > 1):
        notes.append(f"{name}: {several:,} pairs have several scores, and got their mean.")
    return scores


def _baselines(
    train: pd.DataFrame, test: pd.DataFrame, sequences: Mapping[str, str] | None, seed: int
) -> dict[str, np.ndarray]:
    proteins, ends = encode_pairs(test)
    degrees = train.loc[train["label"] == 1, ["a", "b"]].stack().value_counts()
    y = train["label"].astype(int)
    scores = {
        "DegreeBaseline": DegreeBaseline().fit(train, y).score_positions(proteins, ends),
        "Hubs": np.log((1 + degrees.reindex(proteins, fill_value=0).to_numpy()[ends]).prod(axis=1)),
        "PathCount": PathCount().fit(train, y).score_positions(proteins, ends),
    }
    if sequences is not None:
        known = known_sequences(proteins.union(encode_pairs(train)[0]), sequences)
        fitted, scored = (rows[["a", "b"]].isin(list(known)).all(axis=1) for rows in (train, test))
        model = SequencePredictor(known, seed=seed).fit(train[fitted], y[fitted])
        scores["SequencePredictor"] = np.full(len(test), np.nan)
        scores["SequencePredictor"][scored] = model.decision_function(test[scored])
    return scores


class _Measurer:
    """Resamples equal scores of equal rows only once. The same rows get the same draws."""

    def __init__(self, test: pd.DataFrame, scores: dict[str, np.ndarray], **settings: Any) -> None:
        self.ends, self.labels = encode_pairs(test)[1], test["label"].to_numpy(int)
        self.scores, self.settings = scores, settings
        self.done: dict[bytes, dict[str, np.ndarray]] = {}

    def table(
        self, subsets: dict[str, np.ndarray], groups: list, levels: list[str]
    ) -> pd.DataFrame:
        """Measure each model, or each pair of models, in each subset of the rows."""
        work = progress([*product(subsets, groups)], "Resampling")
        found = [[name, *group, *self._measure(group, subsets[name])] for name, group in work]
        values = [f"{measure}{end}" for measure in MEASURES for end in ("", "_low", "_high")]
        keys = ["class", *levels]
        table = pd.DataFrame(found, columns=[*keys, "pairs", "positives", *values])
        # Levels in their own order, so that pandas finds the index sorted.
        codes, names = zip(*(table.pop(key).factorize() for key in keys), strict=True)
        return table.set_axis(pd.MultiIndex(names, codes, names=keys))

    def _measure(self, names: tuple[str, ...], rows: np.ndarray) -> Iterator[float]:
        """Yield the sizes, then each measure of one model, or its difference between two."""
        for name in names:
            rows = rows & ~np.isnan(self.scores[name])
        y = self.labels[rows]
        yield from (len(y), y.sum())
        if not 0 < y.sum() < len(y):
            yield from [np.nan] * 3 * len(MEASURES)
            return
        result = PairIntervals({name: self._resampled(name, rows) for name in names})
        for measure in MEASURES:
            if len(names) == 1:
                yield from result.estimate(names[0], measure)
            else:
                yield from result.difference(names[0], names[1], measure)

    def _resampled(self, name: str, rows: np.ndarray) -> dict[str, np.ndarray]:
        scores = self.scores[name][rows]
        key = hashlib.sha256(rows.tobytes() + scores.tobytes()).digest()
        if key not in self.done:
            found = pair_intervals(
                self.ends[rows], self.labels[rows], {name: scores}, **self.settings
            )
            self.done[key] = found.values[name]
        return self.done[key]
