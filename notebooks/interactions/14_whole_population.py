# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-14)=
# # The whole population, and proteins never seen
#
# A biologist who is handed an interaction predictor asks two things. If I test its hundred best guesses, how many will be right? And does it work on my protein, which nobody has studied? An AUC from ordinary cross-validation answers neither question.
#
# For the first we score every pair in the yeast and human data, which {cite:t}`park2011` could not afford to do, and look at the top of the list. For the second we hold out whole proteins, as the same authors proposed a year later {cite:p}`park2012`. The two questions call for different models, and we build one for each. Along the way we meet a puzzle: later benchmarks test against degree-matched negatives, the very thing that Park and Marcotte warned against, and they have a good reason.
#
# **You need** the four methods of {ref}`Chapter 11 <chapter-11>`, the samplers and the degree baseline of {ref}`Chapter 12 <chapter-12>`, the population cross-validation of {ref}`Chapter 13 <chapter-13>`, and eigenvectors.
#
# **You will be able to**
#
# - say what a ranked list is worth at the bench;
# - compute network features that do not leak their label;
# - split pairs so that the test proteins are new, and choose test negatives to suit the question;
# - predict from a sequence where in the network its protein belongs.

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_score

from ppilib import Network
from ppilib.datasets import (
    fetch_bernett,
    fetch_bernett_scores,
    fetch_dip_core,
    fetch_hprd,
    fetch_park2012,
)
from ppilib.interactions import (
    PIPE2,
    AutoCovariance,
    CombinedPredictor,
    ConjointTriad,
    DegreeBaseline,
    PairClassSplit,
    PathCount,
    SequencePredictor,
    SignatureProduct,
    cross_validate_population,
    filter_sequences,
    pair_classes,
    sample_negatives,
    similar_pairs,
)
from ppilib.metrics import bootstrap, pair_intervals
from ppilib.pairs import with_labels
from ppilib.plots import (
    BLUE,
    GRAY,
    ORANGE,
    RED,
    agree,
    claim,
    draw_network,
    headline,
    show,
    table,
    use_style,
    verdict,
)

use_style()

# %%
SEED = 0

# %% [markdown]
# ## What is the top of the list worth?
#
# We compare the degree baseline with the four methods: the signature product (M1), auto-covariance (M2), the conjoint triad (M3) and PIPE2 (M4). We take the yeast interactions of DIP core {cite:p}`salwinski2004` and the human ones of HPRD {cite:p}`prasad2009`. As in the paper, we filter out very short proteins and keep one of each group of similar ones, but this time we draw no subset of those that remain. The known interactions are the positives, and all other pairs are the negatives. Each kind is dealt into ten folds. For each fold a model learns from the other folds' positives and as many random negatives, and then scores every pair in the fold. At the end, every pair has one score, from a model that never saw its label.


# %%
def among(pairs, proteins):
    return pairs[pairs.isin(set(proteins)).all(axis=1)]


def earlier_methods(sequences):
    return {
        "Degree baseline": DegreeBaseline(),
        "M1": SignatureProduct(sequences),
        "M2": AutoCovariance(sequences),
        "M3": ConjointTriad(sequences),
        "M4": PIPE2(sequences),
    }


dip, hprd = fetch_dip_core(), fetch_hprd()
human_sequences = filter_sequences(hprd.sequences)
populations = {
    "Yeast": (among(dip.pairs, filter_sequences(dip.sequences)), dip.sequences),
    "Human": (among(hprd.pairs, human_sequences), human_sequences),
}
whole, n_pairs = {}, {}
for species, (positives, sequences) in populations.items():
    n, tested = len(np.unique(positives)), []
    n_pairs[species] = n * (n - 1) // 2
    for name, model in earlier_methods(sequences).items():
        result = whole[species, name] = cross_validate_population(model, positives, seed=SEED)
        tested.append(result.folds.positives.sum() + result.folds.negatives.sum())
    print(f"{species}: {len(positives):,} positives among {n_pairs[species]:,} pairs")
    agree("Pairs that each method scored, and all pairs", tested, n_pairs[species])

# %% [markdown]
# Nobody tests millions of pairs. A laboratory takes the first $N$ on the list, so the number that matters to it is the *precision at $N$*. If $y_{(1)}, y_{(2)}, \ldots$ are the labels, 1 or 0, in order of falling score, then
#
# $$
# p_N = \frac{1}{N} \sum_{t=1}^{N} y_{(t)}.
# $$ (eq-precision-at-k)
#
# We pool the ten folds into one list. Where scores tie across the last place, as the degree baseline's do, the library averages over the orders of the tied pairs.


# %%
def summarize(result):
    return {
        "AUC": result.folds.auc.mean(),
        "Average precision": result.folds.average_precision.mean(),
        "Top 100": result.precision_at(100),
        "Top 1,000": result.precision_at(1000),
    }


best = whole["Yeast", "M1"].pairs.head(100)  # the list, highest score first
agree("M1's precision at 100", best.label.mean(), whole["Yeast", "M1"].precision_at(100))

# %% tags=["hide-input"]
FORMATS = {"Top 100": "{:.0%}", "Top 1,000": "{:.1%}"}
scores = pd.DataFrame({key: summarize(result) for key, result in whole.items()}).T
table(
    scores.rename_axis(["Species", "Method"]),
    "tab-whole-population",
    caption="Cross-validation on every pair of the filtered sets. AUC and average precision are means over ten folds. The last two columns give the share of known interactions at the top of the pooled list.",
    formats=FORMATS,
)
verdict(
    "park2011",
    "Section 2.2, cross-validation on all pairs",
    theirs="not computationally feasible, so three protein sets stand in",
    ours=f"done for all four methods, on {n_pairs['Yeast'] / 1e6:.1f} million yeast and {n_pairs['Human'] / 1e6:.1f} million human pairs",
    data="nearby releases of DIP core and HPRD, with fewer human interactions; other hardware and solvers",
    outcome="not comparable",
    evidence="tab-whole-population",
)

# %% tags=["hide-input"]
lengths = np.geomspace(30, 100_000, 60).astype(int)
curves = pd.DataFrame({key: map(result.precision_at, lengths) for key, result in whole.items()})
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
for ax, species in zip(axes, n_pairs, strict=True):
    lines = curves[species][["M1", "M2", "M3", "M4", "Degree baseline"]].set_axis(lengths)
    sns.lineplot(lines, errorbar=None, legend=ax is axes[1], ax=ax)
    ax.set(title=species, xscale="log", xlabel="Pairs from the top, $N$")
axes[0].set(ylabel="Precision $p_N$", ylim=(0, None))
show(
    fig,
    "fig-precision-at-k",
    caption="What a user gets from the top of each method's list. On yeast, methods with nearly the same AUC differ several times over.",
    alt="Precision against the length of the list, for yeast and human. On yeast PIPE2 lies far above the other methods for lists of hundreds to thousands of pairs. On the human data its lead is smaller, and holds only for the longer lists.",
)

yeast, human = scores.loc["Yeast"], scores.loc["Human"]
claim(abs(yeast.AUC["M4"] - yeast.AUC["M1"]) < 0.02, "M1 and M4 have nearly one AUC on yeast.")
claim(yeast["Top 100"]["M4"] > 5 * yeast["Top 100"]["M1"], "M4's top 100 are many times better.")
claim(human.AUC["M1"] > human.AUC["M4"], "on the human data M1 has the higher AUC.")
claim(
    1 < human["Top 1,000"]["M4"] / human["Top 1,000"]["M1"] < 2,
    "there M4 finds more interactions in its first thousand, but not twice as many.",
)
claim(
    [abs(p["Top 1,000"]["M1"] - p["Top 1,000"]["Degree baseline"]) < 0.02 for p in (yeast, human)],
    "M1's first thousand are hardly better than the degree baseline's.",
)
claim(
    [abs(part.AUC["M1"] - part.AUC["Degree baseline"]) < 0.03 for part in (yeast, human)],
    "M1 sorts the list hardly better than the degree baseline.",
)
top = whole["Human", "Degree baseline"].pairs.head(100)
commonest = int(pd.concat([top.a, top.b]).value_counts().max())
claim(commonest > 50, "most of the baseline's best human pairs hold one hub.")

