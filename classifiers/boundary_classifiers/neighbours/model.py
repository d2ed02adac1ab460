"""The k nearest neighbours rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks, canonical_order, indicators, repeats
from ..explanation import Explanation
from ..facts import Fact, Quantity, Stepped, Suggestion, Voronoi
from ..notes import Remedy
from ..parameters import Choice, Number
from ..votes import VoteShareClassifier
from .search import TIE, Search, grid_places, nested_grid, nested_points

FEW_PAIRS = 100_000  # up to here, measuring every pair is quicker than searching


@dataclass(kw_only=True, eq=False)
class NearestNeighbours(VoteShareClassifier):
    """Lets the k training points nearest to a place vote on its class."""

    k: Annotated[
        int,
        Number(
            label="Neighbours",
            symbol="k",
            help="How many points vote. Small follows every point; large smooths.",
            valid=(1, 1_000_000),
            slider=(1, 100),
            log=True,
            integer=True,
        ),
    ] = 5
    metric: Annotated[
        str,
        Choice(
            label="Distance",
            help="Euclidean is the straight line. Manhattan adds up the distances along the axes.",
            options={"euclidean": "Euclidean", "manhattan": "Manhattan"},
        ),
    ] = "euclidean"
    weighting: Annotated[
        str,
        Choice(
            label="Votes",
            help="Whether each neighbour has one vote, or nearer ones count for more.",
            options={"uniform": "Equal", "distance": "1 / distance"},
        ),
    ] = "uniform"

    def _fit(self, Z: Array, labels: Indices) -> None:
        self.k_ = min(self.k, len(Z))
        if self.k_ < self.k:
            remedy = Remedy(f"Use k = {self.k_}", {"k": self.k_})
            self._note(f"k can be at most the number of points, so {self.k_} neighbours vote, not {self.k}.", remedy)
        # Of many identical points, k + 1 are enough to show a tie. They stand in for the rest.
        order = canonical_order(Z, labels)
        copies = repeats(np.column_stack([Z[order], labels[order]]))
        kept = np.minimum(copies, self.k_ + 1)
        rows = order[(copies.cumsum() - kept.cumsum()).repeat(kept) + np.arange(kept.sum())]
        self._search = Search(Z[rows], labels[rows], self.k_, self.metric)
        self._stands_for = (copies / kept).repeat(kept)
        self._ballots = np.ascontiguousarray(indicators(labels[rows], len(self.classes_)).T)
        self._note_unequal_axes()

    def _say(self, distances: Array, stands_for: Array) -> Array:
        """(..., width) -> (..., width): the weight of each candidate's vote."""
        k, ordered = self.k_, np.sort(distances, axis=-1)
        radius = ordered[..., k - 1 : k]
        say: Array = (distances <= radius * (1 + TIE)).astype(float)
        if distances.shape[-1] > k and (crowded := ordered[..., k] <= radius[..., 0] * (1 + TIE)).any():
            # Points that tie for the last places share those places' votes.
            inside = distances[crowded] < radius[crowded] * (1 - TIE)
            tied = (say[crowded] - inside) * np.broadcast_to(stands_for, say.shape)[crowded]
            say[crowded] = inside + tied * (k - inside.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)
        if self.weighting == "distance":
            # The floor lets points at the very place outvote all the others.
            say /= np.maximum(np.sqrt(distances) if self.metric == "euclidean" else distances, 1e-150)
        return say

    def _votes(self, queries: Array, candidates: Indices) -> Array:
        """(D, b, q), (b, width) -> (b, q, K)."""
        say = self._say(self._search.distances(queries, candidates), self._stands_for[candidates][:, None])
        return np.asarray(say @ self._ballots.take(candidates, axis=0))

    def _scores_in(self, places: Array, boxes: Indices) -> Array:
        """(D, n) -> (K, n), given the places' numbers in nested boxes (2ᴸ, q)."""
        queries, K = places.take(boxes, axis=1), len(self.classes_)
        scores, settled = np.empty((K, *boxes.shape)), np.full(len(boxes), -1)
        done = 0
        for lists in self._search.shortlists(queries, settled):
            for some, candidates in lists.tables(boxes.shape[1]):
                scores[:, some] = self._evidence_of(self._votes(queries[:, some], candidates))
                done += len(some)
            progress.report((done + np.count_nonzero(settled >= 0)) / len(boxes))
        scores[:, settled >= 0] = self._evidence_from(np.eye(K))[:, settled[settled >= 0], None]
        where = np.empty(places.shape[1], dtype=np.intp)
        where[boxes.ravel()] = np.arange(boxes.size)
        return scores.reshape(K, -1).take(where, axis=1)

    def _evidence_of(self, votes: Array) -> Array:
        """(b, q, K) -> (K, b, q)."""
        votes = np.ascontiguousarray(votes.transpose(2, 0, 1))
        return self._evidence_from(votes / votes.sum(axis=0))

    def _scores(self, Z: Array) -> Array:
        everyone = np.arange(len(self._ballots))[None]
        if len(Z) * everyone.size > FEW_PAIRS:
            return self._scores_in(Z.T, nested_points(Z))
        votes = [self._votes(Z.T[:, None, some], everyone) for some in blocks(len(Z), 4 * everyone.size)]
        return self._evidence_of(np.concatenate(votes, axis=1))[:, 0]

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        return self._scores_in(grid_places(xs, ys), nested_grid(len(ys), len(xs))).reshape(-1, len(ys), len(xs))

    def _explain(self, x: Array) -> Explanation:
        everyone = Search(self._Z, self._labels, self.k_, self.metric)
        distances = everyone.distances(self.frame_.inward(x)[:, None, None], np.arange(len(self._Z))[None])[0]
        say = self._say(distances, np.ones(1))[0]
        voters = np.flatnonzero(say)
        votes = np.bincount(self._labels, say).astype(float)
        if self.weighting == "uniform":
            formula, details = r"\log \frac{\text{votes for the class}}{k}", [("Votes", votes)]
        else:
            formula = r"\log \frac{\sum_{\text{class}} 1 / d_i}{\sum_{\text{all}\;k} 1 / d_i}"
            neighbours = np.bincount(self._labels[voters], minlength=len(votes)).astype(float)
            details = [("Neighbours", neighbours), ("Σ 1/d", np.where(votes > 1e140, np.inf, votes))]
        return Explanation(formula, self._share_terms(x), details, voters[distances[0, voters].argsort(kind="stable")])

    def _facts(self) -> Iterator[Fact]:
        yield Stepped()
        yield Quantity("Points stored", len(self._Z), meaning="There is no training: the points are the model.")
        yield Quantity(
            "Points / k", len(self._Z) / self.k_, meaning="Roughly the number of parameters that the model has."
        )
        if self.k_ == 1:
            # By class first, so that a tied area is drawn as part of the cell that wins it.
            yield Voronoi(self._Z[np.lexsort((*self._Z.T, self._labels))], self.metric, self.frame_)
        else:
            yield Suggestion(Remedy("See the Voronoi cells at k = 1", {"k": 1}))
