"""New, Open and Save, the recent files, and the prompt before work is lost."""

import os
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from ..document import Document, edits
from ..document.lesson import Lesson
from ..formats import files
from ..formats.columns import Wanted
from ..formats.delimited import Style
from ..formats.disk import blaming
from . import column_picker, dialogs
from .background import in_background
from .dialogs import Button
from .session import Session

Value = TypeVar("Value")
MOST_RECENT = 10
SAVE_FILTERS = {
    "Workspace: points and settings (*.blab)": ".blab",
    "CSV: points only (*.csv)": ".csv",
    "Tab-separated: points only (*.tsv)": ".tsv",
    "Space-separated: points only (*.txt)": ".txt",
}


class FileActions(QObject):
    changed = Signal()  # the file's name, or whether there is unsaved work
    lesson_opened = Signal(object)

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self._writable = False  # whether Save may write over `path`
        self._style: Style | None = None  # how, if it is a table
        self._pasted = False  # whether other points have been pasted over that table's
        self._saved = session.document
        self.table_path: Path | None = None  # the table that the points were read from
        self._import: Path | None = None  # the same, if writing the points over it would lose something

    @property
    def modified(self) -> bool:
        return not self._session.work.same_work(self._saved)

    def recent(self) -> list[Path]:
        stored = QSettings().value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def _remember(self, path: Path, keep: bool = True) -> None:
        others = [str(other) for other in self.recent() if other != path]
        QSettings().setValue("recent", ([str(path)] * keep + others)[:MOST_RECENT])

    def _adopt(self, saved: Document, path: Path | None, writable: bool, style: Style | None) -> None:
        self._saved, self._writable, self._style = saved, writable, style
        self.path, self._pasted = path and path.absolute(), False
        if self.path:
            self._remember(self.path)
        else:
            self.table_path = None
        self.changed.emit()

    def may_discard(self) -> bool:
        """Offer to save any unsaved work. False if the user would rather stay."""
        if not self.modified:
            return True
        only_settings = self._style is not None and self._as_table() == self._saved
        detail = "The points are saved, but a table cannot hold the settings. A workspace can."
        answer = dialogs.ask(
            self._window,
            f"Save your changes to {self.path.name if self.path else 'Untitled'}?",
            "This is your own work, which the lesson has set aside. " * self._session.visiting
            + (detail if only_settings else "If you do not, they will be lost."),
            Button.Save | Button.Discard | Button.Cancel,
            Button.Save,
        )
        if answer != Button.Save:
            return answer == Button.Discard
        self._session.come_back()
        return (self.save_as() if only_settings else self.save()) and self.may_discard()

    def new(self) -> None:
        if self.may_discard():
            self._session.open(Document(classifier=self._session.document.classifier))
            self._adopt(self._session.document, None, False, None)

    def _folder(self) -> Path:
        return next((path.parent for path in [self.path, *self.recent()] if path), Path.cwd())

    def choose_file(self, title: str) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, title, str(self._folder()))
        return Path(name) if name else None

    def open(self) -> None:
        if path := self.choose_file("Open a workspace, a table of points or a lesson"):
            self.open_path(path)

    def run(self, slow: bool, text: str, function: Callable[..., Value], *arguments: object) -> Value:
        return in_background(self._window, text, function, *arguments) if slow else function(*arguments)

    def read(self, reader: Callable[..., Value], source: files.Source, *arguments: object) -> Value:
        return self.run(_is_slow(source), "Reading…", reader, source, *arguments)

    def _read(self, source: files.Source, wanted: Wanted | None = None, choosing: bool = False) -> files.Loaded:
        if wanted is None or wanted == Wanted():
            found = self.read(files.peek, source, choosing)
            if isinstance(found, Lesson):
                if isinstance(source, Path):
                    self._remember(source.absolute())
                self.lesson_opened.emit(found)
                raise dialogs.AbandonedError  # the user's own work stays open, and there are no points to take
            if isinstance(found, files.Loaded):
                return found
            if (wanted := column_picker.pick_columns(self._window, Path(files.name_of(source)).name, found)) is None:
                raise dialogs.AbandonedError
        return self.read(files.load, source, wanted)

    def open_path(self, path: Path, wanted: Wanted | None = None, choosing: bool = False) -> None:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
            self._remember(path.absolute(), keep=False)
        with dialogs.reporting(self._window, "The file could not be opened."):
            loaded, before = self._read(path, wanted, choosing), self._saved
            if not self.may_discard() or (self._saved is not before and self.path == path.absolute()):
                return  # in the second case it has just been saved over, so it is what is open already
            document = loaded.document
            if not loaded.is_workspace:
                document = replace(document, classifier=self._session.document.classifier)
            self._session.open(document)
            self._adopt(document, path, loaded.is_workspace or loaded.style is not None, loaded.style)
            self.table_path = None if loaded.is_workspace else self.path
            self._import = None if self._writable else self.path
            self._announce("Opened", loaded)

    def choose_columns(self) -> None:
        if self.table_path is not None:
            self.open_path(self.table_path, choosing=True)

    def paste(self, text: str) -> None:
        with dialogs.reporting(self._window, "The points could not be pasted."):
            loaded = self._read(text)
            self._session.edit("Paste points", edits.with_data, loaded.document)
            self._pasted |= self._style is not None and not self._session.visiting
            self._announce("Replaced the points with", loaded)

    def _announce(self, verb: str, loaded: files.Loaded) -> None:
        standardised = [files.STANDARDISED] * (loaded.document.standardise and not loaded.is_workspace)
        self._session.said.emit(
            " ".join([f"{verb} {len(loaded.document.points):,} points.", *loaded.notes, *standardised])
        )

    def adopt_unsaved(self, document: Document) -> bool:
        """Open work that has no file, unless the user would rather keep what is open."""
        if agreed := self.may_discard():
            self._session.open(document)
            self._adopt(Document(), None, False, None)
        return agreed

    def open_test_file(self) -> None:
        if path := self.choose_file("Open points to test on"):
            with dialogs.reporting(self._window, "The test file could not be used."):
                document, loaded = self.run(
                    _is_slow(path), "Reading…", files.load_test_points, self._session.document, path
                )
                self._session.edit("Open test points", lambda _: document)
                self._session.said.emit(" ".join([f"Testing on {len(document.test_points):,} points.", *loaded.notes]))

    def save(self) -> bool:
        # Trying one of the data sets and then pressing Save must not wipe out the user's own table.
        origin = attrgetter("recipe", "blobs", "axis_names")
        other_data = self._style is not None and origin(self._session.document) != origin(self._saved)
        if self.path and self._writable and not (other_data or self._pasted or self._session.visiting):
            return self._write(self.path, self._style)
        return self.save_as()

    def choose_target(self, title: str, filters: dict[str, str], like: Path | None = None) -> Path | None:
        """Ask where to write. A name with none of the filters' suffixes gets the chosen filter's."""
        like = like or (None if self._session.visiting else self.path)
        start = self._folder() / ((like.stem if like else "Untitled") + next(iter(filters.values())))
        dialog = QFileDialog(self._window, title, str(start), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(start.suffix)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        suffix = filters.get(dialog.selectedNameFilter(), start.suffix)
        dialog.deleteLater()
        if path is not None and path.suffix.lower() not in filters.values():
            path = path.with_name(path.name + suffix)
            replace_it = (Button.Yes | Button.No, Button.No)
            if (
                path.exists()
                and dialogs.ask(self._window, f"{path.name} exists.", "Replace it?", *replace_it) != Button.Yes
            ):
                return None
        return path

    def save_as(self) -> bool:
        path = self.choose_target("Save as", SAVE_FILTERS)
        return path is not None and self._write(path, files.TABLE_STYLES.get(path.suffix.lower()))

    def _as_table(self) -> Document:
        """The saved document, with the parts that a table holds brought up to date."""
        now = self._session.work
        return replace(
            self._saved, points=now.points, classes=now.classes, axis_names=now.axis_names, recipe=now.recipe
        )

    def protect_source(self, path: Path) -> None:
        """Refuse to write over the file that the points were imported from, if it holds more than they do."""
        with blaming(path):
            if self._import and self._import.exists() and path.exists() and path.samefile(self._import):
                raise ValueError("it holds more than these points, and the rest would be lost. Choose another name")

    def _write(self, path: Path, style: Style | None) -> bool:
        document = self._session.document
        with dialogs.reporting(self._window, "Not saved. Any earlier version of the file is unchanged."):
            self.protect_source(path)
            files.save(document, path, style)
            if self._session.visiting:
                if self.path and self.path.exists() and path.samefile(self.path):
                    self._saved = Document()  # the work that is set aside is no longer on disk
                self._session.said.emit(f"Saved a copy of this scene as {path.name}.")
                return True
            self._adopt(self._as_table() if style else document, path, True, style)
            extra = " A table holds only the points; save a workspace to keep the settings too." * self.modified
            self._session.said.emit(f"Saved {path.name}.{extra}")
            return True
        return False


def _is_slow(source: files.Source) -> bool:
    """Large, or compressed and so perhaps large."""
    with blaming(files.name_of(source)):
        if isinstance(source, str):
            return len(source) > 200_000
        return source.stat().st_size > 200_000 or source.suffix.lower() in (".xlsx", ".xlsm", ".ods", ".npz", ".mat")
