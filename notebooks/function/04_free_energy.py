# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-4)=
# # The free-energy view of the Markov random field
#
# So far we have judged one protein at a time, from its known neighbors, and left the unknown ones
# out. That wastes evidence: an unknown neighbor whose other partners are all active is probably
# active too. But what we believe about that neighbor depends on what we believe about the protein
# itself. The way out of this circle is to give a probability to a labeling of the
# *whole* network. {cite:t}`deng2003` did so, and {cite:t}`best2004` argued that Deng's model, once
# it is approximated enough to be computed, is the model of {ref}`Chapter 2 <chapter-2>` again.
#
# The argument passes through ideas from statistical physics: energy, entropy, free energy and the
# mean field. We build each from probability alone, and test it on a network so small that we can
# list every labeling. Then we go beyond the paper: we fit the field when labels are missing, and find
# out where the approximation breaks. The section on belief propagation is optional.
#
# **You need** the potential and the moment equations of {ref}`Chapter 2 <chapter-2>`, and the
# binomial model of {ref}`Chapter 3 <chapter-3>`. You need no physics.
#
# **You will be able to** turn gains and penalties on edges into a probability distribution, explain
# why fitting it means minimizing an energy minus a free energy, derive the mean-field equations from
# a bound, relate the three models of this part, fit a field with missing labels, and choose between
# mean field, belief propagation and Gibbs sampling.

# %%
import warnings
from itertools import product

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
import sympy
from scipy.optimize import root
from scipy.special import comb, entr, expit, logsumexp, softmax
from sklearn.exceptions import ConvergenceWarning

from ppilib.datasets import make_function_network
from ppilib.function import (
    BinomialNeighborhood,
    BinomialPropagation,
    Ising,
    LogisticPotential,
    MarkovRandomField,
)
from ppilib.function.inference.gibbs import chain
from ppilib.network import Network
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    RED,
    agree,
    claim,
    draw_network,
    show,
    slider,
    table,
    use_style,
    verdict,
)

use_style()

# %%
SEED = 0

# %% [markdown]
# (sec-field-energy)=
# ## A score for a whole labeling
#
# Fix one term. Protein $i$ is *active*, $x_i = 1$, if it has the term, and otherwise $x_i = 0$. A
# *labeling* is a vector $x = (x_1, \dots, x_n)$. The network has the adjacency matrix $A$ and the
# set of edges $E$. In this chapter every protein has a label, even if we cannot see it, so
# $C_i = \sum_j A_{ij}$ is the degree of $i$, and $N_i = \sum_j A_{ij} x_j$ its number of active
# neighbors. In earlier chapters both counted known neighbors only. {numref}`fig-field-example` shows
# our example.

# %%
partners = {"A": "BC", "B": "CD", "C": "D", "D": "E", "E": "FG", "F": "G", "G": "H"}
network = Network.from_edges((a, b) for a in partners for b in partners[a])
A = network.binary.toarray()
C = A.sum(axis=1)
n = len(network)
observed = network.proteins.isin(list("ABCDG")).astype(int)

# %% tags=["hide-input"]
places = [(0, 0), (1, 0.6), (1, -0.6), (2, 0), (3.2, 0), (4.2, 0.6), (4.2, -0.6), (5.4, -0.6)]
fig, ax = plt.subplots(figsize=(5.6, 1.9))
draw_network(
    network,
    ax,
    positions=dict(zip(network.proteins, places, strict=True)),
    colors=dict.fromkeys(network.proteins[observed == 1], BLUE),
    dashed=[network.proteins[ends].tolist() for ends in network.ends if np.ptp(observed[ends])],
)
ax.margins(0.08, 0.22)
show(
    fig,
    "fig-field-example",
    caption="Eight proteins and one of their 256 labelings. Filled proteins are active. The dashed edges join proteins that disagree.",
    alt="A network of eight proteins, A to H. A, B, C, D and G are filled.",
)

# %% [markdown]
# Guilt by association says that a labeling is plausible if few edges join proteins that disagree.
# So let an edge earn a gain $G_1$ if both ends are active, earn a gain $G_0$ if both are inactive,
# and pay a penalty $P$ otherwise.
# Since a term is rare, let each active protein also pay $\eta_0$.
# The total cost is called the *energy* of the labeling:
#
# $$
# \begin{aligned}
# U(x) = {} & \eta_0 \sum_i x_i \\
# + \sum_{\{i,j\} \in E} \big[ &- G_1\, x_i x_j \\
#   &- G_0\, (1 - x_i)(1 - x_j) \\
#   &+ P\, x_i (1 - x_j) \\
#   &+ P\, (1 - x_i)\, x_j \big].
# \end{aligned}
# $$ (eq-gains)
#
# The sum meets each edge once, and for each edge exactly one of the four products is 1. The word *energy* is borrowed from physics
# and means only this: low energy is plausible. Multiplied out,
# the bracket is
#
# $$
# \begin{aligned}
# &-G_0 + (G_0 + P)(x_i + x_j) \\
# &- (G_0 + G_1 + 2P)\, x_i x_j .
# \end{aligned}
# $$
#
# When we sum it over the edges, $x_i$ turns up once for each of its $C_i$ edges. With
#
# $$
# \begin{aligned}
# \eta_1 &= G_0 + P, \\
# \eta_2 &= -(G_0 + G_1 + 2P),
# \end{aligned}
# $$ (eq-etas)
#
# the energy is therefore the constant $-G_0 |E|$ plus
#
# $$
# \begin{aligned}
# U(x) = {} & \eta_0 \sum_i x_i + \eta_1 \sum_i C_i x_i \\
# & + \eta_2 \sum_{\{i,j\} \in E} x_i x_j .
# \end{aligned}
# $$ (eq-ising)
#
# We let sympy check this on the example.

# %%
G0, G1, P, eta0 = sympy.symbols("G_0 G_1 P eta_0")
x = sympy.symbols(f"x_:{n}")

gains = eta0 * sum(x)
short = eta0 * sum(x) + (G0 + P) * sum(int(C[i]) * x[i] for i in range(n))
for i, j in network.ends:
    gains -= G1 * x[i] * x[j] + G0 * (1 - x[i]) * (1 - x[j])
    gains += P * x[i] * (1 - x[j]) + P * (1 - x[i]) * x[j]
    short -= (G0 + G1 + 2 * P) * x[i] * x[j]

leftover = sympy.expand(gains - short)
print("The first form minus the second:", leftover)
assert leftover == -G0 * len(network.ends)

# %% [markdown]
# Only the constant is left, $-G_0$ for each edge. {cite:t}`best2004` equate the two forms without
# it, which does no harm, as we are about to see. Their paper also writes $\eta_2 / 2$ where we write $\eta_2$. That is the same thing, since its sums run over
# *ordered* pairs and so meet each edge twice.
#
# Three numbers, $G_0$, $G_1$ and $P$, have become two, so no data can determine all three. And if
# all proteins have the same degree $C$, only the sum $\eta_0 + \eta_1 C$ matters.
#
# To turn energies into probabilities we do what we did with the potential:
#
# $$
# \begin{aligned}
# p(x) &= \frac{e^{-U(x)}}{Z}, \\
# Z &= \sum_x e^{-U(x)} .
# \end{aligned}
# $$ (eq-boltzmann)
#
# A constant added to $U$ cancels between the numerator and the *partition sum* $Z$, so from here on
# $U$ is {eq}`eq-ising`. Statisticians call this model a *Markov random field*. Physicists call it the
# *Ising model*, and think of small magnets that like to point the same way. A negative $\eta_2$, the
# *coupling*, makes neighbors agree. The remaining cost of being active, $h_i = \eta_0 + \eta_1 C_i$,
# is the *external field* on protein $i$. Beware that the word is overworked: when we say "the
# field" alone, we mean the whole model.
#
# The energy sees a labeling only through three *statistics*: the number of active proteins, their
# total degree, and the number of edges among them. They play the part of Chapter 2's features:
#
# $$
# \phi(x) = \begin{pmatrix} \sum_i x_i \\ \sum_i C_i x_i \\ \sum_{\{i,j\} \in E} x_i x_j \end{pmatrix} ,
# $$
#
# so that $U(x) = \eta^\top \phi(x)$ with $\eta = (\eta_0, \eta_1, \eta_2)$. For our example we choose
# $\eta = (0.4, 0.5, -1)$. The labeling of {numref}`fig-field-example` has the statistics $(5, 14, 5)$,
# and so the energy $2 + 7 - 5 = 4$.
#
# With eight proteins we can do this for every labeling. What we want
# in the end is each protein's *marginal* $p(x_i = 1)$, the total probability of the labelings in
# which it is active.


# %%
eta = np.array([0.4, 0.5, -1.0])


def statistics(x):
    """The three statistics of a labeling, or of each row of a table of labelings."""
    N = x @ A
    edges = (N * x).sum(axis=-1) / 2  # each is seen from both ends
    return np.stack([x.sum(axis=-1), x @ C, edges], axis=-1)


labelings = np.array(list(product([0, 1], repeat=n)))
phi = statistics(labelings)
claim(statistics(observed) == [5, 14, 5], "the labeling has the statistics (5, 14, 5).")

U = phi @ eta
Z = np.exp(-U).sum()
p = np.exp(-U) / Z
marginals = p @ labelings

field = Ising(network, eta)
print("Marginals:", marginals.round(3))
agree("By hand and by the library", marginals, field.exact().marginals)

# %% [markdown]
# That was a sum over $2^8$ labelings. Yeast has about $2^{6000}$, and everything that follows is a way
# around that sum.
#
# Known labels do not change the kind of problem. We *clamp* them, which means that we sum only over
# the labelings that agree with them. If $x_j$ is clamped to 1, the edge's cost $\eta_2 x_i x_j$ becomes
# $\eta_2 x_i$, which simply adds $\eta_2$ to $h_i$. If it is clamped to 0, that cost vanishes. What
# remains is a field on the unknown proteins, with
#
# $$
# \begin{aligned}
# h_i = {} & \eta_0 + \eta_1 C_i \\
# & + \eta_2 \sum_{j \text{ known}} A_{ij}\, x_j .
# \end{aligned}
# $$ (eq-clamped-field)
#
# The known proteins' own energy, that of their labels with all unknown proteins inactive, is the same in
# every labeling. It cancels from the marginals, and has only to be added back where we want $U$ or $-\ln Z$.
#
# The module to open is `ppilib/function/ising.py`, which clamps in this way, and hands the remaining $A$, $h$ and
# $\eta_2$ to one of the four methods of this chapter, each a file in the folder `inference` beside it. The first,
# `enumeration.py`, is the sum that we just did.
#
# ## Entropy and free energy
#
# Write $\langle U \rangle = \sum_x p(x)\, U(x)$ for the average energy, and likewise for other
# averages over labelings. The number $-\ln p(x)$ says how surprising a labeling is: it is 0 for a
# certain one, and large for a rare one. The average surprise is the *entropy*,
#
# $$
# S = -\sum_x p(x) \ln p(x) .
# $$
#
# It measures how widely the probability is spread. It is 0 if one labeling is certain, and $\ln k$ if
# $k$ labelings are equally likely, so $e^S$ is an effective number of labelings. By
# {eq}`eq-boltzmann`, $-\ln p(x) = U(x) + \ln Z$. Averaging both sides gives
# $S = \langle U \rangle + \ln Z$, or
#
# $$
# F \equiv \langle U \rangle - S = -\ln Z .
# $$ (eq-free-energy)
#
# $F$ is the *free energy*. Unlike $U$, it belongs to the whole distribution and not to one labeling.
#
# One way to read it is $e^{-F} = \sum_x e^{-U(x)}$: a single labeling with the energy $F$ would weigh as much
# as all the real ones together. If there were just $k$ labelings, each with the energy $U$, that would give
# $F = U - \ln k$. Being numerous is as good as being cheap.

