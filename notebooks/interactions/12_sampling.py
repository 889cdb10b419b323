# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-12)=
# # Sampling to test and sampling to train
#
# Databases list the pairs of proteins that interact. They hardly ever list pairs that do not, so a predictor takes every other pair as a negative example. That gives hundreds of negatives for each positive, and most studies keep only a small sample of them. How should the sample be drawn?
#
# The answer can decide whether a method seems to work at all. Predictors that look good against negatives drawn at random look little better than guessing against negatives that are *balanced*, so that each protein occurs in as many negatives as positives. {cite:t}`yu2010` concluded that such predictors learn which proteins are popular and almost nothing about sequences. {cite:t}`park2011` replied that two different jobs had been confused. A sample for *testing* must represent the pairs that the predictor will meet. A sample for *training* need only teach it something useful. In this chapter we prove what each kind of sample does, and watch it happen on generated data where the truth is known.
#
# **You need** the AUC, precision and cross-validation from the {ref}`evaluation primer <primer-evaluation>`, and the signature product, M1, with its kernel on pairs, from {ref}`Chapter 11 <chapter-11>`. The last section uses logistic regression, which {ref}`Chapter 2 <chapter-2>` derives.
#
# **You will be able to** say which measures carry over from a sample to the population, correct a precision for the sampling ratio, explain an AUC below one half, and choose negatives for a test and for a training set.
#
# **The modules to open** are `evaluation/sampling.py`, `evaluation/balancing.py`, `numbering.py` and `models/degree.py` in `ppilib/interactions`, and `ppilib/metrics/ranking.py`. In them, `ends` has a row for each pair, with the numbers of its two proteins.

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ppilib import Network
from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    DegreeBaseline,
    Ranking,
    SignatureProduct,
    cross_validate_population,
    cross_validate_subset,
    sample_negatives,
    subset_similarity,
)
from ppilib.pairs import with_labels
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    RED,
    agree,
    claim,
    draw_network,
    draw_precision,
    show,
    slider,
    table,
    use_style,
)

use_style()

# %% [markdown]
# ## A population and two ways to sample it
#
# Take $n$ proteins with $n_+$ known interactions, the *positives*. The *population* is the set of all $n(n-1)/2$ pairs of two different proteins, and its other $n_-$ pairs are the *negatives*. A few of these surely interact without our knowing it; we accept that error throughout. The *degree* $d_i$ is the number of positives that hold protein $i$, and a protein of high degree is a *hub*.
#
# A sample is a set of $m$ negatives. Write $c_i$ for the number of them that hold protein $i$.
#
# - In a **random** sample, every set of $m$ negatives is equally likely.
# - In a **balanced** sample, $c_i = d_i$ for every protein, and therefore $m = n_+$. (For a sample several times as large, every $c_i$ is that multiple of $d_i$.)
#
# Eight proteins are few enough to list every possible sample. Protein H is the hub.

# %%
SEED = 0

toy = [("A", "H"), ("B", "H"), ("C", "H"), ("A", "D"), ("E", "F"), ("F", "G")]
letters = list("ABCDEFGH")
toy_negatives = [pair for pair in combinations(letters, 2) if pair not in toy]


def holds(pairs):
    """A row for each pair and a column for each protein: 1 where the pair holds it."""
    return np.array([[letter in pair for letter in letters] for pair in pairs], dtype=int)


toy_degrees = holds(toy).sum(axis=0)
samples = np.array(list(combinations(range(len(toy_negatives)), len(toy))))
toy_counts = holds(toy_negatives)[samples].sum(axis=1)  # c_i, for every sample
is_balanced = (toy_counts == toy_degrees).all(axis=1)

drawn = {kind: sample_negatives(toy, kind, seed=SEED + 1) for kind in ("random", "balanced")}
agree(
    "Degrees, and counts in the balanced sample",
    toy_degrees,
    holds(drawn["balanced"].values).sum(0),
)
rows = sorted(toy_negatives.index(tuple(sorted(pair))) for pair in drawn["balanced"].values)
claim(rows in samples[is_balanced].tolist(), "the library's balanced sample is on our list.")

# %% tags=["hide-input"]
angles = np.pi / 2 + 2 * np.pi * np.arange(8) / 8
ring = dict(zip("HADEFGCB", np.c_[np.cos(angles), np.sin(angles)], strict=True))
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.1))
for ax, (kind, negatives) in zip(axes, drawn.items(), strict=True):
    dashed = list(negatives.itertuples(index=False, name=None))
    draw_network(Network.from_edges(toy), ax, positions=ring, highlight=toy, dashed=dashed)
    ax.set(title=f"A {kind} sample", aspect="equal")
show(
    fig,
    "fig-two-samples",
    caption="Six positives (thick lines) and two samples of six negatives (dashed). In the balanced sample, as many dashed lines as thick lines meet at every protein.",
    alt="The same network of eight proteins twice, with different dashed pairs. On the right, the hub H has three dashed lines to match its three interactions.",
)

# %% [markdown]
# There are {eval}`len(toy_negatives)` negatives and {eval}`f"{len(samples):,}"` samples of six, of which only {eval}`int(is_balanced.sum())` are balanced. {numref}`fig-two-samples` shows one of each kind, drawn by `sample_negatives`.
#
# To draw a random sample, the library numbers the negatives and picks $m$ of the numbers, so it never has to list the pairs.
#
# For a balanced sample it writes down each protein $d_i$ times, shuffles the list, and reads it off two at a time. The counts are now right, but a few pairs will be *faulty*: positives, repeats or a protein with itself. It repairs each of them by exchanging ends with another pair, turning $(A,B)$ and $(C,D)$ into $(A,C)$ and $(B,D)$, which changes no count. The other pair is chosen at random, and the exchange is kept unless it makes more faulty pairs than it cures. If the repairs stall on a small network, an *integer program* settles the matter: it has one unknown, 0 or 1, for each negative, and one equation $c_i = d_i$ for each protein. Among more than 200 proteins the library gives up instead, although a sample may exist.
#
# Every balanced sample that the library returns has exactly these counts, though not all of them are exactly equally likely. And sometimes none exists: a hub that interacts with more than half of the other proteins has too few partners left.
#
# :::{dropdown} How to see at once that no balanced sample exists
# Protein $i$ belongs to only $n - 1 - d_i$ negatives, so $c_i$ cannot be more than that. Hubs can also run short together. Take the $k$ proteins with the largest $c_i$, and suppose that $e$ of their $k(k-1)/2$ pairs are positives. Each of the other pairs among them can serve two of the $k$ at once. A protein $j$ outside the group can pair with each member only once, and with no more than $c_j$ of them. So a sample exists only if
#
# $$
# \begin{aligned}
# \sum_{i \text{ inside}} c_i \le {} & k(k-1) - 2e \\
# & + \sum_{j \text{ outside}} \min(c_j, k) .
# \end{aligned}
# $$ (eq-most-partners)
#
# Before it shuffles, the library tests the first bound, and the second for each $k$ up to the largest degree. It names the hubs that break one. Passing them does not promise a sample.
# :::
#
# :::{dropdown} How to number the negatives without listing them
# Count proteins from 0, and order the pairs $i < j$ by their higher member first: $(0,1)$, $(0,2)$, $(1,2)$, $(0,3)$ and so on. The $j$ proteins below $j$ form $j(j-1)/2$ pairs, which all come earlier, so the pair $(i, j)$ has the number
#
# $$
# q = j(j-1)/2 + i .
# $$ (eq-pair-number)
#
# To go back, note that $0 \le i < j$ puts $8q + 1$ at or above $(2j - 1)^2$ and below $(2j + 1)^2$. So $j$ is $(1 + \sqrt{8q + 1})/2$, rounded down, and $i$ is what remains of $q$.
#
# Some numbers are *banned*, because they belong to positives, or to pairs that we have set aside. Sort them as $q_0 < q_1 < \dots$. Below $q_t$ lie $t$ banned numbers, and so $q_t - t$ negatives. The negative of *rank* $s$, which has $s$ negatives before it, therefore comes after $q_t$ exactly if $q_t - t \le s$. Its number is its rank plus the banned numbers that it has passed:
#
# $$
# q = s + \#\{\, t : q_t - t \le s \,\} .
# $$ (eq-skip-banned)
#
# That count is one binary search. A random sample is then $m$ different ranks below $n_-$. The folded cell recovers the toy's negatives from their ranks.
# :::


