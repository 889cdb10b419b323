# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-9)=
# # Heterodimers in the yeast interactome
#
# Given that two yeast proteins interact, can we tell whether they form a complex by themselves or belong to something larger? {cite:t}`ruan2013` answer yes. They report that their support vector machine does far better than the best earlier method, that the composition kernel helps it, and that its settings hardly matter. We repeat each of their experiments, on the same pairs of proteins, and ask why it comes out as it does.
#
# Two limits apply throughout. We had the running text of the paper, but not its tables, its figures, its supplement or the values in its formulas. So *the paper's model* always means our reconstruction of it, we test only what the text claims, and every grid of settings is our own. And for most of the network's edges we know only the rank of the weight, so **the lower weights are filled in by rank**. A section near the end measures how much that matters.
#
# **You need** the features and clusterers of {ref}`Chapter 7 <chapter-7>`, the classifier of {ref}`Chapter 8 <chapter-8>`, and the {ref}`primer on evaluation <primer-evaluation>`. The chapter uses {ref}`downloaded data <data>`.
#
# **You will be able to** turn a catalog of complexes into labeled examples; tell a better ranking from a better threshold; design a control for a kernel; compare a model fairly with its baselines; and check whether a conclusion depends on data that you had to fill in.

# %%
from functools import cache
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from ppilib import Network
from ppilib.datasets import (
    fetch_cyc2008,
    fetch_go_slim,
    fetch_wiphi,
    fetch_yeast_domains,
    fetch_yeast_expression,
)
from ppilib.dimers import (
    CompositionSVC,
    NaiveBayes,
    bayes_features,
    composition_kernel,
    held_out_scores,
    label_pairs,
    mcl,
    mcode,
    nwe,
    pair_components,
    pair_features,
    precision_recall_f,
    rrw,
)
from ppilib.metrics import Ranking, bootstrap
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    RED,
    agree,
    claim,
    draw_network,
    show,
    table,
    use_style,
    verdict,
)

use_style()


# %%
SEED = 0


# %% [markdown]
# ## Which pairs are the examples?
#
# The network is WI-PHI {cite:p}`kiemer2007`, which merges many yeast experiments and gives each interaction a weight that grows with the evidence for it. The truth is CYC2008 {cite:p}`pu2009`, a curated catalog of yeast complexes. The domains are those of Pfam, a database of domain families, as of 2020, later than any that the authors could have used.
#
# A catalog lists complexes, and a classifier needs labeled pairs. The paper's rule asks two questions about each edge: is it a complex, and does it lie inside a larger one?
#
# - An edge that is a complex, and lies inside no larger one, is *positive*.
# - An edge that lies inside a larger complex, and is no complex itself, is *negative*.
# - Every other edge is left out, because the catalog says either both things about it or neither.
#
# We apply the rule by hand to the small network of {numref}`fig-dimer-labels`.

# %%
toy = Network.from_edges(map(tuple, ["AB", "AC", "BC", "BD", "CD", "DE", "EF"]))
catalog = {"tetramer": set("ABCD"), "inner dimer": set("AB"), "free dimer": set("EF")}

by_hand = {}
for a, b in toy.edges[["a", "b"]].to_numpy():
    is_complex = any({a, b} == members for members in catalog.values())
    in_larger = any({a, b} < members for members in catalog.values())
    if is_complex != in_larger:
        by_hand[a, b] = int(is_complex)

by_library = label_pairs(toy, catalog).set_index(["a", "b"])["label"]
agree("By hand and by the library", pd.Series(by_hand), by_library)
claim(
    by_library.to_dict()
    == dict.fromkeys(map(tuple, ["AC", "BC", "BD", "CD"]), 0) | {("E", "F"): 1},
    "four edges are negative, and EF is positive.",
)

# %% tags=["hide-input"]
at = {"A": (0, 1), "B": (1.2, 1), "C": (0, 0), "D": (1.2, 0), "E": (2.6, 0), "F": (2.6, 1)}
fig, ax = plt.subplots(figsize=(4.8, 2.5))
draw_network(toy, ax, positions=at, colors=dict.fromkeys("ABCD", BLUE), highlight=[("E", "F")])
for a, b in toy.edges[["a", "b"]].to_numpy():
    word = {0: "negative", 1: "positive", None: "left out"}[by_hand.get((a, b))]
    box = {"boxstyle": "round,pad=0.15", "color": "white"}
    ax.text(*np.add(at[a], at[b]) / 2, word, ha="center", va="center", size=9, bbox=box)
show(
    fig,
    "fig-dimer-labels",
    caption="The labeling rule. The catalog lists the complexes ABCD, AB and EF. The edge AB is both a dimer and part of a larger complex, and about DE the catalog is silent.",
    alt="Six proteins. Four edges inside a complex of four are negative, the edge EF is positive, and AB and DE are left out.",
)

# %% [markdown]
# The module to open is `ppilib/dimers/examples.py`. The same rule, applied to the real data, gives {numref}`tab-dimer-examples`.

# %%
network, complexes, domains = fetch_wiphi(), fetch_cyc2008(), fetch_yeast_domains()
examples = label_pairs(network, complexes)
others = label_pairs(network, complexes, others=True)
X, y = pair_features(network, examples, domains), examples["label"].to_numpy()


# %% tags=["hide-input"]
dimers = {frozenset(members) for members in complexes.values() if len(members) == 2}
nested = sum(frozenset(pair) in dimers for pair in others.to_numpy())
counts = pd.DataFrame(
    {"The paper": [152, 5345, 44110], "Here": [y.sum(), (1 - y).sum(), len(others)]},
    index=pd.Index(["Positive", "Negative", "Left out"], name="Edges"),
)
claim(counts["The paper"] == counts["Here"], "we get exactly the paper's counts.")
claim(pd.Series(map(len, complexes.values())).mode()[0] == 2, "two is the commonest size.")
claim(len(dimers) < len(complexes) / 2, "dimers are no majority.")
table(
    counts,
    "tab-dimer-examples",
    caption=f"The edges of WI-PHI by label. Of the catalog's {len(complexes)} complexes, {len(dimers)} are dimers; {len(dimers) - y.sum() - nested} of these are not edges, and {nested} more lie inside a larger complex.",
)


def record(item, theirs, ours, outcome, evidence, data=None, about="experiment"):
    data = data or "the same pairs; lower weights filled in by rank; Pfam of 2020"
    verdict(
        "ruan2013",
        item,
        theirs=theirs,
        ours=ours,
        data=data,
        outcome=outcome,
        about=about,
        evidence=evidence,
    )


record(
    "Figure 2 and the data set",
    "49,607 pairs give 152 positives, 5,345 negatives and 44,110 others",
    f"{len(network.edges):,} pairs give {y.sum()}, {(1 - y).sum():,} and {len(others):,}",
    "reproduced",
    "tab-dimer-examples",
    "the same network and catalog",
)
record(
    "Share of dimers in CYC2008",
    "172 of 408 complexes, or 42%, called a majority",
    f"{len(dimers)} of {len(complexes)}: the commonest size, but no majority",
    "partly",
    "tab-dimer-examples",
    "the same catalog",
    about="misprint",
)
record(
    "Share of dimers in MIPS",
    "64 complexes, or 29%",
    "not counted",
    "not comparable",
    "tab-dimer-examples",
    "we lack that catalog",
)


