"""Decide which chapters to run, then check or update their committed runs."""

import time
from collections import defaultdict
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

import joblib
from nbformat import NotebookNode

from ppilib.errors import BookError
from ppilib.folders import write_whole
from ppilib.publish.chapters import Chapter, find_chapters, notebook_text, select
from ppilib.publish.compare import differences
from ppilib.publish.pages import broken_claims
from ppilib.publish.runs import Run, fresh_run, stored_run

#: Each running chapter takes one core and up to 3 GB.
MOST_AT_ONCE = 4
#: With the data, this part takes as long as all the others together, so it starts first.
LONGEST_PART = "interactions"


def run_chapters(
    root: Path,
    named: Sequence[str] = (),
    *,
    everything: bool = False,
    check: bool = False,
    update: bool = False,
) -> dict[Path, NotebookNode]:
    """Return the run to show for each chapter, by the path of its .ipynb.

    A chapter that fails does not stop the others, whose runs are kept.
    """
    chapters = find_chapters(root)
    wanted = chapters if everything else [select(chapters, name) for name in named]
    if update:
        for chapter in chapters:
            chapter.require_no_notebook_edits()
    shown, problems = {}, []

    def build(part: list[Chapter]) -> None:
        for chapter in part:
            try:
                shown[chapter.committed_path] = _build(chapter, chapter in wanted, check, update)
            except BookError as error:
                problems.append(str(error))

    # The chapters of one part run in turn, because they share compiled code and cached results.
    parts = defaultdict(list)
    for chapter in sorted(chapters, key=lambda one: one.path.parent.name != LONGEST_PART):
        parts[chapter.path.parent].append(chapter)
    with ThreadPool(min(joblib.cpu_count(), MOST_AT_ONCE)) as pool:
        pool.map(build, parts.values(), chunksize=1)
    if problems:
        raise BookError("\n\n".join(sorted(problems)))
    return {chapter.committed_path: shown[chapter.committed_path] for chapter in chapters}


def _build(chapter: Chapter, wanted: bool, check: bool, update: bool) -> NotebookNode:
    committed, run = chapter.committed(), stored_run(chapter)
    if run:
        _report(chapter, "unchanged since its last run here")
    elif wanted or committed is None or not (chapter.needs_data or chapter.is_version_1):
        _report(chapter, "running")
        started = time.monotonic()
        run = fresh_run(chapter)
        _report(chapter, f"ran in {time.monotonic() - started:.0f} s")
    else:
        reason = "needs data" if chapter.needs_data else "written for ppilib 0.1"
        _report(chapter, f"not run ({reason}); showing its committed run")
    notebook = run.notebook if run else committed
    assert notebook is not None
    if broken := broken_claims(notebook):
        listed = "\n- ".join(broken)
        raise BookError(f"{chapter.name}: the run does not bear out its text:\n- {listed}")
    if run and check and (moved := _moved(run, committed)):
        listed = "".join(f"{chapter.name}: {problem}\n" for problem in moved)
        raise BookError(f"the check failed:\n{listed}If the new run is right, use --update.")
    if update and (run or not chapter.is_version_1):
        _commit(chapter, notebook)
    notebook.metadata.ran_here = run is not None
    return notebook


def _moved(run: Run, committed: NotebookNode | None) -> list[str]:
    if committed is None:
        return ["its code differs from that of the committed run"]
    return [*run.warnings, *differences(run.notebook, committed)]


def _commit(chapter: Chapter, notebook: NotebookNode) -> None:
    path, text = chapter.committed_path, notebook_text(notebook)
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        chapter.require_no_notebook_edits()  # again, for one saved while the chapter ran
        write_whole(path, text.encode())
        chapter.path.touch()  # jupytext distrusts a source that is older than its notebook
        _report(chapter, f"updated {path.name}")


def _report(chapter: Chapter, news: str) -> None:
    print(f"{chapter.name}: {news}\n", end="", flush=True)  # one write, as threads share the screen