# %% tags=["hide-cell"]
def positions(pairs):
    return np.array([sorted(map(letters.index, pair)) for pair in pairs])


i, j = positions(toy).T
banned, ranks = np.sort(j * (j - 1) // 2 + i), np.arange(len(toy_negatives))
q = ranks + np.searchsorted(banned - np.arange(len(banned)), ranks, side="right")
j = (1 + np.sqrt(8 * q + 1)) // 2
agree(
    "The negatives, from their ranks and as listed",
    sorted(zip(q - j * (j - 1) // 2, j, strict=True)),
    positions(toy_negatives),
)

# %% [markdown]
# ## Random negatives give an unbiased AUC
#
# Fix a predictor, which gives each pair $q$ a score $f(q)$; we call a pair by its number. For a negative $q$, let $u(q)$ be the share of the positives that score higher than $q$, with ties counting half. The AUC is the chance that a positive outscores a negative, so it is simply the mean of $u$ over the negatives. On the population, and on a sample,
#
# $$
# \begin{aligned}
# \mathrm{AUC} &= \frac{1}{n_-} \sum_{\text{all } q} u(q), \\
# \widehat{\mathrm{AUC}} &= \frac{1}{m} \sum_{\text{sampled } q} u(q).
# \end{aligned}
# $$ (eq-pair-auc)
#
# Estimating an AUC is thus the same problem as estimating a mean from an opinion poll.
#
# ```{prf:theorem} Random negatives are unbiased
# :label: thm-unbiased-auc
#
# Let the scores be fixed, and let $v$ be the variance of $u$ over all negatives. For a random sample of size $m$, the expected value of $\widehat{\mathrm{AUC}}$ is $\mathrm{AUC}$, and its variance is
#
# $$
# \frac{v}{m} \cdot \frac{n_- - m}{n_- - 1} \le \frac{1}{4m}.
# $$
# ```
#
# ```{prf:proof}
# Shuffle all the negatives and take the first $m$. Let $u_t$ be the value of $u$ at place $t$. Every negative is equally likely to stand there, so $u_t$ has mean $\mathrm{AUC}$ and variance $v$. The mean of $u_1, \dots, u_m$ therefore has the expected value $\mathrm{AUC}$.
#
# By symmetry any two places have the same covariance $v'$, so the sum of the first $m$ values, with its $m$ variances and $m(m-1)$ covariances, has the variance $m v + m(m-1) v'$. For $m = n_-$ this sum is the same in every shuffle, and its variance is 0. Hence $v' = -v/(n_- - 1)$. For any $m$ the variance of the sum is then $m v\,(n_- - m)/(n_- - 1)$, and dividing by $m^2$ gives that of the mean.
#
# For the bound, $v$ is the mean of $u^2$ minus $\mathrm{AUC}^2$. Since $0 \le u \le 1$ implies $u^2 \le u$, we have $v \le \mathrm{AUC}\,(1 - \mathrm{AUC}) \le 1/4$. The factor $(n_- - m)/(n_- - 1)$ is at most 1.
# ```
#
# The bound does not grow with the population. With 2,500 random negatives, the standard error that sampling them adds is at most 0.01, whether they stand for a million pairs or a billion. The theorem does require the scores to be fixed before the sample is drawn: the test negatives must have had no part in training. It also takes the positives as given. Their limited number is a separate source of error.
#
# Now take any sampler of $m$ negatives, and let $\pi(q)$ be the probability that it includes $q$. These probabilities add up to $m$, so their mean is $m/n_-$. The term $u(q)$ enters $\widehat{\mathrm{AUC}}$ with probability $\pi(q)$, so the expected value is $\frac{1}{m}\sum_q \pi(q)\,u(q)$, which is $n_-/m$ times the mean of $\pi u$. The mean of a product is the product of the means, here $(m/n_-)\,\mathrm{AUC}$, plus the covariance. So
#
# $$
# \mathrm{E}[\widehat{\mathrm{AUC}}] = \mathrm{AUC} + \frac{n_-}{m} \operatorname{Cov}(\pi, u),
# $$ (eq-auc-bias)
#
# where the covariance is taken over all negatives. A sampler that prefers the negatives that the predictor finds hard, those with a small $u$, deflates the AUC. One that prefers easy negatives inflates it; {cite:t}`benhur2006` showed that this happens when negatives are made from proteins that live in different parts of the cell. Balanced sampling prefers hubs, so it tends to deflate the AUC of a predictor that gives hubs high scores. We check all of this on the toy network, with the score $d_i + d_j$ for the pair $(i, j)$.

# %%
positive_scores, negative_scores = holds(toy) @ toy_degrees, holds(toy_negatives) @ toy_degrees
u = np.array([np.mean((positive_scores > s) + (positive_scores == s) / 2) for s in negative_scores])
sample_aucs = u[samples].mean(axis=1)
m, n_minus = len(toy), len(toy_negatives)

agree(
    "The mean of u, and the AUC",
    u.mean(),
    Ranking.from_scores(positive_scores, negative_scores).auc,
)
agree("The mean over all samples, and the AUC", sample_aucs.mean(), u.mean())
agree(
    "Their variance, and the theorem's",
    sample_aucs.var(),
    u.var() / m * (n_minus - m) / (n_minus - 1),
)

# pi(q), if every balanced sample is equally likely
inclusion = np.bincount(samples[is_balanced].ravel(), minlength=n_minus) / is_balanced.sum()
bias = n_minus / m * np.cov(inclusion, u, bias=True)[0, 1]
agree(
    "The mean over balanced samples, and the formula",
    sample_aucs[is_balanced].mean(),
    u.mean() + bias,
)
claim(bias < -0.2, "balanced samples give a much lower AUC.")

# %% [markdown]
# The population's AUC is {eval}`f"{u.mean():.3f}"`, and the mean over all samples is exactly that. The mean over the balanced samples is {eval}`f"{sample_aucs[is_balanced].mean():.3f}"`. Neither the predictor nor the positives have changed.

# %% [markdown] tags=["question"]
# **Quick question.** A study tests on 2,500 random negatives out of a million. A second has a hundred million negatives, and wants the same bound on its sampling error. How many must it draw?
#
# 1. 250,000, the same share
# 2. 25,000, by the square root
# 3. 2,500
#
# <details><summary>Answers</summary>
#
# 1. **No.** As in an opinion poll, the error depends on the size of the sample and hardly on its share.
# 2. **No.** The square root is that of the sample's size. The population does not enter the bound.
# 3. **Yes.** The variance is at most $1/(4m)$, however many negatives there are.
#
# </details>

# %% [markdown]
# ### The same AUC, from the positives' side
#
# A population has millions of negatives and few positives, so the library's `Ranking` keeps only two counts for each positive $t$: how many negatives score *above* it, and how many are *tied* with it. The AUC is the share of the $n_+ n_-$ comparisons that the positive wins. In {eq}`eq-pair-auc` we added up the wins negative by negative. Adding up the losses positive by positive gives
#
# $$
# \begin{aligned}
# &\mathrm{AUC} = \\
# &\quad 1 - \frac{1}{n_+} \sum_t \frac{\mathrm{above}_t + \mathrm{tied}_t / 2}{n_-} .
# \end{aligned}
# $$ (eq-ranking-auc)
#
# The same counts give the precision. With the threshold at the score of $t$, let $\mathrm{TP}_t$ positives reach it. The false positives are the negatives above or tied, so the precision there is
#
# $$
# \frac{\mathrm{TP}_t}{\mathrm{TP}_t + \mathrm{above}_t + \mathrm{tied}_t} ,
# $$ (eq-ranking-precision)
#
# and its mean over the positives is the *average precision*. For the precision among a fixed number of top pairs, a group of ties may straddle the last place. Each positive in it then counts by the share of the group that fits in: the places that the higher pairs leave free, divided by the size of the group.

# %%
above = (negative_scores > positive_scores[:, None]).sum(axis=1)
tied = (negative_scores == positive_scores[:, None]).sum(axis=1)
TP = (positive_scores >= positive_scores[:, None]).sum(axis=1)

agree("The AUC from both sides", 1 - np.mean(above + tied / 2) / n_minus, u.mean())
agree(
    "The average precision, by hand and from the library",
    np.mean(TP / (TP + above + tied)),
    Ranking.from_scores(positive_scores, negative_scores).average_precision,
)

# %% [markdown]
# ## Precision does not carry over
#
# An unbiased AUC does not make every measure unbiased. Choose a threshold, and suppose that $\mathrm{TP}$ positives and $\mathrm{FP}$ sampled negatives score above it. We kept all the positives but only the share $m/n_-$ of the negatives, so each false positive in a random sample stands for $\rho = n_-/m$ of them in the population. The precision on the sample is $p_S = \mathrm{TP}/(\mathrm{TP} + \mathrm{FP})$, and we estimate the precision $p$ on the population as $\mathrm{TP}/(\mathrm{TP} + \rho\,\mathrm{FP})$. Dividing above and below by $\mathrm{TP} + \mathrm{FP}$ gives
#
# $$
# \begin{aligned}
# p &\approx \frac{p_S}{p_S + \rho\,(1 - p_S)}, \\
# \rho &= n_- / m .
# \end{aligned}
# $$ (eq-precision-correction)
#
# In words, the odds that a prediction is right are divided by $\rho$. Recall involves only the positives and needs no correction. Park and Marcotte sample one negative for each positive, and their $\rho$ is nearly 400, so a precision of 90% on a sample, odds of 9 to 1, means odds of about 9 to 400 on the population: a precision of 2%.
#
# To see this we need a larger population. `make_planted_motifs` generates random sequences, plants one short motif in each, and lets certain motifs bind each other. It also gives each protein a *propensity* to appear in interactions, which makes hubs and has nothing to do with the sequence. We cross-validate M1 on every pair of the proteins that received an interaction. All the pairs are dealt into ten folds, and each fold is scored by a model that was trained on the other folds' positives and as many of their negatives, drawn at random. Then we look at the same scores through a random sample.

# %%
HUBBINESS = 1.0  # the standard deviation of the logarithms of the propensities
SAMPLED_PER_POSITIVE = 1

data = make_planted_motifs(600, 1800, hubbiness=HUBBINESS, seed=SEED)
positives, m1 = data.positives, SignatureProduct(data.sequences)
population = cross_validate_population(m1, positives, keep=200_000, seed=SEED)  # list every pair
scored = population.pairs
true_scores, false_scores = (scored.score[scored.label == label].to_numpy() for label in (1, 0))

rng, size = np.random.default_rng(SEED), SAMPLED_PER_POSITIVE * len(true_scores)
rho = len(false_scores) / size
random_rankings = [
    Ranking.from_scores(true_scores, rng.choice(false_scores, size, replace=False))
    for _ in range(200)
]
random_aucs = np.array([ranking.auc for ranking in random_rankings])

whole, sampled = population.pooled.precision_recall(), random_rankings[0].precision_recall()
corrected = sampled.precision / (sampled.precision + rho * (1 - sampled.precision))

# %% tags=["hide-input"]
halfway, error = sampled.recall.searchsorted(0.5), corrected - whole.precision
claim(
    abs(random_aucs.mean() - population.pooled.auc) < 0.001, "the samples center on the population."
)
claim(random_aucs.std() < 0.5 / np.sqrt(size), "their spread is within the theorem's bound.")
claim(
    sampled.precision[halfway] > 5 * whole.precision[halfway],
    "the sample's precision is far too high.",
)
claim(abs(error[halfway]) < 0.25 * whole.precision[halfway], "the correction repairs it.")
claim(
    corrected[0] == 1 and error[whole.recall < 0.1].abs().max() > 0.3,
    "the correction fails at the top of the ranking.",
)

fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.1), width_ratios=(2, 3))
left.hist(random_aucs, bins=15, color=GRAY)
left.axvline(population.pooled.auc, color=BLUE)
left.set(xlabel="AUC on a random sample", ylabel="Samples")
left.locator_params(axis="x", nbins=4)
draw_precision(right, {"population": population.pooled, "sample": random_rankings[0]})
right.plot(sampled.recall, corrected, color="black", linewidth=0.7, label="sample, corrected")
right.legend(loc="center")
show(
    fig,
    "fig-precision-correction",
    caption=f"One set of M1 scores on {len(scored):,} generated pairs. Left: the AUCs of 200 random samples lie close around the population's (vertical line). Right: the precision on one such sample is far too high, and dividing its odds by $\\rho = {rho:.0f}$ repairs it except at the top of the ranking.",
    alt="A narrow histogram centered on a vertical line. Beside it, a precision curve near one, and far below it two curves that agree except at low recall.",
)

# %% [markdown]
# The population's AUC is {eval}`f"{population.pooled.auc:.3f}"`, and the samples scatter around it with a standard deviation of {eval}`f"{random_aucs.std():.3f}"` ({numref}`fig-precision-correction`). At the threshold that finds half of the positives, the sample shows a precision of {eval}`f"{sampled.precision[halfway]:.2f}"`. The correction turns that into {eval}`f"{corrected[halfway]:.2f}"`, and the truth is {eval}`f"{whole.precision[halfway]:.2f}"`.
#
# The correction fails at the left edge of the plot. There the sample holds no false positive or only a few, and each one that it does hold counts $\rho$ times. A count of rare events has a variance about equal to its mean, so odds that rest on $\mathrm{FP}$ false positives have a relative error of about $1/\sqrt{\mathrm{FP}}$. The top of the ranking is the part that someone would take to the laboratory, and to measure it we need a much larger sample, or the population itself.
#
# ## A balanced sample is the population's mirror image
#
# Park and Marcotte measure how well a sample resembles the population by counting proteins. Protein $i$ belongs to $n - 1$ pairs, of which $d_i$ are positive, so it occurs in $n - 1 - d_i$ negatives. The *similarity* of a sample is Pearson's correlation, over the proteins, between that count and the count in the sample:
#
# $$
# r = \operatorname{corr}(c_i,\; n - 1 - d_i).
# $$ (eq-subset-similarity)
#
# We take the population's count over its negatives. Over all its pairs the count would be $n - 1$ for every protein, and the correlation undefined.
#
# ```{prf:theorem} Exact balance has similarity −1
# :label: thm-balanced-similarity
#
# Unless all degrees are equal, every balanced sample has $r = -1$.
# ```
#
# ```{prf:proof}
# In a balanced sample $c_i = d_i$. Adding a constant changes no covariance, so $\operatorname{Cov}(d_i, n - 1 - d_i) = -\operatorname{Var}(d_i)$, and both counts have the variance $\operatorname{Var}(d_i) > 0$. The correlation is the covariance divided by the two standard deviations, which gives $-1$.
# ```
#
# One might now expect a random sample to have a similarity near $+1$. It does not, and the reason is instructive. A random sample holds each negative with probability $1/\rho$, so $c_i$ is $(n - 1 - d_i)/\rho$ plus sampling noise. The first part, the signal, varies among proteins with the variance $\operatorname{Var}(d_i)/\rho^2$. The noise is again that of counting rare events. Its variance is about the mean count, which is $2m/n$ because $m$ pairs have $2m$ ends. Only the signal covaries with the population's count, so the covariance is $\operatorname{Var}(d_i)/\rho$. Dividing by the standard deviations of the two counts gives
#
# $$
# r \approx \sqrt{\frac{\operatorname{Var}(d_i)/\rho^2}{\operatorname{Var}(d_i)/\rho^2 + 2m/n}}.
# $$ (eq-random-similarity)
#
# Every protein occurs in nearly the same number of negatives, and dividing the small differences by $\rho$ leaves almost no signal.

# %%
degrees = positives.stack().value_counts()
similarities = np.array(
    [
        subset_similarity(sample_negatives(positives, "random", size=size, seed=rng), positives)
        for _ in range(200)
    ]
)
signal, noise = degrees.var(ddof=0) / rho**2, 2 * size / len(degrees)
predicted_similarity = np.sqrt(signal / (signal + noise))

balanced = sample_negatives(positives, "balanced", seed=SEED)
agree("A balanced sample's similarity, and −1", subset_similarity(balanced, positives), -1)
claim(
    abs(similarities.mean() - predicted_similarity) < 3 * similarities.std() / np.sqrt(200),
    "the formula predicts the mean similarity of random samples.",
)
claim(np.exp(-noise) < 0.005, "hardly a protein is missing from a random sample.")

# %% [markdown]
# For our generated network, {eq}`eq-random-similarity` predicts {eval}`f"{predicted_similarity:.3f}"`, and 200 random samples average {eval}`f"{similarities.mean():.3f}"` with a standard deviation of {eval}`f"{similarities.std():.3f}"`. So on this scale an unbiased sample reads 0 and a balanced one $-1$. The paper attributes the value near 0 to proteins that are missing from the sample. But by the Poisson law for such counts, a protein is missing with a probability of about $e^{-2m/n}$, here {eval}`f"{np.exp(-noise):.1%}"`, and the similarity is near 0 all the same (see the {ref}`errata <errata>`).
#
# ## What can be learned from degrees alone
#
# Why should a sequence-based predictor care about hubs? Consider first a predictor that ignores sequences. Let the *surplus* $g_i$ be the number of training positives that hold protein $i$, minus the number of training negatives that hold it. The *degree baseline* scores a pair by
#
# $$
# f(i, j) = g_i + g_j.
# $$ (eq-degree-baseline)
#
# With random negatives, hubs have a large surplus. Held-out positives tend to involve hubs too, so the baseline does well. Park and Marcotte call this *representational bias-driven learning*.
#
# An SVM can learn the same thing, because a sequence serves as a name tag. Suppose that the kernel on proteins knows nothing else: $k(A, A) = 1$, and $k(A, B) = \kappa$ for any two different proteins, with $0 < \kappa < 1$. Put this into the tensor product, {eq}`eq-tensor-product`. Two pairs with no protein in common have $K = 2\kappa^2$. Two pairs that share one protein have $K = \kappa + \kappa^2$, which is larger by $\kappa(1 - \kappa)$. By {eq}`eq-pair-svm-score`, the SVM scores a pair $(i, j)$ that is not in its training set by $b + \sum_t y_t \lambda_t K_t$, where $t$ runs over the training pairs, $y_t = \pm 1$ is the label, $\lambda_t \ge 0$ the dual variable and $K_t$ the kernel with the new pair. Each $K_t$ is $2\kappa^2$, plus $\kappa(1 - \kappa)$ if $t$ holds $i$ or $j$. The constant drops out, since the dual problem demands $\sum_t y_t \lambda_t = 0$. What remains is
#
# $$
# \begin{aligned}
# f(i, j) &= b + \kappa(1 - \kappa)\,(\tilde g_i + \tilde g_j), \\
# \tilde g_i &= \sum_{t \text{ holds } i} y_t \lambda_t .
# \end{aligned}
# $$ (eq-name-tag-svm)
#
# This is the degree baseline, with each training pair weighted by its dual variable. Real kernels have this component as well as whatever biology they capture.
#
# ## Why balancing can drive the AUC below one half
#
# A balanced sample is designed to defeat that strategy: in a balanced training set every surplus is 0, all scores tie, and the baseline's AUC is one half. Yet Park and Marcotte report an AUC of 0.42 for M1 on balanced yeast data, well below guessing. A predictor that does so much worse than a coin would do well if we reversed its scores, so it seems to know something about the test labels.
#
# That knowledge comes from the order of two steps. The usual procedure balances the whole data set and then splits it into folds. Once a fold is held out, the rest is no longer balanced.
#
# ```{prf:theorem} Balancing before splitting leaks the labels, with the wrong sign
# :label: thm-balanced-leak
#
# Split a balanced data set into a training set and a test set with $m'$ positives and $m'$ negatives. Let $h_i$ be the surplus of protein $i$ in the test set. Under the degree baseline, the mean score of the test positives minus that of the test negatives is
#
# $$
# -\frac{1}{m'} \sum_i h_i^2 \le 0 .
# $$
#
# If instead each pair is held out alone, the AUC of the pooled scores is 0.
# ```
#
# ```{prf:proof}
# The whole set is balanced, so $g_i + h_i = 0$ for every protein. The difference of the two means is $\frac{1}{m'} \sum_t y_t\, f(t)$, where $t$ now runs over the test pairs. By {eq}`eq-degree-baseline`, each pair adds $y_t g_i$ to the sum for each of its two proteins $i$, and the labels of the test pairs that hold $i$ add up to $h_i$. The sum is therefore $\sum_i h_i g_i = -\sum_i h_i^2$.
#
# A positive that is held out alone leaves both of its proteins with the surplus $-1$, and scores $-2$. A negative that is held out alone scores $+2$. Every negative then outscores every positive.
# ```

# %%
examples = with_labels(toy, drawn["balanced"])
labeled, y = examples[["a", "b"]].to_numpy(), examples.label.to_numpy()
signs, is_test = 2 * y - 1, np.tile([True, False, False], 4)

g = signs[~is_test] @ holds(labeled[~is_test])
h = signs[is_test] @ holds(labeled[is_test])
by_hand = holds(labeled[is_test]) @ g
baseline = DegreeBaseline().fit(labeled[~is_test], y[~is_test])

agree("The baseline's scores", by_hand, baseline.decision_function(labeled[is_test]))
agree(
    "The signed sum of the test scores, and the theorem's", signs[is_test] @ by_hand, -(h**2).sum()
)
claim(signs[is_test] @ by_hand < 0, "the test negatives outscore the test positives.")

# %% [markdown]
# The toy network obeys the theorem. But its first part speaks of mean scores and not of the AUC, and an SVM only resembles the baseline, so we also need an experiment. For that we generate a network with hubs in which the sequences say nothing at all about who binds whom, and cross-validate with more and more folds. The library refuses negatives that were balanced before the split, unless we ask for the leak by name.

# %%
hubs_only = make_planted_motifs(600, 1800, motif_share=0, hubbiness=HUBBINESS, seed=SEED)
blind = {"Degree baseline": DegreeBaseline(), "M1": SignatureProduct(hubs_only.sequences)}
fold_counts = [2, 3, 5, 10, 20, 40]


def blind_auc(name, negatives, **settings):
    result = cross_validate_subset(
        blind[name], hubs_only.positives, negatives, seed=SEED, **settings
    )
    return result.folds.auc.mean()


leak = {}
for kind in ("random", "balanced"):
    negatives = sample_negatives(hubs_only.positives, kind, seed=SEED)
    for name in blind:
        leak[kind, name] = [
            blind_auc(name, negatives, folds=n, allow_leak=True) for n in fold_counts
        ]
leak = pd.DataFrame(leak, index=fold_counts)

# %% tags=["hide-input"]
claim(leak["random"] > 0.65, "with random negatives both predictors exploit the hubs.")
claim(leak["balanced"] < 0.45, "with balanced negatives both do worse than guessing.")
claim(
    leak["balanced", "Degree baseline"].is_monotonic_decreasing, "smaller folds leak more clearly."
)

fig, ax = plt.subplots(figsize=(6, 3.4))
for (kind, name), aucs in leak.items():
    line = ("s" if name == "M1" else "o") + ("-" if kind == "random" else "--")
    ax.plot(aucs, line, color=BLUE if name == "M1" else RED, label=f"{name}, {kind}")
ax.axhline(0.5, color=GRAY, linewidth=1)
ax.set(xscale="log", xlabel="Folds", ylabel="AUC", ylim=(0, 0.85))
ax.set_xticks(fold_counts, fold_counts)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2, handlelength=4)
show(
    fig,
    "fig-balanced-leak",
    caption="Cross-validation on a network whose sequences are uninformative. With random negatives both predictors exploit the hubs. With negatives that were balanced before the split, both do worse than guessing (gray line).",
    alt="Two curves above an AUC of 0.65 and two below one half. The lowest, the degree baseline on balanced negatives, falls toward zero as the folds increase.",
)

