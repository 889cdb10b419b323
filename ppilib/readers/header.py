"""Where a table's data begin: below a title, a header, both or neither."""

import re
from collections.abc import Sequence

from ppilib.errors import some
from ppilib.readers.rules import NUMBER, PROTEIN_ID
from ppilib.readers.table import Row, Table
from ppilib.readers.titles import NAME, PROTEIN, ROLES, partners, words

_TOP_ROWS = 50
_TITLE = re.compile("|".join([*ROLES.values(), NAME]))
_VALUE = re.compile(rf"{PROTEIN_ID}|.*\d{{5}}|{NUMBER}$|[A-Z]{{16}}")  # an id, number or sequence
_TWINS = re.compile(r"(\D*)(0 \1[1]|1 \1[2]|A \1B)$")


def find_titles(table: Table, patterns: Sequence[str]) -> bool:
    """Take as the header the first row near the top that has all these titles, if any."""
    for index, row in enumerate([table.comment, *table.sample[:_TOP_ROWS]]):
        if all(any(re.fullmatch(pattern, words(cell)) for cell in row) for pattern in patterns):
            table.begin(index, row)
            return True
    return False


def find_header(table: Table) -> None:
    """Skip a title, and take the header if there is one: a row near the top, or a comment."""
    named = [re.escape(words(title)) for title in table.columns if isinstance(title, str)]
    if named and find_titles(table, named):
        return
    # A title is a phrase in one cell, or any row just above a header.
    rows, comment = table.sample, table.comment
    first = next((n for n, row in enumerate(rows) if len(row) > 1 or " " not in row[0]), 0)
    if table.header is False:
        return table.begin(first, [])
    for index, row in enumerate(rows[:12]):
        below = rows[index + 1 :]
        if len(below) > 1 and len(below[0]) >= len(row) and is_header(below[0], below[1:]):
            continue
        if len(row) > 1 and is_header(row, below):
            return table.begin(index + 1, row)
        if sum(map(bool, row)) == table.width:  # the first full row of data
            break
    signs = _signs_of_titles(rows[first], rows[first + 1 :])
    # Between blanks, any sentence would be as wide as the table.
    comment_fits = len(comment) >= table.width and (table.separator != " " or partners(comment))
    if comment_fits and (is_header(comment, rows) or (table.header and signs < 2)):
        return table.begin(first, comment)
    if table.header:
        return table.begin(first + 1, rows[first])
    if signs:
        cause = f"{some(rows[first][:2])} could be a title, a header or data"
        remedy = "Delete the line, or pass header=True or header=False"
        table.doubt(cause + ", and is read as data" * (signs == 1), remedy, overruled=signs == 1)
    table.begin(first, [])


def is_header(row: Row, below: list[Row]) -> bool:
    """Tell whether a row has two known titles, or one among plain words.

    The gene ID1 is no title, nor is protein1 above protein3, nor A above C. A row
    with an accession is data, whatever its descriptions say, unless it names two partners.
    """
    paired = {at for pair in partners(row) for at in pair}
    if not paired and any(re.match(r"[A-Z]*:?\d{5}", cell) for cell in row):
        return False
    if not below and all(len(cell) <= 2 for cell in row):  # a file of one pair, such as A,B
        return False
    known = 0
    for at, cell in enumerate(row):
        if at in paired or _TITLE.fullmatch(words(cell)):
            column = [other[at] for other in below if other != row and at < len(other)]
            like_a_gene = re.match(r"(?!V|GENE|NODE)[A-Z]{0,4}:?\d", cell)
            known += not like_a_gene and _series(cell) not in map(_series, column)
    plain_words = all(re.fullmatch(r"\D*[a-z]\D*|", cell) for cell in row)
    return known >= (1 if plain_words else 2)


def stand_out(cells: Row, others: Row) -> bool:
    """Tell whether all the cells have a trait that none of the others has, so may be no proteins.

    >>> stand_out(["DB_ORF", "AD_ORF"], ["YAL001C", "TP53", "ATM"])
    True
    """
    traits = r"[a-z]{2}", " ", "[;,]", r"^\D+$", r"^\d+$", rf"(?i)(?<![a-z]){PROTEIN}(?![a-z])"
    return len(others) > 2 and any(
        all(map(has, cells)) and not any(map(has, others))
        for has in (re.compile(trait).search for trait in traits)
    )


def _signs_of_titles(row: Row, below: list[Row]) -> int:
    """Rate a first row without known titles: 0 is data, 1 is likely data, and 2 is in doubt."""
    top, names = row[:2], [cell for other in below for cell in other[:2]]
    if stand_out(top, names) or words(top[-1]) in ("target", "partner", "prey", "tg", "ad"):
        return 2
    if not below or any(map(_VALUE.match, top)):
        return 0
    # Titles may look like genes. They give themselves away by being numbered, like ID1 and ID2
    # above longer names of other series, or by standing above ids, numbers or sequences.
    symbols = [name for name in names if not _VALUE.match(name)]
    longer = sum(len(name) > 2 for name in names) > len(below)
    twins = longer and _series(top[0]) not in map(_series, symbols) and _TWINS.match(" ".join(top))
    above_values = any(
        cell[:1].isalpha() and not _VALUE.match(cell) and all(map(_VALUE.match, column))
        for cell, *column in zip(row, *below, strict=False)
    )
    many = len(below) > 2
    if above_values or (twins and partners(top)):
        return 2 if many or (above_values and twins) else 1
    return 1 if twins and many else 0  # INT1 and INT2 may be titles, but CDK1 and CDK2 are not


def _series(name: str) -> str:
    """Spell alike the names that differ in a last number or letter, such as geneA and geneB."""
    return re.sub(r"(?<![A-Z])[A-Z]$", "A", re.sub(r"\d+$|(?<![a-zA-Z])[a-z]$", "0", name))
