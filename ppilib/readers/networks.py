"""Read an interaction network from an edge list or a database's download."""

import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ppilib.errors import InputError, some
from ppilib.network import Network
from ppilib.readers import formats, plain, rules, steps
from ppilib.readers.source import File
from ppilib.readers.table import Table, each


def read_network(
    path: File,
    *,
    physical: bool = True,
    organism: rules.Organism = None,
    identifier: str | None = None,
    weight: str | None = None,
    min_score: float | None = None,
    rename: rules.Rename = None,
    **layout: Any,
) -> Network:
    """Read an edge list, SIF, PSI-MITAB, or a download of BioGRID, STRING and others.

    Parameters
    ----------
    path : str or path
        The file, which may be compressed or a workbook; :ref:`files` lists the formats.
    physical : bool
        Keep only contacts between proteins, where the file gives types of interaction.
    organism : int or collection of int, optional
        Keep the rows whose two proteins have this NCBI taxon, such as 559292 or 9606.
    identifier : str, optional
        The kind of name, such as "symbol", "systematic" or "uniprot".
    weight : str, optional
        The column that holds the weights or, in MITAB, a score such as "intact-miscore".
        Rows in which it is 0 are left out.
    min_score : float, optional
        Keep the rows whose weight is at least this.
    rename : mapping or path, optional
        A new name for each protein. Rows with a protein that has none are left out.
    **layout
        Options such as ``header``, ``columns`` and ``sheet``; see :ref:`files`.

    Returns
    -------
    Network
        Its ``attrs["left_out"]`` counts the rows that were left out, by reason.

    Examples
    --------
    >>> from io import StringIO
    >>> network = read_network(StringIO("ACT1 pp COF1 PFY1\\nGAL4 pd GAL1"), quiet=True)
    >>> network, network.attrs["left_out"]
    (Network(3 proteins, 2 edges), {'not physical': 1})
    """
    if not isinstance(weight, str | None):
        raise InputError(f"weight= takes a title, not {weight!r}; give positions with columns=")
    if not isinstance(min_score, Real | None):
        raise InputError(f"min_score must be a number, not {min_score!r}")
    table = Table(path, **layout)
    rows = formats.read_declared(table, "network", identifier, weight)
    if rows is None:
        rows = _read_plain(table, weight)
    elif weight and "weight" not in rows:  # it is one of MITAB's scores
        entry = [rf"{re.escape(weight)}:([^(\t]+).*"]
        rows["weight"] = each(rows["scores"], lambda cell: steps.pick(cell, entry))
    if "value" in rows:  # an untitled or chosen column holds labels if it can, or else weights
        is_label = rows["value"].str.fullmatch(rules.LABEL).all() and not weight
        rows["label" if is_label else "weight"] = rows["value"]
    rows = rules.affirmed(table, rows)
    if physical:
        for types in rows.filter(regex="^type"):
            rows = table.drop(rows, ~each(rows[types], rules.is_contact, bool), "not physical")
    if "weight" in rows:
        rows = _weighed(table, rows, min_score, chosen=bool(weight))
    elif min_score is not None and "value" not in rows:
        raise table.error("there are no scores to use. If the file has some, pass weight=")
    rows = rules.proteins(table, rows, rename, organism)
    return table.report(_network(table, rows))


def _read_plain(table: Table, weight: str | None) -> pd.DataFrame:
    optional = ["label", "type", "qualifier", "taxon", "taxon_a", "taxon_b"]
    if not (weight or table.columns):
        optional.append("weight")
    chosen = {"weight": table.position(weight)} if weight else {}
    rows = plain.read_plain(table, [("a", "b"), ("a", "b", "value")], optional, **chosen)
    if not table.columns:
        types = [cell for role in rows.filter(regex="^type") for cell in rows[role].unique()]
        signed = any(re.fullmatch(rf"{rules.LABEL}|\+|RRS", cell) for cell in types)
        if signed or table.find("(is )?(negative|decoy)"):
            remedy = "Delete those rows, or take every row as an edge with columns=[a, b]"
            raise table.unclear("a column seems to mark some rows as negatives", remedy)
        if "weight" not in rows and (numeric := plain.unused_titles(table, rules.NUMBER)):
            table.notes.append(f"every edge weighs 1, despite {some(numeric)}; see weight=")
    return rows


def _weighed(
    table: Table, rows: pd.DataFrame, min_score: float | None, chosen: bool
) -> pd.DataFrame:
    """Turn the weights into numbers, and leave out the rows that weigh too little."""
    if table.format:
        rows = table.drop(rows, rows["weight"] == "-", "no score")
    weights = rules.numbers(table, rows["weight"], "weight")
    table.refuse(rows["weight"][weights < 0], bool, "the weight {!r} is negative")
    rows = rows.assign(weight=weights)
    if min_score is not None:
        rows = table.drop(rows, weights < min_score, f"score below {float(min_score):g}")
    zero = rows["weight"] == 0
    if chosen or (zero | (rows["weight"] == 1)).all():  # no evidence of this kind, or a label
        return table.drop(rows, zero, "weight 0")
    if zero.any():
        table.notes.append(f"{zero.sum():,} rows weigh 0 and are edges; see min_score=")
    return rows


def _network(table: Table, rows: pd.DataFrame) -> Network:
    """Join the proteins, and count the rows that add no edge."""
    # Each column is numbered by itself, which is quick, and then by the names of both.
    (a, left), (b, right) = pd.factorize(rows["a"]), pd.factorize(rows["b"])
    codes, names = pd.factorize(pd.Index(left.tolist() + right.tolist(), dtype=object))
    a, b = codes[a], codes[len(left) + b]
    is_protein = np.array([not rules.NOT_PROTEIN.match(name) for name in names], bool)
    if not (both := is_protein[a] & is_protein[b]).all():
        rows, a, b = table.drop(rows, ~both, "not two proteins"), a[both], b[both]
    weights = rows["weight"].to_numpy() if "weight" in rows else np.ones(len(rows))
    lone = rows["a"][rows["lone"]] if "lone" in rows else []
    network = Network.from_positions(names, np.column_stack([a, b]), weights, keep=lone)
    loops = int(np.count_nonzero(a == b))
    table.leave_out("self-loops", loops - len(lone))
    table.leave_out("repeats of an edge", len(rows) - loops - network.adjacency.nnz // 2)
    return network