# %% [markdown]
# Read {numref}`tab-whole-population` from left to right. By AUC, M1 and M4 are nearly equal on yeast, yet M4's hundred best pairs hold many times more interactions. On the human data M1 has the higher AUC, and M4 finds more interactions in its first thousand, though not twice as many. In the first hundred the degree baseline beats both ({numref}`fig-precision-at-k`).
#
# There is no contradiction. The AUC is the share of negatives that an average positive beats, and it barely notices whether a positive stands tenth or ten-thousandth among millions. M1 sorts the whole list roughly, and hardly better than the degree baseline, which reads no sequence at all. M4 has strong evidence about a few yeast pairs, and the top of the list is where strong evidence shows.
#
# :::{dropdown} Three ways in which a precision can mislead
# The baseline's hundred best human pairs look respectable, but {eval}`commonest` of them hold one and the same hub. Look at a list as well as counting it.
#
# Some of the "negatives" at the top may be true interactions that the database lacks, which makes $p_N$ too low.
#
# The pooled list can also promise too much. It holds as many hidden positives as there are known ones, and they come from the same experiments. If fewer remain to be found, or if they are harder, a real search will yield less. An exercise puts a number on this.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** A list has a million negatives and a thousand positives. A better model moves its hundred best positives from around place 5,000 to the very top. What happens?
#
# 1. The AUC rises a lot, and the precision at 100 a little.
# 2. Both rise a lot.
# 3. The precision at 100 rises a lot, and the AUC hardly moves.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The first hundred places now hold only positives.
# 2. **No.** Those positives already beat 99.5% of the negatives.
# 3. **Yes.** A tenth of the positives pass half a percent of the negatives, which adds 0.0005 to the AUC. The precision goes from nearly 0 to 1.
#
# </details>

# %% [markdown]
# ## What does the known network say?
#
# When both proteins have known partners, sequence is not the only evidence. As in PIPE2, let $G$ be the 0/1 matrix of the training positives, and let $d_i$ be the degree of protein $i$. The entry $(G^\ell)_{ij}$ counts the *walks* of $\ell$ steps from $i$ to $j$, the routes along edges that may visit a protein more than once. Two lengths have a plain meaning ({numref}`fig-two-and-three-steps`).
#
# - **Two steps** count common neighbors. Members of a complex share many.
# - **Three steps** suggest a shared binding surface. If $i$ and $i'$ both bind $j'$, they may look alike, and then $i$ may also bind $j$, another partner of $i'$. The walk is $i, j', i', j$.

# %% tags=["hide-input"]
toy = [tuple(edge) for edge in ["AB", "AC", "BC", "BD", "CD", "DE", "EF", "FG", "GH"]]
letters, network = list("ABCDEFGH"), Network.from_edges(toy)
places = [(0, 0.5), (1, 1), (1, 0), (2, 0.5), (3.2, 0.5), (4.2, 1.1), (5.2, 0.5), (4.2, -0.1)]
fig, ax = plt.subplots(figsize=(6, 2.2))
draw_network(
    network, ax, positions=dict(zip(letters, places, strict=True)), dashed=[("A", "D"), ("E", "H")]
)
show(
    fig,
    "fig-two-and-three-steps",
    caption="Two candidate edges, dashed. A and D have two common neighbors. E and H have none, but a walk of three steps joins them.",
    alt="Eight proteins. A dashed edge completes a clique on A, B, C and D; another closes a square on E, F, G and H.",
)

# %% [markdown]
# A walk through a hub says little, because a hub leads everywhere. So {cite:t}`kovacs2019` divide each three-step walk by the geometric mean of its two inner degrees. Their *path count* is
#
# $$
# \begin{gathered}
# (GTG)_{ij} = \sum_{j', i'} \frac{G_{ij'}\, G_{j'i'}\, G_{i'j}}{\sqrt{d_{j'} d_{i'}}}, \\
# \text{where } T_{ij} = G_{ij} / \sqrt{d_i d_j}.
# \end{gathered}
# $$ (eq-path-count)
#
# It learns nothing and reads no sequence. The one path from E to H passes two proteins of degree 2, so it counts one half.

# %%
G = pd.DataFrame(network.binary.toarray(), letters, letters)
d = G.sum()
T = G / np.sqrt(np.outer(d, d))
counter = PathCount().fit(toy, np.ones(len(toy)))
agree("Paths from E to H", (G @ T @ G).loc["E", "H"], counter.decision_function([("E", "H")]))
claim(
    [(G @ G).loc["A", "D"], (G @ G).loc["E", "H"], (G @ G @ G).loc["E", "H"]] == [2, 0, 1],
    "A and D have two common neighbors, and E and H only one walk of three steps.",
)

# %% [markdown]
# ### An edge is its own evidence
#
# To improve on this count, we would like to compute several such features and learn how to weigh them. It is tempting to compute them once, from the whole training network. That fails. In the toy, three walks of three steps lead from F to G, namely FEFG, FGHG and FGFG, and all three use the edge between F and G.
#
# ```{prf:proposition} An edge is its own evidence
# :label: thm-own-edge
#
# If $i$ and $j$ are neighbors, then exactly $d_i + d_j - 1$ of the three-step walks from $i$ to $j$ use the edge between them.
# ```
#
# ```{prf:proof}
# A walk $i, j', i', j$ uses the edge as its first step if $j' = j$, as its last if $i' = i$, and as its middle step only if both hold. In the first case $i'$ is any of the $d_j$ neighbors of $j$, and in the second $j'$ is any of the $d_i$ neighbors of $i$. The walk $i, j, i, j$ belongs to both cases and has been counted twice.
# ```

# %%
own_walks = []
for a, b in toy:
    without = G.copy()
    without.loc[a, b] = without.loc[b, a] = 0
    own_walks.append((G @ G @ G - without @ without @ without).loc[a, b])
agree("Walks along the edge itself", own_walks, [d[a] + d[b] - 1 for a, b in toy])
claim((G @ G @ G).loc["F", "G"] == 3, "three walks of three steps lead from F to G.")

# %% [markdown]
# So every training positive would carry extra walks that no test positive has, since a test pair's edge is missing from the training network. A classifier would learn to look for them. The remedy is to make training resemble testing. We deal the training positives into ten *inner folds*, and compute each one's features from the network of the other nine. Negatives get their features from the same thinned networks. If hardly a protein is left without a partner there, we remove all the edges of a few, so that the model also meets the case of a newcomer.

# %% [markdown] tags=["question"]
# **Quick question.** Someone skips the inner folds. What will they see?
#
# 1. An excellent fit to the training pairs, and a poorer result on held-out ones.
# 2. A flattering result on the held-out pairs.
# 3. No difference, since the test pairs were never used.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The model relies on walks that only training positives have.
# 2. **No.** That would need the test edges to be in the network. This leak misleads the model, not the test.
# 3. **No.** The test is honest, but the model has learned the wrong thing.
#
# </details>

# %% [markdown]
# ### Six ingredients
#
# `CombinedPredictor` starts from the path count and adds what that count cannot see.
#
# 1. **Paths,** the count of {eq}`eq-path-count`.
# 2. **Degrees:** the lesser, the greater, and how many of the two are 0. A protein without a known partner has no walks, but that is no evidence against it.
# 3. **Triangles,** the mark of a complex: the common neighbors, each divided by its degree, and, summed over the two proteins, roughly the share of a protein's pairs of partners that bind each other.
# 4. **Walks** of four to eight steps, for pairs too far apart to have a path.
# 5. **Relatives,** which lend their partners. $R_{ii'}$ is positive if $i'$ is among the ten proteins that share the most five-letter words with $i$, well beyond chance, and each row of $R$ sums to less than 1. Then $(RG)_{ij}$ asks whether a relative of $i$ binds $j$, and $(RGR^\top)_{ij}$ whether it binds a relative of $j$. This is PIPE2's idea, with whole proteins in place of windows. The long walks may now step between relatives too: their matrix $\tilde T$ is made from $G + R + R^\top$ as $T$ is from $G$.
# 6. **Likeness.** Let $\phi_i$ be a vector of simple measurements of a sequence, which we describe below, here scaled to length 1. Adding the partners' vectors, divided by $d_i + 1$, gives $\bar\phi_i$, a picture of the protein and its circle.
#
# In formulas, the features that depend on the pair as a whole are
#
# $$
# \begin{aligned}
# \text{paths: } & (GTG)_{ij}, \\
# \text{triangles: } & \textstyle\sum_{i'} G_{ii'} G_{i'j} / d_{i'}, \\
# \text{walks: } & (\tilde T^4 + \dots + \tilde T^8)_{ij}, \\
# \text{relatives: } & (RG + GR^\top \\
# & \quad + RGR^\top)_{ij}, \\
# \text{likeness: } & \bar\phi_i^\top \bar\phi_j.
# \end{aligned}
# $$ (eq-walk-features)
#
# The tenth path adds less than the first, so each feature is divided by its mean size and passed through $\operatorname{arsinh}$, which is linear near 0 and logarithmic beyond. And one path means more between two loners than between two hubs, so a logistic regression weighs the nine features together with all their products. It learns from 30 negatives for each positive, and draws random ones itself if it is given fewer.
#
# We chose all this on subsets of the human data. The test takes 1,800 proteins of the unfiltered yeast data at random, drops those left with no partner, and cross-validates on all their pairs, for three such draws. To see what the sequences add, we also run the model on the *network alone*, with the first four ingredients.

