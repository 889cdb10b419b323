# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# (chapter-17)=
# # Mean field, learned
#
# In {ref}`Chapter 4 <chapter-4>` we wrote down a distribution, fitted it, and approximated its marginals by repeating one simple update. Each stage cost us something: the coupling was fitted for one purpose and used for another, and we had to temper it by hand. Yet all that we ever *use* is the output of the updates. Why not choose their weights so that this output is as good as it can be?
#
# That one change turns mean field into a *graph neural network*. We derive it, train it with NumPy alone, meet two ways in which it can go wrong, and test it on yeast.
#
# **You need** the mean-field equation of {ref}`Chapter 4 <chapter-4>`, the chain rule, and eigenvectors of symmetric matrices. You need no neural networks. The last section uses the yeast data of {ref}`Chapter 6 <chapter-6>`.
#
# **You will be able to**
#
# - write mean field as layers of a graph neural network, and say which choices give the usual graph convolution;
# - derive the gradient through the layers, and check it;
# - explain why training must hide the labels that it scores;
# - explain why depth can wash a signal out.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from ppilib import Network
from ppilib.datasets import fetch_biogrid, fetch_go_slim, make_function_network
from ppilib.function import (
    Ising,
    LearnedField,
    MajorityVote,
    MarkovRandomField,
    StackedPredictor,
    top_hits,
)
from ppilib.metrics import paired_difference
from ppilib.plots import (
    BLUE,
    GRAY,
    RED,
    agree,
    claim,
    draw_network,
    headline,
    show,
    slider,
    table,
    use_style,
)

use_style()

# %%
SEED = 0

# %% [markdown]
# ## Mean field, unrolled
#
# Fix one term, whose frequency among the known proteins is $\bar x$. Protein $i$ has the label $x_i$, which is 1 if it has the term, and $C_i$ neighbors in the network with the adjacency matrix $A$. Chapter 4 gave each unknown protein a probability $m_i$, and updated it by {eq}`eq-mean-field`. Its new log-odds were
#
# $$
# -\eta_0 - \eta_1 C_i - \eta_2 \sum_j A_{ij} m_j ,
# $$
#
# where a known neighbor is clamped at $m_j = x_j$. Let us measure every neighbor from $\bar x$, and keep the two kinds apart:
#
# - $y_j = x_j - \bar x$ if $j$ is known, and otherwise 0;
# - $\tilde m_j = m_j - \bar x$ if $j$ is unknown, and otherwise 0.
#
# Either way $m_j = \bar x + y_j + \tilde m_j$. Put this in, and collect what does not depend on the neighbors' labels in $b_i = -\eta_0 - (\eta_1 + \eta_2 \bar x) \, C_i$. If we update all the proteins at once, and count the updates by $t$, then
#
# $$
# \begin{aligned}
# m^{(t)} = \sigma \bigl( b & + v \, A y \\
# & + w \, A \tilde m^{(t-1)} \bigr) ,
# \end{aligned}
# $$ (eq-unrolled)
#
# with $v = w = -\eta_2$ and the logistic function $\sigma$. We start from $\tilde m^{(0)} = 0$: every unknown protein rests at the term's frequency. Tempering, {eq}`eq-tempered`, was the choice $w = \beta v$.
#
# To *unroll* the iteration is to stop after a fixed number $T$ of updates, and to regard them as one function from the known labels to $m^{(T)}$. Each update is a *layer*. Here are the layers on Chapter 4's eight proteins, of which we know that A and B are active.

# %%
ETA, FREQUENCY = (0.6, 0.6, -1.8), 0.2

partners = {"A": "BC", "B": "CD", "C": "D", "D": "E", "E": "FG", "F": "G", "G": "H"}
toy = Network.from_edges((a, b) for a in partners for b in partners[a])
A, clamped = toy.binary, toy.proteins.isin(["A", "B"])
y = clamped * (1 - FREQUENCY)
b = -ETA[0] - (ETA[1] + ETA[2] * FREQUENCY) * A.sum(axis=1)
v = w = -ETA[2]

layers = [np.where(clamped, 1, FREQUENCY)]
for _ in range(200):
    m = expit(b + v * (A @ y) + w * (A @ ((layers[-1] - FREQUENCY) * ~clamped)))
    layers.append(np.where(clamped, 1, m))

fixed_point = Ising(toy, ETA, known={"A": 1, "B": 1}).mean_field(start=FREQUENCY).marginals
print("After 200 layers:", layers[-1].round(4))
print("Mean field:      ", fixed_point.to_numpy().round(4))
claim(abs(fixed_point - layers[-1]) < 1e-6, "many layers reach the fixed point of mean field.")

# %% tags=["hide-input"]
places = [(0, 0), (1, 0.6), (1, -0.6), (2, 0), (3.2, 0), (4.2, 0.6), (4.2, -0.6), (5.4, -0.6)]
fig, axes = plt.subplots(3, figsize=(4.6, 4.8))
for t, ax in enumerate(axes, 1):
    shown = dict(zip(toy.proteins, layers[t], strict=True))
    draw_network(
        toy,
        ax,
        positions=dict(zip(toy.proteins, places, strict=True)),
        colors={name: plt.cm.Blues(value) for name, value in shown.items()},
        labels={name: f"{name}\n{value:.2f}" for name, value in shown.items()},
        node_size=800,
    )
    ax.set_title(f"After layer {t}", loc="left")
    ax.margins(0.08, 0.35)
show(
    fig,
    "fig-learned-unrolled",
    caption="Three layers of mean field. A and B are clamped, and the others start at the term's frequency. Each shows its probability.",
    alt="Three copies of a network of eight proteins. The dark shade spreads from the left to one more protein in each.",
)