# %% [markdown]
# With ten folds and random negatives, M1 reaches an AUC of {eval}`f"{leak.loc[10, ('random', 'M1')]:.2f}"` on sequences that carry no information ({numref}`fig-balanced-leak`). This is the worry of Yu and colleagues, and it is justified. With balanced negatives, the honest answer would be one half, but M1 scores {eval}`f"{leak.loc[10, ('balanced', 'M1')]:.2f}"` and the baseline {eval}`f"{leak.loc[10, ('balanced', 'Degree baseline')]:.2f}"`. The smaller the fold, the more clearly a protein's missing pair shows in its surplus.
#
# A balanced cross-validation therefore lowers the AUC in two ways. It removes the real advantage of knowing the hubs, by {eq}`eq-auc-bias`, and it adds an artificial penalty for having tried to learn them. The penalty is avoidable: *split first*, and then give each test fold and each training set negatives of its own. `cross_validate_subset` does so when we name a sampler in place of a list of pairs.

# %%
split_first = {kind: blind_auc("M1", "balanced", training=kind) for kind in ("random", "balanced")}
for kind, value in split_first.items():
    print(f"M1 on balanced test folds, after {kind} training negatives: AUC {value:.2f}")
claim([abs(value - 0.5) < 0.03 for value in split_first.values()], "M1 now scores about one half.")

