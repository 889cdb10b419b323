"""Read a chapter's exercises from its tagged cells."""

import re
from dataclasses import dataclass, field

import nbformat
from nbformat import NotebookNode

from ppilib.errors import BookError
from ppilib.publish.chapters import tags

ROLES = ("blank", "mistake", "solution", "check", "hidden")
ANSWER_ROLES = {"mistake", "solution", "hidden"}
_HEADER = re.compile(
    r"### (?P<title>.+)\n+(?P<text>\*Level: (?P<level>basic|intermediate|advanced)\. "
    r"Time: \d+ minutes\.\*\n(?s:.+))"
)


@dataclass
class Exercise:
    """A task and its solution; a code exercise has a blank, a mistake and a check too."""

    title: str
    level: str
    text: str
    #: Whether it runs in the page, on NumPy alone.
    in_page: bool = False
    #: Whether a code exercise asks for a written answer too.
    written: bool = False
    blank: list[NotebookNode] = field(default_factory=list)
    mistake: list[NotebookNode] = field(default_factory=list)
    solution: list[NotebookNode] = field(default_factory=list)
    check: list[NotebookNode] = field(default_factory=list)
    hidden: list[NotebookNode] = field(default_factory=list)


def group_exercises(cells: list[NotebookNode]) -> list[NotebookNode | Exercise]:
    """Return the cells, with those of each exercise gathered into one Exercise."""
    items: list[NotebookNode | Exercise] = []
    for cell in cells:
        role = next((role for role in ROLES if role in tags(cell)), None)
        if "exercise" in tags(cell):
            header = _HEADER.match(cell.source)
            if header is None:
                raise BookError(
                    "an exercise starts with `### Title` and a line such as "
                    f"`*Level: basic. Time: 10 minutes.*`, not with {cell.source[:80]!r}"
                )
            flags = "in-page" in tags(cell), "written" in tags(cell)
            items.append(Exercise(header["title"], header["level"], header["text"], *flags))
        elif role is None:
            items.append(cell)
        elif items and isinstance(items[-1], Exercise):
            getattr(items[-1], role).append(cell)
        else:
            raise BookError(f"a {role} cell stands outside any exercise: {cell.source[:80]!r}")
    return items


def exercises_of(notebook: NotebookNode) -> list[Exercise]:
    return [item for item in group_exercises(notebook.cells) if isinstance(item, Exercise)]


def setup_of(notebook: NotebookNode, *, in_page: bool = False) -> list[NotebookNode]:
    """The cells that a chapter's exercises need, or only those that run in the page."""
    wanted = {"setup", "in-page"} if in_page else {"setup"}
    return [cell for cell in notebook.cells if wanted <= set(tags(cell))]


def without_answers(run: NotebookNode) -> NotebookNode:
    """A copy of a run for the student edition."""
    stripped = nbformat.from_dict(run)
    stripped.cells = [cell for cell in stripped.cells if not ANSWER_ROLES & set(tags(cell))]
    for cell in stripped.cells:
        if "check" in tags(cell):
            cell.outputs = []
    return stripped
