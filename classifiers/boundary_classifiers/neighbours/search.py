"""Narrowing down which training points can be a query's neighbours, without measuring every pair.

The queries are sorted into nested boxes. Each box inherits its parent's candidates, and drops those that cannot be
among the k nearest anywhere inside it. What is left at the smallest boxes is few enough to measure.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask

# A distance is the sum of these over the axes. The Euclidean one is left squared, which keeps its order.
AXIS_TERMS: dict[str, np.ufunc] = {"euclidean": np.square, "manhattan": np.abs}
TIE = 1e-11  # distances that differ by a smaller fraction than this are equal
CHUNK = 50_000  # numbers in a temporary array that stays in the cache
MOST_CANDIDATES = 2_000_000  # held at once at each size of box


def nested_points(Z: Array, size: int = 16) -> Indices:
    """(n, D) -> (2ᴸ, at most `size`) rows of Z, by halving each box at the median of its longest side."""
    levels = max(0, int(np.ceil(np.log2(len(Z) / size))))
    boxes = (np.arange(-(-len(Z) >> levels) << levels) % len(Z))[None]  # a few repeats make the halves equal
    for _ in range(levels):
        progress.report()
        places = Z.T.take(boxes, axis=1)
        longest = places[np.ptp(places, axis=2).argmax(axis=0), np.arange(len(boxes))]
        halves = longest.argpartition(boxes.shape[1] // 2, axis=1)
        boxes = np.take_along_axis(boxes, halves, axis=1).reshape(2 * len(boxes), -1)
    return boxes


def grid_places(xs: Array, ys: Array) -> Array:
    """(2, len(ys) · len(xs)): every (x, y), row by row."""
    places = np.empty((2, len(ys), len(xs)))
    places[0], places[1] = xs, ys[:, None]
    return places.reshape(2, -1)


def nested_grid(rows: int, columns: int, side: int = 7) -> Indices:
    """`nested_points` for a grid's places. The boxes are tiles, so nothing needs sorting."""
    corners = np.zeros((2, 1), dtype=np.intp)
    levels = np.maximum(0, np.ceil(np.log2(np.array([rows, columns]) / side))).astype(int)
    tile = -(-np.array([rows, columns]) >> levels)
    while levels.any():
        axis = levels.argmax()
        levels[axis] -= 1
        corners = corners.repeat(2, axis=1)
        corners[axis, 1::2] += tile[axis] << levels[axis]
    down = np.minimum(corners[0, :, None] + np.arange(tile[0]), rows - 1)
    across = np.minimum(corners[1, :, None] + np.arange(tile[1]), columns - 1)
    return np.asarray((down[:, :, None] * columns + across[:, None, :]).reshape(len(down), -1))


