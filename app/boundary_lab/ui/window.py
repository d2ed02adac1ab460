"""The main window: what lasts as long as it does, and the building of what is seen."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QDialog, QLineEdit, QMainWindow, QWidget

from boundary_classifiers import CATALOGUE
from boundary_classifiers.notes import Remedy

from ..compute.process import WorkerProcess
from ..compute.scene import Scene
from ..document.generators import opening_example
from . import keyboard, presenter, theme
from .appearance import Preferences
from .autosave import Autosave
from .canvas.tools import DRAW_LINE, TOOLS, Tool
from .class_bar import ClassBar
from .faults import Faults
from .file_actions import FileActions
from .fitter import Fitter
from .guard import guarded
from .lessons.draft import Draft
from .lessons.runner import Runner
from .menus import Commands
from .panels.data_sets import DataSets
from .panels.error_line import ErrorLine
from .panels.widgets import ENTER_KEYS, column
from .session import NO_ROWS, Session
from .status_bar import StatusBar
from .toolbar import ToolBar
from .views.base import Studies
from .workbench import Workbench

if TYPE_CHECKING:
    from .plugins import Plugins


@guarded
class Window(QMainWindow):
    def __init__(self, worker: WorkerProcess | None = None, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.preferences = preferences or Preferences()
        self.presenter = presenter.Presenter(self)
        theme.apply_theme(*self._look())
        self.session = session = Session(opening_example())
        self.fitter = Fitter(session, lambda: session.viewport(), worker)
        self.studies = Studies(session)
        self.files = FileActions(session, self)
        self.runner, self.draft = Runner(session), Draft(self.files, self)
        self.autosave = Autosave(session, self.files, self.draft)
        self.dialogs: dict[str, QDialog] = {}
        self.faults = Faults(self)
        self._tabbed_to: QWidget | None = None
        self._centre = column(self.autosave, spacing=0)
        self.setCentralWidget(centre := QWidget())
        centre.setLayout(self._centre)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(self.preferences.geometry):
            self._take_usual_size()
        self._build()

        # Later, because a rebuild deletes the menu or button that asked for it.
        self.presenter.changed.connect(self._rebuild, Qt.ConnectionType.QueuedConnection)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle, Qt.ConnectionType.QueuedConnection)
        for signal in (session.changed, self.files.changed, self.runner.moved):
            signal.connect(self._show_title)
        self.runner.moved.connect(self._enter_scene)
        self.files.lesson_opened.connect(self.runner.start)
        self.autosave.draft_recovered.connect(self.open_builder)
        self._show_title()

    def _look(self) -> tuple[theme.Colours, float]:
        colours, scale = self.preferences.look()
        return colours, max(scale, self.presenter.scale) if self.presenter.active else scale

    def _build(self, tool: Tool = TOOLS["add"]) -> None:
        presenting = self.presenter.active
        self.bench = bench = Workbench(self)
        self.canvas, self.tabs, self.timeline = bench.canvas, bench.tabs, bench.timeline
        self.classifier_panel = bench.classifier_panel
        self.canvas.magnify(theme.scale * (1.2 if presenting else 1))
        self._centre.addWidget(bench, 1)
        self.classes, self.status = ClassBar(self.session), StatusBar(self.session)
        self.data_sets: DataSets | None = None
        self.setStatusBar(self.status)
        self.commands = Commands(self)
        self.menuBar().setVisible(not presenting)
        self._toolbar = None if presenting else ToolBar(self.commands.actions, self.classes)
        if self._toolbar:
            self.addToolBar(self._toolbar)
        else:
            self.status.present(self.classes, ErrorLine(self.session, self.studies), self.presenter.toggle)
        self.canvas.viewport_changed.connect(self.fitter.refresh)
        self.canvas.viewport_changed.connect(self.studies.schedule)
        self.canvas.gesture_ended.connect(self._after_gesture)
        self.canvas.pointed.connect(self.status.show_position)
        self.canvas.banner.remedy_chosen.connect(self._apply_remedy)
        self.fitter.regions_coming.connect(self.canvas.prepare)
        self.fitter.progressed.connect(self.status.show_progress)
        self.status.cancel.clicked.connect(self.fitter.cancel)
        self.use_tool(tool)
        self._show_mode()
        self.canvas.setFocus()

    def _rebuild(self) -> None:
        """Widgets take their colours and sizes as they are made. All that matters is in the session."""
        self.finish_input()
        self.studies.forget_views()
        tool, building = self.canvas.tool, "builder" in self.dialogs and self.dialogs["builder"].isVisible()
        self.commands.remove()
        for old in (self.bench, self._toolbar, self.data_sets, *self.dialogs.values()):
            if old is not None:
                old.hide()
                old.deleteLater()
        self.dialogs = {}
        theme.apply_theme(*self._look())
        self._build(tool)
        if building and not self.presenter.active:
            self.open_builder()

    def restyle(self) -> None:
        """Follow the preferences and the system."""
        if self._look() != (theme.colours, theme.scale):
            self._rebuild()

    def _take_usual_size(self) -> None:
        available = self.screen().availableSize()
        self.resize(min(1280, available.width()), min(800, available.height()))

    def reset_layout(self) -> None:
        self.preferences.left, self.preferences.right = Preferences.left, Preferences.right
        if not self.presenter.active:
            self.showNormal()
            self._take_usual_size()
        self.bench.set_widths()

    def use_tool(self, tool: Tool) -> None:
        self.canvas.use_tool(tool)
        self.commands.show_tool(tool)
        self.status.show_hint("" if self.presenter.active else tool.hint)
        self.session.select(NO_ROWS)

    def finish_input(self) -> None:
        """Before a command: a drag must not outlive its points, and a value being typed must count."""
        self.canvas.interrupt()
        self.runner.arrive()
        if isinstance(self.focusWidget(), QLineEdit):
            self.canvas.setFocus()

    def _after_gesture(self) -> None:
        if self.canvas.tool is DRAW_LINE:
            self.use_tool(TOOLS["add"])

    def _enter_scene(self) -> None:
        scene = self.runner.scene
        self.timeline.pause()
        self.canvas.pointer.hide()
        self.use_tool(TOOLS.get(scene.controls.tool if scene else "", TOOLS["add"]))
        self.canvas.setFocus()
        if self._in_lesson != (scene is not None):
            self._show_mode()

    def _show_mode(self) -> None:
        self._in_lesson = self.session.visiting
        if self.presenter.active:
            hint = presenter.STEPPING_HINT if self.preferences.step_by_step else presenter.LESSON_HINT
            self.status.say(hint if self.session.visiting else presenter.HINT)
        elif self.session.visiting:
            self.status.say("Your own work is set aside until you leave the lesson. Page Down goes to the next scene.")

    def swap_panels(self) -> None:
        self.presenter.swapped = not self.presenter.swapped
        self.bench.arrange()

    def open_data_sets(self) -> None:
        self.data_sets = self.data_sets or DataSets(self.session, self)
        self.data_sets.open_at(self.bench.mapToGlobal(QPoint(self.bench.width(), 0)))

    def _open_dialog(self, name: str, make: Callable[[], QDialog]) -> None:
        if name not in self.dialogs:
            self.dialogs[name] = make()
        self.dialogs[name].show()
        self.dialogs[name].raise_()
        self.dialogs[name].activateWindow()

    def start_lesson(self, name: str) -> None:
        from ..formats.course import course

        self.runner.start(course()[name])

    def explain_classifier(self) -> None:
        from .help import HelpCard

        self._open_dialog("card", lambda: HelpCard(self, self.session, self.start_lesson))

    def show_shortcuts(self) -> None:
        from .help import ShortcutSheet

        self._open_dialog("shortcuts", lambda: ShortcutSheet(self, self.commands.menus))

    @cached_property
    def plugins(self) -> "Plugins":
        from .plugins import Plugins

        plugins = Plugins(self)
        plugins.changed.connect(self._use_new_code)
        return plugins

    def _use_new_code(self, new_controls: bool) -> None:
        for view in self.studies.views:
            view.served = None
        if new_controls:
            self._rebuild()
        for line in (self.fitter.line, self.studies.line):
            line.restart()
        if self.session.scene.training is None:
            self.session.show_scene(Scene())  # its note is about the old code
        self.fitter.retry()
        self.studies.schedule()

    def open_builder(self) -> None:
        from .lessons.builder import Builder

        self._open_dialog("builder", lambda: Builder(self, self.session, self.runner, self.draft))

    def escape(self) -> None:
        """One thing at a time: a slow fit, the pointer, the selection and the probe, then presenting."""
        focus, presenting = self.session.document.focus, self.presenter.active
        probing = (focus.probe or focus.cut) and not (presenting and self.runner.scene)
        if self.status.cancel.isVisible() and self.fitter.line.busy:  # the button outlasts the fit by a moment
            self.fitter.cancel()
        elif self.canvas.pointer.at is not None:
            self.canvas.pointer.hide()
        elif presenting and not (probing or len(self.session.selection)):
            self.presenter.toggle()
        else:
            self.session.select(NO_ROWS)
            self.session.focus(probe=None, cut=None)
            self.canvas.setFocus()

    def _apply_remedy(self, remedy: Remedy) -> None:
        if remedy.settings:
            self.session.apply_remedy(remedy)
        elif self.session.document.classifier in CATALOGUE:
            self.fitter.retry()
        else:
            self.plugins.choose()

    def _show_title(self) -> None:
        name = (
            self.runner.lesson.title if self.runner.lesson else self.files.path.name if self.files.path else "Untitled"
        )
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Boundary Lab")
        self.setWindowModified(self.files.modified and not self.session.visiting)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self._tabbed_to = keyboard.move_focus(self, forwards)
        self.canvas.pointer.show() if self._tabbed_to is self.canvas else self.canvas.pointer.hide()
        return self._tabbed_to is not None

    def event(self, event: QEvent) -> bool:
        # Space presses a control that Tab has reached. After a mere click, it still plays the timeline.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            reached = self._tabbed_to is self.focusWidget() and self._tabbed_to is not self.canvas
            if reached and event.key() == Qt.Key.Key_Space:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Not a shortcut, which would take Enter away from every box that is being typed in.
        if event.key() in ENTER_KEYS and not isinstance(self.focusWidget(), QLineEdit | QAbstractItemView):
            self.commands.actions["advance" if self.runner.scene else "pointer"].trigger()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasText() or any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would make the source delete its copy
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        text = event.mimeData().text()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, so that the program that the drag came from is not kept waiting on a dialog.
        QTimer.singleShot(0, self, lambda: self.files.open_path(paths[0]) if paths else self.files.paste(text))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_input()
        if self.draft.may_discard() and self.files.may_discard():
            if not self.presenter.active:
                self.preferences.geometry = self.saveGeometry()
            self.fitter.close()
            self.studies.forget_views()
            self.studies.line.close()
            self.autosave.stop()
            if "plugins" in vars(self):
                self.plugins.close()
        else:
            event.ignore()
