"""What the first release wrote must still run and render. Its code comes from the history."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import matplotlib.pyplot as plt
import nbformat
import pytest

from ppilib.cli import main
from ppilib.publish.sources import installed_root

RELEASE = "298eb61"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stored(tmp_path_factory, program, needs):
    """A folder with the book copy, the worksheets and the course that the release writes."""
    folder = tmp_path_factory.mktemp("release")
    archive = [
        program("git"),
        "-C",
        installed_root(),
        "archive",
        "-o",
        folder / "code.zip",
        RELEASE,
    ]
    needs(subprocess.run(archive).returncode == 0, "the repository's history")
    shutil.unpack_archive(folder / "code.zip", folder / "code")
    environment = {**os.environ, "PYTHONPATH": str(folder / "code")}
    for command in ("init book", "worksheets sheets", "worksheets course --nbgrader"):
        arguments = [sys.executable, "-m", "ppilib", *command.split()]
        subprocess.run(arguments, cwd=folder, env=environment, check=True)
    return folder


def passed_checks(path):
    """Run a notebook, in which only checks may fail, and say which of them pass."""
    namespace, passed = {"display": print}, []
    with plt.rc_context():
        for cell in nbformat.read(path, 4).cells:
            if cell.cell_type == "code" and "expect(" in cell.source:
                passed.append(False)
                with suppress(AssertionError):
                    exec(cell.source, namespace)
                    passed[-1] = True
            elif cell.cell_type == "code":
                exec(cell.source, namespace)
    plt.close("all")
    return passed


def test_its_worksheets_run_and_pass_no_blank(stored):
    passed = [check for path in stored.glob("sheets/*.ipynb") for check in passed_checks(path)]
    assert passed and not any(passed)


def test_the_solutions_of_its_course_pass(stored):
    passed = {path.name: passed_checks(path) for path in stored.glob("course/source/*/*.ipynb")}
    assert passed and [name for name, checks in passed.items() if not all(checks)] == []


def test_its_book_renders_with_the_runs_that_it_holds(stored, monkeypatch, capsys):
    monkeypatch.chdir(stored / "book")
    assert main(["book"]) == 0
    assert "running" not in capsys.readouterr().out
    for source in (stored / "book").glob("notebooks/*/*.py"):
        page = (
            stored / "book/_build/html" / source.relative_to(stored / "book").with_suffix(".html")
        )
        assert "Exercise" in page.read_text("utf-8")
