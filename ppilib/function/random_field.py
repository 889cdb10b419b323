"""The Markov random field as a predictor: fit η, clamp the known proteins, infer the others."""

import warnings

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import as_generator, require_choice, require_count
from ppilib.errors import some
from ppilib.function.base import LogOddsModel
from ppilib.function.counts import count
from ppilib.function.inference import Result
from ppilib.function.inference.belief_propagation import belief_propagation
from ppilib.function.inference.gibbs import chain, gibbs
from ppilib.function.inference.mean_field import mean_field
from ppilib.function.logistic import maximum_likelihood
from ppilib.loops import progress

_METHODS = ("mean_field", "belief_propagation", "gibbs")
_TOLERANCE = 1e-3
_BETAS = (1.0, 0.5, 0.25, 0.125)
_FLOOD = 1.25  # times the usual number of active proteins
_STEP = 1 / 3  # of the way to each refit: whole steps swing between a flood and a drought


class MarkovRandomField(LogOddsModel):
    """One field :eq:`eq-ising` for each term, solved with the known proteins clamped.

    The parameters maximize the pseudo-likelihood :eq:`eq-pseudo-likelihood`. Inference starts from
    each term's frequency.

    Parameters
    ----------
    method
        "mean_field", "belief_propagation" or "gibbs": see :class:`Ising`.
    refits
        How often to sample the unknown labels and fit again (:ref:`sec-sample-and-refit`). With 0,
        the fit deletes the unknown proteins, and ``eta_`` is the ``alpha_`` of
        :class:`LogisticPotential`. That is biased: to estimate a field's η, ask for 40 or more.
        Yet it is the default, because it predicts better on dense real networks
        (:numref:`tab-learned-refits`).
    temper
        The fitted coupling is often so strong that a term floods the unknown proteins. So among
        them it is multiplied by the first β of 1, 1/2, 1/4, 1/8 and 0 at which their mean marginal
        is at most 1.25 times the larger of the term's frequency and that mean at β = 0: see
        :eq:`eq-tempered`. False keeps β at 1.
    sweeps
        The length of Gibbs sampling, and the most sweeps that the other methods may take.
    seed
        Seeds all sampling.

    Attributes
    ----------
    eta_ : pandas.DataFrame
        Terms by (η0, η1, η2).
    beta_ : pandas.Series
        Each term's β.
    n_iter_ : int
        The most sweeps that any term took.
    converged_ : pandas.Series
        For each term, whether inference converged. If any did not, `fit` warns.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> model = MarkovRandomField().fit(*make_function_network(unknown=0.3))
    >>> bool((model.eta_["η2"] < 0).all())
    True
    """

    def __init__(
        self,
        method: str = "mean_field",
        *,
        refits: int = 0,
        temper: bool = True,
        sweeps: int = 1000,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.refits = refits
        self.temper = temper
        self.sweeps = sweeps
        self.seed = seed

    def _fit(self) -> None:
        require_choice("method", self.method, _METHODS)
        require_count("refits", self.refits, least=0)
        require_count("sweeps", self.sweeps, least=2)
        A, x, known, x_bar = self.network_.binary, self.labels_, self.known_, self.prior_
        C, rng = A.sum(axis=1), as_generator(self.seed)
        if self.refits:
            eta = sample_and_refit(A, x, known, refits=self.refits, rng=rng)
        else:
            eta, _ = maximum_likelihood([count(A[known], x)], x[known])

        among_unknown = A[~known][:, ~known]
        h = potential(eta, C, A @ x)[~known]  # eq-clamped-field
        beta, results = np.empty(len(eta)), []
        for term in progress(range(len(eta)), "Terms"):
            beta[term], result = self._infer(
                among_unknown, h[:, term], eta[term, 2], x_bar[term], rng
            )
            results.append(result)
        inferred, _, sweeps, converged = map(np.array, zip(*results, strict=True))

        # A known protein is scored by its neighbors too. Its label has shaped the unknown ones, so
        # this score is no held-out prediction.
        heard = x.astype(float)
        heard[~known] = x_bar + beta * (expit(inferred.T) - x_bar)  # eq-tempered
        self.log_odds_ = -potential(eta, C, A @ heard)
        self.log_odds_[~known] = inferred.T
        self.eta_ = pd.DataFrame(eta, self.terms_, ["η0", "η1", "η2"])
        self.beta_ = pd.Series(beta, self.terms_)
        self.converged_, self.n_iter_ = pd.Series(converged, self.terms_), int(sweeps.max())
        if not converged.all():
            message = f"{self.method} did not converge for {some(self.terms_[~converged])}"
            warnings.warn(f"{message}: raise sweeps", ConvergenceWarning, stacklevel=3)

    def _infer(
        self, A: sparse.csr_array, h: np.ndarray, eta2: float, x_bar: float, rng: Generator
    ) -> tuple[float, Result]:
        """Return the first β at which one term does not flood, and the solution there."""
        constant = eta2 * x_bar * np.diff(A.indptr)  # all unknown neighbors at the term's frequency
        at_zero = -(h + constant)
        usual = max(x_bar * len(h), expit(at_zero).sum())

        def floods(result: Result) -> bool:
            return self.temper and expit(result.log_odds).sum() > _FLOOD * usual

        settings: dict = {"start": x_bar, "max_iter": self.sweeps, "tol": _TOLERANCE}
        for beta in _BETAS:
            field = A, h + (1 - beta) * constant, beta * eta2  # eq-tempered-field
            result = mean_field(*field, **settings)
            if floods(result):
                continue  # without waiting for a slower method to say so too
            if self.method == "belief_propagation":
                result = belief_propagation(*field, **settings)
            elif self.method == "gibbs":
                result = gibbs(*field, starts=(x_bar, x_bar), sweeps=self.sweeps, rng=rng)
            if not floods(result):
                return beta, result
        return 0, Result(at_zero, np.nan, 0, True)  # Without a coupling there is nothing to infer.

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self.log_odds_[rows]


def potential(eta: np.ndarray, C: np.ndarray, N: np.ndarray) -> np.ndarray:
    """Return η0 + η1 C + η2 N for every protein and term."""
    return eta[:, 0] + eta[:, 1] * C[:, None] + eta[:, 2] * N


def sample_and_refit(
    A: sparse.csr_array, x: np.ndarray, known: np.ndarray, *, refits: int, rng: Generator
) -> np.ndarray:
    """Fit η with missing labels (:ref:`sec-sample-and-refit`), and average the later half."""
    C, to_known, among_unknown = A.sum(axis=1), A[known], A[~known][:, ~known]
    from_known, x = A[~known] @ x, x.copy()
    # The drawn labels of the unknown proteins, with a row for each term.
    y = rng.random((x.shape[1], (~known).sum())) < x[known].mean(axis=0)[:, None]
    path: list[np.ndarray] = []
    for _ in range(refits):
        x[~known] = y.T
        fit, _ = maximum_likelihood([(C[known], to_known @ x)], x[known])
        eta = path[-1] + _STEP * (fit - path[-1]) if path else fit
        path.append(eta)
        h = potential(eta, C[~known], from_known)
        for term, labeling in enumerate(y):
            chain(among_unknown, h[:, term], eta[term, 2], labeling, 1, rng)
    return np.mean(path[refits // 2 :], axis=0)
