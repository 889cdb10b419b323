"""Check annotations and protein names, and align them with a network."""

from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError, some
from ppilib.network import Network
from ppilib.pairs import locate, require_overlap


def align(network: Network, annotations: pd.DataFrame) -> np.ndarray:
    """Return booleans of shape (proteins of the network, terms); unknown proteins are all false.

    Annotated proteins that are not in the network are left out.
    """
    names, values = _names_and_booleans(annotations)
    positions = network.proteins.get_indexer(names)
    found = positions >= 0
    if 2 * found.sum() <= len(found):  # Comparing the names takes time, so only if many are lost.
        require_overlap(network.proteins, names, ("the network", "the annotations"))
    labels = np.zeros((len(network), values.shape[1]), dtype=bool)
    labels[positions[found]] = values[found]
    if not labels.any():
        raise InputError("no protein of the network has a term, so there is nothing to learn from")
    return labels


def rows_of(proteins: pd.Index, names: Any) -> np.ndarray:
    """Return the positions of one name or several, or all positions for None.

    A number stands for its text, as it does in the edges and the annotations.
    """
    if names is None:
        return np.arange(len(proteins))
    if getattr(names, "ndim", 1) > 1:
        raise InputError(f"proteins must be a list of names, not a table of shape {names.shape}")
    return locate(proteins, map(str, [names] if np.isscalar(names) else names))


def _names_and_booleans(annotations: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    if not isinstance(annotations, pd.DataFrame):
        raise InputError(
            "annotations must be a boolean DataFrame of proteins by terms, "
            f"not a {type(annotations).__name__}"
        )
    if annotations.index.nlevels > 1 or annotations.columns.nlevels > 1:
        raise InputError("annotations need one name for each protein and term, not a MultiIndex")
    proteins = annotations.index.astype(str)
    for kind, names in (("protein", proteins), ("term", annotations.columns)):
        if not names.is_unique:
            raise InputError(f"the annotations repeat the {kind} {some(names[names.duplicated()])}")
    values = annotations.to_numpy()
    if values.dtype != bool:
        strange = [v for v in pd.unique(values.ravel()) if pd.isna(v) or v not in (0, 1)]
        if strange:
            raise InputError(f"annotations must be True or False, but include {some(strange)}")
    return proteins, values.astype(bool, copy=False)
