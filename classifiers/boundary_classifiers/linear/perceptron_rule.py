"""The perceptron's learning rule.

Weights are (K, P). With two classes only the second row learns and the first stays zero, which is the
classical (w, b) += ρ·y·(x, 1). With more it is the linear machine: add to the true class's row and subtract
from its best rival's.

An epoch notes only which mistakes it made. The weights at any moment are the start plus their changes so far.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks

Mistake = Any  # online, the number point·K + rival; in a batch, the change in the weights
EVERY_MISTAKE = -1  # in place of a point, for a batch update
RUN = 24  # points checked at once, since the weights only change at a mistake


def leads(weights: Array, features: Array, labels: Indices) -> tuple[Array, Indices]:
    """How far each point's class is ahead of its best rival (n,), and that rival (n,). A mistake is ≤ 0."""
    scores = weights @ features
    points = np.arange(len(labels))
    own = scores[labels, points]
    scores[labels, points] = -np.inf
    rivals = scores.argmax(axis=0) if len(weights) > 2 else 1 - labels
    return own - scores[rivals, points], rivals


class Rule:
    """The online rule on features (P, n) and labels (n,), from these weights (K, P)."""

    def __init__(self, features: Array, labels: Indices, weights: Array, step_size: float) -> None:
        self.features, self.labels, self.classes, self.step_size = features, labels, len(weights), step_size
        self._weights: Any = weights.copy()
        self._signed = features * (2 * labels - 1)  # y·(1, x), for two classes

    @property
    def weights(self) -> Array:
        return np.array(self._weights)

    def count_mistakes(self, weights: Array) -> Array:
        """(m, K, P) -> (m,)."""
        counts = np.empty(len(weights))
        for some in blocks(len(weights), self.classes * len(self.labels), least=1):
            progress.report()
            if self.classes == 2:
                wrong = weights[some, 1] @ self._signed <= 0
            else:
                scores = weights[some] @ self.features
                own = scores[:, self.labels, np.arange(len(self.labels))]
                wrong = (scores >= own[:, None]).sum(axis=1, dtype=np.min_scalar_type(self.classes)) > 1
            counts[some] = wrong.sum(axis=1, dtype=np.uint32)
        return counts

    def _pulls(self, labels: Indices, rivals: Indices) -> Array:
        """(m, K): ρ for each point's own class and −ρ for its rival."""
        steps = self.step_size * np.eye(self.classes)
        if self.classes == 2:
            steps[0] = 0
        return np.asarray(steps.take(labels, axis=0) - steps.take(rivals, axis=0))

    def _binary_mistakes(self, points: Indices) -> list[Mistake]:
        """The numbers for mistakes at these points when there are two classes, so that the rival is the other."""
        mistakes: list[Mistake] = (2 * points + 1 - self.labels[points]).tolist()
        return mistakes

    def changes(self, mistakes: Sequence[Mistake]) -> tuple[Indices, Array]:
        """The point of each mistake (m,), and what it added to the weights (m, K, P)."""
        points, rivals = np.divmod(np.fromiter(mistakes, np.intp, len(mistakes)), self.classes)
        pulls, features = self._pulls(self.labels[points], rivals), self.features.take(points, axis=1)
        return points, (np.ascontiguousarray(pulls.T)[:, None] * features).transpose(2, 0, 1)

    def epoch(self, order: Indices | None) -> list[Mistake]:
        """Visit the points in this order, or as listed, and update at each mistake. This is the linear machine."""
        order = np.arange(len(self.labels)) if order is None else order
        points, labels, weights = np.ascontiguousarray(self.features.T[order]), self.labels[order], self._weights
        own = np.equal(labels[:, None], np.arange(self.classes))
        not_own = np.where(own, -np.inf, 0.0)
        mistakes = []
        position = 0
        while position < len(order):
            ahead = slice(position, position + RUN)
            scores = points[ahead].dot(weights.T)
            rivals = scores + not_own[ahead]
            wrong = (rivals >= scores[own[ahead]][:, None]).ravel()
            if not wrong[first := int(wrong.argmax())]:
                position += RUN
                continue
            first //= self.classes
            position += first
            rival, step = rivals[first].argmax(), self.step_size * points[position]
            mistakes.append(order[position] * self.classes + rival)
            weights[labels[position]] += step
            weights[rival] -= step
            position += 1
            if not len(mistakes) % 4096:
                progress.report()
        return mistakes