# %% [markdown]
# We get exactly the paper's counts. Positives are rare, because a complex of twenty proteins can supply 190 negatives and a dimer supplies one positive. The negatives are also hard. They are real interactions within real complexes, and many are as heavy as any dimer.
#
# ## What sets the dimers apart?
#
# Before fitting anything, we look. {numref}`fig-dimer-scatter` shows that a dimer's weight F1 tends to exceed F4, the strength with which any third protein holds on to both of its members. {numref}`tab-yeast-feature-auc` measures each feature alone, as {ref}`Chapter 7 <chapter-7>` did on planted complexes.

# %% tags=["hide-input"]
ahead = (X["F1"] > X["F4"]).groupby(y).mean()
claim(ahead[1] > 0.8 > 0.4 > ahead[0], "F1 tends to exceed F4 for dimers only.")

fig, ax = plt.subplots(figsize=(5.6, 3.8))
ax.plot(
    X["F1"][y == 0],
    X["F4"][y == 0],
    ".",
    color=BLUE,
    ms=2.5,
    alpha=0.4,
    label="inside a larger complex",
)
ax.plot(X["F1"][y == 1], X["F4"][y == 1], "^", color=RED, ms=4, label="dimer")
ax.axline((0, 0), slope=1, color="black", lw=0.8)
ax.set(xlabel="F1, the weight of the pair", ylabel="F4, the strongest common neighbor")
fig.legend(loc="outside upper center", ncols=2, markerscale=1.8)
show(
    fig,
    "fig-dimer-scatter",
    caption=f"The examples by two of their features. Below the diagonal lie {ahead[1]:.0%} of the dimers and {ahead[0]:.0%} of the negatives. F4 is 0 for a pair without a common neighbor. The other bands are weights that many edges share.",
    alt="A scatter plot in which dimers lie along the bottom, with low F4, and negatives fill the region around and above the diagonal.",
)

auc = X.loc[:, "F1":"F7"].apply(lambda column: roc_auc_score(y, column))
claim((auc - 0.5).abs().idxmax() == "F1" and auc["F1"] > 0.75, "F1 is the best single feature.")
claim(auc[["F2", "F4", "F5"]].between(0.25, 0.45), "F2, F4 and F5 are weak alone.")
claim(auc[["F6", "F7"]] > 0.55, "dimers have slightly more domains.")
table(
    auc.to_frame("AUC").T,
    "tab-yeast-feature-auc",
    caption="Each feature alone, in yeast. An AUC above one half means that dimers tend to have the higher values.",
    formats="{:.2f}",
)
record(
    "The motive for F6 and F7",
    "proteins with few domains tend to form dimers",
    f"dimers have slightly more domains than the negatives (AUC {auc['F6']:.2f} for F6 and {auc['F7']:.2f} for F7)",
    "not reproduced",
    "tab-yeast-feature-auc",
)

# %% [markdown]
# Yeast is not our planted network. There the pair's own weight was useless, and here it is the best single feature, while F2, F4 and F5 are weak alone. The domain counts even point the other way from the guess behind them: the proteins of a dimer tend to have slightly *more* domains. A classifier can use a feature whichever way it points.
#
# ## Is the kernel semidefinite on the real pairs?
#
# The theorem says that it must be, so this is a test of our code. We repeat {ref}`the numerical check <eigenvalue-check>` on the Gram matrix of all the examples. Eigenvalues of so large a matrix are slow to find. But if its rows fall into groups with only zeros between them, its eigenvalues are those of the groups' own blocks. We let a graph routine find such groups, and assume nothing about what the blocks hold.

# %%
gram = composition_kernel(examples, examples, domains)
block, dense = connected_components(gram)[1], gram.astype(np.int8).toarray()
blocks = pd.Series(block).groupby(block).indices.values()
eigenvalues = np.sort(np.concatenate([np.linalg.eigvalsh(dense[np.ix_(b, b)]) for b in blocks]))
tolerance = len(y) * np.finfo(float).eps * np.abs(eigenvalues).max()
print(f"Smallest of {len(eigenvalues):,} eigenvalues: {eigenvalues[0]:+.1e}")
print(f"Tolerance: {tolerance:.1e}")

sizes = np.sort(X["composition"].value_counts())
expected = np.r_[np.zeros(len(y) - len(sizes)), sizes]
agree("Eigenvalues and class sizes", eigenvalues, expected, tolerance=tolerance)


# %% [markdown]
# The smallest eigenvalue is far inside the tolerance of {eq}`eq-eigenvalue-tolerance`, and the others are the class sizes and zeros.
#
# ## How do we score a model?
#
# Like the paper, we use ten-fold cross-validation, and report the means of precision, recall and F over the folds. A fold gets only about fifteen positives, so the luck of one shuffle shows. We repeat the whole procedure with five shuffles and average again.
#
# We add two measures. *Pooled F* counts the hits and misses of all the folds together before it divides. *Average precision* (AP) judges the order of the scores and ignores the threshold at zero; a random order scores about the share of positives, {eval}`f"{y.mean():.2f}"`. When F and AP disagree, suspect the threshold.

# %%
SHUFFLES = 5
shuffles = [
    list(StratifiedKFold(10, shuffle=True, random_state=SEED + number).split(X, y))
    for number in range(SHUFFLES)
]


def cross_validate(model, features):
    """Return one array of held-out scores for each shuffle."""
    return [held_out_scores(model, features, y, folds) for folds in shuffles]


def measures(runs):
    rows = [
        {
            **precision_recall_f(y, scores > 0, folds),
            "pooled F": precision_recall_f(y, scores > 0)["F"],
            "AP": Ranking.from_scores(scores[y == 1], scores[y == 0]).average_precision,
        }
        for scores, folds in zip(runs, shuffles, strict=True)
    ]
    return pd.DataFrame(rows).mean()


LEFT_OUT = {"F1–5": ["F6", "F7"], "F1–6": ["F7"], "F1–5, 7": ["F6"], "F1–7": []}


@cache
def svm_scores(name, alpha, C_pos, C_neg, shuffle):
    features = X.drop(columns=LEFT_OUT[name])
    return held_out_scores(CompositionSVC(alpha, C_pos, C_neg), features, y, shuffles[shuffle])


def svm(*settings):
    return [svm_scores(*settings, shuffle) for shuffle in range(SHUFFLES)]


reference = measures(svm("F1–7", 0.5, 4, 1))
table(reference.to_frame("Reference model").T, formats="{:.2f}")


# %% [markdown]
# The four feature sets are the paper's: the five features made from weights, with neither, one or both of the domain counts. They enter the kernel unscaled. The *reference model* has all seven, with the library's default settings, $\alpha = 0.5$, $C_+ = 4$ and $C_- = 1$, which we did not pick from the results below. Most of its calls are right, and it finds about half of the dimers.
#
# ## Does the composition kernel help?
#
# The paper's first experiment varies the weight $\alpha$ of the composition kernel in {eq}`eq-combined-kernel`. At $\alpha = 0$ the kernel is switched off.

# %%
ALPHAS = [0, 0.1, 0.25, 0.5, 1, 2]
by_alpha = pd.DataFrame(
    {(name, alpha): measures(svm(name, alpha, 4, 1)) for name in LEFT_OUT for alpha in ALPHAS}
).T
F, AP = (by_alpha[measure].unstack(0) for measure in ("F", "AP"))

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.2), sharey=True)
for ax, values, title in zip(
    axes, [F, AP], ["F, mean over folds", "Average precision"], strict=True
):
    for name, style in zip(LEFT_OUT, ["o-", "s--", "^-", "v--"], strict=True):
        ax.plot(values[name], style, label=name, lw=1.2, mfc="none")
    ax.set(xlabel=r"$\alpha$", title=title)
