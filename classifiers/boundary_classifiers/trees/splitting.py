"""Finding the best split of many nodes at once."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Splits:
    """For each of J nodes. Points with x[axis] ≤ threshold go left."""

    axis: Indices  # (J,)
    threshold: Array  # (J,) infinite if the node cannot be split
    last_left: Indices  # (J,) the position of the last member to go left
    counts: Array  # (K, J, 2) the class weights on each side
    sizes: Indices  # (J, 2) the number of members on each side


@dataclass(frozen=True)
class Splitter:
    ranking: Ranking
    sorted_weights: Array | None  # by position
    criterion: str
    leaf_size: int

    def best(self, members: Indices, nodes: Indices, sizes: Indices, axes: Indices) -> Splits:
        """Member i is in node nodes[i]. Node j has sizes[j] members, and may split along any of axes[j] (A,).

        Of equally good splits the first wins: the first axis listed, then the lowest threshold.
        """
        ranking, (J, A) = self.ranking, axes.shape
        # One sort lines up every node's members along each of its axes. Each such line-up is a `row`.
        bits = len(ranking.position).bit_length()
        keys = ranking.position.take((axes.T * len(ranking.Z)).take(nodes, axis=1) + members)
        keys += np.arange(0, J * A << bits, 1 << bits).reshape(J, A).T.take(nodes, axis=1)
        keys = keys.ravel().astype(np.int32 if J * A << bits < 2**31 else np.int64)
        keys.sort()
        positions = (keys & ((1 << bits) - 1)).astype(np.intp)
        values, labels = ranking.sorted_values.take(positions), ranking.sorted_labels.take(positions)
        lengths = sizes.repeat(A)
        ends = lengths.cumsum() - 1
        begins = self._stretches(values, labels, lengths, ends)
        stretch, (cuts,) = begins[:-1].astype(np.intp).cumsum(), begins[1:].nonzero()

        # Running totals of each class's weight give both sides of every cut by subtraction.
        weights = None if self.sorted_weights is None else self.sorted_weights.take(positions)
        running = np.bincount(labels * (len(cuts) + 1) + stretch, weights, ranking.classes * (len(cuts) + 1))
        running = running.reshape(ranking.classes, -1).cumsum(axis=1).astype(float, copy=False)
        bounds = np.zeros(J * A + 1, dtype=np.intp)  # row r has the cuts from bounds[r] up to bounds[r + 1]
        bounds[1:] = stretch[ends]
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
        row = keys[cut] >> bits
        below, above = values[cut], values.take(cut + 1, mode="clip")
        middle = (below + above) / 2
        threshold = np.where(middle < above, middle, below)  # there may be no number between the two
        threshold[least == np.inf] = np.inf
        parts = np.empty((J, 2), dtype=np.intp)
        parts[:, 1] = ends[row] - cut
        parts[:, 0] = sizes - parts[:, 1]
        return Splits(axes.take(row), threshold, positions[cut], sides.take(chosen, axis=2).transpose(0, 2, 1), parts)

    def _stretches(self, values: Array, labels: Indices, lengths: Indices, ends: Indices) -> Mask:
        """(len(values) + 1,): whether a cut is worth trying just before each member. So is each end of a row."""
        allowed, starts = np.empty(len(values) + 1, dtype=bool), ends + 1
        np.less(values[:-1], values[1:], out=allowed[1:-1])
        if self.leaf_size > 1:
            to_right = ends.repeat(lengths) - np.arange(len(values))
            allowed[1:] &= (to_right >= self.leaf_size) & (to_right <= (lengths - self.leaf_size).repeat(lengths))
        allowed[0] = allowed[starts] = True
        # Impurity is concave, so a cut inside a run of one class never beats both the cuts beside it.
        allowed[1:-1] &= ~((labels[:-1] == labels[1:]) & allowed[:-2] & allowed[2:])
        allowed[starts] = True
        return allowed
