"""Two aligned protein families whose members bind in pairs, and the structure of one pair."""

import gzip
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from ppilib.checks import as_generator, require_count, require_within
from ppilib.datasets.download import fetch_file

_KINASE_COLUMNS = 64
_LETTERS = "ACDEFGHIKLMNPQRSTVWY"
_RESIDUES = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR"


class Families(NamedTuple):
    """Two alignments, in which ``first[k]`` binds ``second[k]`` in the species ``species[k]``."""

    first: list[str]
    second: list[str]
    species: list[str]


def fetch_kinase_pairs() -> Families:
    """Return bacterial histidine kinases and their response regulators (Bitbol et al. 2016).

    Species with a single pair are left out, since there is nothing to choose in them.
    """
    # The file's first record is a copy of the second.
    records = fetch_file("hkrr.fasta").read_text("ascii").split(">")[2:]
    species = [record.split("|")[1] for record in records]
    rows = ["".join(record.splitlines()[1:]) for record in records]
    sizes = Counter(species)
    kept = [k for k, name in enumerate(species) if sizes[name] > 1]
    return Families(
        [rows[k][:_KINASE_COLUMNS] for k in kept],
        [rows[k][_KINASE_COLUMNS:] for k in kept],
        [species[k] for k in kept],
    )


def fetch_3dge() -> pd.DataFrame:
    """Return the heavy atoms of two kinases (chains A, B) bound to two regulators (C, D).

    The structure is entry 3DGE of the Protein Data Bank (Casino et al. 2009). The columns are
    chain, residue (its number), letter, atom, and x, y and z in ångströms.
    """
    letters = dict(zip(_RESIDUES.split(), _LETTERS, strict=True))
    with gzip.open(fetch_file("3dge.pdb.gz"), "rt") as lines:
        atoms = [
            (line[21], int(line[22:26]), letters[line[17:20]], line[12:16].strip())
            + tuple(float(line[start : start + 8]) for start in (30, 38, 46))
            for line in lines
            if line.startswith("ATOM")
        ]
    return pd.DataFrame(atoms, columns=["chain", "residue", "letter", "atom", "x", "y", "z"])


def make_families(
    n_species: int = 100,
    per_species: int = 5,
    *,
    length: int = 20,
    contacts: int = 6,
    ancestry: float = 0.0,
    seed: int = 0,
) -> Families:
    """Draw two families in which column k of one touches column k of the other, if k < `contacts`.

    At a contact, each letter has one favorite partner, which it gets in half of the rows. Every
    pair also descends from one of 30 ancestral pairs, and keeps the share `ancestry` of its
    letters: that makes partners alike without any contact.

    Examples
    --------
    >>> first, second, species = make_families(10, 3, length=8)
    >>> len(first), len(second[0]), species[:4]
    (30, 8, ['S0', 'S0', 'S0', 'S1'])
    """
    for name, value in (("n_species", n_species), ("per_species", per_species), ("length", length)):
        require_count(name, value)
    require_count("contacts", contacts, 0, length)
    require_within("ancestry", ancestry, 0, 1)
    rng, n, q = as_generator(seed), n_species * per_species, len(_LETTERS)
    profiles = rng.dirichlet(np.full(q, 0.3), 2 * length)
    fresh = np.column_stack([rng.choice(q, n + 30, p=profile) for profile in profiles])
    inherited = fresh[n + rng.integers(30, size=n)]
    states = np.where(rng.random(inherited.shape) < ancestry, inherited, fresh[:n])
    for column in range(contacts):
        fitting = rng.random(n) < 0.5
        states[fitting, length + column] = rng.permutation(q)[states[fitting, column]]
    rows = ["".join(row) for row in np.array(list(_LETTERS))[states]]
    species = [f"S{k // per_species}" for k in range(n)]
    return Families([row[:length] for row in rows], [row[length:] for row in rows], species)