class _Two(Rule):
    """Two classes, with any number of features."""

    def epoch(self, order: Indices | None) -> list[Mistake]:
        order = np.arange(len(self.labels)) if order is None else order
        signed, w = np.ascontiguousarray(self._signed.T[order]), self._weights[1]
        steps, found, position = self.step_size * signed, [], 0
        while position < len(order):
            for lead in signed[position : position + RUN].dot(w).tolist():
                position += 1
                if lead <= 0:
                    w += steps[position - 1]
                    found.append(position - 1)
                    break
        return self._binary_mistakes(order[found])


class BatchRule(Rule):
    def epoch(self, order: Indices | None) -> list[Mistake]:
        """Make one update: the sum of what every current mistake asks for."""
        lead, rivals = leads(self._weights, self.features, self.labels)
        if not (wrong := lead <= 0).any():
            return []
        change = (self.features[:, wrong] @ self._pulls(self.labels[wrong], rivals[wrong])).T
        self._weights += change
        return [change]

    def changes(self, mistakes: Sequence[Mistake]) -> tuple[Indices, Array]:
        return np.full(len(mistakes), EVERY_MISTAKE), np.array(mistakes)


class _InThePlane(Rule):
    """With only three weights a class, plain floats are many times quicker than arrays."""

    def __init__(self, features: Array, labels: Indices, weights: Array, step_size: float) -> None:
        super().__init__(features, labels, weights, step_size)
        self._weights = weights.tolist()

    def _rows(self, order: Indices) -> Iterable[tuple[Any, ...]]:
        """What the loop needs to know of each of these points."""
        raise NotImplementedError

    @cached_property
    def _listed(self) -> list[tuple[Any, ...]]:
        return list(self._rows(np.arange(len(self.labels))))

    def _visits(self, order: Indices | None) -> Iterable[tuple[Any, ...]]:
        if order is None:
            return self._listed
        # Hopping about a long list would miss the cache at every step.
        return self._rows(order) if len(order) > 20_000 else map(self._listed.__getitem__, order.tolist())


class _TwoInThePlane(_InThePlane):
    """The classical case."""

    def _rows(self, order: Indices) -> Iterable[tuple[Any, ...]]:
        return zip(self._binary_mistakes(order), *self._signed.take(order, axis=1).tolist(), strict=True)

    def epoch(self, order: Indices | None) -> list[Mistake]:
        (b, w1, w2), rho = self._weights[1], self.step_size
        threshold, mistakes = -b, []
        for mistake, y, y_x1, y_x2 in self._visits(order):
            if w1 * y_x1 + w2 * y_x2 <= threshold * y:
                mistakes.append(mistake)
                threshold, w1, w2 = threshold - rho * y, w1 + rho * y_x1, w2 + rho * y_x2
        self._weights[1] = [0.0 - threshold, w1, w2]
        return mistakes


class _FewInThePlane(_InThePlane):
    def _rows(self, order: Indices) -> Iterable[tuple[Any, ...]]:
        others = [[j for j in range(self.classes) if j != k] for k in range(self.classes)]
        labels, x = self.labels[order].tolist(), self.features[1:].take(order, axis=1).tolist()
        return zip((order * self.classes).tolist(), *x, labels, map(others.__getitem__, labels), strict=True)

    def epoch(self, order: Indices | None) -> list[Mistake]:
        W, rho, mistakes = self._weights, self.step_size, []
        for point, x1, x2, own, rivals in self._visits(order):
            best = -1e308
            for k in rivals:
                b, w1, w2 = W[k]
                if (score := b + w1 * x1 + w2 * x2) > best:
                    best, rival = score, k
            b, w1, w2 = W[own]
            if b + w1 * x1 + w2 * x2 <= best:
                mistakes.append(point + rival)
                x1, x2 = rho * x1, rho * x2
                W[own] = b + rho, w1 + x1, w2 + x2
                b, w1, w2 = W[rival]
                W[rival] = b - rho, w1 - x1, w2 - x2
        return mistakes


def online_rule(classes: int, features: int) -> type[Rule]:
    """The quickest form of the same rule."""
    if classes == 2:
        return _TwoInThePlane if features == 3 else _Two
    return _FewInThePlane if features == 3 and classes <= 10 else Rule
