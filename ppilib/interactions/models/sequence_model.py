"""Pair models that read sequences."""

import copy
from collections.abc import Mapping
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ppilib.errors import InputError
from ppilib.interactions.sequences.encoding import (
    Proteome,
    by_name,
    require_length,
)
from ppilib.interactions.sequences.store import shared_store
from ppilib.pair_model import PairModel
from ppilib.pairs import Pairs


class SequenceModel(PairModel):
    """A pair model whose setting `sequences` is read at each fit into ``store_``."""

    sequences: Mapping[str, str] | None
    #: The fewest standard residues that a protein in a pair may have.
    _shortest: ClassVar[int] = 0

    def decision_function(
        self, pairs: Pairs, sequences: Mapping[str, str] | None = None
    ) -> np.ndarray:
        """Return one score per pair. Higher means more likely to interact.

        `sequences` gives those of proteins that came after the fit. The model does not keep them,
        and they change no score of a pair without them.
        """
        model = self
        if sequences is not None:
            check_is_fitted(self, "classes_")
            model = copy.copy(self)
            model.store_ = self.store_.extended(sequences)
        return PairModel.decision_function(model, pairs)

    def _prepare(self, proteins: pd.Index) -> None:
        if not hasattr(self.sequences, "items"):
            raise InputError(
                f"{type(self).__name__} needs sequences, as a mapping from names to strings"
            )
        named = sorted(by_name(self.sequences).items())
        self.store_ = shared_store(tuple((p, s if isinstance(s, str) else None) for p, s in named))
        self._check(proteins)

    def _check(self, proteins: pd.Index) -> None:
        """Name the proteins whose sequence is missing, unreadable or too short."""
        lengths = self.store_.derive(_standard_lengths)[self.store_.locate(proteins)]
        require_length(proteins, lengths, self._shortest, type(self).__name__)

    def __sklearn_clone__(self) -> Self:
        settings = self.get_params(deep=False)
        sequences = settings.pop("sequences")  # only ever read, so there is no need to copy them
        return type(self)(sequences=sequences, **clone(settings, safe=False))

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        settings = self.get_params(deep=False)
        sequences = settings.pop("sequences")
        shown = [
            f"{name}={'<table>' if isinstance(value, pd.DataFrame) else repr(value)}"
            for name, value in settings.items()
        ]
        count = f"<{len(sequences):,} sequences>" if hasattr(sequences, "items") else "None"
        return f"{type(self).__name__}({', '.join([count, *shown])})"


def _standard_lengths(proteome: Proteome) -> np.ndarray:
    return proteome.standard().lengths
