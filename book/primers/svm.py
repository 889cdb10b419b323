# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (primer-svm)=
# # Support vector machines and kernels
#
# All three papers use a support vector machine (SVM). This primer gives what the chapters assume about it: the margin, the dual problem, and the reason why a kernel can stand in for a list of features. You need vectors, inner products and Lagrange multipliers.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_circles
from sklearn.svm import SVC

from ppilib.plots import BLUE, RED, agree, claim, show, use_style

use_style()

# %% [markdown]
# ## The widest margin
#
# We have $m$ training examples. Example $i$ is a vector of features $\phi_i$ with a label $y_i$, which is $+1$ or $-1$. (The library writes the labels as 1 and 0.) A linear classifier scores an example $\phi$ by
#
# $$
# f(\phi) = w^\top \phi + b
# $$ (eq-primer-score)
#
# and calls it positive when $f > 0$. The weight vector $w$ is perpendicular to the boundary $f = 0$, and the offset $b$ shifts it. The product $y_i f(\phi_i)$ is positive exactly when example $i$ is on its correct side.
#
# Many boundaries may separate the two classes. The SVM takes the one with the widest empty strip around it. Multiplying $w$ and $b$ by a positive constant leaves the boundary where it is, so we are free to ask that $y_i f(\phi_i) \ge 1$ for every example. The strip then lies between $f = -1$ and $f = +1$. A step of unit length along $w$ raises $f$ by $\lVert w \rVert$, so the strip is $2 / \lVert w \rVert$ wide, and the widest *margin* has the smallest $\lVert w \rVert$.
#
# Real classes overlap. We therefore let example $i$ fall short of the margin by a *slack* $\xi_i \ge 0$, at a price of $C$ for each unit:
#
# $$
# \begin{aligned}
# &\min_{w,\, b,\, \xi} \; \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i \\
# &\text{with } y_i f(\phi_i) \ge 1 - \xi_i, \quad \xi_i \ge 0 .
# \end{aligned}
# $$ (eq-primer-primal)
#
# The cheapest slack is $\xi_i = \max(0,\, 1 - y_i f(\phi_i))$, the *hinge loss*. A small $C$ tolerates errors for the sake of a wide margin, and a large $C$ does the opposite ({numref}`fig-primer-margin`). This *cost* $C$ has nothing to do with the count of neighbors that Part I calls $C$.

# %% tags=["hide-input"]
SEED = 0


def draw(ax, model, points, labels, title):
    """The examples, the boundary, the margin and the support vectors."""
    axis = np.linspace(-3, 3, 121)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1)
    scores = model.decision_function(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    ax.contour(axis, axis, scores, [-1, 0, 1], colors="k", linewidths=1, linestyles=[":", "-", ":"])
    ax.scatter(*points[labels == 1].T, color=RED, marker="^", s=22)
    ax.scatter(*points[labels == -1].T, color=BLUE, s=22)
    ax.scatter(*model.support_vectors_.T, s=90, facecolor="none", edgecolor="0.4", linewidth=0.7)
    ax.set(title=title, xlabel="First feature", ylabel="Second feature", aspect="equal")


y = np.repeat([1, -1], 15)
points = 0.75 * np.random.default_rng(SEED + 1).normal(size=(30, 2)) + 0.9 * y[:, None]
models = {C: SVC(kernel="linear", C=C, tol=1e-8).fit(points, y) for C in (0.1, 10)}
widths = [2 / np.linalg.norm(model.coef_) for model in models.values()]
claim(widths[0] > widths[1], "a small C gives the wider margin.")

fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3))
for ax, (C, model) in zip(axes, models.items(), strict=True):
    draw(ax, model, points, y, f"$C = {C}$")
show(
    fig,
    "fig-primer-margin",
    caption="Two linear SVMs on the same positives (triangles) and negatives (dots). The solid line is $f = 0$, the dotted lines are $f = \\pm 1$, and the support vectors are ringed.",
    alt="Two scatter plots with a dividing line. The margin is wide for small C and narrow for large C.",
)

