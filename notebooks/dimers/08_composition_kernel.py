# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-8)=
# # The domain composition kernel is positive semidefinite
#
# Proteins are built from *domains*, stretches of sequence that fold on their own and recur, with variations, in many proteins. Each kind has a name, such as kinase, cyclin or SH3, and here the name is all that we need. If a protein with a kinase domain is known to pair with a protein that has two cyclin domains, then another kinase and another such cyclin are a good bet to pair as well. {cite:t}`ruan2013` turn this hunch into the plainest similarity imaginable: two candidate complexes score 1 if they are built from the same domains, and 0 otherwise.
#
# A support vector machine cannot use just any similarity. It needs a kernel, an inner product in disguise. We prove that this similarity is one, show that a slightly more generous version is not, and work out exactly what the kernel adds to the classifier. The answer is simple enough to explain several results of the next chapter.
#
# **You need** the features of {ref}`Chapter 7 <chapter-7>`, the {ref}`primer on support vector machines <primer-svm>`, and eigenvalues of symmetric matrices. The chapter uses no downloaded data.
#
# **You will be able to** prove that a similarity is a kernel, or refute it with three examples; tell a negative eigenvalue from a rounding error; derive the dual of a support vector machine with a cost for each label; and read a fitted model as a linear score plus a table of bonuses.

# %%
from collections import Counter
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy
from sklearn.svm import SVC

