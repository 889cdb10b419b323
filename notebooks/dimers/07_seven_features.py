# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-7)=
# # Why clustering misses dimers, and seven features that find them
#
# Many proteins do their work as parts of a *complex*, a set of proteins that bind together into one machine. The ribosome, which makes the cell's proteins, has dozens of parts. The smallest complexes have two, and when the two are different proteins we call the complex a *heterodimer*, or here simply a *dimer*. In the catalog of yeast complexes that {ref}`Chapter 9 <chapter-9>` uses, two is the commonest size.
#
# The usual way to find complexes is to look for clusters in the network of interactions. That works for large complexes and poorly for dimers, for a reason that no tuning can remove. This chapter shows the reason, watches four clustering methods run into it, and then follows {cite:t}`ruan2013` in asking a different question: given one edge, do its surroundings look like those of a dimer?
#
# **You need** matrix multiplication and the idea of a random walk. The {ref}`primer on evaluation <primer-evaluation>` explains precision, recall, F and AUC. The chapter needs no downloaded data.
#
# **You will be able to** say why density carries no evidence about a pair; run MCODE, Markov clustering and a restarting walk by hand; score a clustering against planted complexes; and compute and interpret the seven features of an edge.

# %%
from itertools import takewhile
from math import comb

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from ppilib import Network
from ppilib.datasets import make_complexes
from ppilib.dimers import label_pairs, mcl, mcode, nwe, pair_features, precision_recall_f, rrw
from ppilib.plots import (
    BLUE,
    GREEN,
    ORANGE,
    RED,
    agree,
    claim,
    draw_network,
    show,
    slider,
    table,
    use_style,
)

use_style()

# %%
SEED = 0

# %% [markdown]
# ## Every edge is perfectly dense
#
# Our network has $n$ proteins. An edge between proteins $i$ and $j$ has a weight $w_{ij} > 0$, which grows with the evidence that they interact, and we set $w_{ij} = 0$ where there is no edge. Much of that evidence comes from experiments that pull one protein out of the cell and identify whatever comes with it. Such an experiment tends to link all members of a complex, whether or not they touch, so a complex shows up as a thicket of edges. {numref}`fig-dimer-toy` is a small example, which we will use throughout.

# %%
weights = {"AB": 9, "AC": 3, "BC": 2, "AG": 4, "BG": 1, "GH": 6}
weights |= {"CD": 8, "CE": 7, "DE": 9, "DF": 6, "EF": 8}
toy = Network.from_edges((a, b, w) for (a, b), w in weights.items())
graph = toy.to_networkx()

# %% tags=["hide-input"]
at = {"H": (-1, 0), "G": (0, 0), "A": (1, 0.7), "B": (1, -0.7)}
at |= {"C": (2, 0), "D": (3, 0.7), "E": (3, -0.7), "F": (4, 0)}
colors = dict.fromkeys("AB", ORANGE) | dict.fromkeys("CDEF", BLUE)
shapes = dict.fromkeys("AB", "s")
fig, ax = plt.subplots(figsize=(6, 2.4))
draw_network(toy, ax, positions=at, colors=colors, shapes=shapes, weights=True)
show(
    fig,
    "fig-dimer-toy",
    caption="A dimer AB (squares), a complex CDEF (filled circles), and two proteins that belong to no complex. The edges AB and DE have the same weight.",
    alt="Eight proteins and eleven weighted edges. A and B are joined by a heavy edge among light ones; C, D, E and F by five heavy edges.",
)

# %% [markdown]
# The *density* of a set $S$ of $s$ proteins is the share of its possible edges that are present. In symbols,
#
# $$
# \rho(S) = \frac{\text{edges within } S}{s(s-1)/2} .
# $$ (eq-density)
#
# The complex CDEF has five of six. A set of density 1 is a *clique*. Now put $s = 2$. There is one possible edge, so every interacting pair has density 1: the dimer AB, the piece DE of a larger complex, and the feeble BG alike. A score that is the same for all candidates cannot rank them.
#
# It is worth seeing why density works at all for larger sets. Suppose that edges arose by chance, each independently with probability $\rho_0$, the density of the whole network. A given set of $s$ proteins is a clique only if all its $s(s-1)/2$ edges arise, so the expected number of chance cliques is
#
# $$
# \binom{n}{s}\, \rho_0^{\,s(s-1)/2} .
# $$ (eq-chance-cliques)
#
# The number of sets grows like $n^s$, but the exponent of $\rho_0$ grows like $s^2$, and $\rho_0$ is small. Large cliques are therefore too unlikely to be accidents. Their many edges vouch for each other. A pair has no second edge to vouch for its first.
#
# To test such claims we need a network whose complexes we know. `make_complexes` plants disjoint complexes of two to twelve proteins, gives their edges high weights, and deletes a quarter of the edges of the larger ones at random. It then adds lighter background edges, which favor a few sticky proteins, as real experiments do.

# %%
NOISE = 4  # background edges for each protein
DETECTED = 0.75  # the share of a larger complex's edges that are present
network, complexes, domains = make_complexes(2000, noise=NOISE, detected=DETECTED, seed=SEED)
dimers = {frozenset(members) for members in complexes.values() if len(members) == 2}

# %% tags=["hide-input"]
home = {protein: name for name, members in complexes.items() for protein in members}
n, n_edges = len(network), len(network.edges)
density = n_edges / (n * (n - 1) / 2)
cliques = takewhile(lambda c: len(c) <= 5, nx.enumerate_all_cliques(network.to_networkx()))
found = pd.DataFrame(
    [(len(c), len({home.get(protein, protein) for protein in c}) == 1) for c in cliques],
    columns=["Size", "inside"],
).query("Size > 1")
counts = found.groupby("Size")["inside"].agg(["size", "mean"])
counts.columns = ["Cliques", "Share inside one complex"]
chance = [comb(n, s) * density ** comb(s, 2) for s in counts.index]
counts.insert(0, "Expected by chance", chance)
inside = counts["Share inside one complex"]
claim(
    inside[2] < 0.3 and inside.get(4, 0) > 0.98,
    "a clique of four is nearly proof of a complex, and an edge is not.",
)
claim(inside.is_monotonic_increasing, "a larger clique is better evidence of a complex.")