axes[0].set_ylabel("Score")
axes[1].legend(loc="lower right")
show(
    fig,
    "fig-dimer-alpha",
    caption=r"The four feature sets against the weight of the composition kernel, with $C_+ = 4$ and $C_- = 1$. F peaks early, while the ranking keeps its gain.",
    alt="Two line plots. F rises to an early peak and then falls below its start. Average precision rises and levels off.",
)
claim(F.loc[0.1:0.5] > F.loc[0], "a little of the kernel raises F for every feature set.")
claim(F.idxmax() == 0.25, "F peaks early, at α = 0.25.")
claim(F.loc[[1, 2]] < F.loc[0], "a lot of the kernel lowers F.")
claim(AP.loc[:1].diff().dropna() > 0, "average precision climbs with α.")
claim((AP.loc[2] - AP.loc[1]).abs() < 0.01, "average precision levels off.")
claim(
    F[["F1–5, 7", "F1–7"]].mean().min() > F[["F1–5", "F1–6"]].mean().max(),
    "the sets with F7 do slightly better.",
)
claim((F["F1–7"] - F["F1–5, 7"]).abs() < 0.01, "F6 makes no difference.")
record(
    "Figure 3, the composition kernel",
    "over a range of α, F is higher than at α = 0 for every feature set",
    f"true of all four sets from α = 0.1 to 0.5 ({F.loc[0, 'F1–7']:.2f} to at most {F['F1–7'].max():.2f} for F1–7); from α = 1 on, F is lower than at 0, and we do not know the paper's range",
    "partly",
    "fig-dimer-alpha",
)

# %% [markdown]
# A little of the kernel raises F for every feature set, and a lot of it is worse than none ({numref}`fig-dimer-alpha`). Average precision tells another story: it climbs and stays up. So a large $\alpha$ ranks the pairs well and puts the threshold in a bad place. The two sets that include F7 do slightly better than the others, and F6 makes no difference.

# %% [markdown] tags=["question"]
# **Quick question.** A change to a model raises its average precision and lowers its F. What should we try first?
#
# 1. Undo the change, since F is what counts.
# 2. Move the threshold.
# 3. Collect more negatives.
#
# <details><summary>Answers</summary>
#
# 1. **No.** That throws away a better ranking, whose F may be higher at another threshold.
# 2. **Yes.** Average precision says that the order improved. F depends also on where the order is cut.
# 3. **No.** That would change both measures, and does not address why they disagree.
#
# </details>

# %% [markdown]
# ## Why does a heavy kernel lower F?
#
# Equation {eq}`eq-lone-loss` suggests a cause. A dimer that is alone in its composition is excused in training by a private bonus, which it will not have when it is held out. A *control* can isolate this effect. We give every pair a composition of its own, so that the added kernel is the identity matrix and knows nothing about domains.

# %%
unrelated = X.assign(composition=np.arange(len(X)))
control = {alpha: measures(cross_validate(CompositionSVC(alpha), unrelated)) for alpha in (0.5, 2)}


# %% tags=["hide-input"]
real = by_alpha.loc["F1–7"]
rows = {
    "none": real.loc[0],
    "composition, α = 0.5": real.loc[0.5],
    "composition, α = 2": real.loc[2],
    "control, α = 0.5": control[0.5],
    "control, α = 2": control[2],
}
table(
    pd.DataFrame(rows).T.drop(columns="pooled F").rename_axis("Added kernel"),
    "tab-dimer-control",
    caption="The composition kernel beside a control in which no two pairs are alike. Both lower recall, but only the real kernel improves the ranking.",
)
for row in control.values():
    claim(row["recall"] < real.loc[0, "recall"] - 0.2, "the control's recall collapses.")
    claim(row["AP"] < real.loc[0, "AP"], "the control's ranking gains nothing.")

in_class = examples["label"].groupby(X["composition"])
class_size, class_dimers = in_class.transform("size"), in_class.transform("sum")
with_dimer = (class_dimers > 1)[y == 1].sum()
claim((class_size == 1)[y == 1].mean() > 0.5, "most dimers are alone in their composition.")

# %% [markdown]
# The control loses recall too, and its ranking gains nothing ({numref}`tab-dimer-control`). So the loss of recall is a side effect of the kernel's diagonal, and the better ranking is due to the pairs that the kernel links.
#
# Those links are mostly not the ones that motivated it. Most dimers are alone in their composition, and only {eval}`int(with_dimer)` share theirs with another dimer. But {eval}`f"{(class_size > 1)[y == 0].mean():.0%}"` of the negatives have company, and can be pushed down. One such composition holds all the pairs in which neither protein has a known domain.
#
# ## How much do the settings matter?
#
# The paper next varies $\alpha$, $C_+$ and $C_-$ one at a time, and finds that F changes little. We have varied $\alpha$, and now move each cost away from the reference model.

# %%
by_positive = pd.DataFrame({C: measures(svm("F1–7", 0.5, C, 1)) for C in (3, 4, 5, 6)}).T
by_negative = pd.DataFrame({C: measures(svm("F1–7", 0.5, 4, C)) for C in (0.1, 0.25, 0.5, 1, 2)}).T


# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3), sharey=True)
for ax, setting, values in zip(axes, ["$C_+$", "$C_-$"], [by_positive, by_negative], strict=True):
    for measure, style, color in [
        ("precision", "^--", BLUE),
        ("recall", "v:", RED),
        ("F", "o-", "black"),
    ]:
        ax.plot(values[measure], style, color=color, label=measure, ms=4)
    ax.set(xlabel=setting, ylim=(0.25, 0.9))
axes[0].set_ylabel("Mean over folds")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
show(
    fig,
    "fig-dimer-sweeps",
    caption=r"Precision, recall and F as one cost moves away from $C_+ = 4$, $C_- = 1$, with all seven features and $\alpha = 0.5$.",
    alt="Two line plots. Changing C plus has almost no effect. Raising C minus trades recall for precision.",
)
claim(
    np.ptp(by_positive["F"]) < 0.02 and np.ptp(by_positive["recall"]) < 0.03,
    "C+ changes almost nothing.",
)
claim(
    by_negative["precision"].is_monotonic_increasing
    and by_negative["recall"].is_monotonic_decreasing,
    "C− trades recall for precision.",
)
claim(
    np.ptp(by_negative["F"]) < np.ptp(by_negative["recall"]) / 2, "F moves much less than recall."
)
spans = [
    f"{values['F'].min():.2f} to {values['F'].max():.2f} over {name}"
    for name, values in {"α": real, "C+": by_positive, "C−": by_negative}.items()
]
record(
    "Figures 4 to 6",
    "F does not fluctuate much with α, C+ or C− in the range examined",
    f"F spans {', '.join(spans)}; our ranges may be wider than the paper's",
    "partly",
    "fig-dimer-sweeps",
)


# %% [markdown]
# Doubling $C_+$ changes almost nothing ({numref}`fig-dimer-sweeps`), as {eq}`eq-lone-loss` led us to expect: a lone dimer whose shortfall is below $\alpha C_+$ does not feel $C_+$ at all. The cost $C_-$ trades recall for precision. F moves much less than either, so a flat F can hide very different classifiers.
#
# If a large $\alpha$ only misplaces the threshold, then a smaller $C_-$ should move it back. We search all three settings together, for each feature set. To keep the search short, it uses the first shuffle only.


