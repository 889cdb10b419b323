import numpy as np
import pandas as pd
import pytest

from ppilib import InputError
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    PIPE2,
    CombinedPredictor,
    PairClassSplit,
    SequencePredictor,
    SignatureProduct,
    audit,
    clean_sequences,
    sample_negatives,
)

DATA = make_planted_motifs(40)
SEQUENCES, POSITIVES = DATA.sequences, DATA.positives
PAIRS = pd.concat([POSITIVES, sample_negatives(POSITIVES, "random")])
Y = np.repeat([1, 0], len(POSITIVES))
NUMBERED = {int(name[1:]) + 10: text for name, text in SEQUENCES.items()}
NUMBERED_PAIRS = PAIRS.map(lambda name: int(name[1:]) + 10)


@pytest.mark.parametrize("sequences", [NUMBERED, pd.Series(NUMBERED)])
def test_numbers_and_series_name_the_same_proteins_as_strings(sequences):
    def tested(pairs, sequences):
        return [t.tolist() for _, t in PairClassSplit("C2", 2, sequences=sequences).split(pairs)]

    def relatives(pairs, sequences):
        return audit(pairs[::2], pairs[1::2], sequences).to_dict()["sequences"]

    assert tested(NUMBERED_PAIRS, sequences) == tested(PAIRS, SEQUENCES)
    assert relatives(NUMBERED_PAIRS, sequences) == relatives(PAIRS, SEQUENCES)
    assert np.array_equal(
        PIPE2(sequences).fit(NUMBERED_PAIRS, Y).landscape(10, 11),
        PIPE2(SEQUENCES).fit(PAIRS, Y).landscape("P00", "P01"),
    )


def test_a_name_may_repeat_only_with_the_same_sequence():
    assert clean_sequences(pd.Series(["MK", "MK"], index=["x", "x"])) == {"x": "MK"}
    twice = pd.concat([pd.Series(SEQUENCES), pd.Series({"P03": "MKTAY"})])
    with pytest.raises(InputError, match="two different sequences have the name 'P03'"):
        SignatureProduct(twice).fit(PAIRS, Y)


@pytest.mark.parametrize("model", [SignatureProduct, PIPE2, CombinedPredictor, SequencePredictor])
def test_an_empty_sequence_is_an_error_once_a_pair_names_it(model):
    with pytest.raises(InputError, match="'P01' is empty"):
        model(SEQUENCES | {"P01": "*"}).fit(PAIRS, Y)
    fitted = model(SEQUENCES | {"blank": ""}).fit(PAIRS, Y)
    with pytest.raises(InputError, match="'blank' is empty"):
        fitted.decision_function([("P01", "blank")])
