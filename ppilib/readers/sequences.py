"""Read protein sequences."""

import re
from typing import Any

import pandas as pd

from ppilib.readers import formats, plain, rules
from ppilib.readers.source import Entries, File
from ppilib.readers.table import Table, each

_NOT_RESIDUE = re.compile(r"[^A-Za-z*.\s-]")


def read_sequences(path: File, *, rename: rules.Rename = None, **layout: Any) -> dict[str, str]:
    """Read a FASTA file, or a table of names and sequences.

    A FASTA name is the first word of its header, and for UniProt the bare accession. Sequences
    are put in upper case, without blanks, alignment gaps or a final ``*``.

    Parameters
    ----------
    path : str or path
        The file, which may be compressed or a workbook.
    rename, **layout
        As for `read_network`.

    Returns
    -------
    dict
        The sequence of each protein.

    Raises
    ------
    InputError
        If one name has two different sequences, or the file holds DNA or RNA.

    Examples
    --------
    >>> from io import StringIO
    >>> read_sequences(StringIO(">sp|P16649|TUP1_YEAST corepressor\\nMTAS\\nvsnt*"))
    {'P16649': 'MTASVSNT'}
    """
    table = Table(path, **layout)
    is_fasta = any(line.lstrip().startswith(">") for line in [*table.head.values()][:20])
    rows = _fasta(table) if is_fasta else _columns(table)
    rows = rules.without_placeholders(table, rows, "item", "no sequence")
    letters = [_residues(table, text, line) for line, text in rows["item"].items()]
    rows = rows.assign(item=[text.upper().rstrip("*") for text in letters])
    # BioMart writes a sentence in place of a sequence.
    absent = each(rows["item"], re.compile("$|SEQUENCEUNAVAILABLE|NOSEQUENCE").match, bool)
    rows = rules.proteins(table, table.drop(rows, absent, "no sequence"), rename)
    rows = table.drop(rows, rows.duplicated(["protein", "item"]), "repeats of a sequence")
    names = rows["protein"]
    if twice := [*names[names.duplicated()]]:
        first, second = names.index[names == twice[0]][:2]
        raise table.error(f"{twice[0]!r} has a different sequence on line {first}", second)
    nucleic = each(rows["item"], _is_nucleic, bool)
    if nucleic.mean() <= 0.5:  # among proteins, a short peptide may look so by chance
        nucleic &= rows["item"].map(len) >= 50
    table.refuse(names[nucleic], bool, "{!r} is DNA or RNA, not protein: translate it")
    return table.report(Entries(zip(names, rows["item"], strict=True)))


def _is_nucleic(sequence: str) -> bool:
    few_others = sum(map(sequence.count, "ACGTUN")) > 0.95 * len(sequence)
    return few_others and len({*sequence} & {*"ACGTU"}) >= 4


def _fasta(table: Table) -> pd.DataFrame:
    table.format = "FASTA"
    records: dict[int, list[str]] = {}
    for line, text in enumerate(map(str.strip, table.lines()), 1):
        if text.startswith(">"):
            records[line] = record = text[1:].split()[:1]
            if not record:
                raise table.error("the header has no name", line)
        elif text and not text.startswith((";", "#", "```")):
            if not records:
                raise table.error("this text stands before the first header (>name)", line)
            record.append(_residues(table, text, line))
    joined = [(name, "".join(parts)) for name, *parts in records.values()]
    return pd.DataFrame(joined, list(records), ["protein", "item"], dtype=object)


def _columns(table: Table) -> pd.DataFrame:
    if table.width < 2:
        raise table.error("expected a FASTA header (>name), or a name and a sequence", table.start)
    if (rows := formats.read_declared(table, "sequence")) is None:
        rows = plain.read_plain(table, [("protein", "sequence")])
    if rows["protein"].str.fullmatch(r"[A-Z*]{16,}").mean() > 0.5:
        raise table.unclear("the names look like sequences", "Pass columns=[protein, sequence]")
    return rows


def _residues(table: Table, text: str, line: int) -> str:
    """Return the text without blanks and gaps."""
    if strange := _NOT_RESIDUE.search(text):
        raise table.error(f"a sequence holds {strange[0]!r}, which is not a residue", line)
    return re.sub(r"[\s.-]", "", text)