from ppilib.datasets import make_complexes
from ppilib.dimers import (
    CompositionSVC,
    composition_features,
    composition_kernel,
    label_pairs,
    pair_features,
)
from ppilib.kernels import metric_learning_kernel, min_kernel, tensor_product_kernel
from ppilib.plots import (
    BLUE,
    GRAY,
    GREEN,
    RED,
    agree,
    claim,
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
# ## When are two complexes alike?
#
# Let $\#_d(p)$ be the number of copies of domain $d$ in protein $p$. Two proteins are *equivalent*, written $p \sim q$, if $\#_d(p) = \#_d(q)$ for every $d$. The order of the domains along the chain is ignored, and their number is not: we compare *multisets*, sets in which an element can occur more than once.
#
# A complex is a set of proteins, so its members have no order either. Two complexes $S = \{p_1, \dots, p_s\}$ and $T = \{q_1, \dots, q_s\}$ of the same size $s$ are equivalent if their members can be matched one to one with equivalent partners. That is, $S \sim T$ if some permutation $\pi$ of $1, \dots, s$ has
#
# $$
# p_j \sim q_{\pi(j)} \quad \text{for } j = 1, \dots, s .
# $$ (eq-complex-equivalence)
#
# Complexes of different sizes are never equivalent. For dimers there are two permutations to try, straight and crossed. The *domain composition kernel* is
#
# $$
# K_c(S, T) =
# \begin{cases}
# 1 & \text{if } S \sim T, \\
# 0 & \text{otherwise.}
# \end{cases}
# $$ (eq-composition-kernel)
#
# Here are nine invented proteins and ten candidate dimers ({numref}`fig-domain-proteins`). We code the definition as it stands, trying every permutation, and compare it with the library.

# %%
domains = {
    "A": ["kinase"],
    "B": ["cyclin", "cyclin"],
    "C": ["kinase"],
    "D": ["cyclin", "cyclin"],
    "E": ["cyclin"],
    "F": ["kinase", "SH3"],
    "G": [],
    "H": [],
    "I": ["SH3"],
}
names = ["AB", "AE", "FG", "DC", "AI", "CB", "EC", "GH", "FH", "AD"]
pairs = [tuple(name) for name in names]


def equivalent(p, q):
    return Counter(domains[p]) == Counter(domains[q])


def matchable(S, T, alike=equivalent):
    return len(S) == len(T) and any(all(map(alike, S, order)) for order in permutations(T))


gram = np.array([[matchable(S, T) for T in pairs] for S in pairs], dtype=int)
agree("By hand and by the library", gram, composition_kernel(pairs, pairs, domains).toarray())

# %% tags=["hide-input"]
fig, axes = plt.subplots(3, 3, figsize=(6.4, 1.9))
fills = {"kinase": BLUE, "cyclin": RED, "SH3": GREEN}
for ax, (protein, held) in zip(axes.flat, domains.items(), strict=True):
    ax.plot([0, 2.7], [0, 0], color=GRAY, lw=3, zorder=0)
    ax.text(-0.2, 0, protein, ha="right", va="center", weight="bold")
    for place, domain in enumerate(held):
        box = {"boxstyle": "round,pad=0.35", "color": fills[domain]}
        ax.text(0.7 + 1.3 * place, 0, domain, color="white", ha="center", va="center", bbox=box)
    ax.set(xlim=(-0.6, 3), ylim=(-1, 1))
    ax.set_axis_off()
show(
    fig,
    "fig-domain-proteins",
    caption="Nine proteins, drawn as chains with their domains. A and C are equivalent, and so are B and D, and G and H.",
    alt="Nine horizontal chains named A to I, each with no, one or two labeled domains.",
)

# %% tags=["hide-cell"]
K = pd.DataFrame(gram, index=names, columns=names)
claim(K.loc["AB", "DC"] == K.loc["FG", "FH"] == 1, "AB is equivalent to DC, and FG to FH.")
claim(K.loc["AB", "AE"] == K.loc["AI", "FG"] == 0, "AB differs from AE, and AI from FG.")

# %% [markdown]
# Four comparisons show how the definition works.
#
# - AB and DC are equivalent through the crossed matching, A with C and B with D. They have no protein in common, which is the point: the kernel carries knowledge from one pair of proteins to another.
# - AB and AE are not, because B has two cyclin domains and E has one.
# - AI and FG are not. Each has one kinase domain and one SH3 domain in all, but they are shared out differently.
# - FG and FH are equivalent, because G and H both have no known domain.
#
# The last case deserves a warning. Under the definition, all proteins without a known domain are alike, although all that they share is our ignorance. In real data they are many.

# %% [markdown] tags=["question"]
# **Quick question.** Protein P has the domains x, y, x and protein Q has y, x, x. R has x, y. Which of the three are equivalent?
#
# 1. All three, since all have x and y.
# 2. None, since no two lists are the same.
# 3. P and Q only.
#
# <details><summary>Answers</summary>
#
# 1. **No.** We compare multisets, and R has one copy of x where the others have two.
# 2. **No.** The order along the chain is ignored.
# 3. **Yes.** Both have two copies of x and one of y.
#
# </details>

# %% [markdown]
# ## The theorem
#
# Recall that a symmetric function $K$ is a kernel if every *Gram matrix* that it produces, the matrix with entries $K(S_i, S_j)$, is *positive semidefinite*: for any examples $S_1, \dots, S_m$ and any real numbers $a_1, \dots, a_m$,
#
# $$
# \sum_{i=1}^m \sum_{j=1}^m a_i a_j K(S_i, S_j) \ge 0 .
# $$ (eq-quadratic-form)
#
# The left side is called a *quadratic form*. That every entry of the matrix is 0 or 1 does not settle the matter, since the $a_i$ may have either sign. The proof rests on one property of $\sim$.
#
# ```{prf:lemma} Equivalence of complexes
# :label: thm-complex-equivalence
#
# The relation $\sim$ between complexes is reflexive, symmetric and transitive.
# ```
#
# ```{prf:proof}
# Between proteins, $\sim$ is equality of the counts $\#_d$, so it has all three properties. Now take complexes $S$, $T$ and $U$, with members $p_j$, $q_j$ and $q'_j$.
#
# *Reflexive.* The identity permutation matches $S$ with itself, because $p_j \sim p_j$.
#
# *Symmetric.* Suppose that $p_j \sim q_{\pi(j)}$ for all $j$. Put $l = \pi(j)$, which also runs over $1, \dots, s$. Then $q_l \sim p_{\pi^{-1}(l)}$ for all $l$, and the permutation $\pi^{-1}$ shows that $T \sim S$.
#
# *Transitive.* Suppose also that $q_l \sim q'_{\pi'(l)}$ for all $l$. Then $p_j \sim q_{\pi(j)} \sim q'_{\pi'(\pi(j))}$, and the permutation $j \mapsto \pi'(\pi(j))$ shows that $S \sim U$.
# ```
#
# Such a relation cuts any collection into *classes*: every example lies in exactly one, and two examples are related exactly when they lie in the same one. (Let the class of $S$ be everything that is related to $S$. It holds $S$ itself. If two classes share a member, then symmetry and transitivity relate every member of one to every member of the other, so they are the same class.) We call a class a *composition*, and write $g(S)$ for the composition of $S$. In this chapter "class" always has this sense, and whether a pair is a dimer is its *label*.
#
# ```{prf:theorem} The composition kernel is a kernel
# :label: thm-composition-kernel
#
# Every Gram matrix of $K_c$ is symmetric and positive semidefinite.
# ```
#
# ```{prf:proof}
# Symmetry is part of {prf:ref}`thm-complex-equivalence`. For each composition $g$, let $J_g$ be the set of the indices $i$ whose $S_i$ has that composition. A term of the double sum {eq}`eq-quadratic-form` is $a_i a_j$ if $i$ and $j$ lie in the same $J_g$, and 0 otherwise. Collect the terms class by class:
#
# $$
# \begin{aligned}
# & \sum_{i,j} a_i a_j K_c(S_i, S_j) \\
# &= \sum_g \sum_{i \in J_g} \sum_{j \in J_g} a_i a_j \\
# &= \sum_g \Bigl( \sum_{i \in J_g} a_i \Bigr)^2 .
# \end{aligned}
# $$
#
# A sum of squares is never negative.
# ```
#
# This is the paper's proof. For our ten pairs, sympy confirms that the quadratic form is the sum of these five squares.

# %%
phi, compositions = composition_features(pairs, domains)
classes = phi.toarray().argmax(axis=1)

a = sympy.Matrix(sympy.symbols([f"a_{name}" for name in names]))
form = (a.T * sympy.Matrix(gram) * a)[0]
squares = [sum(a[i] for i in np.flatnonzero(classes == g)) ** 2 for g in range(len(compositions))]
print(*squares, sep="\n")
agree("The quadratic form and the sum of squares", form.expand(), sum(squares).expand())

# %% [markdown]
# ### A second proof, by the feature map
#
# A kernel is an inner product of feature vectors, and here we can write the vectors down. Give $\phi_c$ one coordinate for each composition $g$:
#
# $$
# \phi_c(S)_g =
# \begin{cases}
# 1 & \text{if } g(S) = g, \\
# 0 & \text{otherwise.}
# \end{cases}
# $$ (eq-composition-map)
#
# Each vector holds a single 1. The inner product $\phi_c(S)^\top \phi_c(T)$ is 1 if the two 1s are in the same place and 0 if not, so it equals $K_c(S, T)$. Stack the vectors of $m$ examples as the rows of a matrix $\Phi$. The Gram matrix is $\Phi \Phi^\top$, and with the $a_i$ in a column $a$, its quadratic form is
#
# $$
# a^\top \Phi \Phi^\top a = \lVert \Phi^\top a \rVert^2 \ge 0 .
# $$
#
# This argument used nothing about $\phi_c$, so *any function that has a feature map is a kernel*. Here the entries of $\Phi^\top a$ are the class sums of the first proof. The second proof also tells us how to compute. We need no permutations, only a name for each class: sort the domains of each member, then sort the members. That is what `composition_features` does, for complexes of any size; the module to open is `ppilib/dimers/composition.py`. A statistician would say that the composition is a categorical variable and $\phi_c$ its one-hot coding. In a table from `pair_features`, that variable is the column `composition`. It holds a *hash* of $g(S)$, a large integer computed from the names of the domains, so that a class has the same number in every table.

# %% tags=["hide-input"]
agree("Inner products and the kernel", (phi @ phi.T).toarray(), gram)
table(
    pd.DataFrame(
        {
            "Composition": [
                " with ".join(" + ".join(p) or "none" for p in g) for g in compositions
            ],
            "Pairs": [", ".join(np.array(names)[classes == g]) for g in range(len(compositions))],
            "Size": np.bincount(classes),
        }
    ),
    "tab-toy-compositions",
    caption="The compositions of the ten pairs. Each is one coordinate of the feature map.",
    index=False,
)

# %% [markdown]
# (eigenvalue-check)=
# ## The numerical check
#
# A computer cannot try every vector $a$, but it can find eigenvalues. A symmetric $m \times m$ matrix has $m$ perpendicular eigenvectors of length 1, with real eigenvalues $e_1, \dots, e_m$. If $a$ has the coordinates $a'_1, \dots, a'_m$ along these eigenvectors, the quadratic form is $\sum_l e_l\, (a'_l)^2$. That is never negative exactly when no eigenvalue is. So we need only look at the smallest.
#
# First we work out what to expect. Reorder the examples so that the members of each class are adjacent. Reordering rows and columns alike only reorders the entries of each eigenvector, so the eigenvalues are unchanged, and the Gram matrix becomes a chain of square blocks of ones ({numref}`fig-composition-blocks`). We can find all its eigenvalues by inspection.
#
# Take a class with $m_g$ members. The vector that is 1 on the class and 0 elsewhere is multiplied by $m_g$, since each row of the block adds up $m_g$ ones. Any vector that lives on the class and sums to zero is sent to zero, and there are $m_g - 1$ independent vectors of that kind. Together they make $m_g$ eigenvectors for each class and $m$ in all, so none is missing. **The eigenvalues are the class sizes, and zeros.** The rank is the number of classes.

# %%
sizes = np.bincount(classes)
exact = sympy.Matrix(gram).eigenvals()  # each eigenvalue, and how often it occurs
spectrum = sorted(Counter(exact).elements(), reverse=True)
print("Class sizes:", sorted(sizes.tolist(), reverse=True))
print("Exact eigenvalues:", spectrum)
assert exact == Counter([0] * (len(pairs) - len(sizes)) + sizes.tolist())
claim(spectrum == [4, 2, 2, 1, 1, 0, 0, 0, 0, 0], "the blocks have the sizes 4, 2, 2, 1 and 1.")
agree("Exact and in floating point", spectrum, np.linalg.eigvalsh(gram)[::-1])

# %% tags=["hide-input"]
fig, axes = plt.subplots(1, 2, figsize=(6, 3.1))
by_class = np.lexsort((classes, -sizes[classes]))
for ax, order, title in zip(
    axes, [np.arange(len(names)), by_class], ["As listed", "Sorted by class"], strict=True
):
    ax.pcolormesh(gram[np.ix_(order, order)], cmap="Blues", vmin=-0.1, vmax=1.3, ec="white")
    ax.set_xticks(np.arange(len(names)) + 0.5, np.array(names)[order], rotation=90)
    ax.set_yticks(np.arange(len(names)) + 0.5, np.array(names)[order])
    ax.set(title=title, aspect="equal", ylim=(len(names), 0))
show(
    fig,
    "fig-composition-blocks",
    caption="The Gram matrix of the ten pairs, with ones dark. Sorting reveals one block for each composition, and each block contributes its size as an eigenvalue.",
    alt="A scattered matrix, and the same matrix sorted into five diagonal blocks of sizes 4, 2, 2, 1 and 1.",
)

# %% [markdown]
# ### What a tiny negative eigenvalue means
#
# On a larger matrix, a floating-point routine will usually report some of those zeros as slightly negative. That refutes nothing. The standard routines return the exact eigenvalues of a matrix that differs from ours by rounding errors, and so each eigenvalue may be off by a modest multiple of $\varepsilon\, e_{\max}$. Here $\varepsilon \approx 2 \times 10^{-16}$ is the relative precision of a 64-bit number, and $e_{\max}$ is the eigenvalue of largest magnitude. A common allowance for an $m \times m$ matrix is
#
# $$
# \text{tolerance} = m\, \varepsilon\, e_{\max} .
# $$ (eq-eigenvalue-tolerance)
#
# An eigenvalue smaller than this in magnitude cannot be told from zero, and its sign can change from one computer to the next. The tolerance is relative: multiply a kernel by a million, and its rounding errors grow as much. We apply the test to the examples of a generated network with planted complexes.


# %%
def tolerance(eigenvalues):
    return len(eigenvalues) * np.finfo(float).eps * np.abs(eigenvalues).max()


network, complexes, planted_domains = make_complexes(seed=SEED)
examples = label_pairs(network, complexes)
large_gram = composition_kernel(examples, examples, planted_domains).toarray()
large_sizes = composition_features(examples, planted_domains)[0].sum(axis=0)

computed = np.linalg.eigvalsh(large_gram)
predicted = np.r_[np.zeros(len(examples) - len(large_sizes)), np.sort(large_sizes)]
agree("Eigenvalues and class sizes", computed, predicted, tolerance=tolerance(computed))
print(f"Smallest eigenvalue: {computed[0]:+.1e}")
print(f"Tolerance:           {tolerance(computed):+.1e}")

# %% [markdown]
# There are {eval}`f"{len(examples):,}"` pairs in {eval}`f"{len(large_sizes):,}"` classes, and every computed eigenvalue is within the tolerance of a class size or of zero. The smallest is zero in truth, and whatever the computer prints for it is rounding. {ref}`Chapter 9 <chapter-9>` repeats the check on the real pairs. Such a check can catch a bug or refute a conjecture. It cannot replace the proof, which speaks of all possible collections of complexes.

# %% tags=["hide-input"]
verdict(
    "ruan2013",
    "Theorem 1",
    theirs="the domain composition kernel is positive semidefinite",
    ours=f"proved in two ways; on {len(examples):,} pairs the eigenvalues are the class sizes and zeros",
    data="generated pairs here, and the real ones in Chapter 9",
    outcome="reproduced",
    about="algebra",
    evidence="thm-composition-kernel",
)

# %% [markdown] tags=["question"]
# **Quick question.** A Gram matrix has 1,000 rows. Its largest computed eigenvalue is $10^{9}$ and its smallest is $-10^{-6}$. What follows?
#
# 1. The function is not a kernel.
# 2. Nothing is wrong with this matrix, as far as the computer can tell.
# 3. The function is a kernel.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The tolerance is about $1000 \times 2 \times 10^{-16} \times 10^{9} = 2 \times 10^{-4}$, so this eigenvalue may well be zero.
# 2. **Yes.** The eigenvalue is well within the tolerance of about $2 \times 10^{-4}$.
# 3. **No.** One matrix can refute that claim, and never prove it: another set of examples might fail.
#
# </details>

# %% [markdown]
# ## A similarity that is not a kernel
#
# Identical domains are a lot to ask. It is tempting to relax the rule, and to call two proteins alike if they *share a domain*. Among proteins that have domains, the new relation is still reflexive and symmetric. It is not transitive: A shares a kinase domain with F, and F shares an SH3 domain with I, but A and I share nothing. Give each of the three the same partner, E.


# %%
def share_a_domain(p, q):
    return bool(set(domains[p]) & set(domains[q]))


chain = ["AE", "FE", "IE"]
loose = np.array([[matchable(S, T, share_a_domain) for T in chain] for S in chain], dtype=int)
witness = np.array([1, -1, 1])
loose_spectrum = np.linalg.eigvalsh(loose)

print(loose)
print(f"Quadratic form at {witness}: {witness @ loose @ witness}")
print(f"Smallest eigenvalue: {loose_spectrum[0]:.3f}; tolerance: {tolerance(loose_spectrum):.1e}")
claim(np.isclose(loose_spectrum[0], 1 - np.sqrt(2)), "the smallest eigenvalue is 1 − √2.")
claim(witness @ loose @ witness == -1, "the quadratic form is 3 − 4.")
claim(loose_spectrum[0] < -1e12 * tolerance(loose_spectrum), "that is far beyond rounding.")

# %% [markdown]
# With $a = (1, -1, 1)$ the diagonal contributes $3$ to the quadratic form, and the four other ones contribute $-4$. Multiplying out shows that $(1, -\sqrt{2}, 1)$ is an eigenvector, with the eigenvalue $1 - \sqrt{2} \approx -0.41$. That is more than $10^{12}$ tolerances below zero.
#
# Geometry explains the failure. If there were feature vectors, the squared distance $\lVert \phi(S) - \phi(T) \rVert^2$ between two of them would multiply out to $K(S, S) - 2K(S, T) + K(T, T)$. That is 0 from AE to FE, 0 from FE to IE, and 2 from AE to IE. No three points can be placed so. A solver that is handed such a matrix will usually return an answer without complaint, but its objective need no longer be concave, and the answer need not be a widest margin in any space.
#
# ## Kernels that give partial credit
#
# The wish behind the counterexample was reasonable, and there is a sound way to grant it. Instead of asking whether two proteins share a domain, count how many they share. This is the *Min kernel* on proteins:
#
# $$
# k(p, q) = \sum_d \min\bigl(\#_d(p), \#_d(q)\bigr) .
# $$ (eq-min-kernel)
#
# It has a feature map, with one coordinate for each domain $d$ and each $l = 1, 2, \dots$, equal to 1 if the protein has at least $l$ copies of $d$. Two proteins both have a 1 for exactly $\min(\#_d(p), \#_d(q))$ values of $l$, so the inner product is $k(p, q)$. To keep long proteins from resembling everything, we can *normalize*, dividing by $\sqrt{k(p, p)\, k(q, q)}$. That scales each feature vector to length 1, so the result is again a kernel. (A protein without domains keeps its vector of zeros.)
#
# A kernel on proteins, $k(p, q) = \phi(p)^\top \phi(q)$, can be lifted to a kernel between the pairs $S = \{p, q\}$ and $T = \{p', q'\}$. {cite:t}`benhur2005` add up the straight and the crossed matching, in the *tensor-product kernel*
#
# $$
# \begin{aligned}
# K_\otimes(S, T) = {} & k(p, p')\, k(q, q') \\
# & + k(p, q')\, k(q, p') .
# \end{aligned}
# $$ (eq-tensor-product-kernel)
#
# To find its feature map, write a product of two inner products as one double sum:
#
# $$
# \begin{aligned}
# & k(p, p')\, k(q, q') \\
# &= \sum_j \phi_j(p) \phi_j(p') \sum_l \phi_l(q) \phi_l(q') \\
# &= \sum_{j,l} \bigl[\phi_j(p) \phi_l(q)\bigr] \bigl[\phi_j(p') \phi_l(q')\bigr] .
# \end{aligned}
# $$ (eq-product-of-kernels)
#
# This is an inner product with one coordinate for each $(j, l)$, but it depends on which protein we call $p$. So give the pair $S$ the coordinates
#
# $$
# \frac{\phi_j(p) \phi_l(q) + \phi_j(q) \phi_l(p)}{\sqrt{2}} .
# $$
#
# Swapping $p$ and $q$ now changes nothing. The inner product of two such vectors multiplies out to four double sums, each with a factor of $\tfrac12$. By {eq}`eq-product-of-kernels`, two of them equal the straight term of $K_\otimes$ and two the crossed term.
#
# The *metric-learning kernel* of {cite:t}`vert2007`, which {cite:t}`ruan2018` later applied to dimers, describes a pair by the difference between its members:
#
# $$
# \begin{aligned}
# K_\Delta(S, T) = \bigl( & k(p, p') - k(p, q') \\
# & - k(q, p') + k(q, q') \bigr)^2 .
# \end{aligned}
# $$ (eq-metric-learning-kernel)
#
# Inside the square is the inner product of $\phi(p) - \phi(q)$ with $\phi(p') - \phi(q')$. Swapping $p$ and $q$ flips its sign, and the square removes that dependence on order. The square of an inner product is again an inner product, by the same step as in {eq}`eq-product-of-kernels`: the coordinate $(j, l)$ of $S$ is the product of entries $j$ and $l$ of $\phi(p) - \phi(q)$. So $K_\Delta$ is a kernel too. All three kernels of this section are in `ppilib/kernels.py`.

# %% tags=["hide-input"]
proteins = list(domains)
candidates = ["AB", "DC", "AE", "FB", "AC", "GH"]
ends = np.array([[proteins.index(p) for p in name] for name in candidates])
shared = min_kernel(proteins, domains)
tuples = [tuple(name) for name in candidates]
strict = composition_kernel(tuples, tuples, domains).toarray()

comparison = pd.DataFrame(
    {
        "Composition": strict[0],
        "Tensor product of Min": tensor_product_kernel(shared, ends, ends)[0],
        "Metric learning of Min": metric_learning_kernel(shared, ends, ends)[0],
    },
    index=pd.Index(candidates, name="AB against"),
)
claim(
    comparison.loc["FB"].tolist()[:2] == [0, comparison.loc["AB"].iloc[1]],
    "FB matches AB fully under the tensor product, and not at all by composition.",
)
table(
    comparison,
    "tab-pair-kernels",
    caption="How much AB resembles itself and five other pairs, under three kernels.",
    formats="{:.0f}",
)

# %% [markdown]
# The row for FB in {numref}`tab-pair-kernels` shows the difference in outlook. F is a kinase with an extra SH3 domain. To the tensor product, FB is as good a match for AB as AB itself, and for predicting *interactions* that is sensible: an extra domain does not stop two proteins from binding. To the composition kernel it is no match at all. The paper's argument is that an extra domain may bind a third protein, and then the complex is no dimer.
#
# The two constructions are nevertheless close relatives. Let $k(p, q)$ be 1 if $p \sim q$ and 0 otherwise, and put it into {eq}`eq-tensor-product-kernel`. The result counts the matchings that work, where $K_c$ asks only if there is one. The count is 2 for equivalent pairs whose two members are also equivalent to each other, as in AC, and it equals $K_c$ otherwise. For such pairs $K_\otimes(S, S)$ and $K_\otimes(T, T)$ are 2 as well, so normalizing turns the 2 into 1. Thus $K_c$ is the normalized tensor-product kernel of exact equivalence. What sets it apart is its strict view of proteins, more than its way of combining them.

# %%
same = np.array([[equivalent(p, q) for q in proteins] for p in proteins], dtype=float)
lifted = tensor_product_kernel(same, ends, ends)
normalized = lifted / np.sqrt(np.outer(lifted.diagonal(), lifted.diagonal()))
agree("The normalized tensor product and the composition kernel", normalized, strict)
claim(lifted.diagonal() == [1, 1, 1, 1, 2, 2], "the count is 2 for AC and GH, and 1 otherwise.")

# %% tags=["hide-input"]
verdict(
    "ruan2013",
    "Difference from the pairwise kernel",
    theirs="the kernel differs from Ben-Hur and Noble's, which allows extra domains",
    ours=f"built on exact equivalence, Ben-Hur and Noble's is {lifted.max():.0f} where the composition kernel is 1 if both members are alike, and the two agree once normalized; built on the Min kernel, it allows extra domains",
    data="a worked example",
    outcome="reproduced",
    about="algebra",
    evidence="tab-pair-kernels",
)

# %% [markdown]
# ## Adding the seven features
#
# Alone, $K_c$ can say nothing about a composition that it has never seen. The paper therefore adds it to the linear kernel of the features of {eq}`eq-seven-features`. With $z(S)$ the vector of those features and $\alpha \ge 0$ a weight of our choosing,
#
# $$
# K(S, T) = z(S)^\top z(T) + \alpha\, K_c(S, T) .
# $$ (eq-combined-kernel)
#
# This is a kernel too. The linear kernel has the feature map $z$, so its quadratic form is never negative, and we add to it $\alpha$ times that of $K_c$. Its feature map is one list followed by the other:
#
# $$
# \phi(S) = \bigl( z(S),\; \sqrt{\alpha}\, \phi_c(S) \bigr) .
# $$ (eq-combined-map)
#
# The paper's supplement tries a second combination, whose formula we could not obtain. As our own second combination we take the usual alternative, a weighted average with $0 \le \alpha \le 1$:
#
# $$
# (1 - \alpha)\, z(S)^\top z(T) + \alpha\, K_c(S, T) .
# $$ (eq-convex-kernel)
#
# It needs no method of its own: multiplying $z$ by $\sqrt{1 - \alpha}$ turns the sum into this average.
#
# We check the sum on the generated pairs. Its entries run into the thousands, so we first divide the matrix by the largest, which changes the sign of no eigenvalue.

# %%
X = pair_features(network, examples, planted_domains)
z = X.loc[:, "F1":"F7"].to_numpy()
combined = z @ z.T + 0.5 * large_gram
combined_spectrum = np.linalg.eigvalsh(combined / combined.max())
print(f"Smallest eigenvalue: {combined_spectrum[0]:+.1e}")
print(f"Tolerance:           {tolerance(combined_spectrum):+.1e}")
assert combined_spectrum[0] > -tolerance(combined_spectrum)

# %% [markdown]
# ## A cost for each label
#
# Dimers are rare among the examples, and a classifier that pays the same for every error may do best by never predicting one. The remedy is to charge $C_+$ for each unit of slack on a positive example and $C_-$ on a negative one. Let the training examples be $S_1, \dots, S_m$, with labels $y_i = \pm 1$ (in code, 1 and 0) and costs $C_{y_i}$, which means $C_+$ or $C_-$ as $y_i$ is $+1$ or $-1$. The score is $f(S) = v^\top \phi(S) + b$, where $v$ is the primer's $w$, a letter that we need for the weights of edges. We want $y_i f(S_i) \ge 1$, and the *slack* $\xi_i$ is the amount by which an example is allowed to miss that margin. The problem, called the *primal*, is
#
# $$
# \begin{aligned}
# \min_{v,\, b,\, \xi} \;\; & \tfrac12 \lVert v \rVert^2 + \sum_i C_{y_i} \xi_i \\
# \text{with } \; & y_i f(S_i) \ge 1 - \xi_i, \\
# & \xi_i \ge 0 .
# \end{aligned}
# $$ (eq-weighted-svm)
#
# We find its dual as in the primer. Take a multiplier $\lambda_i \ge 0$ for each margin and $\mu_i \ge 0$ for each slack, and subtract from the objective each multiplier times the amount by which its constraint is met. This gives the *Lagrangian*
#
# $$
# \begin{aligned}
# L = {} & \tfrac12 \lVert v \rVert^2 + \sum_i C_{y_i} \xi_i - \sum_i \mu_i \xi_i \\
# & - \sum_i \lambda_i \bigl( y_i f(S_i) - 1 + \xi_i \bigr) .
# \end{aligned}
# $$
#
# Wherever the constraints hold, we have subtracted nothing negative. So for any multipliers, the minimum of $L$ over all $v$, $b$ and $\xi$ is a lower bound on the primal objective. The *dual* problem asks for the best such bound, and for a convex problem with linear constraints, like ours, the best bound equals the optimum. To minimize $L$, write out $f(S_i) = v^\top \phi(S_i) + b$ and collect the terms in each unknown:
#
# $$
# \begin{aligned}
# L = {} & \tfrac12 \lVert v \rVert^2 - v^\top \sum_i \lambda_i y_i \phi(S_i) \\
# & - b \sum_i \lambda_i y_i + \sum_i \lambda_i \\
# & + \sum_i (C_{y_i} - \lambda_i - \mu_i)\, \xi_i .
# \end{aligned}
# $$
#
# The derivatives with respect to $v$, $b$ and $\xi_i$ vanish when
#
# $$
# \begin{gathered}
# v = \sum_i \lambda_i y_i \phi(S_i), \\
# \sum_i \lambda_i y_i = 0, \quad \lambda_i + \mu_i = C_{y_i} .
# \end{gathered}
# $$ (eq-svm-stationary)
#
# The last two conditions remove the terms in $b$ and $\xi_i$; if either failed, $L$ would have no minimum. Since $\mu_i \ge 0$, the last also caps $\lambda_i$ at $C_{y_i}$. By the first, the terms in $v$ come to $\tfrac12 \lVert v \rVert^2 - \lVert v \rVert^2$. And $\lVert v \rVert^2 = v^\top v$ is a double sum of inner products $\phi(S_i)^\top \phi(S_j)$, which are values of the kernel. What remains is
#
# $$
# \begin{aligned}
# \max_\lambda \;\; & \sum_i \lambda_i \\
# & - \tfrac12 \sum_{i,j} \lambda_i \lambda_j y_i y_j K(S_i, S_j) \\
# \text{with } \; & 0 \le \lambda_i \le C_{y_i}, \\
# & \sum_i \lambda_i y_i = 0 .
# \end{aligned}
# $$ (eq-weighted-dual)
#
# The costs have become ceilings on how hard each example can pull. And here the theorem does its work: the double sum is the quadratic form {eq}`eq-quadratic-form` with $a_i = \lambda_i y_i$. Along any straight line, the second derivative of the objective is minus such a form. So the objective is concave, and every local maximum is a global one.
#
# The best $\lambda$ gives back the classifier. At the optimum the bound is exact, so every term that we subtracted in $L$ is zero, and $v$ is that of {eq}`eq-svm-stationary`. For the offset, take an example with $0 < \lambda_i < C_{y_i}$. It has $\mu_i > 0$ and hence no slack, and $\lambda_i > 0$ and hence lies exactly on its margin. Solve $y_i f(S_i) = 1$ for $b$.
#
# ## What the kernel does to the classifier
#
# Split $v$ as {eq}`eq-combined-map` splits $\phi$. Call the part that multiplies the seven features $\beta$; by {eq}`eq-svm-stationary` it is $\sum_i \lambda_i y_i z(S_i)$. The other part has one entry for each composition $g$. By the same equation, that entry is $\sqrt{\alpha}$ times the sum of $\lambda_i y_i$ over the class. In the score of $S$, only the entry for $g(S)$ meets a nonzero feature, which is $\sqrt{\alpha}$ again. Call their product $u_g$. Then
#
# $$
# \begin{gathered}
# f(S) = \beta^\top z(S) + b + u_{g(S)}, \\
# u_g = \alpha \sum_{i \in J_g} \lambda_i y_i .
# \end{gathered}
# $$ (eq-composition-score)
#
# The model is a linear classifier with a *bonus* $u_g$ for each composition. Known dimers of that composition raise it, known non-dimers lower it, and a composition that is absent from training gets none. For $\alpha > 0$, the entry of $v$ behind $u_g$ is $u_g / \sqrt{\alpha}$, so the penalty $\tfrac12 \lVert v \rVert^2$ reads
#
# $$
# \tfrac12 \lVert \beta \rVert^2 + \frac{1}{2 \alpha} \sum_g u_g^2 .
# $$
#
# Thus $\alpha$ sets how cheap bonuses are. We can see them at work on invented pairs with two features and three compositions, of which the first favors dimers and the last does not. We fit by the textbook route, handing the Gram matrix to libsvm {cite:p}`chang2011`, the solver inside scikit-learn's `SVC`, and build the bonuses from its dual variables. Then we call the library.

# %%
ALPHA, C_POS, C_NEG = 0.5, 4, 1
rng = np.random.default_rng(SEED)
points, kind = rng.uniform(0, 4, (90, 2)), np.arange(90) % 3
true_bonus = 1.3 * (1 - kind)
y = (points @ [1, -1] + true_bonus + rng.normal(0, 0.3, 90) > 1).astype(int)
toy = pd.DataFrame({"F1": points[:, 0], "F4": points[:, 1], "composition": kind})

toy_gram = points @ points.T + ALPHA * (kind[:, None] == kind)
libsvm = SVC(kernel="precomputed", class_weight={1: C_POS, 0: C_NEG}, tol=1e-6).fit(toy_gram, y)
signed = np.zeros(len(y))  # lambda_i * y_i
signed[libsvm.support_] = libsvm.dual_coef_[0]
bonuses = ALPHA * np.bincount(kind, weights=signed)
beta = signed @ points
by_hand = points @ beta + libsvm.intercept_ + bonuses[kind]

model = CompositionSVC(ALPHA, C_POS, C_NEG).fit(toy, y)
for g in range(3):
    agree(f"Bonus of composition {g + 1}", bonuses[g], model.bonus_.get(g, 0), tolerance=0.01)
differences = np.r_[model.decision_function(toy) - by_hand, model.bonus_.to_numpy() - bonuses]
claim(abs(differences) < 1e-3, "both routes give one model.")
claim(bonuses[0] > bonuses[1] > bonuses[2], "the first composition gets the largest bonus.")


# %% tags=["hide-input"]
def draw_boundaries(alpha):
    fitted = CompositionSVC(alpha, C_POS, C_NEG).fit(toy, y)
    fig, ax = plt.subplots(figsize=(5, 4))
    across = np.array([0, 4])
    for g, (color, shape, dash) in enumerate(
        [(RED, "^", "-"), (GREEN, "s", "--"), (BLUE, "o", ":")]
    ):
        bonus = fitted.bonus_.get(g, 0.0)
        line = -(fitted.coef_["F1"] * across + fitted.intercept_ + bonus) / fitted.coef_["F4"]
        ax.plot(across, line, dash, color=color)
        ax.plot(*points[(kind == g) & (y == 1)].T, shape, color=color)
        ax.plot(*points[(kind == g) & (y == 0)].T, shape, color=color, mfc="none")
        ax.plot([], [], shape + dash, color=color, label=f"$u_{g + 1}$ = {bonus:+z.2f}")
    ax.set(xlim=(0, 4), ylim=(0, 4), xlabel="F1", ylabel="F4")
    fig.legend(loc="outside upper center", ncols=3)
    return fig


slider(
    draw_boundaries,
    [0, 0.01, 0.03, 0.1, 0.5, 2],
    "fig-composition-bonus",
    label="α",
    start=4,
    caption=r"One model and three compositions. Dimers are filled, and a pair is called a dimer if it lies below the line of its composition. At $\alpha = 0$ all share one boundary. As $\alpha$ grows the boundaries move apart, but they stay parallel. The figure starts at $\alpha = 0.5$.",
    alt="A scatter plot of dimers and other pairs, with three parallel decision boundaries at different heights.",
)

# %% [markdown]
# In {numref}`fig-composition-bonus` each composition has its own threshold, and all agree on how to weigh the features.

# %% [markdown] tags=["question"]
# **Quick question.** A test pair has a composition that no training pair has. Does $\alpha$ affect its score?
#
# 1. Yes, through $\beta$ and $b$.
# 2. Yes, through its bonus.
# 3. No, since its composition kernel with every training pair is 0.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** The pair gets no bonus, but $\beta$ and $b$ were fitted beside the bonuses of the training pairs, so they depend on $\alpha$.
# 2. **No.** Its bonus is a sum over the training pairs of its class, and there are none.
# 3. **No.** That removes the bonus, but the rest of the score changes with $\alpha$ too. The next section shows how.
#
# </details>

# %% [markdown]
# ### A class of one
#
# Real compositions are mostly rare. Suppose that training example $i$ is alone in its class, and write $C$ for its cost $C_{y_i}$. Its bonus helps no other example, so the optimizer uses it only to excuse this one. Hold $\beta$ and $b$ fixed, and let
#
# $$
# \delta = 1 - y_i \bigl( \beta^\top z(S_i) + b \bigr)
# $$
#
# be the *shortfall*, the amount by which the linear part misses the margin. If $\delta \le 0$, the example needs neither slack nor bonus, and costs nothing. Otherwise a bonus of size $u \le \delta$, with the sign of $y_i$, leaves the slack $\delta - u$, and the two together cost
#
# $$
# \frac{u^2}{2\alpha} + C\, (\delta - u) .
# $$
#
# The derivative is $u / \alpha - C$, so it pays to raise $u$ until it reaches $\alpha C$ or no slack is left: $u = \min(\delta, \alpha C)$. Putting each of these two values back in gives the example's whole cost,
#
# $$
# \ell(\delta) =
# \begin{cases}
# \delta^2 / (2\alpha), & 0 \le \delta \le \alpha C, \\
# C \delta - \alpha C^2 / 2, & \delta > \alpha C .
# \end{cases}
# $$ (eq-lone-loss)
#
# To test this, we give each of the invented pairs a composition of its own, and compare the fitted bonuses with the formula for $u$.

# %%
lonely = CompositionSVC(ALPHA, C_POS, C_NEG).fit(toy.assign(composition=np.arange(len(toy))), y)
shortfall = np.maximum(0, 1 - (2 * y - 1) * (points @ lonely.coef_ + lonely.intercept_))
formula = np.minimum(shortfall, ALPHA * np.where(y, C_POS, C_NEG))
agree("Fitted bonuses and the formula", lonely.bonus_.abs(), formula, tolerance=0.01)
claim(abs(lonely.bonus_.abs() - formula) < 1e-3, "a lone example's bonus follows the formula.")


# %% tags=["hide-input"]
def lone_loss(delta, alpha, C):
    return np.where(delta <= alpha * C, delta**2 / (2 * alpha), C * delta - alpha * C**2 / 2)


delta = np.linspace(0, 2.5, 200)
fig, axes = plt.subplots(1, 2, figsize=(6, 2.7), sharey=True)
for ax, alpha in zip(axes, [0, 2], strict=True):
    for C, color, dash, label in [
        (4, RED, "-", "dimer, $C_+ = 4$"),
        (1, BLUE, "--", "other, $C_- = 1$"),
    ]:
        ax.plot(
            delta,
            lone_loss(delta, alpha, C) if alpha else C * delta,
            dash,
            color=color,
            label=label,
        )
    ax.set(title=rf"$\alpha = {alpha}$", xlabel=r"Shortfall $\delta$", ylim=(0, 6))
axes[0].set_ylabel("Cost")
axes[1].legend()
show(
    fig,
    "fig-lone-loss",
    caption=r"The cost of a training example that is alone in its class. As $\alpha$ grows, the extra cost of missing a dimer disappears.",
    alt="Two plots of cost against shortfall. The dimer's curve is four times as steep at alpha 0, and nearly coincides with the other at alpha 2.",
)

# %% [markdown]
# The first branch of {eq}`eq-lone-loss` does not contain $C$. For examples that are alone in their class, a large $\alpha$ undoes the very weighting that $C_+$ was meant to supply ({numref}`fig-lone-loss`). The model explains each training dimer by a private bonus, the linear part becomes reluctant to call anything a dimer, and a test pair of a new composition gets no bonus to make up for it. We should therefore expect that on real data recall will fall as $\alpha$ grows, and that raising $C_+$ will do little to restore it. {ref}`Chapter 9 <chapter-9>` looks at both.
#
# ## Fitting without a Gram matrix
#
# A Gram matrix for half a million pairs would fill two terabytes. The form {eq}`eq-composition-score` lets `CompositionSVC` do without one. It uses an *interior-point method*, whose steps take time in proportion to $m$. The classifier is in `ppilib/dimers/svc.py` and the method in `interior_point.py` beside it, but nothing later depends on how the method works.
#
# :::{dropdown} The step of the interior-point method
# Collect the unknowns in $\theta = (\beta, b, u)$, and let $\psi_i = (z(S_i), 1, \phi_c(S_i))$, so that $f(S_i) = \psi_i^\top \theta$. The penalty is $\tfrac12 \theta^\top \Omega\, \theta$, where the diagonal matrix $\Omega$ has 1 for each feature, 0 for $b$ and $1/\alpha$ for each bonus. Call the amount by which a margin constraint is met its *surplus* $\zeta_i$. The Lagrangian equals the primal objective only if all that we subtracted is zero, so at the optimum the products $\lambda_i \zeta_i$ and $\mu_i \xi_i$ vanish. The method asks instead that they equal a small positive number $\tau$. With {eq}`eq-svm-stationary`, the conditions are
#
# $$
# \begin{gathered}
# \Omega\, \theta = \sum_i \lambda_i y_i \psi_i, \\
# \zeta_i = y_i \psi_i^\top \theta - 1 + \xi_i, \\
# \lambda_i \zeta_i = \tau, \quad \mu_i \xi_i = \tau ,
# \end{gathered}
# $$
#
# and $\mu_i = C_{y_i} - \lambda_i$. *Newton's method* adds a change $\Delta$ to each unknown and drops the products of two changes. Since $\Delta\mu_i = -\Delta\lambda_i$, the last two conditions become
#
# $$
# \begin{aligned}
# \zeta_i + \Delta\zeta_i &= (\tau - \zeta_i \Delta\lambda_i) / \lambda_i, \\
# \xi_i + \Delta\xi_i &= (\tau + \xi_i \Delta\lambda_i) / \mu_i .
# \end{aligned}
# $$
#
# Put these into the second condition, with $\theta + \Delta\theta$ for $\theta$, and solve for $\Delta\lambda_i$:
#
# $$
# \begin{aligned}
# \Delta\lambda_i &= D_i\, (\nu_i - y_i \psi_i^\top \Delta\theta), \\
# 1 / D_i &= \zeta_i / \lambda_i + \xi_i / \mu_i, \\
# \nu_i &= 1 - y_i \psi_i^\top \theta + \frac{\tau}{\lambda_i} - \frac{\tau}{\mu_i} .
# \end{aligned}
# $$
#
# Put that into the first condition, and use $y_i^2 = 1$. Only $\Delta\theta$ is left:
#
# $$
# \begin{aligned}
# & \Bigl( \Omega + \sum_i D_i\, \psi_i \psi_i^\top \Bigr) \Delta\theta \\
# &= \sum_i y_i (\lambda_i + D_i \nu_i)\, \psi_i - \Omega\, \theta .
# \end{aligned}
# $$ (eq-svm-newton)
#
# That is one equation for each feature and each bonus, and there may be thousands of bonuses.
# :::
#
# :::{dropdown} From thousands of equations to eight
# No example belongs to two classes, so the equation for one bonus involves no other bonus. From here on, as in the code, $z_i$ is $z(S_i)$ with the 1 appended, $\beta$ ends in $b$, and $\Omega$ has only their eight rows. Call $t_i = y_i (\lambda_i + D_i \nu_i)$ the *pull* of example $i$. Let $D_g$ be the sum of the $D_i$ over class $g$, and $\bar z_g$ the mean of its $z_i$ with those weights. The row of {eq}`eq-svm-newton` for the bonus $u_g$ reads
#
# $$
# \begin{gathered}
# (1/\alpha + D_g)\, \Delta u_g + D_g\, \bar z_g^\top \Delta\beta = B_g , \\
# B_g = \sum_{i \in J_g} t_i - u_g / \alpha .
# \end{gathered}
# $$
#
# With the *share* $h_g = 1 / (1 + \alpha D_g)$, its solution is
#
# $$
# \Delta u_g / \alpha = h_g\, (B_g - D_g\, \bar z_g^\top \Delta\beta) .
# $$
#
# The eight rows for $\beta$ read
#
# $$
# \begin{aligned}
# & \Bigl( \Omega + \sum_i D_i\, z_i z_i^\top \Bigr) \Delta\beta \\
# & + \sum_g D_g\, \bar z_g\, \Delta u_g = \sum_i t_i z_i - \Omega\, \beta .
# \end{aligned}
# $$
#
# Put in each $\Delta u_g$, and use $\alpha D_g h_g = 1 - h_g$. The matrix on the left loses $(1 - h_g) D_g\, \bar z_g \bar z_g^\top$ for each class, and the right side loses $(1 - h_g) B_g\, \bar z_g$. A computer would subtract large and nearly equal numbers here, so we cancel them first. Write $z_i = \bar z_g + \tilde z_i$, where $\tilde z_i$ is the deviation *within* the class. The $D_i \tilde z_i$ of a class add up to zero, so its sum of $D_i z_i z_i^\top$ is its sum of $D_i \tilde z_i \tilde z_i^\top$ plus $D_g\, \bar z_g \bar z_g^\top$. Its sum of $t_i z_i$ is its sum of $t_i \tilde z_i$ plus $(B_g + u_g/\alpha)\, \bar z_g$. What remains is
#
# $$
# \begin{aligned}
# & \Bigl( \Omega + \sum_i D_i\, \tilde z_i \tilde z_i^\top \\
# & \qquad + \sum_g h_g D_g\, \bar z_g \bar z_g^\top \Bigr) \Delta\beta \\
# & = \sum_i t_i\, \tilde z_i - \Omega\, \beta \\
# & \qquad + \sum_g (u_g / \alpha + h_g B_g)\, \bar z_g .
# \end{aligned}
# $$ (eq-svm-reduced)
#
# From $\Delta\beta$ we work back to $\Delta u$, $\Delta\lambda$, $\Delta\zeta$ and $\Delta\xi$. The *length* of the step is the largest fraction of these changes, at most 1, that leaves no $\lambda_i$, $\mu_i$, $\zeta_i$ or $\xi_i$ negative. We go 99% of that way, so that all stay positive.
#
# It remains to choose $\tau$. The library solves twice a step, first with $\tau = 0$. If that trial could go far, we can afford a small $\tau$, so it takes the present mean of the products $\lambda_i \zeta_i$ and $\mu_i \xi_i$ times $(1 - \text{length})^3$, and at least a thousandth of that mean. The trial also estimates the products of two changes that we dropped. So the second solution aims $\lambda_i \zeta_i$ at $\tau - \Delta\lambda_i \Delta\zeta_i$, and $\mu_i \xi_i$ at $\tau - \Delta\mu_i \Delta\xi_i$, and these *aims* replace $\tau$ in the formulas above.
#
# Four details help in reading the code. It subtracts the mean from each feature, which changes only $b$ and keeps rounding errors small. It stores `unit`, which is $u_g / \alpha$, so that $\alpha = 0$ needs no special case. Its `shortfall` is $1 - y_i f(S_i)$, bonus included. And it starts from $\lambda_i$ that lie strictly between 0 and their ceilings and have $\sum_i \lambda_i y_i = 0$; whatever rounding adds to that sum is counted in the gap below.
# :::
#
# The method knows when it is done. Any feasible value of the primal {eq}`eq-weighted-svm` lies above the optimum, and any feasible value of the dual {eq}`eq-weighted-dual` lies below it. Their difference, the *duality gap*, bounds the error of both. The library stops when the gap is $10^{-8}$ of the objective, and warns if it cannot get there. We confirm this on the generated network, using the full Gram matrix that the solver never saw.

# %%
labels = examples["label"].to_numpy()
fitted = CompositionSVC(alpha=0.5, C_pos=4, C_neg=1).fit(X, labels)

norm_squared = fitted.dual_coef_ @ combined @ fitted.dual_coef_
scores = combined @ fitted.dual_coef_ + fitted.intercept_
slack = np.maximum(0, 1 - (2 * labels - 1) * scores)
primal = norm_squared / 2 + np.where(labels, 4, 1) @ slack
dual = np.abs(fitted.dual_coef_).sum() - norm_squared / 2
agree("Primal and dual", primal, dual, tolerance=1e-4 * primal)
claim(np.isclose(primal, dual, rtol=1e-6), "the solver has closed the gap.")

# %% [markdown]
# ## Things to try
#
# - Give protein E a second cyclin domain. Two classes merge: predict the new eigenvalues before you run the cells.
# - In the check of the sum of kernels, leave out the division by `combined.max()`. The smallest computed eigenvalue grows thousands of times, and so does the tolerance.
# - Set `C_POS` to 1, and then to 20. At $\alpha = 0$ the one boundary moves a long way. Do the three at $\alpha = 2$ move as far?
#
# ## Takeaways
#
# - The composition kernel is 1 within a class of an equivalence relation and 0 between classes. Its quadratic form is a sum of squares, its feature map is a one-hot code, and its eigenvalues are the class sizes and zeros.
# - Transitivity is what makes it work. "Shares a domain" is not transitive and gives a negative eigenvalue. To give partial credit, count shared features instead.
# - Judge a negative eigenvalue against the largest one. Rounding produces tiny ones in matrices that are provably positive semidefinite.
# - Added to a linear kernel, the composition kernel gives each composition a bonus, at a price set by $\alpha$.
# - A bonus transfers only to pairs of exactly the same composition. For an example that is alone in its class, it changes the loss instead, and weakens the effect of $C_+$.

# %% [markdown]
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect

# %% [markdown] tags=["exercise", "in-page"]
# ### A name for each class
#
# *Level: basic. Time: 10 minutes.*
#
# Write `composition(members, domains)`, which returns a value that is equal for two complexes exactly when their members can be matched one to one so that partners have the same domains in the same numbers. `members` is a sequence of protein names of any length. `domains` maps a name to a list, and a name that it lacks has no domains. Do not try permutations.


# %% tags=["blank"]
def composition(members, domains):
    """Return a value that identifies the complex's class."""
    return ...


# %% tags=["check", "raises-exception"]
held = {"P": ["x", "y"], "Q": ["y", "x"], "R": ["x"], "S": ["x", "x"], "T": ["y"], "U": ["x"]}


def same(first, second):
    """Compare two complexes by your function, or pass on a missing answer."""
    one, other = composition(first, held), composition(second, held)
    return one if one is ... or one is None else one == other


expect(same("PR", "PS"), False, "R and S differ: count the copies.")
expect(same("PR", "RQ"), True, "Neither order should matter.")
expect(same("PZ", "RT"), False, "Do not pool the members' domains.")
expect(same("RUT", "RT"), False, "Equivalent members count twice.")


# %% tags=["mistake"]
# A tempting wrong answer.
# Sets forget how many copies of a domain a protein has.
def composition(members, domains):
    return sorted(sorted(set(domains.get(p, []))) for p in members)


# %% [markdown] tags=["solution"]
# Sorting turns a multiset into a sequence that does not depend on the order of its elements. We need it twice, for the domains within each protein and for the proteins within the complex. Tuples can also serve as the keys of a dictionary.


# %% tags=["solution"]
def composition(members, domains):
    return tuple(sorted(tuple(sorted(domains.get(p, []))) for p in members))


print(composition("PR", {"P": ["y", "x"], "R": ["x"]}))

# %% tags=["hidden"]
known = {"A": ["u", "v", "u"], "B": ["u", "u", "v"], "C": ["u", "v"], "D": []}
keys = [composition(members, known) for members in ("ACD", "ZCB", "CCD", "AC", "AAC", "BAC")]
expect(
    [key == keys[0] for key in keys],
    [True, True, False, False, False, False],
    "A protein without domains is still a member.",
)
expect(
    [key == keys[4] for key in keys],
    [False, False, False, False, True, True],
    "Equivalent members can stand in for each other.",
)

# %% [markdown] tags=["exercise"]
# ### Transitivity is necessary
#
# *Level: intermediate. Time: 15 minutes.*
#
# Let $K$ be a symmetric function with values 0 and 1, and with $K(S, S) = 1$ for every $S$. It is a *kernel* if $\sum_{i,j} a_i a_j K(S_i, S_j) \ge 0$ for all examples $S_i$ and real numbers $a_i$. Prove that if $K$ is a kernel, then the relation $K(S, T) = 1$ is transitive. Is "the two proteins differ by at most one domain" a kernel?

# %% [markdown] tags=["solution"]
# Suppose that $K(S, T) = K(T, U) = 1$ and $K(S, U) = 0$. With coefficients $(1, -1, 1)$ on $S$, $T$ and $U$, the quadratic form is $3 - 2 - 2 + 0 = -1$, so $K$ is not a kernel. Together with the chapter's theorem, whose proof used nothing but the classes, this shows that such a function is a kernel exactly when it comes from an equivalence relation.
#
# Proteins with one, two and three copies of a domain break transitivity, so the proposed similarity is not a kernel. The same fate awaits most similarities that are made by putting a threshold on a distance.

# %% [markdown] tags=["exercise", "in-page"]
# ### Rounding error or counterexample?
#
# *Level: basic. Time: 10 minutes.*
#
# Write `is_semidefinite(gram)` for a symmetric matrix, which is *positive semidefinite* if it has no negative eigenvalue. It should allow for rounding by {eq}`eq-eigenvalue-tolerance`, where $m$ is the number of rows, $\varepsilon$ is `np.finfo(float).eps` and $e_{\max}$ is the largest magnitude of an eigenvalue. Its answer should not change when the matrix is multiplied by a positive number.


# %% tags=["blank"]
def is_semidefinite(gram):
    """Return True if no eigenvalue is more negative than rounding can explain."""
    return ...


# %% tags=["check", "raises-exception"]
vectors = np.random.default_rng(0).normal(size=(60, 3))
not_transitive = np.array([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]])
for scale in (1, 1e-12, 1e12):
    hint = f"Wrong for a matrix multiplied by {scale:g}. Is your tolerance relative?"
    expect(is_semidefinite(scale * not_transitive), False, hint)
    expect(is_semidefinite(scale * vectors @ vectors.T), True, hint)
