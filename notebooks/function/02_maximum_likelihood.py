# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-2)=
# # The maximum-likelihood equations
#
# A protein with three active neighbors out of four is more likely to be active than one with none out of four. How much more likely? In {ref}`Chapter 1 <chapter-1>` we saw that the observed frequencies are too noisy to answer that cell by cell. {cite:t}`best2004` describe all cells with three parameters, and choose them by maximum likelihood. Their derivation takes a page and ends in three equations with a simple meaning: the model must reproduce three totals of the data.
#
# We go through that derivation step by step. Then we ask what the paper leaves open: whether the equations have a solution, whether they have only one, and how best to find it.
#
# **You need** the counts $C$ and $N$ of {ref}`Chapter 1 <chapter-1>`, partial derivatives, and a little linear algebra. The chapter uses no downloaded data.
#
# **You will be able to**
#
# - turn a potential into a probability, and derive the moment equations from it;
# - prove that the problem is convex, and recognize it as logistic regression;
# - solve it by Newton's method, and say why that beats conjugate gradients here;
# - extend the potential to a polynomial;
# - recognize separation, for which no solution exists.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ppilib import Network
from ppilib.datasets import make_function_network
from ppilib.function import LogisticPotential, neighbor_counts
from ppilib.function.logistic import maximum_likelihood
from ppilib.plots import (
    BLUE,
    GRAY,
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
# ## From a potential to a probability
#
# Fix one term. A protein's label $x$ is 1 if it has the term and 0 if not. It has $C$ known neighbors, of which $N$ have the term. We want a formula for $p(x \mid C, N)$.
#
# Probabilities are awkward to model directly, because they must be positive and add up to 1. Statistical physics has a device that takes care of both. Give each outcome a *potential* $U(x; C, N)$, which may be any real number, and set
#
# $$
# \begin{aligned}
# p(x \mid C, N) &= \frac{e^{-U(x; C, N)}}{Z(C, N)}, \\
# Z(C, N) &= \sum_{y = 0, 1} e^{-U(y; C, N)} .
# \end{aligned}
# $$ (eq-potential-probability)
#
# The exponential makes each probability positive, and dividing by the *partition sum* $Z$ makes them add up to 1. The letter $y$ merely runs over the two possible labels. Think of $U$ as a cost: the lower an outcome's potential, the likelier it is.
#
# So far we have assumed nothing, since any positive probabilities can be written in this way with $U = -\ln p$. Adding the same amount to both potentials cancels between the numerator and $Z$, so we may also set the potential of $x = 0$ to zero. The assumption comes now. We let the potential of $x = 1$ be linear in the counts:
#
# $$
# \begin{aligned}
# &U(x; C, N) \\
# &\quad = (\alpha_0 + \alpha_1 C + \alpha_2 N)\, x .
# \end{aligned}
# $$ (eq-potential)
#
# It will save ink to collect the parameters in $\alpha = (\alpha_0, \alpha_1, \alpha_2)^\top$ and the *features* in $\phi = (1, C, N)^\top$, and to write $u = \alpha^\top \phi$ for the bracket. Then $U = u x$ and $Z = 1 + e^{-u}$. Angle brackets denote an average under the model. The average of a label that is 0 or 1 is the probability that it is 1:
#
# $$
# \begin{aligned}
# \langle x \rangle &= p(1 \mid C, N) \\
# &= \frac{e^{-u}}{1 + e^{-u}} = \sigma(-u) ,
# \end{aligned}
# $$ (eq-mean-label)
#
# where $\sigma(t) = 1 / (1 + e^{-t})$ is the *logistic function*. The *odds* $p(1 \mid C, N) / p(0 \mid C, N)$ are $e^{-u}$, so the log-odds are $-u$. Mind the minus sign, which we keep from the paper: **a negative parameter makes the term more likely.**
#
# Each parameter has a plain meaning. A protein with no known neighbors has odds $e^{-\alpha_0}$. One more inactive neighbor raises $C$ alone, and multiplies the odds by $e^{-\alpha_1}$. One more active neighbor raises both $C$ and $N$, and multiplies them by $e^{-(\alpha_1 + \alpha_2)}$. For a rare, locally enriched term we expect $\alpha_0 > 0$, $\alpha_1 > 0$ and $\alpha_2 < -\alpha_1$. (To a protein with no path to any known one, the library gives the term's frequency instead.)

# %% [markdown] tags=["question"]
# **Quick question.** You add 5 to the potential of both labels. What happens to the probability that the protein is active?
#
# 1. It falls, because a potential is a cost.
# 2. It stays the same.
# 3. It depends on $C$ and $N$.
#
# <details><summary>Answers</summary>
#
# 1. **No.** The other label's cost rose by as much, and only the difference counts.
# 2. **Yes.** The numerator and $Z$ both gain the factor $e^{-5}$, which cancels.
# 3. **No.** The factor cancels in every neighborhood.
#
# </details>

# %% [markdown]
# ## The likelihood
#
# The training data are $n$ known proteins, each with its label $x_i$ and its counts $C_i$ and $N_i$. We will write $\phi_i$, $u_i$, $Z_i$ and $\langle x \rangle_i$ for the quantities above in the neighborhood of protein $i$. The paper treats the proteins as independent examples, so that the probability of all their labels is
#
# $$
# p(\text{labels}) = \prod_{i=1}^n p(x_i \mid C_i, N_i) .
# $$ (eq-likelihood)
#
# They are not really independent. The label of one protein is part of its neighbors' counts, and so appears on both sides of the conditioning bars. {ref}`Chapter 4 <chapter-4>` shows that this product is a respectable stand-in for a true joint probability, known as a *pseudo-likelihood*. Here we take it as given.
#
# *Maximum likelihood* chooses the $\alpha$ that makes this *likelihood* largest. The logarithm is increasing and turns products into sums, so we may as well minimize the *loss* $L = -\ln p(\text{labels})$. By {eq}`eq-potential-probability`, minus the logarithm of each factor is $U + \ln Z$, and so
#
# $$
# L = \sum_i \bigl[ U(x_i; C_i, N_i) + \ln Z_i \bigr] .
# $$ (eq-loss)
#
# The two parts pull against each other. The first rewards a low potential for the labels that we saw. The second stops us from lowering all potentials at once, for that would make $Z_i$ large.
#
# ## The moment equations
#
# At a minimum, the derivative of $L$ by each parameter $\alpha_k$ is zero. We work it out for any potential, linear or not, and abbreviate $U(y; C_i, N_i)$ to $U_i(y)$. The only part that takes effort is $\ln Z_i$:
#
# $$
# \begin{aligned}
# \frac{\partial \ln Z_i}{\partial \alpha_k}
# &= \frac{1}{Z_i} \sum_y \frac{\partial}{\partial \alpha_k} e^{-U_i(y)} \\
# &= -\sum_y \frac{e^{-U_i(y)}}{Z_i} \, \frac{\partial U_i(y)}{\partial \alpha_k} \\
# &= -\Bigl\langle \frac{\partial U}{\partial \alpha_k} \Bigr\rangle_i .
# \end{aligned}
# $$ (eq-log-partition-derivative)
#
# The first line is the derivative of a logarithm, and the second that of an exponential. In the third we recognize $e^{-U_i(y)} / Z_i$ as the model's probability of $y$, which makes the sum an average. Putting this into {eq}`eq-loss` gives
#
# $$
# \begin{aligned}
# \frac{\partial L}{\partial \alpha_k} = {} & \sum_i \frac{\partial U_i(x_i)}{\partial \alpha_k} \\
# & - \sum_i \Bigl\langle \frac{\partial U}{\partial \alpha_k} \Bigr\rangle_i .
# \end{aligned}
# $$ (eq-general-gradient)
#
# The gradient is *what we observed minus what the model expects*. For the linear potential {eq}`eq-potential`, the derivatives of $U$ by $\alpha_0$, $\alpha_1$ and $\alpha_2$ are $x$, $Cx$ and $Nx$. The counts are fixed within one neighborhood and come out of the average, which leaves
#
# $$
# \nabla L = \sum_i \bigl( x_i - \langle x \rangle_i \bigr)\, \phi_i .
# $$ (eq-gradient)
#
# Setting its three components to zero gives the *moment equations*:
#
# $$
# \begin{aligned}
# \sum_i \langle x \rangle_i &= \sum_i x_i , \\
# \sum_i C_i \langle x \rangle_i &= \sum_i C_i x_i , \\
# \sum_i N_i \langle x \rangle_i &= \sum_i N_i x_i .
# \end{aligned}
# $$ (eq-moments)
#
# The right-hand sides are facts about the data: the number of active proteins, the total number of their known neighbors, and the total number of their active neighbors. (The last is twice the number of edges between two active proteins.) The left-hand sides are what the model expects those totals to be. The best parameters are those for which the model gets all three right.
#
# We let sympy repeat the algebra. It starts from the definitions alone, and differentiates one protein's share of the loss.

# %%
a0, a1, a2, C, N, x = sp.symbols("alpha_0 alpha_1 alpha_2 C N x", real=True)
parameters, phi = sp.Matrix([a0, a1, a2]), sp.Matrix([1, C, N])


def loss_and_mean(U):
    """Return one protein's loss, and the model's mean label, for a potential in the symbol x."""
    Z = sp.exp(-U.subs(x, 0)) + sp.exp(-U.subs(x, 1))
    return U + sp.log(Z), sp.exp(-U.subs(x, 1)) / Z


L, mean = loss_and_mean(parameters.dot(phi) * x)
agree("The linear gradient", sp.Matrix([L]).jacobian(parameters).T, (x - mean) * phi)

# The general form of the gradient, with two arbitrary functions as the potentials of 0 and 1.
U0, U1 = sp.Function("U_0")(a0), sp.Function("U_1")(a0)
U = (1 - x) * U0 + x * U1
general, p_active = loss_and_mean(U)
expected = (1 - p_active) * U0.diff(a0) + p_active * U1.diff(a0)
agree("The general gradient", general.diff(a0), U.diff(a0) - expected)

# %% [markdown]
# The paper calls the likelihood $P$, a letter that we keep for its other use in {ref}`Chapter 4 <chapter-4>`. It writes the left-hand side of {eq}`eq-general-gradient` as a derivative of the likelihood, and later speaks of minimizing the likelihood. Both times a logarithm is missing (see {ref}`the errata <errata>`).

# %% [markdown] tags=["question"]
# **Quick question.** In a fitted model, the probabilities of 200 training proteins add up to 30. How many of these proteins are active?
#
# 1. Exactly 30.
# 2. About 30, if the model is good.
# 3. As many as have a probability above one half.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** That is the first moment equation. It holds even if the model is a poor one.
# 2. **No.** It is exact, and says nothing about the quality of the model.
# 3. **No.** Every probability may be below one half. The fit matches the sum, not the count of likely proteins.
#
# </details>

# %% [markdown]
# (sec-closed-form)=
# ### A case that we can solve by hand
#
# Suppose that we ignore the network and fix $\alpha_1 = \alpha_2 = 0$. Only the first moment equation remains, and every protein has the same mean $\sigma(-\alpha_0)$. With $\bar x = \frac1n \sum_i x_i$ the share of active proteins, the equation says $\sigma(-\alpha_0) = \bar x$. If some but not all proteins are active, the odds are then $e^{-\alpha_0} = \bar x / (1 - \bar x)$, and
#
# $$
# \alpha_0 = \ln \frac{1 - \bar x}{\bar x} .
# $$ (eq-closed-form)
#
# The paper prints $\bar x / (1 - \bar x)$ as the solution. That is $e^{-\alpha_0}$ and not $\alpha_0$, as a quick test shows: if half of the proteins are active, the two labels must have the same potential, so $\alpha_0$ is 0 and not 1.

# %%
share = sp.Symbol("xbar", positive=True)
without_network = mean.subs({a1: 0, a2: 0})
agree(
    "The mean label at our solution", without_network.subs(a0, sp.log((1 - share) / share)), share
)
printed = without_network.subs(a0, share / (1 - share)).subs(share, 0.5)
print(f"At the printed solution, a share of 0.5 comes back as {printed:.3f}")
claim(abs(printed - 0.5) > 0.1, "the printed solution does not solve the equation.")

# %% [markdown]
# With all three parameters free, the unknowns sit inside a different logistic function for each neighborhood. In general there is no closed form, and we must search.
#
# ## There is only one valley
#
# A search that goes downhill could end in a local minimum that is not the best. The second derivatives show that this cannot happen. Differentiating $\sigma$ gives $\sigma'(t) = e^{-t} / (1 + e^{-t})^2 = \sigma(t) (1 - \sigma(t))$, and $\nabla u = \phi$. By the chain rule, the mean $\langle x \rangle = \sigma(-u)$ has the gradient $-\langle x \rangle (1 - \langle x \rangle)\, \phi$. Differentiating {eq}`eq-gradient` once more therefore gives the *Hessian*, the matrix of second derivatives:
#
# $$
# \begin{aligned}
# H &= \sum_i v_i \, \phi_i \phi_i^\top , \\
# v_i &= \langle x \rangle_i \bigl( 1 - \langle x \rangle_i \bigr) .
# \end{aligned}
# $$ (eq-hessian)
#
# The weight $v_i$ is the variance of protein $i$'s label under the model.
#
# ```{prf:theorem} The loss is convex
# :label: thm-loss-convex
#
# The loss $L$ is convex, so every solution of the moment equations is a global minimum. If the points $(C_i, N_i)$ do not all lie on one straight line, then $L$ is strictly convex and there is at most one solution.
# ```
#
# ```{prf:proof}
# Take any direction $\delta \ne 0$ in the space of parameters. The curvature of $L$ along it is
#
# $$
# \delta^\top H \delta = \sum_i v_i \, (\delta^\top \phi_i)^2 .
# $$
#
# Each $v_i$ is positive, because $0 < \langle x \rangle_i < 1$. The curvature is thus never negative, which is convexity. It is zero only if $\delta_0 + \delta_1 C_i + \delta_2 N_i = 0$ for every $i$, and that is the equation of a line through all the points.
# ```
#
# The exception is real. If every protein has the same number $C$ of known neighbors, the data fix only the sum $\alpha_0 + \alpha_1 C$, and not its two parts. Notice also that the theorem says *at most* one solution. We return to that at the end of the chapter.

# %%
hessian = sp.hessian(L, parameters)
agree("The Hessian", hessian.applyfunc(sp.factor), sp.factor(mean * (1 - mean)) * phi * phi.T)

# %% [markdown]
# ## Solving the equations
#
# ### Newton's method on ten proteins
#
# Near the current $\alpha$, a step $\delta$ changes the gradient to about $\nabla L + H \delta$. *Newton's method* takes the step that would make this zero, and repeats:
#
# $$
# \alpha \leftarrow \alpha - H^{-1} \nabla L .
# $$ (eq-newton)
#
# We try it on the network of {numref}`fig-likelihood-toy`, starting from the closed form {eq}`eq-closed-form`. In the code, `expit` is $\sigma$, `np.logaddexp(0, -u)` is $\ln Z$, and `lstsq` finds $H^{-1} \nabla L$, which is $-\delta$, even if $H$ has no inverse. Our term is called "repair". The inactive proteins get a term too, "other", so that the library counts them as known.

# %%
toy = Network.from_edges(
    [("a", "b"), ("a", "c"), ("b", "c"), ("b", "d"), ("c", "e"), ("d", "e"), ("e", "f"),
     ("f", "g"), ("f", "h"), ("g", "h"), ("g", "i"), ("h", "j"), ("i", "j"), ("d", "g")]
)  # fmt: skip
active = toy.proteins.isin(list("abch"))
toy_terms = pd.DataFrame({"repair": active, "other": ~active}, toy.proteins)

A = toy.adjacency.toarray()
toy_features = np.column_stack([np.ones(len(A)), A.sum(axis=1), A @ active])  # rows (1, C, N)

# %% tags=["hide-input"]
spots = zip(
    [0, 1, 1, 2.4, 2.4, 3.7, 4.2, 5, 5.7, 6.4], [1, 2, 0, 2, 0, 0, 2, 0.5, 2, 0.5], strict=True
)
fig, ax = plt.subplots(figsize=(6, 2.4))
draw_network(
    toy,
    ax,
    positions=dict(zip(toy.proteins, spots, strict=True)),
    colors=dict.fromkeys(toy.proteins[active], BLUE),
    labels={
        name: f"{name}\n{c:.0f}, {n:.0f}"
        for name, (_, c, n) in zip(toy.proteins, toy_features, strict=True)
    },
    node_size=1000,
)
ax.margins(0.07, 0.2)
show(
    fig,
    "fig-likelihood-toy",
    caption="Ten known proteins, of which the four dark ones are active. Under each name stand its counts $C, N$.",
    alt="A network of ten proteins with three active ones on the left and one active one among the inactive ones on the right.",
)


# %%
def loss(alpha, features, labels):
    u = features @ alpha
    return np.sum(u * labels + np.logaddexp(0, -u))


def gradient(alpha, features, labels):
    return features.T @ (labels - expit(-features @ alpha))


def newton(features, labels, steps):
    """Return the parameters at the start and after each step."""
    path = [np.zeros(features.shape[1])]
    path[0][0] = np.log((1 - labels.mean()) / labels.mean())
    for _ in range(steps):
        alpha = path[-1]
        mean = expit(-features @ alpha)
        hessian = features.T * (mean * (1 - mean)) @ features
        path.append(alpha - np.linalg.lstsq(hessian, gradient(alpha, features, labels))[0])
    return np.array(path)


path = newton(toy_features, active, steps=5)
toy_model = LogisticPotential().fit(toy, toy_terms)
print("By hand:        ", path[-1].round(4))
print("By the library: ", toy_model.alpha_.loc["repair"].to_numpy().round(4))
claim(abs(toy_model.alpha_.loc["repair"] - path[-1]) < 1e-4, "the library finds the same fit.")
observed, expected = toy_features.T @ active, toy_features.T @ expit(-toy_features @ path[-1])
print("Observed totals:", observed)
print("Expected totals:", expected.round(6))
claim(observed == [4, 11, 6], "the three totals are 4, 11 and 6.")
claim(np.isclose(expected, observed), "the fitted model expects exactly these totals.")
claim([path[-1, 0] > 0, 0 < path[-1, 1] < -path[-1, 2]], "the signs are those that we expected.")


# %% tags=["hide-input"]
steps = pd.DataFrame(path, columns=[r"$\alpha_0$", r"$\alpha_1$", r"$\alpha_2$"]).rename_axis(
    "Step"
)
steps["Loss"] = [loss(alpha, toy_features, active) for alpha in path]
table(
    steps, "tab-likelihood-newton", caption="Newton's method on the ten proteins.", formats="{:.4f}"
)

# %% [markdown]
# A few steps settle all the digits shown in {numref}`tab-likelihood-newton`, and the library's `LogisticPotential` finds the same parameters. You can read the right-hand sides of {eq}`eq-moments` off the figure: 4 active proteins, whose $C$ add up to 11 and whose $N$ add up to 6. The fitted model expects exactly these totals. The signs are those that we expected: an inactive neighbor multiplies the odds by {eval}`f"{np.exp(-path[-1, 1]):.2f}"`, and an active one by {eval}`f"{np.exp(-path[-1, 1:].sum()):.1f}"`.
#
# ### The moments on a larger network
#
# Now take a generated network of 3,000 proteins, in which some of the edges were drawn between proteins that share a term. The library fits each of its terms. We examine one.

# %%
HOMOPHILY = 0.3  # the share of edges drawn within a term

network, annotations = make_function_network(
    3000, 8, mean_degree=10, homophily=HOMOPHILY, seed=SEED
)
model = LogisticPotential().fit(network, annotations)
term = "T0"

neighbors, active_neighbors = neighbor_counts(network, annotations)
features = np.column_stack([np.ones(len(network)), neighbors, active_neighbors[term]])
labels = annotations[term].to_numpy()
fitted, best = model.predict_proba()[term].to_numpy(), model.alpha_.loc[term].to_numpy()


# %% tags=["hide-input"]
totals = np.column_stack([features, features[:, 2] ** 2]).T
moments = pd.DataFrame(
    {
        "Observed": totals @ labels,
        "Expected, no network": totals.sum(axis=1) * labels.mean(),
        "Expected, fitted": totals @ fitted,
    },
    pd.Index(["1", "C", "N", "N²"], name="Total of"),
)
mismatch = (moments["Expected, fitted"] / moments["Observed"] - 1).abs()
claim(mismatch[:3] < 1e-8, "the fit matches three totals to one part in a hundred million.")
claim(mismatch["N²"] > 1e-3, "the fit does not match the total of N².")
table(
    moments,
    "tab-likelihood-moments",
    caption="Totals over the active proteins. The fit matches the three moments in its potential, and makes no promise about a fourth.",
    formats="{:,.2f}",
)

# %% [markdown]
# The model without the network gets the number of active proteins right, and expects them to have far too few active neighbors ({numref}`tab-likelihood-moments`). The fitted model matches all three totals to better than one part in a hundred million. It does not match the total of $N^2$, which we never asked of it. Matching moments proves that the optimizer has finished. It does not prove that the model is true.
#
# ### Conjugate gradients against Newton
#
# The paper minimizes the loss by *conjugate gradients*, which needs no second derivatives. Plain *steepest descent* moves along $-\nabla L$ to the lowest point on that line, and in a narrow valley it zigzags from wall to wall. Conjugate gradients adds a multiple of the previous direction to the new one, chosen so that on a quadratic loss no step undoes the work of an earlier one. With three parameters it would finish a quadratic in three steps, where Newton's method needs one. Our loss is not quadratic, so both must iterate.

# %% tags=["hide-input"]
newton_path = newton(features, labels, steps=8)
conjugate_path, steepest_path = [newton_path[0]], [newton_path[0]]
search = minimize(
    loss, newton_path[0], (features, labels), "CG", jac=gradient,
    callback=lambda alpha: conjugate_path.append(alpha.copy()), options={"gtol": 1e-4},
)  # fmt: skip
for _ in range(40):
    alpha = steepest_path[-1]
    slope = gradient(alpha, features, labels)
    line = minimize_scalar(lambda t, a=alpha, s=slope: loss(a - t * s, features, labels), (0, 1e-5))
    steepest_path.append(alpha - line.x * slope)

ends = {"Library": best, "Newton": newton_path[-1], "Conjugate gradients": search.x}
for name, alpha in ends.items():
    print(f"{name:>20}: {alpha.round(4)}")
claim(np.ptp(list(ends.values()), axis=0) < 1e-3, "all three reach the same parameters.")
claim(abs(newton_path[-1] - best) < 1e-6, "our Newton's method and the library's end alike.")

# %% tags=["hide-input"]
paths = {
    "Newton": newton_path,
    "Conjugate gradients": conjugate_path,
    "Steepest descent": steepest_path,
}
lowest = loss(best, features, labels)
excess = {
    name: np.array([loss(a, features, labels) - lowest for a in p]) for name, p in paths.items()
}
needed = {name: int((gaps > 1e-6).sum()) for name, gaps in excess.items()}
claim(needed["Newton"] <= 6, "Newton's method needs only a few steps.")
claim(needed["Newton"] < needed["Conjugate gradients"] < 40, "conjugate gradients comes second.")
claim(excess["Steepest descent"][-1] > 1e-3, "steepest descent is still high after forty steps.")
curvatures = np.linalg.eigvalsh(features.T * (fitted * (1 - fitted)) @ features)

fig, ax = plt.subplots(figsize=(5.4, 3.2))
for (name, gaps), style, color in zip(
    excess.items(), ("o-", "s-", "^-"), (BLUE, RED, GRAY), strict=True
):
    ax.semilogy(gaps[: needed[name] + 1].clip(min=1e-12), style, color=color, ms=4, label=name)
ax.set(xlabel="Step", ylabel="Loss above its minimum", ylim=(1e-6, 2e3))
ax.legend(loc="lower right")
show(
    fig,
    "fig-likelihood-optimizers",
    caption="Three ways down the same valley, from the same start. Each step of the two gradient methods includes a search along a line, and so evaluates the loss several times.",
    alt="Newton's method drops off the bottom of the plot within a few steps and conjugate gradients after several times as many. Steepest descent is still high after forty.",
)

# %% [markdown]
# Newton's method and conjugate gradients reach the same parameters, as {prf:ref}`thm-loss-convex` says they must, but not at the same pace ({numref}`fig-likelihood-optimizers`). The valley is narrow, because the features differ in scale and $N$ grows with $C$. At the minimum, the largest curvature is {eval}`f"{curvatures[-1] / curvatures[0]:,.0f}"` times the smallest. Multiplying by $H^{-1}$ removes that disparity, and close to the minimum each Newton step roughly doubles the number of correct digits. Conjugate gradients earns its place when there are too many parameters to form $H$. A matrix of three rows and three columns is no burden.
#
# ### What the library adds
#
# The module to open is `ppilib/function/logistic.py`, and its `newton` is our function. Like every model of this part, the class there has a `_fit` and a `_score`. They find $x$ in `self.labels_`, with a row for each protein and a column for each term. An unknown protein's row is all false, so it adds nothing to $N$, and `self.known_` marks the other rows. Besides a penalty that we meet at the end of the chapter, the module adds three things.
#
# **It halves a step** until the loss falls, because far from the minimum a full Newton step can overshoot.
#
# **It knows when to stop.** On a quadratic loss, the step $\delta = -H^{-1} \nabla L$ changes $L$ by $\delta^\top \nabla L + \frac12 \delta^\top H \delta = \frac12 \delta^\top \nabla L$. When that expected fall is negligible, the search is over.
#
# **It pools** the proteins into the cells of the glyph plot. If cell number $k$ holds $n_k$ proteins of which $s_k$ are active, they all share one potential $u_k$. Their $U$ add up to $s_k u_k$, and each has the same $Z$, so {eq}`eq-loss` becomes
#
# $$
# \begin{aligned}
# L = {} & \sum_k s_k u_k \\
# & + \sum_k n_k \ln (1 + e^{-u_k}) .
# \end{aligned}
# $$ (eq-pooled-loss)
#
# The proteins of a cell also share their features $\phi_k$, mean $\langle x \rangle_k$ and variance $v_k$. So {eq}`eq-gradient` and {eq}`eq-hessian` become
#
# $$
# \begin{aligned}
# \nabla L &= \sum_k \bigl( s_k - n_k \langle x \rangle_k \bigr)\, \phi_k , \\
# H &= \sum_k n_k v_k \, \phi_k \phi_k^\top .
# \end{aligned}
# $$ (eq-pooled-gradient)
#
# Here that replaces {eval}`f"{len(features):,}"` proteins by {eval}`len(np.unique(features, axis=0))` cells, with no approximation.
#
# ## This is logistic regression
#
# *Logistic regression* is the model $p(x = 1) = \sigma(b + w_1 C + w_2 N)$, with an offset $b$ and a weight $w_k$ for each input, fitted by maximum likelihood. Compare it with {eq}`eq-mean-label`. It is our model, with $b = -\alpha_0$ and $w_k = -\alpha_k$. Any statistics package can therefore check our work, provided that we switch off the penalty that scikit-learn applies by default. Its setting `C`, no relation of our count, is the inverse of the penalty's strength.

# %%
regression = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
regression.fit(features[:, 1:], labels)
theirs = -np.r_[regression.intercept_, regression.coef_[0]]
print("scikit-learn:", theirs.round(6), "\nours:        ", best.round(6))
claim(np.abs(theirs - best) < 1e-5, "logistic regression finds our parameters.")

# %% [markdown]
# Why bother with potentials, then? Because the argument that led to {eq}`eq-general-gradient` never used the fact that there are only two outcomes. In {ref}`Chapter 4 <chapter-4>` an outcome will be a labeling of the whole network, and the same three lines will give the same kind of equations.
#
# ## A polynomial potential
#
# A yes-or-no prediction says "active" when $\langle x \rangle > 1/2$, that is, when $u < 0$. The *decision boundary* $u = 0$ of the linear potential is
#
# $$
# N = -\frac{\alpha_0 + \alpha_1 C}{\alpha_2} ,
# $$ (eq-decision-boundary)
#
# a straight line in the glyph plot. Every other level of probability is a parallel line. The paper says that the linear model can accommodate "a little turn", but no choice of $\alpha$ bends {eq}`eq-decision-boundary`.
#
# To bend it we need more features. The paper tries a nonlinear potential without writing it down. We take the natural candidate, a polynomial, which at degree two has
#
# $$
# \phi = (1,\; C,\; N,\; C^2,\; CN,\; N^2)^\top
# $$ (eq-polynomial-features)
#
# and six parameters. The potential $U = \alpha^\top \phi \, x$ is nonlinear in the counts but *still linear in the parameters*, and that is all that {eq}`eq-gradient` and {eq}`eq-hessian` used. The loss remains convex, and each new feature brings one new moment equation. The same goes for a separate $C$ and $N$ in each *shell*, the proteins that lie exactly one, two or more edges away. That is the library's setting `order`, which {ref}`Chapter 5 <chapter-5>` tries.

# %%
quadratic = LogisticPotential(degree=2).fit(network, annotations)


def six_features(C, N):
    return np.stack([np.ones_like(C), C, N, C**2, C * N, N**2], axis=-1)


wide = six_features(features[:, 1], features[:, 2])
wide_best = quadratic.alpha_.loc[term].to_numpy()
observed, expected = wide.T @ labels, wide.T @ quadratic.predict_proba()[term]
agree("Six moments", expected, observed, tolerance=1e-3)
claim(abs(expected / observed - 1) < 1e-8, "the fit matches all six moments as closely as three.")
claim(loss(wide_best, wide, labels) < lowest, "the quadratic potential has the lower loss.")
same_call = np.mean((wide @ wide_best < 0) == (features @ best < 0))
claim(same_call > 0.95, "the two potentials make nearly the same calls on the network.")

# %% [markdown]
# Does the freedom matter? We fit both potentials to this network, and to made-up neighborhoods that are *clustered*: each protein has its own chance that a neighbor is active, as if its neighbors came from one complex.

# %% tags=["hide-input"]
rng = np.random.default_rng(SEED)
own_label, own_C = rng.random(3000) < 0.25, rng.integers(1, 31, 3000)
own_chance = np.where(own_label, rng.beta(3, 2, 3000), rng.beta(1.5, 5, 3000))
clustered = six_features(own_C.astype(float), rng.binomial(own_C, own_chance))
samples = {"The generated network": (wide, labels), "Clustered neighbors": (clustered, own_label)}

grid = np.meshgrid(np.linspace(0, 30, 121), np.linspace(0, 20, 121))
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.5), sharey=True)
gains = []
for ax, (title, (six, own)) in zip(axes, samples.items(), strict=True):
    cells = pd.Series(own).groupby([six[:, 1], six[:, 2]]).agg(["size", "mean"])
    look = {"cmap": "Blues", "edgecolors": "0.7", "linewidths": 0.3}
    dots = ax.scatter(
        *np.transpose(list(cells.index)), 4 * cells["size"] ** 0.5, cells["mean"], **look
    )
    losses = []
    for degree, name, color, style in [(1, "Linear", "black", "--"), (2, "Quadratic", RED, "-")]:
        (alpha,), _ = maximum_likelihood([(six[:, 1], six[:, [2]])], own[:, None], degree=degree)
        size = len(alpha)
        losses.append(loss(alpha, six[:, :size], own))
        surface = np.ma.masked_where(
            grid[1] > grid[0], expit(-six_features(*grid)[..., :size] @ alpha)
        )
        ax.contour(*grid, surface, [0.1, 0.5, 0.9], colors=color, linestyles=style, linewidths=1.4)
        ax.plot([], [], style, color=color, linewidth=1.4, label=name)
    gains.append(losses[0] - losses[1])
    ax.set(title=title, xlabel="$C$", xlim=(-1, 30.5), ylim=(-1, 20.5))
