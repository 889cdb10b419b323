# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-10)=
# # Harder tests, and the real question
#
# {ref}`Chapter 9 <chapter-9>` followed the protocol of {cite:t}`ruan2013`. But nobody needs a classifier for the complexes that are already in the catalog. A biologist has a network, and asks: *which of all these edges are dimers?* A cross-validation score is useful only so far as it foretells success at that.
#
# This chapter makes the test harder, one step at a time. We stop choosing settings on the test data. We stop letting a test pair's proteins appear in training. And we stop pretending that every edge lies in some complex. The last step changes the question, so we derive a model for the new one, and take it from yeast to humans.
#
# **You need** {ref}`Chapter 8 <chapter-8>` for the kernels, {ref}`Chapter 9 <chapter-9>` for the data, logistic regression, and the {ref}`primer on evaluation <primer-evaluation>`. The chapter uses {ref}`downloaded data <data>`. As before, the lower weights of WI-PHI are filled in by rank, and *the paper's model* is our reconstruction at the reference setting.
#
# **You will be able to** run nested cross-validation; expose a leak with a rule that knows nothing; build folds that share no protein; correct a classifier whose negatives are a biased sample; and derive the threshold that maximizes F.

# %%
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import hypergeom
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from ppilib import Network
from ppilib.datasets import (
    fetch_biogrid,
    fetch_collins,
    fetch_complex_portal,
    fetch_corum,
    fetch_cyc2008,
    fetch_humap,
    fetch_krogan,
    fetch_mips,
    fetch_wiphi,
    fetch_yeast_domains,
)
from ppilib.dimers import (
    CompositionSVC,
    DimerPredictor,
    ProteinDisjointKFold,
    Surroundings,
    edge_folds,
    held_out_scores,
    label_pairs,
    pair_components,
    pair_features,
    precision_recall_f,
)
from ppilib.kernels import metric_learning_kernel, min_kernel
from ppilib.metrics import Ranking, bootstrap, pair_intervals
from ppilib.pairs import encode_pairs
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    RED,
    agree,
    claim,
    draw_network,
    draw_precision,
    headline,
    show,
    table,
    use_style,
)

use_style()


# %%
SEED = 0
FOLDS = 10

network, complexes, domains = fetch_wiphi(), fetch_cyc2008(), fetch_yeast_domains()
examples = label_pairs(network, complexes)
pairs, y = examples[["a", "b"]], examples["label"].to_numpy()
X = pair_features(network, pairs, domains)


def random_folds(labels, seed, n_splits=FOLDS):
    return list(StratifiedKFold(n_splits, shuffle=True, random_state=seed).split(labels, labels))


def pooled_f(labels, scores):
    return precision_recall_f(labels, scores > 0)["F"]


def ranking(labels, scores):
    return Ranking.from_scores(scores[labels == 1], scores[labels == 0])


# %% [markdown]
# As before we use ten folds, but now F is *pooled*: we gather the held-out predictions of all the folds, and then count. Suppose that there are $m_+$ dimers, and that we *call* $N$ pairs (that is, predict them to be dimers), of which TP are right. Precision is $\mathrm{TP}/N$, recall is $\mathrm{TP}/m_+$, and their harmonic mean is
#
# $$
# F = \frac{2\,\mathrm{TP}}{N + m_+} .
# $$ (eq-f-by-counts)
#
# ## Is the best cell of a grid too good?
#
# The paper tries many values of $\alpha$, $C_+$ and $C_-$, and reports the best cross-validated F. Each cell's score is its true merit plus some luck, and taking the maximum selects for both. The winner's score is therefore too high on average, even though every cell was scored on held-out data.
#
# *Nested cross-validation* treats the choice as part of the training. Within each training set it runs a second, inner cross-validation to pick a cell, fits that cell to the whole training set, and only then looks at the test fold. What we score is the whole procedure, which is what a user would run. The inner search is costly, so we give it three folds and a part of the previous chapter's grid.

# %%
GRID = list(product([0, 0.25, 1], [3, 6], [0.5, 1]))  # alpha, C+ and C-


def search(features, labels, folds):
    """Return the held-out scores of every cell, and the position of the best."""
    scores = [held_out_scores(CompositionSVC(*cell), features, labels, folds) for cell in GRID]
    return scores, np.argmax([pooled_f(labels, s) for s in scores])


def nested_trial(seed):
    folds, nested = random_folds(y, seed), np.empty(len(y))
    scores, winner = search(X, y, folds)
    for train, test in folds:
        _, choice = search(X.iloc[train], y[train], random_folds(y[train], seed, 3))
        nested[test] = scores[choice][test]  # that cell, fitted to this training set
    cells = [pooled_f(y, s) for s in scores]
    return {
        "Average cell": np.mean(cells),
        "Best cell": cells[winner],
        "Nested": pooled_f(y, nested),
    }


trials = pd.DataFrame([nested_trial(SEED + number) for number in range(4)])
optimism = trials["Best cell"] - trials["Nested"]
claim(0 < optimism.mean() < 0.02, "the best cell flatters slightly.")
claim(optimism.median() < 0.005, "in most shuffles it hardly flatters at all.")
table(
    trials.set_axis(pd.RangeIndex(1, 5, name="Shuffle")),
    "tab-nested",
    caption=f"Pooled F on random folds, for a grid of {len(GRID)} settings.",
)

# %% [markdown]
# Here the best cell flatters the model only slightly, and in most shuffles hardly at all ({numref}`tab-nested`). The cells differ in merit by more than they differ in luck, so the inner search usually finds a good one. We could not have assumed that: the bias is worst when many unrelated candidates are about equally good. The next problem is much larger.
#
# ## Can a rule that knows nothing pass the test?
#
# Here is a classifier that uses no weights, no domains and no biology. The *lookup rule* calls a pair a dimer if neither of its proteins occurs in a negative training example.


# %%
def lookup(train_pairs, train_labels, test_pairs):
    seen = set(train_pairs[train_labels == 0].to_numpy().ravel())
    return ~test_pairs.isin(seen).any(axis=1).to_numpy()


def lookup_scores(folds):
    scores = np.empty(len(y))
    for train, test in folds:
        scores[test] = lookup(pairs.iloc[train], y[train], pairs.iloc[test]) - 0.5
    return scores


shuffled = [random_folds(y, SEED + number) for number in range(2)]
lookup_f = np.mean([pooled_f(y, lookup_scores(folds)) for folds in shuffled])
claim(lookup_f > trials["Best cell"].max() + 0.2, "the lookup rule is far above any real model.")

# %% [markdown]
# On random folds it scores F = {eval}`f"{lookup_f:.2f}"`, far above any model in the previous chapter. {numref}`fig-dimer-leak` shows why. The negatives come in bunches, since a complex of $s$ proteins supplies up to $s(s-1)/2$ of them. Hide a tenth of these, and the rest still name nearly every member. A dimer supplies a single example, and when that is hidden its proteins usually vanish from training altogether. So whether we have *seen* a protein gives away the label.

# %% tags=["hide-input"]
toy = Network.from_edges(
    map(tuple, ["AB", "AC", "AD", "BC", "BD", "CD", "EF", "GH", "IJ", "IK", "JK"])
)
at = {"A": (0, 2.6), "B": (1, 2.6), "C": (0, 1.6), "D": (1, 1.6), "E": (2.2, 2.6), "F": (2.2, 1.6)}
at |= {"I": (0, 0), "J": (1, 0), "K": (0.5, 0.85), "G": (2.2, 0.85), "H": (2.2, 0)}
toy_pairs = toy.edges[["a", "b"]]
edge_names = toy_pairs["a"] + toy_pairs["b"]
toy_y = edge_names.isin(["EF", "GH"]).to_numpy()
splits = {
    "A random test fold": ["AB", "IJ", "EF"],
    "A fold that shares no protein": ["IJ", "IK", "JK", "EF"],
}

fig, axes = plt.subplots(1, 2, figsize=(6.2, 3.1), gridspec_kw={"wspace": 0.2})
right = []
for ax, (title, tested) in zip(axes, splits.items(), strict=True):
    test = edge_names.isin(tested).to_numpy()
    right.append(np.mean(lookup(toy_pairs[~test], toy_y[~test], toy_pairs[test]) == toy_y[test]))
    seen = dict.fromkeys(toy_pairs[~test & ~toy_y].to_numpy().ravel(), BLUE)
    draw_network(toy, ax, positions=at, colors=seen, highlight=map(tuple, tested), node_size=330)
    ax.set_title(title)
