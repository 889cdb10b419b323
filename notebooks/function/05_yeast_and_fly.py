# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-5)=
# # Function prediction in yeast and fly
#
# We now have three ways to turn a neighborhood into a probability: counting, maximum likelihood with a linear potential, and maximum likelihood with a polynomial one. {cite:t}`best2004` tried all three on yeast, together with a support vector machine that was given much more information. They found that it hardly mattered. Every method was right about one time in three, or three times as often as on a randomized network.
#
# In this chapter we repeat each of their experiments: three figures, one table, and the claims that they make in passing about combining predictors, larger neighborhoods and the fruit fly. We add two things that the paper lacks, a baseline that ignores the network and an interval for each comparison. Most of the findings survive. The one about the fly does not, at least with the annotations that we have.
#
# **You need** the models of {ref}`Chapter 2 <chapter-2>` and {ref}`Chapter 3 <chapter-3>`, and the primers on {ref}`support vector machines <primer-svm>` and {ref}`evaluation <primer-evaluation>`. {ref}`Chapter 4 <chapter-4>` is not required.
#
# **You will be able to**
#
# - cross-validate on a network without letting a label leak;
# - compare two predictors by a paired difference;
# - build null networks, and say what each one controls for;
# - tell an accuracy that comes from the network from one that comes from common terms.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from scipy.special import expit
from sklearn.metrics import roc_curve
from sklearn.svm import SVC

from ppilib import Network
from ppilib.datasets import (
    fetch_fly_go,
    fetch_fly_network,
    fetch_go_names,
    fetch_go_slim,
    fetch_mips,
)
from ppilib.function import (
    BinomialNeighborhood,
    CommonestTerm,
    LogisticPotential,
    MajorityVote,
    NeighborSVM,
    neighbor_counts,
    rewire,
    shuffle_labels,
    top_hits,
)
from ppilib.metrics import Ranking, bootstrap, paired_difference, proportion
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    RED,
    agree,
    claim,
    draw_glyphs,
    draw_network,
    headline,
    show,
    table,
    use_style,
    verdict,
)

use_style()

# %%
SEED = 0  # deals the folds, and draws the null networks

# %% [markdown]
# ## What do we compare?
#
# The paper's releases of MIPS and of the GO slim are not available to us. As in {ref}`Chapter 1 <chapter-1>`, we use the MIPS network of 2006 and the yeast slim of 2015, and we begin with biological processes. The differences matter. The paper had 32 process terms and "2014 unique function assignments". We have more terms, which makes the task harder, and several right answers for most proteins, which makes it easier. We can ask whether the paper's *comparisons* hold. If an accuracy matches theirs to the digit, that is luck.

# %%
network = fetch_mips()
annotations = fetch_go_slim(2015, "process").rename(columns=fetch_go_names())
labels = annotations[annotations.index.isin(network.proteins)]  # the known proteins

models = {
    "Binomial": BinomialNeighborhood(),
    "Linear ML": LogisticPotential(degree=1),
    "Quadratic ML": LogisticPotential(degree=2),
    "SVM": NeighborSVM(cross=True),
    "Majority vote": MajorityVote(),
    "Commonest term": CommonestTerm(),
}
PROBABILISTIC = ["Binomial", "Linear ML", "Quadratic ML"]
FOUR = [*PROBABILISTIC, "SVM"]

# %% [markdown]
# The first four are the paper's methods, with ML for maximum likelihood. The paper does not give its nonlinear potential, so the quadratic is our choice. No setting was tuned.
#
# ### The support vector machine
#
# The three probabilistic models see only a term's own count $N$. But neighbors with *other* terms may be informative too: a protein whose partners all splice RNA probably does not transport fats. The paper's SVM therefore has *cross-predictors*, which predict each term from the counts of all terms. The features $\phi_i$ of protein $i$ are its $C$, and its $N$ of every term. For each term we set $y_i = +1$ if the protein has it and $y_i = -1$ if not, and find the weights $w$ and offset $b$ that minimize
#
# $$
# \begin{aligned}
# & \tfrac12 \bigl( \lVert w \rVert^2 + b^2 \bigr) + c \sum_i \xi_i^2 , \\
# & \xi_i = \max ( 0,\; 1 - y_i f_i ) , \\
# & f_i = w^\top \phi_i + b .
# \end{aligned}
# $$ (eq-neighbor-svm)
#
# Here $f_i$ is the term's score, the *slack* $\xi_i$ is how far $y_i f_i$ falls short of 1, and the cost $c$, which the primer calls $C$, is 1. The paper used LIBSVM {cite:p}`chang2011` and states no settings. We depart from that program's objective by squaring the slacks and penalizing the offset. That is the objective of scikit-learn's `LinearSVC`, and we will see shortly what the square changes. It also makes the one minimum easy to find. Where $\xi_i$ is not 0, its square is $(y_i - f_i)^2$, so if we knew for which proteins that holds, the fit would be penalized least squares on them. The library, in `ppilib/function/svm.py`, solves that problem, sees which proteins have slack now, and repeats.
#
# ## How do we test without a leak?
#
# In ordinary cross-validation we compute the features once and then split the rows. Here that would be a mistake, because one protein's label is part of another protein's features. The held-out labels would reach the model through the counts of the training proteins, and held-out proteins would vote for each other. We must hide the labels *first* and count afterward ({numref}`fig-yeast-holdout`).

# %% tags=["hide-input"]
toy = Network.from_edges(map(tuple, ["ab", "ac", "bc", "bd", "cd", "de", "df", "ef"]))
active = toy.proteins.isin(list("abc"))
toy_terms = pd.DataFrame({"term": active, "other": ~active}, toy.proteins)
spots = dict(zip("abcdef", [(0, 1), (1, 2), (1, 0), (2.2, 1), (3.4, 2), (3.4, 0)], strict=True))
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.5))
for ax, hidden, title in zip(
    axes, ([], ["a", "b"]), ("All labels", "With a and b held out"), strict=True
):
    C, N = neighbor_counts(toy, toy_terms.drop(hidden))
    draw_network(
        toy,
        ax,
        positions=spots,
        colors=dict.fromkeys("abc", BLUE) | dict.fromkeys(hidden, "0.8"),
        shapes=dict.fromkeys(hidden, "s"),
        labels={name: f"{name}\n{C[name]}, {N.at[name, 'term']}" for name in toy.proteins},
        node_size=950,
    )
    ax.set_title(title)
    ax.margins(0.15, 0.22)
counts = [C["a"], N.at["a", "term"], C["c"], N.at["c", "term"]]
claim(counts == [1, 1, 1, 0], "The proteins a and c cannot count the held-out ones.")
show(
    fig,
    "fig-yeast-holdout",
    caption="Holding out two proteins (gray squares) changes the counts $C, N$ of their neighbors. The held-out protein a can no longer count b, and the training protein c can count neither. Dark proteins are active.",
    alt="The same six-protein network twice. On the right two proteins are gray and the counts of their neighbors are lower.",
)

