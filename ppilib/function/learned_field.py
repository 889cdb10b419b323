"""A few mean-field updates with free weights, trained on hidden labels (chapter 17)."""

import numpy as np
from scipy import sparse
from scipy.special import logit

from ppilib.checks import as_generator, require_count
from ppilib.errors import InputError
from ppilib.function.base import LogOddsModel
from ppilib.function.counts import frequency
from ppilib.graphs import normalized
from ppilib.loops import progress

MAX_TERMS = 1000
_HIDDEN = 0.25  # the share of the known proteins that each step of training hides
_RATE, _CROSS_RATE = 0.25, 0.005


class LearnedField(LogOddsModel):
    """A graph neural network: the update :eq:`eq-learned-layer`, applied `layers` times.

    Each step of training hides a quarter of the known proteins, and lowers the loss of their labels
    along the gradient :eq:`eq-learned-backward`. Edge weights count. Time grows with the square of
    the number of terms, and more than 1,000 in one aspect are refused.

    Parameters
    ----------
    layers
        The number of updates, and so the number of edges that evidence can travel.
    steps
        The length of training.
    cross
        Whether a neighbor's term may speak for other terms. If not, V and W are multiples of the
        identity.
    seed
        Seeds the choice of the hidden proteins.

    Attributes
    ----------
    weights_ : numpy.ndarray
        Each layer's V and W, in shape (layers, 2, terms, terms).
    offsets_ : numpy.ndarray
        Each layer's b, in shape (layers, terms).

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> LearnedField().cross_validate(*make_function_network()).accuracy > 0.6
    True
    """

    def __init__(
        self, *, layers: int = 2, steps: int = 60, cross: bool = True, seed: int = 0
    ) -> None:
        self.layers = layers
        self.steps = steps
        self.cross = cross
        self.seed = seed

    def _fit(self) -> None:
        require_count("layers", self.layers)
        require_count("steps", self.steps)
        if (terms := len(self.terms_)) > MAX_TERMS:
            raise InputError(
                f"LearnedField takes up to {MAX_TERMS:,} terms, not {terms:,}: use StackedPredictor"
            )
        rng, known = as_generator(self.seed), np.flatnonzero(self.known_)
        A = normalized(self.network_.adjacency).astype(np.float32)  # eq-learned-adjacency
        X = self.labels_.astype(np.float32)
        prior = frequency(self.labels_.sum(axis=0), len(known), 0.5).astype(np.float32)
        Y = standardize(X, prior) * self.known_[:, None]
        # Each matrix is a multiple of the identity, which learns fast, plus a slow free part.
        gain = np.ones((self.layers, 2, 1, 1), np.float32)
        identity = np.eye(terms, dtype=np.float32)
        free, b = 0 * gain * identity, np.tile(logit(prior), (self.layers, 1))
        parameters, rates = (gain, free, b), (_RATE, _CROSS_RATE * self.cross, _RATE)
        means, squares = [0.0] * 3, [0.0] * 3
        for step in progress(range(self.steps), "Training"):
            hidden = rng.choice(known, int(np.ceil(_HIDDEN * len(known))), replace=False)
            visible = Y / (1 - _HIDDEN)  # as loud in all as every label will be in the end
            visible[hidden] = 0
            weights = gain * identity + free
            _, tape = forward(A, visible, prior, weights, b)
            error = np.zeros_like(X)
            error[hidden] = (tape[-1][-1][hidden] - X[hidden]) / len(hidden)
            by_weights, by_b = backward(A, error, prior, weights, tape)
            by_gain = (by_weights * identity).sum(axis=(2, 3), keepdims=True)
            for k, slope in enumerate((by_gain, by_weights, by_b)):  # eq-learned-step
                means[k] = 0.9 * means[k] + 0.1 * slope
                squares[k] = 0.9 * squares[k] + 0.1 * np.mean(slope**2)
                pace = rates[k] * (1 - step / self.steps) / (np.sqrt(squares[k]) + 1e-8)
                parameters[k][...] -= pace * means[k]
        self.weights_, self.offsets_ = gain * identity + free, b
        self.log_odds_, _ = forward(A, Y, prior, self.weights_, b)

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self.log_odds_[rows]


def standardize(m: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Measure labels or marginals from the term's frequency, in standard deviations of a label."""
    return (m - prior) / np.sqrt(prior * (1 - prior))


def forward(
    A: sparse.csr_array, Y: np.ndarray, prior: np.ndarray, weights: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, list[tuple[np.ndarray, ...]]]:
    """Return the last log-odds, and a tape of what each layer heard and what it concluded."""
    labels, beliefs = A @ Y, np.zeros_like(Y)
    tape: list[tuple[np.ndarray, ...]] = []
    for (V, W), offset in zip(weights, b, strict=True):
        if tape:
            beliefs = A @ standardize(tape[-1][-1], prior)
        log_odds = offset + labels @ V + beliefs @ W
        tape.append((labels, beliefs, (1 + np.tanh(log_odds / 2)) / 2))  # σ, but faster
    return log_odds, tape


def backward(
    A: sparse.csr_array,
    error: np.ndarray,
    prior: np.ndarray,
    weights: np.ndarray,
    tape: list[tuple[np.ndarray, ...]],
) -> tuple[np.ndarray, np.ndarray]:
    """Turn the loss's derivative by the last log-odds into those by the weights and offsets."""
    by_weights, by_b = np.empty_like(weights), np.empty_like(weights[:, 0, 0])
    for t in reversed(range(len(weights))):
        labels, beliefs, _ = tape[t]
        by_weights[t], by_b[t] = (labels.T @ error, beliefs.T @ error), error.sum(axis=0)
        if t:
            M, W = tape[t - 1][-1], weights[t, 1]
            error = (A @ error @ W.T) * M * (1 - M) / np.sqrt(prior * (1 - prior))
    return by_weights, by_b
