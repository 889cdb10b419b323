"""A potential fitted by maximum likelihood, with Newton's method (chapter 2).

A *shell* is a pair (C, N): the counts among the proteins at one distance. Mostly there is only
one, that of the neighbors.
"""

import warnings

import numpy as np
import pandas as pd
from scipy.linalg import lapack
from scipy.special import expit, log_expit
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import require_count, require_positive
from ppilib.function.base import LogOddsModel
from ppilib.function.counts import Shell, frequency, shell_counts

PENALTY = 1e-6
_MAX_STEPS = 1000
_TOLERANCE = 1e-10  # on twice the loss that a step expects to remove


class LogisticPotential(LogOddsModel):
    """The potential :eq:`eq-potential`, fitted to each term by solving :eq:`eq-moments`.

    Parameters
    ----------
    degree
        The degree of the polynomial in C and N.
    order
        The greatest distance at which neighbors count. Each distance has its own C and N.
    penalty
        Adds ``penalty / 2`` times the squared distance of alpha from the fit that ignores the
        network. The default keeps separable terms finite, and does not move an ordinary fit.

    Attributes
    ----------
    alpha_ : pandas.DataFrame
        Terms by (α0, α1, α2, ...): the coefficients of 1, C, N, C², CN, N² and so on, followed by
        those of each greater distance. The log-odds are *minus* the potential.
    n_iter_ : int
        The most Newton steps that any term took.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> alpha = LogisticPotential().fit(*make_function_network()).alpha_
    >>> bool((alpha["α2"] < 0).all())
    True
    """

    def __init__(self, degree: int = 1, *, order: int = 1, penalty: float = PENALTY) -> None:
        self.degree = degree
        self.order = order
        self.penalty = penalty

    def _fit(self) -> None:
        require_count("degree", self.degree)
        require_positive("penalty", self.penalty)
        known = np.flatnonzero(self.known_)
        shells = shell_counts(self.network_, self.labels_, known, order=self.order)
        alpha, self.n_iter_ = maximum_likelihood(
            shells, self.labels_[known], degree=self.degree, penalty=self.penalty
        )
        self.alpha_ = pd.DataFrame(alpha, self.terms_).add_prefix("α")

    def _score(self, rows: np.ndarray) -> np.ndarray:
        shells = shell_counts(self.network_, self.labels_, rows, order=self.order)
        scores = np.empty((len(rows), len(self.terms_)))
        for term, alpha in enumerate(self.alpha_.to_numpy()):
            scores[:, term] = -features([(C, N[:, term]) for C, N in shells], self.degree) @ alpha
        return scores


def maximum_likelihood(
    shells: list[Shell], x: np.ndarray, *, degree: int = 1, penalty: float = PENALTY
) -> tuple[np.ndarray, int]:
    """Fit each term on its own. Return α (terms, features), and the most steps that any took.

    The labels `x`, and the N of each shell, have the shape (proteins, terms).
    """
    fits = []
    for term in range(x.shape[1]):
        cells, n, s = pool([(C, N[:, term]) for C, N in shells], x[:, term])
        fits.append(newton(features(cells, degree), n, s, penalty))
    alpha, steps = zip(*fits, strict=True)
    if max(steps) == _MAX_STEPS:
        message = "Newton's method did not converge: lower the degree or raise the penalty"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return np.array(alpha), max(steps)


def features(shells: list[Shell], degree: int) -> np.ndarray:
    """Return one term's φ, as the columns 1, then C, N, C², CN, N² and so on for each shell."""
    phi = [np.ones(len(shells[0][0]))]
    for C, N in shells:
        C, N = C.astype(float), N.astype(float)
        phi += [C ** (d - k) * N**k for d in range(1, degree + 1) for k in range(d + 1)]
    return np.array(phi).T


def pool(shells: list[Shell], x: np.ndarray) -> tuple[list[Shell], np.ndarray, np.ndarray]:
    """Gather the proteins with equal C and N into one cell: :eq:`eq-pooled-loss`.

    Return the cells' counts, their sizes n and their numbers s of active proteins.

    >>> pool([(np.array([2, 1, 2, 2]), np.array([1, 0, 1, 2]))], np.array([1, 0, 0, 1]))
    ([(array([1, 2, 2]), array([0, 1, 2]))], array([1., 2., 1.]), array([0., 1., 1.]))
    """
    if len(shells) > 1:  # Few proteins share all their counts, so each is a cell of its own.
        return shells, np.ones(len(x)), x.astype(float)
    C, N = shells[0][0].astype(int), shells[0][1].astype(int)
    width = N.max() + 1
    cell = C * width + N  # one number for each pair, which divmod takes apart again
    n, s = np.bincount(cell), np.bincount(cell, x)
    occupied = np.flatnonzero(n > 0)
    return [np.divmod(occupied, width)], n[occupied].astype(float), s[occupied]


def newton(phi: np.ndarray, n: np.ndarray, s: np.ndarray, penalty: float) -> tuple[np.ndarray, int]:
    """Minimize :eq:`eq-penalized-loss` for one term, and return α and the number of steps."""
    identity, x_bar = np.eye(phi.shape[1]), frequency(s.sum(), n.sum(), 0.5)
    start = np.log((1 - x_bar) / x_bar) * identity[0]  # the fit that ignores the network
    H_of_penalty = penalty * identity
    # Rounding can lose the penalty beside large entries of H. So we enlarge its diagonal a little,
    # entry by entry, which keeps it invertible and moves no optimum.
    nudge = 1 + 1e-13 * identity

    def loss_gradient_hessian(alpha: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        u, distance = phi.dot(alpha), alpha - start
        mean = expit(-u)
        L = s.dot(u) - n.dot(log_expit(u)) + penalty / 2 * distance.dot(distance)  # ln Z = -ln σ(u)
        expected = n * mean
        gradient = (s - expected).dot(phi) + penalty * distance  # eq-pooled-gradient
        return L, gradient, (phi.T * (expected * (1 - mean))).dot(phi) + H_of_penalty

    alpha = start
    L, gradient, H = loss_gradient_hessian(alpha)
    for steps in range(1, _MAX_STEPS):
        # The step is H⁻¹∇L, or -δ. This is np.linalg.solve without its slow checks.
        _, _, step, _ = lapack.dgesv(H * nudge, gradient)
        if gradient.dot(step) < _TOLERANCE:
            return alpha - step, steps
        allowed = L + 1e-7 * (1 + L)  # rounding alone may raise the loss a little
        while (found := loss_gradient_hessian(alpha - step))[0] > allowed:
            step /= 2
        alpha, (L, gradient, H) = alpha - step, found
    return alpha, _MAX_STEPS
