"""Marker symbols, and drawing many of them quickly."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QIcon,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from boundary_classifiers.arrays import Array, Mask

from ...compute.scene import Viewport
from .. import theme

# Beyond this many in view, shapes could not be told apart anyway, and plain dots are far quicker.
MOST_SHAPES = 6000
_FRAGMENTS = PrimitiveArray(QPainter.PixmapFragment, 10)


@dataclass(frozen=True)
class Symbol:
    shape: str
    size: float
    fill: str | None
    edge: str
    width: float = 1.0
    dashes: tuple[float, ...] = ()


@theme.cached
def class_symbol(class_id: int, size: float, hollow: bool = False) -> Symbol:
    shape, colour = theme.class_shape(class_id), theme.class_colour(class_id)
    if hollow:
        return Symbol(shape, size - 1, theme.colours.paper, colour, 1.6 if size > 7 else 1.0)
    return Symbol(
        shape,
        size,
        colour,
        theme.stronger(QColor(colour), 150 if theme.colours.is_dark else 190).name(),
        1.0 if size > 7 else 0.5,
    )


def point_size(count: int) -> float:
    """Large for a few points, and smaller as they crowd."""
    return next(size for most, size in ((80, 12), (300, 10), (1000, 8), (3000, 6), (np.inf, 4)) if count <= most)


def make_pen(colour: QColor | str, width: float, dashes: tuple[float, ...] = ()) -> QPen:
    if not width:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if dashes:
        pen.setDashPattern(list(dashes))
    return pen


def outline(shape: str, size: float) -> QPainterPath:
    path, radius = QPainterPath(), size / 2
    if shape == "circle":
        path.addEllipse(QPointF(0, 0), radius, radius)
    elif shape == "cross":
        for slope in (1, -1):
            path.moveTo(-0.7 * radius, -0.7 * radius * slope)
            path.lineTo(0.7 * radius, 0.7 * radius * slope)
    elif shape == "plus":
        for extent in ((radius, radius / 3.5), (radius / 3.5, radius)):
            arm = QPainterPath()
            arm.addRect(-extent[0], -extent[1], 2 * extent[0], 2 * extent[1])
            path = path.united(arm)
    else:
        # Corners, the angle of the first, and the radii that give each shape about the circle's weight.
        corners, turn, radii = {
            "square": (4, 45, [1.24]),
            "diamond": (4, 0, [1.26]),
            "triangle": (3, -90, [1.35]),
            "wedge": (3, 90, [1.35]),
            "pentagon": (5, -90, [1.12]),
            "star": (10, -90, [1.45, 0.68]),
        }[shape]
        z = radius * np.resize(radii, corners) * np.exp(1j * np.radians(turn + 360 * np.arange(corners) / corners))
        path.addPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in z]))
        path.closeSubpath()
    return path


def _draw_outlines(painter: QPainter, symbol: Symbol, pixels: Array) -> None:
    painter.setPen(make_pen(symbol.edge, symbol.width, symbol.dashes))
    painter.setBrush(QBrush(QColor(symbol.fill)) if symbol.fill else QBrush())
    path = outline(symbol.shape, symbol.size)
    for x, y in pixels.tolist():
        painter.drawPath(path.translated(x, y))


@lru_cache(maxsize=512)
def _sprite(symbol: Symbol, density: float) -> QImage:
    side = 2 * int((0.75 * symbol.size + symbol.width + 1) * density)  # even, so that all sprites centre alike
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(density, density)
        _draw_outlines(painter, symbol, np.zeros((1, 2)))
    return image


def symbol_icon(symbol: Symbol) -> QIcon:
    return QIcon(QPixmap.fromImage(_sprite(symbol, 3.0)))


def within(pixels: Array, viewport: Viewport) -> Mask:
    x, y = pixels.T
    return np.asarray((x > -12) & (x < viewport.width + 12) & (y > -12) & (y < viewport.height + 12))


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def stamp(painter: QPainter, symbol: Symbol, pixels: Array) -> None:
    """Draw the symbol centred on each of `pixels` (n, 2)."""
    if not len(pixels):
        return
    if not is_raster(painter):
        _draw_outlines(painter, symbol, pixels)
        return
    density = painter.deviceTransform().m11()
    sprite = QPixmap.fromImage(_sprite(symbol, density))
    _FRAGMENTS.resize(len(pixels))
    table, side = _FRAGMENTS.ndarray(), sprite.width()
    table[:, :2] = np.rint(pixels * density) / density
    table[:, 2:] = 0, 0, side, side, 1 / density, 1 / density, 0, 1
    arguments: list[Any] = [*_FRAGMENTS.drawargs(), sprite]
    painter.drawPixmapFragments(*arguments)


def dots(painter: QPainter, bounds: QRectF, pixels: Array, colours: NDArray[np.uint32], side: int) -> None:
    """Draw a crowd as small squares with these ARGB colours, written straight into an image."""
    width, height = int(bounds.width()) + 32, int(bounds.height()) + 32
    centres = np.zeros(height * width, dtype=np.uint32)
    column, row = (pixels + (16.5 - side / 2)).astype(np.intp).T
    centres[row * width + column] = colours
    canvas = centres.copy()
    for shift in [down * width + across for down in range(side) for across in range(side)][1:]:
        np.copyto(canvas[shift:], centres[:-shift], where=canvas[shift:] == 0)
    image = QImage(canvas.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(QPointF(-16, -16), image)
