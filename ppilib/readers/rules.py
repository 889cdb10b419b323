"""The rules of every format: what is a name, a number, a label, a contact and an organism."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ppilib.errors import some
from ppilib.readers.source import NOT_TEXT, File
from ppilib.readers.table import SHEET_ERROR, Table, each

Rename: TypeAlias = Mapping[Any, Any] | pd.Series | File | None
Organism = int | str | Collection[int | str] | None

NUMBER = r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_YES = r"(?i:\+?1([.,]0+)?(e\+0+)?|true|t|yes|y|positive|pos|interacting)"
_NO = r"(?i:(0|[-−]1)([.,]0+)?(e\+0+)?|false|f|no|n|negative|neg|non-interacting)"
LABEL = f"{_YES}|{_NO}"
UNIPROT = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})"
ORF = r"(?:Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|Q0\d{3}|R00\d0[WC])"
PROTEIN_ID = rf"{UNIPROT}|{ORF}|ENS[A-Z]*[GPT]\d\d|[NX][MP]_\d|FBgn\d|WBGene\d|AT\dG\d"
#: Chemicals, nucleic acids and complexes, by the database that names them.
NOT_PROTEIN = re.compile(
    r"(?i:chebi|chembl|pubchem|rnacentral|mirbase|ddbj/embl/genbank|complex|reactome)[^:]{0,9}:"
    r"|CHEMBL\d|CPX-\d|URS[\dA-F]{10}"
)
_NO_CONTACT = re.compile(
    r"MI:(0208|0254|0403|079[4-9]|080[0-2]|093[0-7]|1110|12[78]\d|129[0-3]|22(3[3-9]|4\d|86)"
    r"|23(6[6-9]|[7-9]\d)|240[0-2])"  # PSI-MI's genetic, colocalization, predicted and causal types
    r"|genetic|synthetic|dosage|phenotypic|suppress|epista|co-?locali|predicted|functional"
    r"|regulat|expression|activat(es|ion)|inhibit|text.?mining|pathway|shared protein"
    r"|(\b|protein|_|mi?)[dr]na\b"
    r"|^(pd|pr|rc|cr|gl|gi|pm|mp|reaction|catalysis)$"  # Cytoscape and STRING
    r"|controls-|controlled-by|precedes|used-to-produce|reacts-with|\bchemical|neighbor-of",
    re.I,
)
_NO_NAME = re.compile(rf"GO:\d|>|.*; |{UNIPROT}[;,]{UNIPROT}")  # a term, a header or a list
_PLACEHOLDERS = {"", "-", "--", "–", "—", ".", "?", "#", "N/A", "n/a", "N.A.", "<NA>"}
_NAME_OR_MISSING = {"NA", "nan", "NaN", "None", "NULL", "null"}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPREADSHEET_DAMAGE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}[a-z]*\.?([-/ ]\d+)?|(?-i:(?=[A-Z][a-z])){_MONTH}t?[-/ ]\d\d+"
    r"|\d\d?([-/.])\d\d?\4\d{4}.*|\d\d?/\d\d?/\d\d|\d{4}[-/]\d\d[-/]\d\d.*|\d([.,]\d+)?E\+\d+",
    re.I,
)
_TAXA = {
    "human": "9606", "mouse": "10090", "rat": "10116", "bovine": "9913", "pig": "9823",
    "dog": "9615", "rabbit": "9986", "homo sapiens": "9606", "mus musculus": "10090",
}  # fmt: skip


def is_contact(types: str) -> bool:
    """Tell whether any of a row's types of interaction is a physical one between proteins.

    >>> is_contact("Biochemical Activity"), is_contact("Dosage Rescue"), is_contact("Protein-RNA")
    (True, False, False)
    """
    return not all(map(_NO_CONTACT.search, types.split("|")))


def protein_name(cell: str) -> str:
    """Return a name as it stands, but a UniProt entry as its bare accession.

    >>> protein_name("sp|P60010|ACT_YEAST"), protein_name("UniProtKB:P60010"), protein_name("E(z)")
    ('P60010', 'P60010', 'E(z)')
    """
    found = re.fullmatch(r"(?:sp|tr)\|([^|]+).*|(?i:uniprot(?:kb)?):([\w-]+)", cell)
    return found[1] or found[2] if found else cell


def without_placeholders(table: Table, rows: pd.DataFrame, role: str, reason: str) -> pd.DataFrame:
    """Leave out the rows with a placeholder in this column."""
    cells = rows[role]
    if table.missing is None and not table.format:
        doubtful = cells[cells.isin(_NAME_OR_MISSING)]
        if len(doubtful):
            line, cell = next(doubtful.items())
            cause = f"{cell!r} on line {line} could be a name or a missing value"
            remedy = f"Pass missing=[{cell!r}] to leave such rows out, or missing=[] to keep them"
            raise table.unclear(cause, remedy)
    return table.drop(rows, cells.isin({*_PLACEHOLDERS, *(table.missing or ())}), reason)


def present(table: Table, rows: pd.DataFrame, role: str, reason: str) -> pd.DataFrame:
    """Leave out the rows without a name in this column, and refuse a damaged name."""
    rows = without_placeholders(table, rows, role, reason)
    cells = rows[role].drop_duplicates()
    table.refuse(cells, lambda cell: "\ufffd" in cell, NOT_TEXT)
    damaged = re.compile(rf'[\x00-\x1f]|^{SHEET_ERROR}$|^[^"]*"[^"]*$').search
    table.refuse(cells, damaged, "{!r} is not a name: it is an error value or a broken cell")
    return rows


def split_items(table: Table, rows: pd.DataFrame, what: str) -> pd.DataFrame:
    """Give each item of a list such as ``PF1;PF2;`` a row of its own."""
    rows = rows.assign(item=each(rows["item"], _items)).explode("item").astype(object)
    return present(table, rows, "item", f"no {what}")


def by_item(rows: pd.DataFrame, role: str) -> dict[str, str]:
    """Return what a column says of each item, or nothing if the file has no such column."""
    return dict(zip(rows["item"], rows[role], strict=True)) if role in rows else {}


def _items(cell: str) -> list[str]:
    if terms := re.findall(r"GO:\d{7}\b", cell):
        return terms
    items: list[str] = []
    for part in re.split(r"[;|\n]", cell):
        pieces = part.replace(",", " ").split()  # commas and blanks divide ids, but not phrases
        are_ids = " " not in part.strip() or all(re.search(r"\d", piece) for piece in pieces)
        items += pieces if are_ids else [part.strip()]
    return [re.sub(r"^(PF\d{5})\.\d+$|^#N/A$", r"\1", item) for item in items] or [""]


def proteins(
    table: Table, rows: pd.DataFrame, rename: Rename, organism: Organism = None
) -> pd.DataFrame:
    """Check, spell and rename the proteins in the columns a and b, or protein; keep an organism."""
    roles = ["a", "b"] if "a" in rows else ["protein"]
    for role in roles:
        rows = present(table, rows, role, "no such identifier" if table.format else "no name")
    names = {name for role in roles for name in rows[role].unique().tolist()}
    if dates := sorted(filter(_SPREADSHEET_DAMAGE.fullmatch, names)):
        table.notes.append(f"a spreadsheet seems to have turned names into dates: {some(dates)}")
    if not (table.format or table.columns):
        phrases = all(" " in name for name in names)
        if strange := sorted(names if phrases else filter(_NO_NAME.match, names)):
            remedy = "Choose the cells with columns=, or say what divides them with separator="
            raise table.unclear(f"{some(strange, 2)} would be taken for proteins", remedy)
    if any(protein_name(name) != name for name in names):
        rows = rows.assign(**{role: each(rows[role], protein_name) for role in roles})
    rows = _of_organism(table, rows, roles, organism)
    return rows if rename is None else _renamed(table, rows, roles, _new_names(table, rename))


def _renamed(
    table: Table, rows: pd.DataFrame, roles: list[str], new: dict[str, str]
) -> pd.DataFrame:
    unmapped = ~rows[roles].isin(list(new)).all(axis=1)
    if lost := sorted({name for role in roles for name in rows[role].unique()} - new.keys()):
        if unmapped.all():
            lack = f"it lacks {some(lost)}, and has names like {some(list(new)[:3])}"
            raise table.error(f"rename= leaves no row: {lack}")
        table.notes.append(f"rename= has no single new name for {len(lost):,}: {some(lost)}")
    rows = table.drop(rows, unmapped, "not renamed")
    return rows.assign(**{role: each(rows[role], new.get) for role in roles})


def _new_names(table: Table, rename: Mapping[Any, Any] | pd.Series | File) -> dict[str, str]:
    """Return the new name of each protein that has exactly one."""
    if isinstance(rename, Mapping | pd.Series):
        pairs = pd.DataFrame(list(rename.items()), columns=["old", "new"], dtype=object).dropna()
    else:
        file = Table(rename, missing=table.missing)  # a header's titles are no protein's name
        if file.width != 2:
            raise file.unclear("rename= needs two columns", "Keep the old name and the new one")
        pairs = present(file, present(file, file.read({"old": 0, "new": 1}), "old", ""), "new", "")
    pairs = pairs.map(lambda name: protein_name(str(name))).drop_duplicates()
    return dict(pairs[pairs["new"] != ""].drop_duplicates("old", keep=False).to_numpy())


def _taxon(cell: object) -> str:
    """Return the NCBI taxon in a cell such as taxid:9606(human), or else its words."""
    found = re.match(r"(?:\w+:)?(-?\d+)\b", text := str(cell).strip("-").lower())
    return found[1] if found else _TAXA.get(text.partition(" (")[0], text)


def _of_organism(
    table: Table, rows: pd.DataFrame, roles: list[str], organism: Organism
) -> pd.DataFrame:
    """Keep the wanted organisms, and refuse a symbol that two of those left have in common."""
    columns = ["taxon" if "taxon" in rows else f"taxon_{role}" for role in roles]
    if not all(name in rows for name in columns):
        if organism is not None:
            raise table.error("organism= cannot be applied: the file does not name organisms")
        return rows
    rows = rows.assign(**{name: each(rows[name], _taxon, "category") for name in columns})
    taxa = pd.concat(rows[name] for name in columns).value_counts().index.drop("", errors="ignore")
    if organism is not None:
        several = isinstance(organism, Collection) and not isinstance(organism, str)
        wanted = [*map(_taxon, organism if several else [organism])]  # type: ignore[arg-type]
        if len(rows) and not taxa.isin(wanted).any():
            cause = f"no row is of the organism {some(wanted)}; the taxa are {some(taxa)}"
            raise table.error(cause)
        rows = table.drop(rows, ~rows[columns].isin(wanted).all(axis=1), "other organisms")
    elif len(taxa) > 1:
        table.notes.append(f"it mixes the taxa {some(taxa)}; organism= keeps one")
    if len(taxa) < 2:
        return rows
    named = set()
    for role, name in zip(roles, columns, strict=True):
        named |= set(zip(rows[role].tolist(), rows[name].tolist(), strict=True))
    counts = Counter(name for name, taxon in named if taxon)
    is_accession = re.compile(rf"{UNIPROT}|\d+$|DIP-\d|.*\d{{5}}").match
    if shared := sorted(name for name in counts if counts[name] > 1 and not is_accession(name)):
        cause = f"{some(shared)} would each stand for proteins of several taxa, among {some(taxa)}"
        remedy = f"Pass organism={taxa[0] if taxa[0].isdigit() else repr(taxa[0])} or another"
        raise table.unclear(cause, remedy + " of them, or take accessions with identifier=")
    return rows


def _number(cell: str) -> float:
    try:
        return np.nan if "_" in cell else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.nan


def numbers(table: Table, cells: pd.Series, what: str) -> pd.Series:
    """Convert cells to finite numbers, written with decimal points or commas."""
    values = each(cells, _number, float)
    cause = f"the {what} {{!r}} is not a finite number"
    table.refuse(cells[~np.isfinite(values)], lambda _: True, cause)
    distinct = cells.unique().tolist()
    commas = [cell for cell in distinct if "," in cell]
    grouped = all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) for cell in commas)
    if commas and (grouped or any("." in cell for cell in distinct)):
        cause = "the comma in {!r} may mark decimals or thousands: use points"
        table.refuse(cells, lambda cell: "," in cell, cause)
    return values


def labels(table: Table, cells: pd.Series) -> pd.Series:
    """Convert cells such as 1, 1.0, True, yes or -1 to 0 and 1."""
    cause = "the label {!r} is not 0 or 1. If the column holds no labels, pass columns="
    table.refuse(cells, lambda cell: not re.fullmatch(LABEL, cell), cause)
    if 0 in map(_number, cells.unique()):  # then -1 means something else
        table.refuse(cells, lambda cell: _number(cell) == -1, cause)
    return each(cells, re.compile(_YES).fullmatch, bool).astype(np.int64)


def affirmed(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out the rows that say no: by a label, a NOT, or a true in a column of negatives."""
    if "label" in rows:
        rows = table.drop(rows, labels(table, rows["label"]) == 0, "labeled 0")
    if "qualifier" in rows:
        denied = each(rows["qualifier"], re.compile(r"(?i)(^|\W)not(\W|_|$)").search, bool)
        rows = table.drop(rows, denied, "NOT rows")
    if "negative" in rows:
        denied = each(rows["negative"], re.compile(_YES).fullmatch, bool)
        rows = table.drop(rows, denied, "negative results")
    return rows
