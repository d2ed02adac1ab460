"""Keeps unsaved work on disk, and offers it back after a crash.

Each window has its own file, guarded by a lock that names its process. A file whose lock can be taken belongs to
a window that is gone.
"""

import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QFrame, QPushButton

from ..document import Document
from ..document.lesson import Lesson
from ..formats import files, lesson_file
from ..formats.disk import FileError, blaming
from . import dialogs
from .file_actions import FileActions
from .lessons.draft import Draft
from .panels.widgets import plain_label, row
from .session import Session

DELAY_MS = 1000


def recovery_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation), "recovery")


def _claim(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # age alone never makes a lock stale
    return lock if lock.tryLock(0) else None


class _Copy:
    """One recovery file."""

    def __init__(self, suffix: str) -> None:
        self.path = recovery_folder() / f"{uuid.uuid4().hex}{suffix}"
        self.lock: QLockFile | None = None
        self._written: Document | Lesson | None = None

    def store(self, work: Document | Lesson | None) -> None:
        with blaming(self.path.parent):
            if work is None:
                self.path.unlink(missing_ok=True)
            elif work is not self._written:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.lock = self.lock or _claim(self.path)
                files.save(work, self.path) if isinstance(work, Document) else files.save_lesson(work, self.path)
        self._written = work


class Autosave(QFrame):
    """Also the bar that makes the offer."""

    draft_recovered = Signal()
    _failed = Signal(str)

    def __init__(self, session: Session, file_actions: FileActions, draft: Draft) -> None:
        super().__init__()
        self.setObjectName("note")
        self._session, self._files, self._draft = session, file_actions, draft
        self._copies = _Copy(files.WORKSPACE_SUFFIX), _Copy(lesson_file.SUFFIX)
        self.path = self._copies[0].path
        self._offered: tuple[Path, QLockFile] | None = None
        self._passed_over = {copy.path for copy in self._copies}
        self._writer = ThreadPoolExecutor(1)  # one thread, so that writes and removals keep their order
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.flush)
        self._failed.connect(session.refused)
        for signal in (session.changed, file_actions.changed, draft.changed):
            signal.connect(lambda: self._timer.isActive() or self._timer.start())

        self.text = plain_label()
        self.recover, self.discard, self.later = (QPushButton(title) for title in ("Recover", "Discard", "Later"))
        self.recover.clicked.connect(self._recover)
        self.discard.clicked.connect(lambda: self._settle(remove=True))
        self.later.clicked.connect(lambda: self._settle(remove=False))
        layout = row(self.text, self.recover, self.discard, self.later, margin=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._offer_next()

    def flush(self) -> Future[bool]:
        """Bring the recovery file up to date now. The result says if that worked."""
        work = self._session.work if self._files.modified else None
        return self._writer.submit(self._store, work, self._draft.lesson if self._draft.modified else None)

    def _store(self, *works: Document | Lesson | None) -> bool:
        try:
            for copy, work in zip(self._copies, works, strict=True):
                copy.store(work)
        except FileError as error:
            self._failed.emit(f"Autosave failed, so save your work. {error}")
            return False
        return True

    def stop(self) -> None:
        """The window is closing with the user's consent, so there is nothing to recover."""
        if not self._timer.signalsBlocked():
            self._timer.blockSignals(True)
            self._writer.submit(self._store, None, None)
            self._writer.shutdown()
            self.hide()
            for lock in (*(copy.lock for copy in self._copies), self._offered and self._offered[1]):
                if lock:
                    lock.unlock()

    def _offer_next(self) -> None:
        self._offered = None
        for path in {
            path for copy in self._copies for path in self.path.parent.glob(f"*{copy.path.suffix}")
        } - self._passed_over:
            if lock := _claim(path):
                if path.exists():
                    when = time.strftime("%d %b at %H:%M", time.localtime(path.stat().st_mtime))
                    what = "an unsaved lesson" if path.suffix == lesson_file.SUFFIX else "unsaved work"
                    self.text.setText(f"Boundary Lab did not close properly. There is {what} from {when}.")
                    self._offered = path, lock
                    break
                lock.unlock()
        if self._offered is None:
            self.hide()

    def _recover(self) -> None:
        assert self._offered
        with dialogs.reporting(self, "The work could not be recovered."):
            path = self._offered[0]
            if path.suffix != lesson_file.SUFFIX:
                adopted = self._files.adopt_unsaved(files.load(path).document)
            elif adopted := self._draft.adopt(files.load_lesson(path), saved=False):
                self.draft_recovered.emit()
            if adopted:
                self._settle(remove=self.flush().result())  # only once it is safe under this window's name

    def _settle(self, remove: bool) -> None:
        assert self._offered
        path, lock = self._offered
        if remove:
            path.unlink(missing_ok=True)
        self._passed_over.add(path)
        lock.unlock()
        self._offer_next()
