import numpy as np
import pandas as pd
import pytest

from ppilib.datasets import make_planted_motifs
from ppilib.interactions import audit, sample_negatives
from ppilib.pairs import with_labels

WORLD = make_planted_motifs(400, 3000, lengths=(150, 200))


def random_split(pairs):
    test = pairs.sample(frac=0.3, random_state=0)
    return pairs.drop(test.index), test


def flagged(report):
    return {f.check for f in report.findings if f.level in ("problem", "caution")}


@pytest.mark.parametrize(("method", "balance"), [("random", 0), ("mixed", 0.5), ("balanced", 1)])
@pytest.mark.parametrize("drawn", ["before the split", "for each set"])
def test_the_sampling_of_negatives_is_recovered(method, balance, drawn):
    def with_negatives(positives):
        return with_labels(positives, sample_negatives(positives, method, exclude=WORLD.positives))

    if drawn == "before the split":
        sets = random_split(with_negatives(WORLD.positives))
    else:
        sets = map(with_negatives, random_split(WORLD.positives))
    facts = audit(*sets).to_dict()
    for part in (facts["train"], facts["test"]):
        assert (part["sampling"], part["balance"]) == (method, pytest.approx(balance, abs=0.2))


def test_negatives_from_a_few_proteins_are_skewed_and_give_the_labels_away():
    few = np.random.default_rng(0).choice(list(WORLD.sequences)[::4], size=(3000, 2))
    report = audit(
        *random_split(with_labels(WORLD.positives, pd.DataFrame(few, columns=["a", "b"])))
    )
    assert report.to_dict()["test"]["sampling"] == "skewed"
    assert {"train_negatives", "test_negatives", "degree_auc"} <= flagged(report)


@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_no_part_of_one_skewed_file_is_called_random(share):
    rng = np.random.default_rng(0)
    chances = rng.gamma(2, size=len(WORLD.sequences))
    drawn = rng.choice(list(WORLD.sequences), (3000, 2), p=chances / chances.sum())
    pairs = with_labels(WORLD.positives, drawn)
    test = pairs.sample(frac=share, random_state=0)
    facts = audit(pairs.drop(test.index), test).to_dict()
    assert facts["train"]["sampling"] == "skewed"
    assert facts["test"]["sampling"] in ("skewed", "unclear")
