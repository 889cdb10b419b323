import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from ppilib import InputError
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    PIPE2,
    CombinedPredictor,
    DegreeBaseline,
    PairClassSplit,
    Ranking,
    SequencePredictor,
    SignatureProduct,
    audit,
    clean_sequences,
    cross_validate_population,
    draw_protein_set,
    filter_sequences,
    sample_negatives,
)
from ppilib.plots import draw_occurrences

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


def test_a_protein_shorter_than_a_window_scores_zero_in_pipe2():
    a, b = POSITIVES.iloc[0]
    model = PIPE2(SEQUENCES | {"peptide": SEQUENCES[a][:19]}).fit(PAIRS, Y)
    whole, peptide = model.decision_function([(a, b), ("peptide", b)])
    assert peptide == 0 < whole


def test_the_audit_counts_empty_sequences_as_missing_not_identical():
    found = audit(PAIRS, PAIRS, SEQUENCES | {"P01": "", "P02": ""}).to_dict()["sequences"]
    assert (found["identical"], found["missing"]) == (0, 2)


@pytest.mark.parametrize("size", [0, 7, 130])
def test_a_mixed_sample_may_have_any_size(size):
    positives = make_planted_motifs(100, 100, hubbiness=0).positives
    drawn = set(map(frozenset, sample_negatives(positives, "mixed", size=size).to_numpy()))
    assert len(drawn - set(map(frozenset, positives.to_numpy()))) == size


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DegreeBaseline().fit([], []), "no training pairs"),
        (lambda: SignatureProduct(SEQUENCES, max_iter=0.5).fit(PAIRS, Y), "max_iter"),
        (lambda: CombinedPredictor(SEQUENCES, seed="a").fit(PAIRS, Y), "seed"),
        (lambda: sample_negatives(POSITIVES, seed=-1), "seed"),
        (lambda: sample_negatives(POSITIVES, "mixed", balanced_share="half"), "balanced_share"),
        (lambda: draw_protein_set(POSITIVES, 10.5), "n_proteins"),
        (lambda: cross_validate_population(DegreeBaseline, POSITIVES), "model must be"),
        (lambda: Ranking.from_scores([[1, 2]], [0]), "shape"),
        (lambda: filter_sequences(SEQUENCES, min_length=None), "min_length"),
        (lambda: PairClassSplit(sequences="yeast.fasta").split(PAIRS), "map names"),
        (lambda: audit(PAIRS, PAIRS, "yeast.fasta"), "map names"),
        (lambda: audit(PAIRS, PAIRS, prevalence="1%"), "prevalence"),
        (lambda: audit(PAIRS, PAIRS, identity=40), "identity"),
        (lambda: audit(None, PAIRS), "table of pairs"),
        (lambda: audit([("A", "B", 1), ("A", "C")], PAIRS), "differ in length"),
        (lambda: draw_occurrences(np.zeros((3, 2)), Figure().add_subplot()), "both positive"),
        (lambda: make_planted_motifs(40, 2.5), "whole number"),
        (lambda: make_planted_motifs(lengths=100), "lengths"),
        (lambda: make_planted_motifs(hubbiness=1000), "hubbiness"),
    ],
)
def test_wrong_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