# %%
def first_f(scores):
    return precision_recall_f(y, scores > 0, shuffles[0])["F"]


cells = product(LEFT_OUT, [0, 0.25, 0.5, 1], [3, 6], [0.25, 0.5, 1, 2])
grid = pd.Series({cell: first_f(svm_scores(*cell, 0)) for cell in cells})
grid = grid.rename_axis(["features", "alpha", "C_pos", "C_neg"]).sort_index()
best = grid.groupby("features").idxmax()[list(LEFT_OUT)]


# %% tags=["hide-input"]
by_cost = grid.unstack("alpha")
fig, axes = plt.subplots(1, 2, figsize=(6.2, 2.9), sharey=True)
for ax, C_pos in zip(axes, [3, 6], strict=True):
    values = by_cost.loc["F1–7", C_pos]
    sns.heatmap(
        values[::-1], vmin=0.3, vmax=0.65, cmap="cividis", annot=True, fmt=".2f", cbar=False, ax=ax
    )
    ax.set(xlabel=r"$\alpha$", ylabel="", title=f"$C_+ = {C_pos}$")
axes[0].set_ylabel("$C_-$")
show(
    fig,
    "fig-dimer-grid",
    caption=r"F over the grid of settings, for all seven features. The good cells form a ridge: a larger $\alpha$ wants a smaller $C_-$.",
    alt="Two heat maps of F against alpha and C minus, each with a bright diagonal ridge.",
)
tuned = grid["F1–7"].groupby("alpha").max()
claim(tuned[0.25:] > tuned[0], "with costs that suit it, every α beats no kernel.")
claim(grid["F1–7", 1].idxmax()[1] < grid["F1–7", 0].idxmax()[1], "a larger α wants a smaller C−.")
for alpha, C_neg in product([0.25, 0.5], [0.5, 1, 2]):
    change = grid["F1–7", alpha, 6, C_neg] - grid["F1–7", 2 * alpha, 3, C_neg / 2]
    claim(abs(change) < 0.015, "doubling α and halving both costs gives nearly the same model.")
helped = by_cost.drop(columns=0).max(axis=1) > by_cost[0]
record(
    "Figure S1",
    "results at other values of C+ and C−, which the text does not describe",
    f"some α above 0 beats α = 0 in {helped.sum()} of {len(helped)} combinations of features and costs",
    "not comparable",
    "fig-dimer-grid",
    "we lack the figure",
)

# %% tags=["hide-cell"]
averaged = pd.DataFrame(
    {
        alpha: measures(cross_validate(CompositionSVC(alpha, combination="convex"), X))
        for alpha in (0.1, 0.3, 0.5, 0.7, 0.9, 1)
    }
).T
claim(
    abs(averaged["F"].max() - F["F1–7"].max()) < 0.03, "the average does about as well as the sum."
)
claim(
    averaged["F"].idxmin() == 1 and averaged.loc[1, "recall"] <= with_dimer / y.sum() + 0.01,
    "compositions alone find only dimers with a relative.",
)
table(averaged.drop(columns="pooled F").rename(index="{:g}".format).rename_axis("α of the average"))


# %% [markdown]
# A smaller $C_-$ does repair the threshold. With costs that suit it, every $\alpha$ beats the model without the kernel ({numref}`fig-dimer-grid`).
#
# :::{dropdown} Why the good settings form a ridge
# Multiply the objective {eq}`eq-weighted-svm` by $\alpha$. The penalty on the bonuses becomes $\tfrac12 \sum_g u_g^2$, and the costs become $\alpha C_+$ and $\alpha C_-$. Apart from these two products, $\alpha$ is left only in the penalty on the coefficients $\beta$, which hardly matters: the weights run into the tens, so their coefficients are tiny. Doubling $\alpha$ and halving both costs thus gives nearly the same model, as the two panels confirm.
# :::
#
# (other-combination)=
# ### Does the other combination do better?
#
# No. The weighted average of {eq}`eq-convex-kernel` reaches about the same F as the sum, as it should: an exercise of {ref}`Chapter 8 <chapter-8>` shows that below $\alpha = 1$ it is the sum with other settings. At $\alpha = 1$ only the compositions are left, and they recall {eval}`f"{averaged.loc[1, 'recall']:.0%}"` of the dimers, the few that have a relative to learn from.

# %% tags=["hide-input"]
record(
    "Figure S2, Table S1 and Text S1",
    "results for a second way to combine the kernels",
    f"a weighted average reaches F = {averaged['F'].max():.2f} over six values of α, and the sum {F['F1–7'].max():.2f}",
    "not comparable",
    "other-combination",
    "we lack the supplement, so the second combination is our own",
)


# %% [markdown]
# ## Does the machine beat the baselines?
#
# The paper's main rival is the *naive Bayes* classifier of {cite:t}`maruyama2011`, with features named B1 to B6. By Bayes' rule, the odds of a dimer are its prior odds times $P(B \mid \text{dimer}) / P(B \mid \text{other})$, where $B$ stands for all the features. Naive Bayes treats the features as independent given the label. Each of these probabilities is then a product over the features $B_l$, and the log-odds are
#
# $$
# \begin{aligned}
# & \ln \frac{P(\text{dimer})}{P(\text{other})} \\
# & + \sum_l \ln \frac{P(B_l \mid \text{dimer})}{P(B_l \mid \text{other})} .
# \end{aligned}
# $$ (eq-naive-bayes)
#
# We estimate each probability by cutting the feature into bins of equal occupancy and counting the training examples of each label, starting every count from 1. A pair is called a dimer if its log-odds are positive. The support vector machine gets to pick its best settings, so naive Bayes gets to pick its number of bins in the same way.
#
# We could not consult the exact features, so ours, in `ppilib/dimers/bayes.py`, are a reconstruction from the same kinds of data. Four of them give each edge a score $o_{ij}$, and measure its *lead* over its best rival,
#
# $$
# o_{ij} - \max_{l \ne i, j} \max(o_{il}, o_{jl}) ,
# $$ (eq-lead-feature)
#
# where the maximum is over the other edges that touch $i$ or $j$, and is 0 if there is none.
#
# :::{dropdown} Our features B1 to B6
# Two kinds of data are new to this part of the book. The *Gene Ontology* is a vocabulary of terms for where a protein is and what it does, and its *slim* is a short list of broad terms. *Expression* is how actively a protein's gene is being read; the members of a complex tend to rise and fall together.
#
# - **B1** is the lead in interaction weight, which is F1 − F2.
# - **B2** is the lead in the cosine between the proteins' 0-or-1 vectors of slim terms, as of 2015. There is one feature each for cellular component, biological process and molecular function.
# - **B3** is the lead in how often a walk that restarts at one protein visits the other, averaged over both directions.
# - **B4** is the lead in the correlation of their expression over time in a yeast culture {cite:p}`tu2005`, rescaled to run from 0 to 1. An unknown correlation is taken to be none.
# - **B5** is the number of rivals that are at least as heavy.
# - **B6** is the number of common neighbors.
#
# Gene Ontology terms can leak the answer, since the full ontology has a term for many a complex. The slim's components are broad places such as the nucleus, though the ribosome is among them, and curators who assign a process may know the complex. We therefore also run the classifier without B2. It does worse, so any such leak favors the baseline.
# :::
#
# The four clusterers of {ref}`Chapter 7 <chapter-7>` see no labels. Each runs once on the whole network, and calls a pair a dimer if it returns exactly that pair as a cluster.