# %% [markdown]
# The news of A and B reaches their neighbors in the first layer, and travels one more edge in each that follows ({numref}`fig-learned-unrolled`). So $T$ layers see the labels within $T$ edges. The proteins beyond drift a little as well, only because $\sigma(b_i)$ is not exactly the frequency at which they started.
#
# ## Freeing the weights
#
# In {eq}`eq-unrolled`, the field dictates every number. Once we care only about the output, nothing obliges us to obey it. We make four changes.
#
# **Hubs speak more softly.** The field floods because a sum over hundreds of neighbors is large. Let $A_{ij}$ now be the edge's weight, and $d_i = \sum_j A_{ij}$ the weighted degree. We divide each edge by the root of the degrees at both ends:
#
# $$
# \tilde A_{ij} = \frac{A_{ij}}{\sqrt{d_i \, d_j}} .
# $$ (eq-learned-adjacency)
#
# With sums of a steady size we no longer need the degree in $b$, and keep one offset for each term.
#
# **All terms at once.** The vectors become matrices, with a row for each protein and a column for each term: $x_{ik}$ is protein $i$'s label for term $k$, and $M_{ik}$ its probability. Rare and common terms should be heard alike, so we divide each column by the standard deviation of its label, $s = \sqrt{\bar x (1 - \bar x)}$:
#
# $$
# \begin{aligned}
# Y_{ik} &= (x_{ik} - \bar x_k) / s_k , \\
# \tilde M_{ik} &= (M_{ik} - \bar x_k) / s_k .
# \end{aligned}
# $$
#
# The row of $Y$ is still zero for a protein whose labels we cannot see. The numbers $v$ and $w$ become matrices $V$ and $W$, whose entry $(l, k)$ is what a neighbor's term $l$ says about a protein's term $k$.
#
# **No clamping.** Every protein passes on its $\tilde M$, whether it is known or not. A known protein then reports both its own labels and what its neighborhood looks like, and evidence can travel *through* it.
#
# **Each layer has its own weights.** With $\tilde M^{(0)} = 0$, layer $t$ computes the log-odds $\Lambda^{(t)}$ and the probabilities $M^{(t)}$:
#
# $$
# \begin{aligned}
# \Lambda^{(t)} = {} & b^{(t)} + \tilde A \, Y \, V^{(t)} \\
# & + \tilde A \, \tilde M^{(t-1)} \, W^{(t)} , \\
# M^{(t)} = {} & \sigma(\Lambda^{(t)}) .
# \end{aligned}
# $$ (eq-learned-layer)
#
# The row $b^{(t)}$ is added to every protein's row, and $\sigma$ acts on each entry. In the first layer, $W$ multiplies only zeros and has no effect. The price of this freedom is that no free energy stands behind the layers any longer. They are just a function with weights.


# %%
def normalize(network):
    scale = sparse.diags_array(network.adjacency.sum(axis=1).clip(min=1e-12) ** -0.5)
    return scale @ network.adjacency @ scale


def standardize(M, xbar):
    return (M - xbar) / np.sqrt(xbar * (1 - xbar))


def forward(A, Y, xbar, V, W, b):
    """Return the last log-odds, and each layer's M. The first M is the start."""
    Ms = [np.tile(xbar, (len(Y), 1))]
    for t in range(len(b)):
        log_odds = b[t] + A @ Y @ V[t] + A @ standardize(Ms[-1], xbar) @ W[t]
        Ms.append(expit(log_odds))
    return log_odds, Ms


# %% [markdown]
# ### This is a graph neural network
#
# A *graph neural network* keeps a vector for each node, and repeats three steps: gather the neighbors' vectors, mix their entries with weights that all nodes share, and apply a nonlinear function. In {eq}`eq-learned-layer`, multiplying by $\tilde A$ on the left gathers, multiplying by $W$ on the right mixes, and $\sigma$ is the nonlinear function. Because the weights are shared, their number does not grow with the network, and renaming the proteins changes nothing.
#
# The best known such network is the *graph convolution* of {cite:t}`kipf2017`. It has the layer
#
# $$
# H^{(t)} = \max \bigl( 0, \; \tilde A \, H^{(t-1)} \, W^{(t)} \bigr) .
# $$ (eq-graph-convolution)
#
# To get it from ours, take $H^{(0)} = Y$, so that the first layer's $V$ plays the part of $W^{(1)}$. Set $V = 0$ in every later layer, drop the offsets, and make the other changes in {numref}`tab-learned-choices`.
#
# ```{table} Three sets of choices in one layer.
# :name: tab-learned-choices
#
# | | Mean field | Our layer | Graph convolution |
# | :-- | :-- | :-- | :-- |
# | Gathers by | $A$ | $\tilde A$ | $\tilde A$, after joining each node to itself |
# | A column is | a term | a term | anything, until the last layer |
# | Weights | one coupling | learned | learned |
# | Nonlinearity | $\sigma$ | $\sigma$, standardized | $\max(0, \cdot)$, until the last layer |
# | Input enters | every layer | every layer | the first layer |
# ```
#
# The usual input of a graph convolution is not labels, but measured features of each node. Ours has only labels to go by, and that will need care.

# %% [markdown] tags=["question"]
# **Quick question.** A network has 5,000 proteins and 100 terms. You double the number of proteins. What happens to the number of weights in a layer?
#
# 1. It stays the same.
# 2. It doubles.
# 3. It grows fourfold.
#
# <details><summary>Answers</summary>
#
# 1. **Yes.** $V$ and $W$ are terms by terms, and every protein uses the same ones.
# 2. **No.** The rows of $M$ double, but those are computed, not learned.
# 3. **No.** $\tilde A$ does, but it is given by the network.
#
# </details>

