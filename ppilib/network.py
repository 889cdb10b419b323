"""The protein interaction network: named proteins and a sparse matrix of weights."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from ppilib.errors import InputError
from ppilib.pairs import encode_pairs, locate, pair_table

if TYPE_CHECKING:
    import networkx as nx


class Network:
    """An undirected, weighted network without self-loops. Treat it as immutable.

    Attributes
    ----------
    proteins : pandas.Index
        The names, sorted, so that the order of the input rows never changes a result.
    adjacency : scipy.sparse.csr_array
        Symmetric matrix of weights. An edge of weight 0 is a stored zero.
    attrs : dict
        Notes on its origin, such as the rows that a reader left out.

    Examples
    --------
    >>> network = Network.from_edges([("B", "A", 2), ("A", "B", 5), ("B", "C", 1), ("C", "C", 9)])
    >>> network.edges
       a  b  weight
    0  A  B     5.0
    1  B  C     1.0
    """

    def __init__(self, proteins: pd.Index, adjacency: sparse.csr_array) -> None:
        self.proteins = proteins
        self.adjacency = adjacency
        self.attrs: dict[str, Any] = {}

    @classmethod
    def from_edges(cls, rows: Any, proteins: Iterable[str] = ()) -> Network:
        """Build a network from rows (a, b) or (a, b, weight), or a DataFrame of such columns.

        Self-loops are dropped, and a repeated edge keeps its largest weight. `proteins` names
        further proteins to keep, even if they have no edge. If a DataFrame has a column
        ``label``, as from `read_pairs`, only its rows with the label 1 are edges.

        Raises
        ------
        InputError
            If a name is missing, or a weight is missing, negative or not a finite number.
        """
        table = rows if isinstance(rows, pd.DataFrame) else _table(rows)
        if "label" in table:
            if not table["label"].isin([0, 1]).all():
                raise InputError("the column label must hold only 0 and 1")
            table = table[table["label"] == 1].drop(columns="label")
        if len(table) and table.shape[1] not in (2, 3):
            raise InputError(f"an edge is (a, b) or (a, b, weight), not {table.shape[1]} values")
        names, ends = encode_pairs(table)
        weights = _weights(table) if table.shape[1] == 3 else np.ones(len(table))
        return cls.from_positions(names, ends, weights, keep=proteins)

    @classmethod
    def from_positions(
        cls, names: pd.Index, ends: np.ndarray, weights: np.ndarray, *, keep: Iterable[str] = ()
    ) -> Network:
        """Like `from_edges`, for edges given as (n, 2) positions in `names` and checked weights."""
        proper = ends[:, 0] != ends[:, 1]
        a, b = ends[:, 0][proper], ends[:, 1][proper]
        used = np.zeros(len(names), dtype=bool)
        used[a] = used[b] = True
        proteins = pd.Index(sorted({*names[used].tolist(), *map(str, keep)}), dtype=str)
        n, positions = len(proteins), proteins.get_indexer(names).astype(np.int32)
        a, b, largest = _distinct_edges(positions[a], positions[b], weights[proper], n)
        both_ways = (np.r_[largest, largest], (np.r_[b, a], np.r_[a, b]))
        return cls(proteins, sparse.csr_array(both_ways, shape=(n, n)))

    @classmethod
    def from_networkx(cls, graph: nx.Graph) -> Network:
        """Convert an undirected graph. Edges without a ``weight`` attribute weigh 1."""
        if graph.is_directed():
            raise InputError("interactions have no direction: pass graph.to_undirected()")
        return cls.from_edges(graph.edges(data="weight", default=1.0), proteins=graph.nodes)

    def to_networkx(self) -> nx.Graph:
        """Return the network as a graph with a ``weight`` on each edge."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(self.proteins)
        graph.add_weighted_edges_from(self.edges.itertuples(index=False))
        return graph

    @cached_property
    def ends(self) -> np.ndarray:
        """Each edge once, as two positions in `proteins`, in the order of `edges`."""
        entries = self.adjacency.tocoo()
        return np.column_stack(entries.coords)[entries.row < entries.col]

    @cached_property
    def weights(self) -> np.ndarray:
        """Each edge's weight, in the order of `edges`."""
        entries = self.adjacency.tocoo()
        return entries.data[entries.row < entries.col]

    @property
    def edges(self) -> pd.DataFrame:
        """Each edge once, as columns a, b and weight, with a before b."""
        return pair_table(self.proteins, self.ends).assign(weight=self.weights)

    @cached_property
    def binary(self) -> sparse.csr_array:
        """The adjacency matrix with every weight set to 1."""
        ones = self.adjacency.copy()
        ones.data[:] = 1
        return ones

    @property
    def degrees(self) -> pd.Series:
        """The number of neighbors of each protein."""
        return pd.Series(np.diff(self.adjacency.indptr), index=self.proteins, dtype=np.int64)

    def subnetwork(self, proteins: Iterable[str]) -> Network:
        """Return these proteins and the edges among them."""
        kept = np.unique(locate(self.proteins, proteins))
        return Network(self.proteins[kept], self.adjacency[kept][:, kept])

    def __len__(self) -> int:
        return len(self.proteins)

    def __repr__(self) -> str:
        return f"Network({len(self):,} proteins, {self.adjacency.nnz // 2:,} edges)"

    def __reduce__(self) -> tuple[type, tuple[pd.Index, sparse.csr_array]]:
        # Leaves out cached properties, which would change the network's key in the disk cache.
        return Network, (self.proteins, self.adjacency)

    def __sklearn_clone__(self) -> Network:
        return self