# %%
aspects = {"CC": "component", "BP": "process", "MF": "function"}
B = bayes_features(
    network,
    examples,
    annotations={short: fetch_go_slim(2015, aspect) for short, aspect in aspects.items()},
    expression=fetch_yeast_expression(),
)
agree("B1 and F1 − F2", B["B1"], X["F1"] - X["F2"])

# %% tags=["hide-input"]
# Each method at its best setting: an array of held-out scores for each shuffle.
runs, settings, bins = {}, {}, {}
for label, cell in [*best.items(), ("F1–5, no kernel", ("F1–5", 0, *grid["F1–5", 0].idxmax()))]:
    runs[f"SVM, {label}"] = svm(*cell)
    settings[f"SVM, {label}"] = "{:g}, {:g}, {:g}".format(*cell[1:])

for label, features in {"B1–6": B, "without B2": B.filter(regex="B[^2]")}.items():
    bins[label] = max(
        [10, 20, 50, 100, 200, 500, 1000],
        key=lambda count: first_f(held_out_scores(NaiveBayes(count), features, y, shuffles[0])),
    )
    runs[f"Naive Bayes, {label}"] = cross_validate(NaiveBayes(bins[label]), features)
    settings[f"Naive Bayes, {label}"] = f"{bins[label]} bins"

example_pairs = [frozenset(pair) for pair in examples[["a", "b"]].to_numpy()]
returned = {}
for label, cluster in {"MCL": mcl, "MCODE": mcode, "RRW": rrw, "NWE": nwe}.items():
    returned[label] = {frozenset(found) for found in cluster(network) if len(found) == 2}
    runs[label] = [np.array([pair in returned[label] for pair in example_pairs])] * SHUFFLES

results = pd.DataFrame({label: measures(scores) for label, scores in runs.items()}).T
results.loc[list(returned), "AP"] = np.nan  # a clustering ranks nothing

table(
    pd.concat(
        [results.drop(columns="pooled F"), pd.Series(settings, name="Settings")], axis=1
    ).rename_axis("Method"),
    "tab-dimer-methods",
    caption=r"All methods on the same examples. The settings of a support vector machine (SVM) are $\alpha$, $C_+$ and $C_-$. They were chosen on these same examples, as was the number of bins.",
    formats="{:.2f}",
)
bayes, clusterers = results.loc["Naive Bayes, B1–6", "F"], results.loc[list(returned), "F"]
claim(
    results.loc["SVM, F1–7", "F"] > bayes > clusterers.max(),
    "the machine leads, and then naive Bayes.",
)
claim(results.loc["Naive Bayes, without B2", "F"] < bayes, "naive Bayes does worse without B2.")
claim(
    not returned["MCODE"] and clusterers["MCL"] < clusterers[["RRW", "NWE"]].min(),
    "RRW and NWE are the best clusterers.",
)
claim([10 < count < 1000 for count in bins.values()], "naive Bayes gets its best number of bins.")

# %% [markdown]
# The order in {numref}`tab-dimer-methods` is the paper's: the support vector machine, then naive Bayes, then the clusterers. MCODE never returns a pair, and MCL seldom returns the right one. The table flatters RRW and NWE, since it looks only at labeled pairs. On the whole network RRW returns {eval}`f"{len(returned['RRW']):,}"` pairs, of which {eval}`len(returned["RRW"] & dimers)` are in the catalog. The paper scored its clusterers on the whole network, and itself warns that the two kinds of method are then hard to compare.
#
# ## Which differences are real?
#
# Shuffling again would not tell us, since every shuffle reuses the same dimers. We need to know what another catalog might have given, so we resample the examples. Pairs from one complex succeed or fail together, and must be drawn together. The units that we draw are therefore the *connected components* of the examples: the groups of pairs that are linked by shared proteins.

# %%
component = pair_components(examples)


def tally(method, units):
    """Return each unit's part in the numerator and the denominator of pooled F."""
    called = np.mean(np.array(runs[method]) > 0, axis=0)
    return np.bincount(units, 2 * called * y), np.bincount(units, called + y)


def lead_in_f(first, second, units):
    def difference(top, bottom, other_top, other_bottom):
        return top.sum() / bottom.sum() - other_top.sum() / other_bottom.sum()

    return bootstrap(difference, *tally(first, units), *tally(second, units), seed=SEED)


COMPARISONS = {
    "F1–7 over naive Bayes": ("SVM, F1–7", "Naive Bayes, B1–6"),
    "F1–7 over weights alone": ("SVM, F1–7", "SVM, F1–5, no kernel"),
    "F1–7 over F1–5": ("SVM, F1–7", "SVM, F1–5"),
    "Weights alone over naive Bayes": ("SVM, F1–5, no kernel", "Naive Bayes, B1–6"),
}
leads = {name: lead_in_f(*methods, component) for name, methods in COMPARISONS.items()}


# %% tags=["hide-input"]
over_bayes, over_plain, over_five, plain_over_bayes = leads.values()
table(
    pd.DataFrame(leads, index=["Lead", "From", "To"]).T.rename_axis("Comparison"),
    "tab-dimer-leads",
    caption="Leads in pooled F, with 95% intervals. “Weights alone” is F1–5 without the kernel. The fitted models are held fixed, so the intervals are if anything too narrow.",
    formats="{:+.3f}",
)
claim([lead.value > 0.05 for lead in (over_bayes, over_plain)], "the first two leads are sizable.")
claim(
    -0.03 < over_bayes.low < 0 < over_plain.low < 0.03,
    "the first interval only just includes zero, and the second only just excludes it.",
)
claim(
    [abs(lead.value) < 0.03 and lead.low < 0 < lead.high for lead in (over_five, plain_over_bayes)],
    "the last two leads are too small to mean anything.",
)

svms = results.loc[[f"SVM, {name}" for name in LEFT_OUT], "F"]
guessed = "the same pairs; we lack the tables, and our naive Bayes is a guess at theirs"
record(
    "Tables 2 and 3, the SVM against the baselines",
    "the SVM is much better than naive Bayes, the best earlier method",
    f"the same order: F = {svms['SVM, F1–7']:.2f} for the SVM, {bayes:.2f} for our naive Bayes and at most {clusterers.max():.2f} for a clusterer",
    "not comparable",
    "tab-dimer-methods",
    guessed,
)
record(
    "Weights alone",
    "F1–5 with α = 0 already outperforms naive Bayes considerably",
    f"it leads our naive Bayes by {plain_over_bayes:z.2f} in pooled F",
    "not comparable",
    "tab-dimer-leads",
    guessed,
)
record(
    "Figure 3 and Table 2, the best feature set",
    "F1–7 is the best of the four",
    f"the four lie between {svms.min():.2f} and {svms.max():.2f}; F1–7 leads F1–5 by {over_five:z.2f}",
    "partly",
    "tab-dimer-leads",
)
record(
    "Density and dimers",
    "methods that seek dense subgraphs, MCL and MCODE among them, cannot find a complex of two",
    f"MCODE returns no pair; MCL returns {len(returned['MCL'])}, of which {len(returned['MCL'] & dimers)} are known dimers",
    "partly",
    "tab-dimer-methods",
)