# %% [markdown]
# M1 now scores about one half, which is the truth about these sequences.

# %% [markdown] tags=["question"]
# **Quick question.** A data set was balanced as a whole. One positive, of the proteins $i$ and $j$, is held out, and the degree baseline is trained on all the rest. What score does it give that pair?
#
# 1. $-2$
# 2. $0$
# 3. $d_i + d_j$
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** Each of the two proteins is left with one more negative than positives.
# 2. **No.** The surpluses were 0 before the pair was taken out, and are no longer.
# 3. **No.** That ignores the negatives, which cancel the degrees.
#
# </details>

# %% [markdown]
# ## Between the two samplers
#
# A *mixed* sample takes a share of its pairs from a balanced sample and draws the rest at random. We return to the network with binding motifs and move from one end to the other.

# %%
shares = np.arange(11) / 10
models = {"M1": m1, "Degree baseline": DegreeBaseline()}
mixed = {s: sample_negatives(positives, "mixed", balanced_share=s, seed=SEED) for s in shares}
mixed_auc = pd.DataFrame(index=shares)
for name, model in models.items():
    runs = [
        cross_validate_subset(model, positives, mixed[s], allow_leak=True, seed=SEED)
        for s in shares
    ]
    mixed_auc[name] = [run.folds.auc.mean() for run in runs]
