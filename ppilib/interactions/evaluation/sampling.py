"""Random, balanced and mixed samples of the pairs that are not known to interact."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy import optimize, sparse

from ppilib.checks import as_generator, require_count, require_within
from ppilib.errors import InputError, some
from ppilib.interactions.numbering import (
    distinct_numbers,
    numbered_pairs,
    numbers_outside,
    pair_numbers,
)
from ppilib.pairs import Pairs, as_pairs, encode_pairs, locate, occurrences, pair_table

#: The most candidate pairs for which a stalled balanced sample is settled by integer programming.
EXACT_LIMIT = 20_000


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
    distinct = numbered_pairs(distinct_numbers(ends))
    in_population = n - 1 - occurrences(distinct, n)
    in_sample = occurrences(locate(proteins, as_pairs(negatives), "the positives"), n)
    if np.ptp(in_population) == 0 or np.ptp(in_sample) == 0:
        return float("nan")
    return float(np.corrcoef(in_sample, in_population)[0, 1])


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
    if method not in shares:
        raise InputError(f"the sampling method must be one of {some(shares)}, not {method!r}")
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
        wanted = occurrences(positives, n) * math.ceil(size / len(positives))
        kept = rng.permutation(_balanced(proteins, wanted, banned, rng))[: round(share * size)]
        if len(kept) == size:
            return kept
        banned = np.sort(np.r_[banned, kept])
    ranks = rng.choice(available - len(kept), size - len(kept), replace=False)
    return rng.permutation(np.r_[kept, numbers_outside(banned, ranks)])


def _balanced(
    proteins: pd.Index, wanted: np.ndarray, banned: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    n = len(proteins)
    _require_partners(proteins, wanted, numbered_pairs(banned))
    ends = rng.permutation(np.repeat(np.arange(n), wanted)).reshape(-1, 2)
    if _repair(ends, banned, rng):
        return pair_numbers(ends)

    hubs = some(proteins[np.argsort(-wanted, kind="stable")[:3]])
    why = f"hubs such as {hubs} compete for too few partners. Drop them, or sample at random."
    used = np.count_nonzero(wanted)
    if used * (used - 1) // 2 > EXACT_LIMIT:
        raise InputError(f"no balanced sample was found: {why}")
    candidates = np.flatnonzero(wanted)[numbered_pairs(np.arange(used * (used - 1) // 2))]
    candidates = rng.permutation(candidates[~np.isin(pair_numbers(candidates), banned)])
    m = len(candidates)
    incidence = sparse.csr_array(
        (np.ones(2 * m), (candidates.ravel(), np.arange(2 * m) // 2)), shape=(n, m)
    )
    balance = optimize.LinearConstraint(incidence, wanted, wanted)
    found = m and optimize.milp(np.zeros(m), integrality=1, bounds=(0, 1), constraints=balance)
    if not (found and found.success):
        raise InputError(f"no balanced sample exists: {why}")
    return pair_numbers(candidates[found.x > 0.5])


def _require_partners(proteins: pd.Index, wanted: np.ndarray, banned: np.ndarray) -> None:
    """Refuse if one protein, or the k largest hubs together, cannot get enough partners."""
    n, order = len(proteins), np.argsort(-wanted, kind="stable")
    k, degrees = np.arange(1, n + 1), wanted[order]
    banned_inside = np.bincount(np.argsort(order)[banned].max(axis=1), minlength=n).cumsum()
    # Hubs may pair with each other, and each other protein with at most k of them.
    plenty = np.maximum(k, np.searchsorted(-degrees, -k, side="right"))
    outside = k * (plenty - k) + degrees.sum() - degrees.cumsum()[plenty - 1]
    needs = np.r_[wanted, degrees.cumsum()]
    offers = np.r_[n - 1 - occurrences(banned, n), k * (k - 1) - 2 * banned_inside + outside]
    for i in np.flatnonzero(needs > offers)[:1]:
        hubs = proteins[[i]] if i < n else proteins[order[: i - n + 1]]
        raise InputError(
            f"no balanced sample exists: {some(hubs, 3)} would need {needs[i]:,} negative "
            f"partners, but at most {offers[i]:,} are left. Drop such hubs, or sample at random."
        )


def _repair(ends: np.ndarray, banned: np.ndarray, rng: np.random.Generator) -> bool:
    """Exchange ends between pairs, which keeps the balance, until no pair is faulty."""
    numbers = np.where(ends[:, 0] == ends[:, 1], -1, pair_numbers(ends))
    forbidden, copies = {-1, *banned.tolist()}, Counter(numbers.tolist())

    def change(a: int, b: int, step: int) -> bool:
        """Add or remove one copy of a pair, and tell if it is a self pair, banned or a repeat."""
        number = -1 if a == b else max(a, b) * (max(a, b) - 1) // 2 + min(a, b)
        copies[number] += step
        return number in forbidden or copies[number] > (step > 0)

    faulty = [i for i, k in enumerate(numbers.tolist()) if k in forbidden or copies[k] > 1]
    stalled = 0
    while faulty and stalled < 20 * len(ends) + 10_000:
        i, (j, side) = faulty[-1], divmod(int(rng.random() * ends.size), 2)
        a, b, c, d = ends.item(i, 0), ends.item(i, 1), ends.item(j, side), ends.item(j, 1 - side)
        if not change(a, b, -1):  # an earlier exchange has cured it
            change(a, b, 1)
            faulty.pop()
            continue
        stalled += 1
        if i == j:
            change(a, b, 1)
            continue
        before = 1 + change(c, d, -1)
        first, second = change(a, c, 1), change(b, d, 1)
        if first + second > before:  # an exchange that only moves the fault may lead somewhere
            for p, q, step in ((a, c, -1), (b, d, -1), (a, b, 1), (c, d, 1)):
                change(p, q, step)
            continue
        ends[i, 1], ends[j, side], ends[j, 1 - side] = c, d, b
        if second:
            faulty.append(j)
        if first + second < before:
            stalled = 0
    return not faulty
