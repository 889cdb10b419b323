"""What a sequence suggests about a protein's kind and place, and which sequences are related."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.ndimage import uniform_filter1d

from ppilib.interactions.sequences.encoding import AMINO_ACIDS, Proteome
from ppilib.loops import progress


def _among(letters: str) -> np.ndarray:
    return np.array([letter in letters for letter in AMINO_ACIDS], dtype=float)


#: Kyte and Doolittle's hydropathy, in the order of AMINO_ACIDS.
HYDROPATHY = np.array([
    1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8,
    1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3,
])  # fmt: skip
#: Each row gives every residue a number, and so turns a sequence into a track of numbers.
_SCALES = np.array([
    HYDROPATHY,
    _among("KR") - _among("DE"),  # net charge
    _among("KRDE"),  # any charge
    _among("PESQKG") - _among("WFYILVC"),  # a taste for disorder
    _among("AELMQKR") - _among("PG"),  # a taste for helices
    *map(_among, ["P", "S", "G", "Q", "C", "A", "FWY", "H", "TN"]),
])  # fmt: skip
_SPACED_WORDS = ((0, 1, 2, 3, 4), (0, 1, 3, 4, 7), (0, 2, 3, 5, 6))
_MOST_RELATIVES = 10


def sequence_profiles(proteome: Proteome) -> list[np.ndarray]:
    """Return four blocks of features, each with one row per protein (:ref:`chapter-14`).

    They describe its composition, its windows, its stretches and its ends.
    """
    blocks: list[list] = [[], [], [], []]
    for x in progress(_residues(proteome), "Profiles"):
        x = x if x.size else np.zeros(1, int)
        tracks = _SCALES.take(x, axis=1)
        means = uniform_filter1d(tracks, 19)  # 19 residues span a membrane
        shares = np.bincount(x, minlength=20) / len(x)
        quantiles = (np.array([0, 0.1, 0.5, 0.9, 1]) * (len(x) - 1)).astype(int)
        blocks[0].append(np.sqrt(shares))
        blocks[1].append(np.sort(means)[:, quantiles].ravel())
        blocks[2].append(_stretches(tracks, means[0], shares))
        blocks[3].append(_ends(x, tracks))
    return [np.array(block) for block in blocks]


def _residues(proteome: Proteome) -> list[np.ndarray]:
    standard = proteome.standard()
    return np.split(standard.residues.astype(np.int32), standard.starts[1:-1])


def _stretches(tracks: np.ndarray, hydropathy: np.ndarray, shares: np.ndarray) -> list[float]:
    """Measure the oily, uncharged, floppy and charged parts of a sequence."""
    length = len(hydropathy)
    # The thresholds lie between attainable window means, so that rounding cannot tip them.
    membrane, floppy = hydropathy > 1.602, uniform_filter1d(tracks[3], 51) > 0.15
    crossings = np.count_nonzero(membrane[1:] > membrane[:-1]) + membrane[0]
    uncharged = np.diff(np.concatenate([[0], np.flatnonzero(tracks[2]), [length]]))
    oil, charge = uniform_filter1d(tracks[:2], 9)
    return [
        hydropathy[:35].max(), hydropathy[min(40, length - 1) :].max(), hydropathy[-30:].max(),
        np.log1p(crossings), np.sqrt(membrane.mean()),
        np.log(uncharged.max()), np.log1p((uncharged > 18).sum()),
        floppy.mean(), np.log1p(floppy.sum()), np.log1p(length - floppy.sum()),
        oil.max(), charge.max(), charge.min(),
        np.log(length), np.log(shares @ shares), *(_SCALES[:4] @ shares),
    ]  # fmt: skip


def _ends(x: np.ndarray, tracks: np.ndarray) -> list[float]:
    """Measure the ends, which hold the signals that send a protein to its place in the cell."""
    acids = np.append(np.flatnonzero(tracks[1] < 0), [len(x), len(x)])
    charges = np.concatenate([[0], np.flatnonzero(tracks[2]), [len(x)]])
    start = np.bincount(x[:30], minlength=20) / len(x[:30])
    return [
        # A signal for export is oily and uncharged.
        uniform_filter1d(tracks[0, :40], 9)[:30].max(),
        np.log1p(np.diff(charges)[charges[:-1] < 30].max()),
        # One for the mitochondria has arginines and leucines, and no acids.
        *np.sqrt([start @ _among("R"), start @ _among("L")]), *np.log1p(acids[:2]),
        *tracks[:4, :30].mean(axis=1), *tracks[:5, :60].mean(axis=1),
        *tracks[:5, -40:].mean(axis=1),
        # The second residue decides how the start is trimmed and modified.
        *tracks[[1, 6, 7, 10], min(1, len(x) - 1)],
    ]  # fmt: skip


class ProfileScaler:
    """Turn blocks of features into z-scores by a reference, with one total variance a block."""

    def __init__(self, reference: Sequence[np.ndarray]) -> None:
        columns = np.hstack(reference)
        self.mean, spread = columns.mean(axis=0), columns.std(axis=0)
        self.spread = np.where(spread > 1e-9 * np.abs(columns).max(axis=0), spread, 1)
        widths = np.array([block.shape[1] for block in reference])
        self.weight = np.repeat(widths * len(widths), widths) ** -0.5
        distances = np.linalg.norm(self._z_scores(reference) * self.weight, axis=1)
        self.radius = np.quantile(distances, 0.99) + 1e-9

    def _z_scores(self, blocks: Sequence[np.ndarray]) -> np.ndarray:
        return (np.hstack(blocks) - self.mean) / self.spread

    def transform(self, blocks: Sequence[np.ndarray]) -> np.ndarray:
        """Return φ, with rows of about length 1. No z-score counts for more than 4."""
        return np.clip(self._z_scores(blocks), -4, 4) * self.weight

    def familiarity(self, blocks: Sequence[np.ndarray]) -> np.ndarray:
        """Return 1 within the radius that holds 99% of the reference, and 0 beyond twice that."""
        distances = np.linalg.norm(self._z_scores(blocks) * self.weight, axis=1)
        return np.clip(2 - distances / self.radius, 0, 1)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Scale the rows so that their inner products are cosines. Rows of zeros stay."""
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)


