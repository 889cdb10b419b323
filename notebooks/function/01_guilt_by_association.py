# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-1)=
# # Guilt by association
#
# Sequencing a genome gives a list of proteins. It does not say what they do, and finding that out by experiment can take years for a single protein. It is far cheaper to ask which proteins touch one another, because that question can be put to thousands of proteins at once. If a protein of unknown function binds three proteins that repair DNA, it is tempting to conclude that it repairs DNA too. Biologists call this reasoning *guilt by association*.
#
# Part I follows {cite:t}`best2004`, who turned the reasoning into probability models and compared them on yeast. Before we build any model we should look at the evidence. Do interacting proteins share functions, by how much, and how far does that alone take us?
#
# **You need** matrix multiplication and a little pandas. No biology is assumed.
#
# **You will be able to**
#
# - say what an edge and an annotation mean, and what their absence does not mean;
# - reduce a protein's neighborhood to two counts, $C$ and $N$;
# - measure local enrichment and read a glyph plot;
# - predict function by a vote, and judge the vote against a baseline.

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.ticker import PercentFormatter
from scipy.spatial import KDTree

from ppilib import Network
from ppilib.datasets import fetch_3dge, fetch_file, fetch_go_names, fetch_go_slim, fetch_mips
from ppilib.function import CommonestTerm, MajorityVote, neighbor_counts, shuffle_labels
from ppilib.metrics import paired_difference, proportion
from ppilib.plots import (
    BLUE,
    GRAY,
    ORANGE,
    RED,
    SKY,
    agree,
    claim,
    draw_glyphs,
    draw_network,
    show,
    table,
    use_style,
    verdict,
)

use_style()

# %%
SEED = 0  # deals the folds, and shuffles the labels

# %% [markdown]
# ## The biology that we need
#
# ### Proteins work together
#
# A *protein* is a chain of amino acids, typically a few hundred long, that folds into a particular shape. A *gene*, a stretch of the cell's DNA, spells out the chain. The cell copies the gene into a similar molecule, RNA, and builds the protein from that copy. We will use one name for a gene and its protein. Proteins do most of the work in a cell. They speed up chemical reactions, copy DNA, carry cargo and pass on signals.
#
# Few of them work alone. Some lock together into *complexes*, machines of two to several dozen parts. Others meet briefly, as when one protein switches another on by attaching a chemical tag to it. Either kind of contact is a *physical interaction*. Proteins that touch are in the same place at the same time, and usually for a reason, which is why an interaction is evidence about function. {numref}`fig-guilt-complex` shows a real complex, and the little that a network keeps of it.

# %% tags=["hide-input"]
TOUCH = 4.0  # Two proteins touch if they have atoms this close, in ångströms.
atoms = fetch_3dge()
chain, points = atoms["chain"].to_numpy(), atoms[["x", "y", "z"]].to_numpy()
close = chain[KDTree(points).query_pairs(TOUCH, output_type="ndarray")]
contacts = Network.from_edges(close[close[:, 0] != close[:, 1]], proteins="ABCD")

# Look at the complex from its widest side, and draw the far atoms first and darker.
centered = points - points.mean(axis=0)
across, up, _ = np.linalg.svd(centered, full_matrices=False)[2]
across *= np.sign(centered[chain == "A"].mean(axis=0) @ across)
up *= np.sign(centered[chain == "C"].mean(axis=0) @ up)
view = centered @ np.column_stack([across, up, np.cross(across, up)])
far_first = view[:, 2].argsort()
paint = {"A": BLUE, "B": SKY, "C": RED, "D": ORANGE}
light = np.interp(view[:, 2], np.quantile(view[:, 2], [0.2, 0.9]), [0.55, 1])
shades = np.array([to_rgb(paint[name]) for name in chain]) * light[:, None]

fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.6), width_ratios=[2, 1])
left.scatter(*view[far_first, :2].T, s=42, c=shades[far_first], ec=(0, 0, 0, 0.3), lw=0.3)
for name in paint:
    disc = {"boxstyle": "circle", "fc": "white", "ec": "0.2"}
    left.text(
        *np.median(view[chain == name, :2], axis=0), name, ha="center", va="center", bbox=disc
    )
corner = view[:, :2].min(axis=0) - [0, 6]
left.plot(corner[0] + [0, 20], [corner[1]] * 2, color="black")
left.text(corner[0] + 23, corner[1], "2 nm", va="center")
left.set_aspect("equal")
left.set_axis_off()
places = {"A": (1, 0), "B": (-1, 0), "C": (0, 1), "D": (0, -1)}
draw_network(contacts, right, positions=places, colors=paint)
right.margins(0.2, 0.4)
claim(
    contacts.adjacency[2, 3] == 0 < contacts.adjacency[0, 1], "A touches B, but C does not touch D."
)
show(
    fig,
    "fig-guilt-complex",
    caption=f"A complex of four proteins from the bacterium *Thermotoga maritima*. Two copies of a sensor's inner part, A and B, pass a chemical tag to two copies of a regulator, C and D. Left: its {len(atoms):,} atoms other than hydrogen, as X-rays located them in a crystal. Right: an edge for each two proteins that touch.",
    alt="Two blue proteins wind around each other, and a smaller orange protein sits on either side. Beside them is a network of four nodes, in which the two orange ones are not joined.",
)

