import numpy as np
import pytest
from matplotlib.figure import Figure
from pair_examples import DATA, PAIRS, SEQUENCES, Y

from ppilib import InputError
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    CombinedPredictor,
    DegreeBaseline,
    PairClassSplit,
    Ranking,
    SignatureProduct,
    audit,
    cross_validate_population,
    draw_protein_set,
    filter_sequences,
    sample_negatives,
)
from ppilib.plots import draw_occurrences

POSITIVES = DATA.positives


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