claim(right == [1, 0.25], "the rule is right on the left, and lost on the right.")
held = pd.Series([tuple(sorted(domains.get(p, []))) for p in set(pairs.to_numpy().ravel())])
telltale = 1 - held.duplicated(keep=False).mean()
claim(telltale > 0.5, "most proteins can be recognized by their domains.")
show(
    fig,
    "fig-dimer-leak",
    caption="Two larger complexes and two dimers. Bold edges are tested, and filled proteins occur in a negative training example. On the left, a test edge is a dimer exactly when its ends are unfilled. On the right that clue is gone.",
    alt="Two copies of a network. In the first, test edges are scattered over the complexes. In the second, whole complexes are tested.",
)

# %% [markdown]
# The rule is worthless for discovery, since it calls every pair of uncataloged proteins a dimer. Its score is a fact about the test. And any model that can recognize a protein can collect part of that score without our noticing. Most proteins in the examples can be told from all the others by their domains alone, so a kernel on domains is well placed to do so.

# %% [markdown] tags=["question"]
# **Quick question.** Would the lookup rule still do well if we used leave-one-out folds, each holding a single pair?
#
# 1. No, since no pair would be tested twice.
# 2. Yes, the leak remains.
# 3. No, since one pair is too few for F.
#
# <details><summary>Answers</summary>
#
# 1. **No.** No pair is tested twice in any cross-validation. The leak is in the proteins that different pairs share.
# 2. **Yes.** With only one negative hidden, its proteins are even more surely named by the complex's other edges.
# 3. **No.** We pool the predictions of all the folds before we count.
#
# </details>

# %% [markdown]
# (disjoint-folds)=
# ## What survives on folds that share no protein?
#
# The cure is to keep together all the examples that involve one protein. Two examples that share a protein must be in the same fold, and so must any two that are linked by a chain of such examples. The units to deal out are therefore the *connected components* of the examples. `ProteinDisjointKFold` deals them so that the folds get similar numbers of positives and of negatives.
#
# Only the *labels* are split. Every model still computes its features from the whole network, as it would in use, where the network is known and the catalog is incomplete.
#
# We test the paper's model with and without its kernel. We add a model in the manner of its successor {cite:p}`ruan2018`, which gives partial credit for shared domains. It adds half of the metric-learning kernel {eq}`eq-metric-learning-kernel`, built on the normalized Min kernel, to the standardized features. The half and the costs are carried over from the reference setting, so this is not the successor at its best.

# %%
disjoint = [list(ProteinDisjointKFold(FOLDS, seed=SEED + n).split(pairs, y)) for n in range(5)]

proteins, ends = encode_pairs(pairs)
Z = scale(X.loc[:, "F1":"F7"])  # uses no labels
gram = metric_learning_kernel(min_kernel(proteins, domains, normalize=True), ends, ends)
gram *= 0.5
gram += Z @ Z.T
successor = SVC(kernel="precomputed", class_weight={1: 4})

PLAIN, PAPER, SUCCESSOR = "Seven features", "+ composition kernel", "+ metric-learning kernel"
scorers = {
    "Lookup rule": lookup_scores,
    PLAIN: lambda folds: held_out_scores(CompositionSVC(alpha=0), X, y, folds),
    PAPER: lambda folds: held_out_scores(CompositionSVC(), X, y, folds),
    SUCCESSOR: lambda folds: cross_val_predict(
        successor, gram, y, cv=folds, method="decision_function"
    ),
}
PROTOCOLS = {"random": shuffled, "disjoint": disjoint}
runs = {
    name: {protocol: list(map(scorer, repeats)) for protocol, repeats in PROTOCOLS.items()}
    for name, scorer in scorers.items()
}


# %% tags=["hide-input"]
def summary():
    measures = {"F": pooled_f, "AP": lambda y, scores: ranking(y, scores).average_precision}
    columns = {
        f"{label}, {protocol}": {
            name: np.mean([measure(y, scores) for scores in run[protocol]])
            for name, run in runs.items()
        }
        for label, measure in measures.items()
        for protocol in PROTOCOLS
    }
    return pd.DataFrame(columns).rename_axis("Model")


results = summary()
gain = results - results.loc[PLAIN]
fall = results["F, random"] - results["F, disjoint"]
table(
    results,
    "tab-disjoint-folds",
    caption="Pooled F and average precision (AP), averaged over two repeats of random folds and five of folds that share no protein. Each kernel is added to the seven features.",
    formats="{:.2f}",
)
component = pair_components(pairs)
for train, test in disjoint[0]:
    assert not set(component[train]) & set(component[test])
    claim(len(train) + len(test) == len(y), "no example has to be left out.")
    claim(y[test].sum() >= 10, "the folds get similar numbers of positives.")
claim(results.loc["Lookup rule", "F, disjoint"] < 0.06, "the lookup rule collapses.")
claim(abs(fall[PLAIN]) < 0.03, "the seven features hardly notice the change.")
claim(fall[[PAPER, SUCCESSOR]] > 0.06, "with either kernel, F falls.")
claim(
    [
        0 < gain.loc[PAPER, "AP, disjoint"] < gain.loc[PAPER, "AP, random"] / 2,
        gain.loc[SUCCESSOR, "AP, disjoint"] < gain.loc[SUCCESSOR, "AP, random"] / 2,
        abs(gain.loc[SUCCESSOR, "F, disjoint"]) < gain.loc[SUCCESSOR, "F, random"] / 2,
    ],
    "both kernels lose most of their advantage.",
)
claim(
    gain.loc[PAPER, "F, random"] > 0 > gain.loc[PAPER, "F, disjoint"],
    "the composition kernel raises F on random folds, and lowers it on disjoint ones.",
)
headline(
    "Do random folds test a dimer predictor?",
    f"No. On them a rule that knows no biology gets F = {lookup_f:.2f}, and our reconstruction of the paper's model {results.loc[PAPER, 'F, random']:.2f}. On folds that share no protein they get {results.loc['Lookup rule', 'F, disjoint']:.2f} and {results.loc[PAPER, 'F, disjoint']:.2f}.",
)

# %% tags=["hide-cell"]
# Dimers that share their composition with a dimer anywhere, or in another component.
relatives = pd.Series(component[y == 1]).groupby(X["composition"].to_numpy()[y == 1])
near, far = ((relatives.transform(count) > 1).sum() for count in ("size", "nunique"))
claim(far < near / 2, "most links between dimers are cut.")
recalls = {name: np.mean(runs[name]["disjoint"][0][y == 1] > 0) for name in (PLAIN, PAPER)}
claim(recalls[PAPER] < recalls[PLAIN] - 0.1, "the kernel still costs recall.")
milder = [held_out_scores(CompositionSVC(0.25, 6, 1), X, y, folds) for folds in disjoint]
milder_f = np.mean([pooled_f(y, scores) for scores in milder])
claim(
    0 < milder_f - results.loc[PLAIN, "F, disjoint"] < 0.04,
    "a milder kernel does a little better than none.",
)


# %% [markdown]
# In {numref}`tab-disjoint-folds` the lookup rule collapses, since it now calls everything a dimer. The seven features hardly notice the change, so what they know carries over to new proteins. Both kernels lose most of their advantage, and the composition kernel now *lowers* F.
#
# :::{dropdown} Why the composition kernel loses its gain
# The control of {ref}`Chapter 9 <chapter-9>` showed that the kernel costs recall through its diagonal, and repays it through the pairs that it links. The cost remains, but many links are now cut. Of the {eval}`int(near)` dimers that share their composition with another dimer, only {eval}`int(far)` have such a relative in a different component. The best setting of that chapter's grid, $\alpha = 0.25$ and $C_+ = 6$, is milder and pays less. It reaches F = {eval}`f"{milder_f:.2f}"` on these folds, a little more than no kernel.
# :::
#
# The {eval}`f"{len(y):,}"` examples form only {eval}`len(set(component))` components, and the largest holds {eval}`f"{np.bincount(component).max():,}"` of them. So the folds cannot be equal, which is one reason to pool F.
#
# Random folds are not wrong in themselves. They tell how well we can fill gaps among well-cataloged proteins. But a newly found complex is usually made of other proteins, and then the disjoint folds are the better guide. {ref}`Chapter 14 <chapter-14>` meets the same distinction in the prediction of interactions.
#
# (all-edges)=
# ## Which of all the edges are dimers?
#
# Every example so far, positive or negative, lies within a known complex. So the models have learned to answer this: *given that these two proteins are in a complex together, is it a complex of two?* Eight edges in nine are in no known complex. They are passing contacts, errors, and complexes that await discovery, and no model has been shown one. Such an edge, with no third member in sight, looks more like a dimer than like a piece of the ribosome. The negatives are a *biased sample* of the edges that are not dimers.
#
# So we test on all the edges. The labeled ones go into five folds that share no protein, and the others into those folds at random. Each edge is scored by a model that has not seen its fold's labels, and we take the average precision of the known dimers in the whole ranking. An undiscovered dimer counts as an error, so the true precision can only be higher.
#
# A trained model should at least beat the *simple rules*, which need no training. We try three. Two are from {ref}`Chapter 7 <chapter-7>`: an edge's lead over its best rival, F1 − F2, and over its best third member, F1 − F4. The third asks how much of both proteins' attention the edge takes. With $W_i$ the sum of the weights at protein $i$, it is the *normalized weight* $w_{ij} / \sqrt{W_i W_j}$.