# %%
mean_energy = p @ U
S = -p @ np.log(p)
F = -np.log(Z)
agree("Mean energy minus entropy, and -ln Z", mean_energy - S, F)
agree("The library's free energy, and ours", field.exact().free_energy, F)
claim([U.argmin() == 0, p[0] < 0.5], "the empty labeling is the likeliest, yet not likely.")

# %% [markdown]
# Here the mean energy is {eval}`f"{mean_energy:.3f}"` and the entropy is {eval}`f"{S:.3f}"`, so the
# free energy is {eval}`f"{F:.3f}"`. The labeling of lowest energy has no active protein, yet its
# probability is only {eval}`f"{p[0]:.2f}"`. Each of the others is less likely, but there are many of
# them: in effect {eval}`f"{np.exp(S):.0f}"` labelings share the probability. Energy favors the best
# labeling, entropy favors having many, and the free energy keeps the account of both.
#
# ```{note}
# Physics books divide $U$ by a *temperature*. That only rescales $\eta$, so we set it to 1. When the paper
# ties $\eta_2$ to the inverse temperature, it means that a strong coupling is like a cold magnet.
# *Ferromagnetic* means that neighbors prefer to agree.
# ```

# %% [markdown] tags=["question"]
# **Quick question.** With $\eta = (0, 0, 0)$, every labeling of the eight proteins has the energy 0. What is the free energy?
#
# 1. $0$
# 2. $-8 \ln 2$
# 3. $8 \ln 2$
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is the mean energy. The entropy counts too.
# 2. **Yes.** All $2^8$ labelings are equally likely, so $S = \ln Z = 8 \ln 2$.
# 3. **No.** That is the entropy, which is subtracted.
#
# </details>

# %% [markdown]
# ## Maximum likelihood
#
# Suppose that we have observed a labeling $x^*$, and want the $\eta$ that makes it most probable.
# By {eq}`eq-boltzmann` and {eq}`eq-free-energy`, we must minimize
#
# $$
# -\ln p(x^*) = U(x^*) - F .
# $$ (eq-u-minus-f)
#
# Making the observed labeling cheap is not enough. It must be cheap *compared with all the others*,
# and $F$ stands for them. Since $\partial U / \partial \eta = \phi(x)$, the gradient of $F$ is an average:
#
# $$
# \begin{aligned}
# \frac{\partial F}{\partial \eta} &= -\frac{1}{Z} \frac{\partial Z}{\partial \eta} \\
# &= \sum_x \phi(x) \frac{e^{-U(x)}}{Z} = \langle \phi \rangle .
# \end{aligned}
# $$
#
# So the gradient of {eq}`eq-u-minus-f` is $\phi(x^*) - \langle \phi \rangle$, and at the minimum
#
# $$
# \langle \phi \rangle = \phi(x^*) .
# $$ (eq-field-moments)
#
# These are moment equations, like {eq}`eq-moments`: the model must expect as many active proteins,
# with the same total degree and as many edges among them, as we saw.
#
# For any labeling $x$, the gradient of $-\ln p(x)$ is likewise $\phi(x) - \langle \phi \rangle$, so
# $\partial p(x) / \partial \eta = -p(x)\,(\phi(x) - \langle \phi \rangle)$. Using this to differentiate
# $-\langle \phi \rangle = -\sum_x p(x)\, \phi(x)$ gives the Hessian
# $\langle \phi \phi^\top \rangle - \langle \phi \rangle \langle \phi \rangle^\top$. That is the
# covariance matrix of $\phi$, which is positive semidefinite. The problem is convex, and Newton's
# method solves it for the labeling of {numref}`fig-field-example`.


# %%
def solve_moments(target):
    """Return the parameters at which the expected statistics equal the target."""
    eta = np.zeros(3)
    for _ in range(20):
        weights = softmax(-phi @ eta)  # exp(-U) / Z for every labeling
        covariance = np.cov(phi.T, aweights=weights, bias=True)
        eta -= np.linalg.lstsq(covariance, target - weights @ phi)[0]
    return eta


eta_ml = solve_moments(statistics(observed))
p_ml = softmax(-phi @ eta_ml)
expected = p_ml @ phi
loss = statistics(observed) @ eta_ml - Ising(network, eta_ml).exact().free_energy
agree("U - F, and -ln p", loss, -np.log(p_ml[(labelings == observed).all(axis=1)]))
claim(abs(expected - statistics(observed)) < 1e-8, "the fitted field expects what we saw.")
claim(eta_ml[1:] < 0, "the fitted η1 and the coupling are negative.")

# %% tags=["hide-input"]
table(
    pd.DataFrame(
        {
            "Observed": statistics(observed),
            "At $\\eta = 0$": phi.mean(axis=0),
            "At the fit": expected,
            "Fitted $\\eta$": eta_ml,
        },
        ["Active proteins", "Their total degree", "Edges among them"],
    ),
    "tab-field-moments",
    caption="The moment equations of the field, solved exactly: the statistics that we observed, and those that the field expects. Each statistic has its own parameter.",
    formats="{:.2f}",
)

# %% [markdown]
# The fitted field expects just what we saw, and its coupling is
# negative ({numref}`tab-field-moments`). So is $\eta_1$, because in this labeling the active proteins happen to be
# the better connected ones. But every Newton step summed over all labelings. On a real
# network we can compute neither $F$ nor $\langle \phi \rangle$, nor the marginals.
#
# ## A bound on the free energy
#
# Nothing in the expression $\langle U \rangle - S$ requires the distribution to be $p$. For any
# *trial distribution* $q$ over labelings, define the *variational free energy*
#
# $$
# \begin{aligned}
# F[q] = {} & \sum_x q(x)\, U(x) \\
# & + \sum_x q(x) \ln q(x) .
# \end{aligned}
# $$
#
# This is the average energy minus the entropy, both taken under $q$. It does not contain $Z$.
# Even so, it tells us how far $q$ is from $p$.
#
# ```{prf:theorem} The variational bound
# :label: thm-variational-bound
#
# For every distribution $q$,
#
# $$
# \begin{aligned}
# F[q] - F &= \sum_x q(x) \ln \frac{q(x)}{p(x)} \\
# &\ge 0 ,
# \end{aligned}
# $$
#
# with equality only if $q = p$. The sum is the Kullback-Leibler divergence, $\mathrm{KL}(q \,\|\, p)$.
# ```
#
# ```{prf:proof}
# By {eq}`eq-boltzmann`, $U(x) = -\ln p(x) + F$. Put this into $F[q]$. Since the $q(x)$ sum to 1,
# we get $F[q] = F + \sum_x q(x) (\ln q(x) - \ln p(x))$, which is the equation.
#
# For the inequality use $\ln t \le t - 1$, which is strict unless $t = 1$. Put $t = p(x) / q(x)$,
# multiply by $q(x)$, and sum over the labelings with $q(x) > 0$:
#
# $$
# \begin{aligned}
# &\sum_x q(x) \ln \frac{p(x)}{q(x)} \\
# &\quad \le \sum_x \big( p(x) - q(x) \big) \\
# &\quad \le 1 - 1 = 0 .
# \end{aligned}
# $$
#
# The left side is minus the divergence. It is zero only if $p(x) = q(x)$ wherever $q(x) > 0$, and
# as both sum to 1, that means $q = p$.
# ```
#
# So $p$ is the distribution that best trades low energy against high entropy. More usefully, a sum
# has become a minimization. We can pick a family of distributions that are easy to handle, and
# minimize $F[q]$ within it. The winner is the member closest to $p$ in divergence, and we find it
# without ever knowing $Z$.
#
# ## The mean field
#
# The easiest family treats the proteins as independent. Protein $i$ is active with some probability
# $m_i$, and
#
# $$
# q(x) = \prod_i m_i^{x_i} (1 - m_i)^{1 - x_i} .
# $$
#
# Under independence, the average of $x_i$ is $m_i$ and that of $x_i x_j$ is $m_i m_j$. So the average
# energy is $U$ with each label replaced by its mean. The logarithm of $q$ is a sum over the proteins, and
# so the entropy is the sum of their own entropies,
#
# $$
# \begin{aligned}
# S(m) = {} & -m \ln m \\
# & - (1 - m) \ln (1 - m) .
# \end{aligned}
# $$
#
# With the external field $h_i = \eta_0 + \eta_1 C_i$, we have
#
# $$
# \begin{aligned}
# F[q] = {} & \sum_i h_i m_i - \sum_i S(m_i) \\
# & + \eta_2 \sum_{\{i,j\} \in E} m_i m_j .
# \end{aligned}
# $$ (eq-mean-field-energy)
#
# This costs one pass over the edges. The last sum holds $m_i$ once for each neighbor of $i$, so its
# derivative is $\bar N_i = \sum_j A_{ij} m_j$, the expected number of active neighbors. And
# $S'(m) = -\ln m + \ln (1 - m)$. Hence
#
# $$
# \begin{aligned}
# \frac{\partial F[q]}{\partial m_i} = {} & h_i + \eta_2 \bar N_i \\
# & + \ln \frac{m_i}{1 - m_i} .
# \end{aligned}
# $$
#
# This is zero when the log-odds of $m_i$ are $-h_i - \eta_2 \bar N_i$. The logistic function
# $\sigma(t) = 1 / (1 + e^{-t})$ turns log-odds into a probability, which gives the *mean-field equations*
#
# $$
# \begin{aligned}
# m_i &= \sigma( -\eta_0 - \eta_1 C_i - \eta_2 \bar N_i ) , \\
# \bar N_i &= \sum_j A_{ij} m_j .
# \end{aligned}
# $$ (eq-mean-field)
#
# Each protein feels the mean of its neighbors in place of their fluctuating labels, which explains
# the name. The $m_j$ appear on both sides, so we iterate. The second derivative in $m_i$ is
# $1 / (m_i (1 - m_i)) > 0$, so {eq}`eq-mean-field` gives the *best* $m_i$ while the others are held
# fixed. If we update one protein at a time, $F[q]$ can never rise, and since it cannot fall below
# $F$, it converges. We end at a *fixed point*, which no single protein can improve. That is usually a
# local minimum, but it need not be the lowest, and it may even be a saddle, from which several proteins
# could descend together (the fifth exercise finds one). One update of every protein is a *sweep*.
# In the code, `expit` is $\sigma$ and `entr(m)` is $-m \ln m$.


