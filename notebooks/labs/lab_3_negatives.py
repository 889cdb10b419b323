# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (lab-3)=
# # Lab 3: What can the choice of negatives buy?
#
# A paper reports that its model predicts protein interactions "with an AUC of 0.9". In this lab you keep one method and one set of real interactions fixed, change nothing but the negative examples, and see how far you can move that number in either direction. Then you test on every pair, to find out which number was true.
#
# The lab takes about two hours. It builds on {ref}`Chapter 12 <chapter-12>` and uses {ref}`downloaded data <data>`: the interactions among about 1,000 yeast proteins of the DIP core set. To save time we do not remove similar sequences, which flatters the sequence model a little.

# %% tags=["setup"]
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from ppilib.datasets import fetch_dip_core
from ppilib.exercises import expect
from ppilib.interactions import (
    DegreeBaseline,
    Ranking,
    SignatureProduct,
    draw_protein_set,
    sample_negatives,
)
from ppilib.pairs import with_labels
from ppilib.plots import claim

# %% tags=["setup"]
SEED = 0


def as_list(table):
    """Turn a table of pairs into a list of tuples."""
    return list(table.itertuples(index=False, name=None))


yeast = fetch_dip_core()
positives = as_list(
    draw_protein_set(yeast.pairs, 1000, seed=SEED).sample(frac=1, random_state=SEED)
)
proteins = sorted({name for pair in positives for name in pair})
cut = len(positives) // 4
test_positives, train_positives = positives[:cut], positives[cut:]
models = {
    "degree baseline": DegreeBaseline(),  # a protein's training positives minus its negatives
    "sequence SVM": SignatureProduct({name: yeast.sequences[name] for name in proteins}),
}


def evaluate(train_negatives, test_negatives):
    """Train and test both models with these lists of negatives, and the fixed positives."""
    train, rows = with_labels(train_positives, train_negatives), {}
    for name, model in models.items():
        model.fit(train, train.label)
        ranking = Ranking.from_scores(
            *map(model.decision_function, (test_positives, test_negatives))
        )
        rows[name] = {"AUC": ranking.auc, "precision of the top 100": ranking.precision_at(100)}
    return pd.DataFrame(rows).T.round(2)


print(f"{len(train_positives):,} training and {cut} test positives, on {len(proteins):,} proteins")

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise", "written"]
# ### Find the hubs
#
# *Level: basic. Time: 15 minutes.*
#
# The *positives* are the pairs that are known to interact. A protein's *degree* is the number of positives that hold it, and here a *hub* is a protein whose degree is at least `least`. Write a function that returns the share of `pairs` that hold at least one hub. Both arguments are lists of pairs of names.
#
# With `least=8`, apply it to the positives and to random negatives, `as_list(sample_negatives(positives, "random"))`. How could a model use the difference without reading any sequence?


# %% tags=["blank"]
def hub_share(pairs, positives, least):
    return ...


# %% tags=["check", "raises-exception"]
star = [("H", "A"), ("B", "H"), ("H", "C"), ("A", "D")]
expect(
    hub_share([("H", "D"), ("B", "C")], star, 3), 0.5, "Count a protein at either end of a pair."
)
expect(hub_share([("H", "A"), ("B", "C")], star, 2), 0.5, "A pair of two hubs counts only once.")


# %% tags=["mistake"]
# A tempting wrong answer.
# It counts the degrees in the first column only, as if pairs had a direction.
def hub_share(pairs, positives, least):
    degree = Counter(a for a, _ in positives)
    return np.mean([max(degree[a], degree[b]) >= least for a, b in pairs])


# %% [markdown] tags=["solution"]
# The positives hold a hub several times as often as random negatives do. A model that only recognizes the hubs, and says yes to their pairs, will therefore do well against random negatives.


# %% tags=["solution"]
def hub_share(pairs, positives, least):
    degree = Counter(name for pair in positives for name in pair)
    return np.mean([max(degree[a], degree[b]) >= least for a, b in pairs])


at_random = as_list(sample_negatives(positives, "random", seed=SEED))
shares = [hub_share(pairs, positives, 8) for pairs in (positives, at_random)]
claim(shares[0] > 2.5 * shares[1], "the positives hold a hub several times as often.")
print(f"A hub is in {shares[0]:.0%} of the positives and {shares[1]:.0%} of the random negatives.")

