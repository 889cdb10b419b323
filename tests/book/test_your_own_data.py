"""Chapter 16 runs on a reader's files, even on few, small and awkward ones."""

import runpy
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from ppilib.publish.sources import source_files

CHAPTER = Path(__file__).parents[2] / "notebooks" / "practice" / "16_your_own_data.py"
NAMES = ["=1+1", "SEPT2", "007", *(f"P{n}" for n in range(57))]
RING = list(zip(NAMES, NAMES[1:] + NAMES[:1], strict=True))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter on files with these rows, and return the workbooks of all runs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ppilib.plots.use_style", lambda: None)
    monkeypatch.setattr("ppilib.plots.show", lambda *args, **options: None)

    def chapter(**files):
        source = CHAPTER.read_text(encoding="utf-8").replace("\nFOLDS = 5", "\nFOLDS = 3")
        for name, rows in files.items():
            Path(name).write_text("".join(",".join(row) + "\n" for row in rows))
            source = source.replace(f"\n{name} = None", f"\n{name} = {name!r}")
        Path("chapter.py").write_text(source.partition("# ## Exercises")[0], encoding="utf-8")
        runpy.run_path("chapter.py")["plt"].close("all")
        return [openpyxl.load_workbook(path) for path in tmp_path.glob("results/*/results.xlsx")]

    return chapter


def test_a_network_alone_gives_a_new_workbook_each_time(run):
    run(NETWORK=RING)
    first, _ = run(NETWORK=RING)
    rows = first["Balanced negatives"].iter_rows(min_row=2)
    cells = {(cell.value, cell.data_type) for row in rows for cell in row}
    assert cells == {(name, "s") for name in NAMES}
    assert "Problems" not in first


def test_a_failing_section_loses_no_other_result(run):
    rng, six = np.random.default_rng(0), NAMES[40:46]
    sequences = {name: "".join(rng.choice([*"ACDEFGHIKLMNPQRSTVWY"], 60)) for name in NAMES}
    (book,) = run(
        NETWORK=[*RING, *combinations(six, 2)],
        ANNOTATIONS=[(name, f"T{n // 20}") for n, name in enumerate(NAMES) if n % 5]
        + [("P0", "T9")],
        COMPLEXES=[*RING[4:32:2], six],  # one larger complex cannot be dealt into folds
        DOMAINS=[("P1", "a", "table", "7"), ("P2", "of", "others", "8")],
        SEQUENCES=(sequences | {"P5": "X" * 60}).items(),
    )
    failed = [row[0] for row in book["Problems"].iter_rows(min_row=2, values_only=True)]
    assert failed == ["Reading the domains", "Testing the dimer model"]
    assert {"Dimers", "Interactions", "New protein scores", "Random negatives"} <= {
        *book.sheetnames
    }
    # A protein whose only term is rare is known.
    listed = {row[0] for row in book["Functions"].iter_rows(min_row=2, values_only=True)}
    assert listed == set(NAMES[::5])


def test_results_are_not_copied_with_the_book(tmp_path):
    for name in ("16_own.py", "results/example/results.xlsx"):
        (path := tmp_path / "notebooks" / "practice" / name).parent.mkdir(parents=True)
        path.touch()
    assert [path.name for path in source_files(tmp_path)] == ["16_own.py"]
