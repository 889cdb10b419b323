# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-3)=
# # From binomial counts to a potential
#
# In {ref}`Chapter 2 <chapter-2>` we assumed that the potential is linear in $C$ and $N$, for no better reason than that lines are simple. We then needed an iterative search to fit it. {cite:t}`letovsky2003` start from the other end. They ask what the neighbors of an active protein look like, what the neighbors of an inactive one look like, and which of the two a given neighborhood resembles more. Their model is fitted by counting, with no search at all.
#
# {cite:t}`best2004` noticed that the two models have exactly the same form. So we have two recipes for the same three parameters. When do they give the same numbers, and which should we believe when they do not?
#
# **You need** Bayes' rule, the binomial distribution, and the potential and moment equations of {ref}`Chapter 2 <chapter-2>`. The chapter uses no downloaded data.
#
# **You will be able to**
#
# - derive the binomial neighborhood model, and rewrite it as a linear potential;
# - fit it from three frequencies;
# - state when counting agrees with maximum likelihood;
# - predict how counting fails when neighbors come in clusters.

# %%
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import sympy as sp
from scipy.special import expit, xlogy
from scipy.stats import betabinom, binom
from sklearn.linear_model import LogisticRegression

from ppilib import Network
from ppilib.function import BinomialNeighborhood, LogisticPotential, neighbor_counts
from ppilib.plots import (
    BLUE,
    GRAY,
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
ALPHAS = [r"$\alpha_0$", r"$\alpha_1$", r"$\alpha_2$"]

# %% [markdown]
# ## A story about neighbors
#
# As before, we fix one term. A protein is active ($x = 1$) if it has the term and inactive ($x = 0$) if not, and $N$ of its $C$ known neighbors are active. The model is a story about how such a neighborhood comes to be, and the story makes two assumptions.
#
# 1. **Degree says nothing.** A protein is active with probability $\bar x$, however many neighbors it has: $p(x = 1 \mid C) = \bar x$.
# 2. **Neighbors are independent.** Given the protein's own label, each neighbor is active by a separate toss of one coin. The coin comes up active with probability $p_1$ if the protein is active, and $p_0$ if it is not.
#
# The local enrichment that we measured in {ref}`Chapter 1 <chapter-1>` is the statement that $p_1 > p_0$.
#
# The three numbers are not all free. An edge between an active and an inactive protein can be counted from either end. If degree says nothing, the active proteins hold a share $\bar x$ of all ends of edges, and $1 - p_1$ of those lead to an inactive protein. From the other side, the share is $(1 - \bar x) \, p_0$. So in a network that obeys the first assumption,
#
# $$
# \bar x \, (1 - p_1) = (1 - \bar x) \, p_0 .
# $$ (eq-binomial-balance)
#
# The derivation below does not use this, and the fit does not impose it. But the networks that we generate must obey it, and where real frequencies break it, degree does say something.
#
# By the second assumption, any particular arrangement of $N$ active and $C - N$ inactive neighbors has probability $p_x^N (1 - p_x)^{C - N}$, where $p_x$ is $p_1$ or $p_0$ according to the label. There are $\binom{C}{N}$ such arrangements, so $N$ is binomial:
#
# $$
# \begin{aligned}
# &p(N \mid C, x) \\
# &\quad = \binom{C}{N} \, p_x^{N} \, (1 - p_x)^{C - N} .
# \end{aligned}
# $$ (eq-binomial-neighbors)
#
# ## Turning the story around
#
# The story runs from the label to the neighbors. We see the neighbors and want the label, and Bayes' rule reverses the direction:
#
# $$
# \begin{aligned}
# &p(x \mid C, N) \\
# &\quad = \frac{p(N \mid C, x) \; p(x \mid C)}{p(N \mid C)} .
# \end{aligned}
# $$ (eq-binomial-bayes)
#
# The denominator is the sum of the numerator over both labels. We never need to compute it, because it cancels from the odds. So does the binomial coefficient, which is the same for both labels. Following the paper, call the odds $\lambda$:
#
# $$
# \begin{aligned}
# \lambda &= \frac{p(x = 1 \mid C, N)}{p(x = 0 \mid C, N)} \\
# &= \frac{\bar x \; p_1^N (1 - p_1)^{C - N}}{(1 - \bar x) \, p_0^N (1 - p_0)^{C - N}} .
# \end{aligned}
# $$ (eq-binomial-odds)
#
# The two probabilities add up to 1, so the protein is active with probability $\lambda / (1 + \lambda)$.
#
# Read {eq}`eq-binomial-odds` as a hearing of witnesses. We start from the prior odds $\bar x / (1 - \bar x)$. Each active neighbor multiplies them by $p_1 / p_0$, which is more than 1. Each inactive neighbor multiplies them by $(1 - p_1) / (1 - p_0)$, which is less than 1. For a rare term, say $p_0 = 0.02$ and $p_1 = 0.3$, these factors are 15 and about 0.71. An active neighbor is a surprise and counts for much. An inactive one is what we expected under either label, and counts for little. That is the asymmetry that we saw in the glyph plot.

# %% [markdown] tags=["question"]
# **Quick question.** A term has $p_0 = 0.02$ and $p_1 = 0.3$. One of a protein's four known neighbors has it. Are the protein's odds above or below the prior odds?
#
# 1. Below, since three witnesses of four speak against the term.
# 2. That depends on the term's frequency.
# 3. Above.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The witnesses do not weigh the same. An inactive neighbor is unsurprising under either label.
# 2. **No.** The frequency sets the prior odds, but not the factor that multiplies them.
# 3. **Yes.** The factor is $15 \cdot 0.71^3$, which is more than 5.
#
# </details>

# %% [markdown]
# ## The same potential again
#
# In {ref}`Chapter 2 <chapter-2>` the odds were $e^{-u}$, with $u = \alpha_0 + \alpha_1 C + \alpha_2 N$. The odds {eq}`eq-binomial-odds` look different, but they are not.
#
# ```{prf:theorem} The binomial model is a linear potential
# :label: thm-binomial-potential
#
# Under the two assumptions, and with $\bar x$, $p_0$ and $p_1$ strictly between 0 and 1, $p(x \mid C, N)$ is given by the linear potential {eq}`eq-potential`, with
#
# $$
# \begin{aligned}
# \alpha_0 &= \ln \frac{1 - \bar x}{\bar x} , \\
# \alpha_1 &= \ln \frac{1 - p_0}{1 - p_1} , \\
# \alpha_2 &= \ln \frac{p_0 \, (1 - p_1)}{p_1 \, (1 - p_0)} .
# \end{aligned}
# $$ (eq-binomial-alpha)
# ```
#
# ```{prf:proof}
# Define $u = -\ln \lambda$. The logarithm turns the products of {eq}`eq-binomial-odds` into sums and the exponents into factors, and the minus sign turns each fraction upside down:
#
# $$
# \begin{aligned}
# u = {} & \ln \frac{1 - \bar x}{\bar x} + N \ln \frac{p_0}{p_1} \\
# & + (C - N) \ln \frac{1 - p_0}{1 - p_1} .
# \end{aligned}
# $$
#
# This is a constant, a bonus for each active neighbor, and a penalty for each inactive one. Multiply out $C - N$:
#
# $$
# \begin{aligned}
# u = {} & \ln \frac{1 - \bar x}{\bar x} + N \ln \frac{p_0}{p_1} \\
# & + C \ln \frac{1 - p_0}{1 - p_1} \\
# & - N \ln \frac{1 - p_0}{1 - p_1} .
# \end{aligned}
# $$
#
# Collect what stands with $N$:
#
# $$
# \begin{aligned}
# u = {} & \ln \frac{1 - \bar x}{\bar x} + C \ln \frac{1 - p_0}{1 - p_1} \\
# & + N \Bigl( \ln \frac{p_0}{p_1} - \ln \frac{1 - p_0}{1 - p_1} \Bigr) .
# \end{aligned}
# $$
#
# A difference of logarithms is the logarithm of a quotient, so the bracket is $\alpha_2$, and $u = \alpha_0 + \alpha_1 C + \alpha_2 N$. Finally, since $\lambda = e^{-u}$,
#
# $$
# \begin{aligned}
# p(1 \mid C, N) &= \frac{\lambda}{1 + \lambda} = \frac{e^{-u}}{1 + e^{-u}} , \\
# p(0 \mid C, N) &= \frac{1}{1 + \lambda} = \frac{1}{1 + e^{-u}} .
# \end{aligned}
# $$
#
# Both are $e^{-ux} / Z$ with $Z = 1 + e^{-u}$, which is {eq}`eq-potential-probability` with the potential $U = ux$.
# ```
#
# The first parameter is the closed form {eq}`eq-closed-form` for a model that ignores the network. Under local enrichment $\alpha_1$ is positive and $\alpha_2$ is negative, as we expected. And the linear potential is no longer a guess: it is what independent neighbors imply.
#
# We check the algebra twice. First sympy starts from Bayes' rule, binomial coefficients and all, and confirms that the log-odds are minus the potential.

# %%
C, N = sp.symbols("C N", integer=True, nonnegative=True)
# A probability and its complement are separate positive symbols, so that logarithms may expand.
xbar, p0, p1, not_xbar, not_p0, not_p1 = sp.symbols("xbar p_0 p_1 q q_0 q_1", positive=True)

joint_active = xbar * sp.binomial(C, N) * p1**N * not_p1 ** (C - N)
joint_inactive = not_xbar * sp.binomial(C, N) * p0**N * not_p0 ** (C - N)
evidence = joint_active + joint_inactive
odds = (joint_active / evidence) / (joint_inactive / evidence)

u = sp.log(not_xbar / xbar) + sp.log(not_p0 / not_p1) * C + sp.log(p0 * not_p1 / (p1 * not_p0)) * N
agree("The log-odds and minus the potential", sp.expand(sp.log(odds)), sp.expand(-u))

# %% [markdown]
# Then we compare numbers: Bayes' rule with SciPy's binomial distribution against the logistic function of the potential, for 10,000 random settings.


# %%
def alpha_from_rates(xbar, p0, p1):
    return np.log([(1 - xbar) / xbar, (1 - p0) / (1 - p1), p0 * (1 - p1) / (p1 * (1 - p0))])


def bayes(xbar, p0, p1, C, N):
    active, inactive = xbar * binom.pmf(N, C, p1), (1 - xbar) * binom.pmf(N, C, p0)
    return active / (active + inactive)


rng = np.random.default_rng(SEED)
rates = rng.uniform(0.01, 0.99, (3, 10_000))
C = rng.integers(0, 30, 10_000)
N = rng.integers(0, C + 1)
a0, a1, a2 = alpha_from_rates(*rates)
by_potential = expit(-(a0 + a1 * C + a2 * N))
agree("The two probabilities", bayes(*rates, C, N), by_potential, tolerance=5e-13)

# %% [markdown]
# What is left is rounding error.
#
# ## Fitting by counting
#
# It remains to estimate $\bar x$, $p_0$ and $p_1$ from the known proteins. The story gives the probability of a protein's label *and* of its count $N$, so we maximize the product of $p(x_i) \, p(N_i \mid C_i, x_i)$ over the proteins. Leaving out the binomial coefficients, which hold no parameter, its logarithm is
#
# $$
# \begin{aligned}
# & \sum_{\text{active}} \ln \bar x + \sum_{\text{inactive}} \ln (1 - \bar x) \\
# & + \sum_{\text{active}} N_i \ln p_1 \\
# & + \sum_{\text{active}} (C_i - N_i) \ln (1 - p_1) \\
# & + \sum_{\text{inactive}} N_i \ln p_0 \\
# & + \sum_{\text{inactive}} (C_i - N_i) \ln (1 - p_0) ,
# \end{aligned}
# $$ (eq-joint-likelihood)
#
# where each sum runs over the proteins with that label. Every parameter $p$ appears in just two sums, which have the form $s \ln p + t \ln (1 - p)$ for some numbers $s$ of successes and $t$ of failures. The derivative $s / p - t / (1 - p)$ is zero at $p = s / (s + t)$. The estimates are therefore plain frequencies. The estimate of $\bar x$ is the share of active proteins, and those of $p_1$ and $p_0$ are the shares of active neighbors around active and around inactive proteins, as in {eq}`eq-enrichment`:
#
# $$
# \begin{aligned}
# p_1 &= \frac{\sum_{\text{active}} N_i}{\sum_{\text{active}} C_i} , \\
# p_0 &= \frac{\sum_{\text{inactive}} N_i}{\sum_{\text{inactive}} C_i} .
# \end{aligned}
# $$ (eq-binomial-rates)
#
# The module to open is `ppilib/function/binomial.py`, which is little more than these frequencies and {eq}`eq-binomial-alpha`, and which reports $\bar x$ as the `prior`.
#
# Like the product of Chapter 2, this one is not the probability of the network's labels: it uses every edge twice, once from each end. It is a pseudo-likelihood too.
#
# We can do this in our heads for the ten proteins of {ref}`Chapter 2 <chapter-2>`, drawn again in {numref}`fig-binomial-toy`.


# %% tags=["hide-input"]
def two_terms(network, active):
    """Annotations in which every protein is known: it has the term, or it has another."""
    return pd.DataFrame({"term": active, "other": ~active}, network.proteins)


toy = Network.from_edges(
    map(tuple, ["ab", "ac", "bc", "bd", "ce", "de", "ef", "fg", "fh", "gh", "gi", "hj", "ij", "dg"])
)
toy_terms = two_terms(toy, toy.proteins.isin(list("abch")))
toy_C, toy_N = neighbor_counts(toy, toy_terms)
spots = zip(
    [0, 1, 1, 2.4, 2.4, 3.7, 4.2, 5, 5.7, 6.4], [1, 2, 0, 2, 0, 0, 2, 0.5, 2, 0.5], strict=True
)
fig, ax = plt.subplots(figsize=(6, 2.4))
draw_network(
    toy,
    ax,
    positions=dict(zip(toy.proteins, spots, strict=True)),
    colors=dict.fromkeys("abch", BLUE),
    labels={name: f"{name}\n{toy_N.at[name, 'term']} of {toy_C[name]}" for name in toy.proteins},
    node_size=1250,
)
ax.margins(0.07, 0.2)
show(
    fig,
    "fig-binomial-toy",
    caption="Four of ten proteins are active (dark). Each shows how many of its neighbors are active. Adding up gives 6 of 11 around the active proteins and 5 of 17 around the inactive ones.",
    alt="A network of ten proteins, each labeled with its number of active neighbors and of all neighbors.",
)

# %%
by_hand = alpha_from_rates(xbar=4 / 10, p0=5 / 17, p1=6 / 11)


def both_fits(network, annotations):
    """Return alpha by counting and by maximum likelihood, as two rows."""
    models = {"Counting": BinomialNeighborhood(), "Maximum likelihood": LogisticPotential()}
    fits = {
        name: model.fit(network, annotations).alpha_.loc["term"] for name, model in models.items()
    }
    return pd.DataFrame(fits).T.set_axis(ALPHAS, axis=1)


toy_fits = both_fits(toy, toy_terms)
agree("Counting, by hand and by the library", by_hand, toy_fits.loc["Counting"], tolerance=1e-12)
claim(toy_fits.diff().abs().max(axis=None) > 1, "maximum likelihood gives other parameters.")
table(toy_fits, "tab-binomial-toy", caption="Two fits of one potential to the same ten proteins.")

# %% [markdown]
# The library's `BinomialNeighborhood` agrees with our hand calculation, and maximum likelihood does not ({numref}`tab-binomial-toy`). Neither is in error. They answer different questions. Counting maximizes the *joint* criterion {eq}`eq-joint-likelihood` of labels and counts, and so tries to explain the neighborhoods too. The method of Chapter 2, which like the paper we simply call maximum likelihood, maximizes the *conditional* criterion {eq}`eq-likelihood` of the labels alone. In machine learning the first kind of model is called *generative* and the second *discriminative*, and this particular pair is known as naive Bayes and logistic regression.
#
# One practical matter remains. If no two proteins with a rare term happen to interact, the count gives $p_1 = 0$, and {eq}`eq-binomial-alpha` is infinite. This is the counting model's version of separation. When a frequency would be exactly 0 or 1, the library adds one imaginary neighbor that is active to the extent $\bar x$ (or, for $\bar x$ itself, one protein that is half active). It leaves all other frequencies as they are.
#
# ## When counting equals maximum likelihood
#
# Let $\hat p(x, C, N)$ be the share of the known proteins that have label $x$ and counts $C$ and $N$. This table is the glyph plot, and both fits depend on the data only through it.
#
# ```{prf:theorem} Counting solves the moment equations of binomial data
# :label: thm-counting-equals-likelihood
#
# Suppose that the table obeys the two assumptions exactly, so that $\hat p(x, C, N) = \hat p(C) \, p(x) \, p(N \mid C, x)$ with $p(N \mid C, x)$ binomial and $\hat p(C)$ any distribution of degrees. Then the counted parameters {eq}`eq-binomial-alpha` solve the moment equations {eq}`eq-moments`.
# ```
#
# ```{prf:proof}
# The mean of a binomial count is $C p_x$, so counting returns the table's own $\bar x$, $p_0$ and $p_1$. By {prf:ref}`thm-binomial-potential`, the counted model's $\langle x \rangle$ in each cell $(C, N)$ is then what Bayes' rule gives for this table, namely the share of active proteins in that cell. The differences $x_i - \langle x \rangle_i$ thus add up to zero within every cell. The features $1$, $C$ and $N$ are constant within a cell, so the gradient {eq}`eq-gradient` is zero.
# ```
#
# A finite sample never obeys the assumptions exactly. But if the process behind it does, its table approaches one that does as the sample grows, and the two fits approach each other. To watch this happen, we generate networks in which one protein in five is active and edges fall independently of each other, at a rate that depends only on the labels of their ends. We choose the rates so that both kinds of protein have six neighbors on average, with $p_1 = 0.5$. Then {eq}`eq-binomial-balance` fixes $p_0$.

# %%
XBAR, P1 = 0.2, 0.5
P0 = XBAR * (1 - P1) / (1 - XBAR)
true_alpha = alpha_from_rates(XBAR, P0, P1)
print(f"p0 = {P0:.3f}, and the true parameters are {true_alpha.round(3)}")


# %% tags=["hide-input"]
def independent_network(n, seed):
    """Return a network that obeys both assumptions, and its annotations."""
    rng, active = np.random.default_rng(seed), np.arange(n) < XBAR * n
    groups = np.flatnonzero(~active), np.flatnonzero(active)
    # The share of all edges that join these two labels.
    shares = {(0, 0): (1 - XBAR) * (1 - P0), (0, 1): 2 * XBAR * (1 - P1), (1, 1): XBAR * P1}
    ends = []
    for pair, share in shares.items():
        size = rng.poisson(3 * n * share)
        ends.append(np.column_stack([rng.choice(groups[label], size) for label in pair]))
    names = pd.Index([f"{i:05}" for i in range(n)])
    ends = np.concatenate(ends)
    network = Network.from_positions(names, ends, np.ones(len(ends)), keep=names.tolist())
    return network, two_terms(network, active)


protein_counts = [100, 400, 1600, 6400]
fits = np.array(
    [[both_fits(*independent_network(n, [SEED, k])) for k in range(40)] for n in protein_counts]
)
errors = np.median(np.linalg.norm(fits - true_alpha, axis=-1), axis=1)  # sizes by methods
gaps = np.median(np.linalg.norm(fits[:, :, 0] - fits[:, :, 1], axis=-1), axis=1)
claim([gaps[-1] < gaps[0] / 5, *(errors[-1] < errors[0] / 5)], "both fits approach the truth.")
claim(errors[:, 0] < errors[:, 1], "counting is closer at every size.")

fig, ax = plt.subplots(figsize=(5.4, 3.1))
ax.loglog(protein_counts, errors[:, 1], "s-", color=BLUE, label="Maximum likelihood")
ax.loglog(protein_counts, errors[:, 0], "o-", color=RED, label="Counting")
ax.set(xlabel="Proteins", ylabel=r"Distance from the true $\alpha$")
ax.legend()
show(
    fig,
    "fig-binomial-convergence",
    caption="When neighbors are independent, both fits approach the true parameters, and counting is closer at every size. Each point is the median Euclidean distance over forty networks.",
    alt="Two falling, roughly parallel lines on log axes. The line for counting lies below the line for maximum likelihood.",
)

# %% [markdown]
# Both errors shrink as the network grows ({numref}`fig-binomial-convergence`), and counting has the smaller one. A true assumption is information, and counting uses it. For instance, it estimates $\alpha_0$ from all the proteins at once, whereas maximum likelihood must extrapolate to $C = 0$. (Our networks have exactly the right share of active proteins, which helps it further.) The question is what happens when the assumption is false.

# %% [markdown] tags=["question"]
# **Quick question.** Both assumptions hold, and you have only a hundred known proteins. Which fit should you expect to be closer to the true parameters?
#
# 1. Counting.
# 2. Maximum likelihood, because it has the lower loss on the training proteins.
# 3. Neither: they give the same parameters.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** It uses the assumptions, which are true here, and so needs less data.
# 2. **No.** It does have the lower training loss, always. But part of what it fits is noise.
# 3. **No.** They agree only when the table obeys the assumptions exactly, which a small sample does not.
#
# </details>

# %% [markdown]
# ## When it cannot: clustered neighbors
#
# Real neighbors are not independent. A protein that binds a complex is often reported to interact with several of its subunits, and those subunits share their functions. They are not separate witnesses. They are one witness, heard several times.
#
# ### An exact case
#
# Take the extreme. Replace every protein by $r$ copies with the same label, and join all copies of two proteins that interacted ({numref}`fig-binomial-copies`).


# %% tags=["hide-input"]
def with_copies(network, annotations, r):
    graph = nx.lexicographic_product(network.to_networkx(), nx.empty_graph(r))
    copied = Network.from_networkx(nx.relabel_nodes(graph, "{0[0]}.{0[1]}".format))
    originals = [name.partition(".")[0] for name in copied.proteins]
    return copied, annotations.loc[originals].set_axis(copied.proteins)


# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(5.8, 2.7))
for ax, r in zip(axes, (1, 3), strict=True):
    angles = {
        f"{k}.{j}": np.pi / 2 + 2 * np.pi * k / 3 + 0.42 * (j - (r - 1) / 2)
        for k in range(3)
        for j in range(r)
    }
    draw_network(
        Network.from_edges([("?", name) for name in angles]),
        ax,
        positions={"?": (0, 0)}
        | {name: (np.cos(angle), np.sin(angle)) for name, angle in angles.items()},
        colors={name: BLUE for name in angles if name[0] != "0"} | {"?": "0.85"},
        labels={"?": "?"},
        node_size=330,
    )
    ax.set(
        title=f"$C = {3 * r}$, $N = {2 * r}$", aspect="equal", xlim=(-1.3, 1.3), ylim=(-1.1, 1.2)
    )
show(
    fig,
    "fig-binomial-copies",
    caption="A neighborhood before and after each protein is replaced by three copies. The counts triple, but we have learned nothing new about the protein in the middle.",
    alt="On the left a protein with three neighbors, two of them active. On the right the same protein with three groups of three neighbors, two groups active.",
)

# %% [markdown]
# Every $C$ and every $N$ is multiplied by $r$, and no information has been added. A sound method should return the same probabilities as before, and we can work out what each fit does.
#
# *Maximum likelihood* sees the same labels with features $(1, rC, rN)$. The parameters $(\alpha_0, \alpha_1 / r, \alpha_2 / r)$ give every protein its old potential, so they solve the new moment equations. The probabilities do not change.
#
# *Counting* sees the numerator and denominator of each frequency grow by the same factor. It returns the same $\bar x$, $p_0$ and $p_1$, and so the same $\alpha$. Applied to counts that are $r$ times as large, that raises the evidence in {eq}`eq-binomial-odds` to the power $r$. Evidence worth a factor of 4 is taken for a factor of 64 when $r = 3$.

# %%
original = independent_network(1000, SEED)
tripled = with_copies(*original, r=3)
before, after = both_fits(*original), both_fits(*tripled)
agree("Counting keeps its parameters", after.loc["Counting"], before.loc["Counting"])
thirds = before.loc["Maximum likelihood"] / [1, 3, 3]
agree(
    "Maximum likelihood divides its slopes", after.loc["Maximum likelihood"], thirds, tolerance=1e-5
)


# %% tags=["hide-input"]
def mean_loss(model, network, annotations):
    """Return -ln p of the true label, averaged over the proteins."""
    log_odds = model.fit(network, annotations).decision_function()["term"]
    return np.mean(np.logaddexp(0, np.where(annotations["term"], -log_odds, log_odds)))


comparison = pd.concat({"Original": before, "Tripled": after}, names=["Network", "Fit"])
comparison["Mean loss"] = losses = [
    mean_loss(model, *data)
    for data in (original, tripled)
    for model in (BinomialNeighborhood(), LogisticPotential())
]
agree("Maximum likelihood keeps its loss", losses[1], losses[3], tolerance=1e-6)
claim(abs(losses[0] - losses[1]) < 0.01, "without copies, the two fits are about as good.")
claim(losses[2] > 1.5 * losses[0], "counting pays for the copies with a much higher loss.")
table(
    comparison,
    "tab-binomial-copies",
    caption="Tripling every protein divides the slopes of maximum likelihood by three, and leaves its loss alone. Counting keeps its slopes and pays for it.",
)

# %% [markdown]
# {numref}`tab-binomial-copies` confirms both predictions. No amount of further data would rescue counting here, since its frequencies are already right. The mistake is in the formula into which they go.
#
# ### Degrees of clustering
#
# Real clustering lies between independence and exact copies. To move smoothly from one to the other, let each protein have a coin of its own. Its chance of coming up active is drawn from a beta distribution, a standard family on the interval from 0 to 1, with mean $p_x$, and all the protein's neighbors are tossed with it. The count $N$ then has a *beta-binomial* distribution. Any two neighbors' labels have a correlation $\rho$, which we control through the beta distribution's two parameters, $p_x (1 - \rho) / \rho$ and $(1 - p_x)(1 - \rho) / \rho$.
#
# The mean of $N$ is still $C p_x$, so counting returns the same parameters for every $\rho$. The variance is another matter. It is the sum of $C$ variances, each $p_x (1 - p_x)$, and of $C(C - 1)$ covariances, each $\rho$ times as large:
#
# $$
# \begin{aligned}
# \operatorname{Var} N = {} & C p_x (1 - p_x) \\
# & \times \bigl[\, 1 + (C - 1) \rho \,\bigr] .
# \end{aligned}
# $$ (eq-clustered-variance)
#
# The bracket plays the part of $r$. The share $N / C$ is as noisy as if we had only $C / [1 + (C - 1) \rho]$ independent neighbors.
#
# We need no simulation, because we can write down the whole table $\hat p(x, C, N)$, and fit maximum likelihood to it with the shares as weights. That is the limit of infinitely many proteins. Let $C$ be equally likely to be anything from 1 to 12.

# %%
C, N = np.array([(c, n) for c in range(1, 13) for n in range(c + 1)]).T
features = np.column_stack([np.ones(len(C)), C, N])


def neighbors_given_label(p, rho):
    """Return p(N | C, x) in every cell, where p is the label's p_x."""
    if rho == 0:
        return binom.pmf(N, C, p)
    return betabinom.pmf(N, C, p * (1 - rho) / rho, (1 - p) * (1 - rho) / rho)


def population(rho):
    """Return the shares of inactive and of active proteins in each cell, and alpha by maximum likelihood."""
    inactive = (1 - XBAR) * neighbors_given_label(P0, rho) / 12
    active = XBAR * neighbors_given_label(P1, rho) / 12
    fit = LogisticRegression(C=1e14, solver="newton-cholesky", tol=1e-12)
    fit.fit(np.tile(features[:, 1:], (2, 1)), np.repeat([0, 1], len(C)), np.r_[inactive, active])
    return inactive, active, -np.r_[fit.intercept_, fit.coef_[0]]


agree("The two fits without clustering", population(rho=0)[2], true_alpha, tolerance=1e-6)

# %% tags=["hide-input"]
eight = C == 8


def draw(rho):
    inactive, active, alpha = population(rho)
    fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.3))
    for p, offset, color, name in [
        (P0, -0.2, GRAY, "Inactive protein"),
        (P1, 0.2, BLUE, "Active protein"),
    ]:
        left.bar(
            N[eight] + offset, neighbors_given_label(p, rho)[eight], 0.4, color=color, label=name
        )
        assumed = left.plot(
            N[eight] + offset, binom.pmf(N[eight], 8, p), "_", color=RED, ms=9, mew=2
        )
    assumed[0].set_label("Binomial")
    left.set(
        xlabel="$N$, of 8 neighbors",
        ylabel=r"$p(N \mid C, x)$",
        ylim=(0, 0.8),
        xticks=range(9),
        title=rf"Neighbors, $\rho = {rho:.2f}$",
    )
    left.legend(loc="upper right")
    right.plot(N[eight], (active / (active + inactive))[eight], "ko", label="Truth", zorder=3)
    right.plot(N[eight], expit(-features @ alpha)[eight], color=BLUE, label="Maximum likelihood")
    right.plot(N[eight], expit(-features @ true_alpha)[eight], "--", color=RED, label="Counting")
    right.set(
        xlabel="$N$, of 8 neighbors",
        ylabel=r"$p(x = 1 \mid C, N)$",
        ylim=(-0.03, 1.35),
        xticks=range(9),
        yticks=np.linspace(0, 1, 6),
        title="Predictions",
    )
    right.legend(loc="upper left", labelspacing=0.25, borderaxespad=0.1)
    return fig


