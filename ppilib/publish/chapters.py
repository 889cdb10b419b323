"""The chapters of a book, each a pair of files: its source and its committed run."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from ppilib.errors import BookError, InputError

EVAL_ROLE = re.compile(r"\{eval\}`([^`]+)`")
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}

_FOLDED_IN_LAB = {"check", "mistake", "solution", "hidden"}
# Without the blank lines between cells, saving in JupyterLab would reformat the source.
_CELL_METADATA = ("tags", "lines_to_next_cell", "lines_to_end_of_cell_marker")


@dataclass
class Chapter:
    """A py:percent file, which is the source, and its paired .ipynb, which holds a run."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int:
        return chapter_number(self.name)

    @property
    def label(self) -> str:
        return chapter_label(self.name)

    @cached_property
    def source(self) -> NotebookNode:
        """The cells without outputs, under ids that depend on nothing but their text."""
        cells = jupytext.read(self.path).cells
        seen: Counter[str] = Counter()
        for cell in cells:
            digest = _digest(cell.source)
            seen[digest] += 1
            cell.id = f"{digest}-{seen[digest]}"
            kept = {key: value for key, value in cell.metadata.items() if key in _CELL_METADATA}
            cell.metadata = NotebookNode(kept)
            if cell.cell_type == "code" and _FOLDED_IN_LAB & set(tags(cell)):
                cell.metadata.jupyter = {"source_hidden": True}
        metadata = {**NOTEBOOK_METADATA, "source_digest": _digest(repr(_texts(cells)))}
        return nbformat.v4.new_notebook(cells=cells, metadata=metadata)

    @property
    def needs_data(self) -> bool:
        return fetches_data(self.source.cells)

    @property
    def committed_path(self) -> Path:
        return self.path.with_suffix(".ipynb")

    @property
    def is_version_1(self) -> bool:
        """Whether the committed run is of the first release, some of whose models have changed."""
        return "source_digest" not in nbformat.read(self.committed_path, as_version=4).metadata

    def committed(self) -> NotebookNode | None:
        """The committed outputs under today's prose, or None if the code has been edited."""
        if not self.committed_path.exists():
            return None
        return self.with_outputs(nbformat.read(self.committed_path, as_version=4))

    def require_no_notebook_edits(self) -> None:
        """Refuse if the .ipynb has been changed by hand, and the source lacks the change."""
        if not self.committed_path.exists():
            return
        saved = nbformat.read(self.committed_path, as_version=4)
        texts, own = _texts(saved.cells), _texts(self.source.cells)
        if "source_digest" in saved.metadata:
            as_written = saved.metadata.source_digest == _digest(repr(texts))
        else:  # in version 1 of the format, only the cells' ids tell
            as_written = all(c.get("id", "").startswith(_digest(c.source)) for c in saved.cells)
        if not as_written and texts != own:
            added = [cell[1].partition("\n")[0] for cell in texts if cell not in own]
            where = f", such as the cell that starts `{added[0]}`" if added else ""
            raise BookError(
                f"{self.committed_path} has edits that {self.path.name} lacks{where}. It was left "
                f"as it is. Copy the edits into {self.path.name}, then delete the .ipynb, which "
                "the next --update writes anew."
            )

    def with_outputs(self, run: NotebookNode) -> NotebookNode | None:
        """The source with a run's outputs, or None if the run was of other code."""
        if code_of(run) != code_of(self.source):
            return None
        values = {
            (position, value["expression"]): value
            for position, cell in _numbered(run)
            for value in cell.metadata.get("user_expressions", [])
        }
        ran = [cell for cell in run.cells if cell.cell_type == "code"]
        merged = nbformat.from_dict(self.source)
        for position, cell in _numbered(merged):
            if cell.cell_type == "code":
                cell.outputs = ran[position].outputs
                cell.execution_count = ran[position].execution_count
                if cell.source and cell.execution_count is None:
                    return None
            elif wanted := [(position, expression) for expression in expressions(cell)]:
                if not all(key in values for key in wanted):
                    return None
                cell.metadata.user_expressions = [values[key] for key in wanted]
        return merged


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def code_of(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def expressions(cell: NotebookNode) -> list[str]:
    """The distinct ``{eval}`` expressions of a Markdown cell."""
    return list(dict.fromkeys(EVAL_ROLE.findall(cell.source)))


def inline_values(cell: NotebookNode) -> dict[str, str]:
    """The stored value of each ``{eval}`` expression of a cell, as the text to print."""
    stored = cell.metadata.get("user_expressions", [])
    texts = {value["expression"]: value["result"]["data"]["text/plain"] for value in stored}
    return {key: re.sub(r"""^(['"])(.*)\1$""", _unquoted, text) for key, text in texts.items()}


def filled_in(cell: NotebookNode) -> str:
    """The text of a Markdown cell with its ``{eval}`` roles replaced by their values."""
    values = inline_values(cell)
    if missing := [expression for expression in expressions(cell) if expression not in values]:
        raise BookError(f"`{missing[0]}` has no stored value: run `ppilib book --update`")
    return EVAL_ROLE.sub(lambda role: values[role[1]], cell.source)


def fetches_data(cells: Iterable[NotebookNode]) -> bool:
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    return re.search(r"^[^#\n]*\bfetch_\w+", code, re.MULTILINE) is not None


def chapter_number(name: str) -> int:
    """The number that a chapter's name starts with; 0 for a primer."""
    return int(name[:2]) if name[:2].isdigit() else 0


def chapter_label(name: str) -> str:
    """What an exercise's number starts with: "5" in a chapter, "L1" in a lab, "" in a primer."""
    if lab := re.match(r"lab_(\d+)", name):
        return f"L{lab[1]}"
    return str(chapter_number(name) or "")


def find_chapters(root: Path) -> list[Chapter]:
    """The primers, chapters and labs under a book's root, in reading order."""
    patterns = ("book/primers/*.py", "notebooks/[!.]*/[0-9][0-9]_*.py", "notebooks/labs/lab_*.py")
    paths = [path for pattern in patterns for path in root.glob(pattern)]
    return sorted(map(Chapter, paths), key=lambda c: (c.label.startswith("L"), c.number, c.name))


def select(chapters: list[Chapter], wanted: str) -> Chapter:
    """The chapter that a number, a name or the path of either half refers to."""
    name = Path(wanted).stem.lower()
    for chapter in chapters:
        words = chapter.name.partition("_")[2]
        if name in (chapter.name, words) or name.lstrip("0") == chapter.label.lower() != "":
            return chapter
    names = ", ".join(chapter.name for chapter in chapters)
    raise InputError(f"there is no chapter {wanted!r}. Give the number or name of one of: {names}")


def notebook_text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _texts(cells: list[NotebookNode]) -> list[tuple[str, str, list[str]]]:
    return [(cell.cell_type, cell.source, tags(cell)) for cell in cells]


def _unquoted(literal: re.Match[str]) -> str:
    return re.sub(r"\\([\\'\"])", r"\1", literal[2])


def _numbered(notebook: NotebookNode) -> Iterator[tuple[int, NotebookNode]]:
    """Each cell, with the number of code cells before it."""
    position = 0
    for cell in notebook.cells:
        yield position, cell
        position += cell.cell_type == "code"