# %%
NETWORK = ["paths", "degrees", "triangles", "walks"]

protein_sets, rows = [], []
for seed in range(SEED, SEED + 3):
    drawn = np.random.default_rng(seed).choice(np.unique(dip.pairs), 1800, replace=False)
    positives = among(dip.pairs, drawn)
    sequences = {name: dip.sequences[name] for name in np.unique(positives)}
    protein_sets.append((positives, sequences))
    models = {
        "Degree baseline": DegreeBaseline(),
        "M1": SignatureProduct(dip.sequences),
        "M4 (PIPE2)": PIPE2(dip.sequences),
        "PathCount": PathCount(),
        "Network alone": CombinedPredictor(sequences, ingredients=NETWORK),
        "CombinedPredictor": CombinedPredictor(sequences),
    }
    for name, model in models.items():
        result = cross_validate_population(model, positives, seed=SEED)
        rows.append({"Model": name} | summarize(result))
combined = pd.DataFrame(rows).groupby("Model", sort=False).mean()

# %% tags=["hide-input"]
sizes = [len(sequences) for _, sequences in protein_sets]
table(
    combined,
    "tab-combined",
    caption=f"All pairs of three sets of {min(sizes):,} to {max(sizes):,} yeast proteins, ten folds each; means over the sets.",
    formats=FORMATS,
)
precision = combined["Average precision"]
claim(
    precision["PathCount"] > 3 * max(precision["M4 (PIPE2)"], precision["M1"]),
    "at the top of the list the path count is far ahead of M1 and PIPE2.",
)
claim(
    precision["M4 (PIPE2)"] < yeast["Average precision"]["M4"] < precision["PathCount"] / 3,
    "PIPE2 does better on the filtered set, but stays far below the path count.",
)
full, alone = combined.loc["CombinedPredictor"], combined.loc["Network alone"]
claim(combined.AUC["PathCount"] < 0.8 and full.AUC >= 0.92, "the gain in AUC is large.")
claim(
    full["Average precision"] >= max(0.25, 20 * precision["M1"]),
    "the average precision is over a quarter, and over twenty times M1's.",
)
claim(
    alone["Average precision"] > 0.9 * full["Average precision"]
    and abs(full["Top 1,000"] - alone["Top 1,000"]) < 0.02,
    "the network alone gives nearly the same top of the list.",
)
claim(full.AUC > alone.AUC + 0.01, "the sequences raise the AUC.")
claim(
    1.15 < precision["CombinedPredictor"] / precision["PathCount"] < 1.7,
    "learning improves on the path count, but by less than the count gains over PIPE2.",
)
headline(
    "How well can the gaps in a known network be filled?",
    f"Among all pairs within large sets of yeast proteins, `CombinedPredictor` has an average precision of {precision['CombinedPredictor']:.2f}, an untrained count of paths {precision['PathCount']:.2f}, and PIPE2 {precision['M4 (PIPE2)']:.2f}.",
)

# %% [markdown]
# At the top of the list, the large step in {numref}`tab-combined` is the one that needs no learning: the path count is far ahead of M1 and PIPE2. (PIPE2 did better on the filtered set, but not nearly enough to change that.) Our model's average precision is over a quarter, and over twenty times M1's. Yet it does no better than the count in the first hundred places, and its gain comes further down. It is large in AUC, where the count is no better than M1 or PIPE2, since it cannot rank the pairs that have no path. The network alone gives nearly the same top of the list, and the sequences raise the AUC.
#
# Which ingredients matter? We hide a tenth of each set's pairs and add them one at a time. Here and below, the 95% intervals come from {ref}`resampling proteins <audit-intervals>`, since pairs that share a protein succeed or fail together.

# %%
INGREDIENTS = ["paths", "degrees", "triangles", "walks", "relatives", "likeness"]

tests = []
for positives, sequences in protein_sets:
    hidden = positives.sample(frac=0.1, random_state=SEED)
    known, a_tenth = positives.drop(hidden.index), len(sequences) ** 2 // 20
    test = with_labels(hidden, sample_negatives(positives, "random", size=a_tenth, seed=SEED))
    test["linked"] = test[["a", "b"]].isin(set(np.unique(known))).all(axis=1)
    for count, name in enumerate(INGREDIENTS, 1):
        model = CombinedPredictor(sequences, ingredients=INGREDIENTS[:count])
        test[name] = model.fit(known, np.ones(len(known))).decision_function(test)
    tests.append(test)
test = pd.concat(tests)
steps = pair_intervals(test, test.label, dict(test[INGREDIENTS]), draws=200, seed=SEED)

# %% tags=["hide-input"]
gains = {b: steps.difference(b, a) for a, b in zip(INGREDIENTS, INGREDIENTS[1:], strict=False)}
added = pd.DataFrame(
    {
        "Average precision": [steps.estimate(n, "average_precision").value for n in INGREDIENTS],
        "AUC": [steps.estimate(name).value for name in INGREDIENTS],
        "Gain in AUC": ["–", *(f"{gain:.3f}".replace("-", "−") for gain in gains.values())],
    },
    index=[INGREDIENTS[0], *(f"+ {name}" for name in gains)],
)
table(
    added,
    "tab-combined-ingredients",
    caption=f"What each ingredient adds to those above it, on one tenth of each yeast set: {test.label.sum():,} positives among {len(test):,} pairs.",
)
claim(
    [(gain.low > 0) == (name != "walks") for name, gain in gains.items()],
    "every ingredient but the long walks raises the AUC beyond its noise.",
)
claim(
    added["Average precision"]["+ triangles"] > 0.9 * added["Average precision"].iloc[-1],
    "paths, degrees and triangles give nearly all of the average precision.",
)
linked = test[test.linked]
auc_all, auc_linked = added.AUC.iloc[-1], roc_auc_score(linked.label, linked[INGREDIENTS[-1]])
claim(abs(auc_all - auc_linked) < 0.02, "the result does not rest on proteins without a partner.")

# %% [markdown]
# Paths, degrees and triangles give nearly all of the average precision, and so settle the top of the list ({numref}`tab-combined-ingredients`). The sequences help mostly further down, where short walks have nothing to say, and so they show in the AUC. Long walks on the network alone add no more than their noise here. They stay because they helped in development, on the human data, the more so with steps between relatives.
#
# :::{dropdown} Is there a leak? And how often did we look at the yeast data?
# The protocol has a small leak. A protein is in the set only because it has a partner. If it has none in the training folds, its partner must be in the test fold, and the inner folds teach the model to bet on that. But the AUC is {eval}`f"{auc_all:.3f}"` on all pairs, and {eval}`f"{auc_linked:.3f}"` on those whose proteins both keep a training partner. So the result does not rest on that bet.
#
# Every choice was made on the human data, but this is not the first model that we have scored on these yeast sets. One with more features came before it, and so did this one without the steps between relatives. Take the third decimal with that in mind.
# :::
#
# All of this rests on the proteins' having been studied before, which brings us to the second question.
#
# ## How new is a test pair?
#
# Cross-validation assumes that test examples are new. A pair can be new while both of its proteins are familiar. Let $V$ be the set of proteins that occur in any training pair, positive or negative. {cite:t}`park2012` sort the test pairs $(i, j)$ into three classes:
#
# $$
# \begin{aligned}
# \text{C1}&: \ i \in V \text{ and } j \in V, \\
# \text{C2}&: \ \text{exactly one is in } V, \\
# \text{C3}&: \ i \notin V \text{ and } j \notin V.
# \end{aligned}
# $$ (eq-pair-class)
#
# C1 is the task of filling gaps in a known network. C2 is that of finding partners for a new protein among familiar ones. C3 is that of mapping an unexplored part of the *proteome*, the set of all an organism's proteins. Let us classify some pairs of the toy network by hand, with the first six edges as the training set.

# %%
toy_train, toy_test = toy[:6], [("A", "D"), ("E", "F"), ("E", "H"), ("G", "H")]
seen = {protein for pair in toy_train for protein in pair}
by_hand = [f"C{1 + (a not in seen) + (b not in seen)}" for a, b in toy_test]
print("By hand:", *by_hand)
print("Library:", *pair_classes(toy_train, toy_test))
assert by_hand == pair_classes(toy_train, toy_test).tolist() == ["C1", "C2", "C2", "C3"]

