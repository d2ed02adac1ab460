"""The perceptron's updates, worked out from its list of mistakes when they are wanted."""

from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask
from ..trace import Thinning
from .perceptron_rule import Mistake, Rule

MOST_WAITING = 1_000_000  # numbers in the changes of the mistakes that are not yet worked out


class Updates(NamedTuple):
    """The first is the start, which changes nothing."""

    numbers: Indices  # (m,)
    points: Indices  # (m,)
    before: Array  # (m, K, P)
    after: Array  # (m, K, P)
    pocketed: Mask  # (m,) whether the pocket took its weights


class History:
    """Keeps the updates that the timeline offers, and with a `pocket`, each that beats all before it."""

    def __init__(self, rule: Rule, pocket: bool) -> None:
        self._rule, self._pocket, start = rule, pocket, rule.weights[None]
        self._numbers = Thinning(early=200, later=100, count=1)
        self._kept = Updates(np.zeros(1, dtype=int), np.zeros(1, dtype=int), start, start, np.ones(1, dtype=bool))
        self._fewest = rule.count_mistakes(start)[0] if pocket else 0
        self._most_waiting = max(MOST_WAITING // start.size, 8)
        self._waiting: list[Mistake] = []
        self._wrong: Array | None = None

    def add(self, mistakes: list[Mistake]) -> None:
        if len(self._waiting) > self._most_waiting:
            self._work_out()
        self._waiting += mistakes

    def latest_changes(self, count: int) -> Array:
        """(at most `count`, K, P)."""
        return self._rule.changes(self._waiting[-count:])[1]

    def _work_out(self) -> None:
        while self._waiting:  # a block at a time, and whole, as a cancel may come between any two
            progress.report()
            points, changes = self._rule.changes(self._waiting[: self._most_waiting // 8])
            start, first = self._kept.after[-1], self._numbers.count
            changes[0] += start
            after = changes.cumsum(axis=0, out=changes)  # in the same order as the rule, so to the same last digit
            numbers, pocketed = np.arange(first, first + len(points)), np.zeros(len(points), dtype=bool)
            if self._pocket:
                fewest = np.minimum.accumulate(np.append(self._fewest, self._rule.count_mistakes(after)))
                pocketed[:], self._fewest = fewest[1:] < fewest[:-1], fewest[-1]
            self._numbers.advance(len(points))
            (new,) = (self._numbers.keeps(numbers) | pocketed).nonzero()
            before = after[new - 1]
            before[new == 0] = start
            (old,) = (self._numbers.keeps(self._kept.numbers) | self._kept.pocketed).nonzero()
            added = numbers[new], points[new], before, after[new], pocketed[new]
            self._kept = Updates._make(np.concatenate([a[old], b]) for a, b in zip(self._kept, added, strict=True))
            del self._waiting[: len(points)]

    @property
    def updates(self) -> Updates:
        self._work_out()
        return self._kept

    @property
    def best(self) -> Array:
        """(K, P) the weights in the pocket."""
        return np.asarray(self.updates.after[self.updates.pocketed.nonzero()[0][-1]])

    @property
    def wrong(self) -> Array:
        """(m,) the number of mistakes after each of the updates."""
        if self._wrong is None:
            self._wrong = self._rule.count_mistakes(self.updates.after)
        return self._wrong
