"""Read pairs of proteins, with their labels or a model's scores."""

from collections import Counter
from typing import Any

import pandas as pd

from ppilib.readers import formats, plain, rules
from ppilib.readers.header import find_header
from ppilib.readers.source import File
from ppilib.readers.table import Table


class _Lines(tuple[int, ...]):
    def __deepcopy__(self, memo: Any) -> "_Lines":
        return self  # pandas copies `attrs` in every operation


def read_pairs(
    path: File,
    *,
    label: int | None = None,
    negatives: File | None = None,
    rename: rules.Rename = None,
    **layout: Any,
) -> pd.DataFrame:
    """Read pairs of proteins, one for each row of the file, repeats and self pairs included.

    Parameters
    ----------
    path : str or path
        A table of two names a row and perhaps a label, such as 1, 1.0, True or -1.
    label : {0, 1}, optional
        The label of every row, for a file that holds only positives or only negatives.
    negatives : str or path, optional
        A file of negative pairs to append. The pairs in `path` are then all positive.
    rename, **layout
        As for `read_network`.

    Returns
    -------
    pandas.DataFrame
        Columns a, b and, if there are labels, label (0 or 1). ``attrs["lines"][i]`` is the line
        that row i has in its file.

    Examples
    --------
    >>> from io import StringIO
    >>> read_pairs(StringIO("label;bait;prey\\nTrue;COF1;007\\n0.0;ACT1;TUB1"))
          a     b  label
    0  COF1   007      1
    1  ACT1  TUB1      0
    """
    if negatives is not None:
        first = read_pairs(path, label=1, rename=rename, **layout)
        second = read_pairs(negatives, label=0, rename=rename, **layout)
        pairs = pd.concat([first, second], ignore_index=True)
        pairs.attrs = {
            "left_out": dict(Counter(first.attrs["left_out"]) + Counter(second.attrs["left_out"])),
            "notes": first.attrs["notes"] + second.attrs["notes"],
            "lines": _Lines(first.attrs["lines"] + second.attrs["lines"]),
        }
        return pairs
    table = Table(path, **layout)
    if label not in (None, 0, 1):
        raise table.error(f"label must be 0 or 1, not {label!r}")
    find_header(table)
    optional = [] if table.columns else ["label"]
    rows = plain.read_plain(table, [("a", "b"), ("a", "b", "label")], optional)
    unlabeled = label is None and "label" not in rows and not table.columns
    if unlabeled and (flags := plain.unused_titles(table, rules.LABEL)):
        names = [table.used["a"], table.used["b"]]
        remedy = f"If 1 marks an interaction, pass columns={[*names, flags[0]]}, or else {names}"
        raise table.unclear(f"{flags[0]!r} may or may not be the label", remedy)
    rows = rules.proteins(table, rows, rename)
    if "label" in rows:
        rows = rows.assign(label=rules.labels(table, rows["label"]))
        if label is not None and (other := rows.index[rows["label"] != label]).size:
            raise table.error(f"every pair should have the label {label}, but not this", other[0])
    return _report(table, rows if label is None else rows.assign(label=int(label)))


def read_scores(path: File, *, rename: rules.Rename = None, **layout: Any) -> pd.DataFrame:
    """Read a model's score for each pair of proteins. A higher score means more likely.

    Parameters
    ----------
    path : str or path
        A table of two names and a score a row, and perhaps the true label.
    rename, **layout
        As for `read_network`. ``columns`` takes the two names and the score.

    Returns
    -------
    pandas.DataFrame
        Columns a, b, score and, if there are labels, label; ``attrs`` as from `read_pairs`.

    Examples
    --------
    >>> from io import StringIO
    >>> read_scores(StringIO("ACT1 COF1 1 2.5\\nACT1 TUB1 0 -0.5"))
          a     b  score  label
    0  ACT1  COF1    2.5      1
    1  ACT1  TUB1   -0.5      0
    """
    table = Table(path, **layout)
    if (rows := formats.read_declared(table, "scores")) is None:
        layouts = [("a", "b", "score"), ("a", "b", "label", "score")]
        rows = plain.read_plain(table, layouts, ["label"])
        falling = table.find(".*([pqe] ?val|fdr|rank|distance).*")
        if table.used["score"] in falling and not table.columns:
            raise table.unclear("lower seems to be better here", "Give scores that rise instead")
    rows = rules.proteins(table, rows, rename)
    scores = rows[["a", "b"]].assign(score=rules.numbers(table, rows["score"], "score"))
    if "label" in rows:
        scores["label"] = rules.labels(table, rows["label"])
    return _report(table, scores)


def _report(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    pairs = rows.astype({"a": str, "b": str}).reset_index(drop=True)
    return table.report(pairs, lines=_Lines(rows.index.tolist()))
