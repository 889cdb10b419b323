# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-11)=
# # From sequences to pair scores
#
# Sequencing a genome is cheap, and testing all of its protein pairs for interaction is not. So it is natural to ask whether the two sequences alone can tell us that two proteins bind. {cite:t}`park2011` work with four methods that try, which they call M1 to M4. Three turn each sequence into a vector and hand pairs of vectors to a support vector machine (SVM). The fourth looks for short stretches of sequence that have been seen together in interacting proteins.
#
# The next three chapters ask how such methods should be trained and tested. Here we build them. Two difficulties run through the chapter: sequences differ in length, and a pair has no first and second member. Solving the second well has an unexpected reward, since it lets us score millions of pairs with two matrix products.
#
# **You need** the {ref}`primer on support vector machines <primer-svm>`, matrix products and eigenvalues, and the AUC from the {ref}`evaluation primer <primer-evaluation>`. Parts I and II are not required, and the chapter uses no downloaded data.
#
# **You will be able to** compute three descriptors of a sequence by hand; lift a kernel on proteins to a kernel on unordered pairs; score all pairs at once; show that one published similarity is not a kernel; read a PIPE landscape; and remove near-copies from a set of sequences.
#
# **The modules to open** are in `ppilib/interactions`: `sequences/descriptors.py`, `sequences/protein_kernels.py`, `models/svm.py` and `models/pair_svm.py` for M1 to M3, `models/pipe.py` and `sequences/windows.py` for M4, and `sequences/similarity.py` for the near-copies. They work with numbers in place of names. A `Proteome` holds all the sequences end to end, with each letter as its place in the alphabet, and `ends` has a row for each pair, with the numbers of its two proteins. A model keeps its proteome in `store_`, whose `locate` turns names into numbers, and whose `derive(f, ...)` computes `f(proteome, ...)` once for all folds. Sequences that arrive after the fit go into a copy of the `original` store, behind its `n_at_fit` proteins.

# %%
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import ListedColormap
from scipy import ndimage
from scoring_matrices import ScoringMatrix
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

from ppilib.datasets import make_planted_motifs
from ppilib.interactions import (
    AMINO_ACIDS,
    PIPE2,
    RESIDUE_SCALES,
    TRIAD_CLASSES,
    AutoCovariance,
    ConjointTriad,
    DegreeBaseline,
    SignatureProduct,
    auto_covariance,
    clean_sequences,
    conjoint_triads,
    filter_sequences,
    sample_negatives,
    signature_counts,
    similar_pairs,
)
from ppilib.pairs import with_labels
from ppilib.plots import BLUE, COLORS, GRAY, RED, agree, claim, show, slider, table, use_style

use_style()

# %% [markdown]
# ## Proteins as strings
#
# A protein is a chain of amino acids, of which there are 20 standard kinds, each written as one letter. The kinds differ in a *side chain* that sticks out from a common backbone. An amino acid in a chain is called a *residue*, and a typical chain has several hundred. We write the sequence of a protein $A$ as $a_1 a_2 \dots a_L$, where $L$ is its length. (In this part of the book, $A$, $B$, $C$ and $D$ name proteins.) The chain folds into a shape, and two proteins bind when patches of their surfaces fit. The residues of a patch may lie far apart in the sequence, so everything below is a rough proxy for the physics.
#
# Real files hold more than 20 letters. X is an unknown residue, B means D or N, and Z means E or Q. U is selenocysteine, a rare 21st amino acid, and a final `*` marks the end of the chain. The library reads lower case as upper case, drops the final `*`, and turns U, like the still rarer O and J, into X. M1 to M3 then delete B, Z and X, while M4 has scores for them. A digit or a gap is an error, and the message names the protein.

# %%
SEED = 0

clean_sequences({"untidy": "mkTAYiuKQB*"})

# %% [markdown]
# ## Three ways to describe a sequence
#
# An SVM compares examples through a kernel, and the usual kernels want vectors of one fixed length. A *descriptor* is a feature map $\phi$ that makes such a vector from a sequence of any length. Each method below gives a descriptor, and with it a kernel $k(A, B)$ on single proteins.
#
# {cite:t}`park2011` describe each method in a sentence or two and state no settings. The ideas belong to the papers that we cite. The details of M1 to M3, such as the scaling and the constants, are our own reading of those methods, and may differ from the programs that Park and Marcotte ran.
#
# ### M1: signatures
#
# The plainest descriptor counts short words. {cite:t}`martin2005` use *signatures*. The signature at position $i$ is the residue $a_i$ together with its two neighbors, $a_{i-1}$ and $a_{i+1}$, whose order is ignored. So `LVM` and `MVL` are the same signature, which we write V(LM). There are 20 choices for the center and $20 \cdot 21 / 2 = 210$ for the unordered neighbors, which makes 4,200 signatures. Counting from 0, a signature's number is 210 times that of its center plus that of its neighbors. Let $\phi_\omega(A)$ count how often signature $\omega$ occurs in $A$. The kernel is the cosine of the angle between two vectors of counts:
#
# $$
# k(A, B) = \frac{\phi(A)^\top \phi(B)}{\lVert \phi(A) \rVert \, \lVert \phi(B) \rVert} .
# $$ (eq-signature-kernel)
#
# Dividing by the norms keeps long proteins from resembling everything, and gives $k(A, A) = 1$. We count the signatures of three very short proteins.

# %%
short = {"A": "LVMLVM", "B": "MVLMKD", "C": "KDEKDE"}


def signatures(text):
    triples = (text[i : i + 3] for i in range(len(text) - 2))
    return Counter(f"{b}({min(a, c)}{max(a, c)})" for a, b, c in triples)


counts = pd.DataFrame({p: signatures(text) for p, text in short.items()}).fillna(0).astype(int)
products = counts.T @ counts
norms = np.sqrt(np.diag(products))
cosines = products / np.outer(norms, norms)

agree("Inner products", products, (signature_counts(short) @ signature_counts(short).T).toarray())
agree("Cosines", cosines, SignatureProduct(short).protein_kernel(short), tolerance=1e-6)
claim(products.loc["A"].tolist() == [6, 3, 0], "A has the inner products 6, 3 and 0.")
claim(products.loc["B", "B"] == 4, "B has the squared norm 4.")
table(
    counts.rename(columns=lambda p: f"{p} = {short[p]}").rename_axis("Signature"),
    "tab-signature-counts",
    caption="Signature counts of three proteins. Six residues give four signatures, and all the rows not shown are zero.",
)

# %% [markdown]
# In {numref}`tab-signature-counts`, $A$ and $B$ share V(LM), which $A$ has twice, and L(MV). Their inner product is $2 \cdot 1 + 1 \cdot 1 = 3$, their squared norms are 6 and 4, and so $k(A, B) = 3 / \sqrt{24}$, or {eval}`f"{cosines.loc['A', 'B']:.2f}"`. $A$ and $C$ share nothing, and $k(A, C) = 0$.
#
# ### M2: auto-covariance
#
# Signatures see three residues at a time, and treat all letters as equally different. {cite:t}`guo2008` instead replace each letter by a measured property, and ask how that property repeats along the chain. They use seven *scales*: hydrophobicity (dislike of water), hydrophilicity, the volume of the side chain, polarity, polarizability, the surface area exposed to water, and an index of charge. Each scale is first standardized, to mean 0 and variance 1 over the 20 amino acids.
#
# Fix one scale. Let $z_i$ be its value for residue $a_i$, and $\bar z$ the mean of $z_1, \dots, z_L$. The *auto-covariance* at lag $\ell$ is the mean product of deviations that lie $\ell$ positions apart:
#
# $$
# \begin{aligned}
# &\mathrm{AC}(\ell) = \\
# &\quad \frac{1}{L - \ell} \sum_{i=1}^{L-\ell} (z_i - \bar z)(z_{i+\ell} - \bar z) .
# \end{aligned}
# $$ (eq-auto-covariance)
#
# It is positive if residues $\ell$ apart tend to be alike, and negative if they tend to be opposites. Lags 1 to 30 on seven scales give 210 numbers, and a protein needs at least 31 residues to have them all.
#
# Why should repeats matter? A *helix* turns once every 3.6 residues, so a helix with one oily face has hydrophobic residues 3, 4 and 7 positions apart. In a *strand*, the other common local shape, the side chains point up and down in turn. We invent one sequence of each kind from leucine (`L`, hydrophobic) and lysine (`K`, charged).