# %% [markdown]
# Which classes does ordinary cross-validation test? We take the unfiltered yeast data, add as many random negatives, and split the rows at random.


# %%
def labeled(positives, method):
    return with_labels(positives, sample_negatives(positives, method, seed=SEED))


pairs = labeled(dip.pairs, "random")
folds = KFold(10, shuffle=True, random_state=SEED).split(pairs)
classes = [pair_classes(pairs.iloc[train], pairs.iloc[test]) for train, test in folds]
share_c1 = np.mean(np.concatenate(classes) == "C1")
covered = len(dip.sequences) / 6000  # yeast has about 6,000 proteins
print(f"C1 among the test pairs: {share_c1:.1%}. Among all pairs of yeast: {covered**2:.0%}.")
claim(share_c1 > 0.99 and covered**2 < 0.2, "nearly all test pairs are C1, and few real ones are.")

# %% [markdown]
# Nearly all of its test pairs are C1, and few of the pairs that we would like to predict are. If the training set covers half of a proteome, a random pair is C1 only a quarter of the time.
#
# To test the other classes we must deal *proteins* into folds ({numref}`fig-pair-classes`). A split trains on the pairs that touch no protein of one fold. Pairs with one protein in that fold form the C2 test, and pairs with two form the C3 test. `PairClassSplit` is a scikit-learn splitter that does this.

# %% tags=["hide-input"]
grid = np.array(list(combinations(range(1, 13), 2)))
n_new = (grid > 8).sum(axis=1)
is_c1 = (n_new == 0) & (np.random.default_rng(SEED).random(len(grid)) < 0.25)
fig, ax = plt.subplots(figsize=(5, 3.4))
for chosen, marker, color, label in [
    ((n_new == 0) & ~is_c1, "o", GRAY, "training"),
    (is_c1, "D", BLUE, "C1 test"),
    (n_new == 1, "s", ORANGE, "C2 test"),
    (n_new == 2, "^", RED, "C3 test"),
]:
    ax.scatter(*grid[chosen].T, s=45, marker=marker, color=color, label=label)
ax.set(xlabel="One protein", ylabel="The other protein", xticks=[1, 4, 8, 11], yticks=[2, 5, 9, 12])
ax.legend(loc="lower right")
show(
    fig,
    "fig-pair-classes",
    caption="All pairs of twelve proteins, of which 9 to 12 are held out. A C3 test is small: it has only the pairs among the held-out proteins.",
    alt="A triangle of points. The C1 pairs are scattered among the training pairs, the C2 pairs form a rectangle, and the C3 pairs a small triangle in the corner.",
)

# %% [markdown]
# A new name is not always a new protein. Yeast keeps many pairs of duplicated genes, and a model that has trained on one copy has in effect seen the other. Given sequences, the splitter links proteins that are at least 40% identical, and deals whole *families* into folds. A family holds every protein that a chain of such links can reach. Chains must count because similarity is not transitive: if $A$ resembles $B$ and $B$ resembles $C$, then parting $A$ from $C$ must part one of them from $B$.

# %%
splitters = {name: PairClassSplit(name, seed=SEED) for name in ("C1", "C2", "C3")}
splitters["C3, by family"] = PairClassSplit("C3", sequences=dip.sequences, seed=SEED)
splits = {title: list(splitter.split(pairs)) for title, splitter in splitters.items()}
models = earlier_methods(dip.sequences)
fold_aucs = pd.DataFrame(
    {
        title: {
            name: cross_val_score(models[name], pairs, pairs.label, cv=cv, scoring="roc_auc")
            for name in ("Degree baseline", "M1", "M2", "M3")
        }
        for title, cv in splits.items()
    }
)

# %% tags=["hide-input"]
table(
    fold_aucs.map(lambda aucs: f"{aucs.mean():.2f} ± {aucs.std(ddof=1):.2f}"),
    "tab-pair-classes",
    caption="AUC by class of test pair, on the unfiltered yeast data with random negatives: mean and standard deviation over five splits.",
)
by_class = fold_aucs.map(np.mean)
claim((by_class.C1 > by_class.C2) & (by_class.C2 > by_class.C3), "every method falls twice.")
agree("The baseline's AUC in C3", fold_aucs.C3["Degree baseline"], 0.5)
claim(by_class.C3[1:] > 0.5, "the SVMs keep something in C3.")
claim((by_class.C3 - by_class["C3, by family"]).abs() < 0.06, "families change little here.")

similar = similar_pairs(dip.sequences)


def with_a_relative(train, test):
    """The share of test proteins that have a similar protein in training."""
    trained, tested = (set(np.unique(pairs.iloc[rows, :2])) for rows in (train, test))
    near = {*similar.a[similar.b.isin(trained)], *similar.b[similar.a.isin(trained)]}
    return len(tested & near) / len(tested)


exposed = {
    title: np.mean([with_a_relative(*s) for s in splits[title]]) for title in list(splits)[2:]
}
claim(exposed["C3, by family"] == 0, "by family, no test protein has a similar one in training.")

# %% [markdown]
# Every method loses ground from C1 to C2, and again from C2 to C3 ({numref}`tab-pair-classes`). The degree baseline shows why. It can use what it remembers of two proteins, of one, or of none, and in C3 it gives every pair the same score. What the SVMs keep in C3 is what they have learned about sequences.
#
# :::{dropdown} Do the families matter here?
# In the plain C3 splits, {eval}`f"{exposed['C3']:.0%}"` of the test proteins have a similar protein in training, and in the splits by family none has. That moves the AUC about as much as the choice of split does. It need not be so on a set with more redundancy, and we know it only because we checked.
# :::
#
# ### Does the authors' own split agree?
#
# Park and Marcotte published 40 splits for each species and each way of sampling. We have one of them, for yeast with balanced training negatives. We fit each model once and score the three test sets. The table includes `SequencePredictor`, which we build below, and one more baseline, the *hubs*: the number of training positives that hold either protein.

# %% tags=["hide-input"]
train, sequences = fetch_park2012("train")
published = {part: fetch_park2012(part).pairs for part in ("c1", "c2", "c3")}
used = np.unique(pd.concat([train, *published.values()])[["a", "b"]])
sequences = {name: sequences[name] for name in used}

models = earlier_methods(sequences)
del models["M4"]
models["CombinedPredictor"] = CombinedPredictor(sequences)
models["SequencePredictor"] = SequencePredictor(sequences)
fitted = {name: model.fit(train, train.label) for name, model in models.items()}
known = train[train.label == 1]
fitted["Hubs"] = DegreeBaseline().fit(known, known.label)

authors = pd.DataFrame(index=list(fitted))
for part, test in published.items():
    claim(pair_classes(train, test) == part.upper(), "the published classes are ours.")
    authors[part.upper()] = [
        roc_auc_score(test.label, model.decision_function(test)) for model in fitted.values()
    ]
table(
    authors,
    "tab-published-split",
    caption=f"AUC on one published yeast split, with {len(train):,} training pairs and {min(map(len, published.values())):,} to {max(map(len, published.values())):,} test pairs in each class.",
    formats="{:.2f}",
)
c3_positives = published["c3"].query("label == 1")
c3_hub = int(pd.concat([c3_positives.a, c3_positives.b]).value_counts().max())
learners = authors.drop(["Degree baseline", "Hubs"])
claim((learners.C1 > learners.C2) & (learners.C2 > learners.C3), "the classes keep their order.")
claim(
    (authors.C1 - authors.C3).idxmax() == authors.C1.idxmax() == "CombinedPredictor",
    "the model that does best in C1 falls furthest.",
)
claim(authors.C3.idxmax() == "SequencePredictor", "another model leads in C3.")
claim(
    (authors.loc["Degree baseline"] == 0.5).all() and authors.C1["Hubs"] > 0.75,
    "the degree baseline is at chance, and the hubs are far above it in C1.",
)
claim(authors.C3[["M1", "M2", "M3"]] < 0.6, "in C3 no SVM is far above chance.")
claim(authors.C3["M2"] < 0.45, "M2 is well below one half in C3.")
claim(c3_hub > len(c3_positives) / 5, "a single protein occurs in many of the C3 positives.")