# %% [markdown]
# ## Training
#
# Choose some known proteins to score, and let $R$ be that set. The loss is Chapter 2's {eq}`eq-loss`, with minus the last layer's log-odds as the potential $u$, summed over the terms and averaged over $R$:
#
# $$
# \begin{aligned}
# \mathcal{L} = \frac{1}{|R|} \sum_{i \in R} \sum_k \Bigl[ & \ln \bigl( 1 + e^{\Lambda^{(T)}_{ik}} \bigr) \\
# & - x_{ik} \Lambda^{(T)}_{ik} \Bigr] .
# \end{aligned}
# $$ (eq-learned-loss)
#
# ### The gradient
#
# Write $\Delta^{(t)}$ for the matrix of the derivatives of $\mathcal{L}$ by the entries of $\Lambda^{(t)}$. We find it for the last layer, and then work back. The derivative of $\ln(1 + e^{\Lambda})$ is $\sigma(\Lambda)$, so
#
# $$
# \Delta^{(T)}_{ik} = \bigl( M^{(T)}_{ik} - x_{ik} \bigr) / |R|
# $$
#
# for $i$ in $R$, and 0 for the other proteins. It is expected minus observed: Chapter 2's gradient with the other sign, since the log-odds are minus the potential.
#
# **From a layer to its weights.** The entry $W_{lk}$ acts on column $k$ of $\Lambda$, where in row $i$ it multiplies $(\tilde A \tilde M)_{il}$. The chain rule adds up over the rows:
#
# $$
# \frac{\partial \mathcal{L}}{\partial W^{(t)}_{lk}} = \sum_i (\tilde A \tilde M^{(t-1)})_{il} \, \Delta^{(t)}_{ik} .
# $$
#
# That is a product of matrices, and the same argument serves for $V$ and $b$:
#
# $$
# \begin{aligned}
# \partial \mathcal{L} / \partial W^{(t)} &= (\tilde A \tilde M^{(t-1)})^\top \Delta^{(t)} , \\
# \partial \mathcal{L} / \partial V^{(t)} &= (\tilde A Y)^\top \Delta^{(t)} , \\
# \partial \mathcal{L} / \partial b^{(t)}_k &= \textstyle \sum_i \Delta^{(t)}_{ik} .
# \end{aligned}
# $$ (eq-learned-gradient)
#
# **From a layer to the one before.** The entry $\tilde M^{(t-1)}_{jl}$ acts on every $\Lambda^{(t)}_{ik}$, with the factor $\tilde A_{ij} W^{(t)}_{lk}$. Adding up over $i$ and $k$ gives entry $(j, l)$ of $\tilde A^\top \Delta^{(t)} W^{(t)\top}$, and $\tilde A$ is symmetric. In turn, $\tilde M_{jl}$ depends on its own log-odds with the slope $M_{jl} (1 - M_{jl}) / s_l$. So
#
# $$
# \begin{aligned}
# \Delta^{(t-1)}_{jl} = {} & \bigl( \tilde A \, \Delta^{(t)} W^{(t)\top} \bigr)_{jl} \\
# & \times M^{(t-1)}_{jl} \bigl( 1 - M^{(t-1)}_{jl} \bigr) / s_l .
# \end{aligned}
# $$ (eq-learned-backward)
#
# This is *backpropagation*. The errors travel back along the edges by which the evidence came, and the whole gradient costs about as much as one more pass through the layers.


# %%
def backward(A, Y, xbar, W, Ms, X, scored):
    """Return the gradients by V, W and b."""
    by_V, by_W, by_b = np.zeros_like(W), np.zeros_like(W), np.zeros(W.shape[:2])
    delta = (Ms[-1] - X) * scored[:, None] / scored.sum()
    for t in reversed(range(len(W))):
        M = Ms[t]  # the input of this layer
        by_V[t] = (A @ Y).T @ delta
        by_W[t] = (A @ standardize(M, xbar)).T @ delta
        by_b[t] = delta.sum(axis=0)
        delta = (A @ delta @ W[t].T) * M * (1 - M) / np.sqrt(xbar * (1 - xbar))
    return by_V, by_W, by_b


def loss(log_odds, X, scored):
    return (np.logaddexp(0, log_odds) - X * log_odds)[scored].sum(axis=1).mean()


# %% [markdown]
# A slip in a gradient raises no error. It only makes training a little worse, so always check by *finite differences*: nudge each weight up and down, and divide the change in the loss by the distance. We do so for three layers of random weights, on the eight proteins with two made-up terms.

# %%
rng = np.random.default_rng(SEED)
A, X, xbar = normalize(toy), rng.integers(2, size=(8, 2)), np.array([0.3, 0.6])
scored = np.arange(8) % 3 == 0
Y = standardize(X, xbar) * ~scored[:, None]
weights = [rng.normal(size=shape) for shape in [(3, 2, 2), (3, 2, 2), (3, 2)]]

gradients = backward(A, Y, xbar, weights[1], forward(A, Y, xbar, *weights)[1], X, scored)
derived, nudged = [], []
for array, gradient in zip(weights, gradients, strict=True):
    for entry in np.ndindex(array.shape):
        middle, ends = array[entry], []
        for nudge in (1e-5, -1e-5):
            array[entry] = middle + nudge
            ends.append(loss(forward(A, Y, xbar, *weights)[0], X, scored))
        array[entry] = middle
        derived.append(gradient[entry])
        nudged.append((ends[0] - ends[1]) / 2e-5)
agree("Backpropagation and finite differences", derived, nudged, tolerance=1e-7)

# %% [markdown]
# ### The step
#
# The loss is no longer convex, and has too many weights for Newton's method. We take small steps downhill instead. For each array of weights $\theta$, with the gradient $g$, we keep a running mean $\bar g$ of the gradient, and another, $r$, of the mean square of its entries:
#
# $$
# \begin{aligned}
# \bar g &\leftarrow 0.9 \, \bar g + 0.1 \, g , \\
# r &\leftarrow 0.9 \, r + 0.1 \operatorname{mean}(g^2) , \\
# \theta &\leftarrow \theta - \text{rate} \cdot \bar g / \sqrt{r} .
# \end{aligned}
# $$ (eq-learned-step)
#
# The first line averages out noise. Dividing by $\sqrt r$ makes the rate the typical size of a step, whatever the size of the gradient. We lower the rate steadily to zero, and start close to mean field, with every $V$ and $W$ the identity.
#
# (sec-learned-echo)=
# ## The echo
#
# Which proteins should we score? The obvious choice is to show all the known labels in $Y$, and to score all the known proteins. That was safe in Chapter 2, because a protein is not its own neighbor. But it is its neighbor's neighbor. With two layers, its label goes out along each edge and comes back, with a weight that is proportional to
#
# $$
# (\tilde A^2)_{ii} = \sum_j \frac{A_{ij}^2}{d_i \, d_j} > 0 .
# $$ (eq-learned-echo)
#
# Training will find this *echo*, and learn to listen to it. An unknown protein has none.
#
# The cure is *masking*. At each step we hide a fresh quarter of the known proteins, by setting their rows of $Y$ to zero, and score only those. They are then in the position of unknown proteins. We divide the other rows by $3/4$, so that the sums are as large as they will be when all known labels are shown.

