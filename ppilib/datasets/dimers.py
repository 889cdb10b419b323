"""The data of Part II. Yeast proteins are named by ORF, and human ones by Entrez gene number."""

import os

import numpy as np
import pandas as pd

from ppilib.checks import require_choice, require_within
from ppilib.datasets.download import fetch_file
from ppilib.network import Network
from ppilib.readers import read_complexes, read_domains, read_network, read_pairs, read_scores

#: The ways in which `fetch_wiphi` can fill in the scores that are known only by rank.
WIPHI_FILLINGS = ("geometric", "linear", "constant", "power")


def fetch_wiphi(
    filling: str = "geometric", *, floor: float = 6.6, original: str | os.PathLike | None = None
) -> Network:
    """Return WI-PHI (Kiemer et al. 2007): 49,607 weighted interactions among yeast proteins.

    The public copies give the scores of the first 9,580 of 50,000 rows, down to 17.0, and only
    the order of the rest. **The lower scores are filled in by rank** (:ref:`chapter-9`).

    Parameters
    ----------
    filling : {"geometric", "linear", "power", "constant"}
        How scores fall from the last known one to `floor`: by equal ratios, by equal steps, as a
        power of the rank, or at once.
    floor : float
        The score of the last row.
    original : path, optional
        Your copy of the paper's ``pro200600448_3_s.csv``. Its scores are used, and none is filled.
    """
    if original is not None:
        return read_network(original, columns=["Protein A", "Protein B", "Score"], quiet=True)
    require_choice("filling", filling, WIPHI_FILLINGS)
    rows = read_pairs(fetch_file("wiphi_ranked.tsv"), quiet=True)
    known = read_scores(fetch_file("wiphi_extended.xls"), quiet=True)["score"].to_numpy()
    last, ranks = known[-1], np.arange(len(known) + 1, len(rows) + 1)
    require_within("floor", floor, 0, last, "right")
    steps = (ranks - len(known)) / len(ranks)
    filled = {
        "geometric": last * (floor / last) ** steps,
        "linear": last + (floor - last) * steps,
        "power": last
        * (floor / last) ** (np.log(ranks / len(known)) / np.log(len(rows) / len(known))),
        "constant": np.full(len(ranks), floor),
    }
    return Network.from_edges(rows.assign(weight=np.r_[known, filled[filling]]))


def fetch_collins() -> Network:
    """Return the 9,074 co-purifications of Collins et al. 2007, with weights up to 1."""
    return read_network(fetch_file("collins2007.tsv"), quiet=True)


def fetch_krogan() -> Network:
    """Return the extended network of Krogan et al. 2006: 14,317 pairs, with weights up to 1."""
    return read_network(fetch_file("krogan2006_extended.tsv"), quiet=True)


def fetch_humap() -> Network:
    """Return hu.MAP 1.0 (Drew et al. 2017): human pairs inside its predicted complexes.

    A weight is the probability given by a classifier that was trained on part of CORUM.
    """
    return read_network(fetch_file("humap.tsv"), quiet=True)


def fetch_corum() -> dict[str, set[str]]:
    """Return the curated human complexes of CORUM, by their numbers, to go with `fetch_humap`."""
    return read_complexes(fetch_file("corum.xls"), organism=9606, identifier="entrez", quiet=True)


def fetch_cyc2008() -> dict[str, set[str]]:
    """Return the 408 curated complexes of CYC2008 (Pu et al. 2009)."""
    return read_complexes(fetch_file("cyc2008.tab"), quiet=True)


def fetch_complex_portal() -> dict[str, set[str]]:
    """Return the yeast complexes of the 2024 Complex Portal, by accession.

    A protein without an ORF name keeps its UniProt accession, so that no complex shrinks.
    """
    members = read_complexes(fetch_file("complex_portal_yeast.tsv"), quiet=True)
    genes = pd.read_csv(fetch_file("uniprot_yeast.tab"), sep="\t", index_col=0)["Gene names"]
    orfs = genes.str.extract(r"\b(Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|Q0\d{3})\b")[0].dropna().to_dict()
    return {name: {orfs.get(p, p) for p in proteins} for name, proteins in members.items()}


def fetch_yeast_domains() -> dict[str, list[str]]:
    """Return the Pfam domains of yeast proteins in 2020, with repeats.

    The source names proteins by gene, so those that had no gene name in 2017 are missing.
    """
    by_gene = read_domains(fetch_file("yeast_pfam.xlsx"), quiet=True)
    features = pd.read_csv(fetch_file("sgd_features.tab"), sep="\t", header=None, usecols=[1, 3, 4])
    orfs = features[features[1] == "ORF"].set_index(4)[3].to_dict()
    return {orfs[gene]: held for gene, held in by_gene.items() if gene in orfs}


def fetch_yeast_expression() -> pd.DataFrame:
    """Return genes by 36 time points of the yeast metabolic cycle (Tu et al. 2005)."""
    table = pd.read_csv(fetch_file("yeast_expression.pcl"), sep="\t", index_col=0)
    return table.drop(index="EWEIGHT", columns=["NAME", "GWEIGHT"]).rename_axis(None)
