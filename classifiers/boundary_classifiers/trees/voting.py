"""Trees whose leaves cast votes, added up at points or over a whole grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks
from .nodes import Nodes, narrowed

_SIGNS = np.array([[1.0], [-1], [-1], [1]])  # at a rectangle's four corners


@dataclass(frozen=True)
class Voters:
    """A point that ends at a node gets the votes ballots[:, ballot[node]]. Most leaves of a forest share a few."""

    nodes: Nodes
    ballot: Indices  # (nodes,)
    ballots: Array  # (K, B)

    @classmethod
    def of(cls, nodes: Nodes, ballot: Indices, ballots: Array, most: float) -> "Voters":
        """No point gets more than `most` votes in all."""
        # Whole multiples of this add up exactly in any order, so a tie stays a tie and nothing stays nothing.
        quantum = 2.0 ** (math.frexp(most)[1] - 51)
        return cls(nodes, narrowed(ballot), np.round(ballots / quantum) * quantum)

    @classmethod
    def by_share(cls, nodes: Nodes, counts: Array, among: int = 1) -> "Voters":
        """Each leaf divides one vote as the classes divide its weight, counts (K, nodes). `among` trees will vote."""
        K, present = len(counts), counts > 0
        ballot = np.arange(K) @ present  # the class, if there is only one
        is_leaf = nodes.threshold == np.inf
        (mixed,) = (is_leaf & (present.sum(axis=0) > 1)).nonzero()
        ballot[mixed] = K + np.arange(len(mixed))
        shares = counts[:, mixed] / counts[:, mixed].sum(axis=0)
        return cls.of(nodes, ballot * is_leaf, np.hstack([np.eye(K), shares]), among)

    @classmethod
    def joined(cls, parts: Sequence["Voters"]) -> "Voters":
        starts = np.cumsum([0, *(part.ballots.shape[1] for part in parts)])  # NumPy's own integers widen a sum
        return cls(
            Nodes.joined([part.nodes for part in parts]),
            narrowed(np.concatenate([part.ballot + start for part, start in zip(parts, starts, strict=False)])),
            np.hstack([part.ballots for part in parts]),
        )

    @property
    def nbytes(self) -> int:
        return self.nodes.nbytes + self.ballot.nbytes + self.ballots.nbytes

    def __len__(self) -> int:
        return len(self.nodes.roots)

    def trees(self, which: slice) -> "Voters":
        return replace(self, nodes=self.nodes.trees(which))

    def each(self, Z: Array) -> Array:
        """(n, D) -> (K, T, n): every tree's votes."""
        return self.ballots.take(self.ballot.take(self.nodes.leaves(Z)), axis=1)

    def total(self, Z: Array) -> Array:
        """(n, D) -> (K, n)."""
        total = np.zeros((len(self.ballots), len(Z)))
        # Few trees and many points at a time, so that the trees stay in the cache.
        for points in blocks(len(Z), 2):
            some = np.ascontiguousarray(Z[points])
            for trees in blocks(len(self), 2 * len(some), least=1):
                total[:, points] += self.trees(trees).each(some).sum(axis=1)
        return total

    def total_on_grid(self, xs: Array, ys: Array) -> tuple[Array, Indices, Indices]:
        """The totals (K, r, c) in the blocks that the splits cut the grid into, and the block of each y and each x.

        A leaf is a rectangle. Add its votes at two opposite corners and subtract them at the other two, and running
        sums along both axes fill it in. So the cost is the leaves plus the grid, not their product.
        """
        nodes, parents = self.nodes, self.nodes.parents
        axes, cuts, block_of = nodes.axis[parents], np.empty(len(parents), dtype=np.int32), []
        for axis, along in enumerate((xs, ys)):
            ticks, (splits,) = np.sort(along), (axes == axis).nonzero()
            below = ticks.searchsorted(nodes.threshold[parents[splits]], side="right")
            begins = np.bincount(below, minlength=len(ticks) + 1) > 0
            begins[0] = begins[-1] = True
            block = begins.cumsum() - 1
            cuts[splits] = block[below]
            block_of.append(block[ticks.searchsorted(along)])
        height, width = block_of[1].max() + 2, block_of[0].max() + 2
        at, cells = nodes.cells(cuts, np.array([0, 0]), np.array([width - 1, height - 1]))
        (leaves,) = ((nodes.left[at] == at) & (cells[0] < cells[1]).all(axis=0)).nonzero()
        ballot, cells = self.ballot[at[leaves]], cells.take(leaves, axis=2)
        corners = (cells[:, 1, None] * width + cells[:, 0]).reshape(4, -1)
        total = np.zeros((len(self.ballots), height, width))
        for k, ballots in enumerate(self.ballots):
            progress.report()
            votes = ballots.take(ballot)
            (cast,) = (votes > 0).nonzero()
            signed = _SIGNS * votes.take(cast)
            np.add.at(total[k].reshape(-1), corners.take(cast, axis=1).ravel(), signed.ravel())
        total.cumsum(axis=2, out=total).cumsum(axis=1, out=total)
        return total[:, :-1, :-1], block_of[1], block_of[0]