correlations = np.linspace(0, 0.5, 11).round(2)
slider(
    draw,
    correlations,
    "fig-binomial-clustering",
    label="Correlation between neighbors, ρ",
    caption=r"Clustered neighbors, for a protein with $C = 8$. Left: as the correlation $\rho$ grows, the counts spread out beyond what the binomial model allows. Right: the true probability flattens. Maximum likelihood follows it roughly, and counting does not move.",
    alt="Bars of the neighbor count for active and inactive proteins, beside three curves of probability against the count. With correlated neighbors the counting curve is much steeper than the truth.",
    start=6,
)

# %% [markdown]
# Move the slider of {numref}`fig-binomial-clustering` to $\rho = 0$, and the three predictions coincide. As $\rho$ grows, inactive proteins with many active neighbors stop being freak events, and the true curve flattens. Counting still thinks that such neighborhoods are nearly impossible for an inactive protein, and reports near certainty.
#
# Maximum likelihood does better, but it is not exact either. The paper says that it gives a true maximum-likelihood estimate even when the counts are far from binomial. That is so, but it is the best estimate *among linear potentials*, and with clustered neighbors the true log-odds are no longer linear. {numref}`tab-binomial-clustering` measures the *excess loss*, how far each fit's expected loss per protein lies above that of the true probabilities, and what this does to yes-or-no decisions.