# %%
shapes = {
    "helix": "".join("L" if np.cos(2 * np.pi * (i + 0.1) / 3.6) > 0 else "K" for i in range(36)),
    "strand": "LK" * 18,
}
scale = pd.Series({letter: values[0] for letter, values in RESIDUE_SCALES.items()})
hydrophobicity = (scale - scale.mean()) / scale.std(ddof=0)


def by_lag(text):
    z = hydrophobicity[list(text)].to_numpy()
    deviation = z - z.mean()
    return np.array([np.mean(deviation[:-lag] * deviation[lag:]) for lag in range(1, 31)])


helix, strand = map(by_lag, shapes.values())
agree("By hand and from the library", [helix, strand], auto_covariance(shapes)[:, :30])
claim(Counter(shapes["helix"]) == Counter(shapes["strand"]), "both have the same composition.")
claim([*(helix[[2, 3, 6]] > 0), helix[1] < 0 < strand[1]], "the helix peaks at lags 3, 4 and 7.")

# %% tags=["hide-input"]
fig, axes = plt.subplots(2, 1, figsize=(6.4, 3.8), sharex=True, sharey=True)
for ax, (name, text), values in zip(axes, shapes.items(), (helix, strand), strict=True):
    ax.bar(range(1, 13), values[:12], color=BLUE, width=0.6)
    ax.axhline(0, color=GRAY, lw=0.8)
    ax.set(title=f"{name.capitalize()}: {text[:18]}…", ylabel=r"AC($\ell$)", xticks=range(1, 13))
axes[1].set_xlabel(r"Lag $\ell$")
show(
    fig,
    "fig-auto-covariance",
    caption="Auto-covariance of hydrophobicity for two sequences with the same composition. The helix peaks near multiples of 3.6, and the strand at even lags.",
    alt="Two bar charts over lags 1 to 12. The helix has positive bars at lags 3, 4, 7, 8, 10 and 11; the strand's bars alternate in sign.",
)

# %% [markdown]
# Both sequences are half `L` and half `K`, yet {numref}`fig-auto-covariance` tells them apart at once. To finish M2, each of the 210 features is standardized over all the proteins that the model is given, which uses no labels. With $\phi(A)$ the resulting vector, the kernel is the Gaussian
#
# $$
# k(A, B) = e^{-\gamma \lVert \phi(A) - \phi(B) \rVert^2} ,
# $$ (eq-protein-gaussian)
#
# where $\gamma > 0$ sets how fast similarity fades with distance. We use $\gamma = 1/32$. Multiplied out, the squared distance is $\lVert \phi(A) \rVert^2 + \lVert \phi(B) \rVert^2 - 2\,\phi(A)^\top \phi(B)$, so one matrix product gives it for all proteins at once.
#
# ### M3: conjoint triads
#
# {cite:t}`shen2007` count words of three residues, as M1 does, but in a coarser alphabet. They sort the amino acids into seven classes, by the size and the electrical character of their side chains: AGV, ILFP, YMTS, HNQW, RK, DE and C. A *conjoint triad* is the ordered triple of classes of three residues in a row, so there are $7^3 = 343$. Swapping a residue for another of its class, as evolution often does, changes no triad. With $\nu_\tau$ the count of triad $\tau$ in protein $A$, the descriptor is
#
# $$
# \phi_\tau(A) = \frac{\nu_\tau - \min \nu}{\max \nu} ,
# $$ (eq-conjoint-triad)
#
# where the minimum and the maximum run over that protein's 343 counts. Nearly every protein lacks some triad, so the minimum is usually 0 and the commonest triad gets the value 1. The kernel on proteins is again {eq}`eq-protein-gaussian`, now with $\gamma = 1/4$.
#
# Number the classes from 0 to 6. Our protein $A$, `LVMLVM`, reads 102102. It has the triad 102 twice, and 021 and 210 once each, so its descriptor has one entry of 1, two of ½ and 340 zeros. Read in base 7, a triad gives its own place in the vector: 102 is entry $1 \cdot 49 + 0 \cdot 7 + 2 = 51$. The sequence `IGSFAT` has no letter in common with it, and exactly the same descriptor.

# %%
class_of = {letter: str(c) for c, letters in enumerate(TRIAD_CLASSES) for letter in letters}
digits = "".join(class_of[letter] for letter in short["A"])
nu = np.bincount([int(digits[i : i + 3], base=7) for i in range(len(digits) - 2)], minlength=343)
triads = (nu - nu.min()) / nu.max()

print(digits, "has the nonzero entries", triads[triads > 0])
claim(
    digits == "102102" and sorted(triads[triads > 0]) == [0.5, 0.5, 1],
    "A reads 102102, and has one entry of 1 and two of ½.",
)
agree(
    "The library on both sequences", triads, conjoint_triads({"A": short["A"], "other": "IGSFAT"})
)

# %% [markdown] tags=["question"]
# **Quick question.** We shuffle the residues of a protein. Which descriptors change?
#
# 1. None, since the composition is the same
# 2. Only the auto-covariance
# 3. All three
#
# <details><summary>Answers</summary>
#
# 1. **No.** That would hold for a count of single letters, but all three look at residues in their context.
# 2. **No.** Signatures and triads are words of three residues in a row, and a shuffle breaks them up.
# 3. **Yes.** Each records something about order, though none records where in the chain it occurs.
#
# </details>

# %% [markdown]
# ## A kernel on pairs must be symmetric
#
# We now have kernels on proteins, but our examples are pairs. Suppose that training pair $t$ consists of the proteins $C_t$ and $D_t$ and has the label $y_t$, which is $+1$ for an interaction and $-1$ otherwise (in code, 1 and 0). With a kernel $K$ on pairs, the SVM's score is
#
# $$
# \begin{aligned}
# &f(A, B) = b \\
# &\quad + \sum_t \lambda_t y_t \, K\bigl((A, B), (C_t, D_t)\bigr) ,
# \end{aligned}
# $$ (eq-pair-svm-score)
#
# where $\lambda_t$ are the dual variables and $b$ is the offset. Training finds them by solving {eq}`eq-primer-dual`, which holds each $\lambda_t$ between 0 and the cost of a margin violation, the setting `C`. The library works with the *weights* $\lambda_t y_t$, and the pairs whose weight is not 0 are the *support vectors*.
#
# "$A$ binds $B$" and "$B$ binds $A$" are the same statement, so we need $f(A, B) = f(B, A)$. If that is to hold whatever the $\lambda_t$ turn out to be, it must hold term by term: $K$ must not change when the members of a pair are swapped. This is a second kind of symmetry, beyond the one that every kernel has between its two arguments.
#
# The obvious construction lacks it. Join the two descriptors end to end, and put the long vector into a Gaussian kernel. Squared distances add, so the exponential splits into two factors, each of the form {eq}`eq-protein-gaussian`:
#
# $$
# \begin{aligned}
# &e^{-\gamma ( \lVert \phi(A) - \phi(C) \rVert^2 + \lVert \phi(B) - \phi(D) \rVert^2 )} \\
# &\qquad = k(A, C)\, k(B, D) .
# \end{aligned}
# $$ (eq-ordered-pair-kernel)
#
# This compares first with first and second with second. It finds $(A, B)$ identical to itself, yet gives it a similarity of only $k(A, B)^2$ to $(B, A)$.
#
# To see the damage we need data. `make_planted_motifs` writes random sequences and plants in each a slightly mutated copy of one *motif*, a fixed string of 24 residues. Motifs come in pairs, like locks and keys, and here only proteins whose motifs fit can interact. As negatives we draw equally many other pairs at random. We train on three quarters of the pairs, and score the others in both orders.


# %%
def labeled(positives):
    examples = with_labels(positives, sample_negatives(positives, "random", seed=SEED))
    return examples[["a", "b"]].to_numpy(), examples.label.to_numpy()


MUTATION_RATE = 0.1  # the share of a motif's residues that each copy draws afresh
data = make_planted_motifs(
    200, 400, motif_share=1, hubbiness=0, mutation_rate=MUTATION_RATE, seed=SEED
)
names = pd.Index(data.sequences)
pairs, y = labeled(data.positives)
ends = names.get_indexer(pairs.ravel()).reshape(-1, 2)
held_out = np.random.default_rng(SEED).permutation(len(y)) < len(y) // 4
train, test, y_train = ends[~held_out], ends[held_out], y[~held_out]


def straight(k, first, second):
    """The matrix of k(A, C) k(B, D), for (A, B) in `first` and (C, D) in `second`."""
    return k[np.ix_(first[:, 0], second[:, 0])] * k[np.ix_(first[:, 1], second[:, 1])]


def crossed(k, first, second):
    return straight(k, first, second[:, ::-1])


def tensor_product(k, first, second):
    return straight(k, first, second) + crossed(k, first, second)


