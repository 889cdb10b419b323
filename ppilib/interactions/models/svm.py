"""M1, M2 and M3: each is a descriptor φ and a kernel k, handed to the SVM on pairs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from ppilib.checks import require_choice
from ppilib.interactions.models.pair_svm import PairSVM
from ppilib.interactions.sequences.descriptors import (
    auto_covariance,
    conjoint_triads,
    signature_counts,
)
from ppilib.interactions.sequences.encoding import Proteome
from ppilib.interactions.sequences.protein_kernels import Gaussian, Kernel, cosine


class SignatureProduct(PairSVM):
    """M1 (Martin et al. 2005): the tensor product of :eq:`eq-signature-kernel`.

    Fitting takes time in proportion to the square of the number of pairs, and memory to the
    square of the number of proteins, of which one call may name 20,000. The methods
    ``protein_kernel(proteins, others=None)`` and ``pair_kernel(pairs, others=None)`` return the
    matrices of k and K, and need no fit.

    Parameters
    ----------
    sequences : mapping
        Each protein's sequence. B, Z, X and U are deleted; a protein in a pair must keep three
        residues.
    C : float
        The cost of a margin violation.
    tol, max_iter
        The solver stops when the optimality conditions hold within `tol`, or after `max_iter`
        rounds.

    Attributes
    ----------
    support_ : numpy.ndarray
        The rows of the training pairs whose dual variable λ is not 0.
    dual_coef_ : numpy.ndarray
        Their λ, with the sign of their label.
    intercept_ : float
        The offset b.
    n_iter_ : int
        The solver's rounds.

    Examples
    --------
    >>> sequences = {"A": "KKKKR", "B": "DDDDE", "C": "LLLLV", "D": "KKKKH"}
    >>> model = SignatureProduct(sequences).fit([("A", "B"), ("B", "C")], [1, 0])
    >>> model.predict([("B", "D"), ("C", "B")])
    array([1, 0])
    """

    def __init__(
        self,
        sequences: Mapping[str, str] | None = None,
        *,
        C: float = 1.0,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        self.sequences, self.C, self.tol, self.max_iter = sequences, C, tol, max_iter

    @staticmethod
    def _phi(proteome: Proteome, at_fit: np.ndarray) -> Any:
        return signature_counts(proteome).astype(np.float32)

    def _k(self) -> Kernel:
        return cosine


class AutoCovariance(PairSVM):
    """M2 (Guo et al. 2008): the tensor product of a Gaussian kernel on :eq:`eq-auto-covariance`.

    Each of the 210 columns is standardized over all of `sequences` that have the 31 standard
    residues that it needs. The kernel on proteins is exp(−`gamma` × squared distance). The other
    settings and the attributes are those of :class:`SignatureProduct`.

    Examples
    --------
    >>> sequences = {"A": "KL" * 20, "B": "DDE" * 20, "C": "AGGV" * 20}
    >>> AutoCovariance(sequences).fit([("A", "B"), ("B", "C")], [1, 0]).predict([("B", "A")])
    array([1])
    """

    _shortest = 31

    def __init__(
        self,
        sequences: Mapping[str, str] | None = None,
        *,
        C: float = 32.0,
        gamma: float = 1 / 32,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        self.sequences, self.C, self.gamma = sequences, C, gamma
        self.tol, self.max_iter = tol, max_iter

    @staticmethod
    def _phi(proteome: Proteome, at_fit: np.ndarray) -> Any:
        phi = auto_covariance(proteome)
        return StandardScaler().fit(phi[at_fit]).transform(phi)

    def _k(self) -> Kernel:
        return Gaussian(self.gamma)


class ConjointTriad(PairSVM):
    """M3 (Shen et al. 2007): a Gaussian kernel on :eq:`eq-conjoint-triad`, in the closer order.

    With Δ the summed squared distance of two pairs, in the order that makes it smaller, the kernel
    on pairs is exp(−`gamma` × Δ ** `power`). The method can be read with a `power` of 1 or of 2.
    The second is far narrower, so that most scores hardly differ from the offset. Neither need be
    positive semidefinite; where it is not, the solver finds a stationary point, as libsvm does. The
    other settings and the attributes are those of :class:`SignatureProduct`.

    Examples
    --------
    >>> sequences = {"A": "KKKKR", "B": "DDDDE", "C": "LLLLV", "D": "RRKKK"}
    >>> ConjointTriad(sequences).fit([("A", "B"), ("B", "C")], [1, 0]).predict([("B", "D")])
    array([1])
    """

    def __init__(
        self,
        sequences: Mapping[str, str] | None = None,
        *,
        C: float = 128.0,
        gamma: float = 0.25,
        power: int = 1,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        self.sequences, self.C, self.gamma, self.power = sequences, C, gamma, power
        self.tol, self.max_iter = tol, max_iter

    @staticmethod
    def _phi(proteome: Proteome, at_fit: np.ndarray) -> Any:
        return conjoint_triads(proteome)

    def _k(self) -> Kernel:
        return Gaussian(self.gamma)

    def _join(self, straight: np.ndarray, crossed: np.ndarray) -> np.ndarray:
        """The closer order, :eq:`eq-closer-order`."""
        K_max = np.maximum(straight, crossed)
        if self.power == 1:
            return K_max
        with np.errstate(divide="ignore"):
            delta = -np.log(K_max) / self.gamma
        return np.exp(-self.gamma * delta**2)

    def _compiled_join(self) -> tuple[int, float]:
        require_choice("power", self.power, (1, 2))
        return int(self.power), float(self.gamma)

    def _sum_over_support(self, k: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A maximum cannot be regrouped, so every pair visits every support vector."""
        from ppilib.interactions._fast.solver import expansion

        return expansion(k, ends, self._support, self.dual_coef_, join=self._joined_by)
