"""The whole book, rendered once by plain Jupyter Book and opened in Chromium."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from browsing import (
    check,
    go,
    in_view,
    search,
    stand_in_for_the_cdn,
    visit,
    wait_until_ready,
)

from ppilib.publish.chapters import find_chapters
from ppilib.publish.exercises import exercises_of
from ppilib.publish.records import recorded
from ppilib.publish.sources import installed_root

pytestmark = pytest.mark.slow
ROOT = installed_root()
PAGES = re.findall(r"(?:root|file): ([\w/]+)", (ROOT / "_toc.yml").read_text())
CHAPTERS = {c.path.relative_to(ROOT).with_suffix("").as_posix(): c for c in find_chapters(ROOT)}
_SET_ANSWER = "(field, code) => field.value = code"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    output = tmp_path_factory.mktemp("site")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ".", "-W", "--keep-going"]
    subprocess.run([*command, "-q", "--path-output", output], cwd=ROOT, check=True)
    return output / "_build/html"


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_sound_and_its_controls_work(site, page, name, runtime):
    cdn = stand_in_for_the_cdn(page, runtime)
    assert visit(page, f"{site}/{name}.html") == [] == cdn
    if name in CHAPTERS:
        move_the_sliders(page, CHAPTERS[name])
        work_the_exercises(page, CHAPTERS[name])
        for question in page.locator(".question").all():
            assert question.locator(".reason.right").count() == 1


def move_the_sliders(page, chapter):
    sliders = page.locator(".slider").all()
    assert sliders or "slider(" not in chapter.path.read_text("utf-8")
    for slider in sliders:
        shown = []
        for key in ("Home", "End"):
            slider.locator("input").press(key)
            picture = slider.locator("img:visible").get_attribute("src")
            shown.append((picture, slider.locator("output").inner_text()))
        assert all(first != last for first, last in zip(*shown, strict=True))


def work_the_exercises(page, chapter):
    """Try the blank, the mistake and the solution of each exercise that runs in the page."""
    for position, exercise in enumerate(exercises_of(chapter.source), 1):
        if not exercise.in_page:
            continue
        editor = page.locator(f'.editor[data-exercise="{chapter.label}.{position}"]')
        assert check(editor)[1].startswith("No answer yet"), exercise.title
        for cells, wanted in ((exercise.mistake, "hint"), (exercise.solution, "pass")):
            code = "\n\n".join(cell.source for cell in cells if cell.cell_type == "code")
            editor.locator("> textarea").evaluate(_SET_ANSWER, code)
            outcome, message = check(editor)
            assert outcome == wanted, f"{exercise.title}: {message}"


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_download_holds_no_myst_and_no_solution_that_runs(folder, name):
    notebook = nbformat.read(folder / f"_sources/{name}.ipynb", 4)
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts += [output.get("data", {}).get("text/markdown", "") for output in outputs]
    myst = r"\{[a-z:]+\}`.*|(?:```|:::)\{.*|^\([\w-]+\)=|\$\$ \(.*|`(?:eq|fig|tab|thm)-.*|SITE:"
    assert re.findall(myst, "\n".join(texts), re.MULTILINE) == []
    assert not any(text.endswith("## References") for text in texts)
    code = {cell.source for cell in notebook.cells if cell.cell_type == "code"}
    for exercise in exercises_of(CHAPTERS[name].source):
        assert not code & {c.source for c in exercise.solution + exercise.mistake + exercise.hidden}


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("balanced negatives", "#a-population-and-two-ways"),
        ("composition kernel", "#when-are-two-complexes-alike"),
        ("Wilcoxon", "/13_random_against_balanced"),
        ("read_network", "#ppilib.read_network"),
    ],
)
def test_search_finds_the_defining_section(page, site, query, address):
    search(page, site, query).first.click()
    wait_until_ready(page)
    assert address in page.url and in_view(page.locator("article .highlighted:not(pre *)").first)


def test_every_verdict_names_its_evidence():
    runs = [nbformat.read(chapter.committed_path, 4) for chapter in CHAPTERS.values()]
    verdicts = [verdict for run in runs for verdict in recorded(run.cells, "verdict")]
    assert [v.item for v in verdicts if not v.get("evidence")] == []


def test_the_api_page_shows_inherited_methods_and_links_each_model_into_a_chapter(page, site):
    go(page, f"{site}/book/api.html")
    assert page.locator('[id="ppilib.function.LogisticPotential.fit"]').count() == 1
    assert page.locator('[id$=".get_params"]').count() == 0
    assert page.locator("dl.field-list strong").get_by_text("above, tied", exact=True).count() == 1
    models = page.locator('dl.class:has(dt[id$=".fit"]):not(:has(> dt[id$=Model]))').all()
    into_a_chapter = '> dd > p a[href*="notebooks/"]:not([href*="#chapter-"])'
    names = [
        m.locator("> dt").inner_text() for m in models if not m.locator(into_a_chapter).count()
    ]
    assert models and names == []
