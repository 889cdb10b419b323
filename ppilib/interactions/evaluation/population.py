"""Cross-validation on every pair of a protein set, and on a sampled subset of its pairs."""

from typing import Any

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_choice, require_count
from ppilib.errors import InputError
from ppilib.interactions.evaluation.cross_validation import CrossValidation, Protocol, run_folds
from ppilib.interactions.evaluation.sampling import encode_positives, share_of
from ppilib.interactions.numbering import distinct_numbers, numbered_pairs
from ppilib.pairs import Pairs, as_pairs, locate, occurrences, pair_table

#: The largest population: 200 million pairs, whose scores take 1.6 GB.
MAX_PROTEINS = 20_000


def draw_protein_set(positives: Pairs, n_proteins: int, *, seed: int = 0) -> pd.DataFrame:
    """Draw proteins uniformly, and return the positives among them (:ref:`chapter-13`).

    Drawing goes on until `n_proteins` have a partner among those drawn; the last may add a few.

    Examples
    --------
    >>> len(draw_protein_set([("A", "B"), ("C", "D"), ("E", "F")], 4))
    2
    """
    proteins, ends = encode_positives(positives)
    ends = numbered_pairs(distinct_numbers(ends))
    require_count("n_proteins", n_proteins, 2, most=len(np.unique(ends)))
    complete_at = as_generator(seed).permutation(len(proteins))[ends].max(axis=1)
    joins_at = np.full(len(proteins), len(proteins))
    np.minimum.at(joins_at, ends.ravel(), complete_at.repeat(2))
    return pair_table(proteins, ends[complete_at <= np.sort(joins_at)[n_proteins - 1]])


def cross_validate_population(
    model: Any,
    positives: Pairs,
    *,
    folds: int = 10,
    training: str = "random",
    negatives_per_positive: int = 1,
    keep: int = 1000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Score every pair of the positives' proteins once, as held-out data (:ref:`chapter-13`).

    Positives and negatives are each dealt evenly into folds. For each fold a clone of the model
    is fitted on the other folds' positives and a sample of their negatives. Results of the
    library's own models are cached on disk; others are not, since their code may have changed.

    Parameters
    ----------
    model : classifier
        Takes pairs of names, and has ``decision_function`` or ``predict_proba``.
    positives : pairs
        On at most 20,000 proteins. Repeats and self pairs are dropped. All other pairs of these
        proteins count as negative.
    folds : int
    training : {"random", "balanced", "mixed"}
        How training negatives are sampled; see :func:`sample_negatives`. Mixed is half and half.
    negatives_per_positive : int
        The size of that sample.
    keep : int
        How many of the best-scoring negatives the result lists by name.
    seed : int
        Equal seeds give equal folds and samples, so that models can be compared fold by fold.
    n_jobs : int, optional
        Folds run through joblib, and so on any backend that ``joblib.parallel_config`` selects.

    Examples
    --------
    >>> from ppilib.interactions import DegreeBaseline
    >>> star = [("hub", f"P{i}") for i in range(20)] + [(f"Q{i}", f"R{i}") for i in range(20)]
    >>> result = cross_validate_population(DegreeBaseline(), star, folds=2)
    >>> result.folds[["positives", "negatives"]].sum().tolist()
    [40, 1790]
    """
    proteins, ends = encode_positives(positives)
    if len(proteins) > MAX_PROTEINS:
        raise InputError(f"a population may hold {MAX_PROTEINS:,} proteins, not {len(proteins):,}")
    require_count("negatives_per_positive", negatives_per_positive)
    protocol = Protocol("all", share_of(training, 0.5), negatives_per_positive, folds, seed)
    return run_folds(model, proteins, distinct_numbers(ends), protocol, keep=keep, n_jobs=n_jobs)


def cross_validate_subset(
    model: Any,
    positives: Pairs,
    negatives: Pairs | str = "random",
    *,
    folds: int = 10,
    training: str | None = None,
    allow_leak: bool = False,
    keep: int = 1000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Cross-validate on the positives and a sample of negatives (:ref:`chapter-13`).

    The other settings are those of :func:`cross_validate_population`, and with the same seed the
    positives fall into the same folds.

    Parameters
    ----------
    negatives : {"random", "balanced"} or pairs
        With a method's name the positives are split first, and each fold's test and training
        positives then get as many negatives of their own. Pairs are dealt into folds as given.
    training : {"random", "balanced", "mixed"}, optional
        With a method's name: how the training negatives are sampled, if not by that method.
    allow_leak : bool
        Pairs that balance the whole set of positives are refused without this, because splitting
        them leaks the test labels and lowers the AUC (:ref:`chapter-12`). Pairs that balance it
        only in part leak too, but less, and are not refused.

    Examples
    --------
    >>> from ppilib.interactions import DegreeBaseline, sample_negatives
    >>> pairs = [(f"Q{i}", f"R{i}") for i in range(50)]
    >>> cross_validate_subset(DegreeBaseline(), pairs, "balanced").pooled.auc
    0.5
    >>> balanced = sample_negatives(pairs, "balanced")
    >>> cross_validate_subset(DegreeBaseline(), pairs, balanced, allow_leak=True).pooled.auc < 0.1
    True
    """
    proteins, ends = encode_positives(positives)
    known = distinct_numbers(ends)
    if isinstance(negatives, str):
        require_choice("negatives", negatives, ("random", "balanced"))
        protocol = Protocol(negatives, share_of(training or negatives, 0.5), 1, folds, seed)
        return run_folds(model, proteins, known, protocol, keep=keep, n_jobs=n_jobs)

    if training is not None:
        raise InputError('training= needs negatives="random" or "balanced", not given pairs')
    given = locate(proteins, as_pairs(negatives), "the positives")
    sampled, n = distinct_numbers(given), len(proteins)
    if len(both := np.intersect1d(known, sampled)):
        a, b = proteins[numbered_pairs(both)[0]]
        raise InputError(f"the pair {a}-{b} is among both the positives and the negatives")
    in_proportion = occurrences(given, n) * len(ends) == occurrences(ends, n) * len(given)
    if len(given) and in_proportion.all() and not allow_leak:
        raise InputError(
            "these negatives balance the whole set of positives, so splitting them into folds "
            'would leak the test labels. Pass negatives="balanced" to split first and balance '
            "each part on its own, or allow_leak=True to repeat a published protocol."
        )
    protocol = Protocol(sampled, 0, 1, folds, seed)
    return run_folds(model, proteins, known, protocol, keep=keep, n_jobs=n_jobs)