axes[0].set(ylabel="$N$", yticks=range(0, 21, 5))
axes[0].legend(loc="upper left")
fig.colorbar(dots, ax=axes, label="Share active")
claim(
    gains[0] < 10 < gains[1],
    "the quadratic gains little on the network, and much on clusters.",
)
claim(0 < np.mean(features[:, 1] > 30) < 0.05, "a few hubs lie beyond the axes.")
show(
    fig,
    "fig-likelihood-polynomial",
    caption="Lines of 10%, 50% and 90% predicted probability, from bottom to top. Each dot is a cell $(C, N)$, and larger dots hold more proteins. Some lie beyond the axes.",
    alt="On the left the lines of the linear and the quadratic potential nearly coincide. On the right the linear ones stay parallel, while the quadratic ones fan out.",
)

# %% [markdown]
# On the network the quadratic potential hardly bends ({numref}`fig-likelihood-polynomial`), and the two make the same call for {eval}`f"{same_call:.1%}"` of the proteins. The generator draws edges independently, which comes close to the assumptions under which {ref}`Chapter 3 <chapter-3>` finds the true potential to be linear. Among clustered neighbors what counts is more nearly the share $N / C$, so the lines should fan out, and only the quadratic ones can. They do, although the lowest levels off at the right, as a polynomial may at the edge of its data.
#
# The training loss falls by {eval}`f"{gains[0]:.1f}"` on the left and by {eval}`f"{gains[1]:.0f}"` on the right. That it falls is no evidence of a better model: the linear potential is the quadratic one with three parameters set to zero, so the loss could not have risen. What matters is how far. For independent examples, three useless parameters lower it by 1.5 on average, and a *likelihood-ratio test* asks whether the fall is well beyond that. In a network the examples are not independent, so it is safer to ask held-out proteins, as {ref}`Chapter 5 <chapter-5>` does.

