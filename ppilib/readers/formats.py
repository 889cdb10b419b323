"""Recognize and read the formats that formats.toml declares."""

import re
import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

from ppilib.readers import steps
from ppilib.readers.header import find_header, find_titles, is_header
from ppilib.readers.table import Table, each

Format = dict[str, Any]
_FORMATS = tomllib.loads(Path(__file__).with_name("formats.toml").read_text("utf-8"))
_CHOICES: dict[str, list[tuple[str, ...]]] = {  # what columns= means
    "network": [("a", "b"), ("a", "b", "value")],
    "scores": [("a", "b", "score")],
}


def read_declared(
    table: Table, kind: str, identifier: str | None = None, weight: str | None = None
) -> pd.DataFrame | None:
    """Read a file in one of this reader's formats, as columns named by role.

    Return None for any other table, having found its header. With ``columns=``, the caller
    chooses the names, and the format's filters still apply.
    """
    known = _recognize(table, kind)
    offered = {} if table.columns else known.get("names", {})
    if identifier and identifier not in offered and "*" not in offered:
        choices = f"offers {', '.join(offered)}" if offered else "has only one kind of name"
        raise table.error(f"identifier={identifier!r} is not available: this format {choices}")
    if not known:
        find_header(table)
        return None
    columns = _locate(table, ["labels?"], "label", "")
    for role, column in known.get("columns", {}).items():
        columns |= _locate(table, column, role, f"{role}_")
    if table.columns:
        columns |= table.chosen(_CHOICES.get(kind, [("protein", "item")]))
    else:
        identifier = identifier or next(iter(offered))
        names = _locate(table, offered.get(identifier) or offered["*"], "protein", "")
        if {*names} not in ({"protein"}, {"a", "b"}):
            raise table.error(f"this {table.format} has no column for identifier={identifier!r}")
        columns |= names
    if weight and (weight in table.titles or "scores" not in columns):
        columns["weight"] = table.position(weight)
    # Databases leave stray quotation marks between tabs, which would swallow whole rows.
    rows = table.read(columns, quoted=known.get("quoted", table.separator not in "\t|"))
    for role, pattern in known.get("valid", {}).items():
        cause = f"the row is cut short or shifted: {table.format} has no {role} {{!r}}"
        table.refuse(rows[role], re.compile(f"(?!({pattern})$)").match, cause)
    if "remove" in known:
        for role in rows.columns.intersection(["a", "b", "protein"]):
            rows[role] = each(rows[role], lambda name: re.sub(known["remove"], "", name))
    if "then" in known and not table.columns:
        return getattr(steps, known["then"])(table, rows, identifier)
    return rows


def _recognize(table: Table, kind: str) -> Format:
    """Return the first of a reader's formats that the table has, and skip to its data."""
    for kinds, formats in _FORMATS.items():
        for name, known in formats.items():
            if kind in kinds.split() and _matches(table, known):
                table.format = name
                return known
    return {}


def _matches(table: Table, known: Format) -> bool:
    if "titles" in known and find_titles(table, known["titles"]):
        return True
    if "cells" not in known:
        return False
    rows = [line.split() for line in table.head.values()] if "separator" in known else table.sample
    cells = [(int(at), re.compile(pattern).fullmatch) for at, pattern in known["cells"].items()]
    fitting = [all(fits(row[at] if at < len(row) else "") for at, fits in cells) for row in rows]
    found = 2 * sum(fitting) >= len(fitting)
    if "suffix" in known and (found or known["suffix"] in map(str.lower, table.path.suffixes)):
        return not (table.header or any(is_header(row, rows[2:]) for row in rows[:2]))
    if found:
        table.separator, table.sample = known.get("separator", table.separator), rows
        table.begin(fitting.index(True), [])
    return found


def _locate(table: Table, column: list[Any], role: str, prefix: str) -> dict[str, int]:
    """Return the position of a column, or those of the two partners' columns."""
    title = column[0] if isinstance(column[0], str) else ""
    positions = [at for at in column if isinstance(at, int)]
    paired = "{}" in title or len(positions) == 2
    ends = {f"{prefix}a": "[a1]", f"{prefix}b": "[b2]"} if paired else {role: ""}
    if not table.titles:
        return dict(zip(ends, positions, strict=False))
    found = {role: table.find(title.replace("{}", end)) for role, end in ends.items()}
    return {role: at[0] for role, at in found.items() if at}
