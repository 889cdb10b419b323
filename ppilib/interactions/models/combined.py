"""A predictor of the missing edges of a known network, from its walks and from sequences."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from ppilib.checks import as_generator, require_choice, require_count
from ppilib.errors import InputError
from ppilib.graphs import adjacency_matrix, normalized
from ppilib.interactions.models.paths import by_source
from ppilib.interactions.models.sequence_model import SequenceModel
from ppilib.interactions.numbering import distinct_numbers, numbered_pairs
from ppilib.interactions.sequences.encoding import Proteome
from ppilib.interactions.sequences.profiles import (
    ProfileScaler,
    relatives,
    sequence_profiles,
    unit_rows,
)
from ppilib.loops import blocks, progress
from ppilib.pairs import renumber

#: The ingredient that each column of `pair_features` belongs to.
COLUMNS = ("paths", *["degrees"] * 3, *["triangles"] * 2, "walks", "relatives", "likeness")
INGREDIENTS = tuple(dict.fromkeys(COLUMNS))

_INNER_FOLDS = 10
_MOST_SEQUENCES = 25_000
# The regression has 55 weights, so a sample of a large network's pairs is enough to fit it.
_MOST_POSITIVES, _MOST_SOURCES = 5000, 2000


class CombinedPredictor(SequenceModel):
    """A quadratic logistic regression on paths, degrees and sequences (:eq:`eq-walk-features`).

    The training positives form the network. They are dealt into ten inner folds, and the features
    of each come from the other nine, so that no example sees its own edge.

    The model fills gaps among proteins whose interactions are partly known. It takes a protein
    without a training positive to have partners that are still to be found; where no protein has
    any, use `SequencePredictor`. Self pairs are left out of training, and their scores mean little.

    Parameters
    ----------
    sequences : mapping of str to str
        The sequence of every protein to train on, and at most 25,000. All are compared with each
        other. Those of proteins that come later go to `decision_function`.
    ingredients : sequence of str
        Some of "paths", "degrees", "triangles", "walks", "relatives" and "likeness". Only the
        last two depend on the sequences. With "relatives", walks may also step between them.
    negatives_per_positive : int
        If there are fewer training negatives than this, further pairs of the training proteins
        are drawn uniformly and presumed negative, so the training pairs may be all positive. Pass
        0 to learn from the given negatives alone.
    seed : int
        Fixes those draws and the inner folds.

    Notes
    -----
    Scores are log-odds at the ratio of positives to negatives that `fit` was given, or at 1:1 if
    it was given no negative. :eq:`eq-precision-correction` leads to any other ratio. Features are
    held to the range seen in training. A protein with no partner and a sequence unlike all the
    others gets the prior log-odds (:eq:`eq-familiarity`).

    Examples
    --------
    >>> from ppilib.datasets import make_planted_motifs
    >>> data = make_planted_motifs(60)
    >>> known, hidden = data.positives[10:], data.positives[:10]
    >>> model = CombinedPredictor(data.sequences).fit(known, np.ones(len(known)))
    >>> model.decision_function(hidden).shape
    (10,)
    """

    needs_negatives = False

    def __init__(
        self,
        sequences: Mapping[str, str] | None = None,
        *,
        ingredients: Sequence[str] = INGREDIENTS,
        negatives_per_positive: int = 30,
        seed: int = 0,
    ) -> None:
        self.sequences = sequences
        self.ingredients = ingredients
        self.negatives_per_positive = negatives_per_positive
        self.seed = seed

    def _prepare(self, proteins: pd.Index) -> None:
        require_count("negatives_per_positive", self.negatives_per_positive, 0)
        if not isinstance(self.ingredients, list | tuple) or not self.ingredients:
            raise InputError(f"ingredients must be a list of some of {', '.join(INGREDIENTS)}")
        for name in self.ingredients:
            require_choice("an ingredient", name, INGREDIENTS)
        super()._prepare(proteins)
        if (count := len(self.store_.proteome.names)) > _MOST_SEQUENCES:
            raise InputError(
                f"CombinedPredictor takes {_MOST_SEQUENCES:,} sequences, not {count:,}: "
                "pass only those of the proteins to train on or to score"
            )

    def _fit(self, proteins: pd.Index, ends: np.ndarray, labels: np.ndarray) -> None:
        rng, rows = as_generator(self.seed), self.store_.locate(proteins)
        positives = rng.permutation(distinct_numbers(ends[labels]))
        n_examples = min(len(positives), _MOST_POSITIVES)
        negatives = self._negatives(len(proteins), positives, distinct_numbers(ends[~labels]), rng)
        if not len(positives) or not len(negatives):
            raise InputError(
                "CombinedPredictor needs positives and negatives that are not self pairs, "
                f"but has {len(positives):,} and {len(negatives):,}"
            )
        self.edges_, negatives = rows[numbered_pairs(positives)], rows[negatives]

        self.columns_ = np.isin(COLUMNS, self.ingredients)

        # An inner fold is a tenth of the positives, and a large network needs fewer than ten.
        n_folds = -(-_INNER_FOLDS * n_examples // len(positives))
        R, kin, profiles, _ = self._from_sequences()
        parts, y, linked = [], [], np.unique(self.edges_)
        for fold in progress(range(n_folds), "Inner folds"):
            hidden = np.arange(fold, n_examples, n_folds)
            # Negatives with one source share a fold, and so share their walks.
            examples = np.vstack(
                [self.edges_[hidden], negatives[negatives[:, 1] % n_folds == fold]]
            )
            network = _with_strangers(np.delete(self.edges_, hidden, axis=0), linked, rng)
            for chosen, block in pair_features(network, examples, R, kin, profiles):
                parts.append(block)
                y.append(chosen < len(hidden))

        features = np.vstack(parts)
        self.typical_ = np.abs(features).mean(axis=0) + 1e-12
        self.regression_ = make_pipeline(
            MinMaxScaler(clip=True),
            StandardScaler(),
            PolynomialFeatures(2, include_bias=False, order="F"),
            LogisticRegression(C=0.1, solver="newton-cholesky"),
        ).fit(self._compress(features), np.concatenate(y))
        self.prior_ = 0.0 if labels.all() else np.log(labels.sum() / (~labels).sum())
        self.offset_ = self.prior_ - np.log(n_examples / len(negatives))

    def _negatives(
        self, n_proteins: int, positives: np.ndarray, given: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Top up the given negatives. Sources cost time, so keep the pairs of only some."""
        n_examples, n_pairs = min(len(positives), _MOST_POSITIVES), math.comb(n_proteins, 2)
        wanted = int(n_examples * self.negatives_per_positive * max(n_proteins / _MOST_SOURCES, 1))
        drawn = rng.choice(n_pairs, np.clip(wanted - len(given), 0, n_pairs), replace=False)
        numbers = pd.Index(np.r_[given, drawn]).unique().difference(positives, sort=False)
        pairs = numbered_pairs(rng.permutation(numbers.to_numpy()))
        sources = rng.permutation(np.unique(pairs[:, 1]))[:_MOST_SOURCES]
        return pairs[np.isin(pairs[:, 1], sources)][: max(wanted, 50 * n_examples)]

    def _score(self, proteins: pd.Index, ends: np.ndarray) -> np.ndarray:
        ends, scores = self.store_.locate(proteins)[ends], np.empty(len(ends))
        R, kin, profiles, familiarity = self._from_sequences()
        for chosen, block in pair_features(self.edges_, ends, R, kin, profiles):
            scores[chosen] = self.regression_.decision_function(self._compress(block))
        trust = familiarity.copy()
        trust[self.edges_] = 1
        a, b = ends.T
        return self.prior_ + trust[a] * trust[b] * (scores + self.offset_ - self.prior_)

    def _compress(self, features: np.ndarray) -> np.ndarray:
        """Put counts on a scale that is linear up to their typical size, then logarithmic."""
        return np.arcsinh(features / self.typical_)[:, self.columns_]

    def _from_sequences(self) -> tuple[sparse.csr_array, sparse.csr_array, np.ndarray, np.ndarray]:
        """Return R, the steps that walks may take between relatives, profiles and familiarity.

        A protein that came after the fit lends nothing, and no walk leads to it.
        """
        store, original = self.store_, self.store_.original
        n, n_lenders = len(store.proteome.names), store.n_at_fit
        R = original.derive(relatives, n_lenders)
        back = R.T.copy()
        scaler, profiles, familiarity = original.derive(_describe)
        if n > n_lenders:
            R = sparse.vstack([R, relatives(store.proteome, n_lenders, n_lenders)], format="csr")
            R.resize(n, n)
            back.resize(n, n)
            new = sequence_profiles(store.later)
            profiles = np.vstack([profiles, unit_rows(scaler.transform(new))])
            familiarity = np.r_[familiarity, scaler.familiarity(new)]
        kin = R + back if self.columns_[COLUMNS.index("relatives")] else sparse.csr_array((n, n))
        return R, kin, profiles, familiarity


