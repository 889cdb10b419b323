import os
import shutil
import subprocess
import sys

from ppilib.publish.build import run_chapters
from ppilib.publish.chapters import filled_in
from ppilib.publish.sources import LIBRARY


def last_sentence(runs):
    return filled_in(list(runs.values())[-1].cells[-1])


def test_a_run_is_reused_until_its_data_change(toy, measured, capsys):
    run_chapters(toy, ["2"])
    assert "02_measured: running" in capsys.readouterr().out
    run_chapters(toy, everything=True)
    assert "02_measured: unchanged" in capsys.readouterr().out
    (toy / "value.txt").write_text("2.5")
    assert last_sentence(run_chapters(toy, everything=True)) == "The value is 2.5."


def test_a_run_is_reused_until_the_library_code_that_it_imports_changes(
    toy, measured, tmp_path, edit
):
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
