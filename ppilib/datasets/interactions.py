"""Interacting pairs with their proteins' sequences, and two published benchmarks."""

from typing import NamedTuple

import pandas as pd

from ppilib.checks import require_choice
from ppilib.datasets.download import fetch_file
from ppilib.network import Network
from ppilib.readers import read_pairs, read_sequences


class PairSet(NamedTuple):
    """A table of pairs, and the sequence of each protein in it.

    The functions that return one download their files on first use; see :ref:`data`.

    Examples
    --------
    >>> pairs, sequences = PairSet(pd.DataFrame({"a": ["A"], "b": ["B"]}), {"A": "MK", "B": "MW"})
    >>> sequences[pairs.b[0]]
    'MW'
    """

    pairs: pd.DataFrame
    sequences: dict[str, str]


def fetch_dip_core() -> PairSet:
    """Return the yeast core set of DIP, 2007: each positive once, without self pairs."""
    return _positives("dip_core_pairs.tsv", "dip_core_sequences.tsv")


def fetch_hprd() -> PairSet:
    """Return the human positives of HPRD, 2007, that have both sequences, without self pairs."""
    return _positives("hprd_pairs.tsv", "hprd_sequences.fasta")


def fetch_park2012(part: str) -> PairSet:
    """Return "train", "c1", "c2" or "c3" of a yeast split by Park and Marcotte (2012).

    The pairs are the published rows, as columns a, b and label. All four parts come with the
    same sequences.
    """
    require_choice("part", part, ("train", "c1", "c2", "c3"))
    name = "park2012_train.tsv" if part == "train" else f"park2012_test_{part}.tsv"
    return PairSet(
        read_pairs(fetch_file(name)), read_sequences(fetch_file("park2012_sequences.tsv"))
    )


def fetch_bernett(part: str) -> PairSet:
    """Return "train", "validation" or "test" of the human benchmark of Bernett et al. (2024).

    The pairs are the published rows, as columns a, b and label, positives first. Each part comes
    with the sequences of its own proteins.
    """
    require_choice("part", part, ("train", "validation", "test"))
    tables = [
        read_pairs(fetch_file(f"bernett_{part}_{kind}.txt"), label=label)
        for kind, label in (("positives", 1), ("negatives", 0))
    ]
    sequences = read_sequences(fetch_file(f"bernett_{part}_sequences.tsv"))
    return PairSet(pd.concat(tables, ignore_index=True), sequences)


def fetch_bernett_scores(model: str) -> pd.DataFrame:
    """Return the published scores of "tuna", "esm2_mlp" or "topsy_turvy" on Bernett's test set.

    The rows are the published ones, as columns a, b, label and score. "esm2_mlp" is the plain
    network of TUnA's authors. Topsy-Turvy's rows cover four fifths of the test set, and include
    a few pairs that are not in it.
    """
    require_choice("model", model, ("tuna", "esm2_mlp", "topsy_turvy"))
    return pd.read_csv(
        fetch_file(f"bernett_scores_{model}.tsv"),
        sep="\t",
        header=None if model == "topsy_turvy" else 0,
        usecols=range(4),
        names=["a", "b", "label", "score"],
    )


def _positives(pairs_file: str, sequences_file: str) -> PairSet:
    rows, sequences = read_pairs(fetch_file(pairs_file)), read_sequences(fetch_file(sequences_file))
    usable = (rows.label == 1) & rows[["a", "b"]].isin(list(sequences)).all(axis=1)
    network = Network.from_edges(rows.loc[usable, ["a", "b"]])
    return PairSet(network.edges[["a", "b"]], {name: sequences[name] for name in network.proteins})