table(
    counts,
    "tab-clique-evidence",
    caption="Cliques in the planted network, beside the number expected in a random network with as many edges.",
    formats={"Expected by chance": "{:,.2f}", "Share inside one complex": "{:.0%}"},
)

# %% [markdown]
# In {numref}`tab-clique-evidence`, a clique of four is nearly proof of a complex. A clique of two is just an edge, and only {eval}`len(dimers)` of the {eval}`f"{n_edges:,}"` edges are dimers.
#
# Weights help, but they solve only half of the problem. A heavy edge is unlikely to be noise. It may still, like DE, be a piece of something larger. To say that A and B are a dimer is to say two things: that they bind, and that *nobody else belongs*. The evidence for the second statement lies entirely outside the pair.

# %% [markdown] tags=["question"]
# **Quick question.** A new experiment removes every false edge from the network. Can density now find the dimers?
#
# 1. Yes, since every remaining edge is real.
# 2. No, since every edge still has density 1.
# 3. Only if the dimers have the heaviest edges.
#
# <details><summary>Answers</summary>
#
# 1. **No.** A real edge may still be a piece of a larger complex, and it has the same density as a dimer.
# 2. **Yes.** Density looks only inside the set. What makes a pair a dimer is the absence of a third member, which lies outside it.
# 3. **No.** Density does not use the weights at all.
#
# </details>

# %% [markdown]
# ## Four ways to cluster
#
# The paper compares itself with four clustering methods. One is built on density, and three on random walks. We need them as baselines, and each is worth knowing in its own right. We describe the versions in our library; their settings are our choices, and may differ from those of the original programs. To read them, open `cores.py` for MCODE, `markov.py` for Markov clustering and `walks.py` for the other two, all in `ppilib/dimers`.
#
# ### MCODE
#
# The *core of order $\kappa$* of a graph, usually called its *k-core*, is what remains when we repeatedly delete every protein with fewer than $\kappa$ neighbors. MCODE {cite:p}`bader2003` looks at protein $i$ together with its neighbors, and finds the largest order $\kappa_i$ at which that small graph has a nonempty core $S_i$. It gives the protein the score
#
# $$
# \text{score}(i) = \kappa_i \, \rho(S_i) .
# $$ (eq-mcode-weight)
#
# To find $S_i$, delete the proteins of least degree, and any whose degree then falls as low; repeat with what is left, and keep the last graph that is not empty. Taking the core first keeps a few stray neighbors from diluting a dense neighborhood. A cluster starts at a *seed*, the unused protein with the highest score, and spreads along edges to every unused protein that scores more than 0.8 times as much (the library's `slack` is the other 0.2). Finally the cluster is trimmed to its *2-core*, the core of order 2. The weights of the edges play no part.


# %%
def spell(clusters):
    return ", ".join(sorted("".join(sorted(cluster)) for cluster in clusters if cluster))


score = {}
for protein in graph:
    core = nx.k_core(nx.ego_graph(graph, protein))  # the innermost core of the neighborhood
    score[protein] = min(degree for _, degree in core.degree) * nx.density(core)

unused, by_hand = graph.copy(), []
for seed in sorted(score, key=score.get, reverse=True):
    if seed in unused:
        heavy = unused.subgraph(q for q in unused if score[q] > 0.8 * score[seed])
        reached = nx.node_connected_component(heavy, seed)
        by_hand.append(set(nx.k_core(graph.subgraph(reached), 2)))
        unused.remove_nodes_from(reached)

table(pd.DataFrame([score], index=["Score"]), formats="{:.1f}")
print(f"By hand: {spell(by_hand)}. The library: {spell(mcode(toy))}.")
claim(
    [cluster for cluster in by_hand if cluster] == mcode(toy) == [set("DEF"), set("ABG")],
    "MCODE finds DEF, and then ABG.",
)

# %% [markdown]
# The seeds are F and G, whose neighborhoods have a perfect triangle as their core. From F the cluster reaches D and E. From G it reaches A and B, so the dimer is swallowed, on the strength of an edge of weight 1. No other threshold would have saved it. Each member of a pair has one neighbor within the pair, so the 2-core of a pair is empty, and MCODE with its trimming *never* returns a dimer.
#
# ### Markov clustering
#
# A walker who moves along edges, preferring heavy ones, tends to linger in a complex, because most steps lead to another member. Markov clustering, or MCL {cite:p}`enright2002`, exaggerates this tendency until it becomes absolute.
#
# First give each protein a loop to itself, as heavy as its heaviest edge. (Without loops, a walker on an isolated pair would swing back and forth forever.) Divide each row of the weights by its sum, to get the matrix $M$ whose entry $M_{ij}$ is the probability of stepping from $i$ to $j$. Then repeat
#
# $$
# M_{ij} \leftarrow \frac{\bigl[(M^2)_{ij}\bigr]^r}{\sum_l \bigl[(M^2)_{il}\bigr]^r} .
# $$ (eq-mcl)
#
# The matrix square, called *expansion*, takes two steps at once and lets the walker spread. Raising each entry to a power $r > 1$, called *inflation*, favors the likely destinations over the unlikely: with $r = 2$, odds of 3 to 1 become 9 to 1. In practice the matrix soon stops changing. Each row then points to one or a few *attractors*, the proteins $j$ that keep some of their own flow, $M_{jj} > 0$. Proteins with the same attractors form a cluster.