# %%
EDGE_FOLDS = 5


class AllEdges:
    """The test on all the edges of one network, with the scores of the baselines."""

    def __init__(self, network, complexes, domains=None):
        self.network, self.domains, edges = network, domains, network.edges
        self.examples = label_pairs(network, complexes)
        self.y = self.examples["label"].to_numpy()
        self.folds = edge_folds(network, self.examples, self.y, n_splits=EDGE_FOLDS, seed=SEED)
        label = edges.merge(self.examples, how="left")["label"]
        self.rows, self.truth = np.flatnonzero(label.notna()), (label == 1).to_numpy()

        every, W = pair_features(network, edges, domains), network.adjacency.sum(axis=1)
        self.scores = {
            "Normalized weight": every["F1"].to_numpy() / np.sqrt(W[network.ends].prod(axis=1)),
            "F1 − F2": (every["F1"] - every["F2"]).to_numpy(),
            "F1 − F4": (every["F1"] - every["F4"]).to_numpy(),
        }
        for name, alpha in {"Paper's model": 0.5, "Paper's, no kernel": 0}.items():
            self.scores[name] = held_out_scores(
                CompositionSVC(alpha), every.iloc[self.rows], self.y, self.folds, tested=every
            )

    def ap(self, scores):
        return ranking(self.truth, scores).average_precision


wiphi = AllEdges(network, complexes, domains)
before = pd.Series({name: wiphi.ap(scores) for name, scores in wiphi.scores.items()})


# %% tags=["hide-input"]
RULES, MACHINES = list(before.index[:3]), list(before.index[3:])
table(
    before.rename_axis("Method").to_frame("AP"),
    "tab-all-edges-before",
    caption=f"Average precision of the {y.sum()} dimers among all {len(wiphi.truth):,} edges of WI-PHI. A random order would get {wiphi.truth.mean():.3f}.",
)
claim(before["F1 − F2"] > 1.5 * before[MACHINES].max(), "a subtraction beats the trained model.")
claim(
    before["Paper's model"] < results.loc[PAPER, "AP, disjoint"] / 3,
    "the paper's model loses most of its precision.",
)


# %% [markdown]
# The paper's model loses most of its precision, and a single subtraction beats it ({numref}`tab-all-edges-before`). Some fall was bound to come with nine times as many negatives, but the subtraction faces them too. The model has been trained for another question.
#
# ## How do we correct for the missing negatives?
#
# A dimer is a complex, so by the definition of conditional probability,
#
# $$
# \begin{aligned}
# P(\text{dimer}) = {} & P(\text{in a complex}) \\
# & \times P(\text{dimer} \mid \text{in a complex}) .
# \end{aligned}
# $$ (eq-dimer-product)
#
# All of these are probabilities for an edge with a given vector of features $z$. The paper's task is the second factor, and the first is missing. It is tempting to fit it by a logistic regression of its own. But "in a complex" joins two opposite shapes, a pair that stands alone and an edge in a thicket, and the background lies between them. A linear score cannot be high at both ends and low in the middle. (We try it all the same, in {numref}`tab-dimer-ingredients`.)
#
# So we keep three *kinds* of edge apart: dimers, edges inside a larger complex, and the rest. We assume that the log-odds of a dimer against each of the other kinds are linear in the features, each with its own coefficients and offset:
#
# $$
# \begin{aligned}
# f_\text{larger}(z) &= \ln \frac{P(\text{dimer})}{P(\text{larger})} , \\
# f_\text{rest}(z) &= \ln \frac{P(\text{dimer})}{P(\text{rest})} .
# \end{aligned}
# $$ (eq-three-kinds)
#
# The first line says that $P(\text{larger}) = e^{-f_\text{larger}} P(\text{dimer})$, and the second says the like of the rest. The three probabilities add up to 1, so
#
# $$
# P(\text{dimer}) = \frac{1}{1 + e^{-f_\text{larger}} + e^{-f_\text{rest}}} .
# $$ (eq-dimer-score)
#
# An edge must pass two tests, and either can veto it. The two factors of {eq}`eq-dimer-product` follow, since being in a complex means being of one of the first two kinds:
#
# $$
# \begin{aligned}
# & P(\text{in a complex}) \\
# &\quad = \frac{1 + e^{-f_\text{larger}}}{1 + e^{-f_\text{larger}} + e^{-f_\text{rest}}} , \\
# & P(\text{dimer} \mid \text{in a complex}) \\
# &\quad = \frac{1}{1 + e^{-f_\text{larger}}} .
# \end{aligned}
# $$ (eq-dimer-factors)
#
# The last line also tells us how to fit. Among the paper's examples, the chance of a dimer is the logistic function of $f_\text{larger}$, so an ordinary logistic regression on those examples estimates $f_\text{larger}$. In the same way, a regression of the dimers against the rest estimates $f_\text{rest}$.
#
# We have no certified examples of the rest, so we use every edge that has no training label. In a test these include the held-out edges, dimers and all, just as in use they include the dimers yet to be found. What we estimate is therefore the chance that an edge is a *listed* dimer. If catalogs listed a fixed share of the dimers, whatever their features, that would be a constant times the chance that we want, and would rank the edges alike. Real catalogs favor well-studied proteins, and our model will inherit that taste.

# %% [markdown] tags=["question"]
# **Quick question.** An edge has $f_\text{larger} = 5$ and $f_\text{rest} = -3$. Roughly what is $P(\text{dimer})$?
#
# 1. 0.99
# 2. 0.88
# 3. 0.05
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is $P(\text{dimer} \mid \text{in a complex})$, the answer to the paper's question. It ignores how unlikely the edge is to be in a complex at all.
# 2. **No.** That is the logistic function of the sum. Log-odds against different kinds do not add.
# 3. **Yes.** The denominator is $1 + e^{-5} + e^{3} \approx 21$. This is the typical stray edge: nothing like a piece of a large complex, and still no dimer.
#
# </details>

# %% [markdown]
# ## What should the model see?
#
# F1 to F7 are in the units of one database. For a model that is to travel, we say the same things in terms that need no unit. There are four ideas.
#
# **Surprise.** We keep only the order of the weights. Rank the edges from the heaviest, giving tied edges their mean rank, and let
#
# $$
# x_{ij} = 0.1 - \ln \frac{\text{rank} - 1/2}{\text{number of edges}} .
# $$ (eq-surprise)
#
# The logarithm spreads out the top of the order, where the complexes are. The 0.1 keeps the lightest edge clear of 0, the value of a missing one. It no longer matters how we filled in WI-PHI's lower weights.
#
# **Cohesion.** An edge between two proteins that keep the same company is more credible than one between strangers. Give each protein a loop $x_{ii}$ equal to its best edge, as Markov clustering does, and take the cosine between two rows of the matrix, with $l$ running over all the proteins:
#
# $$
# \begin{aligned}
# \cos_{ij} &= \frac{\sum_l x_{il}\, x_{jl}}{\sqrt{\sum_l x_{il}^2 \sum_l x_{jl}^2}} , \\
# h_{ij} &= x_{ij} \cos_{ij} .
# \end{aligned}
# $$ (eq-cohesion)
#
# The *cohesion* $h_{ij}$ discounts a rival that is merely a sticky protein with many partners elsewhere. It is informative even when all the weights are equal.
#
# **Shares and third members.** In place of the best rival F2, we ask what *share* of each protein's squared cohesion the edge takes. The third member is F4, computed from the surprises or from the cohesions:
#
# $$
# \begin{aligned}
# \text{share}_i &= h_{ij}^2 \Big/ \sum_{l \ne i} h_{il}^2 , \\
# \text{third}_x &= \max_{l \ne i, j} \min(x_{il}, x_{jl}) , \\
# \text{third}_h &= \max_{l \ne i, j} \min(h_{il}, h_{jl}) .
# \end{aligned}
# $$ (eq-edge-features)
#
# That makes eight features: $\ln x_{ij}$ and $\ln \cos_{ij}$; the smaller share, the larger, and the logarithm of their product; $\text{third}_h$, and $\text{third}_x / (\text{third}_x + x_{ij})$; and the logarithm of the product of the two degrees, which tells how well the proteins have been studied. Here are two of them by hand.

