import os
import shutil

import nbformat
import pytest

from ppilib.errors import BookError, InputError
from ppilib.publish.build import run_chapters
from ppilib.publish.sources import installed_root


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


def test_after_an_update_jupytext_opens_the_pair_and_saves_it_unchanged(toy, measured, peer, edit):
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