# %% [markdown]
# The atoms are entry 3DGE of the Protein Data Bank {cite:p}`casino2009`, to which {ref}`Chapter 18 <chapter-18>` returns. For most interactions no such picture exists, and the edge is all that we have.
#
# Our organism is baker's yeast, *Saccharomyces cerevisiae*. It is a single cell with about 6,000 proteins, it is easy to manipulate, and much of its machinery has a counterpart in our own cells. A yeast protein has a systematic name that gives its gene's address. YJR091C, for example, means yeast (Y), tenth chromosome (J), right arm (R), gene 91 counting outward from the point where the two arms meet, on the one of the DNA's two strands that is called Crick (C).
#
# ### Where edges come from
#
# Two kinds of experiment supply most known interactions.
#
# In a *two-hybrid* screen, a protein that switches on a gene is cut into two halves. One half is fused to a protein called the bait and the other to a protein called the prey. If bait binds prey, the halves come together, the gene is switched on, and the cell can make a nutrient that the experimenter has withheld. Growth thus signals binding. The experiment tests pairs, and it has been run across the whole of yeast {cite:p}`uetz2000,ito2001`.
#
# In *affinity purification*, the bait carries a handle. It is pulled out of broken cells together with whatever clings to it, and a mass spectrometer identifies the catch by weighing its fragments {cite:p}`gavin2006,krogan2006`. This finds groups, whose members need not all touch one another.
#
# Both make mistakes. A two-hybrid test can join proteins that never meet in a normal cell, and some proteins seem to stick to almost anything. Both also miss much: a contact may be too brief, or exist only under conditions that nobody tried. Databases such as that of MIPS, the Munich Information Center for Protein Sequences {cite:p}`mewes2004`, collect the results of large screens and small studies into one *interaction network*, with a node for each protein and an undirected edge for each reported interaction. An edge means that somebody reported a contact. A missing edge means very little.
#
# ### What a function is
#
# The Gene Ontology (GO) is a shared vocabulary for what proteins do {cite:p}`go2004`. Its *terms* fall under three *aspects*:
#
# - a *biological process* is the larger job that a protein contributes to, such as DNA repair;
# - a *molecular function* is its own chemical activity, such as binding RNA;
# - a *cellular component* is where it is found, such as the nucleus.
#
# GO has tens of thousands of terms, most of them too specific to learn from. A *GO slim* maps them onto a short list of broad ones. An *annotation* is a record that a protein has a term, made by a curator who read of an experiment or inferred by a program. We follow the paper in using "function" loosely for any term, and in concentrating on processes, since partners in one job may well have different chemical activities.
#
# A protein may have several terms, or none. We call it *known* if it has at least one term of the aspect at hand, and *unknown* otherwise. An unknown protein is not a protein without a function, so it must never serve as a negative example. For a known protein we do treat a missing term as a "no". That is an approximation, because the protein may have a second job that nobody has discovered.

# %% [markdown] tags=["question"]
# **Quick question.** A protein has no process term. How should it enter the training data for the term DNA repair?
#
# 1. As a negative example
# 2. Not as an example at all
# 3. As a positive example, if a neighbor repairs DNA
#
# <details><summary>Answers</summary>
#
# 1. **No.** Nobody has recorded what it does, and that may well be DNA repair.
# 2. **Yes.** It is unknown. It stays in the network, and it is one of the proteins that we want to predict.
# 3. **No.** That would assume the very thing that we want to test.
#
# </details>

# %% [markdown]
# ## Two counts
#
# Number the proteins from 1 to $n$. Two proteins that share an edge are *neighbors*, or *partners*. The *adjacency matrix* $A$ has $A_{ij} = 1$ if proteins $i$ and $j$ interact, and $A_{ij} = 0$ otherwise. It is symmetric. We set its diagonal to zero even for a protein that binds copies of itself, or the protein would be its own evidence. The number of a protein's neighbors is its *degree*.
#
# Take one term at a time. Let $x_i = 1$ if protein $i$ has the term and $x_i = 0$ if it does not. In the paper's words, the protein is *active* or *inactive*. The simplest summary of a neighborhood treats all neighbors alike and just counts them:
#
# $$
# \begin{aligned}
# C_i &= \sum_{j \text{ known}} A_{ij}, \\
# N_i &= \sum_{j \text{ known}} A_{ij}\, x_j .
# \end{aligned}
# $$ (eq-counts)
#
# So $C_i$ is the number of known neighbors and $N_i$ the number of active ones, with $0 \le N_i \le C_i$. The count $C_i$ is the same for every term. Neither count involves the protein's own label $x_i$, which is what allows us to predict $x_i$ from them.

# %%
toy = Network.from_edges(
    [(1, 2), (1, 3), (2, 3), (2, 4), (3, 4), (4, 5), (4, 8), (5, 6), (5, 7), (6, 7), (7, 8)]
)
toy_terms = pd.DataFrame(
    {"repair": [1, 1, 1, 0, 0, 0, 0, 0], "transport": [0, 0, 0, 0, 1, 1, 1, 0]},
    index=toy.proteins,
    dtype=bool,
)

# %% tags=["hide-input"]
spots = [(0, 1), (1, 1.8), (1, 0.2), (2.2, 1), (3.4, 1.8), (4.8, 1.8), (4.4, 0.5), (3.2, 0.1)]
fig, ax = plt.subplots(figsize=(5, 2.3))
draw_network(
    toy,
    ax,
    positions=dict(zip(toy.proteins, spots, strict=True)),
    colors=dict.fromkeys("123", BLUE) | dict.fromkeys("567", ORANGE),
    shapes=dict.fromkeys("123", "s") | dict.fromkeys("567", "h"),
)
show(
    fig,
    "fig-guilt-toy",
    caption="A toy network. The squares take part in repair and the hexagons in transport. The white circles, proteins 4 and 8, are unknown.",
    alt="Eight proteins: a triangle of repair proteins on the left and a triangle of transport proteins on the right, joined through two unknown proteins.",
)

