import pytest

from ppilib.errors import BookError
from ppilib.publish.build import run_chapters
from ppilib.publish.chapters import Chapter, filled_in
from ppilib.publish.runs import stored_run


def last_sentence(runs):
    return filled_in(list(runs.values())[-1].cells[-1])


def test_a_chapter_that_needs_data_shows_its_committed_run(toy, measured, capsys, edit):
    (toy / "value.txt").unlink()
    edit(measured, "The value is", "It comes to")
    assert last_sentence(run_chapters(toy)) == "It comes to 1.25."
    assert "02_measured: not run" in capsys.readouterr().out


def test_edited_code_runs_and_changes_no_source(toy, measured, edit):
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


def test_a_broken_claim_fails_the_build_but_not_the_run(toy, measured, edit):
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
