"""What the user sees when something goes wrong that should not."""

import sys
import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from ..compute.messages import Failed
from ..document import Document
from .panels.widgets import button, column, having, plain_label, row

if TYPE_CHECKING:
    from .window import Window


def report_text(details: str, document: Document) -> str:
    """Enough to find the fault, without the user's points or names."""
    import platform
    from importlib.metadata import version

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


class Faults(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.report: ErrorReport | None = None
        self._seen: set[str] = set()
        for line in (window.fitter.line, window.studies.line):
            line.ended.connect(self._check_ending)

    def catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For `sys.excepthook`."""
        sys.__excepthook__(kind, error, trace)
        details = "".join(traceback.format_exception(error))
        QTimer.singleShot(0, self, lambda: self._show(details))  # it may have come in mid-paint

    def _check_ending(self, how: object) -> None:
        if isinstance(how, Failed) and how.details:
            self._show(how.details)

    def _show(self, details: str) -> None:
        """Each fault is shown once, as one in a paint would otherwise come back with every frame."""
        window = self._window
        if details not in self._seen and not (self.report and self.report.isVisible()):
            self._seen.add(details)
            window.autosave.flush()
            self.report = ErrorReport(window, report_text(details, window.session.document))
            self.report.show()
            window.canvas.interrupt()