# %% tags=["hide-input"]
rows, variances, frequencies = {}, [], []
for rho in (0.0, 0.1, 0.3, 0.5):
    inactive, active, alpha = population(rho)
    truth = active / (active + inactive)
    counted, fitted = expit(-features @ true_alpha), expit(-features @ alpha)
    excess = [
        np.sum(xlogy(active, truth / p) + xlogy(inactive, (1 - truth) / (1 - p)))
        for p in (counted, fitted)
    ]
    wrong = [np.where(p > 0.5, inactive, active).sum() for p in (counted, fitted)]
    rows[rho] = [alpha[2], *np.abs(excess), *wrong]
    variances.append(neighbors_given_label(P1, rho)[eight] @ (N[eight] - 8 * P1) ** 2)
    frequencies.append([inactive @ N / (inactive @ C), active @ N / (active @ C)])
agree("The counted rates at every ρ, and p0 and p1", frequencies, [P0, P1])
agree(
    "The variance of N and its formula", variances, 8 * P1 * (1 - P1) * (1 + 7 * np.array([*rows]))
)
columns = [
    r"$\alpha_2$, ML",
    "Excess loss, counting",
    "Excess loss, ML",
    "Errors, counting",
    "Errors, ML",
]
summary = pd.DataFrame(rows, columns).T.rename_axis(r"$\rho$")
agree("The excess losses without clustering, and 0", summary.loc[0.0, columns[1:3]], 0)
strong = summary.loc[0.3]
claim(summary[columns[0]].is_monotonic_increasing, "the fitted curve flattens as ρ grows.")
claim(strong[columns[1]] > 5 * strong[columns[2]] > 0.01, "counting has far more excess loss.")
claim(abs(strong[columns[3]] - strong[columns[4]]) < 0.015, "the two make about as many errors.")
table(
    summary,
    "tab-binomial-clustering",
    caption=rf"Counting against maximum likelihood (ML) on infinitely many proteins. Counting gives $\alpha_2 = {true_alpha[2]:.3f}$ in every row. Errors are the share of proteins on the wrong side of a probability of one half.",
    formats={r"$\rho$": "{:.1f}", columns[3]: "{:.1%}", columns[4]: "{:.1%}"},
)

