# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-15)=
# # From audit to verdict
#
# A paper reports that its model tells interacting protein pairs from others with an AUC above 0.9, and it publishes its training and test files. How much of that number belongs to the model, and how much to the files? Part III showed several ways in which a benchmark can answer its own questions: a test pair can be a training pair in disguise, its proteins can be familiar, and the negatives can be recognizable by the proteins that they hold. None of these needs a model to detect. They can all be found by counting.
#
# This chapter turns those lessons into three steps, each of which is one command. We *audit* a benchmark, first by hand on eight proteins and then on real data. We *split* a list of interactions into a benchmark that passes the audit. And we *compare* a model with the baselines on it, with intervals that we have tested, to reach a verdict. The {ref}`guide to benchmarks <benchmarks>` has the commands and their options; here we see why they work as they do.
#
# **You need** random and balanced negatives and the degree baseline from {ref}`Chapter 12 <chapter-12>`, the classes C1 to C3 from {ref}`Chapter 14 <chapter-14>`, and AUC, precision and the bootstrap from the {ref}`primer on evaluation <primer-evaluation>`. We restate each definition where we use it.
#
# **You will be able to** find what leaks from a training set into a test set, infer how a benchmark's negatives were sampled, build a sound benchmark of your own, and say whether a model beats the simple rules on it by more than luck.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split

from ppilib import Network, read_pairs, read_sequences
from ppilib.datasets import (
    fetch_bernett,
    fetch_bernett_scores,
    fetch_dip_core,
    fetch_file,
    fetch_hprd,
    fetch_park2012,
    make_planted_motifs,
)
from ppilib.interactions import (
    DegreeBaseline,
    PairClassSplit,
    SignatureProduct,
    audit,
    compare,
    sample_negatives,
    split_benchmark,
)
from ppilib.metrics import Ranking, pair_intervals
from ppilib.pairs import with_labels
from ppilib.plots import (
    BLUE,
    GRAY,
    RED,
    agree,
    claim,
    draw_network,
    draw_occurrences,
    show,
    table,
    use_style,
)

use_style()

# %% [markdown]
# ## What can leak?
#
# A *benchmark* is two lists of rows, one for training and one for testing. A row names two proteins and gives a label $y$, which is 1 if they interact and 0 if they are presumed not to. Here is a careless one, which {numref}`fig-audit-toy` draws.

# %%
SEED = 0

train = [
    ("A", "B", 1), ("A", "C", 1), ("A", "D", 1), ("B", "A", 1), ("C", "C", 1),
    ("D", "E", 0), ("B", "E", 0), ("D", "E", 0),
]  # fmt: skip
test = [("C", "A", 1), ("A", "F", 1), ("G", "H", 1), ("D", "A", 0), ("E", "G", 0), ("F", "H", 0)]

# %% tags=["hide-input"]
places = dict(
    A=(1, 1), B=(0, 1.8), C=(1.6, 2), D=(0.9, 0), E=(-0.2, -0.6), F=(2.5, 1.1), G=(1.9, -0.6), H=(3, 0)
)  # fmt: skip
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.8))
for ax, rows, title in zip(axes, (train, test), ("Training set", "Test set"), strict=True):
    draw_network(
        Network.from_edges([row[:2] for row in rows if row[2]], proteins=places),
        ax,
        positions=places,
        colors=dict.fromkeys("ABCDE", "lightgray"),
        dashed=[row[:2] for row in rows if not row[2]],
        node_size=420,
    )
    ax.set_title(title)
show(
    fig,
    "fig-audit-toy",
    caption="A small benchmark. Solid lines are positives and dashed lines are negatives. The shaded proteins occur in the training set. A drawing hides repeated rows and self pairs, so we must count as well as look.",
    alt="Two drawings of the same eight proteins, one with the training pairs and one with the test pairs. The pairs A-C and A-D appear in both.",
)

# %% [markdown]
# ### Pairs that occur more than once
#
# An interaction has no direction, so the rows (A, B) and (B, A) name the same pair. A file does not know this, and neither does a routine that removes duplicate lines or one that splits rows at random. The first step of any audit is therefore to give each pair a *key* that ignores order. With keys in hand there are five things to count.
#
# - A **shared pair** is a test row whose key occurs in the training set. A model that memorizes its training set gets it right, provided that the two labels agree.
# - A **conflicting pair** is a key that occurs with both labels, anywhere in the benchmark. One of the labels is wrong. This typically happens when negatives are drawn at random and checked against the positives in one order only.
# - A **repeated row** equals an earlier row of its own set, and a **reversed row** does so only after its two names are swapped. Either gives one pair extra weight. Worse, anyone who cross-validates on that set will turn the copies into shared pairs.
# - A **self pair** joins a protein to itself. Many proteins do bind copies of themselves, so self pairs occur among the positives, while samplers of negatives seldom produce them. The rule "identical sequences interact" then earns free points.


# %%
def key(row):
    return frozenset(row[:2])


def extra_rows(rows, identify):
    return len(rows) - len({identify(row) for row in rows})


trained = {key(row) for row in train}
with_label = [{key(row) for row in train + test if row[2] == y} for y in (0, 1)]
repeated = sum(extra_rows(rows, lambda row: row[:2]) for rows in (train, test))
by_hand = {
    "shared_pairs": sum(key(row) in trained for row in test),
    "conflicting_pairs": len(with_label[0] & with_label[1]),
    "repeated_pairs": repeated,
    "reversed_pairs": sum(extra_rows(rows, key) for rows in (train, test)) - repeated,
    "self_pairs": sum(a == b for a, b, _ in train + test),
}
by_hand

# %% [markdown]
# ### Proteins that are not new
#
# A test pair can be new while its proteins are not. Following {cite:t}`park2012`, we call a test pair C1 if both of its proteins occur in some training row, C2 if one does, and C3 if neither does. No class is a defect. C1 is the right test for filling gaps in a well-studied network, and C3 for predicting the partners of proteins that nobody has studied. The defect is to measure one and claim the other, and a random split invites it, since it makes nearly every test pair C1.
#
# The *degree baseline* shows what familiarity alone is worth. Give each protein $i$ its surplus $g_i$, the number of its training positives minus the number of its training negatives, and score the pair $(i, j)$ by $g_i + g_j$, as in {eq}`eq-degree-baseline`. A protein that was never seen has $g_i = 0$. The baseline's AUC is the probability that a test positive outscores a test negative, with ties counted as one half.

# %%
seen = {name for row in train for name in row[:2]}
unseen = [(a not in seen) + (b not in seen) for a, b, _ in test]
by_hand |= {"c1": unseen.count(0), "c2": unseen.count(1), "c3": unseen.count(2)}


def surplus(name):
    return sum((1 if y else -1) * [a, b].count(name) for a, b, y in train)


positive_scores = [surplus(a) + surplus(b) for a, b, y in test if y == 1]
negative_scores = [surplus(a) + surplus(b) for a, b, y in test if y == 0]
wins = [(p > n) + (p == n) / 2 for p in positive_scores for n in negative_scores]
by_hand["degree_auc"] = np.mean(wins)

report = audit(train, test)
agree("By hand and by the library", [*by_hand.values()], [report.to_dict()[k] for k in by_hand])
print(report)

# %% [markdown]
# The library's `audit` agrees with our counts, and says of each finding what it means and what to do. A *problem* should be repaired before the benchmark is used. A *caution* limits what a score on it can show. A *note* helps to interpret a score.

