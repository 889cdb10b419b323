from io import StringIO

import pytest

from ppilib import (
    InputError,
    read_annotations,
    read_sequences,
)


def test_biomarts_attribute_names_filter_too():
    text = "gene,go_id,go_linkage_type\nX1,GO:0000011,IDA\nX2,GO:0000012,IPI"
    assert list(read_annotations(StringIO(text)).index) == ["X1"]


OBO = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: GO:{term:07}\nname: term {term}\nnamespace: {space}\n{more}\n"
    for term, space, more in [
        (8150, "biological_process", ""),
        (1, "biological_process", "is_a: GO:0000004 ! parent\nrelationship: regulates GO:0000006"),
        (4, "biological_process", "relationship: part_of GO:0000005"),
        (5, "biological_process", "is_a: GO:0008150"),
        (6, "biological_process", "is_a: GO:0008150"),
        (7, "molecular_function", "alt_id: GO:0000002\nrelationship: part_of GO:0000006"),
    ]
)


def gaf(width=17):
    rows = [
        ("S1", "involved_in", 1, "IDA", "P"),
        ("S1", "", 2, "IEA", "F"),
        ("S2", "NOT|enables", 2, "IDA", "F"),
        ("S2", "NOT", 1, "IDA", "P"),
        ("S3", "", 8150, "ND", "P"),
    ]
    lines = [
        f'SGD\t{name}\tg{name}\t{qualifier}\tGO:{term:07}\tPMID:1\t{code}\t\t{aspect}\t"5 prime'
        "\talias|YAL001C\tprotein\ttaxon:559292\t20200101\tSGD" + "\t" * (width - 15)
        for name, qualifier, term, code, aspect in rows
    ]
    return "!gaf-version: 2.2\n! a comment\n" + "\n".join(lines)


def terms(text, **options):
    frame = read_annotations(StringIO(text), **options)
    return {
        protein: [t.removeprefix("GO:000000") for t in row.index[row]]
        for protein, row in frame.iterrows()
    }


@pytest.mark.parametrize("width", [15, 17])
def test_gaf(width):
    text = gaf(width)
    assert terms(text) == {"S1": ["1", "2"]}
    assert terms(text, aspect="F", identifier="symbol") == {"gS1": ["2"]}
    assert terms(text, evidence="IDA", identifier="systematic") == {"YAL001C": ["1"]}
    assert terms(text, exclude_evidence=["ida"]) == {"S1": ["2"]}
    assert read_annotations(StringIO(text)).attrs["left_out"] == {"NOT rows": 2, "root terms": 1}


def test_propagation_follows_is_a_and_part_of_within_an_aspect():
    assert terms(gaf(), obo=StringIO(OBO)) == {"S1": ["1", "4", "5", "7"]}
    listed = "P1 GO:0000004 GO:0000007"
    assert terms(listed, obo=StringIO(OBO), aspect="process") == {"P1": ["4", "5"]}


def test_slim_mapping():
    text = (
        "YA1\tAAA1\tS000000001\tP\ttranscription, DNA-templated\tGO:0000001\tORF|Verified\n"
        "YB2\t\tS000000002\tC\tnucleus\tGO:0000002\tORF|Dubious\n"
        "YB2\t\tS000000002\tP\tother\t\tORF|Dubious\n"
    )
    assert terms(text, identifier="symbol") == {"AAA1": ["1"], "YB2": ["2"]}
    names = read_annotations(StringIO(text), aspect="P").attrs["term_names"]
    assert names == {"GO:0000001": "transcription, DNA-templated"}


@pytest.mark.parametrize(
    "text",
    [
        "P1   01.10 02\nP2 #\nP3 02",
        "P1\t01.10\t02\nP2\nP3\t02",
        "P1,01.10;02;\nP2,\nP3,02;",
        "P1\t01.10, 02\nP3\t02",
        "protein,term 1,term 2\nP1,01.10,02\nP3,02,",
        "protein,terms\nP1,01.10,02\nP3,02",
    ],
)
def test_lists_of_terms(text):
    assert terms(text) == {"P1": ["01.10", "02"], "P3": ["02"]}


def test_a_term_of_words_is_neither_split_nor_a_title():
    text = "ACC1\tprotein transport, nuclear\nACT1\tprotein binding"
    assert terms(text) == {"ACC1": ["protein transport, nuclear"], "ACT1": ["protein binding"]}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (gaf(), {"aspect": "Q"}, "aspect must be"),
        (gaf() + "\nSGD\tS4\tg\t\tGO:00", {}, "line 8: the row is cut short"),
        ("P1,T1", {"aspect": "P"}, "does not give the aspect"),
        ("P1,T1", {"evidence": ["IDA"]}, "does not give the evidence"),
        ("P1,T1", {"obo": StringIO(OBO)}, "none of its terms"),
        ("P1,T1", {"obo": StringIO("<xml>")}, "not an OBO ontology"),
        ("P1 -\nP2 #", {}, r"no rows remain. Left out: no term \(2\)"),
    ],
    ids=range(7),
)
def test_unusable_annotations(text, options, message):
    with pytest.raises(InputError, match=message):
        terms(text, **options)


def test_gaf_and_fasta_agree_with_biopython(samples, real_data, peer):
    with (samples / "mgi.gaf").open() as file:
        lines = [line for line in file if not line.startswith("!")]
    records = peer("Bio.UniProt.GOA").gafiterator(StringIO("!gaf-version: 2.1\n" + "".join(lines)))
    expected = {(r["DB_Object_ID"], r["GO_ID"]) for r in records if "NOT" not in r["Qualifier"]}
    cells = read_annotations(samples / "mgi.gaf", exclude_evidence=[]).stack()
    assert set(cells.index[cells]) == expected
    path = real_data / "hprd_sequences.fasta"
    with path.open() as file:
        assert read_sequences(path) == dict(peer("Bio.SeqIO.FastaIO").SimpleFastaParser(file))