# %% [markdown]
# At $\rho = 0.3$, the excess loss of counting is {eval}`f"{strong.iloc[1] / strong.iloc[2]:.0f}"` times that of maximum likelihood. Yet their error rates are {eval}`f"{strong.iloc[3]:.1%}"` and {eval}`f"{strong.iloc[4]:.1%}"`. Overconfidence pushes probabilities toward 0 and 1, but it seldom pushes them across one half. So we should expect the binomial model to *choose* about as well as maximum likelihood on a clustered network, and to be too sure of its choices. {ref}`Chapter 5 <chapter-5>` tests both expectations on yeast.
#
# The first assumption can fail as well. If hubs have a term more often than other proteins do, then $C$ is evidence in its own right. Maximum likelihood absorbs that into $\alpha_1$. Counting cannot, because its $\alpha_1$ is already fixed by $p_0$ and $p_1$. One of the exercises works this out.

# %% [markdown] tags=["question"]
# **Quick question.** On a network full of complexes, the binomial model gives a protein a probability of 0.9999. What should you make of it?
#
# 1. It will be wrong once in ten thousand times.
# 2. The call is probably right, but far less sure than that.
# 3. With more known proteins, the probability would come down.
#
# <details><summary>Answers</summary>
#
# 1. **No.** That would need independent neighbors. The members of a complex are one witness, counted many times.
# 2. **Yes.** Repeating the evidence stretches the log-odds, and seldom changes their sign.
# 3. **No.** The three frequencies are already right. The fault is in the formula.
#
# </details>