def both_orders(k, pair_kernel):
    svm = SVC(kernel="precomputed").fit(pair_kernel(k, train, train), y_train)
    return [svm.decision_function(pair_kernel(k, ends, train)) for ends in (test, test[:, ::-1])]


k = SignatureProduct(data.sequences).protein_kernel(names)
ordered, symmetric = both_orders(k, straight), both_orders(k, tensor_product)
flipped = np.mean(np.sign(ordered[0]) != np.sign(ordered[1]))
agree("The tensor product's scores in the two orders", *symmetric)
claim(flipped > 0.05, "the ordered kernel's predictions often depend on the order.")

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3), sharex=True, sharey=True)
titles = "Ordered kernel", "Tensor product"
for ax, (forward, backward), title in zip(axes, (ordered, symmetric), titles, strict=True):
    differs = np.sign(forward) != np.sign(backward)
    ax.axhline(0, color=GRAY, lw=0.8)
    ax.axvline(0, color=GRAY, lw=0.8)
    ax.scatter(forward[~differs], backward[~differs], s=12, color=BLUE)
    ax.scatter(forward[differs], backward[differs], s=22, color=RED, marker="x")
    ax.set(title=title, xlabel="$f(A, B)$")
axes[0].set_ylabel("$f(B, A)$")
show(
    fig,
    "fig-pair-order",
    caption=f"Scores of {len(test)} held-out pairs in both orders, with the signature kernel on proteins. Crosses mark the pairs whose predicted class depends on the order.",
    alt="On the left a broad cloud of points, many in the quadrants where the two scores disagree in sign. On the right all points lie on the diagonal.",
)

# %% [markdown]
# With the ordered kernel, {eval}`f"{flipped:.0%}"` of the predictions change when we swap two columns of the input file ({numref}`fig-pair-order`). Worse can happen. If a file lists its positives with the better-studied protein first and its negatives in random order, such a model can learn the habits of whoever wrote the file.
#
# The cure, already at work in the right panel, is to add the two ways of matching one pair with another {cite:p}`martin2005,benhur2005`. This is the *tensor-product kernel*, which {ref}`Chapter 8 <chapter-8>` applies to domains:
#
# $$
# \begin{aligned}
# &K\bigl((A, B), (C, D)\bigr) \\
# &\quad = k(A, C)\, k(B, D) \\
# &\qquad + k(A, D)\, k(B, C) .
# \end{aligned}
# $$ (eq-tensor-product)
#
# Swapping $A$ with $B$, or $C$ with $D$, only exchanges the two terms. But we cannot simply cite the rule that sums of kernels are kernels, because the second term alone is not one. On the pairs $(A, B)$ and $(B, A)$ its Gram matrix has $k(A, B)^2$ on the diagonal and 1 off it, and so has the eigenvalue $k(A, B)^2 - 1 < 0$.
#
# ```{prf:theorem} The tensor product is a kernel
# :label: thm-pair-tensor-product
#
# If $k$ is positive semidefinite, then so is the $K$ of {eq}`eq-tensor-product`.
# ```
#
# ```{prf:proof}
# On any finite set of proteins, $k$ is the inner product of some vectors. Write $A_i$ for coordinate $i$ of protein $A$'s vector, and likewise for the others. Give the pair $(A, B)$ one feature for each two coordinates $i$ and $j$, namely $(A_i B_j + B_i A_j) / \sqrt{2}$. The inner product of two pairs is then
#
# $$
# \begin{aligned}
# \tfrac12 \sum_{i,j} \, &(A_i B_j + B_i A_j) \\
# &\times (C_i D_j + D_i C_j) .
# \end{aligned}
# $$
#
# Multiplying out gives four double sums, and each factors into a sum over $i$ times a sum over $j$. The first is $\sum_i A_i C_i \sum_j B_j D_j$, which is $k(A, C)\, k(B, D)$, and the last is the same with $i$ and $j$ exchanged. The middle two both equal $k(A, D)\, k(B, C)$. Half the total is $K$, which is therefore an inner product.
# ```
#
# The proof also says what the model can learn. For M1, a feature of a pair means "one protein has signature $i$ and the other has signature $j$". The SVM gives a weight to each such combination, so it can discover that a lock goes with a key, without ever writing down the $4{,}200^2$ features.
#
# M1 is the tensor product of {eq}`eq-signature-kernel`. M2 is the Gaussian kernel on joined descriptors, summed over both orders, and by {eq}`eq-ordered-pair-kernel` that is the tensor product of {eq}`eq-protein-gaussian`. The SVM's cost for a margin violation is 1 in M1, 32 in M2 and 128 in M3.

# %% [markdown] tags=["question"]
# **Quick question.** $A$ closely resembles $D$, and $B$ closely resembles $C$. No other two of the four are alike. What is the tensor-product kernel of $(A, B)$ and $(C, D)$?
#
# 1. About 0
# 2. About 1
# 3. About 2
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is the ordered kernel, which compares only $A$ with $C$ and $B$ with $D$.
# 2. **Yes.** The term $k(A, D)\, k(B, C)$ is near 1, and the other is near 0.
# 3. **No.** Both terms are near 1 only if all four proteins are alike.
#
# </details>

# %% [markdown]
# ## All pairs at once
#
# Taken literally, {eq}`eq-pair-svm-score` needs one kernel value for each support vector and each pair to be scored. With 2,000 proteins there are two million pairs, and with 10,000 support vectors that makes $2 \times 10^{10}$ values. Yet all are built from the same small table of $k$. We can regroup the sum by protein.
#
# ```{prf:theorem} The scores are a matrix product
# :label: thm-kwk
#
# Write $k$ also for the $n \times n$ matrix of the kernel on all $n$ proteins. Start from an $n \times n$ matrix $W$ of zeros, and for each training pair $t$ add $\lambda_t y_t$ to both $W_{C_t D_t}$ and $W_{D_t C_t}$. With the tensor-product kernel, every pair has the score
#
# $$
# f(A, B) = (k\, W k)_{AB} + b .
# $$ (eq-kwk)
# ```
#
# ```{prf:proof}
# By the definition of a matrix product, and because $k$ is symmetric,
#
# $$
# \begin{aligned}
# &(k\, W k)_{AB} \\
# &\quad = \sum_{C, D} k(A, C)\, W_{CD}\, k(B, D) .
# \end{aligned}
# $$
#
# Training pair $t$ enters this sum twice. Through $W_{C_t D_t}$ it adds $\lambda_t y_t\, k(A, C_t)\, k(B, D_t)$, and through $W_{D_t C_t}$ it adds $\lambda_t y_t\, k(A, D_t)\, k(B, C_t)$. Together these are term $t$ of {eq}`eq-pair-svm-score`.
# ```
#
# So a trained model is a *network*. $W$ is its weighted adjacency matrix, with positive edges for known interactions and negative edges for the sampled negatives. Multiplying by $k$ on both sides blurs it: each edge lends some of its weight to all pairs of proteins that resemble its two ends. We fit libsvm {cite:p}`chang2011` to the full Gram matrix, build $W$ from its dual variables, and check that the matrix product, libsvm and the library agree.

# %%
svm = SVC(kernel="precomputed", tol=1e-6).fit(tensor_product(k, train, train), y_train)
W = np.zeros_like(k)
for (c, d), weight in zip(train[svm.support_], svm.dual_coef_[0], strict=True):
    W[c, d] += weight
    W[d, c] += weight
all_scores = k @ W @ k + svm.intercept_[0]

m1 = SignatureProduct(data.sequences, tol=1e-6).fit(pairs[~held_out], y_train)
scores, gram = all_scores[test[:, 0], test[:, 1]], tensor_product(k, test, train)
agree(
    "The library's kernel on pairs",
    gram,
    m1.pair_kernel(pairs[held_out], pairs[~held_out]),
    tolerance=1e-6,
)
agree("kWk + b and libsvm", scores, svm.decision_function(gram))
error = np.abs(scores - m1.decision_function(pairs[held_out])).max()
print(f"kWk + b and the library, in single precision: the largest difference is {error:.4f}")
assert error < 1e-3