def as_network(network: Network | nx.Graph) -> Network:
    """Return a `Network` as it is, and convert a networkx graph.

    Examples
    --------
    >>> import networkx as nx
    >>> as_network(nx.path_graph("ABC"))
    Network(3 proteins, 2 edges)
    """
    if isinstance(network, Network):
        return network
    if hasattr(network, "is_directed"):
        return Network.from_networkx(network)
    raise InputError(
        f"expected a Network or a networkx graph, not a {type(network).__name__}; "
        "see read_network and Network.from_edges"
    )


def _distinct_edges(
    a: np.ndarray, b: np.ndarray, weights: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each edge once, in order, as its lower end, its higher end and its largest weight."""
    # Changing a sparse format is a counting sort that keeps repeats: by one end, then by the other.
    one_a_row = weights, np.maximum(a, b), np.arange(len(a) + 1, dtype=np.int32)
    by_high = sparse.csr_array(one_a_row, shape=(len(a), n), dtype=float).tocsc()
    by_column = by_high.data, np.minimum(a, b)[by_high.indices], by_high.indptr
    upper = sparse.csc_array(by_column, shape=(n, n)).tocsr().tocoo(copy=False)
    first = np.ones(len(a), dtype=bool)
    first[1:] = (upper.row[1:] != upper.row[:-1]) | (upper.col[1:] != upper.col[:-1])
    starts = np.flatnonzero(first)
    largest = upper.data[starts]
    np.maximum.at(largest, first.cumsum(dtype=np.int32) - 1, upper.data)
    return upper.row[starts], upper.col[starts], largest


def _table(rows: Iterable[Any]) -> pd.DataFrame:
    """One column per value; a short row's last values are missing."""
    return pd.DataFrame(dict(enumerate(zip_longest(*rows))), dtype=object)


def _weights(table: pd.DataFrame) -> np.ndarray:
    weights = pd.to_numeric(table.iloc[:, 2], errors="coerce").to_numpy(float, na_value=np.nan)
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if bad.size:
        a, b, value = table.iloc[bad[0]]
        cause = "negative" if weights[bad[0]] < 0 else "missing" if pd.isna(value) else "unusable"
        raise InputError(
            f"the edge {a}-{b} has a {cause} weight ({value}): weights are finite numbers from 0 up"
        )
    return weights