# %%
def variational_free_energy(m):
    energy = statistics(m) @ eta  # each label replaced by its mean
    entropy = (entr(m) + entr(1 - m)).sum()
    return energy - entropy


m = np.full(n, 0.7)
descent = [variational_free_energy(m)]
for _ in range(60):
    for i in range(n):
        m[i] = expit(-(eta[0] + eta[1] * C[i] + eta[2] * A[i] @ m))
        descent.append(variational_free_energy(m))

assert np.diff(descent).max() < 1e-12  # no update raises F[q]

q = np.where(labelings, m, 1 - m).prod(axis=1)
divergence = q @ np.log(q / p)
agree("F[q] - F, and the divergence", descent[-1] - F, divergence)
gap = np.abs(field.mean_field().marginals - m).max()
print(f"The library's marginals differ from ours by at most {gap:.0e}")
claim(gap < 1e-6, "the library reaches the same fixed point.")
claim(np.isclose(field.mean_field().free_energy, descent[-1]), "the library finds the same F[q].")
claim(m < marginals, "the mean-field marginals lie below the exact ones.")

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 2.8))
left.plot(np.arange(6 * n + 1) / n, descent[: 6 * n + 1], ".-", color=RED, linewidth=1)
left.axhline(F, color="black", linewidth=1)
left.text(0, F + 0.05, "exact $F = -\\ln Z$")
left.annotate(
    "", (5.5, F), (5.5, descent[-1]), arrowprops={"arrowstyle": "<->", "shrinkA": 0, "shrinkB": 0}
)
left.text(5.3, F + divergence / 2, "KL", ha="right", va="center")
left.set(xlabel="Sweeps", ylabel="$F[q]$")
right.plot(network.proteins, marginals, "o", color="black", label="exact")
right.plot(network.proteins, m, "s", color=RED, label="mean field")
right.set(xlabel="Protein", ylabel="Marginal", ylim=(0, 1.5 * marginals.max()))
right.legend(ncols=2, loc="upper center")
show(
    fig,
    "fig-mean-field-descent",
    caption="Mean field on the example. Left: each dot is the update of one protein. The gap that remains is the divergence. Right: the marginals at the end.",
    alt="The variational free energy falls and levels off above the exact value. The mean-field marginals lie a little below the exact ones.",
)

# %% [markdown]
# The descent stops {eval}`f"{divergence:.3f}"` above the true free energy
# ({numref}`fig-mean-field-descent`). That is exactly the divergence, as
# {prf:ref}`thm-variational-bound` promised. It cannot be 0, because no product of independent labels can express that
# neighbors tend to switch together.

# %% [markdown] tags=["question"]
# **Quick question.** Two runs of mean field on the same field end with $F[q] = -3.1$ and $F[q] = -2.4$. What do you know?
#
# 1. The true $F$ lies between the two.
# 2. One run has a bug, since there is only one solution.
# 3. The first is closer to the true distribution, by 0.7 in divergence.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Both are upper bounds, so $F$ is at most $-3.1$.
# 2. **No.** $F[q]$ is convex in each $m_i$ alone, but not in all of them together. There may be several fixed points.
# 3. **Yes.** Each is $F$ plus its divergence, so $F$ cancels from the difference.
#
# </details>

# %% [markdown]
# ### Does mean field forget the neighbors of neighbors?
#
# {cite:t}`best2004` say that it does, and {eq}`eq-mean-field` indeed mentions only the neighbors of
# $i$. But their $m_j$ depend on *their* neighbors. To see how far that carries, we clamp protein A,
# first to 0 and then to 1, and record how much each other marginal moves.

# %% tags=["hide-input"]
off, on = (Ising(network, eta, known={"A": label}) for label in (0, 1))
one_update = []
for label in (0, 1):
    start = np.r_[label, m[1:]]
    one_update.append(expit(-(eta[0] + eta[1] * C + eta[2] * A @ start)))

influence = pd.DataFrame(
    {
        "Distance": pd.Series(nx.shortest_path_length(network.to_networkx(), "A")),
        "Exact": on.exact().marginals - off.exact().marginals,
        "One update": pd.Series(one_update[1] - one_update[0], network.proteins),
        "Fixed point": on.mean_field().marginals - off.mean_field().marginals,
    }
).loc[["B", "D", "E", "G", "H"]]
distant = influence[influence["Distance"] > 1]
claim(distant["One update"] == 0, "one update reaches only the neighbors.")
claim(distant["Fixed point"] > 1e-4, "at the fixed point, distant proteins move too.")

table(
    influence,
    "tab-field-influence",
    caption="The change in a protein's marginal when A is switched on, by its distance from A: exactly, after one simultaneous mean-field update, and at the fixed point.",
    formats="{:.4f}",
)

# %% [markdown]
# The claim holds for a single update, and not for the solution ({numref}`tab-field-influence`).
# Mean field drops the *correlations* between labels. It keeps their *influence* on each other, along
# any path of unknown proteins.
#
# (sec-mean-field-fit)=
# ## Fitting with the mean field
#
# We can now finish the paper's argument. Fitting means minimizing $U(x^*) - F$, and we cannot compute
# $F$. So put the mean field's best value in its place. Since the average energy under $q$ is
# $\eta^\top \phi(m)$, the statistics with each label replaced by its mean, {eq}`eq-mean-field-energy`
# turns the loss into
#
# $$
# \begin{aligned}
# L(\eta) = {} & \eta^\top \phi(x^*) - \eta^\top \phi(m) \\
# & + \sum_i S(m_i) ,
# \end{aligned}
# $$ (eq-mean-field-loss)
#
# where $m$ solves the mean-field equations for this $\eta$. These are the paper's three terms: the
# observed energy, minus the mean energy, plus the entropy. Since $F[q] \ge F$, this $L$ lies *below* the
# true loss, and making it small is no guarantee of making the true loss small.
#
# A change of $\eta_k$ acts on $F[q]$ directly, and also by moving $m$. Write $\phi_k$ for the statistic that
# goes with $\eta_k$. By the chain rule,
#
# $$
# \begin{aligned}
# \frac{\partial L}{\partial \eta_k} = {} & \phi_k(x^*) - \phi_k(m) \\
# & - \sum_i \frac{\partial F[q]}{\partial m_i} \, \frac{\partial m_i}{\partial \eta_k} .
# \end{aligned}
# $$
#
# But the mean-field equations say precisely that every $\partial F[q] / \partial m_i$ is zero. The last
# sum vanishes, and the gradient is zero when $\phi(m) = \phi(x^*)$. To write this out, double the third
# statistic, so that it counts each edge from both ends. For the data that gives $\sum_i N_i x^*_i$, and
# for the means $\sum_i \bar N_i m_i$. The three *fitting equations* are
#
# $$
# \begin{aligned}
# \sum_i m_i &= \sum_i x^*_i , \\
# \sum_i C_i m_i &= \sum_i C_i x^*_i , \\
# \sum_i \bar N_i m_i &= \sum_i N_i x^*_i .
# \end{aligned}
# $$ (eq-mean-field-moments)
#
# Set them beside Chapter 2's moment equations {eq}`eq-moments`, as {numref}`tab-field-equations` does.
#
# ```{table} The left-hand sides of the two sets of fitting equations. The right-hand sides are the same.
# :name: tab-field-equations
#
# | | Chapter 2 | Mean field |
# | :-- | :-- | :-- |
# | Active neighbors | $N_i$, observed | $\bar N_i$, expected |
# | Mean label | $\langle x \rangle_i$, from $N_i$ | $m_i$, from $\bar N_i$ |
# | First equation | $\sum_i \langle x \rangle_i$ | $\sum_i m_i$ |
# | Second | $\sum_i C_i \langle x \rangle_i$ | $\sum_i C_i m_i$ |
# | Third | $\sum_i N_i \langle x \rangle_i$ | $\sum_i \bar N_i m_i$ |
# ```
#
# Replace $\bar N_i$ by the observed $N_i$ wherever it occurs, and one column becomes the other. This is
# what the paper means when it calls the two "very similar". But the difference matters. In Chapter 2,
# each protein's prediction sees its neighbors' true labels. The $m_i$ see no label at all, only $\eta$
# and the network. If all proteins have the same degree and the same $m_i$, the first equation makes that
# $\bar x$, the share of active proteins. The third then allows only as many active edges as chance would
# give. To produce more, independent labels must have unequal means, and that can take a far stronger
# coupling than the true one.
#
# We solve {eq}`eq-mean-field` and {eq}`eq-mean-field-moments` together, as eleven equations for $\eta$
# and $m$.


# %%
def mismatch(unknowns):
    eta, m = unknowns[:3], unknowns[3:]
    mean_field = m - expit(-(eta[0] + eta[1] * C + eta[2] * A @ m))
    return np.r_[statistics(m) - statistics(observed), mean_field]


eta_mf = root(mismatch, np.r_[eta_ml, p_ml @ labelings]).x[:3]
fitted_means = Ising(network, eta_mf).mean_field().marginals.to_numpy()
print("Statistics of the labeling:  ", statistics(observed))
print("Statistics of the mean field:", statistics(fitted_means).round(5))
claim(
    abs(statistics(fitted_means) - statistics(observed)) < 1e-5, "the three equations are solved."
)

# %% [markdown]
# Before we look at the parameters, we meet a third way to fit them, which gives Chapter 2's equations exactly.
#
# ## Three approaches, one potential
#
# Ask the field about one protein, given the labels of all others. Switching $x_i$ from 0 to 1 raises
# the energy {eq}`eq-ising` by $\eta_0 + \eta_1 C_i + \eta_2 N_i$. In the ratio of the two
# probabilities, $Z$ and the rest of the energy cancel. So the log-odds of being active are minus that
# rise, and
#
# $$
# \begin{aligned}
# &p(x_i = 1 \mid \text{the rest}) \\
# &\quad = \sigma( -\eta_0 - \eta_1 C_i - \eta_2 N_i ) .
# \end{aligned}
# $$ (eq-conditional)
#
# Only the neighbors matter, which is what "Markov" means here. And the right side is the model of
# {eq}`eq-potential`, with $\alpha = \eta$. No approximation was needed. Chapter 2's model meets the
# field in two more places.
#
# **In prediction.** The mean-field equation {eq}`eq-mean-field` is {eq}`eq-conditional` with $N_i$
# replaced by its expected value. For a protein whose neighbors are all known, the two are the same.
#
# **In fitting.** To avoid $Z$, we can replace the likelihood by the product of the conditionals,
# the *pseudo-likelihood*:
#
# $$
# \mathrm{PL}(\eta) = \prod_i p(x^*_i \mid \text{the rest}) .
# $$ (eq-pseudo-likelihood)
#
# It is not the probability of anything, since each edge is used from both ends. But when every label is
# known it is, factor for factor, the likelihood {eq}`eq-likelihood` that we maximized in Chapter 2. And
# it aims at the right answer.
#
# ```{prf:theorem} Pseudo-likelihood is right on average
# :label: thm-pseudo-likelihood
#
# Let the labeling be drawn from the field with the parameters $\eta$. At that $\eta$, the gradient of each
# factor's logarithm has the mean zero.
# ```
#
# ```{prf:proof}
# By {eq}`eq-gradient`, minus the logarithm of factor $i$ has the gradient
# $(x_i - \langle x \rangle_i)\, \phi_i$, where $\phi_i = (1, C_i, N_i)^\top$ holds that protein's
# features, as in Chapter 2, and $\langle x \rangle_i$ is
# the right side of {eq}`eq-conditional`. Hold the other labels fixed. Then $\phi_i$ and
# $\langle x \rangle_i$ are constants, and $x_i$ has the mean $\langle x \rangle_i$. So the gradient has
# the mean zero whatever the other labels are, and therefore overall.
# ```
#
# Chapter 2's loss, $-\ln \mathrm{PL}$, is convex, and so is its average over labelings. That average has no slope
# at the true $\eta$, and is therefore least there. On a large network whose distant labels
# are nearly independent, the sum over the proteins is close to its average, and the fit close to the truth.
# We now have three ways to fit the eight proteins.