# %% tags=["hide-input"]
motif = data.truth.motif.to_numpy()
fits = motif[:, None] ^ 1 == motif
claim(
    (all_scores[fits] > 0).mean() > 0.8 and (all_scores[~fits] > 0).mean() < 0.1,
    "the product fills in the blocks of pairs whose motifs fit.",
)
shown = np.argsort(motif, kind="stable")[: np.sum(motif < 4)]
fig, axes = plt.subplot_mosaic("kkWW;.ff.", figsize=(6.4, 5.4))
panels = (k, "$k$", 0.4), (W, "$W$", 1), (all_scores, "$kWk + b$", 1.5)
for ax, (matrix, title, limit) in zip(axes.values(), panels, strict=True):
    image = ax.imshow(matrix[np.ix_(shown, shown)], cmap="RdBu_r", vmin=-limit, vmax=limit)
    fig.colorbar(image, cax=ax.inset_axes((1.04, 0.1, 0.05, 0.8)), ticks=[-limit, 0, limit])
    ticks = (np.arange(4) + 0.5) * len(shown) / 4
    ax.set_xticks(ticks, range(4))
    ax.set_yticks(ticks, range(4))
    ax.set(title=title, xlabel="Proteins, by motif")
show(
    fig,
    "fig-kwk",
    caption=f"The three matrices of M1, for the {len(shown)} proteins that carry motifs 0 to 3. Motif 0 binds motif 1, and 2 binds 3. Values beyond a color bar take the color of its end.",
    alt="Three heat maps. The kernel has four blocks on its diagonal. W has scattered dots. The scores have mostly positive blocks between motifs 0 and 1 and between motifs 2 and 3.",
)

# %% [markdown]
# In {numref}`fig-kwk`, $k$ knows which proteins are alike and $W$ holds a scatter of examples. Their product fills in whole blocks of pairs that were never seen in training.
#
# Now count the work. Each support vector makes two entries of $W$, so $Wk$ takes $2n$ multiplications for each. After that, a score is one inner product of length $n$, where the literal sum had two products for each support vector. That is ten times fewer in our example of 2,000 proteins, and they run through contiguous memory, which processors do far faster than scattered look-ups. And since $W$ is 0 outside the training proteins, we need only their rows of $k$, and only the columns of the proteins to be scored. With that rectangle as $k$, the product reads $k^\top W k$.
#
# :::{dropdown} How the solver finds the weights
# Write $w_t = \lambda_t y_t$ for the weights, and $K_{tt'}$ for the kernel of training pairs $t$ and $t'$. Since $y_t^2 = 1$, we have $\lambda_t = y_t w_t$, and {eq}`eq-primer-dual` asks us to maximize
#
# $$
# \sum_t y_t w_t - \tfrac12 \sum_{t,t'} w_t w_{t'} K_{tt'} ,
# $$
#
# with each $w_t$ between 0 and $y_t$ times the cost, and with $\sum_t w_t = 0$. The derivative by $w_t$ is the *residual* $r_t = y_t - \sum_{t'} K_{tt'} w_{t'}$. To keep the sum at 0, we raise one weight $w_t$ by a step $\delta$ and lower another, $w_{t'}$, by as much. The objective gains
#
# $$
# \begin{aligned}
# &\delta\,(r_t - r_{t'}) \\
# &\quad - \tfrac12 \delta^2 (K_{tt} + K_{t't'} - 2 K_{tt'}) .
# \end{aligned}
# $$
#
# This parabola peaks where $\delta$ is the first bracket divided by the second. The solver takes that step, or as much of it as the bounds allow. It starts with all weights at 0, and stops when no weight that can rise has a residual more than `tol` above that of one that can fall. A pair whose weight is at neither bound lies on the margin, where $f = y_t$, so its residual is the offset $b$.
#
# A step changes the residuals by two columns of $K$, and these can be made from $k$ when they are needed. So the Gram matrix of the pairs is never stored. To save time the solver, in `_fast/solver.py`, works in *rounds*: it takes many steps among a small batch of pairs, and only then updates the residuals of the rest.
# :::
#
# ## Is M3's similarity a kernel?
#
# M3 restores the symmetry in another way. It matches the two pairs in whichever order fits better. Let $\Delta$ be the smaller of the two summed squared distances, that of $A$ to $C$ plus $B$ to $D$, and that of $A$ to $D$ plus $B$ to $C$. We take the similarity to be $e^{-\gamma \Delta}$. The exponential is decreasing, so by {eq}`eq-ordered-pair-kernel` this is
#
# $$
# \begin{aligned}
# K_{\max} = \max\bigl( & k(A, C)\, k(B, D), \\
# & k(A, D)\, k(B, C) \bigr) .
# \end{aligned}
# $$ (eq-closer-order)
#
# The maximum looks as reasonable as the sum. But sums and products of kernels are kernels, and no such rule covers a maximum. To show that it is no kernel we need pairs $t = 1, 2, \dots$ and numbers $x_t$ for which $\sum_{t,t'} x_t x_{t'} K_{tt'}$ is negative, where $K_{tt'}$ is the $K_{\max}$ of pairs $t$ and $t'$.
#
# Think of a pair as a stick whose ends are the two descriptors. Turn the stick about its middle, and after *half* a turn it is the same unordered pair again. Four positions, 45° apart, thus form a closed ring. We can build this ring from sequences. Write `AAAA`, then $2 + i$ copies of `I`, then $2 + j$ copies of `K`, with $i$ and $j$ from 0 to 2. The triads of `AAA`, `III` and `KKK` have the counts 2, $i$ and $j$, and the four triads at the joints occur once each. The largest count is always 2, so by {eq}`eq-conjoint-triad` the descriptors differ in only two coordinates, which are $i/2$ and $j/2$. We pair each protein on the rim of this square with the one opposite ({numref}`fig-triad-counterexample`).
#
# From one stick to the next, each end moves by ½, so $\Delta = \tfrac14 + \tfrac14 = \tfrac12$. That includes the step from stick 4 back to stick 1, with the ends exchanged. Between sticks 1 and 3 we find $\Delta = 1$, and between sticks 2 and 4, $\Delta = 2$. Choose $x = (1, -1, 1, -1)$. The four diagonal entries of the Gram matrix are 1, the eight entries for neighbors get a minus sign, and the remaining four a plus:
#
# $$
# \begin{aligned}
# \sum_{t,t'} x_t x_{t'} K_{tt'} = {} & 4 - 8 e^{-\gamma/2} \\
# & + 2 e^{-\gamma} + 2 e^{-2\gamma} .
# \end{aligned}
# $$ (eq-triad-counterexample)
#
# For small $\gamma$, put $e^{-\gamma} \approx 1 - \gamma$, and likewise for the other two. The constants cancel and leave $4\gamma - 2\gamma - 4\gamma = -2\gamma$, which is negative. We check the value at M3's own $\gamma$.

# %%
GAMMA = 0.25
rim = [(2, 1), (2, 2), (1, 2), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0)]
ring = {f"{i}{j}": "AAAA" + "I" * (2 + i) + "K" * (2 + j) for i, j in rim}
sticks = np.array([(p, p + 4) for p in range(4)])


def closer_order(k, first, second):
    return np.maximum(straight(k, first, second), crossed(k, first, second))


x = np.array([1, -1, 1, -1])
form = x @ closer_order(ConjointTriad(ring, gamma=GAMMA).protein_kernel(ring), sticks, sticks) @ x
by_formula = 4 - 8 * np.exp(-GAMMA / 2) + 2 * np.exp(-GAMMA) + 2 * np.exp(-2 * GAMMA)
agree("From the sequences and by the formula", form, by_formula, tolerance=1e-5)
claim(form < 0, "the sum is negative.")

# %% tags=["hide-input"]
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3.1), width_ratios=(1, 1.25))
points = np.array(rim) / 2
for number, (stick, style) in enumerate(zip(sticks, ("-", "--", "-.", ":"), strict=True)):
    left.plot(*points[stick].T, style, marker="o", color=COLORS[number])
    for point in points[stick]:
        left.text(*(0.5 + 1.22 * (point - 0.5)), number + 1, ha="center", va="center")
left.set(xlabel="Triad of III", ylabel="Triad of KKK", xlim=(-0.22, 1.22), ylim=(-0.22, 1.22))
left.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect="equal")

gammas = np.linspace(0.01, 2, 60)
kernels = [ConjointTriad(ring, gamma=gamma).protein_kernel(ring) for gamma in gammas]
of_sum, of_maximum = (
    np.array([np.linalg.eigvalsh(join(each, sticks, sticks))[0] for each in kernels])
    for join in (tensor_product, closer_order)
)
claim(
    of_sum.min() > -1e-6 and of_maximum[0] < 0 < of_maximum[-1],
    "only the maximum goes below zero, and only for small γ.",
)
right.plot(gammas, of_sum, "--", color=BLUE, label="Sum of the two orders")
right.plot(gammas, of_maximum, color=RED, label="Larger of the two (M3)")
right.axhline(0, color=GRAY, lw=0.8)
right.set(xlabel=r"$\gamma$", ylabel="Smallest eigenvalue")
right.legend()
show(
    fig,
    "fig-triad-counterexample",
    caption="Left: eight proteins in the plane of two triads, joined into four pairs. Right: the smallest eigenvalue of the four pairs' Gram matrix. A kernel never goes below zero.",
    alt="Four lines cross at the center of a square like the spokes of a wheel. Beside them, the curve for the maximum dips below zero for small gamma, while the curve for the sum stays above.",
)

