# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-6)=
# # How much does a network know?
#
# {cite:t}`best2004` found that all their methods were right about a third of the time, and closed with a suggestion: perhaps the limit lies in the network, and no method can get more out of it. In 2004 that could only be a guess. We now have a yeast network with more than ten times as many edges, and we can build methods that look far beyond a protein's neighbors. So we can vary the two separately. If the network is the limit, a better network will help and a better method will not.
#
# **You need** the models of {ref}`Chapters 1 <chapter-1>` to {ref}`4 <chapter-4>`, the data of {ref}`Chapter 5 <chapter-5>`, and the {ref}`primer on evaluation <primer-evaluation>`. One section uses kernels, from the {ref}`primer on support vector machines <primer-svm>`. This chapter uses downloaded {ref}`data <data>`.
#
# **You will be able to**
#
# - predict function by random walks;
# - derive a stacked model that never sees the label it is learning to predict;
# - separate the effects of data and method;
# - choose terms that are specific as well as probable, and check the probabilities;
# - test predictions against annotations that were made later.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.special import expit, logit
from sklearn.preprocessing import normalize

from ppilib.datasets import (
    fetch_biogrid,
    fetch_file,
    fetch_funcat,
    fetch_go_names,
    fetch_go_slim,
    fetch_mips,
)
from ppilib.function import (
    BinomialNeighborhood,
    BinomialPropagation,
    CommonestTerm,
    Diffusion,
    DiffusionStateVote,
    LogisticPotential,
    LogOddsModel,
    MajorityVote,
    MarkovRandomField,
    NeighborSVM,
    StackedPredictor,
    calibration,
    calibration_error,
    fmax,
    fmax_interval,
    top_hits,
)
from ppilib.metrics import bootstrap, mean_interval, paired_difference, proportion
from ppilib.network import Network
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    PINK,
    RED,
    SKY,
    agree,
    claim,
    draw_network,
    headline,
    show,
    table,
    use_style,
    verdict,
)
from ppilib.readers import read_annotations

use_style()

# %%
SEED = 0  # deals the folds, thins the network, and seeds the stacked model

# %% [markdown]
# ## What does counting miss?
#
# To test a claim about *every* method we need challengers that are as unlike counting as possible. {numref}`fig-hub-example` shows where to look. Protein U has two known neighbors, A and the hub H, and their votes tie. But U shares no partner with H, while it shares two with A and three with B, which has the same term as A.

# %%
partners = {"U": "ATVH", "A": "BTV", "B": "TV", "H": "CDEF", "C": "D", "E": "F"}
toy = Network.from_edges((a, b) for a in partners for b in partners[a])
toy_terms = pd.DataFrame(
    {"blue": toy.proteins.isin(list("AB")), "orange": toy.proteins.isin(list("CDEFH"))},
    toy.proteins,
)
votes = MajorityVote().fit(toy, toy_terms).decision_function("U")
claim(votes == 1, "U's two votes tie.")
table(votes, formats="{:.0f}")

# %% tags=["hide-input"]
places = {"B": (0, 0), "T": (1, 1), "V": (1, -1), "A": (1, 0), "U": (2.2, 0), "H": (3.6, 0)}
places |= {"C": (4, 1), "D": (5, 0.5), "E": (5, -0.5), "F": (4, -1)}
fig, ax = plt.subplots(figsize=(5.4, 2.4))
draw_network(
    toy,
    ax,
    positions=places,
    colors=dict.fromkeys("AB", BLUE) | dict.fromkeys("CDEFH", ORANGE),
    shapes=dict.fromkeys("CDEFH", "s"),
    node_size=480,
)
ax.margins(0.08, 0.14)
show(
    fig,
    "fig-hub-example",
    caption="Two terms, blue (filled circles) and orange (squares). T, U and V are unknown.",
    alt="Protein U lies in a dense group with the blue proteins A and B, and has one edge to the orange hub H.",
)

# %% [markdown]
# ### Diffusion
#
# Let the labels flow along the edges. Let $W$ hold the edge *weights* $w_{ij}$, which say how far each reported interaction is trusted. Without such information, $W$ is the adjacency matrix. Let $d_i = \sum_j w_{ij}$ be the weighted degree, and let $\tilde W$ hold $w_{ij} / \sqrt{d_i d_j}$, so that an edge to a hub carries less. The vector $x$ is 1 for the proteins known to have the term, and otherwise 0. At every step a part $\tau$ of the flow stops. What has passed through each protein in the end is
#
# $$
# \begin{aligned}
# f &= x + (1 - \tau) \tilde W x \\
#   &\quad + (1 - \tau)^2 \tilde W^2 x + \dots \\
#   &= \big( I - (1 - \tau) \tilde W \big)^{-1} x .
# \end{aligned}
# $$ (eq-diffusion)
#
# Here $I$ is the identity matrix. The sum is a geometric series. It converges because $\tau > 0$ and the eigenvalues of $\tilde W$ lie between $-1$ and 1. (They are those of the matrix with the entries $w_{ij} / d_i$, which only takes averages and so can enlarge no vector's largest entry.) The second term of the series is a weighted vote of the neighbors, its third is a vote along paths of two edges, and so on. We divide $f$ by the same flow from *all* known proteins, which gives a share between 0 and 1. The library, in `ppilib/function/diffusion.py`, sums the series with sparse products, and never forms the inverse.

# %%
TAU = 0.5
W, x = toy.adjacency.toarray(), toy_terms.to_numpy()
d, identity, known = W.sum(axis=1), np.eye(len(toy)), x.any(axis=1)
reach = np.linalg.inv(identity - (1 - TAU) * W / np.sqrt(np.outer(d, d)))
shares = reach @ x / (reach @ known)[:, None]

diffused = Diffusion(restart=TAU).fit(toy, toy_terms).decision_function()
agree("The inverse and the library's series", shares, diffused, tolerance=1e-5)
claim(diffused.at["U", "blue"] > 0.5, "Blue wins U.")

# %% [markdown]
# Blue now wins U, with a share of {eval}`f"{diffused.at['U', 'blue']:.2f}"`.
#
# ### Diffusion state distance
#
# Diffusion asks whether two proteins are *close*. We can ask instead whether they *see the network alike*. A random walker steps from $i$ to $j$ with the probability $Q_{ij} = w_{ij} / d_i$. Row $i$ of $I + Q + Q^2 + \dots$ holds the expected visits to each protein on a walk from $i$. These counts grow without end, since in a connected network every walker eventually visits $j$ at the same rate $\pi_j = d_j / \sum_l d_l$. But the *difference* between two rows settles, provided that the network has a triangle or another cycle of odd length. Without one, the walker would alternate between two sides forever.
#
# To find it, let $\Pi$ be the matrix whose rows all equal $\pi$. Subtracting $\Pi$ from a power of $Q$ changes no difference between rows. The rows of $Q$ and of $\Pi$ sum to 1, so $Q \Pi$ and $\Pi^2$ equal $\Pi$. So does $\Pi Q$, because $\sum_i d_i Q_{ij} = d_j$. Multiplying out now gives $(Q - \Pi)^2 = Q^2 - \Pi$, and likewise for the higher powers. So we may sum $I$ and the powers of $Q - \Pi$ instead, which is again a geometric series. The *diffusion state distance* compares two rows of its sum $Y$:
#
# $$
# \begin{aligned}
# Y &= (I - Q + \Pi)^{-1}, \\
# \mathrm{DSD}(i, j) &= \sum_l | Y_{il} - Y_{jl} | .
# \end{aligned}
# $$ (eq-dsd)
#
# The ten known proteins nearest to $i$ then vote, each with the weight $1 / \mathrm{DSD}$ {cite:p}`cao2013`. Our example is small, so we let three vote.

# %%
VOTERS = 3
Y = np.linalg.inv(identity - W / d[:, None] + d / d.sum())
distance = pd.Series(np.abs(Y - Y[toy.proteins.get_loc("U")]).sum(axis=1), toy.proteins)
voters = distance[known].round(9).nsmallest(VOTERS, keep="all")
tally = (1 / voters) @ toy_terms.loc[voters.index].astype(float)

model = DiffusionStateVote(voters=VOTERS).fit(toy, toy_terms)
agree("U's votes, by hand and by the library", tally, model.decision_function("U"), tolerance=1e-5)
claim(
    distance["B"] < distance["H"] and tally.idxmax() == "blue",
    "U is nearer to B than to H, and blue wins.",
)

