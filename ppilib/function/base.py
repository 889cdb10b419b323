"""The base of all function models: fit each aspect on its own, and score its terms."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from ppilib.checks import require_choice, require_count
from ppilib.function.labels import align, rows_of
from ppilib.function.ontology import Ontology
from ppilib.function.ranking import expected_bits, ranked, reached
from ppilib.function.scoring import right_bits, top_hits
from ppilib.function.validation import CrossValidation, hold_out
from ppilib.loops import blocks, progress
from ppilib.network import Network, as_network

_ONE_TERM = (
    "with one term, every known protein has it, since a protein without terms is unknown: "
    "add a column for the proteins that are known to do something else"
)


class FunctionModel(BaseEstimator, ABC):
    """A model that scores every term for the proteins of one network.

    A subclass supplies ``_fit`` and ``_score``. To score a protein, put it in the network before
    fitting: a model cannot be carried to another network.

    Attributes
    ----------
    network_ : Network
    terms_ : pandas.Index
    labels_ : numpy.ndarray
        Booleans of shape (proteins of the network, terms).
    known_ : numpy.ndarray
        Whether each protein of the network has any term.
    reached_ : numpy.ndarray
        Whether it is known or has a path to a known protein. The others get the prior.
    prior_ : numpy.ndarray
        Each term's frequency among the proteins that are known in its aspect.
    parts_ : dict
        If the annotations have several aspects, a copy of the model fitted to each.

    Examples
    --------
    >>> from ppilib.function import MajorityVote
    >>> path = Network.from_edges([("A", "B"), ("B", "C"), ("C", "D")])
    >>> annotations = pd.DataFrame({"repair": [1, 0], "transport": [0, 1]}, index=["A", "D"])
    >>> MajorityVote().fit(path, annotations).predict()[["protein", "term", "score", "support"]]
      protein       term  score support
    0       B     repair    1.0       A
    1       C  transport    1.0       D
    """

    def fit(self, network: Network, annotations: pd.DataFrame) -> Self:
        """Learn from `annotations`, a boolean table of proteins by terms.

        A protein that is absent from the table, or has no term, is unknown. Annotated proteins
        that are not in the network are ignored. If the table's ``attrs`` give the terms' aspects,
        as :func:`~ppilib.readers.read_annotations` records them, each aspect is learned on its
        own: a protein with a location but no process is unknown among the processes.

        Raises
        ------
        InputError
            If the table is not boolean, repeats a name, or shares hardly a name with the network.
        """
        network = as_network(network)
        self.labels_ = align(network, annotations)
        self.network_, self.terms_ = network, annotations.columns
        self.ontology_ = Ontology(self.terms_, annotations.attrs)
        self.known_ = np.asarray(self.labels_.any(axis=1))
        self.reached_ = reached(network, self.known_)
        self.prior_ = self.labels_.sum(axis=0, dtype=np.int32) / self.known_.sum()
        self.parts_: dict[str, Self] = {}
        if len(set(self.ontology_.aspects)) > 1:
            self._fit_aspects(annotations.attrs)
            return self
        if len(self.terms_) == 1:
            warnings.warn(_ONE_TERM, stacklevel=2)
        self._fit()
        return self

    def _fit_aspects(self, attrs: dict) -> None:
        for aspect in sorted(set(self.ontology_.aspects[self.prior_ > 0]), reverse=True):
            columns = self.ontology_.aspects == aspect
            table = pd.DataFrame(
                self.labels_[:, columns], self.network_.proteins, self.terms_[columns], copy=False
            )
            table.attrs = attrs
            self.parts_[aspect] = clone(self).fit(self.network_, table)
            self.prior_[columns] = self.parts_[aspect].prior_
        # What the parts learned term by term, such as ``alpha_``, is joined into one table.
        parts = [vars(part) for part in self.parts_.values()]
        for name, value in parts[0].items():
            if isinstance(value, pd.Series | pd.DataFrame) and value.index.isin(self.terms_).all():
                setattr(self, name, pd.concat([part[name] for part in parts]).reindex(self.terms_))
            elif name == "n_iter_":
                setattr(self, name, max(part[name] for part in parts))

    @abstractmethod
    def _fit(self) -> None:
        """Learn from the attributes that `fit` has set."""

    @abstractmethod
    def _score(self, rows: np.ndarray) -> np.ndarray:
        """Return scores of shape (rows, terms) for these positions in the network."""

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Turn the rows' scores into probabilities. A model that cannot is ranked by its scores."""
        return np.full(scores.shape, np.nan)

    def _prior_score(self) -> np.ndarray:
        """Return the prior on the scale of the scores."""
        return self.prior_

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        return np.where(self.reached_[rows, None], self._score(rows), self._prior_score())

    def _probabilities(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        own = np.where(self.reached_[rows, None], self._probability(scores, rows), self.prior_)
        return self.ontology_.capped(own)

    def _aspects(self) -> list[tuple[Self, np.ndarray]]:
        """Return the model of each aspect, with the positions of its terms."""
        parts = self.parts_.values() or [self]
        return [(part, self.terms_.get_indexer(part.terms_)) for part in parts]

    def _table(self, proteins: Iterable[str] | None, *, probabilities: bool) -> pd.DataFrame:
        check_is_fitted(self)
        rows = rows_of(self.network_.proteins, proteins)
        table = np.empty((len(rows), len(self.terms_)))
        table[:] = self.prior_ if probabilities else self._prior_score()
        for part, columns in self._aspects():
            for block in progress(blocks(np.arange(len(rows))), "Scoring"):
                values = part._scores(rows[block])
                values = part._probabilities(values, rows[block]) if probabilities else values
                table[block[0] : block[-1] + 1, columns] = values
        return pd.DataFrame(table, self.network_.proteins[rows], self.terms_, copy=False)

    def decision_function(self, proteins: Iterable[str] | None = None) -> pd.DataFrame:
        """Return scores of proteins (by default all) by terms. Higher means more likely.

        Scores of known proteins are fits to the training data: use `cross_validate` for accuracy.
        """
        return self._table(proteins, probabilities=False)

    def predict(
        self, proteins: Iterable[str] | None = None, *, top: int = 1, by: str = "bits"
    ) -> pd.DataFrame:
        """Return each protein's `top` terms in each aspect, best first, none implied by another.

        Parameters
        ----------
        proteins
            By default, in each aspect, those that have no term in it.
        by : {"bits", "score"}
            "bits" ranks by probability times information, :eq:`eq-expected-bits`, and so finds
            terms that are specific as well as probable. "score" finds the most probable ones,
            which in a whole ontology are the vaguest. A tie goes to the commoner term.

        Returns
        -------
        pandas.DataFrame
            The columns protein, rank, term and score; the term's aspect and name; its
            probability, which never exceeds a parent's; its information in bits; as support, up
            to five proteins within two edges that have it; and a note if there are none, or if
            the row is only the prior. Only a :class:`LogOddsModel` fits its probabilities. For a
            vote they are the term's share of it, a rough guide. A GAF holds neither names nor
            parents: read it with ``obo=``, or a term's name is its id and it implies no other.
        """
        check_is_fitted(self)
        require_count("top", top)
        require_choice("by", by, ("bits", "score"))
        asked = None if proteins is None else rows_of(self.network_.proteins, proteins)
        tables = []
        for part, _ in self._aspects():
            rows = np.flatnonzero(~part.known_) if asked is None else asked
            for block in progress(blocks(rows) or [rows], "Predicting"):
                scores = part._scores(block)
                probabilities = part._probabilities(scores, block)
                tables.append(ranked(part, block, scores, probabilities, top=top, by=by))
        return pd.concat(tables, ignore_index=True)

    def cross_validate(
        self,
        network: Network,
        annotations: pd.DataFrame,
        *,
        folds: int = 5,
        repeats: int = 1,
        seed: int = 0,
    ) -> CrossValidation:
        """Score each annotated protein with a copy of this model that never saw its terms.

        A held-out protein stays in the network as an unknown one. The folds depend only on `seed`
        and on which proteins are annotated, so two models can be compared protein by protein.
        """
        network = as_network(network)
        return hold_out(partial(self._fold, network), network, annotations, folds, repeats, seed)

    def _fold(
        self, network: Network, training: pd.DataFrame, rows: np.ndarray, truth: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Fit a copy. Return the rows' scores, and their hits and bits as means over aspects."""
        model = clone(self).fit(network, training)
        scores = model.decision_function(network.proteins[rows]).to_numpy()
        hits, bits, n_aspects = np.zeros((3, len(rows)))
        for part, columns in model._aspects():
            own, wanted = scores[:, columns], truth[:, columns]
            worth = expected_bits(own, part._probabilities(own, rows), part.prior_)
            hits += top_hits(own, wanted, prior=part.prior_)
            bits += right_bits(worth, wanted, prior=part.prior_)
            n_aspects += wanted.any(axis=1)
        return scores, hits / n_aspects.clip(1), bits / n_aspects.clip(1)


class LogOddsModel(FunctionModel):
    """A function model whose scores are log-odds, so that it also gives probabilities.

    The scores of its cross-validation are log-odds too: ``scipy.special.expit`` converts them.

    Examples
    --------
    >>> from ppilib.datasets import make_function_network
    >>> from ppilib.function import LogisticPotential
    >>> LogisticPotential().fit(*make_function_network()).predict_proba(["P000", "P001"]).shape
    (2, 8)
    """

    def predict_proba(self, proteins: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the probability of each term. A protein can have several: rows do not sum to 1.

        Where the annotations record parents, a term's probability is at most each parent's.
        """
        return self._table(proteins, probabilities=True)

    def _probability(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return expit(scores)

    def _prior_score(self) -> np.ndarray:
        least = 0.5 / (self.known_.sum() + 1)
        return logit(self.prior_.clip(least, 1 - least))
