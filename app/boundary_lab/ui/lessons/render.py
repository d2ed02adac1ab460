"""Every scene as a picture of the real window, without a display."""

import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from ...document.lesson import Lesson
from ...formats.disk import blaming, write_atomically
from ..export.writers import ensure_application, png_bytes
from ..window import Window


def settle(window: Window) -> None:
    """Wait until the picture and the side views are finished, and have stayed so for a moment."""
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < 0.12:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)
        if not (window.fitter.settled and window.studies.settled):
            busy_at = time.monotonic()


def render_lessons(lessons: Mapping[str, Lesson], folder: Path, revealed: bool) -> Iterator[Path]:
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    ensure_application()
    # Qt's offscreen platform remarks on each thing that it cannot do without a screen.
    qInstallMessageHandler(lambda _kind, _context, text: "does not support" in text or print(text, file=sys.stderr))
    window = Window()
    try:
        window.autosave.stop()
        window.resize(1280, 720)
        window.show()
        for name, lesson in lessons.items():
            for index in range(len(lesson.scenes)):
                window.runner.start(lesson, index)
                if revealed:
                    window.runner.show_outcome()
                    window.runner.arrive()
                    window.runner.show_answer()
                settle(window)
                with blaming(path := folder / f"{name}-{index + 1:02}.png"):
                    write_atomically(path, png_bytes(window.grab().toImage()))
                yield path
    finally:
        qInstallMessageHandler(None)
        window.close()
        window.deleteLater()  # before the application goes, or Qt may crash on the way out
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
