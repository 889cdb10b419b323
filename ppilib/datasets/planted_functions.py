"""A generated network whose proteins tend to interact with others of the same function."""

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count, require_within
from ppilib.network import Network


def make_function_network(
    n_proteins: int = 500,
    n_terms: int = 8,
    *,
    mean_degree: float = 8.0,
    homophily: float = 0.5,
    extra_terms: float = 0.3,
    unknown: float = 0.0,
    seed: int = 0,
) -> tuple[Network, pd.DataFrame]:
    """Return a network and its planted annotations. Terms differ in size and proteins in degree.

    Parameters
    ----------
    mean_degree
        Twice the number of edges drawn per protein. Repeats and self-loops are then dropped.
    homophily
        The share of edges drawn within a term. The others ignore function.
    extra_terms
        The mean number of terms drawn for a protein after its first.
    unknown
        The share of proteins whose terms are hidden. It changes nothing else, so the same call
        with ``unknown=0`` gives the truth.

    Examples
    --------
    >>> network, annotations = make_function_network(100, 3, unknown=0.2)
    >>> len(network), annotations.shape, int(annotations.any(axis=1).sum())
    (100, (100, 3), 80)
    """
    require_count("n_proteins", n_proteins, least=2)
    require_count("n_terms", n_terms)
    require_within("homophily", homophily, 0, 1)
    require_within("unknown", unknown, 0, 1)
    require_within("mean_degree", mean_degree, 0, np.inf)
    require_within("extra_terms", extra_terms, 0, np.inf)
    rng = as_generator(seed)
    sizes = np.arange(1, n_terms + 1) ** -0.5
    owners = np.arange(n_proteins).repeat(1 + rng.poisson(extra_terms, n_proteins))
    labels = np.zeros((n_proteins, n_terms), dtype=bool)
    labels[owners, rng.choice(n_terms, len(owners), p=sizes / sizes.sum())] = True
    appetite = rng.lognormal(sigma=0.7, size=n_proteins)

    # The last group holds every protein, and supplies the edges that ignore function.
    groups = [*map(np.flatnonzero, labels.T), np.arange(n_proteins)]
    shares = np.append(homophily * labels.sum(axis=0) / labels.sum(), 1 - homophily)
    quotas = rng.multinomial(round(n_proteins * mean_degree / 2), shares)
    drawn = [
        rng.choice(group, (quota, 2), p=appetite[group] / appetite[group].sum())
        for group, quota in zip(groups, quotas, strict=True)
        if quota
    ]
    ends = np.concatenate([np.empty((0, 2), dtype=int), *drawn])
    labels[rng.permutation(n_proteins)[: round(unknown * n_proteins)]] = False
    names = _numbered("P", n_proteins)
    network = Network.from_positions(names, ends, np.ones(len(ends)), keep=names)
    return network, pd.DataFrame(labels, names, _numbered("T", n_terms))


def _numbered(prefix: str, n: int) -> pd.Index:
    return pd.Index([f"{prefix}{i:0{len(str(n - 1))}}" for i in range(n)], dtype=str)