# %% [markdown] tags=["question"]
# **Quick question.** You drop the duplicate lines of a file of pairs, and then split its rows at random. Can a test pair still be in the training set?
#
# 1. No, because every line is now distinct.
# 2. Only if its two rows have different labels.
# 3. Yes, with its two names swapped.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Distinct lines can name one pair.
# 2. **No.** That is one way, but equal labels leak as well, and they are the ones that flatter a model.
# 3. **Yes.** (A, B) and (B, A) are different lines and the same pair.
#
# </details>

# %% [markdown]
# ### Old proteins under new names
#
# All of these counts compare names, whereas a sequence model sees sequences. If the test protein F has the same sequence as the training protein B, then to the model the test row (A, F) is the training row (A, B). Identical sequences under different names arise in two ways: duplicated genes can encode them, and a data set that merges two databases may hold one protein under two identifiers. Close relatives leak more mildly, since they tend to have the same partners.
#
# Given sequences, the audit reports each test protein that is *identical* to a training protein of another name. It also reports each new test protein that is *similar* to a training protein, which by default means that at least 40% of the shorter sequence's residues match in an alignment, the threshold of {ref}`Chapter 11 <chapter-11>`. It then counts the three classes again, treating a protein with a relative in training as seen. Even without sequences, it points out names that differ only in letter case, such as TP53 and Tp53.

# %%
made_up = make_planted_motifs(40, lengths=(150, 200), seed=SEED).sequences.values()
sequences = dict(zip("ABCDEFGH", made_up, strict=False))
sequences["F"] = sequences["B"]
relatives = audit(train, test, sequences).to_dict()["sequences"]
claim((relatives["identical"], relatives["similar"]) == (1, 0), "only F has a twin in training.")
claim(relatives["c3"] == by_hand["c3"] - 1, "a twin in training turns one C3 pair into C2.")
relatives

# %% [markdown]
# ## How were the negatives drawn?
#
# Few pairs are known not to interact, so the authors of a benchmark draw their own negatives, and the files do not say how. We can often tell all the same, because each way of sampling leaves its mark on how often each protein occurs.
#
# Let there be $n$ proteins, and let $d_i$ be the number of positives that hold protein $i$, its degree. Each of the $m$ negatives has two ends, and we write $c_i$ for the number of ends that fall on protein $i$, so that $\sum_i c_i = 2m$. Pick one of these ends at random and look at its protein's degree. The mean is
#
# $$
# \bar d_- = \frac{1}{2m} \sum_i c_i \, d_i .
# $$
#
# Under *random* sampling every protein is about equally likely at an end. (Not exactly, since a hub has slightly fewer non-partners to be paired with, but in a sparse network the difference is negligible.) Then $c_i$ has the expected value $2m/n$, and $\bar d_-$ has the expected value
#
# $$
# \bar d = \frac{1}{n} \sum_i d_i ,
# $$
#
# the plain mean degree. Under *balanced* sampling $c_i$ is proportional to $d_i$, that is, $c_i = 2m \, d_i / \sum_j d_j$, and $\bar d_-$ equals
#
# $$
# \bar d_+ = \frac{\sum_i d_i^2}{\sum_i d_i} = \bar d + \frac{\operatorname{Var}(d)}{\bar d} ,
# $$
#
# which is also the mean degree at the ends of the positives. The second form follows from $\frac{1}{n} \sum_i d_i^2 = \bar d^{\,2} + \operatorname{Var}(d)$. It shows that the two expectations differ whenever the degrees do, and differ greatly in a network with hubs. So we locate the observed value between them, and define the *balance*
#
# $$
# h = \frac{\bar d_- - \bar d}{\bar d_+ - \bar d} .
# $$ (eq-audit-balance)
#
# Random negatives give $h$ near 0 and balanced ones give 1. Because $\bar d_-$ is a mean over the negatives, a mixture of the two kinds gives the share that is balanced.
#
# The balance misses a third possibility: negatives that favor some proteins for a reason unrelated to their degree. A well-meant example is to pair proteins from different compartments of the cell, on the grounds that they cannot meet. Such negatives make the task easier than it is {cite:p}`benhur2006`. Proteins of a small compartment may be used over and over, and a model can then succeed by recognizing them. To detect this we ask whether the counts $c_i$ scatter more than sampling explains. A mixture of balance $h$ predicts the counts
#
# $$
# e_i = 2m \left( \frac{1 - h}{n} + h \, \frac{d_i}{\sum_j d_j} \right) .
# $$
#
# If the ends are drawn independently, $c_i$ is nearly a Poisson variable, whose variance equals its mean $e_i$. The squared deviations should then sum to about $\sum_i e_i = 2m$, and the *dispersion*
#
# $$
# V = \frac{1}{2m} \sum_i (c_i - e_i)^2
# $$ (eq-audit-dispersion)
#
# should be near 1. Exact balancing removes the scatter and gives $V = 0$. A value well above 1 says that something else chose the proteins.
#
# We try both formulas on a generated network with hubs, where we control the sampler. To compare with the library we audit each set against itself.


# %%
def balance_and_dispersion(positives, negatives):
    d = positives.stack().value_counts()
    c = negatives.stack().value_counts().reindex(d.index, fill_value=0)
    d_minus, d_plus = c @ d / c.sum(), d @ d / d.sum()
    h = (d_minus - d.mean()) / (d_plus - d.mean())
    share = np.clip(h, 0, 1)  # chance can put h a little outside this range
    e = c.sum() * ((1 - share) / len(d) + share * d / d.sum())
    return h, ((c - e) ** 2).sum() / c.sum()


positives = make_planted_motifs(1000, 3000, seed=SEED).positives
shares, rng = np.linspace(0, 1, 6), np.random.default_rng(SEED)
measured = np.empty((len(shares), 10, 2))
by_library = []
for row, share in enumerate(shares):
    for repeat in range(10):
        negatives = sample_negatives(positives, "mixed", balanced_share=share, seed=rng)
        measured[row, repeat] = balance_and_dispersion(positives, negatives)
    pairs = with_labels(positives, negatives)
    found = audit(pairs, pairs).to_dict()["train"]
    by_library.append((found["balance"], found["dispersion"]))

agree("By hand and by the library", measured[:, -1], by_library)
claim(np.abs(measured[..., 0] - shares[:, None]) < 0.1, "the balance recovers the share.")
claim(abs(measured[0, :, 1].mean() - 1) < 0.1, "random negatives have a dispersion near 1.")
claim(measured[-1, :, 1] < 1e-9, "balanced negatives have a dispersion of 0.")

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.8))
axes[0].plot([0, 1], [0, 1], color=GRAY, linewidth=1)
for ax, values, name in zip(axes, measured.T, ("Balance $h$", "Dispersion $V$"), strict=True):
    ax.plot(shares, values.T, "o", color=BLUE, alpha=0.4)
    ax.set(xlabel="Share of negatives that are balanced", ylabel=name)
show(
    fig,
    "fig-audit-balance",
    caption="The two statistics on mixtures of random and balanced negatives, ten samples at each share. The balance recovers the share (the gray line is equality). The dispersion falls from about 1 to 0.",
    alt="On the left, points lie on the diagonal from 0 to 1. On the right, points fall from 1 to 0 as the balanced share rises.",
)

