"""Measure what can make a benchmark of protein pairs flatter a model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ppilib.checks import require_within
from ppilib.interactions.auditing.negatives import judge_negatives
from ppilib.interactions.auditing.report import Audit
from ppilib.interactions.auditing.rows import benchmark_rows, row_defects
from ppilib.interactions.sequences.encoding import by_name, clean_sequences
from ppilib.interactions.sequences.similarity import similar_pairs
from ppilib.metrics import Ranking
from ppilib.pairs import Pairs, encode_pairs, occurrences, pair_keys, require_overlap

_EXAMPLES = 5


def audit(
    train: Pairs,
    test: Pairs,
    sequences: Mapping[str, str] | None = None,
    *,
    prevalence: float = 0.001,
    identity: float = 0.4,
) -> Audit:
    """Check a benchmark for leaks, shortcuts and unrealistic negatives; see :ref:`chapter-15`.

    Parameters
    ----------
    train, test : DataFrame or array-like
        Two names a row and, if known, a label of 0 or 1, as `read_pairs` gives them. If there are
        columns ``file`` and ``line``, the report quotes them.
    sequences : mapping of str to str, optional
        If given, test proteins are compared with training proteins of other names. Proteins whose
        sequence is absent or empty are counted, and left out of that comparison.
    prevalence : float
        The share of all pairs that really interact, for :eq:`eq-audit-precision`.
    identity : float
        The share of identical residues, from 0.4 to 1, at which two sequences are similar.

    Returns
    -------
    Audit
        The report: print it, display it in a notebook, or call `to_dict` or `to_html`.

    Examples
    --------
    >>> train = [("A", "B", 1), ("B", "C", 0)]
    >>> counts = audit(train, [("B", "A", 1), ("C", "D", 0)]).to_dict()
    >>> counts["shared_pairs"], counts["c1"], counts["c2"], counts["c3"]
    (1, 1, 1, 0)
    """
    require_within("prevalence", prevalence, 0, 1, "neither")
    require_within("identity", identity, 0.4, 1)
    rows = benchmark_rows(train, test)
    proteins, ends = encode_pairs(rows[["a", "b"]])
    n, labels, in_test = len(proteins), rows["label"].to_numpy(), (rows["set"] == "test").to_numpy()
    seen, tested = occurrences(ends[~in_test], n) > 0, occurrences(ends[in_test], n) > 0
    facts: dict[str, Any] = {"prevalence": float(prevalence), **_classes(ends[in_test], seen)}

    counts, degrees = {}, occurrences(ends[labels == 1], n)
    for name, own, present in (("train", ~in_test, seen), ("test", in_test, tested)):
        counts[name] = np.column_stack([occurrences(ends[own & (labels == y)], n) for y in (1, 0)])
        sizes = (counts[name].sum(axis=0) // 2).tolist() if counts[name].any() else [None, None]
        facts[name] = {
            "files": [str(file) for file in rows["file"][own].dropna().unique()],
            "rows": int(own.sum()),
            "proteins": int(present.sum()),
            **dict(zip(("positives", "negatives"), sizes, strict=True)),
            **judge_negatives(counts[name], degrees, seen),
        }

    facts["degree_auc"] = facts["implied_precision"] = None
    if facts["test"]["positives"] and facts["test"]["negatives"]:
        odds = facts["test"]["positives"] / facts["test"]["negatives"]
        shrinkage = prevalence / (1 - prevalence) / odds
        facts["implied_precision"] = {
            f"{p:g}": shrinkage * p / (shrinkage * p + 1 - p) for p in (0.6, 0.8, 0.9, 0.95, 0.99)
        }
        if facts["train"]["positives"]:
            surplus = counts["train"] @ [1, -1]
            scores = (surplus[ends[in_test & (labels == y)]].sum(axis=1) for y in (1, 0))
            facts["degree_auc"] = Ranking.from_scores(*scores).auc

    # Some checks find rows. The others find proteins, and so the rows that hold them.
    marked, examples = row_defects(rows, proteins, ends), {}
    for check, rows_of in marked.items():
        found = ends[rows_of]
        if check == "conflicting_pairs":  # counted in pairs
            found = found[~pd.Index(pair_keys(found, n)).duplicated()]
        facts[check], examples[check] = len(found), proteins.to_numpy()[found[:_EXAMPLES]].tolist()
    caseless = {name: name.casefold() for name in proteins}
    suspects = {"case_variants": _twins(caseless, caseless)}
    facts["case_variants"], facts["sequences"] = len(suspects["case_variants"]), None
    if sequences is not None:
        relatives = _relatives(proteins[tested], proteins[seen], sequences, identity)
        familiar = seen | proteins.isin([*relatives["identical"].a, *relatives["similar"].a])
        facts["sequences"] = {kind: len(found) for kind, found in relatives.items()}
        facts["sequences"] |= {"identity": float(identity), **_classes(ends[in_test], familiar)}
        suspects |= {f"{kind}_sequences": found for kind, found in relatives.items()}
    for check, named in suspects.items():
        examples[check] = named.head(_EXAMPLES).to_numpy().tolist()
        marked[check] = proteins.isin(named["a"])[ends].any(axis=1)
        if check in ("identical_sequences", "similar_sequences"):
            marked[check] &= in_test
    offending = pd.concat({check: rows[at] for check, at in marked.items()}, names=["check"])
    offending = offending.reset_index("check").reset_index(drop=True).astype({"label": "Int64"})
    return Audit(facts | {"examples": examples}, counts, offending)


def known_sequences(proteins: pd.Index, sequences: Mapping[str, str]) -> dict[str, str]:
    """Return the cleaned sequences of those proteins that have one."""
    sequences = by_name(sequences)
    require_overlap(proteins, sequences.keys(), ("the pairs", "the sequences"))
    cleaned = clean_sequences({name: sequences[name] for name in proteins if name in sequences})
    return {name: text for name, text in cleaned.items() if text}


def _classes(ends: np.ndarray, seen: np.ndarray) -> dict[str, int]:
    counts = np.bincount((~seen[ends]).sum(axis=1), minlength=3)
    return dict(zip(("c1", "c2", "c3"), counts.tolist(), strict=True))


def _twins(ours: Mapping[str, str], theirs: Mapping[str, str]) -> pd.DataFrame:
    """Pair each of our names, a, with another of theirs, b, that stands for the same text."""
    left = pd.DataFrame(ours.items(), columns=["a", "text"])
    right = pd.DataFrame(theirs.items(), columns=["b", "text"]).groupby("text").head(2)
    return left.merge(right).query("a != b").drop_duplicates("a")[["a", "b"]]


def _relatives(
    tested: pd.Index, seen: pd.Index, sequences: Mapping[str, str], identity: float
) -> dict[str, pd.DataFrame]:
    """Find test proteins with a twin in training, new ones with a relative, and the unknown."""
    names = tested.union(seen)
    known = known_sequences(names, sequences)
    ours, theirs = ({p: known[p] for p in side if p in known} for side in (tested, seen))
    twins = _twins(ours, theirs)
    new = {p: ours[p] for p in sorted(ours.keys() - theirs.keys() - set(twins["a"]))}
    close = similar_pairs(new, theirs if new else {}, identity=identity)
    close = close.sort_values("identity", ascending=False, kind="stable").drop_duplicates("a")
    missing = pd.DataFrame({"a": names.difference(list(known))})
    return {"identical": twins, "similar": close[["a", "b"]], "missing": missing}
