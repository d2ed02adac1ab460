"""The lesson that the user is building, and its file."""

import re
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...document.lesson import Lesson
from ...formats import files, lesson_file
from .. import dialogs
from ..dialogs import Button
from ..file_actions import FileActions

BLANK = Lesson("My lesson")


class Draft(QObject):
    changed = Signal()

    def __init__(self, file_actions: FileActions, window: QWidget) -> None:
        super().__init__(window)
        self._files, self._window = file_actions, window
        self.lesson = self._saved = BLANK
        self.path: Path | None = None
        self.earlier: list[Lesson] = []  # for undo
        self._typing_in: object = None

    @property
    def modified(self) -> bool:
        return bool(self.lesson.scenes) and self.lesson != self._saved

    def change(self, lesson: Lesson, typing_in: object = None) -> None:
        """A run of typing in one place is undone together."""
        if typing_in is None or typing_in != self._typing_in:
            self.earlier = [*self.earlier[-99:], self.lesson]
        self._show(lesson, typing_in)

    def undo(self) -> None:
        if self.earlier:
            self._show(self.earlier.pop())

    def _show(self, lesson: Lesson, typing_in: object = None) -> None:
        self.lesson, self._typing_in = lesson, typing_in
        self.changed.emit()

    def adopt(self, lesson: Lesson, path: Path | None = None, saved: bool = True) -> bool:
        """Work on another lesson, unless the user would rather stay with this one."""
        before = self._saved
        if not self.may_discard():
            return False
        if path is None or path != self.path or self._saved is before:  # or else it has just been saved over
            self._saved, self.path, self.earlier = lesson if saved else BLANK, path, []
            self._show(lesson)
        return True

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        question = f"Save your lesson “{self.lesson.title[:80]}”?", "If you do not, your changes to it will be lost."
        answer = dialogs.ask(self._window, *question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def open(self) -> None:
        if path := self._files.choose_file("Open a lesson to edit"):
            with dialogs.reporting(self._window, "The lesson could not be opened."):
                self.adopt(self._files.read(files.load_lesson, path), path)

    def save(self, choosing: bool = False) -> bool:
        path = None if choosing else self.path
        like = self.path or Path(re.sub(r"[^\w -]", "", self.lesson.title).strip() or "Lesson")
        path = path or self._files.choose_target("Save the lesson", {"Lesson (*.blesson)": lesson_file.SUFFIX}, like)
        if path is not None:
            with dialogs.reporting(self._window, "Not saved. Any earlier version of the file is unchanged."):
                files.save_lesson(self.lesson, path)
                self._saved, self.path = self.lesson, path
                self.changed.emit()
                return True
        return False