# %% tags=["hide-cell"]
wide, narrow = (
    ConjointTriad(data.sequences, power=p).pair_kernel(pairs[~held_out]) for p in (1, 2)
)
smallest = np.linalg.eigvalsh(wide)[0]
ring_pairs = np.array(list(ring))[sticks]
claim(smallest > 0, "on the generated pairs, the Gram matrix is positive definite.")
claim(
    x @ ConjointTriad(ring, power=2).pair_kernel(ring_pairs) @ x < 0,
    "the narrow reading is no kernel either.",
)
claim(
    np.median(narrow) < 1e-4 * np.median(wide),
    "the narrow reading is close to the identity matrix.",
)

# %% [markdown]
# At M3's $\gamma$, {eq}`eq-triad-counterexample` comes to {eval}`f"{form:.3f}".replace("-", "−")`, so M3's similarity is **not** positive semidefinite. It is the inner product of no feature map, and the SVM's dual problem need not be concave: a solver may stop at a point that is not the best.
#
# Does that matter in practice? The counterexample needs proteins that are close together, so that both orders compete. Unrelated proteins lie far apart among 343 coordinates, and then the Gram matrix is dominated by its diagonal of ones. For our {eval}`len(train)` generated training pairs the smallest eigenvalue is {eval}`f"{smallest:.2f}"`, safely positive. So the method can work, but its guarantee depends on the data. There is a second price: a maximum cannot be regrouped as in {eq}`eq-kwk`, so M3 must visit every support vector for every pair.
#
# ### A second reading of M3
#
# The method can also be read as $e^{-\gamma \Delta^2}$, which `ConjointTriad(power=2)` computes. It needs no new table of distances, since $\Delta = -\ln(K_{\max}) / \gamma$. The same four sticks show that this is no kernel either. It is far *narrower*: at $\Delta = 10$ the first reading gives $e^{-2.5}$, or 0.08, and the second gives $e^{-25}$, about $10^{-11}$. Its Gram matrix is then close to the identity, and most new pairs resemble no training pair at all. We use the first, *wide* reading, and {ref}`Chapter 13 <chapter-13>` tries both on real proteins.
#
# ## M4: PIPE2
#
# The descriptors forget *where* in the sequence anything happens. PIPE2 {cite:p}`pitre2008` keeps the positions, and needs neither an SVM nor negative examples. It reasons by analogy. If a stretch of $A$ resembles part of a protein $P$, a stretch of $B$ resembles part of $Q$, and $P$ is known to bind $Q$, then these two stretches may be a site of binding.
#
# A *window* is a stretch of 20 residues in a row, so a protein of length $L$ has $L - 19$ windows. To compare two windows, we lay one over the other and add up a score for each of the 20 pairs of residues. The scores come from PAM120, a standard table in which two residues score above zero if they stand at the same place in related proteins more often than by chance. `L` scores 5 against `L`, 1 against the similar `I`, and −5 against the charged `D`. Two windows *match* if their total is at least 35.
#
# Define two kinds of 0/1 matrix. $S_A$ has a row for each window of $A$ and a column for each protein in the training interactions, and $(S_A)_{iP} = 1$ if window $i$ matches any window of $P$. $G$ is the symmetric adjacency matrix of those interactions. The *landscape* of the pair is
#
# $$
# H = S_A \, G \, S_B^\top .
# $$ (eq-pipe-landscape)
#
# Written out, $H_{ij} = \sum_{P,Q} (S_A)_{iP}\, G_{PQ}\, (S_B)_{jQ}$. It counts the known interactions, in either direction, that have one end resembling window $i$ of $A$ and the other resembling window $j$ of $B$. Compare it with {eq}`eq-kwk`: both put the training network between two matrices of similarities. PIPE2 does so window by window, with weights of 0 and 1 in place of learned ones.
#
# A real shared stretch makes several consecutive windows match, and so raises a solid rectangle in $H$, while chance matches mostly leave specks and thin lines. A *median filter* removes those. A cell *passes* if at least 5 of the 9 cells in the 3 × 3 block around it are not zero, where cells beyond the edge count as zero. The score of the pair is the fraction of cells that pass. Swapping $A$ and $B$ only transposes $H$, so the score is symmetric. A protein with no window scores 0.
#
# To work an example by hand, we shrink the window to 4 residues and the threshold to 22. The known interactions are $P$ with $Q$ and $R$ with $Q$.

# %%
WINDOW, THRESHOLD = 4, 22
toy = {
    "P": "GWHCYFME",
    "Q": "TNPWRMDCG",
    "R": "ACYFMKS",
    "A": "SALWHCYFMTV",
    "B": "LVNPWRMDCASE",
}
known = ["P", "Q", "R"]
G = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
pam = ScoringMatrix.from_name("PAM120")
claim(
    [pam["L", other] for other in "LID"] == [5, 1, -5], "L scores 5, 1 and −5 against L, I and D."
)


def windows(protein):
    return [toy[protein][i : i + WINDOW] for i in range(len(toy[protein]) - WINDOW + 1)]


def match(first, second):
    return sum(pam[a, b] for a, b in zip(first, second, strict=True)) >= THRESHOLD


def matches(protein):
    rows = [[any(match(w, v) for v in windows(p)) for p in known] for w in windows(protein)]
    return np.array(rows, dtype=int)


def passing(H):
    return ndimage.convolve((H > 0).astype(int), np.ones((3, 3)), mode="constant") >= 5


H = matches("A") @ G @ matches("B").T
small = PIPE2(toy, window=WINDOW, threshold=THRESHOLD).fit([("P", "Q"), ("R", "Q")], [1, 1])
agree("The landscape", H, small.landscape("A", "B"))
agree(
    "The score, in both orders",
    passing(H).mean(),
    small.decision_function([("A", "B"), ("B", "A")]),
)
claim(
    H.max() == 2 and passing(H).sum() == (H > 0).sum() - 4,
    "the landscape is a rectangle of ones and twos, which loses only its corners.",
)


# %% tags=["hide-input"]
def draw_matrix(ax, matrix, rows, columns, title, shaded):
    cells = pd.DataFrame(shaded, rows, columns, dtype=int)
    sns.heatmap(cells, annot=matrix, cmap=["#f2f2f2", BLUE], vmin=0, vmax=1, cbar=False, ax=ax)
    ax.tick_params(length=0, labelfontfamily="monospace", rotation=0)
    ax.tick_params("x", rotation=90 * (len(columns[0]) > 1))
    ax.set_title(title)


fig, axes = plt.subplots(2, 2, figsize=(5.6, 5.4), width_ratios=(3, 9), height_ratios=(3, 8))
draw_matrix(axes[0, 0], G, known, known, "$G$", G)
draw_matrix(axes[0, 1], matches("B").T, known, windows("B"), r"$S_B^\top$", matches("B").T)
draw_matrix(axes[1, 0], matches("A"), windows("A"), known, "$S_A$", matches("A"))
draw_matrix(axes[1, 1], H, windows("A"), windows("B"), r"$H = S_A G S_B^\top$", passing(H))
show(
    fig,
    "fig-pipe-by-hand",
    caption="PIPE2 by hand, with windows of four residues. In the landscape, the shaded cells are those that pass the filter.",
    alt="Three narrow matrices of zeros and ones, and their product, which holds a rectangle of ones and twos. All of the rectangle is shaded except its corners.",
)

# %% [markdown]
# In {numref}`fig-pipe-by-hand`, $H$ shares its rows with $S_A$ and its columns with $S_B^\top$. The middle windows of $A$ match $P$, and some match $R$ as well. Several windows of $B$ match $Q$. Where they cross, the landscape is 1 or 2, according to how many known interactions speak for the cell. The filter cuts off the four corners, which have only four nonzero cells in their blocks. That leaves {eval}`int(passing(H).sum())` of {eval}`H.size` cells, for a score of {eval}`f"{passing(H).mean():.3f}"`. Notice that the heights play no part in the score: a 2 counts no more than a 1.
#
# Now we return to the planted motifs, with windows of full size, and draw the landscape of the first held-out interaction beside that of the first held-out negative whose motifs do not fit.

