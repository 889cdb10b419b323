"""Folds that share no protein, for the labeled edges or for all the edges of a network."""

import re
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from ppilib.dimers.neighbors import edge_rows
from ppilib.errors import InputError
from ppilib.graphs import components
from ppilib.metrics import deal_folds, deal_groups
from ppilib.network import Network, as_network
from ppilib.pairs import Pairs, as_labels, encode_pairs, occurrences

Fold = tuple[np.ndarray, np.ndarray]


class ProteinDisjointKFold(BaseCrossValidator):
    """Stratified folds in which no test protein occurs in a training pair (:ref:`disjoint-folds`).

    Every pair is tested once. Connected components of the pairs are dealt out whole, so as to
    balance both classes. Only if one holds most of a class are the components cut into
    communities; training pairs that touch the test fold are then left out. With few positives a
    test fold may have none, so pool the predictions.

    Examples
    --------
    >>> pairs = [("A", "B"), ("C", "D"), ("E", "F"), ("F", "G"), ("H", "I"), ("I", "J")]
    >>> folds = ProteinDisjointKFold(2).split(pairs, [1, 1, 0, 0, 0, 0])
    >>> [len(test) for _, test in folds]
    [3, 3]
    """

    def __init__(self, n_splits: int = 10, *, seed: int = 0) -> None:
        self.n_splits = n_splits
        self.seed = seed

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds."""
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Pairs = None) -> Iterator[Fold]:
        """Yield training and test rows. `X` holds the pairs, or else `groups` does."""
        pairs = X if groups is None else groups
        if any(re.fullmatch(r"[BF]\d+", str(name)) for name in getattr(pairs, "columns", ())[:2]):
            raise InputError("features do not name their proteins: pass the pairs as `groups`")
        names, ends = encode_pairs(pairs)
        labels = as_labels(y, len(ends))
        units, what = self._groups(pairs, ends, labels), "separate groups of pairs"
        folds = deal_groups(units, self.n_splits, labels=labels, seed=self.seed, what=what)
        for fold in range(self.n_splits):
            test = np.flatnonzero(folds == fold)
            tested = occurrences(ends[test], len(names)) > 0
            train = np.flatnonzero(~tested[ends].any(axis=1))
            if len(set(labels[train])) < 2:
                raise InputError(
                    "folds that share no protein leave a class out of training: "
                    f"the {labels.sum():,} positive and {(~labels).sum():,} negative pairs are too "
                    "few or too closely linked"
                )
            yield train, test

    def _groups(self, pairs: Pairs, ends: np.ndarray, labels: np.ndarray) -> np.ndarray:
        group = pair_components(pairs)
        largest = max(np.bincount(group[rows]).max() / rows.sum() for rows in (labels, ~labels))
        if largest <= 0.5 and group.max() + 1 >= self.n_splits:
            return group
        found = nx.community.louvain_communities(nx.Graph(ends.tolist()), seed=self.seed)
        community = {protein: number for number, members in enumerate(found) for protein in members}
        return np.array([community[protein] for protein in ends.min(axis=1)])


def pair_components(pairs: Pairs) -> np.ndarray:
    """Number the groups of pairs that are linked by shared proteins, and return each pair's.

    Examples
    --------
    >>> pair_components([("A", "B"), ("C", "D"), ("E", "B")]).tolist()
    [0, 1, 0]
    """
    names, ends = encode_pairs(pairs)
    return components(ends, len(names))[ends[:, 0]]


def edge_folds(
    network: Network, pairs: Pairs, y: ArrayLike, *, n_splits: int = 5, seed: int = 0
) -> list[Fold]:
    """Return folds that train on rows of `pairs` and test rows of ``network.edges``.

    The labeled pairs are dealt by `ProteinDisjointKFold`, and the other edges at random, so that
    every edge is tested once (:ref:`all-edges`). Pass the folds to `held_out_scores`.
    """
    network = as_network(network)
    rows = edge_rows(network, pairs)
    labeled = list(ProteinDisjointKFold(n_splits, seed=seed).split(pairs, y))
    dealt = deal_folds(len(network.ends), n_splits, seed=seed, what="edges")
    for fold, (_, test) in enumerate(labeled):
        dealt[rows[test]] = fold
    return [(train, np.flatnonzero(dealt == fold)) for fold, (train, _) in enumerate(labeled)]
