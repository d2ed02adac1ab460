"""Painting points and primitives, in pixels, on any QPainter."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from boundary_classifiers.arrays import Array, Mask

from ...compute.roles import MOST_GROWTH
from ...compute.scene import TINTS, Areas, Arrow, Glow, Lines, Markers, Primitive, Raster, Text, Viewport
from ...document import MOST_CLASSES, Document, Points, View
from .. import theme
from ..styles import STYLES
from .strokes import draw_segments
from .symbols import MOST_SHAPES, Symbol, class_symbol, dots, is_raster, make_pen, stamp, within


def bounds(viewport: Viewport) -> QRectF:
    return QRectF(0, 0, viewport.width, viewport.height)


@theme.cached
def _tints() -> NDArray[np.uint32]:
    """The colour of every raster code: from a faint tint at the boundary to a clear one far inside."""
    colours = theme.colours
    paper, *classes = np.array([QColor(colour).getRgb() for colour in (colours.paper, *colours.classes)])[:, :3]
    strength = np.linspace(0.05, 0.26 if colours.is_dark else 0.22, TINTS)[:, None]
    rgb = np.round(paper + strength * (np.array(classes)[:, None, :] - paper)).astype(np.uint32).reshape(-1, 3)
    table: NDArray[np.uint32] = np.uint32(0xFF000000) | rgb[:, 0] << 16 | rgb[:, 1] << 8 | rgb[:, 2]
    return table


def role_colour(role: str, class_id: int | None) -> QColor:
    style = STYLES[role]
    if style.colour or class_id is None:
        return QColor(getattr(theme.colours, style.colour or "muted"))
    return theme.stronger(QColor(theme.class_colour(class_id)), 118)


@theme.cached
def _pen_and_brush(role: str, class_id: int | None, filled: bool) -> tuple[QPen, QBrush]:
    style, colour = STYLES[role], role_colour(role, class_id)
    colour.setAlphaF(style.opacity)
    pen = make_pen(colour, style.width, style.dashes)
    colour.setAlphaF(style.fill)
    pattern = Qt.BrushStyle.BDiagPattern if style.hatched else Qt.BrushStyle.SolidPattern
    return pen, QBrush(colour, pattern) if filled else QBrush()


def use_style(painter: QPainter, role: str, class_id: int | None, filled: bool = False) -> None:
    pen, brush = _pen_and_brush(role, class_id, filled)
    painter.setPen(pen)
    painter.setBrush(brush)


@theme.cached
def role_symbol(role: str, class_id: int | None, size: float) -> Symbol:
    style, colour, colours = STYLES[role], role_colour(role, class_id).name(), theme.colours
    if style.fill:
        return Symbol(
            style.shape, style.size, colour, colours.ink if style.colour == "paper" else colours.paper, style.width
        )
    crowding = min(1, size / 10)  # marks shrink with the points
    return Symbol(style.shape, size + style.size * crowding, None, colour, style.width * crowding, style.dashes)


def _path(pixels: Array) -> QPainterPath:
    # Qt's rasteriser works in fixed point, and stalls on dashed lines that run far off the canvas.
    pixels = pixels.clip(-30_000, 30_000)
    path: QPainterPath = pg.arrayToQPath(pixels[:, 0], pixels[:, 1], connect="finite")
    return path


def _pieces(pixels: Array) -> list[Array]:
    """Qt's time to stroke a path grows faster than its length, so cut long ones at the gaps between lines."""
    if len(pixels) < 60:
        return [pixels]
    gaps = np.flatnonzero(np.isnan(pixels[:, 0]))
    return np.split(pixels, gaps[np.flatnonzero(np.diff(gaps // 60, prepend=0))])


def paint_arrow(painter: QPainter, role: str, start: Array, end: Array) -> None:
    use_style(painter, role, None)
    along = (end - start) / (np.linalg.norm(end - start) or 1)
    across, neck = 4.5 * np.array([-along[1], along[0]]), end - 10 * along
    painter.drawLine(QPointF(*start), QPointF(*neck))
    painter.setBrush(painter.pen().color())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in (end, neck + across, neck - across)]))


def glow_image(values: Array) -> QImage:
    paper, positive, negative = (
        np.array(QColor(colour).getRgb())
        for colour in (theme.colours.paper, theme.colours.positive, theme.colours.negative)
    )
    full = np.where(values[..., None] > 0, positive, negative)
    strength = np.where(values > 0, 0.6, -0.28) * values  # unequal, so that the signs differ in greyscale too
    rgba = (paper + strength[..., None] * (full - paper)).astype(np.uint8)
    return QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888).copy()


def _paint_raster(painter: QPainter, raster: Raster, viewport: Viewport) -> None:
    colours = _tints().take(raster.codes)
    height, width = colours.shape
    _stretch(painter, QImage(colours.data, width, height, 4 * width, QImage.Format.Format_RGB32), raster.view, viewport)


def _stretch(painter: QPainter, image: QImage, view: View, viewport: Viewport) -> None:
    corners = viewport.to_pixels(np.array([[view.left, view.top], [view.right, view.bottom]]))
    if np.abs(corners).max() < 1e6:  # otherwise it is left over from a very different view
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, True)
        painter.drawImage(
            QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image if is_raster(painter) else image.copy()
        )
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _resized(size: float, scales: Array) -> Array:
    return np.maximum(np.round(size * scales), 4)


