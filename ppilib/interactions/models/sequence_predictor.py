"""A predictor for proteins without a known interaction, from their sequences alone."""

import copy
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from ppilib.checks import as_generator, as_numbers, require_count, require_positive
from ppilib.errors import InputError, some
from ppilib.graphs import adjacency_matrix, normalized
from ppilib.interactions.models.sequence_model import SequenceModel
from ppilib.interactions.sequences.profiles import ProfileScaler, sequence_profiles, unit_rows
from ppilib.pairs import Pairs, encode_pairs, locate, occurrences

#: The ridge regression takes time in proportion to the cube of its proteins.
_MOST_PROTEINS = 6000


class SequencePredictor(SequenceModel):
    """Predict from its sequence where in the network a protein belongs (:eq:`eq-embedding-score`).

    Each training protein has a *position*, from the leading eigenvectors of the network, and a
    *popularity*. Kernel ridge regression predicts both from a description of the protein: its
    composition, hydrophobic stretches, charge, disorder and ends. A logistic regression weighs a
    pair's popularity and the match of its positions. A pair's score depends on the training data
    and its own two proteins only.

    Parameters
    ----------
    sequences : mapping of str to str, optional
        The sequence of every protein to train on. B, Z, X and U are deleted, and at least one
        residue must remain.
    features : pandas.DataFrame, optional
        Proteins by numbers, such as those of :func:`ppilib.embeddings.embed`. Together they weigh
        as much as the description of the sequence. Without `sequences` they are used alone.
    n_dimensions : int
        The most eigenvectors. A small network gets two, and one more for every 20 proteins.
    ridge : float
        The least penalty of the ridge regression. It learns from at most 6,000 proteins, those
        with the most partners.
    seed : int
        Starts the search for eigenvectors. It matters only where eigenvalues tie.

    Notes
    -----
    Scores are log-odds at the training pairs' ratio of positives to negatives, calibrated for
    proteins that training did not hold. One that is unlike all those of training gets the prior
    log-odds with every partner (:eq:`eq-familiarity`).

    Examples
    --------
    >>> sequences = {"A": "KRKKRK", "B": "RKRKK", "C": "KKRRK", "D": "LVILLV", "E": "ILVVL"}
    >>> sequences["F"] = "VLLIV"
    >>> pairs = ["AB", "AC", "BC", "DE", "DF", "EF", "AD", "AE", "BE", "BF", "CD", "CF"]
    >>> model = SequencePredictor(sequences).fit([tuple(p) for p in pairs], [1] * 6 + [0] * 6)
    >>> model.predict([("A", "B"), ("A", "F")]).tolist()
    [1, 0]
    >>> model.decision_function([("X", "A"), ("X", "D")], sequences={"X": "RKKRK"}) > 0
    array([ True, False])
    """

    _shortest = 1

    def __init__(
        self,
        sequences: Mapping[str, str] | None = None,
        *,
        features: pd.DataFrame | None = None,
        n_dimensions: int = 100,
        ridge: float = 0.25,
        seed: int = 0,
    ) -> None:
        self.sequences = sequences
        self.features = features
        self.n_dimensions = n_dimensions
        self.ridge = ridge
        self.seed = seed

    def decision_function(
        self,
        pairs: Pairs,
        sequences: Mapping[str, str] | None = None,
        features: pd.DataFrame | None = None,
    ) -> np.ndarray:
        """Return one score per pair. Higher means more likely to interact.

        `sequences` and `features` give those of proteins that came after the fit.
        """
        check_is_fitted(self, "classes_")
        model = copy.copy(self)
        if features is not None:
            model.features_ = _with_rows(self.features_, _as_features(features))
        return SequenceModel.decision_function(
            model, pairs, sequences if self.reads_sequences_ else None
        )

    def describe(self, proteins: Iterable[str]) -> np.ndarray:
        """Return φ, the scaled description that the model reads, with one row for each protein."""
        check_is_fitted(self, "classes_")
        return self._describe(self._measure(pd.Index(list(proteins), dtype=str)))[0]

    def terms(self, pairs: Pairs) -> pd.DataFrame:
        """Return the two numbers that each pair's score weighs: its popularity and its match."""
        proteins, ends = encode_pairs(pairs)
        values = self._popularity_and_match(self._predict(self.describe(proteins)), ends)
        return pd.DataFrame(values, columns=["popularity", "match"])

    def _prepare(self, proteins: pd.Index) -> None:
        require_count("n_dimensions", self.n_dimensions)
        require_positive("ridge", self.ridge)
        self.features_ = None if self.features is None else _as_features(self.features)
        self.reads_sequences_ = self.sequences is not None or self.features is None
        if self.features_ is not None:
            locate(self.features_.index, proteins, "the features")
        if self.reads_sequences_:
            super()._prepare(proteins)

    def _measure(self, proteins: pd.Index) -> list[list[np.ndarray]]:
        """Return the blocks of numbers from each source: the sequences, the features, or both."""
        sources = []
        if self.reads_sequences_:
            self._check(proteins)
            store, rows = self.store_, self.store_.locate(proteins)
            blocks = store.original.derive(sequence_profiles)
            if store is not store.original:
                more = sequence_profiles(store.later)
                blocks = [np.vstack(parts) for parts in zip(blocks, more, strict=True)]
            sources.append([block[rows] for block in blocks])
        if self.features_ is not None:
            rows = locate(self.features_.index, proteins, "the features")
            sources.append([self.features_.to_numpy()[rows]])
        return sources

    def _describe(self, sources: list[list[np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
        """Return each protein's φ and its familiarity."""
        scaled = list(zip(self.scalers_, sources, strict=True))
        phi = np.hstack([scaler.transform(blocks) for scaler, blocks in scaled])
        familiarity = np.min([scaler.familiarity(blocks) for scaler, blocks in scaled], axis=0)
        return phi / len(sources) ** 0.5, familiarity

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        n = len(proteins)
        G = adjacency_matrix(ends[labels], n)
        if not G.nnz:
            raise InputError("SequencePredictor needs a positive that is not a self pair")
        sources = self._measure(proteins)
        self.scalers_ = [ProfileScaler(blocks) for blocks in sources]
        phi, _ = self._describe(sources)

        d = G.sum(axis=1)
        self.signs_, positions = network_positions(G, self.n_dimensions, as_generator(self.seed))
        popularity = np.log((d + 1) / (occurrences(ends[~labels], n) + 1))
        targets = np.column_stack([popularity, positions])
        targets -= targets.mean(axis=0)

        chosen = np.argsort(-d, kind="stable")[:_MOST_PROTEINS]
        self.centers_ = phi[chosen]
        # A position that rests on few partners is noisy, and so is fitted less closely.
        penalties = self.ridge * (1 + d.mean() / 2 / (d[chosen] + 1))
        self.weights_, left_out = kernel_ridge(self.centers_, targets[chosen], penalties)
        # The last step must see predictions as poor as those for new proteins will be.
        predicted = self._predict(phi) if n > len(chosen) else np.empty_like(targets)
        predicted[chosen] = left_out
        self.regression_ = LogisticRegression(solver="newton-cholesky")
        self.regression_.fit(self._popularity_and_match(predicted, ends), labels)
        self.prior_ = np.log(labels.sum() / (~labels).sum())

    def _predict(self, phi: np.ndarray) -> np.ndarray:
        batches = gen_batches(len(phi), 1000)
        return np.vstack([kernel(phi[rows], self.centers_) @ self.weights_ for rows in batches])

    def _popularity_and_match(self, predicted: np.ndarray, ends: np.ndarray) -> np.ndarray:
        popularity, z = predicted[:, 0], unit_rows(predicted[:, 1:])
        batches = (ends[rows].T for rows in gen_batches(len(ends), 2000))
        match = np.concatenate([(z[a] * z[b]) @ self.signs_ for a, b in batches])
        return np.column_stack([popularity[ends].sum(axis=1), match])

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        phi, familiarity = self._describe(self._measure(proteins))
        terms = self._popularity_and_match(self._predict(phi), ends)
        evidence = self.regression_.decision_function(terms) - self.prior_
        return self.prior_ + familiarity[ends].prod(axis=1) * evidence


def network_positions(
    G: sparse.csr_array, n_dimensions: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the signs of the leading eigenvalues, and unit positions (:eq:`eq-positions`)."""
    n = G.shape[0]
    T = normalized(G, np.maximum(G.sum(axis=1) + G.sum() / n / 2, 1))
    values, vectors = eigsh(T, min(n_dimensions, 2 + n // 20, n - 1), v0=rng.normal(size=n))
    return np.sign(values), unit_rows(vectors * np.abs(values))


def kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return exp(−distance / 2) between the rows of two tables."""
    distances = euclidean_distances(first, second)
    distances *= -0.5
    return np.exp(distances, out=distances)


def kernel_ridge(
    phi: np.ndarray, targets: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights, and each row as predicted from the others (:eq:`eq-kernel-ridge`)."""
    M = kernel(phi, phi)
    M[np.diag_indices_from(M)] += penalties
    # With M = LLᵀ, the inverse of M is L⁻ᵀL⁻¹.
    root, _ = linalg.lapack.dtrtri(linalg.cholesky(M, lower=True), lower=True, overwrite_c=True)
    weights = root.T @ (root @ targets)
    return weights, targets - weights / np.einsum("ij,ij->j", root, root)[:, None]


def _as_features(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise InputError("features must be a DataFrame of numbers, indexed by protein")
    names, values = table.index.astype(str), as_numbers("features", table)
    if not names.is_unique:
        raise InputError(f"the features hold {some(names[names.duplicated()])} more than once")
    if (bad := ~np.isfinite(values).all(axis=1)).any():
        raise InputError(f"the features of {some(names[bad])} are missing or infinite")
    return pd.DataFrame(values, names, table.columns, copy=True)


def _with_rows(old: pd.DataFrame | None, new: pd.DataFrame) -> pd.DataFrame:
    if old is None or not old.columns.equals(new.columns):
        raise InputError(
            "features must have the same columns as those that the model was fitted on"
        )
    known = new.index.intersection(old.index)
    if (differs := ~np.isclose(old.loc[known], new.loc[known]).all(axis=1)).any():
        raise InputError(f"the model was fitted with other features for {some(known[differs])}")
    return pd.concat([old, new.drop(known)])
