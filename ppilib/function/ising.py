"""The Markov random field of one term, which physicists know as the Ising model (chapter 4)."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import as_generator, as_numbers, require_count, require_positive, require_within
from ppilib.errors import InputError, some
from ppilib.function.inference import Result
from ppilib.function.inference.belief_propagation import belief_propagation
from ppilib.function.inference.enumeration import exact
from ppilib.function.inference.gibbs import gibbs
from ppilib.function.inference.mean_field import mean_field
from ppilib.function.labels import rows_of
from ppilib.network import Network, as_network


@dataclass(frozen=True, eq=False)
class Solution:
    """What one method found out about a field.

    Attributes
    ----------
    marginals : pandas.Series
        The probability that each protein is active. A clamped protein has its label.
    free_energy : float
        -ln Z or the method's approximation of it, where Z sums over the states that agree with the
        clamped labels. Gibbs sampling gives NaN.
    n_iter_ : int
        Sweeps over the proteins.
    converged : bool
        If False, a ``ConvergenceWarning`` was issued.

    Examples
    --------
    >>> solution = Ising(Network.from_edges([("A", "B")]), eta=(0, 0, 0)).exact()
    >>> solution.marginals.tolist(), round(solution.free_energy, 3)
    ([0.5, 0.5], -1.386)
    """

    marginals: pd.Series
    free_energy: float
    n_iter_: int
    converged: bool


class Ising:
    """The distribution p(x) ∝ exp(-U(x)) over labelings, with the energy :eq:`eq-ising`.

    Parameters
    ----------
    network
        Its weights are ignored.
    eta
        (η0, η1, η2) in U = η0 Σ x_i + η1 Σ C_i x_i + η2 Σ_edges x_i x_j, where C_i is the degree.
        A negative η2 makes neighbors agree.
    known
        Labels, 0 or 1, by protein. These proteins are clamped.

    Examples
    --------
    >>> path = Network.from_edges([("A", "B"), ("B", "C")])
    >>> field = Ising(path, eta=(0, 1, -2), known={"A": 1})
    >>> field.exact().marginals.round(3).tolist()
    [1.0, 0.731, 0.607]
    >>> field.mean_field().free_energy > field.exact().free_energy
    True
    """

    def __init__(
        self, network: Network, eta: Sequence[float], *, known: Mapping[str, int] | None = None
    ) -> None:
        network = as_network(network)
        self.network, self.eta = network, as_numbers("eta", eta)
        if self.eta.shape != (3,) or not np.isfinite(self.eta).all():
            raise InputError(f"eta must be three finite numbers (η0, η1, η2), not {eta!r}")
        if known is not None and not isinstance(known, Mapping | pd.Series):
            raise InputError(f"known must map proteins to 0 or 1, but is a {type(known).__name__}")
        labels = {} if known is None else dict(known)
        if strange := [v for v in labels.values() if pd.isna(v) or v not in (0, 1)]:
            raise InputError(f"known labels must be 0 or 1, but include {some(strange)}")
        self._x, self._free = np.zeros(len(network)), np.ones(len(network), dtype=bool)
        clamped = rows_of(network.proteins, labels)
        self._x[clamped], self._free[clamped] = list(labels.values()), False
        # The field of the free proteins, eq-clamped-field, which is all that the solvers see.
        A, (eta0, eta1, eta2) = network.binary, self.eta
        h = eta0 + eta1 * A.sum(axis=1) + eta2 * (A @ self._x)
        self._field = A[self._free][:, self._free], h[self._free], eta2

    def exact(self) -> Solution:
        """Sum over every labeling: :eq:`eq-boltzmann`.

        Raises
        ------
        InputError
            If more than 24 free proteins are connected to each other.
        """
        return self._solution(exact(*self._field), "")

    def mean_field(
        self, *, start: float = 0.49, max_iter: int = 5000, tol: float = 1e-10
    ) -> Solution:
        """Solve :eq:`eq-mean-field`. The free energy is an upper bound, and falls at every step.

        At strong coupling there are several solutions, and `start`, every protein's first
        marginal, chooses among them. Its default is just off 1/2, where a symmetric field would
        stay balanced on a saddle. `tol` is a relative tolerance on the log-odds.
        """
        _require_settings(start, max_iter, tol)
        result = mean_field(*self._field, start=start, max_iter=max_iter, tol=tol)
        return self._solution(result, "mean field did not converge: raise max_iter")

    def belief_propagation(
        self, *, start: float = 0.49, max_iter: int = 1000, tol: float = 1e-10
    ) -> Solution:
        """Solve :eq:`eq-message`, with the Bethe free energy. Both are exact on a tree.

        The settings are those of `mean_field`.
        """
        _require_settings(start, max_iter, tol)
        result = belief_propagation(*self._field, start=start, max_iter=max_iter, tol=tol)
        return self._solution(result, "belief propagation did not converge: it may be oscillating")

    def gibbs(self, sweeps: int = 2000, seed: int = 0) -> Solution:
        """Sample each protein in turn from :eq:`eq-conditional`.

        The sweeps are shared by two chains, one from all inactive and one from all active. They
        have not converged if their marginals differ anywhere by more than 0.25.
        """
        require_count("sweeps", sweeps, least=2)
        result = gibbs(*self._field, starts=(0, 1), sweeps=sweeps, rng=as_generator(seed))
        return self._solution(result, "the two Gibbs chains disagree: raise sweeps")

    def _solution(self, result: Result, complaint: str) -> Solution:
        if not result.converged:
            warnings.warn(complaint, ConvergenceWarning, stacklevel=3)
        x, A = self._x, self.network.binary
        clamped_energy = self.eta @ [x.sum(), A.sum(axis=1) @ x, x @ A @ x / 2]  # eq-ising
        marginals = pd.Series(x, self.network.proteins, copy=True)
        marginals[self._free] = expit(result.log_odds)
        free_energy = float(result.free_energy + clamped_energy)
        return Solution(marginals, free_energy, result.n_iter, result.converged)


def _require_settings(start: float, max_iter: int, tol: float) -> None:
    require_within("start", start, 0, 1)
    require_count("max_iter", max_iter)
    require_positive("tol", tol)
