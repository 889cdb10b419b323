"""The reader of tables in no declared format. It takes a column only when there is no doubt."""

import re
from collections.abc import Sequence

import pandas as pd

from ppilib.errors import InputError, some
from ppilib.readers.header import stand_out
from ppilib.readers.rules import LABEL, NUMBER
from ppilib.readers.table import Table
from ppilib.readers.titles import NAME, ROLES, partners

Layouts = Sequence[Sequence[str]]
ITEM_ID = r".*GO:\d{7}.*|((PF|IPR|SM|PS|cd|SSF|PTHR|TIGR)\d{5}|G3DSA:).*"
_ITEMS = "term", "domain", "complex", "sequence"
_DECIMAL = r"-?\d*[.,]\d+([eE].*)?|\d[eE]-\d+"


def read_plain(
    table: Table, layouts: Layouts, optional: Sequence[str] = (), **further: int
) -> pd.DataFrame:
    """Read a table whose header has been found, as columns named by role.

    `layouts` gives the roles in a table without titles, for each number of columns. The first
    has the roles that are needed. The `optional` ones are known only by their titles, and
    `further` ones by position. A protein's term, domain, complex or sequence is its "item".
    """
    if layouts[0][1] in ("term", "domain"):
        doubt_gmt(table)
        if is_ragged(table, "protein"):
            return read_ragged(table, "protein", "item")
    rows = table.read(_find_columns(table, layouts, optional) | further)
    if "a" in rows and "" not in (table.missing or ()):  # as in a file that is cut short
        cause = "a name is missing. To leave such rows out, pass missing=['']"
        for end in "ab":
            table.refuse(rows[end], lambda name: not name, cause)
    return rows


def _find_columns(table: Table, layouts: Layouts, optional: Sequence[str]) -> dict[str, int]:
    """Return the column of each role: the caller's, the titled one, or the only one there is."""
    needed, paired = layouts[0], partners(table.titles)
    found = table.chosen(layouts) if table.columns else {}
    if "a" in needed and len(paired) == 1 and not found:
        found = dict(zip("ab", paired[0], strict=True))
    for role in [*reversed(needed), *optional]:
        if role in found or role not in ROLES:
            continue
        free = [at for at in _titled(table, role) if at not in found.values()]
        if role == "type":  # each of several types must be physical
            found |= {f"type_{at}": at for at in free}
        elif len(free) == 1:
            found[role] = free[0]
        elif free and table.titles and not table.columns:
            rivals = some(table.titles[at] for at in free)
            raise _unclear(table, f"each of {rivals} could be the {role}", layouts, optional)
    if lacking := [role for role in needed if role not in found]:
        rest = [at for at in _data_columns(table) if at not in found.values()]
        if not table.titles and not found:
            lacking = next((list(roles) for roles in layouts if len(roles) == len(rest)), lacking)
            if lacking[2:] in (["value"], ["label"]) and _label_comes_first(table, rest):
                lacking.insert(0, lacking.pop())
        by_order = dict(zip(lacking, rest, strict=False))
        if len(lacking) != len(rest) or not _fit(table, by_order):
            cause = f"it is unclear which of the columns hold {', '.join(needed)}"
            raise _unclear(table, cause, layouts, optional)
        found |= by_order
    return {"item" if role in _ITEMS else role: at for role, at in found.items()}


def _unclear(table: Table, cause: str, layouts: Layouts, optional: Sequence[str]) -> InputError:
    calls = [f"columns=[{', '.join(roles)}]" for roles in layouts]
    if layouts[0] == ("a", "b") and (paired := partners(table.titles)):
        calls = [f"columns={[table.titles[at] for at in pair]}" for pair in paired]
    others = "header=, separator= and weight=" if "weight" in optional else "header=, separator="
    remedy = f"Give their titles, or their positions from 0, as {' or '.join(calls)}"
    return table.unclear(cause, f"{remedy}; see also {others}")