# %%
def pseudo_likelihood(A, x, judged):
    """Chapter 2's Newton's method, on the factors of the judged proteins."""
    features = np.column_stack([np.ones(len(x)), A.sum(axis=1), A @ x])[judged]
    eta = np.zeros(3)
    for _ in range(8):
        mean = expit(-features @ eta)
        hessian = features.T * (mean * (1 - mean)) @ features
        eta -= np.linalg.lstsq(hessian, features.T @ (x[judged] - mean))[0]
    return eta


ETAS = [r"$\eta_0$", r"$\eta_1$", r"$\eta_2$"]
eta_pl = pseudo_likelihood(A, observed, np.full(n, True))
ways = {"Exact": eta_ml, "Mean field": eta_mf, "Pseudo-likelihood": eta_pl}
ways = pd.DataFrame(ways, ETAS).T
ways["Exact loss"] = [statistics(observed) @ e + logsumexp(-phi @ e) for e in ways.to_numpy()]
claim(eta_mf[2] < 2 * eta_ml[2], "mean field more than doubles the coupling.")
claim(abs(eta_pl - eta_ml) < 0.2, "pseudo-likelihood lands close to the exact fit.")
table(
    ways,
    "tab-field-three-ways",
    caption="One labeling of the eight proteins, fitted in three ways. The last column is the true $U - F$ at each fit.",
    formats="{:.2f}",
)

# %% [markdown]
# Here pseudo-likelihood lands close to the exact fit, and mean field more than doubles the coupling
# ({numref}`tab-field-three-ways`). One small labeling only illustrates this, and we test pseudo-likelihood on a
# large network below. The paper's conclusion stands, by another road than its own:
# Chapter 2's model is a way to fit the field, but it is pseudo-likelihood and not mean field that leads to it.
#
# With the binomial model's {eq}`eq-binomial-alpha`, where $\bar x$ is the term's frequency and $p_1$
# and $p_0$ are its frequencies among the neighbors of active and inactive proteins, all three
# approaches fit into {numref}`tab-three-approaches`. Each gives a protein the log-odds
# $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$.
#
# ```{table} Three approaches to the same potential.
# :name: tab-three-approaches
#
# | | Chapter 2 | Binomial | Random field |
# | :-- | :-- | :-- | :-- |
# | $\alpha_0$ | free | $\ln \frac{1 - \bar x}{\bar x}$ | $\eta_0$ |
# | $\alpha_1$ | free | $\ln \frac{1 - p_0}{1 - p_1}$ | $G_0 + P$ |
# | $\alpha_2$ | free | $\ln \frac{p_0 (1 - p_1)}{p_1 (1 - p_0)}$ | $-(G_0 + G_1 + 2P)$ |
# | Fitted by | the moment equations | counting | pseudo-likelihood: the same equations |
# | Unknown neighbors | left out | left out | add 1 to $C$ and $m_j$ to $N$ |
# ```
#
# ### Drawing a labeling from the field
#
# To test the table we need a labeling that really comes from a field. Equation {eq}`eq-conditional`
# supplies one: visit the proteins in turn, and redraw each label from its conditional. If $x$ is
# distributed as $p$ before such a step, it still is afterward, because the rest keeps its distribution and
# $x_i$ is drawn correctly given the rest. As every labeling can be reached from every other, the chain of
# labelings forgets its start in the long run. This is *Gibbs sampling*. It also estimates the marginals: we
# count how often each protein is active along the chain.
#
# The library's `chain` is the same loop, compiled, with two refinements to the count. It leaves out the first
# tenth of the sweeps, which still remember the start. And in place of each label it adds up the probability
# with which that label was drawn, which has the same mean and less noise.

# %%
SWEEPS = 10_000

h = eta[0] + eta[1] * C
rng, x, times_active = np.random.default_rng(SEED), np.zeros(n, dtype=bool), np.zeros(n)
for _ in range(SWEEPS):
    for i in range(n):
        x[i] = rng.random() < expit(-(h[i] + eta[2] * A[i] @ x))
    times_active += x
print("Sampled:", (times_active / SWEEPS).round(3))
print("Exact:  ", marginals.round(3))
claim(abs(times_active / SWEEPS - marginals) < 0.03, "the sampler agrees with the enumeration.")

claim(abs(field.gibbs(10_000, SEED).marginals - marginals) < 0.03, "so does the library's sampler.")

twin = np.zeros(n, dtype=bool)
chain(network.binary, h, eta[2], twin, SWEEPS, np.random.default_rng(SEED))
agree("The last labeling, by hand and by the library", x, twin)

# %% [markdown]
# The sampler agrees with the enumeration. Now we plant a field on a random network of 20,000 proteins,
# with eight neighbors each on average. We draw one labeling, and hand it to the models of Chapters 2 and 3.

# %%
PLANTED = np.array([1.0, 0.25, -0.8])


def plant_and_fit(network, eta, rng):
    """Return a labeling drawn from the field, as annotations, and a table of two fits to it."""
    x = np.zeros(len(network), dtype=bool)
    chain(network.binary, eta[0] + eta[1] * network.degrees.to_numpy(), eta[2], x, 100, rng)
    # The second column tells the models that the inactive proteins are known too.
    drawn = pd.DataFrame({"term": x, "other": ~x}, network.proteins)
    fitted, counted = (
        model.fit(network, drawn).alpha_.loc["term"].to_numpy()
        for model in (LogisticPotential(), BinomialNeighborhood())
    )
    claim(abs(fitted - eta) < 0.2, "pseudo-likelihood lands near the truth.")
    claim(abs(np.array([fitted[2], counted[2]]) - eta[2]) < 0.1, "both fits find the coupling.")
    claim(abs(counted - eta)[:2] > 2 * abs(fitted - eta)[:2], "counting misses η0 and η1.")
    fits = {"Planted": eta, "Pseudo-likelihood": fitted, "Binomial": counted}
    return drawn, pd.DataFrame(fits, ETAS).T


large = Network.from_edges(pd.DataFrame(rng.integers(20_000, size=(80_000, 2)).astype(str)))
drawn, fits = plant_and_fit(large, PLANTED, rng)
links, degrees, sample = large.binary, large.degrees.to_numpy(), drawn["term"].to_numpy()
claim(
    np.corrcoef(sample, degrees)[0, 1] < -0.05,
    "proteins with more neighbors are less often active.",
)
table(
    fits,
    "tab-three-fits",
    caption="Two fits to one labeling drawn from a field, with every label known.",
    formats="{:.2f}",
)

# %% [markdown]
# Pseudo-likelihood lands near the truth ({numref}`tab-three-fits`). The binomial model finds the coupling
# too, because a random network has almost no triangles, so that a protein's neighbors are nearly
# independent, as that model assumes. It misses $\eta_0$ and $\eta_1$, because it also assumes that the
# degree says nothing about the label, and in this field proteins with more neighbors are less often active.
# The three approaches share one form, but need not agree on the numbers.

# %% tags=["hide-cell"]
sparser = Network.from_networkx(nx.gnm_random_graph(5000, 10_000, seed=SEED))
second, fits = plant_and_fit(sparser, np.array([1.0, 0.3, -1.0]), np.random.default_rng(SEED))
claim(np.corrcoef(second["term"], sparser.degrees)[0, 1] > 0.05, "here hubs are more often active.")
table(fits, formats="{:.2f}")

# %% [markdown]
# :::{dropdown} The same holds where hubs are more often active
# The folded cell above plants another field, on 5,000 proteins with four neighbors each on average. There, proteins with more neighbors are *more* often active. Again both fits find the coupling, and the binomial model misses the other two parameters.
# :::

# %% tags=["hide-input"]
toy = "toy and generated networks"
verdict(
    "best2004",
    "Gains and penalties as η1 and η2",
    theirs="η1 = G0 + P and η2 = −G0 − G1 − 2P",
    ours="confirmed symbolically, up to the constant −G0 times the number of edges",
    data=toy,
    outcome="reproduced",
    about="algebra",
    evidence="sec-field-energy",
)
verdict(
    "best2004",
    "Maximum likelihood and the free energy",
    theirs="−ln Z is the mean energy minus the entropy, and fitting minimizes U − F",
    ours=f"both sides are {F:.3f} by enumeration, and the minimum solves the moment equations",
    data=toy,
    outcome="reproduced",
    about="algebra",
    evidence="tab-field-moments",
)
verdict(
    "best2004",
    "The three approaches are versions of each other",
    theirs="under mean field, the field's equations are very similar to those of maximum likelihood",
    ours=f"all share the linear potential, and the equations differ only in expected against observed neighbors; the fits need not agree (couplings of {eta_mf[2]:.2f} and {eta_pl[2]:.2f} on the toy)",
    data=toy,
    outcome="reproduced",
    about="algebra",
    evidence="sec-mean-field-fit",
)
verdict(
    "best2004",
    "Mean field ignores neighbors of neighbors",
    theirs="it no longer takes neighbors of neighbors into account",
    ours=f"true of one update, but at the fixed point a label two steps away moves a marginal by {influence.at['D', 'Fixed point']:.2f} (exactly: {influence.at['D', 'Exact']:.2f})",
    data=toy,
    outcome="partly",
    about="algebra",
    evidence="tab-field-influence",
)

