"""The plots of an audit's and of a comparison's report. They never show a protein's name."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, ScalarFormatter

from ppilib.errors import InputError
from ppilib.plots.style import BLUE, GRAY, RED

_PANEL = (4.2, 2.9)


def draw_occurrences(counts: np.ndarray, ax: Axes) -> None:
    """Plot each protein's negative rows against its positive rows, from an (n, 2) array.

    Lines show where balanced and where random negatives would lie (:ref:`chapter-15`).

    Examples
    --------
    >>> ax = Figure().add_subplot()
    >>> draw_occurrences(np.array([[1, 2], [5, 1], [1, 3]]), ax)
    >>> ax.get_legend_handles_labels()[1]
    ['balanced', 'random']
    """
    if not counts.any(axis=0).all():
        raise InputError("the plot needs a set with both positive and negative rows")
    counts = counts[counts.any(axis=1)]
    points, proteins = np.unique(counts, axis=0, return_counts=True)
    ax.scatter(
        points[:, 0], points[:, 1], s=5 * np.sqrt(proteins), color=BLUE, alpha=0.4, linewidths=0
    )
    top = max(1.3 * counts.max(), 10)
    along = np.r_[0, np.geomspace(0.1, top, 80)]
    ax.plot(
        along, along * counts[:, 1].sum() / counts[:, 0].sum(), "--", color=RED, label="balanced"
    )
    ax.axhline(counts[:, 1].mean(), color="black", linestyle=":", label="random")
    for scale, axis in ((ax.set_xscale, ax.xaxis), (ax.set_yscale, ax.yaxis)):
        scale("symlog", linthresh=1, linscale=0.3)
        axis.set_major_formatter(ScalarFormatter())
    ax.set(xlim=(-0.5, top), ylim=(-0.5, top))
    ax.set(xlabel="Positive rows of a protein", ylabel="Negative rows of a protein")


def audit_figures(
    facts: Mapping[str, Any], occurrences: Mapping[str, np.ndarray]
) -> Iterator[tuple[Figure, str]]:
    """Yield an audit's plots with their captions, leaving pyplot's state alone."""
    figure = Figure(figsize=_PANEL)
    _draw_classes(facts, figure.add_subplot())
    yield figure, "Test rows by class. Only C3 shows how a model does on two new proteins."
    if facts["implied_precision"]:
        figure = Figure(figsize=_PANEL)
        _draw_precision(facts, figure.add_subplot())
        yield figure, "What a precision here means among all pairs, if the negatives are random."
    for name, counts in zip(("training", "test"), occurrences.values(), strict=True):
        if counts.any(axis=0).all():
            figure = Figure(figsize=_PANEL)
            draw_occurrences(counts, figure.add_subplot())
            figure.legend(loc="outside upper center", ncols=2)
            caption = (
                f"How often each protein occurs in the {name} rows of either label. Random "
                "negatives form level bands, one for seen and one for new proteins, and balanced "
                "ones follow the dashed line. A larger dot stands for more proteins."
            )
            yield figure, caption


def comparison_figure(panels: Mapping[str, pd.DataFrame], models: Collection[str]) -> Figure:
    """Draw each table's AUCs with their intervals. The names not in `models` are baselines."""
    height = 0.4 + sum(0.45 + 0.2 * len(rows) for rows in panels.values())
    figure = Figure(figsize=(4.8, height))
    axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for ax, (title, rows) in zip(axes, panels.items(), strict=True):
        ax.axvline(0.5, color=GRAY, linestyle=":", linewidth=1)
        for at, (name, row) in enumerate(rows.iterrows()):
            color, marker, face = (BLUE, "o", BLUE) if name in models else ("0.3", "s", "white")
            ax.plot([row["auc_low"], row["auc_high"]], [at, at], color=color)
            ax.plot(row["auc"], at, marker, color=color, markerfacecolor=face)
        names = [name if len(name) <= 24 else f"{name[:9]}…{name[-14:]}" for name in rows.index]
        ax.set_yticks(range(len(rows)), names, parse_math=False)
        ax.set_ylim(len(rows) - 0.4, -0.6)
        ax.set_title(title, loc="left")
    axes[-1].set_xlabel("AUC")
    return figure


def _draw_classes(facts: Mapping[str, Any], ax: Axes) -> None:
    bars = ax.bar(
        ["C1: both", "C2: one", "C3: neither"], [facts[c] for c in ("c1", "c2", "c3")], color=BLUE
    )
    ax.bar_label(bars, fmt="{:,.0f}")
    ax.margins(y=0.1)
    ax.set(title="Classes of test pairs", xlabel="Proteins seen in training", ylabel="Test rows")


def _draw_precision(facts: Mapping[str, Any], ax: Axes) -> None:
    implied = facts["implied_precision"]
    bars = ax.bar([f"{float(p):.0%}" for p in implied], list(implied.values()), color=GRAY)
    ax.bar_label(bars, fmt="{:.1%}")
    ax.margins(y=0.1)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="Precision on the test set", ylabel="Precision on all pairs")
    ax.set_title(f"If 1 pair in {1 / facts['prevalence']:,.0f} interacts")