def _titled(table: Table, role: str) -> list[int]:
    """Return the columns that their titles give this role."""
    found = table.find(ROLES[role])
    if role == "label":  # beside columns=, or under a type's title, only if it holds labels
        sure = [at for at in found if table.cells(at) and not table.columns]
        others = found + table.find("interaction|target")
        return sorted({*sure, *(at for at in others if table.holds(at, LABEL))})
    if role in ("term", "domain"):  # of an id and a name, the id is meant
        pool = found if table.titles else range(table.width)
        return [at for at in pool if table.holds(at, ITEM_ID)] or found
    if role == "complex":
        return [at for at in found if at in table.find(".* (id|ac|number)")] or found
    return (found or table.find(NAME)) if role == "protein" else found


def _data_columns(table: Table) -> list[int]:
    """Return the columns that are not empty, or pandas' row numbers, or networkx's ``{}``."""
    numbered = table.titles[:1] in ([""], ["Unnamed: 0"]) and table.holds(0, r"\d+")
    return [at for at in range(1 if numbered else 0, table.width) if {*table.cells(at)} - {"{}"}]


def _label_comes_first(table: Table, columns: list[int]) -> bool:
    return table.holds(columns[0], LABEL) and not table.holds(columns[-1], f"{NUMBER}|{LABEL}")


def _fit(table: Table, columns: dict[str, int]) -> bool:
    """Tell whether the names are neither scores nor labels, and the values are."""
    names = [at for role, at in columns.items() if role in ("a", "b", "protein")]
    values = [at for role, at in columns.items() if role in ("value", "label", "score")]
    flags = [at for at in columns.values() if at not in values and {*table.cells(at)} == {"0", "1"}]
    if flags and (len(table.sample) > 4 or "a" not in columns):  # a few edges may join 0 and 1
        return False
    if len({table.titles[at] for at in table.find(ROLES["protein"]) if at in names}) > 1:
        return False  # such as ORF and gene: two names of one protein
    # Numbers can be names, but not beside names of another kind.
    shares = {pd.Series(table.cells(at)).str.isdigit().mean() for at in names}
    if shares >= {0, 1} and len(table.sample) + len(values) > 2:
        return False
    if any(table.holds(at, _DECIMAL) for at in names):
        return False
    return all(table.holds(at, rf"(?!\d{{7}}){NUMBER}|{LABEL}") for at in values)  # no PubMed ids


def unused_titles(table: Table, pattern: str) -> list[str]:
    """Return the titles of the columns that were not read, and in which most cells match."""
    unused = [at for at in table.find(".+") if at not in table.used.values()]
    return [table.titles[at] for at in unused if table.holds(at, pattern)]


def is_ragged(table: Table, key: str) -> bool:
    """Tell whether a row is a key and a list: under numbered titles, or of ids of one kind."""
    if table.columns or (table.titles and 0 not in _titled(table, key)):
        return False
    if len(table.titles) > 2:
        return len({re.sub(r"\d+$", "", title) for title in table.titles[1:]}) == 1
    kinds = {re.sub(r"[\d.]+", "0", cell) for row in table.sample for cell in row[1:]} - {"", "#"}
    lengths = {*map(len, table.sample)}  # in rows of one length, numbers could be scores
    return max(lengths) > 2 and len(kinds) == 1 and (len(lengths) > 1 or kinds != {"0"})


def doubt_gmt(table: Table, overruled: bool = False) -> None:
    """Question a table without titles whose rows may be a set, its description and its members."""
    rows = [row for row in table.sample if len(row) > 2]
    if table.titles or table.columns or table.separator == " " or table.holds(2, ITEM_ID):
        return
    if 2 * len(rows) <= len(table.sample) or max(map(len, rows)) == 3:
        return
    second, members = [row[1] for row in rows], [cell for row in rows for cell in row[2:]]
    if stand_out(second, members) or all(row[1] in ("", "-", "NA", row[0]) for row in rows):
        cause = "a row may be a set's name, a description and the members, as in GMT"
        remedy = "If so, end the file's name with .gmt. If not, add titles or see named="
        table.doubt(cause, remedy, overruled)


def read_ragged(table: Table, key: str, items: str) -> pd.DataFrame:
    """Read rows of a key and any number of further cells."""
    rows = {line: (row[0], ";".join(row[1:])) for line, row in table.rows()}
    return pd.DataFrame(list(rows.values()), list(rows), [key, items], dtype=object)