expect(is_semidefinite(np.diag([1, -1e-11])), False, "This is small, but far beyond rounding.")


# %% tags=["mistake"]
# A tempting wrong answer.
# A fixed allowance is too strict for large entries and too lenient for small ones.
def is_semidefinite(gram):
    return np.linalg.eigvalsh(gram).min() >= -1e-8


# %% [markdown] tags=["solution"]
# Both the smallest eigenvalue and the tolerance are proportional to the matrix, so their comparison does not depend on its units.


# %% tags=["solution"]
def is_semidefinite(gram):
    eigenvalues = np.linalg.eigvalsh(gram)
    return eigenvalues.min() >= -len(gram) * np.finfo(float).eps * np.abs(eigenvalues).max()


print(is_semidefinite(np.ones((50, 50))), is_semidefinite(np.diag([1, -1e-11])))

# %% tags=["hidden"]
rows = np.random.default_rng(1).normal(size=(40, 2))
expect(is_semidefinite(1e9 * rows @ rows.T), True, "Rounding grows with the matrix.")
expect(
    is_semidefinite(1e-20 * np.array([[1.0, 2], [2, 1]])), False, "Small is not the same as zero."
)
expect(is_semidefinite(np.diag([5, -1e-17])), True, "This is within the tolerance.")
expect(is_semidefinite(-np.eye(4)), False, "Every eigenvalue is negative.")