population_auc = {
    "M1": population.folds.auc.mean(),
    "Degree baseline": cross_validate_population(
        DegreeBaseline(), positives, seed=SEED
    ).folds.auc.mean(),
}


# %% tags=["hide-input"]
def draw_mixture(share):
    counts = mixed[share].stack().value_counts().reindex(degrees.index, fill_value=0)
    fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3))
    left.plot(degrees, counts, "o", color=GREEN, markersize=3.5, alpha=0.5, markeredgewidth=0)
    left.set(xlim=(0, degrees.max() + 2), ylim=(-1, degrees.max() + 2))
    left.set(xlabel="Positives that hold a protein", ylabel="Negatives that hold it")
    left.set_title(f"Similarity {subset_similarity(mixed[share], positives):.2f}".replace("-", "−"))
    for name, color, marker in zip(models, (BLUE, RED), "so", strict=True):
        right.plot(mixed_auc[name], color=color, marker=marker, markersize=3, label=name)
        right.plot(share, mixed_auc.loc[share, name], marker, color=color, markersize=9)
        right.axhline(population_auc[name], color=color, linestyle=":", linewidth=1)
    right.set(xlabel="Balanced share", ylabel="AUC", ylim=(0, 1), title="Ten folds on the sample")
    right.legend(loc="lower left")
    return fig