# %% [markdown] tags=["question"]
# **Quick question.** You add the feature $\ln(1 + N)$, with a parameter of its own. Is the loss still convex?
#
# 1. No, because the logarithm is concave.
# 2. Only if the new parameter is positive.
# 3. Yes, as with any feature.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Convexity is a matter of how the loss depends on $\alpha$. The features are fixed numbers.
# 2. **No.** The Hessian is a sum of terms $v_i \phi_i \phi_i^\top$ with $v_i > 0$, at every $\alpha$.
# 3. **Yes.** The potential is still linear in the parameters, which is all that the proof used.
#
# </details>

# %% [markdown]
# ## When there is no solution
#
# Change one label in the toy network, so that protein h is inactive. The data are now perfect: a, b and c have two active neighbors each, and no other protein has more than one. The line $N = 3/2$ *separates* the active proteins from the rest.
#
# Perfect data break maximum likelihood. Take $\alpha = t \, (3/2,\, 0,\, -1)^\top$ for some $t > 0$. Then $u_i$ is negative for every active protein and positive for every inactive one. As $t$ grows, each protein's probability of its own label rises toward 1, and the loss falls toward zero without ever reaching it. Whatever parameters we propose, there are better ones.
#
# ```{prf:theorem} Existence of the estimate
# :label: thm-separation
#
# Suppose that the points $(C_i, N_i)$ do not all lie on one line. The moment equations have no solution if and only if some direction $\delta \ne 0$ has $\delta^\top \phi_i \le 0$ for all active proteins and $\delta^\top \phi_i \ge 0$ for all inactive ones.
# ```
#
# ```{prf:proof}
# Protein $i$ adds $u_i + \ln(1 + e^{-u_i}) = \ln(1 + e^{u_i})$ to the loss if it is active, and $\ln(1 + e^{-u_i})$ if it is not. The first rises with $u_i$ and the second falls. Moving by $t \delta$ changes $u_i$ by $t \, \delta^\top \phi_i$, so if such a $\delta$ exists, moving along it raises no contribution. It lowers at least one, since not all $\delta^\top \phi_i$ are zero. No point is then a minimum.
#
# If no such $\delta$ exists, then every direction moves some protein's $u_i$ the wrong way. That protein's contribution grows without bound, while the others stay positive. A convex function that grows without bound in every direction has a minimum, and there its gradient is zero.
# ```
#
# The theorem allows proteins to lie *on* the separating line, and that makes separation common. Take a term with a single known example. That protein has $N = 0$, since nobody else has the term, and all proteins with $N > 0$ are inactive. So $\delta = (0, 0, 1)^\top$ qualifies, and $\alpha_2$ runs off to infinity.
#
# The usual remedy is a penalty on large parameters. The library minimizes
#
# $$
# L(\alpha) + \frac{\varepsilon}{2} \, \lVert \alpha - \alpha^{(0)} \rVert^2 ,
# $$ (eq-penalized-loss)
#
# where $\alpha^{(0)}$ is the fit that ignores the network, {eq}`eq-closed-form`, and $\varepsilon > 0$ is the setting `penalty`. (An exercise works out what it adds to the gradient and the Hessian.) The sum is strictly convex and grows in every direction, so it has exactly one minimum. This needs $0 < \bar x < 1$, or $\alpha^{(0)}$ itself is infinite. For a term that all known proteins have, or none, the library adds one imaginary protein that is half active when it computes $\alpha^{(0)}$.

