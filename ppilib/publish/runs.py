"""Local runs of chapters, kept until anything that they depend on changes."""

import functools
import hashlib
import json
import re
import site
import sys
import time
from dataclasses import dataclass
from importlib.metadata import requires, version
from pathlib import Path

import nbformat
from matplotlib import get_cachedir
from nbformat import NotebookNode

from ppilib.folders import cache_folder, data_folder, write_whole
from ppilib.publish.chapters import Chapter, code_of
from ppilib.publish.kernel import execute
from ppilib.publish.sources import LIBRARY


@dataclass
class Run:
    notebook: NotebookNode
    warnings: list[str]


def stored_run(chapter: Chapter) -> Run | None:
    """The last local run, if the chapter's code and every file that it used are unchanged."""
    path = _record_path(chapter)
    if not path.exists():
        return None
    record = json.loads(path.read_text(encoding="utf-8"))
    if any(file_digest(Path(name)) != digest for name, digest in record["files"].items()):
        return None
    notebook = chapter.with_outputs(nbformat.from_dict(record["notebook"]))
    return Run(notebook, record["warnings"]) if notebook else None


def fresh_run(chapter: Chapter) -> Run:
    """Run a chapter and store the result."""
    started = time.time()
    notebook, used, warnings = execute(chapter)
    files = [path for path in used if _is_input(path)]
    # A library file that was saved during the run may have been imported in its older form.
    edited = [f for f in files if f.is_relative_to(LIBRARY) and f.stat().st_mtime >= started]
    if not edited:
        digests = {str(path): file_digest(path) for path in files}
        record = {"files": digests, "notebook": notebook, "warnings": warnings}
        write_whole(_record_path(chapter), json.dumps(record).encode())
    return Run(notebook, warnings)


def file_digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def environment() -> str:
    """The interpreter and the installed version of each dependency."""
    wanted = [line for line in requires("ppilib") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in wanted]
    return repr([sys.version, *map(version, names)])


def _record_path(chapter: Chapter) -> Path:
    identity = (code_of(chapter.source), environment(), chapter.path, LIBRARY, data_folder())
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
    return cache_folder() / "runs" / f"{chapter.name}-{key}.json"


def _is_input(path: Path) -> bool:
    """Whether a file is library code or data, rather than part of the system or a cache."""
    if not path.is_file() or "__pycache__" in path.parts:
        return False
    if path.is_relative_to(LIBRARY) or path.resolve().is_relative_to(data_folder()):
        return True
    installed = (*site.getsitepackages(), site.getusersitepackages(), Path(site.__file__).parent)
    unrelated = (*installed, get_cachedir(), cache_folder() / "calls", "/proc", "/sys", "/etc")
    return not any(path.is_relative_to(str(folder)) for folder in unrelated)
