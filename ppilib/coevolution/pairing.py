"""Pair the members of two families when no pair is known."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from ppilib.checks import as_generator, require_count
from ppilib.coevolution.alignments import encode_alignment, indicators, sequence_weights
from ppilib.errors import InputError
from ppilib.loops import progress

RIDGE, IDENTITY = 0.3, 0.85
#: The sharpness of the beliefs in the first round, and in the last.
SHARPNESS = 1, 6
#: Memory grows with the square of the rows, to about 6 GB.
MAX_ROWS, MAX_PER_SPECIES = 20_000, 1000


def pair_families(
    first: Iterable[str],
    second: Iterable[str],
    species: Iterable[object],
    *,
    rounds: int = 20,
    seed: int = 0,
) -> np.ndarray:
    """Return, for each row of `first`, the row of `second` that is its likely partner.

    At first all pairings within a species are equally likely. Each round scores every candidate
    pair by :eq:`eq-pairing-score` from the beliefs about the other species, and renews the beliefs
    by :eq:`eq-soft-pairing`. The method needs many species: see :ref:`chapter-18`.

    Parameters
    ----------
    first, second : list of str
        Two alignments of up to 20,000 rows. Row k of both is from ``species[k]``; beyond that,
        the order of the rows tells the method nothing.
    species : list
        At least two species, of up to 1,000 rows each.
    rounds : int
        How often the beliefs are renewed.
    seed : int
        Breaks ties.

    Examples
    --------
    >>> from ppilib.datasets import make_families
    >>> first, second, species = make_families(150, 3, length=6)
    >>> partner = pair_families(first, second, species)
    >>> bool(np.mean(partner == np.arange(450)) > 0.9)
    True
    """
    require_count("rounds", rounds)
    left, right = encode_alignment(first, "first"), encode_alignment(second, "second")
    numbers, rng = _number_species(species, len(left), len(right)), as_generator(seed)
    by_species, sizes = np.argsort(numbers, kind="stable"), np.bincount(numbers)
    groups = [slice(end - size, end) for end, size in zip(np.cumsum(sizes), sizes, strict=True)]
    first_kernel, second_kernel = (_kernel(s[by_species], groups) for s in (left, right))

    beliefs = [np.full((size, size), 1 / size) for size in sizes]
    for sharpness in progress(np.geomspace(*SHARPNESS, rounds), "Pairing"):
        votes = sparse.block_diag(beliefs, "csr", np.float32) @ second_kernel
        scores = [_centered(first_kernel[:, rows].T @ votes[:, rows]) for rows in groups]
        spread = np.concatenate([block.ravel() for block in scores]).std() or 1
        beliefs = [soft_pairing(sharpness * block / spread) for block in scores]

    partner = np.empty(len(left), int)
    for group, block in zip(groups, scores, strict=True):
        rows = by_species[group]
        order = rng.permutation(len(rows))  # so that not even a tie favors the given order
        partner[rows] = rows[order[linear_sum_assignment(block[:, order], maximize=True)[1]]]
    return partner


def _kernel(states: np.ndarray, groups: list[slice]) -> np.ndarray:
    """Return K[r, k] of :eq:`eq-family-kernel` as a cosine, times the root of row r's weight."""
    w = sequence_weights(states, IDENTITY).astype(np.float32)
    x = indicators(states).toarray()
    x = x[:, x.any(axis=0)]  # a letter that a column never has adds nothing
    x -= np.average(x, axis=0, weights=w)
    weighted = x * np.sqrt(w / w.sum())[:, None]
    covariance = weighted.T @ weighted + RIDGE * np.eye(x.shape[1], dtype=np.float32)
    # With covariance = R'R, the product x covariance⁻¹ x' is z z' for z = x R⁻¹.
    z = linalg.solve_triangular(linalg.cholesky(covariance), x.T, trans="T").T
    z /= np.linalg.norm(z, axis=1, keepdims=True) + 1e-12
    kernel = z @ z.T
    kernel *= np.sqrt(w)[:, None]
    for rows in groups:  # no species may confirm its own beliefs
        kernel[rows, rows] = 0
    return kernel


def soft_pairing(scores: np.ndarray) -> np.ndarray:
    """Return exp(scores), rescaled until its rows and columns sum to about 1."""
    beliefs = softmax(scores, axis=1) + 1e-300  # no column may vanish
    for _ in range(30):
        beliefs /= beliefs.sum(axis=0)
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return beliefs


def _centered(scores: np.ndarray) -> np.ndarray:
    """Remove the means of rows and columns, which add the same to every pairing."""
    scores = scores - scores.mean(axis=0, dtype=float)
    return scores - scores.mean(axis=1, keepdims=True)


def _number_species(species: Iterable[object], n_first: int, n_second: int) -> np.ndarray:
    if isinstance(species, Mapping | pd.DataFrame) or not isinstance(species, Iterable):
        raise InputError(
            f"species must list the species of each row, not be a {type(species).__name__}"
        )
    species = list(species)
    if not len(species) == n_first == n_second:
        raise InputError(
            "first, second and species must be equally long, "
            f"not {n_first:,}, {n_second:,} and {len(species):,}"
        )
    numbers = pd.factorize(pd.Series(species))[0]
    if numbers.min() < 0:
        raise InputError(f"row {numbers.argmin()} (counting from 0) has no species")
    sizes = np.bincount(numbers)
    if len(sizes) < 2:
        raise InputError("each species is paired from the others, so one species is not enough")
    if sizes.max() == 1:
        raise InputError(
            "no species has two rows, so there is nothing to choose: are these names of proteins?"
        )
    if len(species) > MAX_ROWS:
        raise InputError(f"pairing takes up to {MAX_ROWS:,} rows, not {len(species):,}")
    if sizes.max() > MAX_PER_SPECIES:
        raise InputError(f"a species may have {MAX_PER_SPECIES:,} rows, not {sizes.max():,}")
    return numbers