# %% [markdown]
# In {numref}`fig-guilt-toy`, protein 4 has four neighbors. Protein 8 is unknown and does not count, so $C_4 = 3$. Of those three, $N_4 = 2$ take part in repair and $N_4 = 1$ in transport. For all proteins and terms at once, {eq}`eq-counts` is a pair of matrix products. We compute them by hand, and check that the library, in `ppilib/function/counts.py`, agrees.

# %%
A = toy.adjacency.toarray().astype(int)
x = toy_terms.to_numpy()
C_by_hand, N_by_hand = A @ x.any(axis=1), A @ x

C, N = neighbor_counts(toy, toy_terms)
agree("C by hand and by the library", C_by_hand, C)
agree("N by hand and by the library", N_by_hand, N)
claim(C["4"] == 3, "Protein 4 has three known neighbors.")
claim(N.loc["4"].tolist() == [2, 1], "Protein 4 has two neighbors in repair and one in transport.")
table(
    pd.concat(
        {"$C$": C, "$N$, repair": N["repair"], "$N$, transport": N["transport"]}, axis=1
    ).rename_axis("Protein")
)

# %% [markdown] tags=["question"]
# **Quick question.** Suppose that we learn that protein 4 takes part in repair. Which counts change?
#
# 1. Those of protein 4
# 2. None
# 3. Those of proteins 2, 3, 5 and 8
#
# <details><summary>Answers</summary>
#
# 1. **No.** A protein's counts never involve its own label.
# 2. **No.** Protein 4 was unknown, and so was left out of its neighbors' counts. Now it is known.
# 3. **Yes.** Each of its neighbors gains 1 in $C$, and 1 in the $N$ of repair.
#
# </details>

# %% [markdown]
# The counts already suggest a predictor. Write $N_i^{(t)}$ for the count of term $t$. The *majority vote* gives protein $i$ the term that is most frequent among its neighbors:
#
# $$
# \hat t_i = \arg\max_t N_i^{(t)} .
# $$ (eq-vote)
#
# Ties are frequent, and we settle them in favor of the term that is commoner among all known proteins. Every function model in `ppilib` is used in the same way: `fit` takes a network and a table of annotations, and `predict` ranks terms for the unknown proteins. Here we ask it to rank by the score $N$. Its default, which prefers specific terms, is derived in {ref}`Chapter 6 <chapter-6>`.

# %%
votes = MajorityVote().fit(toy, toy_terms).predict(by="score")
largest = N.loc[["4", "8"]].idxmax(axis=1)
claim(votes["term"].tolist() == largest.tolist(), "The vote names the term with the largest N.")
table(votes[["protein", "term", "score"]], formats="{:.0f}", index=False)

# %% [markdown]
# ## The yeast network
#
# The paper used the MIPS network and the GO slim as they stood in 2004. We do not have those releases. The nearest that we have are the physical interactions in MIPS from May 2006 and the slim of the Saccharomyces Genome Database from 2015 (see {ref}`the data page <data>`).

# %%
network = fetch_mips()
annotations = fetch_go_slim(2015, "process").rename(columns=fetch_go_names())
labels = annotations[annotations.index.isin(network.proteins)]  # the known proteins
degrees = network.degrees
network

# %% tags=["hide-input"]
graph = network.to_networkx()
giant = max(nx.connected_components(graph), key=len)
sizes = labels.sum().sort_values(ascending=False)
claim(labels.any(axis=1), "Every protein that we call known has a term.")
claim(degrees.median() == 2, "The median protein has two partners.")
claim(degrees.idxmax() == "YJR091C", "The largest hub is YJR091C.")
claim(len(giant) > 0.85 * len(network), "One component holds most of the proteins.")

# Each record ends with its papers and its evidence codes.
records = pd.Series(fetch_file("mips_ppi_2006.tab").read_text("latin-1").upper().splitlines())
physical = records[records.str.contains("902.01.01.02.01", regex=False)]
two_hybrid = physical.str.contains("902.01.01.02.01.07", regex=False).mean()
from_ito = physical[physical.str.contains("YJR091C")].str.contains("11283351").mean()
claim(
    two_hybrid > 0.75 and from_ito > 0.9,
    "Most records come from two-hybrid tests, and the hub's from one screen.",
)

fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 2.8))
spectrum = degrees.value_counts()
left.loglog(spectrum.index, spectrum, "o", ms=4)
left.set(xlabel="Degree", ylabel="Proteins")
right.bar(np.arange(1, len(sizes) + 1), sizes, width=0.8)
right.set(xlabel="Process terms, commonest first", ylabel="Proteins")
show(
    fig,
    "fig-guilt-degrees",
    caption="Two uneven distributions. Left: most proteins have one or two partners and a few have over a hundred (both axes are logarithmic). Right: the number of the network's proteins that have each process term.",
    alt="On log axes, the number of proteins falls almost linearly with degree. Beside it, a bar chart of term sizes falls from several hundred to under twenty.",
)