# %%
HIDDEN, STEPS, RATE = 0.25, 150, 0.1


def train(network, X, known, *, masked):
    """Fit two layers to the known rows of X, and return every protein's log-odds."""
    A, xbar = normalize(network), X[known].mean(axis=0)
    Y = standardize(X, xbar) * known[:, None]
    identities = np.tile(np.eye(len(xbar)), (2, 1, 1))
    weights = [identities, identities.copy(), np.tile(logit(xbar), (2, 1))]
    means, squares = [0, 0, 0], [0, 0, 0]
    for step in range(STEPS):
        scored, shown = known, Y
        if masked:
            scored = known & (rng.random(len(known)) < HIDDEN)
            shown = Y * ~scored[:, None] / (1 - HIDDEN)
        Ms = forward(A, shown, xbar, *weights)[1]
        for k, g in enumerate(backward(A, shown, xbar, weights[1], Ms, X, scored)):
            means[k] = 0.9 * means[k] + 0.1 * g
            squares[k] = 0.9 * squares[k] + 0.1 * np.mean(g**2)
            weights[k] -= RATE * (1 - step / STEPS) * means[k] / np.sqrt(squares[k])
    return forward(A, Y, xbar, *weights)[0]


# %% [markdown]
# We train both ways on two generated networks, with a third of the proteins held out. In one, half of the edges were drawn between proteins that share a term. In the other, the edges know nothing about the terms.

# %% tags=["hide-input"]
rows = {}
for name, homophily in {"Informative": 0.5, "Random": 0}.items():
    network, annotations = make_function_network(
        1500, 4, mean_degree=5, homophily=homophily, extra_terms=0, seed=SEED
    )
    X, known = annotations.to_numpy(), np.arange(1500) % 3 > 0
    for way, masked in {"All shown": False, "Masked": True}.items():
        log_odds = train(network, X, known, masked=masked)
        hits = top_hits(log_odds, X)
        rows[name, way] = hits[known].mean(), hits[~known].mean(), loss(log_odds, X, ~known)
echo = pd.DataFrame(rows, ["Known", "Held out", "Held-out loss"]).T.rename_axis(
    ["Edges", "Training"]
)
fooled, sound = echo.loc["Random", "All shown"], echo.loc["Random", "Masked"]
claim(fooled["Known"] > fooled["Held out"] + 0.3, "the echo looks like skill on random edges.")
claim(abs(sound["Known"] - sound["Held out"]) < 0.1, "the masked model is not fooled.")
harm = echo.xs("All shown", level=1) - echo.xs("Masked", level=1)
claim([*(harm["Held out"] < 0), *(harm["Held-out loss"] > 0)], "the echo harms held-out proteins.")
table(
    echo,
    "tab-learned-echo",
    caption="Top-1 accuracy on the known and on the held-out proteins, and the loss of the latter.",
    formats={"Known": "{:.0%}", "Held out": "{:.0%}", "Held-out loss": "{:.2f}"},
)

# %% [markdown]
# With all labels shown, the model names the term of {eval}`f"{fooled['Known']:.0%}"` of the known proteins from edges that are pure noise ({numref}`tab-learned-echo`). The held-out proteins expose it. The echo does not merely flatter: on both networks it teaches the wrong weights, and the masked model predicts better. Even that model hears an echo when we finally show it all known labels, so judge it too by held-out proteins alone. This is the leak of {ref}`Chapter 5 <chapter-5>` in a new place, inside the model.

# %% [markdown] tags=["question"]
# **Quick question.** When is it safe to show all known labels and score the same proteins?
#
# 1. With any number of layers, as long as no protein is joined to itself.
# 2. With one layer, if no protein is joined to itself.
# 3. Whenever the accuracy is measured on held-out proteins.
#
# <details><summary>Answers</summary>
#
# 1. **No.** A walk of two edges returns to its start without any such loop.
# 2. **Yes.** Then no walk returns in time. That is Chapter 2's model. A graph convolution adds those loops, and so leaks even in one layer.
# 3. **No.** The measurement is then honest, but the weights have still been spoiled.
#
# </details>

# %% [markdown]
# ## Too many layers
#
# If two layers see two edges far, why not take twenty? Strip the graph convolution {eq}`eq-graph-convolution` down to its gathering, so that $t$ layers turn a column $y$ of labels into $\tilde A^{\,t} y$. The symmetric matrix $\tilde A$ has orthonormal eigenvectors $e_a$, with eigenvalues $\lambda_a$, and so
#
# $$
# \tilde A^{\,t} y = \sum_a \lambda_a^t \, (e_a^\top y) \, e_a .
# $$ (eq-oversmoothing)
#
# One eigenvector is easy to find. The vector with the entries $\sqrt{d_i}$ is unchanged by $\tilde A$:
#
# $$
# \sum_j \tilde A_{ij} \sqrt{d_j} = \frac{\sum_j A_{ij}}{\sqrt{d_i}} = \sqrt{d_i} .
# $$
#
# So its eigenvalue is 1. To bound the others, write any eigenvector's entries as $z_i \sqrt{d_i}$. Row $i$ of $\tilde A e = \lambda e$, divided by $\sqrt{d_i}$, then says
#
# $$
# \lambda z_i = \sum_j \frac{A_{ij}}{d_i} \, z_j .
# $$
#
# The right side is a weighted mean of the neighbors' $z_j$. Take the protein with the largest $|z_i|$. No mean exceeds that in size, so $|\lambda| \le 1$. Equality needs every neighbor to have $z_j = \lambda z_i$, and then the same holds for their neighbors, all through a connected network. For $\lambda = 1$ that is the eigenvector that we have. For $\lambda = -1$ the sign must flip along every edge, which is impossible if there is a cycle of odd length, such as a triangle.
#
# In a connected network with such a cycle, every other part of the sum {eq}`eq-oversmoothing` therefore dies away. In the end each column is a multiple of $\sqrt{d_i}$, and all proteins rank the terms alike. This is *oversmoothing*. Move the slider of {numref}`fig-learned-smoothing` to watch it.