# %% [markdown]
# {numref}`fig-audit-balance` shows that the files alone reveal the mixture. The report sums the two numbers up in a word: *random*, *mixed*, *balanced*, or *skewed* for negatives with hubs of their own.
#
# :::{dropdown} How the report chooses its word
# A real benchmark has been split, and the library allows for that in three ways. It counts degrees over both sets, since a small test set says little about which proteins are hubs. It treats seen and unseen proteins as separate pools, since the split, and not the sampler, decides how many ends fall in each. And if a set's negatives hold only proteins of its own positives, it takes those as the proteins that could have been drawn.
#
# Negatives are balanced if $h \ge 0.75$, and mixed if $h$ lies between 0.25 and 0.75. The balance is not used when its standard error exceeds $1/8$, because the negatives are few or the degrees alike.
#
# Otherwise the dispersion decides. If the proteins' chances of being drawn differ, $V - 1$ grows with the number of rows, so one threshold on $V$ would judge a large and a small part of one file differently. The report uses $(V - 1) \cdot 2m / \sum_i e_i^2$, which estimates the variance of those chances over their squared mean, whatever the size. The negatives are skewed if that is clearly above 0.2, random if it is clearly below, and *unclear* otherwise. These thresholds are our own conventions, so read the numbers too.
# :::
#
# ## What would the precision be?
#
# Most benchmarks are *even*: they hold as many negatives as positives. Among all pairs of proteins, the share that interact, the *prevalence* $\pi$, is tiny. Suppose that at some threshold a model accepts the share $t_+$ of positives and the share $t_-$ of negatives. On a test set with $m_+$ positives and $m$ negatives, it makes $t_+ m_+$ true calls and $t_- m$ false ones, so its precision $p_S$ there has the odds
#
# $$
# \frac{p_S}{1 - p_S} = \frac{t_+}{t_-} \cdot \frac{m_+}{m} .
# $$
#
# Among all pairs the same argument gives the odds $(t_+/t_-) \cdot \pi/(1 - \pi)$. If the test rows are a fair sample of each class, then $t_+$ and $t_-$ are the same in both places. Eliminating $t_+/t_-$ gives the precision $p$ of a real screen:
#
# $$
# \frac{p}{1 - p} = \frac{p_S}{1 - p_S} \cdot \frac{m}{m_+} \cdot \frac{\pi}{1 - \pi} .
# $$ (eq-audit-precision)
#
# This is {eq}`eq-precision-correction` again, written so that it needs only the test file and a value for $\pi$.


# %%
def one_pair_in(positives):
    n = positives.stack().nunique()
    return n * (n - 1) / 2 / len(positives)


yeast_rarity, human_rarity = one_pair_in(fetch_dip_core().pairs), one_pair_in(fetch_hprd().pairs)
claim([100 < rarity < 1000 for rarity in (yeast_rarity, human_rarity)], "interactions are rare.")
odds = (0.9 / 0.1) * (len(negative_scores) / len(positive_scores)) * (0.001 / 0.999)
agree("What 90% becomes", odds / (1 + odds), report.to_dict()["implied_precision"]["0.9"])

# %% [markdown]
# In our unfiltered yeast and human networks, one pair in {eval}`f"{yeast_rarity:.0f}"` and one in {eval}`f"{human_rarity:.0f}"` is a known interaction. Those networks leave out every protein without a known partner, which makes interactions look commoner, and they miss interactions, which makes them look rarer. The audit's default is the round value $\pi = 0.001$, and `prevalence=` changes it. At that prevalence a precision of 90% on an even test set becomes {eval}`f"{odds / (1 + odds):.1%}"`. Unless the test negatives are random, even this figure is unfounded, because $t_-$ was measured on the wrong pairs.

# %% [markdown] tags=["question"]
# **Quick question.** A model keeps its threshold, and you give its test set ten times as many random negatives. What happens to the precision $p$ that you infer for a real screen?
#
# 1. It stays about the same, and becomes more certain.
# 2. Its odds fall tenfold.
# 3. It rises, because the test is now more realistic.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The odds of $p_S$ fall tenfold and $m/m_+$ rises tenfold, while more false calls are there to be counted.
# 2. **No.** That happens to $p_S$, the precision on the test set. The conversion undoes it.
# 3. **No.** The model and the population are unchanged, so the true $p$ cannot move.
#
# </details>

# %% [markdown]
# ## What do real benchmarks show?
#
# We now audit the four collections of labeled pairs on the {ref}`data page <data>`.
#
# - **DIP** is the yeast core set with the negatives of {cite:t}`guo2008`, who chose them by cell compartment. **HPRD** is a human set that also comes with its own negatives. Part III used only the positives of both. Neither comes with a split, so we do what their users commonly do and hold out a random fifth of the rows.
# - **Park** is one yeast split of {cite:t}`park2012`, which has a training set and one test set for each class. We take those for C1 and C3.
# - **Bernett** is the human benchmark of {cite:t}`bernett2024`, which was designed to prevent leaks.
#
# What we audit are the public copies that the data page lists, and some of these were reformatted by others. A slip in a copy need not be a slip of the original authors.


# %%
def read_whole(pairs_file, sequences_file):
    return read_pairs(fetch_file(pairs_file)), read_sequences(fetch_file(sequences_file))


def audit_random_split(pairs, sequences):
    return audit(*train_test_split(pairs, test_size=0.2, random_state=SEED), sequences)


def audit_published(training, testing):
    return audit(training.pairs, testing.pairs, training.sequences | testing.sequences)


dip, dip_sequences = read_whole("dip_core_pairs.tsv", "dip_core_sequences.tsv")
bernett_train, bernett_test = fetch_bernett("train"), fetch_bernett("test")
park_train = fetch_park2012("train")
reports = {
    "DIP": audit_random_split(dip, dip_sequences),
    "HPRD": audit_random_split(*read_whole("hprd_pairs.tsv", "hprd_sequences.fasta")),
    "Park C1": audit_published(park_train, fetch_park2012("c1")),
    "Park C3": audit_published(park_train, fetch_park2012("c3")),
    "Bernett": audit_published(bernett_train, bernett_test),
}
facts = {name: report.to_dict() for name, report in reports.items()}


# %% tags=["hide-input"]
def summary(found):
    rows, close = found["test"]["rows"], found["sequences"]
    counts = {
        "Training rows": found["train"]["rows"],
        "Test rows": rows,
        "Shared pairs": found["shared_pairs"],
        "Conflicting pairs": found["conflicting_pairs"],
        "Repeated or reversed rows": found["repeated_pairs"] + found["reversed_pairs"],
        "Self pairs": found["self_pairs"],
        "Identical test proteins": close["identical"],
        "Similar new test proteins": close["similar"],
        "Proteins without a sequence": close["missing"],
    }
    lines = {name: f"{count:,}" for name, count in counts.items()}
    lines |= {f"{c.upper()} rows": f"{found[c] / rows:.1%}" for c in ("c1", "c3")}
    for part, name in (("train", "Training"), ("test", "Test")):
        sample = found[part]
        lines[f"{name} negatives"] = sample["sampling"]
        lines[f"{name} h, V"] = f"{sample['balance']:z.2f}, {sample['dispersion']:.1f}"
    return lines | {"Degree baseline's AUC": f"{found['degree_auc']:.3f}"}


table(
    pd.DataFrame({name: summary(found) for name, found in facts.items()}),
    "tab-audits",
    caption="Five audits. Identical and similar proteins have such a relative under another name in the training set. The rows that are neither C1 nor C3 are C2. The balance is $h$ and the dispersion is $V$.",
)

# %% tags=["hide-input"]
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.4))
for ax, name in zip(axes.flat, ("DIP", "HPRD", "Park C1", "Bernett"), strict=True):
    draw_occurrences(reports[name].occurrences["train"], ax)
    ax.set_title(name.removesuffix(" C1"))