# %%
INFLATION = 2
W = toy.adjacency.toarray()
M = W + np.diag(W.max(axis=1))
rounds = [M / M.sum(axis=1, keepdims=True)]
for _ in range(30):
    M = (rounds[-1] @ rounds[-1]) ** INFLATION
    rounds.append(M / M.sum(axis=1, keepdims=True))

attractors = rounds[-1].argmax(axis=1)
by_hand = [set(toy.proteins[attractors == a]) for a in np.unique(attractors)]
print(f"By hand: {spell(by_hand)}. The library: {spell(mcl(toy, INFLATION))}.")
largest_first = sorted(by_hand, key=len, reverse=True)
claim(
    largest_first == mcl(toy, INFLATION) == [set("CDEF"), set("AB"), set("GH")],
    "MCL finds CDEF, AB and GH.",
)


# %% tags=["hide-input"]
def draw_round(number):
    fig, ax = plt.subplots(figsize=(4.2, 3.3))
    flow = pd.DataFrame(rounds[number], toy.proteins, toy.proteins)
    sns.heatmap(flow, vmin=0, vmax=1, cmap="Blues", cbar_kws={"label": "Probability"}, ax=ax)
    ax.set(xlabel="To", ylabel="From", title=f"After round {number}")
    ax.tick_params(axis="y", rotation=0)
    return fig


slider(
    draw_round,
    [0, 1, 2, 3, 5, 10],
    "fig-mcl-rounds",
    label="Round",
    start=2,
    caption="The matrix of Markov clustering on the small network. Flow between the groups dries up within a few rounds, and then each group settles on its attractor.",
    alt="An eight by eight matrix in which three blocks emerge along the diagonal.",
)

# %% [markdown]
# MCL can return a pair, and in {numref}`fig-mcl-rounds` it finds AB. It also returns GH, which is no complex. MCL divides up *all* the proteins, so the leftovers must go somewhere, and nothing in its output tells a dimer from a pair of leftovers.
#
# :::{dropdown} What the library adds for large networks
# **Pruning.** Expansion soon fills the matrix with tiny entries, which inflation would only shrink. The library drops them in each round and rescales the row, so that the matrix stays sparse. On a large network a compiled loop does the same, a row at a time.
#
# **Stopping.** Inflation leaves a row as it is only if its nonzero entries are equal. A row sums to 1, so $\sum_j M_{ij}^2$ is a weighted mean of its entries, and reaches the largest of them in just that case. The library stops when the two numbers nearly agree in every row.
#
# **Ties.** A cluster may have several attractors, which share its flow equally. The library joins the attractors that exchange flow, and gives every other protein to the attractor that gets most of its own.
# :::
#
# ### Repeated random walks
#
# Let $Q$ be the matrix of step probabilities, now without loops. A *restarting walk* from protein $i$ jumps back to $i$ with probability $c$ at each turn, and otherwise takes a step. In the long run, the chance that the last restart was exactly $t$ steps ago is $c(1-c)^t$, and the walker is then at $j$ with probability $(Q^t)_{ij}$. So the share of its time that the walk spends at $j$ is the entry $R_{ij}$ of
#
# $$
# \begin{aligned}
# R &= \sum_{t=0}^{\infty} c\,(1-c)^t Q^t \\
#   &= c\,\bigl(I - (1-c)Q\bigr)^{-1} ,
# \end{aligned}
# $$ (eq-restart-walk)
#
# where $I$ is the identity matrix and the second line sums the geometric series. We use $c = 0.7$ (the library's `restart`), which keeps the walk close to home. The terms then shrink fast, so the library adds up the first line and drops the tiny entries, which spares it a large inverse. A walk that restarts at a random member of a set spends its time according to the average of the members' rows.
#
# The method of repeated random walks, RRW {cite:p}`macropol2009`, grows a cluster from every protein. It adds the outsider whom the cluster's walk visits most, and stops when the newcomer's share falls below 0.6 of the previous newcomer's (`cutoff`), or at eleven members (`max_size`). Every set along the way is a candidate, scored by the mean of $R_{ij}$ between distinct members times the square root of its size. Going down the ranking, RRW drops each candidate that shares with a better one more than a fifth of the smaller of the two (`overlap`). Node-weighted expansion, NWE {cite:p}`maruyama2010`, differs in one respect: it restarts at each member in proportion to the sum of that member's edge weights.

# %%
R = 0.7 * np.linalg.inv(np.eye(len(toy)) - 0.3 * W / W.sum(axis=1, keepdims=True))
R = pd.DataFrame(R, toy.proteins, toy.proteins)


def grow(seed):
    """Return the members in order of arrival, and the share of each outsider considered."""
    members, shares = [seed], []
    while len(members) < len(R):
        visits = R.loc[members].mean().drop(members)
        shares.append(visits.max())
        if len(shares) > 1 and shares[-1] < 0.6 * shares[-2]:
            break
        members.append(visits.idxmax())
    return members, shares


members, shares = grow("B")
print(f"By hand, from B: {spell([members])}. The library, from all: {spell(rrw(toy))}.")
claim(
    members == ["B", "A"] and set("AB") in rrw(toy) and set("GH") in rrw(toy),
    "RRW returns AB and GH.",
)

# %% [markdown]
# From B the walk visits A for {eval}`f"{shares[0]:.1%}"` of its time. From A and B together, the best outsider gets only {eval}`f"{shares[1]:.1%}"`, so growth stops at the dimer. This rule does look outside the pair, which is the right idea. But a walk sees only the *ratios* of the weights at each protein. Two proteins that have nothing better than each other look like a dimer however weak the edge between them, and RRW too returns GH.

