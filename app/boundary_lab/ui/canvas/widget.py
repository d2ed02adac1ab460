"""The canvas widget: shows the session, and turns mouse events into gestures."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QBrush,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)

from boundary_classifiers.arrays import Array
from boundary_classifiers.notes import Note

from ...compute.scene import Raster, Viewport
from ...document import edits
from .. import theme
from ..guard import guarded
from ..panels.widgets import ARROW_KEYS
from ..session import Session
from . import handles, tools
from .banner import Banner
from .painting import bounds
from .picture import Picture
from .plot import Plot
from .pointer import Pointer
from .selection import paint_selection
from .symbols import make_pen

HINT = Note("Click to add a point and watch the boundary move. Press 2 for the other class, or drag a point.")


@guarded
class Canvas(Plot):
    viewport_changed = Signal()
    gesture_ended = Signal()
    pointed = Signal(object)  # the coordinates under the mouse, or None

    def __init__(self, session: Session) -> None:
        super().__init__(self._paint)
        self._session = session
        self._picture = Picture(self.font())
        self.magnification = 1.0  # screen pixels for each of the picture's own
        self._units = session.document.axis_units
        self._viewport: tuple[object, Viewport] = (None, Viewport(session.document.view, 1, 1))
        self._hand = tools.Hand(session, self.current_viewport)
        self._gesture: tools.Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self._mouse: Array | None = None
        self.tool = tools.TOOLS["add"]
        self.banner, self.pointer = Banner(self), Pointer(self, self._hand)
        self._resting = QTimer(self, interval=70)
        self._resting.timeout.connect(lambda: self._continue(self._mouse))
        self.setAccessibleName("Canvas")
        self.setMinimumSize(320, 240)
        self.setAcceptDrops(False)
        self.box.sigResized.connect(self._on_resize)
        # Most fits are back within half a frame. Waiting that long paints the point and its boundary together.
        self._soon = QTimer(self, singleShot=True, interval=8, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self.redraw)
        session.changed.connect(self._follow_edit)
        session.scene_changed.connect(self._describe)
        session.scene_changed.connect(self._refresh)
        session.highlights_changed.connect(self._refresh)
        session.viewport = self.current_viewport
        self._refresh()

    def current_viewport(self) -> Viewport:
        area = self.area().size() / self.magnification
        view, density = self._session.document.view, self.devicePixelRatioF() * self.magnification
        if (key := (view, *self._units, area, density)) != self._viewport[0]:
            self._viewport = key, Viewport.showing(view, self._units, area.width(), area.height(), density)
        return self._viewport[1]

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def magnify(self, factor: float) -> None:
        """Enlarge points and lines. Text keeps the size of the window's."""
        self._picture, self.magnification = Picture(theme.scaled(self.font(), 1 / factor)), factor

    def prepare(self, regions: Raster) -> None:
        self._picture.prepare(regions, self.current_viewport())

    def use_tool(self, tool: tools.Tool) -> None:
        self._finish()
        self.tool = tool
        self.viewport().setCursor(tool.cursor)
        self.redraw()

    def zoom(self, factor: float, about: Array | None = None) -> None:
        viewport = self.current_viewport()
        about = np.array([viewport.width, viewport.height]) / 2 if about is None else about
        tools.move_view(self._session, viewport, about * (1 - factor), factor)

    def _on_resize(self) -> None:
        self._refresh()
        self.viewport_changed.emit()

    def _follow_edit(self) -> None:
        self._refresh(can_wait=self._hand.moving is not None)

    def _describe(self) -> None:
        """For screen readers."""
        document, scene = self._session.document, self._session.scene
        errors = f"{scene.training.mistakes} misclassified." if scene.training else ""
        counts = f"{len(document.points)} points in {len(document.classes)} classes."
        self.setAccessibleDescription(" ".join([counts, errors, *scene.notes]))

    def _refresh(self, can_wait: bool = False) -> None:
        session = self._session
        if self._gesture is None:  # the axes must not shift under the hand
            before, self._units = self._units, session.document.axis_units
            self.label_axes(session.document)
            if (before != self._units).any():  # the fitter heard of the edit first, and saw the old axes
                self.viewport_changed.emit()
        self.show_viewport(self.current_viewport())
        if not can_wait:
            self._soon.stop()
            self.redraw()
        elif not self._soon.isActive():
            self._soon.start()
        notes, untouched = session.scene.notes, session.untouched
        is_hint = not len(session.document.training_rows) or (untouched and not notes)
        left, width = round(self.box.x()), round(self.box.width())
        self.banner.show_notes(notes or ((HINT,) if untouched else ()), is_hint, left, width)

    def _paint(self, painter: QPainter) -> None:
        session, hand, viewport = self._session, self._hand, self.current_viewport()
        painter.scale(self.magnification, self.magnification)
        self._picture.paint(
            painter, session.document, session.scene, viewport, hand.moving, session.lagging, session.highlights
        )
        if len(session.selection) or hand.band is not None:
            paint_selection(painter, hand, self._picture.point_size, self.tool.gesture is tools.select)
        if self.tool.brush and self._mouse is not None:
            painter.setPen(make_pen(theme.colours.ink, 1))
            painter.setBrush(QBrush())
            painter.drawEllipse(QPointF(*self._mouse), tools.BRUSH, tools.BRUSH)
        self.pointer.paint(painter)

    # pyqtgraph's own click detection drops a click that slips or lingers, so these do not call it.

    def _position(self, position: QPointF) -> Array:
        return np.asarray(np.array([position.x() - self.box.x(), position.y() - self.box.y()]) / self.magnification)

    def _inside(self, at: Array) -> bool:
        return bounds(self.current_viewport()).contains(*at)

    def _continue(self, at: Array | None) -> None:
        if self._gesture is not None:
            try:
                self._gesture.send(at)
            except StopIteration:
                self._finish()

    def _finish(self) -> None:
        self._gesture = self._hand.moving = self._hand.band = None
        self._resting.stop()
        self._session.end()
        self._on_resize()

    def _read(self, event: QMouseEvent) -> Array:
        self._hand.extending = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return self._position(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointer.hide()
        self.press(self._read(event), event.button())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.pointer.at is None:
            self.move_to(self._read(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.release(event.button())

    def press(self, at: Array, button: Qt.MouseButton) -> None:
        if self._gesture is not None or not self._inside(at):
            return
        self.setFocus()
        others = {Qt.MouseButton.RightButton: tools.delete_or_pan, Qt.MouseButton.MiddleButton: tools.pan}
        start = self.tool.gesture if button == Qt.MouseButton.LeftButton else others.get(button)
        if start in (tools.add, tools.select, tools.draw_line) and handles.handle_at(self._hand, at):
            start = handles.drag_handle
        if start is not None:
            self._gesture, self._button, self._mouse = start(self._hand, at), button, at
            if self.tool.brush and button == Qt.MouseButton.LeftButton:
                self._resting.start()
            self._continue(None)  # runs the generator up to its first wait

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks are two points

    def move_to(self, at: Array) -> None:
        self._mouse = at
        if self._resting.isActive():
            self._resting.start()
        if self._gesture is not None:
            self._continue(at)
        elif self.tool.gesture is tools.probe and self._inside(at):
            tools.point_at(self._hand, at)
        elif self.tool.gesture in (tools.add, tools.select):
            over = len(self._hand.near(at, tools.REACH)) or handles.handle_at(self._hand, at)
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if over else self.tool.cursor)
        if self.tool.brush:
            self.redraw()
        self.pointed.emit(self._hand.place(at) if self._inside(at) else None)

    def release(self, button: Qt.MouseButton) -> None:
        if self._gesture is not None and button == self._button:
            self._continue(None)
            self._finish()
            self.gesture_ended.emit()

    def leaveEvent(self, event: QEvent) -> None:
        if self._gesture is None:
            self._mouse = None
            self.redraw()
            self.pointed.emit(None)

    def interrupt(self) -> None:
        """End any gesture, because something else is about to change the points."""
        if self._gesture is not None:
            self._finish()

    def focusOutEvent(self, event: QEvent) -> None:
        self.interrupt()  # the release may never come

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self.pointer.wants(event):
            event.accept()
            return True
        return bool(super().event(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        two_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if two_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            shift = np.array([event.pixelDelta().x(), event.pixelDelta().y()], dtype=float)
            tools.move_view(self._session, self.current_viewport(), shift / self.magnification)
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), self._position(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(max(1 + event.value(), 0.1), self._position(event.position()))
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, viewport = self._session, self.current_viewport()
        direction = ARROW_KEYS.get(event.key())
        if self.pointer.wants(event):
            self._hand.extending = False
            self.pointer.press(event)
        elif direction is None or self._gesture is not None:
            event.ignore()
        elif len(session.selection):
            far = 20 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 2
            moved = session.document.points.xy[session.selection] + far * np.array(direction) * viewport.pixel
            session.edit("Move points", edits.place_points, session.selection, moved)
        else:
            tools.move_view(session, viewport, -40.0 * np.array(direction))
