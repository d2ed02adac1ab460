"""Small widgets that the panels share."""

import html
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .. import theme
from ..guard import guarded
from ..session import Session

ARROW_KEYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}
ENTER_KEYS = (Qt.Key.Key_Return.value, Qt.Key.Key_Enter.value)
Part: TypeAlias = QWidget | QBoxLayout | None
Widget = TypeVar("Widget", bound=QWidget)


def having(widget: Widget, **properties: object) -> Widget:
    """Set Qt properties in one expression. PySide's constructors can too, but their stubs omit inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def plain_label(text: str = "", style: str = "") -> QLabel:
    """A wrapping label that never reads its text as markup."""
    return having(QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True), objectName=style)


def tip(text: str) -> str:
    """A tooltip that wraps, and shows the text as it is."""
    return f"<qt>{html.escape(text)}</qt>"


def literal(text: str) -> str:
    """For a button or menu item, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def _filled(layout: QBoxLayout, items: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def column(*items: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    """Top to bottom. None is a stretch."""
    return _filled(QVBoxLayout(), items, margin, spacing)


def row(*items: Part, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def button(title: str, run: Callable[[], object]) -> QPushButton:
    made = QPushButton(title)
    made.clicked.connect(lambda: run())
    return made


def icon_button(name: str, title: str) -> QToolButton:
    return having(QToolButton(), icon=theme.icon(name), toolTip=title, accessibleName=title)


@guarded
class ElidedLabel(QLabel):
    """One line that gives way, with an ellipsis, when it has too little room."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect().adjusted(max(self.indent(), 0), 0, 0, 0)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        self.setToolTip("" if text == self.text() else tip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


@guarded
class Flow(QWidget):
    """Small widgets side by side, wrapping like words."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self._parts = parts
        for part in parts:
            part.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        x, y, height = 0, 0, max(part.sizeHint().height() for part in self._parts)
        for part in self._parts:
            width = min(part.sizeHint().width(), self.width())
            if x + width > self.width():
                x, y = 0, y + height + 2
            part.setGeometry(x, y, width, height)
            x += width + 8
        self.setFixedHeight(y + height)


class Fold(QWidget):
    """A heading that opens to show a widget."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.button = having(QToolButton(), text=title, checkable=True, objectName="fold")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.toggled.connect(self._toggle)
        self._content = content
        self.setLayout(column(self.button, content, spacing=4))
        self._toggle(False)

    def _toggle(self, is_open: bool) -> None:
        self.button.setIcon(theme.icon("chevron-down" if is_open else "chevron-right"))
        self._content.setVisible(is_open)


@guarded
class Slider(QSlider):
    """Jumps to a click, says when it is held, and leaves the wheel to scroll the panel."""

    held = Signal(bool)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.held.emit(True)
            knob = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength)
            along, span = round(event.position().x()) - knob // 2, self.width() - knob
            if abs(along - QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)) > knob // 2:
                self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.held.emit(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_position(self, position: int, maximum: int) -> None:
        self.blockSignals(True)
        self.setMaximum(maximum)
        self.setValue(position)
        self.blockSignals(False)


@guarded
class ComboBox(QComboBox):
    def __init__(self) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=30)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@guarded
class TableView(QTableView):
    """Typing a number starts editing a cell, instead of triggering the window's number keys."""

    def __init__(self) -> None:
        super().__init__()
        self.setTabKeyNavigation(False)  # the arrows move among cells, so Tab is free to leave

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.text().isdigit():
            event.accept()
            return True
        return super().event(event)


@guarded
class Panel(QWidget):
    """Follows the session, but only while visible, and in a drag at most a dozen times a second."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._behind, self._seen = False, session.document
        self._pause = QTimer(self, singleShot=True, interval=80)
        self._pause.timeout.connect(self._catch_up)
        session.changed.connect(self._follow)
        session.scene_changed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        self._behind = True
        # After a finished edit there is no pause, or a quick click could land on a control that no longer applies.
        edited = not self.session.in_gesture and not self._seen.same_work(self.session.document)
        if edited or not self._pause.isActive():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._behind and (self.isVisible() or any(dialog.isVisible() for dialog in self.findChildren(QDialog))):
            self._behind, self._seen = False, self.session.document
            self._pause.start()
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
