"""The classes in the toolbar: pick, add, rename and remove."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from ..document import MOST_CLASSES, PointClass, edits
from .canvas.symbols import class_symbol, symbol_icon
from .guard import guarded
from .panels.widgets import having, icon_button, literal, row, tip
from .session import NO_ROWS, Session

ROOM = 400  # pixels for the classes' names, before only the symbols are shown


@guarded
class _Chip(QToolButton):
    def __init__(self, bar: "ClassBar", item: PointClass) -> None:
        super().__init__()
        having(self, checkable=True, icon=symbol_icon(class_symbol(item.id, 12)), accessibleName=f"Class {item.name}")
        self._bar, self._id = bar, item.id

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._bar.rename(self._id)


class ClassBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._classes: tuple[PointClass, ...] = ()
        self.chips: dict[int, QToolButton] = {}
        self._chips = row(spacing=0)
        self.plus = icon_button("plus", "Add a class")
        self.plus.clicked.connect(lambda: self.add())
        self.setLayout(row(self._chips, self.plus, None, spacing=2))
        session.changed.connect(self._refresh)
        self._refresh()

    def pick_number(self, number: int) -> None:
        """The number keys count the classes from 1. One past the last makes a new class."""
        classes = self._session.document.classes
        if number <= len(classes):
            self._session.pick_class(classes[number - 1].id)
        elif number == len(classes) + 1:
            self.add(keep_selection=True)

    def add(self, keep_selection: bool = False) -> None:
        session, before = self._session, set(self._session.document.names)
        if session.edit("Add class", edits.add_class):
            session.select(session.selection if keep_selection else NO_ROWS)
            session.pick_class((set(session.document.names) - before).pop())

    def rename(self, class_id: int) -> None:
        name, accepted = QInputDialog.getText(
            self, "Rename class", "Name:", text=self._session.document.names[class_id]
        )
        if accepted:
            self._session.edit("Rename class", edits.rename_class, class_id, name)

    def remove(self, class_id: int) -> None:
        if self._session.edit("Remove class", edits.remove_class, class_id):
            self._session.said.emit("Removed the class and its points. Undo brings them back.")

    def _menu(self, class_id: int, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", lambda: self.rename(class_id))
        menu.addAction("Remove with its points", lambda: self.remove(class_id))
        menu.popup(self.chips[class_id].mapToGlobal(at))

    def _rebuild(self, classes: tuple[PointClass, ...]) -> None:
        self._classes = classes
        for old in self.chips.values():
            old.hide()
            old.deleteLater()
        self.chips = {}
        name_room = ROOM // len(classes) - 40
        for number, item in enumerate(classes, 1):
            chip = self.chips[item.id] = _Chip(self, item)
            if name_room > 10:
                chip.setText(literal(self.fontMetrics().elidedText(item.name, Qt.TextElideMode.ElideMiddle, name_room)))
                chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            else:
                chip.setFixedWidth(min(30, (ROOM + 50) // len(classes)))
            key = f" (key {number % 10})" if number <= 10 else ""
            chip.setToolTip(tip(f"{item.name}{key}. Double-click to rename; right-click to remove."))
            chip.clicked.connect(lambda _=False, class_id=item.id: self._session.pick_class(class_id))
            chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chip.customContextMenuRequested.connect(lambda at, class_id=item.id: self._menu(class_id, at))
            self._chips.addWidget(chip)
        self.plus.setEnabled(len(classes) < MOST_CLASSES)

    def _refresh(self) -> None:
        if self._session.document.classes != self._classes:
            self._rebuild(self._session.document.classes)
        for class_id, chip in self.chips.items():
            chip.setChecked(class_id == self._session.active_class)
