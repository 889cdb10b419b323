"""Random, balanced and mixed samples of the pairs that are not known to interact."""

import math

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_choice, require_count, require_within
from ppilib.errors import InputError
from ppilib.interactions.evaluation.balancing import balanced_sample
from ppilib.interactions.numbering import (
    distinct_numbers,
    numbered_pairs,
    numbers_outside,
)
from ppilib.pairs import Pairs, as_pairs, encode_pairs, locate, occurrences, pair_table


def sample_negatives(
    positives: Pairs,
    method: str = "balanced",
    *,
    size: int | None = None,
    seed: int | np.random.Generator = 0,
    balanced_share: float = 0.5,
    exclude: Pairs = (),
) -> pd.DataFrame:
    """Draw negative pairs among the positives' proteins (:ref:`chapter-12`).

    A sample never holds a positive in either order, a self pair or a repeat.

    Parameters
    ----------
    positives : pairs
        The interacting pairs. Rows count as given, so a repeated row counts again and a self pair
        counts twice for its protein. If there is a ``label`` column, it must hold only ones.
    method : {"balanced", "random", "mixed"}
        A *random* sample is uniform: use it to test. In a *balanced* sample each protein occurs
        exactly as often as among the positives: use it to train a model that must not lean on
        hubs, and draw it only after the test pairs are set aside. A *mixed* sample is part of a
        balanced one, filled up at random.
    size : int, optional
        The number of pairs, by default ``len(positives)``. A balanced sample needs a multiple of
        that; a mixed one takes its part from a balanced sample of the next multiple.
    seed : int or numpy.random.Generator
    balanced_share : float
        The part of a mixed sample that is taken from a balanced one.
    exclude : pairs
        Further pairs that must not be drawn, such as those of a test set.

    Returns
    -------
    pandas.DataFrame
        Columns a and b, in random order.

    Raises
    ------
    InputError
        If no such sample exists. The message says why. Among more than 200 proteins the search for
        a balanced sample is not exhaustive, and the message may say only that none was found.

    Examples
    --------
    >>> ring = [("A", "B"), ("B", "C"), ("C", "D"), ("D", "E"), ("E", "A")]
    >>> sorted(sample_negatives(ring, "balanced").sum(axis=1))
    ['AC', 'AD', 'BD', 'BE', 'CE']
    """
    share = share_of(method, balanced_share)
    proteins, ends = encode_positives(positives)
    size = len(ends) if size is None else size
    require_count("size", size, 0)
    others = proteins.get_indexer(as_pairs(exclude).ravel()).reshape(-1, 2)
    known = np.vstack([ends, others[(others >= 0).all(axis=1)]])
    banned = distinct_numbers(known)
    rng = as_generator(seed)
    drawn = draw_negatives(proteins, ends, banned, size=size, share=share, rng=rng)
    return pair_table(proteins, numbered_pairs(drawn))


def subset_similarity(negatives: Pairs, positives: Pairs) -> float:
    """Correlate how often each protein occurs in a sample and among all negative pairs.

    This is Park and Marcotte's measure, :eq:`eq-subset-similarity`. It is NaN if either count is
    the same for all proteins.

    Examples
    --------
    >>> positives = [("A", "B"), ("A", "C"), ("D", "E"), ("F", "G")]
    >>> round(subset_similarity(sample_negatives(positives, "balanced"), positives), 6)
    -1.0
    """
    proteins, ends = encode_positives(positives)
    n = len(proteins)
    d = occurrences(numbered_pairs(distinct_numbers(ends)), n)
    c = occurrences(locate(proteins, as_pairs(negatives), "the positives"), n)
    if np.ptp(d) == 0 or np.ptp(c) == 0:
        return float("nan")
    return float(np.corrcoef(c, n - 1 - d)[0, 1])


def encode_positives(positives: Pairs) -> tuple[pd.Index, np.ndarray]:
    """Like `encode_pairs`, but refuse an empty table and one that holds labeled negatives."""
    if "label" in getattr(positives, "columns", ()) and (positives["label"] != 1).any():
        raise InputError("the positives include other labels than 1: pass pairs[pairs.label == 1]")
    proteins, ends = encode_pairs(positives)
    if len(ends) == 0:
        raise InputError("there are no positive pairs")
    return proteins, ends


def share_of(method: str, balanced_share: float) -> float:
    """Return the part of a sample that the method takes from a balanced one."""
    shares = {"random": 0.0, "balanced": 1.0, "mixed": balanced_share}
    require_choice("the sampling method", method, shares)
    require_within("balanced_share", balanced_share, 0, 1)
    return shares[method]


def draw_negatives(
    proteins: pd.Index,
    positives: np.ndarray,
    banned: np.ndarray,
    *,
    size: int,
    share: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the numbers of `size` pairs that are not among the sorted `banned` numbers."""
    n = len(proteins)
    available = n * (n - 1) // 2 - len(banned)
    if size > available:
        raise InputError(f"{size:,} negatives are needed, but {n:,} proteins leave {available:,}")
    kept = np.empty(0, np.int64)
    if share > 0:
        if share == 1 and size % len(positives):
            raise InputError(
                f"exact balance needs a size that is a multiple of the {len(positives):,} "
                f"positives, not {size:,}"
            )
        c = occurrences(positives, n) * math.ceil(size / len(positives))
        kept = rng.permutation(balanced_sample(proteins, c, banned, rng))[: round(share * size)]
        if len(kept) == size:
            return kept
        banned = np.sort(np.r_[banned, kept])
    # The rest is a random sample: different ranks among the pairs that are still allowed.
    ranks = rng.choice(available - len(kept), size - len(kept), replace=False)
    return rng.permutation(np.r_[kept, numbers_outside(banned, ranks)])