# %% [markdown] tags=["question"]
# **Quick question.** You add a training example that lies on its correct side, well beyond the margin, and fit again. What happens to the boundary?
#
# 1. It moves toward the new example.
# 2. It moves away from the new example.
# 3. Nothing.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Nothing in the objective rewards being near an example.
# 2. **No.** It would under a loss that never reaches zero, such as the logistic loss. The hinge loss is zero beyond the margin.
# 3. **Yes.** The old solution meets the new constraint with no slack, so it is still the best.
#
# </details>

# %% [markdown]
# ## The dual problem
#
# Give each margin constraint a multiplier $\lambda_i \ge 0$, and each constraint $\xi_i \ge 0$ a multiplier $\mu_i \ge 0$. The Lagrangian is
#
# $$
# \begin{aligned}
# L = {} & \tfrac12 \lVert w \rVert^2 + \sum_i (C - \mu_i)\, \xi_i \\
# & - \sum_i \lambda_i \bigl( y_i (w^\top \phi_i + b) - 1 + \xi_i \bigr).
# \end{aligned}
# $$
#
# Its derivatives with respect to $w$, $b$ and $\xi_i$ vanish when
#
# $$
# \begin{gathered}
# w = \sum_i \lambda_i y_i \phi_i, \qquad \sum_i \lambda_i y_i = 0, \\
# \lambda_i + \mu_i = C .
# \end{gathered}
# $$ (eq-primer-stationary)
#
# Put these back into $L$. The second condition removes $b$. The third removes every $\xi_i$ and, since $\mu_i \ge 0$, caps $\lambda_i$ at $C$. By the first, $\sum_i \lambda_i y_i \, w^\top \phi_i = \lVert w \rVert^2$, so the two terms in $w$ add up to $-\tfrac12 \lVert w \rVert^2$. What remains is the *dual problem*:
#
# $$
# \begin{aligned}
# &\max_\lambda \; \sum_i \lambda_i \\
# &\qquad - \tfrac12 \sum_{i,j} \lambda_i \lambda_j y_i y_j \, \phi_i^\top \phi_j \\
# &\text{with } 0 \le \lambda_i \le C, \quad \sum_i \lambda_i y_i = 0 .
# \end{aligned}
# $$ (eq-primer-dual)
#
# The original problem is convex with linear constraints, so both have the same optimal value. At the optimum, a multiplier can be positive only if its constraint holds with equality. An example beyond the margin thus has $\lambda_i = 0$ and no influence at all; one that falls short has $\xi_i > 0$, hence $\mu_i = 0$ and $\lambda_i = C$; and one with $0 < \lambda_i < C$ lies exactly on the margin, which fixes $b$. The examples with $\lambda_i > 0$ are the *support vectors*. We check all this on the left panel of {numref}`fig-primer-margin`, with the LIBSVM solver {cite:p}`chang2011` that scikit-learn wraps.

# %%
C, model = 0.1, models[0.1]
multipliers = np.zeros(len(y))
multipliers[model.support_] = np.abs(model.dual_coef_[0])

w = (multipliers * y) @ points
margins = y * (points @ w + model.intercept_[0])
primal = w @ w / 2 + C * np.maximum(0, 1 - margins).sum()
dual = multipliers.sum() - w @ w / 2

agree("The primal and the dual objective", primal, dual, tolerance=1e-5 * dual)
beyond, short = margins > 1.001, margins < 0.999
expected = np.where(short, C, np.where(beyond, 0, multipliers))
agree("Multipliers, against 0 beyond the margin and C short of it", multipliers, expected)