# %% [markdown]
# Every model has a method `cross_validate` that works in this way. We run it with five folds, as the paper did, and repeat one fold by hand to be sure of what it does. All models get the same folds.


# %%
def evaluate(model, network, annotations):
    return model.cross_validate(network, annotations, folds=5, seed=SEED)


results = {name: evaluate(model, network, annotations) for name, model in models.items()}

linear = results["Linear ML"]
held_out = linear.outcomes.index[linear.outcomes["fold"] == 0]
by_hand = LogisticPotential().fit(network, annotations.drop(held_out))
agree(
    "One fold by hand and by the library",
    by_hand.decision_function(held_out),
    linear.scores.loc[held_out],
)

# %% [markdown] tags=["question"]
# **Quick question.** You compute $C$ and $N$ once from all labels, and then split the rows into folds. No protein counts itself. What leaks?
#
# 1. Nothing, since no protein counts itself
# 2. The edges of the held-out proteins
# 3. Held-out labels, through the counts of their neighbors
#
# <details><summary>Answers</summary>
#
# 1. **No.** A held-out label is still inside the counts of its neighbors, and the model is fitted to those.
# 2. **No.** The edges are no secret. We know them for unknown proteins too.
# 3. **Yes.** They shape the training rows, and held-out neighbors vote for each other.
#
# </details>

# %% [markdown]
# ## Do the models draw the same line?
#
# The paper's first figure lays each model's decision boundary over a glyph plot. It does not say for which term, so we again take the commonest. The SVM of this figure sees only $C$ and the term's own $N$, like the other models.

# %%
term = labels.sum().idxmax()
alphas = {name: models[name].fit(network, annotations).alpha_.loc[term] for name in PROBABILISTIC}
svm = NeighborSVM(cross=False).fit(network, annotations).coef_.loc[term]


def scores_at(C, N):
    """Return each model's score for the term. A positive score predicts that a protein has it."""
    phi = np.stack([np.ones_like(C), C, N, C**2, C * N, N**2], axis=-1)
    scores = {name: -phi[..., : len(alpha)] @ alpha.to_numpy() for name, alpha in alphas.items()}
    return scores | {"SVM": svm["offset"] + svm["C"] * C + svm[f"N {term}"] * N}


# %% tags=["hide-input"]
C, N = neighbor_counts(network, annotations)
examples = pd.DataFrame({"C": C, "N": N[term]}).join(labels[term].rename("x"), how="inner")
cells = examples.groupby(["C", "N"])["x"].agg(["size", "mean"])

# How many boxes each model says yes to, in each column from C = 1 to 12.
columns, rows = np.meshgrid(np.arange(1, 13), np.arange(13))
boxes = pd.DataFrame(
    {
        name: ((score > 0) & (rows <= columns)).sum(axis=0)
        for name, score in scores_at(columns, rows).items()
    }
)
spread = np.ptp(boxes[PROBABILISTIC], axis=1).max()
svm_gap = boxes["Linear ML"] - boxes["SVM"]
claim(spread == 1, "The three probabilistic models differ by at most one box.")
claim(
    svm_gap.min() >= 0 and svm_gap.max() == 1,
    "The SVM's region begins up to one box above the linear boundary.",
)

libsvm = SVC(kernel="linear").fit(examples[["C", "N"]], examples["x"])
calls = {
    name: int((score > 0).sum())
    for name, score in scores_at(*examples[["C", "N"]].to_numpy().T).items()
}
calls["LIBSVM"] = int(libsvm.predict(examples[["C", "N"]]).sum())
claim(
    calls["SVM"] < calls["Linear ML"] < calls["Binomial"],
    "The SVM is the most cautious of the four.",
)
claim(
    calls["LIBSVM"] < min(calls["SVM"], calls["Linear ML"] / 3),
    "LIBSVM's defaults say yes far less often.",
)
STYLES = {"Binomial": (RED, "--"), "Linear ML": (BLUE, "-"), "Quadratic ML": (GREEN, "-.")}
grid = np.meshgrid(np.linspace(0, 12.6, 253), np.linspace(-0.6, 7.6, 165))
surfaces = {
    name: np.ma.masked_where(grid[1] > grid[0] + 0.5, s) for name, s in scores_at(*grid).items()
}
fig, ax = plt.subplots(figsize=(6.4, 4.1))
ax.contourf(*grid, surfaces["SVM"], [0, 100], colors=ORANGE, alpha=0.25, zorder=1)
draw_glyphs(cells, ax)
for name, (color, style) in STYLES.items():
    ax.contour(*grid, surfaces[name], [0], colors=color, linestyles=style, zorder=3)
    ax.plot([], [], color=color, ls=style, label=name)
ax.legend(
    handles=[
        *ax.get_legend_handles_labels()[0],
        Patch(color=ORANGE, alpha=0.25, label="SVM says yes"),
    ],
    loc="upper left",
)
show(
    fig,
    "fig-yeast-boundaries",
    caption=f"Our version of the paper's Figure 1, for {term}. Each box gives the number of known proteins with those counts, shaded by the share that have the term. Above its line, a model puts the probability over one half.",
    alt="A glyph plot crossed by three nearly coincident rising lines, with the SVM's shaded region beginning a little above them.",
)

# %% [markdown]
# The picture is much as the paper describes ({numref}`fig-yeast-boundaries`). In no column of the plot do the three probabilistic models disagree about more than one box. The binomial and the linear boundary are both straight, as {eq}`eq-decision-boundary` requires. The SVM is somewhat more cautious, and its region begins at most one box above the linear boundary.
#
# :::{dropdown} The SVM's agreement depends on our squared slacks
# One box can hold many proteins. The binomial model says yes to {eval}`calls["Binomial"]` of the known proteins, the linear model to {eval}`calls["Linear ML"]` and the SVM to {eval}`calls["SVM"]`, when {eval}`int(examples["x"].sum())` have the term. LIBSVM with a linear kernel and its default cost says yes to only {eval}`calls["LIBSVM"]`. An unsquared slack charges less for a gross error, so it is cheaper to give up most of a rare class that overlaps a common one.
# :::

# %% tags=["hide-input"]
YEAST = "MIPS 2006 and the GO slim of 2015, for the releases of 2004"
verdict(
    "best2004",
    "Figure 1, the probabilistic boundaries",
    theirs="the three boundaries rarely differ by more than one box",
    ours=f"they differ by at most {spread} box for up to 12 neighbors",
    data=f"{YEAST}; the commonest term, since the paper names none",
    outcome="reproduced",
    about="experiment",
    evidence="fig-yeast-boundaries",
)
verdict(
    "best2004",
    "Figure 1, the SVM region",
    theirs="its border very closely follows the maximum-likelihood boundaries",
    ours=f"within {svm_gap.max()} box of the linear boundary with squared slacks, but LIBSVM's defaults say yes to {calls['LIBSVM']} proteins against the linear model's {calls['Linear ML']}",
    data=f"{YEAST}; the paper states no SVM settings",
    outcome="partly",
    about="experiment",
    evidence="fig-yeast-boundaries",
)

