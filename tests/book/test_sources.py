"""What must hold of the committed chapters, without running them."""

import re

import nbformat
import pytest

from ppilib.datasets import data_files
from ppilib.publish.chapters import find_chapters, tags
from ppilib.publish.pages import broken_claims
from ppilib.publish.sources import installed_root

ROOT = installed_root()
CHAPTERS = find_chapters(ROOT)
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)


def cells(notebook):
    return [(cell.cell_type, cell.source, tags(cell)) for cell in notebook.cells]


@each_chapter
def test_both_halves_agree_and_the_run_is_complete(chapter):
    assert cells(chapter.source) == cells(nbformat.read(chapter.committed_path, 4))
    assert chapter.committed() is not None, "run `ppilib book --update`"
    assert not chapter.is_version_1 and not broken_claims(chapter.committed())


@each_chapter
def test_a_run_shows_no_machine_path_and_every_figure_has_a_caption(chapter):
    for cell in nbformat.read(chapter.committed_path, 4).cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "image/png" in data and "solution" not in tags(cell):
                assert output.metadata.ppilib.caption and output.metadata.ppilib.alt
            text = output.get("text", "") + data.get("text/plain", "")
            assert not re.search(r"/(home|root|tmp|Users)/| at 0x|" + re.escape(str(ROOT)), text)


def test_the_runs_stay_small():
    assert sum(c.committed_path.stat().st_size for c in CHAPTERS) < 800_000 * len(CHAPTERS)


def test_the_contents_list_every_chapter_and_no_number_is_skipped():
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    assert [c.name for c in CHAPTERS if c.committed_path.name not in contents] == []
    numbers = [chapter.number for chapter in CHAPTERS if chapter.number]
    assert numbers == list(range(1, len(numbers) + 1))


def test_the_data_page_lists_every_file():
    page = (ROOT / "book/data.md").read_text(encoding="utf-8")
    assert [name for name in data_files() if f"`{name}`" not in page] == []
