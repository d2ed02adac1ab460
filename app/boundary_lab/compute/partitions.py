"""The overlays of the methods that cut the plane into cells: neighbours and trees."""

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array

from .curves import segments
from .edges import upright_boundary
from .grid import Grid
from .roles import MOST_GROWTH
from .sketch import MOST_SEGMENTS, Sketch
from .voronoi import voronoi_edges

FAR = 1e17  # beyond any view


def cell_outline(tree: facts.Branching, node: int) -> Array:
    """(5, 2): around the part of the plane that reaches this node."""
    low, high = np.clip(tree.frame.points(tree.nodes.cell(node, 2)), -FAR, FAR)
    return np.array([low, [high[0], low[1]], high, [low[0], high[1]], low])


def draw_voronoi(fact: facts.Voronoi, sketch: Sketch) -> None:
    if sketch.wants("voronoi"):
        sketch.lines("voronoi", voronoi_edges(fact, Grid.over(sketch.viewport, max(1, sketch.field.grid.spacing))))


def draw_splits(fact: facts.Branching, sketch: Sketch) -> None:
    viewport, view = sketch.viewport, sketch.field.grid.view
    low, high = fact.frame.inward(np.array([[view.left, view.bottom], [view.right, view.top]]))
    nodes, corners = fact.nodes.cells(fact.nodes.threshold[fact.nodes.parents], low, high)
    cells = corners.transpose(2, 0, 1)
    each, axis, threshold = np.arange(len(nodes)), fact.nodes.axis[nodes], fact.nodes.threshold[nodes]
    in_view = (cells[each, 0, axis] < threshold) & (threshold < cells[each, 1, axis])
    in_view &= (corners[0] < corners[1]).all(axis=0)
    cells[each, :, axis] = threshold[:, None]
    # On the middle of a pixel, so that every thin line looks the same.
    pixels = viewport.to_pixels(fact.frame.points(cells[in_view])) * viewport.density
    ends, nodes = viewport.to_data((np.floor(pixels) + 0.5) / viewport.density), nodes[in_view]
    if sketch.wants("split") and len(ends):
        # The longest: in a large tree the others are specks under the points.
        longest = np.argsort(-np.ptp(pixels, axis=1).sum(axis=1), kind="stable")[:MOST_SEGMENTS]
        sketch.lines("split", segments(ends[longest, 0], ends[longest, 1]))
    if fact.newest is not None and sketch.wants("new-split"):
        sketch.areas("split-cell", cell_outline(fact, fact.newest))
        sketch.lines("new-split", ends[nodes == fact.newest].reshape(-1, 2))


def draw_member(fact: facts.Member, sketch: Sketch) -> None:
    def votes(xs: Array, ys: Array) -> Array:
        totals, rows, columns = fact.voters.total_on_grid(*fact.frame.axes(xs, ys))
        return totals.take(rows, axis=1).take(columns, axis=2)

    if sketch.wants("member"):
        cuts = [fact.voters.nodes.cuts(axis, fact.frame) for axis in (0, 1)]
        sketch.lines("member", upright_boundary(sketch.field.grid, cuts, votes))


def draw_weights(fact: facts.PointWeights, sketch: Sketch) -> None:
    role = "weight" if fact.kind == "boosting" else "draws"
    sizes = np.minimum(np.sqrt(fact.weights) / MOST_GROWTH, 1)  # so that area is in proportion to weight
    sketch.mark(role, sketch.document.training_rows, sizes)