# %% [markdown]
# ## Do they rank the proteins alike?
#
# A probability of one half is only one possible threshold. As we lower it, the *sensitivity*, the share of active proteins that we find, goes up. The *specificity*, the share of inactive proteins that we reject, goes down. The paper's second figure traces this trade from the held-out scores. It is a ROC curve in a mirror, and the area under it is the AUC.


# %%
def auc(x, scores):
    """Return the chance that an active protein outscores an inactive one."""
    return Ranking.from_scores(scores[x], scores[~x]).auc if x.any() else np.nan


def term_aucs(truth, scores):
    return pd.Series(map(auc, truth.to_numpy().T, scores.to_numpy().T), truth.columns)


truth = linear.truth
aucs = pd.DataFrame({name: term_aucs(truth, results[name].scores) for name in PROBABILISTIC})
edge = bootstrap(
    lambda x, first, second: auc(x, first) - auc(x, second),
    truth[term],
    results["Quadratic ML"].scores[term],
    linear.scores[term],
    draws=500,
    seed=SEED,
)

# %% tags=["hide-input"]
claim(np.ptp(aucs.loc[term]) < 0.015, "The three curves are hard to tell apart.")
claim(edge.low < 0 < edge.high, "The quadratic model has no detectable edge.")
fig, ax = plt.subplots(figsize=(5, 4))
for name, (color, style) in STYLES.items():
    false_positive_rate, sensitivity, _ = roc_curve(truth[term], results[name].scores[term])
    ax.plot(
        1 - false_positive_rate,
        sensitivity,
        color=color,
        ls=style,
        label=f"{name}, AUC {aucs.at[term, name]:.3f}",
    )
ax.plot([0, 1], [1, 0], ":", color=GRAY, label="Chance")
ax.set(xlabel="Specificity", ylabel="Sensitivity", xlim=(0, 1.01), ylim=(0, 1.01))
ax.legend(loc="lower left")
show(
    fig,
    "fig-yeast-sensitivity",
    caption=f"Our version of the paper's Figure 2: five-fold cross-validation for {term}.",
    alt="Three nearly identical curves above the diagonal of chance, with a knee at high specificity and a sensitivity near one half.",
)
verdict(
    "best2004",
    "Figure 2",
    theirs="the three curves follow each other closely, with a slight edge for the nonlinear predictor",
    ours=f"AUCs from {aucs.loc[term].min():.3f} to {aucs.loc[term].max():.3f}, and no detectable edge",
    data=f"{YEAST}; the commonest term and a quadratic potential",
    outcome="partly",
    about="experiment",
    evidence="fig-yeast-sensitivity",
)

# %% [markdown]
# The curves of {numref}`fig-yeast-sensitivity` are hard to tell apart. Each has a knee. To its right lie, roughly, the proteins with an active neighbor, which the models find cheaply. To its left lie those with $N = 0$, about which the network says little.
#
# The paper saw a slight edge for its nonlinear model. We see none: our quadratic model's AUC differs from the linear one's by {eval}`f"{edge:.3f}"`, where the parentheses give a 95% bootstrap interval over proteins.


# %% tags=["hide-cell"]
def auc_within_folds(result):
    """Return each term's AUC, computed in each fold and averaged over the folds."""
    folds = result.truth.groupby(result.outcomes["fold"])
    return pd.DataFrame([term_aucs(x, result.scores.loc[x.index]) for _, x in folds]).mean()


uninformed = auc_within_folds(results["Commonest term"])
agree("The commonest term's AUCs within folds, and one half", uninformed, 0.5)
within = pd.Series({name: auc_within_folds(results[name]).mean() for name in PROBABILISTIC})
pooled_baseline = term_aucs(truth, results["Commonest term"].scores).mean()
claim(
    pooled_baseline < 0.47 and (within > aucs.mean()).all(), "Pooling the folds pulls the AUC down."
)
claim(max(np.ptp(aucs.mean()), np.ptp(within)) < 0.015, "Over all terms, too, the three are close.")
claim(aucs.mean().idxmin() == "Quadratic ML", "Pooled, the quadratic model is last.")
claim(within.idxmax() == "Linear ML", "Within folds, the linear model is first.")

# The knee: proteins that have no active neighbor once their fold is hidden.
alone = pd.concat(
    neighbor_counts(network, annotations.drop(x.index))[1].loc[x.index, term] == 0
    for _, x in truth.groupby(linear.outcomes["fold"])
)[truth.index]
claim(
    0.45 < (~alone)[truth[term]].mean() < 0.65,
    "The knee parts proteins with and without an active neighbor.",
)
claim(
    auc(truth[term][alone], linear.scores[term][alone]) < 0.62,
    "The network says little about those without one.",
)

# %% [markdown]
# :::{dropdown} The same holds for all terms, however the folds are combined
# Averaged over all terms, the AUCs of the binomial, linear and quadratic models are {eval}`"{:.3f}, {:.3f} and {:.3f}".format(*aucs.mean())`. These pool the scores of the five folds, and for rare terms that pulls them down (see {ref}`the primer <primer-evaluation>`). A model that ignores the network gets {eval}`f"{pooled_baseline:.3f}"` in this way, and not one half. Computed within each fold, the three averages are {eval}`"{:.3f}, {:.3f} and {:.3f}".format(*within)`, and the quadratic model again has no edge.
# :::
#
# ## Does it pay to predict only when sure?
#
# To predict a protein's function, we score every term and take the best. The prediction is right if the protein has that term.
#
# A probability lets us abstain. The paper's third figure sorts the proteins by the probability of their top term, and plots the accuracy of the most confident ones against their number. We add a second panel, which asks whether the probabilities can be taken at their word.


# %%
def by_confidence(result):
    """Return each protein's top probability and its hit, most confident first."""
    top = result.scores.max(axis=1).sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"claimed": expit(top), "hit": result.hits[top.index]})


ranked = {name: by_confidence(results[name]) for name in PROBABILISTIC}
running = pd.DataFrame(
    {name: rows["hit"].expanding().mean().to_numpy() for name, rows in ranked.items()}
)
running.index += 1

# %% tags=["hide-input"]
widest = np.ptp(running.loc[250:], axis=1).max()
claimed = {name: rows["claimed"].mean() for name, rows in ranked.items()}
claim(widest < 0.05, "The three curves are nearly indistinguishable.")
claim(running.loc[500] > 0.7, "The surest predictions are far more accurate than the average.")
excess = {name: claimed[name] - results[name].accuracy for name in PROBABILISTIC}
claim(
    excess["Binomial"] > 0.05 > abs(excess["Linear ML"]),
    "The binomial model is too sure, and the linear one about right on average.",
)
surest = [rows.iloc[:250].mean() for rows in ranked.values()]
claim(
    [top["claimed"] > top["hit"] + 0.05 for top in surest],
    "At the very top, all three models promise more than they deliver.",
)

fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.3), sharey=True)
for name, (color, style) in STYLES.items():
    left.plot(running.loc[30:, name], color=color, ls=style, label=name)
    groups = ranked[name].groupby(np.arange(len(truth)) * 12 // len(truth)).mean()
    right.plot(groups["claimed"], groups["hit"], color=color, ls=style, marker="o", ms=3.5)
left.axhline(results["Commonest term"].accuracy, color=GRAY, ls=":", label="Commonest term")
left.set(
    xlabel="Predictions made",
    ylabel="Accuracy",
    ylim=(0, 1),
    title="The most confident",
)
left.legend()
right.plot([0, 1], [0, 1], color=GRAY, lw=1)
right.set(xlabel="Mean claimed probability", title="Twelve groups, by confidence")
for axis in (left.yaxis, right.xaxis):
    axis.set_major_formatter(PercentFormatter(1))
show(
    fig,
    "fig-yeast-confidence",
    caption="Left: our version of the paper's Figure 3, from 30 predictions on. Right: accuracy against the probability that the model claimed. Points below the diagonal are overconfident.",
    alt="Three overlapping curves fall from about ninety percent to thirty percent as more predictions are made. In the second panel the binomial curve lies furthest below the diagonal.",
)
verdict(
    "best2004",
    "Figure 3",
    theirs="accuracy rises as predictions are restricted to the most probable, and the three curves follow each other closely",
    ours=f"{running.loc[500].min():.0%} or more on the best 500 proteins; from 250 predictions on, the curves are within {100 * widest:.1f} points",
    data=YEAST,
    outcome="reproduced",
    about="experiment",
    evidence="fig-yeast-confidence",
)

# %% [markdown]
# For someone planning experiments, the left panel of {numref}`fig-yeast-confidence` is the useful result of this chapter. The linear model is right for only {eval}`f"{linear.accuracy:.0%}"` of all proteins, but for {eval}`f"{running.at[500, 'Linear ML']:.0%}"` of the 500 about which it is surest. Beyond the first few hundred predictions, the three models are again nearly indistinguishable.
#
# The right panel does tell them apart. The linear model's probabilities are about right on average, while the binomial model's are too high. This is what {ref}`Chapter 3 <chapter-3>` led us to expect of clustered neighbors: counting chooses as well as maximum likelihood, and is too sure of its choices. At the very top, all three models promise more than they deliver.

# %% [markdown] tags=["question"]
# **Quick question.** You square every probability that the linear model gives. Which panel of the figure changes?
#
# 1. The left one
# 2. The right one
# 3. Both
#
# <details><summary>Answers</summary>
#
# 1. **No.** Squaring keeps the order of the terms and of the proteins, and the left panel uses only that order.
# 2. **Yes.** The same predictions are right as before, but each now claims less. The points move left.
# 3. **No.** Only the claimed probabilities change, and the left panel does not show them.
#
# </details>

# %% [markdown]
# ## How much comes from the network?
#
# The paper compares its accuracies with a "randomized network", without saying how it was randomized. There are two natural ways.
#
# *Shuffling* keeps the network and deals the sets of terms out again among the known proteins. It destroys every link between a protein's position and its function.
#
# *Rewiring* keeps the labels and scrambles the edges. It repeatedly takes two edges, a–b and c–d, and replaces them by a–d and c–b, unless that would repeat an edge or make a loop {cite:p}`maslov2002`. Every protein keeps its degree. If hubs tend to have certain functions, that signal survives rewiring, and only the identity of the partners is lost.
#
# We cross-validate the binomial model on ten networks of each kind, and set them beside the paper's Table 1.

# %%
DRAWS = 10
seeds = range(DRAWS * SEED, DRAWS * (SEED + 1))
rewired_networks = [rewire(network, seed=seed) for seed in seeds]


def null_accuracies(problems):
    """Return the binomial model's accuracy on each pair of a network and annotations."""
    return pd.Series([evaluate(models["Binomial"], *problem).accuracy for problem in problems])


null_accuracy = {
    "rewired": null_accuracies((null, annotations) for null in rewired_networks),
    "shuffled": null_accuracies(
        (network, shuffle_labels(network, annotations, seed=seed)) for seed in seeds
    ),
}


# %% tags=["hide-input"]
def points(estimate):
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * np.array(estimate)))


PAPER = {"Binomial": "31%", "Linear ML": "33%", "Quadratic ML": "31.7%", "SVM": "29.8%"}
PAPER_NULL = "11.4%"
PAPER_PROCESS, PAPER_PROCESS_NULL = "32.5%", "8.7%"
behind = {name: paired_difference(result.hits, linear.hits) for name, result in results.items()}
rows = {
    name: [
        PAPER.get(name),
        f"{result.estimate:.1%}",
        None if result is linear else points(behind[name]),
    ]
    for name, result in results.items()
}
for kind, accuracies in null_accuracy.items():
    summary = f"{accuracies.mean():.1%} ({accuracies.min():.1%} to {accuracies.max():.1%})"
    rows[f"Binomial, {kind}"] = [PAPER_NULL, summary, None]
table(
    pd.DataFrame(rows, ["Paper", "Ours", "Points above linear ML"]).T.rename_axis("Method"),
    "tab-yeast-accuracy",
    caption=f"The paper's Table 1 beside ours: top-1 accuracy in five-fold cross-validation, on our {len(truth):,} proteins and {truth.shape[1]} process terms. Parentheses give 95% intervals, and for the null networks the range of ten draws. The paper does not say which kind of null network it used. A point is one percentage point.",
)

accuracy = pd.Series({name: result.accuracy for name, result in results.items()})
gain = accuracy["Binomial"] / null_accuracy["rewired"].mean()
for name in ("Binomial", "Quadratic ML", "Majority vote"):
    claim(behind[name].low < 0 < behind[name].high, f"We cannot tell {name} from the linear model.")
claim(np.ptp(accuracy[FOUR]) < 0.035, "The four methods lie within a few points of each other.")
claim(
    behind["SVM"].high < 0 and accuracy[FOUR].idxmin() == "SVM",
    "The SVM is last, and detectably worse.",
)
claim(2.5 < gain < 3.2, "The real network nearly triples the accuracy.")
claim(
    [abs(a.mean() - accuracy["Commonest term"]) < 0.01 for a in null_accuracy.values()],
    "Both null networks land on the commonest term's accuracy.",
)

# %% [markdown]
# {numref}`tab-yeast-accuracy` bears out the paper's main finding. The four methods lie within a few points of each other, with the SVM last, as it was for them. The real network nearly triples the accuracy of a rewired one. Both null networks land within a point of the commonest term's accuracy: with nothing to learn from the neighbors, the model falls back on its prior.
#
# To compare two methods, do not look at whether their own intervals overlap. The methods are tested on the same proteins, and largely succeed and fail on the same ones. The last column takes the difference protein by protein, which cancels what they share and gives a narrower interval. Even so, we cannot tell the linear model from the binomial one, the quadratic one, or the plain majority vote, which has no parameters at all. (All our intervals treat proteins as independent. Neighbors are not, so the intervals are somewhat optimistic.)