# %% [markdown]
# By this distance U is nearer to B, which it does not touch, than to its neighbor H.
#
# (sec-stacking)=
# ## Can a model learn whom to trust?
#
# Both walks fix in advance how much each protein's word counts. Our third challenger, `StackedPredictor`, makes several estimates and hands them to a second model, which learns from the known proteins how far to trust each. That is called *stacking* {cite:p}`wolpert1992`.
#
# It has one trap. A known protein's own label is the first term of {eq}`eq-diffusion`. A second stage trained on that score would learn to read the label back, and would be lost on unknown proteins. So every estimate for a known protein must be made *as if that one protein were unknown*. We build the model in four steps, with that rule in mind. The first three are in `ppilib/function/evidence.py`, and the last is in `stacked.py` beside it.
#
# ### Step 1: who is alike?
#
# Describe protein $i$ by its *profile* $\psi_i$, a vector with an entry for each protein $j$. The entry is $d_j^{-1/4}$ if $j$ is a neighbor or $i$ itself, and otherwise 0. Then scale the vector to length 1. In the dot product of two profiles, each shared partner counts in proportion to $1 / \sqrt{d_j}$, so sharing a hub means little.
#
# Two proteins may share no partner and still lie in the same region. To see that, we go one step out: $\chi_i$ is the sum $\sum_j \psi_{ij} \psi_j$ of the profiles around $i$, again scaled to length 1. Last, hubs tend to do other jobs than loners, so we compare degrees. That makes three *likenesses*, each from 0 to 1:
#
# $$
# \begin{aligned}
# k_1(i, j) &= \psi_i^\top \psi_j , \\
# k_2(i, j) &= (\chi_i^\top \chi_j)^2 , \\
# k_3(i, j) &= \tfrac12 + \tfrac12 e^{-\ln^2(d_i / d_j) / 2} .
# \end{aligned}
# $$ (eq-likeness)
#
# We call them *partners*, *surroundings* and *degree*. None of them involves a label.

# %%
psi = normalize((W + identity) / d**0.25)
chi = normalize(psi @ psi)
k1, k2 = psi @ psi.T, (chi @ chi.T) ** 2
k3 = (1 + np.exp(-(np.log(d[:, None] / d) ** 2) / 2)) / 2

likeness = {"Partners": k1, "Surroundings": k2, "Degree": k3}
of_U = {name: k[toy.proteins.get_loc("U")] for name, k in likeness.items()}
table(pd.DataFrame(of_U, toy.proteins).loc[list("ABHC")].rename_axis("U and"), formats="{:.2f}")

# %% [markdown]
# ### Step 2: two votes
#
# Let all *other* known proteins $j$ vote, with the square of a likeness $k$ as their weight, so that the closest dominate. An imaginary voter of weight 0.05 votes for the term's frequency $\bar x$, and has the last word when nobody else is near:
#
# $$
# \hat p_i = \frac{0.05\, \bar x + \sum_{j \ne i} k(i, j)^2 x_j}{0.05 + \sum_{j \ne i} k(i, j)^2} .
# $$ (eq-soft-vote)
#
# With $k_1$ and $k_2$ this gives two estimates of the probability that $i$ has the term. Leaving a protein out is easy here: we drop its own ballot.

# %%
prior = x[known].mean(axis=0)
estimates = []
for k in (k1, k2):
    weights = k**2 * known * (1 - identity)
    estimates.append((0.05 * prior + weights @ x) / (0.05 + weights.sum(axis=1, keepdims=True)))

# %% [markdown]
# ### Step 3: a vote in which copies share their say
#
# A vote hears ten members of one complex as ten witnesses, although they all say the same thing. A regression knows better. Combine the likenesses into one,
#
# $$
# k = (k_1 + k_2)\, k_3 ,
# $$ (eq-stacked-kernel)
#
# which is a kernel: $k_1$ is a dot product, $k_2$ the square of one, and $k_3$ a constant plus a Gaussian kernel, and sums and products of kernels are kernels. Let $K$ be its matrix on the known proteins, and let $z_j = x_j - \bar x$. We look for one coefficient $a_j$ for each known protein, so that $\sum_j k(i, j)\, a_j$ comes close to $z_i$. *Kernel ridge regression* minimizes the squared error $\lVert z - K a \rVert^2$ plus a penalty $\varepsilon\, a^\top K a$. The gradient is $2 K (K a + \varepsilon a - z)$, and it vanishes at
#
# $$
# \begin{aligned}
# a &= M z, \\
# M &= (K + \varepsilon I)^{-1} .
# \end{aligned}
# $$ (eq-ridge)
#
# Our third estimate is $\bar x + \sum_j k(i, j)\, a_j$, cut off at 0 and 1, with $\varepsilon = 2$. It looks like a vote, but the inverse divides the say among voters that resemble each other, as one of the exercises shows.
#
# Now a protein's label is inside every coefficient, and we cannot just drop a ballot. Yet we need not fit again. Let $\hat z_i$ be the score of protein $i$ from a fit without it. If we put $i$ back with $\hat z_i$ as its label, then the coefficients of that fit, with $a_i = 0$, satisfy every row of $(K + \varepsilon I)\, a = z$, the new row included. Now start from the full fit, $a = Mz$. Replacing the label $z_i$ by $\hat z_i$ changes $a_i$ by $M_{ii} (\hat z_i - z_i)$, and we have just seen that this brings it to 0. Hence
#
# $$
# \hat z_i = z_i - \frac{a_i}{M_{ii}} .
# $$ (eq-leave-one-out)
#
# One inverse serves all proteins and all terms. We check the formula against fitting again.

# %%
kernel = (k1 + k2) * k3
K, z = kernel[known][:, known], x[known] - prior
ridged = K + 2 * np.eye(len(K))
M = np.linalg.inv(ridged)
a = M @ z

fitted = kernel[:, known] @ a
fitted[known] = z - a / M.diagonal()[:, None]
estimates.append((prior + fitted).clip(0, 1))

refitted = [
    K[i, rest] @ np.linalg.solve(ridged[rest][:, rest], z[rest])
    for i, rest in enumerate(~np.eye(len(K), dtype=bool))
]
agree("The formula, and a new fit without each protein", fitted[known], refitted)

# %% [markdown] tags=["question"]
# **Quick question.** In the last formula, $z_i$ appears on the right. How does the left-out score depend on it?
#
# 1. It rises with $z_i$
# 2. Not at all
# 3. Only if the penalty is small does $z_i$ matter
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is true of the ordinary fit. Here the second term takes it out again.
# 2. **Yes.** The coefficient $a_i$ contains $M_{ii} z_i$. After the division, that is exactly the $z_i$ in front.
# 3. **No.** The cancellation is exact for every penalty.
#
# </details>

# %% [markdown]
# ### Step 4: the second stage
#
# For each protein and term we now collect six inputs $\phi$: the constant 1, the log-odds of $\bar x$, the amounts by which the log-odds of the three estimates exceed those of $\bar x$, and the logarithm of the degree. In the three differences we take the log-odds of $p$ as $\ln (p + 0.01) - \ln (1.01 - p)$, which stays finite. The second stage has the form of the quadratic potential of {ref}`Chapter 2 <chapter-2>`, with these inputs in place of $C$ and $N$. It gives a weight $\theta$ to each product of two inputs:
#
# $$
# \text{log-odds} = \sum_{l \le l'} \theta_{ll'}\, \phi_l \phi_{l'} .
# $$ (eq-stacked)
#
# The products let it learn, for instance, that a vote deserves more trust for a common term than for a rare one. We fit its 21 weights by maximum likelihood, with a slight penalty. They are the *same for all terms*, so rare terms borrow what common ones have taught.

# %%
stacked = StackedPredictor().fit(toy, toy_terms)
softened = [np.log(p + 0.01) - np.log(1.01 - p) for p in (prior, *estimates)]
shifts = [log_odds - softened[0] for log_odds in softened[1:]]
phi = np.array(np.broadcast_arrays(1, logit(prior), *shifts, np.log(d)[:, None]))
by_hand = np.einsum("jk,jit,kit->it", stacked.theta_, phi, phi)
agree("Our log-odds and the library's", by_hand, stacked.decision_function(), tolerance=1e-3)