# %% tags=["hidden"]
path = [("A", "B"), ("C", "B"), ("C", "D"), ("E", "D")]
expect(hub_share(path, path, 2), 1.0, "Count a protein at either end of a pair.")
expect(
    hub_share([("A", "E"), ("A", "D"), ("A", "Z")], path, 2),
    1 / 3,
    "Take degrees from the positives.",
)

# %% [markdown] tags=["exercise", "written"]
# ### The usual shortcut
#
# *Level: basic. Time: 20 minutes.*
#
# Many studies draw one sample of negatives for all their positives, and split it afterward. `sample_negatives(pairs, method)` draws as many negatives as `pairs` has positives, in random order, and `as_list` turns its table into a list. With `"random"`, every other pair of those proteins is equally likely. With `"balanced"`, each protein occurs in as many negatives as positives.
#
# Write `sample_then_split`, which draws one such sample for the lists `train` and `test` together, and returns two lists: `len(train)` negatives for training, and the others for testing. Pass the two to `evaluate`, for each method. The *AUC* is the chance that a test positive outscores a test negative, so guessing gives 0.5. Which of the four AUCs should make you suspicious, and why?


# %% tags=["blank"]
def sample_then_split(train, test, method):
    return ...


# %% tags=["check", "raises-exception"]
ring = [(f"P{i}", f"P{(i + step) % 16}") for i in range(16) for step in (1, 2, 3)]
answer = sample_then_split([p for p in ring if p not in ring[::4]], ring[::4], "balanced")
expect(answer if answer is ... else len(answer), 2, "Return two lists of pairs, not one.")
expect([len(part) for part in answer], [36, 12], "Each part needs as many negatives as positives.")
drawn = answer[0] + answer[1]
expect(Counter(np.ravel(drawn)), Counter(np.ravel(ring)), "Draw one sample for all the positives.")
expect(len(set(map(frozenset, ring + drawn))), 96, "No pair may occur twice, with either label.")


# %% tags=["mistake"]
# A tempting wrong answer.
# Neither call knows the other part, so a test positive can become a training negative.
def sample_then_split(train, test, method):
    return as_list(sample_negatives(train, method)), as_list(sample_negatives(test, method))


# %% [markdown] tags=["solution"]
# Against random negatives both models clearly beat guessing, and the baseline is close to the SVM. Against balanced ones the baseline is far *below* one half. No predictor is that wrong by ignorance. The whole set is balanced, so a protein that lost a positive to the test set has a surplus of negatives in training: the split has leaked the test labels, with the wrong sign. The SVM suffers from the same leak.


# %% tags=["solution"]
def sample_then_split(train, test, method):
    negatives = as_list(sample_negatives(train + test, method, seed=SEED))
    return negatives[: len(train)], negatives[len(train) :]


found = {
    method: evaluate(*sample_then_split(train_positives, test_positives, method))
    for method in ("random", "balanced")
}
claim(found["random"].AUC > 0.6, "against random negatives both models do well.")
claim(found["balanced"].AUC < [0.25, 0.5], "against balanced ones both are below one half.")
print(pd.concat(found))

# %% tags=["hidden"]
ring = [(f"Q{i}", f"Q{(i + step) % 19}") for i in range(19) for step in (1, 5)]
first, second = sample_then_split(ring[:20], ring[20:], "balanced")
expect([len(first), len(second)], [20, 18], "Each part needs as many negatives as positives.")
expect(Counter(np.ravel(first + second)), Counter(np.ravel(ring)), "Draw one sample for all.")
first, second = sample_then_split(ring[:20], ring[20:], "random")
expect(Counter(np.ravel(first + second)) == Counter(np.ravel(ring)), False, "Use the given method.")

# %% [markdown] tags=["exercise", "written"]
# ### Split first
#
# *Level: intermediate. Time: 20 minutes.*
#
# A set of pairs is *balanced* if each protein occurs in as many of its negatives as of its positives. Write `split_then_balance`, which returns two lists of negatives that balance the lists of positives `train` and `test`, each on its own. No negative may be a positive of either list, and no pair may be used twice. `sample_negatives(pairs, "balanced", exclude=others)` avoids the list `others`.
#
# Before you pass the two lists to `evaluate`, predict the degree baseline's AUC. It scores a pair by its proteins' training positives minus their training negatives. What does the SVM's AUC now tell you?


# %% tags=["blank"]
def split_then_balance(train, test):
    return ...


