import pytest

from ppilib.errors import BookError
from ppilib.publish.build import run_chapters


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= fetch_value()", "= 1 / 0", "(?s)02_measured failed in cell 2.*ZeroDivisionError"),
        ("`value`", "`valve`", "(?s)02_measured failed in cell 3.*NameError"),
        ("= fetch_value()", "= __import__('os')._exit(1)", "(?s)cell 2.*kernel died"),
    ],
)
def test_a_failure_names_the_chapter_and_cell(toy, measured, old, new, message, edit):
    committed = measured.with_suffix(".ipynb").read_bytes()
    edit(measured, old, new)
    with pytest.raises(BookError, match=message):
        run_chapters(toy, update=True)
    assert measured.with_suffix(".ipynb").read_bytes() == committed


def test_a_warning_is_not_stored_and_fails_the_check(toy, measured, edit):
    edit(measured, "value = ", "import warnings\nwarnings.warn('did not converge')\nvalue = ")
    [run] = run_chapters(toy, update=True).values()
    assert run.cells[1].outputs == []
    with pytest.raises(BookError, match="UserWarning: did not converge"):
        run_chapters(toy, check=True)
