"""Read protein complexes."""

import re
from typing import Any

import pandas as pd

from ppilib.errors import some
from ppilib.readers import formats, plain, rules
from ppilib.readers.header import stand_out
from ppilib.readers.source import Entries, File
from ppilib.readers.table import Table, each
from ppilib.readers.titles import ROLES

_COMPLEX_NAME = r"(?i).*(complex|cluster|module).*|cpx.*|.*:"


class Incomplete(set[str]):
    """What remains of a complex that lost a member. If two proteins remain, they are no dimer."""


def read_complexes(
    path: File,
    *,
    named: bool | None = None,
    organism: rules.Organism = None,
    identifier: str | None = None,
    rename: rules.Rename = None,
    **layout: Any,
) -> dict[str, set[str]]:
    """Read CORUM, ComplexTab, CYC2008, GMT, a table of members, or one complex a line.

    Parameters
    ----------
    path : str or path
        The file, which may be compressed or a workbook; :ref:`files` lists the formats.
    named : bool, optional
        Whether each line of a file without a header starts with the name of its complex.
        Complexes without names are called "complex 1", "complex 2" and so on.
    organism, identifier, rename, **layout
        As for `read_network`. CORUM offers "uniprot", "entrez" and "symbol".

    Returns
    -------
    dict
        The set of proteins in each complex, by its id or else its name. ``attrs["names"]`` maps
        ids to names, and ``attrs["incomplete"]`` lists the complexes that lost a member for want
        of a name of its own. `ppilib.dimers.label_pairs` takes none of them for a dimer.

    Examples
    --------
    >>> from io import StringIO
    >>> complexes = read_complexes(StringIO("TUB1 TUB2\\nRFA1 RFA2 RFA3"))
    >>> sorted(complexes["complex 2"])
    ['RFA1', 'RFA2', 'RFA3']
    """
    table = Table(path, **layout)
    if table.head[table.start].startswith(">"):
        raise table.error("it looks like FASTA, which read_sequences reads", table.start)
    if (rows := formats.read_declared(table, "complex", identifier)) is None:
        plain.doubt_gmt(table, overruled=named is not None)
        rows = _by_columns(table) if table.titles or table.columns else _by_lines(table, named)
    rows = rules.present(table, rows, "item", "no complex")
    listed = re.compile(r"[^;,\n]+" if table.format else r"(?:sp|tr)\|[\w|-]+|[^\s;,|]+")
    split = each(rows["protein"], lambda cell: [*map(str.strip, listed.findall(cell))] or [""])
    members = rows.assign(protein=split).explode("protein").astype(object)
    if table.columns or (not table.format and named is None):
        _check(table, rows, members)
    kept = rules.proteins(table, members, rename, organism)
    before, after = (part.groupby("item")["protein"].nunique() for part in (members, kept))
    if incomplete := [*after.index[after < before[after.index]]]:
        table.notes.append(f"these complexes lost a member: {some(incomplete)}")
    kept = table.drop(kept, each(kept["protein"], rules.NOT_PROTEIN.match, bool), "not a protein")
    complexes = Entries()
    for name, protein in zip(kept["item"], kept["protein"], strict=True):
        complexes.setdefault(name, set()).add(protein)
    complexes |= {name: Incomplete(complexes[name]) for name in incomplete if name in complexes}
    return table.report(complexes, names=rules.by_item(kept, "name"), incomplete=incomplete)


def _by_columns(table: Table) -> pd.DataFrame:
    if plain.is_ragged(table, "complex"):
        return plain.read_ragged(table, "item", "protein")
    rows = plain.read_plain(table, [("protein", "complex")], ["taxon"])
    swapped = table.used["protein"] in table.find(ROLES["complex"])  # by the caller's columns=
    return rows.rename(columns={"protein": "item", "item": "protein"}) if swapped else rows


def _by_lines(table: Table, named: bool | None) -> pd.DataFrame:
    rows = plain.read_ragged(table, "item", "protein")
    if named or (named is None and table.holds(0, _COMPLEX_NAME)):
        return rows.assign(item=rows["item"].str.removesuffix(":"))
    if named is None and _could_be_named(table):
        cause = f"{some(table.sample[0][:2])} could be proteins, or one could name a complex"
        raise table.unclear(cause, "Pass named=True or named=False, or columns=[members, id]")
    names = [f"complex {n + 1}" for n in range(len(rows))]
    return rows.assign(protein=rows["item"] + ";" + rows["protein"], item=names)


def _could_be_named(table: Table) -> bool:
    """Tell whether the first cells of the lines are of another kind than the rest."""
    first, rest = table.cells(0), [cell for row in table.sample for cell in row[1:]]
    stems, other_stems = ({re.sub(r"\d+", "", cell) for cell in cells} for cells in (first, rest))
    series = stems.isdisjoint(other_stems) and 1 in (len(stems), len(other_stems))
    counted = first[:2] == ["1", "2"]
    odd = stand_out(first, rest) or stand_out(rest, first * 2)  # twice: two lines are enough
    # In a table of one member a row, the complexes' names repeat on one side.
    is_table = len({*map(len, table.sample)}) == 1 and {*first}.isdisjoint(rest)
    repeated = is_table and 2 * min(len({*first}), len({*rest})) <= len(first)
    return len(first) > 1 and (series or counted or odd or repeated)


def _check(table: Table, rows: pd.DataFrame, members: pd.DataFrame) -> None:
    """Refuse complexes that were plainly taken from the wrong cells."""
    cells = members["protein"]
    numbers = cells.str.fullmatch(r"[1-9]\d*").mean()
    prose = rows["protein"].str.contains(r"\S [a-z]{4,}\b").mean() > 0.5
    # Rows of one complex hold one member each, of one organism.
    differs = rows["item"].isin(members["item"][members.index.duplicated()])
    differs |= ~rows.filter(["item", "taxon"]).duplicated()
    if prose or cells.str.fullmatch(r"-?\d*\.\d+|[\[{].*").any() or 0.1 < numbers < 0.9:
        cause = "the members would include words or numbers of another kind"
    elif (again := rows["item"].duplicated() & differs).any():
        cause = f"different complexes would share the name {some(rows['item'][again])}"
    elif rows["item"].str.contains(r"\w[;|]\w").mean() > 0.5:
        cause = "the complexes would be named by lists"
    elif len(rows) > 1 and (members["item"].value_counts() == 1).mean() > 0.8:
        cause = "nearly every complex would have one member"
    else:
        return
    raise table.unclear(cause, "Pass columns=[members, id], or for one complex a line, named=")