# %% [markdown]
# :::{dropdown} What the library adds for real networks
# **Weights.** A profile has two halves. One counts all edges alike, as above. The other weighs each edge by the cube of its rank among the edges, and so hears mainly the strong ones. Only the order of the weights matters, and $k_3$ counts neighbors whatever their weights.
#
# **Size.** The vectors $\chi$ are dense, so only their 256 main directions are kept. More than 6,000 known proteins are dealt into groups, whose regressions are averaged. The second stage learns from a sample of the proteins and terms, in which plausible terms are drawn more often. The draw looks only at the inputs, so it does not bias the probabilities.
#
# **Silence.** The sample includes one imaginary protein without edges, which has each term at its frequency. The frequencies themselves are computed once, and are not corrected for the protein that is left out. Held-out proteins never enter them.
# :::
#
# ## Is the limit in the network or in the method?
#
# The old network is the MIPS release of 2006 {cite:p}`mewes2004`. The new one is BioGRID {cite:p}`stark2006` as of 2019, with the confidence weights of {cite:t}`lazarsfeld2019`. The terms are the GO-slim processes of 2015. So that *only the edges* differ, we keep the annotations of just those proteins that are in both networks, and use the same five folds throughout. We also thin the new network at random, down to the size of the old one.
#
# Our three challengers meet the models of {ref}`Chapter 5 <chapter-5>`, two rounds of the binomial model in which unknown neighbors pass on their probabilities, and the random field of {ref}`Chapter 4 <chapter-4>`, with and without its tempering. The simplest rule that reads the weights is the *weighted vote*, in which each neighbor counts as much as its edge weighs.

# %%
old, new, slim = fetch_mips(), fetch_biogrid(), fetch_go_slim(2015)
annotations = slim.loc[slim.index.intersection(old.proteins).intersection(new.proteins)]

shuffled = new.edges.sample(frac=1, random_state=SEED)
kept = {"thinnest": len(old.ends), "quarter": len(shuffled) // 4, "half": len(shuffled) // 2}
thinned = {name: Network.from_edges(shuffled[:size], new.proteins) for name, size in kept.items()}
networks = {"2006": old, **thinned, "2019": new}
claim(len(new.ends) > 10 * len(old.ends), "The new network has over ten times as many edges.")

models = {
    "Commonest term": CommonestTerm(),
    "Majority vote": MajorityVote(),
    "Binomial": BinomialNeighborhood(),
    "Linear potential": LogisticPotential(),
    "Quadratic potential": LogisticPotential(degree=2),
    "SVM": NeighborSVM(),
    "Binomial, two rounds": BinomialPropagation(),
    "Field, untempered": MarkovRandomField(temper=False),
    "Field, mean field": MarkovRandomField(),
    "Field, belief propagation": MarkovRandomField("belief_propagation"),
    "Weighted vote": MajorityVote(weighted=True),
    "Diffusion": Diffusion(),
    "DSD vote": DiffusionStateVote(),
    "Stacked": StackedPredictor(seed=SEED),
}
linear, years = "Linear potential", ["2006", "2019"]


def evaluate(model, network):
    return model.cross_validate(network, annotations, folds=5, seed=SEED)


# The challengers read the weights, so they also run on the new network without them.
plain = Network(new.proteins, new.binary)
unweighted = {name: evaluate(models[name], plain) for name in ("Diffusion", "DSD vote", "Stacked")}
results = {
    key: {name: evaluate(model, network) for name, model in models.items()}
    for key, network in networks.items()
}

# %% tags=["hide-input"]
looks = {
    "Stacked": (RED, "o"),
    "DSD vote": (PINK, "D"),
    "Diffusion": (GREEN, "^"),
    "Field, mean field": (ORANGE, "v"),
    linear: (BLUE, "s"),
    "Majority vote": (SKY, "P"),
    "Field, untempered": (GRAY, "X"),
}
accuracy = pd.DataFrame(
    {key: {name: r.accuracy for name, r in found.items()} for key, found in results.items()}
)
series = ["thinnest", "quarter", "half", "2019"]
edges = [len(networks[key].ends) for key in series]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 4.4), sharey=True, width_ratios=[1, 4])
for offset, (name, (color, marker)) in enumerate(looks.items()):
    for ax, at, keys in ((left, [offset], ["2006"]), (right, edges, series)):
        value, low, high = 100 * np.array([results[key][name].estimate for key in keys]).T
        bars = [value - low, high - value]
        ax.errorbar(at, value, bars, color=color, marker=marker, linewidth=1.3, label=name)
floor = 100 * accuracy.at["Commonest term", "2006"]
for ax in (left, right):
    ax.axhline(floor, color="black", linestyle=":", linewidth=1, label="Commonest term")
left.set(title="Yeast, 2006", xticks=[3], xticklabels=[f"{edges[0]:,}"], xlim=(-1, 7))
left.set(xlabel="Edges", ylabel="Top-1 accuracy (%)", ylim=(0, 72))
right.set(title="Yeast, 2019, thinned at random", xscale="log", xlabel="Edges (log scale)")
right.set_xticks(edges, [f"{count:,}" for count in edges])
right.minorticks_off()
handles = dict(zip(*right.get_legend_handles_labels()[::-1], strict=True))
names = [*looks, "Commonest term"]
fig.legend([handles[name] for name in names], names, loc="outside lower center", ncols=3)
show(
    fig,
    "fig-thinning",
    caption=f"Top-1 accuracy against the number of edges, with 95% intervals, for {len(annotations):,} proteins and {annotations.shape[1]} processes.",
    alt="All models but the untempered field improve with more edges, and they spread apart. The untempered field collapses on the densest networks.",
)

# %% [markdown]
# {numref}`fig-thinning` answers: both. More edges help every model but the untempered field, and none has leveled off. But the curves also fan out. The stacked model leads on every network, and with a quarter of the edges it about matches the linear potential with all of them. A sparse network hides the differences between methods, because a protein with one or two neighbors leaves little to weigh. {numref}`tab-gains` measures the two effects, pairing the models protein by protein.


# %% tags=["hide-input"]
def percent(estimate):
    """An estimate in percent, short enough for a table."""
    return "{:.1f} ({:.1f} to {:.1f})".format(*100 * np.array(estimate))


def gain(result, key):
    """The accuracy gained over the linear potential on that network."""
    return paired_difference(result.hits, results[key][linear].hits)


by_network = gain(results["2019"][linear], "2006")
changes = ["Field, mean field", "Weighted vote", "Diffusion", "DSD vote", "Stacked"]
gains = {year: {name: gain(results[year][name], year) for name in changes} for year in years}
without_weights = {name: gain(result, "2019") for name, result in unweighted.items()}
by_method, by_field = (
    {year: gains[year][name] for year in years} for name in ("Stacked", changes[0])
)
columns = gains | {"2019, unweighted": without_weights}
table(
    pd.DataFrame(
        {key: {n: percent(g) for n, g in found.items()} for key, found in columns.items()}
    ),
    "tab-gains",
    caption=f"What a change of method gains over the linear potential on the same network, in percentage points of top-1 accuracy, with 95% intervals. For comparison, the change of network gains the linear potential {percent(by_network)}.",
)

informed = accuracy.drop(["Commonest term", "Field, untempered"])
spread = informed.max() - informed.min()
claim(
    informed[series].diff(axis=1).dropna(axis=1) > 0.02,
    "More edges help every model but the untempered field.",
)
claim(spread[series].is_monotonic_increasing, "The curves fan out.")
claim(accuracy.idxmax() == "Stacked", "The stacked model leads on every network.")
claim(
    abs(accuracy.at["Stacked", "quarter"] - accuracy.at[linear, "2019"]) < 0.025,
    "With a quarter of the edges, the stacked model matches the linear potential with all.",
)
claim(
    by_method["2006"].low > 0 and by_method["2006"].high < by_network.low / 2,
    "On the old network, stacking gains a little, and far less than the new edges give.",
)
claim(
    by_method["2019"].value > by_network.value,
    "On the new network, stacking gains as much again as the new edges gave.",
)
lead_kept = {name: lead.value / gains["2019"][name].value for name, lead in without_weights.items()}
claim([lead.low > 0 for lead in without_weights.values()], "Without weights, all three still lead.")
claim(
    lead_kept["Diffusion"] < 0.5 and lead_kept["DSD vote"] < 0.7 < lead_kept["Stacked"] < 1,
    "Stacking keeps most of its lead, the DSD vote less, and diffusion under half.",
)
claim([abs(g.value) < 0.03 for g in by_field.values()], "The field adds little to its potential.")
claim(
    accuracy.at["Field, untempered", "2019"] < accuracy.at["Commonest term", "2019"],
    "The untempered field falls below the commonest term.",
)