# %% tags=["hide-input"]
interacting = pairs[held_out & (y == 1)][0]
unrelated = pairs[held_out & (y == 0) & ~fits[ends[:, 0], ends[:, 1]]][0]
landscapes, compared = {}, []
for threshold in range(10, 60, 5):
    model = PIPE2(data.sequences, threshold=threshold).fit(pairs[~held_out], y_train)
    landscapes[threshold] = [model.landscape(*pair) for pair in (interacting, unrelated)]
    by_hand = [passing(H).mean() for H in landscapes[threshold]]
    compared.append((by_hand, model.decision_function([interacting, unrelated])))
agree(
    "The scores of all these landscapes, by hand and from the library", *zip(*compared, strict=True)
)

hill, plain = landscapes[35]
site = data.truth.start[interacting].to_numpy() + 2
claim(hill[tuple(site)] == hill.max() > 5 * plain.max(), "the hill stands at the planted motifs.")
claim(passing(hill).mean() > 2 * passing(plain).mean(), "the interacting pair scores far higher.")
claim(
    passing(hill)[:, hill.all(axis=0)].sum() > 2 * np.sum(hill > 10),
    "a low band runs the length of the landscape, and adds more to the score than the hill.",
)
claim([passing(H).mean() > 0.5 for H in landscapes[10]], "a threshold of 10 floods both.")
claim(
    np.sum(landscapes[55][0] > 10) < np.sum(hill > 10), "the hill shrinks as the threshold rises."
)


def draw_landscapes(threshold):
    fig, axes = plt.subplots(2, 2, figsize=(6.4, 5.2), sharex="col", sharey="col")
    cases = zip(axes.T, (interacting, unrelated), landscapes[threshold], strict=True)
    for ((top, bottom), (a, b), H), kind in zip(cases, ("Interacting", "Negative"), strict=True):
        heights = np.ma.masked_equal(H, 0)
        image = top.imshow(heights, norm="log", vmin=1, vmax=100, aspect="auto", cmap="viridis")
        bottom.imshow(
            passing(H), cmap=ListedColormap(["white", BLUE]), vmin=0, vmax=1, aspect="auto"
        )
        top.set(title=f"{kind} pair", ylabel=f"Window of {a}")
        bottom.set(title=f"Filtered: score {passing(H).mean():.3f}", ylabel=f"Window of {a}")
        bottom.set_xlabel(f"Window of {b}")
        for ax in (top, bottom):
            ax.grid(False)
            ax.spines[:].set_visible(True)
    axes[0, 0].plot(*site[::-1], "+", color=RED, markersize=12, markeredgewidth=2)
    fig.colorbar(image, ax=axes[0], label="$H_{ij}$", format="%g")
    return fig


slider(
    draw_landscapes,
    [10, 25, 35, 45, 55],
    "fig-pipe-landscape",
    label="Threshold for a match",
    start=2,
    caption="Landscapes of two held-out pairs (top; white is zero) and the cells that pass the filter (bottom). The cross marks the planted motifs. The slider starts at PIPE2's threshold of 35.",
    alt="The interacting pair's landscape has a high rectangular hill at the planted motifs. The negative pair's has only low, narrow marks. Lowering the threshold floods both.",
)

# %% [markdown]
# The hill in {numref}`fig-pipe-landscape` stands where the two motifs were planted, and rises to {eval}`int(hill.max())` known interactions. So PIPE2 suggests where two proteins touch, as well as whether they do. The low band that runs the whole length of the landscape has another source. Every window of a protein matches the protein itself, so if $A$ is in the training set, any window of $B$ that resembles a partner of $A$ lights up an entire column. Since the score ignores heights, this band adds more to it than the hill does, and proteins with many known partners collect many bands. In the negative pair the filter removes a speck, but a chance match that lasts for several windows survives it. At a threshold of 10, chance matches flood both landscapes; as it rises, the hill shrinks toward the windows that lie inside the motifs.
#
# The costly step is to find the matches, since a million residues make half a trillion pairs of windows. Two things make it bearable. In the table that scores each residue of $A$ against each of $P$, two windows cut out a square, and their total is the sum of its diagonal. Sliding both one step changes that by one term gained and one lost, so a comparison takes two operations instead of 20. (`matching_windows` is the plain version, against which the compiled, sliding one is tested.) And the matches do not depend on which interactions are known, so the library finds them once and keeps them for every fold. Neighboring windows mostly match the same proteins, so it stores each $S_A$ as *runs*: the stretches of ones down a column, each given by its first window and its length.

# %% [markdown] tags=["question"]
# **Quick question.** We add a known interaction that raises some cells of a pair's landscape from 1 to 2, and changes no other cell. What happens to the pair's score?
#
# 1. It stays the same.
# 2. It rises.
# 3. It falls.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The filter asks only which cells are not zero.
# 2. **No.** That would need the heights to count, and they do not.
# 3. **No.** More known interactions can never switch a cell off.
#
# </details>

# %% [markdown]
# ## The four methods side by side
#
# All four models take the sequences when they are made, and then behave as scikit-learn classifiers of pairs of names. We cross-validate them, with their default settings, in two generated worlds. The first is the one above, where motifs decide everything. In the second, motifs decide nothing, but some proteins, the *hubs*, have far more partners than others, for reasons that their sequences do not show. As a control we add the *degree baseline*, which never reads a sequence. Its score is the number of times that the two proteins occur in the training positives, minus the number in the training negatives.

# %%
worlds = {
    "Motifs, no hubs": data,
    "Hubs, no motifs": make_planted_motifs(200, 400, motif_share=0, hubbiness=1, seed=SEED),
}
folds = StratifiedKFold(5, shuffle=True, random_state=SEED)
auc = pd.DataFrame()
for world, generated in worlds.items():
    examples, labels = labeled(generated.positives)
    models = {
        "M1, signature product": SignatureProduct(generated.sequences),
        "M2, auto-covariance": AutoCovariance(generated.sequences),
        "M3, conjoint triad": ConjointTriad(generated.sequences),
        "M4, PIPE2": PIPE2(generated.sequences),
        "Degree baseline": DegreeBaseline(),
    }
    for name, model in models.items():
        by_fold = cross_val_score(model, examples, labels, cv=folds, scoring="roc_auc")
        auc.loc[name, world] = by_fold.mean()

with_motifs, with_hubs = auc.to_numpy().T
table(
    auc,
    "tab-planted-auc",
    caption="Mean AUC over five folds in two generated worlds, each with 400 interactions and as many random negatives. Guessing gives 0.5.",
    formats="{:.2f}",
)
claim(min(with_motifs[[0, 3]]) > max(0.85, *with_motifs[[1, 2]]), "M1 and M4 find the motifs best.")
claim(abs(with_motifs[4] - 0.5) < 0.1, "without hubs the baseline is near chance.")
claim(with_hubs > 0.6, "with hubs alone, every method beats guessing.")
claim(with_hubs[4] > with_hubs[:4].max() - 0.02, "the baseline reaches the methods' scores.")

# %% [markdown]
# In the first world of {numref}`tab-planted-auc`, M1 and M4 find the motifs, and the baseline is near chance. M2 and M3 do less well, because 24 residues make only a faint mark on their coarser descriptors. That is no ranking of the methods: we planted nearly exact words, which is just what M1 and M4 look for.
#
# The second world should worry us. These sequences say nothing about interaction, and still every method beats guessing. A sequence is also a name tag. A model can recognize a protein that it met in training and recall that it had many partners, and the baseline shows that this alone is enough to reach their scores. Whether that is cheating or legitimate learning is the subject of {ref}`Chapter 12 <chapter-12>`.
#
# ## Removing near-copies
#
# Genes duplicate, so a *proteome*, the set of all of an organism's proteins, holds families of similar proteins, which often have similar partners. If one member's interactions are in the training set and another's in the test set, the test is partly a look-up. {cite:t}`park2011` therefore thin their data with the program CD-HIT {cite:p}`li2006` at 40% identity, and drop proteins of fewer than 50 residues.
#
# To *align* two sequences is to write one above the other, with gaps where needed, so that similar residues share a column. The best alignment has the highest total in BLOSUM62, a table like PAM120, less 11 for the first residue of each gap and 1 for each further one; gaps at the ends are free. The *identity* of the two sequences is the number of columns with the same letter twice, divided by the length of the shorter sequence. A fragment is thus 100% identical to its source, and so is an *isoform*, a product of the same gene that skips some stretches. The filter visits the sequences from the longest down, and keeps one unless it is at least 40% identical to one already kept. We try it on a family in which a child differs from its parent at half of its positions, and a grandchild likewise from the child.

# %%
rng = np.random.default_rng(SEED)