axes[1, 0].legend(loc="upper left")
show(
    fig,
    "fig-audit-occurrences",
    caption="How often each protein occurs in the negative and in the positive training rows. A larger dot stands for more proteins, and the axes are logarithmic above 1. Random negatives would scatter around the dotted line, and balanced ones follow the dashed line. DIP and HPRD do neither.",
    alt="Four scatter plots. For DIP and HPRD many proteins lie along the axes, with rows of one label only. For Park the points lie exactly on the diagonal, and for Bernett they scatter around it.",
)


# %% tags=["hide-cell"]
def one_sided(name):
    counts = reports[name].occurrences["train"]
    return 1 - counts.all(axis=1).sum() / counts.any(axis=1).sum()


for name in ("DIP", "HPRD"):
    found = facts[name]
    leaks = found["shared_pairs"], found["conflicting_pairs"]
    claim(
        all(leaks) and sum(leaks) < 0.01 * found["test"]["rows"],
        f"{name} has shared and conflicting pairs, but few.",
    )
    claim(found["sequences"]["similar"] > 0, f"some new {name} proteins have a known relative.")
    claim(found["c1"] > 0.9 * found["test"]["rows"], f"over nine in ten {name} test pairs are C1.")
    claim(
        [found[part]["sampling"] == "skewed" for part in ("train", "test")]
        + [found["train"]["balance"] < 0.1, found["degree_auc"] > 0.9],
        f"{name}'s negatives have hubs of their own, and give the labels away.",
    )
claim(facts["HPRD"]["sequences"]["missing"] > 1000, "many HPRD proteins lack a sequence.")
KINDS = "shared", "conflicting", "repeated", "reversed", "self"
for name in ("Park C1", "Park C3", "Bernett"):
    found = facts[name]
    defects = [found[f"{kind}_pairs"] for kind in KINDS] + [found["sequences"]["identical"]]
    claim(not reports[name].problems and not any(defects), f"{name} has no such defect.")
    claim(
        found["train"]["sampling"] == "balanced" and found["degree_auc"] == 0.5,
        f"{name}'s training negatives are balanced, and the degree baseline scores one half.",
    )
    word = "balanced" if name == "Bernett" else "random"
    claim(found["test"]["sampling"] == word, f"{name}'s test negatives look {word}.")
bernett = facts["Bernett"]
claim(
    bernett["c3"] == bernett["test"]["rows"] and 0 < bernett["sequences"]["similar"] < 10,
    "Bernett's test pairs are all C3, and hardly any protein has a relative in training.",
)
claim(
    facts["Park C1"]["train"]["dispersion"] < 0.2 < 1 < bernett["train"]["dispersion"],
    "Park's balance holds protein by protein, and Bernett's only on average.",
)

# %% [markdown]
# {numref}`tab-audits` and {numref}`fig-audit-occurrences` sort the benchmarks into two groups.
#
# **DIP and HPRD can be largely solved without looking at a sequence,** as the last row shows. Both have shared and conflicting pairs, but too few to explain that. The cause is the negatives. Their balance is near 0, as for a random sample, yet their dispersion is far above 1: they have hubs of their own. In the training rows of HPRD, {eval}`f"{one_sided('HPRD'):.0%}"` of the proteins occur with one label only. Since more than nine test pairs in ten are C1, it is enough to remember on which side each protein was seen.
#
# **Park and Bernett are free of these defects, and they ask different questions.** Park's training negatives are balanced, so every surplus is 0 and the baseline scores exactly one half. The test negatives look random, however, so knowing the hubs still pays, as {numref}`tab-published-split` showed. Every one of Bernett's test pairs is C3, hardly any protein has a relative in training, and the negatives follow the degrees in both sets. The audit cautions against balanced test negatives, but here they are a choice and not a mistake: such a test measures what a model knows beyond which proteins are hubs. It does not estimate how a screen of all pairs would go.
#
# :::{dropdown} Three details of the table
# HPRD's counts of relatives are lower bounds, since many of its proteins come without a sequence. The two Park columns share a training set, yet their training dispersions differ a little, because degrees are counted over both sets. Park's balance holds protein by protein, and Bernett's only on average, which is why its dispersion is larger.
# :::
#
# ## What is each flaw worth?
#
# An audit lists flaws, but it takes a model to price them. We cross-validate M1, the signature product of {ref}`Chapter 11 <chapter-11>`, on DIP as it comes, and again after each of three repairs. The model and its settings never change.
#
# 1. Keep each pair once, as a positive if it has both labels, and drop the self pairs.
# 2. Replace the negatives by a random sample.
# 3. Split by protein family, so that every test pair is C3 and has no similar protein in training.

# %%
dip_positives = Network.from_edges(dip.loc[dip.label == 1, ["a", "b"]]).edges[["a", "b"]]
dip_negatives = Network.from_edges(dip.loc[dip.label == 0, ["a", "b"]]).edges[["a", "b"]]
tidy = with_labels(dip_positives, dip_negatives).drop_duplicates(["a", "b"])
resampled = with_labels(dip_positives, sample_negatives(dip_positives, "random", seed=SEED))

by_row = StratifiedKFold(5, shuffle=True, random_state=SEED)
by_family = PairClassSplit("C3", 5, sequences=dip_sequences, seed=SEED)
stages = {
    "As it comes": (dip, by_row),
    "Each pair once": (tidy, by_row),
    "Random negatives": (resampled, by_row),
    "New families": (resampled, by_family),
}
models = {"M1": SignatureProduct(dip_sequences), "Degree baseline": DegreeBaseline()}
aucs = {name: {} for name in models}
for stage, (pairs, splitter) in stages.items():
    folds = list(splitter.split(pairs, pairs.label))
    for name, model in models.items():
        aucs[name][stage] = cross_val_score(model, pairs, pairs.label, cv=folds, scoring="roc_auc")

m1, baseline = (pd.DataFrame(aucs[name]).mean().to_numpy() for name in models)
claim(m1[0] > 0.9 and abs(m1[0] - m1[1]) < 0.01, "the first repair changes little.")
claim(-np.diff(m1)[1:] > 0.1, "each of the other two repairs costs M1 much.")
claim(np.abs(m1 - baseline)[:3] < 0.03, "the baseline keeps pace until the last repair.")
claim((m1 - baseline).argmax() == 3, "M1's lowest score has its widest margin.")
claim(
    baseline[3] == 0.5 < aucs["M1"]["New families"].min(),
    "on new families the baseline can only guess, and M1 beats it in every fold.",
)

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(6.4, 3.4))
for name, shift, color, marker in zip(models, (-0.08, 0.08), (BLUE, RED), "os", strict=True):
    values, at = pd.DataFrame(aucs[name]), np.arange(len(stages))
    ax.plot(at + shift, values.T, marker, color=color, alpha=0.3, markersize=3.5)
    ax.plot(at, values.mean(), marker=marker, color=color, label=name)
ax.set_xticks(range(len(stages)), stages)
ax.set(xlabel="Repairs, each added to those before", ylabel="AUC", ylim=(0.45, 1))
ax.legend()
show(
    fig,
    "fig-audit-repairs",
    caption="The same model on the same yeast interactions, as the benchmark is repaired. Small marks are the five folds, and the lines join their means.",
    alt="M1 and the degree baseline both start above 0.9 and fall together to about 0.76 with random negatives. On new families M1 falls to about 0.6 and the baseline to 0.5.",
)

