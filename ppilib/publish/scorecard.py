"""The directive that builds the scorecard from the verdicts in the chapters' runs."""

import json
import re
from collections import Counter
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.util.docutils import SphinxDirective

from ppilib.publish.chapters import chapter_label, find_chapters
from ppilib.publish.pages import verdict_label
from ppilib.publish.records import recorded

_SUBJECTS = {"experiment": "Experiments", "algebra": "Algebra", "misprint": "Misprints"}
_HEADER = ["Item", "Verdict", "The paper", "Here", "How the data differ"]
_THEOREM = re.compile(r"\{prf:\w+\}.*\n(?::.*\n)*?:label: *(\S+)")


class Scorecard(SphinxDirective):
    """The verdicts on one paper, named by its citation key: a tally and a table by subject."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        runs = {}
        for chapter in find_chapters(Path(self.env.srcdir)):
            self.env.note_dependency(str(chapter.committed_path))
            text = chapter.committed_path.read_text(encoding="utf-8")
            runs[chapter.name] = nbformat.v4.to_notebook_json(json.loads(text))
        links = {label: link for run in runs.values() for label, link in _numbered(run).items()}
        found: dict[str, list[NotebookNode]] = {subject: [] for subject in _SUBJECTS}
        for name, run in runs.items():
            label = chapter_label(name)
            for position, verdict in enumerate(recorded(run.cells, "verdict"), 1):
                if verdict.paper == self.arguments[0]:
                    target = verdict.get("evidence") or verdict_label(label, position)
                    place = f"Lab {label[1:]}" if label.startswith("L") else f"Chapter {label}"
                    verdict.link = links.get(target, f"{{ref}}`{place} <{target}>`")
                    found[verdict.get("about", "experiment")].append(verdict)
        tables = [_table(_SUBJECTS[subject], rows) for subject, rows in found.items() if rows]
        return self.parse_text_to_nodes("\n\n".join(tables))


def _numbered(run: NotebookNode) -> dict[str, str]:
    """The role that refers to each table, figure and theorem of a run by its number."""
    shown = recorded(run.cells, "table") + recorded(run.cells, "figure")
    theorems = [label for cell in run.cells for label in _THEOREM.findall(cell.source)]
    links = {one.name: f"{{numref}}`{one.name}`" for one in shown if one.name}
    return links | {label: f"{{prf:ref}}`{label}`" for label in theorems}


def _table(subject: str, found: list[NotebookNode]) -> str:
    tally = Counter(verdict.outcome for verdict in found)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in tally.most_common())
    rows = [[v.item, f"**{v.outcome}**, {v.link}", v.theirs, v.ours, v.data] for v in found]
    cells = ["* - " + "\n  - ".join(" ".join(c.split()) for c in row) for row in [_HEADER, *rows]]
    options = ":header-rows: 1\n:class: longtable scorecard\n:widths: 18 14 22 25 21"
    table = f"::::{{list-table}}\n{options}\n\n" + "\n".join(cells) + "\n::::"
    return f"**{subject}:** {summary}.\n\n{table}"
