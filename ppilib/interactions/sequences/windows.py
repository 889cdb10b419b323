"""Which windows of each protein resemble a window of which other: the matrices S of PIPE2."""

import itertools

import joblib
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scoring_matrices import ScoringMatrix

from ppilib.cache import cached
from ppilib.errors import InputError
from ppilib.interactions.sequences.encoding import ALPHABET, Proteome
from ppilib.loops import progress

#: Work and memory grow with the square of the residues. The human proteome has 11 million.
MAX_RESIDUES = 12_000_000
# The residues that one job compares with all earlier ones: they fit the processor's cache.
_BLOCK = 32_768

#: Its rows and columns are in the order of ALPHABET, which is all that `shuffle` does.
PAM120 = np.array(ScoringMatrix.from_name("PAM120").shuffle(ALPHABET), dtype=np.int8)


def matching_windows(A: np.ndarray, P: np.ndarray, window: int, threshold: int) -> np.ndarray:
    """Return one column of S: whether each window of the residues A matches any window of P."""
    if min(len(A), len(P)) < window:
        return np.zeros(max(len(A) - window + 1, 0), dtype=bool)
    # Two windows cut a square from the table of all residues, and their score is its diagonal.
    squares = sliding_window_view(PAM120[np.ix_(A, P)], (window, window))
    return (np.trace(squares, axis1=2, axis2=3) >= threshold).any(axis=1)


class WindowMatcher:
    """`matching_windows` for a whole proteome: compiled, run when first asked for, and kept."""

    def __init__(
        self, proteome: Proteome, window: int, threshold: int, *, found: tuple | None = None
    ) -> None:
        self.proteome, self.settings = proteome, (window, threshold)
        self.n_windows = np.maximum(proteome.lengths - window + 1, 0)
        #: The proteins that have been compared with each other, and their runs.
        self.found = found or (np.empty(0, dtype=np.int64), np.empty((0, 4), dtype=np.int32))

    def matrix(self, a: int, columns: np.ndarray) -> np.ndarray:
        """Return S: whether each window of protein a matches any window of each of `columns`."""
        runs = self.runs(np.r_[a, columns])
        S = np.zeros((self.n_windows[a], len(self.n_windows)), dtype=bool)
        for _, p, first, count in runs[runs[:, 0] == a]:
            S[first : first + count, p] = True
        return S[:, columns]

    def runs(self, proteins: np.ndarray) -> np.ndarray:
        """Return the matrices S, at least among these proteins, as runs of ones down a column.

        A row (a, p, first, count) says that `count` windows of protein a, from window `first` on,
        all match protein p. Rows are sorted by a and then by count.
        """
        done, runs = self.found
        new, lengths = np.setdiff1d(proteins, done), self.proteome.lengths
        if new.size == 0:
            return runs
        size = lengths[done].sum() + lengths[new].sum()
        if size > MAX_RESIDUES:
            raise InputError(
                f"PIPE2 compares every window with every other, and takes proteins of at most "
                f"{MAX_RESIDUES:,} residues in all, not {size:,}"
            )
        if 2 * lengths[done].sum() < lengths.sum() <= min(2 * size, MAX_RESIDUES):
            # Past half the proteome, do it all: then every large subset shares one cached result.
            done, runs, new = done[:0], runs[:0], np.arange(len(lengths))
        order = np.r_[done, new]
        part = self.proteome.subset(self.proteome.names[order])
        compare = cached(_compare) if lengths[new].sum() > 100_000 else _compare
        added = compare(part.residues, part.starts, len(done), *self.settings)
        added[:, :2] = order[added[:, :2]]
        runs = np.concatenate([runs, added])
        # One key, with a in its upper 32 bits, sorts by a and then by count.
        runs = runs[np.argsort(runs[:, 0].astype(np.int64) << 32 | runs[:, 3], kind="stable")]
        self.found = order, runs
        return runs


def _compare(
    residues: np.ndarray, starts: np.ndarray, n_done: int, window: int, threshold: int
) -> np.ndarray:
    """Compare all proteins, except the first `n_done` with each other."""
    from ppilib.interactions._fast.windows import scan

    marks = np.arange(starts[n_done], len(residues), _BLOCK)
    cuts = np.unique(np.r_[n_done, np.searchsorted(starts, marks[1:]), len(starts) - 1])
    jobs = joblib.Parallel(-1 if len(cuts) > 2 else 1, prefer="threads", return_as="generator")(
        joblib.delayed(scan)(residues, starts[: stop + 1], first, PAM120, window, threshold)
        for first, stop in itertools.pairwise(cuts)
    )
    return np.concatenate(list(progress(jobs, "Matching windows", len(cuts) - 1)))
