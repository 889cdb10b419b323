"""A model's sequences, and the work on them that survives `fit` and `clone`."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ppilib.errors import InputError, some
from ppilib.interactions.sequences.encoding import Proteome, clean_sequences, encode
from ppilib.pairs import locate

R = TypeVar("R")


class SequenceStore:
    """A snapshot of sequences, with whatever has been computed from them alone.

    Attributes
    ----------
    proteome : Proteome
        The sequences that can be read, sorted by name; those added by `extended` follow them.
    original : SequenceStore
        The store that the model was fitted with: this one, unless `extended` made it.
    """

    def __init__(self, sequences: dict[str, Any], original: "SequenceStore | None" = None) -> None:
        self._given, self.original = sequences, original or self
        self._results: dict[Callable[..., Any], tuple[tuple, Any]] = {}
        self._texts, self._problems = dict[str, str](), dict[str, str]()
        for name, text in sequences.items():
            try:
                self._texts |= clean_sequences({name: text})
            except InputError as error:  # which matters only once a pair needs this protein
                self._problems[name] = str(error)
        self.proteome = encode(self._texts)

    @property
    def n_at_fit(self) -> int:
        """How many proteins, at the start of `proteome`, were there at the fit."""
        return len(self.original.proteome.names)

    @property
    def later(self) -> Proteome:
        """The proteins that came after the fit."""
        return self.proteome.subset(self.proteome.names[self.n_at_fit :])

    def locate(self, proteins: pd.Index) -> np.ndarray:
        """Return positions in `proteome`, or name a protein that has no readable sequence."""
        for name, problem in self._problems.items():
            if name in proteins:
                raise InputError(problem)
        rows = locate(self.proteome.names, proteins, "the sequences")
        if (empty := self.proteome.lengths[rows] == 0).any():
            raise InputError(f"the sequence of {some(proteins[empty])} is empty")
        return rows

    def derive(self, function: Callable[..., R], *settings: Any) -> R:
        """Return ``function(proteome, *settings)``, computed again only if the settings change."""
        entry = self._results.get(function)
        if entry is None or entry[0] != settings:
            entry = self._results[function] = settings, function(self.proteome, *settings)
        return entry[1]

    def extended(self, sequences: Mapping[str, str]) -> "SequenceStore":
        """Return a store that also holds these sequences, in which no old position has moved."""
        old, new = self._texts, clean_sequences(sequences)
        if changed := [name for name in new if name in old and new[name] != old[name]]:
            raise InputError(
                f"the model was fitted with another sequence for {some(changed)}: "
                "give the new one a name of its own"
            )
        return self if new.keys() <= old.keys() else SequenceStore(old | self._given | new, self)

    def __reduce__(self) -> tuple[Callable[..., "SequenceStore"], tuple]:
        return shared_store, (tuple(self._given.items()),)


@functools.lru_cache(maxsize=3)
def shared_store(sequences: tuple[tuple[str, str | None], ...]) -> SequenceStore:
    """Return one store for equal sequences, so that clones, also in workers, share their work."""
    return SequenceStore(dict(sequences))
