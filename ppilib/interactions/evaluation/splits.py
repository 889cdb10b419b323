"""Test pairs by how many of their proteins a model has seen, and splits that control it."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from ppilib.cache import cached
from ppilib.checks import require_choice, require_count
from ppilib.errors import InputError
from ppilib.graphs import components
from ppilib.interactions.sequences.encoding import by_name
from ppilib.interactions.sequences.similarity import similar_pairs
from ppilib.metrics import deal_groups
from ppilib.pairs import Pairs, as_pairs, encode_pairs, locate, occurrences, pair_keys

CLASSES = ("C1", "C2", "C3")


def pair_classes(train: Pairs, test: Pairs) -> np.ndarray:
    """Label each test pair "C1", "C2" or "C3", by :eq:`eq-pair-class`.

    Both proteins of a C1 pair occur in some training pair, of either label; one protein of a C2
    pair does, and neither protein of a C3 pair (Park and Marcotte 2012).

    Examples
    --------
    >>> train = [("A", "B"), ("B", "C")]
    >>> pair_classes(train, [("A", "C"), ("X", "A"), ("X", "Y")]).tolist()
    ['C1', 'C2', 'C3']
    """
    seen = pd.Index(pd.unique(as_pairs(train).ravel()), dtype=object)
    unseen = seen.get_indexer(as_pairs(test).ravel()) < 0
    return np.array(CLASSES)[unseen.reshape(-1, 2).sum(axis=1)]


class PairClassSplit(BaseCrossValidator):
    """Cross-validation in which every test pair is of one class of :eq:`eq-pair-class`.

    For C2 and C3 the proteins are dealt into folds. Each split trains on the pairs that touch no
    protein of one fold, and tests on those with one (C2) or two (C3) proteins in it. For C1 the
    pairs are dealt into folds, with repeated and reversed pairs together.

    Some pairs are never tested, and a C2 pair can be tested twice, so use the splitter with
    ``cross_val_score``, ``cross_validate`` or a grid search, not with ``cross_val_predict``.
    For one training set that serves all three classes, use `split_benchmark`.

    Parameters
    ----------
    pair_class : {"C1", "C2", "C3"}
        The class of the test pairs.
    n_splits : int
        The number of folds. A C3 test set holds about ``1 / n_splits**2`` of the pairs.
    sequences : mapping of str to str, optional
        If given, proteins that a chain of similar sequences joins form a family and share a fold,
        so that no unseen protein has a similar one in training. For C1, the pairs between the
        same two families share a fold.
    identity : float
        The share of identical residues from which two sequences count as similar.
    seed : int
        Fixes the folds, whatever the order of the rows and within them.

    Examples
    --------
    >>> from itertools import combinations
    >>> pairs = np.array(list(combinations("ABCDEF", 2)))
    >>> train, test = next(PairClassSplit("C3", n_splits=2).split(pairs))
    >>> pair_classes(pairs[train], pairs[test]).tolist()
    ['C3', 'C3', 'C3']
    """

    def __init__(
        self,
        pair_class: str = "C3",
        n_splits: int = 5,
        *,
        sequences: Mapping[str, str] | None = None,
        identity: float = 0.4,
        seed: int = 0,
    ) -> None:
        require_choice("pair_class", pair_class, CLASSES)
        require_count("n_splits", n_splits, 2)
        self.pair_class = pair_class
        self.n_splits = n_splits
        self.sequences = sequences
        self.identity = identity
        self.seed = seed

    def get_n_splits(self, X: Pairs = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits."""
        return self.n_splits

    def split(
        self, X: Pairs, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Return the training rows and the test rows of each split of the pairs `X`.

        Raises
        ------
        InputError
            If a split would have no training pair or no test pair, or if `groups` is given.
        """
        if groups is not None:
            raise InputError("PairClassSplit takes no groups: pass sequences to form families")
        proteins, ends = encode_pairs(X)
        family = families(proteins, self.sequences, self.identity)
        if self.pair_class == "C1":
            keys = pair_keys(family[ends], len(proteins))
            dealt = deal_groups(keys, self.n_splits, seed=self.seed, what="distinct pairs")
            held_fold = np.column_stack([dealt, dealt])
        else:
            what = "proteins" if self.sequences is None else "families"
            held_fold = deal_groups(family, self.n_splits, seed=self.seed, what=what)[ends]

        splits = []
        for fold in range(self.n_splits):
            held = (held_fold == fold).sum(axis=1)
            train = np.flatnonzero(held == 0)
            seen = occurrences(ends[train], len(proteins)) > 0
            right_class = (~seen[ends]).sum(axis=1) == CLASSES.index(self.pair_class)
            test = np.flatnonzero(right_class & (held == (1 if self.pair_class == "C2" else 2)))
            if not train.size or not test.size:
                raise InputError(
                    f"split {fold + 1} of {self.n_splits} has {train.size:,} training pairs and "
                    f"{test.size:,} {self.pair_class} test pairs, from {len(proteins):,} proteins "
                    f"in {np.unique(family).size:,} families. Use fewer splits or more pairs."
                )
            splits.append((train, test))
        return iter(splits)


def families(
    proteins: pd.Index, sequences: Mapping[str, str] | None, identity: float
) -> np.ndarray:
    """Number the groups that chains of similar sequences join. Without sequences, each is alone."""
    if sequences is None:
        return np.arange(len(proteins))
    sequences = by_name(sequences)
    locate(pd.Index(list(sequences)), proteins, "the sequences")
    similar = cached(similar_pairs)({p: sequences[p] for p in proteins}, identity=identity)
    return components(locate(proteins, as_pairs(similar)), len(proteins))