# %% [markdown] tags=["question"]
# **Quick question.** Two proteins have an edge to each other and no other edge. We divide its weight by 1,000. What happens to the share of time that a restarting walk from one spends at the other?
#
# 1. It falls a thousandfold.
# 2. It falls, but by less.
# 3. Nothing.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The weights at each protein are divided by their sum, which here is that same weight.
# 2. **No.** That would be so if either protein had another edge to compete with this one.
# 3. **Yes.** The only step from either protein leads to the other, with probability 1. A walk cannot tell a feeble lone pair from a strong one.
#
# </details>

# %% [markdown]
# ## The clusterers on a planted network
#
# We now run all four on the planted network. For complexes of four or more we are lenient, as is customary, and count one as found if some cluster has a *Jaccard index* of at least one half with it: the proteins that they share are at least half of the proteins in either. For dimers leniency would be absurd, since any triple around the pair would pass. A dimer counts as found only if a cluster is exactly that pair.

# %%
edges = network.edges
keys = [frozenset(pair) for pair in edges[["a", "b"]].to_numpy()]
is_dimer = np.array([key in dimers for key in keys])
large = [members for members in complexes.values() if len(members) >= 4]


def judge(clusters):
    pairs = {frozenset(cluster) for cluster in clusters if len(cluster) == 2}
    hits = len(pairs & dimers)
    matched = [
        any(2 * len(c & k) >= len(c | k) for c in clusters if not c.isdisjoint(k)) for k in large
    ]
    return {
        "Large complexes found": np.mean(matched),
        "Pairs returned": len(pairs),
        "Precision": hits / len(pairs) if pairs else np.nan,
        "Recall": hits / len(dimers),
        "F": 2 * hits / (len(pairs) + len(dimers)),
    }


heavy = Network.from_edges(edges[edges["weight"] > edges["weight"].quantile(0.7)])
clusterings = {
    "MCODE": mcode(network),
    "MCODE, heaviest 30% of edges": mcode(heavy),
    "MCL": mcl(network),
    "RRW": rrw(network),
    "NWE": nwe(network),
}

# %% tags=["hide-input"]
results = pd.DataFrame.from_dict({k: judge(c) for k, c in clusterings.items()}, orient="index")
of_mcl, of_rrw = results.loc["MCL"], results.loc["RRW"]
assert results["Pairs returned"].iloc[:2].sum() == 0  # A pair has no 2-core.
claim(results["F"] < 0.5, "no clusterer is good at dimers.")
claim(results.iloc[1, 0] > 2 * results.iloc[0, 0], "removing the light edges helps MCODE.")
claim(of_mcl.iloc[0] > 0.9 and of_mcl["Recall"] < 0.5, "MCL finds large complexes, and few dimers.")
claim(
    of_rrw["Recall"] > 0.75 and of_rrw["Precision"] < 0.2, "RRW finds most dimers, and buries them."
)

table(
    results.rename_axis("Method"),
    "tab-planted-clusterers",
    caption=f"The clusterers on a network with {len(large)} planted complexes of four or more proteins, and {len(dimers)} dimers. Precision, recall and F are for the dimers.",
    formats="{:.2f}",
)

# %% [markdown]
# {numref}`tab-planted-clusterers` shows three different failures. MCODE ignores weights and drowns in the background. Removing the light edges helps it with large complexes, and does nothing for dimers. MCL finds {eval}`f"{of_mcl.iloc[0]:.0%}"` of the large complexes, but only {eval}`f"{of_mcl['Recall']:.0%}"` of the dimers. RRW and NWE find most dimers, and bury them: RRW returns {eval}`int(of_rrw["Pairs returned"])` pairs, of which {eval}`f"{of_rrw['Precision']:.0%}"` are right.
#
# Perhaps MCL only needs a finer setting. A larger inflation $r$ makes smaller clusters, so we try a range ({numref}`fig-mcl-inflation`).

# %% tags=["hide-input"]
sweep = pd.DataFrame({r: judge(mcl(network, r)) for r in [1.4, 1.7, 2, 2.5, 3, 4, 5, 6]}).T
claim(sweep["F"].max() < 0.5, "no inflation makes MCL good at dimers.")
claim(
    [
        sweep["Recall"][6] > sweep["Recall"][2],
        sweep["Precision"][6] < sweep["Precision"][2] / 1.5,
        sweep.iloc[-1, 0] < sweep.iloc[2, 0],
    ],
    "finer clusters find more dimers and more false pairs, and break up large complexes.",
)

fig, ax = plt.subplots(figsize=(6, 3.4))
ax.plot(sweep["Large complexes found"], "o-", color=BLUE, label="large complexes found")
ax.plot(sweep["Recall"], "s--", color=RED, label="dimers found")
ax.plot(sweep["Precision"], "^:", color=GREEN, label="pairs that are dimers")
ax.set(xlabel="Inflation $r$", ylabel="Share", ylim=(0, 1))
fig.legend(loc="outside upper center", ncols=3)
show(
    fig,
    "fig-mcl-inflation",
    caption=f"No inflation makes MCL good at dimers. Its best F for them is {sweep['F'].max():.2f}.",
    alt="As inflation grows, the share of dimers found levels off near one half, while precision falls and large complexes begin to be lost.",
)

