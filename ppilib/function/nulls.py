"""Null models, which cut the link between a protein's neighbors and its function (chapter 5)."""

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count
from ppilib.function.labels import align
from ppilib.network import Network, as_network


def shuffle_labels(network: Network, annotations: pd.DataFrame, *, seed: int = 0) -> pd.DataFrame:
    """Deal the sets of terms out again among the network's known proteins (:ref:`chapter-5`).

    The terms of one protein stay together, and unknown proteins stay unknown.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> network, annotations = make_function_network()
    >>> shuffle_labels(network, annotations).sum().equals(annotations.sum())
    True
    """
    network = as_network(network)
    labels = align(network, annotations)
    known = np.flatnonzero(labels.any(axis=1))
    labels[known] = labels[as_generator(seed).permutation(known)]
    shuffled = pd.DataFrame(labels, network.proteins, annotations.columns)
    shuffled.attrs = annotations.attrs
    return shuffled


def rewire(network: Network, *, swaps_per_edge: int = 10, seed: int = 0) -> Network:
    """Return a random network in which every protein keeps its degree (:ref:`chapter-5`).

    A swap turns the edges a-b and c-d into a-d and c-b, which inherit their weights. A swap that
    would make a self-loop or repeat an edge is skipped, and still counts. That makes all networks
    with these degrees equally likely in the long run.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> network, _ = make_function_network()
    >>> rewire(network).degrees.equals(network.degrees)
    True
    """
    network = as_network(network)
    require_count("swaps_per_edge", swaps_per_edge, least=0)
    rng, edges = as_generator(seed), network.ends.tolist()
    partners = [set(row) for row in network.binary.tolil().rows]
    for _ in range(swaps_per_edge if edges else 0):
        picks = rng.integers([[len(edges)], [len(edges)], [2]], size=(3, len(edges)))
        for first, second, turned in zip(*picks.tolist(), strict=True):
            a, b = edges[first]
            c, d = edges[second][::-1] if turned else edges[second]
            if a != d and c != b and d not in partners[a] and b not in partners[c]:
                edges[first], edges[second] = (a, d), (c, b)
                for protein, old, new in ((a, b, d), (b, a, c), (c, d, b), (d, c, a)):
                    partners[protein].remove(old)
                    partners[protein].add(new)
    ends = np.array(edges, dtype=int).reshape(-1, 2)
    return Network.from_positions(network.proteins, ends, network.weights, keep=network.proteins)
