"""The audit finds each planted defect, and none in a clean benchmark."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppilib import InputError, read_pairs
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import PairClassSplit, audit, sample_negatives
from ppilib.pairs import with_labels

WORLD = make_planted_motifs(400, 3000, lengths=(150, 200))


def flagged(report):
    return {f.check for f in report.findings if f.level in ("problem", "caution")}


@pytest.fixture(scope="module")
def clean():
    pairs = with_labels(WORLD.positives, sample_negatives(WORLD.positives, "random"))
    return tuple(pairs.iloc[rows] for rows in next(PairClassSplit("C3", 2).split(pairs)))


def test_a_clean_benchmark_has_nothing_to_flag(clean):
    assert flagged(audit(*clean, WORLD.sequences)) == set()


@pytest.mark.parametrize(
    ("check", "row"),
    [
        ("repeated_pairs", lambda a, b, label: (a, b, label)),
        ("reversed_pairs", lambda a, b, label: (b, a, label)),
        ("self_pairs", lambda a, b, label: (a, a, 1)),
        ("conflicting_pairs", lambda a, b, label: (b, a, 1 - label)),
    ],
)
def test_a_planted_row_is_found(clean, check, row):
    train, test = clean
    planted = row(*train.iloc[0])
    report = audit([*train.itertuples(index=False), planted], test)
    assert flagged(report) - {"reversed_pairs"} == {check} - {"reversed_pairs"}
    assert report.to_dict()[check] == 1
    assert {*next(f for f in report.findings if f.check == check).examples[0]} == {*planted[:2]}


def test_a_shared_pair_is_found_in_either_order(clean):
    train, test = clean
    leaked = train.head(3).rename(columns={"a": "b", "b": "a"})
    report = audit(train, pd.concat([test, leaked]))
    assert flagged(report) == {"shared_pairs", "pair_classes"}
    assert [report.to_dict()[key] for key in ("shared_pairs", "c1", "c3")] == [3, 3, len(test)]


@pytest.mark.parametrize(("kind", "step"), [("identical", 10**6), ("similar", 4)])
def test_a_relative_across_the_split_is_found(clean, kind, step):
    train, test = clean
    seen, unseen = train["a"].iloc[0], test["a"].iloc[0]
    residues = enumerate(WORLD.sequences[seen], 1)
    copy = "".join("w" if place % step == 0 else residue.lower() for place, residue in residues)
    report = audit(train, test, WORLD.sequences | {unseen: copy})
    assert flagged(report) == {f"{kind}_sequences"}
    assert report.findings[0].examples == ((unseen, seen),)
    assert report.to_dict()["sequences"]["c2"] == (test[["a", "b"]] == unseen).any(axis=1).sum()


def test_a_leak_in_another_letter_case_is_a_problem():
    report = audit([("TP53", "MDM2", 1), ("A", "B", 0)], [("Mdm2", "Tp53", 1), ("a", "C", 0)])
    assert [found.check for found in report.problems] == ["shared_but_for_case"]
    assert report.to_dict()["case_variants"] == 6
    assert report.rows.query("check == 'shared_but_for_case'")["a"].tolist() == ["Mdm2"]


def test_every_offending_row_is_listed(clean):
    train, test = clean
    report = audit(train, pd.concat([test, train.head(31).assign(label=0)]))
    shared = report.rows.query("check == 'shared_pairs'")
    assert shared["row"].tolist() == list(range(len(test), len(test) + 31))
    conflicting = report.rows.query("check == 'conflicting_pairs'")
    assert conflicting["set"].value_counts().to_dict() == {"train": 31, "test": 31}
    assert "26 more" in " ".join(str(report).split())


def test_proteins_without_a_sequence_are_named(clean):
    lost = clean[1]["a"].iloc[0]
    report = audit(*clean, WORLD.sequences | {lost: ""})
    assert (report.findings[0].check, report.findings[0].examples) == (
        "missing_sequences",
        ((lost,),),
    )
    assert "--sequences" in report.findings[0].advice and "--sequences" in str(audit(*clean))


def test_nothing_is_advised_that_was_done(clean):
    advised = {found.check for found in audit(*clean, WORLD.sequences).findings if found.advice}
    assert advised == {"pair_classes", "prevalence"}


NAME = st.sampled_from("ABCDEFG")
ROWS = st.lists(st.tuples(NAME, NAME, st.sampled_from([0, 1])), min_size=1, max_size=12)


@given(ROWS, ROWS)
def test_counts_agree_with_plain_loops(train, test):
    facts = json.loads(json.dumps(audit(train, test).to_dict(), allow_nan=False))
    keys = [[frozenset(row[:2]) for row in rows] for rows in (train, test)]
    ordered = [{row[:2] for row in rows} for rows in (train, test)]
    having = [{frozenset(row[:2]) for row in train + test if row[2] == y} for y in (0, 1)]
    unseen = [sum(name not in set().union(*keys[0]) for name in row[:2]) for row in test]
    assert facts["shared_pairs"] == sum(key in keys[0] for key in keys[1])
    assert facts["conflicting_pairs"] == len(having[0] & having[1])
    assert facts["repeated_pairs"] == len(train + test) - sum(map(len, ordered))
    assert facts["reversed_pairs"] == sum(map(len, ordered)) - sum(len(set(k)) for k in keys)
    assert [facts[c] for c in ("c1", "c2", "c3")] == [unseen.count(n) for n in range(3)]
    scores = [[], []]
    for *names, y in test:
        scores[y].append(sum((2 * row[2] - 1) * row[:2].count(n) for row in train for n in names))
    if all(scores) and any(row[2] for row in train):
        wins = [(p > n) + (p == n) / 2 for p in scores[1] for n in scores[0]]
        assert facts["degree_auc"] == pytest.approx(np.mean(wins))
    else:
        assert facts["degree_auc"] is None


def test_implied_precision_scales_the_false_positives():
    # One positive to two negatives here; at a prevalence of 1/21 negatives are ten times as many.
    test = [("A", "B", 1), ("A", "C", 0), ("B", "C", 0)]
    facts = audit([("X", "Y", 1)], test, prevalence=1 / 21).to_dict()
    assert facts["implied_precision"]["0.9"] == pytest.approx(9 / (9 + 10))


def test_unlabeled_sets_are_audited_as_far_as_they_can_be():
    report = audit([("A", "B")], pd.DataFrame({"x": ["B", "C"], "y": ["A", "D"]}))
    facts = report.to_dict()
    assert (facts["shared_pairs"], facts["conflicting_pairs"], facts["degree_auc"]) == (1, 0, None)
    assert "no labels" in str(report)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], [("A", "B")]), "training set has no pairs"),
        (([("A", "B", 1)], [("A", "C", 0.5)]), "test labels must be 0 or 1, not '0.5'"),
        (("train.tsv", "test.tsv"), "read it first"),
        (([("A", "B")], [("A", "C")], {"P1": "MK"}), "look like 'A', 'B', 'C'.*like 'P1'"),
    ],
)
def test_unusable_input(arguments, message):
    with pytest.raises(InputError, match=message):
        audit(*arguments)


def test_the_gold_standard_of_bernett_shares_no_protein(real_data):
    train, test = (
        read_pairs(
            real_data / f"bernett_{part}_positives.txt",
            negatives=real_data / f"bernett_{part}_negatives.txt",
        )
        for part in ("train", "test")
    )
    facts = audit(train, test).to_dict()
    assert (facts["c3"], facts["degree_auc"], facts["test"]["sampling"]) == (
        52_048,
        0.5,
        "balanced",
    )


def test_empty_sequences_are_missing_and_not_identical():
    found = audit([("A", "B")], [("B", "C")], {"A": "", "B": "MK", "C": ""}).to_dict()["sequences"]
    assert (found["identical"], found["missing"]) == (0, 2)
