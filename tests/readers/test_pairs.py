from io import StringIO

import pytest

from ppilib import (
    InputError,
    read_pairs,
)
from ppilib.readers import read_scores


def file(text):
    """Rows are divided by slashes between blanks."""
    return StringIO(text.replace(" / ", "\n"))


@pytest.mark.parametrize(
    "text",
    [
        "ACT1 COF1 -2.5 / ACT1 TUB1 0.5",
        "ACT1 COF1 1 -2.5 / ACT1 TUB1 0 0.5",
        "prediction,id1,id2,seconds / -2.5,ACT1,COF1,3 / 0.5,ACT1,TUB1,4",
        "a,b,label,my model / ACT1,COF1,1,-2.5 / ACT1,TUB1,0,0.5",
        "Protein A,Protein B,T,S,uncertainty / ACT1,COF1,1,-2.5,0.1 / ACT1,TUB1,0,0.5,0.2",
    ],
)
def test_layouts_of_scores(text):
    scores = read_scores(file(text))[["a", "b", "score"]]
    assert scores.to_numpy().tolist() == [["ACT1", "COF1", -2.5], ["ACT1", "TUB1", 0.5]]


@pytest.mark.parametrize(
    "labels",
    ["1 0", "1.0 0.0", "True FALSE", "yes no", "+1 -1", "T F", "1.0e+00 0.0e+00", "1,0 0,0"],
)
@pytest.mark.parametrize("header", ["", "a;b;interacts\n"])
def test_spellings_of_labels(labels, header):
    text = header + "P1;P2;{}\nP1;P3;{}".format(*labels.split())
    assert read_pairs(StringIO(text))["label"].tolist() == [1, 0]


@pytest.mark.parametrize("label", ["0.7", "2", "", "maybe", "-1"])
def test_other_labels_are_refused(label):
    with pytest.raises(InputError, match=f"line 3: the label '{label}'"):
        read_pairs(StringIO(f"P1,P2,1\nP1,P3,0\nP2,P3,{label}"))


def test_positives_and_negatives_in_two_files():
    pairs = read_pairs(StringIO("P1 P2\nP1 P2"), negatives=StringIO("P3 P3"))
    assert pairs.to_numpy().tolist() == [["P1", "P2", 1], ["P1", "P2", 1], ["P3", "P3", 0]]
    with pytest.raises(InputError, match="line 2: every pair should have the label 1"):
        read_pairs(StringIO("P1 P2 1\nP1 P3 0"), negatives=StringIO("P3 P4"))
