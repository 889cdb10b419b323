"""Render runs and prose pages with Jupyter Book, from a staged copy of the sources."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbformat import NotebookNode
from sphinx.util.console import strip_colors

from ppilib.errors import BookError
from ppilib.folders import write_whole
from ppilib.publish.chapters import notebook_text
from ppilib.publish.exercises import without_answers
from ppilib.publish.runs import environment, file_digest
from ppilib.publish.runtime import NUMPY_WHEEL, add_runtime, fetch_numpy, fetch_runtime, has
from ppilib.publish.sources import LIBRARY, copy_sources, source_files
from ppilib.publish.wheel import package_files

# Sphinx keeps most of what it makes, so that frequent garbage collection only costs time.
_MAIN = "import gc; gc.set_threshold(500_000); from jupyter_book.cli.main import main; main()"
_JUPYTER_BOOK = [sys.executable, "-c", _MAIN]


def render(
    root: Path,
    runs: dict[Path, NotebookNode],
    *,
    student: bool,
    pdf: bool,
    self_contained: bool = False,
) -> Path:
    """Render the book with these runs in place of the committed ones, and return where it is.

    The last good rendering stays in place until the new one is complete. A `self_contained` site
    carries the Python that its exercises run on.
    """
    if pdf and not shutil.which("latexmk"):
        raise BookError("the PDF needs XeLaTeX and latexmk; the guide to building lists packages")
    if not pdf:
        _fetch_for_exercises(self_contained)
    name = ("student-" if student else "") + ("pdf" if pdf else "html")
    target = root / "_build" / name
    target.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".staging-") as scratch:
        staged, built = Path(scratch, "book"), Path(scratch, "_build", "pdf" if pdf else "html")
        copy_sources(root, staged)
        for path, run in runs.items():
            shown = without_answers(run) if student else run
            write_whole(staged / path.relative_to(root), notebook_text(shown).encode())
        stamp = _stamp(staged, self_contained)
        if not (target / stamp).exists():
            print(f"Rendering {target.relative_to(root)}", flush=True)
            _jupyter_book(staged, Path(scratch), pdf)
            if pdf:
                _typeset(built.with_name("latex"), built)
            elif self_contained:
                add_runtime(built, self_contained=True)
            (built / stamp).touch()
            if target.exists():
                target.rename(Path(scratch, "previous"))
            built.rename(target)
    return target / ("book.pdf" if pdf else "index.html")


def _fetch_for_exercises(self_contained: bool) -> None:
    if self_contained:
        fetch_runtime()
        return
    try:
        fetch_numpy()
    except (BookError, OSError) as error:
        print(f"The exercises will not run in the page, only in the worksheets: {error}")


def _stamp(staged: Path, self_contained: bool) -> str:
    """A file name that changes with anything that the rendering depends on."""
    sources = [(str(path), file_digest(staged / path)) for path in source_files(staged)]
    library = [file_digest(LIBRARY / path) for path in package_files()]
    inputs = [sources, library, environment(), has(NUMPY_WHEEL), self_contained]
    return "." + hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _jupyter_book(staged: Path, output: Path, pdf: bool) -> None:
    options = ["-W", "--keep-going", "-q", "--builder", "latex" if pdf else "html"]
    log = _run([*_JUPYTER_BOOK, "build", str(staged), "--path-output", str(output), *options])
    if log.returncode:
        problems = log.stderr.partition("Traceback")[0].strip() or log.stderr or log.stdout
        problems = problems.replace(str(staged), ".")
        raise BookError(f"the book did not render:\n{strip_colors(problems)}")


def _typeset(latex: Path, folder: Path) -> None:
    log = _run(["latexmk", "-pdf", "-interaction=nonstopmode", "-halt-on-error", "book.tex"], latex)
    if log.returncode:
        raise BookError(f"LaTeX failed:\n{log.stdout[-3000:]}")
    folder.mkdir()
    (latex / "book.pdf").rename(folder / "book.pdf")


def _run(command: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