# %% [markdown]
# For every model that reads sequences, the classes keep their order in {numref}`tab-published-split`, and the model that does best in C1 falls furthest. In C3 no SVM is far above chance, and another model leads. One number for "the" performance of a pair predictor means nothing until we know the class.
#
# :::{dropdown} Two oddities in this table
# The degree baseline scores exactly one half, since balanced training leaves no protein with a surplus. Yet the hubs do well in C1, so the *test* negatives are not balanced, just as the authors advised in 2011.
#
# M2's C3 result lies well below one half, which would be astonishing for so many independent pairs. They are not independent: a single protein occurs in {eval}`c3_hub` of the {eval}`len(c3_positives)` positives. In a C3 test, the sample size that counts is closer to the number of proteins than to the number of pairs.
# :::
#
# ## Which negatives should a test use?
#
# {cite:t}`bernett2024` built a human benchmark in which every test pair is C3. They divided the proteome into three blocks, for training, validation and testing, with as little sequence similarity between them as they could, and removed sequences that were over 40% identical. They also drew the negatives, test negatives included, so that each protein is expected to occur in as many negatives as positives. Such *degree-matched* negatives are, up to chance, a balanced test set, which {ref}`Chapter 12 <chapter-12>` showed to be a biased sample of the population. Who is right?
#
# We can settle it by asking what each test rewards. Draw a test positive at random and write its proteins in random order. Let $\pi_+(i, j)$ be the probability of getting $(i, j)$, and let $\pi_-(i, j)$ be the same for a test negative.
#
# ```{prf:proposition} The score that a test rewards
# :label: thm-best-score
#
# No score has a higher AUC than $\ln \left[ \pi_+(i, j) / \pi_-(i, j) \right]$.
# ```
#
# ```{prf:proof}
# The AUC is the probability that a random positive outscores a random negative, with ties counting half. When both draws give the same pair, they tie under any score. So take two different pairs $t$ and $t'$. If the score puts $t$ above $t'$, they contribute $\pi_+(t)\,\pi_-(t')$ to this probability. If it puts $t'$ above $t$, they contribute $\pi_+(t')\,\pi_-(t)$, and if it ties them, the mean of the two. The first is the larger exactly when $t$ has the larger ratio $\pi_+/\pi_-$. So ranking by that ratio, or by its logarithm, collects the larger contribution from every $t$ and $t'$ at once.
# ```
#
# Let us take this ratio apart. Protein $i$'s share of all edge ends is $\sum_j \pi_+(i, j)$, which is proportional to its degree. We call $\ln d_i$ its *popularity*, and define the *match* $\mu_{ij}$ as whatever the two degrees leave unexplained:
#
# $$
# \ln \pi_+(i, j) = \ln d_i + \ln d_j + \mu_{ij}.
# $$ (eq-popularity-and-match)
#
# The two play the parts of Chapter 12's propensity and affinity. In a large, sparse network we may ignore the few pairs that a sampler must skip. A negative's two ends are then independent. So for random negatives $\pi_-$ is a constant, and for degree-matched ones it is proportional to $d_i d_j$. Subtracting $\ln \pi_-$ gives the best scores, up to a constant:
#
# $$
# \begin{aligned}
# \text{random:} \quad & \ln d_i + \ln d_j + \mu_{ij}, \\
# \text{matched:} \quad & \mu_{ij}.
# \end{aligned}
# $$ (eq-best-scores)
#
# Holding out proteins stops a model from *remembering* a protein's popularity, but not from *guessing* it from the sequence. Only the choice of negatives removes the reward for that. We can watch this on C3 splits of the yeast data, with an oracle that is told each protein's degree among the test positives and nothing else, and with M1 trained on each kind of negative.

# %%
rows = []
family_splits = PairClassSplit("C3", 3, sequences=dip.sequences, seed=SEED).split(dip.pairs)
family_splits = [(dip.pairs.iloc[train], dip.pairs.iloc[test]) for train, test in family_splits]
for known, hidden in family_splits:
    models = {"Oracle of degrees": DegreeBaseline().fit(hidden, np.ones(len(hidden)))}
    for method in ("random", "balanced"):
        train = labeled(known, method)
        models[f"M1, {method} training"] = SignatureProduct(dip.sequences).fit(train, train.label)
    for method in ("random", "balanced"):
        test = labeled(hidden, method)
        for name, model in models.items():
            auc = roc_auc_score(test.label, model.decision_function(test))
            rows.append((name, f"{method.capitalize()} test", auc))
aucs = pd.DataFrame(rows, columns=["Model", "Test", "AUC"])
rewards = aucs.pivot_table("AUC", index="Model", columns="Test", sort=False)

# %% tags=["hide-input"]
table(
    rewards,
    "tab-test-negatives",
    caption="Mean AUC over three C3 splits by family. The positives are the same in both columns; only the negatives differ.",
    formats="{:.2f}",
)
oracle, on_random, on_balanced = rewards.to_numpy()
claim(oracle[0] > on_random[0] + 0.1, "the oracle wins against random negatives.")
claim(abs(oracle[1] - 0.5) < 0.03, "the oracle is at chance against balanced negatives.")
claim(np.abs(on_random - on_balanced) < 0.05, "the two versions of M1 differ little.")
claim(
    on_random[0] > on_balanced[0] and on_balanced[1] > on_random[1],
    "each version leads in the test that resembles its training.",
)

# %% [markdown]
# The oracle knows nothing about who binds whom. It wins the first column of {numref}`tab-test-negatives` easily and is at chance in the second. So both sides are right, about different questions.
#
# - **Random negatives** ask how well a model ranks the pairs of a proteome. Knowing which proteins have many partners is a legitimate part of that. Use them, or the whole population, to forecast what a screen will yield.
# - **Matched negatives** ask whether a model knows which partners suit a protein, beyond how many it has. Use them to support a claim that a model has learned something about binding, especially as recorded degrees partly reflect how much a protein has been studied.
#
# The error is to measure one and report it as the other. An AUC on matched negatives does not estimate the population's, and {eq}`eq-precision-correction` cannot convert its precision.
#
# :::{dropdown} What about the training negatives, and the leak of Chapter 12?
# {prf:ref}`thm-best-score` is about tests. Training on the logistic loss aims at the same log ratio, for the training pairs. An SVM's hinge loss aims only at its sign, so {eq}`eq-best-scores` does not say how M1 will rank pairs. Here its two versions differ little, though each leads in the test that resembles its training.
#
# Balancing before splitting can drive the AUC below one half. That needs proteins shared between training and test, and Bernett and colleagues have none.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** A model has an AUC of 0.75 on C3 pairs with random negatives. Has it learned which proteins suit each other?
#
# 1. Yes, since it has seen none of the test proteins.
# 2. Not necessarily: it may only guess how many partners each protein has.
# 3. No, since C3 pairs cannot be predicted.
#
# <details><summary>Answers</summary>
#
# 1. **No.** That rules out remembering a degree, but not guessing one.
# 2. **Yes.** The oracle of degrees scores about that much. Matched negatives would tell.
# 3. **No.** They are hard, but the next section does better than chance even with matched negatives.
#
# </details>

