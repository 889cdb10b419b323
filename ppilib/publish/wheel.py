"""A wheel of the library alone: no chapter, no solution, and none of the tools that build them."""

import base64
import hashlib
import re
import zipfile
from importlib.metadata import distribution, metadata, requires, version
from pathlib import Path

from ppilib.publish.sources import LIBRARY

_BOOK_TOOLS = re.compile(r"(ipykernel|jupyter|jupytext|nbclient|nbgrader|pybtex|sphinx)")
_READERS_EXTRAS = ("language",)


def wheel_name() -> str:
    return f"ppilib-{version('ppilib')}-py3-none-any.whl"


def package_files() -> list[Path]:
    """The package's files, relative to it, without the book's sources that an install holds."""
    files = [path.relative_to(LIBRARY) for path in sorted(LIBRARY.rglob("*")) if path.is_file()]
    return [file for file in files if not {"_book", "__pycache__"} & set(file.parts)]


def write_wheel(path: Path) -> None:
    """Pack the installed library, which need not have come with its project file."""
    info = f"ppilib-{version('ppilib')}.dist-info"
    library = [file for file in package_files() if file.parts[0] != "publish"]
    files = {f"ppilib/{file.as_posix()}": (LIBRARY / file).read_bytes() for file in library}
    files[f"{info}/METADATA"] = _metadata().encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nppilib = ppilib.cli:main\n"
    for file in distribution("ppilib").files or []:
        if file.name == "LICENSE":
            files[f"{info}/LICENSE"] = file.read_binary()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # undated, so that equal sources give equal wheels
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)


def _metadata() -> str:
    fields = ("Name", "Version", "Summary", "Requires-Python")
    lines = ["Metadata-Version: 2.1", *(f"{name}: {metadata('ppilib')[name]}" for name in fields)]
    lines += [f"Provides-Extra: {extra}" for extra in _READERS_EXTRAS]
    for requirement in requires("ppilib") or []:
        extra = re.search(r"extra == .(\w+)", requirement)
        if extra[1] in _READERS_EXTRAS if extra else not _BOOK_TOOLS.match(requirement):
            lines.append(f"Requires-Dist: {requirement}")
    return "\n".join([*lines, ""])


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
