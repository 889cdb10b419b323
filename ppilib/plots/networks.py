"""Drawings of networks that are small enough to label."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from ppilib.errors import InputError, some
from ppilib.network import Network
from ppilib.pairs import Pairs, as_pairs
from ppilib.plots.style import GRAY, RED

_LUMINANCE = np.array([0.299, 0.587, 0.114])


def draw_network(
    network: Network,
    ax: Axes | None = None,
    *,
    positions: Mapping[str, Any] | None = None,
    colors: Mapping[str, Any] | None = None,
    shapes: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | bool = True,
    weights: bool = False,
    highlight: Pairs = (),
    dashed: Pairs = (),
    node_size: float = 600,
    font_size: float = 9,
) -> Axes:
    """Draw a small network, with heavier edges thicker, and return the axes.

    Parameters
    ----------
    positions
        An (x, y) for each protein. By default, the Kamada-Kawai layout.
    colors, shapes
        Matplotlib colors and markers by protein. The others are white circles.
    labels
        Text by protein; True for the names, False for none. Matplotlib reads ``$...$`` as math.
    weights
        Whether to write each edge's weight on it.
    highlight, dashed
        Pairs to draw in bold color, and pairs to draw dashed. They need not be edges.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = draw_network(Network.from_edges([("A", "B")]), Figure().subplots())
    >>> [text.get_text() for text in ax.texts]
    ['A', 'B']
    """
    graph = network.to_networkx()
    at = nx.kamada_kawai_layout(graph, weight=None) if positions is None else dict(positions)
    bold, broken = (list(map(tuple, as_pairs(pairs))) for pairs in (highlight, dashed))
    if unplaced := set(graph).union(*bold, *broken) - set(at):
        raise InputError(f"there is no position for {some(sorted(unplaced))}")
    ax = ax or plt.subplots(figsize=(4.5, 3))[1]
    weight = nx.get_edge_attributes(graph, "weight")
    lightest, heaviest = min(weight.values(), default=0), max(weight.values(), default=0)
    widths = [0.8 + 2.7 * w / heaviest if lightest < heaviest else 1.3 for w in weight.values()]
    nx.draw_networkx_edges(graph, at, list(weight), width=widths, edge_color=GRAY, ax=ax)
    nx.draw_networkx_edges(graph, at, bold, width=4, edge_color=RED, ax=ax)
    nx.draw_networkx_edges(graph, at, broken, width=1.5, style="--", ax=ax)
    if weights:
        for (a, b), w in weight.items():
            x, y = np.add(at[a], at[b]) / 2
            box = {"boxstyle": "round,pad=0.15", "color": "white"}
            ax.text(x, y, f"{w:.3g}", size=font_size, ha="center", va="center", bbox=box)

    fills, markers = (dict(given) if given is not None else {} for given in (colors, shapes))
    texts = {name: name for name in graph if labels} if isinstance(labels, bool) else dict(labels)
    for name in graph:
        fill, (x, y) = to_rgb(fills.get(name, "white")), at[name]
        style: dict[str, Any] = {"edgecolor": "0.2", "linewidths": 0.9, "clip_on": False}
        ax.scatter(x, y, node_size, color=fill, marker=markers.get(name, "o"), zorder=2, **style)
        ink = "black" if _LUMINANCE @ fill > 0.5 else "white"
        ax.text(x, y, texts.get(name, ""), size=font_size, color=ink, ha="center", va="center")
    ax.margins(0.1)
    ax.set_axis_off()
    return ax
