"""Polylines, and thinning them to what the eye can see. A row of NaN separates two lines."""

from collections.abc import Iterable

import numpy as np

from boundary_classifiers.arrays import Array, Mask

from .scene import Viewport

GAP = np.full((1, 2), np.nan)
NOTHING: Array = np.empty((0, 2))


def joined(lines: Iterable[Array]) -> Array:
    parts = [part for line in lines if len(line) for part in (GAP, line)]
    return np.concatenate(parts[1:]) if parts else NOTHING


def segments(starts: Array, ends: Array) -> Array:
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2)


def only(line: Array, kept: Mask, overlap: bool = False) -> Array:
    """The kept vertices, with one gap in place of each stretch of the others.

    With `overlap`, each stretch gets one vertex more at each end, so that lines still meet.
    """
    padded = np.zeros(len(kept) + 2, dtype=bool)
    padded[1:-1] = kept
    if overlap:
        padded[1:-1] |= padded[:-2] | padded[2:]
    padded[1:-1] &= ~np.isnan(line[:, 0])
    (rows,) = (padded[1:-1] | padded[:-2]).nonzero()
    line = line.take(rows, axis=0)
    line[~padded[rows + 1]] = np.nan
    return line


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
    z = np.ascontiguousarray(xy).view(complex)[:, 0]
    steps = z[1:] - z[:-1]
    lengths = np.abs(steps)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    ends = np.isnan(turns)
    # A repeated vertex hides the turn there.
    turns[ends | (lengths[1:] < 1e-9)] = np.pi
    growth = np.fmax(lengths[:-1] + lengths[1:], 0) / 2 + radius * turns
    marks = growth.cumsum() // (4 * np.sqrt(radius * tolerance))
    kept = ends.copy()
    kept[1:] |= marks[1:] != marks[:-1]
    kept[:1] |= marks[:1] > 0
    rows = np.concatenate([[-1], kept.nonzero()[0], [len(turns)]]) + 1
    # Those in the middle of a straight line are not needed after all.
    turned = np.concatenate([[0, 0], turns.cumsum()])
    needed = np.ones(len(rows), dtype=bool)
    needed[1:-1] = turned[rows[2:]] - turned[rows[:-2] + 1] > 1e-7
    return np.asarray(xy.take(rows[needed], axis=0))


def line_through(viewport: Viewport, point: Array, direction: Array) -> Array:
    """(2, 2): enough of the line through `point` to cross the whole canvas."""
    heading, start = complex(*direction / viewport.pixel), complex(*viewport.to_pixels(point))
    heading, size = heading / (abs(heading) or 1), complex(viewport.width, viewport.height)
    nearest = start + heading * ((size / 2 - start) * heading.conjugate()).real
    ends = nearest - heading * abs(size), nearest + heading * abs(size)
    return viewport.to_data(np.array([(end.real, end.imag) for end in ends]))
