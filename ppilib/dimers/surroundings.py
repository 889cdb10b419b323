"""How an edge stands among its neighbors, measured from the order of the weights alone."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from ppilib.dimers.composition import Domains, domains_of
from ppilib.dimers.neighbors import edge_matrix, edge_rows, triangles
from ppilib.errors import InputError
from ppilib.kernels import min_features
from ppilib.network import Network, as_network
from ppilib.pairs import Pairs


class Surroundings:
    """Describe every edge by eight numbers from the network and four from domains. No labels.

    The weights become surprises x, :eq:`eq-surprise`, and cohesions h, :eq:`eq-cohesion`. From
    these come the features of :eq:`eq-edge-features` and :eq:`eq-domain-features`.

    Attributes
    ----------
    from_network, from_domains : DataFrame
        The features, with a row for each of ``network.edges``.

    Examples
    --------
    >>> network = Network.from_edges([("A", "B", 9), ("A", "C", 2), ("B", "C", 5)])
    >>> table, _ = Surroundings(network).describe([("A", "B")])
    >>> table.loc[0, ["smaller share", "relative third member"]].round(2).tolist()
    [0.89, 0.13]
    """

    def __init__(self, network: Network, domains: Domains | None = None) -> None:
        self.network = network = as_network(network)
        ends, n_edges = network.ends, len(network.ends)
        if n_edges == 0:
            raise InputError("the network has no edges, so none can be described")
        (i, j), every = ends.T, np.arange(n_edges)
        x = 0.1 - np.log((rankdata(-network.weights) - 0.5) / n_edges)
        # The cosine of two rows of the matrix of x, which has each protein's best x as its loop.
        loop = self._largest(x)
        length = np.sqrt(self._total(x**2) + loop**2)
        products = x * (loop[i] + loop[j])
        for ij, il, jl in triangles(network, every):
            np.add.at(products, ij, x[il] * x[jl])
        cosine = products / (length[i] * length[j])
        h = x * cosine

        shares = h**2 / self._total(h**2)[ends.T]
        third_x, third_h = np.zeros((2, n_edges))
        for ij, il, jl in triangles(network, every):
            np.maximum.at(third_x, ij, np.minimum(x[il], x[jl]))
            np.maximum.at(third_h, ij, np.minimum(h[il], h[jl]))
        features = {
            "surprise": np.log(x),
            "cosine": np.log(cosine),
            "both shares": np.log(shares).sum(axis=0),
            "smaller share": shares.min(axis=0),
            "larger share": shares.max(axis=0),
            "third member": third_h,
            "relative third member": third_x / (third_x + x),
            "degrees": np.log(network.degrees.to_numpy()[ends.T]).sum(axis=0),
        }
        # Rounding keeps a constant column constant.
        self.from_network = pd.DataFrame(features).round(9)
        domains = {} if domains is None else domains
        self.from_domains = self._domain_features(domains, h, third_h).round(9)

    def describe(self, pairs: Pairs) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return these edges' rows of `from_network` and of `from_domains`."""
        rows = edge_rows(self.network, pairs)
        return (
            self.from_network.iloc[rows].reset_index(drop=True),
            self.from_domains.iloc[rows].reset_index(drop=True),
        )

    def _domain_features(self, domains: Domains, h: np.ndarray, third: np.ndarray) -> pd.DataFrame:
        proteins, ends = self.network.proteins.tolist(), self.network.ends
        held = domains_of(proteins, domains)
        phi = min_features(proteins, dict(zip(proteins, held, strict=True)), normalize=True)
        (i, j), around = ends.T, (edge_matrix(self.network, h) @ phi).sorted_indices()
        k_ii, k_ij = phi.power(2).sum(axis=1), (phi[i] * phi[j]).sum(axis=1)

        def like(center: np.ndarray, model: np.ndarray) -> np.ndarray:
            """Sum h times k(neighbor, model) over all the neighbors of each center."""
            own = phi[model].tocoo()
            found = around[center[own.row], own.col] if own.nnz else 0
            return np.bincount(own.row, own.data * found, len(center))

        # Each protein's relatives: the mean over the other proteins, weighted by k.
        best = self._largest(third)
        usual = best[np.unique(ends)].mean()
        total, count = (phi @ (phi.T @ each) - k_ii * each for each in (best, np.ones(len(best))))
        features = {
            "fewer domains": np.log1p(np.array(list(map(len, held)))[ends.T].min(axis=0)),
            "stand-ins": np.log1p(like(i, j) + like(j, i) - h * (k_ii[i] + k_ii[j])),
            "twins": np.log1p(like(i, i) + like(j, j) - 2 * h * k_ij),
            "relatives": ((total + usual) / (count + 1))[ends.T].max(axis=0),
        }
        return pd.DataFrame(features)

    def _total(self, values: np.ndarray) -> np.ndarray:
        """Return the sum of the values of each protein's edges."""
        return edge_matrix(self.network, values).sum(axis=1)

    def _largest(self, values: np.ndarray) -> np.ndarray:
        """Return the largest value among each protein's edges."""
        return edge_matrix(self.network, values).max(axis=1).toarray().ravel()