# %% tags=["hide-input"]
network, annotations = make_function_network(900, 3, mean_degree=8, extra_terms=0, seed=SEED)
X, known = annotations.to_numpy(), np.arange(900) % 3 == 0
A, linked = normalize(network), network.degrees.to_numpy() > 0
tested = ~known & linked
smoothed = [standardize(X, X[known].mean(axis=0)) * known[:, None]]
for _ in range(32):
    smoothed.append(A @ smoothed[-1])
depths = [1, 2, 4, 8, 16, 32]
gathering = [top_hits(smoothed[t][tested], X[tested]).mean() for t in depths]
learned = []
for t in depths:
    model = LearnedField(layers=t, seed=SEED).fit(network, annotations[known])
    learned.append(top_hits(model.decision_function().to_numpy()[tested], X[tested]).mean())
claim(
    gathering[0] < max(gathering) > gathering[-1] + 0.2, "gathering helps at first, and then fails."
)
claim(learned[-1] > max(learned) - 0.05, "the learned layers survive depth.")


def draw_smoothing(t):
    fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 3))
    points = smoothed[t][tested] / np.sqrt(network.degrees.to_numpy()[tested, None])
    for term, (color, marker) in enumerate([(BLUE, "o"), (RED, "^"), (GRAY, "s")]):
        left.plot(*points[X[tested, term], :2].T, marker, color=color, ms=2.5, label=f"T{term}")
    left.set(xlim=(-0.1, 0.12), ylim=(-0.1, 0.12), xlabel="Score of T0", ylabel="Score of T1")
    left.legend(loc="upper right", handletextpad=0, markerscale=2)
    right.plot(depths, learned, "s-", color="black", label="Learned layers")
    right.plot(depths, gathering, "o--", color=RED, label="Gathering alone")
    right.axvline(t, color=GRAY, lw=1)
    right.set_xscale("log", base=2)
    right.set_xticks(depths, depths)
    right.set(xlabel="Layers", ylabel="Top-1 accuracy", ylim=(0, 1))
    right.legend(loc="lower left", frameon=True, framealpha=1, edgecolor="white")
    return fig


slider(
    draw_smoothing,
    depths,
    "fig-learned-smoothing",
    label="Layers",
    caption=r"A generated network with three terms, in which a third of the proteins are known. Left: the unknown proteins after gathering alone, marked by their true term. Scores are divided by $\sqrt{d_i}$. Right: their accuracy.",
    alt="Three clouds of points first separate and then shrink to one point. The accuracy of gathering rises and falls, while that of the learned layers stays level.",
    start=2,
)

# %% [markdown]
# A little gathering sorts the proteins by term, and a lot of it shrinks them to one point. Our layers do not collapse. The labels $\tilde A Y$ enter each of them afresh, as the clamped labels do in mean field, and training is free to turn $W$ down. But beyond the second layer they gain little either: in a network where everything is a few edges from everything else, distant labels say little.

# %% [markdown] tags=["question"]
# **Quick question.** After very many layers of gathering alone, what can you still read from a protein's scores?
#
# 1. Its commonest neighboring term.
# 2. Nothing at all.
# 3. Its degree.
#
# <details><summary>Answers</summary>
#
# 1. **No.** That is what the first layer shows. It lies in the parts of the sum that die away.
# 2. **No.** One eigenvector survives, and its entries differ between proteins.
# 3. **Yes.** Every column has become a multiple of $\sqrt{d_i}$.
#
# </details>

# %% [markdown]
# ## Does it pay in yeast?
#
# The library's `LearnedField`, in `ppilib/function/learned_field.py`, is our two layers with masking, and one refinement. With a hundred terms, each $V$ and $W$ has ten thousand entries, and a few thousand proteins cannot determine them all. So each matrix is a multiple of the identity, which learns fast, plus a free part, which learns fifty times more slowly. Given its weights, our `forward` must return its scores.

# %%
model = LearnedField(seed=SEED).fit(network, annotations[known])
V, W, xbar = model.weights_[:, 0], model.weights_[:, 1], X[known].mean(axis=0)
by_hand, _ = forward(A, standardize(X, xbar) * known[:, None], xbar, V, W, model.offsets_)
theirs = model.decision_function().to_numpy()
agree("By hand and by the library", by_hand[model.reached_], theirs[model.reached_], tolerance=1e-3)

# %% [markdown]
# We chose its form and settings on generated networks and on four other yeast networks (MIPS, Krogan, Collins and WI-PHI), and fixed them before we scored it on the BioGRID network of 2019. That is not a wholly fresh test: those networks share proteins, annotations and many edges with this one. The terms are the processes of the GO slim. To keep the chapter quick we use two folds, so the accuracies are lower than Chapter 6's with five.

