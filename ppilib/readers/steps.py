"""What a declaration in formats.toml cannot say. Each step gets the rows and ``identifier=``."""

import re

import pandas as pd

from ppilib.readers.rules import NOT_PROTEIN, ORF, UNIPROT
from ppilib.readers.table import Table, each

_ENTREZ = "entrez ?gene(?:/locuslink)?"
# The MITAB entries that give each kind of name, best first, as "database:value<tab>remark".
_KINDS = {
    "*": [rf"(?!{_ENTREZ})([^:]+:\d+)\t.*|[^:]*:(.+)\t.*"],  # a bare number is always Entrez's
    "uniprot": [rf"(?:uniprot[^:]*|swiss-?prot):({UNIPROT}(?:-\w+)?)\t.*"],
    "entrez": [rf"{_ENTREZ}:(\d+)\t.*"],
    "symbol": [
        r".+?:(.+)\tgene name",
        rf"(?:{_ENTREZ}:(?!\d+\t)|uniprotkb:(?!{UNIPROT}|.*_))(.+)\t",
    ],
    "systematic": [rf"[^:]+:({ORF})\t.*", r"[^:]+:(.+)\t(?:locus|orf) name"],
    "dip": [r"[^:]*:(DIP-\d+N)\t.*"],
}
# BioGRID does not quote a symbol such as E(z), so a remark must be a phrase or a long word.
_ENTRY = re.compile(
    r'(?:([^:|"]+):)?(?:"([^"]*)"(?:\(([^|]*)\))?|(\d+|[A-Z\d_-]{6,})\(([^|]*)\)'
    r"|([^|]+?)(?:\(([^()|]* [^|]*|[a-z_]{6,})\))?)(?:\||$)"
)
_GENE_OR_RNA = re.compile(r"ensembl\w*:ENS[A-Z]*[GT]\d|refseq:[NX][MRCG]_")


def pick(cell: str, patterns: list[str]) -> str:
    """Return the value of a MITAB cell's first entry that fits the best pattern, or else "-".

    >>> pick('entrez gene:5|flybase:"l(2)gl"(gene name)', _KINDS["symbol"])
    'l(2)gl'
    """
    entries = []
    for database, *forms in _ENTRY.findall(cell):  # a value and a remark in one of three forms
        value, remark = "".join(forms[::2]), "".join(forms[1::2])
        entries.append(f"{database}:{value}\t{remark}")
    found = (re.fullmatch(pattern, entry, re.I) for pattern in patterns for entry in entries)
    return next((match[match.lastindex or 0].strip() for match in found if match), "-")


