"""The text of a file, be it plain, compressed or a workbook, within the size limits."""

import bz2
import gzip
import io
import json
import logging
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook

from ppilib.errors import InputError, some

MAX_BYTES, MAX_LINES, MAX_LINE_BYTES, MAX_WORKBOOK_BYTES = 16 * 10**9, 50 * 10**6, 10**7, 10**9
NOT_TEXT = "this is not UTF-8 text. Save the file as UTF-8, or pass its encoding='cp1252' or so"

File = str | os.PathLike[str] | io.StringIO
_UNPACK: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_DAMAGE = OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, CalamineError


class Entries(dict[str, Any]):
    """A dictionary that was read from a file; `attrs` tells what was left out."""

    attrs: dict[str, Any]


class Source:
    """A file that is being read, with a tally of the rows that were left out."""

    def __init__(
        self, path: File, sheet: str | None = None, encoding: str | None = None, quiet: bool = False
    ) -> None:
        self.sheet, self.encoding, self.quiet = sheet, encoding, quiet
        self.left_out: dict[str, int] = {}
        self.notes: list[str] = []
        self._held: bytes | None = None  # the text of a StringIO or a sheet
        if isinstance(path, io.StringIO):
            self.path, self._held = Path("<text>"), path.getvalue().encode()
        elif not isinstance(path, str | os.PathLike):
            raise InputError(f"a reader takes a path or a StringIO, not a {type(path).__name__}")
        else:
            self.path = Path(path).expanduser()
            if not self.path.is_file():
                raise self.error("this is not a file" if self.path.exists() else "no such file")

    def error(self, cause: str, line: int | None = None) -> InputError:
        """Return the error to raise, with the file and the line."""
        where = f"{self.path}, line {line}" if line else self.path
        return InputError(f"{where}: {cause}")

    def leave_out(self, reason: str, count: int = 1) -> None:
        """Count rows that do not reach the result."""
        if count:
            self.left_out[reason] = self.left_out.get(reason, 0) + count

    def report(self, result: Any, **details: Any) -> Any:
        """Log what was left out and attach it to the result, which may not be empty."""
        tally = ", ".join(f"{reason} ({count:,})" for reason, count in self.left_out.items())
        if not len(result):
            raise self.error(f"no rows remain. Left out: {tally}" if tally else "it holds no data")
        level = logging.INFO if self.quiet else logging.WARNING
        for message in [f"rows left out: {tally}", *self.notes] if tally else self.notes:
            logging.getLogger("ppilib.readers").log(level, "%s: %s", self.path.name, message)
        result.attrs = {"left_out": self.left_out, "notes": self.notes, **details}
        return result

    def blocks(self, size: int = 2**18, skip: int = 0) -> Iterator[str]:
        """Yield the text after `skip` lines, in blocks. Its size is projected from the first."""
        characters, lines = 0, skip
        try:
            with self.path.open("rb") if self._held is None else io.BytesIO(self._held) as raw:
                stream, counted, stored = self._unpack(raw)
                encoding = self.encoding if self._held is None else "utf-8-sig"
                encoding = encoding or json.detect_encoding(stream.peek(4)[:4])
                # A stray byte in a description does no harm. One in a name is refused later.
                with io.TextIOWrapper(stream, encoding, errors="replace") as text:
                    characters += sum(map(len, islice(text, skip)))
                    while block := text.read(size):
                        block += (rest := text.readline(MAX_LINE_BYTES))
                        if "\0" in block:
                            raise self.error(NOT_TEXT, lines + block.split("\0")[0].count("\n") + 1)
                        characters, lines = characters + len(block), lines + block.count("\n")
                        share = max(counted.tell(), 1) / stored
                        if characters > share * MAX_BYTES or lines > share * MAX_LINES:
                            raise self._too_large(f"{MAX_BYTES / 1e9:g} GB or {MAX_LINES:,} lines")
                        if len(rest) == MAX_LINE_BYTES:
                            raise self._too_large(f"{MAX_LINE_BYTES / 1e6:g} MB in one line")
                        yield block
        except _DAMAGE as error:
            raise self.error(f"it cannot be read, or is cut short or damaged ({error})") from error
        except (LookupError, UnicodeError) as error:
            raise self.error(f"encoding={self.encoding!r} cannot be used ({error})") from error

    def lines(self) -> Iterator[str]:
        """Yield the lines, without their breaks."""
        for block in self.blocks():
            yield from block.removesuffix("\n").split("\n")

    def _too_large(self, limit: str) -> InputError:
        return self.error(f"it is too large: the limit is {limit}. Extract the rows that you need")

    def _unpack(self, raw: Any) -> tuple[Any, IO[bytes], int]:
        """Return the bytes of the text, and a file and its size that tell how far it is read."""
        stored = raw.seek(0, os.SEEK_END)
        raw.seek(0)
        magic = raw.read(4) if self._held is None else b""
        raw.seek(0)
        if magic == b"PK\x03\x04":
            archive = zipfile.ZipFile(raw)
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if {"[Content_Types].xml", "content.xml"} & set(names):
                return self._load_sheet(raw, sum(part.file_size for part in archive.infolist()))
            if len(names) != 1:
                raise self.error(f"the archive holds {some(names)}: unpack the one that you need")
            return (member := archive.open(names[0])), member, archive.getinfo(names[0]).file_size
        if magic == b"\xd0\xcf\x11\xe0":
            return self._load_sheet(raw, stored)
        return _UNPACK[magic[:3]](raw) if magic[:3] in _UNPACK else raw, raw, stored

    def _load_sheet(self, raw: IO[bytes], size: int) -> tuple[Any, IO[bytes], int]:
        """Hold one sheet of a workbook as tab-separated text."""
        if size > MAX_WORKBOOK_BYTES:
            raise self._too_large(f"{MAX_WORKBOOK_BYTES / 1e9:g} GB for an unpacked workbook")
        raw.seek(0)
        book = CalamineWorkbook.from_filelike(raw)
        names = [name for name in book.sheet_names if self.sheet in (None, name)]
        if not names:
            raise self.error(f"there is no sheet {self.sheet!r}, only {some(book.sheet_names)}")
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        tables = [sheet for sheet in sheets if sheet.width > 1] or sheets[:1]
        if len(tables := [sheet for sheet in tables if sheet.height > 1] or tables) > 1:
            found = some((sheet.name for sheet in tables), 20)
            raise self.error(f"the sheets {found} all hold tables: choose one with sheet=")
        rows = ("\t".join(map(_cell_text, row)) for row in tables[0].to_python())
        empty_rows, _ = tables[0].start or (0, 0)
        self._held = ("\n" * empty_rows + "\n".join(rows)).encode()
        return self._unpack(io.BytesIO(self._held))


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}" if abs(value) < 1e12 else f"{value:.2E}"  # as it shows a RIKEN name
    text = "; ".join(str(value).replace("\t", " ").splitlines())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
