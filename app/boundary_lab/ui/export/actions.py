"""The window's export commands."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from ...compute.fitting import unfitted_model
from ...compute.predictions import prediction_columns
from ...formats import files
from ...formats.script import python_script
from .. import dialogs
from ..background import in_background
from .writers import LARGEST_GIF, SIDES, figure_png, save_figure

if TYPE_CHECKING:
    from ..window import Window

FIGURES = {"PNG image (*.png)": ".png", "SVG drawing (*.svg)": ".svg", "PDF document (*.pdf)": ".pdf"}
POINTS = {"CSV (*.csv)": ".csv", "Tab-separated (*.tsv)": ".tsv", "LIBSVM (*.libsvm)": ".libsvm"}


def ask_size(parent: QWidget, size: QSize, most: int) -> QSize | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Size")
    layout, boxes = QFormLayout(dialog), []
    for title, value in (("Width", size.width()), ("Height", size.height())):
        boxes.append(QSpinBox(minimum=SIDES[0], maximum=most, value=value, suffix=" pixels"))
        layout.addRow(title, boxes[-1])
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout.addRow(buttons)
    chosen = QSize(boxes[0].value(), boxes[1].value()) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class Exporter:
    def __init__(self, window: "Window") -> None:
        self._window, self._files, self._say = window, window.files, window.session.said.emit
        self._document = replace(window.session.document, view=window.canvas.current_viewport().view)

    def export_figure(self, animated: bool = False) -> None:
        window = self._window
        path = self._files.choose_target("Export", {"Animated GIF (*.gif)": ".gif"} if animated else FIGURES)
        if path is None:
            return
        size = window.canvas.size() * (2 if path.suffix.lower() == ".png" else 1)
        if path.suffix.lower() in (".png", ".gif"):
            size = ask_size(window, size, LARGEST_GIF if animated else SIDES[1])
        if size is not None:
            with dialogs.reporting(window, "The figure was not exported."):
                in_background(window, "Drawing…", save_figure, self._document, path, size.width(), size.height())
                self._say(f"Exported {path.name}.")

    def export_points(self, with_predictions: bool = False) -> None:
        filters = {title: suffix for title, suffix in POINTS.items() if not with_predictions or suffix != ".libsvm"}
        if (path := self._files.choose_target("Export", filters)) is None:
            return
        window, document = self._window, self._document
        with dialogs.reporting(window, "The points were not exported."):
            self._files.protect_source(path)
            extra = in_background(window, "Predicting…", prediction_columns, document) if with_predictions else None
            self._files.run(len(document.points) > 20_000, "Writing…", files.save, document, path, None, extra)
            self._say(f"Exported {path.name}.")

    def copy_figure(self) -> None:
        size = self._window.canvas.size() * 2
        with dialogs.reporting(self._window, "The figure was not copied."):
            data = in_background(self._window, "Drawing…", figure_png, self._document, size.width(), size.height())
            QApplication.clipboard().setImage(QImage.fromData(data))
            self._say("Copied the figure.")

    def copy_python(self) -> None:
        QApplication.clipboard().setText(python_script(self._document, unfitted_model(self._document)))
        self._say("Copied a Python script that repeats this fit.")
