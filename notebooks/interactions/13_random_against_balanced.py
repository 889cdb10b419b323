# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-13)=
# # Random against balanced negatives
#
# {ref}`Chapter 12 <chapter-12>` showed, on generated data, that a test on balanced negatives can make a useful predictor look worthless, and that a test on random negatives can make a predictor of hubs look like a predictor of binding. Which of the two is happening with real proteins?
#
# {cite:t}`park2011` looked for the first effect by brute force. They cross-validated four sequence-based methods on *every* pair of a set of proteins, so that no sample stood between them and the answer, and then asked which kind of sample would have given that answer. We repeat their experiments for yeast and human. For the second effect we add a predictor that never reads a sequence, and a balanced test without the leak.
#
# **You need** the four methods of {ref}`Chapter 11 <chapter-11>` and the samplers of {ref}`Chapter 12 <chapter-12>`. This chapter uses {ref}`downloaded data <data>`. Its first run takes a few minutes, and later runs read the results from a cache.
#
# **You will be able to** cross-validate on a whole population of pairs, say what each kind of test measures, and find how much of a predictor's AUC it owes to hubs.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats
from sklearn.metrics import roc_auc_score

from ppilib.datasets import fetch_dip_core, fetch_hprd
from ppilib.interactions import (
    PIPE2,
    AutoCovariance,
    ConjointTriad,
    DegreeBaseline,
    SignatureProduct,
    cross_validate_population,
    cross_validate_subset,
    draw_protein_set,
    filter_sequences,
    sample_negatives,
    subset_similarity,
)
from ppilib.metrics import pair_intervals
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    RED,
    agree,
    claim,
    headline,
    show,
    table,
    use_style,
    verdict,
)

use_style()

# %% [markdown]
# ## Which proteins?
#
# The paper takes its yeast interactions from the core set of the Database of Interacting Proteins, DIP {cite:p}`salwinski2004`, and its human ones from the Human Protein Reference Database, HPRD {cite:p}`prasad2009`. We could not obtain its files. Ours come from the same two databases, in releases of 2007, and for human we have sequences for only a part of the database.
#
# Like the authors, we drop short proteins and near-copies, with the filter of {ref}`Chapter 11 <chapter-11>`, which is somewhat stricter than theirs. All pairs of all remaining proteins were too many for them to score, so they drew three random sets of about 1,500 yeast proteins and three of about 2,000 human ones. We do the same: we draw proteins at random until that many have a partner among those drawn, and drop the ones without.

# %%
SEED = 0
SIZES, SETS = {"Yeast": 1500, "Human": 2000}, [SEED, SEED + 1, SEED + 2]

proteomes, filtered, sets = {}, {}, {}
for species, fetch in {"Yeast": fetch_dip_core, "Human": fetch_hprd}.items():
    pairs, sequences = fetch()
    proteomes[species] = filter_sequences(sequences, min_length=50, identity=0.4)
    filtered[species] = pairs[pairs.isin(list(proteomes[species])).all(axis=1)]
    for seed in SETS:
        sets[species, seed] = draw_protein_set(filtered[species], SIZES[species], seed=seed)


# %% tags=["hide-input"]
def record(item, theirs, ours, outcome, evidence, about="experiment"):
    """Grade a result of the paper: by a word, or by the cases in which it holds."""
    if not isinstance(outcome, str):
        held = np.asarray(outcome)
        outcome = "reproduced" if held.all() else "partly" if held.any() else "not reproduced"
    data = "DIP core and part of HPRD, both of 2007; our own protein sets and SVM settings"
    row = {"theirs": theirs, "ours": ours, "data": data, "outcome": outcome}
    verdict("park2011", item, about=about, evidence=evidence, **row)


# Park and Marcotte 2011, Sections 2.1 and 2.2.
PAPER_POSITIVES = {"Yeast": 3867, "Human": 17431}
PAPER_SETS = {"Yeast": (1500, 2900, 1_119_000), "Human": (2000, 5000, 2_000_000)}
members = {key: set(positives.stack()) for key, positives in sets.items()}
rows = {}
for species in SIZES:
    for number, seed in enumerate(SETS, 1):
        n, n_positives = len(members[species, seed]), len(sets[species, seed])
        rows[f"{species} {number}"] = n, n_positives, n * (n - 1) // 2 - n_positives
    rows[f"{species}, paper"] = PAPER_SETS[species]
table(
    pd.DataFrame(rows, index=["Proteins", "Positives", "Negatives"]).T,
    "tab-protein-sets",
    caption="Our six protein sets, and the approximate sizes of the paper's.",
)
claim(
    [len(members[s, SEED] & members[s, SEED + 1]) > SIZES[s] / 2 for s in SIZES],
    "two sets of one species share most of their proteins.",
)
claim(
    [abs(len(sets[s, seed]) / PAPER_SETS[s][1] - 1) < 0.2 for s, seed in sets],
    "our sets are close to the paper's in size.",
)
record(
    "Data sets",
    "{Yeast:,} and {Human:,} positives for yeast and human after filtering".format(
        **PAPER_POSITIVES
    ),
    f"{len(filtered['Yeast']):,} and {len(filtered['Human']):,}, from other releases",
    "not comparable",
    "tab-protein-sets",
)

# %% [markdown]
# Our sets are close to the paper's in size, with about 400 negatives for each positive ({numref}`tab-protein-sets`). Two sets of one species share most of their proteins, so they are not independent experiments. The paper's yeast sets must have overlapped too.
#
# ## How do we test on every pair?
#
# Cross-validation on a *population* has three steps.
#
# 1. Deal the positives into ten folds, and deal all the negatives into ten folds as well.
# 2. For each fold, train on the positives of the other nine folds and on equally many negatives, sampled from those nine folds.
# 3. Score every pair of the held-out fold, and compute the AUC.
#
# Only the training negatives are sampled. Each pair is tested exactly once, by a model that has not seen it, though the model has usually seen both of its proteins in other pairs. We check the library on a set that is small enough to redo by hand. PIPE2 suits the purpose, since it trains on positives alone.

# %%
few = draw_protein_set(filtered["Yeast"], 150, seed=SEED)
small_model = PIPE2({name: proteomes["Yeast"][name] for name in few.stack()})
small = cross_validate_population(small_model, few, folds=3, keep=20_000, seed=SEED)

by_hand = []
for fold, test in small.pairs.groupby("fold"):
    train = small.pairs[(small.pairs.fold != fold) & (small.pairs.label == 1)]
    scores = small_model.fit(train, train.label).decision_function(test)
    by_hand.append(roc_auc_score(test.label, scores))

n = few.stack().nunique()
agree("Pairs tested, and all pairs", len(small.pairs), n * (n - 1) / 2)
agree("Distinct ones among them", len(small.pairs.drop_duplicates(["a", "b"])), len(small.pairs))
agree("The folds' AUCs, by hand and from the library", by_hand, small.folds.auc)

# %% [markdown]
# The usual shortcut is cross-validation on a *subset*, the paper's word for a sample. It draws as many negatives as there are positives, and deals only those into folds. So the one sample supplies both the training negatives and the test negatives.
#
# Our methods are the signature product, M1 {cite:p}`martin2005`; auto-covariance, M2 {cite:p}`guo2008`; the conjoint triad, M3 {cite:p}`shen2007`; PIPE2, M4 {cite:p}`pitre2008`; and the degree baseline of {eq}`eq-degree-baseline`. The paper does not state its settings. We use those of {ref}`Chapter 11 <chapter-11>`, and do not tune them. Each method goes through five protocols, which the following sections take up in turn.

