"""The notebooks that a reader takes away: a chapter for plain JupyterLab, and its worksheet.

The site's address is known only to the browser. So a cell that could use it is written without it,
and keeps its other form under ``metadata.ppilib.online`` for downloads.js to complete.
"""

import itertools
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ppilib.publish.chapters import NOTEBOOK_METADATA
from ppilib.publish.controls import wheel_path
from ppilib.publish.exercises import Exercise, group_exercises
from ppilib.publish.pages import MISTAKE, with_values
from ppilib.publish.plain import SITE, PlainText, folded, without_links
from ppilib.publish.records import details_of
from ppilib.publish.wheel import wheel_name

_ABOUT = (
    "*From Machine Learning for Protein Interaction Networks. Change anything and run again. The "
    "numbers in the prose are those of the book's run and do not follow your changes; a note "
    "appears where a sentence no longer holds.*"
)
_INSTALL = """# Installs the book's library, unless you have it. It needs Python 3.11 or later.
# The wheel is linked from the top of the chapter's page; a copy beside this notebook will do.
# If a later import fails, yours is older: run `%pip uninstall -y ppilib`, restart, and run this.
import importlib.util
{imports}
if not getattr(importlib.util.find_spec("ppilib"), "origin", None):
    wheel = {wheel}
    %pip install --quiet "{{wheel}}"
    importlib.invalidate_caches()"""


def chapter_download(
    run: NotebookNode, label: str, plain: PlainText, works_cited: list[str]
) -> NotebookNode:
    """A run with its numbers and references written out, and with solutions that do not run."""
    cells = [new_markdown_cell(_ABOUT), _install_cell()]
    exercise_numbers = itertools.count(1)
    for item in group_exercises(with_values(run).cells):
        if isinstance(item, Exercise):
            cells += _exercise_cells(item, f"{label}.{next(exercise_numbers)}", plain)
        elif item.cell_type == "code":
            _number_captions(item.outputs, plain)
            cells.append(new_code_cell(item.source, outputs=item.outputs))
        else:
            text = plain(item.source)
            if text.endswith("## References"):
                text += "\n" + "".join(f"\n- {work}" for work in works_cited)
            cells.append(_prose(text))
    return _notebook(cells)


def worksheet_download(worksheet: NotebookNode) -> NotebookNode:
    """A worksheet that installs the library."""
    return _notebook([worksheet.cells[0], _install_cell(), *worksheet.cells[1:]])


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"
    return new_notebook(cells=cells, metadata=NOTEBOOK_METADATA)


def _install_cell() -> NotebookNode:
    beside = f'"{wheel_name()}"'
    online = f'{beside}\n    if not os.path.exists(wheel):\n        wheel = "{SITE}{wheel_path()}"'
    metadata = {"ppilib": {"online": _INSTALL.format(wheel=online, imports="import os\n")}}
    return new_code_cell(_INSTALL.format(wheel=beside, imports=""), metadata=metadata)


def _prose(text: str) -> NotebookNode:
    metadata = {"ppilib": {"online": text}} if SITE in text else {}
    return new_markdown_cell(without_links(text), metadata=metadata)


def _exercise_cells(exercise: Exercise, number: str, plain: PlainText) -> Iterator[NotebookNode]:
    yield _prose(plain(f"### Exercise {number}: {exercise.title}\n\n{exercise.text}"))
    for cell in exercise.blank:
        yield new_code_cell(cell.source, metadata={"ppilib": {"exercise": number}})
    for cell in exercise.check:
        # Folded, since it holds the hints. The tag lets "Run All" go on past a wrong answer.
        metadata = {"tags": ["raises-exception"], "jupyter": {"source_hidden": True}}
        yield new_code_cell(f"# Run this to check your answer.\n{cell.source}", metadata=metadata)
    parts = [part for cell in exercise.solution for part in _as_prose(cell, plain)]
    parts += [f"**{MISTAKE}.**\n\n```python\n{cell.source}\n```" for cell in exercise.mistake]
    if parts:
        yield _prose(folded(f"Solution to Exercise {number}", "\n\n".join(parts)))


def _as_prose(cell: NotebookNode, plain: PlainText) -> Iterator[str]:
    if cell.cell_type == "markdown":
        yield plain(cell.source)
        return
    yield f"```python\n{cell.source}\n```"
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            yield f"![The solution's plot](data:image/png;base64,{data['image/png'].strip()})"
        elif "text/markdown" in data:
            yield without_links(plain(data["text/markdown"]))
        else:
            yield f"```text\n{(output.get('text') or data.get('text/plain', '')).rstrip()}\n```"


def _number_captions(outputs: list[NotebookNode], plain: PlainText) -> None:
    """Start each caption with the number by which the prose refers to it."""
    number = ""
    for output in outputs:
        details = details_of(output)
        if details.get("kind") in ("figure", "table"):
            kind = "Fig." if details.kind == "figure" else "Table"
            number = f"**{plain.numbered(kind, details.name)}.** " if details.name else ""
        if "text/markdown" in output.get("data", {}):
            start = number if details.get("kind") == "caption" else ""
            text = without_links(plain(output.data["text/markdown"]))
            output.data["text/markdown"] = start + text
