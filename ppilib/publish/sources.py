"""The book's source files: where they are, which they are, and how to copy them."""

import mimetypes
import shutil
from collections.abc import Iterator
from pathlib import Path

from ppilib.errors import InputError

LIBRARY = Path(__file__).resolve().parents[1]
SOURCES = ("_config.yml", "_toc.yml", "book", "notebooks")


def find_root() -> Path | None:
    """The folder of the book that the working directory is in, if any."""
    folders = (Path.cwd(), *Path.cwd().parents)
    return next((f for f in folders if all((f / name).exists() for name in SOURCES)), None)


def installed_root() -> Path:
    """The sources that came with the package: inside a wheel, or beside an editable install."""
    return LIBRARY / "_book" if (LIBRARY / "_book").is_dir() else LIBRARY.parent


def source_files(root: Path) -> Iterator[Path]:
    """Every source file of the book, relative to its root."""
    for name in SOURCES:
        for path in sorted([root / name, *(root / name).rglob("*")]):
            relative = path.relative_to(root)
            if path.is_file() and _is_source(relative):
                yield relative


def _is_source(path: Path) -> bool:
    if any(part.startswith((".", "__")) for part in path.parts):
        return False
    if path.parts[0] == "notebooks" and len(path.parts) > 3:
        # A folder beside the chapters holds their data or results. A page needs only its pictures.
        return (mimetypes.guess_type(path)[0] or "").startswith("image/")
    return True


def copy_sources(root: Path, target: Path) -> None:
    """Copy the book's sources into a folder that holds none of them yet."""
    if taken := [name for name in SOURCES if (target / name).exists()]:
        raise InputError(f"{target} already holds {', '.join(taken)}; nothing was written")
    for relative in source_files(root):
        (target / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / relative, target / relative)
