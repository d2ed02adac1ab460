"""Boundaries of models whose scores jump. A contour of such scores would hug the samples, and stray into ties."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from contourpy import LineType, contour_generator

from boundary_classifiers import facts, progress
from boundary_classifiers.arrays import Array, Indices, Mask
from boundary_classifiers.base import winners

from .curves import NOTHING, Grid, joined, simplified
from .field import Field
from .fitting import Fit

MOST_REFINED = 30_000  # vertices; a longer boundary is too ragged for a fraction of a pixel to show


def jumps_of(fit: Fit) -> facts.Stepped | None:
    return next((fact for fact in fit.facts if isinstance(fact, facts.Stepped)), None)


def boundary_of(fit: Fit, field: Field) -> Array:
    """Any model's boundary, by the method that suits its scores."""
    if (jumps := jumps_of(fit)) is None:
        return field.boundary()
    if jumps.cuts is None:
        return _slanted(field.grid, winners(field.scores), lambda xy: winners(fit.model.scores(xy).T))
    return upright_boundary(field.grid, jumps.cuts, fit.model.scores_on_grid)


def upright_boundary(grid: Grid, cuts: Sequence[Array], scores_on: Callable[[Array, Array], Array]) -> Array:
    """For scores that change only at these values of x and of y: to the nearest pixel, however coarse the grid."""
    samples, places = [], []
    for coarse, along in zip((grid.xs, grid.ys), cuts, strict=True):
        fine = np.linspace(coarse[0], coarse[-1], (len(coarse) - 1) * int(np.ceil(grid.spacing)) + 1)
        step = (fine[-1] - fine[0]) / (len(fine) - 1)
        # One sample is enough for each stretch between cuts. A cut right on a sample may fall either side of it.
        at = np.clip((along - fine[0]) / step, -2, len(fine) + 1)
        begins = np.zeros(len(fine) + 5, dtype=bool)
        for nudge in (-0.01, 0.01):
            begins[(at + (3 + nudge)).astype(np.intp)] = True
        starts = np.concatenate([[0], np.flatnonzero(begins[3 : len(fine) + 1]) + 1, [len(fine) - 1]])
        samples.append(fine[starts])
        # Where each stretch's sample is, and between those, where the next stretch begins.
        places.append(np.column_stack([fine[starts] - step / 2, fine[starts]]).ravel()[1:])
    lines = []
    for cells, own in _outlines(winners(scores_on(*samples))):
        # From the middle of one side of a block to the middle of the next, by way of the corner.
        path: Array = np.empty((2 * len(cells) - 1, 2))
        kept = np.empty(len(path), dtype=bool)
        path[::2], path[1::2] = cells, np.floor((cells[:-1] + cells[1:]) / 2) + 0.5
        kept[::2], kept[1::2] = own, own[:-1] | own[1:]
        path = _only(path, kept)
        straight_on = (path[:-2] == path[2:]).any(axis=1) & ~np.isnan(path[1:-1, 0])
        path = np.delete(path, np.flatnonzero(straight_on) + 1, axis=0)
        halves = (2 * np.nan_to_num(path)).astype(np.intp).T
        lines.append(np.column_stack([places[0][halves[0]], places[1][halves[1]]]) + 0 * path)
    return joined(lines)


def _slanted(grid: Grid, labels: Indices, decide: Callable[[Array], Indices]) -> Array:
    """Asks the model about three places between each two samples that disagree, to find the edge between them."""
    parts = [_only(cells, own | np.roll(own, 1) | np.roll(own, -1)) for cells, own in _outlines(labels)]
    if not len(cells := joined(parts)):
        return NOTHING
    corner, step = np.array([grid.xs[0], grid.ys[0]]), np.array([grid.xs[1] - grid.xs[0], grid.ys[1] - grid.ys[0]])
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


def _outlines(labels: Indices) -> Iterator[tuple[Array, Mask]]:
    """Each class's outline as (column, row), midway between samples, and which vertices are that class's to draw.

    Each stretch has two sides. Only the later class draws it.
    """
    for label in range(int(labels.min()) + 1, int(labels.max()) + 1):
        progress.report()
        inside = labels == label
        rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
        if not len(rows):
            continue
        top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
        window = inside[top : rows[-1] + 2, left : columns[-1] + 2]
        ((found,),) = contour_generator(z=window, line_type=LineType.ChunkCombinedNan).lines(0.5)  # type: ignore[misc]
        cells = np.asarray(found, dtype=float) + np.array([left, top])
        x, y = np.nan_to_num(cells).T
        sides = [labels[side(y).astype(np.intp), side(x).astype(np.intp)] for side in (np.floor, np.ceil)]
        yield cells, (np.minimum(*sides) < label) & ~np.isnan(cells[:, 0])


def _only(line: Array, kept: Mask) -> Array:
    """The kept vertices, with one gap in place of each stretch of the others."""
    kept = kept & ~np.isnan(line[:, 0])
    return np.asarray(np.where(kept[:, None], line, np.nan)[kept | np.append(False, kept[:-1])])