# %% [markdown]
# **On the old network, the paper's suggestion nearly holds.** Nothing that we have built gains more than a few points, while the new edges alone give the linear potential {eval}`f"{100 * by_network.value:.0f}"`.
#
# **On the new network, the method matters as much as the data.** Stacking gains as much again, and keeps most of that lead without the weights. The two walks still lead without them, but by much less.
#
# **The random field adds little:** nothing detectable on the full networks, and a point or two on the thinned ones. That fits {ref}`Chapter 4 <chapter-4>`: the field is the same potential, which gives every edge the same say. Untempered, it floods the dense network and falls below the commonest term. The models that pull ahead are those that weigh edges, discount hubs and compare whole neighborhoods.

# %% tags=["hide-input"]
simple = accuracy.loc[["Majority vote", "Weighted vote"], "2019"].max()
headline(
    "Does the network or the method limit accuracy?",
    f"Both: from the yeast network of 2006 to that of 2019, the paper's linear model rises from {accuracy.at[linear, '2006']:.0%} to {accuracy.at[linear, '2019']:.0%}, and there a weighted vote reaches {simple:.0%} and our stacked model, developed on these data, {accuracy.at['Stacked', '2019']:.0%}.",
)
claim(
    simple == accuracy.at["Weighted vote", "2019"],
    "The weighted vote is the better of the two votes.",
)
on_thinned = max(gain(results[key]["Field, mean field"], key) for key in thinned)
data = "MIPS 2006 and BioGRID 2019, with the GO-slim processes of 2015"
verdict(
    "best2004",
    "The random field does no better than the local model",
    theirs="simple methods perform as well as complex ones, although it reports no run of the full field",
    ours=f"the tempered field gains {percent(by_field['2006'])} points over the linear potential on the 2006 network, {percent(by_field['2019'])} on the later one, and up to {percent(on_thinned)} on its thinned copies",
    data=data,
    outcome="partly",
    about="experiment",
    evidence="fig-thinning",
)
claim(
    [g.low < 0 < g.high for g in by_field.values()],
    "On the full networks, the field gains nothing detectable.",
)
claim(
    on_thinned.low > 0 and on_thinned.value < 0.035, "On the thinned networks, it gains a little."
)
verdict(
    "best2004",
    "The network, not the method, limits accuracy",
    theirs="suggested, because all methods perform alike",
    ours=f"a later network adds {100 * by_network.value:.1f} points; our stacked model adds {100 * by_method['2006'].value:.1f} on the 2006 network, but {100 * by_method['2019'].value:.1f} on the later one",
    data=data,
    outcome="partly",
    about="experiment",
    evidence="tab-gains",
)

# %% tags=["hide-cell"]
table(
    (100 * accuracy[series]).set_axis([f"{count:,} edges" for count in edges], axis=1),
    formats="{:.1f}",
)
isolated = (networks["thinnest"].degrees[annotations.index] == 0).mean()
two_inferences = accuracy.loc["Field, mean field"] - accuracy.loc["Field, belief propagation"]
claim(
    informed["2006"] > informed["thinnest"],
    "At equal size, the old network beats the thinned new one.",
)
claim(old.degrees[annotations.index] > 0, "Each of our proteins has an edge in the old network.")
claim(isolated > 0.1, "Thinning leaves many proteins without an edge.")
claim(two_inferences.abs() < 0.01, "Belief propagation changes next to nothing.")

# %% [markdown]
# :::{dropdown} Are the old edges better, and does the inference matter?
# The folded cell above gives every model's accuracy on the thinned networks. At equal size, the old network beats the thinned new one for all models that learn from it. That does not show that its edges are better. We chose proteins that are in the old network, so each has an edge there, while thinning leaves {eval}`f"{isolated:.0%}"` of them with none.
#
# Belief propagation and mean field never differ by more than {eval}`f"{100 * two_inferences.abs().max():.1f}"` points. The linear and quadratic potentials are the "Linear ML" and "Quadratic ML" of {ref}`Chapter 5 <chapter-5>`. Their figures differ a little from those there, because the proteins and folds do.
# :::
#
# ## What does each ingredient add?
#
# We put the stacked model together again on the new network, one ingredient at a time. Top-1 accuracy is a coarse ruler for small steps, so we also give the loss that the second stage minimizes: minus the log-likelihood of a held-out protein's terms.

# %%
ingredients = ["partners", "surroundings", "ridge", "degree"]
steps = {"Weighted vote": results["2019"]["Weighted vote"]}
for n, name in enumerate(ingredients[:-1], start=1):
    steps[name] = evaluate(StackedPredictor(ingredients=ingredients[:n], seed=SEED), new)
steps["degree"] = results["2019"]["Stacked"]


def losses(result):
    """Return the loss of each held-out protein, summed over the terms."""
    return np.logaddexp(0, np.where(result.truth, -result.scores, result.scores)).sum(axis=1)


# %% tags=["hide-input"]
rows, falls, added = {"Weighted vote": {"Top-1": 100 * steps["Weighted vote"].accuracy}}, {}, {}
for before, name in zip(steps, ingredients, strict=False):
    added[name] = paired_difference(steps[name].hits, steps[before].hits)
    row = {"Top-1": 100 * steps[name].accuracy, "Gain": percent(added[name])}
    row["Loss"] = losses(steps[name]).mean()
    if before in ingredients:
        falls[name] = paired_difference(losses(steps[before]), losses(steps[name]))
        row["Fall in loss"] = f"{falls[name]:.2f}"
    rows[f"+ {name}" if before in ingredients else name.title()] = row
table(
    pd.DataFrame.from_dict(rows, orient="index"),
    "tab-ingredients",
    caption="The stacked model, ingredient by ingredient. Each row is compared with the row above, protein by protein, with 95% intervals. Accuracies are in percent.",
    formats={"Top-1": "{:.1f}", "Loss": "{:.2f}"},
)
claim(
    max(added, key=added.get) == "partners",
    "The largest step is the vote among proteins that share partners.",
)
claim(
    [fall.low > 0 for fall in falls.values()],
    "Each further ingredient lowers the loss by more than its noise.",
)

# %% [markdown]
# The largest step in {numref}`tab-ingredients` is the first: ask those who *share partners* with a protein, and not just the partners. That step also brings in the discount for hubs and the second stage, and the table does not tell their parts apart. Each further ingredient lowers the loss by more than its noise, although not every one shows in the top term.
#
# ## Does the whole list hold up?
#
# Top-1 accuracy judges only a protein's best guess, although most proteins have several terms. The Critical Assessment of Functional Annotation (CAFA), the field's recurring contest, judges the whole list {cite:p}`radivojac2013`. Predict every term whose score is at least a threshold $\kappa$. A protein's *precision* is the share of its predicted terms that are true, and its *recall* is the share of its true terms that are predicted. Let $\mathrm{pr}(\kappa)$ be the mean precision over the proteins *with at least one prediction*, and $\mathrm{rc}(\kappa)$ the mean recall over *all* proteins. Then
#
# $$
# F_{\max} = \max_\kappa \frac{2\, \mathrm{pr}(\kappa)\, \mathrm{rc}(\kappa)}{\mathrm{pr}(\kappa) + \mathrm{rc}(\kappa)} ,
# $$ (eq-fmax)
#
# with $\kappa$ running from 0.01 to 0.99. The threshold is chosen on the test data, so Fmax flatters every method a little. We check a small case by hand, and the library's tests compare `fmax` with CAFA's own program, `cafaeval`.

# %%
scores = np.array([[0.9, 0.6, 0.1], [0.3, 0.2, 0.1], [0.7, 0.1, 0.5]])
truth = np.array([[1, 0, 0], [0, 1, 0], [1, 0, 1]], dtype=bool)

f_values = []
for t in np.unique(scores):
    called, right = (scores >= t).sum(axis=1), ((scores >= t) & truth).sum(axis=1)
    precision = np.mean(right[called > 0] / called[called > 0])
    recall = np.mean(right / truth.sum(axis=1))
    f_values.append(2 * precision * recall / (precision + recall))
agree("Fmax by hand and by the library", max(f_values), fmax(scores, truth))


# %% tags=["hide-input"]
def unit_scores(name, year):
    scores = results[year][name].scores
    if isinstance(models[name], LogOddsModel):
        return expit(scores)
    if name == "Diffusion":
        return scores
    raised = scores.sub(scores.min(axis=1), axis=0)
    return raised.div(raised.max(axis=1), axis=0).fillna(0)


