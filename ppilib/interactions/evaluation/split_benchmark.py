"""Build a benchmark from known interactions: split first, then draw the negatives."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_choice, require_positive
from ppilib.errors import InputError, some
from ppilib.interactions.auditing.measures import known_sequences
from ppilib.interactions.evaluation.sampling import sample_negatives
from ppilib.interactions.evaluation.splits import CLASSES, families
from ppilib.metrics import deal_folds, deal_groups
from ppilib.network import Network
from ppilib.pairs import (
    Pairs,
    as_pairs,
    encode_pairs,
    occurrences,
    pair_keys,
    pair_table,
    with_labels,
)

#: One family in five is held out, and then one in ten of the pairs among the others.
_FAMILY_FOLDS, _PAIR_FOLDS = 5, 10
_MOST_NEGATIVES = 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """What `split_benchmark` returns. Each set has the columns a, b and label, sorted by name.

    Attributes
    ----------
    train : pandas.DataFrame
    c1 : pandas.DataFrame
        Test pairs of two training proteins.
    c2 : pandas.DataFrame
        Test pairs of a training protein and a new one.
    c3 : pandas.DataFrame
        Test pairs of two new proteins.
    notes : list of str
        What was left out, and why.
    """

    train: pd.DataFrame
    c1: pd.DataFrame
    c2: pd.DataFrame
    c3: pd.DataFrame
    notes: list[str]

    @property
    def test(self) -> pd.DataFrame:
        """The three test sets in one table, as `audit` and `compare` take them."""
        return pd.concat([self.c1, self.c2, self.c3], ignore_index=True)

    def __repr__(self) -> str:
        sets = {"train": self.train, "c1": self.c1, "c2": self.c2, "c3": self.c3}
        lines = [
            f"{name:5} {sum(rows.label):9,} positives {sum(1 - rows.label):11,} negatives"
            for name, rows in sets.items()
        ]
        return "\n".join(lines + self.notes)


def split_benchmark(
    positives: Pairs | Network,
    sequences: Mapping[str, str] | None = None,
    seed: int = 0,
    *,
    ratio: float = 10,
    sampling: str = "balanced",
    identity: float = 0.4,
) -> Benchmark:
    """Turn interactions into one training set with C1, C2 and C3 tests (:ref:`chapter-15`).

    A fifth of the proteins are held out: their pairs are the C2 and C3 tests. A tenth of the other
    pairs are the C1 test. Each test then gets random negatives of its own class, and the training
    set gets balanced ones. No negative is a known interaction, and no pair occurs twice.

    Parameters
    ----------
    positives : pairs or Network
        Self pairs and rows with the label 0 are left out. Of names that differ only in letter
        case, or that share a sequence, only the one with most partners is kept.
    sequences : mapping of str to str, optional
        If given, whole families of similar proteins are held out, no C1 interaction joins the
        same two families as a training interaction, and proteins without a sequence are left out.
    seed : int
        Fixes all four sets, whatever the order of the rows and within them.
    ratio : float
        How many negatives a test set has for each positive.
    sampling : {"balanced", "random"}
        How the training negatives are drawn, one for each positive. A hub that binds most
        proteins cannot be balanced in full; the notes then name it.
    identity : float
        The share of identical residues from which two sequences count as similar.

    Examples
    --------
    >>> from ppilib.datasets import make_planted_motifs
    >>> from ppilib.interactions import pair_classes
    >>> sets = split_benchmark(make_planted_motifs().positives)
    >>> set(pair_classes(sets.train, sets.c2).tolist())
    {'C2'}
    """
    require_positive("ratio", ratio)
    require_choice("sampling", sampling, ("balanced", "random"))
    rng, notes = as_generator(seed), list[str]()
    network = _usable(positives, sequences, notes)
    proteins, ends, n = network.proteins, network.ends, len(network)
    if len(ends) < _PAIR_FOLDS:
        raise InputError(f"{len(ends)} interactions are too few: a benchmark needs some hundreds")
    family = families(proteins, sequences, identity)
    trained = _training_rows(ends, family, rng)

    seen = occurrences(ends[trained], n) > 0
    new = ~np.isin(family, family[seen])
    usable = (seen | new)[ends].all(axis=1)
    if lost := np.count_nonzero(~usable):
        notes.append(f"Left out {lost:,} pairs of untrained proteins with a relative in training.")
    tests, known = [], pair_keys(ends, n)
    for n_new, pools in enumerate([(seen, seen), (seen, new), (new, new)]):
        found = ends[~trained & usable & (new[ends].sum(axis=1) == n_new)]
        if len(found) == 0:
            raise InputError(
                f"{len(ends):,} interactions among {n:,} proteins are too few, or too scattered: "
                f"they leave no {CLASSES[n_new]} test pair. A benchmark needs some hundreds."
            )
        drawn = _random_pairs(pools, max(1, round(ratio * len(found))), known, rng)
        tests.append(with_labels(pair_table(proteins, found), pair_table(proteins, drawn)))

    # The tests drew first, so that their negatives are a uniform sample of their class.
    train = pair_table(proteins, ends[trained])
    taken = np.vstack([as_pairs(train), as_pairs(tests[0])])
    if sampling == "random":
        negatives = sample_negatives(train, "random", seed=rng, exclude=taken)
    else:
        negatives = _balanced_negatives(train, taken, rng, notes)
    sets = [_by_name(rows) for rows in (with_labels(train, negatives), *tests)]
    return Benchmark(sets[0], sets[1], sets[2], sets[3], notes)


def _usable(
    positives: Pairs | Network, sequences: Mapping[str, str] | None, notes: list[str]
) -> Network:
    """Return each interaction once, among proteins that no model could take for one another."""
    if not isinstance(positives, Network):
        rows = pair_table(*encode_pairs(positives))
        if "label" in getattr(positives, "columns", ()):
            rows["label"] = positives["label"].to_numpy()
        positives = Network.from_edges(rows)
        if extra := len(rows) - len(positives.ends):
            notes.append(f"Left out {extra:,} rows: repeats, self pairs or negatives.")
    names = positives.degrees.sort_values(ascending=False, kind="stable").index
    unwanted = {"that differ only in case from another": names.str.casefold().duplicated()}
    if sequences is not None:
        texts = names.map(known_sequences(names, sequences))
        unwanted["without a sequence"] = texts.isna()
        unwanted["with the sequence of another"] = texts.duplicated() & texts.notna()
    for why, at in unwanted.items():
        if at.any():
            notes.append(f"Left out {at.sum():,} proteins {why}: {some(names[at])}.")
    kept = positives.subnetwork(names[~np.any(list(unwanted.values()), axis=0)])
    return kept.subnetwork(kept.proteins[kept.degrees > 0])


def _training_rows(ends: np.ndarray, family: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Mark the pairs that touch no held-out family and are not held out for C1."""
    # The first fold gets the largest family, which is of more use in training.
    held = deal_groups(family, _FAMILY_FOLDS, seed=rng, what="proteins or families") == 1
    inner = ~held[ends].any(axis=1)
    keys, group = np.unique(pair_keys(family[ends], len(family)), return_inverse=True)
    tested = inner & (deal_folds(len(keys), _PAIR_FOLDS, seed=rng, what="pairs")[group] == 0)
    seen = occurrences(ends[inner & ~tested], len(family)) > 0
    needed = group[tested & ~seen[ends].all(axis=1)]  # without them a protein would be unseen
    return inner & (~tested | np.isin(group, needed))


