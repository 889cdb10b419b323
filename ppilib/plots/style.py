"""The one look that all figures share."""

from pathlib import Path

import matplotlib as mpl
import matplotlib.style

STYLE = Path(__file__).with_name("book.mplstyle")
_SETTINGS = mpl.rc_params_from_file(STYLE, use_default_template=False)
COLORS = _SETTINGS["axes.prop_cycle"].by_key()["color"]
BLUE, RED, GREEN, PINK, ORANGE, SKY, _, GRAY = COLORS
SEQUENTIAL = _SETTINGS["image.cmap"]
DIVERGING = "RdBu_r"


def use_style() -> None:
    """Apply the book's style to the figures that follow."""
    matplotlib.style.use(STYLE)
