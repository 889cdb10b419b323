"""Read the domains of proteins."""

from typing import Any

import pandas as pd

from ppilib.readers import formats, plain, rules
from ppilib.readers.source import Entries, File
from ppilib.readers.table import Table
from ppilib.readers.titles import ROLES

_BIOMART = r"(ensembl \w+|\w+ stable) id.*|external gene name"
_TRANSCRIPT = (
    r"(\w+ )?(transcript|isoform|peptide|translation|mrna|protein stable)"
    "( stable)?( ids?| name)?( version)?"
)
_TRANSCRIPT_ID = r"(ENS[A-Z]*[TP]|[NX][MP]_|FBtr|FBpp)\d.*"


def read_domains(
    path: File,
    *,
    analysis: str | None = None,
    max_evalue: float | None = None,
    organism: rules.Organism = None,
    rename: rules.Rename = None,
    **layout: Any,
) -> dict[str, list[str]]:
    """Read a table of HMMER, pfam_scan or InterProScan, or of proteins and their domains.

    Parameters
    ----------
    path : str or path
        The file, which may be compressed or a workbook; :ref:`files` lists the formats.
    analysis : str, optional
        Keep the signatures of one of InterProScan's analyses, such as "Pfam".
    max_evalue : float, optional
        Keep HMMER's domains up to this independent E-value. The default is 0.01.
    organism, rename, **layout
        As for `read_network`.

    Returns
    -------
    dict
        A list of domains for each protein that has any. Repeats count.

    Examples
    --------
    >>> from io import StringIO
    >>> read_domains(StringIO("AAC1,PF00153\\nAAC1,PF00153\\nACT1,PF00022"))
    {'AAC1': ['PF00153', 'PF00153'], 'ACT1': ['PF00022']}
    """
    table = Table(path, **layout)
    if (rows := formats.read_declared(table, "domain")) is None:
        rows = _read_plain(table)
    for option, role in ((analysis, "analysis"), (max_evalue, "evalue")):
        if option is not None and role not in rows:
            raise table.error(f"the option cannot be applied: the file does not give the {role}")
    if analysis is not None:
        rows = table.drop(rows, rows["analysis"].str.lower() != analysis.lower(), "other analyses")
    if "evalue" in rows:
        limit = 0.01 if max_evalue is None else max_evalue
        weak = rules.numbers(table, rows["evalue"], "E-value") > limit
        rows = table.drop(rows, weak, f"E-value above {limit:g}")
    rows = rules.split_items(table, rows, "domain")
    # Transcripts of one gene, and proteins of one new name, share their domains. So the copies of
    # a domain are numbered within each of them, and each number counts once.
    within = ["protein", "item", *rows.filter(like="form_")]
    rows = rows.assign(copy=rows.groupby(within).cumcount().to_numpy())
    rows = rules.proteins(table, rows, rename, organism)[["protein", "item", "copy"]]
    rows = table.drop(rows, rows.duplicated(), "repeats in another form of the protein")
    domains = Entries()
    for protein, domain, _ in rows.to_numpy():
        domains.setdefault(protein, []).append(domain)
    return table.report(domains)


def _read_plain(table: Table) -> pd.DataFrame:
    """Return the columns protein and item, and those that tell a protein's forms apart."""
    transcripts = [at for at in table.find(_TRANSCRIPT) if table.cells(at)]
    transcripts += [at for at in range(table.width) if table.holds(at, _TRANSCRIPT_ID)]
    forms = transcripts + table.find(ROLES["protein"])
    # BioMart writes a row for each transcript, and again for each value of any other attribute.
    if from_biomart := table.find(_BIOMART):
        forms += [at for at in range(table.width) if table.holds(at, r"[^\W\d].*")]
    further = {f"form_{at}": at for at in forms}
    rows = plain.read_plain(table, [("protein", "domain")], ["taxon"], **further)
    repeats = rows.duplicated() & (rows["item"] != "")
    if (from_biomart or table.find("gene name")) and not transcripts and repeats.any():
        cause = "if this is BioMart's export, it repeats a gene's domains for each transcript"
        remedy = "Export the transcripts' ids too, or count every row with columns="
        table.doubt(cause, remedy, overruled=table.columns or not from_biomart)
    return rows
