import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage
from scoring_matrices import ScoringMatrix
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from ppilib.datasets import make_planted_motifs
from ppilib.errors import InputError
from ppilib.interactions import PIPE2, sample_negatives
from ppilib.interactions.sequences import windows
from ppilib.interactions.sequences.store import shared_store

PAM = ScoringMatrix.from_name("PAM120")


def matching(first, second, window, threshold):
    """Whether each window of the first sequence matches any of the second, by brute force."""
    if min(len(first), len(second)) < window:
        return np.zeros(max(len(first) - window + 1, 0), dtype=bool)
    codes = [[PAM.alphabet.index(c) for c in text.replace("U", "X")] for text in (first, second)]
    blocks = sliding_window_view(np.array(PAM)[np.ix_(*codes)], (window, window))
    return (np.trace(blocks, axis1=2, axis2=3) >= threshold).any(axis=1)


def assert_follows_the_definition(sequences, positives, window=20, threshold=35):
    S = {
        name: np.column_stack([matching(a, b, window, threshold) for b in sequences.values()])
        for name, a in sequences.items()
    }
    G = np.array([[int({p, q} in map(set, positives)) for p in sequences] for q in sequences])
    model = PIPE2(sequences, window=window, threshold=threshold)
    model.fit(positives, [1] * len(positives))
    pairs = list(itertools.product(sequences, repeat=2))
    scores = model.decision_function(pairs)
    for (a, b), score in zip(pairs, scores, strict=True):
        H = S[a] @ G @ S[b].T
        assert np.array_equal(model.landscape(a, b), H)
        passing = ndimage.median_filter(H, 3, mode="constant") > 0
        assert np.array_equal(model.passing(a, b), passing)
        assert score == pytest.approx(passing.sum() / max(H.size, 1), abs=1e-12)
    return scores


@given(
    st.lists(st.text("WCAEKBZXU", min_size=1, max_size=70), min_size=4, max_size=4),
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd")), min_size=1, max_size=5),
    st.sampled_from([(1, 5), (3, 12), (6, 20), (20, 35)]),
)
def test_short_sequences_follow_the_definition(texts, positives, settings):
    assert_follows_the_definition(dict(zip("abcd", texts, strict=True)), positives, *settings)


def test_lengths_at_the_edges_of_words_and_tiles(monkeypatch):
    monkeypatch.setattr(windows, "_BLOCK", 500)
    rng = np.random.default_rng(0)
    sizes = [61, 62, 63, 496, 497, 1100]
    sequences = {f"P{n}": "".join(rng.choice(list("AQSTEKLP"), n + 7)) for n in sizes}
    positives = [("P61", "P496"), ("P62", "P63"), ("P497", "P497"), ("P1100", "P63")]
    scores = assert_follows_the_definition(sequences, positives, 8, 22)
    assert ((scores > 0) & (scores < 1)).sum() > 25


@pytest.mark.parametrize("window", [20, 45])
def test_scores_beyond_one_byte(window):
    repeats = {letter: letter * 50 for letter in "WCEQX"} | {"mixed": "W" * 25 + "E" * 25}
    assert assert_follows_the_definition(repeats, [("W", "Q"), ("C", "X")], window).max() > 0.8


def test_the_authors_scores(samples):
    def read(name):
        return pd.read_csv(samples / f"pipe_{name}.tsv", sep="\t", header=None)

    positives, scores = read("pairs"), read("scores")
    model = PIPE2(dict(read("sequences").to_numpy())).fit(positives, np.ones(len(positives)))
    np.testing.assert_allclose(model.decision_function(scores), scores[2], rtol=0, atol=1e-6)
    for a, b, highest in scores[[0, 1, 3]].to_numpy()[:50]:
        assert model.landscape(a, b).max() == highest


@pytest.fixture(scope="module")
def planted():
    return make_planted_motifs(120, 200, motif_share=1, hubbiness=0)


def test_planted_motifs_are_found_and_negatives_are_ignored(planted):
    pairs = pd.concat([planted.positives, sample_negatives(planted.positives, "random")])
    y = np.repeat([1, 0], 200)
    model = PIPE2(planted.sequences)
    assert roc_auc_score(y, cross_val_predict(model, pairs, y, method="decision_function")) > 0.85
    alone = clone(model).fit(planted.positives, y[:200])
    restored = pickle.loads(pickle.dumps(model.fit(pairs, y)))
    assert np.array_equal(alone.decision_function(pairs), restored.decision_function(pairs))


def test_proteins_are_matched_once_and_only_when_needed(planted, monkeypatch):
    calls, compare = [], windows._compare

    def recording(residues, starts, n_done, *settings):
        calls.append((n_done, len(starts) - 1))
        return compare(residues, starts, n_done, *settings)

    monkeypatch.setattr(windows, "_compare", recording)
    shared_store.cache_clear()
    train, test = [("P000", "P001"), ("P092", "P093")], [("P010", "P011"), ("P003", "P092")]
    model = PIPE2(planted.sequences).fit(train, [1, 1])
    early = model.decision_function(test)
    clone(model).fit(test, [1, 1]).decision_function(train)
    assert calls == [(0, 4), (4, 7)]
    model.decision_function(planted.positives)
    assert calls[2:] == [(0, 120)]
    assert early.min() > 0
    assert np.array_equal(early, model.decision_function(test))


def test_a_later_protein_is_matched_alone_and_scores_as_if_it_had_been_there(planted, monkeypatch):
    later = {"A new one": planted.sequences["P003"][10:] + planted.sequences["P008"]}
    pairs = [("A new one", name) for name in [*planted.sequences, "A new one"]]
    expected = PIPE2(planted.sequences | later).fit(planted.positives, np.ones(200))
    model = PIPE2(planted.sequences).fit(planted.positives, np.ones(200))
    done, compare = [], windows._compare
    monkeypatch.setattr(windows, "_compare", lambda *args: done.append(args[2]) or compare(*args))
    scores = model.decision_function(pairs, sequences=later)
    assert done == [120] and scores.max() > 0
    assert np.array_equal(scores, expected.decision_function(pairs))


def test_scores_do_not_depend_on_how_pairs_are_split_into_jobs(planted):
    model = PIPE2(planted.sequences).fit(planted.positives, np.ones(200))
    pairs = list(itertools.product(planted.sequences, repeat=2))
    scores = model.decision_function(pairs)
    assert np.array_equal(scores.reshape(120, 120), scores.reshape(120, 120).T)
    assert np.array_equal(scores[::50], model.decision_function(pairs[::50]))


def test_bad_input_is_refused_before_any_matching(planted, monkeypatch):
    monkeypatch.delattr(windows, "_compare")
    monkeypatch.setattr(windows, "MAX_RESIDUES", 100)
    with pytest.raises(InputError, match="'absent'"):
        PIPE2(planted.sequences).fit([("P000", "absent")], [1])
    with pytest.raises(InputError, match="window must be"):
        PIPE2(planted.sequences, window=0).fit([("P000", "P001")], [1])
    with pytest.raises(InputError, match="at most 100 residues"):
        PIPE2(planted.sequences, window=19).fit([("P000", "P001")], [1])


def test_a_protein_shorter_than_a_window_scores_zero(planted):
    a, b = planted.positives.iloc[0]
    sequences = planted.sequences | {"peptide": planted.sequences[a][:19]}
    model = PIPE2(sequences).fit(planted.positives, np.ones(200))
    whole, peptide = model.decision_function([(a, b), ("peptide", b)])
    assert peptide == 0 < whole
