"""Protein sequences, cleaned and encoded as small integers."""

from __future__ import annotations

import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError, some
from ppilib.pairs import locate

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
#: A residue's code is its position here.
ALPHABET = AMINO_ACIDS + "BZX"

_CLEAN = bytes.maketrans(
    (string.ascii_lowercase + "JOU*").encode(),
    "".join(c if c in ALPHABET else "X" for c in string.ascii_uppercase + "JOU*").encode(),
)
_ENCODE = bytes.maketrans(ALPHABET.encode(), bytes(range(len(ALPHABET))))


def clean_sequences(sequences: Mapping[str, str]) -> dict[str, str]:
    """Return the sequences as every method of :ref:`chapter-11` reads them.

    Lower case becomes upper case. White space and a trailing ``*`` (the stop codon) are dropped.
    The ambiguous letters B, Z and X stay; U, O, J and an inner ``*`` become X. The descriptors then
    delete B, Z and X, while PIPE2 scores them by their own rows of PAM120.

    Raises
    ------
    InputError
        If a sequence is not text, or holds any other character, such as a digit or a gap, or if
        two different sequences have one name.

    Examples
    --------
    >>> clean_sequences({"P1": "mkub z*"})
    {'P1': 'MKXBZ'}
    """
    return {name: _clean(name, text) for name, text in by_name(sequences).items()}


def by_name(sequences: Any) -> dict[str, Any]:
    """Return a dictionary whose keys are strings, as the names in pairs are."""
    if not hasattr(sequences, "items"):
        raise InputError(f"sequences must map names to strings, not be {type(sequences).__name__}")
    named = {str(name): text for name, text in sequences.items()}
    if len(named) < len(sequences):
        for name, text in sequences.items():
            if str(text) != str(named[str(name)]):
                raise InputError(f"two different sequences have the name {str(name)!r}")
    return named


def _clean(name: str, text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"the sequence of {name!r} is missing or is not a string")
    letters = text.encode().translate(None, string.whitespace.encode()).rstrip(b"*")
    letters = letters.translate(_CLEAN)
    if strange := letters.translate(None, ALPHABET.encode()):
        raise InputError(
            f"the sequence of {name!r} holds {some(dict.fromkeys(strange.decode()))}: "
            "only amino-acid letters are allowed"
        )
    return letters.decode()


@dataclass(frozen=True, eq=False)
class Proteome:
    """Encoded sequences end to end: protein p is ``residues[starts[p]:starts[p + 1]]``."""

    names: pd.Index
    residues: np.ndarray
    starts: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def standard(self) -> Proteome:
        """Delete B, Z and X."""
        deleted = np.flatnonzero(self.residues >= len(AMINO_ACIDS))
        starts = self.starts - np.searchsorted(deleted, self.starts)
        return Proteome(self.names, np.delete(self.residues, deleted), starts)

    def subset(self, names: Iterable[str]) -> Proteome:
        """Keep these proteins, in this order."""
        kept = locate(self.names, names, "the sequences")
        parts = [self.residues[self.starts[p] : self.starts[p + 1]] for p in kept]
        starts = np.r_[0, np.cumsum(self.lengths[kept])]
        return Proteome(self.names[kept], np.concatenate([self.residues[:0], *parts]), starts)


def require_length(names: pd.Index, lengths: np.ndarray, shortest: int, method: str) -> None:
    """Name the proteins that have too few standard residues for the method."""
    if (short := lengths < shortest).any():
        raise InputError(
            f"{method} needs {shortest} or more standard residues, "
            f"but the sequence of {some(names[short])} has fewer"
        )


def encode(sequences: Mapping[str, str] | Proteome) -> Proteome:
    """Clean and encode the sequences, in their own order."""
    if isinstance(sequences, Proteome):
        return sequences
    cleaned = clean_sequences(sequences)
    codes = bytearray("".join(cleaned.values()).encode().translate(_ENCODE))
    starts = np.cumsum([0, *map(len, cleaned.values())])
    return Proteome(pd.Index(list(cleaned), dtype=str), np.frombuffer(codes, np.uint8), starts)
