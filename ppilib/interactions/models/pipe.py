"""M4, PIPE2: a pair scores high if its windows resemble those of pairs known to interact."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import ndimage, sparse
from sklearn.utils.validation import check_is_fitted

from ppilib.checks import require_count
from ppilib.graphs import adjacency_matrix
from ppilib.interactions.models.sequence_model import SequenceModel
from ppilib.interactions.sequences.windows import WindowMatcher
from ppilib.pairs import renumber


class PIPE2(SequenceModel):
    """PIPE2 of Pitre et al. 2008: the share of the landscape that survives a median filter.

    The landscape is :eq:`eq-pipe-landscape`. Only positive training pairs are used, and they may
    include self pairs. Scores lie between 0 and 1. They rank pairs: `predict` only tells which are
    above 0, and that is true of many.

    A protein shorter than one window is not an error, as a short one is for the SVMs. They cannot
    compute its descriptor, whereas here it has an empty landscape, in which no cell passes: its
    pairs score 0, like any pair without evidence. This is our convention, since the authors' sample
    scores hold no protein that short. A missing or empty sequence is an error that names it.

    Windows are compared when a protein is first used. That takes under a minute for a few thousand
    proteins and grows with the square of their total length, which may reach 12 million residues.
    Clones and later runs reuse the result. No score depends on a sequence that no pair names.

    Parameters
    ----------
    sequences : mapping of name to str
        Read as by `clean_sequences`.
    window : int
        The length of a window.
    threshold : int
        Two windows match if their ungapped PAM120 score is at least this.

    Attributes
    ----------
    known_ : pandas.Index
        The proteins that have a partner in the training pairs.
    graph_ : scipy.sparse.csr_array
        G, the symmetric 0/1 matrix of their interactions.

    Examples
    --------
    >>> lock, key = "MKTAYIAKQRQISFVKSHFSRQLEE", "WDCGHNPMWYCDGNHPFWCMDGYHN"
    >>> model = PIPE2({"A": lock, "B": key, "C": lock + "W", "D": key}).fit([("A", "B")], [1])
    >>> model.decision_function([("C", "D"), ("A", "C")]).round(2)
    array([0.76, 0.  ])
    """

    needs_negatives = False

    def __init__(
        self, sequences: Mapping[str, str] | None = None, *, window: int = 20, threshold: int = 35
    ) -> None:
        self.sequences = sequences
        self.window = window
        self.threshold = threshold

    def window_matches(self, protein: str) -> pd.DataFrame:
        """Return S: whether each window of the protein (rows) matches each of `known_`."""
        check_is_fitted(self, "classes_")
        (row,) = self.store_.locate(pd.Index([str(protein)]))
        known = self.store_.locate(self.known_)
        return pd.DataFrame(self._matcher.matrix(row, known), columns=self.known_)

    def landscape(self, a: str, b: str) -> np.ndarray:
        """Return H of :eq:`eq-pipe-landscape`, windows of `a` by windows of `b`, unfiltered."""
        S_A, S_B = (sparse.csr_array(self.window_matches(p).to_numpy()) for p in (a, b))
        return (S_A @ self.graph_ @ S_B.T).toarray()

    def passing(self, a: str, b: str) -> np.ndarray:
        """Return which cells of the landscape pass the filter. Their share is the pair's score."""
        lit = (self.landscape(a, b) > 0).astype(int)
        return ndimage.convolve(lit, np.ones((3, 3)), mode="constant") >= 5

    def _prepare(self, proteins: pd.Index) -> None:
        require_count("window", self.window, most=1000)
        require_count("threshold", self.threshold, most=1000)
        super()._prepare(proteins)

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        known, positives = renumber(ends[labels])
        self.graph_ = adjacency_matrix(positives, len(known), loops=True).astype(np.int64)
        self.known_, self._settings = proteins[known], (int(self.window), int(self.threshold))
        self._matcher.runs(self.store_.locate(proteins))  # the slow step: find the matches

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        """Return ``passing(a, b).mean()`` for each pair, without building the landscapes."""
        from ppilib.interactions._fast.landscapes import share_passing

        rows, known = self.store_.locate(proteins), self.store_.locate(self.known_)
        matcher = self._matcher
        runs, sizes = matcher.runs(np.r_[rows, known]), matcher.n_windows
        return share_passing(rows[ends], runs, sizes, known=known, graph=self.graph_)

    @property
    def _matcher(self) -> WindowMatcher:
        """The matches, which clones share, and to which later proteins only add their own."""
        fitted = self.store_.original.derive(WindowMatcher, *self._settings)
        if self.store_ is self.store_.original:
            return fitted
        return WindowMatcher(self.store_.proteome, *self._settings, found=fitted.found)
