"""What holds for every function of this part that takes a network."""

import pandas as pd
import pytest

from ppilib import InputError, Network
from ppilib.datasets import make_complexes
from ppilib.dimers import (
    DimerPredictor,
    bayes_features,
    edge_folds,
    label_pairs,
    mcl,
    mcode,
    nwe,
    pair_features,
    rrw,
)

PLANTED = make_complexes(80)
EXAMPLES = label_pairs(PLANTED.network, PLANTED.complexes)


@pytest.mark.parametrize(
    "call",
    [
        mcl,
        mcode,
        rrw,
        nwe,
        lambda network: label_pairs(network, PLANTED.complexes),
        lambda network: pair_features(network, EXAMPLES),
        lambda network: bayes_features(network, EXAMPLES),
        lambda network: edge_folds(network, EXAMPLES, EXAMPLES.label, n_splits=2)[0][1].tolist(),
        lambda network: DimerPredictor(network).fit(EXAMPLES, EXAMPLES.label).rank_edges(),
    ],
)
def test_a_networkx_graph_will_do_and_a_table_is_refused(call):
    first, second = call(PLANTED.network), call(PLANTED.network.to_networkx())
    assert first.equals(second) if isinstance(first, pd.DataFrame) else first == second
    with pytest.raises(InputError, match="networkx graph"):
        call(PLANTED.network.edges)


@pytest.mark.parametrize("method", [mcl, mcode, rrw, nwe])
def test_degenerate_networks(method):
    assert method(Network.from_edges([])) == []
    for rows in [], [("A", "B", 0)]:
        clusters = method(Network.from_edges(rows, proteins="ABC"))
        assert clusters == ([{"A"}, {"B"}, {"C"}] if method is mcl else [])


@pytest.mark.parametrize("method", [mcl, rrw, nwe])
@pytest.mark.parametrize("scale", [2.0**-200, 2.0**200])
def test_the_unit_of_weight_does_not_matter(method, scale):
    network = make_complexes(100).network
    assert method(Network(network.proteins, network.adjacency * scale)) == method(network)


@pytest.mark.parametrize(
    ("method", "name"), [(mcl, "inflation"), (mcode, "slack"), (rrw, "restart"), (nwe, "max_size")]
)
def test_bad_settings(method, name):
    with pytest.raises(InputError, match=name):
        method(make_complexes(10).network, **{name: 0})