# %% [markdown] tags=["question"]
# **Quick question.** Two methods score 30% and 31% on the same proteins, each with an interval of 1.6 points to either side. When is the better one detectably better?
#
# 1. When they seldom disagree
# 2. Never, because the intervals overlap
# 3. When the test uses more folds
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The paired difference is 0 wherever they agree, so its interval can be far narrower than theirs.
# 2. **No.** Those intervals include the luck of which proteins were tested, and both methods share that luck.
# 3. **No.** More folds add no proteins, and so hardly narrow any interval.
#
# </details>

# %% tags=["hide-cell"]
single = truth.sum(axis=1) == 1
strict = pd.Series({name: result.hits[single].mean() for name, result in results.items()})
claim(strict < accuracy, "With one right answer, every accuracy is lower.")
claim(
    np.ptp(strict[FOUR]) < 0.035 and strict[FOUR].min() > 2.5 * strict["Commonest term"],
    "The four methods are still close, and far above the baseline.",
)
table(strict.to_frame("Proteins with one term"), formats="{:.1%}")

# %% [markdown]
# :::{dropdown} Does it matter that any of a protein's terms counts as right?
# The paper's "unique function assignments" may mean that each protein had one term. On our {eval}`int(single.sum())` proteins with exactly one, the four methods score from {eval}`f"{strict[FOUR].min():.1%}"` to {eval}`f"{strict[FOUR].max():.1%}"`, and the commonest term {eval}`f"{strict['Commonest term']:.1%}"`. Every accuracy is lower, so the closeness of our numbers to the paper's is indeed partly luck. The comparison is the same: the four methods are close, and far above the baseline.
# :::

# %% tags=["hide-input"]
headline(
    "Do a protein's neighbors tell its function?",
    f"Partly: on the yeast network of 2006, the paper's four methods name a right process for {accuracy[FOUR].min():.0%} to {accuracy[FOUR].max():.0%} of proteins, a plain vote for {accuracy['Majority vote']:.0%}, and the commonest term for {accuracy['Commonest term']:.0%}.",
)
verdict(
    "best2004",
    "Table 1, the four classifiers",
    theirs=f"all perform alike, from {PAPER['SVM']} to {PAPER['Linear ML']}, with the SVM lowest",
    ours=", ".join(f"{name} {accuracy[name]:.1%}" for name in FOUR),
    data=f"{YEAST}; {truth.shape[1]} process terms for 32, and any of a protein's terms counts",
    outcome="reproduced",
    about="experiment",
    evidence="tab-yeast-accuracy",
)
verdict(
    "best2004",
    "Table 1, the randomized network",
    theirs=f"{PAPER_NULL}, so that the network roughly triples the accuracy; a second block of the table has {PAPER_PROCESS} against {PAPER_PROCESS_NULL}, a larger factor",
    ours=f"{null_accuracy['rewired'].mean():.1%} when rewired and {null_accuracy['shuffled'].mean():.1%} when shuffled; the network multiplies the accuracy by {gain:.1f}",
    data=f"{YEAST}; the paper does not say how it randomized",
    outcome="reproduced",
    about="experiment",
    evidence="tab-yeast-accuracy",
)

# %% [markdown]
# ## Why is the SVM last?
#
# Of the paper's four methods, only the SVM is detectably worse than the linear model, although it was given the most information. Is that information harmful, or is it the SVM? Having seen the table, we try two variations to find out. They are a diagnosis, and do not replace its row.

# %%
variations = {
    "All counts, cost 1": results["SVM"],
    "All counts, cost 0.01": evaluate(NeighborSVM(cost=0.01), network, annotations),
    "Own count, cost 1": evaluate(NeighborSVM(cross=False), network, annotations),
}
shifts = [paired_difference(result.hits, linear.hits) for result in variations.values()]

# %% tags=["hide-input"]
claim(shifts[1].value > shifts[0].value + 0.01, "At the default cost the SVM overfits.")
claim(
    [shift.low < 0 < shift.high for shift in shifts[1:]],
    "Both variations rejoin the linear model, and neither pulls ahead.",
)
table(
    pd.DataFrame(
        {
            "Accuracy": [f"{r.estimate:.1%}" for r in variations.values()],
            "Points above linear ML": [*map(points, shifts)],
        },
        pd.Index(variations, name="SVM"),
    ),
    "tab-yeast-svm",
    caption="The SVM catches up when it has fewer weights, or when they are held back more firmly.",
)

# %% [markdown]
# With cross-predictors, each term has over a hundred weights, and the median term has {eval}`f"{labels.sum().median():.0f}"` active proteins from which to learn them. At the default cost the SVM overfits. With a lower cost, or without cross-predictors, it rejoins the others ({numref}`tab-yeast-svm`). In neither case does it pull clearly ahead.

# %% tags=["hide-input"]
verdict(
    "best2004",
    "Cross-predictors in the SVM",
    theirs="the counts of other terms neither improve nor harm the predictions",
    ours=f"{accuracy['SVM']:.1%} with them and {variations['Own count, cost 1'].accuracy:.1%} without at the default cost; a lower cost removes the harm",
    data=f"{YEAST}; squared slacks",
    outcome="partly",
    about="experiment",
    evidence="tab-yeast-svm",
)

# %% [markdown]
# ## Which aspect does the network know best?
#
# The paper's text says that it concentrates on processes. Yet its table ends with a separate block marked "process", which leaves the aspect of the first block unclear (see {ref}`the errata <errata>`). We run all three.

# %%
aspects = {"Process": results}
rewired = {"Process": null_accuracy["rewired"].mean()}
for aspect in ("Function", "Component"):
    slim = fetch_go_slim(2015, aspect.lower())
    aspects[aspect] = {name: evaluate(model, network, slim) for name, model in models.items()}
    rewired[aspect] = null_accuracies((null, slim) for null in rewired_networks).mean()

# %% tags=["hide-input"]
by_aspect = pd.DataFrame(
    {
        aspect: {name: f"{r.estimate:.1%}" for name, r in runs.items()}
        for aspect, runs in aspects.items()
    }
)
by_aspect.loc["Binomial, rewired"] = {aspect: f"{value:.1%}" for aspect, value in rewired.items()}
lift = {
    aspect: paired_difference(runs["Linear ML"].hits, runs["Commonest term"].hits)
    for aspect, runs in aspects.items()
}
claim(
    lift["Process"].low > lift["Function"].high
    and lift["Function"].low > lift["Component"].high > lift["Component"].low > 0,
    "The network adds most for processes, and least for components.",
)
claim(
    [np.ptp([runs[name].accuracy for name in FOUR]) < 0.035 for runs in aspects.values()],
    "Within each aspect, the four methods stay close.",
)
commonest = fetch_go_names()[aspects["Component"]["Binomial"].truth.sum().idxmax()]
claim(commonest == "cytoplasm", "The commonest component is the cytoplasm.")
by_aspect.loc["Linear ML minus commonest term, points"] = {a: points(lift[a]) for a in lift}
table(
    by_aspect.rename_axis("Method"),
    "tab-yeast-aspects",
    caption="Top-1 accuracy for each aspect of the Gene Ontology, with 95% intervals. The rewired row is the mean of ten networks.",
)
verdict(
    "best2004",
    "Processes suit the network best",
    theirs="expects processes to correspond most closely to the interactions",
    ours="the gain over the commonest term, in points, is "
    + ", ".join(f"{100 * lift[a].value:.1f} for {a.lower()}" for a in lift),
    data=YEAST,
    outcome="reproduced",
    about="experiment",
    evidence="tab-yeast-aspects",
)