# %%
clean = toy.proteins.isin(list("abc"))
claim((A @ clean > 1.5) == clean, "the line N = 3/2 separates the labels.")
clean_terms = pd.DataFrame({"repair": clean, "other": ~clean}, toy.proteins)

penalties = np.logspace(1, -8, 19)
slopes = {
    name: np.array(
        [LogisticPotential(penalty=e).fit(toy, terms).alpha_.at["repair", "α2"] for e in penalties]
    )
    for name, terms in [("Overlapping labels", toy_terms), ("Separated labels", clean_terms)]
}
for name, values in slopes.items():
    print(f"{name}: α2 is {values[12]:.3f} at ε = 1e-5, and {values[18]:.3f} at ε = 1e-8")
claim(np.ptp(slopes["Overlapping labels"][12:]) < 1e-3, "with overlapping labels the fit settles.")
claim(np.diff(slopes["Separated labels"]) < -0.1, "with separated labels it never settles.")

# %% tags=["hide-input"]
fig, ax = plt.subplots(figsize=(5.4, 3.1))
for (name, values), style, color in zip(slopes.items(), ("o-", "s-"), (BLUE, RED), strict=True):
    ax.semilogx(penalties, -values, style, color=color, ms=4, label=name)
ax.axvline(LogisticPotential().penalty, color=GRAY, ls="--", lw=1, label="Default penalty")
ax.set(xlabel=r"Penalty $\varepsilon$ (weaker to the right)", ylabel=r"$-\alpha_2$")
ax.invert_xaxis()
ax.legend()
show(
    fig,
    "fig-likelihood-separation",
    caption="The gain in log-odds when an active neighbor replaces an inactive one, in the toy network, as the penalty is relaxed. With overlapping labels it settles at the maximum-likelihood estimate. With separated labels it never settles.",
    alt="One curve levels off below two. The other climbs steadily as the penalty shrinks.",
)