# %% [markdown]
# Finer clusters free a few more dimers from their hangers-on. They also produce many more false pairs, and begin to break up the large complexes. So it would be too strong to say that clusterers *cannot* return dimers; that is true only of those that rely on density. The others can, but they were not built to tell a dimer from any other small group.
#
# ## Seven features of an edge
#
# {cite:t}`ruan2013` give up clustering. They take each edge as an example, describe it by a few numbers, and let a classifier learn from known complexes which descriptions belong to dimers.
#
# Take the edge between $i$ and $j$. Its *rivals* are the other edges that touch $i$ or $j$; write $E_{ij}$ for the set of their weights. Write $\mathcal N_{ij}$ for the set of *common neighbors*, the proteins $l$ that have edges to both. The last ingredient comes from outside the network. A *domain* is a stretch of a protein that folds and works as a unit, and that recurs in other proteins, where it can be recognized from the sequence. Let $\#(i)$ be the number of domains in protein $i$, counting repeats. The features are
#
# $$
# \begin{aligned}
# \mathrm{F1} &= w_{ij} , \\
# \mathrm{F2} &= \max E_{ij} , \\
# \mathrm{F3} &= \min E_{ij} , \\
# \mathrm{F4} &= \max_{l \in \mathcal N_{ij}} \min(w_{il}, w_{jl}) , \\
# \mathrm{F5} &= \max_{l \in \mathcal N_{ij}} \lvert w_{il} - w_{jl} \rvert , \\
# \mathrm{F6} &= \max(\#(i), \#(j)) , \\
# \mathrm{F7} &= \min(\#(i), \#(j)) .
# \end{aligned}
# $$ (eq-seven-features)
#
# We take a maximum or minimum over an empty set to be 0. These formulas follow the paper's description in words, since we did not have its table. The names are the paper's too, and F1 has nothing to do with the score F, which is elsewhere often called $F_1$. No feature changes when $i$ and $j$ trade places, which is right, since a pair has no first member. That is why the domain counts enter as the larger and the smaller.
#
# The module to open is `ppilib/dimers/features.py`, with its searches for rivals and common neighbors in `neighbors.py`. It treats all the edges at once, and so finds F2 by a shortcut: an edge's best rival at a protein is that protein's heaviest edge, or its second heaviest if the edge is itself the heaviest. If two edges tie for heaviest, each is the other's rival. F2 is the larger of the results at the two ends. With the signs of the weights reversed, the same search gives minus F3. Its table has an eighth column, `composition`, which is for {ref}`Chapter 8 <chapter-8>`.
#
# In our small network, let A be a *kinase*, an enzyme that switches other proteins on or off, and B a *cyclin*, the partner that activates it. The names of the domains are only labels here.

# %%
toy_domains = {"A": ["kinase"], "B": ["cyclin", "cyclin"], "D": ["WD40"] * 4, "E": ["ATPase"] * 2}


def seven_features(i, j):
    rivals = [graph[a][k]["weight"] for a in (i, j) for k in graph[a] if k not in (i, j)]
    links = [(graph[i][k]["weight"], graph[j][k]["weight"]) for k in graph[i] if k in graph[j]]
    d = len(toy_domains.get(i, [])), len(toy_domains.get(j, []))
    return [
        graph[i][j]["weight"],
        max(rivals, default=0),
        min(rivals, default=0),
        max((min(link) for link in links), default=0),
        max((abs(first - second) for first, second in links), default=0),
        max(d),
        min(d),
    ]


features = pair_features(toy, toy.edges, toy_domains).loc[:, "F1":"F7"]
features.index = toy.edges["a"] + toy.edges["b"]
agree("By hand and by the library", [seven_features(*pair) for pair in features.index], features)
claim(
    features.loc[["AB", "DE"]].to_numpy() == [[9, 4, 1, 2, 3, 2, 1], [9, 8, 6, 7, 2, 4, 2]],
    "AB and DE have the features that are described below.",
)

# %% tags=["hide-input"]
near = toy.subnetwork("ABCG")
panels = {
    "F1 = 9, the edge itself": ["AB"],
    "F2 = 4, the heaviest rival": ["AG"],
    "F3 = 1, the lightest rival": ["BG"],
    "F4 = min(3, 2) = 2": ["AC", "BC"],
    "F5 = 4 − 1 = 3": ["AG", "BG"],
    "F6 = 2 and F7 = 1": [],
}
fig, axes = plt.subplots(3, 2, figsize=(5.4, 5.8))
for ax, (title, bold) in zip(axes.flat, panels.items(), strict=True):
    style = {"colors": colors, "shapes": shapes, "node_size": 330, "weights": bool(bold)}
    draw_network(near, ax, positions=at, highlight=map(tuple, bold), **style)
    ax.set(title=title, xlim=(-0.3, 2.3), ylim=(-1, 1))
ax.text(1.25, 0.7, "kinase", va="center", size=9)
ax.text(1.25, -0.75, "cyclin, cyclin", va="center", size=9)
show(
    fig,
    "fig-seven-features",
    caption="The seven features of the edge AB. The edges that decide each one are drawn bold. F4 and F5 are decided by different common neighbors.",
    alt="Six copies of the neighborhood of A and B, each with the edges behind one feature highlighted; the last lists their domains.",
)
table(
    features.loc[["AB", "DE", "GH"]].rename_axis("Edge"),
    "tab-toy-features",
    caption="The features of a dimer, of an edge inside a complex, and of two leftovers.",
    formats="{:.0f}",
)

# %% [markdown]
# {numref}`fig-seven-features` draws each feature, and {numref}`tab-toy-features` compares three edges that density cannot tell apart.
#
# **F1** is the evidence that the two proteins bind. It separates AB from the weaker GH, which the walks could not do, but it is the same for AB and DE.
#
# **F2** asks whether either protein has another strong partner. If F1 exceeds F2, each of the two is the other's favorite. AB leads its best rival by 5, and DE by only 1.
#
# **F3** is high only if *all* the rivals are heavy, so that the pair is embedded among strong edges. In a large, noisy network nearly every protein has some feeble edge, and F3 then says little.
#
# **F4** looks for a third member. A heavy rival is no proof of a larger complex, since a protein can take part in two separate dimers. A third member must hold on to *both* proteins, and its claim is as strong as the weaker of its two links. F4 is the best such claim. G has the heaviest link to the pair AB, but its other link is only 1, and the best claim is C's, at 2. For DE the best claim is 7.
#
# **F5** measures how lopsided a common neighbor can be. One that is close to one protein and far from the other, like G, suggests a separate partnership, whereas a fellow member should be about equally close to both.
#
# **F6 and F7** rest on a biological guess. Domains are the parts with which proteins bind, so a protein with many has room for many partners, and one with few is more likely to stop at one.