# %% [markdown]
# (sec-missing-labels)=
# ## When labels are missing
#
# So far we have seen every label, and then there is nothing to predict. Now let $x^*$ hold only the known
# labels, and let $y$ run over the labelings of the unknown proteins. Which proteins are unknown, we
# assume, has nothing to do with their labels.
#
# The quick way is to delete the unknown proteins and fit what remains, as Chapter 2 did. But a deleted
# neighbor still acted on the label that we see. It added $\eta_1$ to the cost of being active, and $\eta_2$
# more if it was active itself. The fit can only charge that to $\eta_0$, so deleting is biased.
#
# ### A difference of two free energies
#
# The right way is to sum over what we do not know:
#
# $$
# p(x^*) = \frac{1}{Z} \sum_y e^{-U(x^*, y)} .
# $$
#
# The sum is the partition sum of the clamped field. Call its free energy $F^*$, so that the sum is
# $e^{-F^*}$, just as $Z = e^{-F}$. The loss is then
#
# $$
# -\ln p(x^*) = F^* - F .
# $$ (eq-two-free-energies)
#
# If nothing is missing, the sum has one term, $F^* = U(x^*)$, and we are back at {eq}`eq-u-minus-f`. The
# gradient of any free energy is the average of $\phi$ in its own field. So with $\langle \cdot \rangle^*$
# for an average in the clamped one, the gradient is zero when
#
# $$
# \langle \phi \rangle = \langle \phi \rangle^* .
# $$ (eq-clamped-moments)
#
# The field must expect the same statistics whether or not we show it the known labels. Both sides now
# depend on $\eta$. The Hessian is the difference of two covariance matrices, so the loss need not be convex.
#
# ### Expectation and maximization
#
# {prf:ref}`thm-variational-bound` holds for the clamped field too. For any distribution $q$ over $y$,
# with the entropy $S[q]$ and the averages $\langle \cdot \rangle_q$,
#
# $$
# \begin{aligned}
# &F^* - F \\
# &\quad \le \eta^\top \langle \phi \rangle_q - S[q] - F .
# \end{aligned}
# $$ (eq-em-bound)
#
# The *EM algorithm* lowers the right side in two alternating steps.
#
# 1. **Expectation.** Hold $\eta$, and choose the best $q$. By the theorem that is the clamped field,
#    $p(y \mid x^*)$, which makes the bound an equality. Compute $\langle \phi \rangle_q$.
# 2. **Maximization.** Hold $q$, and choose the best $\eta$. The entropy is now a constant, and what is left
#    is {eq}`eq-u-minus-f` with $\langle \phi \rangle_q$ in place of $\phi(x^*)$. We have solved that
#    convex problem already.
#
# After the first step the bound equals the old loss. The second step lowers the bound, and the new loss
# lies below it. So the loss can never rise. Where $\eta$ stops moving, it solves
# {eq}`eq-clamped-moments`. We try it on the eight proteins, with the labels of A and H hidden.

# %%
seen = ~network.proteins.isin(["A", "H"])
agrees = (labelings == observed)[:, seen].all(axis=1)  # the labelings of the clamped field

estimate, losses = np.zeros(3), []
for _ in range(6):
    q = softmax(-phi[agrees] @ estimate)  # expectation
    estimate = solve_moments(q @ phi[agrees])  # maximization
    losses.append(-np.log(softmax(-phi @ estimate)[agrees].sum()))
print("The loss after each round:", np.round(losses, 3))
claim(np.diff(losses) < 1e-9, "the loss never rises.")

clamped = Ising(network, estimate, known=pd.Series(observed, network.proteins)[seen])
difference = clamped.exact().free_energy - Ising(network, estimate).exact().free_energy
agree("F* - F, and -ln p", difference, losses[-1])

# %% [markdown]
# The loss falls in every round, and is still falling after six. EM never goes uphill, but it can be slow.
#
# (sec-sample-and-refit)=
# ### Sample and refit
#
# On a large network neither step can be done exactly. We could use mean field for both $F^*$ and $F$, but a
# difference of two upper bounds is no bound, and we have seen that it misjudges the coupling even when nothing
# is missing. For the second step we have something better: pseudo-likelihood. It needs a value for every
# neighbor's label, and the first step can supply one in two ways.
#
# - **Fill in the means.** Give each unknown protein its $m_j$ in the clamped mean field.
# - **Fill in a sample.** Draw the unknown labels from the clamped field, by Gibbs sampling.
#
# {prf:ref}`thm-pseudo-likelihood` tells them apart. At the true $\eta$, the known labels together with a
# *sample* of the others are a draw from the field, as good as the labeling that was hidden from us. So each
# factor's gradient still has the mean zero, and the truth is where the fit comes to rest. A table of *means*
# is no such draw. Each $m_j$ is raised a little by every known active neighbor, without the noise that a real
# label has, and the fit takes this faithful echo for a strong coupling.
#
# We fit only the factors of the known proteins. An unknown label was just drawn from its own conditional, so
# its factor merely votes for the current $\eta$. For the first fit, each unknown protein is active
# independently, at the term's frequency. Each round makes just one sweep of sampling, or one update of
# the means, and goes on from where the last round stopped. It then moves a third of the way to the new fit, which
# keeps $\eta$ from swinging, and at the end we average the later rounds.


