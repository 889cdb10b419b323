"""Where downloaded data and computed results are kept."""

import os
import uuid
from pathlib import Path

import pooch


def data_folder() -> Path:
    """The folder of real data sets: ``PPILIB_DATA``, or one in the user's cache directory."""
    return _folder("PPILIB_DATA", "data")


def cache_folder() -> Path:
    """The folder of computed results: ``PPILIB_CACHE``, or one in the user's cache directory."""
    return _folder("PPILIB_CACHE", "results")


def runtime_folder() -> Path:
    """The folder of Python for the browser: ``PPILIB_RUNTIME``, or one in the cache directory."""
    return _folder("PPILIB_RUNTIME", "runtime")


def is_offline() -> bool:
    """Whether ``PPILIB_OFFLINE`` forbids downloads into these folders."""
    return os.environ.get("PPILIB_OFFLINE", "") not in ("", "0")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that no reader, and no interruption, ever finds half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _folder(variable: str, default: str) -> Path:
    chosen = os.environ.get(variable) or pooch.os_cache("ppilib") / default
    return Path(chosen).expanduser().resolve()