def descendant(text):
    letters = list(text[:-5])
    for i in rng.choice(len(letters), len(letters) // 2, replace=False):
        letters[i] = rng.choice([other for other in AMINO_ACIDS if other != letters[i]])
    return "".join(letters)


family = {"parent": "".join(rng.choice(list(AMINO_ACIDS), 305))}
family["child"] = descendant(family["parent"])
family["grandchild"] = descendant(family["child"])
family["fragment"] = family["parent"][100:220]
family["isoform"] = family["parent"][:70] + family["parent"][110:170] + family["parent"][230:]
family["peptide"] = "".join(rng.choice(list(AMINO_ACIDS), 45))

similar = similar_pairs(family)
print("Kept:", list(filter_sequences(family)))
claim(
    list(filter_sequences(family)) == ["parent", "grandchild"],
    "the parent and the grandchild stay.",
)
claim(
    ["child", "grandchild"] in similar[["a", "b"]].to_numpy().tolist(),
    "the grandchild is similar to the child, which was dropped.",
)
table(
    similar.set_axis(["Sequence", "Similar sequence", "Identity"], axis=1),
    "tab-family-identity",
    caption="The pairs of a generated family that are at least 40% identical.",
    formats="{:.0%}",
    index=False,
)

# %% [markdown]
# The filter keeps the parent and the grandchild. The child, the fragment and the isoform are too like the parent ({numref}`tab-family-identity`), and the peptide is too short. The grandchild survives because its only close relative was already dropped. So the filter removes near-copies, but it does not remove kinship.
#
# Aligning every pair would be slow. Like CD-HIT, the library screens pairs by their short words first and aligns only those that share enough, so both can miss a pair near the threshold. Unlike CD-HIT, it follows the shared words across gaps of any length, and so finds a few more relatives. The library's tests run the two on real yeast and human proteins of 100 to 260 residues, and require that they decide alike on at least 99% of them.
#
# :::{dropdown} How many shared words are enough?
# Two words start at each position: three residues in a row, and the first, second and fourth. If 40% of the residues agree, at scattered places, a word is intact with probability $0.4^3$, so we expect $2 \cdot 0.4^3$ shared words for each residue of the shorter sequence. A word counts only if 8 of the 24 residues around it agree too, which rules out most chance matches and some true ones. So the library asks for only a quarter of the expected number, and leaves 30 residues out of the length, because words near an end have fewer around them.
#
# Each shared word has a *diagonal*, its position in one sequence minus that in the other. A gap moves an alignment from one diagonal to another, so the best one is sought only in and near the band that the shared words span.
# :::
#
# ## Things to try
#
# - Raise `MUTATION_RATE` to 0.4. Which of M1 and M4 loses the motifs first in {numref}`tab-planted-auc`? One needs three intact residues in a row, the other a good total over twenty.
# - Raise `GAMMA` until the sum of {eq}`eq-triad-counterexample` turns positive, and compare with the right panel of {numref}`fig-triad-counterexample`. Does that make M3's similarity a kernel?
# - Lower `THRESHOLD` in the small PIPE2 example to 10, 5 and then 1, and watch chance matches spread through {numref}`fig-pipe-by-hand`.
#
# ## Takeaways
#
# - A descriptor turns a sequence of any length into a vector: M1 counts signatures, M2 measures how physical properties repeat, and M3 counts triads of residue classes.
# - A pair has no order, and a kernel on pairs must not invent one. The tensor product adds both ways of matching two pairs, and is positive semidefinite.
# - With the tensor product, a trained SVM is a weighted network $W$, and all scores are $kWk + b$.
# - M3 takes the better of the two matchings instead. That is not a kernel, as four pairs show, although its Gram matrix can be positive definite on the data at hand.
# - PIPE2 puts the known network between two matrices of window matches, and scores the area that they cover, whatever its height. It uses no negatives.
# - All four methods can beat guessing by recognizing hubs, even when sequences carry no signal.
#
# ## Exercises

# %% tags=["setup", "in-page"]
from collections import Counter

import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### The signature kernel
#
# *Level: basic. Time: 10 minutes.*
#
# A signature is a residue together with its two neighbors, whose order is ignored. Write `signature_kernel(first, second)`, which returns the cosine of two strings' signature counts, {eq}`eq-signature-kernel`. There $\phi(A)$ is the vector that counts each signature in string $A$. What does the kernel give for a sequence and its reverse, and why?


# %% tags=["blank"]
def signature_kernel(first, second):
    """Return the cosine of the signature counts of two strings."""
    return ...


# %% tags=["check", "raises-exception"]
expect(signature_kernel("MKTAY", "YATKM"), 1.0, "MKT and TKM are the same signature.")
expect(signature_kernel("MKT", "KMT"), 0.0, "The central residue must stay in the center.")
expect(signature_kernel("LVMLVM", "MVLMKD"), 0.612372, "Count repeats, and divide by both norms.")


# %% tags=["mistake"]
# A tempting wrong answer: it counts ordered words of three letters.
def signature_kernel(first, second):
    u, v = (Counter(text[i : i + 3] for i in range(len(text) - 2)) for text in (first, second))
    norms = np.linalg.norm(list(u.values())) * np.linalg.norm(list(v.values()))
    return sum(u[word] * v[word] for word in u) / norms


# %% [markdown] tags=["solution"]
# We give a word and its reverse one name, the smaller of the two. Reversing a sequence reverses every word, so it changes no count, and the kernel is 1. M1 cannot tell a protein from its reverse, although the two would fold quite differently.


# %% tags=["solution"]
def signature_kernel(first, second):
    def count(text):
        words = (text[i : i + 3] for i in range(len(text) - 2))
        return Counter(min(word, word[::-1]) for word in words)

    u, v = count(first), count(second)
    norms = np.linalg.norm(list(u.values())) * np.linalg.norm(list(v.values()))
    return sum(u[word] * v[word] for word in u) / norms


print(f"{signature_kernel('MKTAY', 'YATKM'):.3f}")

# %% tags=["hidden"]
expect(signature_kernel("ACDCA", "DCAWW"), 2 / 15**0.5, "Count repeats, and divide by both norms.")
expect(signature_kernel("GGGGH", "HGGK"), 1 / 10**0.5, "A word and its reverse are one signature.")

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Auto-covariance
#
# *Level: basic. Time: 10 minutes.*
#
# Write `lagged(z, lag)`, which returns the auto-covariance {eq}`eq-auto-covariance` of an array `z` of scale values at the lag $\ell$. The array holds one property, such as hydrophobicity, for each of a protein's $L$ residues, and $\bar z$ is its mean. What happens to the result if we add a constant to the scale? The method M2 describes a protein only by such auto-covariances. What does it make of a protein that is hydrophobic throughout?


# %% tags=["blank"]
def lagged(z, lag):
    """Return the auto-covariance of the array z at this lag."""
    return ...


# %% tags=["check", "raises-exception"]
expect(lagged(np.array([1.0, -1, 1, -1]), 1), -1.0, "Divide by the number of terms in the sum.")
expect(lagged(np.array([5.0, 1, 2, 4, 8]), 2), -10 / 3, "Subtract the mean of the whole sequence.")


# %% tags=["mistake"]
# A tempting wrong answer: it divides by L, although the sum has only L - lag terms.
def lagged(z, lag):
    deviation = z - z.mean()
    return deviation[:-lag] @ deviation[lag:] / len(z)


# %% [markdown] tags=["solution"]
# A constant shifts the values and their mean alike, so it changes nothing. M2 sees only the fluctuations about a protein's own mean. A chain of nothing but leucine and a chain of nothing but lysine both have only zeros as their auto-covariances, although one is oily and the other charged.


# %% tags=["solution"]
def lagged(z, lag):
    deviation = z - z.mean()
    return deviation[:-lag] @ deviation[lag:] / (len(z) - lag)


print(lagged(np.array([5.0, 1, 2, 4, 8]), 2), lagged(np.array([5.0, 1, 2, 4, 8]) + 100, 2))

# %% tags=["hidden"]
expect(lagged(np.array([0.0, 3, 6]), 2), -9.0, "Divide by the number of terms in the sum.")
expect(lagged(np.array([1.0, 2, 3, 4, 5]), 1), 1.0, "Subtract the mean of the whole sequence.")

# %% [markdown] tags=["exercise", "in-page"]
# ### Score every pair
#
# *Level: intermediate. Time: 15 minutes.*
#
# An SVM on pairs of proteins has been trained with the kernel $K$ of {eq}`eq-tensor-product`, where $k(A, C)$ is a kernel on the single proteins $A$ and $C$. You have the matrix `k` of that kernel, the `support` pairs as positions in it, their `weights` and the offset `b`. A pair's score $f(A, B)$ is $b$ plus the sum, over the support pairs, of the weight times $K$. Write `score_all`, which returns the matrix of all scores by {eq}`eq-kwk`. There $W$ is a symmetric matrix on the proteins, which you must build from the weights. Take care: a pair may be listed twice, and a protein may be paired with itself.


# %% tags=["blank"]
def score_all(k, support, weights, b):
    """Return the n x n matrix of scores."""
    return ...


# %% tags=["check", "raises-exception"]
alike = np.array([[1, 0.5], [0.5, 1]])
expect(
    score_all(alike, [(0, 1)], [2.0], -1),
    [[1, 1.5], [1.5, 1]],
    "Which entries of W does one support pair reach? And is b in every score?",
)
expect(
    score_all(alike, [(0, 1), (1, 0), (1, 1)], [1.0, 1.0, -2.0], 0),
    [[1, 0.5], [0.5, -2]],
    "Repeated pairs add up, and a self pair contributes to both terms of the kernel.",
)


# %% tags=["mistake"]
# A tempting wrong answer: it assigns the weights instead of adding them.
def score_all(k, support, weights, b):
    W = np.zeros_like(k)
    for (c, d), weight in zip(support, weights, strict=True):
        W[c, d] = W[d, c] = weight
    return k @ W @ k + b


# %% [markdown] tags=["solution"]
# We add each weight to one entry, and then add the transpose. A self pair $(C, C)$ so puts twice its weight on the diagonal. That is right, because both terms of the kernel then equal $k(A, C)\, k(B, C)$.


# %% tags=["solution"]
def score_all(k, support, weights, b):
    W = np.zeros_like(k)
    for (c, d), weight in zip(support, weights, strict=True):
        W[c, d] += weight
    return k @ (W + W.T) @ k + b


print(score_all(np.array([[1, 0.5], [0.5, 1]]), [(0, 1)], [2.0], -1))

# %% tags=["hidden"]
expect(
    score_all(np.eye(3), [(0, 2), (2, 0), (1, 1)], [1.0, 2.0, -1.0], 1),
    [[1, 1, 4], [1, -1, 1], [4, 1, 1]],
    "Repeated pairs add up, and a self pair counts twice.",
)
expect(score_all(np.ones((2, 2)), [(0, 1)], [3.0], 0), np.full((2, 2), 6), "Multiply by k twice.")

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### PIPE2's filter
#
# *Level: intermediate. Time: 15 minutes.*
#
# Write `pipe_score(H)` for a *landscape* `H`, a matrix that counts the evidence that each stretch of one protein binds each stretch of another. A cell passes if at least 5 of the 9 cells in the 3 × 3 block around it are not zero; cells beyond the edge are zero. The score is the fraction of cells that pass. How wide must a band across the landscape be to survive?


# %% tags=["blank"]
def pipe_score(H):
    """Return the fraction of the cells of H that pass the filter."""
    return ...


# %% tags=["check", "raises-exception"]
expect(pipe_score(np.diag([0, 9, 0])), 0.0, "Count the nonzero cells, not their heights.")
expect(pipe_score(np.ones((4, 5), dtype=int)), 0.8, "Cells beyond the edge count as zero.")
expect(pipe_score(np.array([[1, 2, 1], [3, 0, 0], [1, 0, 0]])), 1 / 9, "A zero cell can pass too.")


# %% tags=["mistake"]
# A tempting wrong answer: it adds the heights, so one tall spike passes.
def pipe_score(H):
    padded, (rows, columns) = np.pad(H, 1), H.shape
    block = sum(padded[i : i + rows, j : j + columns] for i in range(3) for j in range(3))
    return np.mean(block >= 5)


# %% [markdown] tags=["solution"]
# We pad the 0/1 pattern with zeros and add its nine shifted copies. A band one cell wide puts at most 3 cells into a block and vanishes. A band two cells wide puts in 6 and survives, except at its two ends. So two consecutive matching windows are enough.


# %% tags=["solution"]
def pipe_score(H):
    padded, (rows, columns) = np.pad(H > 0, 1).astype(int), H.shape
    block = sum(padded[i : i + rows, j : j + columns] for i in range(3) for j in range(3))
    return np.mean(block >= 5)


for width in (1, 2):
    band = np.zeros((6, 6))
    band[2 : 2 + width] = 1
    print(f"A band of width {width} scores {pipe_score(band):.2f}")

# %% tags=["hidden"]
expect(pipe_score(np.full((3, 3), 7)), 5 / 9, "Only the corners have too few nonzero cells.")
expect(pipe_score(np.full((1, 8), 9)), 0.0, "Count the nonzero cells, not their heights.")
expect(pipe_score(np.ones((2, 6), dtype=int)), 2 / 3, "Cells beyond the edge count as zero.")

# %% [markdown] tags=["exercise"]
# ### Why not add the descriptors?
#
# *Level: intermediate. Time: 15 minutes.*
#
# Let $\phi(A)$ be a vector that describes protein $A$. A simple way to ignore the order within a pair is to describe it by $\phi(A) + \phi(B)$, and to use a linear SVM. Suppose that $A$ binds $B$ and $C$ binds $D$, but $A$ does not bind $C$, nor $B$ bind $D$. Show that no such model classifies all four pairs correctly, whatever $\phi$ is. Show that the kernel {eq}`eq-tensor-product` on pairs can, if the kernel $k$ on proteins is 1 between a protein and itself and 0 otherwise. What can the simpler model learn?

# %% [markdown] tags=["solution"]
# With a weight vector $w$ and $\psi(A) = w^\top \phi(A)$, the score is $f(A, B) = \psi(A) + \psi(B) + b$. Then $f(A, B) + f(C, D)$ and $f(A, C) + f(B, D)$ both equal $\psi(A) + \psi(B) + \psi(C) + \psi(D) + 2b$. A correct classifier would make the first sum positive and the second negative, which is impossible.
#
# For the tensor product, the matrix $k$ is the identity, so by {eq}`eq-kwk` the scores are $W + b$. Taking every $\lambda_t = 1$ and $b = 0$ gives each of the four pairs its own label as its score.
#
# The simpler model has one number per protein. It can learn how sociable each protein is, but it ranks the possible partners of every protein in the same order.

# %% [markdown] tags=["exercise"]
# ### PIPE2 remembers
#
# *Level: advanced. Time: 20 minutes.*
#
# PIPE2 scores the proteins $A$ and $B$ from their landscape $H$, {eq}`eq-pipe-landscape`. There $G$ is the 0/1 adjacency matrix of the training interactions. A *window* is a stretch of 20 residues, and $S_A$ has a row for each window of $A$ and a column for each training protein, with a 1 where the window matches some window of that protein. $S_B$ is the same for $B$. The score is the fraction of the cells of $H$ that have at least 5 nonzero cells in their 3 × 3 block; cells beyond the edge are zero. Assume that every window matches itself.
#
# 1. Show that adding an interaction to the training set never lowers any score.
# 2. Let $A$ have $n_A \ge 2$ windows and $B$ have $n_B \ge 2$. Find the score of $(A, B)$ if that pair is in the training set.
# 3. A colleague builds $G$ from all known interactions, and then cross-validates only the cutoff on the score. What will the colleague find?

# %% [markdown] tags=["solution"]
# 1. All entries of $S_A$, $G$ and $S_B$ are 0 or 1, so turning an entry of $G$ from 0 to 1, or adding a protein, can only raise entries of $H$. No block loses a nonzero cell, and the number of cells is unchanged.
# 2. Column $A$ of $S_A$ is all ones, and so is column $B$ of $S_B$. The term with $G_{AB} = 1$ therefore adds 1 to every cell. An inner cell then has 9 nonzero cells in its block, a cell on an edge has 6, and a corner has 4. Only the corners fail, and the score is $1 - 4 / (n_A n_B)$, the most that proteins of these lengths can get.
# 3. Every test positive is in $G$ and scores almost 1, so the AUC will be nearly perfect and will mean nothing. PIPE2 fits no parameters, but $G$ is its training, and must be rebuilt in each fold without the test pairs.

# %% [markdown]
# ## Further reading
#
# The four methods are those of {cite:t}`martin2005`, {cite:t}`guo2008`, {cite:t}`shen2007` and {cite:t}`pitre2008`, and {cite:t}`park2009` assesses such methods side by side. {cite:t}`benhur2005` build kernels on pairs from several kinds of evidence at once. {cite:t}`vert2007` give another symmetric kernel, which suits networks in which like binds like.
#
# ## References