# %% [markdown] tags=["question"]
# **Quick question.** A kinase forms a separate dimer with each of two cyclins. Both edges weigh 9, and there is no other edge. What are F2 and F4 for either dimer?
#
# 1. F2 = 9 and F4 = 0
# 2. F2 = 9 and F4 = 9
# 3. F2 = 0 and F4 = 0
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The other dimer is a heavy rival, but its cyclin touches only the kinase, so there is no common neighbor.
# 2. **No.** F4 needs a protein with edges to both members, and the two cyclins do not interact.
# 3. **No.** A rival needs to touch only one of the two proteins.
#
# </details>

# %% [markdown]
# ## Do the features find dimers?
#
# The paper's task is to tell dimers from edges *inside larger complexes*, which are the hard negatives. `label_pairs` picks out these two classes. We first measure each feature alone by its AUC, the chance that a random dimer has a higher value than a random negative. One half means that the feature is useless, and a value near 0 is as useful as one near 1.

# %%
examples = label_pairs(network, complexes)
X, y = pair_features(network, examples, domains).loc[:, "F1":"F7"], examples["label"]
auc = X.apply(lambda column: roc_auc_score(y, column))
claim(abs(auc[["F1", "F3"]] - 0.5) < 0.1, "the pair's own weight is useless, and so is F3.")
claim(auc[["F6", "F7"]].between(0.25, 0.45), "the domain counts help a little.")
claim(auc[["F2", "F4", "F5"]] < 0.1, "F2, F4 and F5 do the work, and are low for dimers.")
claim((X["F4"][y == 1] == 0).mean() > 0.5, "most planted dimers have no common neighbor.")
table(
    auc.to_frame("AUC").T,
    "tab-feature-auc",
    caption="Each feature alone, for dimers against edges inside larger planted complexes.",
    formats="{:.2f}",
)

# %% [markdown]
# In {numref}`tab-feature-auc` the pair's own weight is useless, since we planted dimers and larger complexes with the same kind of edges. So is F3, and the domain counts help only a little. F2, F4 and F5, which look for strong edges outside the pair, do the work. F5 is *low* for dimers, against the story that we told for it. Most planted dimers have no common neighbor at all, so their F5 is 0 by convention. A feature can predict well for a reason other than the one it was designed for.
#
# For a comparison with the clusterers we must face all the edges, background included. We fit a logistic regression to the seven features on a *second* planted network, choose there the threshold with the best F, and apply both unchanged to the first. Beside it we put a rule that needs no training: call a pair a dimer if F1 > F2.

# %%
school, known, school_domains = make_complexes(2000, noise=NOISE, detected=DETECTED, seed=SEED + 1)
X_school = pair_features(school, school.edges, school_domains).loc[:, "F1":"F7"]
known_dimers = {frozenset(members) for members in known.values() if len(members) == 2}
y_school = [frozenset(pair) in known_dimers for pair in school.edges[["a", "b"]].to_numpy()]

model = LogisticRegression(solver="newton-cholesky").fit(X_school, y_school)
fitted = model.predict_proba(X_school)[:, 1]
cut = max(np.arange(0.1, 1, 0.1), key=lambda t: precision_recall_f(y_school, fitted > t)["F"])

X_all = pair_features(network, edges, domains).loc[:, "F1":"F7"]
calls = {
    "The rule F1 > F2": X_all["F1"] > X_all["F2"],
    "Regression on F1 to F7": model.predict_proba(X_all)[:, 1] > cut,
}

# %% tags=["hide-input"]
contest = pd.DataFrame(
    {name: precision_recall_f(is_dimer, called) for name, called in calls.items()}
).T
contest.loc["MCL, best inflation"] = sweep.loc[
    sweep["F"].idxmax(), ["Precision", "Recall", "F"]
].to_numpy()
coefficient = pd.Series(model.coef_[0], X_all.columns)
claim(
    contest["F"].iloc[1] > contest["F"].drop(contest.index[1]).max() + 0.2,
    "the regression is far ahead.",
)
claim(
    contest["recall"].iloc[0] > 0.75 and contest["precision"].iloc[0] < 0.3,
    "the rule finds most dimers, with poor precision.",
)
favorites = edges[calls["The rule F1 > F2"]]
passed = {home[a] for a, b in favorites[["a", "b"]].to_numpy() if home.get(a, a) == home.get(b, b)}
claim(
    np.mean([name in passed for name in complexes if len(complexes[name]) > 2]) > 0.9,
    "nearly every complex has an edge that passes the rule.",
)
claim(
    coefficient["F1"] > 0 > max(coefficient["F2"], coefficient["F4"]),
    "F1 counts for a dimer, and F2 and F4 against.",
)
table(
    contest.rename_axis("Method").rename(columns=str.capitalize),
    "tab-features-against-clusters",
    caption="Finding the planted dimers among all edges.",
    formats="{:.2f}",
)

