"""M1, M2 and M3: three kernels on proteins, and one SVM on pairs."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from ppilib.checks import require_choice, require_count, require_positive
from ppilib.errors import InputError
from ppilib.interactions.models.sequence_model import SequenceModel
from ppilib.interactions.sequences.descriptors import (
    auto_covariance,
    conjoint_triads,
    signature_counts,
)
from ppilib.interactions.sequences.encoding import Proteome
from ppilib.interactions.sequences.protein_kernels import ProteinKernel
from ppilib.pairs import Pairs, as_pairs, occurrences

#: Up to this many sequences, the whole kernel on proteins is computed once and kept.
KEPT_PROTEINS = 5_000
#: The most proteins in one call; each copy of their kernel takes 1.6 GB.
MAX_PROTEINS = 20_000


class PairSVM(SequenceModel):
    """A soft-margin SVM whose kernel on pairs is built from a kernel on proteins.

    Its score is :eq:`eq-pair-svm-score`, or in code
    ``pair_kernel(pairs, training_pairs[support_]) @ dual_coef_ + intercept_``. Compiled loops fit
    and score without ever storing that matrix.
    """

    C: float
    tol: float
    max_iter: int
    _shortest = 3

    def protein_kernel(
        self, proteins: Iterable[str], others: Iterable[str] | None = None
    ) -> np.ndarray:
        """Return the matrix of k(A, B), for A in `proteins` and B in `others` or `proteins`."""
        first = pd.Index(list(proteins), dtype=str)
        second = first if others is None else pd.Index(list(others), dtype=str)
        unfitted = self.__sklearn_clone__()
        unfitted._prepare(first.append(second).unique())
        return unfitted._kernel(unfitted._rows(first), unfitted._rows(second)).astype(float)

    def pair_kernel(self, pairs: Pairs, others: Pairs | None = None) -> np.ndarray:
        """Return the matrix of K((A, B), (C, D)), for `pairs` and `others` or `pairs`."""
        (A, B), (C, D) = as_pairs(pairs).T, as_pairs(pairs if others is None else others).T
        k = self.protein_kernel
        return self._join(k(A, C) * k(B, D), k(A, D) * k(B, C))

    def _join(self, straight: np.ndarray, crossed: np.ndarray) -> np.ndarray:
        """The tensor product, :eq:`eq-tensor-product`."""
        return straight + crossed

    def _prepare(self, proteins: pd.Index) -> None:
        for name in sorted(self.get_params().keys() & {"C", "gamma", "tol"}):
            require_positive(name, getattr(self, name))
        require_count("max_iter", self.max_iter)
        self._gamma, self._power = float(getattr(self, "gamma", 0)), int(getattr(self, "power", 0))
        super()._prepare(proteins)

    def _check(self, proteins: pd.Index) -> None:
        if len(proteins) > MAX_PROTEINS:
            raise InputError(f"pairs may hold {MAX_PROTEINS:,} proteins, not {len(proteins):,}")
        super()._check(proteins)

    @staticmethod
    def _describe(proteome: Proteome, at_fit: np.ndarray) -> Any:
        """Return each protein's descriptor. Only those that were there `at_fit` may set a scale."""
        raise NotImplementedError

    @classmethod
    def _build_kernel(cls, proteome: Proteome, gamma: float, n_at_fit: int) -> ProteinKernel:
        standard = proteome.standard()
        rows = np.flatnonzero(standard.lengths >= cls._shortest)
        phi = cls._describe(standard.subset(standard.names[rows]), rows < n_at_fit)
        keep = len(standard.names) == n_at_fit <= KEPT_PROTEINS
        return ProteinKernel(standard.names[rows], phi, gamma, keep=keep)

    @property
    def _kernel(self) -> ProteinKernel:
        n_at_fit = len(self.store_.original.proteome.names)
        return self.store_.derive(self._build_kernel, self._gamma, n_at_fit)

    def _rows(self, proteins: pd.Index) -> np.ndarray:
        return self._kernel.names.get_indexer(proteins)

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        from ppilib.interactions._fast.solver import solve_dual

        rows = self._rows(proteins)
        k, ends = self._kernel(rows, rows), _ordered(ends, rows)
        y, join = np.where(labels, 1.0, -1.0), (self._power, self._gamma)
        weights, self.intercept_, self.n_iter_ = solve_dual(
            k, ends, y * self.C, join, float(self.tol), int(self.max_iter)
        )
        if self.n_iter_ >= self.max_iter:
            message = f"the SVM did not converge in {self.n_iter_:,} rounds: raise max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.support_ = np.flatnonzero(weights)
        self.dual_coef_ = weights[self.support_]
        self._trained, self._support = rows, ends[self.support_]

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        from ppilib.interactions._fast.solver import expansion

        self._check(proteins)
        used = occurrences(ends, len(proteins)) > 0
        rows, ends = self._rows(proteins)[used], (np.cumsum(used) - 1)[ends]
        join = self._power, self._gamma
        k, ends = self._kernel(self._trained, rows), _ordered(ends, rows)
        return expansion(k, ends, self._support, self.dual_coef_, join=join) + self.intercept_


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
    def _describe(proteome: Proteome, at_fit: np.ndarray) -> Any:
        return signature_counts(proteome).astype(np.float32)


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
    def _describe(proteome: Proteome, at_fit: np.ndarray) -> Any:
        phi = auto_covariance(proteome)
        return StandardScaler().fit(phi[at_fit]).transform(phi)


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
    def _describe(proteome: Proteome, at_fit: np.ndarray) -> Any:
        return conjoint_triads(proteome)

    def _join(self, straight: np.ndarray, crossed: np.ndarray) -> np.ndarray:
        """The closer order, :eq:`eq-closer-order`."""
        with np.errstate(divide="ignore"):
            delta = -np.log(np.maximum(straight, crossed)) / self.gamma
        return np.exp(-self.gamma * delta**self.power)

    def _prepare(self, proteins: pd.Index) -> None:
        require_choice("power", self.power, (1, 2))
        super()._prepare(proteins)


def _ordered(ends: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Put each pair in one order, so that not even rounding depends on the order given."""
    swap = rank[ends[:, 0]] > rank[ends[:, 1]]
    return np.ascontiguousarray(np.where(swap[:, None], ends[:, ::-1], ends), np.uint32)