def mitab(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """Keep the rows of two proteins, and take their names from the ids and aliases."""
    patterns = _KINDS.get(identifier) or [rf"{re.escape(identifier)}:(.+)\t.*"]
    rows = table.drop(rows, (rows["a"] == "-") | (rows["b"] == "-"), "only one molecule")
    rows = rows.astype(object)
    for end in "ab":
        # Where the file does not say what kind of molecule it is, its id may.
        kinds = rows.get(f"kind_{end}", pd.Series("", rows.index))
        unknown = each(kinds, re.compile(r"^-?$|MI:0329").search, bool)
        protein = each(kinds, re.compile(r"MI:032[67]|^(protein|peptide)$").search, bool)
        protein |= unknown & ~each(rows[end], _GENE_OR_RNA.match, bool)
        protein &= ~each(rows[end], NOT_PROTEIN.match, bool)
        rows = table.drop(rows, ~protein, "not two proteins")
        cells = rows[end]
        if identifier != "*":
            cells = cells + "|" + rows.get(f"other_{end}", "") + "|" + rows.get(f"alias_{end}", "")
        rows = rows.assign(**{end: each(cells, lambda cell: pick(cell, patterns))})
    return rows


def string(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """A name such as 4932.YAL001C starts with its taxon."""
    if table.find("neighborhood|coexpression") or "protein.links" in table.path.name:
        table.notes.append("these links are functional associations; binding is in physical.links")
    if not re.match(r"\d+\.", rows["taxon_a"].iloc[0]):  # someone has taken the taxa away
        return rows.drop(columns=["taxon_a", "taxon_b"])
    for end in "ab":
        rows[f"taxon_{end}"] = each(rows[f"taxon_{end}"], lambda n: n.split(".")[0], "category")
        if identifier == "bare":
            rows[end] = each(rows[end], lambda name: re.sub(r"^\d+\.", "", name), "category")
    return rows


def mips(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """An ORF stands in for a missing symbol, and one evidence code means physical."""
    rows = rows.astype(object)
    names = {end: rows[end].where(rows[end] != "", rows[f"orf_{end}"]).str.upper() for end in "ab"}
    types = each(rows["codes"], lambda codes: "" if "902.01.01.02.01" in codes else "genetic")
    return rows.assign(type=types, **names)


def sif(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """A row may have any number of targets. A lone name pairs with itself, and is kept."""
    edges = []
    for line, (source, *rest) in table.rows():
        if not rest:
            edges.append((line, source, source, "", True))
            continue
        kind, *targets = rest
        if not targets or any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in targets):
            raise table.error("a SIF row is a source, a type and its targets; see columns=", line)
        edges += [(line, source, target, kind, False) for target in targets]
    return pd.DataFrame(edges, columns=["line", "a", "b", "type", "lone"]).set_index("line")


def cytoscape(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """An edge is named ``source (type) target``."""
    parts = rows.pop("protein").str.extract(r"^(?P<a>.+?) \((?P<type>.*)\) (?P<b>.+)")
    return rows.join(parts.fillna(""))


def gmt(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """A row is a set's name, a description or address, and members, perhaps as ``ACT1,1.0``."""
    if len({*table.cells(0)}) < len(table.sample):
        raise table.unclear("as GMT it would name a set twice", "Pass columns=[protein, term]")
    members = [
        (line, row[0], re.sub("^(https?:.*|na)$", "", row[1]), re.sub(r",\d\.\d+$", "", cell))
        for line, row in table.rows()
        for cell in filter(None, row[2:])
    ]
    return pd.DataFrame(members, columns=["line", "item", "name", "protein"]).set_index("line")


def gaf(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """The systematic name is the yeast ORF among the synonyms, or else the first of them."""
    if identifier != "systematic":
        return rows
    orfs = rows["protein"].str.extract(rf"\b({ORF})\b")[0]
    return rows.assign(protein=orfs.fillna(rows["protein"].str.replace(r"\|.*", "", regex=True)))


def slim(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """An ORF stands in for a missing symbol, and two names stand for no term."""
    rows = table.drop(rows, rows["name"].isin(["other", "not_yet_annotated"]), "no term")
    return rows.assign(protein=rows["protein"].where(rows["protein"] != "", rows["orf"]))


def corum(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """None or nothing is a missing name, and the oldest releases put alternatives in brackets."""
    rows = table.drop(rows, ~each(rows["item"], str.isdigit, bool), "broken rows")
    members = rows["protein"].str.replace(r"\bNone\b|(?<![^;]) *(?![^;])", "-", regex=True)
    return rows.assign(protein=members.str.replace(r"\(([^()]*[,;][^()]*)\)", r"\1", regex=True))


def complex_tab(table: Table, rows: pd.DataFrame, identifier: str) -> pd.DataFrame:
    """Keep the UniProt accessions, without isoform or chain, and those of nested complexes."""
    parts = dict(zip(rows["item"], rows["protein"] + "|" + rows.get("expanded", ""), strict=True))

    def members(name: str) -> str:
        nested = [name]
        for outer in nested:
            nested += set(re.findall(r"CPX-\d+", parts.get(outer, ""))) - set(nested)
        listed = "|".join(parts.get(inner, "") for inner in nested)
        accessions = re.findall(rf"(?<![\w:-]){UNIPROT}\b", listed)
        unopened = "expanded" not in rows and any(inner not in parts for inner in nested)
        if "EBI-" in listed or unopened:
            accessions.append("-")  # a member that has no accession
        return ";".join(accessions)

    return rows.assign(protein=each(rows["item"], members))
