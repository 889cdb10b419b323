"""Encodings, workbooks, limits, and the tally of what is left out."""

import gzip
import io
import logging

import openpyxl
import pytest
from forms import workbook, zipped

from ppilib import InputError, read_network, read_pairs
from ppilib.readers import source


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(table=data)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_text_needs_no_option(save, pack, encoding):
    path = save(pack("# note\r\na\tb\r\ncafé\t007\r\n".encode(encoding)))
    assert read_pairs(path).to_numpy().tolist() == [["café", "007"]]


def test_whole_numbers_in_a_workbook_are_names_without_a_point(save):
    assert read_pairs(save(workbook([[7157, 4193, True]]))).to_numpy().tolist() == [
        ["7157", "4193", 1]
    ]


def test_what_is_left_out_is_attached_and_logged(caplog):
    with caplog.at_level(logging.WARNING):
        network = read_network(io.StringIO("P1,P2\nP2,P1\nP3,P3\n1-Oct,P1\n"))
    assert network.attrs["left_out"] == {"self-loops": 1, "repeats of an edge": 1}
    assert "self-loops (1)" in caplog.text
    assert "names into dates: '1-Oct'" in caplog.text


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(table=data)])
@pytest.mark.parametrize(("limit", "value"), [("MAX_BYTES", 10**7), ("MAX_LINES", 10**6)])
def test_a_large_file_is_refused_before_the_limit_is_read(save, monkeypatch, pack, limit, value):
    path = save(pack(b"".join(b"P%d\tQ1\n" % n for n in range(10**5)) * 12 + b"P1\tQ1\n" * 10**5))
    monkeypatch.setattr(source, limit, value)
    blocks = []
    with pytest.raises(InputError, match="too large: the limit is"):
        blocks.extend(source.Source(path).blocks(2**18))
    assert len(blocks) < 5


def test_a_workbook_of_several_tables_is_left_to_the_caller(save):
    book = openpyxl.Workbook()
    book.active.append(["Column", "Meaning"])
    book.create_sheet("S2").append(["P1", "P2"])
    book.save(path := save(b"", "book.xlsx"))
    with pytest.raises(InputError, match="'Sheet', 'S2' all hold tables: choose one with sheet="):
        read_pairs(path)
    assert len(read_pairs(path, sheet="S2")) == 1
