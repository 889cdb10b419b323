"""Declared formats, on rows written from their specifications."""
# ruff: noqa: E501

import pytest
from forms import edges, file, terms

from ppilib import InputError, read_annotations, read_complexes, read_domains, read_sequences


def test_biogrid_keeps_only_contacts_between_proteins():
    systems = ["PCA", "Affinity Capture-RNA", "Protein-RNA", "Co-localization"]
    rows = [
        f"1; 2; 3; 4; 5; -; -; A1; B{n}; -; -; {s}; physical; x; 1; 9; 9"
        for n, s in enumerate(systems)
    ]
    assert edges(*rows) == ["A1 B0"]
    assert edges(*rows, columns=[7, 8]) == ["A1 B0"]
    assert len(edges(*rows, physical=False)) == 4
    tab1 = [
        "Brief description of the columns:",
        "A.) INTERACTOR_A    Unique ID for Interacting Partner A",
        "INTERACTOR_A; INTERACTOR_B; OFFICIAL_SYMBOL_A; OFFICIAL_SYMBOL_B; EXPERIMENTAL_SYSTEM",
        "Y1; Y2; A1; B2; FRET",
        "Y1; Y3; A1; C3; Synthetic Rescue",
    ]
    assert (edges(*tab1), edges(*tab1, identifier="systematic")) == (["A1 B2"], ["Y1 Y2"])


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (["A1; in-complex-with; B1", "A1; catalysis-precedes; C1", "CHEBI:1; interacts-with; A1"], {}, "A1 B1"),
        (
            ["protein1 protein2 experimental combined_score", "9.A 9.B 90 90", "9.A 9.C 0 700"],
            {"weight": "experimental", "identifier": "bare"},
            "A B",
        ),
        (["#node1; node2; node1_string_id; node2_string_id; combined_score", "A; B; 9.P1; 9.P2; 0.9"], {}, "A B"),
        (
            ["GeneA; GeneB; UniprotA; UniprotB; SymbolA; SymbolB; pW; pNI; pInt", "1; 2; P1; P2; A; B; 0; 0.1; 0.9", "1; 3; P1; UNKNOWN; A; C; 0; 0; 1"],
            {"identifier": "uniprot"},
            "P1 P2",
        ),
        (
            [
                "# Interactor 1 uniprot id; Interactor 2 uniprot id; Interaction type; Interaction context",
                "uniprotkb:P00001; uniprotkb:P00002; physical association; reactome:R-HSA-1",
                "uniprotkb:P00001; ChEBI:15422; physical association; reactome:R-HSA-2",
            ],
            {},
            "P00001 P00002",
        ),
        (
            [
                "Interaction_type; Interaction_subtype; Interactor1; commonName1; Interactor2; commonName2",
                "Physical; ProteinProtein; W1; a-1; W2; b-1",
                "Physical; ProteinDNA; W1; a-1; W3; c-1",
            ],
            {},
            "W1 W2",
        ),
        (["A_HUMAN; 1; B_HUMAN; 2; 0.73; pmids:1,2", "C_HUMAN; ; A_HUMAN; 1; 0.6; pmids:3"], {}, "1 2"),
    ],
    ids=["Pathway Commons", "STRING", "STRING's export", "BioPlex", "Reactome", "WormBase", "HIPPIE"],
)  # fmt: skip
def test_other_networks(rows, options, expected):
    assert edges(*rows, **options) == [expected]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("!gaf-version: 2.2", "DB; {0}; g{0}; {1}; GO:{2}; PMID:1; {3}; ; P; ; ; protein; taxon:9"),
        ("!gpa-version: 1.1", "UniProtKB; {0}; {1}|enables; GO:{2}; PMID:1; ECO:{4}; ; ; 20240101"),
        ("!gpad-version: 2.0", "SGD:{0}; {1}; RO:0002331; GO:{2}; PMID:1; ECO:{4}; ; ; 2024-01-01"),
        (
            "GENE PRODUCT DB; GENE PRODUCT ID; SYMBOL; QUALIFIER; GO TERM; ECO ID",
            "UniProtKB; {0}; g{0}; {1}|enables; GO:{2}; ECO:{4}",
        ),
        (
            "#tax_id; GeneID; GO_ID; Evidence; Qualifier; GO_term; PubMed; Category",
            "9606; {0}; GO:{2}; {3}; {1} involved_in; growth; -; Process",
        ),
    ],
    ids=["GAF", "GPAD 1", "GPAD 2", "QuickGO", "gene2go"],
)
def test_go_annotations_without_denials_unknowns_and_interactions(head, row):
    facts = [
        ("1", "", "0000011", "IDA", "0000314"),
        ("2", "NOT", "0000011", "IDA", "0000314"),
        ("3", "", "0000012", "IPI", "0000353"),
        ("4", "", "0000004", "ND", "0000307"),
        ("5", "", "0000013", "IEA", "0000501"),
    ]
    rows = [head, *(row.format(*fact) for fact in facts)]
    assert terms(*rows) == ["1 11", "5 13"]
    assert terms(*rows, exclude_evidence=["IEA"]) == ["1 11"]
    assert terms(*rows, exclude_evidence=[]) == ["1 11", "3 12", "5 13"]
    assert terms(*rows, evidence=["IPI"]) == ["3 12"]