# %% [markdown]
# Read without its baseline, {numref}`tab-yeast-aspects` would say that the network is best at predicting cellular components. But most proteins are found in the cytoplasm, the part of the cell outside the nucleus, and always saying so does nearly as well. The last row shows what the network *adds*, and by that measure the authors were right to expect most from processes. Within each aspect, the four methods again stay close.
#
# ## Would combining the predictors help?
#
# The paper says that the predictions were so similar that combining them would not have helped. We try two combinations that need no fitting. One averages the three models' probabilities. The other lets all four methods vote for their top terms, and breaks ties by that average.

# %%
average = sum(expit(results[name].scores) for name in PROBABILISTIC) / 3
ballots = sum(
    results[name].scores.rank(axis=1, ascending=False, method="min") == 1 for name in FOUR
)
combined = {
    "Average of three": top_hits(average, truth),
    "Vote of four": top_hits(ballots + average / 2, truth),
}

# %% tags=["hide-input"]
best = accuracy[FOUR].idxmax()
over_best = {name: paired_difference(hits, results[best].hits) for name, hits in combined.items()}
claim(
    [change.low < 0 < change.high for change in over_best.values()],
    "Neither combination helps detectably.",
)

same_term = results["Binomial"].scores.idxmax(axis=1) == linear.scores.idxmax(axis=1)
any_right = np.max([results[name].hits for name in FOUR], axis=0).mean()
both_wrong = (linear.hits + results["Binomial"].hits)[~same_term] == 0
claim(
    both_wrong.mean() > 0.5 and any_right < 0.4,
    "The disagreements are mostly between two wrong answers.",
)

table(
    pd.DataFrame(
        {
            "Accuracy": [f"{proportion(hits):.1%}" for hits in combined.values()],
            f"Points above {best.lower()}": [*map(points, over_best.values())],
        },
        pd.Index(combined, name="Combination"),
    ),
    "tab-yeast-combined",
    caption="Combinations against the best single method.",
)
verdict(
    "best2004",
    "Combining the predictors",
    theirs="would not have improved the accuracy",
    ours=f"averaging changes it by {points(over_best['Average of three'])} points from the best single method",
    data=f"{YEAST}; the paper gives no numbers",
    outcome="reproduced",
    about="experiment",
    evidence="tab-yeast-combined",
)

# %% [markdown]
# Neither helps detectably ({numref}`tab-yeast-combined`), although the predictions are less alike than the accuracies suggest. The binomial and the linear model name the same top term for only {eval}`f"{same_term.mean():.0%}"` of the proteins. But the disagreements are mostly between two wrong answers. Even an oracle that always picked a right method out of the four, when there was one, would reach only {eval}`f"{any_right:.0%}"`.
#
# ## Would larger neighborhoods help?
#
# In {ref}`Chapter 1 <chapter-1>` some enrichment remained two edges away. To use it, we give the potential a separate pair of counts for each distance $k$, up to some *order*:
#
# $$
# \begin{aligned}
# u = \alpha_0 + \sum_k \bigl( & \alpha_{2k-1} C^{[k]} \\
# & + \alpha_{2k} N^{[k]} \bigr) .
# \end{aligned}
# $$ (eq-higher-order)
#
# As in {ref}`Chapter 2 <chapter-2>`, the log-odds of the term are $-u$. Here $C^{[k]}$ counts the known proteins in ring $k$, those whose shortest path from ours has exactly $k$ edges, and $N^{[k]}$ the active ones among them. The fit decides how much each ring is worth.

# %%
orders = {1: linear} | {
    k: evaluate(LogisticPotential(order=k), network, annotations) for k in (2, 3)
}

# %% tags=["hide-input"]
wider = {k: paired_difference(orders[k].hits, linear.hits) for k in (2, 3)}
mean_auc = {k: term_aucs(truth, result.scores).mean() for k, result in orders.items()}
claim([0 < change.value < 0.02 for change in wider.values()], "The second ring adds about a point.")
claim(abs(wider[3].value - wider[2].value) < 0.005, "The third adds next to nothing more.")
claim(
    mean_auc[2] > mean_auc[1] + 0.01
    and auc_within_folds(orders[2]).mean() > within["Linear ML"] + 0.01,
    "The AUC gains, whether pooled or within folds.",
)

table(
    pd.DataFrame(
        {
            "Accuracy": {k: f"{result.estimate:.1%}" for k, result in orders.items()},
            "Points above order 1": {k: points(difference) for k, difference in wider.items()},
            "Mean AUC over terms": mean_auc,
        }
    ).rename_axis("Order"),
    "tab-yeast-orders",
    caption="The linear potential with neighbors up to one, two and three edges away.",
)
verdict(
    "best2004",
    "Larger neighborhoods",
    theirs="second and higher-order neighbors do not substantially improve the predictions",
    ours=f"the second order changes the accuracy by {points(wider[2])} points, and the third by {points(wider[3])}",
    data=f"{YEAST}; the paper gives neither its model nor numbers",
    outcome="reproduced",
    about="experiment",
    evidence="tab-yeast-orders",
)

# %% [markdown]
# The second ring adds about a point, and the third next to nothing more ({numref}`tab-yeast-orders`). The AUC also gains, whether pooled as in the table or computed within folds, presumably because the second ring can rank the many proteins that have no active neighbor. We agree with the paper that this is no substantial improvement in naming a protein's function.
#
# ## Does it carry over to the fruit fly?
#
# The paper's results end with one sentence: on the then new two-hybrid network of *Drosophila melanogaster* {cite:p}`giot2003`, the results were similar. It gives no numbers and does not say which annotations it used. We take the interactions that the mentha database credits to that study, and the GO terms that {cite:t}`lazarsfeld2019` used for the fly. These mix processes and molecular functions.

# %%
fly, fly_terms = fetch_fly_network(), fetch_fly_go()
fly_results = {name: evaluate(model, fly, fly_terms) for name, model in models.items()}
rewired_flies = [rewire(fly, seed=seed) for seed in seeds]
fly_rewired = null_accuracies((null, fly_terms) for null in rewired_flies)
fly_baseline = fly_results["Commonest term"]
fly_lift = {
    name: paired_difference(result.hits, fly_baseline.hits) for name, result in fly_results.items()
}
claim(
    [change.low <= 0 for change in fly_lift.values()],
    "No method detectably beats the commonest term.",
)
claim(fly_lift["SVM"].high < 0, "The SVM is far worse.")
claim(fly_lift["Majority vote"].value < 0, "The vote falls below the commonest term.")
fly

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3), sharex=True, sharey=True)
for ax, runs, null, title in zip(
    axes,
    (results, fly_results),
    (null_accuracy["rewired"], fly_rewired),
    ("Yeast", "Fly"),
    strict=True,
):
    value, low, high = np.array([result.estimate for result in runs.values()]).T
    ax.errorbar(value, list(runs), xerr=[value - low, high - value], fmt="o")
    ax.axvline(null.mean(), color=RED, ls="--", lw=1.2, label="Binomial model on rewired networks")
    ax.set(title=title, xlabel="Top-1 accuracy", xlim=(0, 0.4))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
