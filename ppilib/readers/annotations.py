"""Read which proteins have which functions."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import some
from ppilib.readers import formats, plain, rules
from ppilib.readers.ontology import Ontology, aspect_letter
from ppilib.readers.source import File
from ppilib.readers.table import Table, each

MAX_CELLS = 2 * 10**9
_ROOTS = {"GO:0008150", "GO:0003674", "GO:0005575"}
_UNKNOWN = {"GO:0000004", "GO:0005554", "GO:0008372"}  # once terms, now other ids of the roots
# GO's evidence code for each class of the Evidence and Conclusion Ontology that stands for one.
_CODES = {
    269: "EXP", 314: "IDA", 353: "IPI", 315: "IMP", 316: "IGI", 270: "IEP", 6056: "HTP",
    7005: "HDA", 7001: "HMP", 7003: "HGI", 7007: "HEP", 318: "IBA", 319: "IBD", 320: "IKR",
    321: "IRD", 250: "ISS", 266: "ISO", 247: "ISA", 255: "ISM", 317: "IGC", 245: "RCA", 304: "TAS",
    303: "NAS", 305: "IC", 307: "ND", 501: "IEA", 7669: "IEA", 7322: "IEA", 256: "IEA", 265: "IEA",
    249: "IEA", 259: "IEA", 363: "IEA", 366: "IEA", 291: "IEP", 31: "ISA",
}  # fmt: skip


class _ByTerm(dict[str, Any]):
    def __deepcopy__(self, memo: Any) -> "_ByTerm":
        return self  # pandas copies `attrs` in every operation


def read_annotations(
    path: File,
    *,
    aspect: str | None = None,
    evidence: Collection[str] | None = None,
    exclude_evidence: Collection[str] | None = None,
    identifier: str | None = None,
    organism: rules.Organism = None,
    obo: File | None = None,
    rename: rules.Rename = None,
    **layout: Any,
) -> pd.DataFrame:
    """Read GAF, GPAD, GMT, another download of GO terms, or a table of proteins and their terms.

    NOT rows and the roots of the Gene Ontology are left out. So are terms with the evidence code
    IPI: they were inferred from interactions, and flatter any method that uses a network.

    Parameters
    ----------
    path : str or path
        The file, which may be compressed or a workbook; :ref:`files` lists the formats.
    aspect : {"P", "F", "C"}, optional
        Keep only processes, functions or components.
    evidence, exclude_evidence : collection of str, optional
        Evidence codes to keep, such as ``["EXP", "IDA"]``, or to drop, such as ``["IEA"]``. To
        keep IPI, name it in `evidence`, or pass ``exclude_evidence=[]``.
    obo : str or path, optional
        An ontology. Each protein then also gets the terms above its own, by is_a and part_of.
    identifier, organism, rename, **layout
        As for `read_network`.

    Returns
    -------
    pandas.DataFrame
        Booleans, proteins by terms, both sorted. Where they are known, ``attrs`` maps a term to
        its name (``"term_names"``), its aspect (``"aspects"``) and the tuple of its direct
        parents among the columns (``"parents"``).

    Examples
    --------
    >>> from io import StringIO
    >>> read_annotations(StringIO("gene,term\\nACT1,transport\\nCDC28,cell cycle"))
           cell cycle  transport
    ACT1        False       True
    CDC28        True      False
    """
    table = Table(path, **layout)
    if aspect is not None and not aspect_letter(str(aspect)):
        raise table.error(f"aspect must be 'P', 'F' or 'C', not {aspect!r}")
    if (rows := formats.read_declared(table, "term", identifier)) is None:
        rows = _read_plain(table)
    rows = _by_evidence(table, rules.affirmed(table, rows), evidence, exclude_evidence)
    rows = rules.proteins(table, rows, rename, organism)
    if "GMT" not in table.format:
        rows = rules.split_items(table, rows, "term")
    ontology = Ontology(obo)
    names = rules.by_item(rows, "name") | ontology.names
    stated = rules.by_item(rows, "aspect").items()
    aspects = {term: aspect_letter(text) for term, text in stated} | ontology.aspects
    if obo is not None:
        rows = _in_ontology(table, rows, ontology)
    if aspect is not None:
        if len(rows) and not any(aspects.values()):
            cause = "aspect= cannot be applied: the file does not give the aspect; see obo="
            raise table.error(cause)
        other = each(rows["item"], aspects.get) != aspect_letter(aspect)
        rows = table.drop(rows, other, "other aspects")
    above = ontology.parents
    rows = table.drop(rows, rows["item"].isin(_ROOTS | (_UNKNOWN - above.keys())), "root terms")
    annotations = _matrix(table, rows, ontology)
    terms = annotations.columns
    return table.report(
        annotations,
        term_names=_ByTerm((term, names[term]) for term in terms if names.get(term)),
        aspects=_ByTerm((term, aspects[term]) for term in terms if aspects.get(term)),
        parents=_ByTerm((t, tuple(sorted(above[t] - _ROOTS))) for t in terms if t in above),
    )


def _read_plain(table: Table) -> pd.DataFrame:
    """Return the columns protein and item, unless they seem to be the other way round."""
    optional = ["label", "qualifier", "evidence", "eco", "aspect", "taxon"]
    rows = plain.read_plain(table, [("protein", "term")], optional)
    swapped = rows["item"].head(200).str.match(rules.PROTEIN_ID).mean() > 0.5
    if swapped and not (table.titles or table.columns):
        raise table.unclear("the terms look like proteins", "Pass columns=[protein, term]")
    return rows


def _by_evidence(table: Table, rows: pd.DataFrame, kept: Any, dropped: Any) -> pd.DataFrame:
    """Keep the rows of which some evidence code is wanted."""
    keep, drop = _codes(kept), _codes(dropped)
    if "evidence" not in rows and "eco" not in rows:
        if keep or drop:
            raise table.error("evidence= cannot be applied: the file does not give the evidence")
        return rows
    cells = rows["evidence" if "evidence" in rows else "eco"]
    if "properties" in rows:  # GPAD may give the code beside its finer class
        cells = rows["properties"].str.extract(r"go_evidence[=:]([A-Z]+)")[0].fillna(cells)
    keeps_ipi = keep or (dropped is not None and not drop)

    def objection(cell: str) -> str:
        codes = _codes(cell) or {""}
        if (codes & keep if keep else codes) <= drop:
            return "other evidence"
        if codes == {"IPI"} and not keeps_ipi:
            return "inferred from interactions (IPI)"
        if all(code.startswith("ECO:") for code in codes) and not keeps_ipi:
            return "ECO classes that may be IPI"
        return ""

    objections = each(cells, objection)
    for reason, count in objections[objections != ""].value_counts().items():
        table.leave_out(reason, count)
    return rows[objections == ""]


def _codes(given: Collection[str] | None) -> set[str]:
    text = given if isinstance(given, str) else " ".join(() if given is None else given)
    found = re.findall(r"ECO:(\d+)|(\w+)", text.upper())
    return {code or _CODES.get(int(eco), f"ECO:{eco}") for eco, code in found}


def _in_ontology(table: Table, rows: pd.DataFrame, ontology: Ontology) -> pd.DataFrame:
    """Follow replaced ids, and leave out the obsolete terms that have no successor."""
    rows = rows.assign(item=each(rows["item"], ontology.current)).explode("item")
    terms = rows["item"].unique()
    if unknown := [term for term in terms if term not in ontology.parents]:
        if len(unknown) == len(terms):
            raise table.error(f"the ontology has none of its terms, such as {some(unknown[:3])}")
        table.notes.append(f"kept as they are, not being in the ontology: {some(unknown)}")
    return table.drop(rows, rows["item"].isin(ontology.obsolete), "obsolete terms")


def _matrix(table: Table, rows: pd.DataFrame, ontology: Ontology) -> pd.DataFrame:
    """Return proteins by terms. A protein has its own terms, and all those above them."""
    positions, proteins = pd.factorize(rows["protein"], sort=True)
    lineages = {term: ontology.lineage(term) - _ROOTS for term in rows["item"].unique()}
    column = {term: at for at, term in enumerate(sorted(set().union(*lineages.values())))}
    if len(proteins) * len(column) > MAX_CELLS:
        size = f"{len(proteins):,} proteins by {len(column):,} terms"
        raise table.error(f"{size} exceed the limit of {MAX_CELLS:,} cells: choose an aspect")
    has = np.zeros((len(proteins), len(column)), bool)
    for term, members in rows.groupby("item").indices.items():
        has[np.ix_(positions[members], [column[above] for above in lineages[term]])] = True
    return pd.DataFrame(has, proteins.astype(str), pd.Index(column, dtype=str), copy=False)