@dataclass(frozen=True)
class Shortlists:
    """Some boxes of one size, and the candidates of each, end to end."""

    boxes: Indices  # (B,)
    lengths: Indices  # (B,)
    candidates: Indices  # (Σ lengths,)

    def only(self, wanted: Mask) -> "Shortlists":
        return Shortlists(self.boxes[wanted], self.lengths[wanted], self.candidates[wanted.repeat(self.lengths)])

    def tables(self, cost: int) -> Iterator[tuple[Indices, Indices]]:
        """Boxes (b,) with lists of like length, and their candidates (b, width), padded with −1."""
        order = self.lengths.argsort()
        starts, lengths = (self.lengths.cumsum() - self.lengths)[order], self.lengths[order]
        first = 0
        while first < len(order):
            progress.report()
            ahead = lengths[first : first + CHUNK // (cost * lengths[first]) + 1]
            some = slice(first, first + int(np.count_nonzero(ahead * np.arange(len(ahead)) * cost < CHUNK)))
            columns = np.arange(lengths[some][-1])
            listed = self.candidates.take(starts[some, None] + columns, mode="clip")
            yield self.boxes[order[some]], np.where(columns < lengths[some, None], listed, -1)
            first = some.stop


class Search:
    def __init__(self, Z: Array, labels: Indices, k: int, metric: str) -> None:
        # The padding, −1, picks out one more point that is infinitely far away.
        self._points = np.ascontiguousarray(np.hstack([Z.T, np.full((Z.shape[1], 1), np.inf)]))
        self._labels, self._k, self._term = labels, k, AXIS_TERMS[metric]

    def distances(self, queries: Array, candidates: Indices) -> Array:
        """(D, b, q), (b, width) -> (b, q, width)."""
        total = None
        for query, point in zip(queries, self._points, strict=True):
            term = query[:, :, None] - point[candidates][:, None, :]
            self._term(term, out=term)
            total = term if total is None else np.add(total, term, out=total)
        return np.asarray(total)

    def shortlists(self, queries: Array, settled: Indices) -> Iterator[Shortlists]:
        """The candidates for each box of queries (D, 2ᴸ, q).

        A box whose candidates all have one label is left out, and that label is written to `settled` (2ᴸ,).
        """
        across = np.ascontiguousarray(queries.transpose(2, 0, 1))  # reducing a short last axis is slow
        count = len(self._labels)
        everyone = Shortlists(np.zeros(1, dtype=np.intp), np.array([count]), np.arange(count))
        return self._descend(everyone, 1, across.min(axis=0), across.max(axis=0), settled)

    def _descend(
        self, lists: Shortlists, count: int, low: Array, high: Array, settled: Indices
    ) -> Iterator[Shortlists]:
        """`lists` are for some of the `count` boxes of their size. `low` and `high` (D, 2ᴸ) bound the smallest."""
        if count == len(settled):
            yield lists
        elif len(lists.candidates) > MOST_CANDIDATES // 4 and len(lists.boxes) > 1:
            first_half = np.arange(len(lists.boxes)) < len(lists.boxes) // 2
            for half in (first_half, ~first_half):
                yield from self._descend(lists.only(half), count, low, high, settled)
        elif len(lists.boxes):
            # A short list is cheaper to hand to many children at once than to narrow in stages.
            children = min(16 if len(lists.candidates) < 1500 else 4, len(settled) // count)
            shape = len(low), count, children, -1
            lists = self._narrow(lists, low.reshape(shape).min(axis=3), high.reshape(shape).max(axis=3))
            labels, starts = self._labels[lists.candidates], lists.lengths.cumsum() - lists.lengths
            mixed = np.minimum.reduceat(labels, starts) != np.maximum.reduceat(labels, starts)
            settled.reshape(count * children, -1)[lists.boxes[~mixed]] = labels[starts[~mixed], None]
            yield from self._descend(lists.only(mixed), count * children, low, high, settled)

    def _narrow(self, lists: Shortlists, low: Array, high: Array) -> Shortlists:
        """From boxes to their children, whose corners are (D, boxes, children)."""
        children, parts = low.shape[2], []
        for boxes, candidates in lists.tables(children * len(low) * 2):
            points = self._points.take(candidates, axis=1)[:, :, None, :]
            ends = self._term(np.stack([low[:, boxes], high[:, boxes]])[..., None] - points)
            ends = ends.reshape(2, len(low), -1, candidates.shape[1])  # (2, D, boxes × children, width)
            # Measure from a central candidate: how much further is each of the others? Along each axis that
            # difference is monotonic, so its extremes are at the box's ends. Far from the data it hardly varies.
            central = ends.sum(axis=(0, 1)).argmin(axis=1)
            reference = ends[:, :, np.arange(len(central)), central]
            ends -= reference[..., None]
            least, most = np.minimum(*ends).sum(axis=0), np.maximum(*ends).sum(axis=0)
            most.partition(self._k - 1, axis=1)
            reach = most[:, self._k - 1]
            reach += 4 * TIE * (np.abs(reach) + reference.sum(axis=(0, 1)))
            kept = least <= reach[:, None]
            numbers = (boxes[:, None] * children + np.arange(children)).ravel()
            parts.append((numbers, kept.sum(axis=1), candidates.repeat(children, axis=0)[kept]))
        return Shortlists(*map(np.concatenate, zip(*parts, strict=True)))


def nearest_on_grid(Z: Array, metric: str, xs: Array, ys: Array) -> Indices:
    """(len(ys), len(xs)): the row of Z (n, 2) nearest to each place, or the first of several."""
    _, rows = np.unique(Z[:, 0] + 1j * Z[:, 1], return_index=True)
    rows.sort()
    search, boxes = Search(Z[rows], rows, 1, metric), nested_grid(len(ys), len(xs))
    queries, settled = grid_places(xs, ys).take(boxes, axis=1), np.full(len(boxes), -1)
    nearest = np.empty(len(ys) * len(xs), dtype=np.intp)
    for lists in search.shortlists(queries, settled):
        for some, candidates in lists.tables(boxes.shape[1]):
            distances = np.ascontiguousarray(search.distances(queries[:, some], candidates).transpose(2, 0, 1))
            tied = distances <= distances.min(axis=0) * (1 + TIE)
            nearest[boxes[some]] = np.where(tied, rows[candidates].T[:, :, None], len(Z)).min(axis=0)
    nearest[boxes[settled >= 0]] = settled[settled >= 0, None]
    return nearest.reshape(len(ys), len(xs))
