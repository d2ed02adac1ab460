"""The network as a diagram, with a small map of what each hidden unit responds to."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from ...compute.scene import Glow
from ...compute.studies.linked import Diagram, WiringStudy
from ...document import Document
from .. import theme
from ..canvas.painting import glow_image
from ..canvas.symbols import class_symbol, make_pen, stamp
from ..guard import guarded
from ..session import Session
from .base import Studies, StudyView
from .caption import paint_caption

SMALLEST_MAP = 16  # pixels; units that would not fit at this size are counted but not drawn


@guarded
class WiringView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.diagram: Diagram | None = None
        self._images: dict[tuple[int, int], QImage] = {}
        self._lit: tuple[int, int] | None = None  # a hidden layer and a unit in it
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("The network. Up and Down light each unit on the canvas.")

    def study(self, document: Document) -> WiringStudy:
        return WiringStudy(document, self.session.viewport().view)

    def show_result(self, result: Diagram, study: WiringStudy) -> None:
        self.diagram, self._images = result, {}
        self._light(self._lit if self._lit in self.units() else None)

    def _boxes(self) -> list[list[QRectF]]:
        """For the inputs, each hidden layer and the outputs."""
        assert self.diagram
        sizes, height = [2, *map(len, self.diagram.weights)], self.height() - 2 * self.fontMetrics().height() - 8
        columns, edge = [], 14 * theme.scale
        for depth, size in enumerate(sizes):
            shown = min(size, max(1, height // (SMALLEST_MAP + 4)))
            side = min(height / shown - 4, self.width() / (1.7 * len(sizes)), 90)
            x = edge + (self.width() - 2 * edge) * depth / (len(sizes) - 1)
            side = side if 0 < depth < len(sizes) - 1 else min(side, 20 * theme.scale)
            columns.append(
                [QRectF(x - side / 2, 3 + height * (i + 0.5) / shown - side / 2, side, side) for i in range(shown)]
            )
        return columns

    def units(self) -> dict[tuple[int, int], QRectF]:
        hidden = self._boxes()[1:-1] if self.diagram else []
        return {(layer, unit): box for layer, boxes in enumerate(hidden) for unit, box in enumerate(boxes)}

    def _light(self, lit: tuple[int, int] | None) -> None:
        self._lit, diagram = lit, self.diagram
        glows = [Glow("activation", diagram.maps[lit[0]][lit[1]], diagram.view)] if lit and diagram else []
        self.session.highlight("activation", glows)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = next(
            (key for key, box in self.units().items() if box.adjusted(-6, -1, 6, 1).contains(event.position())), None
        )
        if over != self._lit:
            self._light(over)

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._light(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        units, step = list(self.units()), {Qt.Key.Key_Down.value: 1, Qt.Key.Key_Up.value: -1}.get(event.key())
        if step and units:
            self._light(units[(units.index(self._lit) + step) % len(units) if self._lit in units else 0])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (diagram := self.diagram) is None:
            return
        boxes = self._boxes()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.paper))
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for depth, W in enumerate(diagram.weights):
                largest = np.abs(W).max() or 1.0
                for (target, source), weight in np.ndenumerate(W[: len(boxes[depth + 1]), : len(boxes[depth])]):
                    colour = QColor(theme.colours.positive if weight > 0 else theme.colours.negative)
                    colour.setAlphaF(0.75 if self._lit in (None, (depth, target), (depth - 1, source)) else 0.12)
                    painter.setPen(
                        make_pen(
                            colour,
                            theme.scale * (0.3 + 3.2 * float(abs(weight) / largest)),
                            () if weight > 0 else (3, 1),
                        )
                    )
                    start, end = boxes[depth][source], boxes[depth + 1][target]
                    painter.drawLine(QLineF(start.right(), start.center().y(), end.left(), end.center().y()))
            for key, box in self.units().items():
                if key not in self._images:
                    self._images[key] = glow_image(diagram.maps[key[0]][key[1]])
                painter.drawImage(box, self._images[key])
                painter.setPen(
                    make_pen(theme.colours.ink, 2) if key == self._lit else make_pen(theme.colours.muted, 0.7)
                )
                painter.drawRect(box)
            for class_id, box in zip(diagram.class_ids, boxes[-1], strict=False):
                stamp(
                    painter, class_symbol(class_id, 13 * theme.scale), np.array([[box.center().x(), box.center().y()]])
                )
            painter.setPen(QColor(theme.colours.ink))
            for name, box in zip(("x₁", "x₂"), boxes[0], strict=False):
                painter.drawText(box.adjusted(-6, -6, 6, 6), Qt.AlignmentFlag.AlignCenter, name)
            hidden = sum(map(len, diagram.maps)) - len(self.units())
            hint = f"{hidden} more units are not drawn." if hidden else "Point at a unit to see it on the canvas."
            painter.setPen(QColor(theme.colours.muted))
            paint_caption(
                painter, ["Solid purple: +. Dashed green: −.", hint], QRectF(self.rect()).adjusted(0, 0, 0, -2)
            )
