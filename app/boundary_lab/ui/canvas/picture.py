"""The whole picture inside the axes, in order, with the parts that seldom change cached."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter

from boundary_classifiers.arrays import Indices

from ...compute.annotations import annotations
from ...compute.memo import Memo
from ...compute.roles import ABOVE_POINTS, ORDER
from ...compute.scene import Primitive, Raster, Scene, Text, Viewport
from ...compute.sketch import is_shown
from ...document import Document
from .. import theme
from ..styles import STYLES
from . import legend
from .painting import bounds, paint_points, paint_primitives, point_scales
from .symbols import is_raster, point_size, within


class Layer:
    """An image of something, redrawn only when its key changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def paint(self, painter: QPainter, key: object, area: QRectF, draw: Callable[[QPainter], None]) -> None:
        if not is_raster(painter):
            painter.save()
            painter.translate(area.topLeft())
            draw(painter)
            painter.restore()
            return
        density = painter.deviceTransform().m11()
        if (key, density, area.size()) != self._key:
            self._key = key, density, area.size()
            self._image = QImage((area.size() * density).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(density)
            self._image.setDotsPerMeterY(round(painter.device().logicalDpiY() / 0.0254))
            self._image.setDotsPerMeterX(self._image.dotsPerMeterY())
            self._image.fill(0)
            with QPainter(self._image) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                inner.setFont(painter.font())
                draw(inner)
        painter.drawImage(QPointF(round(area.x()), round(area.y())), self._image)


class Backdrop:
    """A draft's regions, stretched to the screen while the worker is still busy with the lines."""

    def __init__(self) -> None:
        self._image = QImage()
        self._shows: tuple[_Same, Viewport] | None = None

    def prepare(self, regions: Raster, viewport: Viewport) -> None:
        size = QSize(math.ceil(viewport.width * viewport.density), math.ceil(viewport.height * viewport.density))
        if size != self._image.size():
            self._image = QImage(size, QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(viewport.density)
        self._image.fill(QColor(theme.colours.paper))
        with QPainter(self._image) as painter:
            paint_primitives(painter, [regions], viewport, 0, None)
        self._shows = _Same(regions), viewport

    def paint(self, painter: QPainter, first: Primitive, viewport: Viewport) -> bool:
        """Paint it, if it is of this primitive in this view."""
        if ready := self._shows == (_Same(first), viewport):
            painter.drawImage(0, 0, self._image)
        return ready


class Picture:
    def __init__(self, font: QFont) -> None:
        self._font = theme.scaled(font, 0.95)
        self._points, self._legend = Layer(), Layer()
        self._placed = Memo[list[tuple[legend.Entry, str, QRectF]]]()
        self._backdrop = Backdrop()
        self.point_size = 10.0

    def prepare(self, regions: Raster, viewport: Viewport) -> None:
        self._backdrop.prepare(regions, viewport)

    def paint(
        self,
        painter: QPainter,
        document: Document,
        scene: Scene,
        viewport: Viewport,
        moving: Indices | None = None,
        dimmed: bool = False,
        highlights: Iterable[Primitive] = (),
    ) -> None:
        """`moving` rows are in mid-drag; while it stays the same array, the other points are not redrawn."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        area, points = bounds(viewport), document.points
        # A mark's row is only trusted while no point has been added or removed since the scene was made.
        followed = points if scene.point_count == len(points) else None
        primitives = [*scene.primitives, *highlights, *annotations(document, viewport)]
        primitives.sort(key=lambda primitive: ORDER[primitive.role])
        above = [p for p in primitives if p.role in ABOVE_POINTS or isinstance(p, Text)]
        below = [p for p in primitives if p.role not in ABOVE_POINTS and not isinstance(p, Text)]
        scales = None if followed is None else point_scales(scene.primitives, len(points))

        def paint_rows(on: QPainter, rows: Indices) -> None:
            some = None if scales is None else scales[rows]
            paint_points(on, points[rows], document.held_out[rows], viewport, self.point_size, some)

        def paint_still(inner: QPainter) -> None:
            tests = document.test_points
            in_view = sum(int(within(viewport.to_pixels(some.xy), viewport).sum()) for some in (points, tests))
            self.point_size = point_size(in_view)
            paint_points(inner, tests, np.ones(len(tests), dtype=bool), viewport, self.point_size)
            paint_rows(inner, np.delete(np.arange(len(points)), [] if moving is None else moving))

        if below and not dimmed and self._backdrop.paint(painter, below[0], viewport):
            del below[0]
        else:
            painter.fillRect(area, QColor(theme.colours.paper))
        painter.setOpacity(0.4 if dimmed else 1.0)
        paint_primitives(painter, below, viewport, self.point_size, followed, scales, scene.draft)
        painter.setOpacity(1.0)
        which = points if moving is None else (_Same(moving), _Same(points.ids))
        sizing = None if scales is None else _Same(scene)
        key = (which, sizing, document.test_points, document.hold_out, document.seed, viewport)
        self._points.paint(painter, key, area, paint_still)
        if moving is not None:
            paint_rows(painter, moving)
        painter.setOpacity(0.4 if dimmed else 1.0)
        paint_primitives(painter, above, viewport, self.point_size, followed, scales, scene.draft)
        painter.setOpacity(1.0)
        if is_shown(document, "legend"):
            clearance = max((STYLES[p.role].clearance for p in below if p.role in STYLES), default=0)
            self._paint_legend(painter, legend.legend_entries(document, primitives), area.adjusted(0, 0, 0, -clearance))

    def _paint_legend(self, painter: QPainter, entries: tuple[legend.Entry, ...], area: QRectF) -> None:
        key = entries, area.width()
        metrics = QFontMetricsF(self._font, painter.device())
        placed = self._placed.get(key, lambda: legend.lay_out(entries, metrics, area.width() - 16))
        box = legend.extent(placed)
        box.moveBottomRight(area.bottomRight() - QPointF(8, 8))
        self._legend.paint(painter, key, box, lambda inner: legend.paint_legend(inner, placed))


class _Same:
    """Compares by identity, and keeps its object alive so that the identity is not reused."""

    def __init__(self, item: object) -> None:
        self._item = item

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._item is self._item