# %% tags=["hide-input"]
verdict(
    "best2004",
    "The binomial model is a linear potential",
    theirs="Bayes' rule gives the linear potential, with coefficients computed from three frequencies",
    ours="confirmed symbolically and to rounding error",
    data="Algebra",
    outcome="reproduced",
    about="algebra",
    evidence="thm-binomial-potential",
)
verdict(
    "best2004",
    "Clusters break the binomial model",
    theirs="maximum likelihood is more flexible than counting when neighbors are not independent",
    ours=f"with a correlation of 0.3 between neighbors, the excess loss is {strong.iloc[1]:.3f} for counting and {strong.iloc[2]:.3f} for maximum likelihood",
    data="An exact beta-binomial population; the paper gives no experiment",
    outcome="reproduced",
    about="algebra",
    evidence="tab-binomial-clustering",
)

# %% [markdown]
# ## Things to try
#
# - Set `P1` to 0.8, and then to the value of `XBAR`. In the first case the smallest networks are often separated, and maximum likelihood runs far off. In the second the neighbors say nothing: watch $p_0$ and the true $\alpha_1$ and $\alpha_2$.
# - Set `XBAR` to 0.05, a rare term. Watch how far maximum likelihood falls behind on the smallest networks of {numref}`fig-binomial-convergence`.
# - Replace `P0` by a number that breaks {eq}`eq-binomial-balance`, such as 0.3. No network whose degrees say nothing can have those rates: watch the errors in the same figure stop falling.
#
# ## Takeaways
#
# - If degree says nothing and neighbors are independent, Bayes' rule gives exactly the linear potential. Its parameters are logarithms of ratios of three frequencies.
# - Counting tries to explain the labels and the neighbors. The method of Chapter 2 tries to explain the labels alone.
# - When the assumptions hold, the two agree in the limit, and counting needs less data.
# - When neighbors come in clusters, counting hears the same evidence several times. Its probabilities are too extreme, although its decisions suffer much less.
#
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# Ten proteins: their known neighbors, their active neighbors, and whether they are active.
C = np.array([2, 3, 3, 3, 3, 3, 4, 3, 2, 2])
N = np.array([2, 2, 2, 1, 1, 1, 1, 0, 0, 1])
x = np.array([1, 1, 1, 0, 0, 0, 0, 1, 0, 0], dtype=bool)

