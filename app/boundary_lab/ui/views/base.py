"""What all views share, and the second worker that serves whichever of them are visible."""

import time
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from ...compute.messages import Done, Failed, Job
from ...document import Document
from ..guard import guarded
from ..panels.widgets import column, icon_button, plain_label, row
from ..session import Session
from ..worker_line import WorkerLine

EVERY = 0.05  # seconds between studies in a drag, which leaves the canvas most of its frames to itself


@guarded
class StudyView(QWidget):
    """A subclass says which study it wants, and is handed each result."""

    def __init__(self, session: Session, studies: "Studies") -> None:
        super().__init__()
        self.session, self._studies = session, studies
        self.served: Job | None = None  # the last study to finish, fail or be stopped
        self.frame: Framed | None = None
        studies.views.append(self)

    def study(self, document: Document) -> Job | None:
        """`document` has training points, and nothing in it that does not bear on a fit."""
        raise NotImplementedError

    def show_result(self, result: Any, study: Any) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._studies.schedule()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._studies.schedule()

    def hideEvent(self, event: QHideEvent) -> None:
        self._studies.schedule()


class Framed(QWidget):
    """A view under its title, with its progress and a button that moves it to a large window of its own."""

    def __init__(self, title: str, view: StudyView, height: int = 0) -> None:
        super().__init__()
        self.view, self._height, view.frame = view, height, self
        self.enlarge = icon_button("enlarge", "Enlarge")
        self.enlarge.clicked.connect(self._toggle)
        self.enlarge.setVisible(bool(height))
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(44, 8)
        self.stop = QPushButton("Stop")
        self.stop.setFixedSize(self.fontMetrics().horizontalAdvance("Resume") + 12, self.fontMetrics().height() + 6)
        self.stop.clicked.connect(lambda: view._studies.stop_or_resume(view))
        self.title, self.problem = plain_label(title, "heading"), plain_label(style="quiet")
        self.title.setMinimumHeight(self.enlarge.sizeHint().height())
        heading = row(self.title, self.progress, self.stop, self.enlarge)
        heading.setStretch(0, 1)
        self._body = QWidget()
        self._body.setLayout(column(heading, self.problem, view, spacing=2))
        self._layout = column(self._body)
        self.setLayout(self._layout)
        self.dialog: QDialog | None = None
        self._dock()
        self.show_state(False, None, False, "")

    def _dock(self) -> None:
        self._layout.addWidget(self._body)
        if self._height:
            self.view.setFixedHeight(self._height)
        if self.dialog is not None:
            self.dialog.deleteLater()
            self.dialog = None

    def _toggle(self) -> None:
        if self.dialog is not None:
            self.dialog.close()
            return
        self.dialog = QDialog(self, Qt.WindowType.Window)
        self.dialog.setWindowTitle(f"{self.title.text()} – Boundary Lab")
        self.view.setMinimumHeight(200)
        self.view.setMaximumHeight(1 << 20)
        self.dialog.setLayout(column(self._body, margin=10))
        self.dialog.finished.connect(self._dock)
        self.dialog.resize(self.window().size() * 0.7)
        self.dialog.show()

    def offer(self, applies: bool) -> None:
        self.setVisible(applies)
        if not applies and self.dialog is not None:
            self.dialog.close()

    def show_state(self, slow: bool, fraction: float | None, stopped: bool, problem: str) -> None:
        self.progress.setVisible(slow)
        self.progress.setValue(round(100 * (fraction or 0)))
        self.stop.setVisible(slow or stopped)
        self.stop.setText("Resume" if stopped else "Stop")
        self.problem.setVisible(bool(problem))
        self.problem.setText(problem)


class Studies(QObject):
    """Has a worker of its own, so that no study ever holds up the canvas."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: list[StudyView] = []
        self.line = WorkerLine()
        self._running: tuple[StudyView, Job] | None = None
        self._stopping, self._rested_at = False, 0.0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._advance)
        self.line.resulted.connect(self._on_result)
        self.line.ended.connect(self._on_end)
        self.line.ticked.connect(self._advance)
        session.changed.connect(self.schedule)

    @property
    def settled(self) -> bool:
        return not self.line.busy and not self._soon.isActive()

    def schedule(self) -> None:
        if self.views:
            self._soon.start(0)

    def forget_views(self) -> None:
        """They are about to be deleted."""
        self.views, self._running = [], None
        self.line.cancel()

    def stop_or_resume(self, view: StudyView) -> None:
        if self._running is not None and self._running[0] is view:
            self._stopping = True
            self.line.cancel()
        else:
            view.served = None
            self.schedule()

    def _advance(self) -> None:
        visible = [view for view in self.views if view.isVisible()]
        document = self._session.document.essentials() if visible else None
        wanted = {view: view.study(document) for view in visible if document and len(document.training_rows)}
        if self._running is not None:
            view, job = self._running
            # In a drag, let a study that is nearly live finish, or it would never show anything.
            if wanted.get(view) != job and self.line.elapsed > (1.0 if self._session.in_gesture else 0.1):
                self.line.cancel()
            if view.frame is not None:
                view.frame.show_state(self.line.elapsed > 0.5, self.line.fraction, False, "")
            return
        for view, study in wanted.items():
            if study is not None and not self.line.busy and study != view.served:
                if self._session.in_gesture and (rest := self._rested_at - time.monotonic()) > 0:
                    self._soon.start(round(1000 * rest) + 1)
                    return
                self._running, self._rested_at = (view, study), time.monotonic() + EVERY
                self.views.append(self.views.pop(self.views.index(view)))  # to the back, so that each gets a turn
                self.line.start(study)
                return

    def _on_result(self, result: object) -> None:
        if self._running is not None:
            self._running[0].show_result(result, self._running[1])

    def _on_end(self, how: object) -> None:
        if self._running is None:
            self.schedule()
            return
        (view, job), self._running = self._running, None
        stopped, self._stopping = self._stopping and not isinstance(how, Done), False
        view.served = job if stopped or isinstance(how, Done | Failed) else None
        if view.frame is not None:
            view.frame.show_state(
                False, None, stopped, f"This failed: {how.message}" if isinstance(how, Failed) else ""
            )
        self._advance()
