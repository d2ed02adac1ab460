"""The menu bar: every command, with its shortcut."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QMessageBox

from ..compute.roles import COMMON, ROLES
from ..compute.sketch import is_shown
from ..document import edits
from ..document.catalogue import is_plugin
from . import theme
from .appearance import SCHEMES, TEXT_SIZES
from .canvas.tools import TOOLS, Tool
from .panels.classifier import toggle_overlay
from .panels.widgets import literal, tip

if TYPE_CHECKING:
    from .export.actions import Exporter
    from .window import Window


class Commands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.actions: dict[str, QAction] = {}
        self.menus: list[QMenu] = []
        window.setMenuBar(bar := QMenuBar())  # which deletes the last, with its menus
        for title, fill in (
            ("&File", self._file_menu),
            ("&Edit", self._edit_menu),
            ("&Data", self._data_menu),
            ("&View", self._view_menu),
            ("&Lessons", self._lessons_menu),
            ("&Help", self._help_menu),
        ):
            self.menus.append(bar.addMenu(title))
            fill(self.menus[-1])
        for number in range(1, 11):
            self._add(
                None,
                f"class-{number}",
                f"Class {number}",
                partial(window.classes.pick_number, number),
                str(number % 10),
            )
        self._add(None, "escape", "Cancel or deselect", window.escape, "Esc")
        window.runner.moved.connect(self._refresh)
        self._session.changed.connect(self._refresh)
        self._session.scene_changed.connect(self._refresh)
        self._refresh()

    def remove(self) -> None:
        for action in self.actions.values():
            self._window.removeAction(action)
        self.deleteLater()

    def _add(
        self, menu: QMenu | None, name: str, text: str, run: Callable[[], object], *keys: str, icon: str = ""
    ) -> QAction:
        action = self.actions[name] = QAction(text, self)
        action.setData(text)  # for the shortcut sheet, as the text may change
        action.setShortcuts([QKeySequence(key) for key in keys])
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(False)

        def trigger() -> None:
            self._window.finish_input()
            run()

        action.triggered.connect(trigger)
        self._window.addAction(action)  # so that its keys work while the menu bar is hidden
        if menu:
            menu.addAction(action)
        return action

    def _file_menu(self, menu: QMenu) -> None:
        files = self._window.files
        self._add(menu, "new", "&New", files.new, "Ctrl+N")
        self._add(menu, "open", "&Open…", files.open, "Ctrl+O")
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "open-test", "Open &Test File…", files.open_test_file)
        self._add(menu, "plugin", "&Load Your Classifier…", lambda: self._window.plugins.choose())
        menu.addSeparator()
        self._add(menu, "save", "&Save", files.save, "Ctrl+S")
        self._add(menu, "save-as", "Save &As…", files.save_as, "Ctrl+Shift+S")
        exports = menu.addMenu("&Export")
        self._add(exports, "export-figure", "Export &Figure…", lambda: self._exporter().export_figure(), "Ctrl+E")
        self._add(exports, "export-timeline", "&Timeline as GIF…", lambda: self._exporter().export_figure(True))
        self._add(exports, "export-points", "&Points…", lambda: self._exporter().export_points())
        self._add(
            exports, "export-predictions", "Points with P&redictions…", lambda: self._exporter().export_points(True)
        )
        menu.addSeparator()
        self._add(menu, "quit", "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _exporter(self) -> "Exporter":
        from .export.actions import Exporter  # late, to keep it out of the start-up time

        return Exporter(self._window)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.files.recent():
            self.recent.addAction(literal(str(path)), partial(self._window.files.open_path, path))
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _edit_menu(self, menu: QMenu) -> None:
        session = self._session
        self._add(menu, "undo", "&Undo", session.undo, "Ctrl+Z", icon="undo")
        self._add(menu, "redo", "&Redo", session.redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        menu.addSeparator()
        self._add(menu, "copy-figure", "&Copy Figure", lambda: self._exporter().copy_figure(), "Ctrl+C")
        self._add(menu, "copy-python", "Copy as P&ython", lambda: self._exporter().copy_python(), "Ctrl+Shift+C")
        self._add(
            menu, "paste", "&Paste Points", lambda: self._window.files.paste(QApplication.clipboard().text()), "Ctrl+V"
        )
        menu.addSeparator()
        self._add(menu, "select-all", "Select &All", self._select_all, "Ctrl+A")
        self._add(menu, "delete", "&Delete Selected Points", session.delete_selection, "Del", "Backspace")
        menu.addSeparator()
        group = QActionGroup(self)
        for name, tool in TOOLS.items():
            action = self._add(menu, name, tool.title, partial(self._window.use_tool, tool), tool.key, icon=tool.icon)
            action.setCheckable(True)
            action.setToolTip(tip(f"{tool.hint} ({tool.key})"))
            group.addAction(action)
        menu.addSeparator()
        self._add(menu, "pointer", "&Keyboard Pointer", self._show_pointer, "K")

    def show_tool(self, tool: Tool) -> None:
        for name, other in TOOLS.items():
            if other is tool:
                self.actions[name].setChecked(True)

    def _show_pointer(self) -> None:
        self._window.canvas.setFocus()
        self._window.canvas.pointer.show()

    def _select_all(self) -> None:
        self.actions["select"].trigger()
        self._session.select(np.arange(len(self._session.document.points)))

    def _data_menu(self, menu: QMenu) -> None:
        session, classes = self._session, self._window.classes
        self._add(
            menu,
            "data-sets",
            "&Data sets",
            self._window.open_data_sets,
            "Ctrl+D",
            icon="data",
        )
        self._add(menu, "columns", "Choose C&olumns…", self._window.files.choose_columns)
        self._add(menu, "clear", "&Clear All Points", self._clear)
        menu.addSeparator()
        self._add(menu, "add-class", "&Add Class", classes.add)
        self._add(menu, "rename-class", "&Rename Active Class…", lambda: classes.rename(session.active_class))
        self._add(menu, "remove-class", "Re&move Active Class", lambda: classes.remove(session.active_class))

    def _clear(self) -> None:
        self._session.edit("Clear points", edits.clear_points)
        self.actions["add"].trigger()

    def _view_menu(self, menu: QMenu) -> None:
        session, canvas, timeline = self._session, self._window.canvas, self._window.timeline
        self._add(
            menu,
            "fit-view",
            "&Fit to Data",
            lambda: session.look(view=edits.fit_view(session.document).view),
            "F",
            icon="fit",
        )
        self._add(menu, "zoom-in", "Zoom &In", lambda: canvas.zoom(1.25), "Ctrl++", "Ctrl+=")
        self._add(menu, "zoom-out", "Zoom &Out", lambda: canvas.zoom(0.8), "Ctrl+-")
        menu.addSeparator()
        for role, key in zip(COMMON, "RBML", strict=True):
            self._add(menu, role, ROLES[role].title, partial(self._toggle, role), key).setCheckable(True)
        menu.addSeparator()
        self._add(menu, "play", "&Play or Pause", timeline.toggle, "Space")
        self._add(menu, "step-back", "Step &Back", lambda: timeline.step(-1), ",")
        self._add(menu, "step-forward", "Step For&ward", lambda: timeline.step(1), ".")
        menu.addSeparator()
        self._add(menu, "present", "Pre&sent", self._window.presenter.toggle, "F5", "Shift+F5", icon="present")
        self._add(menu, "panels", "Panels While Presenting", self._window.swap_panels, "T")
        self._choice(menu.addMenu("T&heme"), "scheme", SCHEMES)
        self._choice(menu.addMenu("&Text Size"), "text_size", TEXT_SIZES)
        self._add(menu, "reset-layout", "Reset &Layout", self._window.reset_layout)

    def _choice(self, menu: QMenu, preference: str, options: Iterable[str]) -> None:
        group, window = QActionGroup(self), self._window

        def choose(option: str) -> None:
            setattr(window.preferences, preference, option)
            QTimer.singleShot(0, window, window.restyle)  # which deletes this menu

        for option in options:
            action = group.addAction(self._add(menu, f"{preference}-{option}", option, partial(choose, option)))
            action.setCheckable(True)
            action.setChecked(getattr(window.preferences, preference) == option)

    def _lessons_menu(self, menu: QMenu) -> None:
        window, runner, preferences = self._window, self._window.runner, self._window.preferences
        first = menu.addSeparator()
        menu.aboutToShow.connect(partial(self._list_lessons, menu, first), Qt.ConnectionType.SingleShotConnection)
        self._add(
            menu,
            "next-scene",
            "&Next Scene",
            lambda: runner.advance() if preferences.step_by_step else runner.turn(1),
            "PgDown",
        )
        self._add(menu, "previous-scene", "&Previous Scene", lambda: runner.turn(-1), "PgUp")
        self._add(menu, "advance", "Re&veal the Next Step\tEnter", runner.advance)
        self._add(menu, "reset-scene", "&Reset the Scene", runner.reset, "Ctrl+R")
        self._add(menu, "leave-lesson", "&Leave the Lesson", self._session.come_back, "Ctrl+W")
        stepping = self._add(
            menu,
            "step-by-step",
            "Page &Down Reveals Step by Step",
            lambda: setattr(preferences, "step_by_step", stepping.isChecked()),
        )
        stepping.setCheckable(True)
        stepping.setChecked(preferences.step_by_step)
        menu.addSeparator()
        self._add(menu, "open-lesson", "&Open a Lesson…", window.files.open)
        self._add(menu, "build-lesson", "&Build a Lesson…", window.open_builder, "Ctrl+L")
        self._add(menu, "edit-lesson", "&Edit a Copy of This Lesson…", self._edit_lesson)

    def _list_lessons(self, menu: QMenu, before: QAction) -> None:
        from ..formats.course import course

        for number, (name, lesson) in enumerate(course().items(), 1):
            title = f"{number}. {literal(lesson.title)}"
            menu.insertAction(before, self._add(None, name, title, partial(self._window.start_lesson, name)))

    def _edit_lesson(self) -> None:
        lesson, draft = self._window.runner.lesson, self._window.draft
        if lesson and (lesson is draft.lesson or draft.adopt(lesson)):
            self._window.open_builder()

    def _help_menu(self, menu: QMenu) -> None:
        self._add(menu, "card", "This &Classifier", self._window.explain_classifier, "F1")
        self._add(menu, "shortcuts", "&Shortcuts", self._window.show_shortcuts, "Ctrl+/", "?")
        self._add(menu, "about", "&About Boundary Lab", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _toggle(self, role: str) -> None:
        toggle_overlay(self._session, role, self.actions[role].isChecked())

    def _about(self) -> None:
        from importlib.metadata import version

        text = (
            f"Boundary Lab {version('boundary-lab')}\n\nSee how classifiers work. Free software under the MIT licence."
        )
        QMessageBox.about(self._window, "About Boundary Lab", text)

    def _refresh(self) -> None:
        session = self._session
        for name, title in (("undo", session.history.undo_title), ("redo", session.history.redo_title)):
            self.actions[name].setEnabled(title is not None or session.in_gesture)
            self.actions[name].setText(f"&{name.capitalize()} {title or ''}".strip())
        self.actions["delete"].setEnabled(bool(len(session.selection)))
        for role in COMMON:
            self.actions[role].setChecked(is_shown(session.document, role))
        self.actions["columns"].setEnabled(self._window.files.table_path is not None)
        self.actions["panels"].setEnabled(self._window.presenter.active)
        for name in ("next-scene", "previous-scene", "advance", "reset-scene", "leave-lesson", "edit-lesson"):
            self.actions[name].setEnabled(session.visiting)
        fitted = session.scene.training is not None
        self.actions["export-predictions"].setEnabled(fitted)
        self.actions["copy-python"].setEnabled(fitted and not is_plugin(session.document.classifier))
        stepped = session.scene.trace is not None
        self.actions["export-timeline"].setEnabled(stepped)
        for name in ("play", "step-back", "step-forward"):
            self.actions[name].setEnabled(stepped and self._window.timeline.offered)
