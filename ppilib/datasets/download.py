"""Find or download a real data file, and verify it against its pinned checksum."""

import os
import sys
import time
from pathlib import Path

import pooch

from ppilib.errors import InputError
from ppilib.folders import data_folder, is_offline

REGISTRY = Path(__file__).with_name("registry.txt")
TIMEOUT_SECONDS = (3, 8)  # to connect, and between two reads
WAITS_SECONDS = (1, 3, 9)  # before each new try, when the server is busy
_BUSY = (408, 429, 500, 502, 503, 504)


class DataUnavailable(OSError):
    """A data file is not in the data folder and cannot be downloaded."""


def data_files() -> list[str]:
    """Return the names of all the real data files that the book uses."""
    return _registry().registry_files


def fetch_file(name: str) -> Path:
    """Return the path of a verified data file, downloading it if the data folder lacks it.

    Raises
    ------
    InputError
        If the file is truncated or altered. It is left as it is.
    DataUnavailable
        If the file is absent and ``PPILIB_OFFLINE=1`` is set or the download fails.
    """
    registry = _registry()
    if name not in registry.registry:
        raise InputError(f"{name!r} is not one of the book's data files; see data_files()")
    path, address, checksum = data_folder() / name, registry.get_url(name), registry.registry[name]
    remedy = (
        f"Save {address} as {path}, or run `ppilib data` on a connected machine "
        "and set PPILIB_DATA to a copy of its folder."
    )
    if path.exists():
        if pooch.file_hash(str(path)) != checksum:
            raise InputError(f"{path} is truncated or altered: its SHA-256 is wrong. {remedy}")
        return path
    if is_offline():
        raise DataUnavailable(f"{name} is missing and PPILIB_OFFLINE forbids downloads. {remedy}")
    try:
        _download(address, checksum, path)
    except OSError as error:
        cause = f"HTTP status {status}" if (status := _status(error)) else type(error).__name__
        raise DataUnavailable(f"{name} could not be downloaded ({cause}). {remedy}") from error
    except ValueError as error:
        raise InputError(
            f"{name} arrived truncated or altered, and was dropped. {remedy}"
        ) from error
    return path


def _download(address: str, checksum: str, path: Path) -> None:
    # A progress bar in a notebook would end up in the chapter's stored output.
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    pooch.get_logger().setLevel("WARNING")
    for wait in (*WAITS_SECONDS, None):
        try:
            pooch.retrieve(address, checksum, path.name, path.parent, downloader=downloader)
            break
        except OSError as error:
            if wait is None or _status(error) not in _BUSY:
                raise
            time.sleep(wait)
    # It arrives as a private temporary file. Give it the mode of any new file, so it can be shared.
    os.umask(mask := os.umask(0o022))
    path.chmod(0o666 & ~mask)


def _status(error: OSError) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _registry() -> pooch.Pooch:
    registry = pooch.Pooch(data_folder(), base_url="", registry={}, urls={})
    registry.load_registry(REGISTRY)
    return registry