# %% [markdown]
# ## Where in the network does a sequence belong?
#
# A new protein has no walks. Without a structure we also have little hope of recognizing a binding site. But partners must meet, and a sequence says a good deal about where a protein lives and what kind it is. A hydrophobic, or oily, stretch at the start often sends it out of the cell, and one further on anchors it in a membrane. Proteins bound for the mitochondria, which supply a cell's energy, often begin with many positive charges and hardly a negative one. Many proteins of the nucleus have long, floppy regions.
#
# `SequencePredictor` describes protein $i$ by a vector $\phi_i$ of some 130 such measurements, in four blocks of equal variance: its composition, the range of 14 properties in sliding windows, its oily and floppy stretches, and its ends. It then learns the two terms of {eq}`eq-popularity-and-match`, in three steps.
#
# **Step 1: give each training protein a position.** Write $T$ by its eigenvalues $\nu_r$ and unit eigenvectors $e_r$, as $T_{ij} = \sum_r \nu_r\, e_{ri}\, e_{rj}$. The terms with the largest $|\nu_r|$ hold the network's broad pattern, and the rest are mostly noise. We keep up to 100. Protein $i$'s row of $T$ has the coordinate $\nu_r e_{ri}$ along $e_r$. We set the sign of $\nu_r$ aside until Step 3, scale the coordinates to length 1, and call the result the protein's *position*:
#
# $$
# x_{ir} \propto |\nu_r|\, e_{ri}.
# $$ (eq-positions)
#
# Along an axis with $\nu_r > 0$, like binds like. Along one with $\nu_r < 0$, opposites bind, as a lock does a key. For this step we add half the mean degree to every degree in $T$. Otherwise each isolated edge would have $\nu = 1$, the largest possible, and take an axis for itself.
#
# Beside the position we write one more number, $x_{i0} = \ln \frac{d_i + 1}{c_i + 1}$, where $c_i$ counts the protein's training negatives. This is its popularity as far as these negatives reward it: nearly $\ln d_i$ plus a constant if they are random, and nearly 0 if they are matched. From every coordinate we subtract its mean.
#
# **Step 2: predict the position from the description.** This is *kernel ridge regression*. It treats one coordinate at a time, so in this step $x_i$ is a single number, and $x$ the vector of these numbers over the training proteins. With the kernel $k_{ij} = \exp(-\lVert \phi_i - \phi_j \rVert / 2)$, the prediction for any protein $i$ is $\hat x_i = \sum_j k_{ij} w_j$, summed over the training proteins. The weights minimize $\sum_i (x_i - \hat x_i)^2 / \eta_i + w^\top k w$, an error plus a penalty. Here $k$ is the kernel's matrix on the training proteins, and $\eta_i > 0$ says how loosely protein $i$ is fitted. The gradient by $w$ is $2k\,[w - \eta^{-1}(x - kw)]$, where $\eta$ is the diagonal matrix of the $\eta_i$. That vanishes when $x - kw = \eta w$, so
#
# $$
# w = M^{-1} x, \quad M = k + \eta.
# $$ (eq-kernel-ridge)
#
# A position that rests on few partners is noisy, so it gets a larger $\eta_i$: a quarter of $1 + \bar d / (2 d_i + 2)$, with $\bar d$ the mean degree.
#
# **Step 3: score a pair.** Scale each predicted position to length 1 again. The match is their inner product, with each axis counted by its sign, as it is in $T_{ij}$. A logistic regression on the training pairs then finds three numbers $\beta$, which turn popularity and match into the log-odds $f$:
#
# $$
# \begin{aligned}
# \hat\mu_{ij} &= \textstyle\sum_{r \ge 1} \operatorname{sign}(\nu_r)\, \hat x_{ir}\, \hat x_{jr}, \\
# f(i, j) &= \beta_0 + \beta_1 (\hat x_{i0} + \hat x_{j0}) \\
# &\quad + \beta_2\, \hat\mu_{ij}.
# \end{aligned}
# $$ (eq-embedding-score)
#
# Here the trap of the inner folds returns. A training protein's $\hat x_i$ has seen its own $x_i$, so it is better than a new protein's will be, and the regression would trust it too much. We need the prediction made without protein $i$, and it costs nothing.
#
# ```{prf:proposition} Leaving one protein out
# :label: thm-ridge-left-out
#
# Fitted without protein $i$, the regression predicts $x_i - w_i / (M^{-1})_{ii}$ for it.
# ```
#
# ```{prf:proof}
# Call that prediction $x'_i$. Put protein $i$ back, with the target $x'_i$ in place of $x_i$. The old weights, with 0 for protein $i$, still solve $x - kw = \eta w$: the other rows are unchanged, and row $i$ reads $x'_i - x'_i = 0$. So with this target, protein $i$ has the weight 0. By {eq}`eq-kernel-ridge`, changing one target by $x'_i - x_i$ changes $w_i$ by $(M^{-1})_{ii} (x'_i - x_i)$. So $w_i + (M^{-1})_{ii} (x'_i - x_i) = 0$.
# ```
#
# We do the steps by hand for the toy network, with one made-up measurement for each protein, and two new proteins, X and Y. So small a network gets two axes.

# %%
measured = pd.DataFrame(
    {"oil": [0.0, 0.1, 0.2, 0.4, 0.7, 0.9, 1.2, 1.0, 0.15, 1.1]}, [*letters, "X", "Y"]
)
train = with_labels(toy, [tuple(pair) for pair in ["AE", "AG", "BF", "BH", "CG", "DH"]])

extra = d.mean() / 2
nu, e = np.linalg.eigh(G / np.sqrt(np.outer(d + extra, d + extra)))
kept = np.argsort(-np.abs(nu))[:2]
x = e[:, kept] * np.abs(nu[kept])
x /= np.linalg.norm(x, axis=1, keepdims=True)
x -= x.mean(axis=0)

phi = measured.oil.to_numpy() / measured.oil[letters].std(ddof=0)
k = np.exp(-np.abs(phi[:, None] - phi[:8]) / 2)  # all ten proteins by the eight of training
M = k[:8] + np.diag((1 + extra / (d + 1)) / 4)
w = np.linalg.solve(M, x)
x_hat = k @ w / np.linalg.norm(k @ w, axis=1, keepdims=True)
match = x_hat[0] * x_hat[8:] @ np.sign(nu[kept])

model = SequencePredictor(features=measured).fit(train, train.label)
library = model.terms([("A", "X"), ("A", "Y")])["match"]
agree("Match of A with X", match[0], library[0], tolerance=1e-6)
agree("Match of A with Y", match[1], library[1], tolerance=1e-6)
refitted = k[0, 1:] @ np.linalg.solve(M[1:, 1:], x[1:])
agree("A's position when left out", x[0] - w[0] / np.linalg.inv(M)[0, 0], refitted)

# %% [markdown]
# X resembles A's partners and matches A. Y resembles the far end of the network and does not.
#
# One safeguard remains. A model has no grounds for an opinion on input unlike anything it has seen. Let $\delta_i$ be the distance of a protein's measurements from the training mean, in units of the radius that holds 99% of the training proteins. Its *familiarity* $\omega_i$ is $2 - \delta_i$, held between 0 and 1. With $f_0$ the log-odds of the training labels, the reported score is
#
# $$
# f_0 + \omega_i\, \omega_j\, [\, f(i, j) - f_0 \,].
# $$ (eq-familiarity)
#
# `CombinedPredictor` does the same for a protein without a known partner.
#
# ### Which partners for one new protein?
#
# This is the biologist's second question, and it is a C2 task. We take a fifth of the yeast proteins out, by family, and fit on the rest. Each one then arrives with its sequence alone, and we rank all the known proteins as its partners. The baseline to beat gives every newcomer the same list: the hubs, in order of degree.

# %%
known_rows, _ = next(PairClassSplit("C2", sequences=dip.sequences, seed=SEED).split(pairs))
old = np.unique(pairs.iloc[known_rows, :2])
train = labeled(among(dip.pairs, old), "random")
old_sequences = {name: dip.sequences[name] for name in old}

edges = pd.concat([dip.pairs, dip.pairs.rename(columns={"a": "b", "b": "a"})])
edges = edges[~edges.a.isin(old) & edges.b.isin(old)]
truth = pd.crosstab(edges.a, edges.b).reindex(columns=old, fill_value=0)  # new by old
queries = truth.stack().index.to_frame()
new_sequences = {name: dip.sequences[name] for name in truth.index}

known = train[train.label == 1]
lists = {"Hubs": DegreeBaseline().fit(known, known.label).decision_function(queries)}
for make in (SequencePredictor, CombinedPredictor):
    model = make(old_sequences).fit(train, train.label)
    lists[make.__name__] = model.decision_function(queries, sequences=new_sequences)
    peptide = model.decision_function([("tiny", name) for name in old], sequences={"tiny": "MKV"})
    print(f"{make.__name__}: the peptide MKV gets log-odds of at most {np.abs(peptide).max():.1f}")

# %% tags=["hide-input"]
is_partner, per_protein, rows = truth.to_numpy() == 1, {}, {}
for name, score in lists.items():
    ranks = pd.DataFrame(score.reshape(truth.shape)).rank(axis=1, ascending=False).to_numpy()
    per_protein[name] = 1 - (ranks * is_partner).sum(axis=1) / is_partner.sum(axis=1) / len(old)
    gain = bootstrap(np.mean, per_protein[name] - per_protein["Hubs"], seed=SEED)
    rows[name] = {
        "A partner in the top 20": (is_partner & (ranks <= 20)).any(axis=1).mean(),
        "Proteins below a partner": per_protein[name].mean(),
        "Gain over the hubs": gain,
    }
partners = pd.DataFrame(rows.values(), index=list(rows))
gain = partners.pop("Gain over the hubs")
table(
    partners.assign(**{"Gain over the hubs": ["–", *(f"{g:+.1%}" for g in gain[1:])]}),
    "tab-new-protein",
    caption=f"Lists of {len(old):,} known yeast proteins, for each of {len(truth):,} new ones. The second column is the share of the list that a true partner outranks, averaged over the new proteins; its gain has a 95% interval from resampling them.",
    formats="{:.1%}",
)
claim([g.low > 0 for g in gain[1:]], "both models rank partners higher than the hubs do.")
claim(
    abs(partners.iloc[1, 0] - partners.iloc[0, 0])
    < 0.03
    < partners.iloc[2, 0] - partners.iloc[0, 0],
    "in the first twenty, only CombinedPredictor is ahead of the hubs.",
)
claim(partners.iloc[:, 0] < 0.5, "most new proteins have no partner among their first twenty.")