# %% [markdown] tags=["exercise", "in-page"]
# ### The quadratic form without the matrix
#
# *Level: intermediate. Time: 15 minutes.*
#
# Fitting a support vector machine needs the sum of $a_i a_j K(S_i, S_j)$ over all examples $i$ and $j$, for the kernel of {eq}`eq-combined-kernel`. There $z(S)$ is a vector of features, $\alpha$ is a number, and $K_c$ is 1 for two examples of the same class and 0 otherwise. Compute the sum without forming a matrix of examples by examples. The rows of `z` are the feature vectors, and `classes` numbers each example's class from 0. `np.bincount` takes weights.


# %% tags=["blank"]
def quadratic_form(a, z, classes, alpha):
    """Return the sum over i and j of a[i] * a[j] * K(i, j)."""
    return ...


# %% tags=["check", "raises-exception"]
features = np.array([[1.0, 0], [2, 1], [0, 3], [1, 1]])
coefficients, numbers = np.array([2.0, -1, 1, -2]), np.array([0, 1, 0, 2])
expect(quadratic_form(coefficients, features, numbers, 0), 4, "Check the linear part first.")
expect(
    quadratic_form(coefficients, features, numbers, 0.5),
    11,
    "Two different examples of one class also contribute.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# Squaring before adding treats every example as a class of its own.
def quadratic_form(a, z, classes, alpha):
    return np.sum((a @ z) ** 2) + alpha * np.bincount(classes, weights=a**2).sum()


# %% [markdown] tags=["solution"]
# The form is the squared length of $\sum_i a_i \phi(S_i)$. The first part of that vector is $\sum_i a_i z(S_i)$, and the rest holds the class sums times $\sqrt{\alpha}$. The proof of the theorem is thus an algorithm that runs in linear time.


# %% tags=["solution"]
def quadratic_form(a, z, classes, alpha):
    return np.sum((a @ z) ** 2) + alpha * np.sum(np.bincount(classes, weights=a) ** 2)


print(quadratic_form(np.array([1.0, 2]), np.array([[1.0], [3]]), np.array([0, 0]), 0.5))

# %% tags=["hidden"]
draws = np.random.default_rng(1)
a, z, classes = draws.normal(size=9), draws.normal(size=(9, 3)), draws.integers(4, size=9)
whole = z @ z.T + 1.7 * (classes[:, None] == classes)
expect(quadratic_form(a, z, classes, 1.7), a @ whole @ a, "Compare with the whole matrix.")

# %% [markdown] tags=["exercise", "in-page"]
# ### Two combinations, one family
#
# *Level: advanced. Time: 25 minutes.*
#
# For $\alpha < 1$, a machine with the weighted average {eq}`eq-convex-kernel` gives exactly the same scores as one with the sum {eq}`eq-combined-kernel` and other settings. Find those settings. Start by asking what happens to the dual problem {eq}`eq-weighted-dual` when the kernel is multiplied by a constant.
#
# In these equations $z$ is a vector of features and $K_c$ a kernel. Example $S_i$ has the label $y_i = \pm 1$, the dual variable $\lambda_i$ and the cost $C_{y_i}$, which is `C_pos` for a positive and `C_neg` for a negative. The score of $S$ is $\sum_i \lambda_i y_i K(S_i, S)$ plus an offset.


# %% tags=["blank"]
def as_sum(alpha, C_pos, C_neg):
    """Return (alpha, C_pos, C_neg) for the sum, given those of the weighted average."""
    return ...


# %% tags=["check", "raises-exception"]
expect(as_sum(0.5, 4, 1), (1, 2, 0.5), "The ratio of the two kernels is not all that has changed.")
expect(as_sum(0.2, 5, 2), (0.25, 4, 1.6), "Write the average as a constant times a sum.")


# %% tags=["mistake"]
# A tempting wrong answer.
# This gives the two kernels the right ratio, but forgets their overall scale.
def as_sum(alpha, C_pos, C_neg):
    return alpha / (1 - alpha), C_pos, C_neg


# %% [markdown] tags=["solution"]
# The weighted average is $(1 - \alpha) K$, where $K$ is the sum with weight $\alpha / (1 - \alpha)$. In its dual, substitute $\lambda_i' = (1 - \alpha) \lambda_i$. The objective becomes $1/(1 - \alpha)$ times the objective for $K$, and the ceilings become $(1 - \alpha)\, C_{y_i}$. The scores agree too, since $\lambda_i (1 - \alpha) K = \lambda_i' K$. So the weighted average offers no new classifier below $\alpha = 1$. It only takes another path through the same settings.


# %% tags=["solution"]
def as_sum(alpha, C_pos, C_neg):
    factor = 1 - alpha
    return alpha / factor, factor * C_pos, factor * C_neg


print(as_sum(0.5, 4, 1))

# %% tags=["hidden"]
expect(as_sum(0.75, 8, 2), (3, 2, 0.5), "Write the average as a constant times a sum.")
expect(as_sum(0, 3, 7), (0, 3, 7), "At alpha = 0 the two kernels are the same.")

# %% [markdown]
# ## Further reading
#
# The theorem and its first proof are in the Methods of {cite:t}`ruan2013`. {cite:t}`benhur2005` and {cite:t}`vert2007` introduce the two kernels on pairs, and {cite:t}`ruan2018` try both on dimers. {cite:t}`chang2011` describe libsvm, which solves the same dual two variables at a time.

# %% [markdown]
# ## References