# %%
small = Network.from_edges(
    [("A", "B", 9), ("A", "C", 4), ("B", "C", 3), ("C", "D", 8), ("C", "E", 7), ("D", "E", 10)]
)
w = small.adjacency.toarray()
rank = 1 + (small.edges["weight"].to_numpy() > w[..., None]).sum(axis=2)
x = np.where(w > 0, 0.1 - np.log((rank - 0.5) / len(small.edges)), 0)
looped = x + np.diag(x.max(axis=1))
unit = looped / np.linalg.norm(looped, axis=1, keepdims=True)
h = x * (unit @ unit.T)
share = h**2 / (h**2).sum(axis=1, keepdims=True)

by_hand = pd.DataFrame(
    [[min(share[i, j], share[j, i]), np.minimum(h[i], h[j]).max()] for i, j in [(0, 1), (3, 4)]],
    index=["AB", "DE"],
    columns=["smaller share", "third member"],
)
described, _ = Surroundings(small).describe([("A", "B"), ("D", "E")])
table(by_hand, formats="{:.2f}")
agree("By hand and by the library", by_hand, described[by_hand.columns], tolerance=1e-8)
claim(
    by_hand.loc["AB", "third member"] < by_hand.loc["DE", "third member"] / 3,
    "C has a much stronger claim on DE.",
)


# %% [markdown]
# Both AB and DE take most of their proteins' attention. Protein C touches both pairs, but it has a much stronger claim to be a third member of DE.
#
# **Look-alikes.** Domains, if we have them, say what a rival *is*. A kinase that takes one of several cyclins at a time has heavy rivals, but they resemble its partner: they are *stand-ins*, and no sign of a larger complex. A neighbor that resembles the protein itself, a *twin*, suggests a ring or bundle of related subunits. With $k$ the normalized Min kernel {eq}`eq-min-kernel` on domains, and $l$ running over the proteins other than $i$ and $j$,
#
# $$
# \begin{aligned}
# \text{stand-ins} = \sum_l \bigl( & h_{il}\, k(l, j) \\
# & + h_{jl}\, k(l, i) \bigr) , \\
# \text{twins} = \sum_l \bigl( & h_{il}\, k(l, i) \\
# & + h_{jl}\, k(l, j) \bigr) .
# \end{aligned}
# $$ (eq-domain-features)
#
# These two and F7 enter as $\ln(1 + \cdot)$. The last feature asks whether a protein's *relatives* sit in large complexes. Give every protein the largest $\text{third}_h$ among its edges. For protein $i$, average this over the other proteins $l$, with the weights $k(l, i)$. So that the average always exists, add one imaginary relative, of weight 1, whose value is the network's mean. The feature is the larger of the averages for $i$ and $j$. No feature uses a label or a protein's name, so there is no lookup rule for the model to learn.
#
# The model is now a few lines. We standardize the twelve features, fit the two regressions with a mild penalty, and apply {eq}`eq-dimer-score`. `DimerPredictor` does the same, and its `rank_edges` lists every edge, best first. The module to open is `ppilib/dimers/predictor.py`, with the features in `surroundings.py` beside it.


# %%
def log_odds(z, positives, negatives):
    rows = np.r_[positives, negatives]
    regression = LogisticRegression(C=0.2, solver="newton-cholesky", tol=1e-8)
    return regression.fit(z[rows], np.arange(len(rows)) < len(positives)).decision_function(z)


def three_kinds(z, dimers, larger, rest):
    return 1 / (1 + np.exp(-log_odds(z, dimers, larger)) + np.exp(-log_odds(z, dimers, rest)))


def kinds(test, train):
    """Return the edges that are training dimers, training negatives, and neither."""
    rows, labels = test.rows[train], test.y[train]
    return rows[labels == 1], rows[labels == 0], np.delete(np.arange(len(test.truth)), rows)


predictor = DimerPredictor(network, domains).fit(pairs, y)
wiphi.features = pd.concat(predictor.surroundings_.describe(network.edges), axis=1)
by_hand = three_kinds(scale(wiphi.features), *kinds(wiphi, slice(None)))
agree(
    "By hand and by the library",
    by_hand,
    predictor.dimer_probability(network.edges),
    tolerance=1e-6,
)
table(predictor.rank_edges().head(3), formats="{:.2f}", index=False)


# %% [markdown]
# ## Does it find more dimers?
#
# We chose the features and the penalty on other yeast networks: those of {cite:t}`collins2007` and {cite:t}`krogan2006`, BioGRID and MIPS, with their unions and unweighted versions, labeled by CYC2008 and by the Complex Portal, a later catalog. We fixed the model before scoring it on WI-PHI, and on a human network, hu.MAP {cite:p}`drew2017`, with the catalog CORUM {cite:p}`ruepp2010` and no domains.
#
# The features use no labels, so we compute them once for each network, and refit only the regressions in each fold. On the first network we confirm that the library's `held_out_scores` gives the same.

# %%
OURS = "DimerPredictor"
tests = {
    "Collins": AllEdges(fetch_collins(), complexes, domains),
    "Krogan": AllEdges(fetch_krogan(), complexes, domains),
    "WI-PHI": wiphi,
    "hu.MAP": AllEdges(fetch_humap(), fetch_corum()),
}


def held_out(test, features, method=three_kinds):
    z, scores = scale(features), np.empty(len(features))
    for train, tested in test.folds:
        scores[tested] = method(z, *kinds(test, train))[tested]
    return scores


for test in tests.values():
    if test is not wiphi:
        around = Surroundings(test.network, test.domains)
        test.features = around.from_network.join(around.from_domains)
    test.scores[OURS] = held_out(test, test.features)

first = tests["Collins"]
model, edges = DimerPredictor(first.network, domains), first.network.edges
by_library = held_out_scores(
    model, first.examples, first.y, first.folds, tested=edges, method="dimer_probability"
)
agree("By hand and by the library", first.scores[OURS], by_library, tolerance=1e-5)
after = pd.DataFrame(
    {name: {m: test.ap(s) for m, s in test.scores.items()} for name, test in tests.items()}
)


# %% tags=["hide-input"]
table(
    after.rename_axis("Method"),
    "tab-all-edges",
    caption="Average precision among all edges. Our model was developed on the first two networks. The four have "
    + ", ".join(str(test.y.sum()) for test in tests.values())
    + " known dimers.",
)

leads = {}
for name, test in tests.items():
    rivals = {
        "the best rule": after.loc[RULES, name].idxmax(),
        "the paper's": after.loc[MACHINES, name].idxmax(),
    }
    scores = {method: test.scores[method] for method in [OURS, *rivals.values()]}
    drawn = pair_intervals(test.network.ends, test.truth, scores, draws=200, seed=SEED)
    leads[name] = {
        title: drawn.difference(OURS, rival, "average_precision") for title, rival in rivals.items()
    }
table(
    pd.DataFrame(
        {
            name: {f"Over {title}": f"{lead:+.3f}" for title, lead in row.items()}
            for name, row in leads.items()
        }
    ).T.rename_axis("Network"),
    "tab-all-edges-leads",
    caption="Our lead over the best simple rule and over the better version of the paper's model, with 95% intervals that resample proteins.",
)

fig, ax = plt.subplots(figsize=(5.6, 3.5))
shown = [OURS, "F1 − F2", "Paper's model", "Normalized weight"]
ax.set_prop_cycle(color=[RED, GREEN, BLUE, GRAY], linestyle=["-", "-.", "--", ":"])
draw_precision(ax, {name: ranking(wiphi.truth, wiphi.scores[name]) for name in shown})
show(
    fig,
    "fig-dimer-curves",
    caption="Precision against recall among all the edges of WI-PHI.",
    alt="Four falling curves. That of DimerPredictor is highest over most of the range, followed by the rule F1 minus F2.",
)

