"""A delimited file: its first rows, and chosen columns as text by line number."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import multimode
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ppilib.errors import InputError
from ppilib.readers.source import File, Source
from ppilib.readers.titles import words

Row = list[str]
SHEET_ERROR = r"#(?:N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!)"
_COMMENT = re.compile(rf'^ *"?(?:(?!{SHEET_ERROR})[#!]|sep=.\W*$|```).*', re.M)
_SAMPLE_ROWS = 200


class Table(Source):
    """A delimited file. A reader looks at `titles` and `sample`, and then reads some columns.

    The options are those of every reader; see :ref:`files`.
    """

    def __init__(
        self,
        path: File,
        *,
        header: bool | None = None,
        columns: Sequence[str | int] | None = None,
        separator: str | None = None,
        missing: Collection[str] | None = None,
        **source: Any,
    ) -> None:
        super().__init__(path, **source)
        if separator is not None and (len(separator) != 1 or not separator.isascii()):
            raise self.error(f"separator= takes one ASCII character, not {separator!r}")
        self.header, self.columns = header, [] if columns is None else [*columns]
        self.missing = [missing] if isinstance(missing, str) else missing
        self.format, self.titles, comment = "", Row(), ""
        self.used: Mapping[str, int] = {}  # the columns that were read, by role
        self.head: dict[int, str] = {}  # the first lines of data, by number
        for number, line in enumerate(self.lines(), 1):
            if _COMMENT.match(line):
                if not self.head and any(map(str.isalnum, line)):
                    comment = line.lstrip("# ").replace('"#', '"', 1)  # it may be the header
            elif line.strip(' \t,;|"\ufeff\xa0'):
                self.head[number] = line
            if len(self.head) == _SAMPLE_ROWS:
                break
        if not self.head:
            raise self.error("it holds no data")
        if re.match(r'(?i)\s*(<!doctype|<html|<\?xml|\[?\{\s*("|$))', self.head[self.start]):
            raise self.error("it is a web page, XML or JSON, not a table. Did the download fail?")
        self.separator = separator or _find_separator(self.head.values())
        self.comment, *self.sample = map(self._split, [comment, *self.head.values()])

    @property
    def start(self) -> int:
        """The first line of data."""
        return next(iter(self.head))

    @property
    def width(self) -> int:
        """The usual number of cells in a row."""
        return len(self.titles) or max(multimode(map(len, self.sample)))

    def unclear(self, cause: str, remedy: str) -> InputError:
        """Return the refusal of an ambiguous file: its first rows, and the call that settles it."""
        rows = filter(None, [self.titles, *self.sample[:3]])
        shown = ("    " + " | ".join(cell[:30] for cell in row[:25]) for row in rows)
        return self.error("\n".join([f"{cause}. The table begins", *shown, remedy]), self.start)

    def doubt(self, cause: str, remedy: str, overruled: object) -> None:
        """Refuse the file, or only leave a note if there is reason to read on."""
        if not overruled:
            raise self.unclear(cause, remedy)
        self.notes.append(f"{cause}. {remedy}")

    def begin(self, index: int, titles: Row) -> None:
        """Let the data begin at this row of `sample`."""
        self.leave_out("above the table", max(index - bool(titles), 0))
        if index == len(self.sample):
            raise self.error("it holds a header but no data")
        self.sample, self.head = self.sample[index:], dict(islice(self.head.items(), index, None))
        # R writes row numbers, and no title above them.
        counted = titles and all(r[0].isdigit() and len(r) == len(titles) + 1 for r in self.sample)
        self.titles = ["", *titles] if counted else titles

    def find(self, pattern: str) -> list[int]:
        """Return the columns whose titles match, as `words` spells them."""
        return [at for at, title in enumerate(self.titles) if re.fullmatch(pattern, words(title))]

    def cells(self, position: int) -> Row:
        """Return the first cells of a column that are not empty."""
        return [row[position] for row in self.sample if position < len(row) and row[position]]

    def holds(self, position: int, pattern: str) -> bool:
        """Tell whether most of those cells match."""
        cells = self.cells(position)
        return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells)

    def position(self, wanted: str | int) -> int:
        """Return the column that the caller named by its title or its position from 0."""
        if isinstance(wanted, int | np.integer) and 0 <= wanted < max(map(len, self.sample)):
            return int(wanted)
        exact = [at for at, title in enumerate(self.titles) if title == wanted]
        if len(found := exact or self.find(re.escape(words(str(wanted))))) != 1:
            cause = f"there is {'more than one' if found else 'no'} column {wanted!r}"
            raise self.unclear(cause, "Give a title, or a position from 0")
        return found[0]

    def chosen(self, layouts: Sequence[Sequence[str]]) -> dict[str, int]:
        """Return the role of each of the caller's columns, by the layout with as many."""
        for roles in layouts:
            if len(roles) == len(self.columns):
                return dict(zip(roles, map(self.position, self.columns), strict=True))
        raise self.error(f"columns= takes {' or '.join(str(list(roles)) for roles in layouts)}")

    def read(self, columns: Mapping[str, int], quoted: bool = True) -> pd.DataFrame:
        """Return these columns as text, by line number, without empty rows."""
        self.used = columns
        if self.format:
            rows = self._cells(sorted({*columns.values()}), quoted)
        else:  # all cells are read, and one more, to find rows that are shifted or joined
            end = max(map(len, [self.titles, *self.sample])) if self.columns else self.width
            rows = self._cells(range(end + 1), quoted)
            for at in rows:
                cause = "a stray quotation mark joins rows in {!r}"
                self.refuse(rows[at], lambda cell: "\t" in cell and "\n" in cell, cause)
            if self.titles or not self.columns:
                cause = f"the row goes on with {{!r}}, beyond the table's {end} columns. "
                cause += "Quote a separator in a cell, or pass columns="
                self.refuse(rows[end], bool, cause)
        rows = pd.DataFrame({role: rows[at] for role, at in columns.items()})
        # Pairs come by the million, and stay categories, which spell each name once.
        return rows if "a" in columns else rows.astype(object)

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Yield the line number and the cells of each row, for rows of any length."""
        lines = (line for block in self._body() for line in block.removesuffix("\n").split("\n"))
        for number, cells in enumerate(map(self._split, lines), self.start):
            if cells and cells != self.titles:
                yield number, cells

    def drop(self, rows: pd.DataFrame, unwanted: Any, reason: str) -> pd.DataFrame:
        """Leave out and count the unwanted rows."""
        self.leave_out(reason, count := int(np.count_nonzero(unwanted)))
        return rows[~np.asarray(unwanted, bool)] if count else rows

    def refuse(self, cells: pd.Series, is_bad: Callable[[str], object], cause: str) -> None:
        """Raise at the first bad cell; `cause` may show it with ``{!r}``."""
        if bad := [*filter(is_bad, cells.unique().tolist())]:
            raise self.error(cause.format(bad[0][:60]), int(cells.index[cells == bad[0]][0]))

    def _cells(self, used: Sequence[int], quoted: bool) -> pd.DataFrame:
        """Return these columns as categories, which spell each distinct cell once."""
        body, parts, line = self._body(), [], self.start
        for block in body:  # some 64 MB at a time, since each part spells its names again
            parts.append(self._parse(chain([block], islice(body, 255)), line, used, quoted))
            line += len(parts[-1])
        joined = {at: union_categoricals([part[at] for part in parts]) for at in used}
        rows = pd.DataFrame({at: cells.map(_trim) for at, cells in joined.items()})
        rows = rows.set_axis(range(self.start, line))
        rows = rows[(rows != "").any(axis=1)]
        if titled := [rows[at] == self.titles[at] for at in used if at < len(self.titles)]:
            rows = self.drop(rows, np.all(titled, axis=0), "repeats of the header")
        return rows

    def _body(self) -> Iterator[str]:
        """Yield the text from the first row of data on, with comments turned into empty lines."""
        for block in self.blocks(skip=self.start - 1):
            if any(mark in block for mark in "#!`"):
                block, comments = _COMMENT.subn("", block)
                self.leave_out("comment lines within the table", comments)
            yield block

    def _parse(
        self, blocks: Iterator[str], line: int, used: Sequence[int], quoted: bool
    ) -> pd.DataFrame:
        # An added row fixes the width, and keeps pandas from taking a column for numbers.
        first = self.separator.join("?" * (max(used) + 1)) + "\n"
        try:
            return pd.read_csv(
                _Stream(chain([first], blocks)),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                usecols=used,
                dtype="category",
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            ).iloc[1:]
        except pd.errors.ParserError as error:
            row = re.search(r"inside string starting at row (\d+)", str(error))
            cause = "a quotation mark is never closed" if row else str(error)
            raise self.error(cause, int(row[1]) + line - 1 if row else None) from error

    def _split(self, line: str) -> Row:
        if self.separator == " ":
            line = re.sub(r"[ \t]+", " ", line.strip())
        if '"' in line and self.separator not in "\t|" and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        else:
            cells = line.split(self.separator)
        cells = [_trim(cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells


class _Stream(io.TextIOBase):
    """Blocks of text, as a file for pandas."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks = blocks

    def read(self, size: int | None = -1) -> str:
        return next(self.blocks, "")