f_max = {
    year: {
        name: fmax_interval(unit_scores(name, year), result.truth, draws=500, seed=SEED)
        for name, result in results[year].items()
    }
    for year in years
}
radius = max((f.high - f.low) / 2 for found in f_max.values() for f in found.values())
columns = {f"Top-1, {year}": accuracy[year] for year in years}
columns |= {f"Fmax, {year}": {name: f.value for name, f in f_max[year].items()} for year in years}
table(
    100 * pd.DataFrame(columns),
    "tab-all-models",
    caption=f"Top-1 accuracy and Fmax in percent. The 95% intervals over proteins extend up to {100 * 1.96 * 0.5 / len(annotations) ** 0.5:.1f} points to either side for the first, and {100 * radius:.1f} for the second. Only the last four models use the edge weights of 2019. The votes and the SVM give no scores from 0 to 1, so for Fmax we stretch each protein's to that range: do not read much into small differences.",
    formats="{:.1f}",
)
claim(
    [max(found, key=found.get) == "Stacked" for found in f_max.values()],
    "The stacked model has the best Fmax on both networks.",
)

# %% tags=["hide-cell"]
for found in (
    {year: {name: r.estimate for name, r in results[year].items()} for year in years},
    f_max,
):
    table(pd.DataFrame(found).map(percent))

# %% [markdown]
# Fmax tells the same story ({numref}`tab-all-models`): the models lie close together on the old network, and the stacked one leads clearly on the new. The folded cell above gives each model's own intervals, first for top-1 accuracy and then for Fmax.
#
# ## Can we believe the probabilities?
#
# A biologist who picks ten predictions of probability 0.9 for the bench expects about nine to hold. A model for which that is so is *calibrated*. To check it, we sort $n$ predictions into ten bins by probability. If bin $l$ holds $n_l$ of them, with the mean probability $\bar p_l$, and a share $\bar x_l$ of these are right, the *calibration error* is
#
# $$
# \sum_l \frac{n_l}{n}\, | \bar p_l - \bar x_l | .
# $$ (eq-calibration)
#
# We apply it to each protein's top term. Over all terms it would be tiny for almost any model, since nearly all of them get a probability near 0 and are indeed false.


# %%
def top_predictions(name, year):
    """Each protein's highest probability, and whether that term is one of its terms."""
    result = results[year][name]
    best = result.scores.to_numpy().argmax(axis=1)
    rows = np.arange(len(best))
    return expit(result.scores.to_numpy()[rows, best]), result.truth.to_numpy()[rows, best]


probabilistic = [name for name, model in models.items() if isinstance(model, LogOddsModel)]
errors = {
    year: {
        name: bootstrap(calibration_error, *top_predictions(name, year), draws=500, seed=SEED)
        for name in probabilistic
    }
    for year in years
}

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.6), sharey=True)
shown = {"Binomial": GREEN, linear: BLUE, "Field, mean field": ORANGE, "Stacked": RED}
look = {"hue": "model", "style": "model", "palette": shown, "markers": [*"^svo"], "dashes": False}
for ax, year in zip(axes, years, strict=True):
    ax.plot([0, 1], [0, 1], color=GRAY, linewidth=1)
    curves = {name: calibration(*top_predictions(name, year)) for name in shown}
    curves = pd.concat(curves, names=["model"]).query("count >= 30")
    sns.lineplot(curves, x="predicted", y="observed", ax=ax, **look).legend().remove()
    ax.set(title=year, xlabel="Probability of the top term", xlim=(0, 1.02), ylim=(0, 1.02))
axes[0].set_ylabel("Share that is right")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
show(
    fig,
    "fig-calibration",
    caption="Calibration of the top term. A calibrated model follows the diagonal, and an overconfident one lies below it. Bins of fewer than 30 proteins are left out.",
    alt="The stacked model stays near the diagonal on both networks. The other models fall below it at high probabilities. In 2019 the binomial model lies below it throughout, and the linear potential and the field lie above it at low probabilities.",
)

# %% tags=["hide-cell"]
table(
    pd.DataFrame({year: {name: f"{e:.2f}" for name, e in errors[year].items()} for year in years})
)
sure = {}
for name in ("Binomial", linear, "Stacked"):
    probability, correct = top_predictions(name, "2019")
    sure[name] = proportion(correct[probability >= 0.9])
claim(
    sure["Binomial"].high < sure[linear].value < 0.9 < sure["Stacked"].low,
    "Only the stacked model's surest predictions are right nine times in ten.",
)
for found in errors.values():
    claim(
        found["Stacked"].value < 0.04 and found["Stacked"].high < found["Binomial"].low,
        "The stacked model is well calibrated, and the binomial model is not.",
    )
    claim(found["Commonest term"].value < 0.02, "The commonest term is well calibrated.")

# %% [markdown]
# The stacked model stays near the diagonal of {numref}`fig-calibration`, with no separate step to calibrate it. It is fitted by likelihood, to estimates that were made as if the protein were unknown. Of the four, the binomial model is the most overconfident. It multiplies the evidence of the neighbors as if they were independent, although the members of a complex all say the same thing. Of its predictions of probability 0.9 or more on the new network, {eval}`f"{sure['Binomial'].value:.0%}"` are right, against {eval}`f"{sure['Stacked'].value:.0%}"` of the stacked model's.
#
# :::{dropdown} The calibration errors
# The folded cell above gives {eq}`eq-calibration` for every model that has probabilities, with 95% bootstrap intervals. On the new network it is {eval}`f"{errors['2019']['Stacked']:.2f}"` for the stacked model, {eval}`f"{errors['2019'][linear]:.2f}"` for the linear potential and {eval}`f"{errors['2019']['Binomial']:.2f}"` for the binomial model. Chance alone makes it slightly positive, even for a calibrated model.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** A model gives every protein the commonest term, with that term's frequency as the probability. How is it calibrated?
#
# 1. Almost perfectly
# 2. It is overconfident
# 3. It cannot be judged, since all its predictions fall in one bin
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The term is right as often as it claims. The model is useless all the same: calibration is a virtue only beside accuracy.
# 2. **No.** It is seldom right, but it does not claim to be.
# 3. **No.** One bin is enough to compare a claimed with an observed share.
#
# </details>

# %% [markdown]
# (sec-specific-terms)=
# ## Which term should we report?
#
# So far we have reported the most probable term. But the safest answer is the vaguest. Nearly any protein is probably "in the cytoplasm", and the whole Gene Ontology offers terms as empty as "cellular process". Nobody can plan an experiment on that.
#
# We need a measure of how much a term says. Suppose that a share $\bar x_t$ of the known proteins have term $t$. Learning that a protein has it narrows the candidates by that factor, which is worth as much as $-\log_2 \bar x_t$ answers to questions that each halve them. This is the term's *information content*, in *bits*:
#
# $$
# \mathrm{IC}(t) = -\log_2 \bar x_t .
# $$ (eq-information)
#
# Let a prediction earn its term's information if it is right, and nothing if it is wrong. We call the mean of these earnings the *right bits*. If the protein has the term with probability $p_t$, naming it earns on average
#
# $$
# p_t\, \mathrm{IC}(t) + (1 - p_t) \cdot 0 = p_t\, \mathrm{IC}(t) .
# $$ (eq-expected-bits)
#
# So to earn the most, we name the term with the largest product of probability and information. That is the order of `predict`, and it is why the probabilities had to be calibrated.

# %% [markdown] tags=["question"]
# **Quick question.** Which term does this rule report?
#
# 1. Probability 0.9, for a term that half of the proteins have
# 2. Probability 0.1, for a term that one protein in 1,024 has
# 3. Probability 0.4, for a term that one protein in 32 has
#
# <details><summary>Answers</summary>
#
# 1. **No.** The term is worth 1 bit, so we expect 0.9.
# 2. **No.** The term is worth 10 bits, but we expect only 1.0.
# 3. **Yes.** The term is worth 5 bits, so we expect 2.0.
#
# </details>

# %% [markdown]
# We try both orders on all three aspects of the slim, with a fifth of the proteins held out. Each aspect is learned on its own, since a protein whose location is known may still lack a process.

# %%
everything = read_annotations(fetch_file("go_slim_2015.tab"), quiet=True)
held = everything[everything.index.isin(new.proteins)].sample(frac=0.2, random_state=SEED)
training = everything.drop(held.index)
stacked = StackedPredictor(seed=SEED).fit(new, training)
vote = MajorityVote(weighted=True).fit(new, training)

answers = {
    "Most probable": stacked.predict(held.index, by="score"),
    "Most bits": stacked.predict(held.index),
    "Most bits, by a vote": vote.predict(held.index),
}

