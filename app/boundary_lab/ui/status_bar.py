"""The status bar: the tool's hint, messages, a slow fit's progress, and the pointer's coordinates."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QStatusBar, QWidget

from boundary_classifiers.arrays import Array

from . import theme
from .panels.widgets import ElidedLabel, having, icon_button
from .session import Session


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._hint = ""
        self.line = having(ElidedLabel(), indent=8, objectName="quiet")
        self.progress = having(QProgressBar(textVisible=False), accessibleName="Fitting")
        self.progress.setFixedSize(140, 12)
        self._fitting = QLabel("Fitting…")
        self.cancel = having(QPushButton("Cancel"), toolTip="Stop this fit (Esc)")
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.line.setMinimumHeight(self.cancel.height())
        self._position = having(
            QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter), objectName="quiet"
        )
        self._position.setFixedSize(self.fontMetrics().horizontalAdvance("0") * 26, self.cancel.height())
        self.addWidget(self.line, 1)
        for widget in (self._fitting, self.progress, self.cancel, self._position):
            self.addPermanentWidget(widget)
        self._expiry = QTimer(self, singleShot=True, interval=10_000)
        self._expiry.timeout.connect(lambda: self.show_hint(self._hint))
        self.show_progress(False, None)
        session.said.connect(self.say)
        session.refused.connect(self.complain)

    def present(self, classes: QWidget, errors: QWidget, leave: Callable[[], None]) -> None:
        """Stand in for the toolbar too."""
        self._position.hide()
        self.insertWidget(0, classes)
        self.leave = icon_button("close", "Stop presenting (Esc)")
        self.leave.clicked.connect(leave)
        self.addPermanentWidget(errors)
        self.addPermanentWidget(self.leave)

    def show_hint(self, hint: str) -> None:
        self._hint = hint
        self.line.setStyleSheet("")
        self.line.setText(hint)

    def say(self, message: str, colour: str = "") -> None:
        self.line.setStyleSheet(f"color: {colour or theme.colours.ink}")
        self.line.setText(message)
        self._expiry.start()

    def complain(self, message: str) -> None:
        self.say(message, theme.colours.alert)

    def show_progress(self, busy: bool, fraction: float | None) -> None:
        for widget in (self._fitting, self.progress, self.cancel):
            widget.setVisible(busy)
        self.progress.setMaximum(0 if fraction is None and busy else 100)
        self.progress.setValue(round(100 * (fraction or 0)))

    def show_position(self, xy: Array | None) -> None:
        self._position.setText("" if xy is None else f"{xy[0]:.12g}, {xy[1]:.12g}  ".replace("-", "−"))