# %%
TOL = 0.1  # the SVMs may stop this far from the optimum; we check below what that changes
# No PIPE2 score depends on other proteins, and Chapter 14 can reuse the matches of all of yeast.
scanned = proteomes | {"Yeast": fetch_dip_core().sequences}


def methods(species, tol=TOL):
    sequences = proteomes[species]
    return {
        "M1": SignatureProduct(sequences, tol=tol),
        "M2": AutoCovariance(sequences, tol=tol),
        "M3": ConjointTriad(sequences, tol=tol),
        "M4": PIPE2(scanned[species]),
        "Degree": DegreeBaseline(),
    }


SHARES = [0, 0.25, 0.5, 0.75, 1]  # from a random sample of negatives to a balanced one
subsets = {
    (species, seed, share): sample_negatives(positives, "mixed", balanced_share=share, seed=seed)
    for (species, seed), positives in sets.items()
    for share in SHARES
}


def cross_validate(model, species, seed, protocol):
    """Run a protocol, given by its name or, for a subset, by its balanced share."""
    positives = sets[species, seed]
    if protocol in ("Population", "Balanced training"):
        training = "random" if protocol == "Population" else "balanced"
        return cross_validate_population(model, positives, training=training, seed=seed)
    share = {"Random": 0, "Balanced": 1}.get(protocol, protocol)
    negatives = "balanced" if protocol == "Split first" else subsets[species, seed, share]
    keep = len(positives)  # list every pair
    return cross_validate_subset(model, positives, negatives, allow_leak=True, keep=keep, seed=seed)


PROTOCOLS = ["Population", "Random", "Balanced", "Split first", "Balanced training"]
results = {
    (species, method, seed, protocol): cross_validate(model, species, seed, protocol)
    for species, seed in sets
    for method, model in methods(species).items()
    for protocol in PROTOCOLS
    if (method, protocol) != ("M4", "Balanced training")  # PIPE2 uses no negatives
}

# %% tags=["hide-cell"]
METHODS, FOUR = ["M1", "M2", "M3", "M4", "Degree"], ["M1", "M2", "M3", "M4"]
CASES = pd.MultiIndex.from_product([SIZES, METHODS], names=["Species", "Method"])
folds = pd.concat(
    {key: result.folds for key, result in results.items()},
    names=[*CASES.names, "set", "protocol", "fold"],
)
aucs = folds.auc.unstack("protocol").sort_index()  # a row for each fold, a column for each protocol
auc, sd = aucs.groupby(CASES.names).mean().loc[CASES], aucs.groupby(CASES.names).std().loc[CASES]
four = auc.drop(index="Degree", level="Method")
svms = four.index.drop("M4", level="Method")


def signed(value):
    return f"{value:z.2f}".replace("-", "−")


def span(values):
    return f"{signed(np.min(values))} to {signed(np.max(values))}"


def beside(ours, theirs):
    """Write each of our values with the paper's in brackets."""
    return ours.map(signed) + theirs.reindex_like(ours).map(
        lambda value: "" if np.isnan(value) else f" ({signed(value)})"
    )


def with_intervals(species, protocol):
    """Pool a species' held-out pairs over its sets, and resample the proteins."""
    scored = {
        method: pd.concat(
            results[species, method, seed, protocol].pairs.sort_values(["a", "b"]) for seed in SETS
        )
        for method in METHODS
    }
    scores = {method: pairs.score.to_numpy() for method, pairs in scored.items()}
    return pair_intervals(scored["M1"], scored["M1"].label, scores, draws=200, seed=SEED)


n_scores = (folds.positives + folds.negatives).sum()

strict, moved = methods("Yeast", tol=SignatureProduct().tol), []
for method in ("M1", "M2", "M3"):
    for protocol in PROTOCOLS:
        run = cross_validate(strict[method], "Yeast", SEED, protocol)
        moved.append(
            abs((run.folds.auc - results["Yeast", method, SEED, protocol].folds.auc).mean())
        )
claim(max(moved) < 0.005, "stopping early moves no AUC by half of its second decimal.")

# %% [markdown]
# That was {eval}`f"{len(folds):,}"` fits and {eval}`f"{n_scores / 1e6:.0f}"` million held-out scores. It is affordable because everything that depends only on the sequences is computed once, and because M1 and M2 can score by {eq}`eq-kwk`.
#
# :::{dropdown} Does it matter that the SVMs stop early?
# An AUC depends only on the order of the scores, which settles long before their last digits do. So `TOL` is a hundred times the solver's default, which nearly halves its work. On the first yeast set we ran all three SVMs through all five protocols at the default too. No mean AUC moved by more than {eval}`f"{np.ceil(max(moved) * 1000) / 1000:.3f}"`, and our tables give two decimals. The very top of a ranking is more delicate, so {ref}`Chapter 14 <chapter-14>` keeps the default.
# :::
#
# ## Which sample tells the truth?
#
# The population's AUC is the quantity that a sample is meant to estimate. {numref}`tab-sampling-yeast` and {numref}`tab-sampling-human` set it beside the two estimates, as the paper's Table 1 does. Read along a row.

# %% tags=["hide-input"]
# Park and Marcotte 2011, Table 1, and the balanced training of Table 3: M1 to M4, yeast then human.
paper = pd.DataFrame(
    {
        "Population": [0.71, 0.67, 0.57, 0.71, 0.72, 0.67, 0.58, 0.72],
        "Random": [0.70, 0.66, 0.57, 0.71, 0.72, 0.67, 0.58, 0.71],
        "Balanced": [0.42, 0.52, 0.53, 0.62, 0.45, 0.49, 0.51, 0.63],
        "Balanced training": [0.65, 0.60, 0.55, np.nan, 0.63, 0.57, 0.54, np.nan],
    },
    index=four.index,
)
THREE = ["Population", "Random", "Balanced"]
for species in SIZES:
    table(
        beside(auc.loc[species, THREE], paper.loc[species, THREE]),
        f"tab-sampling-{species.lower()}",
        caption=f"{species}: the AUC on the whole population, and as estimated from random and from balanced subsets. Each is the mean of 30 folds, whose standard deviation is at most {sd.loc[species, THREE].max(axis=None):.2f}. The paper's values are in brackets.",
    )

random_gap = (four["Random"] - four["Population"]).abs()
balanced_gap = four["Population"] - four["Balanced"]
claim(random_gap < 0.01, "random subsets give the population's AUC within 0.01.")
claim(balanced_gap > 0.08, "balanced subsets give far less than the population's AUC.")
claim(auc["Balanced"].xs("M1", level="Method") < 0.45, "on balanced subsets M1 is below one half.")
claim([four["Balanced"][s].idxmax() == "M4" for s in SIZES], "PIPE2 falls least far.")


# %% tags=["hide-cell"]
def wilcoxon(differences):
    return stats.wilcoxon(differences, method="approx").pvalue


change = aucs.sub(aucs["Population"], axis=0).groupby(CASES.names)
p_values = change[["Random", "Balanced"]].agg(wilcoxon)
claim(change["Balanced"].max() < 0, "balanced subsets are lower in every fold.")
claim(p_values["Balanced"] < 2e-6, "their p-value lies under the paper's bound.")
claim(p_values["Random"] > 0.05, "no random subset differs from its population at the 5% level.")
claim(
    balanced_gap > 3 * sd.loc[four.index, THREE].max(axis=1),
    "the gap is several times the spread between folds.",
)

