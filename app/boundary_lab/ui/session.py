"""The state of one window: the Document, its history, the latest scene, and what the user has in hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from boundary_classifiers.arrays import Indices
from boundary_classifiers.notes import Remedy

from ..compute.assessment import Assessment
from ..compute.scene import Primitive, Scene, Viewport
from ..document import Document, EditError, edits
from ..document.history import History

NO_ROWS: Indices = np.empty(0, dtype=np.intp)


class Session(QObject):
    changed = Signal()  # the document, the selection or the active class
    scene_changed = Signal()
    leaving = Signal()  # the document is about to give way to other work
    highlights_changed = Signal()
    said = Signal(str)  # a line for the status bar
    refused = Signal(str)  # why an edit could not be made

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = self._first = document
        self.history = History()
        self.scene = Scene()
        self._scene_source: Document | None = None
        self.validation: Assessment | None = None
        self.lagging = False  # the scene is noticeably older than the document
        self.brief = False  # in a scene, the side panels keep their results but not their other controls
        self.selection = NO_ROWS
        self.active_class = document.classes[0].id
        self._highlights: dict[str, Sequence[Primitive]] = {}
        self.viewport: Callable[[], Viewport] = lambda: Viewport(
            self.document.view, 1, 1
        )  # the canvas supplies its own
        self._gesture: tuple[str, Document] | None = None
        self._aside: tuple[Document, History] | None = None

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    @property
    def untouched(self) -> bool:
        return self.document.same_work(self._first)

    @property
    def visiting(self) -> bool:
        """Whether the document is a lesson's, with the user's own work set aside."""
        return self._aside is not None

    @property
    def work(self) -> Document:
        return self._aside[0] if self._aside else self.document

    def show(self, document: Document) -> None:
        """Change the document without a word to the history."""
        if len(document.points) != len(self.document.points):
            self.selection = NO_ROWS
        if self.active_class not in document.names:
            self.active_class = document.classes[0].id
        self.document = document
        self.changed.emit()

    def _switch(self, document: Document, history: History) -> None:
        self.history, self._gesture, self.selection, self._highlights = history, None, NO_ROWS, {}
        self.active_class = document.classes[0].id
        self.show(document)

    def open(self, document: Document) -> None:
        """Start afresh from this document."""
        self.leaving.emit()
        self._aside = None
        self._switch(document, History())

    def visit(self, document: Document) -> None:
        self.end()
        self._aside = self._aside or (self.document, self.history)
        self._switch(document, History())

    def come_back(self) -> None:
        if (aside := self._aside) is not None:
            self.leaving.emit()
            self._aside = None
            self._switch(*aside)

    def edit(self, title: str, change: Callable[..., Document], *arguments: Any, **keywords: Any) -> bool:
        """Apply `change(document, ...)` as one entry in the history, or as part of the current gesture."""
        try:
            document = change(self.document, *arguments, **keywords)
        except EditError as error:
            self.refused.emit(f"{title}: {error}.")
            return False
        if self._gesture is None:
            self.history.record(title, self.document, document)
        self.show(document)
        return True

    def look(self, **where: Any) -> None:
        """Change the view or the timeline's step, which is not an edit."""
        self.show(replace(self.document, **where))

    def focus(self, **changes: Any) -> None:
        if (focus := replace(self.document.focus, **changes)) != self.document.focus:
            self.look(focus=focus)

    def highlight(self, name: str, primitives: Sequence[Primitive]) -> None:
        """Let a side view add something to the canvas for the moment."""
        if primitives or self._highlights.get(name):
            self._highlights[name] = primitives
            self.highlights_changed.emit()

    @property
    def highlights(self) -> list[Primitive]:
        probing = self.document.focus.probe is not None and self.document.focus.tab == "model" and self.scene.training
        return [p for name, primitives in self._highlights.items() if probing or name != "link" for p in primitives]

    def apply_remedy(self, remedy: Remedy | None) -> None:
        if remedy is not None and self.scene_is_current:
            self.edit(remedy.title, edits.change_settings, remedy.settings)

    def begin(self, title: str) -> None:
        """Until `end`, all edits make one entry in the history."""
        self.end()
        self._gesture = title, self.document

    def end(self) -> None:
        if self._gesture is not None:
            (title, before), self._gesture = self._gesture, None
            self.history.record(title, before, self.document)
            self.changed.emit()

    def undo(self) -> None:
        if not self.in_gesture:
            self.show(self.history.undo(self.document))

    def redo(self) -> None:
        if not self.in_gesture:
            self.show(self.history.redo(self.document))

    def select(self, rows: Indices) -> None:
        self.selection = rows
        self.changed.emit()

    def pick_class(self, class_id: int) -> None:
        """Make a class the active one, and give it the selected points."""
        self.active_class = class_id
        self.edit("Relabel points", edits.relabel_points, self.selection, class_id)

    def delete_selection(self) -> None:
        if not self.in_gesture:
            self.edit("Delete points", edits.delete_points, self.selection)

    @property
    def scene_is_current(self) -> bool:
        return self._scene_source is not None and self._scene_source.fit_inputs == self.document.fit_inputs

    def show_scene(self, scene: Scene, source: Document | None = None) -> None:
        self.scene, self._scene_source, self.lagging = scene, source, False
        self.scene_changed.emit()
