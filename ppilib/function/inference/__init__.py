"""Four ways to find the marginals of a field, one in each module (chapter 4).

They all take the same model: an adjacency matrix `A`, the external fields `h` and the `coupling`
η2 of U(x) = Σ h_i x_i + η2 Σ_edges x_i x_j. Clamped neighbors are already part of h. The sparse
matrix lists the neighbors of protein i in ``A.indices[A.indptr[i] : A.indptr[i + 1]]``.
"""

from typing import NamedTuple

import numpy as np


class Result(NamedTuple):
    """Each protein's log-odds of being active, the free energy, and how the iteration ended."""

    log_odds: np.ndarray
    free_energy: float
    n_iter: int
    converged: bool