# %% [markdown]
# The rule finds most dimers but has poor precision, because the heaviest edge of *every* complex tends to pass it. The regression reaches F = {eval}`f"{contest['F'].iloc[1]:.2f}"`, against {eval}`f"{sweep['F'].max():.2f}"` for MCL at its best ({numref}`tab-features-against-clusters`). It gives F1 a positive coefficient, and F2 and F4 negative ones. In words: they bind, and nobody else belongs. F1, useless against the hard negatives, is needed here to reject the background.
#
# Two cautions keep this result in proportion. The regression learned from labeled examples, and the clusterers had none. And we built the network ourselves, with disjoint complexes and with fewer domains in dimers, so it shows that the features can work and not that cells are like this. That is a question for real data, and {ref}`Chapter 9 <chapter-9>` finds that yeast differs in several ways.
#
# ## Things to try
#
# - Lower `INFLATION` in steps to 1.3, where the whole small network becomes one cluster. Which groups merge first?
# - Lower `DETECTED` to 0.4, so that large complexes lose most of their edges. Watch the AUC of F4 move toward one half: a third member that is not seen cannot object.
# - Raise `NOISE` to 10. MCL's recall of dimers suffers, since every dimer gains hangers-on. Does the regression suffer as much?
#
# ## Takeaways
#
# - Every edge has density 1, so density cannot rank pairs. MCODE, which trims to the 2-core, never returns one.
# - Methods built on walks can return pairs, but they mix dimers with leftovers and fragments.
# - A dimer is two claims: the proteins bind, and nobody else belongs. The second can be judged only from the edges around the pair.
# - The seven features state both claims as numbers, which turns the search for dimers into the classification of edges.
# - F6 and F7 only count domains. {ref}`Chapter 8 <chapter-8>` builds a kernel that asks which domains they are.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### The strongest third member
#
# *Level: basic. Time: 10 minutes.*
#
# Write `third_member(W, i, j)`, the feature F4 of the edge between proteins $i$ and $j$: the largest value of $\min(w_{il}, w_{jl})$ over the proteins $l$ that have edges to both, or 0 if there is none. `W` holds the $w_{ij}$. It is a symmetric array of weights, with 0 on the diagonal and where there is no edge. You need no loop.


# %% tags=["blank"]
def third_member(W, i, j):
    """Return F4 for the edge between rows i and j."""
    return ...


# %% tags=["check", "raises-exception"]
W = np.array([[0, 9, 7, 2], [9, 0, 1, 6], [7, 1, 0, 0], [2, 6, 0, 0]])
expect(third_member(W, 0, 1), 2, "Both links must lead to the same third protein.")
path = np.array([[0, 5, 0], [5, 0, 4], [0, 4, 0]])
expect(third_member(path, 0, 1), 0, "Without a common neighbor, F4 is 0.")


# %% tags=["mistake"]
# A tempting wrong answer.
# This lets each protein pick its own best neighbor, though both links must go to the same one.
def third_member(W, i, j):
    return np.delete(W[[i, j]], [i, j], axis=1).max(axis=1).min()


# %% [markdown] tags=["solution"]
# The elementwise minimum of the two rows is 0 unless a protein is a neighbor of both. It is also 0 at $i$ and $j$ themselves, thanks to the diagonal, so nothing needs to be excluded.


# %% tags=["solution"]
def third_member(W, i, j):
    return np.minimum(W[i], W[j]).max()


W = np.array([[0, 9, 7, 2], [9, 0, 1, 6], [7, 1, 0, 0], [2, 6, 0, 0]])
print(third_member(W, 0, 1))

# %% tags=["hidden"]
V = np.array(
    [[0, 3, 0, 8, 5], [3, 0, 12, 4, 1], [0, 12, 0, 7, 0], [8, 4, 7, 0, 6], [5, 1, 0, 6, 0]]
)
expect(third_member(V, 0, 1), 4, "Both links must lead to the same third protein.")
expect(third_member(V, 3, 4), 5, "Compare all the common neighbors.")

# %% [markdown] tags=["exercise"]
# ### Favorites form a matching
#
# *Level: basic. Time: 10 minutes.*
#
# Consider the rule "call an edge a dimer if F1 > F2", where F1 is the edge's weight and F2 the largest weight among its *rivals*, the other edges that touch it. F4 is the largest, over the common neighbors of the edge's two proteins, of the neighbor's weaker link to them. F2 and F4 are 0 if there is no such edge. Show that no protein lies in two of the edges that the rule calls. Show also that F4 ≤ F2 always, so that the rule "F1 > F4" calls at least the same edges. One protein forms a separate dimer with each of five partners, which do not interact with each other. How many of the five can each rule find?

# %% [markdown] tags=["solution"]
# If the edges $ij$ and $il$ were both called, each would be a rival of the other, and we would have both $w_{ij} > w_{il}$ and $w_{il} > w_{ij}$. Next, F4 is either 0 or the weight of one of the rivals, and F2 is the largest such weight, so F4 ≤ F2, and F1 > F2 implies F1 > F4.
#
# The first rule finds at most one of the five dimers. So does any method that partitions the proteins, such as MCL. The second can find all five, since the protein and a partner need have no common neighbor. This is why F4 is worth having beside F2.

# %% [markdown] tags=["exercise", "in-page"]
# ### One round of Markov clustering
#
# *Level: basic. Time: 10 minutes.*
#
# Write `mcl_round(M, r)`, which applies {eq}`eq-mcl` once. $M_{ij}$ is the probability of stepping from protein $i$ to protein $j$, so the rows of `M` sum to 1. $M^2$ is the matrix product of $M$ with itself, and $r$ is the inflation.


# %% tags=["blank"]
def mcl_round(M, r):
    """Expand, inflate and rescale."""
    return ...


# %% tags=["check", "raises-exception"]
M = np.array([[2, 2, 0], [1, 2, 1], [0, 2, 2]]) / 4
expected = [[9 / 26, 16 / 26, 1 / 26], [1 / 6, 4 / 6, 1 / 6], [1 / 26, 16 / 26, 9 / 26]]
expect(mcl_round(M, 2), expected, "Two steps lead from the first protein to the third.")
expect(mcl_round(M, 1)[0], [3 / 8, 4 / 8, 1 / 8], "With r = 1 there is only expansion.")


