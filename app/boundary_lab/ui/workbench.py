"""The canvas and the panels around it, and which of them are showing."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from .canvas.tools import DRAW_LINE
from .canvas.widget import Canvas
from .guard import guarded
from .panels.classifier import ClassifierPanel
from .panels.error_line import asks_for_truth
from .panels.tabs import Tabs
from .panels.timeline import Timeline
from .panels.widgets import column, having, scrolling

if TYPE_CHECKING:
    from .lessons.panel import LessonPanel
    from .window import Window

SIDE, WORDS = 18, 22  # the least widths of a panel and of a lesson's column, in lines of text


@guarded
class Workbench(QSplitter):
    def __init__(self, window: "Window") -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=1)
        self._window, session = window, window.session
        self.canvas, self.timeline, self.tabs = Canvas(session), Timeline(session), Tabs(window)
        self.classifier_panel = ClassifierPanel(session, window.explain_classifier)
        self.lesson_panel: LessonPanel | None = None
        self._settings = having(scrolling(self.classifier_panel), accessibleName="Classifier and settings")
        self._left, self._inner, right = QWidget(), QSplitter(Qt.Orientation.Horizontal, handleWidth=1), QWidget()
        self._left.setLayout(column(self._settings))
        right.setLayout(column(self._inner, self.timeline, spacing=0))
        self._split(self, [self._left, right], stretching=1)
        self._split(self._inner, [self.canvas, self.tabs], stretching=0)
        self._line = self.fontMetrics().height()
        self._arranged: object = None
        session.changed.connect(self.arrange)
        window.runner.moved.connect(self.arrange)
        self.arrange()

    def _split(self, splitter: QSplitter, parts: list[QWidget], stretching: int) -> None:
        for index, part in enumerate(parts):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, index == stretching)
        splitter.setCollapsible(stretching, False)
        splitter.splitterMoved.connect(self._remember_widths)

    @property
    def _ordinary(self) -> bool:
        return self._window.runner.scene is None and not self._window.presenter.active

    def arrange(self) -> None:
        window, focus = self._window, self._window.session.document.focus
        scene, presenter = window.runner.scene, window.presenter
        if scene and self.lesson_panel is None:
            from .lessons.panel import LessonPanel

            self.lesson_panel = LessonPanel(
                window.session,
                window.studies,
                window.runner,
                lambda: window.use_tool(DRAW_LINE),
                window.explain_classifier,
            )
            self.lesson_panel.everything.toggled.connect(self.arrange)
            self._left.layout().addWidget(self.lesson_panel)  # type: ignore[union-attr]
        if scene and self.lesson_panel:
            left, every_tab = not presenter.swapped, self.lesson_panel.everything.isChecked()
        else:
            left = every_tab = not presenter.active or presenter.swapped
        # The probe and the cut would mean little without the tab that reads them.
        probing = focus.probe is not None or focus.cut is not None
        # The true errors are only two numbers, which the lesson's column has room for.
        wanted = scene is not None and scene.controls.panel and not asks_for_truth(window.session.document)
        right = every_tab or wanted or probing
        self.timeline.offer(every_tab or scene is None or scene.controls.timeline)
        if (state := (scene is not None, left, right, every_tab, focus.tab, focus.probe is None)) == self._arranged:
            return
        self._arranged = state
        if window.session.brief != (brief := scene is not None and not every_tab):
            window.session.brief = brief
            window.session.scene_changed.emit()
        self._settings.setVisible(scene is None)
        if self.lesson_panel:
            self.lesson_panel.setVisible(scene is not None)
        self._left.setMinimumWidth((WORDS if scene else SIDE) * self._line)
        self._left.setVisible(left)
        self.tabs.setMinimumWidth((SIDE if focus.probe else SIDE - 2 * window.session.brief) * self._line)
        self.tabs.setVisible(right)
        self.tabs.tabBar().setVisible(every_tab)
        if self.lesson_panel:  # the Model tab says the same, and so does the presenter's bar
            self.lesson_panel.errors.setVisible(not (presenter.active or (right and focus.tab == "model")))
        self.set_widths()

    def set_widths(self) -> None:
        preferences, left, right = self._window.preferences, float(SIDE), SIDE - 2.0 * self._window.session.brief
        if self._ordinary:
            left, right = preferences.left, preferences.right
        elif self._window.runner.scene:
            spare = self.width() / self._line - WORDS - SIDE * self.tabs.isVisibleTo(self)
            left = WORDS + min(max(spare - 42, 0), 7)  # as wide as the canvas can afford
        left, right = (round(lines * self._line) if 0 <= lines <= 200 else 0 for lines in (left, right))
        self.setSizes([left, max(self.width() - left - 1, 1)])
        self._inner.setSizes([max(self.width() - left * self._left.isVisibleTo(self) - right - 2, 1), right])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.set_widths()

    def _remember_widths(self) -> None:
        if self._ordinary:
            preferences = self._window.preferences
            preferences.left, preferences.right = self.sizes()[0] / self._line, self._inner.sizes()[1] / self._line
