"""Polylines: contours of a grid, thinned to what the eye can see. A row of NaN separates two lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from boundary_classifiers.arrays import Array, Mask

from ..document import View
from .scene import Viewport

GAP = np.full((1, 2), np.nan)
NOTHING: Array = np.empty((0, 2))


def joined(lines: Iterable[Array]) -> Array:
    parts = [part for line in lines if len(line) for part in (GAP, line)]
    return np.concatenate(parts[1:]) if parts else NOTHING


def segments(starts: Array, ends: Array) -> Array:
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2)


def simplified(xy: Array, tolerance: float) -> Array:
    """Douglas and Peucker's method, splitting every stretch that strays too far in the same pass."""
    gaps = np.isnan(xy[:, 0])
    kept = gaps | np.append(gaps[1:], True) | np.append(True, gaps[:-1])
    z = np.where(gaps, 0, xy[:, 0] + 1j * xy[:, 1])
    while True:
        anchors, stretch = np.flatnonzero(kept), np.cumsum(kept) - 1
        starts = z[anchors]
        chords = np.append(np.diff(starts), 0)
        along = (chords.conj() / np.maximum(np.abs(chords) ** 2, 1e-30))[stretch]
        offsets = z - starts[stretch]
        strays = np.abs(offsets - np.clip((offsets * along).real, 0, 1) * chords[stretch])
        worst = (strays > tolerance) & (strays == np.maximum.reduceat(strays, anchors)[stretch])
        if not worst.any():
            return np.asarray(xy[kept])
        kept |= worst


def roughly_simplified(xy: Array, tolerance: float, radius: float) -> Array:
    """In a single pass, so several times quicker. It keeps fewest vertices where lines bend at about this radius.

    A stretch of length L that turns through Θ strays at most LΘ/4 from its chord, which is at most
    (L + radius·Θ)² / 16·radius. So keep a vertex each time that L + radius·Θ has grown by enough.
    """
    if len(xy) < 3:
        return xy
    steps = np.diff(np.ascontiguousarray(xy).view(complex)[:, 0])
    lengths = np.abs(steps)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    ends = np.isnan(turns)
    # A repeated vertex hides the turn there.
    turns[ends | (lengths[1:] < 1e-9)] = np.pi
    growth = np.fmax(lengths[:-1] + lengths[1:], 0) / 2 + radius * turns
    marks = np.cumsum(growth) // (4 * np.sqrt(radius * tolerance))
    kept = ends.copy()
    kept[1:] |= marks[1:] != marks[:-1]
    kept[:1] |= marks[:1] > 0
    rows = np.concatenate([[-1], kept.nonzero()[0], [len(turns)]]) + 1
    # Those in the middle of a straight line are not needed after all.
    turned = np.concatenate([[0, 0], np.cumsum(turns)])
    needed = np.ones(len(rows), dtype=bool)
    needed[1:-1] = turned[rows[2:]] - turned[rows[:-2] + 1] > 1e-7
    return np.asarray(xy[rows[needed]])


def _tracer(values: Array, left: int = 0, top: int = 0) -> SerialContourGenerator:
    """What `contourpy.contour_generator` makes, without the checks that take longer than a draft's contour does."""
    x, y = np.empty((2, *values.shape))
    x[:], y[:] = np.arange(float(left), left + values.shape[1]), np.arange(float(top), top + len(values))[:, None]
    known = np.isfinite(values)
    return SerialContourGenerator(
        x,
        y,
        np.asarray(values, dtype=float),
        None if known.all() else ~known,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )


def _beside(cells: Array, samples: Mask) -> Array:
    """The parts of a contour that pass these samples, and one vertex more at each end so that lines still meet."""
    real = ~np.isnan(cells[:, 0])
    columns, rows = np.nan_to_num(cells).round(6).T
    low, high = (samples[side(rows).astype(int), side(columns).astype(int)] for side in (np.floor, np.ceil))
    near = real & (low | high)
    kept = real & (near | np.append(near[1:], False) | np.append(False, near[:-1]))
    return np.asarray(np.where(kept[:, None], cells, np.nan)[kept | np.append(False, kept[:-1])])


@dataclass(frozen=True)
class Grid:
    """Evenly spaced samples that cover a viewport, with rows from the top."""

    xs: Array
    ys: Array
    spacing: float  # in logical pixels

    @classmethod
    def over(cls, viewport: Viewport, spacing: float) -> "Grid":
        # One sample beyond each edge, so that contours run right off the canvas.
        columns, rows = (np.arange(-1, np.ceil(size / spacing) + 1) + 0.5 for size in (viewport.width, viewport.height))
        (left, top), (dx, dy) = viewport.corner, viewport.pixel * spacing
        return cls(left + dx * columns, top + dy * rows, spacing)

    @cached_property
    def _step(self) -> Array:
        return np.array([(axis[-1] - axis[0]) / (len(axis) - 1) for axis in (self.xs, self.ys)])

    @property
    def view(self) -> View:
        """The rectangle covered if each sample is drawn as a cell."""
        dx, dy = self._step / 2
        return View(self.xs[0] - dx, self.xs[-1] + dx, self.ys[-1] + dy, self.ys[0] - dy)

    def _placed(self, cells: Array) -> Array:
        if not len(cells):
            return NOTHING
        if self.spacing < 3:
            cells = simplified(cells, 0.12 / self.spacing)
        else:
            cells = roughly_simplified(cells, 0.3 / self.spacing, 100 / self.spacing)
        placed: Array = cells * self._step + [self.xs[0], self.ys[0]]
        return placed

    def contour(self, values: Array, level: float = 0.0, only: Mask | None = None) -> Array:
        """The lines where `values` (rows, columns) crosses the level; if given, just beside the samples in `only`."""
        above = values > level
        rows, columns = np.flatnonzero(above.any(axis=1)), np.flatnonzero(above.any(axis=0))
        if not len(rows) or above.all():
            return NOTHING
        top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
        window = values[top : rows[-1] + 2, left : columns[-1] + 2]
        ((cells,),) = _tracer(window, left, top).lines(level)  # type: ignore[misc]
        if cells is None:
            return NOTHING
        line = np.asarray(cells, dtype=float)
        return self._placed(line if only is None else _beside(line, only))

    def outline(self, values: Array, level: float = 0.0) -> Array:
        """Closed outlines of the area where `values` exceeds the level."""
        (cells,), (offsets,) = _tracer(values).filled(level, np.inf)  # type: ignore[misc]
        if cells is None or offsets is None:
            return NOTHING
        return self._placed(np.insert(np.asarray(cells, dtype=float), offsets[1:-1].astype(int), np.nan, axis=0))


def line_through(viewport: Viewport, point: Array, direction: Array) -> Array:
    """(2, 2): enough of the line through `point` to cross the whole canvas."""
    heading = direction / viewport.pixel
    heading /= np.linalg.norm(heading)
    start, size = viewport.to_pixels(point), np.array([viewport.width, viewport.height])
    nearest = start + heading * ((size / 2 - start) @ heading)
    return viewport.to_data(nearest + np.outer([-1, 1], heading) * np.linalg.norm(size))
