"""The axes around the picture."""

import math
from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from ...compute.scene import Viewport
from ...document import Document, View
from .. import theme
from ..guard import guarded


def tick_text(value: float, spacing: float) -> str:
    """With just enough digits to tell neighbouring ticks apart, however far they are from zero."""
    if abs(value) < spacing / 2:
        return "0"
    decimals = max(0, -math.floor(math.log10(spacing) + 1e-9))
    digits = max(1, math.floor(math.log10(abs(value))) - math.floor(math.log10(spacing) + 1e-9) + 1)
    return min(f"{value:.{decimals}f}", f"{value:.{digits}g}".ljust(8), key=len).strip().replace("-", "−")


@guarded
class _Axis(pg.AxisItem):  # type: ignore[misc]
    title = ""

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        # pyqtgraph's own label is rich text, which would read a name as markup and export as outlines.
        super().paint(painter, option, widget)
        box, upright = QRectF(self.rect()), self.orientation == "left"
        painter.save()
        if upright:
            painter.rotate(-90)
            box = QRectF(-box.height(), 0, box.height(), box.width())
        painter.setPen(QColor(theme.colours.ink))
        painter.setFont(self.style["tickFont"])
        text = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, int(box.width()))
        edge = Qt.AlignmentFlag.AlignTop if upright else Qt.AlignmentFlag.AlignBottom
        painter.drawText(box, edge | Qt.AlignmentFlag.AlignHCenter, text)
        painter.restore()

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [tick_text(value, spacing) for value in values]


@guarded
class _Content(QGraphicsItem):
    """Hands the area inside the axes to a painting function, in pixels."""

    def __init__(self, box: pg.ViewBox, paint: Callable[[QPainter], None]) -> None:
        super().__init__(box)
        self._paint, self._area = paint, QRectF()

    def resize(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self._area)
        self._paint(painter)
        painter.restore()


@guarded
class Plot(pg.PlotWidget):  # type: ignore[misc]
    """pyqtgraph's axes, with its own mouse handling and menus turned off."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        axes = {
            side: _Axis(side, pen=theme.colours.rule, textPen=theme.colours.muted, maxTickLength=4)
            for side in ("left", "bottom")
        }
        super().__init__(background=theme.colours.paper, axisItems=axes, enableMenu=False)
        self._axes, self.box = axes, self.getPlotItem().getViewBox()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(2, 0, 0, 2)
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self._content = _Content(self.box, paint)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._names: tuple[str, ...] = ()
        self._shown: Viewport | None = None
        self._left_width, self._density = 0, 0.0
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, tickFont=QFont(self.font()), tickTextOffset=3)
            axis.setTickDensity(1.5)
        axes["bottom"].setHeight(round(2.8 * QFontMetricsF(self.font()).height()))

    def label_axes(self, document: Document) -> None:
        """Name the axes, and leave the left one room for its numbers."""
        if document.axis_names != self._names:
            self._names = document.axis_names
            for side, name in zip(("bottom", "left"), self._names, strict=True):
                self._axes[side].title = name
                self._axes[side].update()
        view, metrics = document.view, QFontMetricsF(self.font())
        longest = max(len(tick_text(end, (view.top - view.bottom) / 10)) for end in (view.bottom, view.top))
        width = round(metrics.horizontalAdvance("0") * max(5, longest + 1) + metrics.height() + 10)
        across = max(len(tick_text(end, (view.right - view.left) / 10)) for end in (view.left, view.right))
        if (density := min(1.5, 7 / across)) != self._density:  # long numbers need more room
            self._density = density
            self._axes["bottom"].setTickDensity(density)
        if width != self._left_width:
            self._left_width = width
            self._axes["left"].setWidth(width)

    def area(self) -> QRectF:
        return QRectF(0, 0, max(self.box.width(), 10), max(self.box.height(), 10))

    def _within_axes(self) -> QRect:
        return self.area().translated(self.box.scenePos()).toRect()

    def redraw(self) -> None:
        """Paint what is inside the axes again, soon."""
        self.viewport().update(self._within_axes())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._within_axes().contains(event.rect()):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:  # the scene would paint both axes too
            painter.translate(self.box.scenePos())
            self._content.draw(painter)

    def show_viewport(self, viewport: Viewport) -> None:
        if viewport != self._shown:
            self._shown = viewport
            view: View = viewport.view
            self._content.resize(self.area())
            self.box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top), padding=0)
