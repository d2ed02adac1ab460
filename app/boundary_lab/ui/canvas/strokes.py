"""Lines for drafts. Qt draws separate segments several times faster than a wide path, at the cost of faint seams."""

from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from boundary_classifiers.arrays import Array


def dashed(segments: Array, dash: float, gap: float) -> Array:
    """(n, 2) complex starts and ends, none of zero length -> the parts of them that dashes cover."""
    steps = segments[:, 1] - segments[:, 0]
    lengths = np.abs(steps)
    along = np.concatenate([[0], np.cumsum(lengths)])
    dashes = np.arange(0, along[-1], dash + gap)
    cuts = np.sort(np.concatenate([along, dashes, dashes + dash]))
    middles = (cuts[:-1] + cuts[1:]) / 2
    (shown,) = ((middles % (dash + gap) < dash) & (middles < along[-1]) & (cuts[:-1] < cuts[1:])).nonzero()
    which = np.searchsorted(along, middles[shown], "right")[:, None] - 1
    shares = (cuts[shown[:, None] + [0, 1]] - along[which]) / lengths[which]
    return np.asarray(segments[which, 0] + shares * steps[which])


def draw_segments(painter: QPainter, pixels: Array) -> bool:
    """Draw polylines (m, 2) with the painter's pen, or return False if a path would be quicker."""
    pen = painter.pen()
    if pen.widthF() <= 1 or len(pixels) < 8:
        return False
    z = np.ascontiguousarray(pixels).view(complex)
    segments = np.concatenate([z[:-1], z[1:]], axis=1)
    lengths = np.abs(steps := segments[:, 1] - segments[:, 0])
    segments, lengths = segments[real := lengths > 0], lengths[real]  # which also drops the gaps between lines
    pattern = [pen.widthF() * part for part in pen.dashPattern()]
    if not len(segments) or np.abs(segments).max() > 1e4 or len(pattern) > 2 or (pattern and lengths.sum() > 1e5):
        return False
    if pattern:
        segments = dashed(segments, *pattern)
        pen.setStyle(Qt.PenStyle.SolidLine)
    elif pen.color().alpha() == 255 and not (steps.real * steps.imag)[real].any():
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # or a tree's boundary would have a notch at each corner
    painter.setPen(pen)
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(segments))
    lines.ndarray()[:] = segments.view(float)
    arguments: list[Any] = lines.drawargs()
    painter.drawLines(*arguments)
    return True
