import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from ppilib.errors import BookError, InputError
from ppilib.publish.build import run_chapters
from ppilib.publish.chapters import Chapter, filled_in
from ppilib.publish.runs import stored_run
from ppilib.publish.sources import LIBRARY, installed_root


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def last_sentence(runs):
    return filled_in(list(runs.values())[-1].cells[-1])


def test_a_chapter_that_needs_data_shows_its_committed_run(toy, measured, capsys):
    (toy / "value.txt").unlink()
    edit(measured, "The value is", "It comes to")
    assert last_sentence(run_chapters(toy)) == "It comes to 1.25."
    assert "02_measured: not run" in capsys.readouterr().out


def test_a_run_is_reused_until_its_data_change(toy, measured, capsys):
    run_chapters(toy, ["2"])
    assert "02_measured: running" in capsys.readouterr().out
    run_chapters(toy, everything=True)
    assert "02_measured: unchanged" in capsys.readouterr().out
    (toy / "value.txt").write_text("2.5")
    assert last_sentence(run_chapters(toy, everything=True)) == "The value is 2.5."


def test_a_run_is_reused_until_the_library_code_that_it_imports_changes(toy, measured, tmp_path):
    library = shutil.copytree(LIBRARY, tmp_path / "site/ppilib")
    (library / "factor.py").write_text("FACTOR = 2")
    edit(measured, "value = fetch", "from ppilib.factor import FACTOR\nvalue = FACTOR * fetch")
    script = (
        "import pathlib; from ppilib.publish import build, chapters;"
        "[run] = build.run_chapters(pathlib.Path.cwd()).values();"
        "print(chapters.filled_in(run.cells[-1]))"
    )

    def build():
        environment = {**os.environ, "PYTHONPATH": str(library.parent)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)

    assert "The value is 2.5." in build()
    edit(library / "cli/__init__.py", "import sys", "import sys  # not imported by the chapter")
    assert "unchanged" in build()
    (library / "factor.py").write_text("FACTOR = 10")
    assert "The value is 12.5." in build()


def test_edited_code_runs_and_changes_no_source(toy, measured):
    committed = measured.with_suffix(".ipynb").read_bytes()
    edit(measured, "value = fetch", "value = -fetch")
    assert last_sentence(run_chapters(toy)) == "The value is -1.25."
    assert measured.with_suffix(".ipynb").read_bytes() == committed
    with pytest.raises(BookError, match="02_measured: its code differs"):
        run_chapters(toy, check=True)


def test_check_names_a_moved_number_and_update_accepts_it(toy, measured):
    (toy / "value.txt").write_text("1.5")
    with pytest.raises(BookError, match="02_measured: cell 3 shows 1.5, committed 1.25"):
        run_chapters(toy, everything=True, check=True)
    run_chapters(toy, update=True)
    assert last_sentence(run_chapters(toy, everything=True, check=True)) == "The value is 1.5."


def test_a_rerun_is_identical_so_update_writes_nothing(toy, capsys):
    run_chapters(toy, everything=True, update=True)
    log = capsys.readouterr().out
    assert log.count("running") == 2 and "Exercises" in log and "updated" not in log


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= fetch_value()", "= 1 / 0", "(?s)02_measured failed in cell 2.*ZeroDivisionError"),
        ("`value`", "`valve`", "(?s)02_measured failed in cell 3.*NameError"),
        ("= fetch_value()", "= __import__('os')._exit(1)", "(?s)cell 2.*kernel died"),
    ],
)
def test_a_failure_names_the_chapter_and_cell(toy, measured, old, new, message):
    committed = measured.with_suffix(".ipynb").read_bytes()
    edit(measured, old, new)
    with pytest.raises(BookError, match=message):
        run_chapters(toy, update=True)
    assert measured.with_suffix(".ipynb").read_bytes() == committed


def test_a_warning_is_not_stored_and_fails_the_check(toy, measured):
    edit(measured, "value = ", "import warnings\nwarnings.warn('did not converge')\nvalue = ")
    [run] = run_chapters(toy, update=True).values()
    assert run.cells[1].outputs == []
    with pytest.raises(BookError, match="UserWarning: did not converge"):
        run_chapters(toy, check=True)


def test_a_broken_claim_fails_the_build_but_not_the_run(toy, measured):
    stated = "from ppilib.plots import claim\nclaim(value < 1, 'It is small.')\n"
    edit(measured, "= fetch_value()\n", f"= fetch_value()\n{stated}")
    with pytest.raises(BookError, match="(?s)02_measured: .*not bear out.*It is small"):
        run_chapters(toy)
    [note] = stored_run(Chapter(measured)).notebook.cells[1].outputs
    assert "This run differs from the text" in note.data["text/markdown"]


def test_a_failure_keeps_the_other_chapters_results(toy, measured):
    broken = measured.with_name("01_broken.py")
    broken.write_text(measured.read_text().replace("= fetch_value()", "= 1 / 0"))
    (toy / "value.txt").write_text("1.5")
    with pytest.raises(BookError, match="01_broken failed"):
        run_chapters(toy, everything=True, update=True)
    assert filled_in(Chapter(measured).committed().cells[-1]) == "The value is 1.5."


def add_a_cell(notebook):
    notebook.cells.append(nbformat.v4.new_markdown_cell("My note"))


def add_a_cell_to_version_1(notebook):
    del notebook.metadata["source_digest"]
    add_a_cell(notebook)


def reword_a_cell(notebook):
    notebook.cells[0].source += " twice"


def delete_a_cell(notebook):
    del notebook.cells[0]


def tag_a_cell(notebook):
    notebook.cells[1].metadata.tags = ["hide-input"]


@pytest.mark.parametrize(
    "change", [add_a_cell, add_a_cell_to_version_1, reword_a_cell, delete_a_cell, tag_a_cell]
)
def test_update_never_loses_an_edit_of_the_notebook_alone(toy, measured, change):
    path = measured.with_suffix(".ipynb")
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)
    edited = path.read_bytes()
    with pytest.raises(BookError, match="has edits that 02_measured.py lacks"):
        run_chapters(toy, update=True)
    assert path.read_bytes() == edited


def test_after_an_update_jupytext_opens_the_pair_and_saves_it_unchanged(toy, measured, peer):
    peer("jupyter_server")
    shutil.copy(installed_root() / "notebooks/jupytext.toml", toy)
    edit(measured, "The value is", "It comes to")
    edit(measured, "= fetch_value()\n", "= fetch_value()\n\n")  # a blank line that ruff allows
    os.utime(measured, (1e9, 1e9))
    source = measured.read_text()
    run_chapters(toy, update=True)
    manager = peer("jupytext").TextFileContentsManager(root_dir=str(toy))
    name = "notebooks/toy/02_measured.ipynb"
    for _ in range(2):
        manager.save(manager.get(name), name)
        os.utime(measured, (1e9, 1e9))  # as after a pull that renews only the notebook
    assert measured.read_text() == source


def test_an_unknown_chapter_is_refused_with_the_choices(toy):
    with pytest.raises(InputError, match="no chapter '7'.*01_plain, 02_measured"):
        run_chapters(toy, ["7"])