slider(
    draw_mixture,
    [0, 0.2, 0.5, 0.8, 1],
    "fig-mixed-sampling",
    label="Balanced share",
    caption="From random to balanced negatives. Left: each dot is a protein, and balancing pulls the dots onto the diagonal. Right: the cross-validated AUC falls away from its value on the population (dotted lines).",
    alt="A scatter of proteins that turns from a flat band into a diagonal line as the balanced share grows, beside two falling curves of AUC.",
    start=2,
)
gaps = mixed_auc - pd.Series(population_auc)
claim(gaps.loc[0].abs() < 0.025, "at the random end both estimates are close to the population's.")
claim(gaps.loc[1] < -0.05, "at the balanced end both have dropped.")
claim(mixed_auc.loc[1, "M1"] > 0.7, "M1 keeps what it owes to the motifs.")
claim(mixed_auc.loc[1, "Degree baseline"] < 0.2, "the leak takes the baseline far below one half.")
claim(
    subset_similarity(mixed[0.5], positives) < -0.7,
    "the similarity is far from linear in the share.",
)

# %% [markdown]
# At the random end of {numref}`fig-mixed-sampling`, both estimates are close to the population's values. At the balanced end M1 has dropped from {eval}`f"{mixed_auc.loc[0, 'M1']:.2f}"` to {eval}`f"{mixed_auc.loc[1, 'M1']:.2f}"`, and what it keeps it owes to the motifs. The baseline has nothing else to fall back on, and since these samples are drawn before the split, the leak takes it far below one half. The left panel shows that the similarity is far from linear in the share: it is {eval}`f"{subset_similarity(mixed[0.5], positives):.2f}".replace("-", "−")` when only half of the pairs are balanced, because a correlation measures how tidy the trend is and not how steep.
#
# ## Why a biased sample may be the right one to train on
#
# Nothing so far forbids a biased *training* set. {prf:ref}`thm-unbiased-auc` holds for any fixed scores, however they were obtained. What does the choice of training negatives do to those scores?
#
# Let training positives be drawn from a distribution $\pi_+(i, j)$ over pairs, and as many negatives from $\pi_-(i, j)$. By Bayes' rule, a training pair is positive with probability $\pi_+/(\pi_+ + \pi_-)$. So the odds that it is positive, this probability divided by its complement, are $\pi_+/\pi_-$. The *log-odds* are
#
# $$
# \ln \frac{\pi_+(i, j)}{\pi_-(i, j)},
# $$
#
# and this is what logistic regression estimates: of all scores, the true log-odds have the least expected logistic loss. Now suppose that a pair gets into the database for two reasons. Its proteins have propensities $\theta_i$ and $\theta_j$, because they are abundant, sticky or much studied, and the two have an affinity $\alpha_{ij}$ for each other:
#
# $$
# \pi_+(i, j) \propto \theta_i\, \theta_j\, \alpha_{ij}.
# $$
#
# Random negatives make $\pi_-$ a constant. Balanced negatives pair the proteins at random in proportion to their degrees, so $\pi_- \propto d_i d_j$, nearly. Summing $\pi_+$ over $j$ shows that the expected degree is proportional to $\theta_i \sum_j \theta_j \alpha_{ij}$. If that sum is about the same for every protein, then $\pi_- \propto \theta_i \theta_j$, and up to constants the log-odds are
#
# $$
# \begin{aligned}
# \text{random:} &\quad \ln \alpha_{ij} + \ln \theta_i + \ln \theta_j, \\
# \text{balanced:} &\quad \ln \alpha_{ij}.
# \end{aligned}
# $$ (eq-training-targets)
#
# Balancing divides the propensities out. We can watch it happen, since we planted them. We fit a logistic regression with one coefficient for each protein, and one for whether the pair's motifs bind.

# %% tags=["hide-input"]
names = pd.Index(degrees.index.sort_values())
motif, log_propensity = data.truth.motif[names].to_numpy(), np.log(data.truth.propensity[names])


def can_bind(ends):
    return motif[ends[:, 0]] ^ 1 == motif[ends[:, 1]]  # motif 0 binds 1, 2 binds 3, and so on


fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.1), sharex=True, sharey=True)
training, trained_ends, slopes = {}, {}, {}
for ax, kind in zip(axes, ("random", "balanced"), strict=True):
    training[kind] = with_labels(positives, sample_negatives(positives, kind, seed=SEED))
    ends = trained_ends[kind] = np.column_stack(
        [names.get_indexer(training[kind][c]) for c in "ab"]
    )
    one_hot = sparse.eye_array(len(names), format="csr")
    features = sparse.hstack([one_hot[ends[:, 0]] + one_hot[ends[:, 1]], can_bind(ends)[:, None]])
    fit = LogisticRegression(C=3, tol=1e-6, max_iter=1000).fit(features, training[kind].label)
    slopes[kind] = np.polyfit(log_propensity, fit.coef_[0, :-1], 1)[0]
    ax.plot(log_propensity, fit.coef_[0, :-1], "o", color=GREEN, ms=3, alpha=0.5, mew=0)
    ax.axline((0, 0), slope=kind == "random", color="black", linewidth=1)
    ax.set(title=f"{kind.capitalize()} negatives", xlabel=r"Planted $\ln \theta_i$")
axes[0].set_ylabel("The protein's coefficient")
show(
    fig,
    "fig-learned-propensities",
    caption="What a logistic regression learns about each protein, against its planted propensity. The lines have the slopes that the formulas predict, 1 and 0.",
    alt="Two clouds of points. With random negatives the cloud rises along a line of slope one. With balanced negatives it is flat.",
)
claim(
    slopes["random"] > 0.7 and abs(slopes["balanced"]) < 0.15,
    "the coefficients follow the propensities only after random negatives.",
)

# %% [markdown]
# With random negatives the coefficients follow $\ln \theta_i$, and with balanced ones they do not ({numref}`fig-learned-propensities`).
#
# M1 is an SVM, and for it the argument is only a guide. Its hinge loss is least for the score $+1$ wherever $\pi_+ > \pi_-$ and $-1$ elsewhere. So it aims at the *sign* of {eq}`eq-training-targets`, and promises nothing about the order of the pairs on either side. What the sampler does to its ranking, we have to measure.
#
# Whether losing the propensities helps depends on the use. To predict the next entry of the same database, we want the propensities, since they will shape that entry too. To find out which proteins *can* bind, including those that nobody has studied, they are a distraction. With generated data we can test M1 on both, since we know which motifs bind. For the first question we cross-validate on the population. For the second we train on all the positives, score every pair outside the training set, and count a pair as true if its motifs bind.

# %% tags=["hide-input"]
ends = np.column_stack(np.triu_indices(len(names), k=1))
after_balanced = cross_validate_population(m1, positives, training="balanced", seed=SEED)
uses = {}
for kind, held_out in {"random": population.pooled, "balanced": after_balanced.pooled}.items():
    untrained = ends[
        ~np.isin(ends @ [len(names), 1], np.sort(trained_ends[kind]) @ [len(names), 1])
    ]
    scores = m1.fit(training[kind], training[kind].label).score_positions(names, untrained)
    binding = Ranking.from_scores(scores[can_bind(untrained)], scores[~can_bind(untrained)])
    uses[kind] = [held_out.auc, held_out.average_precision, binding.auc, binding.average_precision]

rows = [
    f"{task}, {measure}"
    for task in ("Held-out positives", "Binding motifs")
    for measure in ("AUC", "AP")
]
uses = pd.DataFrame(uses, index=rows).rename(columns=str.capitalize)
claim(
    (uses.Balanced > uses.Random) == [False, False, True, True],
    "each sampler wins at its own task.",
)
table(
    uses,
    "tab-training-negatives",
    caption="M1 with two kinds of training negatives, on two questions: which pairs are held-out entries of the database, and which pairs carry motifs that bind. Both are asked of all pairs outside the training set. AP is the average precision.",
)

