"""A reader who changes the seed of a chapter must still reach its end."""

import re

import pytest

from ppilib.publish.chapters import Chapter, find_chapters
from ppilib.publish.kernel import execute
from ppilib.publish.sources import installed_root

CHAPTERS = [chapter for chapter in find_chapters(installed_root()) if not chapter.needs_data]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 42])
@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_a_chapter_runs_with_another_seed(chapter, seed, tmp_path):
    text, found = re.subn(r"(?m)^SEED = 0\b", f"SEED = {seed}", chapter.path.read_text("utf-8"))
    assert found == 1
    (tmp_path / chapter.path.name).write_text(text, "utf-8")
    run = execute(Chapter(tmp_path / chapter.path.name))[0]
    assert all(cell.execution_count for cell in run.cells if cell.cell_type == "code")
