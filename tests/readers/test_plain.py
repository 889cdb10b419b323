"""A table of no declared format is read when it is unambiguous, and refused when it is not."""

from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppilib import (
    InputError,
    Network,
    read_annotations,
    read_complexes,
    read_domains,
    read_network,
    read_pairs,
    read_sequences,
)
from ppilib.readers import read_scores


def file(text):
    """Rows are divided by slashes between blanks."""
    return StringIO(text.replace(" / ", "\n"))


def edges(text, **options):
    return read_network(file(text), **options).edges.to_numpy().tolist()


@pytest.mark.parametrize(
    ("read", "text", "remedy"),
    [
        (read_network, "YFL039C ACT1 YLL050C COF1 / YOR122C PFY1 YFL039C ACT1", r"columns=\[a, b"),
        (read_network, "YFL039C,YLL050C,COF1 / YOR122C,YFL039C,ACT1", "columns="),
        (read_network, "ACT1,850504,7 / COF1,850676,8 / PFY1,854289,3", "columns="),
        (
            read_network,
            "gene a,gene b,uniprot a,uniprot b / A1,B1,P1,P2",
            r"\['gene a', 'gene b'\]",
        ),
        (read_network, "a,b,weight,score / ACT1,COF1,2,0.5", "weight="),
        (read_network, "a,b,decoy / ACT1,COF1,0 / ACT1,TUB1,1", "columns="),
        (read_network, "a,b,class / ACT1,COF1,good / ACT1,TUB1,bad", "columns="),
        (read_network, "DB_ORF,AD_ORF / YAL001C,YBR123C / YAL001C,YBR124C", "header=True"),
        (read_network, "0,1 / ACT1,COF1 / ACT1,PFY1", "header=True"),
        (read_network, "ORF,gene / YFL039C,ACT1 / YLL050C,COF1", "columns="),
        (read_network, "P60010 Q03048 15047173 / P60010 P07274 17356069", "columns="),
        (read_network, "Entry\tInteracts with / P60010\tQ03048; P07274", "columns="),
        (read_annotations, "GO:0006897 YFL039C YLL050C / GO:0006412 YOR063W", "columns="),
        (read_annotations, "protein,transport / ACT1,1 / COF1,0", "columns="),
        (read_annotations, "GO:0006897,uptake,ACT1,IDA / GO:0006897,uptake,COF1,IMP", "columns="),
        (read_complexes, "TRAPP BET3 BET5 / RPA RFA1 RFA2 RFA3", "named=True"),
        (read_pairs, "a,b,is_negative / ACT1,COF1,0 / ACT1,TUB1,1", r"\[0, 1, 'is_negative'\]"),
        (read_pairs, "a,b,decoy / ACT1,COF1,False / ACT1,TUB1,True", "columns="),
        (read_scores, "a,b,label / ACT1,COF1,1 / ACT1,TUB1,0", r"columns=\[a, b, score"),
        (read_scores, "ACT1,COF1,0.9,0.2 / ACT1,TUB1,0.3,0.4", "columns="),
        (read_scores, "a,b,p-value / ACT1,COF1,0.01", "lower seems to be better"),
        (read_annotations, "ACT1,01.10,IDA / ACT1,02,IEA / COF1,02,IDA", "columns="),
        (read_annotations, "ACT1 14 0.9 / COF1 16 0.8", "columns="),
        (read_annotations, "gene,protein,term / ACT1,P60010,GO:0006897", "columns="),
        (read_domains, "P60010 Actin 3 375 / Q03048 Cofilin 9 140", "columns="),
        (read_annotations, "ACT1 GO:0006897,GO:0007010 / COF1 GO:0006897,GO:0030042", "separator="),
        (read_sequences, "MDSEVAALVIDNGSGMCKAG,ACT / MSRSGVAVADESLTAFNDLK,COF", "columns="),
        (read_complexes, "name,members / ring,P1;P2 / ring,Q1;Q2", "columns="),
        (
            read_complexes,
            "complex,gene,species / AB,P1,Human / AB,Q1,Mouse / AB,P2,Human",
            "columns=",
        ),
        (
            read_complexes,
            "Ring complex,7,ACT1,P60010,TAP,10727015 / Ring complex,7,COF1,Q03048,TAP,9425084",
            "columns=",
        ),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_way_out(read, text, remedy):
    with pytest.raises(InputError, match=remedy):
        read(file(text))


def test_a_refusal_shows_the_first_rows_and_its_call_settles_it():
    text = "YFL039C ACT1 YLL050C COF1 / YOR122C PFY1 YFL039C ACT1"
    with pytest.raises(InputError, match=r"YFL039C \| ACT1 \| YLL050C \| COF1\n +YOR122C"):
        edges(text)
    assert edges(text, columns=[1, 3]) == [["ACT1", "COF1", 1], ["ACT1", "PFY1", 1]]


@pytest.mark.parametrize(
    "text",
    [
        "label,a,b / 1,ACT1,COF1 / 0,ACT1,TUB1",
        "1,ACT1,COF1 / 0,ACT1,TUB1",
        "a,b,label / ACT1,COF1,Y / ACT1,TUB1,N",
        "a,b,score,class / ACT1,COF1,1.0,1 / ACT1,TUB1,0.4,0",
        "a,b,interaction / ACT1,COF1,1 / ACT1,TUB1,-1",
        "ACT1,COF1,yes / ACT1,TUB1,no",
    ],
)
def test_negatives_never_become_edges(text):
    assert edges(text) == [["ACT1", "COF1", 1]]
    assert Network.from_edges(read_pairs(file(text))).edges.to_numpy().tolist() == edges(text)


@pytest.mark.parametrize("title", ["is_contaminant", "is_directed", "novel", "p-value", "pmid"])
@pytest.mark.parametrize("cells", [(1, 0), (0.001, 0.9)])
def test_an_unknown_title_neither_filters_nor_weighs(title, cells):
    network = read_network(file("a,b,{} / ACT1,COF1,{} / ACT1,TUB1,{}".format(title, *cells)))
    assert network.edges["weight"].tolist() == [1, 1]
    assert title in network.attrs["notes"][0]


def test_flags_beside_two_columns_of_names_are_ignored():
    text = (
        "Ensembl_gene_id_a,Ensembl_gene_id_b,in_screen_1,in_screen_2,in_assay_v1 / "
        "ENSG00000000005,ENSG00000061656,0,1,1 / ENSG00000000005,ENSG00000099968,1,0,0"
    )
    assert [row[1:] for row in edges(text)] == [["ENSG00000061656", 1], ["ENSG00000099968", 1]]


def test_titles_filter_also_when_the_caller_chooses_the_names():
    text = "x,y,z,type,label / A1,B1,C1,physical,1 / A2,B2,C2,genetic,1 / A3,B3,C3,physical,0"
    assert edges(text, columns=["x", "z"]) == [["A1", "C1", 1]]


def test_a_qualifier_an_aspect_and_evidence_count_in_any_table():
    text = (
        "EntryID,term,aspect,Qualifier,evidence / P1,GO:0006897,BPO,,IDA / P2,GO:0003779,MFO,,IDA"
        " / P3,GO:0006897,BPO,NOT involved_in,IDA / P4,GO:0006897,BPO,,IPI"
    )
    found = read_annotations(file(text), aspect="P")
    assert (found.index.tolist(), found.attrs["aspects"]) == (["P1"], {"GO:0006897": "P"})
    assert sorted(found.attrs["left_out"].values()) == [1, 1, 1]


PROTEINS, PARTNERS = (
    ["ACT1", "ACT1", "COF1", "TUB1", "PFY1"],
    ["COF1", "PFY1", "AIP1", "TUB2", "BNI1"],
)


TABLES = [
    (read_network, {"bait": PROTEINS, "prey": PARTNERS, "score": [0.5, 2, 3, 0.1, 7]}),
    (read_network, {"gene1": PROTEINS, "gene2": PARTNERS, "label": [1, 0, 1, 1, 0]}),
    (read_network, {"a": PROTEINS, "b": PARTNERS}),
    (read_pairs, {"a": PROTEINS, "b": PARTNERS, "label": [1, 0, 1, 1, 0]}),
    (read_pairs, {"source": PROTEINS, "target": PARTNERS}),
    (read_scores, {"a": PROTEINS, "b": PARTNERS, "score": [0.5, -2, 3, 0.1, 7]}),
    (read_annotations, {"gene": PROTEINS, "term": [f"GO:000000{n}" for n in "12135"]}),
    (read_annotations, {"protein": PROTEINS, "function": ["a wall", "fuel", "fuel", "ion", "ion"]}),
    (read_domains, {"protein": PROTEINS, "domain": [f"PF0000{n}" for n in "11235"]}),
    (read_complexes, {"complex": ["ring", "ring", "ring", "tube", "tube"], "protein": PARTNERS}),
    (read_sequences, {"id": PARTNERS, "sequence": ["MKV", "MSTW", "MAEE", "MPLK", "MYQ"]}),
]


UNUSED_TITLES = st.sampled_from(
    ["novel", "p-value", "is_directed", "PMID", "note", "fold", "alias", "row", "x1", "Köder", ""]
) | st.text("qzjk_", min_size=2, max_size=5)


UNUSED_CELLS = st.sampled_from(
    [[0, 1, 1, 0, 1], [0.3, 1e-9, 2, 5, 0.1], PARTNERS[::-1], [*"YNNYN"], ["two words"] * 5,
     [1, 2, 3, 4, 5], [f"GO:000010{n}" for n in range(5)], ["genetic"] * 5, ["NOT", *[""] * 4]]
)  # fmt: skip


def outcome(read, columns):
    rows = zip(*([title, *cells] for title, cells in columns), strict=True)
    found = read(StringIO("\n".join(",".join(map(str, row)) for row in rows)), quiet=True)
    found = found.edges if read is read_network else found
    return found if isinstance(found, dict) else found.to_dict()


@settings(max_examples=80)
@given(
    st.sampled_from(TABLES), st.lists(st.tuples(UNUSED_TITLES, UNUSED_CELLS), max_size=3), st.data()
)
def test_reordered_added_or_renamed_columns_change_nothing_or_are_refused(case, unused, data):
    read, columns = case
    changed = data.draw(st.permutations([*columns.items(), *unused]))
    try:
        found = outcome(read, changed)
    except InputError as error:
        assert unused and "columns=" in str(error)  # a new order alone is never refused
    else:
        assert found == outcome(read, columns.items())


@pytest.mark.parametrize("description", ["", "NA", "curated", "A stable set", "{name}"])
@pytest.mark.parametrize("members", ["ACT1 COF1 TUB1 TUB2 TUB3", "60 1072 7846 203068 10376"])
def test_gmt_under_another_name_is_refused_as_such(save, description, members):
    members = members.split()
    sets = {"RING": members[:2], "TUBE": members[2:]}
    rows = ("\t".join([name, description.format(name=name), *sets[name]]) for name in sets)
    data = "\n".join(rows).encode()
    for read in (read_annotations, read_complexes, read_domains):
        with pytest.raises(InputError, match=r"(?s)as in GMT.*name with \.gmt"):
            read(save(data, "sets.txt"))
    insisted = read_complexes(save(data, "sets.txt"), named=True, missing=["NA"])
    assert "as in GMT" in insisted.attrs["notes"][0]
    assert read_complexes(save(data, "sets.GMT")) == {name: set(sets[name]) for name in sets}