# %% [markdown]
# M1 starts at an AUC of {eval}`f"{m1[0]:.2f}"`, which would look good in an abstract, and ends at {eval}`f"{m1[3]:.2f}"` ({numref}`fig-audit-repairs`). The defects that are easiest to see matter least. Until the last repair the baseline keeps pace, so none of the first three scores is evidence that M1 has learned much about sequences. The lowest of its four scores has the widest margin over counting. (That last split also trains on fewer pairs, which may account for part of the drop.)
#
# A clean report has limits. The audit sees two files, so it cannot know whether settings were tuned on the test set, or whether a pretrained model has met the test proteins elsewhere. It cannot tell whether the positives are true. It looks for shortcuts in which proteins occur, and will miss one that lies in how they are paired, such as negatives that always join a long protein to a short one. And relatives below 40% identity can still have the same shape and the same partners.
#
# (audit-split)=
# ## How do we build a sound benchmark?
#
# It is easier to avoid these flaws than to repair them. We want one training set, so that a model is fitted once, and a test set of each class. `split_benchmark` starts from the positives alone, and the order of its steps matters.
#
# 1. **Keep each pair once,** without self pairs, and keep one name for each sequence.
# 2. **Hold out a fifth of the proteins.** Similar proteins form a family, and a family is held out whole. Pairs with one such protein are the C2 test, and pairs with two are the C3 test.
# 3. **Hold out a tenth of the other pairs** as the C1 test. The rest are for training.
# 4. **Only now draw negatives.** Each test gets random pairs of its own class, so that it stands for a real screen. The training set gets balanced ones, so that a model gains nothing by learning the hubs. Balancing before the split would leave each test positive's proteins with a surplus of negatives, the leak of {ref}`Chapter 12 <chapter-12>`.

# %%
RATIO = 10  # test negatives for each positive

sets = split_benchmark(dip_positives, dip_sequences, seed=SEED, ratio=RATIO)
sets

# %% [markdown]
# Most held-out pairs are C2. A pair is C3 only if both of its proteins are held out, about one time in 25, so that test is small, like the C1 test. We shall see this in the width of their intervals.

# %% [markdown] tags=["question"]
# **Quick question.** You split the data three times, once for each class. To save time you fit one model, on the C3 split's training pairs, and score it on all three tests. What goes wrong?
#
# 1. That training set would be too small.
# 2. Most C1 test pairs would be in that training set.
# 3. The C3 test would leak.
#
# <details><summary>Answers</summary>
#
# 1. **No.** It is about as large as ours. The trouble is what it holds.
# 2. **Yes.** The C3 split trains on every pair that avoids the held-out proteins, and knows nothing of the pairs that the C1 split holds out.
# 3. **No.** The C3 test is the one that stays sound, since its own split made the training set.
#
# </details>

# %% [markdown]
# (audit-intervals)=
# ## How sure is a score?
#
# Before we judge a model we need to know how far its score would move on other proteins. The usual bootstrap resamples the test rows, as if they were independent. They are not: a model that misjudges a protein misjudges all of that protein's pairs.
#
# A simple model shows the size of the error. Let a pair's contribution to the score be the sum of three independent terms: one for each of its proteins, with the variance $v_1$, and one of its own, with the variance $v_2$. Take $M$ test pairs, of which $z$ hold each protein, so that there are $2M/z$ proteins. In the mean over the pairs, each protein's term occurs $z$ times, and so the mean has the variance
#
# $$
# \begin{aligned}
# &\frac{2M}{z} \Bigl(\frac{z}{M}\Bigr)^2 v_1 + \frac{v_2}{M} \\
# &\quad = \frac{2 z \, v_1 + v_2}{M} .
# \end{aligned}
# $$ (eq-audit-variance)
#
# Resampling rows sees only the variance of one row, and reports $(2 v_1 + v_2)/M$. It misses the factor $z$, which in Bernett's test set averages {eval}`f"{2 * bernett['test']['rows'] / bernett['test']['proteins']:.0f}"`.
#
# The remedy is to *resample proteins*. Draw $n$ times from the $n$ test proteins with replacement, and let $r_i$ be how often protein $i$ was drawn. Each copy of $i$ pairs with each copy of $j$, so the test pair $(i, j)$ counts
#
# $$
# w_{ij} = r_i \, r_j
# $$ (eq-audit-weights)
#
# times. Compute the measure with these weights, repeat, and keep the central 95% of the results. For a difference between two models, use the same weights for both. Now a protein's pairs come and go together, as they would with other proteins.
#
# This errs on the safe side. Each $r_i$ has a mean of 1 and a variance of about 1, so the square of $w_{ij}$ has a mean of about $2 \cdot 2$, and $w_{ij}$ has a variance of about 3. A resampled row would have 1. So $v_2$ is counted three times, and where proteins do not matter the interval is $\sqrt 3$ times too wide {cite:p}`owen2007`.
#
# An interval that claims 95% can be tested. We simulate test sets in which two models each find some proteins easy and others hard, learn the truth from one huge set, and count how often the intervals cover it.


# %%
def simulate(n_proteins, n_pairs, spread):
    """Pairs with hubs, their labels, and the scores of a better and a worse model."""
    share = rng.lognormal(0, 0.7, n_proteins)
    pairs = rng.choice(n_proteins, (n_pairs, 2), p=share / share.sum())
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    y = rng.random(len(pairs)) < 0.3
    ease = rng.normal(0, spread, (2, n_proteins))[:, pairs].sum(axis=2)
    scores = y * (ease + [[1.0], [0.7]]) + rng.normal(size=ease.shape)
    return pairs, y, {"better": scores[0], "worse": scores[1]}


def intervals(pairs, y, scores):
    found = pair_intervals(pairs, y, scores, draws=DRAWS, seed=rng)
    precision = found.estimate("better", "average_precision")
    return found.estimate("better"), precision, found.difference("better", "worse")


WORLDS, DRAWS = 100, 80
SPREADS = {"Proteins alike": 0, "Proteins differ": 0.6}

rng, trials, truths = np.random.default_rng(SEED), {}, {}
for case, spread in SPREADS.items():
    _, y, scores = simulate(200_000, 500_000, spread)
    better, worse = (Ranking.from_scores(column[y], column[~y]) for column in scores.values())
    truths[case] = np.array([better.auc, better.average_precision, better.auc - worse.auc])
    worlds = [simulate(100, 1200, spread) for _ in range(WORLDS)]
    # Giving every row a protein of its own turns the method into the resampling of rows.
    alone = [(np.arange(len(y)).repeat(2).reshape(-1, 2), y, scores) for _, y, scores in worlds]
    trials[case, "rows"] = np.array([intervals(*world) for world in alone])
    trials[case, "proteins"] = np.array([intervals(*world) for world in worlds])

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3), sharey=True)
truth = truths["Proteins differ"][0]
for ax, unit in zip(axes, ("rows", "proteins"), strict=True):
    value, low, high = trials["Proteins differ", unit][:40, 0].T
    order, missed = value.argsort().argsort(), (low > truth) | (high < truth)
    ax.vlines(order[~missed], low[~missed], high[~missed], color=BLUE, linewidth=1)
    ax.vlines(order[missed], low[missed], high[missed], color=RED, linewidth=2.5)
    ax.axhline(truth, color="black", linewidth=1)
    ax.set(title=f"Resampling {unit}", xlabel="Simulated test sets", xticks=[])
