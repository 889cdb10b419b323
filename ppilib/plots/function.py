"""The glyph plot of Best et al., which shows all that the counting models can learn from."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter


def draw_glyphs(cells: pd.DataFrame, ax: Axes, *, limits: tuple[int, int] = (12, 7)) -> Axes:
    """Draw one box for each occupied (C, N), up to `limits` (:ref:`chapter-1`).

    `cells` is indexed by (C, N). Its column ``size``, the number of proteins, is written in the
    box. Its column ``mean``, the share of them that have the term, sets the shade.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> cells = pd.DataFrame({"size": [7, 2], "mean": [0.1, 1.0]}, index=[(1, 0), (2, 2)])
    >>> len(draw_glyphs(cells, Figure().subplots()).patches)
    2
    """
    shades = plt.cm.ScalarMappable(plt.Normalize(0, 1), "Blues")
    for (C, N), size, share in zip(cells.index, cells["size"], cells["mean"], strict=True):
        if limits[0] >= C and limits[1] >= N:
            box = plt.Rectangle((C - 0.4, N - 0.33), 0.8, 0.66, ec="0.4", lw=0.6, zorder=2)
            ax.add_patch(box).set_facecolor(shades.cmap(share))
            ink = "white" if share > 0.6 else "black"
            ax.text(C, N, str(size), size=8, color=ink, ha="center", va="center", zorder=4)
    ax.set(xlim=(-0.6, limits[0] + 0.6), xticks=range(limits[0] + 1))
    ax.set(ylim=(-0.6, limits[1] + 0.6), yticks=range(limits[1] + 1))
    ax.set(xlabel="$C$, known neighbors", ylabel="$N$, neighbors with the term")
    ax.figure.colorbar(shades, ax=ax, label="Share with the term", format=PercentFormatter(1))
    return ax
