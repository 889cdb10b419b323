"""A header is never data, and data are never a header."""

from io import StringIO

import pytest

from ppilib import (
    InputError,
    read_annotations,
    read_domains,
    read_pairs,
    read_sequences,
)


@pytest.mark.parametrize(
    "header",
    [
        "a,b", "A,B", "v1,v2", "p1,p2", "id1,id2", "source,target", "from,to", "Gene1,Gene2",
        "ProteinA,ProteinB", "PROTEINA,PROTEINB", "uidA,uidB", "node_1,node_2", "protein,partner",
        "item_id_a,item_id_b", "first,second", "Uniprot_A,Uniprot_B", "protein,protein",
        "col1,col2", "name1,name2", "#gene1,gene2",
    ],
)  # fmt: skip
@pytest.mark.parametrize("body", ["P12345,Q67890\nQ67890,O11111", "TP53,MDM2\nATM,BRAF"])
def test_a_header_is_never_an_edge(header, body):
    pairs = read_pairs(StringIO(f"{header}\n{body}"))
    assert pairs.to_csv(header=False, index=False).split() == body.split()


@pytest.mark.parametrize(
    "body",
    [
        "A,B", "A,B C,D", "a,b b,c", "A,B P1,A", "P1,P2", "P1,P2 P3,P4", "P1,P2 TP53,MDM2",
        "1,2 3,4", "0,1 1,2", "protein1,protein2 protein3,protein4", "geneA,geneB geneC,geneD",
        "CDK1,CDK2 ATM,ATR", "ID1,ID2 TP53,MDM2 ATM,ATR",
        "ATM,BRAF TP53,MDM2 CDK1,MYC", "ORF1,ORF2 N,S",
        "Cdk1,Cdk2 Trp53,Mdm2", "TP53,MDM2 7157,4193 1,2", "YAL001C,YAL002W P12345,Q67890",
        "prot_a,prot_b prot_c,prot_d", "recA,recB lexA,dnaK", "ACC1,TP53 P12345,Q67890",
    ],
)  # fmt: skip
def test_a_first_row_is_never_a_header(body):
    pairs = read_pairs(StringIO(body.replace(" ", "\n")))
    assert pairs.to_csv(header=False, index=False).split() == body.split()


def test_a_doubtful_first_row_is_left_to_the_caller():
    table = StringIO("Köder,Beute\nP12345,Q67890\nQ67890,O11111")
    with pytest.raises(InputError, match="line 1: 'Köder', 'Beute' could be"):
        read_pairs(table)
    assert [len(read_pairs(table, header=header)) for header in (True, False)] == [2, 3]


@pytest.mark.parametrize(
    "top", ["#a\tb", "#foo\tbar", "#foo\tbar\tnote", "#a\tb\n#---", "#my\tset\nKöder\tBeute"]
)
def test_a_commented_header_costs_no_row(top):
    pairs = read_pairs(StringIO(f"{top}\nA1\tB1\nA2\tB2\n"), header=True, columns=[0, 1])
    assert pairs["a"].tolist() == ["A1", "A2"]


def test_descriptions_do_not_make_a_header_of_the_first_row():
    text = "X1,Pfam,Kinase domain,GO:0000011\nX2,Pfam,Actin,GO:0000012"
    assert len(read_annotations(StringIO(text), columns=[0, 3])) == 2


SYMBOLS = "TP53,MDM2\nATM,BRAF\nCDK1,MYC"
ACCESSIONS = "P12345,Q67890\nQ67890,O11111\nP04637,Q00987"


@pytest.mark.parametrize(
    ("read", "top", "body"),
    [
        *((read_pairs, top, SYMBOLS) for top in ("ID1,ID2", "P1,P2", "ORF1,ORF2", "TF,TG")),
        *((read_pairs, top, ACCESSIONS) for top in ("INT1,INT2", "ENSP1,ENSP2", "HGNC,MGI")),
        (read_pairs, "SRC,TGT,Y", "TP53,MDM2,1\nATM,BRAF,0\nCDK1,MYC,0"),
        (read_annotations, "SGD,GO1", "ACT1,GO:0000011\nCOF1,GO:0000012\nTUB1,GO:0000012"),
        (read_domains, "SGD,DOM1", "ACT1,PF00011\nCOF1,PF00012\nTUB1,PF00012"),
        (read_sequences, "SGD,AA", "\n".join(f"{x}1,{'MKW' * 6}" for x in ("ACT", "COF", "TUB"))),
    ],
)
def test_titles_that_look_like_genes_are_left_to_the_caller(read, top, body):
    with pytest.raises(InputError, match="(?s)could be a title, a header or data.*header=True"):
        read(StringIO(f"{top}\n{body}"))
    assert len(read(StringIO(f"{top}\n{body}"), header=True)) == 3


@pytest.mark.parametrize("top", ["INT1,INT2", "RFA1,RFA2"])
def test_a_numbered_pair_above_symbols_is_data_with_a_note(top):
    table = StringIO(f"{top}\n{SYMBOLS}")
    assert len(read_pairs(table)) == 4
    assert "is read as data" in read_pairs(table).attrs["notes"][0]
    assert read_pairs(table, header=False).attrs["notes"] == []
