"""Finding the best split of many nodes at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Indices, Mask

TINY = 1e-300


def impurity(counts: Array, criterion: str, total: Array | None = None) -> Array:
    """(K, ...) class weights -> (...): the total weight times the Gini index, or times the entropy in bits."""
    total = counts.sum(axis=0) if total is None else total
    if criterion == "gini":
        return np.asarray(total - np.square(counts).sum(axis=0) / (total + TINY))
    return np.asarray(total * np.log2(total + TINY) - (counts * np.log2(counts + TINY)).sum(axis=0))


class Ranking:
    """The points in order along each axis, once for each of several trees that grow side by side.

    Point i of tree t is the `member` t·D·n + i. Its place in the flat tables, when they are ordered along axis a,
    is position[member + a·n].
    """

    def __init__(self, Z: Array, labels: Indices, trees: int = 1) -> None:
        self.Z, self.labels, self.classes = Z, labels, int(labels.max()) + 1
        self.order = Z.T.argsort(axis=1)  # (D, n)
        self.position = np.empty(trees * Z.size, dtype=np.intp)
        self.position[(self.order + len(Z) * np.arange(trees * Z.shape[1]).reshape(trees, -1, 1)).ravel()] = np.arange(
            len(self.position)
        )
        self.sorted_values = np.tile(np.take_along_axis(Z.T, self.order, axis=1).ravel(), trees)
        self.sorted_labels = np.tile(labels[self.order].ravel(), trees)

    def thresholds(self, last_left: Indices, first_right: Indices) -> Array:
        """Midway between the values at these positions."""
        below, above = self.sorted_values[last_left], self.sorted_values[first_right]
        middle = (below + above) / 2
        return np.where(middle < above, middle, below)  # there may be no number between the two


class Splits(NamedTuple):
    """For each of J nodes."""

    found: Mask  # (J,) if not, the node cannot be split and the rest means nothing
    axis: Indices  # (J,)
    last_left: Indices  # (J,) the position of the last member to go left
    first_right: Indices  # (J,)
    counts: Array  # (K, 2, J) the class weights on each side


@dataclass(frozen=True)
class Splitter:
    ranking: Ranking
    sorted_weights: Array | None  # by position
    criterion: str
    leaf_size: int

    def best(self, members: Indices, nodes: Indices, sizes: Indices, axes: Indices | None = None) -> Splits:
        """Member i is in node nodes[i]. Node j has sizes[j] members, and may split along axes[j] (A,), or any axis.

        Of equally good splits the first wins: the first axis listed, then the lowest threshold.
        """
        ranking, (n, D) = self.ranking, self.ranking.Z.shape
        J, A = len(sizes), D if axes is None else axes.shape[1]
        # One sort lines up every node's members along each of its axes. Each such line-up is a `row`.
        bits = len(ranking.position).bit_length()
        along = np.arange(0, n * D, n)[:, None] if axes is None else (axes.T * n).take(nodes, axis=1)
        keys = ranking.position.take(members + along)
        keys += np.arange(0, J * A << bits, 1 << bits).reshape(J, A).T.take(nodes, axis=1)
        keys = keys.ravel().astype(np.int32 if J * A << bits < 2**31 else np.int64)
        keys.sort()
        positions = np.bitwise_and(keys, (1 << bits) - 1, dtype=np.intp)
        values, labels = ranking.sorted_values.take(positions), ranking.sorted_labels.take(positions)
        lengths = sizes.repeat(A)
        stops = lengths.cumsum()
        begins = self._stretches(values, labels, lengths, stops)
        stretch, (cuts,) = begins[:-1].astype(np.intp).cumsum(), begins[1:].nonzero()

        # Running totals of each class's weight give both sides of every cut by subtraction.
        weights = None if self.sorted_weights is None else self.sorted_weights.take(positions)
        running = np.bincount(labels * (len(cuts) + 1) + stretch, weights, ranking.classes * (len(cuts) + 1))
        running = running.reshape(ranking.classes, -1).cumsum(axis=1).astype(float, copy=False)
        bounds = np.zeros(J * A + 1, dtype=np.intp)  # row r has the cuts from bounds[r] up to bounds[r + 1]
        bounds[1:] = stretch[stops - 1]
        at_bounds, tried = running.take(bounds, axis=1), bounds[1:] - bounds[:-1]
        sides = np.empty((ranking.classes, 2, len(cuts)))
        np.subtract(running[:, 1:], at_bounds[:, :-1].repeat(tried, axis=1), out=sides[:, 0])
        np.subtract(at_bounds[:, 1:].repeat(tried, axis=1), running[:, 1:], out=sides[:, 1])
        weight = sides.sum(axis=0)
        mixing = impurity(sides, self.criterion, weight)
        remaining, lasts = mixing[0] + mixing[1], bounds[1:] - 1
        remaining[lasts] = np.inf  # the end of a row is no split

        firsts = bounds[:-1:A]
        least = np.minimum.reduceat(remaining, firsts)
        rounding = 1e-11 * weight[0][lasts[::A]]
        (good,) = (remaining <= (least + rounding).repeat(bounds[A::A] - firsts)).nonzero()
        chosen = good[good.searchsorted(firsts)]
        cut = cuts[chosen]
        last_left, first_right = positions[cut], positions.take(cut + 1, mode="clip")
        return Splits(least < np.inf, last_left // n % D, last_left, first_right, sides.take(chosen, axis=2))

    def _stretches(self, values: Array, labels: Indices, lengths: Indices, stops: Indices) -> Mask:
        """(len(values) + 1,): whether a cut is worth trying just before each member. So is each end of a row."""
        allowed = np.empty(len(values) + 1, dtype=bool)
        np.less(values[:-1], values[1:], out=allowed[1:-1])
        if self.leaf_size > 1:
            to_right = stops.repeat(lengths) - np.arange(1, len(values) + 1)
            allowed[1:] &= (to_right >= self.leaf_size) & (to_right <= (lengths - self.leaf_size).repeat(lengths))
        allowed[0] = allowed[stops] = True
        # Impurity is concave, so a cut inside a run of one class never beats both the cuts beside it.
        allowed[1:-1] &= ~((labels[:-1] == labels[1:]) & allowed[:-2] & allowed[2:])
        allowed[stops] = True
        return allowed
