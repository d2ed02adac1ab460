"""Presenter mode: the whole screen, larger marks and type, and clicks that the room can see."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWindow
from PySide6.QtWidgets import QWidget

from . import theme
from .canvas.symbols import make_pen
from .guard import guarded

HINT = "Space plays · B hides the boundary · T shows the panels · Esc leaves"
LESSON_HINT = "Page Down: next scene · Enter: reveal · Space: play · B: boundary · T: words · Esc: leave"
STEPPING_HINT = "Page Down: next step · Space: play · B: boundary · T: words · Esc: leave"


@guarded
class Ripple(QWidget):
    """A ring that spreads from a click."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._spread = QVariantAnimation(self, startValue=0.2, endValue=1.0, duration=450)
        self._spread.valueChanged.connect(lambda: self.update())
        self._spread.finished.connect(self.hide)
        self.hide()

    def start(self, centre: QPoint) -> None:
        radius = round(28 * theme.scale)
        self.setGeometry(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        self.raise_()
        self.show()
        self._spread.stop()
        self._spread.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        share, half = self._spread.currentValue(), self.width() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(make_pen(theme.faded(theme.colours.magenta, 1 - share**3), 4))
            painter.setBrush(theme.faded(theme.colours.magenta, 0.3 * (1 - share)))
            painter.drawEllipse(QPointF(half, half), (half - 3) * share, (half - 3) * share)


@guarded
class Presenter(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.active = False
        self.swapped = False  # the panels are back; or, in a lesson, the words are away
        self.ripple = Ripple(window)

    @property
    def scale(self) -> float:
        """Type fills the same share of any projector."""
        screen = self._window.screen().size()
        return max(1.25, round(min(screen.width() / 1280, screen.height() / 720) * 1.25, 2))

    def toggle(self) -> None:
        self.active, self.swapped, window = not self.active, False, self._window
        if self.active:
            window.windowHandle().installEventFilter(self)
        else:
            window.windowHandle().removeEventFilter(self)
        self.changed.emit()
        state, full = window.windowState(), Qt.WindowState.WindowFullScreen
        window.setWindowState(state | full if self.active else state & ~full)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if pressed and isinstance(event, QMouseEvent) and isinstance(watched, QWindow):
            self.ripple.start(event.position().toPoint())
        return False
