"""The words that sequences share, and the alignment of two sequences along them.

Two words are similar if they agree in a seed of three residues, and in 8 of the 24 around it.
"""

import numpy as np
from numba import njit
from scoring_matrices import ScoringMatrix

from ppilib.interactions.sequences.encoding import ALPHABET, Proteome

_SEEDS, _FLANK, _AGREEING = ((0, 1, 2), (0, 1, 3)), 12, 8
_MARGIN, _GAP_OPEN, _GAP_EXTEND = 10, 11, 1
_FIELDS = sum(1 << 5 * field for field in range(_FLANK))


class Words:
    """An index of every word of the proteins marked as `targets`, by its seed."""

    def __init__(self, proteome: Proteome, targets: np.ndarray) -> None:
        self.lengths = proteome.lengths
        self.texts = np.split(proteome.residues, proteome.starts[1:-1])
        self.blosum = np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(ALPHABET), np.int64)
        self.indexes = []
        for seed in _SEEDS:
            sizes = np.maximum(self.lengths - seed[2], 0) * targets
            owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
            places = (np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]).astype(np.int32)
            described = [_describe(self.texts[p], seed, 31) for p in np.flatnonzero(targets)]
            seeds, lefts, rights = np.hstack([np.empty((3, 0), np.int64), *described])
            order = np.argsort(seeds.astype(np.uint16), kind="stable")
            starts = np.searchsorted(seeds[order], np.arange(2**15 + 1))
            self.indexes.append((starts, owners[order], places[order], lefts[order], rights[order]))

    def shared(self, query: int, identical: int) -> tuple[np.ndarray, np.ndarray]:
        """Count the query's words in each earlier protein, and give their outermost diagonals.

        A word need not agree in more residues than the `identical` ones that are looked for.
        """
        counts, diagonals = np.zeros(query, np.int64), np.tile([2**40, -(2**40)], (query, 1))
        for seed, index in zip(_SEEDS, self.indexes, strict=True):
            own = _describe(self.texts[query], seed, 30)  # unlike paddings never agree
            _count(own, index, min(_AGREEING, identical - 3), counts, diagonals)
        return counts, diagonals

    def identical(self, query: int, target: int, low: int, high: int) -> int:
        """Count the identities of the best alignment near the diagonals from `low` to `high`."""
        first, second = self.texts[query], self.texts[target]
        return _align(first, second, low - _MARGIN, high - low + 2 * _MARGIN + 1, self.blosum)


@njit(cache=True)
def _describe(text: np.ndarray, seed: tuple[int, int, int], padding: int) -> np.ndarray:
    """Return each position's seed, left flank and right flank, packed at five bits a residue."""
    result = np.empty((3, max(len(text) - seed[2], 0)), dtype=np.int64)
    flank = np.int64(padding * _FIELDS)
    for i in range(len(text) + _FLANK + 1):  # flank holds the residues just before i
        if i < result.shape[1]:
            result[0, i] = np.int64(text[i]) << 10 | text[i + seed[1]] << 5 | text[i + seed[2]]
            result[1, i] = flank
        if i > seed[2] + _FLANK:
            result[2, i - seed[2] - _FLANK - 1] = flank
        flank = flank >> 5 | (np.int64(text[i]) if i < len(text) else padding) << 5 * (_FLANK - 1)
    return result


@njit(cache=True)
def _agreement(left: int, right: int) -> int:
    """Count the five-bit fields that are zero in two integers."""
    low, high = 15 * _FIELDS, 16 * _FIELDS
    differing = (((((left & low) + low) | left) & high) >> 4) + (
        ((((right & low) + low) | right) & high) >> 4
    )
    return 2 * _FLANK - ((differing * _FIELDS >> 5 * (_FLANK - 1)) & 31)


@njit(cache=True)
def _count(
    own: np.ndarray, index: tuple, agreeing: int, counts: np.ndarray, diagonals: np.ndarray
) -> None:
    starts, owners, places, lefts, rights = index
    for i in range(own.shape[1]):
        seed, left, right, last = own[0, i], own[1, i], own[2, i], -1
        for start in range(starts[seed], starts[seed + 1], 64):
            stop, best = min(start + 64, starts[seed + 1]), 0
            if owners[start] >= len(counts):
                break
            for at in range(np.uint64(start), np.uint64(stop)):  # a fast pass with no branch
                best = max(best, _agreement(lefts[at] ^ left, rights[at] ^ right))
            for k in range(start, stop if best >= agreeing else start):
                p = owners[k]
                if p < len(counts) and _agreement(lefts[k] ^ left, rights[k] ^ right) >= agreeing:
                    counts[p] += p != last
                    diagonals[p, 0] = min(diagonals[p, 0], places[k] - i)
                    diagonals[p, 1] = max(diagonals[p, 1], places[k] - i)
                    last = p


@njit(cache=True)
def _align(query: np.ndarray, target: np.ndarray, low: int, band: int, blosum: np.ndarray) -> int:
    """Gotoh's recursion on `band` diagonals from `low` on, with free gaps at the ends."""
    point = 1 << 32  # A cell holds score * point + identities, so ties go to more identities.
    never = -(1 << 60)
    cells, down = np.zeros(band + 1, dtype=np.int64), np.full(band + 1, never)
    cells[band], best = never, never
    for i, residue in enumerate(query):
        across, start, stop = never, max(0, -i - low), min(band, len(target) - i - low)
        for k in range(start, stop):
            at, above, other = np.uint64(k), np.uint64(k + 1), target[np.uint64(i + low + k)]
            down[at] = max(down[above] - _GAP_EXTEND * point, cells[above] - _GAP_OPEN * point)
            cell = max(cells[at] + blosum[residue, other] * point + (residue == other), down[at])
            cells[at] = max(cell, across)
            across = max(across - _GAP_EXTEND * point, cell - _GAP_OPEN * point)
            if i == len(query) - 1 or i + low + k == len(target) - 1:
                best = max(best, cells[at])
    return best % point
