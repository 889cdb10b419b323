"""Sequence identity in the sense of CD-HIT, and the filters of Park and Marcotte 2011.

Aligning every pair would be slow. So we first look for short words that two sequences share,
and align only the pairs that share enough of them, along the diagonals on which they lie.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from ppilib.cache import cached
from ppilib.checks import require_count, require_within
from ppilib.interactions.sequences.encoding import clean_sequences, encode
from ppilib.loops import progress


def similar_pairs(
    sequences: Mapping[str, str], others: Mapping[str, str] | None = None, *, identity: float = 0.4
) -> pd.DataFrame:
    """Find the pairs of sequences that are at least `identity` identical.

    Identity is the number of identical aligned residues over the length of the shorter sequence.
    The alignment uses BLOSUM62, with gaps that cost 11 to open, 1 to extend and nothing at the
    ends. Unlike CD-HIT's it bridges insertions of any length, so it finds isoforms. As in CD-HIT,
    the search is a heuristic that can miss a pair near the threshold.
    A short peptide is 40% identical to much by chance, and one of under three residues matches
    nothing. See :ref:`chapter-11`.

    Parameters
    ----------
    sequences, others : mapping of name to str
        Without `others`, each pair within `sequences` is listed once. With it, `a` comes from
        `sequences` and `b` from `others`, and a protein that is in both is paired with itself.
    identity : float
        From 0.4 to 1.

    Returns
    -------
    pandas.DataFrame
        Columns a, b and identity, in the order of the input.

    Examples
    --------
    >>> similar_pairs({"P1": "MKTAYIAKQRQISFVKSHFSRQ", "P2": "MKTAYLAKQRQVSFVKAHFS"})
        a   b  identity
    0  P1  P2      0.85
    """
    first, second = clean_sequences(sequences), clean_sequences({} if others is None else others)
    names = np.array([*first, *second], dtype=object)
    texts = [*first.values(), *second.values()]
    in_first, rows = np.arange(len(names)) < len(first), []
    sides = (
        [(in_first, in_first)] if others is None else [(in_first, ~in_first), (~in_first, in_first)]
    )
    for queries, targets in sides:
        search = _Search(texts, identity, targets)
        for p in search.longest_first():
            if queries[p]:
                rows += [(min(p, q), max(p, q), value) for q, value in search.find(p, targets)]
    found = pd.DataFrame(
        [(names[a], names[b], value) for a, b, value in sorted(rows)],
        columns=["a", "b", "identity"],
    )
    return found.astype({"a": str, "b": str, "identity": float})


def filter_sequences(
    sequences: Mapping[str, str], *, min_length: int = 50, identity: float = 0.4
) -> dict[str, str]:
    """Drop short and redundant sequences, as Park and Marcotte 2011 do.

    From the longest sequence down (equal lengths in the order given), a sequence is kept unless
    `similar_pairs` would pair it with one already kept. This is the rule of ``cd-hit -c 0.4 -n 2``.
    The kept sequences are returned cleaned, in their own order. The choice among more than a
    thousand is kept in the disk cache. See :ref:`chapter-11`.

    Examples
    --------
    >>> long = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEKAVQ"
    >>> list(filter_sequences({"fragment": long[:52], "long": long, "short": "MWCH"}))
    ['long']
    """
    require_count("min_length", min_length, 0)
    cleaned = clean_sequences(sequences)
    names = [name for name, text in cleaned.items() if len(text) >= min_length]
    choose = cached(_representatives) if len(names) > 1_000 else _representatives
    kept = choose([cleaned[name] for name in names], identity)
    return {names[p]: cleaned[names[p]] for p in kept}


def _representatives(texts: list[str], identity: float) -> np.ndarray:
    kept = np.zeros(len(texts), dtype=bool)
    search = _Search(texts, identity, ~kept)
    for p in search.longest_first():
        kept[p] = not any(search.find(p, kept))
    return np.flatnonzero(kept)


class _Search:
    """Compares each sequence with the longer `targets`, so that a query is always the shorter."""

    def __init__(self, texts: list[str], identity: float, targets: np.ndarray) -> None:
        require_within("identity", identity, 0.4, 1)
        from ppilib.interactions._fast.alignment import Words

        self.order = np.argsort([-len(text) for text in texts], kind="stable")
        self.rank, self.identity = np.argsort(self.order), identity
        self.words = Words(encode({str(p): texts[p] for p in self.order}), targets[self.order])

    def longest_first(self) -> Iterable[int]:
        return progress(self.order, "Comparing sequences")

    def find(self, p: int, wanted: np.ndarray) -> Iterator[tuple[int, float]]:
        """Yield (q, identity) for each wanted sequence q that comes before p and is similar."""
        query = self.rank[p]
        length = self.words.lengths[query]
        # For each longer sequence, the words in common and their outermost diagonals. A word need
        # not agree in more residues than the identity asks of the whole query.
        shared, diagonals = self.words.shared(query, int(self.identity * length))
        # Scattered changes leave about 2 identity^3 words a residue. Ask for a quarter of that.
        # About 30 residues do not count, since words near the two ends are cut short.
        enough = shared > self.identity**3 * (length - 30) / 2
        for target in np.flatnonzero(enough & (shared > 0) & wanted[self.order[:query]]):
            value = self.words.identical(query, int(target), *diagonals[target]) / length
            if value >= self.identity:
                yield self.order[target], value
