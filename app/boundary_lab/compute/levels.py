"""Contours of the classes' scores other than the boundary: margins, densities and probabilities."""

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array
from boundary_classifiers.numerics.logspace import exp_in_place

from .curves import joined
from .field import best_two, leads
from .grid import Grid, contours
from .scene import Text
from .sketch import Sketch

EDGE = 60  # pixels that a label keeps clear of the canvas's edges
_ALONG = np.linspace(0, 1, 250)[:, None]


def draw_levels(fact: facts.Levels, sketch: Sketch) -> None:
    role, field = "estimate" if fact.kind == "density" else fact.kind, sketch.field
    if not sketch.wants(role):
        return
    # A density's far tails always look smooth, however it winds among the points.
    halved = field.grid.spacing > 2 and fact.kind != "density" and field.is_smooth
    grid, values = field.thinned(2 * field.grid.spacing if halved else 2)
    if fact.kind == "range":
        low, high = fact.values.T[:, :, None, None]
        sketch.areas(role, grid.outline(np.maximum(low - values, values - high).max(axis=0)))
        return
    if fact.kind == "margin":
        sketch.areas("band", grid.outline(-values.max(axis=0), -fact.values[0, 0]))
    levels = fact.values
    if fact.kind == "probability":
        # As log-odds, which are nearly linear between samples even where the probability jumps.
        values, levels = _log_odds(values), np.log(levels / (1 - levels))
    for label, value in enumerate(values):
        lines = contours(value, levels[label])
        sketch.lines(role, grid.placed(joined(lines)), label)
        # Where the probability jumps from one level to the next within a pixel or two, labels would only mislead.
        if role == "probability" and np.count_nonzero(np.abs(value) < levels[label, 0]) * grid.spacing > 2 * len(value):
            _label_lines(sketch, grid, lines, fact.values[label], label)


def _log_odds(evidence: Array) -> Array:
    """(K, ...) log P(k) − log (1 − P(k)) wherever class k is the likeliest, carried on smoothly beyond."""
    if len(evidence) == 2:
        return np.asarray(evidence - evidence[::-1])
    best, second = best_two(evidence)
    # The winner's rivals together, as a multiple of the best of them. The winner itself adds the 1.
    rivals = exp_in_place(np.minimum(evidence - second, 0)).sum(axis=0) - 1
    return np.asarray(np.array(list(leads(evidence, best, second))) - np.log(rivals))


def _label_lines(sketch: Sketch, grid: Grid, lines: list[Array], probabilities: Array, label: int) -> None:
    """Write on each line, as near to the canvas's upper left as it comes while clear of the edges and other text."""
    viewport = sketch.viewport
    corner = complex(*viewport.to_pixels(grid.corner))
    written = [primitive.xy for primitive in sketch.primitives if isinstance(primitive, Text)]
    taken = viewport.to_pixels(np.reshape(written, (-1, 2))).tolist()
    for cells, probability in zip(lines, probabilities, strict=True):
        spots = corner + grid.spacing * (cells[:, 0] + 1j * cells[:, 1])
        if len(spots) == 2:  # a straight line has only its ends
            spots = (spots[0] + _ALONG * (spots[1] - spots[0])).ravel()
        x, y = spots.real, spots.imag
        spots = spots[(x > EDGE) & (x < viewport.width - EDGE) & (y > EDGE) & (y < viewport.height - EDGE)]
        for spot in spots[(0.3 * spots.real + spots.imag).argsort()].tolist():
            if all(abs(spot.real - x) > 34 or abs(spot.imag - y) > 18 for x, y in reversed(taken)):
                taken.append([spot.real, spot.imag])
                place = viewport.to_data(np.array(taken[-1]))
                sketch.primitives.append(Text("probability", place, f"{probability:.0%}", sketch.class_id(label)))
                break