# %% tags=["hide-input"]
aspect_of = held.columns.map(everything.attrs["aspects"])
graded, bits = {}, {}
for letter, aspect in {"P": "Process", "F": "Function", "C": "Component"}.items():
    truth = held.loc[:, aspect_of == letter].loc[lambda rows: rows.any(axis=1)]
    for rule, found in answers.items():
        top = found[found["aspect"] == letter].set_index("protein").loc[truth.index]
        correct = truth.to_numpy()[np.arange(len(top)), truth.columns.get_indexer(top["term"])]
        bits[aspect, rule] = correct * top["information"]
        graded[aspect, rule] = {
            "Right": correct.mean(),
            "Right bits": f"{mean_interval(bits[aspect, rule]):.2f}",
            "Commonest answer": top["name"].value_counts(normalize=True).max(),
        }
graded = pd.DataFrame.from_dict(graded, orient="index").rename_axis(["Aspect", "Term reported"])
table(
    graded,
    "tab-right-bits",
    caption="Two ways to choose the stacked model's top term, and the weighted vote for comparison. Parentheses give 95% intervals. The last column is the share of the proteins that get the commonest answer.",
    formats="{:.0%}",
)
likeliest, specific, voted = (graded.xs(rule, level=1) for rule in answers)
claim(specific["Right"] < likeliest["Right"], "Ranking by bits is right less often.")
for aspect in specific.index:
    claim(
        bits[aspect, "Most bits"].mean()
        > max(bits[aspect, rule].mean() for rule in answers if rule != "Most bits"),
        "The stacked model's ranking by bits earns the most in every aspect.",
    )
claim(
    specific.at["Component", "Commonest answer"]
    < likeliest.at["Component", "Commonest answer"] / 1.5,
    "For components, the answers become far more varied.",
)

# %% [markdown]
# Ranking by bits is right less often, and says more ({numref}`tab-right-bits`). The difference is largest for components, where a few terms are very common. A slim has been trimmed to broad terms. The whole ontology runs from terms that nearly every protein has to terms of a single protein, which leaves the two orders more room to differ.
#
# A whole ontology also has *parents*: whatever repairs DNA also takes part in DNA metabolism. If the annotations record them, `predict` lowers any probability that exceeds that of a parent. And once it has listed a term, it skips all that lie above or below it.
#
# Back on the slim, {numref}`tab-suggestions` lists the five answers with the most expected bits, among proteins that had none of its processes.

# %%
predicted = stacked.predict().query("aspect == 'P' and protein not in @held.index")
best = predicted.loc[(predicted["probability"] * predicted["information"]).nlargest(5).index]
table(
    best[["protein", "name", "probability", "information", "support"]],
    "tab-suggestions",
    caption="Suggested processes, with their information in bits. The support lists nearby proteins that have the term: they are where to start reading.",
    formats={"probability": "{:.2f}", "information": "{:.1f}"},
    index=False,
)

# %% [markdown]
# A protein with no path to any known protein gets only the terms' frequencies, from every model, and the column `note` says so.
#
# ## Does the lead carry over to other labels?
#
# One thing should trouble the reader. We chose the stacked model's ingredients and constants by trying them on the GO slim, on these very networks, and on a network of the worm with the whole ontology. Cross-validation keeps labels from the *fit*, but not from the *designer*, so its figures above may be a little high. The same goes for our rule for tempering the field.
#
# We therefore fixed the settings, and only then scored the model on other labels: the MIPS functional catalog, FunCat, at three levels of detail. (A larger forerunner of the model had been scored on them, but no setting was chosen by a FunCat score.) {cite:t}`lazarsfeld2019` published results for the same labels and the same weighted network, with two folds and ten repeats. Their best row is the DSD vote with a *cascade*, in which confident predictions become voters in later rounds. We follow their protocol, with our own random folds.

# %%
PUBLISHED = {  # Lazarsfeld et al. 2019, Table 1
    "DSD vote, published": [68.31, 55.85, 50.70],
    "With a cascade, published": [68.37, 56.27, 51.36],
}
levels = [1, 2, 3]
funcat = {level: fetch_funcat(level) for level in levels}
hits = {
    name: [
        models[name].cross_validate(new, funcat[level], folds=2, repeats=10, seed=SEED).hits
        for level in levels
    ]
    for name in (linear, "Weighted vote", "DSD vote", "Stacked")
}

# %% tags=["hide-input"]
ours = {name: [proportion(level) for level in found] for name, found in hits.items()}
rows = {name: [*map(percent, found)] for name, found in ours.items()}
last = {"Stacked": rows.pop("Stacked")}
rows |= {name: [f"{value:.2f}" for value in found] for name, found in PUBLISHED.items()} | last
leads = [*map(paired_difference, hits["Stacked"], hits["DSD vote"])]
rows["Stacked minus DSD vote, paired"] = [*map(percent, leads)]
table(
    pd.DataFrame(rows, [f"Level {level}" for level in levels]).T,
    "tab-funcat",
    caption="Top-1 accuracy in percent on FunCat, with 95% intervals over proteins. Half the annotated proteins are hidden at a time.",
)
control, cascade = (np.array(found) / 100 for found in PUBLISHED.values())
claim(
    [e.low < value < e.high for e, value in zip(ours["DSD vote"], control, strict=True)],
    "Our DSD vote lands close to the published one.",
)
claim(
    [e.low < value < e.high for e, value in zip(ours["DSD vote"], cascade, strict=True)],
    "What the cascade adds lies within the interval of our DSD vote.",
)
claim(
    [e.low > value for e, value in zip(ours["Stacked"], cascade, strict=True)],
    "The stacked model exceeds that paper's best row at every level.",
)
headline(
    "Does our function model hold up on labels that it was not developed on?",
    f"On FunCat's finest level it is right for {ours['Stacked'][2].value:.0%} of yeast proteins, against {ours['Weighted vote'][2].value:.0%} for a weighted vote and {cascade[2]:.0%} for the best method of Lazarsfeld et al. (2019).",
)

# %% [markdown]
# Our DSD vote lands close to their row without the cascade, which suggests that the protocols match ({numref}`tab-funcat`). What the cascade adds lies within our intervals. The stacked model exceeds their best row at every level, so its lead carries over. That is a comparison with one paper, and not with all that has been published. And these are still labels of the same yeast proteins, from a catalog that draws on the same literature.
#
# ## Can we predict the future?
#
# A deeper worry remains, and it concerns every model. Cross-validation hides proteins whose function is *already known*. Those are the well-studied ones, and their edges and their annotations often come from the same experiments. A curator may even have assigned a term *because* of an interaction. The proteins that we really want to annotate enjoy none of this.
#
# The cleanest test is to wait. We fit the models to all annotations of 2015, predict for the proteins that had no process of the slim then, and score against the annotations of 2024. The slim itself changed in between, so we use the terms that both versions have.

# %%
later = fetch_go_slim(2024)
terms = slim.columns.intersection(later.columns)
discovered = later.loc[later[terms].any(axis=1) & ~later.index.isin(slim.index), terms]
contenders = [
    "Commonest term",
    "Majority vote",
    linear,
    "Field, mean field",
    "Diffusion",
    "Stacked",
]

future, confidence = {}, {}
for year in reversed(years):
    truth = discovered[discovered.index.isin(networks[year].proteins)]
    for name in contenders:
        model = models[name].fit(networks[year], slim[terms])
        future[year, name] = top_hits(
            model.decision_function(truth.index), truth, prior=model.prior_
        )
    confidence[year] = models["Stacked"].predict_proba(truth.index).max(axis=1).mean()

# %% tags=["hide-input"]
table(
    pd.DataFrame(
        {
            f"{year} network, {len(future[year, linear])} proteins": {
                name: f"{proportion(future[year, name]):.0%}" for name in contenders
            }
            for year in years
        }
    ),
    "tab-future",
    caption="Top-1 accuracy, with 95% intervals, for proteins that had no process of the slim in 2015 and had one in 2024.",
)

# %% tags=["hide-cell"]
newcomers = discovered[discovered.index.isin(new.proteins)]
old_shares = discovered[discovered.index.isin(old.proteins)].mean()
hindsight = {"2006": old_shares.max(), "2019": newcomers.mean().max()}
terms_each = [labels.sum(axis=1).mean() for labels in (newcomers, annotations)]
degrees = [new.degrees[labels.index].median() for labels in (newcomers, annotations)]
for year in years:
    claim(
        [proportion(future[year, name]).high < accuracy.at[name, year] / 2 for name in contenders],
        "Every model keeps less than half of its cross-validated accuracy.",
    )
    claim(confidence[year] > 2 * future[year, "Stacked"].mean(), "Calibration does not survive.")
    claim(future[year, "Commonest term"] == 0, "The commonest term fits none of these proteins.")
