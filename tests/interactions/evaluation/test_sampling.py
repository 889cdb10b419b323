from collections import Counter

import networkx as nx
import pandas as pd
import pytest
from pair_examples import assert_valid, counts, named, unordered
from scipy import stats

from ppilib import InputError
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    sample_negatives,
    subset_similarity,
)

HUBBY = named(nx.barabasi_albert_graph(300, 3, seed=0).edges)


@pytest.mark.parametrize("method", ["random", "balanced", "mixed"])
def test_samples_are_valid_and_seeded(method):
    negatives = sample_negatives(HUBBY, method, seed=1)
    assert_valid(negatives, HUBBY)
    assert negatives.shape == (len(HUBBY), 2)
    assert negatives.equals(sample_negatives(HUBBY[::-1], method, seed=1))
    assert not negatives.equals(sample_negatives(HUBBY, method, seed=2))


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
        (HUBBY, {"method": "mixed", "balanced_share": 2}, r"balanced_share .* \[0, 1\]"),
        (pd.DataFrame({"a": ["A", "C"], "b": ["B", "D"], "label": [1, 0]}), {}, "other labels"),
    ],
)
def test_bad_requests_are_explained(positives, settings, message):
    with pytest.raises(InputError, match=message):
        sample_negatives(positives, **settings)


@pytest.mark.parametrize("size", [0, 7, 130])
def test_a_mixed_sample_may_have_any_size(size):
    positives = make_planted_motifs(100, 100, hubbiness=0).positives
    drawn = set(map(frozenset, sample_negatives(positives, "mixed", size=size).to_numpy()))
    assert len(drawn - set(map(frozenset, positives.to_numpy()))) == size