# %% [markdown]
# The network is sparse and uneven ({numref}`fig-guilt-degrees`). The median protein has two partners, while the largest *hub*, YJR091C, has {eval}`int(degrees.max())`. One *connected component*, a piece in which paths join every two proteins, holds {eval}`f"{len(giant) / len(network):.0%}"` of the proteins. Of all {eval}`f"{len(network):,}"` proteins, {eval}`f"{len(labels):,}"` are known, with {eval}`f"{labels.sum(axis=1).mean():.1f}"` of the {eval}`int(labels.shape[1])` process terms each on average. The other {eval}`f"{len(network) - len(labels):,}"` are the ones for which we would like predictions.
#
# It pays to know where these edges came from. Two-hybrid tests supply {eval}`f"{two_hybrid:.0%}"` of the records behind them. Of the largest hub's records, {eval}`f"{from_ito:.0%}"` come from a single screen {cite:p}`ito2001`, so its degree may say more about that experiment than about the cell.
#
# The whole network is too dense to read on a page, so {numref}`fig-guilt-islands` draws only the proteins of three unrelated processes: cutting unwanted pieces out of the RNA copy of a gene (splicing), shipping cargo through the cell's sorting station (Golgi vesicle transport), and copying DNA (replication). The layout knows nothing of the labels. It simply pulls interacting proteins together. The transport and splicing proteins form patches all the same. The few replication proteins in this piece are scattered, a reminder that we are dealing with a tendency and not a law.

# %% tags=["hide-input"]
styles = {
    "RNA splicing": (BLUE, "o"),
    "Golgi vesicle transport": (ORANGE, "s"),
    "DNA replication": ("black", "^"),
}
process = labels[list(styles)].loc[lambda rows: rows.sum(axis=1) == 1].idxmax(axis=1)
part = network.subnetwork(process.index)
part = part.subnetwork(max(nx.connected_components(part.to_networkx()), key=len))
within = np.mean(process[part.edges["a"]].to_numpy() == process[part.edges["b"]].to_numpy())
claim(within > 0.75 and process[part.proteins].nunique() == 3, "The three processes form patches.")

fig, ax = plt.subplots(figsize=(6.4, 4.4))
draw_network(
    part,
    ax,
    colors={name: styles[term][0] for name, term in process.items()},
    shapes={name: styles[term][1] for name, term in process.items()},
    labels=False,
    node_size=32,
)
for term, (color, marker) in styles.items():
    ax.scatter([], [], color=color, marker=marker, label=term)
ax.margins(0.02)
fig.legend(loc="outside lower center", ncols=3)
show(
    fig,
    "fig-guilt-islands",
    caption=f"Proteins that have exactly one of three processes, and the interactions among them (the largest connected piece, with {len(part)} proteins). Of the edges, {within:.0%} join two proteins of the same process.",
    alt="A network in which transport proteins and splicing proteins form separate patches, with a few replication proteins scattered among them.",
)

# %% [markdown]
# ## Local enrichment
#
# Three processes that we chose ourselves are an illustration, not evidence. For a measurement, compare two frequencies. Stand on an active protein and look along one of its edges to a known neighbor. Let $p_1$ be the probability that this neighbor is active. Let $p_0$ be the same probability when we stand on an inactive protein. Adding up over all known proteins gives the estimates
#
# $$
# \begin{aligned}
# p_1 &= \frac{\sum_i x_i N_i}{\sum_i x_i C_i}, \\
# p_0 &= \frac{\sum_i (1 - x_i) N_i}{\sum_i (1 - x_i) C_i} .
# \end{aligned}
# $$ (eq-enrichment)
#
# If the network knew nothing about the term, where we stand would not matter, and both would be near the term's frequency $\bar x$ among the known proteins. *Local enrichment* is the hypothesis that $p_1 > p_0$. To see what chance alone produces, we repeat the measurement after dealing the proteins' sets of terms out again at random.


# %%
def enrichment(network, annotations, order=1):
    """Return p0 and p1 for each term, among known proteins `order` edges apart."""
    x = annotations.reindex(network.proteins, fill_value=False)
    x = x[x.any(axis=1)]
    C, N = (counts.loc[x.index] for counts in neighbor_counts(network, annotations, order=order))
    return pd.DataFrame({"p0": (N * ~x).sum() / (C @ ~x), "p1": (N * x).sum() / (C @ x)})


real = enrichment(network, annotations)
shuffled = enrichment(network, shuffle_labels(network, annotations, seed=SEED))
ratio = real["p1"] / real["p0"]
enriched, by_chance = (int((rates["p1"] > rates["p0"]).sum()) for rates in (real, shuffled))
claim(
    enriched >= 90 and by_chance <= 55 and ratio.median() > 5,
    "Nearly every term is strongly enriched, and shuffling removes the effect.",
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.2), sharex=True, sharey=True)
for ax, rates, title in zip(
    axes, (real, shuffled), ("Real labels", "Shuffled labels"), strict=True
):
    ax.plot(rates["p0"], rates["p1"], "o", ms=4, alpha=0.7, clip_on=False)
    ax.plot([0, 0.14], [0, 0.14], "--", color=GRAY, label="$p_1 = p_0$")
    ax.set(title=title, xlabel="$p_0$, next to an inactive protein", xlim=(0, 0.14), ylim=(0, 0.7))
axes[0].set_ylabel("$p_1$, next to an active protein")
axes[0].set_xticks([0, 0.05, 0.1])
axes[1].legend()
claim(real["p0"].max() < 0.14 and real["p1"].max() < 0.7, "The figure shows every term.")
show(
    fig,
    "fig-guilt-enrichment",
    caption="Local enrichment, with one point for each process term. The two axes have different scales, and the dashed line marks no enrichment.",
    alt="With real labels nearly all points lie far above the line of equality. With shuffled labels they lie along it.",
)