# %%
yeast, slim = fetch_biogrid(), fetch_go_slim()
unweighted = Network(yeast.proteins, yeast.binary)
contenders = {
    "Weighted vote": (MajorityVote(weighted=True), yeast),
    "Random field": (MarkovRandomField(), yeast),
    "Learned, one layer": (LearnedField(layers=1, seed=SEED), yeast),
    "Learned, no edge weights": (LearnedField(seed=SEED), unweighted),
    "Learned": (LearnedField(seed=SEED), yeast),
    "Stacked (Chapter 6)": (StackedPredictor(seed=SEED), yeast),
}
results = {
    name: model.cross_validate(edges, slim, folds=2, seed=SEED)
    for name, (model, edges) in contenders.items()
}


# %% tags=["hide-input"]
def points(first, second):
    """The paired difference of two rows of hits, in percentage points."""
    return paired_difference(100 * first, 100 * second)


gains = {name: points(r.hits, results["Random field"].hits) for name, r in results.items()}
accuracy = {name: r.accuracy for name, r in results.items()}
gap = points(results["Stacked (Chapter 6)"].hits, results["Learned"].hits)
claim(gains["Learned"].value >= 5, "the learned field gains at least five points on the field.")
claim(gains["Learned, no edge weights"].low > 0, "it beats the field without edge weights too.")
claim(
    accuracy["Learned"] > max(accuracy["Learned, one layer"], accuracy["Learned, no edge weights"]),
    "the second layer and the edge weights both help.",
)
claim(gap.low > 0, "the stacked model stays ahead.")
summary = pd.DataFrame(
    {
        "Top-1 accuracy": accuracy,
        "Points over the field": {
            name: f"{gain:.1f}" for name, gain in gains.items() if name != "Random field"
        },
    }
)
table(
    summary,
    "tab-learned-yeast",
    caption="Two-fold cross-validation on the 2019 network. The differences are paired by protein, with 95% intervals.",
    formats="{:.1%}",
)
headline(
    "Does mean field gain from learned weights?",
    f"On the 2019 yeast network, with half the labels hidden, the learned top term is right for {accuracy['Learned']:.1%} of proteins ({accuracy['Learned, no edge weights']:.1%} without edge weights), against {accuracy['Random field']:.1%} for the unweighted random field, {accuracy['Weighted vote']:.1%} for a weighted vote and {accuracy['Stacked (Chapter 6)']:.1%} for our stacked model.",
)

# %% [markdown]
# The learned updates gain {eval}`f"{gains['Learned'].value:.1f}"` points over the field ({numref}`tab-learned-yeast`). The field ignores edge weights, so the row without them is the comparison on equal terms, and it gains {eval}`f"{gains['Learned, no edge weights'].value:.1f}"`. That gain belongs to the training and to our other changes together, and the table does not split it between them. It does show that the second layer earns its place.
#
# The stacked model of {ref}`Chapter 6 <chapter-6>` stays {eval}`f"{gap.value:.1f}"` points ahead. It is handed a measure of how alike two proteins' partners are, and a regression that discounts redundant neighbors. Our two layers have neither. A neural network is a way to fit a function, and no guarantee of the best one.
#
# ### Would a better fit of the field have done as well?
#
# Chapter 4 showed that sampling the unknown labels and refitting recovers a planted field, where deleting them does not. Perhaps the field lost only because we fitted it badly? We hide half of the labels once, in a new split, and try both fits.

# %% tags=["hide-input"]
annotated = slim[slim.index.isin(yeast.proteins) & slim.any(axis=1)]
held = np.random.default_rng(SEED).random(len(annotated)) < 0.5
rows, hits = {}, {}
for name, refits in {"Delete": 0, "Sample and refit": 20}.items():
    field = MarkovRandomField(refits=refits, seed=SEED).fit(yeast, annotated[~held])
    hits[name] = top_hits(field.decision_function(annotated.index[held]), annotated[held])
    rows[name] = field.eta_["η2"].median(), (field.beta_ < 1).mean(), hits[name].mean()
everything = MarkovRandomField().fit(yeast, annotated).eta_["η2"].median()
refitted = pd.DataFrame(rows, [r"Median $\eta_2$", "Terms tempered", "Top-1 accuracy"]).T
(deleted, flooded, _), (sampled, still_flooded, _) = refitted.to_numpy()
claim(
    points(hits["Delete"], hits["Sample and refit"]).low > 0, "the refitted field predicts worse."
)
claim(abs(sampled - everything) < 0.1, "refitting finds the coupling of the full data.")
claim(deleted < 1.4 * everything, "deleting finds a much stronger coupling.")
claim(0 < still_flooded < flooded, "fewer terms flood after refitting, but some still do.")
table(
    refitted,
    "tab-learned-refits",
    caption=f"Two fits of the random field to the 2019 network, with half of the labels hidden. With none hidden, pseudo-likelihood gives a median coupling of {everything:.2f}.",
    formats=dict(zip(refitted, ["{:.2f}", "{:.0%}", "{:.1%}"], strict=True)),
)

# %% [markdown]
# Refitting does its job: from half of the labels it finds nearly the coupling that all of them give, and few terms still need tempering ({numref}`tab-learned-refits`). Yet it predicts worse.
#
# The first column suggests why. In Chapter 4's planted field, deleting proteins left the coupling about where it was. Here it makes it much stronger. That is the mark of the clustered neighbors of {ref}`Chapter 3 <chapter-3>`: the members of a complex are one witness, so when half of them are hidden, each of the others should count for more. Deleting learns just that, because it fits the very question that we then ask. The refitted field gives a known neighbor only its old weight, and leaves the rest to the unknown ones, through a coupling that is the same inside a complex as anywhere else.
#
# When a model is wrong, a better estimate of its parameters need not predict better. That is the case for training the prediction itself.
#
# ## Things to try
#
# - Set `ETA` to `(0.6, 0.6, -3)`. Watch the term flood {numref}`fig-learned-unrolled`.
# - Set `HIDDEN` to 0.9. Training then sees far fewer labels than prediction does: watch the held-out loss in {numref}`tab-learned-echo`.
# - Raise `mean_degree` in the cell of that table to 30. Each protein's echo is now fainter, but so is the noise from all the others. Does the accuracy on the known proteins with random edges come down?
#
# ## Takeaways
#
# - A fixed number of mean-field updates is a function from known labels to probabilities. With free weights it is a graph neural network.
# - The gradient is expected minus observed, sent back along the edges. Check it by finite differences.
# - From two layers on, a protein hears its own label. Train on masked labels, or the model learns the echo.
# - Repeated gathering leaves only the degree. Feeding the labels into every layer prevents that.
# - In yeast the learned updates beat the field that they came from, and not the stacked model.
#
# ## Exercises