# %%
def refit(known, fill, rounds=40):
    x = np.where(known, sample, rng.random(len(sample)) < sample[known].mean()).astype(float)
    among_unknown, from_known = links[~known][:, ~known], links[~known] @ (x * known)
    path = [pseudo_likelihood(links, x, known)]
    for _ in range(rounds):
        eta, y = path[-1], x[~known]
        h = eta[0] + eta[1] * degrees[~known] + eta[2] * from_known  # the clamped field
        if fill == "sample":
            y = y.astype(bool)
            chain(among_unknown, h, eta[2], y, 1, rng)
        else:
            y = expit(-(h + eta[2] * (among_unknown @ y)))
        x[~known] = y
        path.append(eta + (pseudo_likelihood(links, x, known) - eta) / 3)
    return np.mean(path[rounds // 2 :], axis=0)


SHARES = [0.5, 0.25]  # of the labels that are known

luck, rows = rng.random(len(large)), {}
for share in SHARES:
    known = luck < share
    for name, estimate in {
        "Delete": LogisticPotential().fit(large, drawn[known]).alpha_.loc["term"],
        "Fill in means": refit(known, "means"),
        "Sample": refit(known, "sample"),
        "Sample, library": MarkovRandomField(refits=40, seed=SEED)
        .fit(large, drawn[known])
        .eta_.loc["term"],
    }.items():
        rows[f"{share:.0%}", name] = np.array(estimate)

# %% tags=["hide-input"]
missing = pd.DataFrame(rows, ETAS).T.rename_axis(["Known", "Fit"])
errors = (missing - PLANTED).swaplevel()
worst = errors.loc[["Sample", "Sample, library"]].abs().max(axis=None)
claim(errors.loc["Delete"].iloc[:, 0] > 0.3, "deleting raises η0.")
claim(errors.loc["Fill in means"].iloc[:, 2] < -0.3, "filling in means overstates the coupling.")
claim(worst < 0.3, "sampling recovers every parameter.")
table(
    missing,
    "tab-field-missing",
    caption=f"The labeling of the {len(large):,} proteins, with labels hidden at random. The planted parameters are {', '.join(f'{value:g}' for value in PLANTED)}.",
    formats="{:.2f}",
)

# %% [markdown]
# Deleting inflates $\eta_0$, and the more labels are missing, the more so ({numref}`tab-field-missing`).
# Filling in the means repairs that and spoils the other two. Sampling recovers every parameter to within
# {eval}`f"{worst:.2f}"`, even from a quarter of the labels.

# %% [markdown] tags=["question"]
# **Quick question.** Why not fill in each unknown protein's *most probable* label, and refit?
#
# 1. For a rare term that makes nearly all of them inactive, which is not how the field's labelings look.
# 2. It would work as well as sampling, and without the noise.
# 3. Pseudo-likelihood cannot take labels of 0 and 1.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The proof needs a draw from the field. The most probable labels are too clean, and bias the fit as the means do.
# 2. **No.** The noise is the point: the true hidden labels are noisy too.
# 3. **No.** Those are just what it takes.
#
# </details>

# %% [markdown]
# ## Belief propagation (optional)
#
# Mean field has an *echo*. Protein $i$ raises its neighbor's $m_j$, and then takes the raised $m_j$ as
# evidence about itself. *Belief propagation* removes the echo: $j$ tells $i$ only what it has heard
# from the others. That makes it exact on a network without cycles. The rest of the chapter needs no more
# than this, so on a first reading you may skip to the next section.
#
# Suppose that the network is a *tree*: it is connected and has no cycle.
# Cutting the edge between $i$ and $j$ splits off a branch that
# contains $j$. Let $\ell_{j \to i}$ be the log-odds of $x_j = 1$ in that branch alone, where each protein
# keeps its $h$. Now restore the edge, and sum over all labelings of the branch. If $x_i = 0$, the edge costs nothing, and the sum is
# proportional to $1 + e^{\ell_{j \to i}}$. If $x_i = 1$, the labelings with $x_j = 1$ cost $\eta_2$
# more, which makes it $1 + e^{\ell_{j \to i} - \eta_2}$. So the branch adds the log of the ratio, the
# *message* $\mu_{j \to i}$, to the log-odds of $i$. The branches that meet at a protein share nothing
# else, so their messages add up:
#
# $$
# \begin{aligned}
# \mu_{j \to i} &= \ln \frac{1 + e^{\ell_{j \to i} - \eta_2}}{1 + e^{\ell_{j \to i}}}, \\
# \ell_{j \to i} &= -h_j + \sum_{k \ne i} A_{jk}\, \mu_{k \to j} .
# \end{aligned}
# $$ (eq-message)
#
# The marginal of $i$ is $\sigma(-h_i + \sum_j A_{ij} \mu_{j \to i})$. For a small coupling the message
# is about $-\eta_2\, \sigma(\ell_{j \to i})$: the mean-field term, without the echo.
#
# The messages also give the free energy. The two sides of an edge meet only in that edge, so the joint
# distribution of its ends, their *pair marginal*, is
#
# $$
# \begin{aligned}
# p(x_i, x_j) \propto \exp( & \ell_{i \to j}\, x_i + \ell_{j \to i}\, x_j \\
# & - \eta_2\, x_i x_j ) .
# \end{aligned}
# $$
#
# That is enough for the mean energy, which involves only proteins and edges. For the entropy we need the
# whole of $p(x)$. Take the smallest case, a path of three proteins. Once $x_2$ is given, $x_3$ does not depend
# on $x_1$, so
#
# $$
# \begin{aligned}
# p(x) &= p(x_1)\, p(x_2 \mid x_1)\, p(x_3 \mid x_2) \\
# &= \frac{p(x_1, x_2)\, p(x_2, x_3)}{p(x_2)} .
# \end{aligned}
# $$
#
# Any tree can be drawn outward in the same way. Start with $p(x_i)$ for some first protein. Each edge that
# leads outward, from $i$ to $j$, brings the factor $p(x_i, x_j) / p(x_i)$. A protein is reached by one of
# its edges and left by the other $C_i - 1$, so its marginal stands that often in the denominator. The first
# protein is left by all $C_i$, but one of these cancels the starting factor. Thus
#
# $$
# p(x) = \frac{\prod_{\{i,j\} \in E} p(x_i, x_j)}{\prod_i p(x_i)^{C_i - 1}} .
# $$
#
# Take $-\ln$ and average. Each factor above the line gives the entropy $S_{ij}$ of a pair, and each below it
# takes away the entropy $S_i$ of a protein. The free energy $\langle U \rangle - S$ is then
#
# $$
# \begin{aligned}
# F_{\text{Bethe}} = {} & \langle U \rangle - \sum_{\{i,j\} \in E} S_{ij} \\
# & + \sum_i (C_i - 1)\, S_i .
# \end{aligned}
# $$ (eq-bethe)
#
# On a network with cycles we iterate {eq}`eq-message` all the same, and call this expression the
# *Bethe free energy*. It is then an approximation and, unlike $F[q]$, not a guaranteed bound. Nor
# need the iteration converge. Against oscillation the library *damps* it: each message moves only part of the
# way to its new value, which changes no fixed point.

# %%
mu = np.zeros((n, n))  # mu[j, i] is the message from j to i
for _ in range(100):
    log_odds = mu.sum(axis=0) - h
    ell = log_odds[:, None] - mu.T  # all that j has heard, less what came from i
    mu = A * (np.logaddexp(0, ell - eta[2]) - np.logaddexp(0, ell))
beliefs = expit(log_odds)

bethe = h @ beliefs + (C - 1) @ (entr(beliefs) + entr(1 - beliefs))
for i, j in network.ends:
    pair = softmax([0, ell[i, j], ell[j, i], ell[i, j] + ell[j, i] - eta[2]])  # 00, 10, 01, 11
    bethe += eta[2] * pair[3] - entr(pair).sum()

library = field.belief_propagation()
print(f"The Bethe free energy: {bethe:.6f} by hand, {library.free_energy:.6f} by the library")
claim(abs(library.marginals - beliefs) < 1e-6, "the library finds the same marginals.")
claim(np.isclose(library.free_energy, bethe), "the library finds the same Bethe free energy.")
errors = [np.abs(estimate - marginals).max() for estimate in (m, beliefs)]
claim([errors[1] < errors[0] / 3, abs(bethe - F) < divergence / 3], "both errors fall steeply.")

# %% [markdown]
# Although our example has triangles, the largest error in a marginal falls from
# {eval}`f"{errors[0]:.3f}"` with mean field to {eval}`f"{errors[1]:.3f}"`. The error in the
# free energy falls from {eval}`f"{divergence:.3f}"` to {eval}`f"{abs(bethe - F):.3f}"`.
#
# ## Where mean field fails
#
# Let every edge whose ends agree earn the same gain $g$: $G_0 = G_1 = g$ and $P = 0$. By
# {eq}`eq-etas`, $\eta_1 = g$ and $\eta_2 = -2g$. A small $\eta_0 = 0.1$ tips the balance toward
# inactive. We turn $g$ up on two networks of 15 proteins: a binary tree, and a *clique*, in which every
# protein is joined to every other. A clique is the usual picture of a protein complex. On each we run
# all four methods of `Ising`.

# %%
TILT = 0.1

# %% tags=["hide-input"]
shapes = {
    "Tree": (Network.from_networkx(nx.balanced_tree(2, 3)), np.linspace(0, 2.4, 25)),
    "Clique": (Network.from_networkx(nx.complete_graph(15)), np.linspace(0, 0.48, 25)),
}
rows = []
for shape, (graph, couplings) in shapes.items():
    for g in couplings:
        model = Ising(graph, (TILT, g, -2 * g))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            sampled = model.gibbs(sweeps=10_000, seed=SEED)
        exact = model.exact()
        for method, found in {
            "exact": exact,
            "mean field": model.mean_field(),
            "belief propagation": model.belief_propagation(),
            "Gibbs": sampled,
        }.items():
            excess = found.free_energy - exact.free_energy
            rows.append((shape, method, g, found.marginals.mean(), excess, found.converged))
runs = pd.DataFrame(rows, columns=["shape", "method", "g", "active", "excess", "converged"])

fig, axes = plt.subplots(2, 2, figsize=(6.4, 4.8), sharex="col", sharey="row")
look = dict.fromkeys(["hue", "style", "size"], "method")
look |= {"palette": ["black", RED, BLUE], "sizes": [1.1, 1.8, 3], "errorbar": None}
for (top, bottom), (shape, run) in zip(axes.T, runs.groupby("shape", sort=False), strict=True):
    for ax, y in ((top, "active"), (bottom, "excess")):
        sns.lineplot(run.query("method != 'Gibbs'"), x="g", y=y, ax=ax, **look).legend().remove()
    for converged, marker, label in ((True, "o", "Gibbs"), (False, "x", "Gibbs, not converged")):
        dots = run[(run["method"] == "Gibbs") & (run["converged"] == converged)]
        top.plot(dots["g"], dots["active"], marker, color=GREEN, mfc="none", label=label)
    top.set(title=shape, ylabel="Mean marginal")
    bottom.set(xlabel="Gain $g$", ylabel="Error in the free energy")
fig.legend(*axes[0, 1].get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    fig,
    "fig-field-failure",
    caption="The four methods as the coupling grows. Gibbs sampling took 10,000 sweeps, and gives no free energy.",
    alt="On the tree, belief propagation and Gibbs follow the exact marginal while mean field drops far below it. On the clique, both mean field and belief propagation drop to zero, and Gibbs stops converging.",
)

# %% tags=["hide-cell"]
runs = runs.set_index(["shape", "method"]).sort_index(kind="stable")
last = runs.groupby(level=[0, 1]).last()
error_on_tree = runs.loc["Tree", "belief propagation"]["excess"]
agree("The Bethe free energy on a tree, less the exact one", error_on_tree, 0, tolerance=1e-8)
assert runs.xs("mean field", level=1)["excess"].min() > -1e-12  # the variational bound
claim(runs.loc["Tree"]["converged"], "every method converges on the tree.")
claim(runs.drop("Gibbs", level=1)["converged"], "on the clique, all but Gibbs sampling converge.")
claim(
    not last.at[("Clique", "Gibbs"), "converged"], "Gibbs sampling stops converging on the clique."
)
share_of_truth = last["active"].unstack().div(last.xs("exact", level=1)["active"], axis=0)
claim(share_of_truth["mean field"] < 0.2, "mean field plunges.")
claim(
    share_of_truth.at["Clique", "belief propagation"] < 0.2,
    "belief propagation fails on the clique.",
)
for shape in shapes:
    weak = runs.loc[shape].groupby("method")["active"].nth(2)
    claim(np.ptp(weak) < 0.02, "at weak coupling all methods agree.")
gibbs, truth = runs.loc["Clique", "Gibbs"], runs.loc["Clique", "exact"]
strays = np.abs(gibbs["active"].to_numpy() - truth["active"].to_numpy())
claim(strays[gibbs["converged"]].max() > 0.03, "chains that agree can still stray from the truth.")
claim(abs(gibbs["active"].iloc[-1] - 0.5) < 0.01, "two stuck chains average one half.")
one_well = np.log(1 + np.exp(-15 * TILT))
claim(
    abs(last.at[("Clique", "mean field"), "excess"] - one_well) < 0.01,
    "mean field forgets one well.",
)

# %% [markdown]
# At weak coupling all methods agree ({numref}`fig-field-failure`). Then mean field plunges, as
# the echo magnifies the small tilt toward inactive. At the
# right edge it gives the clique's proteins a probability of
# {eval}`f"{last.at[('Clique', 'mean field'), 'active']:.3f}"`, where the truth is
# {eval}`f"{last.at[('Clique', 'exact'), 'active']:.3f}"`. Belief propagation is exact on the tree. On
# the clique it fails as mean field does, because the echo now returns around the triangles.
#
# We can see what goes wrong. In a clique each protein has $C = n - 1$ neighbors, and by symmetry we may give
# all the same $m$. Each has $h = \eta_0 + gC$, and there are $C/2$ edges per protein, each costing
# $-2g m^2$. So {eq}`eq-mean-field-energy`, divided by $n$, becomes
#
# $$
# \begin{aligned}
# \frac{F[q]}{n} = {} & \eta_0\, m + g\, C\, m (1 - m) \\
# & - S(m) .
# \end{aligned}
# $$ (eq-two-wells)
#
# The middle term is a hill that punishes disagreement. The last is a bowl that rewards uncertainty.
# The second derivative $-2gC + 1 / (m (1 - m))$ is least at $m = 1/2$, where it is $4 - 2gC$. Once
# $gC > 2$, the hill pushes through the bottom of the bowl, and unless $\eta_0$ is large the curve soon
# has two local minima, or *wells*. Move the slider in {numref}`fig-two-wells` to watch it happen.

# %% tags=["hide-input"]
size = 15
grid, k = np.linspace(0, 1, 401), np.arange(size + 1)


def free_energy_curve(m, gC):
    return TILT * m + gC * m * (1 - m) - entr(m) - entr(1 - m)


def draw_wells(gC):
    g = gC / (size - 1)
    model = Ising(shapes["Clique"][0], (TILT, g, -2 * g))
    solutions = np.array([model.mean_field(start=start).marginals.mean() for start in (0, 1)])
    exact = softmax(np.log(comb(size, k)) - TILT * k - g * k * (size - k))
    assert np.isclose(exact @ k / size, model.exact().marginals.mean())
    assert np.isclose(
        size * free_energy_curve(solutions[0], gC), model.mean_field(start=0).free_energy
    )
    claim((np.ptp(solutions) > 0.1) == (gC >= 2.5), "a second well appears soon after gC = 2.")
    independent = comb(size, k) * solutions[0] ** k * (1 - solutions[0]) ** (size - k)

    fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 2.9))
    lowest = free_energy_curve(solutions[0], gC)
    left.plot(grid, free_energy_curve(grid, gC) - lowest, color=RED)
    left.plot(solutions, free_energy_curve(solutions, gC) - lowest, "o", color=RED, markersize=7)
    left.set(
        xlabel="Trial marginal $m$",
        ylabel="$F[q] / n$ above its minimum",
        ylim=(-0.04, 0.76),
        title=f"$gC$ = {gC:g}",
    )
    right.bar(k, exact, color=GRAY, label="exact")
    right.plot(
        k, independent, "s--", color=RED, linewidth=1, markersize=4, label="mean field, lower well"
    )
    right.set(
        xlabel="Active proteins", ylabel="Probability", ylim=(0, 0.8), xticks=k[::3], title=" "
    )
    right.legend()
    return fig


slider(
    draw_wells,
    [0, 0.5, 1, 1.5, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.25, 3.5, 4],
    "fig-two-wells",
    label="Gain times degree, gC",
    caption="A clique of 15 proteins. Left: the mean-field free energy, with dots at its minima. Right: the distribution of the number of active proteins, exactly and by mean field.",
    alt="As the gain grows, the free-energy curve changes from one well to two. The exact distribution gets two peaks, and mean field covers only one.",
    start=9,
)