# %% [markdown] tags=["exercise"]
# ### Weigh the witnesses
#
# *Level: basic. Time: 10 minutes.*
#
# A protein is active ($x = 1$) with the probability $\bar x$. It has $C$ known neighbors, of which $N$ are active. Each is active with the probability $p_1$ if the protein is active, and $p_0$ if it is not. A term has $\bar x = 0.1$, $p_0 = 0.05$ and $p_1 = 0.55$. Use the odds {eq}`eq-binomial-odds` to find the probability that a protein is active if two of its five known neighbors are. How many inactive neighbors cancel one active neighbor?

# %% [markdown] tags=["solution"]
# The prior odds are $1/9$. An active neighbor multiplies them by $0.55 / 0.05 = 11$ and an inactive one by $0.45 / 0.95 \approx 0.474$. So $\lambda = \frac19 \cdot 11^2 \cdot 0.474^3 \approx 1.43$, and the probability is $1.43 / 2.43 \approx 0.59$. It takes $\ln 11 / \ln (0.95 / 0.45) \approx 3.2$ inactive neighbors to cancel an active one.

# %% [markdown] tags=["exercise", "in-page"]
# ### Fit by counting
#
# *Level: basic. Time: 15 minutes.*
#
# A protein is active ($x = 1$) with the probability $\bar x$. It has $C$ known neighbors, of which $N$ are active. Each is active with the probability $p_1$ if the protein is active, and $p_0$ if it is not. The protein's log-odds of being active are $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$.
#
# Given arrays of the counts `C` and `N` and of the boolean labels `x`, estimate the three probabilities by maximizing {eq}`eq-joint-likelihood`, and return the parameters {eq}`eq-binomial-alpha`.