# %% tags=["mistake"]
# A tempting wrong answer.
# On an array, M**2 squares each entry. No walker ever takes a second step.
def mcl_round(M, r):
    inflated = (M**2) ** r
    return inflated / inflated.sum(axis=1, keepdims=True)


# %% [markdown] tags=["solution"]
# Expansion is a matrix product, and inflation acts on each entry. Keep the summed axis, so that each row is divided by its own sum.


# %% tags=["solution"]
def mcl_round(M, r):
    inflated = (M @ M) ** r
    return inflated / inflated.sum(axis=1, keepdims=True)


print(mcl_round(np.array([[2, 2, 0], [1, 2, 1], [0, 2, 2]]) / 4, 2).round(3))

# %% tags=["hidden"]
two = np.array([[0.5, 0.5], [0.25, 0.75]])
expect(
    mcl_round(two, 3), [[27 / 152, 125 / 152], [125 / 1456, 1331 / 1456]], "Try another inflation."
)

# %% [markdown] tags=["exercise"]
# ### A walk cannot weigh a lone pair
#
# *Level: intermediate. Time: 15 minutes.*
#
# Two proteins are joined by an edge of weight $w$ and have no other edge. A walk jumps back to its start with probability $c$ at each turn, and otherwise steps from $i$ to $j$ with probability $Q_{ij}$, in proportion to the weights and never from a protein to itself. The share of time that the walk from $i$ spends at $j$ is $R_{ij}$ of {eq}`eq-restart-walk`, where $t$ counts steps and $I$ is the identity matrix. Find $R_{12}$. Then show that no entry $R_{ij}$ with $i \ne j$, in any network, can be larger. What follows for a ranking of pairs by their visits?

# %% [markdown] tags=["solution"]
# Each step leads to the other protein, whatever $w$ is. The walk from 1 is at 2 exactly when the number $t$ of steps since the restart is odd, so
#
# $$
# R_{12} = \frac{c(1-c)}{1 - (1-c)^2} = \frac{1-c}{2-c} .
# $$
#
# In any network, $R = cI + (1-c)RQ$, so for $j \ne i$ we have $R_{ij} = (1-c) \sum_l R_{il} Q_{lj}$. There are no loops, so $Q_{jj} = 0$, and the sum is at most $\sum_{l \ne j} R_{il} \le 1 - R_{ij}$. Rearranging $R_{ij} \le (1-c)(1 - R_{ij})$ gives the same bound. A lone pair thus gets the best possible score, even if its edge is the least reliable in the network. Proteins that have hardly been studied rise to the top.

# %% [markdown] tags=["exercise", "in-page"]
# ### The lifetime of a pair
#
# *Level: advanced. Time: 20 minutes.*
#
# Keep only the edges of weight at least $w_0$, and lower $w_0$ from infinity toward 0. For some range of $w_0$, a given edge may be a connected component all by itself. Write `lifetime(W, i, j)`, the length of that range, or 0 if there is none. `W` is a symmetric array of weights with 0 on the diagonal and where there is no edge. Do not search over $w_0$: the answer needs only the edge's own weight and those of the other edges that touch it.


# %% tags=["blank"]
def lifetime(W, i, j):
    """Return the length of the range of thresholds at which i and j are a component."""
    return ...


# %% tags=["check", "raises-exception"]
W = np.array([[0, 9, 7, 2], [9, 0, 1, 6], [7, 1, 0, 0], [2, 6, 0, 0]])
expect(lifetime(W, 0, 1), 2, "Which edge is the first to attach a third protein?")
expect(lifetime(W, 1, 0), 2, "Look at the rivals of both proteins.")
expect(lifetime(W, 1, 3), 0, "An edge with a heavier rival is never alone.")
expect(
    lifetime(np.array([[0, 4], [4, 0]]), 0, 1),
    4,
    "A lone pair lasts until the threshold reaches 0.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This waits for a common neighbor, but an edge to either protein ends the pair's isolation.
def lifetime(W, i, j):
    return max(W[i, j] - np.minimum(W[i], W[j]).max(), 0)


# %% [markdown] tags=["solution"]
# The pair is joined once $w_0 \le \mathrm{F1}$, and stays alone while $w_0 > \mathrm{F2}$. The lifetime is $\max(\mathrm{F1} - \mathrm{F2}, 0)$. A linear classifier with opposite coefficients on F1 and F2 therefore measures how long the pair persists as a cluster, over all thresholds at once.


# %% tags=["solution"]
def lifetime(W, i, j):
    best_rival = np.delete(W[[i, j]], [i, j], axis=1).max(initial=0)
    return max(W[i, j] - best_rival, 0)


W = np.array([[0, 9, 7, 2], [9, 0, 1, 6], [7, 1, 0, 0], [2, 6, 0, 0]])
print(lifetime(W, 0, 1))

# %% tags=["hidden"]
V = np.array(
    [[0, 3, 0, 8, 5], [3, 0, 12, 4, 1], [0, 12, 0, 7, 0], [8, 4, 7, 0, 6], [5, 1, 0, 6, 0]]
)
expect(lifetime(V, 1, 2), 5, "Look at the rivals of both proteins.")
expect(lifetime(V, 0, 3), 1, "Look at the rivals of both proteins.")
expect(lifetime(V, 0, 4), 0, "An edge with a heavier rival is never alone.")

# %% [markdown]
# ## Further reading
#
# {cite:t}`bader2003` describe MCODE with the options that we left out, and {cite:t}`enright2002` apply Markov clustering to its first large biological task, sorting proteins into families. {cite:t}`gavin2006` and {cite:t}`krogan2006` report the two surveys of yeast complexes behind much of the data in this part, and show how such experiments become weighted edges.

# %% [markdown]
# ## References