axes[0].set_ylabel("AUC")
show(
    fig,
    "fig-audit-coverage",
    caption="The 95% intervals of 40 simulated test sets in which proteins differ, in order of their AUC. Thick red intervals miss the true value, the black line.",
    alt="Two panels of vertical intervals around a horizontal line. Many of the short intervals on the left miss the line, and hardly any of the longer ones on the right.",
)

lines = {}
for (case, unit), found in trials.items():
    value, low, high = found.transpose(2, 0, 1)
    covered = ((low <= truths[case]) & (truths[case] <= high)).mean(axis=0)
    width = (high - low)[:, 0].mean() / (2 * 1.96 * value[:, 0].std())
    lines[f"{case}, resampling {unit}"] = [*covered, width]
coverage = pd.DataFrame(lines, ["AUC", "Average precision", "Difference in AUC", "Width"]).T
table(
    coverage,
    "tab-audit-coverage",
    formats=dict.fromkeys(coverage.columns, "{:.0%}") | {"Width": "{:.1f}"},
    caption="How often the intervals cover the truth. The width is that of the AUC's interval, over the width that the AUC's real scatter calls for.",
)
ours = coverage.filter(like="resampling proteins", axis=0)
claim(ours.iloc[:, :3] >= 0.9, "resampling proteins covers the truth at least 90 times in 100.")
claim(ours["Width"] < 2, "its intervals are less than twice too wide.")
claim(coverage.iloc[2, :3] < 0.85, "resampling rows misses far too often when proteins differ.")

# %% [markdown]
# When proteins differ, resampling rows misses far more often than the one time in twenty that it promises ({numref}`fig-audit-coverage`). Resampling proteins covers the truth at least nine times in ten in both simulations, at the price of intervals that are too wide when proteins are alike ({numref}`tab-audit-coverage`). We do not know beforehand which case we are in, so we pay that price. Neither method includes the luck of the training set: the intervals are those of one fitted model.

# %% [markdown] tags=["question"]
# **Quick question.** You keep the same test proteins, and test ten times as many pairs among them. Which part of the variance $(2 z v_1 + v_2)/M$ shrinks?
#
# 1. Both parts, since $M$ is ten times as large.
# 2. Only the part with $v_2$.
# 3. Only the part with $v_1$.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The number $z$ of pairs that hold each protein is ten times as large too.
# 2. **Yes.** The ratio $z/M$ depends only on the number of proteins. To shrink the other part, test more proteins.
# 3. **No.** That part comes from which proteins were chosen, and they are the same.
#
# </details>

# %% [markdown]
# (audit-compare)=
# ## Does a model beat the baselines?
#
# Now we can give M1 a fair trial. We fit it once on our training set and hand its scores to `compare`, which audits the benchmark and fits four baselines on the same training pairs.
#
# | Baseline | Scores a pair by | Can judge |
# | :-- | :-- | :-- |
# | `DegreeBaseline` | its proteins' surplus of positives over negatives | C1, C2 |
# | Hubs | $(1 + d_i)(1 + d_j)$, counting training positives alone | C1, C2 |
# | `PathCount` | its paths of length three ({ref}`Chapter 14 <chapter-14>`) | C1 |
# | `SequencePredictor` | its two sequences ({ref}`Chapter 14 <chapter-14>`) | C1, C2, C3 |
#
# Balanced negatives make every surplus 0, so beating the degree baseline proves nothing here. That is why Hubs is on the list. (Chapter 14 added the two degrees. Here we multiply them, as {eq}`eq-best-scores` suggests, and add 1 to each so that a new protein does not erase its partner's.)

# %%
model = SignatureProduct(dip_sequences).fit(sets.train, sets.train.label)
scored = sets.test.assign(score=model.decision_function(sets.test))
result = compare(sets.train, sets.test, {"M1": scored}, dip_sequences, draws=200, seed=SEED)
print(result.verdicts["M1"].text)

# %% tags=["hide-input"]
figure, caption = next(result.figures())
show(
    figure,
    "fig-audit-verdict",
    caption=f"M1 on our yeast benchmark. {caption}",
    alt="Four panels of AUCs with intervals, for all test pairs and for each class. In each, some baseline lies to the right of M1.",
)
auc = result.by_class["auc"].unstack()
warned = {found.check for found in result.audit.findings if found.level in ("problem", "caution")}
claim(warned == {"pair_classes"}, "the audit finds no problem, and no relative in training.")
claim(auc["DegreeBaseline"] == 0.5, "balanced negatives silence the degree baseline.")
claim(result.verdicts["M1"].outcome == "worse", "M1 is worse than the best baseline.")
claim(auc.loc[["C1", "C2"], "Hubs"] > auc.loc[["C1", "C2"], "M1"], "Hubs leads M1 on C1 and C2.")
claim(
    result.differences.loc[("C3", "M1", "SequencePredictor"), "auc_high"] < 0,
    "on C3, M1 is worse than the sequence baseline.",
)

# %% [markdown]
# The audit finds no problem with our benchmark, and the verdict is plain ({numref}`fig-audit-verdict`). Where a protein has been seen, merely counting its known partners ranks pairs better than M1 does. Balanced training forbade M1 to learn the hubs, but in a real screen hubs do count, and a user may want both kinds of evidence. On C3 the network has nothing to offer, and M1 falls behind the other sequence model, whose settings were chosen on human data.
#
# A verdict reads the *paired* interval of a difference, against the baseline that the model leads least. The model *beats* that baseline if the interval lies above 0, and is *worse* if it lies below. Otherwise it is *not shown to beat* it, which may mean only that the test is too small. The full report adds the average precision, and the precision of {eq}`eq-audit-precision` at the threshold that finds a tenth of the interactions. Print `result` to read it.
#
# ## Can published models be told apart?
#
# `compare` needs only scores, so it can judge models that we could not afford to run. Three have published theirs for Bernett's test set: TUnA {cite:p}`ko2024`, which is built on a protein language model; a plain network that its authors trained on the same language model; and Topsy-Turvy, the best of the methods that {cite:t}`bernett2024` tried. The files list their rows in other orders than the test set does, and one of them is incomplete.

# %%
files = {"TUnA": "tuna", "Plain network": "esm2_mlp", "Topsy-Turvy": "topsy_turvy"}
scores = {name: fetch_bernett_scores(file) for name, file in files.items()}
published = compare(bernett_train.pairs, bernett_test.pairs, scores, draws=300, seed=SEED)
print(*published.notes, sep="\n")


# %% tags=["hide-input"]
def with_intervals(rows):
    text = "{:.3f} ({:z.3f} to {:z.3f})".format
    return [text(*row) for row in rows[["auc", "auc_low", "auc_high"]].to_numpy()]


own = published.table.loc[list(files)]
theirs = {"TUnA": 0.703, "Plain network": 0.696, "Topsy-Turvy": 0.587}
table(
    own[["pairs"]]
    .rename(columns=str.title)
    .assign(AUC=with_intervals(own), Published=pd.Series(theirs))
    .rename_axis("Model"),
    "tab-audit-published",
    caption="Three models on the test pairs that each one scored, with 95% intervals, beside the AUC that comes with each file. On these new proteins every network baseline scores one half.",
)
gaps = published.differences.xs("all").query("against in @theirs")
table(
    pd.DataFrame(
        {"Pairs": gaps["pairs"].to_numpy(), "Difference in AUC": with_intervals(gaps)},
        index=[" − ".join(names) for names in gaps.index],
    ),
    "tab-audit-differences",
    caption="Paired differences, on the test pairs that both models scored.",
)
claim(own["auc"].round(3).to_dict() == theirs, "each file gives its published AUC.")
claim(own["auc_low"] > 0.5, "all three beat guessing.")
claim(gaps["auc_low"].iloc[1:] > 0, "both language models lead Topsy-Turvy.")
claim(gaps["auc_low"].iloc[0] < 0 < gaps["auc"].iloc[0], "TUnA's lead is within the noise.")

