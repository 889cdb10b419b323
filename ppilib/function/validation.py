"""Cross-validation on a network: hide some proteins' terms, fit again, and grade the answers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count
from ppilib.function.labels import align
from ppilib.loops import progress
from ppilib.metrics import Estimate, FoldResults, deal_folds, mean_interval, proportion
from ppilib.network import Network


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(FoldResults):
    """Out-of-fold results. Rows are the network's annotated proteins, once for each repeat.

    Attributes
    ----------
    folds : pandas.DataFrame
        For each repeat and fold: its number of ``proteins``, their ``accuracy`` and ``bits``.
    scores : pandas.DataFrame
        Each protein's ``decision_function``, from a model that never saw its terms. A term's
        AUC on these scores, pooled over the folds, is biased down: a fold that holds more of the
        term's proteins leaves fewer to learn from, and so gets lower scores. Even
        :class:`CommonestTerm` falls below 0.5. To avoid this, compute the AUC within each fold.
    truth : pandas.DataFrame
        The held-out annotations, in the same shape.
    outcomes : pandas.DataFrame
        For the same rows: ``repeat``, ``fold``, the ``hit`` of the highest score
        (:func:`top_hits`), and the ``bits`` of the term that ``predict`` ranks first
        (:func:`right_bits`). Both are means over the aspects in which the protein has a term.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> from ppilib.function import MajorityVote
    >>> result = MajorityVote().cross_validate(*make_function_network(100, 4), repeats=2)
    >>> result.scores.shape, len(result.hits)
    ((200, 4), 100)
    """

    scores: pd.DataFrame
    truth: pd.DataFrame
    outcomes: pd.DataFrame
    measure = "accuracy"

    @property
    def hits(self) -> pd.Series:
        """For each protein, how often its top term is one of its terms, over the repeats."""
        return self.outcomes["hit"].groupby(level=0, sort=False).mean()

    @property
    def estimate(self) -> Estimate:
        """Top-1 accuracy with a 95% interval. Repeats add no proteins, and do not narrow it."""
        return proportion(self.hits)

    @property
    def accuracy(self) -> float:
        """The share of proteins whose top term is one of their terms."""
        return self.estimate.value

    @property
    def bits(self) -> Estimate:
        """The mean of the right bits, with a 95% interval. Vague terms earn few."""
        return mean_interval(self.outcomes["bits"].groupby(level=0).mean())

    def __repr__(self) -> str:
        found = f"accuracy {self.estimate:.1%}, {self.bits.value:.2f} right bits"
        return f"CrossValidation({found} on {len(self.hits):,} proteins)"


def hold_out(
    answer: Callable[[pd.DataFrame, np.ndarray, np.ndarray], tuple[np.ndarray, ...]],
    network: Network,
    annotations: pd.DataFrame,
    folds: int,
    repeats: int,
    seed: int,
) -> CrossValidation:
    """Gather scores, hits and bits from ``answer(training annotations, rows, their labels)``."""
    require_count("repeats", repeats)
    rng, labels = as_generator(seed), align(network, annotations)
    known = np.flatnonzero(labels.any(axis=1))
    labels, names, terms = labels[known], network.proteins[known], annotations.columns
    fold_of = np.array(
        [deal_folds(len(known), folds, seed=rng, what="annotated proteins") for _ in range(repeats)]
    )
    scores, (hits, bits) = np.empty((repeats, *labels.shape)), np.empty((2, *fold_of.shape))
    for repeat, fold in progress(list(product(range(repeats), range(folds))), "Folds"):
        held = fold_of[repeat] == fold
        training = pd.DataFrame(labels[~held], names[~held], terms)
        training.attrs = annotations.attrs
        at = repeat, held
        scores[at], hits[at], bits[at] = answer(training, known[held], labels[held])
    index = names[np.tile(np.arange(len(names)), repeats)]
    places = {"repeat": np.arange(repeats).repeat(len(names)), "fold": fold_of.ravel().astype(int)}
    outcomes = pd.DataFrame({**places, "hit": hits.ravel(), "bits": bits.ravel()}, index)
    summary = {"proteins": ("hit", "size"), "accuracy": ("hit", "mean"), "bits": ("bits", "mean")}
    return CrossValidation(
        outcomes.groupby(list(places)).agg(**summary),
        pd.DataFrame(scores.reshape(len(index), -1), index, terms, copy=False),
        pd.DataFrame(np.tile(labels, (repeats, 1)), index, terms, copy=False),
        outcomes,
    )
