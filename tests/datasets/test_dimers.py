import numpy as np
import pytest

from ppilib import datasets
from ppilib.dimers import label_pairs
from ppilib.errors import InputError


def test_the_examples_are_those_of_the_paper(real_data):
    network, complexes = datasets.fetch_wiphi(), datasets.fetch_cyc2008()
    assert len(complexes) == 408
    assert sum(len(members) == 2 for members in complexes.values()) == 172
    assert label_pairs(network, complexes)["label"].value_counts().to_dict() == {0: 5345, 1: 152}
    assert len(label_pairs(network, complexes, others=True)) == 44110


def test_fillings_keep_the_known_scores_and_the_order(real_data):
    default = datasets.fetch_wiphi().edges["weight"]
    for filling in datasets.WIPHI_FILLINGS[1:]:
        weights = datasets.fetch_wiphi(filling, floor=2).edges["weight"]
        assert (weights == default)[default >= 17.0068].all()
        assert np.all(np.diff(weights[np.argsort(default)]) >= 0)
        assert weights.min() == pytest.approx(2, rel=1e-3)


def test_the_other_sources_are_named_by_orf(real_data):
    assert len(datasets.fetch_collins().edges) == 9074
    assert len(datasets.fetch_krogan().edges) == 14317
    assert datasets.fetch_yeast_expression().shape == (4693, 36)
    assert datasets.fetch_yeast_domains()["YMR056C"] == ["PF00153"] * 3
    portal = datasets.fetch_complex_portal()
    assert (len(portal), sum(len(members) == 2 for members in portal.values())) == (620, 235)
    assert portal["CPX-21"] == {"YAR007C", "YNL312W", "YJL173C"}


@pytest.mark.parametrize(("separator", "score"), [("\t", "7.5"), (";", "7,5"), (",", "7.5")])
def test_the_original_file_is_read_as_spreadsheets_save_it(tmp_path, separator, score):
    rows = [
        ['"Score"', '"Protein A"', '"Protein B"', '"Data sets"'],
        [score, '"B"', '"A"', '"x 1"'],
    ]
    path = tmp_path / "pro200600448_3_s.csv"
    path.write_text("".join(separator.join(row) + "\r\n" for row in rows), encoding="utf-8-sig")
    assert datasets.fetch_wiphi(original=path).edges.to_numpy().tolist() == [["A", "B", 7.5]]


@pytest.mark.parametrize("text", ["", "a,b\n1,2\n", "Score,Protein A,Protein B\n-1,A,B\n"])
def test_another_file_is_refused(tmp_path, text):
    (tmp_path / "other.csv").write_text(text)
    with pytest.raises(InputError, match="other.csv"):
        datasets.fetch_wiphi(original=tmp_path / "other.csv")


def test_an_unknown_filling_is_refused():
    with pytest.raises(InputError, match="filling must be"):
        datasets.fetch_wiphi("cubic")


def test_the_human_network_and_catalog_name_proteins_alike(real_data):
    labels = label_pairs(datasets.fetch_humap(), datasets.fetch_corum())["label"]
    assert (labels.sum(), len(labels)) == (39, 10_849)
