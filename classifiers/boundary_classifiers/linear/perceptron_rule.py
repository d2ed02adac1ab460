"""The perceptron's learning rule.

Weights are (K, P). With two classes only the second row learns and the first stays zero, which is the
classical (w, b) += ρ·y·(x, 1). With more it is the linear machine: add to the true class's row and subtract
from its best rival's.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks

# The point that was wrong, then the weights before the update in whatever form is cheapest to keep.
Mistake = tuple[Any, ...]
EVERY_MISTAKE = -1  # in place of a point, for a batch update


class Update(NamedTuple):
    before: Array  # (K, P)
    after: Array  # (K, P)
    point: int


def leads(weights: Array, features: Array, labels: Indices) -> tuple[Array, Indices]:
    """How far each point's class is ahead of its best rival (n,), and that rival (n,). A mistake is ≤ 0."""
    scores = weights @ features
    points = np.arange(len(labels))
    own = scores[labels, points]
    scores[labels, points] = -np.inf
    rivals = scores.argmax(axis=0)
    return own - scores[rivals, points], rivals


class Rule:
    """The rule on features (P, n) and labels (n,)."""

    def __init__(self, features: Array, labels: Indices, classes: int, step_size: float) -> None:
        self.features, self.labels, self.classes, self.step_size = features, labels, classes, step_size
        self._signed = features * (2 * labels - 1)  # y·(1, x), for two classes
        self._rows: list[tuple[Any, ...]] = []

    def count_mistakes(self, weights: Sequence[Array]) -> Array:
        """For each of several weights."""
        counts = np.empty(len(weights))
        for some in blocks(len(weights), self.classes * len(self.labels)):
            progress.report()
            stack = np.array(weights[some])
            if self.classes == 2:
                counts[some] = np.count_nonzero(stack[:, 1] @ self._signed <= 0, axis=1)
            else:
                scores = stack @ self.features
                own = np.take_along_axis(scores, self.labels[None, None], axis=1)
                counts[some] = np.count_nonzero((scores >= own).sum(axis=1, dtype=np.uint16) > 1, axis=1)
        return counts

    @staticmethod
    def befores(mistakes: Sequence[Mistake]) -> Array:
        """(m, K, P)."""
        if not mistakes or len(mistakes[0]) == 2:
            return np.array([weights for _, weights in mistakes])
        learnt: Array = np.array(mistakes)[:, 1:]
        return np.stack([np.zeros_like(learnt), learnt], axis=1)

    def _pulls(self, labels: Indices, rivals: Indices) -> Array:
        """(K, m): ρ for each point's own class and −ρ for its rival."""
        rows = np.arange(self.classes)[:, None]
        pulls = self.step_size * (np.equal(rows, labels) * 1.0 - np.equal(rows, rivals))
        return np.asarray(pulls * (rows > 0) if self.classes == 2 else pulls)

    def updates(self, mistakes: list[Mistake]) -> list[Update]:
        """Spell mistakes out as the weights before and after each."""
        if not mistakes or mistakes[0][0] == EVERY_MISTAKE:
            return [Update(weights, self.batch_epoch(weights)[0], point) for point, weights in mistakes]
        points, befores = [mistake[0] for mistake in mistakes], self.befores(mistakes)
        features, labels = self.features.T[points], self.labels[points]
        scores = np.vecdot(befores, features[:, None, :])
        scores[np.arange(len(points)), labels] = -np.inf
        afters = befores + self._pulls(labels, scores.argmax(axis=1)).T[:, :, None] * features[:, None, :]
        return list(map(Update, befores, afters, points))

    def batch_epoch(self, weights: Array) -> tuple[Array, list[Mistake]]:
        """Make one update: the sum of what every current mistake asks for."""
        lead, rivals = leads(weights, self.features, self.labels)
        if not (wrong := lead <= 0).any():
            return weights, []
        change = self._pulls(self.labels[wrong], rivals[wrong]) @ self.features[:, wrong].T
        return weights + change, [(EVERY_MISTAKE, weights)]

    def online_epoch(self, weights: Array, order: Indices | None) -> tuple[Array, list[Mistake]]:
        """Visit the points in this order, or as listed, and update at each mistake."""
        if weights.shape == (2, 3):
            return self._epoch_in_the_plane(weights, order)
        if weights.shape[1] == 3 and self.classes <= 10:
            return self._machine_in_the_plane(weights, order)
        order = np.arange(len(self.labels)) if order is None else order
        points, labels = np.ascontiguousarray(self.features.T[order]), self.labels[order]
        own = np.equal(labels[:, None], np.arange(self.classes))
        not_own = np.where(own, -np.inf, 0.0)
        mistakes: list[Mistake] = []
        position = 0
        while position < len(order):
            # The weights only change at a mistake, so a run of points can be checked at once.
            ahead = slice(position, position + 24)
            scores = points[ahead].dot(weights.T)
            rivals = scores + not_own[ahead]
            wrong = (rivals >= scores[own[ahead]][:, None]).ravel()
            if not wrong[first := int(wrong.argmax())]:
                position += 24
                continue
            first //= self.classes
            position += first
            mistakes.append((order[position], weights))
            weights, step = weights.copy(), self.step_size * points[position]
            weights[labels[position]] += step
            weights[rivals[first].argmax()] -= step
            if self.classes == 2:
                weights[0] = 0
            position += 1
            if not len(mistakes) % 4096:
                progress.report()
        return weights, mistakes

    def _epoch_in_the_plane(self, weights: Array, order: Indices | None) -> tuple[Array, list[Mistake]]:
        """The classical case. With only three weights, plain floats are many times quicker than arrays."""
        rows: Iterable[tuple[Any, ...]]
        if order is not None and len(order) > 20_000:  # hopping about a long list would miss the cache at every step
            rows = zip(order.tolist(), *self._signed.take(order, axis=1).tolist(), strict=True)
        else:
            listed = self._rows = self._rows or list(zip(range(len(self.labels)), *self._signed.tolist(), strict=True))
            rows = listed if order is None else [listed[i] for i in order.tolist()]
        (b, w1, w2), rho = weights[1].tolist(), self.step_size
        mistakes: list[Mistake] = []
        for point, y, y_x1, y_x2 in rows:
            if b * y + w1 * y_x1 + w2 * y_x2 <= 0.0:
                mistakes.append((point, b, w1, w2))
                b, w1, w2 = b + rho * y, w1 + rho * y_x1, w2 + rho * y_x2
        return np.array([[0.0, 0.0, 0.0], [b, w1, w2]]), mistakes

    def _machine_in_the_plane(self, weights: Array, order: Indices | None) -> tuple[Array, list[Mistake]]:
        """The same for a few classes."""
        if not self._rows:
            others = [[j for j in range(self.classes) if j != k] for k in range(self.classes)]
            listed = enumerate(zip(*self.features[1:].tolist(), self.labels.tolist(), strict=True))
            self._rows = [(point, x1, x2, own, others[own]) for point, (x1, x2, own) in listed]
        rows, W, rho = self._rows, [tuple(row) for row in weights.tolist()], self.step_size
        mistakes: list[Mistake] = []
        for point, x1, x2, own, rivals in rows if order is None else [rows[i] for i in order.tolist()]:
            best = -1e308
            for k in rivals:
                b, w1, w2 = W[k]
                if (score := b + w1 * x1 + w2 * x2) > best:
                    best, rival = score, k
            b, w1, w2 = W[own]
            if b + w1 * x1 + w2 * x2 <= best:
                mistakes.append((point, tuple(W)))
                x1, x2 = rho * x1, rho * x2
                W[own] = b + rho, w1 + x1, w2 + x2
                b, w1, w2 = W[rival]
                W[rival] = b - rho, w1 - x1, w2 - x2
        return np.array(W), mistakes
