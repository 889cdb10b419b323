import pandas as pd
import pytest

from ppilib import InputError, Network
from ppilib.pairs import as_labels, as_pairs, locate, require_overlap


def test_pair_checks_name_the_cause():
    assert as_pairs(pd.DataFrame({"x": [1], "y": ["B"], "label": [0]})).tolist() == [["1", "B"]]
    with pytest.raises(InputError, match="two protein names a row"):
        as_pairs(["A", "B"])
    with pytest.raises(InputError, match="not Network"):
        as_pairs(Network.from_edges([]))
    with pytest.raises(InputError, match="unknown protein 'Z'"):
        locate(pd.Index(["A"]), ["A", "Z"])
    with pytest.raises(InputError, match="one class"):
        as_labels([1, 1], 2)
    with pytest.raises(InputError, match="0 or 1, but include '2'"):
        as_labels([1, 2], 2)
    with pytest.raises(InputError, match="'YAL001C'.*'P12345'"):
        require_overlap(["YAL001C"], ["P12345"], ("the network", "the annotations"))