def relatives(proteome: Proteome, n_lenders: int, first: int = 0) -> sparse.csr_array:
    """Return R, from row `first` on: how much each protein borrows from each of the first ones.

    A protein's relatives are the ten that share the most words with it beyond chance. If the
    excess is z > 3 standard deviations, the link weighs ln²(z/3). A row is divided by 1 plus its
    sum, so that weak links stay weak.
    """
    words = [_words(x) for x in _residues(proteome)]
    columns, starts = np.concatenate(words), np.cumsum([0, *map(len, words)])
    shape = len(words), len(_SPACED_WORDS) * 20**5
    has = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
    held_by = has[:n_lenders].T.tocsr()
    # The words that a protein shares with all other lenders together.
    totals = has @ np.diff(held_by.indptr).astype(np.float32) + 1.0
    totals[:n_lenders] -= np.diff(starts)[:n_lenders]
    shares, links = totals[:n_lenders] / totals[:n_lenders].sum(), []
    for start in progress(range(first, len(words), 256), "Relatives"):
        block = slice(start, start + 256)
        expected = np.outer(totals[block], shares)
        z = ((has[block] @ held_by).toarray() - expected) / np.sqrt(expected + 2)
        np.fill_diagonal(z[:, start:], 0)
        best = np.argsort(np.where(z > 3, -z, 0), kind="stable")[:, :_MOST_RELATIVES]
        weights = np.log(np.maximum(np.take_along_axis(z, best, axis=1), 3) / 3) ** 2
        weights /= 1 + weights.sum(axis=1, keepdims=True)
        row, rank = np.nonzero(weights)
        links.append(sparse.csr_array((weights[row, rank], (row, best[row, rank])), z.shape))
    return sparse.vstack(links, format="csr")


def _words(x: np.ndarray) -> np.ndarray:
    """Number the distinct words of five residues that each spacing reads from a sequence."""
    starts, digits = np.arange(max(len(x) - 7, 0))[:, None], 20 ** np.arange(5)
    words = [x[starts + spacing] @ digits + k * 20**5 for k, spacing in enumerate(_SPACED_WORDS)]
    ordered = np.sort(np.concatenate(words))
    return ordered[np.diff(ordered, prepend=-1) > 0].astype(np.int32)
