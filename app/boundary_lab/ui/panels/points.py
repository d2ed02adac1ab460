"""The Points panel: an editable table of the points."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from ...document import UNLABELLED, edits
from ...formats.cells import to_number
from ..canvas.symbols import class_symbol, symbol_icon
from ..guard import guarded
from ..session import NO_ROWS, Session
from .widgets import Panel, TableView, column, having, row

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
CLASS_COLUMN = 2


def _coordinate(session: Session, text: str) -> float | None:
    text = text.strip()
    value = to_number(text, "," if "," in text and "." not in text else ".")
    if value is None:
        session.refused.emit(f"“{text}” is not a number.")
    return value


@guarded
class PointsModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._shown = session, session.document

    def follow(self) -> None:
        old, new = self._shown, self._session.document
        if len(old.points) != len(new.points) or old.axis_names != new.axis_names:
            self.beginResetModel()
            self._shown = new
            self.endResetModel()
        elif old.points is not new.points or old.classes != new.classes:
            self._shown = new
            if len(new.points):
                self.dataChanged.emit(self.index(0, 0), self.index(len(new.points) - 1, CLASS_COLUMN))

    def text(self, value: float) -> str:
        return f"{value:.{5 + self._shown.extra_digits}g}"

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._shown.points)

    def columnCount(self, parent: Index | None = None) -> int:
        return 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return [*self._shown.axis_names, "Class"][section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.column() < CLASS_COLUMN:
            value = float(self._shown.points.xy[index.row(), index.column()])
            return self.text(value) if role == Role.DisplayRole else repr(value) if role == Role.EditRole else None
        class_id = int(self._shown.points.ids[index.row()])
        if role == Role.DecorationRole:
            return symbol_icon(class_symbol(class_id, 10))
        if role == Role.DisplayRole:
            return "none" if class_id == UNLABELLED else self._shown.names[class_id]
        return class_id if role == Role.EditRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        session, rows = self._session, np.array([index.row()])
        if len(session.document.points) != len(self._shown.points):
            return False
        if index.column() == CLASS_COLUMN:
            return session.edit("Relabel point", edits.relabel_points, rows, value)
        if (number := _coordinate(session, value)) is None:
            return False
        xy = session.document.points.xy[index.row()].copy()
        xy[index.column()] = number
        return session.edit("Move point", edits.place_points, rows, xy)


@guarded
class _ClassDelegate(QStyledItemDelegate):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        combo = QComboBox(parent)
        for item in self._session.document.classes:
            combo.addItem(item.name, item.id)
        combo.activated.connect(lambda: self.commitData.emit(combo))
        return combo

    def setEditorData(self, editor: Any, index: Index) -> None:
        editor.setCurrentIndex(editor.findData(index.data(Role.EditRole)))

    def setModelData(self, editor: Any, model: Any, index: Index) -> None:
        if editor.currentData() is not None:
            model.setData(index, editor.currentData())


class PointsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = PointsModel(session)
        self.table = TableView()
        self.table.setAccessibleName("Points")
        self.table.setModel(self.model)
        self.table.setItemDelegateForColumn(CLASS_COLUMN, _ClassDelegate(session, self))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultSectionSize(50)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.horizontalHeader().setHighlightSections(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.selectionModel().selectionChanged.connect(self._on_select)
        self._selected, self._syncing = NO_ROWS, False
        self.new = [having(QLineEdit(placeholderText=axis), accessibleName=f"New point's {axis}") for axis in "xy"]
        self.add = QPushButton("Add")
        self.add.setToolTip("Add a point of the active class at these coordinates")
        for signal in (self.add.clicked, *(box.returnPressed for box in self.new)):
            signal.connect(self._add)
        self.setLayout(column(self.table, row(*self.new, self.add), margin=6, spacing=6))

    def _add(self) -> None:
        xy = [_coordinate(self.session, box.text()) for box in self.new]
        if None not in xy and self.session.edit("Add point", edits.add_points, xy, self.session.active_class):
            for box in self.new:
                box.clear()
            self.new[0].setFocus()
            self.refresh()
            self.table.scrollToBottom()

    def _on_select(self) -> None:
        if not self._syncing and self.model.rowCount() == len(self.session.document.points):
            ranges = self.table.selectionModel().selection().toList()
            self._selected = np.unique(np.concatenate([NO_ROWS, *(np.arange(r.top(), r.bottom() + 1) for r in ranges)]))
            self.session.select(self._selected)

    def refresh(self) -> None:
        self._syncing = True
        self.model.follow()
        xy = self.session.document.points.xy
        for axis in range(2):  # wide enough that no exponent is ever cut off
            tiniest = np.abs(xy[:, axis][xy[:, axis] != 0]).min(initial=1)
            texts = [
                self.model.text(-size * 1.111111111111111) for size in (tiniest, np.abs(xy[:, axis]).max(initial=1))
            ]
            self.table.setColumnWidth(axis, self.fontMetrics().horizontalAdvance("0" * max(8, *map(len, texts))) + 14)
        if (rows := self.session.selection) is not self._selected:
            self._selected, selection = rows, QItemSelection()
            runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else []
            for run in runs if len(runs) <= 2000 else []:  # Qt's selections are slow in many pieces
                selection.select(self.model.index(int(run[0]), 0), self.model.index(int(run[-1]), CLASS_COLUMN))
            self.table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if len(rows):
                self.table.scrollTo(self.model.index(int(rows[0]), 0))
        self._syncing = False