# %% tags=["setup", "in-page"]
import numpy as np

from ppilib.exercises import expect


def sigma(t):
    """The logistic function."""
    return (1 + np.tanh(t / 2)) / 2


# The adjacency matrices of a triangle with a tail, and of a hub with four leaves.
kite = np.array([[0.0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
star = np.zeros((5, 5))
star[0, 1:] = star[1:, 0] = 1

# %% [markdown] tags=["exercise", "in-page"]
# ### A graph convolution
#
# *Level: basic. Time: 15 minutes.*
#
# A network has the symmetric matrix $A$ of edge weights, and protein $i$ has the degree $d_i = \sum_j A_{ij}$, which is not zero. The normalized matrix $\tilde A$ is {eq}`eq-learned-adjacency`.
#
# Write one layer {eq}`eq-graph-convolution` of a graph convolution. `H` has a row for each protein, and `W` mixes its columns. Before you normalize, join each protein to itself by an edge of weight 1.


# %% tags=["blank"]
def convolve(A, H, W):
    """Return the next H."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    convolve(1 - np.eye(2), np.array([[4.0], [2.0]]), np.array([[1.0, -1.0]])),
    [[3, 0], [3, 0]],
    "Two joined proteins should each average both rows. Do the degrees count the new loops?",
)
expect(
    convolve(kite, np.eye(4)[:, 3:], np.eye(1)),
    [[0], [0], [8**-0.5], [0.5]],
    "The degrees at both ends of an edge matter.",
)


# %% tags=["mistake"]
# A tempting wrong answer.
# The loops are added after the degrees were taken.
def convolve(A, H, W):
    d = A.sum(axis=1)
    return np.maximum(0, (A + np.eye(len(A))) / np.sqrt(np.outer(d, d)) @ H @ W)


# %% [markdown] tags=["solution"]
# The loops are edges like any other, so they count in the degrees. Otherwise the largest eigenvalue would exceed 1, and the values would grow with every layer.


# %% tags=["solution"]
def convolve(A, H, W):
    A = A + np.eye(len(A))
    d = A.sum(axis=1)
    return np.maximum(0, A / np.sqrt(np.outer(d, d)) @ H @ W)


print(convolve(kite, np.eye(4)[:, 3:], np.eye(1)).round(3))

# %% tags=["hidden"]
expect(
    convolve(2 * star, np.eye(5)[:, :1], np.array([[3.0, -3.0]])),
    [[1 / 3, 0]] + [[6 / 27**0.5, 0]] * 4,
    "Try a weighted network.",
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### How loud is the echo?
#
# *Level: basic. Time: 15 minutes.*
#
# A network has the symmetric matrix $A$ of edge weights, and protein $i$ has the degree $d_i = \sum_j A_{ij}$, which is not zero. The normalized matrix $\tilde A$ is {eq}`eq-learned-adjacency`.
#
# Two rounds of gathering turn a vector of labels $y$ into $\tilde A \tilde A y$. Write `echo(A)`: for each protein, the share of the total weight in its row of that product which falls on its own label. In a star, who hears more of itself, the hub or a leaf, and why?


# %% tags=["blank"]
def echo(A):
    """Return one share for each protein."""
    return ...


# %% tags=["check", "raises-exception"]
expect(
    echo(1 - np.eye(3)),
    [0.5, 0.5, 0.5],
    "In a triangle, list the walks of two edges that start at one protein.",
)
expect(
    echo(kite),
    [0.40724, 0.40724, 0.6202, 0.41421],
    "Did you normalize before you multiplied?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# ** squares each entry. It does not multiply the matrices.
def echo(A):
    d = A.sum(axis=1)
    twice = (A / np.sqrt(np.outer(d, d))) ** 2
    return np.diag(twice) / twice.sum(axis=1)


# %% [markdown] tags=["solution"]
# The hub hears only itself: its leaves have no other neighbor, so every walk of two edges returns. A leaf's walks pass through the hub and end at any leaf, so it is one voice among all of them. The echo is loud where a protein's neighbors have few other partners.


# %% tags=["solution"]
def echo(A):
    d = A.sum(axis=1)
    once = A / np.sqrt(np.outer(d, d))
    twice = once @ once
    return np.diag(twice) / twice.sum(axis=1)


print(echo(star))

# %% tags=["hidden"]
expect(echo(star), [1, 0.25, 0.25, 0.25, 0.25], "Try the star.")
expect(echo(1 - np.eye(6)), [0.2] * 6, "Try a larger clique.")

# %% [markdown] tags=["exercise", "in-page"]
# ### Backpropagation with one weight
#
# *Level: intermediate. Time: 25 minutes.*
#
# Take one term, a symmetric matrix $A$, and a vector $y$ of shown labels. Two layers share a single weight $w$. The first computes $m = \sigma(w A y)$, and the second the log-odds $\Lambda = w A m$. Here $\sigma(t) = 1 / (1 + e^{-t})$ acts on each entry, and is `sigma` in the code. For the true labels $x_i$, each 0 or 1, the loss is the sum over all proteins of $\ln(1 + e^{\Lambda_i}) - x_i \Lambda_i$.
#
# Derive the derivative of the loss by $w$, and write it as a function. Use no finite differences, except to check yourself.


# %% tags=["blank"]
def slope(A, y, x, w):
    """Return the derivative of the loss by w."""
    return ...


# %% tags=["check", "raises-exception"]
shown, truth = np.array([1.0, 0, 0, -1]), np.array([1, 1, 0, 0])
expect(
    slope(kite, shown, truth, 0.0),
    0.0,
    "At w = 0 every probability is one half. Start with the derivative by the log-odds.",
)
expect(
    slope(kite, shown, truth, 0.8),
    1.08883,
    "In how many places does w act on the loss?",
    tolerance=1e-4,
)


# %% tags=["mistake"]
# A tempting wrong answer.
# This treats m as a constant, although it depends on w too.
def slope(A, y, x, w):
    m = sigma(w * A @ y)
    return (sigma(w * A @ m) - x) @ (A @ m)


# %% [markdown] tags=["solution"]
# The derivative by the log-odds is $\Delta = \sigma(\Lambda) - x$. The second layer's use of $w$ contributes $\Delta^\top A m$. Sent back one layer, the error is $w A \Delta$, times $m (1 - m)$ entry by entry, and it meets the first layer's input $A y$. A shared weight gets the sum of the gradients from all the places where it is used.


# %% tags=["solution"]
def slope(A, y, x, w):
    m = sigma(w * A @ y)
    delta = sigma(w * A @ m) - x
    earlier = w * (A @ delta) * m * (1 - m)
    return delta @ (A @ m) + earlier @ (A @ y)


print(f"{slope(kite, np.array([1.0, 0, 0, -1]), np.array([1, 1, 0, 0]), 0.8):.4f}")

# %% tags=["hidden"]
expect(
    slope(star, np.array([0.0, 1, 1, -1, 0]), np.array([1, 0, 1, 0, 1]), -0.6),
    -1.58303,
    "Try another network.",
    tolerance=1e-4,
)

# %% [markdown] tags=["exercise", "in-page", "written"]
# ### How many layers until the signal is gone?
#
# *Level: intermediate. Time: 20 minutes.*
#
# A network has the symmetric matrix $A$ of edge weights, and protein $i$ has the degree $d_i = \sum_j A_{ij}$, which is not zero. The normalized matrix $\tilde A$ is {eq}`eq-learned-adjacency`.
#
# Each layer of gathering multiplies a vector by $\tilde A$. That keeps its part along the eigenvector with the eigenvalue 1, and multiplies the part along any other eigenvector by its eigenvalue. Write `depth(A)`: the fewest layers after which all those other parts have shrunk to a hundredth of their size or less. Assume that the network is connected and has a triangle. What would go wrong on the star?


# %% tags=["blank"]
def depth(A):
    """Return a whole number of layers."""
    return ...


# %% tags=["check", "raises-exception"]
expect(depth(1 - np.eye(3)), 7, "Which of the other eigenvalues dies away most slowly?")
expect(depth(kite), 15, "Look at all the eigenvalues of this network, from both ends of the list.")


# %% tags=["mistake"]
# A tempting wrong answer.
# The second largest eigenvalue need not be the second largest in size.
def depth(A):
    d = A.sum(axis=1)
    second = np.linalg.eigvalsh(A / np.sqrt(np.outer(d, d)))[-2]
    return int(np.ceil(np.log(0.01) / np.log(abs(second))))


# %% [markdown] tags=["solution"]
# The slowest part has the largest $|\lambda|$ below 1, and we need $|\lambda|^t \le 0.01$. The star has no cycle of odd length, and has the eigenvalue $-1$: values swing between the hub and the leaves forever. Joining each protein to itself, as a graph convolution does, removes that.


# %% tags=["solution"]
def depth(A):
    d = A.sum(axis=1)
    slowest = abs(np.linalg.eigvalsh(A / np.sqrt(np.outer(d, d)))[:-1]).max()
    return int(np.ceil(np.log(0.01) / np.log(slowest)))


print(depth(kite))

# %% tags=["hidden"]
expect(depth(1 - np.eye(6)), 3, "Try a larger clique.")
expect(depth(kite + 3 * np.eye(4)), 18.0, "Try a network with heavy loops.")

# %% [markdown] tags=["exercise"]
# ### Masking is pseudo-likelihood
#
# *Level: advanced. Time: 20 minutes.*
#
# Take one term, whose labels $x_i$ are 0 or 1 and all known, and whose frequency is $\bar x$. The network has the adjacency matrix $A$, and protein $i$ has $C_i$ neighbors, of which $N_i$ have the term. One layer gives it the log-odds $b + c \, C_i + v \sum_j A_{ij} y_j$, where $b$, $c$ and $v$ are weights, and $y_j$ is $x_j - \bar x$ if that label is shown and 0 if it is masked.
#
# We mask one protein at a time, and add up minus the log of the probability that the layer gives to its true label. Show that this is the loss of a logistic regression on $C$ and $N$ whose log-odds are $-(\eta_0 + \eta_1 C + \eta_2 N)$, and find $\eta$. Why does the masking make no difference here, and why do deeper networks mask many proteins at once?

# %% [markdown] tags=["solution"]
# When only $i$ is masked, all its neighbors are shown, and the sum is $N_i - \bar x C_i$. The log-odds are $b + (c - v \bar x) C_i + v N_i$, so $\eta = (-b, \; v \bar x - c, \; -v)$. Each term of the loss is minus the log of a protein's probability given all the others, and the sum is minus the log of the pseudo-likelihood.
#
# Since $A_{ii} = 0$, one layer never reads $y_i$, so a single pass with everything shown gives all the terms at once. With two layers each protein would need a pass of its own. Masking a quarter scores many proteins in one pass, at the price of hiding some of each one's neighbors.

# %% [markdown]
# ## Further reading
#
# {cite:t}`dai2016` build a graph neural network by unrolling mean field and belief propagation. {cite:t}`kipf2017` introduce the graph convolution, and {cite:t}`li2018` explain it as smoothing, and warn of oversmoothing. {cite:t}`shi2021` train on masked labels together with features. {ref}`Chapter 19 <chapter-19>` meets masking again, in a language model.
#
# ## References