# %% [markdown]
# Each sampler wins at its own task ({numref}`tab-training-negatives`). Random training negatives are better at recovering the database, and balanced ones at recovering the rule behind it. Both comparisons use an unbiased test. That is the distinction on which Park and Marcotte insist: a training sample is a design choice, to be judged by its results, and the test that judges it must represent the use we have in mind. {ref}`Chapter 13 <chapter-13>` repeats their experiments on real proteins, and {ref}`Chapter 14 <chapter-14>` asks what a balanced test is good for.

# %% [markdown] tags=["question"]
# **Quick question.** A model is trained on balanced negatives and tested on random ones. Is its test AUC an unbiased estimate of its AUC on the population?
#
# 1. No, because its training sample is biased
# 2. Yes, if the test negatives took no part in training
# 3. Only if the network has no hubs
#
# <details><summary>Answers</summary>
#
# 1. **No.** The training sample decides how good the scores are, not how well we measure them.
# 2. **Yes.** The theorem holds for any fixed scores.
# 3. **No.** Hubs make a balanced *test* differ from a random one, and this test is random.
#
# </details>

# %% [markdown]
# ## Things to try
#
# - Set `HUBBINESS` to 0.3. With weaker hubs, what happens to the upper curves of {numref}`fig-balanced-leak`? The leak needs no hubs, so watch the lower curves too.
# - Set `SAMPLED_PER_POSITIVE` to 10. The histogram of {numref}`fig-precision-correction` narrows by about $\sqrt{10}$, and the corrected curve holds further to the left.
# - Change `SEED`. Which results move, and which are the same to the last digit?
#
# ## Takeaways
#
# - The AUC is a mean over the negatives. A random sample of $m$ estimates it without bias, and adds a standard error of at most $1/(2\sqrt{m})$.
# - Precision depends on the sampling ratio. Divide its odds by $\rho$, and distrust the result where it rests on few false positives.
# - Exactly balanced samples have similarity $-1$. Random samples have a similarity near 0, since there is almost nothing in the population's counts to correlate with.
# - A kernel that can tell proteins apart can learn their degrees. Report the degree baseline beside any model.
# - Balancing before splitting leaks the test labels with the wrong sign. An AUC well below one half is the usual symptom, and splitting first is the cure.
# - Training on balanced negatives removes the proteins' propensities from what is learned. That hurts if they carry over to the intended use, and helps if they do not.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
from collections import Counter

import numpy as np

from ppilib.exercises import expect

# %% tags=["setup"]
from ppilib.interactions import DegreeBaseline, sample_negatives

# %% [markdown] tags=["exercise", "in-page"]
# ### From a sample's precision to the population's
#
# *Level: basic. Time: 10 minutes.*
#
# A paper tests its predictor on all `n_positives` interactions among `n_proteins` proteins and on `n_sampled` random negatives, and reports a *precision*, the share of its predicted pairs that are interactions. Write a function that estimates the precision on all pairs of those proteins, by {eq}`eq-precision-correction`. There $p$ is the precision on all pairs, $p_S$ the reported one, $m$ the number of sampled negatives and $n_-$ the number of all negatives. A protein is not paired with itself.


# %% tags=["blank"]
def population_precision(precision, n_proteins, n_positives, n_sampled):
    return ...


