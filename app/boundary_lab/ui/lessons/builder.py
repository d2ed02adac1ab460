"""The window in which an instructor makes a lesson out of states of the main window."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from ...document.lesson import LONGEST_TEXT, MOST_SCENES, Controls, LessonScene
from .. import theme
from ..panels.prose import unreadable_formulas
from ..panels.widgets import button, column, having, icon_button, plain_label, row, scrolling, tip
from ..session import Session
from .control_menu import ControlMenu
from .draft import BLANK, Draft
from .runner import Runner

FIELDS = {"text": ("Explanation", 5), "task": ("Try", 2), "question": ("Question", 2), "answer": ("Answer", 2)}


class Builder(QDialog):
    def __init__(self, parent: QWidget, session: Session, runner: Runner, draft: Draft) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._session, self._runner, self._draft = session, runner, draft
        self._titles: list[str] = []
        line = self.fontMetrics().height()
        self.name = having(QLineEdit(maxLength=100), accessibleName="The lesson's title")
        self.name.textEdited.connect(lambda title: draft.change(replace(draft.lesson, title=title), "lesson"))
        self.scenes = having(QListWidget(), accessibleName="Scenes")
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.setFixedHeight(8 * line)
        self.scenes.currentRowChanged.connect(self._show_scene)
        self.add = button("Add what the window shows", self._add)
        self.up, self.down = (
            icon_button("chevron-up", "Move the scene up"),
            icon_button("chevron-down", "Move the scene down"),
        )
        self.remove, self.undo = (
            icon_button("close", "Remove the scene"),
            icon_button("undo", "Undo a change to the lesson"),
        )
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        self.remove.clicked.connect(lambda: self._splice(self._row, 1))
        self.undo.clicked.connect(draft.undo)

        self._editor = self._make_editor()
        self.file = QPushButton("File")
        self.file.setMenu(menu := QMenu(self.file))
        menu.addAction("New", lambda: draft.adopt(BLANK))
        menu.addAction("Open…", draft.open)
        menu.addAction("Save As…", lambda: draft.save(choosing=True))
        self.save = button("Save", draft.save)
        QShortcut(QKeySequence.StandardKey.Save, self).activated.connect(self.save.click)
        self.preview = button("Try it", lambda: runner.start(draft.lesson, self._row))
        self.preview.setToolTip("Show this scene as a student will see it")
        page = QWidget()
        page.setLayout(
            column(
                row(plain_label("Lesson"), self.name, spacing=8),
                self.scenes,
                row(self.add, None, self.up, self.down, self.remove, self.undo),
                self._editor,
                None,
                margin=10,
                spacing=6,
            )
        )
        footer = row(self.file, self.save, None, self.preview, button("Close", self.close), margin=10)
        self.setLayout(column(scrolling(page), footer, spacing=0))
        for made in self.findChildren(QPushButton):
            made.setAutoDefault(False)  # or Enter in a title would press one
        self.resize(30 * line, min(42 * line, parent.height() - 50))
        self.move(parent.geometry().right() - self.width(), parent.geometry().top() + 40)
        draft.changed.connect(self._refresh)
        self._refresh()

    def _make_editor(self) -> QWidget:
        form = QFormLayout()
        self.title = having(QLineEdit(maxLength=100), accessibleName="The scene's title")
        self.title.textEdited.connect(lambda title: self._change("title", title=title))
        form.addRow("Scene", self.title)
        self.words: dict[str, QPlainTextEdit] = {}
        for name, (label, lines) in FIELDS.items():
            box = self.words[name] = having(QPlainTextEdit(tabChangesFocus=True), accessibleName=label)
            box.setFixedHeight(lines * self.fontMetrics().height() + 14)
            box.textChanged.connect(partial(self._typed, name))
            form.addRow(label, box)
        self.words["text"].setPlaceholderText(
            r"Mathematics goes between dollars, as in $w^T x$ or $$\frac{a}{b}$$. **Bold** goes between stars."
        )
        self.controls = QPushButton("Controls")
        self.controls.setToolTip("Choose the controls that this scene offers")
        self.controls.setMenu(ControlMenu(self.controls, lambda: self._scene, lambda made: self._change(controls=made)))
        self.state = QPushButton("Points and settings")
        self.state.setToolTip(tip("Put this scene's state in the main window, or take a new one from there."))
        self.state.setMenu(menu := QMenu(self.state))
        session = self._session
        menu.addAction("Put Them in the Window", lambda: session.edit("Load a scene", lambda _: self._scene.document))
        menu.addAction("Take Them from the Window", lambda: self._change(document=session.document))
        menu.addSeparator()
        menu.addAction("Use the Window for “Show me”", lambda: self._change(outcome=session.document))
        self._no_outcome = menu.addAction("Remove “Show me”", lambda: self._change(outcome=None))
        self.problem = plain_label()
        self.problem.setStyleSheet(f"color: {theme.colours.alert}")
        form.addRow(self.problem)
        form.addRow("", row(self.controls, self.state, None))
        form.setContentsMargins(0, 0, 0, 0)
        editor = QWidget()
        editor.setLayout(form)
        return editor

    @property
    def _row(self) -> int:
        return self.scenes.currentRow()

    @property
    def _scene(self) -> LessonScene:
        return self._draft.lesson.scenes[self._row]

    def _splice(self, start: int, count: int, *new: LessonScene, typing_in: object = None) -> None:
        old = self._draft.lesson.scenes
        self._draft.change(replace(self._draft.lesson, scenes=(*old[:start], *new, *old[start + count :])), typing_in)

    def _change(self, box: str = "", **changes: Any) -> None:
        self._splice(self._row, 1, replace(self._scene, **changes), typing_in=(self._row, box) if box else None)

    def _typed(self, name: str) -> None:
        text = self.words[name].toPlainText()
        if self._row >= 0 and text != getattr(self._scene, name):
            if len(text) > LONGEST_TEXT:
                self._session.refused.emit(f"Each part of a scene can hold {LONGEST_TEXT:,} characters.")
                self._show_scene()
            else:
                self._change(name, **{name: text})

    def _add(self) -> None:
        """At first it offers the settings that have been changed."""
        document, place = self._session.document, self._row + 1
        focus = document.focus
        changed = [
            *document.settings.get(document.classifier, {}),
            *(n for n in ("priors", "costs") if document.values.get(n)),
        ]
        controls = Controls(settings=tuple(changed), panel=focus.tab != "model" or bool(self._session.scene.views))
        self._splice(place, 0, LessonScene(document.entry.title, document, controls=controls))
        self.scenes.setCurrentRow(place)
        self.title.setFocus()
        self.title.selectAll()

    def _move(self, by: int) -> None:
        here, first = self._row, min(self._row, self._row + by)
        self._splice(first, 2, *self._draft.lesson.scenes[first : first + 2][::-1])
        self.scenes.setCurrentRow(here + by)

    def _refresh(self) -> None:
        draft, lesson = self._draft, self._draft.lesson
        name = draft.path.name.replace("[*]", "[*][*]") if draft.path else "New lesson"
        self.setWindowTitle(f"{name}[*] – Lesson builder")
        self.setWindowModified(draft.modified)
        if self.name.text() != lesson.title:
            self.name.setText(lesson.title)
        titles = [f"{number}. {scene.title}" for number, scene in enumerate(lesson.scenes, 1)]
        if titles != self._titles:
            here, self._titles = self._row, titles
            self.scenes.blockSignals(True)
            self.scenes.clear()
            self.scenes.addItems(titles)
            self.scenes.setCurrentRow(min(max(here, 0), len(titles) - 1))
            self.scenes.blockSignals(False)
        self.add.setEnabled(len(titles) < MOST_SCENES)
        self.undo.setEnabled(bool(draft.earlier))
        self._show_scene()

    def _show_scene(self) -> None:
        for part in (self._editor, self.remove, self.save, self.preview):
            part.setEnabled(self._row >= 0)
        self.up.setEnabled(self._row > 0)
        self.down.setEnabled(0 <= self._row < self.scenes.count() - 1)
        scene = self._scene if self._row >= 0 else LessonScene("", self._session.document)
        broken = [latex for name in FIELDS for latex in unreadable_formulas(getattr(scene, name))]
        self.problem.setVisible(bool(broken))
        self.problem.setText(f"This cannot be typeset, and will show as typed: {broken[0][:60]}" if broken else "")
        self._no_outcome.setEnabled(scene.outcome is not None)
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
        for name, box in self.words.items():
            if box.toPlainText() != getattr(scene, name):
                box.blockSignals(True)
                box.setPlainText(getattr(scene, name))
                box.blockSignals(False)