# %% tags=["check", "raises-exception"]
ring = [(f"P{i}", f"P{(i + step) % 16}") for i in range(16) for step in (1, 2, 3)]
answer = split_then_balance(ring[::2], ring[1::2])
expect(answer if answer is ... else len(answer), 2, "Return two lists of pairs, not one.")
expect(
    Counter(np.ravel(answer[0])), Counter(np.ravel(ring[::2])), "Balance the training part alone."
)
expect(
    Counter(np.ravel(answer[1])), Counter(np.ravel(ring[1::2])), "Balance the test part on its own."
)
distinct = set(map(frozenset, ring + answer[0] + answer[1]))
expect(len(distinct), 96, "A pair occurs twice. What has each call been told to avoid?")


# %% tags=["mistake"]
# A tempting wrong answer.
# It avoids the other part's positives, but a negative can land in both parts.
def split_then_balance(train, test):
    return (
        as_list(sample_negatives(train, "balanced", exclude=test)),
        as_list(sample_negatives(test, "balanced", exclude=train)),
    )


# %% [markdown] tags=["solution"]
# Every protein has as many training negatives as positives, so the baseline gives every pair the score 0, and its AUC is exactly one half. So counting partners no longer pays. The SVM is modestly above one half, which suggests that it has learned something from the sequences about which protein binds which.


# %% tags=["solution"]
def split_then_balance(train, test):
    tested = as_list(sample_negatives(test, "balanced", exclude=train, seed=SEED))
    return as_list(sample_negatives(train, "balanced", exclude=test + tested, seed=SEED)), tested


found = evaluate(*split_then_balance(train_positives, test_positives))
claim(0.53 < found.AUC["sequence SVM"] < 0.7, "the SVM is modestly above one half.")
print(found)

# %% tags=["hidden"]
ring = [(f"Q{i}", f"Q{(i + step) % 23}") for i in range(23) for step in (1, 4, 6)]
first, second = split_then_balance(ring[:45], ring[45:])
expect(Counter(np.ravel(first)), Counter(np.ravel(ring[:45])), "Balance the training part alone.")
expect(Counter(np.ravel(second)), Counter(np.ravel(ring[45:])), "Balance the test part on its own.")
expect(len(set(map(frozenset, ring + first + second))), 138, "No pair may occur twice.")

# %% [markdown] tags=["exercise", "written"]
# ### Buy a better AUC
#
# *Level: intermediate. Time: 25 minutes.*
#
# Here is an argument that sounds careful: "A protein with many known partners surely has unknown ones too. So that our negatives are truly negative, we pair only proteins that have a single known partner."
#
# Write `safe_negatives(positives, size, seed)`, which follows it. It returns a list of `size` different pairs, drawn at random from the pairs of two proteins that each occur in exactly one positive. None may be a positive, in either order. Draw `len(positives)` of them, and give `evaluate` the first `len(train_positives)` for training and the rest for testing. Has either model become better?


# %% tags=["blank"]
def safe_negatives(positives, size, seed):
    return ...