both = scores["TUnA"].merge(scores["Plain network"], on=["a", "b", "label"])
each_alone = np.arange(len(both)).repeat(2).reshape(-1, 2)
columns = {name: both[name] for name in ("score_x", "score_y")}
by_rows = pair_intervals(each_alone, both.label, columns, draws=200, seed=SEED).difference(*columns)
claim(by_rows.low > 0, "resampling rows would call that lead real.")

# %% [markdown]
# Each file gives its published AUC, and all three models beat guessing ({numref}`tab-audit-published`). The two that use a language model clearly lead Topsy-Turvy, but this test does not show that TUnA ranks pairs better than the plain network ({numref}`tab-audit-differences`). Resampling rows would have called that lead real, at {eval}`f"{by_rows:.3f}"`. Tens of thousands of rows look like a large sample, but they hold only {eval}`f"{bernett['test']['proteins']:,}"` proteins.
#
# We gave no sequences here, so the baselines could only guess, as the notes say. {ref}`Chapter 14 <chapter-14>` and {ref}`Chapter 19 <chapter-19>` set `SequencePredictor` beside TUnA.
#
# From a terminal, the whole path is three commands, with your own model's training between the second and the third:
#
# ```text
# ppilib split interactions.tsv bench
# ppilib audit bench/train.tsv bench/test.tsv
# ppilib compare bench/train.tsv bench/test.tsv mine.tsv --html verdict.html
# ```
#
# ## Takeaways
#
# - Compare pairs without regard to order, and compare proteins by sequence as well as by name.
# - The files reveal how their negatives were drawn. The balance tells random from balanced, and the dispersion exposes negatives with hubs of their own.
# - A precision from an even test set must be converted before it says anything about a screen, and the conversion needs random negatives.
# - Split first, and draw negatives afterward. One training set can serve all three classes.
# - Pairs that share a protein are not independent. Resample proteins, and compare models by the paired difference.
# - Credit a model only with what it adds to the best baseline, class by class.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
from collections import Counter

import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### Plug the leak
#
# *Level: basic. Time: 10 minutes.*
#
# `train` and `test` are lists of rows `(a, b, label)`. Write `without_shared`, which returns the test rows, in their order, whose pair of proteins does not occur in the training set with any label. An interaction has no direction.


