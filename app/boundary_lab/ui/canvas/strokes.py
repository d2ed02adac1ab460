"""Lines for drafts. Qt draws separate segments several times faster than a wide path, at the cost of faint seams."""

from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from boundary_classifiers.arrays import Array

_LINES = PrimitiveArray(QLineF, 4)
_START_AND_END = np.array([0, 1])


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
    shares = (cuts[shown[:, None] + _START_AND_END] - along[which]) / lengths[which]
    return np.asarray(segments[which, 0] + shares * steps[which])


def draw_segments(painter: QPainter, pixels: Array) -> bool:
    """Draw polylines (m, 2) with the painter's pen, or return False if a path would be quicker."""
    pen = painter.pen()
    pattern = [pen.widthF() * part for part in pen.dashPattern()]
    if (pattern and pen.widthF() <= 1) or len(pattern) > 2:
        return False
    z = np.ascontiguousarray(pixels).view(complex)
    steps = (z[1:] - z[:-1])[:, 0]
    (real,) = ((lengths := np.abs(steps)) > 0).nonzero()  # which also drops the gaps between lines
    segments = z.take(real[:, None] + _START_AND_END)
    if not len(real) or np.abs(segments.view(float)).max() > 1e4 or (pattern and lengths[real].sum() > 1e5):
        return False
    if pattern:
        segments = dashed(segments, *pattern)
        pen.setStyle(Qt.PenStyle.SolidLine)
    elif pen.color().alpha() == 255 and not np.count_nonzero((steps.real * steps.imag)[real]):
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # or a tree's boundary would have a notch at each corner
    painter.setPen(pen)
    _LINES.resize(len(segments))
    _LINES.ndarray()[:] = segments.view(float)
    arguments: list[Any] = _LINES.drawargs()
    painter.drawLines(*arguments)
    return True