def _paint_markers(
    painter: QPainter, markers: Markers, pixels: Array, viewport: Viewport, size: float, scales: Array | None
) -> None:
    inside = within(pixels, viewport)
    pixels = pixels[inside]
    if len(pixels) > MOST_SHAPES // 3 and is_raster(painter):
        colour = role_colour(markers.role, markers.class_id).rgba()
        dots(painter, bounds(viewport), pixels, np.full(len(pixels), colour, dtype=np.uint32), 1)
        return
    if markers.sizes is None and scales is None:
        stamp(painter, role_symbol(markers.role, markers.class_id, size), pixels)
        return
    growth = STYLES[markers.role].growth * size / 10
    extras = np.zeros(len(pixels)) if markers.sizes is None else np.round(markers.sizes[inside] * growth)
    if scales is not None and markers.rows is not None:  # or a large point would hide its mark
        extras += np.round(1.3 * np.maximum(_resized(size, scales[markers.rows[inside]]) - size, 0))
    for extra in sorted(set(extras.tolist())):
        stamp(painter, role_symbol(markers.role, markers.class_id, size + extra), pixels[extras == extra])


def _paint_text(painter: QPainter, text: Text, pixel: Array) -> None:
    box = QRectF(painter.fontMetrics().boundingRect(text.text)).adjusted(-3, 0, 3, 0)
    box.moveCenter(QPointF(*pixel.clip(-1e4, 1e4).tolist()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(theme.colours.paper, 0.88))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(theme.stronger(role_colour(text.role, text.class_id), 135))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text.text)


def _stroke(painter: QPainter, pixels: Array, draft: bool) -> None:
    if not (draft and draw_segments(painter, pixels)):
        for part in _pieces(pixels):
            painter.drawPath(_path(part))


def _paint_areas(painter: QPainter, areas: Areas, pixels: Array, draft: bool) -> None:
    use_style(painter, areas.role, areas.class_id, filled=True)
    if not (draft and STYLES[areas.role].fill < 0.3):
        painter.drawPath(_path(pixels))
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it is too faint to look jagged
    painter.fillPath(_path(pixels), painter.brush())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, True)
    if STYLES[areas.role].width:
        painter.setBrush(QBrush())
        _stroke(painter, pixels, draft)


def paint_primitives(
    painter: QPainter,
    primitives: Iterable[Primitive],
    viewport: Viewport,
    size: float,
    points: Points | None,
    scales: Array | None = None,
    draft: bool = False,
) -> None:
    """Markers on the document's points follow `points` if it is given. `size` is that of a point.

    `scales` are from `point_scales`.
    """
    for item in primitives:
        match item:
            case Raster():
                _paint_raster(painter, item, viewport)
            case Glow():
                _stretch(painter, glow_image(item.values), item.view, viewport)
            case Lines():
                use_style(painter, item.role, item.class_id)
                _stroke(painter, viewport.to_pixels(item.xy), draft)
            case Areas():
                _paint_areas(painter, item, viewport.to_pixels(item.xy), draft)
            case Markers() if not STYLES[item.role].resizes:
                xy = item.xy if item.rows is None or points is None else points.xy[item.rows]
                _paint_markers(painter, item, viewport.to_pixels(xy), viewport, size, scales)
            case Arrow():
                paint_arrow(
                    painter,
                    item.role,
                    *np.clip(viewport.to_pixels(np.array([item.start, item.end])), -3e4, 3e4),
                )
            case Text():
                _paint_text(painter, item, viewport.to_pixels(item.xy))


def thumbnail(document: Document, size: QSize, density: float) -> QPixmap:
    pixmap = QPixmap(size * density)
    pixmap.fill(QColor(theme.colours.paper))
    viewport = Viewport.showing(document.view, document.axis_units, pixmap.width(), pixmap.height())
    with QPainter(pixmap) as painter:
        paint_points(painter, document.points, document.held_out, viewport, 3 + 1.2 * density)
    pixmap.setDevicePixelRatio(density)
    return pixmap


def point_scales(primitives: Iterable[Primitive], count: int) -> Array | None:
    """(count,) how much wider than usual each point is to be, if some marks ask for that."""
    for item in primitives:
        if isinstance(item, Markers) and STYLES[item.role].resizes and item.sizes is not None:
            scales = np.ones(count)
            scales[item.rows] = item.sizes * MOST_GROWTH
            return scales
    return None


def paint_points(
    painter: QPainter, points: Points, hollow: Mask, viewport: Viewport, size: float, scales: Array | None = None
) -> None:
    pixels = viewport.to_pixels(points.xy)
    inside = within(pixels, viewport)
    pixels, ids, hollow = pixels[inside], points.ids[inside], hollow[inside]
    if len(ids) > MOST_SHAPES and is_raster(painter):
        solid = [QColor(theme.class_colour(class_id)) for class_id in [*range(MOST_CLASSES), -1]]
        table = np.array([[c.rgba() for c in solid], [c.lighter(150).rgba() for c in solid]], dtype=np.uint32)
        colours, side = table[hollow.astype(int), ids], 3 if len(ids) < 30_000 else 2
        if scales is None:
            dots(painter, bounds(viewport), pixels, colours, side)
            return
        sides = np.clip(np.round(0.7 * side * scales[inside]), 1, 5)
        for side in range(5, 0, -1):
            dots(painter, bounds(viewport), pixels[sides == side], colours[sides == side], side)
        return
    sizes = np.full(len(ids), size) if scales is None else _resized(size, scales[inside])
    # Large under small, and hollow under solid, so that none is hidden.
    kinds = ((-sizes * 100).astype(int) * 2 + ~hollow) * (MOST_CLASSES + 1) + ids
    order = kinds.argsort(kind="stable")
    kinds = kinds[order]
    changes = ((kinds[1:] != kinds[:-1]).nonzero()[0] + 1).tolist()
    for start, end in pairwise([0, *changes, len(order)] if len(order) else []):
        first, alike = order[start], order[start:end]
        stamp(painter, class_symbol(int(ids[first]), float(sizes[first]), bool(hollow[first])), pixels[alike])
