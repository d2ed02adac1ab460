"""Priors and the cost matrix."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from boundary_classifiers.arrays import Array
from boundary_classifiers.parameters import Costs, Number, Priors

from ...document import Document, PointClass
from ..canvas.symbols import class_symbol, symbol_icon
from ..session import Session
from .editors import NumberEditor
from .form import connect_editor
from .widgets import ComboBox, Panel, TableView, column, icon_button, plain_label, row, tip

_PRIOR = Number(label="Prior", help="The others keep their proportions.", valid=(1e-6, 1 - 1e-6), slider=(0.01, 0.99))
_COST = Number(label="Cost", help="The cost of the chosen cell.", valid=(0, 1e15), slider=(0.05, 100), log=True)


def current_priors(document: Document) -> Array:
    counts = np.bincount(document.points.ids[document.training_rows], minlength=max(document.names) + 1)
    weights = counts[list(document.names)] + 1e-9 if document.priors is None else document.priors
    values = np.ones(len(document.classes)) if isinstance(weights, str) else np.array(weights)
    shares: Array = values / values.sum()
    return shares


def current_costs(document: Document) -> Array:
    return 1 - np.eye(len(document.classes)) if document.costs is None else np.array(document.costs)


def _set_prior(document: Document, changes: Mapping[str, Any]) -> Document:
    ((position, value),) = changes.items()
    others = np.maximum(np.delete(current_priors(document), int(position)), 1e-6)
    priors = np.insert(others * (1 - value) / (others.sum() or 1), int(position), value)
    return replace(document, priors=tuple(priors.tolist()))


class DecisionsPanel(Panel):
    def __init__(self, session: Session, kinds: tuple[type, ...] = (Priors, Costs)) -> None:
        """With just one of the two kinds, it is brief."""
        super().__init__(session)
        self._kinds = kinds
        self.reason = plain_label(style="quiet")
        self.source = ComboBox()
        self.source.setAccessibleName("Priors")
        self.source.addItems(["Priors from the data", "Equal priors", "Priors as set below"])
        self.source.activated.connect(self._choose_source)
        self.priors: list[NumberEditor] = []
        self._priors = column(spacing=2)
        self._classes: tuple[PointClass, ...] = ()

        self._cells = QStandardItemModel(self)  # used by index only: PySide loses track of who owns its items
        self.table = TableView()
        self.table.setAccessibleName("Cost matrix")
        self.table.setModel(self._cells)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setMinimumSectionSize(44)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.table.selectionModel().currentChanged.connect(self._show_cost)
        self._cells.dataChanged.connect(lambda cell: self.cost.edited.emit(cell.data()))
        self.cost: NumberEditor = NumberEditor(_COST, 1.0)
        connect_editor(session, self.cost, "cost", _COST, self._set_cost)
        self._reset = icon_button("restore", "Reset all costs")
        self._reset.clicked.connect(lambda: session.edit("Reset costs", replace, costs=None))

        self.controls = QWidget()
        caption = row(plain_label("Costs: rows are the truth", "quiet"), self._reset)
        costs = QWidget()
        costs.setLayout(column(caption, self.table, self.cost, spacing=5))
        self.controls.setLayout(column(self.source, self._priors, costs, spacing=5))
        costs.setVisible(Costs in kinds)
        self.source.setVisible(len(kinds) == 2)
        self.setLayout(column(self.reason, self.controls))

    def _choose_source(self, index: int) -> None:
        typed = tuple(np.maximum(current_priors(self.session.document), 1e-6).tolist())
        self.session.edit("Change priors", replace, priors=(None, "equal", typed)[index])

    def _set_cost(self, document: Document, changes: Mapping[str, Any]) -> Document:
        costs, cell = current_costs(document), self.table.currentIndex()
        costs[cell.row(), cell.column()] = changes["cost"]
        usual = np.array_equal(costs, 1 - np.eye(len(costs)))
        return replace(document, costs=None if usual else tuple(map(tuple, costs.tolist())))

    def _rebuild(self, classes: tuple[PointClass, ...]) -> None:
        self._classes = classes
        for editor in self.priors:
            editor.hide()
            editor.deleteLater()
        self.priors = []
        self._cells.setRowCount(len(classes))
        self._cells.setColumnCount(len(classes))
        for position, item in enumerate(classes):
            short = self.fontMetrics().elidedText(item.name, Qt.TextElideMode.ElideRight, 60)
            editor = NumberEditor(replace(_PRIOR, label=f"Prior of {short}"), round(1 / len(classes), 6))
            connect_editor(self.session, editor, str(position), _PRIOR, _set_prior)
            self.priors.append(editor)
            self._priors.addWidget(editor)
            for side in Qt.Orientation:
                for role, value in (
                    (Qt.ItemDataRole.DecorationRole, symbol_icon(class_symbol(item.id, 10))),
                    (Qt.ItemDataRole.DisplayRole, short if len(item.name) < 3 else ""),
                    (Qt.ItemDataRole.ToolTipRole, tip(item.name)),
                ):
                    self._cells.setHeaderData(position, side, value, role)
        rows = min(len(classes), 6) + 1
        self.table.setFixedHeight(
            rows * self.table.verticalHeader().defaultSectionSize() + (22 if len(classes) > 3 else 6)
        )
        self.table.setCurrentIndex(self._cells.index(len(classes) - 1, 0))

    def _show_cost(self) -> None:
        document, cell = self.session.document, self.table.currentIndex()
        if cell.isValid() and self._classes == document.classes:
            truth, decision = (self._classes[position].name[:12] for position in (cell.row(), cell.column()))
            self.cost.label.setText(f"Truth {truth}, decision {decision}")
            self.cost.show_value(float(current_costs(document)[cell.row(), cell.column()]))
            self.cost.reset.hide()

    def refresh(self) -> None:
        document = self.session.document
        self.controls.setEnabled(document.has_probabilities)
        self.reason.setVisible(not document.has_probabilities)
        title = document.entry.title
        self.reason.setText(f"{title} gives no probabilities, so there is nothing to weigh with priors or costs.")
        if document.classes != self._classes:
            self._rebuild(document.classes)
        self.source.setCurrentIndex(0 if document.priors is None else 1 if document.priors == "equal" else 2)
        for editor, prior in zip(self.priors, current_priors(document).tolist(), strict=True):
            wanted = len(self.priors) > 1 and (len(self.priors) <= 3 or isinstance(document.priors, tuple))
            if len(self._kinds) == 1:  # of two priors, one says it all
                wanted = Priors in self._kinds and (len(self.priors) > 2 or editor is self.priors[0])
            editor.setVisible(wanted)
            editor.show_value(float(f"{prior:.3g}"))
            editor.reset.hide()
        self._cells.blockSignals(True)
        for (truth, decision), cost in np.ndenumerate(current_costs(document)):
            self._cells.setData(self._cells.index(truth, decision), f"{cost:g}")
        self._cells.blockSignals(False)
        self.table.viewport().update()
        self._reset.setEnabled(document.costs is not None)
        self._show_cost()