# %% [markdown]
# At strong coupling the true distribution says that the complex is all inactive or all active, and
# that it is not sure which. Independent labels cannot say that. A compromise, with $m$ near the true
# marginal, would put its weight on mixed labelings, which $p$ all but rules out and which
# $\mathrm{KL}(q \,\|\, p)$ therefore punishes. So mean field picks one well and is certain of it,
# and which well it picks depends on where it starts. In a very large clique the true distribution splits
# as abruptly, and physicists speak of a *phase transition*.
#
# On the clique, the free energy hardly shows the mistake. The two pure labelings have the weights 1 and
# $e^{-n \eta_0}$, so at strong coupling, forgetting the second raises $F$ by only $\ln(1 + e^{-n \eta_0})$, here
# {eval}`f"{one_well:.2f}"`. A tight bound does not mean accurate marginals.
#
# Gibbs sampling is right in the long run, but to change wells it must climb the hill one protein at a
# time, and the wait grows exponentially with the hill's height. `Ising.gibbs` starts one chain all inactive and
# one all active, and warns if they still disagree at the end. Those are the crosses in
# {numref}`fig-field-failure`. Most lie at one half, the average of two chains that never left their
# wells. Agreement is no guarantee: around the first cross, the circles too stray from the
# exact curve.

# %% [markdown] tags=["question"]
# **Quick question.** Mean field gives all members of a dense complex the probability 0.001, and its free energy is within 0.2 of the exact one. How far can you trust the probabilities?
#
# 1. Fully, since the bound is tight.
# 2. Not far: start again from $m = 1$, and see whether there is a second well.
# 3. Fully, if more sweeps no longer change them.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Forgetting a well that holds a sixth of the probability costs only $\ln (6/5)$, which is less than 0.2.
# 2. **Yes.** If there is, the true marginal is a mixture of the two, and may be far from either.
# 3. **No.** That shows a fixed point, and each well has one.
#
# </details>

# %% [markdown]
# ## From the field to a predictor
#
# `MarkovRandomField`, in `ppilib/function/random_field.py`, puts the pieces together for each term. It fits $\eta$ by pseudo-likelihood, clamps
# the known proteins, and infers the marginals of the rest. With `refits=0` it deletes the unknown proteins
# for the fit, and otherwise it makes that many fits, with a sweep of sampling between them.
#
# The failure of mean field is a warning about that recipe. What counts is roughly the coupling *times the
# degree*, and
# protein networks have hubs and dense complexes. Pseudo-likelihood only ever compares the observed
# labeling with those that differ in one protein, so it cannot notice that its $\eta$ has dug a second well, in which nearly
# everything is active. Once the unknown proteins are set free, they may slide into it, and the term
# floods the network.
#
# Our remedy is to *temper* what unknown proteins tell each other. With $\bar x$ the term's frequency,
# an unknown neighbor adds to $N_i$ not $m_j$ but
#
# $$
# \bar x + \beta\, (m_j - \bar x), \qquad 0 \le \beta \le 1 .
# $$ (eq-tempered)
#
# Multiplied by $\eta_2$, that is a constant $(1 - \beta) \eta_2 \bar x$, which joins $h_i$, plus $\beta \eta_2 m_j$.
# So among the unknown proteins this is again a field, with the coupling $\beta \eta_2$. Its external field is
# the clamped one, {eq}`eq-clamped-field`, plus that constant for each unknown neighbor:
#
# $$
# h_i + (1 - \beta)\, \eta_2\, \bar x \sum_{j \text{ unknown}} A_{ij} .
# $$ (eq-tempered-field)
#
# The three approximate methods all apply. Each starts at $\bar x$, and so do both Gibbs chains, whose agreement
# therefore cannot rule out a second well. At $\beta = 0$ the unknown proteins tell each other nothing. We try
# $\beta = 1, 1/2, 1/4, 1/8$ and 0, and keep the first that does not flood. We call it a flood if the unknown
# proteins' mean marginal is more than 1.25 times the term's frequency, and more than 1.25 times what it is at
# $\beta = 0$. (The factor is our choice, made on generated and yeast networks.) Mean field is the quickest method, so it
# goes first, and the other two skip a $\beta$ at which it floods. It would be tempting to choose
# the $\beta$ that best predicts the known labels instead. But each of them has already shaped its unknown
# neighbors, and would be judged by its own echo.
#
# {cite:t}`letovsky2003` also let probabilities propagate, in their binomial model.
# `BinomialPropagation`, in `binomial.py`, follows that idea with another safeguard: it starts each $m_j$ at $\bar x$, applies {eq}`eq-mean-field` with
# the binomial $\alpha$ to all unknown proteins at once, and stops after two rounds. Here are all of them on a
# generated network in which half the labels are hidden. Each half is predicted from the other, and
# *top-1 accuracy* is the share of the proteins that have their highest-scoring term. The sum of a protein's probabilities over all
# terms is the number of terms that a model expects it to have.

# %%
planted = make_function_network(3000, 10, mean_degree=12, seed=SEED)
predictors = {
    "Maximum likelihood (Chapter 2)": LogisticPotential(),
    "Binomial (Chapter 3)": BinomialNeighborhood(),
    "Binomial, two rounds": BinomialPropagation(),
    "Field, untempered": MarkovRandomField(temper=False),
    "Field, tempered": MarkovRandomField(),
    "The same, belief propagation": MarkovRandomField("belief_propagation"),
    "Field, refitted, untempered": MarkovRandomField(refits=20, temper=False, seed=SEED),
}
results = {
    name: model.cross_validate(*planted, folds=2, seed=SEED) for name, model in predictors.items()
}
summary = pd.DataFrame(
    [(f"{r.estimate:.1%}", expit(r.scores).sum(axis=1).mean()) for r in results.values()],
    list(results),
    ["Top-1 accuracy (95% interval)", "Terms expected"],
)
true_terms = planted[1].sum(axis=1).mean()

# %% tags=["hide-input"]
table(
    summary,
    "tab-field-predictors",
    caption=f"Two-fold cross-validation on a generated network. A protein has {true_terms:.2f} terms on average.",
    formats="{:.2f}",
)
plain, binomial, two_rounds, untempered, *guarded = results.values()
best_without = max(r.interval[1] for r in (plain, binomial))
claim([r.interval[0] > best_without for r in (two_rounds, *guarded)], "listening pays.")
claim(
    [untempered.accuracy < plain.accuracy, summary.iloc[3, 1] > 1.5 * true_terms],
    "the untempered field floods.",
)
claim(summary.iloc[-1, 1] < 1.2 * true_terms, "the refitted field does not flood.")

# %% [markdown]
# The untempered field floods: it expects far too many terms, and does worse than the model that ignores
# unknown neighbors ({numref}`tab-field-predictors`). With either safeguard, listening to them pays.
#
# The refitted field needs no safeguard here. If its $\eta$ starts a flood, the next sample surrounds known
# inactive proteins with active neighbors, and the next fit weakens the coupling. But this network has no complexes.
# On the yeast network of 2019, a few refitted terms still flood, and even with tempering the refitted field
# predicts worse than the one that deletes. Real labels do not come from a field, and deleting has the merit of
# fitting the question that we then ask: what do the *known* neighbors say? {numref}`tab-learned-refits` in
# {ref}`Chapter 17 <chapter-17>` has the evidence. So the library's default is to delete and temper. Ask for
# `refits` when you want the parameters themselves.
# {ref}`Chapter 6 <chapter-6>` sets the field beside the other models in yeast.
#
# ## Things to try
#
# - Set `eta` to `[0.4, 1.5, -3]`, a strong coupling. Watch the gap in {numref}`fig-mean-field-descent`, and the
#   marginals. Then start the descent from 0.3 in place of 0.7: is it the same fixed point?
# - Set `SHARES` to `[0.9, 0.1]`. Watch the bias of deleting in {numref}`tab-field-missing`, and how far
#   even sampling strays when few known proteins have a known neighbor.
# - Set `TILT` to 0, so that both wells are equally deep and every exact marginal is one half. See what mean
#   field makes of that in {numref}`fig-field-failure`.
#
# ## Takeaways
#
# - Gains and penalties on edges define a distribution over whole labelings, with three parameters.
# - The free energy $F = \langle U \rangle - S = -\ln Z$ stands for all labelings at once. Maximum
#   likelihood minimizes $U - F$, and matches three expected statistics to the observed ones.
# - Any trial distribution overestimates $F$ by its divergence from the truth. The best one with
#   independent labels solves the mean-field equations.
# - With the mean field in place of $F$, the fitting equations are Chapter 2's with expected neighbors in
#   place of observed ones. Pseudo-likelihood gives Chapter 2's equations exactly, and fitted our
#   example better.
# - With missing labels the loss is a difference of two free energies. Deleting the unknown proteins biases the
#   fit, and so does filling in their means. Sampling them and refitting recovers a planted field.
# - When coupling times degree is large, the mean-field free energy has two wells.
#   Mean field, and belief
#   propagation on a network with cycles, become overconfident, and Gibbs sampling becomes slow.
#
# ## Exercises

# %% tags=["setup", "in-page"]
from itertools import product

import numpy as np

from ppilib.exercises import expect


def sigma(t):
    """The logistic function."""
    return (1 + np.tanh(t / 2)) / 2


# The adjacency matrix of a triangle with a tail.
kite = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])

# %% tags=["setup"]
from ppilib.function import Ising
from ppilib.network import Network

# %% [markdown] tags=["exercise"]
# ### Gains that change nothing
#
# *Level: basic. Time: 10 minutes.*
#
# An edge lowers a labeling's energy $U$ by the gain $G_1$ if both its ends are active and by $G_0$ if neither is. Otherwise it raises $U$ by the penalty $P$. A labeling's probability is proportional to $e^{-U}$, and depends on the three only through $\eta_1$ and $\eta_2$ of {eq}`eq-etas`. Find all changes of $(G_0, G_1, P)$ that leave those as they are, and say in words why they cannot matter. May we always assume that $P = 0$?

# %% [markdown] tags=["solution"]
# To keep $\eta_1 = G_0 + P$, a rise of $G_0$ by $t$ needs a fall of $P$ by $t$. Then
# $G_0 + G_1 + 2P$ stays the same only if $G_1$ also rises by $t$. So the changes are
# $(G_0 + t, G_1 + t, P - t)$. Each lowers the energy of every edge by $t$, whatever its labels, and a
# constant cancels from the probabilities. Taking $t = P$ removes the penalty.

# %% [markdown] tags=["exercise", "in-page"]
# ### The free energy by enumeration
#
# *Level: basic. Time: 15 minutes.*
#
# A labeling $x$ gives each protein the label $x_i = 1$ (active) or 0. The network has the edges $E$ and the adjacency matrix $A$, and $C_i$ is the degree of protein $i$. With the parameters $\eta = (\eta_0, \eta_1, \eta_2)$, the labeling has the energy {eq}`eq-ising`.
#
# Write `free_energy(A, eta)`, which returns $-\ln Z$, where $Z$ is the sum of $e^{-U(x)}$ over all labelings. `product([0, 1], repeat=n)` lists them.