def each(cells: pd.Series, function: Callable[[str], object], kind: Any = object) -> pd.Series:
    """Apply a function to a column, calling it once for each distinct cell."""
    codes, distinct = pd.factorize(cells)
    results = pd.Series([function(cell) for cell in distinct.tolist()], dtype=object).astype(kind)
    return results.take(codes).set_axis(cells.index)


def _find_separator(lines: Iterable[str]) -> str:
    """Return the tab, or else the mark that most lines have equally often, or else a blank."""
    # Quoted text, names such as sp|P60010|ACT_YEAST and decimal commas divide nothing.
    inert = r'"[^"]*"|\b(sp|tr)\|\w[\w-]*\|\w*|\bgi\|\S*|(?<=[^,] )\d+,\d+(?!\S)'
    plain = [re.sub(inert, "x", line.strip(" ")) for line in lines]
    divided = [line for line in plain if re.search(r"[\t,;| ]", line)]
    ranks = {}
    for mark in "\t;,|":
        having = [line for line in divided if mark in line]
        if having and 2 * len(having) >= len(divided):
            steady = max(Counter(line.count(mark) for line in having).values())
            ranks[mark] = (mark == "\t", steady, -sum(line.find(mark) for line in having))
    return max(ranks, key=ranks.__getitem__, default=" ")


def _trim(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1].replace('""', '"').strip()
    return unicodedata.normalize("NFC", cell.strip("\ufeff\u200b")).replace("\xa0", " ")
