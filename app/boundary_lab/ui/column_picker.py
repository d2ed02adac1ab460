"""The preview in which the user picks a wide table's x, y and class columns."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLabel, QTableWidget, QTableWidgetItem, QWidget

from ..formats.columns import Columns, Wanted, read_columns
from ..formats.files import Preview
from . import theme
from .canvas.painting import thumbnail
from .panels.widgets import ComboBox, column, plain_label, row

ROWS_SHOWN = 30


class ColumnPicker(QDialog):
    def __init__(self, parent: QWidget, name: str, preview: Preview) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Choose columns – {name}")
        self._preview, table = preview, preview.table
        titles = [table.title(position) for position in range(len(table.names))]
        self._cells = QTableWidget(min(ROWS_SHOWN, len(table.lines)), len(titles))
        self._cells.setHorizontalHeaderLabels(titles)
        self._cells.setVerticalHeaderLabels([str(line) for line in table.lines[:ROWS_SHOWN]])
        self._cells.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._cells.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self._cells.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for position, values in enumerate(table.columns):
            for line, value in enumerate(values[:ROWS_SHOWN]):
                self._cells.setItem(line, position, QTableWidgetItem(value[:60]))
        self._cells.resizeColumnsToContents()

        form, self.pickers, guess = QFormLayout(), list[ComboBox](), preview.guess
        for title, guessed in (("x", guess.x), ("y", guess.y), ("Class", guess.label)):
            picker = ComboBox()
            picker.addItems(titles + ["None: label them later"] * (title == "Class"))
            picker.setCurrentIndex(len(titles) if guessed is None else guessed)
            picker.currentIndexChanged.connect(self._refresh)
            form.addRow(title, picker)
            self.pickers.append(picker)
        self._picture = QLabel()
        self._picture.setFixedSize(240, 170)
        self.summary = plain_label()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        choices = column(spacing=8)
        choices.addLayout(form)
        choices.addWidget(self.summary, 1, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self._cells, row(choices, self._picture, spacing=16), self.buttons, margin=12))
        self._cells.setMinimumHeight(270)
        self.resize(780, 520)
        self._refresh()

    def _columns(self) -> Columns:
        x, y, label = (picker.currentIndex() for picker in self.pickers)
        return Columns(x, y, label if label < len(self._preview.table.names) else None)

    def wanted(self) -> Wanted:
        chosen = self._columns()
        return Wanted(chosen.x, chosen.y, "none" if chosen.label is None else chosen.label)

    def _refresh(self) -> None:
        chosen, table = self._columns(), self._preview.table
        for position in range(self._cells.columnCount()):
            tint = (
                theme.colours.note
                if position == chosen.label
                else theme.colours.chosen
                if position in (chosen.x, chosen.y)
                else theme.colours.paper
            )
            for line in range(self._cells.rowCount()):
                if item := self._cells.item(line, position):
                    item.setBackground(QColor(tint))
        usable = False
        try:
            reading = read_columns(table, chosen)
        except ValueError as error:
            self.summary.setText(f"These cannot be used: {error}.")
            self._picture.clear()
        else:
            usable, document = True, reading.document
            classes = "no classes" if chosen.label is None else ", ".join(document.names.values())
            sample = f" in a sample of the {self._preview.rows:,} rows" * (self._preview.rows > len(table.lines))
            skipped = f" {reading.skipped:,} with a missing value will be skipped." * bool(reading.skipped)
            self.summary.setText(f"{len(document.points):,} points{sample}: {classes}.{skipped}")
            self._picture.setPixmap(thumbnail(document, QSize(240, 170), self.devicePixelRatioF()))
        self.buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(usable)


def pick_columns(parent: QWidget, name: str, preview: Preview) -> Wanted | None:
    picker = ColumnPicker(parent, name, preview)
    wanted = picker.wanted() if picker.exec() else None
    picker.deleteLater()
    return wanted
