"""What a tree, a forest and a boosted ensemble share: their settings, and scores made of leaves' votes."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ..arrays import Array
from ..facts import Stepped
from ..parameters import Choice, Number
from ..probabilistic import ProbabilisticClassifier
from ..trace import Thinning
from .growing import Rules
from .jury import Jury


class _Limit(Number):
    """Also takes None for no limit, as scikit-learn does."""

    def _checked(self, value: Any) -> Any:
        return super()._checked(math.inf if value is None else value)


Depth = Annotated[
    float | None,
    _Limit(
        label="Depth limit",
        help="The most questions that a tree may ask about a point. Shallow trees underfit; deep ones overfit.",
        valid=(1, 1_000_000),
        slider=(1, 16),
        integer=True,
        named={math.inf: "No limit"},
    ),
]
LEAF_SIZE = Number(
    label="Smallest leaf",
    help="A split must leave at least this many points on each side.",
    valid=(1, 1_000_000),
    slider=(1, 100),
    log=True,
    integer=True,
)
CRITERION = Choice(
    label="Criterion",
    help="The measure of how mixed a node's classes are. Each split lowers it as far as it can.",
    options={"gini": "Gini index", "entropy": "Entropy"},
)


def rules_for(criterion: str, max_depth: float | None, leaf_size: int, axes_tried: int | None = None) -> Rules:
    return Rules(criterion, math.inf if max_depth is None else max_depth, leaf_size, axes_tried)


def kept_steps(last: int) -> tuple[int, ...]:
    """Which of the steps from 0 to `last` the timeline offers."""
    thinning = Thinning()
    thinning.advance(last + 1)
    return tuple(thinning.keeps(np.arange(last + 1)).nonzero()[0].tolist())


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


@dataclass(kw_only=True, eq=False)
class TreeModel(ProbabilisticClassifier):
    """A subclass's `_fit` and `_rewind` set `_voters`."""

    def _use(self, voters: Jury) -> None:
        self._voters = voters

    @abstractmethod
    def _evidence_of(self, votes: Array, trees: Any) -> Array:
        """(K, ...) -> (K, ...): from the total votes of this many trees."""

    def _votes(self, Z: Array) -> Array:
        """(n, D) -> (K, n)."""
        return self._voters.total(Z)

    def _scores(self, Z: Array) -> Array:
        return self._evidence_of(self._votes(Z), len(self._voters))

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        votes, rows, columns = self._voters.total_on_grid(xs, ys)
        return self._evidence_of(votes, len(self._voters)).take(columns, axis=2).take(rows, axis=1)

    def _stepped(self) -> Stepped:
        return Stepped(self._voters.cuts(self.frame_))