PAPER_SIMILARITY = {0: (0.00, 0.02), 1: (-0.71, -1.00)}  # Table 1, for yeast and human
similarity = pd.Series(
    {key: subset_similarity(negatives, sets[key[:2]]) for key, negatives in subsets.items()}
).unstack()  # a row for each set, a column for each share
absent, present_only = [], []
for key, positives in sets.items():
    counts = subsets[*key, 0].stack().value_counts()
    absent.append(1 - len(counts) / len(members[key]))
    present_only.append(-counts.corr(positives.stack().value_counts()))
agree("The similarities of the balanced subsets, and −1", similarity[1], -1)
claim(max(absent) < 0.05, "few proteins are absent from a random subset.")
claim(
    np.abs([*similarity[0], *present_only]) < 0.1,
    "random subsets have a similarity near 0, with or without the absent proteins.",
)

# %% [markdown]
# The paper's main result is plain to see. For every method and both species, a random subset gives the population's AUC, and a balanced subset gives far less. M1 even falls below one half, as it does in the paper. PIPE2 trains on no negatives, and it falls least far.
#
# :::{dropdown} Are the differences significant?
# The paper reports p-values under $2 \times 10^{-6}$ for balanced subsets, without naming its test. Our protocols put the same positives in the same folds, so we can pair their 30 AUCs and use *Wilcoxon's signed-rank test*. It ranks the 30 differences by size, and asks whether the ranks of the positive ones add up to more, or less, than chance would give.
#
# No random subset differs from its population at the 5% level. Balanced subsets are lower in all 30 folds of every case, which gives a p-value of {eval}`f"{p_values['Balanced'].max() * 1e6:.1f}"` × 10⁻⁶. That is the least that the test's normal approximation can return, and it lies just under the paper's bound, so this may well be the authors' test. It should not be taken literally, since the folds share most of their training pairs and the sets most of their proteins. What convinces is the size of the gap, which is several times the spread between folds.
# :::
#
# (sec-real-similarities)=
# ### Do the samples resemble the population?
#
# By the measure of {eq}`eq-subset-similarity`, our random subsets have a similarity near 0, as the paper's do. It stays there when the few absent proteins are left out, so the cause is the sampling noise of {eq}`eq-random-similarity`. Our balanced subsets have a similarity of exactly $-1$, as {prf:ref}`thm-balanced-similarity` requires. The paper's value for yeast cannot come from an exactly balanced sample, as we read its definition.

# %% tags=["hide-input"]
ours = similarity.groupby(level=0).mean().loc[list(SIZES)]
theirs = {
    s: "{} for yeast and {} for human".format(*map(signed, v)) for s, v in PAPER_SIMILARITY.items()
}
record(
    "Table 1, similarity of random subsets",
    theirs[0],
    " and ".join(map(signed, ours[0])),
    similarity[0].abs() < 0.1,
    "sec-real-similarities",
)
record(
    "Why that similarity is low",
    "many proteins are absent from the subsets",
    f"at most {max(absent):.0%} are absent, and without them the similarity is still {span(present_only)}",
    np.array(present_only) > 0.5,
    "sec-real-similarities",
)
record(
    "Table 1, similarity of balanced subsets",
    theirs[1],
    "exact balance forces −1 on any data",
    np.abs(ours[1].to_numpy() - PAPER_SIMILARITY[1]) < 0.05,
    "thm-balanced-similarity",
    about="algebra",
)

# %% [markdown] tags=["question"]
# **Quick question.** On balanced subsets the degree baseline has an AUC near 0.1. What does that show?
#
# 1. Hubs are less likely to interact than other proteins.
# 2. The training folds give away the test labels, with the wrong sign.
# 3. The baseline has learned nothing.
#
# <details><summary>Answers</summary>
#
# 1. **No.** On the population the same baseline is far above one half.
# 2. **Yes.** The whole set is balanced, so a held-out positive leaves its two proteins with a surplus of negatives.
# 3. **No.** A predictor that knows nothing scores one half. To be so reliably wrong takes information.
#
# </details>

# %% [markdown]
# ## How much of the fall is a leak?
#
# The comparison so far is unfair to balancing. Those subsets were balanced before they were split, which leaks the test labels with the wrong sign ({prf:ref}`thm-balanced-leak`). The cure is to *split first*: deal the positives into folds, and only then give each test fold and each training set balanced negatives of its own. This is the test that {cite:t}`yu2010` were after, in which knowing the hubs neither helps nor hurts.

# %% tags=["hide-input"]
LOOKS = {
    "Random": ("random", BLUE, "o"),
    "Split first": ("split, then balanced", GREEN, "s"),
    "Balanced": ("balanced, then split", RED, "v"),
}
intervals = {(s, protocol): with_intervals(s, protocol) for s in SIZES for protocol in LOOKS}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.7), sharey=True)
for ax, species in zip(axes, SIZES, strict=True):
    x = np.arange(len(METHODS))
    ax.axhline(0.5, color=GRAY, linewidth=1)
    ax.hlines(auc["Population"][species], x - 0.4, x + 0.4, color="black", label="population")
    for shift, (protocol, (label, color, marker)) in zip(
        (-0.2, 0, 0.2), LOOKS.items(), strict=True
    ):
        found = [intervals[species, protocol].estimate(method) for method in METHODS]
        ax.vlines(x + shift, [e.low for e in found], [e.high for e in found], color=color)
        ax.plot(x + shift, [e.value for e in found], marker, color=color, label=label)
    ax.set(title=species, xticks=x, xticklabels=METHODS, ylim=(0, 0.85))
axes[0].set_ylabel("AUC")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    fig,
    "fig-split-first",
    caption="The AUC of each method under three samples of negatives, beside the population's. The held-out pairs of all three sets are pooled, and the bars are 95% intervals from resampling proteins. Guessing gives one half.",
    alt="For yeast and human, the random samples lie on the population's marks. Splitting first gives values between those marks and one half, and exactly one half for the degree baseline. Balancing first gives lower values, except for M4.",
)

honest_gap = four["Population"] - four["Split first"]
leak = four["Split first"] - four["Balanced"]
lowest = pd.Series({(s, m): intervals[s, "Split first"].estimate(m).low for s, m in four.index})
lead = auc["Population"].unstack()[FOUR].max(axis=1) - auc["Population"].unstack()["Degree"]
agree("The baseline's AUC after splitting first", aucs["Split first"].xs("Degree", level=1), 0.5)
claim(lowest > 0.5, "after splitting first, all four methods beat guessing.")
claim(honest_gap > 0.05, "without the leak a balanced test is still well below the population.")
claim(leak.xs("M1", level=1) > balanced_gap.xs("M1", level=1) / 2, "most of M1's fall is the leak.")
claim(leak.xs("M4", level=1).abs() < 0.03, "PIPE2 is hardly touched by the leak.")
claim(lead < 0.04, "on the population, the degree baseline nearly matches the best AUC.")

# %% [markdown]
# {numref}`fig-split-first` corrects both sides of the dispute. Without the leak the baseline scores exactly one half, as a predictor of hubs should, and all four methods beat it: they do learn something about which protein binds which. On yeast, M1 rises from {eval}`signed(auc.loc[("Yeast", "M1"), "Balanced"])` to {eval}`signed(auc.loc[("Yeast", "M1"), "Split first"])`, so most of its fall was the leak. PIPE2, which never sees a negative, is hardly touched.
#
# Yet a gap to the population remains. A balanced test is a sound answer to a narrower question, and it is no estimate of how well a method ranks all pairs.