YEAST = ["Collins", "Krogan", "WI-PHI"]
claim(after[YEAST].idxmax() == OURS, "our model comes first on every yeast network.")
claim(leads["WI-PHI"]["the paper's"].low > 0, "on WI-PHI our lead over the paper's model is clear.")
claim(
    [
        row["the best rule"].low < 0 < row["the best rule"].high
        for row in (leads["WI-PHI"], leads["hu.MAP"])
    ],
    "the leads over the best rule on the two test networks may be luck.",
)
claim(
    after["hu.MAP"].max() < 0.03 and after["hu.MAP"].idxmax() in RULES,
    "on hu.MAP all do badly, and a simple rule does best.",
)
human = tests["hu.MAP"]
is_lone = human.network.degrees.to_numpy()[human.network.ends].sum(axis=1) == 2
claim(
    is_lone[np.argsort(-human.scores[OURS])[:100]].mean() > 0.9,
    "nearly all of our top hundred are lone pairs.",
)

portal = fetch_complex_portal()
developed_on = [tests["Collins"].network, tests["Krogan"].network, fetch_biogrid(), fetch_mips()]
met = pd.concat(
    label_pairs(one, catalog) for one in developed_on for catalog in (complexes, portal)
)
familiar = len(examples.query("label == 1").merge(met.drop_duplicates()))
best = {
    group: after.loc[names].max() for group, names in {"rule": RULES, "paper": MACHINES}.items()
}
headline(
    "Which of all edges are dimers?",
    f"In yeast `DimerPredictor` has average precision {after.loc[OURS, 'WI-PHI']:.2f}, the best untrained rule {best['rule']['WI-PHI']:.2f} and our reconstruction of the paper's model {best['paper']['WI-PHI']:.2f}. On a human network none exceeds {np.ceil(100 * after['hu.MAP'].max()) / 100:.2f}.",
)


# %% [markdown]
# On every yeast network our model comes first ({numref}`tab-all-edges`, {numref}`fig-dimer-curves`). On WI-PHI its lead over the paper's model is clear. Its lead over the best simple rule is not: with so few dimers, it could be luck ({numref}`tab-all-edges-leads`).
#
# WI-PHI is also a less fresh test than it looks. The yeast networks rest on some of the same experiments, and {eval}`familiar` of its {eval}`int(y.sum())` dimers were dimers in the networks on which we developed the model. No coefficient was carried over, but our choice of features was informed by them.
#
# The human test shares no dimer with those, and there every method does badly. A simple rule comes first, by less than the noise. hu.MAP keeps only the edges inside the complexes that its authors predicted, so it holds {eval}`f"{is_lone.sum():,}"` *lone pairs*, with no other edge, of which CORUM lists {eval}`int(human.truth[is_lone].sum())`. Nearly all of our top hundred are such pairs. They look exactly as a dimer should, and nothing around them can tell one from another. Many may be real, but this catalog cannot say. (hu.MAP's weights were also trained on part of CORUM, which may flatter the methods that use them.)
#
# ## What does each ingredient add?
#
# We build the model up one idea at a time, on the same folds. Then we keep all twelve features and change how they are used: once with the second factor of {eq}`eq-dimer-product` alone, as in the paper, and once with the first factor fitted by a regression of its own.


# %% tags=["hide-input"]
def second_factor(z, dimers, larger, rest):
    return log_odds(z, dimers, larger)


def two_factors(z, dimers, larger, rest):
    return expit(log_odds(z, np.r_[dimers, larger], rest)) * expit(log_odds(z, dimers, larger))


def build_up(test):
    features = test.features
    ends, squares = test.network.ends, np.exp(2 * features["surprise"].to_numpy())
    plain = np.sort(squares[:, None] / np.bincount(ends.ravel(), squares.repeat(2))[ends])
    steps = {
        "Surprise": features[["surprise"]],
        "+ shares of surprise": np.c_[features["surprise"], plain, np.log(plain).sum(axis=1)],
        "+ cohesion": features.loc[:, :"larger share"],
        "+ third members": features.loc[:, :"relative third member"],
        "+ degrees": features.loc[:, :"degrees"],
    }
    scores = {name: held_out(test, some) for name, some in steps.items()} | {
        "+ domains": test.scores[OURS],
        "Second factor alone": held_out(test, features, second_factor),
        "A regression for each factor": held_out(test, features, two_factors),
    }
    return {name: test.ap(found) for name, found in scores.items()}


ingredients = pd.DataFrame({name: build_up(test) for name, test in tests.items()})
ingredients.loc["Best simple rule"] = best["rule"]
table(
    ingredients.rename_axis("Model"),
    "tab-dimer-ingredients",
    caption="Average precision among all edges. Each of the first six rows adds to the one above, and the sixth is our model. With cohesion, the shares are those of cohesion.",
)
added = ingredients.iloc[:6][YEAST].diff().mean(axis=1)
claim(added.idxmax() == "+ shares of surprise", "the shares add most.")
claim(
    added[["+ cohesion", "+ third members", "+ domains"]] > 0.01, "three more ideas add a little."
)
claim(abs(added["+ degrees"]) < 0.01, "the degrees add hardly anything.")
behind = ingredients < ingredients.loc["+ domains"]
claim(behind.loc["Second factor alone"], "the second factor alone does worse on every network.")
claim(
    behind.loc["A regression for each factor"].sum() == 2,
    "a regression for each factor wins on two networks of four.",
)


# %% [markdown]
# Most of the work is done by one idea: comparing an edge with the other edges of its two proteins ({numref}`tab-dimer-ingredients`). Cohesion, third members and domains each add a little on average, and the degrees hardly anything. No single step after the shares is larger than the uncertainty that we just saw, so trust the trend across networks more than any one cell.
#
# The second factor alone does worse on every network, with the very same features, though barely so on the Collins network. That is the price of the biased negatives. A regression for each factor does better than our model on two of these networks and worse on the other two; we chose between them by the mean over all our development networks.
#
# ## Where should the threshold go?
#
# For two proteins that are known to share a complex, the paper's question is the right one, and `decision_function` answers it with $f_\text{larger}$ minus a threshold. We could take the threshold with the best F on the training pairs, but that curve is jagged, and its peak moves with a handful of examples. The regression gives us something smoother. Sort its probabilities so that $P_1 \ge P_2 \ge \dots$. If we call the first $N$ pairs, we expect $P_1 + \dots + P_N$ to be right, and the sum of all the $P_l$ is the expected number of dimers. Putting expectations in place of the counts in {eq}`eq-f-by-counts` gives
#
# $$
# \tilde F(N) = \frac{2 \sum_{l \le N} P_l}{N + \sum_l P_l} .
# $$ (eq-expected-f)
#
# One more call adds $2P_{N+1}$ to the numerator and 1 to the denominator. The new fraction is a weighted mean of the old one and $2P_{N+1}$, so it is larger exactly when $2P_{N+1} > \tilde F(N)$. Once this fails, the new fraction is still at least $2P_{N+1}$, and the probabilities only fall, so it fails for good. We should therefore go on calling pairs until their probability falls to *half of the best attainable F*.


# %%
def thresholded(z, labels, train):
    """Return the log-odds of all rows, less the threshold that is best on the training rows."""
    f = log_odds(z, train[labels[train] == 1], train[labels[train] == 0])
    ordered = np.sort(f[train])[::-1]
    hits = expit(ordered).cumsum()
    last = np.argmax(2 * hits / (np.arange(1, len(hits) + 1) + hits[-1]))
    return f - ordered[last : last + 2].mean()


by_hand = thresholded(scale(wiphi.features)[wiphi.rows], y, np.arange(len(y)))
agree("By hand and by the library", by_hand, predictor.decision_function(pairs), tolerance=1e-5)


# %% tags=["hide-input"]
def within_complexes(test, folds):
    z, scores = scale(test.features)[test.rows], np.empty(len(test.y))
    for train, tested in folds:
        scores[tested] = thresholded(z, test.y, train)[tested]
    return scores


