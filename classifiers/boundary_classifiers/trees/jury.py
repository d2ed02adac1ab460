"""Any number of voting trees, kept in groups so that none of the work needs them all in one array."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..arrays import Array, Indices
from ..frame import Frame
from .voting import Voters

GROUP_NODES = 400_000  # a group is laid on a grid at once, when each node takes about 100 bytes
Part = TypeVar("Part")


def in_groups(parts: Iterable[Part], count_nodes: Callable[[Part], int]) -> Iterator[list[Part]]:
    """The parts in order. A group ends once it has GROUP_NODES nodes."""
    group, nodes = [], 0
    for part in parts:
        group.append(part)
        if (nodes := nodes + count_nodes(part)) >= GROUP_NODES:
            yield group
            group, nodes = [], 0
    if group:
        yield group


@dataclass(frozen=True)
class Jury:
    """There is always a group, though it may have no trees."""

    groups: tuple[Voters, ...]

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    @property
    def node_count(self) -> int:
        return sum(len(group.nodes) for group in self.groups)

    def first(self, count: int) -> "Jury":
        groups = []
        for group in self.groups:
            groups.append(group.trees(slice(count)))
            if (count := count - len(group)) <= 0:
                break
        return Jury(tuple(groups))

    @property
    def last(self) -> Voters:
        return self.groups[-1].trees(slice(-1, None))

    def cuts(self, frame: Frame) -> tuple[Array, ...]:
        """For each axis, the thresholds along it in the user's units."""
        return tuple(
            np.concatenate([group.nodes.cuts(axis, frame) for group in self.groups]) for axis in range(len(frame.scale))
        )

    def each(self, Z: Array) -> Array:
        """(n, D) -> (K, T, n): every tree's votes."""
        return np.concatenate([group.each(Z) for group in self.groups], axis=1)

    def total(self, Z: Array) -> Array:
        """(n, D) -> (K, n)."""
        total = self.groups[0].total(Z)
        for group in self.groups[1:]:
            total += group.total(Z)
        return total

    def total_on_grid(self, xs: Array, ys: Array) -> tuple[Array, Indices, Indices]:
        """As `Voters.total_on_grid`."""
        if len(self.groups) == 1:
            return self.groups[0].total_on_grid(xs, ys)
        whole = np.zeros((len(self.groups[0].ballots), len(ys), len(xs)))
        for group in self.groups:
            totals, rows, columns = group.total_on_grid(xs, ys)
            for k, part in enumerate(totals):
                whole[k] += part.take(columns, axis=1).take(rows, axis=0)
        return whole, np.arange(len(ys)), np.arange(len(xs))
