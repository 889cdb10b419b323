"""A generated weighted network whose complexes are known."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count, require_within
from ppilib.network import Network


class PlantedComplexes(NamedTuple):
    """A network, its complexes (name to set of proteins) and domains (protein to list)."""

    network: Network
    complexes: dict[str, set[str]]
    domains: dict[str, list[str]]


def make_complexes(
    n_proteins: int = 1000, *, noise: float = 4.0, detected: float = 0.75, seed: int = 0
) -> PlantedComplexes:
    """Plant disjoint complexes of 2 to 12 proteins in a noisy weighted network.

    About 60% of the proteins join a complex, and about 40% of the complexes are dimers. Each
    complex has a log-normal strength, around which its weights scatter. The other edges are
    mostly lighter, and favor a few sticky proteins. Members of dimers have fewer domains, and
    half of the dimers share their domain composition with about two others
    (:ref:`chapter-7`).

    Parameters
    ----------
    n_proteins : int
        At least 10.
    noise : float
        The number of background edges drawn per protein.
    detected : float
        The chance that two members of a larger complex have an edge. Dimers always have theirs.

    Examples
    --------
    >>> network, complexes, domains = make_complexes(200)
    >>> len(network), min(map(len, complexes.values()))
    (200, 2)
    """
    require_count("n_proteins", n_proteins, 10)
    require_within("noise", noise, 0, np.inf)
    require_within("detected", detected, 0, 1)
    rng = as_generator(seed)
    names = pd.Index([f"P{i:0{len(str(n_proteins))}}" for i in range(n_proteins)])
    sizes = np.where(
        rng.random(n_proteins) < 0.4, 2, np.minimum(2 + rng.geometric(0.3, n_proteins), 12)
    )
    sizes[:2] = 2, 4  # Even the smallest network has both kinds.
    stops = np.cumsum(sizes)
    groups = np.split(rng.permutation(n_proteins), stops[stops <= 0.6 * n_proteins])[:-1]

    inside = np.array([pair for group in groups for pair in combinations(group, 2)])
    owner = np.repeat(np.arange(len(groups)), [len(g) * (len(g) - 1) // 2 for g in groups])
    strengths = rng.lognormal(np.log(35), 0.35, len(groups))[owner]
    strengths *= rng.lognormal(0, 0.35, len(inside))
    seen = (sizes[owner] == 2) | (rng.random(len(inside)) < detected)
    sticky = rng.lognormal(0, 0.8, n_proteins)
    background = rng.choice(n_proteins, (round(noise * n_proteins), 2), p=sticky / sticky.sum())
    weights = np.r_[strengths[seen], rng.lognormal(np.log(9), 0.5, len(background))]
    network = Network.from_positions(names, np.r_[inside[seen], background], weights, keep=names)

    def draw_domains(mean: float) -> list[str]:
        return [f"D{d}" for d in rng.integers(n_proteins // 2, size=rng.poisson(mean))]

    domains = {name: draw_domains(1.8) for name in names}
    dimers = [group for group in groups if len(group) == 2]
    families = [[draw_domains(1.2), draw_domains(1.2)] for _ in range(1 + len(dimers) // 6)]
    for number, dimer in enumerate(dimers):
        family = families[rng.integers(len(families))]
        for protein, inherited in zip(names[dimer], family, strict=True):
            domains[protein] = list(inherited) if number % 2 else draw_domains(1.2)
    complexes = {f"C{number}": set(names[group]) for number, group in enumerate(groups)}
    return PlantedComplexes(network, complexes, domains)
