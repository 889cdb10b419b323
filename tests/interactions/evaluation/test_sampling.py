from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ppilib import InputError
from ppilib.datasets import fetch_hprd
from ppilib.interactions import sample_negatives, subset_similarity
from ppilib.interactions.evaluation import sampling


def named(edges):
    return [(f"P{a}", f"P{b}") for a, b in edges]


def unordered(pairs):
    return [frozenset(pair) for pair in np.asarray(pairs).tolist()]


def counts(pairs):
    return Counter(np.asarray(pairs).ravel().tolist())


def assert_valid(negatives, positives):
    drawn = unordered(negatives)
    assert all(len(pair) == 2 for pair in drawn)
    assert len(set(drawn)) == len(drawn)
    assert not set(drawn) & set(unordered(positives))
    assert set(counts(negatives)) <= set(counts(positives))


HUBBY = named(nx.barabasi_albert_graph(300, 3, seed=0).edges)


@pytest.mark.parametrize("method", ["random", "balanced", "mixed"])
def test_samples_are_valid_and_seeded(method):
    negatives = sample_negatives(HUBBY, method, seed=1)
    assert_valid(negatives, HUBBY)
    assert negatives.shape == (len(HUBBY), 2)
    assert negatives.equals(sample_negatives(HUBBY[::-1], method, seed=1))
    assert not negatives.equals(sample_negatives(HUBBY, method, seed=2))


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
    monkeypatch.setattr(sampling, "_repair", lambda *_: False)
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


def test_rows_count_as_given_and_size_multiplies_them():
    positives = [*HUBBY, ("P299", "P299"), HUBBY[0][::-1]]
    negatives = sample_negatives(positives, size=2 * len(positives))
    assert_valid(negatives, positives)
    assert counts(negatives) == counts(positives * 2)


def test_random_sampling_is_uniform():
    positives = named(nx.star_graph(4).edges) + named([(5, 6), (6, 1)])
    drawn = Counter(
        pair
        for seed in range(400)
        for pair in unordered(sample_negatives(positives, "random", seed=seed))
    )
    assert len(drawn) == 21 - 6
    assert stats.chisquare(list(drawn.values())).pvalue > 0.01


def test_random_sampling_takes_every_negative_or_a_few_of_billions():
    everything = sample_negatives(HUBBY, "random", size=300 * 299 // 2 - len(HUBBY))
    assert_valid(everything, HUBBY)
    matching = named((i, i + 1) for i in range(0, 100_000, 2))
    assert_valid(sample_negatives(matching, "random", size=100), matching)


@pytest.mark.parametrize("method", ["random", "balanced"])
def test_excluded_pairs_are_not_drawn(method):
    first = sample_negatives(HUBBY, method)
    exclude = pd.concat([first, pd.DataFrame({"a": ["stranger"], "b": ["P1"]})])
    assert not set(unordered(sample_negatives(HUBBY, method, exclude=exclude))) & set(
        unordered(first)
    )


def test_similarity_is_the_correlation_with_all_negatives_and_falls_with_balance():
    population = counts(named(nx.non_edges(nx.barabasi_albert_graph(300, 3, seed=0))))
    similarities = []
    for share in (0, 0.5, 1):
        negatives = sample_negatives(HUBBY, "mixed", balanced_share=share)
        sample = counts(negatives)
        expected = stats.pearsonr(list(population.values()), [sample[p] for p in population])[0]
        similarities.append(subset_similarity(negatives, HUBBY))
        assert similarities[-1] == pytest.approx(expected)
    assert similarities[0] > similarities[1] > similarities[2] == pytest.approx(-1)


@pytest.mark.parametrize(
    ("positives", "settings", "message"),
    [
        ([], {}, "no positive"),
        (HUBBY, {"method": "uniform"}, "must be one of"),
        (HUBBY, {"size": 1.5}, "whole number"),
        (HUBBY, {"size": 100}, "multiple"),
        (HUBBY, {"method": "random", "size": 10**6}, "proteins leave"),
        (HUBBY, {"method": "mixed", "balanced_share": 2}, "balanced_share must be"),
        (pd.DataFrame({"a": ["A", "C"], "b": ["B", "D"], "label": [1, 0]}), {}, "other labels"),
    ],
)
def test_bad_requests_are_explained(positives, settings, message):
    with pytest.raises(InputError, match=message):
        sample_negatives(positives, **settings)


def test_the_human_interactome_is_balanced_exactly(real_data):
    positives = fetch_hprd().pairs
    negatives = sample_negatives(positives)
    assert_valid(negatives, positives)
    assert counts(negatives) == counts(positives)
