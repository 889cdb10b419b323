"""One table, saved or typed in many ways, gives one result or a message that names the cause."""

import bz2
import csv
import gzip
import io
import lzma
import subprocess
import sys

import pytest
from forms import text, workbook, zipped
from hypothesis import given
from hypothesis import strategies as st

from ppilib import (
    InputError,
    read_annotations,
    read_complexes,
    read_domains,
    read_network,
    read_pairs,
    read_sequences,
)
from ppilib.readers import source

NAMES = ["YAL001C", "NAT1", "007", "1e5", "YBR123C"]


LINKS = list(zip(NAMES, NAMES[1:], strict=False))


def marked(annotations):
    return sorted(cell for cell, value in annotations.stack().items() if value)


def listed(mapping):
    return [(key, item) for key, items in mapping.items() for item in sorted(items)]


# Each case: how to read a file as rows, its header, and its rows.
CASES = {
    "network": (
        lambda path: list(read_network(path).edges.itertuples(index=False, name=None)),
        ["protein_a", "protein_b", "weight"],
        [("007", "1e5", 0.5), ("007", "NAT1", 2.25), ("NAT1", "YAL001C", 1.0), ("P1", "P2", 0.125)],
    ),
    "pairs": (
        lambda path: list(read_pairs(path).itertuples(index=False, name=None)),
        ["a", "b", "label"],
        [(a, b, n % 2) for n, (a, b) in enumerate(LINKS)],
    ),
    "unlabeled": (
        lambda path: list(read_pairs(path).itertuples(index=False, name=None)),
        ["Bait", "Prey"],
        LINKS,
    ),
    "annotations": (
        lambda path: marked(read_annotations(path)),
        ["Gene", "GO term"],
        [
            ("007", "GO:0000001"),
            ("007", "GO:0000002"),
            ("NAT1", "GO:0000001"),
            ("P1", "GO:0000003"),
        ],
    ),
    "domains": (
        lambda path: listed(read_domains(path)),
        ["protein", "domain"],
        [("NAT1", "PF00001"), ("NAT1", "PF00001"), ("007", "PF00002"), ("P1", "PF00003")],
    ),
    "complexes": (
        lambda path: listed(read_complexes(path)),
        ["complex", "protein"],
        [("CPX-7", "007"), ("CPX-7", "NAT1"), ("CPX-3", "NAT1"), ("CPX-3", "P1")],
    ),
    "sequences": (
        lambda path: list(read_sequences(path).items()),
        ["id", "sequence"],
        [("NAT1", "MKTAYIAK"), ("007", "MSTNPKPQ"), ("P1", "MADEEKLP")],
    ),
}


SAVED = {
    "commas": text,
    "tabs": lambda rows: text(rows, "\t"),
    "spaces": lambda rows: text(rows, " ").replace(b"\n", b"  \n"),
    "pipes": lambda rows: text(rows, "|"),
    "decimal commas": lambda rows: text(rows, ";").replace(b".", b","),
    "padded": lambda rows: text(rows).replace(b",", b" , "),
    "quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "quoted tabs": lambda rows: text(rows, "\t", quoting=csv.QUOTE_ALL),
    "windows": lambda rows: b"\xef\xbb\xbf" + text(rows, lineterminator="\r\n"),
    "old mac": lambda rows: text(rows, lineterminator="\r"),
    "no last break": lambda rows: text(rows).rstrip(),
    "empty rows": lambda rows: text([[], *rows[:2], [], ["", ""], *rows[2:], ["", ""]]),
    "trailing separator": lambda rows: text([*row, ""] for row in rows),
    "title": lambda rows: text([["Results of the screen", ""], [], *rows]),
    "comments": lambda rows: (
        b"# made in May, by script\n" + text(rows[:2]) + b"# a,b,c,d,e\n" + text(rows[2:])
    ),
    "sep line": lambda rows: b"sep=;\n" + text(rows, ";"),
    "gzip": lambda rows: gzip.compress(text(rows)),
    "bzip2": lambda rows: bz2.compress(text(rows)),
    "xz": lambda rows: lzma.compress(text(rows)),
    "zip": lambda rows: zipped(table=text(rows)),
    "workbook": workbook,
    "later sheet": lambda rows: workbook([[], *([None, *row] for row in rows)], notes_first=True),
}


