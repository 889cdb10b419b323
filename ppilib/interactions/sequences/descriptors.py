"""Vectors of fixed length that describe a sequence: the inputs of M1, M2 and M3.

Each function deletes B, Z and X, and returns one row per protein in the order of `sequences`.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ppilib.checks import require_count
from ppilib.interactions.sequences.encoding import AMINO_ACIDS, Proteome, encode, require_length

TRIAD_CLASSES = ("AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C")

#: Hydrophobicity, hydrophilicity, side-chain volume, polarity, polarizability, solvent-accessible
#: surface area and net charge index: the scales of Guo et al. 2008.
RESIDUE_SCALES = {
    "A": (0.62, -0.5, 27.5, 8.1, 0.046, 1.181, 0.007187),
    "C": (0.29, -1, 44.6, 5.5, 0.128, 1.461, -0.03661),
    "D": (-0.9, 3, 40, 13, 0.105, 1.587, -0.02382),
    "E": (-0.74, 3, 62, 12.3, 0.151, 1.862, 0.006802),
    "F": (1.19, -2.5, 115.5, 5.2, 0.29, 2.228, 0.037552),
    "G": (0.48, 0, 0, 9, 0, 0.881, 0.179052),
    "H": (-0.4, -0.5, 79, 10.4, 0.23, 2.025, -0.01069),
    "I": (1.38, -1.8, 93.5, 5.2, 0.186, 1.81, 0.021631),
    "K": (-1.5, 3, 100, 11.3, 0.219, 2.258, 0.017708),
    "L": (1.06, -1.8, 93.5, 4.9, 0.186, 1.931, 0.051672),
    "M": (0.64, -1.3, 94.1, 5.7, 0.221, 2.034, 0.002683),
    "N": (-0.78, 0.2, 58.7, 11.6, 0.134, 1.655, 0.005392),
    "P": (0.12, 0, 41.9, 8, 0.131, 1.468, 0.239531),
    "Q": (-0.85, 0.2, 80.7, 10.5, 0.18, 1.932, 0.049211),
    "R": (-2.53, 3, 105, 10.5, 0.291, 2.56, 0.043587),
    "S": (-0.18, 0.3, 29.3, 9.2, 0.062, 1.298, 0.004627),
    "T": (-0.05, -0.4, 51.3, 8.6, 0.108, 1.525, 0.003352),
    "V": (1.08, -1.5, 71.5, 5.9, 0.14, 1.645, 0.057004),
    "W": (0.81, -3.4, 145.5, 5.4, 0.409, 2.663, 0.037977),
    "Y": (0.26, -2.3, 117.3, 6.2, 0.298, 2.368, 0.023599),
}


def signature_counts(sequences: Mapping[str, str] | Proteome) -> sparse.csr_array:
    """Count each signature, a residue with its two neighbors in either order.

    These are the vectors of :eq:`eq-signature-kernel`. The 4,200 columns run over the 20 central
    residues and, within each, over the 210 unordered pairs of neighbors. B, Z and X are deleted,
    and a sequence must keep three residues.

    Examples
    --------
    >>> signature_counts({"P1": "ACDCA"}).data  # ACD and DCA are one signature; CDC is another
    array([2., 1.])
    """
    proteome = _standard(sequences, 3, "the signature product")
    protein, before, center, after = _triples(proteome)
    neighbors = np.zeros((20, 20), dtype=np.int32)
    neighbors[np.triu_indices(20)] = np.arange(210)  # (0, 0), (0, 1), ..., (19, 19)
    signature = 210 * center + neighbors[np.minimum(before, after), np.maximum(before, after)]
    shape = len(proteome.names), 4200
    # The ones that fall into the same cell add up to its count.
    return sparse.csr_array((np.ones(len(protein)), (protein, signature)), shape=shape)


def conjoint_triads(sequences: Mapping[str, str] | Proteome) -> np.ndarray:
    """Return the 343 scaled counts of :eq:`eq-conjoint-triad`.

    Three residues in a row, of classes a, b and c in `TRIAD_CLASSES`, count in column 49a + 7b + c.
    B, Z and X are deleted, and a sequence must keep three residues.

    Examples
    --------
    >>> conjoint_triads({"P1": "AGVAI"})[0, :3]
    array([1. , 0.5, 0. ])
    """
    proteome = _standard(sequences, 3, "the conjoint triad")
    class_of = {letter: c for c, letters in enumerate(TRIAD_CLASSES) for letter in letters}
    classes = np.array([class_of[letter] for letter in AMINO_ACIDS])
    protein, a, b, c = _triples(proteome)
    triad = 49 * classes[a] + 7 * classes[b] + classes[c]
    nu = np.bincount(343 * protein + triad, minlength=343 * len(proteome.names)).reshape(-1, 343)
    return (nu - nu.min(axis=1, keepdims=True)) / nu.max(axis=1, keepdims=True)


def auto_covariance(sequences: Mapping[str, str] | Proteome, *, lags: int = 30) -> np.ndarray:
    """Return the auto-covariances of :eq:`eq-auto-covariance`, for seven scales at each lag.

    Scale s at lag ℓ is column ``s * lags + ℓ - 1``. Each scale of `RESIDUE_SCALES` is standardized
    over the 20 residues; the columns of the result are not standardized. B, Z and X are deleted,
    and a sequence must keep more than `lags` residues.

    Examples
    --------
    >>> auto_covariance({"P1": "IKIKIK"}, lags=2)[0, :2].round(2)  # hydrophobicity alternates
    array([-2.18,  2.18])
    """
    require_count("lags", lags)
    proteome = _standard(sequences, lags + 1, "auto-covariance")
    scales = np.array([RESIDUE_SCALES[letter] for letter in AMINO_ACIDS])
    standardized = (scales - scales.mean(axis=0)) / scales.std(axis=0)
    result = np.empty((len(proteome.names), 7 * lags))
    for p, (start, stop) in enumerate(pairwise(proteome.starts)):
        z, L = standardized.T.take(proteome.residues[start:stop], axis=1), stop - start
        z -= z.mean(axis=1, keepdims=True)  # a row for each scale s
        # later[s, ℓ - 1, i] is z[s, i + ℓ], or 0 beyond the end.
        later = sliding_window_view(np.hstack([z[:, 1:], np.zeros((7, lags))]), L, axis=1)
        result[p] = np.ravel(np.einsum("si,sli->sl", z, later) / (L - np.arange(1, lags + 1)))
    return result


def _standard(sequences: Mapping[str, str] | Proteome, shortest: int, method: str) -> Proteome:
    proteome = encode(sequences).standard()
    require_length(proteome.names, proteome.lengths, shortest, method)
    return proteome


def _triples(proteome: Proteome) -> tuple[np.ndarray, ...]:
    """List every three residues in a row: their protein, the first, the second and the third."""
    protein = np.repeat(np.arange(len(proteome.names)), proteome.lengths)
    i, residues = np.flatnonzero(protein[:-2] == protein[2:]), proteome.residues.astype(np.int32)
    return protein[i], residues[i], residues[i + 1], residues[i + 2]
