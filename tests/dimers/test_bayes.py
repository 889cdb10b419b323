import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB

from ppilib.dimers import NaiveBayes, bayes_features
from ppilib.errors import InputError
from ppilib.network import Network


def test_features_follow_their_definitions():
    rng = np.random.default_rng(0)
    edges = nx.gnm_random_graph(12, 25, seed=0).edges
    network = Network.from_edges((f"P{a}", f"P{b}", rng.integers(1, 5)) for a, b in edges)
    graph, names = network.to_networkx(), network.proteins
    terms = pd.DataFrame(rng.random((11, 6)) < 0.5, index=names[:-1])
    expression = pd.DataFrame(rng.normal(size=(12, 8)), index=names)
    held = {p: set(np.flatnonzero(terms.loc[p])) if p in terms.index else set() for p in names}
    visits = {p: nx.pagerank(graph, 0.3, {p: 1}, tol=1e-10) for p in names}
    scores = {
        "B1": lambda a, b: graph[a][b]["weight"],
        "B2:CC": lambda a, b: len(held[a] & held[b]) / max(len(held[a]) * len(held[b]), 1) ** 0.5,
        "B3": lambda a, b: (visits[a][b] + visits[b][a]) / 2,
        "B4": lambda a, b: (1 + np.corrcoef(expression.loc[[a, b]])[0, 1]) / 2,
    }
    found = bayes_features(network, network.edges, annotations={"CC": terms}, expression=expression)
    for (a, b, weight), (_, row) in zip(network.edges.to_numpy(), found.iterrows(), strict=True):
        touching = [edge for edge in graph.edges([a, b]) if set(edge) != {a, b}]
        for name, score in scores.items():
            rival = max((score(*edge) for edge in touching), default=0)
            assert row[name] == pytest.approx(score(a, b) - rival, abs=2e-4)
        assert row["B5"] == sum(scores["B1"](*edge) >= weight for edge in touching)
        assert row["B6"] == len(nx.common_neighbors(graph, a, b))


def test_log_odds_match_scikit_learn_on_discrete_features():
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.3
    X = pd.DataFrame({"B1": rng.binomial(2, 0.4 + 0.3 * y), "B5": rng.random(400) < 0.95, "B6": 0})
    peer = CategoricalNB().fit(X, y).predict_log_proba(X)
    np.testing.assert_allclose(NaiveBayes().fit(X, y).decision_function(X), peer[:, 1] - peer[:, 0])


def test_one_bin_is_refused():
    with pytest.raises(InputError, match="bins must be"):
        NaiveBayes(bins=1).fit(pd.DataFrame({"B1": [0, 1]}), [0, 1])


def test_annotations_need_a_name_for_each_table():
    with pytest.raises(InputError, match="maps a name"):
        bayes_features(Network.from_edges([(1, 2)]), [(1, 2)], annotations=pd.DataFrame())
