"""The shape of one or more trees, as flat arrays, and the ways down them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from .. import progress
from ..arrays import Array, Indices
from ..frame import Frame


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
        count = roots + 2 * len(parents)
        axis, threshold, left = np.zeros(count, np.int32), np.full(count, np.inf), np.arange(count, dtype=np.int32)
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

    def cuts(self, frame: Frame) -> tuple[Array, ...]:
        """For each axis, the thresholds along it in the user's units."""
        parents = self.parents
        axes, thresholds = self.axis[parents], self.threshold[parents]
        return tuple(thresholds[axes == a] * frame.scale[a] + frame.origin[a] for a in range(len(frame.scale)))

    def cells(self, low: Array, high: Array, ticks: Sequence[Array] | None = None) -> tuple[Indices, Array]:
        """The nodes (m,) whose cells meet the box from `low` to `high` (D,), and the parts (m, 2, D) inside it.

        With sorted `ticks` for each axis, the box and the cells are measured in ticks, and a cell that holds no
        tick does not count.
        """
        D = len(low)
        nodes, boxes = self.roots, np.tile(np.concatenate([low, high]), (len(self.roots), 1))
        all_nodes, all_boxes = [nodes], [boxes]
        while len(split := (self.threshold.take(nodes) < np.inf).nonzero()[0]):
            progress.report()
            nodes, boxes = nodes.take(split), boxes.take(split, axis=0)
            axis, cut = self.axis.take(nodes), self.threshold.take(nodes)
            if ticks is not None:
                cut = np.choose(axis, [along.searchsorted(cut, side="right") for along in ticks])
            lower = np.arange(0, boxes.size, 2 * D) + axis  # in the flattened boxes
            start, stop = boxes.take(lower), boxes.take(lower + D)
            boxes = np.concatenate([boxes, boxes])  # the left children, then the right
            boxes.put(lower + D, np.minimum(stop, cut))
            boxes.put(lower + boxes.size // 2, np.maximum(start, cut))
            (real,) = np.concatenate([cut > start, cut < stop]).nonzero()
            left = self.left.take(nodes)
            nodes, boxes = np.concatenate([left, left + 1]).take(real), boxes.take(real, axis=0)
            all_nodes.append(nodes)
            all_boxes.append(boxes)
        return np.concatenate(all_nodes), np.concatenate(all_boxes).reshape(-1, 2, D)