# %% [markdown]
# The effect is large ({numref}`fig-guilt-enrichment`). Of the {eval}`len(real)` terms, {eval}`enriched` have $p_1 > p_0$, against {eval}`by_chance` after shuffling. For the median term, $p_1$ is {eval}`f"{ratio.median():.0f}"` times $p_0$. Yet the median $p_1$ is only {eval}`f"{real['p1'].median():.2f}"`. Most neighbors of an active protein are inactive. One active neighbor raises the odds a great deal, but from so low a start that it is still weak evidence.

# %% [markdown] tags=["question"]
# **Quick question.** A term has $p_1 = 0.2$ and $p_0 = 0.01$. An active protein has five known neighbors. How many of them do you expect to be active?
#
# 1. One
# 2. Nearly all five
# 3. 0.05
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** Each is active with probability $p_1$, and $5 \times 0.2 = 1$. Even twentyfold enrichment leaves most neighbors inactive.
# 2. **No.** The ratio $p_1 / p_0 = 20$ compares two small probabilities. It does not make either of them large.
# 3. **No.** That is $5 p_0$, the expectation for an inactive protein.
#
# </details>

# %% [markdown]
# Does the association reach beyond direct partners? We repeat the measurement for proteins whose shortest path has two, three or four edges.

# %%
farther = {1: real} | {order: enrichment(network, annotations, order) for order in (2, 3, 4)}
decay = pd.Series({order: (r["p1"] / r["p0"]).median() for order, r in farther.items()})
claim(
    decay[1] > decay[2] > 1.3 and np.allclose(decay[[3, 4]], 1, atol=0.1),
    "Some enrichment remains at distance two, and none beyond it.",
)
table(
    decay.rename_axis("Distance").to_frame("Median $p_1 / p_0$"),
    "tab-guilt-distance",
    caption="Enrichment fades with distance in the network.",
    formats="{:.1f}",
)

# %% [markdown]
# Something remains at distance two, and nothing to speak of beyond it ({numref}`tab-guilt-distance`). Starting with direct neighbors is therefore reasonable. {ref}`Chapter 5 <chapter-5>` tests whether the next ring adds anything that they have not already told us.

# %% tags=["hide-input"]
slim_sizes = [
    fetch_go_slim(2015, aspect).shape[1] for aspect in ("process", "function", "component")
]
verdict(
    "best2004",
    "Local enrichment",
    theirs="assumes that active proteins have active neighbors more often than inactive proteins do",
    ours=f"true of {enriched} of {len(real)} process terms, by a median factor of {ratio.median():.0f}",
    data="MIPS 2006 and the GO slim of 2015, for the releases of 2004",
    outcome="reproduced",
    about="experiment",
    evidence="fig-guilt-enrichment",
)
verdict(
    "best2004",
    "Size of the data",
    theirs="32 processes, 21 functions and 22 compartments; 2,014 unique function assignments",
    ours="{} processes, {} functions and {} compartments; ".format(*slim_sizes)
    + f"{len(labels):,} proteins with a process",
    data="MIPS 2006 and the GO slim of 2015, for the releases of 2004",
    outcome="not comparable",
    about="experiment",
    evidence="fig-guilt-degrees",
)

# %% [markdown]
# ## The glyph plot
#
# Enrichment describes the neighbors of a protein whose label we know. Prediction runs the other way: given the neighbors, how likely is the protein to be active? Since we keep only $C$ and $N$, all proteins with the same two counts look alike. We can sort them into cells, one for each pair $(C, N)$, and record how many proteins each cell of the table holds and what share of them is active. The paper draws this table as a *glyph plot*. It does not name the term that it drew, so we take the commonest. Its long name means the copying of protein-coding genes into RNA.

# %%
term = sizes.index[0]
C, N = neighbor_counts(network, annotations)
examples = pd.DataFrame({"C": C, "N": N[term]}).join(labels[term].rename("x"), how="inner")
cells = examples.groupby(["C", "N"])["x"].agg(["size", "mean"])
term

# %% tags=["hide-input"]
share = cells["mean"]
claim(
    [
        share[1, 0] < labels[term].mean() < share[1, 1] < 0.5,
        share[3].is_monotonic_increasing,
        share[4].is_monotonic_increasing,
    ],
    "Active neighbors are evidence for the term.",
)
claim(
    share[1, 1] > share[2, 1] > share[3, 1] and share[2, 2] > share[3, 2] > share[4, 2],
    "Inactive neighbors are evidence against it.",
)
claim(share[3, 3] > share[1, 1], "Three of three is stronger evidence than one of one.")
claim(cells.loc[share > 0.6, "size"] < 15, "The dark boxes hold a handful of proteins each.")
shown = examples.eval("C <= 12 and N <= 7").mean()
fig, ax = plt.subplots(figsize=(6.4, 3.8))
draw_glyphs(cells, ax)
show(
    fig,
    "fig-glyph",
    caption=f"The glyph plot for {term}. Each box is a neighborhood $(C, N)$. Its number counts the known proteins in that situation, and its shade is the share of them that have the term. The plot covers {shown:.0%} of the known proteins.",
    alt="A triangular grid of boxes. The bottom row is pale and holds most proteins; boxes darken upward and hold fewer and fewer.",
)

