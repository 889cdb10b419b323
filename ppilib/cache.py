"""A disk cache for long computations, keyed on their inputs and on the library's code."""

import functools
import hashlib
import inspect
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import ParamSpec, TypeVar

import joblib

from ppilib.folders import cache_folder, write_whole

P = ParamSpec("P")
R = TypeVar("R")

_LIBRARY = Path(__file__).parent
_NUMERICS = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
_logger = logging.getLogger(__name__)


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Keep a library function's results under ``PPILIB_CACHE``.

    A result is reused only while the arguments, the source of the function's subpackage and of the
    shared modules, and the versions of the numerical libraries are all unchanged. Of the
    arguments only a hash is stored. If the folder cannot be written, the result is just returned.
    """
    code = _code_digest(Path(inspect.getfile(function)).relative_to(_LIBRARY).parts[0])

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        key = joblib.hash((function.__module__, function.__qualname__, args, kwargs))
        path = cache_folder() / "calls" / code / f"{key}.pickle"
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(path.read_bytes())
        result = function(*args, **kwargs)
        try:
            write_whole(path, pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        except OSError as error:
            _logger.warning("The result is not cached (%s); see PPILIB_CACHE.", error.strerror)
        return result

    return wrapper


@functools.cache
def _code_digest(part: str) -> str:
    digest = hashlib.sha256(repr([sys.version, *map(version, _NUMERICS)]).encode())
    patterns = ("*.py", "metrics/*.py", f"{part}/**/*.py")
    for source in sorted({path for pattern in patterns for path in _LIBRARY.glob(pattern)}):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