# %% tags=["blank"]
def counted_alpha(C, N, x):
    """Return (alpha_0, alpha_1, alpha_2)."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    counted_alpha(C, N, x),
    [0.405465, 0.440151, -1.057790],
    "Does every neighbor weigh the same in your rates? And which counts does one more active neighbor raise?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This takes an active neighbor's bonus for alpha_2, and forgets that it also raises C.
def counted_alpha(C, N, x):
    xbar, p0, p1 = x.mean(), N[~x].sum() / C[~x].sum(), N[x].sum() / C[x].sum()
    return np.log([(1 - xbar) / xbar, (1 - p0) / (1 - p1), p0 / p1])


# %% [markdown] tags=["solution"]
# Each rate is a ratio of sums, and $\alpha_2$ is more than an active neighbor's bonus, because that neighbor also raises $C$. The mean of the ratios $N_i / C_i$ would give a protein with one neighbor the weight of a protein with fifty, and is undefined for a protein with none.


# %% tags=["solution"]
def counted_alpha(C, N, x):
    xbar, p0, p1 = x.mean(), N[~x].sum() / C[~x].sum(), N[x].sum() / C[x].sum()
    return np.log([(1 - xbar) / xbar, (1 - p0) / (1 - p1), p0 * (1 - p1) / (p1 * (1 - p0))])


print(counted_alpha(C, N, x).round(3))

# %% tags=["hidden"]
expect(
    counted_alpha(np.array([4, 0, 9, 1]), np.array([3, 0, 1, 1]), np.arange(4) < 1),
    np.log([3, 3.2, 1 / 12]),
    "A protein may have no known neighbor.",
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Go back from the potential
#
# *Level: intermediate. Time: 20 minutes.*
#
# A protein is active ($x = 1$) with the probability $\bar x$. It has $C$ known neighbors, of which $N$ are active. Each is active with the probability $p_1$ if the protein is active, and $p_0$ if it is not. The protein's log-odds of being active are $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$.
#
# Solve {eq}`eq-binomial-alpha` for $\bar x$, $p_0$ and $p_1$, and write the result as a function. Does every $\alpha$ come from some binomial model?


# %% tags=["blank"]
def rates_from_alpha(a0, a1, a2):
    """Return (xbar, p0, p1)."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    rates_from_alpha(*np.log([4, 7 / 4, 1 / 7])),
    [0.2, 0.125, 0.5],
    "Start from the factors by which one active and one inactive neighbor change the odds.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This takes exp(-alpha_2) for the ratio p1 / p0. It is the ratio of their odds.