def _random_pairs(
    pools: tuple[np.ndarray, np.ndarray], size: int, known: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draw distinct pairs with one end in each pool, none of which has a `known` key."""
    (first, second), n = pools, len(pools[0])
    a, b = np.divmod(known, n)
    possible = math.comb(first.sum(), 2) if first is second else first.sum() * second.sum()
    possible -= np.count_nonzero(first[a] & second[b] | first[b] & second[a])
    if size > (most := min(possible, _MOST_NEGATIVES)):
        raise InputError(
            f"a test set needs {size:,} negatives but can have {most:,}: lower the ratio"
        )
    keys = np.empty(0, np.int64)
    while len(keys) < size:
        ends = np.column_stack([rng.choice(np.flatnonzero(pool), size + 1000) for pool in pools])
        drawn = pair_keys(ends[ends[:, 0] != ends[:, 1]], n)
        keys = pd.unique(np.r_[keys, drawn[~pd.Index(drawn).isin(known)]])
    return np.column_stack(np.divmod(keys[:size], n))


def _balanced_negatives(
    train: pd.DataFrame, taken: np.ndarray, rng: np.random.Generator, notes: list[str]
) -> pd.DataFrame:
    """Balance all the positives or, if hubs have too few non-partners, all but some of theirs."""
    proteins, ends = encode_pairs(train)
    degrees = occurrences(ends, len(proteins))
    # A cap on this leaves a larger hub about that many pairs, and smaller proteins alone.
    load = degrees[ends].max(axis=1) * rng.random(len(ends))
    cap = degrees.max()
    while (matched := load <= cap).mean() > 0.5:
        try:
            negatives = sample_negatives(train[matched], "balanced", seed=rng, exclude=taken)
        except InputError:
            cap /= 2
            continue
        if not matched.all():
            notes.append(
                f"{np.sum(~matched):,} training positives have no negative to balance them: "
                f"too few non-partners are left for {some(proteins[degrees > cap], 3)}."
            )
        return negatives
    raise InputError(
        "the network is too dense for balanced negatives: lower the ratio, or use "
        '--sampling random (sampling="random")'
    )


def _by_name(rows: pd.DataFrame) -> pd.DataFrame:
    """Sort within and between rows, so that no order gives a label away."""
    proteins, ends = encode_pairs(rows)
    order = np.argsort(pair_keys(ends, len(proteins)))
    return pair_table(proteins, np.sort(ends[order])).assign(label=rows["label"].to_numpy()[order])
