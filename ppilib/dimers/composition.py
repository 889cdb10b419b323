"""The domain composition kernel: are two complexes built from the same domains?"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.errors import InputError
from ppilib.kernels import require_domain_lists
from ppilib.pairs import as_pairs, require_overlap

Domains = Mapping[str, Sequence[str]]
Composition = tuple[tuple[str, ...], ...]


def composition_features(
    complexes: Any, domains: Domains
) -> tuple[sparse.csr_array, list[Composition]]:
    """Return the kernel's feature map, :eq:`eq-composition-map`, and the meaning of its columns.

    Parameters
    ----------
    complexes
        Pairs, or any collections of protein names, whose sizes may differ. Of a DataFrame, only
        the first two columns are read.
    domains
        Each protein's domains, with repeats. A protein that is not listed has none.

    Returns
    -------
    phi : csr_array of shape (complexes, compositions)
        Each row holds a single 1, in the column of its composition.
    compositions : list
        For each column, the sorted domains of each member, sorted.

    Examples
    --------
    >>> domains = {"A": ["y", "x"], "B": ["x"], "C": ["x"]}
    >>> phi, compositions = composition_features([("A", "B"), ("C", "A")], domains)
    >>> phi.shape, compositions
    ((2, 1), [(('x',), ('x', 'y'))])
    """
    require_domain_lists(domains)
    domains = {str(name): held for name, held in domains.items()}  # 7 and "7" are one protein
    columns: dict[Composition, int] = {}
    classes = [
        columns.setdefault(_composition(row, domains), len(columns)) for row in _rows(complexes)
    ]
    m = len(classes)
    phi = sparse.csr_array((np.ones(m), (np.arange(m), classes)), shape=(m, len(columns)))
    return phi, list(columns)


def composition_kernel(pairs: Any, other_pairs: Any, domains: Domains) -> sparse.csr_array:
    """Return the Gram matrix of :eq:`eq-composition-kernel`, for complexes of any size.

    An entry is 1 if the members of two complexes can be matched so that partners have the same
    domains in the same numbers. All proteins without a known domain match each other.
    A DataFrame stands for the pairs in its first two columns.

    Examples
    --------
    >>> domains = {"A": ["x"], "B": ["y", "y"], "C": ["y", "y"], "D": ["y"]}
    >>> composition_kernel([("A", "B")], [("C", "A"), ("A", "D")], domains).toarray()
    array([[1., 0.]])
    """
    left, right = _rows(pairs), _rows(other_pairs)
    phi, _ = composition_features(left + right, domains)
    return sparse.csr_array(phi[: len(left)] @ phi[len(left) :].T)


def composition_keys(held: Sequence[Sequence[str]], i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Return an integer for the composition of each pair (i, j) of positions in `held`.

    A key adds a hash of each protein's sorted domains, so it is the same in every call. It keeps
    53 of the 64 bits, to survive conversion to a float. The chance of any clash among 100,000
    compositions is 6e-7.
    """
    texts = ["\n".join(sorted(map(str, domains))) for domains in held]
    hashes = pd.util.hash_array(np.array(texts, dtype=object), categorize=False)
    return ((hashes[i] + hashes[j]) >> np.uint64(64 - 53)).astype(np.int64)


def domains_of(proteins: Sequence[str], domains: Domains) -> list[Sequence[str]]:
    """Return each protein's domains, refusing a table that uses another kind of name."""
    require_domain_lists(domains)
    held = [domains.get(protein, ()) for protein in proteins]
    # Finding almost no domains suggests that the two tables use different names.
    if len(domains) and sum(map(len, held)) < 0.05 * len(held):
        require_overlap(proteins, domains.keys(), ("the network", "the domains"))
    return held


def _composition(members: Iterable[str], domains: Domains) -> Composition:
    if isinstance(members, str):
        raise InputError(f"a complex is a collection of protein names, not the string {members!r}")
    return tuple(sorted(tuple(sorted(domains.get(str(name), ()))) for name in members))


def _rows(complexes: Any) -> list:
    return list(as_pairs(complexes) if isinstance(complexes, pd.DataFrame) else complexes)