runs[OURS] = {
    protocol: [within_complexes(wiphi, folds) for folds in repeats]
    for protocol, repeats in PROTOCOLS.items()
}
results = summary()
table(
    results.loc[[PLAIN, PAPER, SUCCESSOR, OURS]],
    "tab-dimer-predictor",
    caption="The paper's question again: dimers against edges inside larger complexes, in WI-PHI.",
    formats="{:.2f}",
)
claim(
    results.drop("Lookup rule")[["F, disjoint", "AP, disjoint"]].idxmax() == OURS,
    "our model leads on unseen proteins.",
)
claim(
    abs(results.loc[OURS, "F, random"] - results.loc[OURS, "F, disjoint"]) < 0.03,
    "it scores alike on both kinds of folds.",
)

fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.6), sharey=True)
colors = {PLAIN: GRAY, PAPER: BLUE, SUCCESSOR: GREEN, OURS: RED}
for ax, protocol in zip(axes, PROTOCOLS, strict=True):
    ax.set_prop_cycle(color=colors.values(), linestyle=[":", "--", "-.", "-"])
    draw_precision(ax, {name: ranking(y, runs[name][protocol][0]) for name in colors})
    for name, color in (colors | {"Lookup rule": ORANGE}).items():
        point = precision_recall_f(y, runs[name][protocol][0] > 0)
        style = {"s": 50} if name in colors else {"s": 150, "marker": "*", "label": name}
        ax.scatter(
            *point[["recall", "precision"]], c=color, ec="k", zorder=3, clip_on=False, **style
        )
    ax.set(title=f"{protocol.capitalize()} folds", ylim=(0, 1.02))
    ax.get_legend().remove()
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
show(
    fig,
    "fig-dimer-thresholds",
    caption="The paper's question, in the first repeat. Each dot marks a model's own threshold.",
    alt="On random folds the lookup rule is near the top right corner. On disjoint folds it drops to the floor, the kernels' curves sink, and that of DimerPredictor is highest over most of the range.",
)


# %% tags=["hide-cell"]
def best_f(scores):
    curve = ranking(y, scores).precision_recall()
    return (2 / (1 / curve["precision"] + 1 / curve["recall"])).max()


def tally(pairs, labels, repeats):
    """Return each component's part in the numerator and the denominator of F."""
    units, called = pair_components(pairs), np.mean(np.array(repeats) > 0, axis=0)
    return np.bincount(units, 2 * called * labels), np.bincount(units, called + labels)


def ratio(top, bottom):
    return top.sum() / bottom.sum()


def lead_in_f(pairs, labels, ours, theirs):
    counts = *tally(pairs, labels, ours), *tally(pairs, labels, theirs)
    return bootstrap(lambda a, b, c, d: ratio(a, b) - ratio(c, d), *counts, seed=SEED)


def lead_in_ap(pairs, labels, ours, theirs):
    scores = {"ours": ours, "theirs": theirs}
    drawn = pair_intervals(encode_pairs(pairs)[1], labels, scores, draws=200, seed=SEED)
    return drawn.difference("ours", "theirs", "average_precision")


ours = runs[OURS]["disjoint"]
rivals = {name: runs[name]["disjoint"] for name in (PLAIN, PAPER, SUCCESSOR)}
hindsight = max(np.mean([best_f(scores) for scores in run]) for run in rivals.values())
rivals["+ milder composition kernel"] = milder
f_leads = {name: lead_in_f(pairs, y, ours, run) for name, run in rivals.items()}
over_paper = lead_in_ap(pairs, y, ours[0], rivals[PAPER][0])
interval = bootstrap(ratio, *tally(pairs, y, ours), seed=SEED)
by_repeat = [pooled_f(y, scores) for scores in ours]
by_fold = [precision_recall_f(y, s > 0, f)["F"] for s, f in zip(ours, disjoint, strict=True)]
shown = pd.Series({name: f"{lead:+z.2f}" for name, lead in f_leads.items()})
table(shown.rename_axis("On disjoint folds, over").to_frame("Our lead in F, with its 95% interval"))
claim(np.ptp(by_repeat) < interval.high - interval.low, "the repeats understate the uncertainty.")

claim(
    results.loc[SUCCESSOR, "F, disjoint"] + 0.02 < hindsight < results.loc[OURS, "F, disjoint"],
    "the threshold explains much of our lead in F.",
)
claim(
    f_leads[SUCCESSOR].low < 0 < f_leads[PAPER].low,
    "our lead in F is clear over the paper's model, and not over the best rival.",
)
claim(over_paper.low < 0 < over_paper.value, "our lead at the paper's question could be luck.")

# %% [markdown]
# At the paper's question our model scores alike on both kinds of folds, as it should, having no way to recognize a protein ({numref}`tab-dimer-predictor`). When the proteins are new it comes first. Its lead in F over the paper's model is clear, but that over the best rival could be luck. On the Krogan network it ranks the pairs clearly better than the paper's model, and on the Collins network no better, although we developed the model on both ({numref}`tab-other-networks`).

# %% tags=["hide-input"]
elsewhere, other_leads, other_f_leads = {}, {}, {}
for name in ("Collins", "Krogan"):
    test = tests[name]
    known = test.examples[["a", "b"]]
    folds = list(ProteinDisjointKFold(FOLDS, seed=SEED).split(known, test.y))
    factor = network.edges["weight"].mean() / test.network.edges["weight"].mean()
    rescaled = Network(test.network.proteins, test.network.adjacency * factor)
    raw, theirs = (
        held_out_scores(CompositionSVC(), pair_features(version, known, domains), test.y, folds)
        for version in (test.network, rescaled)
    )
    mine = within_complexes(test, folds)
    elsewhere[name] = [pooled_f(test.y, scores) for scores in (raw, theirs, mine)]
    other_f_leads[name] = lead_in_f(known, test.y, [mine], [theirs])
    other_leads[name] = lead_in_ap(known, test.y, mine, theirs)
elsewhere = pd.DataFrame(elsewhere, ["F, paper's model", "F, with rescaled weights", f"F, {OURS}"])
claim(elsewhere["Collins"].idxmax() != f"F, {OURS}", "our lead does not hold on every network.")
claim(abs(elsewhere.iloc[1] - elsewhere.iloc[0]) < 0.05, "the unit of the weights matters little.")
claim([lead.low < 0 < lead.high for lead in other_f_leads.values()], "both leads in F may be luck.")
claim(
    other_leads["Collins"].value < 0.02 and other_leads["Krogan"].low > 0,
    "our lead in AP is clear on the Krogan network, and nil on the Collins network.",
)
shown = elsewhere.map("{:.2f}".format)
shown.loc["Our lead in F"] = [f"{lead:+z.2f}" for lead in other_f_leads.values()]
shown.loc["Our lead in AP"] = [f"{lead:+z.2f}" for lead in other_leads.values()]
table(
    shown,
    "tab-other-networks",
    caption="The paper's question on the two networks where we developed our model, in folds that share no protein. The leads are over the model with rescaled weights, with their 95% intervals.",
)

# %% [markdown]
# :::{dropdown} How sure is our F? Is the lead only the threshold? And why rescale?
# On folds that share no protein, our five repeats give a pooled F from {eval}`f"{min(by_repeat):.2f}"` to {eval}`f"{max(by_repeat):.2f}"`. (Averaged over folds, as in the paper, F is {eval}`f"{np.mean(by_fold):.2f}"`.) The repeats all use the same dimers, so their spread understates our uncertainty. Resampling the components, as in {ref}`Chapter 9 <chapter-9>`, gives a 95% interval from {eval}`f"{interval.low:.2f}"` to {eval}`f"{interval.high:.2f}"`. The folded table above gives our lead in F over each rival in the same way.
#
# Our model chooses its threshold and the others leave theirs at 0. So let each support vector machine have the threshold that is best in hindsight, chosen with the test labels. On folds that share no protein, the best of them then reaches F = {eval}`f"{hindsight:.2f}"`, so the threshold explains much of our lead in F. It cannot explain the lead in average precision, but chance can: in the first repeat, the lead over the paper's model and its 95% interval are {eval}`f"{over_paper:+.2f}"`.
#
# The weights of the Collins and Krogan networks lie between 0 and 1. That matters to the paper's model, whose features are not scaled: dividing the weights by 100 acts like multiplying the penalty on their coefficients by $100^2$. In fairness we run it twice, on the weights as they come and rescaled to the mean of WI-PHI's.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** The best F that a model can attain is 0.6. A pair has a 35% chance of being a dimer. To maximize F, should we call it?
#
# 1. Yes.
# 2. No, since it is more likely not to be one.
# 3. No, since 0.35 is below 0.6.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** Its probability is above 0.3, half of the best F, so calling it raises the expected F.
# 2. **No.** A threshold of one half minimizes the number of errors. F rewards finding the rare positives more than that.
# 3. **No.** A right call adds 2 to the numerator of F and any call adds 1 to the denominator, so the bar is half of F.
#
# </details>