axes[0].invert_yaxis()
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower right")
show(
    fig,
    "fig-yeast-fly",
    caption="Similar accuracies with different meanings. In yeast the methods are far above the commonest term and the rewired networks. In the fly they are not. Bars are 95% intervals.",
    alt="Two dot plots. In both, most methods are near thirty percent. The baseline and the null are near eleven percent for yeast and near thirty-one percent for the fly.",
)

# %% [markdown]
# At first sight the results are indeed similar: the binomial model is right for {eval}`f"{fly_results['Binomial'].accuracy:.0%}"` of the known proteins. {numref}`fig-yeast-fly` shows why that number misleads. The commonest term alone does as well, and so does the binomial model on rewired networks. No method is detectably better than ignoring the network. The vote falls below that baseline, and the SVM, with even more weights to fit than in yeast, is far worse.
#
# This does not show that the paper was wrong about its own data, which we do not have. What it does show is that "similar results" cannot be judged from an accuracy alone.


# %% tags=["hide-cell"]
def sharing(network, known):
    """Return the share of edges between known proteins whose two ends have a term in common."""
    edges = network.subnetwork(known.index).edges
    return (known.loc[edges["a"]].to_numpy() & known.loc[edges["b"]].to_numpy()).any(axis=1).mean()


in_yeast = [sharing(one, truth) for one in (network, rewired_networks[0])]
in_fly = [sharing(one, fly_baseline.truth) for one in (fly, rewired_flies[0])]
claim(
    in_yeast[0] > 2.5 * in_yeast[1] and 1 < in_fly[0] / in_fly[1] < 1.4,
    "The fly's edges share terms hardly more often than chance.",
)

# %% [markdown]
# :::{dropdown} Why is the fly different?
# The edges themselves tell the same story. In yeast, {eval}`f"{in_yeast[0]:.0%}"` of the edges between known proteins join two that share a term, against {eval}`f"{in_yeast[1]:.0%}"` after rewiring. In the fly the figures are {eval}`f"{in_fly[0]:.0%}"` and {eval}`f"{in_fly[1]:.0%}"`.
#
# Our fly terms are broad and overlap heavily, with {eval}`f"{fly_baseline.truth.sum(axis=1).mean():.1f}"` for the average protein, and we use the screen's interactions whatever their confidence. And although most of MIPS also comes from two-hybrid tests, it pools several screens with many small, focused studies.
# :::

# %% tags=["hide-input"]
verdict(
    "best2004",
    "The fly network",
    theirs="similar results to yeast, with no numbers given",
    ours=f"a similar accuracy, {fly_results['Binomial'].accuracy:.1%}, but the commonest term scores {fly_baseline.accuracy:.1%} and no method detectably beats it",
    data="The screen of Giot et al. as held by mentha in 2017, and the GO terms of Lazarsfeld et al.; the paper's annotations are not stated",
    outcome="not reproduced",
    about="experiment",
    evidence="fig-yeast-fly",
)

# %% [markdown] tags=["question"]
# **Quick question.** A new method is right for 70% of the proteins on a new network. What do you ask first?
#
# 1. Whether the test used five folds or ten
# 2. What the commonest term scores there
# 3. How it compares with the 30% of this chapter
#
# <details><summary>Answers</summary>
#
# 1. **No.** That moves an accuracy by a point or so.
# 2. **Yes.** For yeast's components, always saying "cytoplasm" does about that well. Only the gain over a baseline belongs to the network.
# 3. **No.** Accuracies on different terms cannot be compared, as the three aspects show.
#
# </details>

# %% [markdown]
# ## Takeaways
#
# - On a network, hide the held-out labels before computing any feature.
# - On yeast, counting does as well as maximum likelihood, and both nearly triple the accuracy of a randomized network. The paper's main finding holds on later data.
# - A polynomial potential, cross-predictors, larger neighborhoods and combinations all add little or nothing. For processes, even the plain vote keeps up.
# - What a probabilistic model adds is a ranking by confidence. The top of that ranking is far more accurate than the average, although less so than the models claim.
# - An accuracy needs a baseline. The fly and yeast scores are nearly equal, and only one of them owes much to the network.
#
# The authors suggest that the limit lies in the network and not in the methods. {ref}`Chapter 6 <chapter-6>` puts that to the test.
#
# ## Exercises

# %% tags=["setup"]
from ppilib.datasets import make_function_network
from ppilib.function import LogisticPotential

planted, planted_terms = make_function_network(300, 5, mean_degree=4, seed=5)

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise"]
# ### Audit a published table
#
# *Level: basic. Time: 10 minutes.*
#
# Table 1 of Best et al. reports 623, 655, 640 and 601 successes for its four classifiers and 101 for the randomized network, out of 2,014. It gives the accuracies as 31%, 33%, 31.7%, 29.8% and 11.4%. Check them. Then use the standard error $\sqrt{p (1 - p) / n}$ of an accuracy $p$ on $n$ proteins to judge whether the table shows that the second classifier beats the first. What else would you need to know?

# %% [markdown] tags=["solution"]
# The counts give 30.9%, 32.5%, 31.8%, 29.8% and 5.0%. The first four agree with the table to within rounding or a tenth of a point. The last does not: 11.4% of 2,014 would be about 230 successes.
#
# The standard error of each accuracy is about one point, and that of a difference between two independent accuracies about 1.5 points. The gap of 1.6 points would then be unremarkable. But the classifiers were tested on the same proteins, so the right test is paired. For that we need the number of proteins on which exactly one of them was right, and the table does not give it.

# %% [markdown] tags=["exercise"]
# ### Hold out without leaking
#
# *Level: basic. Time: 15 minutes.*
#
# Write a function that returns the scores of a linear `LogisticPotential` for the proteins in the list `held_out`, in such a way that their own annotations have no influence. The held-out proteins must stay in the network. A model is used as `model.fit(network, annotations).decision_function(proteins)`.


# %% tags=["blank"]
def held_out_scores(network, annotations, held_out):
    """Return a table of the held-out proteins by terms."""
    return ...