def rates_from_alpha(a0, a1, a2):
    inactive, active = np.exp(-a1), np.exp(-a2)
    p0 = (1 - inactive) / (active - inactive)
    return 1 / (1 + np.exp(a0)), p0, active * p0


# %% [markdown] tags=["solution"]
# The first equation gives $\bar x = 1 / (1 + e^{\alpha_0})$. Write $\lambda_1 = e^{-\alpha_1 - \alpha_2}$ for the factor by which an active neighbor multiplies the odds, and $\lambda_0 = e^{-\alpha_1}$ for that of an inactive one. Then $p_1 = \lambda_1 p_0$ and $1 - p_1 = \lambda_0 (1 - p_0)$. Adding the two gives $p_0 = (1 - \lambda_0) / (\lambda_1 - \lambda_0)$.
#
# This lies between 0 and 1 only if one factor is above 1 and the other below. (If both equal 1, any $p_0 = p_1$ will do.) A potential in which both kinds of neighbor raise the odds comes from no binomial model. Maximum likelihood therefore searches a strictly larger family.


# %% tags=["solution"]
def rates_from_alpha(a0, a1, a2):
    inactive, active = np.exp(-a1), np.exp(-a1 - a2)
    p0 = (1 - inactive) / (active - inactive)
    return 1 / (1 + np.exp(a0)), p0, active * p0


print(np.round(rates_from_alpha(3, 0.2, -1.4), 3))

# %% tags=["hidden"]
expect(rates_from_alpha(*np.log([3, 3.2, 1 / 12])), [0.25, 0.2, 0.75], "Try other parameters.")

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Detect clustering
#
# *Level: advanced. Time: 20 minutes.*
#
# Protein $i$ has $C_i$ known neighbors, of which $N_i$ are active. All the proteins have the same label $x$. Each neighbor is active with the probability $p_x$, and the labels of two neighbors of one protein have the correlation $\rho$.
#
# Given the arrays `C` and `N`, estimate $p_x$ by counting. Then estimate $\rho$ by making the sum of the squared deviations $(N_i - C_i p_x)^2$ equal to the sum of the variances {eq}`eq-clustered-variance`. Why must the proteins share a label?


# %% tags=["blank"]
def correlation(C, N):
    """Return the estimate of rho."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    correlation(np.array([2, 2, 6, 6]), np.array([0, 2, 0, 6])),
    1.0,
    "Every neighborhood here is unanimous. What do you compare each N with?",
)
expect(
    correlation(np.array([2, 2, 2, 2]), np.array([0, 1, 1, 2])),
    0.0,
    "These counts are spread exactly as binomial ones are.",
)
expect(
    correlation(np.array([2, 3, 5]), np.array([0, 0, 4])),
    23 / 42,
    "The proteins differ in degree, so each has its own variance.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This measures the spread of N around one common mean, although each protein has its own C.
def correlation(C, N):
    p = N.sum() / C.sum()
    return (np.sum((N - N.mean()) ** 2) / (p * (1 - p)) - C.sum()) / np.sum(C * (C - 1))


# %% [markdown] tags=["solution"]
# The variances add up to $p_x (1 - p_x)$ times $\sum_i C_i + \rho \sum_i C_i (C_i - 1)$, which is linear in $\rho$. If we mixed active and inactive proteins, the difference between their rates would itself spread the counts, and we would mistake enrichment for clustering.


# %% tags=["solution"]
def correlation(C, N):
    p = N.sum() / C.sum()
    return (np.sum((N - C * p) ** 2) / (p * (1 - p)) - C.sum()) / np.sum(C * (C - 1))


print(f"{correlation(C[x], N[x]):.3f}")

# %% tags=["hidden"]
expect(correlation(np.array([4, 4, 2]), np.array([4, 1, 0])), 7 / 13, "Try other counts.")

# %% [markdown] tags=["exercise"]
# ### When degree is evidence
#
# *Level: advanced. Time: 20 minutes.*
#
# A protein is active ($x = 1$) with the probability $\bar x$. It has $C$ known neighbors, of which $N$ are active. Each is active with the probability $p_1$ if the protein is active, and $p_0$ if it is not. The count $N$ is binomial, {eq}`eq-binomial-neighbors`. If $C$ says nothing about $x$, the log-odds are $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$, with the parameters {eq}`eq-binomial-alpha`.
#
# Now let $C$ have the Poisson distribution $p(C \mid x) = e^{-d_x} d_x^C / C!$, with the mean degree $d_1$ for active and $d_0$ for inactive proteins. Show that the log-odds are still linear, and find the corrections to the parameters. Does counting $\bar x$, $p_0$ and $p_1$ find them? Does logistic regression on $C$ and $N$, which is maximum likelihood?

# %% [markdown] tags=["solution"]
# Bayes' rule gains one more factor in the odds, $p(C \mid 1) / p(C \mid 0) = e^{d_0 - d_1} (d_1 / d_0)^C$. Minus its logarithm is linear in $C$. So $\alpha_0$ gains $d_1 - d_0$, $\alpha_1$ gains $\ln (d_0 / d_1)$, and $\alpha_2$ is unchanged. The true potential is linear, so maximum likelihood finds it, given enough proteins. Counting $\bar x$, $p_0$ and $p_1$ misses both corrections, although a model that also counted $d_0$ and $d_1$ would not.

# %% [markdown]
# ## Further reading
#
# The model is that of {cite:t}`letovsky2003`, and the rewrite is in Section 2.3 of {cite:t}`best2004`. {cite:t}`ng2001` compare naive Bayes with logistic regression in general, and find the same trade: the second has the lower error in the limit, but the first can approach its own limit with far less data.
#
# ## References
