"""The shape of one or more trees, as flat arrays, and the ways down them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..arrays import Array, Indices
from ..frame import Frame


def narrowed(numbers: Indices) -> Indices:
    """In as few bytes each as will hold them. A large forest has tens of millions of nodes."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


@dataclass(frozen=True)
class Nodes:
    """At a node, a point goes to `left` if x[axis] ≤ threshold, and otherwise to `left + 1`.

    A leaf is its own left child and has an infinite threshold, so a point that reaches it stays there.
    """

    roots: Indices  # (T,)
    axis: Indices  # (nodes,)
    threshold: Array  # (nodes,)
    left: Indices  # (nodes,)

    @classmethod
    def from_splits(cls, roots: int, parents: Indices, axes: Indices, thresholds: Array) -> "Nodes":
        """The roots come first, and each split adds two nodes."""
        count, axes = roots + 2 * len(parents), narrowed(axes)
        axis, threshold, left = np.zeros(count, axes.dtype), np.full(count, np.inf), np.arange(count, dtype=np.int32)
        axis[parents], threshold[parents], left[parents] = axes, thresholds, np.arange(roots, count, 2)
        return cls(np.arange(roots), axis, threshold, left)

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> "Nodes":
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        return cls(
            np.concatenate([part.roots + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.axis for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.left + start for part, start in zip(parts, starts, strict=False)]),
        )

    def __len__(self) -> int:
        return len(self.left)

    @property
    def nbytes(self) -> int:
        return self.axis.nbytes + self.threshold.nbytes + self.left.nbytes

    @property
    def parents(self) -> Indices:
        """The nodes that are split."""
        return np.flatnonzero(self.threshold < np.inf)

    def trees(self, which: slice) -> "Nodes":
        return replace(self, roots=self.roots[which])

    def leaves(self, Z: Array) -> Indices:
        """(n, D) -> (T, n): the leaf that each point reaches in each tree."""
        n, values = len(Z), Z.ravel()
        leaves = self.roots.repeat(n)
        at, rows, moving = leaves, np.tile(np.arange(n) * Z.shape[1], len(self.roots)), np.arange(len(leaves))
        while len(moving):
            progress.report()
            for _ in range(3):  # setting aside those that have arrived costs as much as a step
                goes_right = values.take(rows + self.axis.take(at)) > self.threshold.take(at)
                at = np.add(self.left.take(at), goes_right, dtype=np.intp)
                if self.left[at[0]] == at[0] and (self.threshold.take(at) == np.inf).all():
                    break
            leaves[moving] = at
            (onward,) = (self.threshold.take(at) < np.inf).nonzero()
            at, rows, moving = at.take(onward), rows.take(onward), moving.take(onward)
        return leaves.reshape(len(self.roots), n)

    def count_leaves(self) -> int:
        count, level = 0, self.roots
        while len(level):
            left = self.left[level[self.left[level] != level]]
            count, level = count + len(level) - len(left), np.concatenate([left, left + 1])
        return count

    def path(self, z: Array) -> list[int]:
        """The nodes that one point (D,) passes in the first tree, from the root to its leaf."""
        path = [int(self.roots[0])]
        while self.threshold[node := path[-1]] < np.inf:
            path.append(int(self.left[node] + (z[self.axis[node]] > self.threshold[node])))
        return path

    def ancestry(self, node: int) -> list[int]:
        """In a single tree, the nodes from the root down to this one."""
        parents, path = self.parents, [node]
        while path[-1]:
            path.append(int(parents[(path[-1] - 1) // 2]))
        return path[::-1]

    def cell(self, node: int, dimension: int) -> Array:
        """(2, D): in a single tree, the lower and upper corners of the box that reaches this node."""
        corners = np.outer([-np.inf, np.inf], np.ones(dimension))
        for parent, child in pairwise(self.ancestry(node)):
            corners[int(child == self.left[parent]), self.axis[parent]] = self.threshold[parent]
        return corners

    def cuts(self, axis: int, frame: Frame) -> Array:
        """The thresholds along an axis, in the user's units."""
        thresholds = self.threshold.compress((self.axis == axis) & (self.threshold < np.inf))
        return np.asarray(thresholds * frame.scale[axis] + frame.origin[axis])

    def cells(self, cuts: NDArray[Any], low: NDArray[Any], high: NDArray[Any]) -> tuple[Indices, NDArray[Any]]:
        """The nodes of these trees (m,), and their cells' lower and upper corners (2, D, m) within a box.

        `cuts` are the thresholds of `parents`, in the same units as the box's corners `low` and `high` (D,). A cell
        that misses the box has a lower corner beyond its upper one.
        """
        parents, D = self.parents, len(low)
        left, axis = self.left[parents], self.axis[parents].astype(np.intp)
        # With the lower corner negated, the overlap of two cells is their minimum.
        cells = np.empty((len(self), 2 * D), dtype=cuts.dtype)
        cells[:] = np.concatenate([-low, high])
        cells[left, D + axis], cells[left + 1, axis] = np.minimum(cuts, high[axis]), -np.maximum(cuts, low[axis])
        # Each pass takes in twice as many ancestors' splits as the last, until it is the root that is above.
        above = np.arange(len(self))
        above[left], above[left + 1] = parents, parents
        while True:
            progress.report()
            np.minimum(cells, cells.take(above, axis=0), out=cells)
            if ((further := above.take(above)) == above).all():
                break
            above = further
        wanted = np.zeros(len(self), dtype=bool)
        wanted[self.roots] = True
        (nodes,) = wanted.take(above).nonzero()
        corners = np.ascontiguousarray(cells.take(nodes, axis=0).T).reshape(2, D, -1)
        corners[0] *= -1
        return nodes, corners