# %% [markdown]
# The first two leads in {numref}`tab-dimer-leads` are sizable, which suggests that the full model is better than our naive Bayes and than weights alone. The first interval only just includes zero and the second only just excludes it, so the evidence for both is much the same. One catalog is too small to be sure. The last two leads are too small to mean anything. The paper finds that weights alone beat naive Bayes by a wide margin, and we do not, but our naive Bayes may be stronger than the original.

# %% tags=["hide-cell"]
singly = [lead_in_f(*methods, np.arange(len(y))) for methods in COMPARISONS.values()]
claim([lead.low > 0 for lead in singly[:2]], "drawn singly, the first two leads exclude zero.")
claim([lead.low < 0 < lead.high for lead in singly[2:]], "the last two still include zero.")

# %% [markdown]
# :::{dropdown} What if we draw the pairs one by one?
# The first two leads and their intervals are then {eval}`f"{singly[0]:.2f}"` and {eval}`f"{singly[1]:.2f}"`, which both exclude zero, and the last two still include it. But these intervals treat the edges of one complex as independent, and so are too narrow.
# :::

# %% [markdown] tags=["question"]
# **Quick question.** We run a hundred shuffles in place of five, and the mean F of each model hardly moves any more. Do we now know which model is better on new complexes?
#
# 1. Yes, since the noise has been averaged away.
# 2. Yes, if the difference has the same sign in every shuffle.
# 3. No, since the luck of which complexes are in the catalog remains.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Only the noise of dealing the folds has. All the shuffles use the same 152 dimers.
# 2. **No.** A model that happens to suit these particular dimers would win every shuffle too.
# 3. **Yes.** That is the uncertainty which resampling the components estimates, and no number of shuffles reduces it.
#
# </details>

# %% [markdown]
# ## Which features matter?
#
# In the score {eq}`eq-composition-score`, each feature has a coefficient $\beta_l$. Coefficients of features in different units cannot be compared, so the paper brings in each feature's mean. We take its measure to be the magnitude of coefficient times mean, and fit the reference model to all the examples.
#
# That measure has a flaw. Add 100 to a feature, and the offset $b$ absorbs the change: no prediction moves, yet the feature's mean, and so its apparent importance, is transformed. What separates examples is a feature's *variation*. We therefore also multiply by the standard deviation. And we ask the question most directly, by leaving each feature out and cross-validating again.

# %%
model = CompositionSVC().fit(X, y)
values = X[model.coef_.index]
without = {
    name: cross_validate(CompositionSVC(), X.drop(columns=name)) for name in values.iloc[:, :5]
}
without |= {"F6": svm("F1–5, 7", 0.5, 4, 1), "F7": svm("F1–6", 0.5, 4, 1)}  # known from above
importance = pd.DataFrame(
    {
        "Coefficient": model.coef_,
        "× mean": model.coef_ * values.mean(),
        "× standard deviation": model.coef_ * values.std(),
        "Change in F if left out": {
            name: measures(r)["F"] - reference["F"] for name, r in without.items()
        },
    }
).sort_values("× mean", key=abs, ascending=False)

# %% tags=["hide-input"]
PAPER_ORDER = ["F4", "F1", "F3", "F5", "F7", "F2", "F6"]
change = importance["Change in F if left out"]
table(
    importance.rename_axis("Feature"),
    "tab-dimer-importance",
    caption="Three views of importance in the reference model, in order of coefficient times mean.",
    formats="{:+z.3f}",
)
claim(importance.index == PAPER_ORDER, "coefficient times mean gives the paper's order.")
claim(model.coef_["F4"] < 0 < model.coef_["F1"], "F4 and F1 have opposite signs.")
claim(
    (change[["F1", "F4"]] < -0.2).all() and (change.drop(["F1", "F4"]).abs() < 0.03).all(),
    "only F4 and F1 are missed when left out.",
)
claim(
    importance["× standard deviation"].abs().rank(ascending=False)["F3"] > 3,
    "F3 owes its place to its mean.",
)
record(
    "Removing F6",
    "F changes little",
    f"F changes by {change['F6']:+z.3f}",
    "reproduced",
    "tab-dimer-importance",
)


# %% [markdown]
# Coefficient times mean gives the paper's order, all seven places of it ({numref}`tab-dimer-importance`), though we will see that the match owes something to how we filled in the weights.
#
# The other two columns give a simpler picture. F4 and F1 carry the model, with opposite signs, as {numref}`fig-dimer-scatter` suggested. No other feature is missed when it is left out. F3 owes its third place to its mean: most proteins have some edge near the bottom of the scale, so F3 is nearly constant and acts as part of the offset.
#
# (other-pairs)=
# ## What does an accuracy of 98.7% mean?
#
# Finally, the paper trains on all the examples, applies the model to every remaining edge, and reports that it is right for 43,554 of the 44,110.

# %%
other_features = pair_features(network, others, domains)
called = model.predict(other_features).sum()
called_by_best = CompositionSVC(*best["F1–7"][1:]).fit(X, y).predict(other_features).sum()
called_by_paper = 44_110 - 43_554

# %% tags=["hide-input"]
calls = pd.Series(
    {
        "The paper's run": called_by_paper,
        "Our reference model": called,
        "Our best settings": called_by_best,
    }
)
table(
    pd.DataFrame({"Called dimers": calls, "“Accuracy”": 1 - calls / len(others)}),
    "tab-dimer-calls",
    caption="Predictions for the edges that have no label.",
    formats="{:.1%}",
)
claim(calls > y.sum(), "each model calls more dimers than it was trained on.")
claim(
    called < called_by_paper and abs(called - called_by_best) > 100,
    "our reference model calls fewer than the paper's, and the count depends much on the settings.",
)
record(
    "Accuracy on the other pairs",
    f"98.7%, which means {called_by_paper} pairs called dimers",
    f"{1 - called / len(others):.1%} ({called} pairs) at the reference setting, and {1 - called_by_best / len(others):.1%} ({called_by_best:,} pairs) at the best one",
    "partly",
    "tab-dimer-calls",
)


# %% [markdown]
# These pairs have no labels, so the figure can only be the share that is predicted negative, and a model that never predicts a dimer would score 100%. The useful column of {numref}`tab-dimer-calls` is the other one: each model calls more new dimers than it was trained on, and the count depends much on the settings. Some may be discoveries and the rest are errors, and this experiment cannot say which. A few of the pairs are even dimers in the catalog. {ref}`Chapter 10 <all-edges>` turns this into a real test.

# %% [markdown] tags=["question"]
# **Quick question.** Model A calls 500 of the unlabeled edges dimers, and model B calls 50. Which has the higher “accuracy”, and which is better?
#
# 1. B has the higher accuracy, and we cannot say which is better.
# 2. B has the higher accuracy, so B is better.
# 3. A has the higher accuracy, since it finds more.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** Every call counts as an error, whether or not it is a true discovery. B's 50 could all be wrong and A's 500 all right.
# 2. **No.** By that reasoning the best model would call nothing.
# 3. **No.** No unlabeled edge counts as a positive here, so a call can only lower the figure.
#
# </details>

# %% [markdown]
# ## Does the filling matter?
#
# The copies of WI-PHI that we could obtain list all 50,000 rows (our edges, and proteins that bind themselves) in order of weight, but give the weights of only the first 9,580, down to 17.0. By default, `fetch_wiphi` lets the rest fall by equal ratios to a floor of 6.6. Both the curve and the floor are our assumptions. If you have the original file, `pro200600448_3_s.csv`, pass its path as the argument `original` to use the true weights.
#
# The honest course is to try other assumptions, including some that are surely wrong ({numref}`fig-wiphi-fillings`). The two constant fillings throw away even the ranks.