# %% [markdown]
# The default, $\varepsilon = 10^{-6}$, is too weak to move an ordinary fit, and keeps a separated one finite ({numref}`fig-likelihood-separation`). Finite does not mean trustworthy. Under separation the size of $\alpha$ is set by the penalty and not by the data, and probabilities close to 0 or 1 should not be believed. If your terms have few examples and you need their probabilities, raise the penalty, and choose it by cross-validation.

# %% [markdown] tags=["question"]
# **Quick question.** For a term with three examples, the library reports $\alpha_2 = -25$. What should you suspect first?
#
# 1. The network is extremely informative about this term.
# 2. The labels are separated.
# 3. Newton's method has stopped in a local minimum.
#
# <details><summary>Answers</summary>
#
# 1. **No.** Three examples cannot support odds of $e^{25}$.
# 2. **Yes.** Then the penalty sets the size of the parameter. Change the penalty, and see whether the fit moves.
# 3. **No.** The loss is convex, so it has no other minimum to stop in.
#
# </details>

# %% tags=["hide-input"]
verdict(
    "best2004",
    "The moment equations",
    theirs="maximum likelihood matches the totals of 1, C and N over active proteins, and conjugate gradients solves the equations",
    ours="confirmed symbolically; conjugate gradients, Newton's method and logistic regression reach the same parameters",
    data="Algebra, and a generated network",
    outcome="reproduced",
    about="algebra",
    evidence="tab-likelihood-moments",
)
verdict(
    "best2004",
    "The closed-form solution",
    theirs="without the network, the parameter equals the odds of being active",
    ours="it equals minus the logarithm of those odds",
    data="Algebra",
    outcome="not reproduced",
    about="misprint",
    evidence="sec-closed-form",
)
verdict(
    "best2004",
    "The shape of the linear boundary",
    theirs="the linear maximum-likelihood predictor can turn, unlike the binomial one",
    ours="its boundary is a straight line; only the polynomial potential bends",
    data="Algebra",
    outcome="not reproduced",
    about="algebra",
    evidence="fig-likelihood-polynomial",
)

