"""Turn a chapter's run into the MyST notebook that Sphinx renders."""

import itertools
import posixpath
import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ppilib.publish import controls
from ppilib.publish.chapters import chapter_label, fetches_data, filled_in, tags
from ppilib.publish.exercises import Exercise, exercises_of, group_exercises, setup_of
from ppilib.publish.questions import Question, printed_answers, read_question
from ppilib.publish.records import details_of, recorded

MISTAKE = "A tempting mistake: this code is wrong"
_REFERENCES = "## References"
_CITED_HERE = "\n\n```{bibliography}\n:list: bullet\n:filter: docname in docnames\n```"
_NOT_RUN = (
    "```{{note}}\nThis chapter needs {{ref}}`downloaded data <data>` and was not rerun for this "
    "build: the page shows its committed run. `ppilib book {label}` reruns it.\n```"
)


def to_page(run: NotebookNode, name: str, *, printed: bool = False) -> NotebookNode:
    """Fill in inline values, number the figures and tables, and set exercises and questions.

    `name` is the page's path in the book, without a suffix.
    """
    page, label = with_values(run), chapter_label(posixpath.basename(name))
    for position, details in enumerate(recorded(page.cells, "verdict"), 1):
        details.label = verdict_label(label, position)
    _fold_imports(page)
    _set_questions(page, printed)
    exercise_numbers = itertools.count(1)
    cells: list[NotebookNode] = []
    for item in group_exercises(page.cells):
        if isinstance(item, Exercise):
            number = f"{label}.{next(exercise_numbers)}"
            workplace = _workplace(item, number, run, None if printed else name)
            cells += _exercise_cells(item, number, workplace)
        else:
            if item.cell_type == "markdown" and item.source.endswith(_REFERENCES):
                item.source += _CITED_HERE
            cells += _with_captions(item, folded="hide-cell" in tags(item) and not printed)
    notes, data = [], fetches_data(run.cells)
    if not printed:
        notes.append(controls.run_it_box(name, exercises=bool(exercises_of(run)), data=data))
    if data and not run.metadata.get("ran_here"):
        notes.append(_NOT_RUN.format(label=label))
    opening, heading, rest = cells[0].source.partition("\n## ")
    cells[0].source = "\n\n".join([opening, *notes, heading + rest])
    if printed:  # on paper, folded code is left out
        for cell in cells:
            cell.metadata.tags = [tag.replace("hide-", "remove-") for tag in tags(cell)]
    page.cells = cells
    return page


def with_values(run: NotebookNode) -> NotebookNode:
    """A copy of a run with numbers in place of the prose's expressions."""
    copy = nbformat.from_dict(run)
    for cell in copy.cells:
        if cell.cell_type == "markdown":
            cell.source = filled_in(cell)
        cell.metadata = NotebookNode(tags=tags(cell))
    return copy


def verdict_label(chapter: str, position: int) -> str:
    return f"verdict-{chapter.lower()}-{position}"


def broken_claims(run: NotebookNode) -> list[str]:
    """The words of each ``claim`` that did not hold in a run."""
    return [details.words for details in recorded(run.cells, "claim")]


def _fold_imports(page: NotebookNode) -> None:
    first = next((cell for cell in page.cells if cell.cell_type == "code"), None)
    if first and re.match(r"(import|from) ", first.source) and not (first.outputs or tags(first)):
        first.metadata.tags = ["hide-input"]
        first.metadata.mystnb = {
            "code_prompt_show": "Show the imports",
            "code_prompt_hide": "Hide the imports",
        }


def _set_questions(page: NotebookNode, printed: bool) -> None:
    questions: list[Question] = []
    for cell in page.cells:
        if "question" in tags(cell):
            questions.append(question := read_question(cell.source))
            cell.source = question.in_print(len(questions)) if printed else question.on_page()
    if printed and questions:
        last = page.cells[-1]
        if last.cell_type == "markdown" and last.source.endswith(_REFERENCES):
            last.source = last.source.replace(_REFERENCES, printed_answers(questions) + _REFERENCES)
        else:
            page.cells.append(new_markdown_cell(printed_answers(questions)))


def _workplace(
    exercise: Exercise, number: str, run: NotebookNode, page: str | None
) -> list[NotebookNode]:
    """The blank, in an editor if it runs in the page. The check stays out of sight."""
    blank = [new_code_cell(cell.source) for cell in exercise.blank]
    if page is None or not blank:
        return blank
    if exercise.in_page:
        setup = setup_of(run, in_page=True)
        return [new_markdown_cell(controls.editor(page, number, exercise, setup))]
    return [*blank, new_markdown_cell(controls.worksheet_pointer(page))]


def _exercise_cells(
    exercise: Exercise, number: str, workplace: list[NotebookNode]
) -> Iterator[NotebookNode]:
    label = f"exercise-{number.lower().replace('.', '-')}"
    yield new_markdown_cell(f"```{{exercise-start}} {exercise.title}\n:label: {label}\n```")
    yield new_markdown_cell(exercise.text)
    yield from workplace
    yield new_markdown_cell("```{exercise-end}\n```")
    if exercise.solution:
        yield new_markdown_cell(f"```{{solution-start}} {label}\n:label: solution-to-{label}\n```")
        for cell in exercise.solution:
            cell.metadata.mystnb = {"image": {"alt": f"Plot that solves: {exercise.title}"}}
            yield from _with_captions(cell)
        for cell in exercise.mistake:
            yield new_markdown_cell(
                f"::::{{admonition}} {MISTAKE}\n:class: error mistake\n\n"
                f"```python\n{cell.source}\n```\n::::"
            )
        yield new_markdown_cell("```{solution-end}\n```")


def _with_captions(cell: NotebookNode, *, folded: bool = False) -> Iterator[NotebookNode]:
    """The cell, followed by a cell of its own for each figure, table and statement it shows."""
    yield cell
    if cell.cell_type != "code":
        return
    outputs, cell.outputs = cell.outputs, []
    current: NotebookNode | None = cell
    for output in outputs:
        details = details_of(output)
        kind = details.get("kind")
        if kind == "figure":
            width = f"{output.metadata['image/png'].width}px"
            yield _output_cell(
                [output],
                folded,
                figure={"name": details.name, "caption": " ".join(details.caption.split())},
                image={"alt": details.alt, "width": width, "align": "center"},
            )
        elif kind == "table":
            text = _table(details, output.data["text/markdown"])
            yield new_markdown_cell(f":::::{{dropdown}} Table\n{text}\n:::::" if folded else text)
        elif kind in ("verdict", "headline", "claim"):
            target = f"({details.label})=\n" if kind == "verdict" else ""
            text = output.data["text/markdown"]
            yield new_markdown_cell(f"{target}````{{div}} {kind}\n{text}\n````")
        elif kind is None:
            if current is None:
                current = _output_cell([], folded)
                yield current
            current.outputs.append(output)
            continue
        current = None


def _output_cell(outputs: list[NotebookNode], folded: bool, **options: dict) -> NotebookNode:
    shown = ["remove-input", "hide-output"] if folded else ["remove-input"]
    prompts = {"code_prompt_show": "Show the result", "code_prompt_hide": "Hide the result"}
    metadata = {"tags": shown, "mystnb": {**prompts, **options}}
    return new_code_cell("pass", outputs=outputs, metadata=metadata)  # empty cells are skipped


def _table(details: NotebookNode, text: str) -> str:
    if not details.name:
        return f"{text}\n\n{details.caption}"
    caption = " ".join(details.caption.split())
    return f"::::{{table}} {caption}\n:name: {details.name}\n:widths: auto\n\n{text}\n::::"