def _with_strangers(edges: np.ndarray, linked: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Drop whole proteins until one in 50 has no partner, so that the model meets such proteins."""
    left = np.unique(edges)
    dropped = rng.permutation(left)[: max(len(left) - len(linked) * 49 // 50, 0)]
    return edges[~np.isin(edges, dropped).any(axis=1)]


def _describe(proteome: Proteome) -> tuple[ProfileScaler, np.ndarray, np.ndarray]:
    measures = sequence_profiles(proteome)
    scaler = ProfileScaler(measures)
    return scaler, unit_rows(scaler.transform(measures)), scaler.familiarity(measures)


def pair_features(
    edges: np.ndarray,
    ends: np.ndarray,
    R: sparse.csr_array,
    kin: sparse.csr_array,
    profiles: np.ndarray,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield rows of `ends` and their features (:eq:`eq-walk-features`), a block at a time.

    No product of the matrices is formed whole: only its columns for the block's sources.
    """
    n = len(profiles)
    G, R = adjacency_matrix(edges, n).astype(np.float32), R.astype(np.float32)
    T, d = normalized(G), G.sum(axis=1, dtype=float)
    rows_of_G = (G[rows] for rows in blocks(range(n), 2000))
    triangles = np.concatenate([(rows @ G * rows).sum(axis=1) for rows in rows_of_G])
    clustering = triangles / (d * (d - 1) + 2)
    G_by_degree = G @ sparse.diags_array(1 / np.maximum(d, 1), dtype=np.float32)
    circle = profiles + G @ profiles / (d[:, None] + 1)
    linked = G + kin.astype(np.float32)
    step, RT = normalized(linked, np.maximum(linked.sum(axis=1), 1)).T.tocsr(), R.T.tocsr()

    for rows, sources, column, b in by_source(ends, "CombinedPredictor"):
        a, (targets, row) = sources[column], renumber(b)
        start = np.zeros((n, len(sources)), np.float32)
        start[sources, np.arange(len(sources))] = 1
        neighbors, borrowed = G[sources].T.toarray("C"), G @ (RT @ start)
        walks, long_walks = step @ start, np.zeros_like(start)
        for length in range(2, 9):
            walks = step @ walks
            if length >= 4:
                long_walks += walks
        features = [
            (G @ (T @ neighbors))[b, column],
            np.minimum(d[a], d[b]),
            np.maximum(d[a], d[b]),
            (d[a] == 0).astype(float) + (d[b] == 0),
            (G_by_degree @ neighbors)[b, column],
            clustering[a] + clustering[b],
            long_walks[b, column],
            (borrowed + R @ (neighbors + borrowed))[b, column],
            (circle[targets] @ circle[sources].T)[row, column],
        ]
        yield rows, np.column_stack(features)