# %% [markdown]
# ## Things to try
#
# - Set `HOMOPHILY` to 0, and then to 0.8. Watch the gap between the first two columns of {numref}`tab-likelihood-moments`.
# - Make protein i active too, in the line that sets `active`. Work out the three totals from the figure before you run the cell. Which signs are no longer as expected?
# - Make only a, b and c active there, and ask for `steps=20`. The labels are separated: watch the loss and the parameters in {numref}`tab-likelihood-newton`.
#
# ## Takeaways
#
# - A potential is a cost, and $e^{-U} / Z$ turns it into a probability. With the linear potential, the log-odds are $-(\alpha_0 + \alpha_1 C + \alpha_2 N)$.
# - The gradient of the loss is observed minus expected. At the optimum the model reproduces one total of the data for each feature.
# - The model is logistic regression on $C$ and $N$. Its loss is convex, and Newton's method minimizes it in a few steps.
# - A polynomial potential changes the features and nothing else.
# - If a line separates the labels, no estimate exists. A penalty keeps the parameters finite, but it cannot supply the missing evidence.
#
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect


def sigma(t):
    """The logistic function."""
    return (1 + np.tanh(t / 2)) / 2


# Ten proteins: row i of Phi is (1, C_i, N_i), and x[i] is 1 if protein i is active.
Phi = np.array([[1] * 10, [2, 3, 3, 3, 3, 3, 4, 3, 2, 2], [2, 2, 2, 1, 1, 1, 1, 0, 0, 1]]).T
x = np.array([1, 1, 1, 0, 0, 0, 0, 1, 0, 0])

