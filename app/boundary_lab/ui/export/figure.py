"""A Document as a figure, painted by the canvas's own code."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QApplication

from ...compute.engine import Engine, Request
from ...compute.scene import Scene, Viewport
from ...document import Document
from .. import theme
from ..canvas.picture import Picture
from ..canvas.plot import Plot

NATURAL = QSize(800, 600)  # a larger figure is this one magnified, so that its marks and text keep their weight


class Figure:
    def __init__(self, document: Document, size: QSize, with_caption: bool = False) -> None:
        self.document, self.size = document, size
        ratio = min(size.width() / NATURAL.width(), size.height() / NATURAL.height())
        self._scale = ratio if ratio > 1 else min(1.0, ratio / 0.6)
        self._plot = Plot(lambda painter: self._picture.paint(painter, self.document, self.scene, self.viewport))
        self._picture = Picture(self._plot.font())
        self._caption_height = 3 * QFontMetricsF(self._plot.font()).height() * with_caption
        self._area = QRectF(0, 0, size.width() / self._scale, size.height() / self._scale - self._caption_height)
        item = self._plot.getPlotItem()
        self._plot.label_axes(document)
        item.layout.setContentsMargins(4, 10, 14, 4)
        item.setGeometry(self._area)
        item.layout.activate()
        inside = self._plot.area()
        self.viewport = Viewport.showing(
            document.view, document.axis_units, inside.width(), inside.height(), self._scale
        )
        self._plot.show_viewport(self.viewport)
        self.scene = Scene()
        self.caption = ""

    def compute(self, engine: Engine, document: Document | None = None) -> None:
        self.document = document or self.document
        self.scene = engine.scene(Request(self.document, self.viewport))

    def paint(self, painter: QPainter) -> None:
        """Fill a device of the figure's size."""
        painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), QColor(theme.colours.paper))
        painter.scale(self._scale, self._scale)
        self._plot.scene().render(painter, self._area, self._area)
        if self._caption_height:
            painter.setFont(QApplication.font())
            painter.setPen(QColor(theme.colours.ink))
            box = QRectF(12, self._area.bottom(), self._area.width() - 24, self._caption_height)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.caption)

    def image(self) -> QImage:
        image = QImage(self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter)
        return image