# %% tags=["blank"]
def free_energy(A, eta):
    """Return -ln Z."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    free_energy(kite, (0, 0, 0)), -4 * np.log(2), "With no energy, Z simply counts the labelings."
)
expect(
    free_energy(1 - np.eye(2), (0, 0, -np.log(5))),
    -np.log(8),
    "Take two joined proteins, and list their four energies by hand.",
)
expect(
    free_energy(kite, (0.5, 0.2, -1)),
    -2.13937,
    "Does each of the three parameters have its own sum?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# x @ A @ x meets every edge twice.
def free_energy(A, eta):
    labelings = np.array(list(product([0, 1], repeat=len(A))))
    U = [eta[0] * x.sum() + eta[1] * (A @ x).sum() + eta[2] * x @ A @ x for x in labelings]
    return -np.logaddexp.reduce(-np.array(U))


# %% [markdown] tags=["solution"]
# The total degree of the active proteins is the sum of $Ax$, and the number of edges among them is $x^\top A x / 2$. `np.logaddexp.reduce` takes the logarithm of a sum of exponentials without overflow.


# %% tags=["solution"]
def free_energy(A, eta):
    labelings = np.array(list(product([0, 1], repeat=len(A))))
    U = [eta[0] * x.sum() + eta[1] * (A @ x).sum() + eta[2] * x @ A @ x / 2 for x in labelings]
    return -np.logaddexp.reduce(-np.array(U))


print(f"{free_energy(kite, (0.5, 0.2, -1)):.4f}")

# %% tags=["hidden"]
expect(
    free_energy(1 - np.eye(3), (-1, 0.5, 2)),
    -np.log(4 + 3 * np.exp(-2) + np.exp(-6)),
    "Try a triangle.",
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### One protein at a time
#
# *Level: intermediate. Time: 20 minutes.*
#
# A network has the adjacency matrix $A$, and $C_i$ is the degree of protein $i$. Mean field gives each protein a probability $m_i$ of being active, which must solve {eq}`eq-mean-field`. There $\eta = (\eta_0, \eta_1, \eta_2)$ are the field's parameters, and $\sigma(t) = 1 / (1 + e^{-t})$ is `sigma` in the code.
#
# Write `sweep(A, eta, m)`, which applies the equation to proteins $0, 1, \dots$ in turn, always with the newest values, and returns the new $m$. Then take two joined proteins with $\eta = (-4, 0, 8)$, start both at 0.9, and compare repeated sweeps with updating both at once. What goes wrong in the second case?


# %% tags=["blank"]
def sweep(A, eta, m):
    """Return the marginals after one sweep from m."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    sweep(1 - np.eye(2), (-4, 0, 8), np.array([0.9, 0.9])),
    [0.0392, 0.9756],
    "Which value of the first protein does the second one see?",
    tolerance=1e-3,
)
expect(
    sweep(kite, (0.5, 0.2, -1), np.full(4, 0.5)),
    [0.52498, 0.5312, 0.61211, 0.47804],
    "Do all three parameters appear in your update?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# All at once, from the old values.
def sweep(A, eta, m):
    return sigma(-(eta[0] + eta[1] * A.sum(axis=1) + eta[2] * A @ m))


# %% [markdown] tags=["solution"]
# The two proteins repel each other. In turn, the first switches off and the second stays on, which is
# a minimum. At once, each sees an active neighbor and switches off, then each sees an inactive one and
# switches on, forever. The proof that the free energy falls holds the other marginals fixed, so it
# does not cover simultaneous updates.


# %% tags=["solution"]
def sweep(A, eta, m):
    m = np.array(m, dtype=float)
    for i in range(len(m)):
        m[i] = sigma(-(eta[0] + eta[1] * A[i].sum() + eta[2] * A[i] @ m))
    return m


in_turn = at_once = np.array([0.9, 0.9])
for _ in range(4):
    in_turn = sweep(1 - np.eye(2), (-4, 0, 8), in_turn)
    at_once = sigma(4 - 8 * at_once[::-1])
    print("in turn", in_turn.round(3), " at once", at_once.round(3))

# %% tags=["hidden"]
expect(
    sweep(kite, (-1, 0.6, 1.5), np.array([0.1, 0.9, 0.3, 0.7])),
    [0.1192, 0.3039, 0.07694, 0.57067],
    "Try another field.",
    tolerance=1e-4,
)

# %% [markdown] tags=["exercise"]
# ### Clamping as a ratio of partition sums
#
# *Level: intermediate. Time: 15 minutes.*
#
# A field gives each labeling $x$ of a network an energy $U(x)$, and the probability {eq}`eq-boltzmann`. `Ising(network, eta).exact().free_energy` is $-\ln Z$. With the further argument `known={"A": 1}`, it is minus the logarithm of the same sum over only those labelings in which protein A has the label 1.
#
# Using free energies only, write `probability(network, eta, labels)`: the probability that the proteins in the dictionary `labels` all have the given labels.


# %% tags=["blank"]
def probability(network, eta, labels):
    """Return the joint probability of these labels."""
    return ...


# %% tags=["check", "raises-exception"]
duo = Network.from_edges([("A", "B")])
expect(
    probability(duo, (0, 0, -np.log(5)), {"A": 1}), 0.75, "The four labelings weigh 1, 1, 1 and 5."
)
expect(
    probability(duo, (0, 0, -np.log(5)), {"A": 1, "B": 1}),
    0.625,
    "The labels of two neighbors are not independent.",
)
expect(
    probability(duo, (0, 0, -np.log(5)), {"A": 0, "B": 1}), 0.125, "A given label may also be 0."
)


# %% tags=["mistake"]
# A tempting wrong answer.
# Multiplying marginals treats the proteins as independent.
def probability(network, eta, labels):
    active = Ising(network, eta).exact().marginals
    return np.prod([active[name] if x else 1 - active[name] for name, x in labels.items()])


# %% [markdown] tags=["solution"]
# The probability is the clamped sum over the full sum, $e^{F - F^*}$, where $F^*$ is the clamped free energy. Minus its logarithm is the loss that we minimize when labels are missing.


# %% tags=["solution"]
def probability(network, eta, labels):
    free, clamped = (Ising(network, eta, known=known).exact() for known in (None, labels))
    return np.exp(free.free_energy - clamped.free_energy)


print(f"{probability(Network.from_edges([('A', 'B')]), (0, 0, -np.log(5)), {'A': 1, 'B': 1}):.3f}")

# %% tags=["hidden"]
expect(
    probability(Network.from_edges([("A", "B"), ("B", "C")]), (0, 0, -np.log(2)), {"A": 1, "C": 1}),
    5 / 13,
    "Try a path of three.",
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### The tipping point of any network
#
# *Level: advanced. Time: 30 minutes.*
#
# A network has the edges $E$ and the adjacency matrix $A$, and $C_i$ is the degree of protein $i$. Mean field gives each protein a probability $m_i$ of being active, and minimizes {eq}`eq-mean-field-energy`. There $h_i = \eta_0 + \eta_1 C_i$ and $S(m) = -m \ln m - (1 - m) \ln (1 - m)$. The gradient is zero where {eq}`eq-mean-field` holds, with $\sigma(t) = 1 / (1 + e^{-t})$.
#
# Take $\eta = (0, g, -2g)$. Show that $m_i = 1/2$ is a solution on any network, and compute the Hessian there. Then write `critical_gain(A)`: the $g$ above which this solution is no longer a minimum. What does a single hub do to it?


# %% tags=["blank"]
def critical_gain(A):
    """Return the gain at which the symmetric solution becomes unstable."""
    return ...


# %% tags=["check", "raises-exception"]
expect(critical_gain(1 - np.eye(5)), 0.5, "In a clique, try moving all the marginals together.")
star = np.zeros((10, 10))
star[0, 1:] = star[1:, 0] = 1
expect(critical_gain(star), 2 / 3, "What must a Hessian be like for the point to be a minimum?")
expect(critical_gain(kite), 0.9216, "The degrees alone do not decide it.", tolerance=1e-3)


# %% tags=["mistake"]
# A tempting wrong answer.
# The clique's formula with the mean degree is right only if all degrees are equal.
def critical_gain(A):
    return 2 / A.sum(axis=1).mean()


# %% [markdown] tags=["solution"]
# At $m = 1/2$ the argument of $\sigma$ is $-g C_i + 2g C_i / 2 = 0$, and $\sigma(0) = 1/2$. The Hessian
# has $1 / (m_i (1 - m_i)) = 4$ on its diagonal and $\eta_2 A_{ij}$ elsewhere, so it is $4I - 2gA$. It
# stops being positive definite when $g$ is 2 over the largest eigenvalue of $A$. Beyond
# that the point is a saddle, although no single protein can improve on it. For a clique that
# eigenvalue is the degree. For a hub with $C$ leaves it is $\sqrt C$, and adding edges cannot lower
# it. So one large hub makes mean field tip early, however sparse the rest of the network is.


# %% tags=["solution"]
def critical_gain(A):
    return 2 / np.linalg.eigvalsh(A)[-1]


print(f"{critical_gain(kite):.4f}")

# %% tags=["hidden"]
expect(critical_gain(np.eye(4, k=1) + np.eye(4, k=-1)), 5**0.5 - 1, "Try a path of four.")

# %% [markdown] tags=["exercise"]
# ### When there is no best fit
#
# *Level: advanced. Time: 20 minutes.*
#
# A field gives a labeling $x$ the probability $e^{-U(x)} / Z$, with $U = \eta^\top \phi(x)$ and the free energy $F = -\ln Z$. The third statistic in $\phi$, whose parameter is $\eta_2$, is the number of edges between active proteins. Angle brackets are averages in the field.
#
# Suppose that the network has an edge, and that in the observed labeling $x^*$ no two active proteins are joined. Show that {eq}`eq-field-moments` has no solution. What happens to the loss {eq}`eq-u-minus-f` as $\eta_2$ grows, and what is the counterpart in logistic regression?

# %% [markdown] tags=["solution"]
# The third statistic is 0 in the data and never negative. For any finite $\eta$, every labeling has a
# positive probability, including those with an active edge, so the expected statistic is above 0. The
# derivative of $U - F$ in $\eta_2$ is the observed minus the expected statistic, which is always
# negative: the loss falls forever as $\eta_2$ grows. This is separation. It is common for rare terms,
# and a small penalty on the parameters cures it here too.

# %% [markdown]
# ## Further reading
#
# The field for protein function is that of {cite:t}`deng2003`, and the free-energy argument is Section 2.2 of {cite:t}`best2004`. Pseudo-likelihood is due to {cite:t}`besag1975`, and {cite:t}`neal1998` present EM as the descent of a free energy. {cite:t}`kourmpetis2010` estimate the field's parameters together with the unknown labels, by sampling both. {cite:t}`yedidia2005` connect belief propagation with the Bethe free energy. {ref}`Chapter 17 <chapter-17>` turns mean field into a neural network.
#
# ## References