# %% [markdown]
# The safeguard works: a made-up chain of three residues, MKV, gets the log-odds $f_0$, which is 0 here, with every partner.
#
# The hubs are a strong baseline ({numref}`tab-new-protein`). Both models rank the true partners higher, but in the first twenty places only `CombinedPredictor`, which can borrow a distant relative's partners, is well ahead of them. Even so, most new proteins have no partner among their first twenty. Such a list is a place to start looking.
#
# ### How far does sequence alone go?
#
# Bernett's benchmark is the hardest test in this book: no familiar protein, hardly a close relative, and little reward for popularity. We developed the model by fitting on its training block and scoring its validation block, and fixed the settings before we scored the test block. The simplest rival learns nothing from any pair. It scores plain likeness: the cosine of the angle between $\phi_i$ and $\phi_j$.

# %%
blocks = {part: fetch_bernett(part) for part in ("train", "validation", "test")}
sequences = {name: text for block in blocks.values() for name, text in block.sequences.items()}
train, validation = blocks["train"].pairs, blocks["validation"].pairs
predictor = SequencePredictor(sequences).fit(train, train.label)


def ingredients(model, pairs):
    """The scores of the simple rule, of each term alone, and of the whole model."""
    ends, names = pd.factorize(pairs[["a", "b"]].to_numpy().ravel())
    phi = model.describe(names)
    phi /= np.linalg.norm(phi, axis=1, keepdims=True)
    terms = model.terms(pairs)
    return {
        "Cosine of descriptions": (phi[ends[::2]] * phi[ends[1::2]]).sum(axis=1),
        "Popularity alone": terms["popularity"],
        "Match alone": terms["match"],
        "SequencePredictor": model.decision_function(pairs),
    }


def aucs_of(model, pairs):
    return {name: roc_auc_score(pairs.label, s) for name, s in ingredients(model, pairs).items()}


on_yeast = []
for known, hidden in family_splits:
    rows = labeled(known, "random")
    model = SequencePredictor(dip.sequences).fit(rows, rows.label)
    on_yeast.append(aucs_of(model, labeled(hidden, "random")))

# %% tags=["hide-input"]
parts = pd.DataFrame(
    {
        "Yeast, random": pd.DataFrame(on_yeast).mean(),
        "Human, matched": aucs_of(predictor, validation),
    }
)
table(
    parts,
    "tab-sequence-ingredients",
    caption="AUC of each ingredient on unseen proteins: on the yeast splits by family, with random negatives, and on Bernett's validation block, with matched ones.",
)
on_yeast, on_human = parts.iloc[:, 0], parts.iloc[:, 1]
claim(
    on_yeast["Popularity alone"] > 0.53 and abs(on_human["Popularity alone"] - 0.5) < 0.02,
    "popularity is worth something against random negatives, and next to nothing against matched ones.",
)
claim(
    on_human["Match alone"] > on_human["Cosine of descriptions"] + 0.02,
    "on the human data the learned match beats plain likeness.",
)

# %% [markdown]
# {numref}`tab-sequence-ingredients` bears out {eq}`eq-best-scores`. Guessed popularity is worth something against random negatives, and next to nothing against matched ones. There the learned match does all the work, and it beats plain likeness.
#
# Now the test block. TUnA {cite:p}`ko2024` is a large neural network that builds on a protein language model. Its authors published its score for every test pair, so we can compare on the same pairs, with both models trained on the training block alone.

# %%
test = fetch_bernett_scores("tuna")
scores = ingredients(predictor, test) | {"TUnA": test.score}
scores = {name: scores[name] for name in ("Cosine of descriptions", "SequencePredictor", "TUnA")}

# %% tags=["hide-input"]
both = pd.concat([train, validation])  # for the aside below
more_data = SequencePredictor(sequences).fit(both, both.label).decision_function(test)
final = pair_intervals(test, test.label, scores | {"More data": more_data}, seed=SEED)

record = {"D-SCRIPT": "0.499", "SPRINT": "0.515", "Topsy-Turvy": "0.587"}
record |= {name: f"{final.estimate(name):.3f}" for name in scores}
table(
    pd.DataFrame({"Test AUC": record}),
    "tab-unseen-benchmark",
    caption=f"Bernett's test block, of {len(test):,} pairs. The first three values are from the code repository of Bernett et al. 2024, in whose study Topsy-Turvy did best. It and D-SCRIPT limit a protein's length, and were scored on about four fifths of the pairs. The others are computed here, with 95% intervals.",
)
cosine, ours, tuna = (final.estimate(name).value for name in scores)
gap = final.difference("SequencePredictor", "TUnA")
claim(-0.04 < gap.low < gap.high < 0, "TUnA is ahead by a small but clear margin.")
claim(pair_classes(both, test) == "C3", "every test pair is C3.")
lowest, enlarged = final.estimate("SequencePredictor").low, final.estimate("More data")
claim(ours >= 0.67 and lowest > 0.587 + 0.05, "our model is far above that study's best.")
claim(enlarged.value > ours, "the validation block's pairs raise the AUC.")
claim(enlarged.low < tuna < enlarged.high, "with them, the interval holds TUnA's AUC.")
claim(final.estimate("Cosine of descriptions").low > 0.587, "even the cosine beats that study.")
claim(on_human["SequencePredictor"] < min(ours - 0.03, lowest), "the test block is the easier one.")
headline(
    "Can sequence alone predict partners among unseen proteins?",
    f"Modestly: on Bernett's benchmark `SequencePredictor` has an AUC of {ours:.3f}, the untrained cosine of our descriptors {cosine:.3f}, and the published TUnA {tuna:.3f}.",
)

# %% [markdown]
# Even the cosine has a higher AUC than the best method of the original study ({numref}`tab-unseen-benchmark`). Our AUC minus TUnA's is {eval}`f"{gap:+.3f}".replace("-", "−")`. So on equal terms TUnA is ahead, by a small but clear margin.
#
# :::{dropdown} What if the model also learns from the validation block?
# With the same settings and both blocks, it has {eval}`f"{len(both) / len(train) - 1:.0%}"` more pairs to learn from, and every test pair is still C3. (Its ridge regression takes the 6,000 proteins with the most partners, of {eval}`f"{len(np.unique(both[['a', 'b']])):,}"`.) The test AUC is then {eval}`f"{enlarged:.3f}"`, an interval that holds TUnA's. But TUnA did not have those pairs, so this is no fair comparison, and the fit on the training block remains our result.
# :::
#
# We should not make more of this than it bears. The same model scored much lower on the validation block, although it was developed there, so the result depends a good deal on which proteins are held out. An earlier model of ours, on similar measurements, had also been scored on this test block. And a model that sees only coarse summaries cannot know which surfaces touch. Its success suggests that much of what this benchmark measures is whether two proteins are of a kind to be found together. That is a useful baseline for any model that claims to know more, and far from a substitute for an experiment. {ref}`Chapter 19 <chapter-19>` asks what a language model adds.
#
# ## Things to try
#
# - In `INGREDIENTS`, move `"relatives"` and `"likeness"` to just after `"paths"`. Watch their gains in AUC: what an ingredient adds depends on what came before it.
# - In the toy's `measured`, move X from 0.15 towards 1. Watch its match with A change sign.
#
# ## Takeaways
#
# - Methods with the same AUC can differ many times over at the top of the list. Report precision at the length of list that someone would test, on the whole population.
# - Among proteins with known partners, an untrained count of paths gives a far better top of the list than M1 or PIPE2, though no better an AUC. A training pair's features must not see its own edge.
# - Ordinary cross-validation tests C1 pairs almost exclusively, while most pairs of a proteome are C2 or C3. Report each class, and keep families together.
# - Random test negatives reward popularity and match, and forecast a screen. Matched negatives reward match alone, and test a claim about specificity.
# - On unseen proteins, simple summaries of a sequence carry real but modest information. For one new protein, compare any list with the hubs.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### Count the classes
#
# *Level: basic. Time: 10 minutes.*
#
# Training rows are triples `(a, b, label)`, and test pairs are `(a, b)`. A label is 1 for an interaction and 0 otherwise. A test pair is C1, C2 or C3 if the model has met both, one or neither of its proteins in training. Return how many test pairs are of each class.


# %% tags=["blank"]
def count_classes(train, test):
    """Return [C1, C2, C3]."""
    return ...


# %% tags=["check", "raises-exception"]
rows = [("A", "B", 1), ("B", "C", 1), ("C", "D", 0)]
expect(count_classes(rows, [("A", "C"), ("X", "B")]), [1, 1, 0], "Return all three counts.")
expect(
    count_classes(rows, [("A", "D"), ("D", "X"), ("X", "Y"), ("Y", "Z")]),
    [1, 1, 2],
    "Has the model met D during its training?",
)