# %% [markdown]
# {numref}`fig-glyph` contains everything that a model of $C$ and $N$ can learn about this term. It shows four things.
#
# 1. **Active neighbors are evidence for.** Go up the column $C = 3$. The share of active proteins rises from {eval}`f"{share[3, 0]:.0%}"` through {eval}`f"{share[3, 1]:.0%}"` and {eval}`f"{share[3, 2]:.0%}"` to {eval}`f"{share[3, 3]:.0%}"`.
# 2. **Inactive neighbors are evidence against, but weaker.** Go along the row $N = 1$. The share falls from {eval}`f"{share[1, 1]:.0%}"` at $C = 1$ to {eval}`f"{share[3, 1]:.0%}"` at $C = 3$.
# 3. **The fraction $N/C$ is not enough.** One active neighbor of one and three of three are both unanimous, but the shares are {eval}`f"{share[1, 1]:.0%}"` and {eval}`f"{share[3, 3]:.0%}"`. The amount of evidence matters as well as its direction.
# 4. **The telling cells are nearly empty.** The bottom row holds {eval}`f"{(examples['N'] == 0).mean():.0%}"` of the proteins. The dark boxes hold a handful each, so their exact shades, including the last one quoted above, are very uncertain.
#
# The last point is why we cannot simply use the plot as a lookup table, even for the commonest term. We need a smooth function of $C$ and $N$ with few parameters, so that the crowded cells can lend their strength to the empty ones. {ref}`Chapter 2 <chapter-2>` supplies it.
#
# ## How good is the vote?
#
# We cannot check predictions for unknown proteins, so we pretend not to know some of the known ones. In five-fold *cross-validation* (see {ref}`the primer <primer-evaluation>`) we split the known proteins at random into five parts. Each part in turn loses all its annotations, stays in the network as unknown proteins, and is predicted from the rest. A prediction is right if the top term is any one of the protein's terms. The share of right predictions is the *top-1 accuracy*.
#
# An accuracy means little without a baseline. Ours ignores the network and always answers with the commonest term.

# %%
vote = MajorityVote().cross_validate(network, annotations, folds=5, seed=SEED)
baseline = CommonestTerm().cross_validate(network, annotations, folds=5, seed=SEED)
gain = paired_difference(vote.hits, baseline.hits)
claim(
    gain.low > 0.1 and 2 < vote.accuracy / baseline.accuracy < 3,
    "The vote more than doubles the accuracy of the baseline.",
)
print(f"Vote: {vote.estimate:.1%}")
print(f"Commonest term: {baseline.estimate:.1%}")

# %% [markdown]
# Here and throughout, parentheses give 95% intervals. With no parameters at all, the network more than doubles the accuracy. It also leaves most proteins wrongly labeled. {numref}`fig-guilt-by-degree` shows where the errors fall.

# %% tags=["hide-input"]
bins = pd.cut(
    C[vote.hits.index],
    [-1, 0, 1, 2, 4, 8, np.inf],
    labels=["0", "1", "2", "3–4", "5–8", "9 or more"],
)
fig, ax = plt.subplots(figsize=(6.4, 3.4))
by_bin = {}
for name, result, style, color in [
    ("Majority vote", vote, "o-", BLUE),
    ("Commonest term", baseline, "s--", GRAY),
]:
    value, low, high = np.array(
        [proportion(hits) for _, hits in result.hits.groupby(bins, observed=True)]
    ).T
    ax.errorbar(range(6), value, [value - low, high - value], fmt=style, color=color, label=name)
    by_bin[name] = value
ax.set_xticks(
    range(6), [f"{name}\n({size:,})" for name, size in bins.value_counts(sort=False).items()]
)
ax.set(xlabel="Known neighbors (number of proteins)", ylabel="Top-1 accuracy", ylim=(0, 0.7))
ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
ax.legend(loc="upper left")
voted = by_bin["Majority vote"]
unknown_C = C.drop(labels.index)
claim(voted[0] == by_bin["Commonest term"][0], "With no known neighbor, the vote is the baseline.")
claim(np.diff(voted[:5]) > 0, "The vote improves with the number of known neighbors.")
claim(
    (unknown_C <= 1).mean() > (C[labels.index] <= 1).mean() + 0.1,
    "Unknown proteins have fewer known neighbors than known ones do.",
)
show(
    fig,
    "fig-guilt-by-degree",
    caption="Cross-validated accuracy by the number of known neighbors in the full data, with 95% intervals. About a fifth of those neighbors are hidden when a protein is predicted.",
    alt="The vote's accuracy climbs from about a tenth with no known neighbor to over a half with five or more. The baseline stays low.",
)

# %% [markdown]
# With no known neighbor, the vote falls back on the baseline. With one it is right for {eval}`f"{voted[1]:.0%}"` of the proteins, and with five to eight for {eval}`f"{voted[4]:.0%}"`. Much of the error is thus a plain lack of evidence, which no formula in $C$ and $N$ can repair.
#
# The figure also carries a warning. Of the known proteins, {eval}`f"{(C[labels.index] <= 1).mean():.0%}"` have at most one known neighbor. Of the unknown proteins, {eval}`f"{(unknown_C <= 1).mean():.0%}"` do. Proteins that have been studied have more reported partners, and a curator may have inferred a protein's terms from those very partners. Cross-validation on known proteins is therefore likely to flatter us. {ref}`Chapter 6 <chapter-6>` makes the harder test, on proteins whose functions were recorded only later.

