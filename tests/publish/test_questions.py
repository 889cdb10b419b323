import pytest

from ppilib.errors import BookError
from ppilib.publish.chapters import find_chapters, tags
from ppilib.publish.questions import read_question
from ppilib.publish.sources import installed_root

QUESTION = """**Quick question.** Is it so?

1. It is
2. It is not

<details><summary>Answers</summary>

1. **Yes.** Because.
2. **No.** Because not.

</details>"""


def test_paper_has_the_options_without_the_reasons():
    printed = read_question(QUESTION).in_print(1)
    assert "2. It is not" in printed and "Because" not in printed


@pytest.mark.parametrize(
    ("old", "new"),
    [("**No.**", "**Yes.**"), ("**Yes.**", "**No.**"), (" Because not.", ""), ("2. It is not", "")],
)
def test_a_question_needs_one_right_option_and_a_reason_for_each(old, new):
    with pytest.raises(BookError, match="a reason for each"):
        read_question(QUESTION.replace(old, new))


def test_the_books_questions_are_well_formed():
    cells = [cell for chapter in find_chapters(installed_root()) for cell in chapter.source.cells]
    assert [read_question(cell.source) for cell in cells if "question" in tags(cell)]
