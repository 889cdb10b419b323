"""Positive and negative examples of heterodimers, from a catalog of complexes."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.errors import InputError
from ppilib.network import Network, as_network
from ppilib.pairs import require_overlap
from ppilib.readers.complexes import Incomplete


def label_pairs(
    network: Network,
    complexes: Mapping[str, Collection[str]] | Iterable[Collection[str]],
    *,
    others: bool = False,
) -> pd.DataFrame:
    """Label the edges of a network as Ruan et al. do (:ref:`chapter-9`).

    An edge is positive (1) if it is a complex and lies inside no larger one. It is negative (0) if
    it lies inside a larger complex and is not a complex itself. `complexes` maps names to
    members, or is a list of sets such as `mcl` returns. Two proteins that remain of a complex
    whose other members `read_complexes` could not name get no label.

    Returns
    -------
    DataFrame
        Columns a, b and label. With ``others=True``, columns a and b of all remaining edges.

    Examples
    --------
    >>> network = Network.from_edges([("A", "B"), ("B", "C"), ("C", "D")])
    >>> label_pairs(network, {"dimer": {"A", "B"}, "trimer": {"C", "D", "E"}})
       a  b  label
    0  A  B      1
    1  C  D      0
    """
    network = as_network(network)
    listed = complexes.values() if isinstance(complexes, Mapping) else list(complexes)
    if any(isinstance(proteins, str) for proteins in listed):
        raise InputError("a complex is a collection of protein names, not a string")
    members = [set(map(str, proteins)) for proteins in listed]
    names = [name for proteins in members for name in proteins]
    require_overlap(network.proteins, names, ("the network", "the complexes"))
    sizes = np.array([len(proteins) for proteins in members])
    rows, columns = network.proteins.get_indexer(names), np.repeat(np.arange(len(sizes)), sizes)
    found = rows >= 0
    membership = sparse.csr_array(
        (np.ones(found.sum()), (rows[found], columns[found])), shape=(len(network), len(sizes))
    )
    # Edges by complexes. The product goes entry by entry: 1 where a complex holds both ends.
    holds_both = membership[network.ends[:, 0]] * membership[network.ends[:, 1]]
    is_complex, in_larger = holds_both @ (sizes == 2) > 0, holds_both @ (sizes > 2) > 0
    remnant = (sizes == 2) & [isinstance(proteins, Incomplete) for proteins in listed]
    labeled = (is_complex != in_larger) & (holds_both @ remnant == 0)
    pairs = network.edges[["a", "b"]]
    chosen = pairs[~labeled] if others else pairs.assign(label=is_complex.astype(int))[labeled]
    return chosen.reset_index(drop=True)
