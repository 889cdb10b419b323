"""Each interaction format, on rows written from its specification and on public samples."""

from io import StringIO

import pandas as pd
import pytest

from ppilib import (
    InputError,
    read_network,
)


def test_a_row_of_weight_zero_is_an_edge_unless_the_caller_chose_the_weight():
    text = "a,b,score\nX1,X2,0.5\nX1,X3,0"
    assert read_network(StringIO(text), weight="score").attrs["left_out"] == {"weight 0": 1}
    assert len(read_network(StringIO(text)).edges) == 2


@pytest.mark.parametrize("kinds", ["+ -", "positive negative", "PRS RRS"])
def test_a_type_that_may_be_a_label_is_refused(kinds):
    text = "a,b,type\nX1,X2,{}\nX1,X3,{}".format(*kinds.split())
    with pytest.raises(InputError, match="negatives"):
        read_network(StringIO(text))
    assert len(read_network(StringIO(text), columns=["a", "b"]).edges) == 2


BIOGRID_HEADER = (
    "#BioGRID Interaction ID,Entrez Gene Interactor A,Entrez Gene Interactor B,"
    "BioGRID ID Interactor A,BioGRID ID Interactor B,Systematic Name Interactor A,"
    "Systematic Name Interactor B,Official Symbol Interactor A,Official Symbol Interactor B,"
    "Synonyms Interactor A,Synonyms Interactor B,Experimental System,Experimental System Type,"
    "Author,Pubmed ID,Organism Interactor A,Organism Interactor B,Throughput,Score"
)


BIOGRID_ROWS = [
    '1,11,12,21,22,Y1,Y2,AAA1,NA,-,-,PCA,physical,"Stray (2001),9,559292,559292,Low,0.5',
    "2,11,13,21,23,Y1,Y3,AAA1,CCC3,-,-,Dosage Rescue,genetic,Doe (2002),9,559292,559292,Low,-",
    '3,14,15,24,25,-,-,DDD4,EEE5,-,-,PCA,physical,Quote" (2003),9,9606,9606,Low,-',
    "4,11,14,21,24,Y1,-,AAA1,DDD4,-,-,PCA,physical,Doe (2004),9,559292,9606,Low,2",
]


PROTEIN = 'psi-mi:"MI:0326"(protein)'


def edges(text, **options):
    network = read_network(StringIO(text), **options)
    return {f"{a}-{b}": weight for a, b, weight in network.edges.itertuples(index=False)}


def biogrid(header=True):
    return "\n".join([BIOGRID_HEADER] * header + BIOGRID_ROWS).replace(",", "\t")


def mitab_row(a, b, *, width, kind="MI:0915", taxon=9606, molecule=PROTEIN, negative="false"):
    cells = ["-"] * 42
    cells[:2] = f"uniprotkb:{a}", b
    cells[3] = "entrez gene/locuslink:672|entrez gene/locuslink:BRCA1|uniprot/swiss-prot:P38398"
    cells[4] = f'psi-mi:x_human(display_long)|uniprotkb:"GENE:{a}"(gene name)'
    cells[9:12] = "taxid:9606(human)|taxid:9606(Homo sapiens)", f"taxid:{taxon}", f'psi-mi:"{kind}"'
    cells[14] = "author score:high|intact-miscore:0.56"
    cells[20], cells[21], cells[35] = PROTEIN, molecule, negative
    return "\t".join(cells[:width])


@pytest.mark.parametrize("header", [True, False])
def test_biogrid_options(header):
    text = biogrid(header)
    assert set(edges(text)) == {"AAA1-NA", "DDD4-EEE5", "AAA1-DDD4"}
    assert set(edges(text, organism=559292, physical=False)) == {"AAA1-NA", "AAA1-CCC3"}
    assert set(edges(text, identifier="systematic")) == {"Y1-Y2"}
    assert set(edges(text, identifier="entrez", organism=[9606])) == {"14-15"}


def test_biogrid_scores_count_only_on_request():
    assert set(edges(biogrid()).values()) == {1}
    assert edges(biogrid(), weight="score") == {"AAA1-NA": 0.5, "AAA1-DDD4": 2}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (biogrid(), {"organism": 4932}, "the taxa are '559292', '9606'"),
        (biogrid(), {"identifier": "orf"}, "offers symbol, systematic"),
        (biogrid(), {"identifier": "uniprot"}, "no column for identifier='uniprot'"),
        (biogrid(), {"min_score": 1}, "no scores to use"),
        (biogrid()[:-50], {}, "line 5: the row is cut short"),
        ("P1 P2", {"organism": 9606}, "does not name organisms"),
        ("P1 pp P2\nP2 pp\nP3 pp P4", {}, "line 2: a SIF row"),
        ("P1 pp P2 0.5\nP3 pp P4 0.7", {}, "line 1: a SIF row"),
        ("P1 pd P2", {}, r"no rows remain. Left out: not physical \(1\)"),
    ],
    ids=range(9),
)
def test_requests_that_cannot_be_met(text, options, message):
    with pytest.raises(InputError, match=message):
        edges(text, **options)


