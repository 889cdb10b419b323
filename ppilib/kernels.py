"""Kernels on proteins, and two ways to make a kernel on pairs out of one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse

from ppilib.errors import InputError

__all__ = ["metric_learning_kernel", "min_features", "min_kernel", "tensor_product_kernel"]


def min_kernel(
    proteins: Iterable[str], domains: Mapping[str, Sequence[str]], *, normalize: bool = False
) -> np.ndarray:
    """Return how many domains each two proteins share, repeats included (:eq:`eq-min-kernel`).

    With `normalize`, each entry is divided by the geometric mean of the two proteins' numbers of
    domains. A protein without domains resembles none, not even itself.

    Examples
    --------
    >>> min_kernel("AB", {"A": ["x", "x", "y"], "B": ["x", "x", "x"]})
    array([[3., 2.],
           [2., 3.]])
    """
    phi = min_features(proteins, domains, normalize=normalize)
    return (phi @ phi.T).toarray()


def min_features(
    proteins: Iterable[str], domains: Mapping[str, Sequence[str]], *, normalize: bool = False
) -> sparse.csr_array:
    """Return the feature map of `min_kernel`, with a row for each protein."""
    require_domain_lists(domains)
    # One feature for "has at least so many copies of d" turns the minimum into a dot product.
    features: dict[tuple[str, int], int] = {}
    columns: list[int] = []
    starts = [0]
    for protein in proteins:
        for d, copies in Counter(domains.get(protein, ())).items():
            for least in range(1, copies + 1):
                columns.append(features.setdefault((d, least), len(features)))
        starts.append(len(columns))
    sizes = np.diff(starts)  # k(p, p) is the number of domains
    values = np.repeat(sizes, sizes) ** (-0.5 if normalize else 0.0)
    return sparse.csr_array((values, columns, starts), shape=(len(sizes), len(features)))


def tensor_product_kernel(k: np.ndarray, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Return k(p, p′) k(q, q′) + k(p, q′) k(q, p′) for all pairs (p, q) and (p′, q′).

    This is the pairwise kernel of Ben-Hur and Noble, :eq:`eq-tensor-product-kernel`.

    Parameters
    ----------
    k : ndarray of shape (proteins, proteins)
        A kernel on proteins.
    ends, other_ends : ndarray of shape (pairs, 2)
        Pairs, as positions in `k`.

    Examples
    --------
    >>> tensor_product_kernel(np.eye(3), [(0, 1)], [(1, 0), (0, 2)])
    array([[1., 0.]])
    """
    (p, q), (p2, q2) = _columns(ends, len(k)), _columns(other_ends, len(k))
    k_p, k_q = k[p], k[q]
    return k_p[:, p2] * k_q[:, q2] + k_p[:, q2] * k_q[:, p2]


def metric_learning_kernel(k: np.ndarray, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
    """Return (k(p, p′) − k(p, q′) − k(q, p′) + k(q, q′))², :eq:`eq-metric-learning-kernel`.

    The parameters are those of `tensor_product_kernel`.

    Examples
    --------
    >>> metric_learning_kernel(np.eye(3), [(0, 1)], [(1, 0), (0, 2)])
    array([[4., 1.]])
    """
    (p, q), (p2, q2) = _columns(ends, len(k)), _columns(other_ends, len(k))
    difference = k[p] - k[q]
    return (difference[:, p2] - difference[:, q2]) ** 2


def require_domain_lists(domains: Mapping[str, Sequence[str]]) -> None:
    """Refuse a string, which would be read letter by letter, or a missing value for a list."""
    for kind in set(map(type, dict(domains).values())):
        if issubclass(kind, str) or not issubclass(kind, Iterable):
            what = "string" if issubclass(kind, str) else kind.__name__
            raise InputError(f"domains must map each protein to a list of domains, not to a {what}")


def _columns(ends: np.ndarray, n: int) -> np.ndarray:
    positions = np.asarray(ends).reshape(len(ends), 2)
    if positions.dtype.kind not in "iuf" or not np.isin(positions, np.arange(n)).all():
        raise InputError(f"pairs must be given as positions in k, from 0 to {n - 1}")
    return positions.astype(np.intp).T