# %% [markdown]
# ## Did later curators agree?
#
# Last, we train on all the examples and turn to the unlabeled edges, as the paper did for its {ref}`accuracy of 98.7% <other-pairs>`. Curators have gone on working since 2008, and the Complex Portal of 2024 lists dimers that CYC2008 did not. We set aside the few unlabeled edges that were already dimers in CYC2008, rank the rest, and count how many at the top have since been listed.

# %% tags=["hide-input"]
others = label_pairs(network, complexes, others=True)
other_features = pair_features(network, others, domains)
rankings = {
    OURS: predictor.dimer_probability(others),
    "F1 − F2": (other_features["F1"] - other_features["F2"]).to_numpy(),
    "Paper's model": CompositionSVC().fit(X, y).decision_function(other_features),
    "Weight alone": other_features["F1"].to_numpy(),
}


def listed_as_dimer(catalog):
    dimers = {frozenset(members) for members in catalog.values() if len(members) == 2}
    return np.array([frozenset(pair) in dimers for pair in others.to_numpy()])


candidate = ~listed_as_dimer(complexes)
confirmed = listed_as_dimer(portal)[candidate]
found = pd.DataFrame(
    {
        name: confirmed[np.argsort(-s[candidate], kind="stable")].cumsum()
        for name, s in rankings.items()
    },
    index=pd.RangeIndex(1, len(confirmed) + 1),
)
found["Chance"] = found.index * confirmed.mean()

fig, ax = plt.subplots(figsize=(5.8, 3.6))
ax.set_prop_cycle(color=[RED, GREEN, BLUE, "black", GRAY], linestyle=["-", "-.", "--", ":", "-"])
ax.plot(found.loc[:1000], label=found.columns)
ax.set(xlabel="Number of top predictions", ylabel="Dimers in the 2024 catalog", xlim=(0, 1000))
ax.yaxis.get_major_locator().set_params(integer=True)
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    "fig-dimers-since",
    caption=f"Of {len(confirmed):,} candidate edges, {confirmed.sum()} are dimers in the Complex Portal. Every ranking finds them far faster than chance.",
    alt="Four staircases rise steeply and then flatten, far above the nearly flat line of chance.",
)
top = found.loc[100]
claim(top.drop("Chance") > 20 * top["Chance"], "every ranking is far above chance.")
claim(top.drop("Chance") >= top[OURS] - 1, "the others do as well in the top hundred.")
claim(found.loc[1000].idxmax() == OURS, "further down, our model finds most.")

# %% tags=["hide-cell"]
p_value = hypergeom.sf(top[OURS] - 1, len(confirmed), confirmed.sum(), 100)
claim(p_value < 1e-4, "luck would give so many less than once in ten thousand times.")
claim(top.max() < 15, "the counts are small.")

n_called = pd.Series(
    {
        "Never a dimer": 0,
        "Paper's model": np.sum(rankings["Paper's model"] > 0),
        OURS: predictor.predict(others).sum(),
        "Lookup rule": lookup(pairs, y, others).sum(),
    }
)
claim(n_called.is_monotonic_increasing, "the model that does nothing is the most accurate.")
claim(n_called["Lookup rule"] > 0.4 * len(others), "counting calls unmasks the lookup rule.")
claim(
    n_called[OURS] > 3 * max(y.sum(), rankings[OURS].sum()),
    "the second factor alone calls far too many.",
)
table(
    pd.DataFrame({"Called dimers": n_called, "“Accuracy”": 1 - n_called / len(others)}),
    formats="{:.1%}",
)


# %% [markdown]
# Among our model's top hundred, {eval}`int(top[OURS])` are dimers in the later catalog, where chance would give {eval}`f"{top['Chance']:.1f}"`. The other rankings do about as well there, or better ({numref}`fig-dimers-since`). Further down ours finds most, but this catalog helped to choose its features, so the contest is not even. The top of such a list is a shortlist for experiments, and no more.
#
# :::{dropdown} The limits of this test, and what 98.7% hides
# An edge that is missing from the later catalog may be a dimer that nobody has curated, so the counts are lower bounds. Curators read the same literature that gave WI-PHI its heaviest weights, which favors the weight. And our domains date from 2020, so this is no sealed forecast.
#
# A random hundred would hold as many dimers as our top hundred less than once in ten thousand draws, by the hypergeometric distribution, that of draws without replacement.
#
# By the paper's accuracy on unlabeled edges, the best model in the folded table above is the one that never calls a dimer. The counts of calls are more instructive. The lookup rule calls {eval}`f"{n_called['Lookup rule']:,}"` of them, which unmasks it at once. Our own `predict`, which assumes that the pair is in a complex, calls {eval}`f"{n_called[OURS]:,}"`. With both factors, the probabilities of all these edges add up to {eval}`f"{rankings[OURS].sum():.0f}"`. For unlabeled edges, use `rank_edges`.
# :::
#
# ## Things to try
#
# - Set `SEED` to another number. Which differences in {numref}`tab-dimer-ingredients` keep their sign?
# - In `tests`, take the Krogan network without its weights: replace `fetch_krogan()` by `Network.from_edges(fetch_krogan().edges[["a", "b"]])`. The rule F1 − F2 has almost nothing left to work with. How much does cohesion add now?
# - Set `EDGE_FOLDS` to 2, so that each model learns from half of the dimers. Which models lose most, and does a simple rule catch up?
#
# ## Takeaways
#
# - The best cell of a grid is an optimistic estimate. Nested cross-validation scores the choice as well as the model.
# - Before trusting a protocol, try a rule that ought to fail. On random folds, remembering which proteins were in negatives beats every real model.
# - Folds that share no protein remove most of the advantage of the domain kernels, and leave the seven features as they were.
# - A classifier answers the question that its negatives pose. The paper's give $P(\text{dimer} \mid \text{in a complex})$, and a second regression, against all other edges, supplies the missing factor. {ref}`Chapter 12 <chapter-12>` takes up the choice of negatives in earnest.
# - Always run the simple rules. Among all edges, one subtraction beats the paper's model on WI-PHI, and does as well as ours on hu.MAP.
# - To maximize F, call every pair whose probability exceeds half of the best attainable F.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### Measure the leak
#
# *Level: basic. Time: 10 minutes.*
#
# Write `share_seen(train, test)`, the share of test pairs of which at least one protein occurs in a training pair. Both arguments are lists of pairs of names. For folds that share no protein it must be 0.


# %% tags=["blank"]
def share_seen(train, test):
    """Return the share of test pairs with a protein that occurs in training."""
    return ...


# %% tags=["check", "raises-exception"]
train = [("A", "B"), ("B", "C")]
test = [("A", "C"), ("D", "C"), ("B", "E"), ("F", "G")]
expect(share_seen(train, test), 0.75, "One familiar protein, in either place, is enough.")
expect(share_seen(train, [("X", "Y")]), 0, "These proteins are both new.")


# %% tags=["mistake"]
# A tempting wrong answer.
# This looks for repeated pairs, of which random folds have none. The leak is in the proteins.
def share_seen(train, test):
    seen = set(map(frozenset, train))
    return np.mean([frozenset(pair) in seen for pair in test])


# %% [markdown] tags=["solution"]
# Collect the proteins from both columns of the training pairs, and test both members of each test pair.


# %% tags=["solution"]
def share_seen(train, test):
    seen = {protein for pair in train for protein in pair}
    return np.mean([a in seen or b in seen for a, b in test])


print(share_seen([("A", "B")], [("B", "C"), ("D", "E")]))

# %% tags=["hidden"]
expect(
    share_seen(
        [("P", "Q"), ("R", "S")], [("S", "P"), ("T", "U"), ("V", "Q"), ("U", "V"), ("W", "T")]
    ),
    0.4,
    "Look at both proteins of each pair.",
)

