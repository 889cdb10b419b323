"""Compiling a method's own loop, so that it is written once. The tests run it both ways."""

import functools
from collections.abc import Callable


@functools.cache
def compiled(loop: Callable) -> Callable:
    """Return the loop as machine code."""
    import numba

    return numba.njit(loop, cache=True, nogil=True, error_model="numpy")
