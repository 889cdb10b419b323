"""An SVM on pairs, whose kernel K is built from a kernel k on proteins (chapter 11)."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from ppilib.checks import require_count, require_positive
from ppilib.errors import InputError
from ppilib.interactions.models.sequence_model import SequenceModel
from ppilib.interactions.sequences.encoding import Proteome
from ppilib.interactions.sequences.protein_kernels import Kernel, KernelTable
from ppilib.pairs import Pairs, as_pairs, renumber

#: Up to this many sequences, the whole kernel on proteins is computed once and kept.
KEPT_PROTEINS = 5_000
#: The most proteins in one call; each copy of their kernel takes 1.6 GB.
MAX_PROTEINS = 20_000


class PairSVM(SequenceModel):
    """A soft-margin SVM with the tensor-product kernel. A subclass gives it φ and k.

    Its score is :eq:`eq-pair-svm-score`, or in code
    ``pair_kernel(pairs, training_pairs[support_]) @ dual_coef_ + intercept_``. It fits and scores
    without ever storing that matrix.
    """

    C: float
    tol: float
    max_iter: int
    _shortest = 3

    @staticmethod
    def _phi(proteome: Proteome, at_fit: np.ndarray) -> Any:
        """Return each protein's descriptor. Only those that were there `at_fit` may set a scale."""
        raise NotImplementedError

    def _k(self) -> Kernel:
        """Return the kernel on two proteins' descriptors."""
        raise NotImplementedError

    def protein_kernel(
        self, proteins: Iterable[str], others: Iterable[str] | None = None
    ) -> np.ndarray:
        """Return the matrix of k(A, B), for A in `proteins` and B in `others` or `proteins`."""
        first = pd.Index(list(proteins), dtype=str)
        second = first if others is None else pd.Index(list(others), dtype=str)
        unfitted = clone(self)
        unfitted._prepare(first.append(second).unique())
        table = unfitted._table()
        return table.between(*map(table.names.get_indexer, (first, second))).astype(float)

    def pair_kernel(self, pairs: Pairs, others: Pairs | None = None) -> np.ndarray:
        """Return the matrix of K((A, B), (C, D)), for `pairs` and `others` or `pairs`."""
        (A, B), (C, D) = as_pairs(pairs).T, as_pairs(pairs if others is None else others).T
        k = self.protein_kernel
        return self._join(k(A, C) * k(B, D), k(A, D) * k(B, C))

    def _join(self, straight: np.ndarray, crossed: np.ndarray) -> np.ndarray:
        """Make K from the two ways of matching two pairs: :eq:`eq-tensor-product`."""
        return straight + crossed

    def _compiled_join(self) -> tuple[int, float]:
        """Describe `_join` to the compiled solver: M3's power and γ, or zeros for the sum."""
        return 0, 0.0

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        from ppilib.interactions._fast.solver import solve_dual

        table = self._table()
        rows = table.names.get_indexer(proteins)
        k, ends, y = table.between(rows, rows), _ordered(ends, rows), np.where(labels, 1.0, -1.0)
        # Maximize the dual over the weights λy, each between 0 and y × C, with the sum 0.
        weights, self.intercept_, self.n_iter_ = solve_dual(
            k, ends, y * self.C, self._joined_by, float(self.tol), int(self.max_iter)
        )
        if self.n_iter_ >= self.max_iter:
            message = f"the SVM did not converge in {self.n_iter_:,} rounds: raise max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        self.support_ = np.flatnonzero(weights)
        self.dual_coef_ = weights[self.support_]
        self._trained, self._support = rows, ends[self.support_]

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        self._check(proteins)
        table, (used, ends) = self._table(), renumber(ends)
        rows = table.names.get_indexer(proteins[used])
        k = table.between(self._trained, rows)  # training proteins by scored proteins
        return self._sum_over_support(k, _ordered(ends, rows)) + self.intercept_

    def _sum_over_support(self, k: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Return the sum in :eq:`eq-pair-svm-score` for each pair (A, B), by :eq:`eq-kwk`."""
        from ppilib.interactions._fast.solver import product_entries

        C_t, D_t = self._support.T
        W = sparse.csr_array((self.dual_coef_, (C_t, D_t)), (len(k), len(k)), np.float32)
        W = W + W.T
        return product_entries(W @ k, k, ends)  # (kᵀ W k)[A, B], for these pairs alone

    def _prepare(self, proteins: pd.Index) -> None:
        require_positive("C", self.C)
        require_positive("tol", self.tol)
        require_count("max_iter", self.max_iter)
        # Kept, so that a setting changed after the fit changes no score.
        self._kernel, self._joined_by = self._k(), self._compiled_join()
        super()._prepare(proteins)

    def _check(self, proteins: pd.Index) -> None:
        if len(proteins) > MAX_PROTEINS:
            raise InputError(f"pairs may hold {MAX_PROTEINS:,} proteins, not {len(proteins):,}")
        super()._check(proteins)

    def _table(self) -> KernelTable:
        """Return k on all the sequences. It needs no labels, so all folds share it."""
        return self.store_.derive(self._make_table, self._kernel, self.store_.n_at_fit)

    @classmethod
    def _make_table(cls, proteome: Proteome, kernel: Kernel, n_at_fit: int) -> KernelTable:
        usable = np.flatnonzero(proteome.standard().lengths >= cls._shortest)
        phi = cls._phi(proteome.subset(proteome.names[usable]), usable < n_at_fit)
        keep = len(proteome.names) == n_at_fit <= KEPT_PROTEINS
        return KernelTable(proteome.names[usable], phi, kernel, keep=keep)


def _ordered(ends: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Put each pair in one order, so that not even rounding depends on the order given."""
    swap = rank[ends[:, 0]] > rank[ends[:, 1]]
    return np.ascontiguousarray(np.where(swap[:, None], ends[:, ::-1], ends), np.uint32)