# %% tags=["check", "raises-exception"]
reference = LogisticPotential().cross_validate(planted, planted_terms)
fold = list(reference.outcomes.index[reference.outcomes["fold"] == 0])
expect(
    held_out_scores(planted, planted_terms, fold),
    reference.scores.loc[fold].to_numpy(),
    "The model must be fitted on annotations from which the held-out proteins are missing.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# A protein's own label is not among its counts, but it shapes alpha and its neighbors' counts.
def held_out_scores(network, annotations, held_out):
    return LogisticPotential().fit(network, annotations).decision_function(held_out)


# %% [markdown] tags=["solution"]
# Drop the rows before fitting. A protein that is absent from the annotations is unknown, so it adds to nobody's counts. A good test for a leak in any pipeline is to scramble the held-out labels and confirm that no held-out score moves.


# %% tags=["solution"]
def held_out_scores(network, annotations, held_out):
    return LogisticPotential().fit(network, annotations.drop(held_out)).decision_function(held_out)


print(held_out_scores(planted, planted_terms, ["P000", "P001"]).round(2))

# %% tags=["hidden"]
other = make_function_network(120, 3, seed=8)
reference = LogisticPotential().cross_validate(*other, folds=3)
fold = list(reference.outcomes.index[reference.outcomes["fold"] == 2])
expect(
    held_out_scores(*other, fold),
    reference.scores.loc[fold].to_numpy(),
    "The held-out proteins must be missing from the annotations that the model is fitted on.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### Pair the comparison
#
# *Level: intermediate. Time: 15 minutes.*
#
# Two arrays hold 1 where a method was right about a protein and 0 where it was wrong, for the same $n$ proteins in the same order. Return the difference between the two accuracies and its standard error. The *standard error* of a mean of $n$ values is their standard deviation over $\sqrt{n}$. Use the sample standard deviation, with $n - 1$ in its denominator.


# %% tags=["blank"]
def difference_and_error(first, second):
    """Return (accuracy of first minus accuracy of second, its standard error)."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    difference_and_error(np.repeat([1, 0], [35, 65]), np.repeat([1, 0], [30, 70])),
    (0.05, 0.021904),
    "These methods disagree on only five proteins. Should the other 95 add any noise to the difference?",
)
expect(
    difference_and_error(np.array([1, 1, 0, 0, 1]), np.array([0, 1, 1, 0, 0])),
    (0.2, 0.374166),
    "Here each method is sometimes right where the other is wrong. Keep the sign of each difference.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This treats the methods as if they had been tested on different proteins.
def difference_and_error(first, second):
    return first.mean() - second.mean(), np.sqrt(
        (first.var(ddof=1) + second.var(ddof=1)) / len(first)
    )


# %% [markdown] tags=["solution"]
# Subtract first, and treat the differences as one sample. A protein on which the methods agree contributes a zero, so two methods that seldom disagree can be told apart by a small gap. In the check, the gap of five points is more than two paired standard errors, and less than one unpaired one.


# %% tags=["solution"]
def difference_and_error(first, second):
    differences = first - second
    return differences.mean(), differences.std(ddof=1) / np.sqrt(len(differences))


gap = difference_and_error(np.repeat([1, 0], [35, 65]), np.repeat([1, 0], [30, 70]))
print("A difference of {:.3f}, with a standard error of {:.3f}".format(*gap))

# %% tags=["hidden"]
expect(
    difference_and_error(np.array([0, 0, 1, 0]), np.array([1, 1, 1, 0])),
    (-0.5, 12**-0.5),
    "Take the differences protein by protein, and keep their signs.",
)


# %% [markdown] tags=["exercise", "in-page"]
# ### One step of rewiring
#
# *Level: intermediate. Time: 15 minutes.*
#
# A network is a set of edges, each a `frozenset` of two names. Write the step that replaces the edges `a`–`b` and `c`–`d` by `a`–`d` and `c`–`b`. Return a new set. If the swap would change any protein's degree or join a protein to itself, return the edges as they were.


# %% tags=["blank"]
def swap(edges, a, b, c, d):
    """Return the set of edges after the swap."""
    return ...


# %% tags=["check", "raises-exception"]
path = set(map(frozenset, ["pq", "qr", "rs"]))
expect(
    swap(set(path), "p", "q", "s", "r"),
    set(map(frozenset, ["pr", "qr", "qs"])),
    "Replace p-q and s-r by p-r and s-q.",
)
expect(
    swap(set(path), "p", "q", "r", "s"),
    path,
    "The edge r-q exists already, so this swap must be refused.",
)
expect(
    swap(set(path), "p", "q", "q", "r"),
    path,
    "This swap would join q to itself, so it must be refused.",
)
expect(swap(set(path), "q", "p", "r", "q"), path, "Either of the two new edges can be a loop.")


# %% tags=["mistake"]
# A tempting wrong answer.
# This avoids loops, but a new edge may exist already, and the set then swallows it.
def swap(edges, a, b, c, d):
    if a == d or c == b:
        return set(edges)
    return edges - {frozenset((a, b)), frozenset((c, d))} | {frozenset((a, d)), frozenset((c, b))}


# %% [markdown] tags=["solution"]
# Refuse the swap if a new edge is a loop or is already present. Repeated edges arise most often between hubs, so merging them would drain edges from exactly the proteins whose degrees we meant to control for.


# %% tags=["solution"]
def swap(edges, a, b, c, d):
    old, new = {frozenset((a, b)), frozenset((c, d))}, {frozenset((a, d)), frozenset((c, b))}
    if a == d or c == b or new & edges:
        return set(edges)
    return edges - old | new


after = swap(set(map(frozenset, ["pq", "qr", "rs"])), "p", "q", "s", "r")
print(sorted("".join(sorted(edge)) for edge in after))

# %% tags=["hidden"]
ring = set(map(frozenset, ["uv", "vw", "wx", "xy", "yu"]))
expect(
    swap(set(ring), "u", "v", "x", "w"),
    set(map(frozenset, ["uw", "vw", "vx", "xy", "yu"])),
    "This swap is allowed, and replaces two edges.",
)
expect(swap(set(ring), "u", "v", "x", "y"), ring, "The edge u-y exists already.")


# %% [markdown] tags=["exercise"]
# ### Which null?
#
# *Level: advanced. Time: 15 minutes.*
#
# Imagine an organism in which every hub (a protein with many partners) is a chaperone (one that helps others to fold), no other protein is, and partners are otherwise chosen at random. The linear potential gives a term the log-odds $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$, where $C$ counts a protein's known neighbors and $N$ those with the term. How well would it predict "chaperone" on the real network, after *rewiring* the edges so that every protein keeps its number of partners, and after *shuffling* the labels among the proteins? What does each comparison say about whether partners share functions?

# %% [markdown] tags=["solution"]
# On the real network it would do very well, by learning a negative $\alpha_1$: a large $C$ gives a chaperone away. Rewiring keeps every degree, so it would do just as well there. Shuffling moves the label to proteins of any degree, and the model would fall to chance. The comparison with shuffled labels shows that the network holds information. Only the comparison with rewiring shows that none of it lies in *who* the partners are, so that there is no guilt by association here at all.

# %% [markdown]
# ## Further reading
#
# {cite:t}`maslov2002` compare a protein network with rewired copies, and find that its hubs avoid each other. {cite:t}`gillis2012` argue that much of the accuracy of network methods rests on very few edges. {cite:t}`sharan2007` survey the rivals of this chapter's methods.

# %% [markdown]
# ## References