# %% tags=["hide-input"]
headline(
    "Which negatives give the AUC of all pairs?",
    f"Random ones, within {max(random_gap.max(), 0.01):.2f}, while balanced ones are {span(honest_gap)} too low ({span(balanced_gap)} if drawn before the split); counting partners comes within {lead.max():.2f} of the best method.",
)
record(
    "Table 1, random subsets",
    "their AUCs agree with the population's within 0.01",
    f"within {random_gap.max():.3f}",
    random_gap < 0.01,
    "tab-sampling-yeast",
)
record(
    "Table 1, balanced subsets underestimate",
    "for all four methods and both species",
    f"by {span(balanced_gap)} under the paper's protocol, and by {span(honest_gap)} without its leak",
    [*(p_values["Balanced"] < 2e-6), *(honest_gap > 0)],
    "fig-split-first",
)

# %% [markdown]
# ## Why is our M3 stronger than the paper's?
#
# Our M2 and M4 come close to the published values. Our M1 is somewhat stronger on the human population, and falls further on balanced yeast subsets. M3 is far above them on the population. Its similarity can be read as $e^{-\gamma \Delta}$ or as $e^{-\gamma \Delta^2}$, where $\Delta$ measures how far apart two pairs are ({ref}`Chapter 11 <chapter-11>`). We have used the first, wide reading. Let us run the narrow one too.

# %% tags=["hide-input"]
rows, by_reading = {}, {}
for species in SIZES:
    wide, narrow = (ConjointTriad(proteomes[species], power=power, tol=TOL) for power in (1, 2))
    for protocol in ("Random", "Balanced", "Balanced training"):
        if protocol == "Balanced training":
            runs = [
                cross_validate_subset(model, sets[species, SEED], training="balanced", seed=SEED)
                for model in (wide, narrow)
            ]
        else:
            runs = [
                results[species, "M3", SEED, protocol],
                cross_validate(narrow, species, SEED, protocol),
            ]
        by_reading[species, protocol], found = runs, [run.folds.auc.mean() for run in runs]
        rows[f"{species}, {protocol.lower()}"] = *found, paper.loc[(species, "M3"), protocol]
readings = pd.DataFrame(rows, index=["Wide", "Narrow", "Paper"]).T
table(
    readings,
    "tab-m3-readings",
    caption="M3's AUC with the two readings of its kernel, on the first set of each species. After balanced training we test on random negatives, where the paper tests on the population.",
    formats="{:.2f}",
)
off = readings[["Wide", "Narrow"]].sub(readings["Paper"], axis=0).abs().mean()
scores = by_reading["Yeast", "Random"][1].pairs.groupby("fold").score
flat = scores.transform(lambda f: (f - f.median()).abs() < 1e-4).mean()
claim(off["Narrow"] < off["Wide"] / 2, "the narrow reading is much closer to the paper.")
claim(
    readings.iloc[[1, 4], :2].values < readings.iloc[[0, 3], :2].values,
    "under either reading, a balanced subset gives a lower AUC.",
)
claim(flat > 0.5, "with the narrow reading, most scores agree to four decimals.")

excess = four[paper.columns] - paper
distance = excess.abs().stack().dropna()
claim(distance.drop(["M1", "M3"], level=1) < 0.05, "M2 and M4 come close to the published values.")
claim(
    excess["Population"]["Human", "M1"] > 0.03 and excess["Balanced"]["Yeast", "M1"] < -0.05,
    "our M1 is stronger on the human population, and falls further on balanced yeast subsets.",
)
claim(excess["Population"].xs("M3", level=1) > 0.1, "our M3 is far above the paper's.")
record(
    "Tables 1 and 3, the values of the AUCs",
    f"{span(paper['Population'])} on the population",
    f"{span(four['Population'])}; M1, M2 and M4 differ from the paper's values by {distance.drop('M3', level=1).mean():.2f} on average, and M3 by {off['Wide']:.2f}, or by {off['Narrow']:.2f} with a narrower kernel",
    distance < 0.05,
    "tab-m3-readings",
)

# %% [markdown]
# The narrow reading is much closer to the paper ({numref}`tab-m3-readings`), so it may well be the one that the authors ran. It does not close the whole gap, and we cannot be sure. It finds almost no two pairs alike: on yeast, most of its scores agree to four decimals, and the ranking rests on the digits after that. We keep the wide reading, which is the better predictor. Under either one, a balanced subset gives a lower AUC than a random one.
#
# ## Does precision tell the same story?
#
# Precision on a subset cannot be compared with the population's as it stands, so we correct it by {eq}`eq-precision-correction`. A curve pools the ten folds of a set, and we average the three sets at each recall.

# %% tags=["hide-input"]
RECALLS = np.linspace(0.05, 1, 39)


def precision_curve(species, method, protocol, correct=True):
    curves = []
    for seed in SETS:
        ranking, whole = (
            results[species, method, seed, p].pooled for p in (protocol, "Population")
        )
        curve = ranking.precision_recall()
        p = curve.precision.to_numpy()[curve.recall.searchsorted(RECALLS)]
        rho = whole.n_negatives / ranking.n_negatives if correct else 1
        curves.append(p / (p + rho * (1 - p)))
    return pd.Series(np.mean(curves, axis=0), index=RECALLS.round(3))


curves = {p: pd.DataFrame({case: precision_curve(*case, p) for case in CASES}) for p in THREE}
uncorrected = pd.DataFrame({c: precision_curve(*c, "Random", correct=False) for c in CASES})
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5), sharex=True, sharey=True)
for ax, case in zip(axes.flat, [(s, m) for s in SIZES for m in ("M1", "M4")], strict=True):
    ax.plot(uncorrected[case], ":", color=GRAY, label="random, uncorrected")
    ax.plot(curves["Population"][case], color=BLUE, linewidth=3, label="population")
    ax.plot(curves["Random"][case], color="black", linewidth=0.9, label="random, corrected")
    ax.plot(curves["Balanced"][case], "--", color=RED, linewidth=1.4, label="balanced, corrected")
    ax.set(title=", ".join(case), yscale="log", ylim=(5e-4, 1.3), xlim=(0, 1))
fig.supxlabel("Recall", fontsize=10)
fig.supylabel("Precision", fontsize=10)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    fig,
    "fig-recall-precision",
    caption="Precision against recall for M1 and PIPE2, on a logarithmic scale. Once corrected, a random subset follows the population, except where it has almost no false positives. A balanced subset does not. The other methods agree on both points.",
    alt="Four panels. In each, a dotted curve near one lies far above two curves that coincide, and a dashed curve lies below them. PIPE2's curves start much higher than M1's.",
)

random_error = (curves["Random"] / curves["Population"] - 1).loc[0.3:].abs().max(axis=None)
at_tenth = curves["Population"].loc[0.1]
claim(random_error < 0.25, "once corrected, a random subset follows the population's precision.")
claim(
    (curves["Balanced"] / curves["Population"]).loc[0.3:0.7] < 0.75,
    "a balanced subset falls short of the population's precision.",
)
claim(
    abs(auc["Population"]["Yeast", "M4"] - auc["Population"]["Yeast", "M1"]) < 0.02,
    "on yeast, M1 and PIPE2 have nearly the same AUC.",
)
claim(
    [at_tenth[s, "M4"] > 2.5 * at_tenth[s].drop("M4").max() for s in SIZES],
    "at low recall PIPE2 has by far the highest precision.",
)
record(
    "Supplementary Figure S1",
    "the recall–precision plots bear out Table 1",
    "ours do, but we have not seen that figure",
    "not comparable",
    "fig-recall-precision",
)