# %% tags=["check", "raises-exception"]
expect(
    population_precision(1.0, 100, 50, 50),
    1.0,
    "With no false positives, what is there to multiply?",
)
expect(population_precision(0.8, 5, 2, 8), 0.8, "This sample holds all 8 negatives of 5 proteins.")
expect(population_precision(0.9, 1500, 2900, 2900), 0.022746, "Divide the odds by rho.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It divides the precision by the ratio, where it should divide the odds.
def population_precision(precision, n_proteins, n_positives, n_sampled):
    return precision * n_sampled / (n_proteins * (n_proteins - 1) / 2 - n_positives)


# %% [markdown] tags=["solution"]
# Count the negatives, form $\rho$, and weight the false positives by it. Only they are multiplied, so a precision of 1 stays 1.


# %% tags=["solution"]
def population_precision(precision, n_proteins, n_positives, n_sampled):
    rho = (n_proteins * (n_proteins - 1) / 2 - n_positives) / n_sampled
    return precision / (precision + rho * (1 - precision))


print(f"{population_precision(0.9, 1500, 2900, 2900):.1%}")

# %% tags=["hidden"]
expect(population_precision(0.5, 11, 5, 10), 1 / 6, "Divide the odds by rho.")
expect(population_precision(0.75, 21, 30, 20), 0.25, "The positives are not among the negatives.")

# %% [markdown] tags=["exercise"]
# ### When no balanced sample exists
#
# *Level: intermediate. Time: 15 minutes.*
#
# A balanced sample holds each of $n$ proteins as often as the positives do, and holds no positive, no repeat and no protein paired with itself. Show that none exists if some protein has more than $(n-1)/2$ interactions. Then find a network of five proteins in which no protein has more than two interactions and still no balanced sample exists.

# %% [markdown] tags=["solution"]
# A protein of degree $d$ needs $d$ different negative partners and has $n - 1 - d$ to choose from, so $d \le (n-1)/2$ is necessary.
#
# It is not sufficient. Take a triangle A, B, C and a separate interaction between D and E. Each protein of the triangle needs two negative partners, and only D and E are available to it. D would then occur in three negatives, but it may occur in only one.

# %% [markdown] tags=["exercise", "in-page"]
# ### Undo a sampler's bias
#
# *Level: intermediate. Time: 15 minutes.*
#
# The AUC is the mean over the negatives of $u$, the share of positives that score higher than that negative, with ties counting half. Suppose that a biased sampler included each negative with a known probability. Estimate the population's AUC from the sample as a weighted mean of $u$, with weights that add up to 1. The arguments are NumPy arrays, and `probabilities` has one entry for each sampled negative.


# %% tags=["blank"]
def reweighted_auc(positive_scores, negative_scores, probabilities):
    return ...


# %% tags=["check", "raises-exception"]
expect(
    reweighted_auc(np.array([2, 3]), np.array([1, 2]), np.array([0.5, 0.5])),
    0.875,
    "With equal probabilities this is the ordinary AUC. Do ties count half?",
)
expect(
    reweighted_auc(np.array([2, 3]), np.array([1, 4]), np.array([0.1, 0.9])),
    0.9,
    "How many negatives of the population does a rarely sampled one stand for?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# It weights by the probabilities, which doubles the bias.
def reweighted_auc(positive_scores, negative_scores, probabilities):
    u = [np.mean((positive_scores > s) + (positive_scores == s) / 2) for s in negative_scores]
    return np.average(u, weights=probabilities)


# %% [markdown] tags=["solution"]
# A negative that is included with probability $\pi$ stands for $1/\pi$ negatives, so that is its weight. The repair is noisy when some probabilities are tiny, and impossible when some are 0. Nor does it undo a leak between the training set and the test set.


# %% tags=["solution"]
def reweighted_auc(positive_scores, negative_scores, probabilities):
    u = [np.mean((positive_scores > s) + (positive_scores == s) / 2) for s in negative_scores]
    return np.average(u, weights=1 / probabilities)


print(reweighted_auc(np.array([2, 3]), np.array([1, 4]), np.array([0.1, 0.9])))

# %% tags=["hidden"]
expect(
    reweighted_auc(np.array([1, 5]), np.array([0, 1, 9]), np.array([0.5, 0.25, 0.25])),
    0.5,
    "Weight each negative by one over its probability, and count ties half.",
)
expect(
    reweighted_auc(np.array([4]), np.array([3, 5]), np.array([0.6, 0.2])),
    0.25,
    "Use 1 / probability.",
)

# %% [markdown] tags=["exercise"]
# ### Balance without the leak
#
# *Level: intermediate. Time: 20 minutes.*
#
# The positives have already been split into a training part and a test part, each a list of pairs. Return two tables of negatives, first for training and then for testing, such that each part is balanced on its own: every protein occurs as often in a part's negatives as in its positives. No negative may be a positive of either part, and the two tables may share no pair. `sample_negatives(positives, "balanced", exclude=pairs)` avoids the list `pairs`, and `table.to_numpy().tolist()` turns its result into such a list.


# %% tags=["blank"]
def balance_each(train_positives, test_positives):
    return ..., ...


# %% tags=["check", "raises-exception"]
edges = [(f"P{i}", f"P{(i + step) % 16}") for i in range(16) for step in (1, 2, 3)]
first, second = edges[::2], edges[1::2]
train, test = balance_each(first, second)
expect(train, train, "Return two tables of negatives.")
train, test = np.asarray(train).tolist(), np.asarray(test).tolist()
surplus = DegreeBaseline().fit(first + train, [1] * len(first) + [0] * len(train)).surplus_
expect(surplus.abs().max(), 0, "The training part must be balanced on its own.")
expect(Counter(np.ravel(test)), Counter(np.ravel(second)), "So must the test part.")
everything = edges + train + test
expect(len(set(map(frozenset, everything))), len(everything), "A pair occurs twice: use exclude.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It balances first and splits afterward.
def balance_each(train_positives, test_positives):
    negatives = sample_negatives(train_positives + test_positives, "balanced")
    return negatives[: len(train_positives)], negatives[len(train_positives) :]


# %% [markdown] tags=["solution"]
# Sample twice, and tell each call what is already taken. Every training surplus is then 0, so the degree baseline gives all test pairs the same score and its AUC is exactly one half.


# %% tags=["solution"]
def balance_each(train_positives, test_positives):
    test = sample_negatives(test_positives, "balanced", exclude=train_positives)
    taken = test_positives + test.to_numpy().tolist()
    return sample_negatives(train_positives, "balanced", exclude=taken), test


cycle = [(f"P{i}", f"P{(i + 1) % 8}") for i in range(8)]
print([part.to_numpy().tolist() for part in balance_each(cycle[::2], cycle[1::2])])

# %% tags=["hidden"]
edges = [(f"Q{i}", f"Q{(i + step) % 23}") for i in range(23) for step in (1, 4, 6)]
parts = edges[:45], edges[45:]
answers = [np.asarray(answer).tolist() for answer in balance_each(*parts)]
for part, answer in zip(parts, answers, strict=True):
    expect(Counter(np.ravel(answer)), Counter(np.ravel(part)), "Balance each part on its own.")
everything = edges + answers[0] + answers[1]
expect(len(set(map(frozenset, everything))), len(everything), "A pair occurs twice: use exclude.")

# %% [markdown] tags=["exercise"]
# ### What a balanced test cannot see
#
# *Level: advanced. Time: 20 minutes.*
#
# Call the score of the proteins $i$ and $j$ *additive* if $f(i, j) = \psi(i) + \psi(j)$ for some function $\psi$ of one protein, such as its length or its degree. A test set is balanced if every protein occurs in as many of its negatives as of its positives. Show that on such a set the positives and the negatives have the same mean score, whatever $\psi$ is. The AUC is the chance that a positive outscores a negative, with ties counting half. Must it then be one half? What does this say about a predictor that has correctly learned, from sequence alone, which proteins bind many partners?

# %% [markdown] tags=["solution"]
# Let protein $i$ occur in $d_i$ test positives. The scores of the positives add up to $\sum_i d_i \psi(i)$. In a balanced set it also occurs in $d_i$ negatives, so their scores have the same sum, and there are equally many.
#
# Equal means do not force an AUC of one half. Take the positives AB, CD and EF, the negatives BC, DE and FA, and let $\psi$ be $0, 3, 2, 1, 1, 2$ for A to F. Every positive scores 3 and the negatives score 5, 2 and 2, so the AUC is $2/3$. An additive score can still profit from a difference in the *shape* of the two distributions.
#
# In the mean, however, a balanced test gives no credit for any property of a single protein, even a real one that would be useful on the population. It asks a narrower question: given how many partners each protein has, can the predictor tell which ones they are?

# %% [markdown] tags=["exercise", "in-page"]
# ### Watch the leak
#
# *Level: intermediate. Time: 15 minutes.*
#
# A protein's *surplus* is the number of training positives that hold it, minus the number of training negatives that hold it. The degree baseline scores a pair by the sum of its two proteins' surpluses. Given a list of positives and a list of negatives, hold out each pair alone, train on all the others, and score it. Return the list of these scores, the positives' first. No protein is paired with itself.


# %% tags=["blank"]
def held_out_alone(positives, negatives):
    return ...


# %% tags=["check", "raises-exception"]
expect(
    held_out_alone([("A", "B"), ("A", "C")], [("C", "D")]),
    [1, 0, 1],
    "A pair must not count toward its own proteins' surpluses.",
)
expect(
    held_out_alone([("A", "B"), ("C", "D")], [("A", "C"), ("B", "D")]),
    [-2, -2, 2, 2],
    "Taking out a negative raises the surplus of both its proteins.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# It scores each pair with that pair still in the training set.
def held_out_alone(positives, negatives):
    surplus = Counter(np.ravel(positives))
    surplus.subtract(np.ravel(negatives))
    return [surplus[a] + surplus[b] for a, b in positives + negatives]


# %% [markdown] tags=["solution"]
# Count all pairs once, and then take each pair's own part out again: 2 from a positive's score, and $-2$ from a negative's. In a balanced set the full counts are all 0, so only that correction is left, and every positive scores below every negative.


# %% tags=["solution"]
def held_out_alone(positives, negatives):
    surplus = Counter(np.ravel(positives))
    surplus.subtract(np.ravel(negatives))
    signed = [(pair, 1) for pair in positives] + [(pair, -1) for pair in negatives]
    return [surplus[a] + surplus[b] - 2 * sign for (a, b), sign in signed]


print(held_out_alone([("A", "B"), ("C", "D")], [("A", "C"), ("B", "D")]))

# %% tags=["hidden"]
expect(
    held_out_alone([("H", "A"), ("H", "B"), ("H", "C")], [("A", "B"), ("D", "E")]),
    [1, 1, 2, 2, 0],
    "Leave each pair out of its own proteins' surpluses.",
)

# %% [markdown]
# ## Further reading
#
# {cite:t}`yu2010` propose balanced sampling, and {cite:t}`park2011` answer them. {cite:t}`benhur2006` show the opposite bias, from negatives that are too easy. {cite:t}`hand2009` questions the AUC itself as a way to compare classifiers.
#
# ## References