# %% tags=["check", "raises-exception"]
known = [("H", "A"), ("B", "H"), ("D", "C")]
answer = safe_negatives(known, 5, 0)
expect(answer, safe_negatives(known, 5, 0), "The same seed must give the same pairs.")
expect(
    sorted("".join(sorted(pair)) for pair in answer),
    ["AB", "AC", "AD", "BC", "BD"],
    "Only five pairs qualify here. Did you look for positives in both orders?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# It misses a positive that is listed in the other order.
def safe_negatives(positives, size, seed):
    degree = Counter(name for pair in positives for name in pair)
    lonely = sorted(name for name in degree if degree[name] == 1)
    allowed = [pair for pair in combinations(lonely, 2) if pair not in positives]
    return allowed[-size:]


# %% [markdown] tags=["solution"]
# Both AUCs leap, although the methods are the same. It is the test that has become easier. Almost every positive holds a protein with several partners, and now no negative does, so recognizing those proteins nearly solves the test. Any rule that makes negatives "safer" by a property of their proteins, such as living in different parts of the cell, risks the same.


# %% tags=["solution"]
def safe_negatives(positives, size, seed):
    degree = Counter(name for pair in positives for name in pair)
    lonely, known = sorted(name for name in degree if degree[name] == 1), set(positives)
    allowed = [(a, b) for a, b in combinations(lonely, 2) if not {(a, b), (b, a)} & known]
    return [allowed[i] for i in np.random.default_rng(seed).permutation(len(allowed))[:size]]


safe = safe_negatives(positives, len(positives), SEED)
found = evaluate(safe[: len(train_positives)], safe[len(train_positives) :])
claim(found.AUC > 0.85, "both AUCs leap.")
print(found)

# %% tags=["hidden"]
known = [(f"B{i}", f"A{i}") for i in range(6)] + [("A0", "X"), ("X", "Y")]
answer = safe_negatives(known, 61, 3)
expect(len(set(map(frozenset, answer + known))), 69, "Draw different pairs, and no positive.")
expect({"A0", "X"} & set(np.ravel(answer)), set(), "Use only proteins with one partner.")
expect(safe_negatives(known, 9, 1) == safe_negatives(known, 9, 2), False, "Draw at random.")

# %% [markdown] tags=["exercise", "written"]
# ### Test on every pair
#
# *Level: intermediate. Time: 20 minutes.*
#
# A biologist would run the model on all pairs, and so can we. Write `other_pairs(proteins, used)`, which lists every pair of two different `proteins` once, except those that are in the list `used` in either order.
#
# Train on the first `len(train_positives)` negatives of `as_list(sample_negatives(positives, "random"))`, and test on all pairs that are neither positives nor training negatives. The *precision of the top 100* is the share of test positives among the 100 test pairs that score highest. Which of your earlier samples foretold the AUC? Which foretold that precision?


# %% tags=["blank"]
def other_pairs(proteins, used):
    return ...


# %% tags=["check", "raises-exception"]
expect(other_pairs(["A", "B"], [("A", "B")]), [], "The only pair of these two proteins is used.")
expect(
    sorted("".join(sorted(pair)) for pair in other_pairs(list("ABCD"), [("A", "B"), ("D", "B")])),
    ["AC", "AD", "BC", "CD"],
    "List each pair once, and look for used ones in both orders.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# It misses a used pair that is listed in the other order.
def other_pairs(proteins, used):
    used = set(used)
    return [pair for pair in combinations(proteins, 2) if pair not in used]


# %% [markdown] tags=["solution"]
# The random sample foretold the AUC, and no other did. None foretold the precision. Each sample had one negative for each test positive, where the population has over a thousand, and so the top of the ranking now consists mostly of pairs that are not known to interact. (A few of those may be undiscovered interactions.)


# %% tags=["solution"]
def other_pairs(proteins, used):
    used = {*used, *(pair[::-1] for pair in used)}
    return [pair for pair in combinations(proteins, 2) if pair not in used]


at_random = as_list(sample_negatives(positives, "random", seed=SEED))
trained, sampled = at_random[: len(train_positives)], at_random[len(train_positives) :]
found, foretold = (
    evaluate(trained, other_pairs(proteins, positives + trained)),
    evaluate(trained, sampled),
)
claim((found - foretold).AUC.abs() < 0.04, "the random sample foretold the AUC.")
claim(
    found.iloc[:, 1] < 0.2, "the top of the ranking is mostly pairs that are not known to interact."
)
print(pd.concat({"every pair": found, "random sample": foretold}))

# %% tags=["hidden"]
answer = other_pairs(list("VWXYZ"), [("Z", "V"), ("W", "X"), ("X", "W")])
expect(len(answer), 8, "List each pair once, and look for used ones in both orders.")
expect(len(set(map(frozenset, answer)) - {frozenset("VZ"), frozenset("WX")}), 8, "Drop used pairs.")

# %% [markdown] tags=["exercise"]
# ### Write the referee's report
#
# *Level: advanced. Time: 20 minutes.*
#
# Collect both models' results under your five tests in one table: random negatives, balanced before the split, balanced after it, "safe" negatives, and every pair. Then answer in about 200 words, as the referee of a paper that reports only "an AUC of 0.9".
#
# 1. How far did the negatives alone move the SVM's AUC?
# 2. Which tests answer a sensible question, and which question is that in each case?
# 3. What three things do you ask the authors to add?
# 4. What can your own experiment not tell you?

# %% [markdown] tags=["solution"]
# 1. From below guessing to over 0.9, with the same method and the same positives. An AUC says little until we know its negatives.
# 2. The test on every pair asks how well the model ranks the unknown pairs of these proteins, and a random sample estimates its AUC but not its precision. Balancing after the split asks whether the model knows which protein binds which, given how many partners each has. Balancing before the split leaks the labels, and the "safe" negatives give the answer away, so neither measures anything useful.
# 3. A test on random negatives or on all pairs; the precision at the top of the ranking, at the true ratio of negatives to positives; and the degree baseline under the same test. A balanced test, split first, would support a claim that the model has learned about binding.
# 4. It used one split of one network, so differences of a few hundredths may be noise. Similar sequences were left in. Unknown pairs were counted as negatives. And nearly every test protein also occurs in training, so it says nothing about new proteins.
