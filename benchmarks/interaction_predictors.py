"""The two predictors of Chapter 14."""

import numpy as np
import pandas as pd

from benchmarks.harness import Race, benchmark
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    CombinedPredictor,
    SequencePredictor,
    sample_negatives,
)
from ppilib.interactions.sequences.store import shared_store


def generated(n_proteins: int, n_positives: int) -> tuple[dict[str, str], pd.DataFrame, np.ndarray]:
    data = make_planted_motifs(n_proteins, n_positives, lengths=(100, 900), seed=0)
    pairs = pd.concat([data.positives, sample_negatives(data.positives, "random")])
    return data.sequences, pairs, np.repeat([1, 0], len(data.positives))


@benchmark("Fit CombinedPredictor and score 100,000 pairs, sequence work included")
def combined_predictor(size: str) -> Race:
    scales = {"small": (200, 400), "usual": (1_600, 3_200), "tenfold": (20_000, 1_000_000)}
    n_proteins, n_positives = scales[size]
    sequences, pairs, y = generated(n_proteins, n_positives)
    queries = np.random.default_rng(0).choice(list(sequences), (100_000, 2))

    def ours() -> np.ndarray:
        shared_store.cache_clear()
        return CombinedPredictor(sequences).fit(pairs, y).decision_function(queries)

    return Race(f"{len(pairs):,} training pairs on {n_proteins:,} generated proteins", ours)


@benchmark("Fit SequencePredictor, sequence work included")
def sequence_predictor(size: str) -> Race:
    """The largest size is that of Bernett's training and validation sets together."""
    scales = {"small": (100, 300), "usual": (800, 11_000), "tenfold": (8_000, 110_000)}
    sequences, pairs, y = generated(*scales[size])

    def ours() -> SequencePredictor:
        shared_store.cache_clear()
        return SequencePredictor(sequences).fit(pairs, y)

    return Race(f"{len(pairs):,} training pairs on {len(sequences):,} generated proteins", ours)