# %% tags=["hide-input"]
FILLINGS = {
    "geometric to 6.6": ("geometric", 6.6),
    "linear to 6.6": ("linear", 6.6),
    "geometric to 1": ("geometric", 1),
    "all 17": ("constant", 17),
    "all 1": ("constant", 1),
}
networks = {label: fetch_wiphi(shape, floor=floor) for label, (shape, floor) in FILLINGS.items()}
rows = {}
for label, filled in networks.items():
    features = pair_features(filled, examples, domains)
    plain, full = (
        real.loc[a] if features.equals(X) else measures(cross_validate(CompositionSVC(a), features))
        for a in (0, 0.5)
    )
    weighted = CompositionSVC().fit(features, y).coef_ * features.mean()
    rival = cross_validate(NaiveBayes(bins["B1–6"]), B.assign(**bayes_features(filled, examples)))
    rows[label] = {
        "F, α = 0": plain["F"],
        "F, α = 0.5": full["F"],
        "AP, α = 0": plain["AP"],
        "AP, α = 0.5": full["AP"],
        "F, Bayes": measures(rival)["F"],
        "Order": "".join(weighted.abs().nlargest(7).index.str[1]),
    }
fillings = pd.DataFrame.from_dict(rows, orient="index")

is_filled = pair_features(networks["all 1"], examples)["F1"] == 1
share_filled = is_filled.groupby(y).mean()
as_paper = fillings["Order"] == "".join(name[1] for name in PAPER_ORDER)
claim(
    fillings["F, α = 0.5"] > fillings[["F, α = 0", "F, Bayes"]].max(axis=1),
    "the full model has the best F under every filling.",
)
claim(
    fillings["AP, α = 0.5"] > fillings["AP, α = 0"] + 0.1,
    "the kernel improves the ranking under every filling.",
)
claim(fillings["Order"].str[:2].isin(["41", "14"]), "F4 and F1 come first under every filling.")
claim(fillings["Order"].nunique() > 2, "the order of the other features changes.")

fig, ax = plt.subplots(figsize=(6.4, 3.3))
styles = [("-", BLUE), ("--", RED), ("-.", GREEN), (":", "black"), (":", GRAY)]
for (label, filled), (dash, color) in zip(networks.items(), styles, strict=True):
    ranked = np.sort(filled.edges["weight"])[::-1]
    n_known = np.sum(networks["all 1"].edges["weight"] > 1)
    ax.plot(range(n_known, len(ranked)), ranked[n_known:], dash, color=color, label=label)
ax.plot(ranked[:n_known], color="black", lw=2.5, label="known")
ax.set(xlabel="Rank of the edge", ylabel="Weight", yscale="log")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend(ncols=2, loc="upper right")
show(
    fig,
    "fig-wiphi-fillings",
    caption="The known weights of WI-PHI, and five ways to fill in the rest.",
    alt="Weight against rank. The known curve falls steeply to 17, and five continuations fan out from there.",
)
table(
    fillings.rename_axis("Filling"),
    "tab-wiphi-fillings",
    caption="The main results under each filling. The last column lists the features by number, in order of coefficient times mean.",
    formats="{:.2f}",
)
record(
    "The order of the features",
    f"{', '.join(PAPER_ORDER)}, with F4 counting against a dimer",
    f"the same order under {as_paper.sum()} of {len(fillings)} fillings of the missing weights; F4 and F1 come first under all",
    "partly",
    "tab-wiphi-fillings",
)

# %% [markdown]
# Under every filling the kernel helps, the machine scores above naive Bayes, and F4 and F1 come first ({numref}`tab-wiphi-fillings`). The reason is that the dimers sit near the top of the network: a pair's own weight is filled in for {eval}`f"{share_filled[0]:.0%}"` of the negatives, but only {eval}`f"{share_filled[1]:.0%}"` of the positives.
#
# One result does not survive. The order of the five lesser features changes with the filling, as we should expect when the mean of F3 is little more than the floor that we chose. That order should not be taken as biology.

# %% [markdown]
# ## Takeaways
#
# - The paper's examples can be rebuilt exactly, and our reconstructions rank as the paper's methods do: the support vector machine comes before naive Bayes and the clusterers, and a little of the composition kernel helps. The catalog is too small to be sure of the lead over naive Bayes, and with weights alone there is hardly one.
# - Most of the signal is one comparison, between the weight of a pair and that of its strongest common neighbor.
# - The kernel improves the ranking and also shifts the threshold. F mixes the two effects; average precision and a control separate them.
# - A count of predictions on unlabeled pairs is not an accuracy.
# - The conclusions survive very different fillings of the missing weights, except for the order of the minor features.
# - Every score here comes from random folds, in which a test pair's proteins may also occur in training, and the best settings were chosen on the examples that score them. {ref}`Chapter 10 <chapter-10>` removes both advantages. The {ref}`errata <errata>` collect our points of difference with the paper.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
from itertools import combinations

import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### Label the edges
#
# *Level: basic. Time: 10 minutes.*
#
# Write `negatives(edges, complexes)`. Both arguments are lists of sets of names. Return the number of edges that lie inside a complex of more than two proteins and are not themselves a complex. Complexes may overlap.


# %% tags=["blank"]
def negatives(edges, complexes):
    """Return the number of negative examples."""
    return ...


# %% tags=["check", "raises-exception"]
links = [set(pair) for pair in ["AB", "AC", "BC", "CD", "DE"]]
expect(
    negatives(links, [set("ABC"), set("AB"), set("DE")]),
    2,
    "An edge that is a complex is no negative.",
)
expect(negatives(links, [set("ABC"), set("BCD")]), 4, "An edge in two complexes is one example.")


# %% tags=["mistake"]
# A tempting wrong answer.
# Going through the complexes counts an edge once for each complex that holds it.
def negatives(edges, complexes):
    inside = [set(pair) for members in complexes for pair in combinations(members, 2)]
    return sum(pair in edges and pair not in complexes for pair in inside)


# %% [markdown] tags=["solution"]
# Go through the edges, so that each is counted once. For sets, `<` means "is a proper subset of". An edge that was counted twice could land in both a training fold and a test fold.


# %% tags=["solution"]
def negatives(edges, complexes):
    return sum(edge not in complexes and any(edge < c for c in complexes) for edge in edges)


print(negatives([set("AB"), set("BC"), set("CD")], [set("ABC"), set("BCD")]))

# %% tags=["hidden"]
ring = [set(pair) for pair in ["PQ", "QR", "RS", "ST", "PT", "QS"]]
expect(negatives(ring, [set("PQRS"), set("QRST"), set("RS")]), 4, "Count each edge once.")
expect(negatives(ring, [set("PQ"), set("XYZ")]), 0, "No edge lies in a larger complex.")

# %% [markdown] tags=["exercise", "in-page"]
# ### Mean F and pooled F
#
# *Level: basic. Time: 10 minutes.*
#
# Each row of the array `counts` holds the true positives TP, false positives FP and false negatives FN of one fold. Precision is TP/(TP + FP), recall is TP/(TP + FN), and F is their harmonic mean. Return the mean over folds of each fold's F, and the pooled F, which adds up the counts first.


