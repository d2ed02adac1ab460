"""Which nodes of a tree fit in a diagram, and where they go."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass

from boundary_classifiers.arrays import Array
from boundary_classifiers.trees.nodes import Nodes


@dataclass(frozen=True)
class _Shape:
    """A subtree as drawn, measured from the middle of its top node."""

    rows: tuple[tuple[float, float], ...]  # the left and right ends of each row
    spread: float = 0.0  # how far each child is to the side, or 0 if they are not shown

    @property
    def ends(self) -> tuple[float, float]:
        return min(left for left, _ in self.rows), max(right for _, right in self.rows)


@dataclass(frozen=True)
class Place:
    x: float  # of the node's middle
    row: int
    is_open: bool  # its children are shown


@dataclass(frozen=True)
class Layout:
    nodes: Nodes
    sizes: Array  # (nodes,) larger nodes are opened first
    width_of: Callable[[int, bool], float]  # of a node, open or not
    width: float
    rows: int
    gap: float

    def places(self, path: list[int]) -> dict[int, Place]:
        """As much as fits, but always the end of `path`, which leads down from the root.

        If the whole path does not fit, the diagram starts part of the way down it.
        """
        must_open = [node for node in path if self.nodes.left[node] != node]
        first = max(0, len(must_open) - (self.rows - 1))
        while True:
            top = path[first]
            shapes, parents = {top: self._closed(top)}, dict[int, int]()
            if all(self._open(node, shapes, parents) for node in must_open[first:]) or first == len(path) - 1:
                break
            first += 1
        waiting = [(-self.sizes[node], node) for node, shape in shapes.items() if not shape.spread]
        heapq.heapify(waiting)
        while waiting:
            _, node = heapq.heappop(waiting)
            if self.nodes.left[node] != node and self._open(node, shapes, parents):
                for child in self._children(node):
                    heapq.heappush(waiting, (-self.sizes[child], child))

        left, right = shapes[top].ends
        stretch = min(self.width / (right - left), 1.6)  # use the room, but keep a small tree together
        places, pending = {}, [(top, self.width / 2 - stretch * (left + right) / 2, 0)]
        for node, x, row in pending:
            places[node] = Place(x, row, bool(spread := stretch * shapes[node].spread))
            if spread:
                yes, no = self._children(node)
                pending += [(yes, x - spread, row + 1), (no, x + spread, row + 1)]
        return places

    def _children(self, node: int) -> tuple[int, int]:
        return int(self.nodes.left[node]), int(self.nodes.left[node]) + 1

    def _closed(self, node: int) -> _Shape:
        half = self.width_of(node, False) / 2
        return _Shape(((-half, half),))

    def _open(self, node: int, shapes: dict[int, _Shape], parents: dict[int, int]) -> bool:
        """Show a node's children, if the diagram still fits then."""
        changed = {child: self._closed(child) for child in self._children(node)}
        above: int | None = node
        while above is not None:
            yes, no = (changed.get(child) or shapes[child] for child in self._children(above))
            changed[above] = shape = self._joined(above, yes, no)
            above = parents.get(above)
        if shape.ends[1] - shape.ends[0] > self.width or len(shape.rows) > self.rows:
            return False
        shapes.update(changed)
        parents.update(dict.fromkeys(self._children(node), node))
        return True

    def _joined(self, node: int, yes: _Shape, no: _Shape) -> _Shape:
        """The two subtrees as close together as their rows allow, with the node above."""
        spread = (max(a[1] - b[0] for a, b in zip(yes.rows, no.rows, strict=False)) + self.gap) / 2
        on_left = [(left - spread, right - spread) for left, right in yes.rows]
        on_right = [(left + spread, right + spread) for left, right in no.rows]
        shared = [(a[0], b[1]) for a, b in zip(on_left, on_right, strict=False)]
        half = self.width_of(node, True) / 2
        return _Shape(((-half, half), *shared, *on_left[len(shared) :], *on_right[len(shared) :]), spread)