# %% [markdown] tags=["exercise"]
# ### When does the lookup rule fail?
#
# *Level: intermediate. Time: 15 minutes.*
#
# The lookup rule calls a pair a dimer if neither protein occurs in a negative training example. The negatives are the edges inside complexes of three or more. Suppose that complexes share no protein, that all the members of each interact, and that each example is put in the test set independently with probability 0.1. What is the rule's recall? What is the probability that it wrongly calls a test edge from a complex of $s \ge 3$ proteins? On real data its F is well below what these answers suggest. Which assumptions fail?

# %% [markdown] tags=["solution"]
# A dimer's proteins are in no negative, so the recall is 1. A negative test edge is called only if all the other edges at both of its ends are in the test set too. There are $2(s-2)$ of them, so the probability is $0.1^{2(s-2)}$: one in a hundred for a complex of three, and one in ten thousand for four. The rule is almost perfect.
#
# Real complexes overlap, so a member of a dimer may also belong to a larger complex, which costs recall. And they are not cliques in the network, so a negative may have few or no neighboring negatives, which costs precision.

# %% [markdown] tags=["exercise", "in-page"]
# ### Groups that share no protein
#
# *Level: intermediate. Time: 15 minutes.*
#
# Write `group_sizes(pairs)`. It splits a list of distinct pairs into as many groups as possible, such that no protein occurs in two groups, and returns the number of *pairs* in each group, largest first.


# %% tags=["blank"]
def group_sizes(pairs):
    """Return the sizes of the groups, in descending order."""
    return ...


# %% tags=["check", "raises-exception"]
chain = [("A", "B"), ("C", "D"), ("E", "F"), ("C", "B"), ("G", "H"), ("H", "I")]
expect(group_sizes(chain), [3, 2, 1], "A-B and C-D are linked through C-B. Count pairs.")
triangle = [("A", "B"), ("D", "E"), ("B", "C"), ("A", "C")]
expect(group_sizes(triangle), [3, 1], "Three proteins can make three pairs.")


# %% tags=["mistake"]
# A tempting wrong answer.
# Grouping by the first protein misses the second, and all the chains.
def group_sizes(pairs):
    return sorted(np.unique([a for a, _ in pairs], return_counts=True)[1], reverse=True)


# %% [markdown] tags=["solution"]
# The groups are the connected components of the graph whose edges are the pairs. Count their edges. If one component held most of the pairs, no balanced split could keep them all, and we would have to drop the training pairs that touch the test fold.


# %% tags=["solution"]
def group_sizes(pairs):
    groups = []  # sets of proteins; each pair merges the groups that it touches
    for pair in map(set, pairs):
        touched = [group for group in groups if group & pair]
        groups = [group for group in groups if not group & pair] + [pair.union(*touched)]
    return sorted((sum(a in group for a, _ in pairs) for group in groups), reverse=True)


print(group_sizes([("A", "B"), ("C", "D"), ("E", "F"), ("C", "B")]))

# %% tags=["hidden"]
expect(
    group_sizes(
        [("A", "B"), ("E", "F"), ("C", "D"), ("X", "Y"), ("D", "E"), ("F", "A"), ("U", "V")]
    ),
    [5, 1, 1],
    "A late pair can join two groups.",
)

# %% [markdown] tags=["exercise", "in-page"]
# ### How many to call
#
# *Level: intermediate. Time: 15 minutes.*
#
# Write `best_count(p)`, the number $N \ge 1$ of pairs to call that maximizes the expected F, {eq}`eq-expected-f`. There $P_1 \ge P_2 \ge \dots$ are the probabilities that the pairs are dimers. The array `p` holds them in no particular order.


# %% tags=["blank"]
def best_count(p):
    """Return how many of the most probable pairs to call."""
    return ...


# %% tags=["check", "raises-exception"]
p = np.array([0.1, 0.9, 0.4, 0.05, 0.45, 0.2, 0.05])
expect(best_count(p), 3, "Sort first. A pair below one half can still raise F.")
expect(best_count(np.array([0.01, 0.3, 0.01])), 1, "Call the one pair that stands out.")


# %% tags=["mistake"]
# A tempting wrong answer.
# A threshold of one half minimizes the number of errors, which is a different aim.
def best_count(p):
    return int(np.sum(p > 0.5))


# %% [markdown] tags=["solution"]
# After sorting, a cumulative sum gives the expected hits for every $N$ at once. In the first case of the check, the best value is 0.68, and the last pair called has probability 0.4, which is above half of it.


# %% tags=["solution"]
def best_count(p):
    hits = np.cumsum(np.sort(p)[::-1])
    return int(np.argmax(2 * hits / (np.arange(1, len(p) + 1) + hits[-1]))) + 1


print(best_count(np.array([0.1, 0.9, 0.4, 0.05, 0.45, 0.2, 0.05])))

# %% tags=["hidden"]
expect(best_count(np.full(6, 0.2)), 6, "If all are alike, call all.")
expect(best_count(np.array([0.3, 0.95, 0.9, 0.99, 0.9])), 4, "When F can be high, so is the bar.")

# %% [markdown] tags=["exercise"]
# ### Precision in another population
#
# *Level: advanced. Time: 20 minutes.*
#
# In cross-validation on 150 dimers and 5,000 negatives, a model has precision and recall both equal to 2/3. It is then applied to 44,000 other edges, of which we suppose that 100 are dimers. If its recall and its rate of false positives stay the same, how many edges does it call, and with what precision? Suppose that it actually calls 1,400. What can you conclude without a single new label?

# %% [markdown] tags=["solution"]
# In cross-validation there were 100 hits and 50 false calls, a false-positive rate of 1%. On the new edges we expect about 67 hits and 439 false calls, so about 506 calls with a precision of 13%. The model is unchanged, and only the share of positives has fallen.
#
# To reach 1,400 calls at the same two rates, the number $m_+$ of dimers would have to satisfy $2m_+/3 + 0.01\,(44{,}000 - m_+) = 1{,}400$, which gives $m_+ \approx 1{,}460$. Either dimers are ten times as many as we knew, or the false-positive rate is about three times as high on the new edges, because they differ from the negatives used in training. If 100 is right, the precision is at most $100/1{,}400$, or 7%.

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Two tests, one probability
#
# *Level: intermediate. Time: 15 minutes.*
#
# An edge is a dimer, lies inside a larger complex, or is one of the rest. The arrays `f_larger` and `f_rest` hold, for some edges, the natural logarithm of $P(\text{dimer}) / P(\text{larger})$ and of $P(\text{dimer}) / P(\text{rest})$. Write `in_complex(f_larger, f_rest)`, the probability that each edge is of one of the first two kinds. With `f_rest` held fixed, it *falls* as `f_larger` grows. Why?


# %% tags=["blank"]
def in_complex(f_larger, f_rest):
    """Return the probability that each edge lies in a complex of any size."""
    return ...


# %% tags=["check", "raises-exception"]
expect(in_complex(np.zeros(1), np.zeros(1)), [2 / 3], "Here the three kinds are equally likely.")
expect(
    in_complex(np.log([0.5, 4]), np.log([0.2, 1])),
    [3 / 8, 5 / 9],
    "Write each probability as a multiple of the dimer's.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This weighs the dimers against the rest, and forgets that larger complexes are complexes too.
def in_complex(f_larger, f_rest):
    return 1 / (1 + np.exp(-f_rest))


# %% [markdown] tags=["solution"]
# The three probabilities are in the ratio $1 : e^{-f_\text{larger}} : e^{-f_\text{rest}}$, and we want the share of the first two. Holding $f_\text{rest}$ fixed fixes the ratio of the first to the third. A larger $f_\text{larger}$ then means only that the second kind is less likely, which leaves one way fewer to be in a complex.


# %% tags=["solution"]
def in_complex(f_larger, f_rest):
    complexes = 1 + np.exp(-f_larger)
    return complexes / (complexes + np.exp(-f_rest))


print(in_complex(np.array([-2.0, 0, 2]), np.zeros(3)).round(3))

# %% tags=["hidden"]
expect(
    in_complex(np.log([1 / 3, 1, 10]), np.log([1 / 4, 2, 10])),
    [1 / 2, 4 / 5, 11 / 12],
    "The three probabilities add up to 1.",
)

# %% [markdown]
# ## Further reading
#
# {cite:t}`park2012` show that shared proteins inflate the scores of every kind of predictor whose inputs are pairs. {cite:t}`ruan2018` take the kernels further than we did, and {cite:t}`benhur2006` show how a convenient choice of negatives changes the task. {cite:t}`drew2017` describe how hu.MAP was built, which explains its lone pairs.

# %% [markdown]
# ## References