# %% [markdown]
# {numref}`fig-recall-precision` agrees with the AUCs about the samplers, and it shows two things that they hide. First, precision on the population is low. At the threshold that finds a tenth of the yeast positives, M1's precision is {eval}`f"{uncorrected.loc[0.1, ('Yeast', 'M1')]:.2f}"` on a random subset and {eval}`f"{at_tenth['Yeast', 'M1']:.2f}"` on the population.
#
# Second, PIPE2's precision on the population is {eval}`f"{at_tenth['Yeast', 'M4']:.2f}"` at that recall, although its AUC is nearly the same as M1's. It is very sure of a few pairs, and right about them far more often. That hardly moves the AUC, and matters greatly to anyone who tests the predictions. The *average precision*, which is the mean precision over all recalls, does register it ({numref}`tab-population-precision`). All these precisions count every unknown pair as wrong, so the true ones are higher, by an unknown amount.

# %% tags=["hide-input"]
by_fold = folds.average_precision.xs("Population", level="protocol")
average_precision = by_fold.groupby(CASES.names).mean().unstack("Species").loc[METHODS, list(SIZES)]
table(
    average_precision,
    "tab-population-precision",
    caption="The average precision on the whole population, as the mean of 30 folds. Guessing gives the share of positives, about 1 in 400.",
    formats="{:.3f}",
)
claim(average_precision.idxmax() == "M4", "PIPE2 has the highest average precision.")

# %% [markdown] tags=["question"]
# **Quick question.** A laboratory can test 200 pairs. Which figure should guide its choice of method?
#
# 1. The AUC on the population
# 2. The precision on a random subset with as many negatives as positives
# 3. The precision of the top 200 pairs of the population
#
# <details><summary>Answers</summary>
#
# 1. **No.** The AUC averages over the whole ranking, and the laboratory sees only its top.
# 2. **No.** That subset lacks nearly all the false positives, and at the top it has too few for the correction to work.
# 3. **Yes.** It asks the laboratory's own question, of the pairs that it will choose from.
#
# </details>

# %% [markdown]
# ## Does the AUC fall in step with the bias?
#
# If balancing is what lowers the estimate, then partly balanced subsets should give estimates in between. The paper's Table 2 tests this with mixtures, whose ratios it does not give. We take five even steps from random to balanced on each of the three sets, which makes 15 subsets of a species, and correlate each subset's similarity to the population with its AUC.

# %% tags=["hide-input"]
rows = []
for species, seed, share in subsets:
    for method, model in methods(species).items():
        run = cross_validate(model, species, seed, share)  # the two ends come from the cache
        alike = similarity.loc[(species, seed), share]
        rows.append((species, method, share, alike, run.folds.auc.mean()))
mixed = pd.DataFrame(rows, columns=[*CASES.names, "Share", "Similarity", "AUC"])

fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
look = {"x": "Similarity", "y": "AUC", "hue": "Method"}
for ax, (species, points) in zip(axes, mixed.groupby("Species", sort=False), strict=True):
    means = points.groupby(["Method", "Share"], sort=False).mean(numeric_only=True)
    sns.lineplot(means, **look, linewidth=1, errorbar=None, legend=False, ax=ax)
    sns.scatterplot(points, **look, style="Method", s=18, lw=0, legend=ax is axes[1], ax=ax)
    ax.set(title=species, xlabel="Similarity to the population", ylim=(0, 0.85))
axes[1].legend(loc="lower right", ncols=2)
show(
    fig,
    "fig-bias-and-auc",
    caption="The AUC falls as the subsets go from random (right) to balanced (left), in steps of a quarter. Each point is one subset, and the lines join the means of the three sets.",
    alt="For yeast and human, five curves rise from left to right, steeply at first. The degree baseline rises most.",
)

# Park and Marcotte 2011, Table 2: M1 to M4 for yeast, then for human.
PAPER_R = pd.Series([0.98, 0.98, 0.90, 0.96, 0.98, 0.98, 0.98, 0.97], index=four.index)
PAPER_P = [2e-39, 3e-43, 5e-22, 2e-32, 6e-41, 2e-41, 4e-40, 2e-35]
by_case = mixed.groupby(CASES.names, sort=False)
r = by_case.apply(lambda points: points.Similarity.corr(points.AUC))
r_p_values = by_case.apply(lambda points: stats.pearsonr(points.Similarity, points.AUC).pvalue)
r_with_share = by_case.apply(lambda points: points.Share.corr(points.AUC))
table(
    beside(r, PAPER_R).unstack("Species")[list(SIZES)].loc[METHODS],
    "tab-bias-correlation",
    caption="Pearson's correlation between a subset's similarity to the population and its AUC, over 15 subsets. The paper's values are in brackets.",
)
claim(r[four.index] > 0.85, "the correlations are strong.")
claim((r[four.index] < PAPER_R).mean() > 0.5, "most are lower than the paper's.")
claim(r_p_values < 0.001, "every correlation has a p-value under 0.001.")
claim(
    (r_with_share < -0.95) & (-r_with_share > r),
    "against the balanced share the AUC is almost a straight line.",
)
claim(similarity[0.5] < -0.7, "the similarity nears −1 early.")
claim(
    [(auc["Random"] - auc["Balanced"])[s].idxmax() == "Degree" for s in SIZES],
    "the baseline falls most steeply.",
)
record(
    "Table 2",
    f"similarity and AUC have a significant correlation of {span(PAPER_R)}, which explains at least 80% of the variance",
    f"{span(r[four.index])}, with p-values under 0.001, which explains a share of {span(r[four.index] ** 2)}, on mixtures of our own",
    (r[four.index] ** 2 >= 0.8) & (r_p_values[four.index] < 0.001),
    "tab-bias-correlation",
)

# %% [markdown]
# The more balanced the subset, the lower the AUC ({numref}`fig-bias-and-auc`). The correlations are strong, though mostly lower than the paper's ({numref}`tab-bias-correlation`). The baseline falls most steeply, since balancing takes away exactly what it relies on.
#
# :::{dropdown} What the correlation does not show
# The curves bend, because the similarity nears $-1$ long before a subset is fully balanced. Against the balanced share itself the AUC is almost a straight line, with a correlation of {eval}`span(r_with_share)`. The correlation thus depends on which mixtures one picks, and its p-value on how many. All of ours are under 0.001, and all of the paper's under {eval}`f"{max(PAPER_P) * 1e22:.0f}"` × 10⁻²²; an exercise estimates its number of points. Like the paper's, these subsets are drawn before the split, so the leak grows along with the bias.
# :::
#
# ## Hubs or sequences?
#
# A random subset gives the right AUC. It does not tell us where that AUC comes from. To find out, the paper's Table 3 keeps the test on the whole population and changes only the *training* negatives. Balanced ones leave every protein with a surplus of 0, so whatever a model still achieves it cannot owe to the surplus. PIPE2 uses no negatives and sits this experiment out.

# %% tags=["hide-input"]
trained = auc[["Population", "Balanced training"]].dropna()
shown = beside(trained, paper[trained.columns])
table(
    shown.set_axis(["Random", "Balanced"], axis=1),
    "tab-training-samplers",
    caption="The AUC on the whole population, after training on random and on balanced negatives. The paper's values are in brackets.",
)