# %% tags=["blank"]
def without_shared(train, test):
    """Return the test rows whose pair is not in the training set."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    without_shared(
        [("A", "B", 1), ("C", "D", 0)], [("B", "A", 1), ("A", "C", 0), ("C", "D", 1), ("B", "E", 1)]
    ),
    [("A", "C", 0), ("B", "E", 1)],
    "In which ways can two rows differ, and still name the same pair?",
)


# %% tags=["mistake"]
# A tempting wrong answer: it compares whole rows, so order and label hide a shared pair.
def without_shared(train, test):
    return [row for row in test if row not in train]


# %% [markdown] tags=["solution"]
# Compare keys that ignore both the order and the label. A set of keys also makes each lookup take constant time, which matters with hundreds of thousands of rows.


# %% tags=["solution"]
def without_shared(train, test):
    trained = {frozenset(row[:2]) for row in train}
    return [row for row in test if frozenset(row[:2]) not in trained]


print(without_shared([("A", "B", 1)], [("B", "A", 0), ("A", "C", 1)]))

# %% tags=["hidden"]
expect(
    without_shared(
        [("Q", "P", 0), ("R", "R", 1)], [("S", "R", 0), ("P", "Q", 1), ("R", "R", 1), ("P", "R", 1)]
    ),
    [("S", "R", 0), ("P", "R", 1)],
    "Check swapped names, changed labels and self pairs.",
)


# %% [markdown] tags=["exercise"]
# ### Both orders, then a split
#
# *Level: intermediate. Time: 15 minutes.*
#
# A model's score depends on the order of its two inputs, so its authors add the reverse of every one of their $M$ pairs to the data. They then choose a share $s$ of the $2M$ rows at random for testing.
#
# 1. What share of the test rows do you expect to be shared with the training set?
# 2. The model gets every shared row right, and is right on the others with probability $a$. What accuracy will be reported if $s = 0.1$ and $a = 0.6$?
# 3. How should the authors have proceeded?

# %% [markdown] tags=["solution"]
# 1. Take one test row. Its reverse is one of the other $2M - 1$ rows, of which $2M(1 - s)$ are for training. So the row is shared with probability $2M(1 - s)/(2M - 1)$, or very nearly $1 - s$. The smaller the test set, the more of it leaks.
# 2. The accuracy is about $(1 - s) + s\,a = 0.9 + 0.06 = 0.96$, for a model whose accuracy on new pairs is 0.6.
# 3. Split the $M$ pairs first, and add the reversed rows to the training set afterward.

# %% [markdown] tags=["exercise", "in-page"]
# ### Measure the balance
#
# *Level: intermediate. Time: 15 minutes.*
#
# Write `balance`, which takes a list of positive pairs and a list of negative pairs and returns $h$ of {eq}`eq-audit-balance`. A protein's degree is its number of positives. Here $\bar d_-$ and $\bar d_+$ are the mean degrees at the ends of the negatives and of the positives, and $\bar d$ is the mean degree of all the proteins that occur in either list.


# %% tags=["blank"]
def balance(positives, negatives):
    """Return 0 for random negatives and 1 for balanced ones."""
    return ...


# %% tags=["check", "raises-exception"]
star = [("A", "B"), ("A", "C"), ("A", "D"), ("E", "F")]
expect(
    balance(star, [("A", "E"), ("A", "F"), ("B", "C")]),
    0.8,
    "Average over ends for the positives and negatives, and over proteins for the plain mean.",
)
expect(
    balance(star, [("A", "G"), ("B", "H"), ("A", "H")]),
    2 / 9,
    "G and H have degree 0. Do they count in your mean over proteins?",
)


# %% tags=["mistake"]
# A tempting wrong answer: its mean degree forgets the proteins that occur only in negatives.
def balance(positives, negatives):
    degree = Counter(name for pair in positives for name in pair)
    plus = np.mean([degree[name] for pair in positives for name in pair])
    minus = np.mean([degree[name] for pair in negatives for name in pair])
    plain = np.mean(list(degree.values()))
    return (minus - plain) / (plus - plain)


# %% [markdown] tags=["solution"]
# The means over ends count a protein as often as it occurs, and the plain mean counts it once. A protein that occurs only in negatives has degree 0 and belongs in the plain mean, since the sampler could draw it.


# %% tags=["solution"]
def balance(positives, negatives):
    degree = Counter(name for pair in positives for name in pair)
    plus = np.mean([degree[name] for pair in positives for name in pair])
    minus = np.mean([degree[name] for pair in negatives for name in pair])
    proteins = {name for pair in positives + negatives for name in pair}
    plain = np.mean([degree[name] for name in proteins])
    return (minus - plain) / (plus - plain)


star = [("A", "B"), ("A", "C"), ("A", "D"), ("E", "F")]
print(f"{balance(star, [('A', 'E'), ('A', 'F'), ('B', 'C')]):.2f}")

# %% tags=["hidden"]
expect(
    balance([("P", "Q"), ("Q", "R")], [("P", "R"), ("P", "S")]),
    -0.5,
    "Negatives that avoid the hub have a balance below 0.",
)


# %% [markdown] tags=["exercise", "in-page", "written"]
# ### The precision that you would need
#
# *Level: basic. Time: 10 minutes.*
#
# A laboratory will test a model's predictions only if a share `goal` of them are right. Solve {eq}`eq-audit-precision` for the precision $p_S$ that the model must show on a test set with `ratio` $= m/m_+$ random negatives for each positive, when a share $\pi$ of all pairs interact, the `prevalence`. In that equation $p$ is the precision among all pairs, and $m$ and $m_+$ are the numbers of test negatives and positives. What does a goal of 50% demand of a test set with `ratio` 1 at $\pi = 0.001$, and could a test set of 500 positives and 500 negatives demonstrate it?


# %% tags=["blank"]
def needed_precision(goal, prevalence, ratio):
    """Return the precision on the test set that implies `goal` among all pairs."""
    return ...


# %% tags=["check", "raises-exception"]
expect(needed_precision(0.5, 0.001, 1), 0.999, "Work with odds, and convert back at the end.")
expect(
    needed_precision(0.2, 0.01, 99),
    0.2,
    "A test set with the population's own ratio needs no conversion.",
)


# %% tags=["mistake"]
# A tempting wrong answer: it takes every test set to be even.
def needed_precision(goal, prevalence, ratio):
    odds = goal / (1 - goal) * (1 - prevalence) / prevalence
    return odds / (1 + odds)


# %% [markdown] tags=["solution"]
# Divide the goal's odds by the other two factors, and turn the odds back into a probability. A goal of 50% demands odds of 999 to 1, a precision of 99.9%. A test set with 500 positives cannot demonstrate that: one false positive already brings the precision below 99.9%, and seeing none among 500 negatives is quite compatible with a rate of one in 500. Measuring a useful precision takes many more negatives than positives.


# %% tags=["solution"]
def needed_precision(goal, prevalence, ratio):
    odds = goal / (1 - goal) * (1 - prevalence) / prevalence / ratio
    return odds / (1 + odds)


print(f"{needed_precision(0.5, 0.001, 1):.1%}")

# %% tags=["hidden"]
expect(needed_precision(0.1, 0.1, 3), 0.25, "The odds shrink as the test gets more negatives.")
expect(needed_precision(0.75, 0.2, 4), 0.75, "This test set has the population's own ratio.")


# %% [markdown] tags=["exercise"]
# ### A shortcut that the audit misses
#
# *Level: advanced. Time: 25 minutes.*
#
# Half of the $n$ proteins live in the nucleus and half in the cytoplasm, and the two halves have the same degrees (numbers of positives). Every positive joins two proteins of one compartment. Each of the $m$ negatives joins a random nuclear protein to a random cytoplasmic one. No test protein occurs in training.
#
# 1. What is the balance $h$ of {eq}`eq-audit-balance`? There $\bar d_-$ and $\bar d_+$ are the mean degrees at the ends of the negatives and of the positives, and $\bar d$ is the mean over proteins. What is the dispersion $V$ of {eq}`eq-audit-dispersion`, in which $c_i$ counts the negatives that hold protein $i$, and $e_i = 2m/n$ if $h = 0$? And what is the AUC of the degree baseline, which scores a pair by its proteins' training positives minus their training negatives?
# 2. A model can read a protein's compartment from its sequence and knows nothing else. What is its AUC on this benchmark, and what would it be with random negatives? The AUC is the chance that a positive outscores a negative, with ties counted half.
# 3. What does the dispersion become if only a tenth of the proteins are nuclear? Write it in terms of $\bar c = 2m/n$, and take each $c_i$ to be a Poisson variable, whose variance equals its mean.

# %% [markdown] tags=["solution"]
# 1. Every protein is equally likely to occur in a negative, so $h \approx 0$ and $V \approx 1$. No test protein was seen, so the baseline's AUC is one half. The audit finds nothing.
# 2. The model scores 1 for a pair within a compartment and 0 otherwise, which separates the classes perfectly: its AUC is 1. Half of all random negatives lie within a compartment and tie with the positives, so on them the AUC is $\frac12 \cdot 1 + \frac12 \cdot \frac12 = 0.75$.
# 3. The $m$ nuclear ends fall on $n/10$ proteins, which have the mean count $5 \bar c$. The others have $5 \bar c / 9$. With $h = 0$ we expect $e_i = \bar c$ for all of them. The mean squared deviation is the Poisson variance, $\bar c$ on average, plus $0.1 \, (4 \bar c)^2 + 0.9 \, (4 \bar c / 9)^2 = 16 \bar c^{\,2} / 9$. Dividing by $\bar c$ gives $V \approx 1 + 16 \bar c / 9$. So the audit detects this way of sampling only when the compartments are used unevenly. Reading how a benchmark was made remains part of auditing it.

# %% [markdown] tags=["exercise", "in-page"]
# ### One draw of the proteins
#
# *Level: intermediate. Time: 15 minutes.*
#
# `pairs` is a list of test pairs, each of two different proteins, and `right` says for each pair whether a model classed it rightly (1) or not (0). `drawn` lists the proteins of one bootstrap draw, with repeats. In that draw the pair $(i, j)$ has the weight $w_{ij}$ of {eq}`eq-audit-weights`, where $r_i$ is how often protein $i$ was drawn. Write `drawn_accuracy`, which returns the weighted share of pairs that are right.


# %% tags=["blank"]
def drawn_accuracy(pairs, right, drawn):
    """Return the model's accuracy in one draw of the proteins."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    drawn_accuracy(
        [("A", "B"), ("A", "C"), ("B", "C"), ("C", "D"), ("D", "E")], [1, 1, 0, 0, 1], list("AABBC")
    ),
    0.75,
    "If both of its proteins were drawn twice, how many copies of a pair are there?",
)


# %% tags=["mistake"]
# A tempting wrong answer: it keeps the pairs whose proteins were drawn, but ignores how often.
def drawn_accuracy(pairs, right, drawn):
    return np.average(right, weights=[a in drawn and b in drawn for a, b in pairs])


# %% [markdown] tags=["solution"]
# Count the copies of each protein, and multiply. A pair with a protein that was not drawn gets the weight 0. Repeating this for a few hundred draws gives the interval.


# %% tags=["solution"]
def drawn_accuracy(pairs, right, drawn):
    r = Counter(drawn)
    return np.average(right, weights=[r[a] * r[b] for a, b in pairs])


print(drawn_accuracy([("A", "B"), ("A", "C"), ("B", "C")], [1, 0, 0], list("AAB")))

# %% tags=["hidden"]
expect(
    drawn_accuracy([("P", "Q"), ("Q", "R"), ("R", "S"), ("P", "R")], [0, 1, 1, 0], list("PPPQR")),
    1 / 7,
    "Weigh each pair by the product of its proteins' counts.",
)

# %% [markdown]
# ## Further reading
#
# {cite:t}`park2012` introduce the three classes of test pairs, and {cite:t}`bernett2024` show how much of the reported success of deep models came from leaks. {cite:t}`benhur2006` explain why negatives chosen by compartment make the task too easy. {cite:t}`owen2007` analyzes the bootstrap for data in which each observation belongs to two entities, such as a customer and a book.
#
# ## References
