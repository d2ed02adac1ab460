"""The toolbar."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from . import theme
from .canvas.tools import TOOLS
from .class_bar import ROOM
from .guard import guarded

_Style = Qt.ToolButtonStyle


@guarded
class ToolBar(QToolBar):
    def __init__(self, actions: Mapping[str, QAction], classes: QWidget) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(18, 18) * theme.scale)
        self.setToolButtonStyle(_Style.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self.addActions([actions[name] for name in TOOLS])
        self.addSeparator()
        classes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(classes)
        self.addActions([actions[name] for name in ("undo", "redo", "fit-view")])
        self.addSeparator()
        self.addActions([actions[name] for name in ("data-sets", "present")])
        buttons = {
            name: made for name in actions if isinstance(made := self.widgetForAction(actions[name]), QToolButton)
        }
        for name, made in buttons.items():
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a key and a menu item
            if name in ("undo", "redo", "fit-view"):
                made.setToolButtonStyle(_Style.ToolButtonIconOnly)
        self._tools = [buttons[name] for name in TOOLS]
        self._needs = sum(made.sizeHint().width() + 2 for made in buttons.values()) + ROOM + 70

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the tools lose their names, before anything is pushed off the end."""
        for tool in self._tools:
            tool.setToolButtonStyle(
                _Style.ToolButtonIconOnly if self.width() < self._needs else _Style.ToolButtonTextBesideIcon
            )
        super().resizeEvent(event)
