"""Keeps the session's scene up to date through the worker process.

At most one job runs. Whatever has changed when it ends makes the next, so a drag is never starved by
cancelling and never builds a queue. A change first gets a draft; once things are still, the full picture.
"""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from boundary_classifiers import CATALOGUE
from boundary_classifiers.notes import Note, Remedy

from ..compute.engine import Request
from ..compute.messages import Done, Draw, Failed, Validation
from ..compute.process import WorkerProcess
from ..compute.scene import Raster, Scene, Viewport
from ..document import Document
from .session import Session
from .worker_line import WorkerLine

STILL_AFTER_MS = 90
NOTICEABLE = 0.25  # seconds before the old boundary is dimmed and progress is shown
TRY_AGAIN, LOAD = Remedy("Fit again", {}), Remedy("Load its file…", {})


class Fitter(QObject):
    progressed = Signal(bool, object)  # whether a slow job is running, and its fraction done if known
    regions_coming = Signal(object)  # of a draft, whose scene will follow in a moment

    def __init__(self, session: Session, viewport: Callable[[], Viewport], worker: WorkerProcess | None) -> None:
        super().__init__()
        self._session, self._viewport = session, viewport
        self.line = WorkerLine(worker)
        self._running: Request | None = None
        self._drawn = False  # whether the running job has sent its picture
        self._regions: Raster | None = None  # of the running job, which come ahead of the rest
        self._finished: Request | None = None
        self._halted: Document | None = None  # not to be fitted again until the user asks or edits
        self._seen: Request | None = None
        self._still = QTimer(self, singleShot=True, interval=STILL_AFTER_MS)
        self._still.timeout.connect(self._advance)
        self.line.resulted.connect(self._on_result)
        self.line.ended.connect(self._on_end)
        self.line.ticked.connect(self._check_on_job)
        session.changed.connect(self.refresh)

    @property
    def settled(self) -> bool:
        """Whether the scene is the finished picture of the document."""
        return not self.line.busy and not self._still.isActive()

    def refresh(self) -> None:
        now = Request(self._session.document, self._viewport())
        if not self._is_current(now):
            self._seen = now
            self._still.start()
            self._advance()

    def cancel(self) -> None:
        if self._running is None:
            return
        if self._drawn and self._is_current(self._running):
            self._finished = self._running  # only the cross-validation is abandoned
            self._session.said.emit("Cross-validation cancelled.")
        else:
            self._halt("The fit was cancelled.")
        self.line.cancel()

    def retry(self) -> None:
        self._halted = self._finished = self._seen = None
        self.refresh()

    def close(self) -> None:
        self._still.stop()
        self.line.close()

    def _is_current(self, request: Request | None) -> bool:
        seen = self._seen
        return bool(
            request and seen and request.viewport == seen.viewport and request.document.same_scene(seen.document)
        )

    def _halt(self, why: str) -> None:
        self._halted, self._finished = self._session.document, None
        self._session.validation = None
        self._session.show_scene(Scene(notes=(Note(why, TRY_AGAIN if self._halted.classifier in CATALOGUE else LOAD),)))

    def _advance(self) -> None:
        if self._seen is None:
            return
        if self._running is not None:
            if not self._running.draft and not self._is_current(self._running):
                self.line.cancel()
            return
        if self._halted is not None and self._halted.fit_inputs == self._seen.document.fit_inputs:
            return
        self._halted = None
        has_draft = self._is_current(self._finished)
        if has_draft and self._finished and (self._still.isActive() or not self._finished.draft):
            return
        self._running, self._drawn = Request(self._seen.document, self._seen.viewport, draft=not has_draft), False
        self._regions = None
        self.line.start(Draw(self._running))

    def _check_on_job(self) -> None:
        running, session = self._running, self._session
        slow = self.line.elapsed > NOTICEABLE and self._halted is None
        self.progressed.emit(slow, self.line.fraction)
        if slow and running is not None:
            if running.draft and not session.lagging:
                session.lagging = True
                session.scene_changed.emit()
            now, then = session.document, running.document
            if not session.in_gesture and (now.fit_inputs, now.overlays) != (then.fit_inputs, then.overlays):
                self.line.cancel()

    def _on_result(self, value: Raster | Scene | Validation) -> None:
        session = self._session
        if isinstance(value, Validation):
            session.validation = value.assessment
            session.scene_changed.emit()
        elif self._running is None or self._halted is not None:
            return
        elif isinstance(value, Raster):
            self._regions = value
            if self._running.draft:
                self.regions_coming.emit(value)
        else:
            self._drawn = True
            if self._running.draft:
                session.validation = None
            session.show_scene(value.over(self._regions) if self._regions else value, self._running.document)

    def _on_end(self, how: object) -> None:
        request, self._running = self._running, None
        if isinstance(how, Done) and self._halted is None:
            self._finished = request
        elif isinstance(how, Failed) and self._is_current(request):
            self._halt(f"The fit failed: {how.message}")
        self._advance()