# %% [markdown] tags=["exercise"]
# ### Read the parameters
#
# *Level: basic. Time: 10 minutes.*
#
# A protein with $C$ known neighbors, of which $N$ are active (have the term), is itself active with the probability $\sigma(-u)$. Here $u = \alpha_0 + \alpha_1 C + \alpha_2 N$ and $\sigma(t) = 1 / (1 + e^{-t})$, so its odds are $e^{-u}$. A term has $\alpha = (3,\, 0.2,\, -1.4)$. How likely is a protein with no known neighbors to have it? By what factor do an inactive and an active neighbor each change the odds? How many of ten known neighbors must be active before the term is more likely than not?

# %% [markdown] tags=["solution"]
# With no known neighbors the probability is $\sigma(-3) \approx 0.047$. An inactive neighbor multiplies the odds by $e^{-0.2} \approx 0.82$. An active one raises both counts, and multiplies them by $e^{-0.2 + 1.4} \approx 3.3$. With $C = 10$ the potential is $5 - 1.4 N$, which is negative for $N > 3.57$. Four active neighbors are enough, although they are a minority.

# %% [markdown] tags=["exercise"]
# ### A second closed form
#
# *Level: intermediate. Time: 15 minutes.*
#
# Protein $i$ has the label $x_i$, 1 if it is active and 0 if not, and $C_i$ known neighbors, of which $N_i$ are active. The model expects the label $\langle x \rangle_i = \sigma(-\alpha_0 - \alpha_1 C_i - \alpha_2 N_i)$, with $\sigma(t) = 1 / (1 + e^{-t})$. Suppose that every $C_i$ is 1, and fix $\alpha_1 = 0$. Let $\bar x_0$ be the share of active proteins among those with $N = 0$, and $\bar x_1$ the share among those with $N = 1$. Solve {eq}`eq-moments` for $\alpha_0$ and $\alpha_2$. When is there no solution?

# %% [markdown] tags=["solution"]
# The third equation involves only the proteins with $N = 1$, and says that $\sigma(-\alpha_0 - \alpha_2) = \bar x_1$. Subtracting it from the first leaves only those with $N = 0$, and says that $\sigma(-\alpha_0) = \bar x_0$. The second repeats the first. Hence
#
# $$
# \begin{aligned}
# \alpha_0 &= \ln \frac{1 - \bar x_0}{\bar x_0} , \\
# \alpha_2 &= \ln \frac{1 - \bar x_1}{\bar x_1} - \alpha_0 .
# \end{aligned}
# $$
#
# With as many parameters as cells, the model reproduces each cell's frequency. There is no finite solution if either share is 0 or 1, which is separation.

# %% [markdown] tags=["exercise", "in-page"]
# ### A loss that survives hubs
#
# *Level: basic. Time: 10 minutes.*
#
# Proteins with the same counts form a cell. Cell $k$ holds $n_k$ proteins, of which $s_k$ are active, and its potential $u_k$ is minus their log-odds of being active. Write the loss {eq}`eq-pooled-loss`, given the arrays `u`, `n` and `s`. A hub can have a potential of $-1000$, and your function must still return the right number.


