"""The edges of Voronoi cells under any metric, found on the screen's grid so that the work has a bound."""

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array, Indices
from boundary_classifiers.neighbours.search import AXIS_TERMS, TIE, nearest_on_grid

from .curves import NOTHING, simplified
from .grid import Grid

MOST_EDGES = 6000  # the longest are kept; the rest would be hidden under their points


def voronoi_edges(fact: facts.Voronoi, grid: Grid) -> Array:
    xs, ys = fact.frame.axes(grid.xs, grid.ys)
    owners, width = nearest_on_grid(fact.sites, fact.metric, xs, ys), len(xs)
    corner, step = np.array([xs[0], ys[0]]), np.array([xs[1] - xs[0], ys[1] - ys[0]])

    # An edge passes between each two neighbouring samples that belong to different sites.
    across, down = np.zeros((2, *owners.shape), dtype=bool)
    across[:, :-1], down[:-1] = owners[:, :-1] != owners[:, 1:], owners[:-1] != owners[1:]
    first = np.concatenate([np.flatnonzero(across), np.flatnonzero(down)])
    stride = np.repeat([1, width], [np.count_nonzero(across), np.count_nonzero(down)])
    if not len(first):
        return NOTHING
    a, b = owners.take(first), owners.take(first + stride)
    _, edge, lengths = np.unique(
        np.minimum(a, b) * len(fact.sites) + np.maximum(a, b), return_inverse=True, return_counts=True
    )
    if len(lengths) > MOST_EDGES:
        kept = lengths[edge] > np.sort(lengths)[-MOST_EDGES]
        first, stride, a, b, edge = first[kept], stride[kept], a[kept], b[kept], edge[kept]
        if not len(first):
            return NOTHING
    start, heading = np.array([first % width, first // width]), np.array([stride == 1, stride != 1])
    cells = start + heading * _crossing(fact, a, b, corner[:, None] + start * step[:, None], heading * step[:, None])

    # Edges meet in the squares of samples that three or more of them enter.
    squares = np.concatenate([first, first - (width + 1 - stride)]) + width
    crossings = np.tile(np.arange(len(first)), 2)
    _, square, entering = np.unique(squares, return_inverse=True, return_counts=True)
    meeting = entering[square] > 2
    middles = np.array([np.bincount(square, along[crossings]) / entering for along in cells])
    which = np.concatenate([np.arange(len(first)), crossings[meeting]])
    cells = np.hstack([cells, middles[:, square[meeting]]])

    # An edge never doubles back along the direction at right angles to its two sites.
    dx, dy = (fact.sites[np.maximum(a, b)] - fact.sites[np.minimum(a, b)])[which].T
    order = np.lexsort((cells[1] * step[1] * dx - cells[0] * step[0] * dy, edge[which]))
    line = cells.T[order]
    breaks = (np.diff(edge[which][order]) != 0) | (np.abs(np.diff(line, axis=0)).max(axis=1) > 3)
    line = simplified(np.insert(line, np.flatnonzero(breaks) + 1, np.nan, axis=0), 0.5)
    return fact.frame.points(corner + line * step)


def _crossing(fact: facts.Voronoi, a: Indices, b: Indices, start: Array, along: Array) -> Array:
    """How far, from 0 to 1, one can go from `start` (2, m) by `along` (2, m) before site b takes over from site a."""
    term, margin = AXIS_TERMS[fact.metric], np.where(a < b, 1 + TIE, 1 - TIE)
    from_a, from_b, share = start - fact.sites.T[:, a], start - fact.sites.T[:, b], np.full(len(a), 0.5)
    for halving in range(2, 7):
        moved = share * along
        still_a = term(from_a + moved).sum(axis=0) <= term(from_b + moved).sum(axis=0) * margin
        share += np.where(still_a, 1, -1) / 2**halving
    return share
