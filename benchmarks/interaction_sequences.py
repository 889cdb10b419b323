"""PIPE2 and the redundancy filter, on real sequences."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.harness import Race, benchmark
from ppilib.datasets import fetch_dip_core, fetch_hprd
from ppilib.interactions import (
    PIPE2,
    draw_protein_set,
    filter_sequences,
)
from ppilib.interactions.numbering import numbered_pairs
from ppilib.pairs import pair_table

#: The slow peer does this many pairs, and its time is scaled up.
PEER_SHARE = 500


def human_sample(count: int) -> dict[str, str]:
    sequences = fetch_hprd().sequences
    names = np.random.default_rng(0).choice(sorted(sequences), count, replace=False)
    return {str(name): sequences[name] for name in names}


@benchmark(
    "Score one fold of the population with PIPE2",
    peer="SciPy sparse products, then the filter in NumPy",
)
def population_fold_pipe2(size: str) -> Race:
    """Both sides start from matched windows, as in all folds but the first."""
    n_proteins, folds = {"small": (300, 1), "usual": (1_500, 1), "tenfold": (1_500, 10)}[size]
    yeast = fetch_dip_core()
    positives = draw_protein_set(yeast.pairs, n_proteins, seed=0)
    names = pd.Index(np.unique(positives))
    model = PIPE2({name: yeast.sequences[name] for name in names})
    model.fit(positives, np.ones(len(positives)))
    n_pairs = len(names) * (len(names) - 1) // 2
    numbers = np.random.default_rng(0).choice(n_pairs, n_pairs * folds // 10, replace=False)
    pairs = pair_table(names, numbered_pairs(numbers))
    share = pairs.to_numpy()[:PEER_SHARE]
    S = {name: sparse.csr_array(model.window_matches(name).to_numpy()) for name in set(share.flat)}

    def score(a: str, b: str) -> float:
        cells = np.pad((S[a] @ model.graph_ @ S[b].T).toarray() > 0, 1).view(np.uint8)
        columns = cells[:-2] + cells[1:-1] + cells[2:]
        return np.mean(columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] >= 5)

    return Race(
        f"{len(pairs):,} pairs of {len(names):,} yeast proteins; peer scaled from {PEER_SHARE}",
        lambda: model.decision_function(pairs),
        lambda: [score(a, b) for a, b in share],
        peer_scale=len(pairs) / PEER_SHARE,
        compare=lambda ours, theirs: np.testing.assert_allclose(ours[:PEER_SHARE], theirs),
    )


@benchmark("Filter at 40% identity", peer="cd-hit on two threads")
def redundancy_filter(size: str) -> Race:
    sequences = human_sample({"small": 100, "usual": 400, "tenfold": 3_400}[size])

    def peer() -> set[str]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in").write_text("".join(f">{n}\n{s}\n" for n, s in sequences.items()))
            command = "cd-hit -i in -o out -c 0.4 -n 2 -l 49 -T 2"
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
            return {word[1:] for word in Path(folder, "out").read_text().split() if word[0] == ">"}

    def compare(ours: dict[str, str], theirs: set[str]) -> None:
        assert len(theirs ^ set(ours)) <= 0.02 * len(sequences)

    return Race(
        f"{len(sequences):,} human sequences",
        lambda: filter_sequences(sequences),
        peer,
        compare=compare,
    )