claim(
    terms_each[0] < terms_each[1] / 2 and degrees[0] < 0.6 * degrees[1],
    "These proteins have far fewer neighbors and terms.",
)
claim(
    paired_difference(future["2019", "Stacked"], future["2019", "Diffusion"]).low < 0,
    "The test is too small to rank the best models.",
)
claim(
    fetch_go_names(2024)[old_shares.idxmax()] == "transposition",
    "On the old network, the best single answer is transposition.",
)
claim(
    [hindsight["2006"] > proportion(future["2006", name]).high for name in contenders],
    "That answer clearly beats every model there.",
)
claim(
    max(hindsight["2019"], future["2006", "Stacked"].mean()) < future["2019", "Stacked"].mean(),
    "On the new network, the stacked model does better than on the old, and than any one answer.",
)

# %% [markdown]
# Every model keeps less than half of its cross-validated accuracy ({numref}`tab-future`). Calibration does not survive either. On the new network, the stacked model gives its top terms a mean probability of {eval}`f"{confidence['2019']:.0%}"`, and {eval}`f"{future['2019', 'Stacked'].mean():.0%}"` are confirmed. Read the probabilities of {numref}`tab-suggestions` with that in mind.
#
# The proteins that were still unknown in 2015 are not a random sample of yeast. They are the ones that earlier work had passed by. They have far fewer neighbors, so there is less evidence. They have fewer terms, so there are fewer ways to be right, and some "wrong" predictions may yet come true.
#
# :::{dropdown} Three limits of this test
# **It is small,** and the two columns hold different proteins. They are enough to see the fall, and too few to rank the best models. In the new network these proteins have a median of {eval}`f"{degrees[0]:.0f}"` neighbors and a mean of {eval}`f"{terms_each[0]:.1f}"` terms, against {eval}`f"{degrees[1]:.0f}"` and {eval}`f"{terms_each[1]:.1f}"` for those that we cross-validated.
#
# **Only the 2006 network predates the labels.** The 2019 network may hold edges from the very studies that later gave these proteins their terms. Its column is the better one, but only the 2006 column is a pure forecast.
#
# **The baseline is too easy.** The commonest term of 2015 fits none of these proteins, so beating it means little. With hindsight, one answer for all of them would have scored {eval}`f"{hindsight['2019']:.0%}"` on the new network, which is less than the stacked model, and {eval}`f"{hindsight['2006']:.0%}"` on the old, which is more than any model there. On the old network that answer is *transposition*. Its proteins come from Ty elements, pieces of DNA that copy themselves around the genome. That was known long before 2015, but only the later file records it. A new annotation need not be a new discovery, and this one family weighs heavily in the 2006 column.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** What would ten folds in place of five have told us about this fall?
#
# 1. Its size, because the estimate would be more precise
# 2. Part of it, because fewer labels would be hidden
# 3. Nothing, because every fold holds only known proteins
#
# <details><summary>Answers</summary>
#
# 1. **No.** The gap is far larger than the noise of the estimate.
# 2. **No.** That would raise the estimate a little, and so widen the gap.
# 3. **Yes.** The fall comes from predicting for another kind of protein. No way of dealing the known ones can show it.
#
# </details>

# %% [markdown]
# ## Things to try
#
# The first two sections run in a moment, without the rest.
#
# - Set `TAU` to 0.95, so that little but the neighbors is heard. Their votes tie, so why does blue keep a lead at U?
# - Set `VOTERS` to 7, so that every known protein votes. Does blue still win U, with two voters against five?
# - Give U an edge to C, by changing its `partners` to `"ATVHC"`. The vote now says orange. Do diffusion and the diffusion state distance follow it?
#
# ## Takeaways
#
# - On a network as sparse as that of 2006, the data is the main limit, as the paper suggested. Very different methods end within a few points of each other.
# - That is a fact about sparse networks. On a dense one, comparing whole neighborhoods gains as much again as the new data gave. When several similar methods tie, that does not show that no method can do better.
# - The random field adds little to the potential that it is built from, and on a dense network it needs tempering.
# - A stacked model must be trained on estimates that leave each protein's own labels out. Ours is then well calibrated, for proteins like those it was trained on.
# - The most probable term is often too vague to use. Rank by probability times information.
# - Cross-validation on known proteins greatly overstates how often a prediction for an unknown protein will be confirmed.
#
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Fmax by hand
#
# *Level: basic. Time: 20 minutes.*
#
# Write `f_at(scores, truth, t)`, the quantity that {eq}`eq-fmax` maximizes. `scores` and `truth` are arrays of
# proteins by terms, and a term is predicted if its score is at least the threshold $\kappa$, which is `t` in the code. A protein's *precision* is the share of its predicted terms that are true, and its *recall* the share of its true terms that are predicted. Their means are $\mathrm{pr}(\kappa)$ and $\mathrm{rc}(\kappa)$. Precision is averaged over the
# proteins with a prediction, and recall over all. Why would it be a mistake to average recall over only the
# former?


# %% tags=["blank"]
def f_at(scores, truth, t):
    """Return the harmonic mean of mean precision and mean recall."""
    return ...


