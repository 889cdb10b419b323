"""Clustering by density: MCODE."""

from collections.abc import Iterator, Sequence

from ppilib.checks import require_within
from ppilib.network import Network, as_network

#: The neighbors of each protein.
Graph = dict[int, set[int]]


def mcode(network: Network, *, slack: float = 0.2) -> list[set[str]]:
    """Find dense regions by MCODE, best seed first. Edge weights are ignored.

    A protein scores κ times the density of the core of highest order κ among itself and its
    neighbors (:eq:`eq-mcode-weight`). A cluster spreads from the best unused seed to unused
    proteins that score more than ``1 - slack`` times as much, and is then trimmed to its 2-core.
    So no cluster is a pair.

    >>> kite = Network.from_edges([("A", "B"), ("B", "C"), ("A", "C"), ("C", "D"), ("E", "F")])
    >>> [sorted(cluster) for cluster in mcode(kite)]
    [['A', 'B', 'C']]
    """
    require_within("slack", slack, 0, 1, "right")
    network = as_network(network)
    graph = dict(enumerate(map(set, network.binary.tolil().rows)))
    scores = []
    for i, neighbors in graph.items():
        kappa, size, n_edges = highest_core(subgraph(graph, neighbors | {i}))
        scores.append(2 * kappa * n_edges / max(size * (size - 1), 1))  # κ times the density
    names = network.proteins.to_numpy()
    return [set(names[list(cluster)]) for cluster in spread(graph, scores, slack)]


def subgraph(graph: Graph, members: set[int]) -> Graph:
    """Return a copy of these proteins and the edges among them."""
    return {i: graph[i] & members for i in members}


def peel(graph: Graph, kappa: int) -> None:
    """Delete proteins until all that are left have at least `kappa` neighbors: the k-core."""
    while too_few := [i for i, neighbors in graph.items() if len(neighbors) < kappa]:
        for i in too_few:
            for j in graph.pop(i):
                graph[j].remove(i)


def highest_core(graph: Graph) -> tuple[int, int, int]:
    """Peel the graph away, and return the order, size and number of edges of its last core."""
    while graph:
        degrees = [*map(len, graph.values())]
        peel(graph, min(degrees) + 1)
    return min(degrees), len(degrees), sum(degrees) // 2


def spread(graph: Graph, scores: Sequence[float], slack: float) -> Iterator[set[int]]:
    """Give each protein to the first seed that reaches it, and trim the clusters to 2-cores."""
    unused = set(graph)
    for seed in sorted(graph, key=lambda i: -scores[i]):
        cluster, frontier, least = set(), {seed} & unused, (1 - slack) * scores[seed]
        while frontier:
            cluster |= frontier
            unused -= frontier
            frontier = {j for i in frontier for j in graph[i] & unused if scores[j] > least}
        peel(trimmed := subgraph(graph, cluster), 2)
        if trimmed:
            yield set(trimmed)
