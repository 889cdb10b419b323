"""Every exercise, tried with nothing but its worksheet's setup cells."""

import re
from itertools import pairwise

import pytest
from answers import verify

from ppilib.publish.chapters import fetches_data, find_chapters, tags
from ppilib.publish.exercises import exercises_of, setup_of
from ppilib.publish.sources import installed_root
from ppilib.publish.worksheets import worksheet

SHEETS = [chapter for chapter in find_chapters(installed_root()) if chapter.label]
EXERCISES = {
    f"{chapter.label}.{position}": (setup_of(chapter.source, in_page=exercise.in_page), exercise)
    for chapter in SHEETS
    for position, exercise in enumerate(exercises_of(chapter.source), 1)
}
each_sheet = pytest.mark.parametrize("chapter", SHEETS, ids=lambda chapter: chapter.name)


@each_sheet
def test_a_chapter_has_exercises_questions_and_further_reading(chapter):
    cells = chapter.source.cells
    assert len(exercises_of(chapter.source)) >= 4
    for before, cell in pairwise(cells):  # so that no solution is checked in place of an answer
        assert "check" not in tags(cell) or (
            "blank" in tags(before) and "raises-exception" in tags(cell)
        )
    if chapter.number:
        assert sum("question" in tags(cell) for cell in cells) >= 3
        assert any("## Further reading" in cell.source for cell in cells)


def test_enough_exercises_run_in_the_page():
    assert sum(exercise.in_page for _, exercise in EXERCISES.values()) >= 40


@pytest.mark.parametrize("number", EXERCISES)
def test_the_solution_passes_and_the_blank_and_the_mistake_fail(number, request):
    setup, exercise = EXERCISES[number]
    if fetches_data(setup + exercise.blank + exercise.solution + exercise.check):
        request.getfixturevalue("real_data")
    assert all(cell.source.startswith("# A tempting wrong answer") for cell in exercise.mistake)
    verify(setup, exercise)


@each_sheet
def test_a_worksheet_holds_no_solution_and_no_raw_markup(chapter):
    student = worksheet(chapter).cells
    text = "\n".join(cell.source for cell in student)
    for exercise in exercises_of(chapter.source):
        secrets = exercise.solution + exercise.mistake + exercise.hidden
        assert not any(cell.source in text for cell in secrets)
    assert not any(cell.get("outputs") or "user_expressions" in cell.metadata for cell in student)
    for cell in student + worksheet(chapter, graded=True).cells:
        if cell.cell_type == "markdown":
            assert not re.search(r"\{[a-z:]+\}`|(```|:::)\{|^\([\w-]+\)=", cell.source)