# %% tags=["blank"]
def mean_and_pooled_f(counts):
    """Return (mean F, pooled F)."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    mean_and_pooled_f(np.array([[1, 0, 3], [4, 12, 0]])),
    (0.4, 0.4),
    "Find each fold's F before you average.",
)
expect(
    mean_and_pooled_f(np.array([[2, 0, 0], [2, 4, 0]])),
    (0.75, 2 / 3),
    "For pooled F, add the counts first.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# The F of the mean precision and the mean recall is a third quantity.
def mean_and_pooled_f(counts):
    tp, fp, fn = np.transpose(counts)
    precision, recall = np.mean(tp / (tp + fp)), np.mean(tp / (tp + fn))
    return 2 * precision * recall / (precision + recall), 2 * tp.sum() / (2 * tp + fp + fn).sum()


# %% [markdown] tags=["solution"]
# The harmonic mean is 2 divided by the sum of the reciprocals of precision and recall, which simplifies to $2\,\mathrm{TP} / (2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$. Pooled F is thus a weighted mean of the folds' values, with their denominators as weights. The two agree closely when the folds are alike. Note that in a table of means over folds, F cannot be recomputed from the precision and recall beside it.


# %% tags=["solution"]
def mean_and_pooled_f(counts):
    tp, fp, fn = np.transpose(counts)
    denominators = 2 * tp + fp + fn
    return np.mean(2 * tp / denominators), 2 * tp.sum() / denominators.sum()


print(np.round(mean_and_pooled_f(np.array([[2, 0, 0], [2, 4, 0]])), 3))

# %% tags=["hidden"]
expect(
    mean_and_pooled_f(np.array([[3, 1, 1], [1, 0, 2], [4, 2, 0]])),
    (2.05 / 3, 16 / 22),
    "Try three folds.",
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### The best threshold
#
# *Level: intermediate. Time: 20 minutes.*
#
# A model may rank well and still have a poor F at the threshold 0. Write `best_f(y, scores)`, the largest F that any threshold gives, with one sort. The pairs that score above the threshold are called positive, and F is the harmonic mean of their precision and recall. The labels are 0 or 1. Pairs with equal scores must fall on the same side of the threshold. Why would it be unfair to report this number for a test set?


# %% tags=["blank"]
def best_f(y, scores):
    """Return the largest F over all thresholds."""
    return ...


# %% tags=["check", "raises-exception"]
truth = np.array([1, 0, 1, 0, 0, 0])
expect(best_f(truth, np.array([-1.0, -2, -3, -4, -5, -6])), 0.8, "Try every cut, not only 0.")
expect(best_f(truth, np.array([3.0, 2, 1, 1, 1, 0])), 2 / 3, "Equal scores must stay together.")
expect(best_f(truth[::-1], np.array([0.0, 1, 1, 1, 2, 3])), 2 / 3, "Ties hold in any order.")


# %% tags=["mistake"]
# A tempting wrong answer.
# This also cuts between equal scores, which no threshold can do.
def best_f(y, scores):
    hits = np.cumsum(y[np.argsort(-scores, kind="stable")])
    return np.max(2 * hits / (np.arange(1, len(y) + 1) + y.sum()))


# %% [markdown] tags=["solution"]
# If we call the top $N$ pairs dimers, F is twice the number of hits among them, divided by $N$ plus the number of positives. A cut is allowed only where the sorted score changes. Ties are common when features are binned, as in naive Bayes.
#
# The result uses the test labels to choose the threshold, so it is an upper bound on what the model can deliver. A fair threshold is chosen within the training data.


# %% tags=["solution"]
def best_f(y, scores):
    order = np.argsort(-scores)
    f = 2 * np.cumsum(y[order]) / (np.arange(1, len(y) + 1) + y.sum())
    return f[np.append(np.diff(scores[order]) != 0, True)].max()


print(best_f(np.array([1, 0, 1, 0, 0, 0]), np.array([6.0, 5, 4, 3, 2, 1])))

# %% tags=["hidden"]
expect(
    best_f(np.array([1, 1, 0, 0, 1]), np.array([5.0, 4, 4, 4, 1])),
    0.75,
    "The best cut may be the last.",
)
expect(best_f(np.array([1, 0, 0, 0]), np.zeros(4)), 0.4, "Equal scores must stay together.")

# %% [markdown] tags=["exercise"]
# ### A feature that cannot win alone
#
# *Level: intermediate. Time: 15 minutes.*
#
# The examples hold 152 positives and 5,345 negatives. Naive Bayes predicts a dimer when the log-odds {eq}`eq-naive-bayes` are positive, where $B_l$ is the bin into which feature $l$ falls and each probability $P$ is a share of the training examples. Suppose that it uses one feature, cut into ten bins with equal numbers of examples. Show that it never predicts a dimer, however good the feature is. How many bins are needed before it can?

# %% [markdown] tags=["solution"]
# With one feature, the prior odds $152 / 5345$ cancel against the denominators of the two shares, and the odds are the number of positives in the pair's bin divided by its number of negatives. A bin holds about 550 examples, and at most 152 of them are positive. So the odds are at most $152 / 398$, and F is 0 even for a feature that ranks perfectly.
#
# Positives can be a majority only in a bin of fewer than 304 examples, which takes at least 19 bins. A careless default can cripple a baseline, which is why a baseline deserves as much tuning as the method that it is compared with.

# %% [markdown] tags=["exercise", "in-page"]
# ### Importance that ignores the origin
#
# *Level: intermediate. Time: 10 minutes.*
#
# A linear score is `X @ coefficients + b`. Return the column numbers of `X`, from the most important to the least, judged by how much each term of the score varies among the rows. The order must not change if a constant is added to a column, or if a column is rescaled and its coefficient adjusted to match.


# %% tags=["blank"]
def by_importance(X, coefficients):
    """Return the column numbers, the most important first."""
    return ...


# %% tags=["check", "raises-exception"]
columns = np.array([[100.0, 0, -10], [100.1, 1, 0], [99.9, 2, 10]])
expect(
    by_importance(columns, np.array([2.0, -3, 0.1])),
    [1, 2, 0],
    "A large mean separates nothing, and a negative coefficient counts too.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# A column with a large mean may be almost constant.
def by_importance(X, coefficients):
    return np.argsort(-np.abs(coefficients * X.mean(axis=0)))


# %% [markdown] tags=["solution"]
# The standard deviation of a term is the magnitude of its coefficient times the standard deviation of its column. It is the coefficient that the same score would have on standardized features. It still does not tell us what is lost without the feature, because a correlated feature may take over; for that we must fit again.


# %% tags=["solution"]
def by_importance(X, coefficients):
    return np.argsort(-np.abs(coefficients) * X.std(axis=0))


print(by_importance(np.array([[100.0, 0], [100.1, 1], [99.9, 2]]), np.array([2.0, -3])))

# %% tags=["hidden"]
wide = np.array([[0.0, 50, -1, 7], [4, 51, 1, 7]])
expect(
    by_importance(wide, np.array([-1, 1, 3, 9])), [2, 0, 1, 3], "A constant column matters least."
)

# %% [markdown]
# ## Further reading
#
# {cite:t}`ruan2013` is short and open to all; read its Results beside this chapter, with the tables that we lacked. {cite:t}`kiemer2007` explain how WI-PHI's weights were made, and {cite:t}`pu2009` what it takes for a complex to enter CYC2008. {cite:t}`maruyama2011` is the source of the naive Bayes classifier.

# %% [markdown]
# ## References
