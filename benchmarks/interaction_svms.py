"""M1, M2 and M3 beside libsvm on a precomputed Gram matrix."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from benchmarks.harness import Race, benchmark
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import AutoCovariance, ConjointTriad, SignatureProduct, sample_negatives
from ppilib.interactions.numbering import numbered_pairs
from ppilib.pairs import pair_table

PEER = 'SVC(kernel="precomputed"), Gram matrix included'
#: Proteins and training pairs. The peer's tenfold Gram matrix would take 20 GB, so it sits out.
SCALES = {"small": (300, 500), "usual": (1_500, 5_000), "tenfold": (4_500, 50_000)}
PEER_ROWS = 5_000


def training_set(size: str) -> tuple[dict[str, str], pd.DataFrame, np.ndarray]:
    n_proteins, n_pairs = SCALES[size]
    data = make_planted_motifs(n_proteins, n_pairs // 2, lengths=(100, 900), seed=0)
    pairs = pd.concat([data.positives, sample_negatives(data.positives, "random")])
    return data.sequences, pairs, np.repeat([1, 0], len(data.positives))


def svm_race(kind: type, size: str) -> Race:
    """Both sides start from a computed kernel on proteins, as in all folds but the first."""
    sequences, pairs, y = training_set(size)
    names = pd.Index(sequences)
    model = kind(sequences)
    k = model.protein_kernel(names)
    c, d = names.get_indexer(pairs.a), names.get_indexer(pairs.b)
    n_pairs = len(names) * (len(names) - 1) // 2
    count = n_pairs // 10
    ends = numbered_pairs(np.sort(np.random.default_rng(0).choice(n_pairs, count, replace=False)))
    queries = pair_table(names, ends)
    join: Callable = np.maximum if kind is ConjointTriad else np.add

    def gram(kc: np.ndarray, kd: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return join(kc[a] * kd[b], kd[a] * kc[b])

    def peer() -> np.ndarray:
        kc, kd = k.take(c, axis=1), k.take(d, axis=1)
        svc = SVC(kernel="precomputed", C=model.C).fit(gram(kc, kd, c, d), y)
        blocks = np.array_split(ends, -(-len(ends) // 500))
        return np.concatenate([svc.decision_function(gram(kc, kd, *part.T)) for part in blocks])

    return Race(
        f"{len(pairs):,} training pairs on {len(names):,} generated proteins, {count:,} scored",
        lambda: model.fit(pairs, y).decision_function(queries),
        peer if len(pairs) <= PEER_ROWS else None,
        compare=lambda ours, theirs: np.testing.assert_allclose(ours, theirs, atol=0.01),
    )


@benchmark("Fit M1 and score one fold of the population", peer=PEER)
def population_fold_m1(size: str) -> Race:
    return svm_race(SignatureProduct, size)


@benchmark("Fit M2 and score one fold of the population", peer=PEER)
def population_fold_m2(size: str) -> Race:
    return svm_race(AutoCovariance, size)


@benchmark("Fit M3 and score one fold of the population", peer=PEER)
def population_fold_m3(size: str) -> Race:
    return svm_race(ConjointTriad, size)
