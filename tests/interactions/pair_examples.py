"""Pairs, sequences and checks that several test files share."""

from collections import Counter

import numpy as np
import pandas as pd

from ppilib.datasets import make_planted_motifs
from ppilib.interactions import sample_negatives

DATA = make_planted_motifs(120, 250, seed=3)
SEQUENCES, NAMES = DATA.sequences, pd.Index(DATA.sequences)
PAIRS = pd.concat([DATA.positives, sample_negatives(DATA.positives, "random")], ignore_index=True)
Y = np.repeat([1, 0], len(DATA.positives))
QUERIES = np.random.default_rng(0).choice(NAMES, (300, 2))


def gram(k, first, second, maximum):
    (a, b), (c, d) = first.T[:, :, None], second.T
    return (np.maximum if maximum else np.add)(k[a, c] * k[b, d], k[a, d] * k[b, c])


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
