"""Generated sequences and interactions, in which hubs and planted motifs are the only signals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count, require_within
from ppilib.errors import InputError
from ppilib.pairs import pair_keys

_LETTERS = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", dtype=np.uint8)
_MOTIF_LENGTH = 24


@dataclass(frozen=True)
class PlantedMotifs:
    """What `make_planted_motifs` returns.

    Attributes
    ----------
    sequences : dict
        The sequence of each protein.
    positives : pandas.DataFrame
        The interactions, as columns a and b, each once and without self pairs.
    motifs : list of str
        Motif 0 binds motif 1, motif 2 binds motif 3, and so on.
    truth : pandas.DataFrame
        For each protein, the ``motif`` that it carries, its ``start`` in the sequence, and the
        protein's ``propensity`` to interact.

    Examples
    --------
    >>> make_planted_motifs(40).truth.columns.tolist()
    ['motif', 'start', 'propensity']
    """

    sequences: dict[str, str]
    positives: pd.DataFrame
    motifs: list[str]
    truth: pd.DataFrame


def make_planted_motifs(
    n_proteins: int = 300,
    n_interactions: int | None = None,
    *,
    n_motif_pairs: int = 5,
    motif_share: float = 0.7,
    hubbiness: float = 1.0,
    mutation_rate: float = 0.1,
    lengths: tuple[int, int] = (80, 160),
    seed: int | np.random.Generator | None = 0,
) -> PlantedMotifs:
    """Generate random sequences that each carry one motif, and interactions among them.

    Both ends of an interaction are drawn in proportion to their propensities, which the sequences
    do not reveal. A protein may end up with no interaction. See :ref:`chapter-11`.

    Parameters
    ----------
    n_proteins, n_interactions : int
        By default there are three interactions per protein.
    n_motif_pairs : int
        The number of pairs of motifs that bind each other. A motif has 24 residues.
    motif_share : float
        The chance that a draw is confined to proteins whose motifs bind. With 0, sequences say
        nothing about interactions.
    hubbiness : float
        The standard deviation of the logarithm of the propensities. With 0 there are no hubs.
    mutation_rate : float
        The chance that a residue in a copy of a motif is drawn afresh.
    lengths : (int, int)
        The least and the greatest length of a sequence.

    Examples
    --------
    >>> data = make_planted_motifs(40, 50, mutation_rate=0)
    >>> data.positives.shape, data.motifs[0] in data.sequences["P00"]
    ((50, 2), True)
    """
    require_count("n_proteins", n_proteins, 2)
    require_count("n_motif_pairs", n_motif_pairs, 1, n_proteins // 2)
    wanted = 3 * n_proteins if n_interactions is None else n_interactions
    require_count("n_interactions", wanted, 0, n_proteins * (n_proteins - 1) // 2)
    require_within("motif_share", motif_share, 0, 1)
    require_within("hubbiness", hubbiness, 0, 100)
    require_within("mutation_rate", mutation_rate, 0, 1)
    if np.shape(lengths) != (2,) or not _MOTIF_LENGTH <= lengths[0] <= lengths[1]:
        raise InputError(
            f"lengths must be two, rising from at least {_MOTIF_LENGTH}, not {lengths}"
        )

    rng, n_motifs = as_generator(seed), 2 * n_motif_pairs
    names = np.array([f"P{p:0{len(str(n_proteins - 1))}}" for p in range(n_proteins)])
    motifs = rng.choice(_LETTERS, (n_motifs, _MOTIF_LENGTH))
    carried = np.arange(n_proteins) % n_motifs
    sizes = rng.integers(*lengths, n_proteins, endpoint=True)
    starts = rng.integers(0, sizes - _MOTIF_LENGTH, endpoint=True)
    sequences = {}
    for name, motif, size, start in zip(names, motifs[carried], sizes, starts, strict=True):
        letters = rng.choice(_LETTERS, size)
        kept = np.flatnonzero(rng.random(_MOTIF_LENGTH) >= mutation_rate)
        letters[start + kept] = motif[kept]
        sequences[str(name)] = letters.tobytes().decode()

    propensity = rng.lognormal(0, hubbiness, n_proteins)
    ends = _draw_interactions(wanted, propensity, carried, motif_share, rng)
    return PlantedMotifs(
        sequences,
        pd.DataFrame(names[ends], columns=["a", "b"]),
        [motif.tobytes().decode() for motif in motifs],
        pd.DataFrame({"motif": carried, "start": starts, "propensity": propensity}, index=names),
    )


def _draw_interactions(
    wanted: int, propensity: np.ndarray, carried: np.ndarray, share: float, rng: np.random.Generator
) -> np.ndarray:
    n = len(propensity)

    def draw(among: np.ndarray, size: int) -> np.ndarray:
        return rng.choice(among, size, p=propensity[among] / propensity[among].sum())

    keys = np.empty(0, dtype=np.int64)
    for _ in range(100):
        ends = draw(np.arange(n), 2 * wanted).reshape(-1, 2)
        binding = np.where(rng.random(wanted) < share, carried[ends[:, 0]] ^ 1, -1)
        for motif in np.unique(binding[binding >= 0]):
            rows = np.flatnonzero(binding == motif)
            ends[rows, 1] = draw(np.flatnonzero(carried == motif), len(rows))
        keys = pd.unique(np.r_[keys, pair_keys(ends[ends[:, 0] != ends[:, 1]], n)])
        if len(keys) >= wanted:
            return np.column_stack(np.divmod(np.sort(keys[:wanted]), n))
    raise InputError(
        f"cannot draw {wanted:,} distinct interactions among {n:,} proteins: "
        "ask for fewer, or lower hubbiness or motif_share"
    )
