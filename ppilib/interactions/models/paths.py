"""The baseline that counts paths of length three in the network of training positives."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ppilib.graphs import adjacency_matrix, normalized
from ppilib.loops import progress
from ppilib.pair_model import PairModel
from ppilib.pairs import renumber

_SOURCES_PER_BLOCK = 128


class PathCount(PairModel):
    """Score a pair by its paths of length three, discounted by degree (:eq:`eq-path-count`).

    A path through u and v counts 1/√(d_u d_v), as in Kovács et al. 2019. Nothing is learned: the
    training positives form the network, and negatives and self pairs are ignored. A protein
    without a training positive has no path, so its pairs score 0. A training positive scores too
    high, because routes along its own edge count as well.

    Attributes
    ----------
    proteins_ : pandas.Index
        The proteins of the training pairs.
    adjacency_ : scipy.sparse.csr_array
        G, the symmetric 0/1 matrix of the training positives.

    Examples
    --------
    >>> model = PathCount().fit([("A", "B"), ("B", "C"), ("C", "D")], [1, 1, 1])
    >>> model.decision_function([("A", "D"), ("A", "C"), ("A", "new")])
    array([0.5, 0. , 0. ])
    """

    needs_negatives = False

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        self.proteins_ = proteins
        self.adjacency_ = adjacency_matrix(ends[labels], len(proteins))

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        G = self.adjacency_
        T = normalized(G)
        ends = self.proteins_.get_indexer(proteins)[ends]
        known = np.flatnonzero((ends[:, 0] >= 0) & (ends[:, 1] >= 0))
        scores = np.zeros(len(ends))
        for rows, sources, a, b in by_source(ends[known], "PathCount"):
            targets, b = renumber(b)
            scores[known[rows]] = (G[targets] @ (G[sources] @ T).T.toarray("C"))[b, a]
        return scores.round(10)  # so that equal sums tie, in whatever order they were added


def by_source(ends: np.ndarray, title: str) -> Iterator[tuple[np.ndarray, ...]]:
    """Group pairs by their first protein, so that a matrix is needed a few columns at a time.

    Yields the rows of `ends` in a block, the block's first proteins (its sources), and for each
    row its source's place in the block and its other protein. A pair's first protein is the one
    with the higher position.
    """
    first, second = np.maximum(*ends.T), np.minimum(*ends.T)
    sources, place = renumber(first)
    block, place = np.divmod(place, _SOURCES_PER_BLOCK)
    order = np.argsort(block.astype(np.uint16), kind="stable")
    blocks = np.split(order, np.cumsum(np.bincount(block)))[:-1]
    for k, rows in enumerate(progress(blocks, title)):
        start = k * _SOURCES_PER_BLOCK
        yield rows, sources[start : start + _SOURCES_PER_BLOCK], place[rows], second[rows]
