"""Real networks and annotations for predicting protein function."""

import pandas as pd

from ppilib.checks import require_choice
from ppilib.datasets.download import fetch_file
from ppilib.network import Network
from ppilib.readers.annotations import read_annotations
from ppilib.readers.networks import read_network

_ASPECTS = {"process": "P", "function": "F", "component": "C"}
_GIOT_PUBMED_ID = "14605208"


def fetch_mips() -> Network:
    """Return the physical interactions of yeast in the MIPS release of May 2006, unweighted."""
    return read_network(fetch_file("mips_ppi_2006.tab"), quiet=True)


def fetch_biogrid() -> Network:
    """Return the yeast network of BioGRID 3.5.170 (2019), weighted by confidence."""
    return read_network(fetch_file("biogrid_yeast_2019.tsv"), quiet=True)


def fetch_go_slim(year: int = 2015, aspect: str = "process") -> pd.DataFrame:
    """Return yeast's GO-slim annotations, with GO ids as columns.

    Parameters
    ----------
    year : {2015, 2024}
        The slim itself changed in between: compare the years on the ids that they share.
    aspect : {"process", "function", "component"}
    """
    require_choice("year", year, (2015, 2024))
    require_choice("aspect", aspect, _ASPECTS)
    return read_annotations(
        fetch_file(f"go_slim_{year:.0f}.tab"), aspect=_ASPECTS[aspect], quiet=True
    )


def fetch_go_names(year: int = 2015) -> pd.Series:
    """Return the name of each GO-slim id, for ``annotations.rename(columns=names)``."""
    slims = (fetch_go_slim(year, aspect) for aspect in _ASPECTS)
    return pd.concat([pd.Series(slim.attrs["term_names"])[slim.columns] for slim in slims])


def fetch_funcat(level: int = 1) -> pd.DataFrame:
    """Return yeast's MIPS FunCat labels at level 1, 2 or 3, from coarse to fine."""
    require_choice("level", level, (1, 2, 3))
    return read_annotations(fetch_file(f"funcat_level{level:.0f}.txt"), quiet=True)


def fetch_fly_network() -> Network:
    """Return the two-hybrid network of the fruit fly by Giot et al., named by FlyBase ids."""
    rows = _columns("fly_mentha.tsv", a=0, b=1, papers=2)
    return Network.from_edges(rows.loc[rows["papers"].str.contains(_GIOT_PUBMED_ID), ["a", "b"]])


def fetch_fly_go() -> pd.DataFrame:
    """Return GO process and function terms of the fruit fly, named by FlyBase ids.

    The file names genes by CG number. A number that no FlyBase id lists is left out, and one that
    several list goes to the first.
    """
    genes = _columns("fly_names.tsv", id=0, symbol=2, aliases=3).set_index("id")
    aliases = (genes["symbol"] + ";" + genes["aliases"]).str.split(";").explode()
    ids = pd.Series(aliases.index, aliases.str.removeprefix("Dmel\\").to_numpy())
    annotations = read_annotations(fetch_file("fly_go.txt"), quiet=True)
    return annotations.groupby(ids[~ids.index.duplicated()]).any().rename_axis(None)


def _columns(name: str, **positions: int) -> pd.DataFrame:
    table = pd.read_csv(fetch_file(name), sep="\t", dtype=str, na_filter=False)
    return pd.DataFrame({title: table.iloc[:, at] for title, at in positions.items()})