# %% [markdown] tags=["question"]
# **Quick question.** A laboratory tests the vote's predictions for a hundred unknown proteins, drawn at random. What share should it expect to be right?
#
# 1. More than in cross-validation, since no labels are hidden now
# 2. Less than in cross-validation
# 3. The same, since that is what cross-validation estimates
#
# <details><summary>Answers</summary>
#
# 1. **No.** Having all labels helps a little, but the unknown proteins have far fewer known neighbors to begin with.
# 2. **Yes.** Unknown proteins lie toward the left of the figure, where the vote does worst.
# 3. **No.** It estimates the accuracy for proteins like those that were held out, and those were known ones.
#
# </details>

# %% [markdown]
# ## Takeaways
#
# - An edge is a reported contact and an annotation is a recorded fact. The absence of either is weak evidence, and unknown proteins are not negative examples.
# - For one term, a neighborhood reduces to two counts: $C$ known neighbors, of which $N$ are active.
# - Nearly every process is locally enriched in yeast, and the enrichment fades within a few edges.
# - The glyph plot shows the probability of being active rising with $N$ and falling with $C$. Its informative cells are too thinly filled to use without a model.
# - A vote among neighbors more than doubles the accuracy of the commonest term, and does worst where neighbors are few.
#
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect


def adjacency(n, edges):
    """Return the adjacency matrix of n proteins, from pairs of their numbers."""
    A = np.zeros((n, n), dtype=int)
    A[tuple(np.transpose(edges))] = 1
    return A + A.T


path = adjacency(6, [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)])
kite = adjacency(5, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4)])

# %% [markdown] tags=["exercise"]
# ### Strong enrichment, weak evidence
#
# *Level: basic. Time: 10 minutes.*
#
# A term belongs to 2% of all proteins, which we call *active*. A neighbor of an active protein is active with probability $p_1 = 0.25$. Assume that all proteins are known and have the same degree.
#
# 1. Count the edges between an active and an inactive protein from each end, and so find $p_0$, the probability that a neighbor of an inactive protein is active.
# 2. You look at one neighbor of a protein and find it active. How likely is the protein itself to be active?

# %% [markdown] tags=["solution"]
# Let there be $n$ proteins of degree $d$, and let $\bar x = 0.02$. Counted from their active ends, the mixed edges number $n \bar x \, d \, (1 - p_1)$. Counted from their inactive ends, they number $n (1 - \bar x) \, d \, p_0$. Hence
#
# $$
# \begin{aligned}
# p_0 &= \frac{\bar x (1 - p_1)}{1 - \bar x} \\
# &= \frac{0.015}{0.98} \approx 0.0153 ,
# \end{aligned}
# $$
#
# and the enrichment $p_1 / p_0$ is about 16. By Bayes' rule, the protein is active with probability
#
# $$
# \begin{aligned}
# & \frac{\bar x p_1}{\bar x p_1 + (1 - \bar x) p_0} \\
# &= \frac{0.005}{0.005 + 0.015} = 0.25 .
# \end{aligned}
# $$
#
# That is $p_1$ again, as it must be, since an edge has no direction. A sixteenfold enrichment still leaves us wrong three times in four.

# %% [markdown] tags=["exercise", "in-page"]
# ### Measure enrichment
#
# *Level: basic. Time: 15 minutes.*
#
# Write a function that returns $(p_0, p_1)$ by {eq}`eq-enrichment`. There $x_i$ is 1 if protein $i$ has the term (is *active*), $C_i$ counts its known neighbors, and $N_i$ its active ones. The function receives the adjacency matrix `A`, which is 1 for each edge and otherwise 0, a boolean vector `x` for one term, and a boolean vector `known`. Unknown proteins have `x` false, and must count neither as *centers*, the proteins $i$ of the sums, nor as neighbors.


# %% tags=["blank"]
def neighbor_rates(A, x, known):
    """Return (p0, p1)."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    neighbor_rates(path, np.array([0, 1, 1, 0, 0, 0], bool), np.array([0, 1, 1, 1, 1, 0], bool)),
    (1 / 3, 2 / 3),
    "On the path unknown-active-active-inactive-inactive-unknown, p0 is 1/3 and p1 is 2/3. "
    "Did you leave the unknown proteins out of C, and out of the inactive centers?",
)
expect(
    neighbor_rates(kite, np.array([1, 1, 0, 0, 0], bool), np.ones(5, bool)),
    (3 / 7, 2 / 5),
    "Each rate is a ratio of two sums over its own group of centers. The two need not add up to 1.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This treats unknown proteins as inactive.
def neighbor_rates(A, x, known):
    C, N = A.sum(axis=1), A @ x
    return N[~x].sum() / C[~x].sum(), N[x].sum() / C[x].sum()


# %% [markdown] tags=["solution"]
# Unknown proteins drop out twice: from $C$, and from the set of inactive centers.


# %% tags=["solution"]
def neighbor_rates(A, x, known):
    C, N = A @ known, A @ x
    inactive = known & ~x
    return N[inactive].sum() / C[inactive].sum(), N[x].sum() / C[x].sum()


rates = neighbor_rates(kite, np.array([1, 1, 0, 0, 0], bool), np.ones(5, bool))
print("p0 = {:.2f} and p1 = {:.2f}".format(*rates))

# %% tags=["hidden"]
expect(
    neighbor_rates(kite, np.array([0, 1, 1, 1, 0], bool), np.array([0, 1, 1, 1, 1], bool)),
    (1, 6 / 7),
    "Unknown proteins count neither as centers nor as neighbors.",
)


# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Neighbors of neighbors
#
# *Level: intermediate. Time: 15 minutes.*
#
# The adjacency matrix $A$ is 1 for each edge and otherwise 0, and entry $(i, j)$ of $A^2$ counts the walks of two edges from $i$ to $j$. The array `terms`, of proteins by terms, is 1 where a protein has a term. Count, for each protein and term, the proteins with that term whose *shortest* path from that protein has exactly two edges. Why would `A @ A @ terms` be a disastrous feature for predicting `terms`?


# %% tags=["blank"]
def second_counts(A, terms):
    """Return an array of proteins by terms."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    second_counts(kite, np.array([[1, 0], [1, 0], [0, 1], [1, 1], [0, 1]])),
    [[1, 1], [0, 1], [0, 1], [1, 0], [1, 1]],
    "Count each protein once, however many walks reach it, and leave out direct neighbors and the protein itself.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This counts walks, including those that return to where they started.
