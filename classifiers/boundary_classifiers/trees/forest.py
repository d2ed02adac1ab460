"""The random forest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask, blocks, canonical_order, random_stream, repeats
from ..explanation import Explanation
from ..facts import Fact, PointWeights, Quantity
from ..parameters import Choice, Number, Seed
from ..trace import Trace
from ..votes import VoteShareClassifier
from .ensemble import Ensemble
from .growing import grow
from .jury import Jury, in_groups
from .model import CRITERION, LEAF_SIZE, Depth, counted, kept_steps, rules_for
from .splitting import Ranking
from .voting import Voters


@dataclass(kw_only=True, eq=False)
class RandomForest(Ensemble, VoteShareClassifier):
    """Averages many trees, each grown on its own random sample of the points with random axes to split along."""

    trees: Annotated[
        int,
        Number(
            label="Trees",
            help="More trees give a steadier average. They do not overfit.",
            valid=(1, 5000),
            slider=(1, 500),
            log=True,
            integer=True,
        ),
    ] = 100
    max_depth: Depth = math.inf
    leaf_size: Annotated[int, LEAF_SIZE] = 1
    axes: Annotated[
        str,
        Choice(
            label="Axes tried",
            help="Each split chooses among √D random axes, which in two dimensions is one, or among all of them.",
            options={"sqrt": "Random", "all": "All (bagging)"},
        ),
    ] = "sqrt"
    criterion: Annotated[str, replace(CRITERION, rare=True)] = "gini"
    seed: Seed = 0

    def _fit(self, Z: Array, labels: Indices) -> None:
        groups = in_groups(self._grow(Z, labels), lambda batch: len(batch.nodes))
        self._assemble(jury := Jury(tuple(map(Voters.joined, groups))))
        if jury.node_count == len(jury) and self.leaf_size > 1 and np.ptp(Z, axis=0).any():
            self._note(f"No split leaves {self.leaf_size:,} points on each side, so every tree is one leaf.")

    def _grow(self, Z: Array, labels: Indices) -> Iterator[Voters]:
        """The trees, a batch at a time. Their samples are noted in `_draws` (T, n)."""
        order, (n, D) = canonical_order(Z, labels), Z.shape
        Z, labels, as_given = Z[order], labels[order], order.argsort()
        rules = rules_for(self.criterion, self.max_depth, self.leaf_size, math.isqrt(D) if self.axes == "sqrt" else D)
        samples, axes = random_stream(self.seed, "bootstrap"), random_stream(self.seed, "axes")
        batches = blocks(self.trees, n * D // 2, least=1)
        ranking, copies = Ranking(Z, labels, min(batches[0].stop, self.trees)), repeats(Z)
        self._draws, nbytes = np.empty((self.trees, n), dtype=np.float16), 0
        for index, batch in enumerate(batches):
            if self._is_full(nbytes, batch.start, self.trees):
                break
            with progress.part(index, len(batches)):
                draws = _bootstrap(len(self._draws[batch]), copies, samples)
                self._draws[batch] = draws.take(as_given, axis=1)
                voters = Voters.by_share(*grow(ranking, draws, rules, axes), self.trees)
            nbytes += voters.nbytes + self._draws[batch].nbytes
            yield voters

    def _evidence_of(self, votes: Array, trees: Any) -> Array:
        shares = votes / np.maximum(trees, 1)
        if not np.all(trees):  # with no tree to ask, there are only the class frequencies
            shares += np.multiply.outer(self._counts / self._counts.sum(), np.broadcast_to(trees == 0, votes.shape[1:]))
        return self._evidence_from(shares)

    def _heard(self, members: slice, points: slice) -> Mask:
        return np.asarray(self._draws[members, points].view(np.uint16) == 0)  # comparing float16 itself is slow

    @property
    def out_of_bag_error_(self) -> float:
        """The error when each point is judged by the trees that never saw it. NaN if every tree saw every point."""
        self._require_fit()
        return 0.0 if self._trivial else float(self._tally.errors[len(self._voters)])

    def _trace(self) -> Trace:
        steps, errors = kept_steps(len(self._members)), self._tally.errors
        values = np.where(np.isnan(errors), errors[0], errors)[list(steps)]
        reason = "The forest averages the trees' class shares."
        return Trace(steps, values, "out-of-bag error", "tree", "converged", reason)

    def _rewind(self, index: int) -> str:
        if not (count := self._keep_first(index)):
            return "There are no trees yet, so the largest class wins everywhere."
        seen, n = np.count_nonzero(self._draws[count - 1]), len(self._Z)
        leaves = counted(self._newest().voters.nodes.count_leaves(), "leaf", "leaves")
        return f"Tree {count:,} drew {seen:,} of the {n:,} points, left {n - seen:,} out of its bag, and grew {leaves}."

    def _explain(self, x: Array) -> Explanation:
        votes = self._voters.total(self.frame_.inward(x[None]))[:, 0]
        formula = r"\log \frac{1}{T} \sum_{t=1}^{T} p_t(k \mid x)"
        return Explanation(formula, self._share_terms(x), [(f"Votes of {len(self._voters):,}", votes)])

    def _facts(self) -> Iterator[Fact]:
        count = len(self._voters)
        yield self._stepped()
        yield Quantity("Trees", count)
        if count and not math.isnan(error := self.out_of_bag_error_):
            meaning = "Each point is judged only by the trees that never saw it, so this estimates the test error."
            yield Quantity("Out-of-bag error", f"{error:.1%}", meaning=meaning)
        if not self._on_timeline:
            yield Quantity("Leaves a tree", (self._members.node_count / count + 1) / 2, meaning="On average.")
        elif count:
            yield self._newest()
            yield PointWeights("draws", self._draws[count - 1].astype(float))


def _bootstrap(trees: int, copies: Indices, random: np.random.Generator) -> Array:
    """(trees, n): how often each point comes up in n draws with replacement.

    `copies` counts the points at each place. They share their draws, so that a place keeps its mix of classes.
    """
    n, places = int(copies.sum()), len(copies)
    drawn = np.arange(places).repeat(copies).take(random.integers(n, size=(trees, n)))
    draws = np.bincount((drawn + places * np.arange(trees)[:, None]).ravel(), minlength=trees * places)
    return np.asarray((draws.reshape(trees, places) / copies).repeat(copies, axis=1))