balanced_auc = auc.loc[svms, "Balanced training"]
loss = auc.loc[svms, "Population"] - balanced_auc
always_lower = change["Balanced training"].max()[trained.index] < 0
p_lower = change["Balanced training"].agg(list)[trained.index].map(wilcoxon)
p_above = (aucs["Balanced training"] - 0.5).groupby(CASES.names).agg(list)[svms].map(wilcoxon)
always_above = aucs["Balanced training"].groupby(CASES.names).min()[svms] > 0.5
precision_lower = [
    (precision_curve(*case, "Balanced training") < curves["Population"][case])[:0.95].all()
    for case in svms
]
agree(
    "The baseline's AUC after balanced training",
    aucs["Balanced training"].xs("Degree", level=1),
    0.5,
)
claim(always_lower, "balanced training lowers each AUC in every fold.")
claim([*(p_lower < 4e-5), *(p_above < 1e-5)], "both effects are significant.")
claim(balanced_auc > 0.53, "the SVMs keep a clear margin over one half.")
claim(precision_lower, "balanced training lowers the precision too.")
claim(always_above, "after balanced training the SVMs beat guessing in every fold.")
record(
    "Table 3, hubs contribute",
    "balanced training lowers the AUC of M1 to M3, with p-values under 4 × 10⁻⁵, and the precision in all cases but one",
    f"it lowers the AUC by {span(loss)}, in every fold, and the precision in {sum(precision_lower)} of 6 cases",
    [*always_lower[svms], *(p_lower[svms] < 4e-5), sum(precision_lower) >= 5],
    "tab-training-samplers",
)
record(
    "Table 3, sequences contribute",
    "after balanced training the AUC is still significantly above chance",
    f"it is {span(balanced_auc)}, and above one half in every fold",
    always_above & (p_above < 1e-5),
    "tab-training-samplers",
)

# %% [markdown]
# Both of the paper's conclusions hold ({numref}`tab-training-samplers`). Balanced training lowers each SVM's AUC in every fold, and its precision too. So the hubs contribute. Yet the SVMs still beat guessing, while the baseline drops to exactly one half. So something else contributes as well.
#
# :::{dropdown} Are these two effects significant?
# By Wilcoxon's test on the 30 folds, the loss has a p-value of at most {eval}`f"{p_lower.max() * 1e6:.1f}"` × 10⁻⁶ in every case, within the paper's bound of $4 \times 10^{-5}$. The SVMs' margin over one half has one of at most {eval}`f"{p_above.max() * 1e6:.1f}"` × 10⁻⁶. As before, the folds are not independent. The precision is lower at every recall from 0.05 to 0.95.
# :::
#
# ### Is that something really the sequences?
#
# A direct test is to let the proteins trade sequences at random. The network keeps its hubs, and every protein still has a sequence to be recognized by, but the sequence no longer has anything to do with its partners. We test on random subsets, which we now know to be sound.

# %%
shuffled, neither = {}, {}
for (species, seed), positives in sets.items():
    names = np.unique(positives)
    traded = dict(zip(names, np.random.default_rng(seed).permutation(names), strict=True))
    positives, models = positives.map(traded.get), methods(species)
    negatives = sample_negatives(positives, "random", seed=seed)
    for method, model in models.items():
        run = cross_validate_subset(model, positives, negatives, seed=seed)
        shuffled[species, method, seed] = run.folds.auc.mean()
    run = cross_validate_population(models["M1"], positives, training="balanced", seed=seed)
    neither[species, seed] = run.folds.auc.mean()

# %% tags=["hide-input"]
true, shuffled = auc["Random"], pd.Series(shuffled).unstack().mean(axis=1).loc[CASES]
neither = pd.Series(neither).unstack().mean(axis=1)
kept = (shuffled - 0.5) / (true - 0.5)
table(
    pd.DataFrame({"True": true, "Shuffled": shuffled, "Kept": kept}, index=CASES),
    "tab-shuffled-sequences",
    caption="The AUC on the three random subsets with the true sequences and with shuffled ones, and the share of the margin over one half that survives the shuffle. The baseline differs only through new samples and folds.",
    formats="{:.2f}",
)
over_baseline = {
    case: intervals[case[0], "Random"].difference(case[1], "Degree", "auc") for case in four.index
}
pipe_kept = kept.xs("M4", level=1)
claim(kept[svms] > 0.6, "the SVMs keep most of their margin with shuffled sequences.")
claim(pipe_kept < 0.5, "PIPE2 keeps less than half of its margin.")
claim((true > shuffled + 0.02)[four.index], "true sequences beat shuffled ones for all four.")
claim((neither - 0.5).abs() < 0.02, "without both, M1 only guesses.")
claim(
    auc["Population"]["Human"][["M2", "M3", "M4"]] < auc["Population"]["Human", "Degree"],
    "on the human population, M2, M3 and M4 lose to the baseline.",
)
claim(
    (shuffled + auc["Balanced training"] - true)[svms] > 0.5,
    "the two margins add up to more than the whole.",
)
claim([e.low < 0 for e in over_baseline.values()], "no method clearly beats the baseline's AUC.")
claim([kept[s].idxmin() == "M4" for s in SIZES], "PIPE2 loses most by the shuffle.")

# %% [markdown]
# With shuffled sequences the three SVMs keep most of their margin over guessing ({numref}`tab-shuffled-sequences`). For that part they use a sequence only as a name tag. The degree baseline makes the same point more bluntly: when we {ref}`resample the proteins <audit-intervals>`, no method's AUC on random subsets is clearly above the baseline's. On the human population, all but M1 are below it.
#
# Still, true sequences beat shuffled ones for all four methods. And when we take both sources away, by shuffling *and* training on balanced negatives, M1's AUC is {eval}`signed(neither["Yeast"])` for yeast and {eval}`signed(neither["Human"])` for human. So for M1, what survives balanced training does come from the sequences, as the paper says. The two sources overlap, though: their margins add up to more than the whole, and neither has an exact share.

# %% [markdown] tags=["question"]
# **Quick question.** A new model has an AUC of 0.90 on random negatives, and 0.89 after the proteins trade sequences and it is trained again. What has it mainly learned?
#
# 1. Which proteins, or groups of proteins, have many interactions in its training set
# 2. Rules of binding so general that they survive the shuffle
# 3. Nothing, so the 0.90 must be a mistake
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** After the shuffle a sequence says only which protein this is, so the score must come from the training network.
# 2. **No.** The shuffle destroys every relation between a sequence and its partners.
# 3. **No.** The AUC is real for new pairs of these proteins. It just will not carry over to new proteins.
#
# </details>

# %% [markdown]
# ## Does PIPE2 count appearances?
#
# PIPE2 could profit from hubs too: a protein with many training partners has many chances to light up a landscape. The paper's Figure 1 looks for this by plotting each test pair's score against the number of times that its two proteins appear in the training data. We do the same for the random subsets, counting appearances among the training positives, and show M1 for contrast.


# %% tags=["hide-input"]
def with_appearances(pairs):
    """Add how often each test pair's proteins occur in the positives of the other folds."""
    parts = []
    for fold, test in pairs.groupby("fold"):
        train = pairs[(pairs.fold != fold) & (pairs.label == 1)]
        counts = DegreeBaseline().fit(train, train.label).decision_function(test)
        parts.append(test.assign(appearances=counts))
    return pd.concat(parts)


tested = {
    (s, m): pd.concat(with_appearances(results[s, m, seed, "Random"].pairs) for seed in SETS)
    for s in SIZES
    for m in ("M4", "M1")
}
spearman = pd.Series({c: stats.spearmanr(t.appearances, t.score)[0] for c, t in tested.items()})

fig, axes = plt.subplots(2, 2, figsize=(6.4, 5), sharex=True, sharey="col")
for ax, (case, pairs) in zip(axes.flat, tested.items(), strict=True):
    score = pairs.score.clip(lower=1e-5) if case[1] == "M4" else pairs.score
    x = pairs.appearances + 1 + np.random.default_rng(SEED).uniform(-0.4, 0.4, len(pairs))
    ax.plot(x[::3], score[::3], ".", color=GREEN, markersize=2.5, alpha=0.35, markeredgewidth=0)
    bins = pd.qcut(pairs.appearances, 12, duplicates="drop").cat.codes.to_numpy()
    medians = pairs.assign(score=score).groupby(bins)[["appearances", "score"]].median()
    ax.plot(medians.appearances + 1, medians.score, "o-", color="black", markersize=3, lw=1.2)
    ax.set(xscale="log", yscale="log" if case[1] == "M4" else "linear", ylabel=f"{case[1]} score")
    ax.set_title(f"{', '.join(case)}: correlation {spearman[case]:.2f}")
    ax.set_xticks([1, 3, 11, 31, 101], [0, 2, 10, 30, 100])
    ax.minorticks_off()
