"""What an audit returns."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ppilib.interactions.auditing.findings import Facts, Finding, findings
from ppilib.interactions.reports import Paragraph, Report


class Audit(Report):
    """The report that `audit` returns. Printing it gives plain text; a notebook adds plots.

    Attributes
    ----------
    findings : list of Finding
        Named tuples of check, level, title, meaning, advice and examples, the gravest first. The
        level is "problem", "caution", "note" or "passed".
    rows : pandas.DataFrame
        Every offending row, once for each check that it fails: check, set, row (its position in
        the set, from 0), file, line, a, b and label.
    occurrences : dict
        For "train" and "test", each protein's numbers of positive and of negative rows.

    Examples
    --------
    >>> from ppilib.interactions import audit
    >>> gravest = audit([("A", "B")], [("B", "A")]).findings[0]
    >>> gravest.check, gravest.level, gravest.examples
    ('shared_pairs', 'problem', (('B', 'A'),))
    """

    title = "Benchmark audit"

    def __init__(
        self, facts: Facts, occurrences: dict[str, np.ndarray], rows: pd.DataFrame
    ) -> None:
        self._facts = facts
        self.findings = findings(facts)
        self.occurrences = occurrences
        self.rows = rows

    @property
    def problems(self) -> list[Finding]:
        """The findings that should be repaired before the benchmark is used."""
        return [finding for finding in self.findings if finding.level == "problem"]

    def to_dict(self) -> dict[str, Any]:
        """Return the measurements and findings in JSON's types; see :ref:`benchmarks`."""
        facts = copy.deepcopy(self._facts)
        examples = facts.pop("examples")
        listed = [f._asdict() | {"examples": examples.get(f.check, [])} for f in self.findings]
        return facts | {"findings": listed}

    def describe_sets(self) -> list[str]:
        """Return a line on each of the two sets: its files and its size."""
        lines = []
        for name, part in (("Training", self._facts["train"]), ("Test", self._facts["test"])):
            labels = "no labels" if part["positives"] is None else f"{part['positives']:,} positive"
            sizes = f"{part['rows']:,} rows ({labels}), {part['proteins']:,} proteins"
            files = f", from {' and '.join(part['files'])}" if part["files"] else ""
            lines.append(f"{name} set: {sizes}{files}")
        return lines

    def blocks(self) -> Iterator[Paragraph]:
        """Yield the summary, each finding, and the checks that passed."""
        levels = [finding.level for finding in self.findings]
        tally = f"Problems: {levels.count('problem')}. Cautions: {levels.count('caution')}."
        yield Paragraph([*self.describe_sets(), tally])
        for finding in self.findings:
            if finding.level != "passed":
                advice = finding.advice and f"To do: {finding.advice}"
                lines = [finding.title, finding.meaning, advice, *self._evidence(finding)]
                yield Paragraph([line for line in lines if line], finding.level)
        if passed := [finding.title for finding in self.findings if finding.level == "passed"]:
            yield Paragraph([f"{len(passed)} checks found nothing", *passed], "passed")

    def figures(self) -> Iterator[Any]:
        """Yield each plot with its caption."""
        from ppilib.plots.audit import audit_figures

        return audit_figures(self._facts, self.occurrences)

    def _evidence(self, finding: Finding) -> Iterator[str]:
        if not finding.examples:
            return
        yield "Examples: " + ", ".join(f"({', '.join(names)})" for names in finding.examples)
        rows = self.rows[self.rows["check"] == finding.check]
        shown = rows.head()
        places = ", ".join(
            f"{row.set} row {row.row}" if pd.isna(row.file) else f"{row.file}:{row.line}"
            for row in shown.itertuples()
        )
        more = len(rows) - len(shown)
        rest = f" and {more:,} more; --rows FILE or .rows lists them all" if more else ""
        yield f"Where: {places}{rest}"