# %% [markdown]
# The two objectives meet, and {eval}`len(model.support_)` of the {eval}`len(y)` examples are support vectors.
#
# ## Kernels
#
# The features enter {eq}`eq-primer-dual` only through inner products. The same is true of the score, once {eq}`eq-primer-stationary` is put into {eq}`eq-primer-score`. Let $u$ and $v$ be examples of any kind, such as proteins or pairs of proteins, let $\phi(u)$ be a *feature map*, and write $K(u, v) = \phi(u)^\top \phi(v)$. Then
#
# $$
# f(u) = \sum_i \lambda_i y_i K(u_i, u) + b .
# $$ (eq-primer-kernel-score)
#
# The function $K$ is a *kernel*. If we can compute it directly we never need $\phi$, which may be very long or even infinite. Think of $K$ as a similarity: a new example collects votes from the support vectors that it resembles.
#
# Not every similarity is a kernel. For examples $u_1, \dots, u_m$, the matrix with entries $K(u_i, u_j)$ is the *Gram matrix*. If $K$ is an inner product, the matrix is symmetric, and for any numbers $c_i$
#
# $$
# \begin{aligned}
# &\sum_{i,j} c_i c_j K(u_i, u_j) \\
# &\quad = \Bigl\lVert \sum_i c_i\, \phi(u_i) \Bigr\rVert^2 \ge 0 .
# \end{aligned}
# $$ (eq-primer-psd)
#
# A symmetric matrix with this property is *positive semidefinite*; equivalently, none of its eigenvalues is negative. The converse holds too. A positive semidefinite matrix can be written $V \Lambda V^\top$, with its eigenvalues in the diagonal matrix $\Lambda$, and the rows of $V \Lambda^{1/2}$ are feature vectors that produce it. Such a matrix also makes the objective of {eq}`eq-primer-dual` concave, so that a solver cannot get stuck at a false optimum.
#
# Three rules build new kernels from kernels $K_1$ and $K_2$.
#
# | New kernel | Its features |
# | :-- | :-- |
# | $c K_1$, for $c \ge 0$ | those of $K_1$, times $\sqrt{c}$ |
# | $K_1 + K_2$ | those of $K_1$, followed by those of $K_2$ |
# | $K_1 K_2$ | every product of a feature of $K_1$ with one of $K_2$ |
#
# The *Gaussian* or *radial basis function* (RBF) kernel on vectors, $K(u, v) = e^{-\gamma \lVert u - v \rVert^2}$, follows from them. It equals $e^{-\gamma \lVert u \rVert^2} e^{-\gamma \lVert v \rVert^2} e^{2 \gamma u^\top v}$. The first two factors only rescale each example's features, and the power series of the third is a sum of powers of the linear kernel $u^\top v$, with positive coefficients. A large $\gamma > 0$ makes only close examples similar. The boundary is flat in the space of features and curved in the space of examples ({numref}`fig-primer-rbf`).

# %% tags=["hide-input"]
rings, inner = make_circles(70, noise=0.1, factor=0.35, random_state=SEED)
rings, ring_labels = 2.2 * rings, 2 * inner - 1
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3))
support = []
for ax, gamma in zip(axes, (0.3, 8), strict=True):
    curved = SVC(gamma=gamma, C=10).fit(rings, ring_labels)
    claim(curved.score(rings, ring_labels) == 1, "an RBF kernel separates the two classes.")
    support.append(len(curved.support_))
    draw(ax, curved, rings, ring_labels, rf"$\gamma = {gamma}$")
claim(support[0] < len(rings) / 2 < support[1], "a large γ makes most examples support vectors.")
show(
    fig,
    "fig-primer-rbf",
    caption="An RBF kernel separates classes that no line can. With a large $\\gamma$ most examples become support vectors, and the model is close to a lookup table. Lines and marks are as in the previous figure.",
    alt="A cluster of positives inside a ring of negatives. The boundary is a smooth circle for small gamma and hugs the positives for large gamma.",
)

# %% [markdown] tags=["question"]
# **Quick question.** $K_1$ and $K_2$ are kernels. Which of these need not be one?
#
# 1. $K_1 + 2 K_2$
# 2. $K_1 - K_2$
# 3. $K_1^2$
#
# <details><summary>Answers</summary>
#
# 1. **No.** Scaling by a positive number and adding both keep a kernel.
# 2. **Yes.** With $K_2 = 2 K_1$ it is $-K_1$, which gives an example a negative inner product with itself.
# 3. **No.** It is the product of two kernels, and so a kernel.
#
# </details>

# %% [markdown]
# ## Three cautions
#
# - **A score is not a probability.** It ranks examples, and its sign classifies them.
# - **Scale matters.** A feature in large units dominates every inner product and distance. It is usual to *standardize* each feature to mean 0 and variance 1, using the training data alone.
# - **A rare class is cheap to ignore.** If positives are few, calling everything negative costs little slack. {ref}`Chapter 8 <chapter-8>` gives each class a price of its own.
#
# ## References