TITLED = {
    "extra column": lambda head, rows: text([[*head, "note"], *([*row, "ok"] for row in rows)]),
    "wrapped note": lambda head, rows: text(
        [[*head, "note"], *([*r, "to\nself"] for r in rows)], "\t"
    ),
    "upper case": lambda head, rows: text([[f" {title.upper()} " for title in head], *rows]),
    "reversed": lambda head, rows: text(row[::-1] for row in [head, *rows]),
    "commented": lambda head, rows: b"#" + text([head, *rows], "\t"),
    "pandas index": lambda head, rows: text([["", *head], *([n, *r] for n, r in enumerate(rows))]),
    "R row names": lambda head, rows: text([head, *([n, *r] for n, r in enumerate(rows, 1))], " "),
    "joined files": lambda head, rows: text([head, *rows[:2], head, *rows[2:]]),
    "group titles": lambda head, rows: text([["Details"], head, *rows]),
    "Latin-1 note": lambda head, rows: text(
        [[*head, "Remarks"], *([*row, "@"] for row in rows)]
    ).replace(b"@", b"\xe9t\xe9"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(save, way):
    for turn, (read, head, rows) in enumerate(CASES.values(), list(SAVED).index(way)):
        assert read(save(SAVED[way]([head] * (turn % 2) + rows))) == rows


@pytest.mark.parametrize("way", TITLED)
def test_titles_find_the_columns(save, way):
    for read, head, rows in CASES.values():
        assert read(save(TITLED[way](head, rows))) == rows


@given(
    st.lists(
        st.tuples(
            *[st.from_regex(r"[A-Z]{1,4}[0-9]{2,5}", fullmatch=True)] * 2,
            st.sampled_from([0, 1]),
        ),
        min_size=1,
    ),
    st.sampled_from("\t,; "),
    st.booleans(),
)
def test_any_labeled_pairs_come_back(rows, separator, header):
    file = io.StringIO(text([["a", "b", "label"]] * header + rows, separator).decode())
    assert list(read_pairs(file).itertuples(index=False, name=None)) == rows


PIECES = [*'\n\n\n\t\t,,; |"#>-', "P1", "P2", "a", "b", "1", "0.5", "pp", "protein", "label", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@pytest.mark.parametrize("case", CASES)
def test_any_text_gives_a_result_or_an_input_error(case, data):
    try:
        CASES[case][0](io.StringIO(data))
    except InputError as error:
        assert str(error).startswith("<text>")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no data"),
        (b"<!DOCTYPE html>\n<p>Not found</p>\n", "a web page"),
        (b"a,b,weight\n", "header but no data"),
        (b"P1,P2\n\n# note\nP3\n", "line 4: a name is missing"),
        (b"P1\nP2\nP3,P4\n", "line 1"),
        (b"P1,P2,high\nP2,P3,0.5\nP3,P4,0.2\n", "line 1: the weight 'high'"),
        (b"P1,P2,0.5\nP2,P3,-1.5\n", "line 2: the weight '-1.5'"),
        (b"P1,P2,0.5\nP2,P3,\n", "line 2: the weight ''"),
        (b"P1;P2;1,234\nP2;P3;800\n", "line 1: the comma in '1,234'"),
        (b"a,b,weight\nP1,P2,0,5\n", "line 2: the row goes on with '5'"),
        (b"P1 P2\nP2 P3\nheat shock 70\nP3 P4\n", "line 3: the row goes on"),
        (b"My yeast network\nP1 P2\nP2 P3\n", "line 1"),
        (b"P1,P2\n#N/A,P3\n", "line 2: '#N/A' is not a name"),
        (b'P1,P2\nP2,"P3\nP3,P4\n', "line 2: a quotation mark is never closed"),
        (b"P1,P2,0,5\nP2,P3,0,25\n", "line 1: it is unclear"),
        (b"P1 P2 {'weight': 2}\n", "line 1: it is unclear"),
        (b"P1,0.5\nP2,0.25\n", "unclear which of"),
        (b"1,P1,P2\n2,P2,P3\n3,P3,P4\n", "unclear which of"),
        (b"P1,P2\nP2,caf\xe9\n", "line 2: this is not UTF-8"),
        (b"P1,P2\0\n", "line 1: this is not UTF-8"),
        (gzip.compress(b"P1,P2\n" * 999)[:-9], "cut short or damaged"),
        (workbook([["P1", "P2"]])[:-99], "cut short or damaged"),
        (zipped(one="P1,P2", two="P2,P3"), "holds 'one', 'two'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_name_the_file_the_line_and_the_cause(save, data, message):
    with pytest.raises(InputError, match=f"input.txt.*{message}"):
        read_network(save(data))


@pytest.mark.parametrize("option", [{"encoding": "none"}, {"separator": "::"}])
def test_an_unusable_option_is_named(save, option):
    with pytest.raises(InputError, match=f"{next(iter(option))}="):
        read_pairs(save(b"P1,P2"), **option)


def test_options_settle_the_layout(save):
    path = save("1:P1:café\n2:P2:P3\n".encode("cp1252"))
    pairs = read_pairs(path, encoding="cp1252", separator=":", columns=[2, 1])
    assert pairs.to_numpy().tolist() == [["café", "P1"], ["P3", "P2"]]
    with pytest.raises(InputError, match="no sheet 'edges', only 'Sheet'"):
        read_pairs(save(workbook([["P1", "P2"]])), sheet="edges")
    with pytest.raises(InputError, match="no such file"):
        read_pairs(path.with_name("absent"))


def test_a_file_read_in_batches_keeps_its_names_and_line_numbers(monkeypatch):
    monkeypatch.setattr(source.Source.blocks, "__defaults__", (5, 0))
    rows = [[f"{n:04}", f"{n % 7}e10"] for n in range(200)]
    data = "a,b\n" + text(rows).decode()
    assert read_pairs(io.StringIO(data)).to_numpy().tolist() == rows
    with pytest.raises(InputError, match="line 203: a name is missing"):
        read_pairs(io.StringIO(data + "\n0001"))
    with pytest.raises(InputError, match="line 202: a quotation mark is never closed"):
        read_pairs(io.StringIO(data + '0001,"2'))


def test_a_stray_quotation_mark_never_swallows_rows():
    with pytest.raises(InputError, match="line 2: a stray quotation mark"):
        read_pairs(io.StringIO('a\tb\tnote\nP1\tP2\t"5 prime\nP2\tP3\t3 prime"\nP3\tP4\tok'))


def test_importing_the_library_stays_light():
    heavy = "{'numba', 'matplotlib', 'sklearn', 'networkx', 'sphinx', 'IPython'}"
    code = f"import sys, ppilib; sys.exit(', '.join({heavy} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_misplaced_files_and_options_are_refused():
    with pytest.raises(InputError, match="looks like FASTA"):
        read_complexes(io.StringIO(">P1 a kinase\nMKV\n"))
    with pytest.raises(InputError, match="give positions with columns="):
        read_network(io.StringIO("2,P1,P2\n"), weight=0)
    with pytest.raises(InputError, match="min_score must be a number"):
        read_network(io.StringIO("P1,P2,2\n"), min_score="700")
