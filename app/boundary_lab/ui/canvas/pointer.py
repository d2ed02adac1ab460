"""A pointer that the keyboard moves, so that every tool works without a mouse."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from boundary_classifiers.arrays import Array

from ...document import edits
from .. import theme
from ..panels.widgets import ARROW_KEYS, ENTER_KEYS
from . import tools
from .symbols import make_pen

if TYPE_CHECKING:
    from .widget import Canvas

HINT = (
    "Arrows move the pointer. Enter clicks. Shift+Enter holds, for a drag. N goes to the next point. Esc puts it away."
)
_ERASERS = (Qt.Key.Key_Delete.value, Qt.Key.Key_Backspace.value)


class Pointer:
    def __init__(self, canvas: "Canvas", hand: tools.Hand) -> None:
        self._canvas, self._hand = canvas, hand
        self.at: Array | None = None  # in pixels, if it is showing
        self._row = -1

    def show(self) -> None:
        if self.at is None:
            viewport = self._hand.viewport()
            self._go(np.array([viewport.width, viewport.height]) / 2)
            self._hand.session.said.emit(HINT)

    def hide(self) -> None:
        if self.at is not None:
            self.at = None
            self._canvas.redraw()

    def wants(self, event: QKeyEvent) -> bool:
        """Whether this key is the pointer's, and not one of the window's shortcuts."""
        erasing = event.key() in _ERASERS and not len(self._hand.session.selection)
        jumping = event.key() == Qt.Key.Key_N and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return self.at is not None and (erasing or jumping or event.key() in (*ARROW_KEYS, *ENTER_KEYS))

    def press(self, event: QKeyEvent) -> None:
        assert self.at is not None
        canvas, hand, modifiers = self._canvas, self._hand, event.modifiers()
        shift = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        if direction := ARROW_KEYS.get(event.key()):
            stride = 50 if shift else 1 if modifiers & Qt.KeyboardModifier.ControlModifier else 10
            self._go(self.at + stride * np.array(direction))
        elif event.key() in ENTER_KEYS:
            holding = canvas.in_gesture
            if not holding:
                canvas.press(self.at, Qt.MouseButton.LeftButton)
            if holding or not shift:
                canvas.release(Qt.MouseButton.LeftButton)
        elif canvas.in_gesture:
            return
        elif event.key() in _ERASERS:
            hand.session.edit("Delete point", edits.delete_points, hand.near(self.at, tools.REACH)[:1])
        elif count := len(hand.session.document.points):
            self._row = (self._row + (-1 if shift else 1)) % count
            self._go(hand.pixels(np.array([self._row]))[0])

    def _go(self, to: Array) -> None:
        """At the edge, the view moves instead."""
        viewport = self._hand.viewport()
        self.at = np.clip(to, 8, np.array([viewport.width, viewport.height]) - 8)
        if (self.at != to).any():
            tools.move_view(self._hand.session, viewport, self.at - to)
        self._canvas.move_to(self.at)
        self._canvas.redraw()

    def paint(self, painter: QPainter) -> None:
        if self.at is not None:
            gap = 4 if self._canvas.in_gesture else 8
            arms = [QLineF(*(self.at + gap * arm), *(self.at + 19 * arm)) for arm in np.array([*ARROW_KEYS.values()])]
            for colour, width in ((theme.colours.paper, 5), (theme.colours.accent, 2.4)):
                painter.setPen(make_pen(colour, width))
                painter.drawLines(arms)