# %% tags=["blank"]
def pooled_loss(u, n, s):
    """Return the loss as one number."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    pooled_loss(np.array([0.0, 1.0]), np.array([4, 3]), np.array([1, 2])),
    5.712374,
    "Which count belongs with the potential, and which with the logarithm?",
)
expect(
    pooled_loss(np.array([-1000.0]), np.array([3]), np.array([2])),
    1000.0,
    "The answer is of ordinary size, but a number on the way to it is not. Can you avoid forming that number?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# The formula as printed: exp(1000) overflows.
def pooled_loss(u, n, s):
    with np.errstate(over="ignore"):
        return np.sum(s * u + n * np.log(1 + np.exp(-u)))


# %% [markdown] tags=["solution"]
# For a negative $u$, take the large factor out first: $\ln(1 + e^{-u}) = -u + \ln(e^u + 1)$. `np.logaddexp(0, -u)` does this for us, so nothing overflows.


# %% tags=["solution"]
def pooled_loss(u, n, s):
    return np.sum(s * u + n * np.logaddexp(0, -u))


print(pooled_loss(np.array([-1000.0]), np.array([3]), np.array([2])))

# %% tags=["hidden"]
expect(
    pooled_loss(np.array([900.0, -800.0, 0.0]), np.array([5, 4, 2]), np.array([1, 1, 0])),
    3300 + 2 * np.log(2),
    "Try large potentials of both signs.",
)

# %% [markdown] tags=["exercise", "in-page"]
# ### Newton's method with a penalty
#
# *Level: intermediate. Time: 20 minutes.*
#
# Row $i$ of `Phi` is $\phi_i^\top = (1, C_i, N_i)$, where protein $i$ has $C_i$ known neighbors, $N_i$ of them active. The model gives it the probability $\langle x \rangle_i = \sigma(-\alpha^\top \phi_i)$ of being active, with $\sigma(t) = 1 / (1 + e^{-t})$, which is `sigma` in the code. Mind the minus sign. Its label $x_i$ is 1 or 0, and $\bar x$ is the mean label.
#
# The loss $L$ has the gradient {eq}`eq-gradient` and the Hessian {eq}`eq-hessian`. Extend both to the penalized loss {eq}`eq-penalized-loss`, whose strength is $\varepsilon$, and minimize it by 20 steps of {eq}`eq-newton`. Start at $\alpha^{(0)}$, whose first entry is {eq}`eq-closed-form` and whose others are zero.


# %% tags=["blank"]
def fit_penalized(Phi, x, epsilon):
    """Return the three parameters."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    fit_penalized(Phi, x, 0.0),
    [1.53612, 0.28639, -1.65085],
    "Without a penalty this is plain Newton. Check the signs of the mean and of the step.",
    tolerance=1e-4,
)
expect(
    fit_penalized(Phi, x, 1.0),
    [0.48663, 0.24649, -0.71149],
    "Where should the penalty pull the parameters, and which part of the step decides where they end?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# The penalty is in the Hessian only. That shortens the steps, but does not move their goal.
def fit_penalized(Phi, x, epsilon):
    alpha = np.array([np.log((1 - x.mean()) / x.mean()), 0, 0])
    for _ in range(20):
        mean = sigma(-Phi @ alpha)
        hessian = Phi.T * (mean * (1 - mean)) @ Phi + epsilon * np.eye(3)
        alpha = alpha - np.linalg.solve(hessian, Phi.T @ (x - mean))
    return alpha


# %% [markdown] tags=["solution"]
# The penalty adds $\varepsilon (\alpha - \alpha^{(0)})$ to the gradient and $\varepsilon$ times the identity to the Hessian. The gradient decides where the method ends, and the Hessian only how fast it gets there.


# %% tags=["solution"]
def fit_penalized(Phi, x, epsilon):
    alpha = start = np.array([np.log((1 - x.mean()) / x.mean()), 0, 0])
    for _ in range(20):
        mean = sigma(-Phi @ alpha)
        slope = Phi.T @ (x - mean) + epsilon * (alpha - start)
        hessian = Phi.T * (mean * (1 - mean)) @ Phi + epsilon * np.eye(3)
        alpha = alpha - np.linalg.solve(hessian, slope)
    return alpha


print(fit_penalized(Phi, x, 1.0).round(4))

# %% tags=["hidden"]
expect(
    fit_penalized(Phi, 1 * (Phi[:, 2] > 1), 0.1),
    [1.9564, 1.35212, -3.68986],
    "With a penalty, separated labels have a finite fit too.",
    tolerance=1e-4,
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### Error bars from the curvature
#
# *Level: advanced. Time: 20 minutes.*
#
# Row $i$ of `Phi` is $\phi_i^\top = (1, C_i, N_i)$, where protein $i$ has $C_i$ known neighbors, $N_i$ of them active. The model gives it the probability $\langle x \rangle_i = \sigma(-\alpha^\top \phi_i)$ of being active, with $\sigma(t) = 1 / (1 + e^{-t})$, which is `sigma` in the code. Mind the minus sign.
#
# For many independent examples, a maximum-likelihood estimate of $\alpha$ is roughly normal, with covariance matrix $H^{-1}$, where $H$ is the Hessian {eq}`eq-hessian`. Compute the standard errors of the three parameters. Then give a reason to distrust them in a network.


# %% tags=["blank"]
def standard_errors(Phi, alpha):
    """Return three standard errors."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    standard_errors(np.array([[1.0, 0, 0], [1, 1, 0], [1, 1, 1]]), np.array([0, 0, np.log(3)])),
    [2, 2.828427, 3.055050],
    "Does your error for one parameter allow for the other two being uncertain as well?",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This inverts the diagonal, as if the other two parameters were known.
def standard_errors(Phi, alpha):
    mean = sigma(-Phi @ alpha)
    return np.diag(Phi.T * (mean * (1 - mean)) @ Phi) ** -0.5


# %% [markdown] tags=["solution"]
# Invert the whole matrix, and then take the square roots of its diagonal. The parameters can compensate for one another, which makes each less certain than its own curvature suggests. In a network the examples are not independent. An edge between two active proteins is counted once from each end, so the same evidence enters twice, and these errors tend to be too small.


# %% tags=["solution"]
def standard_errors(Phi, alpha):
    mean = sigma(-Phi @ alpha)
    return np.sqrt(np.diag(np.linalg.inv(Phi.T * (mean * (1 - mean)) @ Phi)))


print(standard_errors(Phi, np.array([1.5, 0.3, -1.6])).round(2))

# %% tags=["hidden"]
expect(
    standard_errors(Phi, np.array([1.0, 0.5, -2.0])),
    [3.93189, 1.27588, 1.35292],
    "Try the ten proteins.",
    tolerance=1e-4,
)

# %% [markdown]
# ## Further reading
#
# Section 2.1 of {cite:t}`best2004` is the page that this chapter unfolds. The product of conditionals that we took for a likelihood is due to {cite:t}`besag1975`. {cite:t}`ng2001` set logistic regression beside the kind of model that we meet next.
#
# ## References
