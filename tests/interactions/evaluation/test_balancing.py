from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pair_examples import assert_valid, counts, named

from ppilib import InputError
from ppilib.datasets import fetch_hprd
from ppilib.interactions import sample_negatives
from ppilib.interactions.evaluation import balancing


@settings(max_examples=60)
@given(st.sets(st.sampled_from(list(combinations(range(7), 2))), min_size=1, max_size=6))
def test_balance_fails_exactly_when_enumeration_finds_no_sample(edges):
    positives = named(sorted(edges))
    free = [p for p in combinations(sorted(counts(positives)), 2) if p not in positives]
    wanted = counts(positives)
    if any(Counter(sum(sample, ())) == wanted for sample in combinations(free, len(positives))):
        negatives = sample_negatives(positives)
        assert_valid(negatives, positives)
        assert counts(negatives) == wanted
    else:
        with pytest.raises(InputError, match="no balanced sample exists|negatives are needed"):
            sample_negatives(positives)


def test_hubs_that_need_every_protein_left_are_balanced():
    positives = [("H", f"A{i}") for i in range(1000)] + [("G", f"B{i}") for i in range(999)]
    negatives = sample_negatives([*positives, ("A0", "A1")])
    assert_valid(negatives, positives)
    assert counts(negatives) == counts([*positives, ("A0", "A1")])


def test_integer_programming_takes_over_when_exchanges_stall(monkeypatch):
    monkeypatch.setattr(balancing, "repair", lambda *_: False)
    positives = named(nx.barabasi_albert_graph(40, 2, seed=0).edges)
    negatives = sample_negatives(positives)
    assert_valid(negatives, positives)
    assert counts(negatives) == counts(positives)


def test_impossible_balance_names_the_hub():
    with pytest.raises(InputError, match="'hub' would need 9 negative partners, but at most 2"):
        sample_negatives([("hub", f"P{i}") for i in range(9)] + [("X", "Y")])
    clique = named([*combinations(range(60), 2), *((i, i + 1) for i in range(60, 600, 2))])
    with pytest.raises(InputError, match="exists: 'P0', 'P1', 'P10' and .* more would need"):
        sample_negatives(clique)


def test_the_human_interactome_is_balanced_exactly(real_data):
    positives = fetch_hprd().pairs
    negatives = sample_negatives(positives)
    assert_valid(negatives, positives)
    assert counts(negatives) == counts(positives)