fig.supxlabel("Appearances of the pair's proteins in the training positives", fontsize=10)
show(
    fig,
    "fig-pipe-appearances",
    caption="Held-out scores against training appearances, for every third pair of the random subsets. The black lines join medians, and the titles give the correlation of the ranks (Spearman's). PIPE2 scores under $10^{-5}$ are drawn at that value.",
    alt="Four clouds of points with rising median lines. The clouds for M4 are wide at every number of appearances; those for M1 follow their line more closely.",
)
pipe_spearman = spearman.xs("M4", level=1)
claim(
    [0.3 < spearman[s, "M4"] < spearman[s, "M1"] - 0.2 for s in SIZES],
    "PIPE2's scores rise with appearances, though less closely than M1's.",
)
record(
    "Figure 1",
    "more appearances in training do not necessarily raise a PIPE2 score, and hubs do not dominate it",
    f"scores do rise with appearances (rank correlation {span(pipe_spearman)}), and {pipe_kept.min():.0%} to {pipe_kept.max():.0%} of PIPE2's margin survives shuffled sequences",
    [*(pipe_spearman < 0.3), *(pipe_kept < 0.5)],
    "fig-pipe-appearances",
)

# %% [markdown]
# As the paper observes, a well-represented pair does not necessarily get a high PIPE2 score: the clouds of {numref}`fig-pipe-appearances` are wide at every count. But on a logarithmic axis there is a clear trend, so we agree only in part. Hubs help PIPE2 too. Of the four methods it depends on them least, which is why it lost more than half of its margin by the shuffle.
#
# ## Who was right?
#
# Each side was right about a different question. If we ask how well a method ranks the unknown pairs among proteins that it was trained on, then the population is the standard, random subsets estimate it, and balanced subsets do not. Park and Marcotte's result survives a change of data and a fresh implementation of every method.
#
# If we ask how much a method has learned about binding, then the warning of {cite:t}`yu2010` stands: an AUC of 0.7 proves little when counting appearances does about as well. A balanced test can answer that question, provided that we split first. Its answer is "something, but not much", and not "nothing".
#
# One assumption lies under the whole chapter. Nearly every test pair consists of proteins that occur in training, which is why counting their appearances can help. {ref}`Chapter 14 <chapter-14>` drops it.
#
# ## Takeaways
#
# - On real yeast and human data, random subsets give the population's AUC, and balanced subsets do not.
# - For the SVMs, much of the fall on balanced subsets is an avoidable leak. Split first, and all four methods beat guessing.
# - Precision on the population is a small fraction of that on a subset. Methods with the same AUC can differ severalfold in precision at the top of the ranking, where PIPE2 is the best of the four.
# - Most of the SVMs' margin over guessing needs no information from the sequences, and the degree baseline nearly matches the best AUC. Run it, and a shuffle, before crediting a model with biology.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% tags=["setup"]
from scipy import stats  # isort: skip

# %% [markdown] tags=["exercise", "in-page"]
# ### The AUC of a whole population
#
# *Level: basic. Time: 15 minutes.*
#
# The AUC is the share of all (positive, negative) combinations in which the positive scores higher, with ties counting half. With 5,000 positives and two million negatives there are too many combinations to list. Compute the AUC by sorting the negatives once and locating each positive among them with `np.searchsorted`. Take care over ties, since the degree baseline gives whole numbers.


# %% tags=["blank"]
def fast_auc(positive_scores, negative_scores):
    return ...