def second_counts(A, terms):
    return A @ A @ terms


# %% [markdown] tags=["solution"]
# Keep the pairs that some walk of two edges joins, and remove direct neighbors and the protein itself. The diagonal of $A^2$ holds the degrees, so `A @ A @ terms` contains each protein's own label, multiplied by its degree. A model would learn to read the answer off this feature, and would then fail on unknown proteins, for which that part is zero.


# %% tags=["solution"]
def second_counts(A, terms):
    two_away = (A @ A > 0) & (A == 0)
    np.fill_diagonal(two_away, False)
    return two_away.astype(int) @ terms


print(second_counts(kite, np.array([[1, 0], [1, 0], [0, 1], [1, 1], [0, 1]])))

# %% tags=["hidden"]
expect(
    second_counts(path, np.array([[1], [1], [0], [0], [1], [0]])),
    [[0], [0], [2], [1], [0], [0]],
    "Only proteins at a distance of exactly two edges count.",
)
expect(
    second_counts(kite, np.ones((5, 1), int)),
    [[1], [1], [1], [1], [2]],
    "Count proteins, not walks.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### Score ties fairly
#
# *Level: intermediate. Time: 15 minutes.*
#
# `np.argmax` gives a tie to the first column, so an accuracy computed with it depends on the order of the terms. *Top-1 accuracy* is the share of proteins that have their highest-scoring term. Write a version that gives each protein the credit that it would get on average if ties were broken at random. Both arguments are arrays of proteins by terms, and `truth` is boolean.


# %% tags=["blank"]
def fair_accuracy(scores, truth):
    """Return one number from 0 to 1."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    fair_accuracy(
        np.array([[2, 2, 0], [0, 0, 0], [1, 3, 1]]),
        np.array([[1, 0, 0], [0, 1, 1], [1, 0, 1]], bool),
    ),
    7 / 18,
    "These three proteins should earn 1/2, 2/3 and 0. How often is a random pick among the tied terms right?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This gives full credit if any of the tied terms is right.
def fair_accuracy(scores, truth):
    top = scores == scores.max(axis=1, keepdims=True)
    return (top & truth).any(axis=1).mean()


# %% [markdown] tags=["solution"]
# The credit is the share of the tied top terms that are right. Giving full credit when any of them is right would award 100% to a model that scores all terms alike. The library first prefers the commoner term, and shares the credit only if that leaves a tie.


# %% tags=["solution"]
def fair_accuracy(scores, truth):
    top = scores == scores.max(axis=1, keepdims=True)
    return np.mean((top & truth).sum(axis=1) / top.sum(axis=1))


print("All four terms tie, and one is right:", fair_accuracy(np.zeros((1, 4)), np.eye(1, 4) == 1))

# %% tags=["hidden"]
expect(
    fair_accuracy(
        np.array([[5, 5, 5, 5], [0, 2, 1, 0]]), np.array([[1, 0, 1, 1], [0, 1, 0, 0]], bool)
    ),
    7 / 8,
    "Each protein earns the share of its tied top terms that are right.",
)


# %% [markdown] tags=["exercise"]
# ### Why not divide by C?
#
# *Level: basic. Time: 10 minutes.*
#
# Of a protein's $C$ known neighbors, $N$ have a given term $t$. The vote predicts the term with the largest $N$, and its *top-1 accuracy* is the share of proteins that have that term. A colleague proposes to replace $N$ by the fraction $N/C$ in the vote {eq}`eq-vote`. For proteins with $C > 0$, does that change the top-1 accuracy? Does it change which hundred predictions you would take to the laboratory first? Describe a protein that each score wrongly puts near the top of that list.

# %% [markdown] tags=["solution"]
# For one protein, $C$ is the same for every term. Dividing by it leaves the order of the terms, and so the top-1 accuracy, unchanged. It does change the order of the proteins. The fraction gives its highest score to a protein with one known neighbor, on the thinnest evidence possible. The count favors a hub with 100 neighbors of which 10 have a common term, although chance alone would give it about that many. A good score needs both numbers, which is the subject of {ref}`Chapter 2 <chapter-2>`.

# %% [markdown]
# ## Further reading
#
# {cite:t}`sharan2007` review the ways to predict function from a network: those that pass labels along the edges, as ours do, and those that first look for groups of proteins. {cite:t}`uetz2000` and {cite:t}`ito2001` report the two screens behind most of our edges. For a skeptic's view of guilt by association, read {cite:t}`gillis2012`.

# %% [markdown]
# ## References
