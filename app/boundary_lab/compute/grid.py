"""Samples that cover the canvas, and the contours of values on them.

A contour is first in `cells`: polylines of (column, row), which `Grid.placed` thins and puts in the user's units.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from boundary_classifiers.arrays import Array, Indices, Mask

from ..document import View
from .curves import GAP, NOTHING, joined, roughly_simplified, simplified
from .scene import Viewport


def _tracer(values: Array | Mask, columns: Array | Indices, rows: Array | Indices) -> SerialContourGenerator:
    """What `contourpy.contour_generator` makes, without the checks that take longer than a draft's contour does."""
    x, y, z = np.empty((3, *values.shape))
    x[:], y[:], z[:] = columns, rows[:, None], values
    known = np.isfinite(values)
    return SerialContourGenerator(
        x,
        y,
        z,
        None if known.all() else ~known,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def _is_a_plane(values: Array) -> bool:
    """Whether the four corners alone place every contour to within a thousandth of a cell."""
    (height, width), corner = values.shape, values.item(0, 0)
    across, down = (values.item(0, -1) - corner) / (width - 1), (values.item(-1, 0) - corner) / (height - 1)
    allowed = 1e-4 * max(abs(across), abs(down))
    row, column = height // 2, width // 3
    if not abs(values.item(row, column) - corner - row * down - column * across) < allowed:  # settles nearly all
        return False
    errors = values - across * np.arange(width)
    errors -= corner + down * np.arange(height)[:, None]
    return bool(errors.min() > -allowed and errors.max() < allowed)


def _around(wanted: Mask) -> tuple[slice, slice] | None:
    """The rows and columns that hold all the wanted samples, and one more on each side."""
    rows = np.flatnonzero(wanted.any(axis=1))
    if not len(rows):
        return None
    down = slice(max(rows[0] - 1, 0), rows[-1] + 2)
    columns = np.flatnonzero(wanted[down].any(axis=0))
    return down, slice(max(columns[0] - 1, 0), columns[-1] + 2)


def contours(values: Array | Mask, levels: Iterable[float]) -> list[Array]:
    """The cells where `values` (rows, columns) crosses each level."""
    levels, (height, width) = list(levels), values.shape
    # The tracer's time goes by the number of samples, so it is given only those that matter.
    if values.dtype.kind == "f" and _is_a_plane(np.asarray(values, dtype=float)):
        down, across = slice(None, None, height - 1), slice(None, None, width - 1)
    elif (high := _around(values > min(levels))) and (low := _around(~(values > max(levels)))):
        down, across = (slice(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(high, low, strict=True))
    else:
        return [NOTHING] * len(levels)
    tracer = _tracer(values[down, across], np.arange(width)[across], np.arange(height)[down])
    found = (tracer.lines(level)[0][0] for level in levels)
    return [NOTHING if cells is None else np.asarray(cells) for cells in found]


def borders(outlines: dict[int, Array], labels: Indices) -> tuple[Array, Mask]:
    """Joins the outlines of classes' regions, and says which vertices are needed to draw each border once.

    A border has two sides. Only the later class draws it, or two dashed copies would look solid.
    """
    outlines = {label: cells for label, cells in outlines.items() if len(cells)}
    cells = joined(outlines.values())
    owners = np.repeat(list(outlines), [len(part) + len(GAP) for part in outlines.values()])[: len(cells)]
    x, y = np.fmax(cells, 0).T  # which makes a gap 0
    sides = [labels[(y + nudge).astype(np.intp), (x + nudge).astype(np.intp)] for nudge in (1e-6, 1 - 1e-6)]
    return cells, (np.minimum(*sides) < owners) & ~np.isnan(cells[:, 0])


@dataclass(frozen=True, eq=False)
class Grid:
    """Evenly spaced samples that cover a viewport, with rows from the top."""

    xs: Array
    ys: Array
    spacing: float  # in logical pixels

    @staticmethod
    @lru_cache(maxsize=8)
    def over(viewport: Viewport, spacing: float) -> "Grid":
        # Beyond each edge, so that contours run right off the canvas, even from every second sample.
        sizes = viewport.width, viewport.height
        columns, rows = (np.arange(2 * np.ceil((size / spacing + 1) / 2) + 1) - 0.5 for size in sizes)
        (left, top), (dx, dy) = viewport.corner, viewport.pixel * spacing
        return Grid(left + dx * columns, top + dy * rows, spacing)

    @cached_property
    def corner(self) -> Array:
        return np.array([self.xs[0], self.ys[0]])

    @cached_property
    def step(self) -> Array:
        return np.array([(axis[-1] - axis[0]) / (len(axis) - 1) for axis in (self.xs, self.ys)])

    @cached_property
    def view(self) -> View:
        """The rectangle covered if each sample is drawn as a cell."""
        dx, dy = self.step / 2
        return View(*map(float, (self.xs[0] - dx, self.xs[-1] + dx, self.ys[-1] + dy, self.ys[0] - dy)))

    def placed(self, cells: Array) -> Array:
        if len(cells) > 10 and self.spacing < 3:
            cells = simplified(cells, 0.12 / self.spacing)
        elif len(cells) > 10:
            cells = roughly_simplified(cells, 0.3 / self.spacing, 100 / self.spacing)
        placed: Array = cells * self.step + self.corner
        return placed

    def outline(self, values: Array, level: float = 0.0) -> Array:
        """Closed outlines of the area where `values` exceeds the level."""
        tracer = _tracer(values, np.arange(len(self.xs)), np.arange(len(self.ys)))
        (cells,), (offsets,) = tracer.filled(level, np.inf)  # type: ignore[misc]
        if cells is None or offsets is None:
            return NOTHING
        return self.placed(joined(np.split(np.asarray(cells), offsets[1:-1])))
