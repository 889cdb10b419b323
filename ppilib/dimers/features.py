"""The seven features of an edge that Ruan et al. use to recognize a heterodimer."""

import numpy as np
import pandas as pd

from ppilib.dimers.composition import Domains, composition_keys, domains_of
from ppilib.dimers.neighbors import best_rival, edge_rows, triangles
from ppilib.network import Network, as_network
from ppilib.pairs import Pairs


def pair_features(network: Network, pairs: Pairs, domains: Domains | None = None) -> pd.DataFrame:
    """Return the features of :eq:`eq-seven-features` for some edges of a network.

    Returns
    -------
    DataFrame
        One row per pair. F1 is its weight. F2 and F3 are the largest and smallest weight of the
        other edges that touch it. Over common neighbors, F4 is the largest of the weaker link and
        F5 the largest difference between the two links. F2 to F5 are 0 if there is no such edge.
        F6 and F7 are the larger and smaller number of domains. The column "composition" holds an
        integer, the same in any call for pairs of one domain composition (:ref:`chapter-8`).

    Raises
    ------
    InputError
        If a protein is not in the network, or a pair is not an edge.

    Examples
    --------
    >>> network = Network.from_edges([("A", "B", 9), ("A", "C", 2), ("B", "C", 5)])
    >>> pair_features(network, [("A", "B")], {"A": ["x", "x"]}).loc[:, "F1":"F7"]
        F1   F2   F3   F4   F5   F6   F7
    0  9.0  5.0  2.0  2.0  3.0  2.0  0.0
    """
    network = as_network(network)
    w, ij = network.weights, edge_rows(network, pairs)
    F2, F3 = best_rival(network, w)[ij], -best_rival(network, -w)[ij]  # min E = -max(-E)
    without_rivals = np.isinf(F2)
    F2[without_rivals] = F3[without_rivals] = 0
    F4, F5 = np.zeros((2, len(ij)))
    for pair, il, jl in triangles(network, ij):
        # F4[pair] = max(F4[pair], ...), item by item, since a pair may occur many times.
        np.maximum.at(F4, pair, np.minimum(w[il], w[jl]))
        np.maximum.at(F5, pair, np.abs(w[il] - w[jl]))
    held = domains_of(network.proteins.tolist(), {} if domains is None else domains)
    n_domains, (i, j) = np.array([*map(len, held)], dtype=float), network.ends[ij].T
    F6, F7 = np.maximum(n_domains[i], n_domains[j]), np.minimum(n_domains[i], n_domains[j])
    table = {"F1": w[ij], "F2": F2, "F3": F3, "F4": F4, "F5": F5, "F6": F6, "F7": F7}
    table["composition"] = composition_keys(held, i, j)
    return pd.DataFrame(table, pairs.index if isinstance(pairs, pd.DataFrame) else None)
