"""Loading the user's own classifiers on request, and again whenever their file is saved."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog

from ..compute.messages import Call, Failed
from ..compute.plugins import registry
from ..compute.plugins.describe import Description, describe
from ..compute.plugins.source import Source
from ..document import edits
from ..document.catalogue import PluginError
from . import dialogs
from .worker_line import WorkerLine

if TYPE_CHECKING:
    from .window import Window

PATIENCE = 30  # seconds for a file to import


class Plugins(QObject):
    """A worker of its own imports each file, so one that hangs or crashes there costs nothing."""

    changed = Signal(bool)  # whether the list of classifiers or of their settings has changed too

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.line = WorkerLine()
        self.line.resulted.connect(self._on_result)
        self.line.ended.connect(self._on_end)
        self._files: dict[Path, Source | None] = {}  # each watched file, as last tried
        self._trying: Source | None = None
        self._asked: set[Path] = set()  # to be chosen once they load
        # Editors save in many ways, and some replace the file, which a file-system watcher then loses.
        self._clock = QTimer(self, interval=300)
        self._clock.timeout.connect(self._look)

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Load a classifier: its code will run", "", "Python (*.py)")
        if name:
            self.load(Path(name))

    def load(self, path: Path) -> None:
        try:
            path = Source.read(path).path
        except PluginError as error:
            self._refuse(str(error))
            return
        self._files[path] = None
        self._asked.add(path)
        self._clock.start()
        self._look()

    def close(self) -> None:
        self._clock.stop()
        self.line.close()

    def _refuse(self, why: str) -> None:
        dialogs.ask(self._window, "Your classifier could not be loaded.", why, dialogs.Button.Ok, dialogs.Button.Ok)

    def _look(self) -> None:
        if self._trying and self.line.elapsed > PATIENCE:
            self._fail(
                f"{self._trying.path.name} was still importing after {PATIENCE} seconds. Is there an endless loop?"
            )
        for path, tried in list(self._files.items()):
            try:
                source = Source.read(path)
            except PluginError:
                continue  # it is being replaced
            if source != tried and (self._trying is None or self._trying.path == path):
                self._trying = None
                self.line.restart()  # so that the modules which it imports are read afresh too
                self._files[path] = self._trying = source
                self._session.said.emit(f"Loading {path.name}…")
                self.line.start(Call(describe, (source,)))

    def _install(self, path: Path, found: list[Description]) -> None:
        def outline() -> list[object]:
            return [replace(item, source=Source(path, b"")) for item in registry.installed.values()]

        before = outline()
        registry.install([*(item for item in registry.installed.values() if item.source.path != path), *found])
        self.changed.emit(outline() != before)

    def _on_result(self, found: list[Description]) -> None:
        source, self._trying, session = self._trying, None, self._session
        assert source
        self.line.restart()
        was_loaded = session.document.classifier in registry.installed
        self._install(source.path, found)
        renamed = was_loaded and session.document.classifier not in registry.installed
        if (renamed or source.path in self._asked) and session.document.classifier not in (item.id for item in found):
            session.edit("Choose classifier", edits.choose_classifier, found[0].id)
        self._asked.discard(source.path)
        names = ", ".join(item.name for item in found)
        session.said.emit(f"Loaded {names} from {source.path.name}. It reloads whenever you save the file.")

    def _on_end(self, how: object) -> None:
        if self._trying:
            self._fail(how.message if isinstance(how, Failed) else f"{self._trying.path.name} crashed while importing.")

    def _fail(self, why: str) -> None:
        source, self._trying = self._trying, None
        assert source
        self.line.restart()
        # The old boundary must not pass for that of the new code.
        if known := [item for item in registry.installed.values() if item.source.path == source.path]:
            self._install(source.path, [replace(item, fault=why) for item in known])
            self._session.refused.emit(why)
        else:
            self._refuse(f"{why}\n\nIt will be tried again when you save the file.")
