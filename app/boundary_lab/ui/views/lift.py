"""The kernel trick in three dimensions, drawn with plain QPainter so that it needs no OpenGL."""

from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF

from boundary_classifiers.arrays import Array, Mask

from ...compute.studies.linked import Lifted, LiftStudy
from ...document import Document
from .. import theme
from ..canvas.symbols import class_symbol, make_pen, point_size, stamp
from ..guard import guarded
from ..panels.widgets import ARROW_KEYS
from ..session import Session
from .base import Studies, StudyView
from .caption import paint_caption

AXES = ("x₁²", "√2·x₁x₂", "x₂²")
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, b) for a in _CORNERS for b in _CORNERS if (b - a).sum() == np.abs(b - a).sum() == 2])


def plane_in_cube(normal: Array, offset: float) -> Array:
    """(m, 3): the corners, in order, of the polygon where normal·p + offset = 0 cuts the cube."""
    heights = _EDGES @ normal + offset
    cut = (heights[:, 0] > 0) != (heights[:, 1] > 0)
    if not cut.any():
        return np.empty((0, 3))
    shares = (heights[cut, 0] / (heights[cut, 0] - heights[cut, 1]))[:, None]
    corners = _EDGES[cut, 0] + shares * (_EDGES[cut, 1] - _EDGES[cut, 0])
    arms = corners - corners.mean(axis=0)
    return np.asarray(corners[np.argsort(np.arctan2(np.cross(arms[0], arms) @ normal, arms @ arms[0]))])


@guarded
class LiftView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.lifted: Lifted | None = None
        self._held = QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Lifted points. Drag, or use the arrow keys, to turn them.")

    def study(self, document: Document) -> LiftStudy:
        return LiftStudy(document)

    def show_result(self, result: Lifted, study: LiftStudy) -> None:
        self.lifted = result
        self.update()

    def _turn(self, across: float, down: float) -> None:
        yaw, pitch = self.session.document.focus.turn
        self.session.focus(turn=((yaw + across) % 360, min(max(pitch + down, -90.0), 90.0)))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._held = (event.position() - self._held) * 0.6, event.position()
        self._turn(moved.x(), moved.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROW_KEYS.get(event.key()):
            self._turn(5 * step[0], 5 * step[1])
        else:
            event.ignore()

    def _camera(self) -> Array:
        """Rows: the directions of the screen's right, the screen's down, and the viewer. The middle axis is up."""
        yaw, pitch = np.radians(self.session.document.focus.turn)
        right, towards = np.array([np.cos(yaw), 0, np.sin(yaw)]), np.array([-np.sin(yaw), 0, np.cos(yaw)])
        up = np.array([0, 1.0, 0])
        return np.array(
            [right, np.sin(pitch) * towards - np.cos(pitch) * up, np.cos(pitch) * towards + np.sin(pitch) * up]
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if (lifted := self.lifted) is None:
            return
        camera, middle = self._camera(), np.array([self.width(), self.height()]) / 2

        def project(points: Array) -> Array:
            return np.asarray(middle + points @ camera[:2].T * middle.min() / 1.55)

        def paint_points(which: Mask) -> None:
            size = point_size(len(lifted.ids)) * min(theme.scale, max(0.65, self.height() / 450))
            for class_id in np.unique(lifted.ids[which]).tolist():
                stamp(painter, class_symbol(class_id, size), project(lifted.points[which & (lifted.ids == class_id)]))

        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(make_pen(theme.colours.rule, 1))
            for start, end in project(_EDGES):
                painter.drawLine(QLineF(*start, *end))
            in_front = np.zeros(len(lifted.ids), dtype=bool)
            if len(lifted.planes) == 1:
                normal, offset = lifted.planes[0]
                in_front = (lifted.points @ normal + offset) * (normal @ camera[2]) > 0
            paint_points(~in_front)
            painter.setPen(make_pen(theme.colours.ink, 1.5))
            painter.setBrush(theme.faded(theme.colours.muted, 0.38))
            for normal, offset in lifted.planes:
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in project(plane_in_cube(normal, offset))]))
            paint_points(in_front)
            painter.setPen(make_pen(theme.colours.muted, 1))
            for axis, name in enumerate(AXES):
                start, end = project(np.array([lifted.origin, np.where(np.arange(3) == axis, 1.05, lifted.origin)]))
                painter.drawLine(QLineF(*start, *end))
                room = np.array([self.width() - painter.fontMetrics().horizontalAdvance(name) - 4, self.height() - 18])
                painter.drawText(QPointF(*np.clip(end + np.array([3, -3]), 14, room)), name)
            hint = "Drag to turn." if lifted.one_in == 1 else f"1 point in {lifted.one_in}."
            paint_caption(painter, [f"{hint} Grey: the boundary."], QRectF(self.rect()).adjusted(0, 0, 0, -2))
