"""Long loops: cutting the work into blocks, and showing how far it has come."""

import multiprocessing
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def blocks(rows: Any, size: int = 256) -> list:
    """Cut an array into blocks of rows, so that a large result is made a part at a time."""
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def progress(steps: Iterable, title: str, total: int | None = None) -> Iterable:
    """Go through the steps, with a progress bar once they have taken two seconds."""
    in_worker = multiprocessing.parent_process() is not None
    return tqdm(steps, title, total, delay=2, leave=False, disable=in_worker)
