"""Long loops: cutting the work into blocks, and showing how far it has come."""

import multiprocessing
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

_DELAY = 2


def blocks(rows: Any, size: int = 256) -> list:
    """Cut an array into blocks of rows, so that a large result is made a part at a time."""
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def progress(steps: Iterable, title: str, total: int | None = None) -> Iterable:
    """Go through the steps, with a progress bar once they have taken two seconds."""
    in_worker = multiprocessing.parent_process() is not None
    bar = tqdm(steps, title, total, delay=_DELAY, leave=False, disable=in_worker)
    if bar.pos and not sys.stderr.isatty():  # A log or a notebook cannot redraw an inner bar.
        bar.close()
        return steps
    return bar
