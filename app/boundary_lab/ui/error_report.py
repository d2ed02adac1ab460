"""What the user sees when something goes wrong that should not."""

import platform
from importlib.metadata import version

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from ..document import Document
from .panels.widgets import button, column, having, plain_label, row


def report_text(details: str, document: Document) -> str:
    """Enough to find the fault, without the user's points or names."""
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("boundary-lab", "numpy", "PySide6_Essentials", "pyqtgraph")
    )
    return (
        f"{versions}\nPython {platform.python_version()} on {platform.platform()}\n"
        f"{document.classifier} {dict(document.settings.get(document.classifier, {}))}, "
        f"{len(document.points)} points in {len(document.classes)} classes\n\n{details}"
    )


class ErrorReport(QDialog):
    """Not modal, so that the work can be saved while it is open."""

    def __init__(self, parent: QWidget, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error – Boundary Lab")
        self.details = having(QPlainTextEdit(text, readOnly=True, tabChangesFocus=True), accessibleName="Error report")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("Copy the report", lambda: QApplication.clipboard().setText(text))
        heading = plain_label("Something went wrong in Boundary Lab.", "heading")
        advice = plain_label(
            "Your work is still open, and you can save it or carry on. This report helps to find the fault."
        )
        self.setLayout(
            column(heading, advice, self.details, row(self.copy, None, button("Carry on", self.close)), margin=12)
        )
        self.resize(680, 420)