# %% tags=["check", "raises-exception"]
expect(fast_auc([5, 2], [3, 0, 1, 4]), 0.75, "Did you sort the negatives?")
expect(fast_auc([0, 0], [0, 0, 0]), 0.5, "When all scores tie, the AUC is one half.")
expect(fast_auc([2, 1], [1, 0, 2, 1]), 0.6875, "Each tie counts half.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It counts a tie as a loss.
def fast_auc(positive_scores, negative_scores):
    below = np.searchsorted(np.sort(negative_scores), positive_scores)
    return below.mean() / len(negative_scores)


# %% [markdown] tags=["solution"]
# Searching from the left counts the negatives below a score, and searching from the right counts those below or tied. Their mean gives each tie half a point.


# %% tags=["solution"]
def fast_auc(positive_scores, negative_scores):
    ordered = np.sort(negative_scores)
    below = np.searchsorted(ordered, positive_scores, side="left")
    not_above = np.searchsorted(ordered, positive_scores, side="right")
    return (below + not_above).mean() / 2 / len(ordered)


print(fast_auc([5, 2], [3, 0, 1, 4]))

# %% tags=["hidden"]
expect(fast_auc([1, 1, 4], [4, 0, 1]), 11 / 18, "Count wins, and half of the ties.")
expect(fast_auc([-1.5], [0.5, -2.0, 7.0, 3.0]), 0.25, "Divide by the number of combinations.")

# %% [markdown] tags=["exercise", "written"]
# ### How many points were in Table 2?
#
# *Level: intermediate. Time: 15 minutes.*
#
# Park and Marcotte report a correlation of 0.90 with a p-value below $5 \times 10^{-22}$, and one of 0.96 with a p-value below $2 \times 10^{-32}$, but not the number of points. Assume that these bounds are close to the true p-values. For $n$ points, the two-sided test of a correlation $r$ refers $t = r\sqrt{(n-2)/(1-r^2)}$ to Student's distribution with $n - 2$ degrees of freedom, whose upper tail is `stats.t.sf`. Write a function that returns the smallest $n \ge 3$ for which the p-value is below a bound. Apply it to both reports: how many points did the authors use, and what does so small a p-value tell us?


# %% tags=["blank"]
def points_needed(r, bound):
    return ...


# %% tags=["check", "raises-exception"]
expect(points_needed(0.5, 0.05), 16, "Use Student's distribution, and count both tails.")
expect(points_needed(0.8, 0.01), 9, "There are n - 2 degrees of freedom.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It uses the normal distribution, whose far tail is much thinner than Student's.
def points_needed(r, bound):
    n = np.arange(3, 1000)
    return n[2 * stats.norm.sf(r * np.sqrt((n - 2) / (1 - r**2))) < bound][0]


# %% [markdown] tags=["solution"]
# Both reports point to about 60 subsets, allowing for the rounding of $r$. That would fit twenty mixtures of each of three protein sets. A correlation's p-value can be made as small as one likes by drawing more subsets, so it says little here.


# %% tags=["solution"]
def points_needed(r, bound):
    n = np.arange(3, 1000)
    return n[2 * stats.t.sf(r * np.sqrt((n - 2) / (1 - r**2)), n - 2) < bound][0]


counts = np.array([points_needed(0.90, 5e-22), points_needed(0.96, 2e-32)])
assert np.all(np.abs(counts - 60) <= 2)
print(*counts)

# %% tags=["hidden"]
expect(points_needed(0.3, 0.05), 44, "Use Student's distribution, and count both tails.")
expect(points_needed(0.9, 0.05), 5, "There are n - 2 degrees of freedom.")

# %% [markdown] tags=["exercise", "in-page"]
# ### A control without biology
#
# *Level: intermediate. Time: 15 minutes.*
#
# To see how much of a score comes from knowing which proteins have many partners, we let the proteins trade sequences. One way is to rename the proteins in the list of interactions. Write a function that takes a list of pairs of names, and returns a list of the same pairs, in the same order, after the names have been permuted at random by `np.random.default_rng(seed)`. The network must keep its shape, and only the names on its nodes may move.


# %% tags=["blank"]
def trade_names(positives, seed):
    return ...


# %% tags=["check", "raises-exception"]
example = list(zip("AAAABBCDEF", "BCDECFGHHI", strict=True))
answer = trade_names(example, 0)
expect(answer, trade_names(example, 0), "The same seed must give the same names.")
renamings = set(zip(np.ravel(example), np.ravel(answer), strict=True))
expect(len(renamings), 9, "Each protein must get one new name, the same in every pair.")
expect(set(np.ravel(answer)), set("ABCDEFGHI"), "Use each of the old names exactly once.")
expect(any(old != new for old, new in renamings), True, "No name has moved: permute them.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It shuffles one end of the pairs, which rewires the network.
def trade_names(positives, seed):
    first, second = np.transpose(positives)
    return list(zip(first, np.random.default_rng(seed).permutation(second), strict=True))


# %% [markdown] tags=["solution"]
# Draw one permutation of the names and apply it to both ends. Shuffling one end is a different control: it keeps each protein's number of partners and its sequence, and destroys who binds whom.


# %% tags=["solution"]
def trade_names(positives, seed):
    names = np.unique(positives).tolist()
    new = dict(zip(names, np.random.default_rng(seed).permutation(names).tolist(), strict=True))
    return [(new[a], new[b]) for a, b in positives]


print(trade_names([("A", "B"), ("A", "C"), ("A", "D")], 0))

# %% tags=["hidden"]
chain = [(f"P{i}", f"P{i + 1}") for i in range(30)]
one, other = np.ravel(trade_names(chain, 1)), np.ravel(trade_names(chain, 2))
expect(len(set(zip(np.ravel(chain), one, strict=True))), 31, "Give each protein one new name.")
expect(set(one), set(np.ravel(chain)), "Use each of the old names exactly once.")
expect(list(one) == list(other), False, "Another seed must give other names.")

# %% [markdown] tags=["exercise"]
# ### The smallest possible p-value
#
# *Level: intermediate. Time: 15 minutes.*
#
# Two protocols are scored on the same $n$ folds. Wilcoxon's test ranks the $n$ differences by their absolute size, from 1 to $n$, and adds up the ranks of the positive ones to get $T$. If the two protocols were alike, each rank would be counted with probability one half, independently of the others. Find the mean and the variance of $T$. For $n = 30$ with all differences negative, find the two-sided p-value from the normal approximation, and the exact one. Does either depend on how large the differences are?

# %% [markdown] tags=["solution"]
# Rank $i$ adds $i/2$ to the mean and $i^2/4$ to the variance, so the mean is $n(n+1)/4 = 232.5$ and the variance $n(n+1)(2n+1)/24 = 2363.75$. With all differences negative $T = 0$, which lies $232.5/48.6 = 4.78$ standard deviations below the mean. The normal approximation gives a p-value of $1.7 \times 10^{-6}$.
#
# Exactly, two of the $2^{30}$ patterns of signs are this extreme, so the p-value is $2^{-29} = 1.9 \times 10^{-9}$. Neither value depends on the sizes. A loss of 0.001 in every fold would be as significant as a loss of 0.3, which is why the difference itself must be reported too.

# %% [markdown] tags=["exercise"]
# ### Equal AUCs, unequal precision
#
# *Level: advanced. Time: 20 minutes.*
#
# A population has 400 negatives for each positive. Predictor X puts a fifth of the positives above all other pairs, and ranks the rest at random. Predictor Y gives one of two scores: the high one to 60% of the positives and 40% of the negatives. Find the AUC of each, and its precision at a recall of one fifth, with ties broken at random. The AUC is the chance that a positive outscores a negative, with ties counting half. Above a threshold, precision is the share of the pairs that are positive, and recall the share of all positives that are found. Which predictor behaves like PIPE2, which looks for stretches of sequence that are known to bind? Which behaves like a predictor of hubs, which only counts each protein's known partners?

# %% [markdown] tags=["solution"]
# A positive of X wins for certain with probability 0.2 and otherwise half of the time, so the AUC is $0.2 + 0.8 \times 0.5 = 0.6$. At a recall of one fifth its precision is 1.
#
# A positive of Y wins with probability $0.6 \times 0.6 = 0.36$ and ties with probability $0.6 \times 0.4 + 0.4 \times 0.6 = 0.48$, so the AUC is again $0.36 + 0.24 = 0.6$. Any part of its high group has the precision $0.6/(0.6 + 400 \times 0.4)$, or 0.4%.
#
# X is like PIPE2, which finds strong evidence for a few pairs. Y is like a predictor of hubs, which has weak evidence about all of them. The AUC cannot tell the two apart.

# %% [markdown] tags=["exercise", "in-page"]
# ### Read precision off a sample
#
# *Level: intermediate. Time: 15 minutes.*
#
# You have NumPy arrays with the scores of all positives and of a random sample of negatives, each of which stands for `rho` negatives of the population. Put the threshold at the score of the `found`-th best positive, and predict an interaction for every pair that scores at least that much. Estimate the precision on the population, which is the share of the predicted pairs that are positive. The positives' scores are all different.


# %% tags=["blank"]
def precision_when_found(positive_scores, negative_scores, found, rho):
    return ...


# %% tags=["check", "raises-exception"]
hits, decoys = np.array([3.0, 9.0, 5.0, 7.0]), np.array([8.0, 1.0, 5.0, 2.0])
expect(precision_when_found(hits, decoys, 1, 400), 1.0, "Start from the highest score.")
expect(precision_when_found(hits, decoys, 3, 1), 0.6, "A negative at the threshold counts too.")
expect(precision_when_found(hits, decoys, 2, 98), 0.02, "Which of the two counts was sampled?")


# %% tags=["mistake"]
# A tempting wrong answer.
# It scales all predicted pairs, although the positives were not sampled.
def precision_when_found(positive_scores, negative_scores, found, rho):
    threshold = np.sort(positive_scores)[-found]
    return found / (rho * (found + np.sum(negative_scores >= threshold)))


# %% [markdown] tags=["solution"]
# Count the sampled negatives that reach the threshold, and let each stand for `rho`. In the example below a single negative takes the estimate from 1 to 0.02, which is why a corrected precision is so unsteady at the top of a ranking.


# %% tags=["solution"]
def precision_when_found(positive_scores, negative_scores, found, rho):
    threshold = np.sort(positive_scores)[-found]
    return found / (found + rho * np.sum(negative_scores >= threshold))


print([float(precision_when_found(np.array([9, 7]), np.array([8, 1]), k, 98)) for k in (1, 2)])

# %% tags=["hidden"]
hits, decoys = np.arange(10.0), np.array([6.0, 6.5, -1.0, 20.0])
expect(precision_when_found(hits, decoys, 4, 12), 0.1, "Weight each false positive by rho.")
expect(precision_when_found(hits, decoys, 1, 3), 0.25, "Weight each false positive by rho.")

# %% [markdown]
# ## Further reading
#
# The dispute is short enough to read whole: {cite:t}`yu2010`, then {cite:t}`park2011`, with our {ref}`errata <errata>` beside it. {cite:t}`park2009` assesses such methods side by side. {cite:t}`bernett2024` repeat such controls on deep networks, and find that these too lean on degrees and on similar sequences.
#
# ## References