# %% tags=["check", "raises-exception"]
guesses, answers = np.array([[0.9, 0.1], [0.3, 0.2]]), np.eye(2, dtype=bool)
expect(
    f_at(guesses, answers, 0.5),
    2 / 3,
    "The second protein has no prediction. Which mean does it enter?",
)
expect(
    f_at(np.array([[0.9, 0.6, 0.1], [0.3, 0.2, 0.1]]), np.array([[1, 0, 1], [1, 0, 0]]) == 1, 0.6),
    1 / 3,
    "A score equal to t counts, and each protein has a precision and a recall of its own.",
)
expect(
    max(f_at(guesses, answers, t) for t in guesses.ravel()),
    6 / 7,
    "The best threshold should give Fmax.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This gives a protein without predictions a precision of 0.
def f_at(scores, truth, t):
    called, right = (scores >= t).sum(axis=1), ((scores >= t) & truth).sum(axis=1)
    precision, recall = np.mean(right / np.maximum(called, 1)), np.mean(right / truth.sum(axis=1))
    return 2 * precision * recall / (precision + recall)


# %% [markdown] tags=["solution"]
# Silence is not a wrong answer, so it leaves precision alone, but it must cost recall. Otherwise a method could
# answer for its one surest protein and score 1.


# %% tags=["solution"]
def f_at(scores, truth, t):
    called, right = (scores >= t).sum(axis=1), ((scores >= t) & truth).sum(axis=1)
    precision = np.mean(right[called > 0] / called[called > 0])
    recall = np.mean(right / truth.sum(axis=1))
    return 2 * precision * recall / (precision + recall)


print(f"{f_at(np.array([[0.9, 0.1], [0.3, 0.2]]), np.eye(2, dtype=bool), 0.5):.3f}")

# %% tags=["hidden"]
expect(
    f_at(
        np.array([[0.8, 0.7, 0.4], [0.1, 0.2, 0.3], [0.1, 0.9, 0.2]]),
        np.array([[1, 0, 0], [0, 1, 0], [0, 1, 1]]) == 1,
        0.4,
    ),
    4 / 7,
    "Average precision over the proteins with a prediction, and recall over all.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### Diffusion without the protein's own label
#
# *Level: intermediate. Time: 20 minutes.*
#
# In {eq}`eq-diffusion`, $x$ holds the proteins' labels, $f$ is the flow through each protein, $\tau$ is the part that stops at each step, and $I$ is the identity matrix. The matrix $\tilde W$ holds $w_{ij} / \sqrt{d_i d_j}$, where $W$ holds the edge weights $w_{ij}$, and $d$ its row sums. Write `left_out(W, x, tau)`, whose entry $i$ is what $f_i$ would be if $x_i$ were 0. Use one matrix inverse.


# %% tags=["blank"]
def left_out(W, x, tau):
    """Return each protein's flow from the labels of the others."""
    return ...


# %% tags=["check", "raises-exception"]
one_edge = np.array([[0.0, 1.0], [1.0, 0.0]])
expect(
    left_out(one_edge, np.array([1.0, 0.0]), 0.5),
    [0, 2 / 3],
    "The only labeled protein should hear nothing.",
)
path = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]])
expect(
    left_out(path, np.array([1.0, 0.0, 0.0]), 0.2),
    [0, 1.5713, 0.8889],
    "The part tau stops and the rest flows on. Do you divide by the degrees of both ends?",
    tolerance=1e-3,
)
expect(
    left_out(path, np.array([1.0, 1.0, 0.0]), 0.3)[0],
    left_out(path, np.array([0.0, 1.0, 0.0]), 0.3)[0],
    "A protein's own label must not move its score.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# Subtracting x removes the path of length 0, but not the paths that leave and come back.
def left_out(W, x, tau):
    d = W.sum(axis=1)
    return np.linalg.solve(np.eye(len(W)) - (1 - tau) * W / np.sqrt(np.outer(d, d)), x) - x


# %% [markdown] tags=["solution"]
# The flow is linear in $x$, and the protein's own label enters through the diagonal of the inverse. That
# diagonal is more than 1, since it includes every path that returns. Subtracting only $x$ leaves a trace of the
# label, which a second stage can learn to read.


# %% tags=["solution"]
def left_out(W, x, tau):
    d = W.sum(axis=1)
    reach = np.linalg.inv(np.eye(len(W)) - (1 - tau) * W / np.sqrt(np.outer(d, d)))
    return reach @ x - reach.diagonal() * x


print(left_out(np.array([[0.0, 1.0], [1.0, 0.0]]), np.array([1.0, 0.0]), 0.5).round(3))

# %% tags=["hidden"]
expect(
    left_out(2 - 2 * np.eye(3), np.array([1.0, 1.0, 0.0]), 0.5),
    [0.4, 0.4, 0.8],
    "No part of a protein's own label may come back to it.",
)


# %% [markdown] tags=["exercise", "in-page", "written"]
# ### How many proteins would settle it?
#
# *Level: intermediate. Time: 20 minutes.*
#
# Two models are tested on the same proteins. Only the first is right on a share `a` of them, and only the second
# on a share `b`. Write `proteins_needed(a, b)`: the smallest number of proteins $n$ at which the difference in accuracy, `a - b`, is at
# least 1.96 standard errors. The *standard error* of a mean of $n$ values is their standard deviation over $\sqrt{n}$. Evaluate it for `a = 0.10` and `b = 0.06`, and say whether a test on 120 proteins could settle which is better.


# %% tags=["blank"]
def proteins_needed(a, b):
    """Return the size of test set at which the 95% interval just excludes 0."""
    return ...


# %% tags=["check", "raises-exception"]
expect(proteins_needed(0.12, 0.07), 289, "What is the variance of a variable that is 1, -1 or 0?")
expect(
    proteins_needed(0.30, 0.10), 35, "The number of proteins is whole. Which way must you round?"
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This treats the difference as a proportion, and forgets that wins and losses both add noise.
def proteins_needed(a, b):
    return int(np.ceil(1.96**2 * (1 - (a - b)) / (a - b)))


# %% [markdown] tags=["solution"]
# On one protein the difference is 1, $-1$ or 0. Its mean is `a - b` and its mean square is `a + b`, so its variance is
# `a + b - (a - b)**2`. The standard error is the root of the variance over $n$. A lead of four points needs about three
# times as many proteins as 120, and at that size it would still be missed half the time.


# %% tags=["solution"]
def proteins_needed(a, b):
    return int(np.ceil(1.96**2 * (a + b - (a - b) ** 2) / (a - b) ** 2))


print(proteins_needed(0.10, 0.06), "proteins")

# %% tags=["hidden"]
expect(proteins_needed(0.2, 0.05), 39, "Wins and losses both add to the variance.")
expect(proteins_needed(0.03, 0.02), 1917, "Wins and losses both add to the variance.")


# %% [markdown] tags=["exercise"]
# ### Calibration and ranking
#
# *Level: intermediate. Time: 15 minutes.*
#
# A model is overconfident, so we halve its log-odds, for all terms alike. What happens to these three measures? *Top-1 accuracy* is the share of proteins that have their highest-scoring term. *Fmax* predicts all terms above one threshold, and takes the threshold at which precision and recall are best. The *calibration error* is the mean gap between the claimed probabilities and the share of such predictions that are right. What changes if each term gets a factor of its own?

# %% [markdown] tags=["solution"]
# One increasing function for all scores keeps their order. Top-1 accuracy stays the same. So does Fmax, apart from
# the spacing of its thresholds, because each old threshold has a new one that selects the same predictions. The
# calibration error changes, and falls if the factor is well chosen. With a factor for each term, the terms of one protein
# can change places, so all three measures can change. Picking a top term compares separately fitted models, and
# therefore depends on their being calibrated alike. So does picking the term with the most expected bits.

# %% [markdown] tags=["exercise"]
# ### Why voters share their say
#
# *Level: advanced. Time: 25 minutes.*
#
# A protein has the likeness $k$ to each of $n$ known proteins. These are identical to each other, so their kernel matrix $K$ is all ones, and all have the label $z_j = 1$. Let $I$ be the identity matrix, $\varepsilon > 0$ a penalty, and $M = (K + \varepsilon I)^{-1}$. Compute the protein's score by kernel ridge regression, $k \sum_j a_j$ with $a = M z$. Compare it with the vote $kn$, and with the case $K = I$. Then use {eq}`eq-leave-one-out` to find $\hat z_i$, the score of a known protein from a fit without it.

# %% [markdown] tags=["solution"]
# The vector of ones is an eigenvector of $K$ with the eigenvalue $n$, so $a_j = 1 / (n + \varepsilon)$, and the score is $kn / (n + \varepsilon)$. It never exceeds $k$: copies of one witness only confirm that witness. With $K = I$ the score is $kn / (1 + \varepsilon)$, which grows like the vote.
#
# Multiplying out confirms the first of these lines, and the others follow:
#
# $$
# \begin{aligned}
# M &= \frac{1}{\varepsilon} \Big( I - \frac{K}{n + \varepsilon} \Big), \\
# M_{ii} &= \frac{n + \varepsilon - 1}{\varepsilon (n + \varepsilon)}, \\
# \hat z_i &= 1 - \frac{\varepsilon}{n + \varepsilon - 1} \\
# &= \frac{n - 1}{n - 1 + \varepsilon} .
# \end{aligned}
# $$
#
# That is the first formula with $k = 1$ and one voter fewer, as it must be.

# %% [markdown] tags=["exercise", "in-page"]
# ### Say something that matters
#
# *Level: basic. Time: 15 minutes.*
#
# A term's *information* is $-\log_2$ of its frequency among the known proteins. A prediction earns that many *bits* if it is right, and none if it is wrong. Write `earned(p, frequency, truth)`. For each protein, it names the one term that earns most on average under the probabilities `p`. It returns the mean of the bits that these answers really earn. Both `p` and the boolean `truth` are arrays of proteins by terms.


# %% tags=["blank"]
def earned(p, frequency, truth):
    """Return the mean right bits."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    earned(
        np.array([[0.9, 0.5, 0.1], [0.9, 0.1, 0.1], [0.5, 0.1, 0.4]]),
        np.array([1 / 2, 1 / 8, 1 / 64]),
        np.array([[1, 1, 0], [1, 0, 0], [1, 0, 0]]) == 1,
    ),
    4 / 3,
    "These three proteins should earn 3, 1 and 0 bits. What does each term promise on average?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This names the most probable term, which is the vaguest.
def earned(p, frequency, truth):
    top = p.argmax(axis=1)
    return np.mean(truth[np.arange(len(p)), top] * -np.log2(frequency[top]))


# %% [markdown] tags=["solution"]
# Choose by probability times information, and score by the truth. In the check, the most probable term is right for all three proteins and earns 1 bit each. The better rule is wrong once, and still earns more.


# %% tags=["solution"]
def earned(p, frequency, truth):
    information = -np.log2(frequency)
    top = (p * information).argmax(axis=1)
    return np.mean(truth[np.arange(len(p)), top] * information[top])


print(earned(np.array([[0.9, 0.5]]), np.array([1 / 2, 1 / 8]), np.array([[True, True]])), "bits")

# %% tags=["hidden"]
expect(
    earned(
        np.array([[0.8, 0.3], [0.8, 0.5], [0.2, 0.6], [0.9, 0.1]]),
        np.array([1 / 4, 1 / 16]),
        np.array([[1, 1], [1, 1], [1, 0], [1, 0]]) == 1,
    ),
    2,
    "Choose by probability times information, and score by the truth.",
)

# %% [markdown]
# ## Further reading
#
# {cite:t}`cao2013` introduce the diffusion state distance, and {cite:t}`wolpert1992` stacking. {cite:t}`radivojac2013` report the first CAFA contest, which tests methods by waiting for new annotations, as we did. {cite:t}`clark2013` use information to grade whole sets of terms in an ontology, where we grade one top term. {ref}`Chapter 17 <chapter-17>` takes another road to a learned model, by training the mean-field update itself.

# %% [markdown]
# ## References
