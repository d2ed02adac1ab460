"""The right-hand tabs. Each but the first is imported and built when first opened."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from ..canvas.tools import DRAW_LINE
from .model import ModelPanel
from .widgets import column, having, scrolling

if TYPE_CHECKING:
    from ..window import Window
    from .compare import ComparePanel
    from .evaluate import EvaluatePanel
    from .points import PointsPanel

TABS = ("model", "evaluate", "compare", "points")


class Tabs(QTabWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__(usesScrollButtons=False)
        self._window, self._session = window, window.session
        self._pages = {name: QWidget() for name in TABS}
        for name, page in self._pages.items():
            self.addTab(page, name.capitalize())
        self.currentChanged.connect(lambda index: self._session.focus(tab=TABS[index]))
        self._session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        name = self._session.document.focus.tab if self._session.document.focus.tab in TABS else TABS[0]
        if self._pages[name].layout() is None:
            panel = getattr(self, name)
            self._pages[name].setLayout(
                column(panel if name == "points" else having(scrolling(panel), accessibleName=name.capitalize()))
            )
        self.setCurrentIndex(TABS.index(name))

    @cached_property
    def model(self) -> ModelPanel:
        return ModelPanel(self._session, self._window.studies)

    @cached_property
    def evaluate(self) -> "EvaluatePanel":
        from .evaluate import EvaluatePanel

        return EvaluatePanel(self._session, self._window.studies, self._window.files.open_test_file)

    @cached_property
    def compare(self) -> "ComparePanel":
        from .compare import ComparePanel

        return ComparePanel(self._session, self._window.studies, lambda: self._window.use_tool(DRAW_LINE))

    @cached_property
    def points(self) -> "PointsPanel":
        from .points import PointsPanel

        return PointsPanel(self._session)
