"""What a comparison returns: its tables, and its verdicts in words."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from ppilib.interactions.auditing.report import Audit
from ppilib.interactions.reports import Paragraph, Report, Table
from ppilib.metrics.resampling import RECALL

ALL = "all"
MEASURES = {"auc": "AUC", "average_precision": "Average precision", "precision": "Precision"}
_SUBSETS = {
    ALL: "All test pairs",
    "C1": "C1, both proteins seen in training",
    "C2": "C2, one protein new",
    "C3": "C3, both proteins new",
}
_WORDS = {"better": "beats", "worse": "is worse than", "unclear": "is not shown to beat"}


class Verdict(NamedTuple):
    """How a model fares against its best baseline in AUC: "better", "worse" or "unclear"."""

    outcome: str
    baseline: str
    text: str


class Comparison(Report):
    """The report that `compare` returns. Printing it gives plain text; a notebook adds a figure.

    Attributes
    ----------
    table : pandas.DataFrame
        For each model and baseline, the test pairs and positives that it scored, and its auc,
        average_precision and precision, each with the ends of its interval: auc_low, auc_high, ...
    by_class : pandas.DataFrame
        The same, indexed by class ("all", "C1", "C2", "C3") and model.
    differences : pandas.DataFrame
        The same columns for paired differences, indexed by class, model and against.
    verdicts : dict
        For each model, a named tuple of outcome ("better", "worse" or "unclear"), baseline and
        text. The outcome is that of the AUC on all test pairs.
    notes : list of str
        What limits the comparison.
    audit : Audit
    """

    title = "Model comparison"

    def __init__(
        self,
        by_class: pd.DataFrame,
        differences: pd.DataFrame,
        models: list[str],
        audit: Audit,
        notes: list[str],
        draws: int,
    ) -> None:
        self.by_class, self.differences, self.table = by_class, differences, by_class.loc[ALL]
        self.audit, self._facts, self._models, self._draws = audit, audit.to_dict(), models, draws
        classes = list(by_class.index.unique("class"))
        self._shown = classes if len(classes) > 2 else classes[1:]  # one class is all there is
        self.verdicts = {model: self._verdict(model) for model in models}
        self.notes = [*self._limits(), *notes]

    def to_dict(self) -> dict[str, Any]:
        """Return the tables, verdicts and notes in JSON's types; see :ref:`benchmarks`."""

        def plain(table: pd.DataFrame, orient: Any) -> Any:
            return json.loads(table.to_json(orient=orient, double_precision=15))

        classes = self.by_class.index.unique("class").drop(ALL)
        return {
            "table": plain(self.table, "index"),
            "classes": {name: plain(self.by_class.loc[name], "index") for name in classes},
            "differences": plain(self.differences.reset_index(), "records"),
            "verdicts": {model: verdict._asdict() for model, verdict in self.verdicts.items()},
            "notes": list(self.notes),
            "prevalence": self._facts["prevalence"],
            "audit": self.audit.to_dict(),
        }

    def blocks(self) -> Iterator[Paragraph | Table]:
        """Yield the verdicts, the notes and the tables."""
        yield Paragraph(self.audit.describe_sets())
        for verdict in self.verdicts.values():
            yield Paragraph(verdict.text.split("\n"), verdict.outcome)
        if self.notes:
            yield Paragraph(["What limits this comparison", *self.notes], "note")
        for name in self._shown:
            rows = self.by_class.loc[name]
            pairs, positives = rows.loc["Hubs", ["pairs", "positives"]].astype(int)
            caption = f"{_SUBSETS[name]}: {positives:,} positives, {pairs - positives:,} negatives."
            yield Table(caption, _cells(rows, list(rows.index), list(MEASURES)))
        if self._models:
            rows = self.differences.loc[ALL]
            best = [(model, verdict.baseline) for model, verdict in self.verdicts.items()]
            rows = rows[rows.index.isin(best) | rows.index.isin(self._models, "against")]
            names = [f"{model} − {against}" for model, against in rows.index]
            caption = "Paired differences, on the test pairs that both models scored."
            yield Table(caption, _cells(rows, names, ["auc", "average_precision"]))
        method = (
            f"Parentheses hold 95% intervals from {self._draws:,} resamplings of the proteins. "
            f"Precision is what to expect at {RECALL:.0%} recall if 1 pair in "
            f"{1 / self._facts['prevalence']:,.0f} interacts. It counts one more false positive "
            "than was seen, so few negatives keep it low. Average precision holds only for this "
            "test's share of positives. DegreeBaseline counts each protein's training positives "
            "minus its negatives, Hubs only the positives, and PathCount paths of length three."
        )
        yield Paragraph([method])

    def figures(self) -> Iterator[Any]:
        """Yield the figure of AUCs, with its caption."""
        from ppilib.plots.audit import comparison_figure

        panels = {_SUBSETS[name]: self.by_class.loc[name] for name in self._shown}
        caption = (
            "The AUC of each model (dots) and baseline (open squares). Bars are 95% intervals from "
            "resampling proteins, and the dotted line is guessing. Two bars can overlap although "
            "the paired difference is clear."
        )
        yield comparison_figure(panels, self._models), caption

    def _against_best(self, model: str, subset: str, measure: str) -> tuple[str, str, str]:
        """Return the outcome against the baseline that the model leads least, its name, the gap."""
        rows = self.differences.xs(subset).xs(model).drop(self._models, errors="ignore")
        best = rows.sort_values(measure, kind="stable").iloc[0]
        low, high = best[f"{measure}_low"], best[f"{measure}_high"]
        outcome = "better" if low > 0 else "worse" if high < 0 else "unclear"
        return outcome, str(best.name), _cell(best, measure, "+").replace("\n", " ")

    def _verdict(self, model: str) -> Verdict:
        outcome, baseline, gap = self._against_best(model, ALL, "auc")
        lines = [f"{model} {_WORDS[outcome]} the best baseline, {baseline}: AUC {gap}."]
        others = [("In average precision", ALL, "average_precision", "")]
        others += [(f"On {name}", name, "auc", "AUC ") for name in self._shown[1:]]
        for where, subset, measure, unit in others:
            result, rival, gap = self._against_best(model, subset, measure)
            found = f"{_WORDS[result]} {rival}: {unit}{gap}"
            lines.append(f"{where} it {'scored too few pairs' if gap == '–' else found}.")
        return Verdict(outcome, baseline, "\n".join(lines))

    def _limits(self) -> Iterator[str]:
        facts, total = self._facts, self._facts["test"]["rows"]
        for problem in self.audit.problems:
            yield f"The audit found a problem, which may flatter any model. {problem.title}."
        if facts["test"]["sampling"] in ("balanced", "mixed", "skewed"):
            yield "The test negatives do not look random, so the precision is not that of a screen."
        if facts["c3"] and "SequencePredictor" not in self.table.index:
            yield "On C3 these baselines can only guess. For a real rival, give the sequences."
        if self.by_class["auc_low"].isna().any():
            yield "A dash marks what too few pairs or proteins leave unknown."
        for name, row in self.table.iterrows():
            if row["pairs"] < total:
                yield (
                    f"{name} covers only {row['pairs']:,.0f} of the {total:,} test pairs. It is "
                    "measured on those, and compared on the pairs in common."
                )
            if name in self._models and row["auc_high"] < 0.5:
                yield f"{name} is worse than guessing. Do its higher scores mean less likely?"


def _cells(rows: pd.DataFrame, names: list[str], measures: list[str]) -> list[list[str]]:
    body = [
        [name, f"{row['pairs']:,.0f}", *(_cell(row, measure) for measure in measures)]
        for name, (_, row) in zip(names, rows.iterrows(), strict=True)
    ]
    return [["Model", "Pairs", *(MEASURES[measure] for measure in measures)], *body]


def _cell(row: pd.Series, measure: str, sign: str = "") -> str:
    spec = sign + ("z.2%" if measure == "precision" else "z.3f")
    value, low, high = (
        "–" if pd.isna(number) else format(number, spec)
        for number in row[[measure, f"{measure}_low", f"{measure}_high"]]
    )
    return value if value == "–" else f"{value}\n({low}, {high})"
