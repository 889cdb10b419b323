import numpy as np
import pandas as pd
import pytest
from problems import ANNOTATIONS, NETWORK

from ppilib.errors import InputError
from ppilib.function import (
    MajorityVote,
)
from ppilib.network import Network


@pytest.mark.parametrize(
    ("annotations", "cause"),
    [
        (ANNOTATIONS.to_numpy(), "boolean DataFrame"),
        (ANNOTATIONS * 0.5, "True or False, but include '0.5'"),
        (ANNOTATIONS.astype(str), "True or False"),
        (ANNOTATIONS.astype("boolean").mask(ANNOTATIONS), "True or False"),
        (ANNOTATIONS.iloc[[0, 1, 0]], "repeat the protein 'P00'"),
        (ANNOTATIONS.iloc[:, [0, 0]], "repeat the term 'T0'"),
        (ANNOTATIONS & False, "nothing to learn from"),
        (ANNOTATIONS.iloc[:2].set_axis([1, "1"]), "repeat the protein '1'"),
        (ANNOTATIONS.iloc[:2].set_axis([1, "x"]), "share 0"),
        (ANNOTATIONS.stack().to_frame(), "MultiIndex"),
        (pd.concat({"process": ANNOTATIONS}, axis=1), "MultiIndex"),
        (ANNOTATIONS.T, "share 0"),
    ],
)
def test_bad_annotations_are_refused(annotations, cause):
    with pytest.raises(InputError, match=cause):
        MajorityVote().fit(NETWORK, annotations)


def test_numbers_name_the_same_proteins_in_fitting_and_in_scoring():
    annotations = pd.DataFrame(np.eye(2), index=[1, 10])
    model = MajorityVote().fit(Network.from_edges([(1, 2), (3, 10)]), annotations)
    assert model.predict(np.array([3, 2]))["term"].tolist() == [1, 0]
    assert model.decision_function(2).index.tolist() == ["2"]
