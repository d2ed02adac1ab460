"""The pop-up that generates data sets."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFormLayout, QFrame, QGridLayout, QToolButton, QWidget

from ...document import Document, Recipe, edits
from ...document.generators import PARAMETERS, SHAPES, generate
from ...formats.builtin import DataSet, data_sets
from ..canvas.painting import thumbnail
from ..session import Session
from .form import Form
from .widgets import ComboBox, column, having, plain_label

THUMBNAIL = QSize(66, 50)


def regenerate(document: Document, changes: Mapping[str, Any]) -> Document:
    generated = edits.with_data(document, generate(replace(document.recipe or Recipe(), **changes)))
    if "shape" in changes or document.recipe is None:
        return generated
    # Only the sample changed, so keep the frame still, and the names that the user gave.
    same = set(generated.names) == set(document.names)
    return replace(document, points=generated.points, recipe=generated.recipe) if same else generated


def _real(document: Document, data_set: DataSet, x: str, y: str) -> Document:
    return edits.with_data(document, data_set.document(x, y))


class DataSets(QFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._session = session
        self.buttons: dict[str, QToolButton] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        for name, shape in SHAPES.items():
            button = self._add_button(name, shape.title, generate(Recipe(name, size=160, noise=0.2)))
            button.clicked.connect(lambda _, name=name: self._load(regenerate, {"shape": name}))
        for name, data_set in data_sets().items():
            button = self._add_button(name, data_set.title, data_set.document(*data_set.axes))
            button.clicked.connect(lambda _, real=data_set: self._load(_real, real, *real.axes))
        self.form = Form(session, PARAMETERS, asdict(Recipe()), regenerate, fold=False)
        self.features = ComboBox(), ComboBox()
        self._credit, self._pair, pair = plain_label(style="quiet"), QWidget(), QFormLayout()
        for axis, combo in zip("xy", self.features, strict=True):
            combo.activated.connect(self._choose_pair)
            pair.addRow(axis, combo)
        pair.addRow(self._credit)
        self._pair.setLayout(pair)
        layout = column(plain_label("These replace the points, until you undo.", "quiet"), margin=8, spacing=4)
        layout.addLayout(self._grid)
        layout.addLayout(column(self.form, self._pair, None))
        self.setLayout(layout)
        self.setFixedSize(self.sizeHint().width(), self.sizeHint().height() - self._pair.sizeHint().height())
        session.changed.connect(self._refresh)

    def _add_button(self, name: str, title: str, data: Document) -> QToolButton:
        icon = QIcon(thumbnail(data, THUMBNAIL, 2))
        button = self.buttons[name] = having(QToolButton(), text=title, icon=icon, iconSize=THUMBNAIL, checkable=True)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self._grid.addWidget(button, *divmod(len(self.buttons) - 1, 3), Qt.AlignmentFlag.AlignHCenter)
        return button

    def _load(self, change: Callable[..., Document], *arguments: Any) -> None:
        self._session.edit("Load a data set", change, *arguments)

    def _current(self) -> str | None:
        document = self._session.document
        real = (name for name, data_set in data_sets().items() if set(document.axis_names) <= set(data_set.features))
        return document.recipe.shape if document.recipe else next(real, None)

    def _choose_pair(self) -> None:
        self._load(_real, data_sets()[self._current() or ""], *(combo.currentText() for combo in self.features))

    def open_at(self, top_right: QPoint) -> None:
        self.show()
        self._refresh()
        self.move(top_right - QPoint(self.width(), 0))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document, current = self._session.document, self._current()
        for name, button in self.buttons.items():
            button.setChecked(name == current)
        real = data_sets().get(current or "")
        self.form.setVisible(real is None)
        self.form.setEnabled(document.recipe is not None)
        self.form.show_values(asdict(document.recipe or Recipe()))
        self._pair.setVisible(real is not None)
        if real is not None:
            self._credit.setText(real.credit)
            for combo, name in zip(self.features, document.axis_names, strict=True):
                combo.clear()
                combo.addItems(real.features)
                combo.setCurrentText(name)
