"""Boundaries of models whose scores jump. A contour of such scores would hug the samples, and stray into ties."""

from collections.abc import Callable, Sequence

import numpy as np

from boundary_classifiers import facts, progress
from boundary_classifiers.arrays import Array, Indices, Mask, blocks
from boundary_classifiers.base import winners

from .curves import NOTHING, only, simplified
from .field import Field
from .fitting import Fit
from .grid import Grid, borders, contours

MOST_REFINED = 30_000  # vertices; a longer boundary is too ragged for a fraction of a pixel to show


def jumps_of(fit: Fit) -> facts.Stepped | None:
    return next((fact for fact in fit.facts if isinstance(fact, facts.Stepped)), None)


def boundary_of(fit: Fit, field: Field) -> Array:
    """Any model's boundary, by the method that suits its scores."""
    if (jumps := jumps_of(fit)) is None:
        return field.boundary()
    if jumps.cuts is None:
        return _slanted(field.grid, field.labels, lambda xy: winners(fit.model.scores(xy).T))
    return upright_boundary(field.grid, jumps.cuts, fit.model.scores_on_grid)


def upright_boundary(grid: Grid, cuts: Sequence[Array], scores_on: Callable[[Array, Array], Array]) -> Array:
    """For scores that change only at these values of x and of y: to the nearest pixel, however coarse the grid."""
    samples, places = [], []
    for coarse, along in zip((grid.xs, grid.ys), cuts, strict=True):
        fine = np.linspace(coarse[0], coarse[-1], (len(coarse) - 1) * int(np.ceil(grid.spacing)) + 1)
        step = (fine[-1] - fine[0]) / (len(fine) - 1)
        # One sample is enough for each stretch between cuts. A cut right on a sample may fall either side of it.
        begins = np.zeros(len(fine) + 5, dtype=bool)
        for some in blocks(len(along), 1):
            at = np.clip((along[some] - fine[0]) / step, -2, len(fine) + 1)
            for nudge in (-0.01, 0.01):
                begins[(at + (3 + nudge)).astype(np.intp)] = True
        starts = np.concatenate([[0], np.flatnonzero(begins[3 : len(fine) + 1]) + 1, [len(fine) - 1]])
        samples.append(fine[starts])
        # Where each stretch's sample is, and between those, where the next stretch begins.
        places.append(np.column_stack([fine[starts] - step / 2, fine[starts]]).ravel()[1:])
    cells, own = _borders(winners(scores_on(*samples)))
    if not len(cells):
        return NOTHING
    # From the middle of one side of a block to the middle of the next, by way of the corner.
    path: Array = np.empty((2 * len(cells) - 1, 2))
    kept = np.empty(len(path), dtype=bool)
    path[::2], path[1::2] = cells, np.floor((cells[:-1] + cells[1:]) / 2) + 0.5
    kept[::2], kept[1::2] = own, own[:-1] | own[1:]
    path = only(path, kept)
    x, y = path.T
    turns = np.ones(len(path), dtype=bool)
    turns[1:-1] = ((x[:-2] != x[2:]) & (y[:-2] != y[2:])) | np.isnan(x[1:-1])
    path = path.compress(turns, axis=0)
    halves = (2 * np.fmax(path, 0)).astype(np.intp).T
    return np.asarray(np.column_stack([places[0][halves[0]], places[1][halves[1]]]) + 0 * path)


def _slanted(grid: Grid, labels: Indices, decide: Callable[[Array], Indices]) -> Array:
    """Asks the model about three places between each two samples that disagree, to find the edge between them."""
    if not len(cells := only(*_borders(labels), overlap=True)):
        return NOTHING
    corner, step = grid.corner, grid.step
    real, doubt = ~np.isnan(cells[:, 0]), 1.0
    if len(cells) <= MOST_REFINED:
        first, last = np.floor(cells[real]), np.ceil(cells[real])
        between = first + np.array([0.25, 0.5, 0.75])[:, None, None] * (last - first)
        columns, rows = first.astype(np.intp).T
        same = (
            decide(np.clip(corner + between.reshape(-1, 2) * step, -1e15, 1e15)).reshape(3, -1) == labels[rows, columns]
        )
        doubt = 0.25
        cells[real] = first + (same.cumprod(axis=0).sum(axis=0)[:, None] + 0.5) * doubt * (last - first)
    return np.asarray(corner + simplified(cells, doubt) * step)


def _borders(labels: Indices) -> tuple[Array, Mask]:
    """`borders`, midway between samples."""
    outlines = {}
    for label in range(int(labels.min()) + 1, int(labels.max()) + 1):
        progress.report()
        (outlines[label],) = contours(labels == label, [0.5])
    return borders(outlines, labels)