# %% tags=["mistake"]
# A tempting wrong answer: it takes only the proteins of the positives as seen.
def count_classes(train, test):
    seen = {protein for a, b, label in train if label for protein in (a, b)}
    return np.bincount([(a not in seen) + (b not in seen) for a, b in test], minlength=3)


# %% [markdown] tags=["solution"]
# Count each pair's unseen proteins. A protein that occurs only in training negatives has been seen: a model can learn to give it low scores.


# %% tags=["solution"]
def count_classes(train, test):
    seen = {protein for a, b, _ in train for protein in (a, b)}
    return np.bincount([(a not in seen) + (b not in seen) for a, b in test], minlength=3)


print(count_classes([("A", "B", 1), ("C", "D", 0)], [("A", "D"), ("D", "X"), ("X", "Y")]))

# %% tags=["hidden"]
rows = [("P", "Q", 0), ("Q", "R", 1)]
expect(count_classes(rows, [("P", "R"), ("R", "P")]), [2, 0, 0], "Empty classes count 0.")
expect(count_classes(rows, [("S", "P"), ("S", "T"), ("Q", "T")]), [0, 2, 1], "Test both ends.")

# %% [markdown] tags=["exercise"]
# ### The price of a C3 test
#
# *Level: basic. Time: 10 minutes.*
#
# The proteins of a data set with 10,000 pairs are dealt at random into $F$ folds. A split trains on the pairs with no protein in one fold, and tests on those with both proteins in it. How many pairs does a split train on and test on, for $F = 10$ and for $F = 3$? What share of the pairs is tested in any of the $F$ splits?

# %% [markdown] tags=["solution"]
# A protein is in the held-out fold with probability $1/F$, nearly independently of its partner. So a split trains on the share $(1 - 1/F)^2$ of the pairs and tests on $1/F^2$. For $F = 10$ that is 8,100 and 100 pairs; for $F = 3$, about 4,400 and 1,100. The $F$ test sets do not overlap, so together they cover only the share $1/F$. More folds give larger training sets but less test data in all, which is why C3 tests use few folds, or repeat the split with several seeds.

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### When little is left to find
#
# *Level: intermediate. Time: 15 minutes.*
#
# The top of a pooled list from cross-validation has the precision `p`: that share of its pairs interact. That list holds every known interaction as a hidden positive. Suppose that the interactions still to be found score like the known ones but are only `share` times as many, while the negatives stay as they are. Return the precision above the same score threshold. What becomes of 80% if a tenth as many remain?


# %% tags=["blank"]
def remaining_precision(p, share):
    """Return the precision when the positives are `share` times as many."""
    return ...


# %% tags=["check", "raises-exception"]
expect(remaining_precision(0.3, 1), 0.3, "A share of 1 should change nothing.")
expect(remaining_precision(1, 0.1), 1, "A list without negatives stays perfect.")
expect(
    remaining_precision(0.8, 0.1), 0.285714, "Count the true and the false positives separately."
)


# %% tags=["mistake"]
# A tempting wrong answer: it forgets that the list above the threshold gets shorter too.
def remaining_precision(p, share):
    return p * share


# %% [markdown] tags=["solution"]
# Of $N$ pairs above the threshold, $Np$ were positive and $N(1 - p)$ negative. Only the first number is multiplied by the share, so the odds are multiplied by it. Odds of 4 to 1 become 0.4 to 1, a precision of 29%, on a list that has shrunk to 28% of its length.


# %% tags=["solution"]
def remaining_precision(p, share):
    return share * p / (share * p + 1 - p)


print(f"{remaining_precision(0.8, 0.1):.0%}")

# %% tags=["hidden"]
expect(remaining_precision(0.5, 0.25), 0.2, "The odds are multiplied by the share.")
expect(remaining_precision(0.2, 4), 0.5, "The share may exceed 1.")

# %% [markdown] tags=["exercise", "in-page"]
# ### A feature that cannot see its label
#
# *Level: intermediate. Time: 20 minutes.*
#
# Given a symmetric 0/1 adjacency matrix with a zero diagonal, as a NumPy array, return the matrix whose entry $(i, j)$ counts the three-step walks from $i$ to $j$ that do not use the edge between $i$ and $j$, if there is one. A walk follows edges and may visit a protein more than once. Use no loop over pairs. The diagonal is not checked.


# %% tags=["blank"]
def honest_walks(adjacency):
    """Return the three-step walks of each pair, as if its own edge were absent."""
    return ...


# %% tags=["check", "raises-exception"]
above_diagonal = np.triu(np.ones((4, 4)), 1)
square = np.array([[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]])
for network, walks, hint in [
    (square, square, "In a network of one edge, how many three-step walks join its ends?"),
    (1 - np.eye(4), np.full((4, 4), 2), "In a clique of four, two proteins lie between the ends."),
]:
    answer = honest_walks(network)
    expect(answer * above_diagonal if np.ndim(answer) == 2 else answer, np.triu(walks, 1), hint)


# %% tags=["mistake"]
# A tempting wrong answer: it subtracts the walk i, j, i, j twice.
def honest_walks(adjacency):
    degree = adjacency.sum(axis=1)
    return adjacency @ adjacency @ adjacency - adjacency * (degree[:, None] + degree)


# %% [markdown] tags=["solution"]
# An edge takes part in $d_i + d_j - 1$ of its own walks, where $d_i$ is the degree: it can be the first step or the last, and one walk does both. Subtract that number where there is an edge. This is leave-one-out cross-validation in closed form. Longer walks have no such simple correction, which is why the library uses inner folds.


# %% tags=["solution"]
def honest_walks(adjacency):
    degree = adjacency.sum(axis=1)
    return adjacency @ adjacency @ adjacency - adjacency * (degree[:, None] + degree - 1)


print(honest_walks(np.array([[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]])))

# %% tags=["hidden"]
upper = np.triu(np.random.default_rng(1).random((7, 7)) < 0.5, 1)
network = (upper | upper.T).astype(int)
answer = honest_walks(network)
for i, j in zip(*np.triu_indices(7, 1), strict=True):
    without = network.copy()
    without[i, j] = without[j, i] = 0
    found = answer[i][j] if np.ndim(answer) == 2 else answer
    expect(found, (without @ without @ without)[i, j], "Compare with removing the edge.")

# %% [markdown] tags=["exercise"]
# ### Two tests, two winners
#
# *Level: advanced. Time: 25 minutes.*
#
# Proteins come in two equally common colors and bind only their own color. Independently of color, one protein in ten is a hub, with nine times the degree of the others, and within a color partners are chosen in proportion to degree. Model H scores a pair by its number of hubs. Model K scores 1 if the colors agree and 0 if not. Find each model's AUC against random negatives and against degree-matched negatives, for a large, sparse network. The AUC is the chance that a positive outscores a negative, with ties counted half. Random negatives draw their two proteins uniformly, and degree-matched ones in proportion to degree. In {eq}`eq-popularity-and-match`, $\pi_+(i, j)$ is the probability that a random positive is the pair $(i, j)$, $d_i$ is a degree, and the match $\mu_{ij}$ is what the degrees leave unexplained. Which terms does each model know?

# %% [markdown] tags=["solution"]
# Hubs hold $0.1 \times 9 / (0.1 \times 9 + 0.9) = 1/2$ of all edge ends. So a positive has 0, 1 or 2 hubs with probabilities 0.25, 0.5 and 0.25, and a random negative with probabilities 0.81, 0.18 and 0.01. Counting ties as half, the AUC of H is
#
# $$
# \begin{aligned}
# &0.25 \times 0.405 \\
# &+ 0.5 \times (0.81 + 0.09) \\
# &+ 0.25 \times (0.99 + 0.005) = 0.80.
# \end{aligned}
# $$
#
# A matched negative has the same distribution of hubs as a positive, so there H scores 0.5. Model K gives 1 to every positive and to half the negatives of either kind, so its AUC is $0.5 + 0.5 \times 0.5 = 0.75$ in both tests.
#
# H knows $d_i$ and $d_j$, and K knows $\mu_{ij}$. Random negatives prefer H, although only K knows anything about who binds whom. A screen would do best with both.

# %% [markdown]
# ## Further reading
#
# {cite:t}`park2012` introduce the three classes, and {cite:t}`bernett2024` show how much of the success of deep networks vanishes without leaks. {cite:t}`kovacs2019` give the structural and evolutionary case for paths of length three.

# %% [markdown]
# ## References