@pytest.mark.parametrize("width", [15, 36, 42])
def test_mitab_keeps_physical_interactions_between_proteins(width):
    rows = [
        mitab_row("P00001", "intact:EBI-1|uniprotkb:Q00001-2", width=width),
        mitab_row("P00002", "biogrid:7", width=width, taxon=10090),
        mitab_row("P00003", "uniprotkb:Q00003", width=width, kind="MI:2377"),
        mitab_row("P00004", "uniprotkb:Q00004", width=width, kind="MI:0403"),
        mitab_row("P00005", 'chebi:"CHEBI:15422"', width=width),
        mitab_row("P00006", "-", width=width),
    ]
    if width > 15:
        rows += [
            mitab_row("P00007", "uniprotkb:Q00007", width=width, negative="TRUE"),
            mitab_row("P00008", "intact:EBI-8", width=width, molecule='psi-mi:"MI:0681"(ds dna)'),
        ]
    text = "\n".join(rows)
    assert edges(text) == {"EBI-1-P00001": 1, "P00002-biogrid:7": 1}
    assert edges(text, organism=9606, identifier="uniprot") == {"P00001-Q00001-2": 1}
    assert set(edges(text, identifier="symbol", organism=9606)) == {"BRCA1-GENE:P00001"}
    assert set(edges(text, weight="intact-miscore").values()) == {0.56}
    assert len(edges(text, physical=False)) == 4


def test_string_links():
    text = "protein1 protein2 textmining combined_score\n" + "\n".join(
        [
            "4932.Y1 4932.Y2 5 900",
            "4932.Y2 4932.Y1 5 900",
            "4932.Y1 4932.Y3 0 150",
            "9606.E1 9606.E2 0 800",
        ]
    )
    assert edges(text) == {"4932.Y1-4932.Y2": 900, "4932.Y1-4932.Y3": 150, "9606.E1-9606.E2": 800}
    assert edges(text, identifier="bare", organism=4932, min_score=700) == {"Y1-Y2": 900}
    assert edges(text, weight="textmining", min_score=1) == {"4932.Y1-4932.Y2": 5}


def test_mips():
    text = 'YA1c|AAA1|YB2w||"so, it binds|1,2|901.01,902.01.01.02.01.07\n'
    text += "YA1c|AAA1|YC3w|CCC3|||902.01.01.02.02"
    assert set(edges(text)) == {"YA1C-YB2W"}
    assert set(edges(text, identifier="symbol", physical=False)) == {"AAA1-YB2W", "AAA1-CCC3"}


def test_sif_has_several_targets_lone_nodes_and_names_with_spaces():
    network = read_network(StringIO("hsp 70\tpp\tB\tC\nD\nB\tpd\tE\nC\tcontrols-expression-of\tB"))
    assert network.degrees.to_dict() == {"B": 1, "C": 1, "D": 0, "hsp 70": 2}
    assert edges("A1 pp B2 0.5\nB2 pd C3 0.7", columns=[0, 2, 3]) == {"A1-B2": 0.5}
    assert set(edges("source interaction target\nA1 pp B2\nB2 pd C3")) == {"A1-B2"}


def test_numbers_that_are_not_weights():
    assert edges("gene1,gene2,pmid\nP1,P2,1234567") == {"P1-P2": 1}
    assert edges("a,b,label,score\nP1,P2,1,0.5\nP1,P3,0,0.25") == {"P1-P2": 0.5}
    assert edges("gene1,gene2,ratio\nP1,P2,2.5", weight="ratio") == {"P1-P2": 2.5}
    assert edges("P1 P2 1\nP1 P3 0") == {"P1-P2": 1}
    assert edges("P1 P2 {}\nP1 P3 {}") == {"P1-P2": 1, "P1-P3": 1}


@pytest.mark.parametrize("name", ["biogrid.tab2.txt", "biogrid.tab3.txt"])
def test_biogrid_samples_agree_with_pandas(samples, name):
    rows = pd.read_csv(samples / name, sep="\t").query("`Experimental System Type` == 'physical'")
    rows = rows[~rows["Experimental System"].str.contains("RNA|localization")]
    pairs = rows.filter(like="Official Symbol").to_numpy()
    found = read_network(samples / name).edges[["a", "b"]].to_numpy()
    assert set(map(frozenset, found)) == {frozenset((a, b)) for a, b in pairs if a != b}


@pytest.mark.parametrize(
    ("name", "options", "n_edges"),
    [
        ("dip_core.mitab25.txt", {"physical": False}, 5205),
        ("galFiltered.sif", {}, 251),
        ("worm_interactions.tsv", {}, 13691),
        ("intact.mitab25.txt", {}, 12),
        ("string.links.full.txt.gz", {}, 9),
    ],
)
def test_other_samples(samples, name, options, n_edges):
    assert len(read_network(samples / name, **options).edges) == n_edges


def test_every_row_of_mips_is_accounted_for(real_data):
    network = read_network(real_data / "mips_ppi_2006.tab")
    assert (len(network), len(network.edges)) == (4153, 7417)
    lines = len((real_data / "mips_ppi_2006.tab").read_text().splitlines())
    assert len(network.edges) + sum(network.attrs["left_out"].values()) == lines