def test_a_uniprot_table_serves_three_readers():
    rows = (
        "Entry; Entry Name; Gene Names; Organism; Gene Ontology (GO); Pfam; Sequence",
        "P00001; A_YEAST; A1 Y1; Yeast; 5' end, growth [GO:0000011];death [GO:0000012]; PF00001;; MKW",
    )
    assert terms(*rows) == ["P00001 11", "P00001 12"]
    assert read_domains(file(*rows)) == {"P00001": ["PF00001"]}
    assert read_sequences(file(*rows)) == {"P00001": "MKW"}


@pytest.mark.parametrize("name", ["YFL039C", "gi|7|ref|NP_7.1|"])
@pytest.mark.parametrize("order", ["{profile} {protein}", "{protein} {profile}"])
def test_hmmer_domain_tables_in_both_directions(name, order):
    start = order.format(profile="Actin  PF00022.9 90", protein=f"{name}  - 375")
    rows = [f'{start} 1e-9 80 0.3 1 2 1e-9 {e} 79 0.3 1 9 7 12 7 13 0.97 a, "b' for e in (1e-9, 5)]
    assert read_domains(file("# target name", *rows)) == {name: ["PF00022"]}
    assert read_domains(file(*rows), max_evalue=10) == {name: ["PF00022"] * 2}


def test_interproscan_gives_signatures():
    hits = [("Pfam", "PF00022"), ("Coils", "Coil"), ("MobiDBLite", "mobidb-lite")]
    rows = [f"sp|P00001|A_YEAST; {'9f' * 16}; 375; {a}; {s}; -; 1; 90; -; T" for a, s in hits]
    assert read_domains(file(*rows)) == {"P00001": ["PF00022", "Coil", "mobidb-lite"]}
    assert read_domains(file(*rows), analysis="pfam") == {"P00001": ["PF00022"]}


def test_pfam_scan():
    row = "P1   29  400  28  400 PF00022.3  Actin  Domain  2 373 373 470.1 5e-142 1 No_clan"
    assert read_domains(file("# <seq id> <alignment start>", "", row)) == {"P1": ["PF00022"]}


def test_enrichrs_gmt_needs_no_suffix():
    found = read_annotations(file("Sugar breakdown; ; HK1; GPI; ", "Lipid export; ; ABCA1; "))
    assert found.sum().to_dict() == {"Lipid export": 1, "Sugar breakdown": 2}


def test_an_unknown_class_of_evidence_is_kept_only_on_request():
    row = "UniProtKB; {}; enables; GO:0000011; PMID:1; ECO:{}"
    rows = row.format("P1", "0000314"), row.format("P2", "0005805")  # the second is a kind of IPI
    assert list(read_annotations(file(*rows)).index) == ["P1"]
    assert list(read_annotations(file(*rows), evidence=["ECO:0005805"]).index) == ["P2"]
    assert len(read_annotations(file(*rows), exclude_evidence=[])) == 2


def test_public_samples(samples, real_data):
    assert read_annotations(samples / "yeast.gpad").shape == (48, 2)
    assert read_domains(samples / "hmmscan.domtblout")["gi|4885477|ref|NP_005359.1|"] == ["PF00042"]
    assert len(read_complexes(real_data / "corum.xls", organism=9606)) == 2389


def test_a_profile_without_an_accession_is_left_to_the_caller():
    row = "Mine - 90 P1 - 375 1e-9 80 0.3 1 2 1e-9 1e-9 79 0.3 1 9 7 12 7 13 0.97 -"
    with pytest.raises(InputError, match="columns="):
        read_domains(file(row))
    assert read_domains(file(row), columns=[3, 0]) == {"P1": ["Mine"]}
