"""What ``ppilib.plots`` recorded in a run's outputs: figures, tables, verdicts and the like."""

from collections.abc import Iterable, Iterator

from nbformat import NotebookNode


def details_of(output: NotebookNode) -> NotebookNode:
    """The record of one output: its kind, name, caption and so on."""
    return output.get("metadata", {}).get("ppilib", NotebookNode())


def outputs_of(cells: Iterable[NotebookNode], kind: str) -> Iterator[NotebookNode]:
    """The outputs of one kind, in the order of the cells."""
    for cell in cells:
        for output in cell.get("outputs", []):
            if details_of(output).get("kind") == kind:
                yield output


def recorded(cells: Iterable[NotebookNode], kind: str) -> list[NotebookNode]:
    """The records of those outputs."""
    return [details_of(output) for output in outputs_of(cells, kind)]
