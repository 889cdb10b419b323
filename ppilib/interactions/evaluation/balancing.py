"""A sample in which each protein i occurs exactly c_i times (chapter 12)."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import optimize, sparse

from ppilib.errors import InputError, some
from ppilib.interactions.numbering import numbered_pairs, pair_numbers
from ppilib.pairs import occurrences

#: The most candidate pairs for which a stalled sample is settled by an integer program.
EXACT_LIMIT = 20_000
_SELF_PAIR = -1
_ADVICE = "Drop such hubs, or sample at random."


def balanced_sample(
    proteins: pd.Index, c: np.ndarray, banned: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return the numbers of pairs with these counts, none of them among the `banned` numbers."""
    for hubs, most in _most_partners(c, numbered_pairs(banned)):
        if (needed := c[hubs].sum()) > most:
            raise InputError(
                f"no balanced sample exists: {some(proteins[hubs], 3)} would need {needed:,} "
                f"negative partners, but at most {most:,} are left. {_ADVICE}"
            )
    ends = rng.permutation(np.repeat(np.arange(len(c)), c)).reshape(-1, 2)
    if repair(ends, banned, rng):
        return pair_numbers(ends)

    largest = some(proteins[np.argsort(-c, kind="stable")[:3]])
    why = f"hubs such as {largest} compete for too few partners. {_ADVICE}"
    if math.comb(np.count_nonzero(c), 2) > EXACT_LIMIT:
        raise InputError(f"no balanced sample was found: {why}")
    if (sample := integer_program(c, banned, rng)) is None:
        raise InputError(f"no balanced sample exists: {why}")
    return sample


def repair(ends: np.ndarray, banned: np.ndarray, rng: np.random.Generator) -> bool:
    """Exchange ends between pairs until none is faulty, and tell whether that was reached."""
    sample, stalled = _Sample(ends, banned), 0
    faulty = [t for t, q in enumerate(sample.at_start) if sample.is_faulty(q)]
    # Give up after many tries in a row that leave no fewer faults.
    while faulty and stalled < 20 * len(ends) + 10_000:
        # Take a faulty pair (A, B), and any pair (C, D) either way round.
        t, (other, side) = faulty[-1], divmod(int(rng.random() * ends.size), 2)
        A, B = ends.item(t, 0), ends.item(t, 1)
        C, D = ends.item(other, side), ends.item(other, 1 - side)
        if not sample.is_faulty(_number(A, B)):  # an earlier exchange has cured it
            faulty.pop()
            continue
        stalled += 1
        if other == t:
            continue
        cured, made = sample.remove((A, B), (C, D)), sample.add((A, C), (B, D))
        if made > cured:  # An exchange that only moves a fault is kept: it may lead somewhere.
            sample.remove((A, C), (B, D))
            sample.add((A, B), (C, D))
            continue
        ends[t, 1], ends[other, side], ends[other, 1 - side] = C, D, B
        if sample.is_faulty(_number(B, D)):
            faulty.append(other)
        if made < cured:
            stalled = 0
    return not faulty


def integer_program(
    c: np.ndarray, banned: np.ndarray, rng: np.random.Generator
) -> np.ndarray | None:
    """Choose 0 or 1 for each negative so that the counts are c. Return None if nothing does."""
    used = np.flatnonzero(c)
    negatives = used[numbered_pairs(np.arange(math.comb(len(used), 2)))]
    negatives = rng.permutation(negatives[~np.isin(pair_numbers(negatives), banned)])
    if len(negatives) == 0:
        return None
    places = negatives.ravel(), np.arange(len(negatives)).repeat(2)
    holds = sparse.csr_array((np.ones(negatives.size), places), shape=(len(c), len(negatives)))
    balance, no_cost = optimize.LinearConstraint(holds, c, c), np.zeros(len(negatives))
    found = optimize.milp(no_cost, integrality=1, bounds=(0, 1), constraints=balance)
    return pair_numbers(negatives[found.x > 0.5]) if found.success else None


def _most_partners(c: np.ndarray, banned_ends: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """Yield the groups likeliest to lack partners, and their bounds: :eq:`eq-most-partners`."""
    n, order = len(c), np.argsort(-c, kind="stable")
    free = n - 1 - occurrences(banned_ends, n)
    tightest = np.argmax(c - free)
    yield np.array([tightest]), free[tightest]
    # A banned pair lies among the k largest hubs as soon as its lesser member does.
    lesser = np.argsort(order)[banned_ends].max(axis=1)
    banned_among = np.bincount(lesser, minlength=n).cumsum()
    # These hubs can pair with each other, and each other protein with at most k of them.
    for k in range(2, min(n, c.max()) + 1):
        among_hubs = 2 * (math.comb(k, 2) - banned_among[k - 1])
        yield order[:k], among_hubs + np.minimum(c[order[k:]], k).sum()


class _Sample:
    """How many copies of each pair a sample holds."""

    def __init__(self, ends: np.ndarray, banned: np.ndarray) -> None:
        self.at_start = np.where(ends[:, 0] == ends[:, 1], _SELF_PAIR, pair_numbers(ends)).tolist()
        self.copies, self.forbidden = Counter(self.at_start), {_SELF_PAIR, *banned.tolist()}

    def is_faulty(self, q: int) -> bool:
        """Tell whether the pair with this number is a self pair, banned or a repeat."""
        return q in self.forbidden or self.copies[q] > 1

    def add(self, *pairs: tuple[int, int]) -> int:
        """Add pairs, and count the faults that this makes."""
        faults = 0
        for A, B in pairs:
            q = _number(A, B)
            self.copies[q] += 1
            faults += self.is_faulty(q)
        return faults

    def remove(self, *pairs: tuple[int, int]) -> int:
        """Remove pairs, and count the faults that this cures."""
        faults = 0
        for A, B in pairs:
            q = _number(A, B)
            faults += self.is_faulty(q)
            self.copies[q] -= 1
        return faults


def _number(A: int, B: int) -> int:
    """`pair_numbers` for a single pair, which is far faster without arrays."""
    i, j = (A, B) if A < B else (B, A)
    return _SELF_PAIR if i == j else j * (j - 1) // 2 + i
