import pytest

from ppilib import datasets
from ppilib.errors import InputError


def size(network):
    return len(network), len(network.ends)


def labeled(network, annotations):
    inside = annotations[annotations.index.isin(network.proteins)]
    return inside.any(axis=1).sum(), inside.any().sum()


def test_mips_and_the_slims(real_data):
    mips, slim = datasets.fetch_mips(), datasets.fetch_go_slim()
    assert size(mips) == (4153, 7417)
    assert labeled(mips, slim) == (3177, 100)
    assert datasets.fetch_go_names()[slim.columns]["GO:0006364"] == "rRNA processing"
    later = datasets.fetch_go_slim(2024)
    assert "GO:0006364" in later and "GO:0008150" not in later
    assert slim.columns.intersection(datasets.fetch_go_slim(aspect="component").columns).empty


def test_biogrid_and_funcat(real_data):
    biogrid = datasets.fetch_biogrid()
    assert size(biogrid) == (5143, 101_877) and biogrid.edges["weight"].nunique() > 1
    counts = [labeled(biogrid, datasets.fetch_funcat(level)) for level in (1, 2, 3)]
    assert counts == [(4386, 17), (4372, 74), (4025, 154)]


def test_the_fly(real_data):
    fly = datasets.fetch_fly_network()
    assert size(fly) == (6636, 18_769)
    assert labeled(fly, datasets.fetch_fly_go())[1] == 171


@pytest.mark.parametrize(
    "call",
    [
        lambda: datasets.fetch_go_slim(2004),
        lambda: datasets.fetch_go_slim(aspect="place"),
        lambda: datasets.fetch_funcat(4),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()
