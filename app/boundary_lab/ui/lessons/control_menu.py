"""The menu in which a lesson's author ticks the controls that a scene offers."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtWidgets import QMenu, QWidget

from boundary_classifiers import CATALOGUE
from boundary_classifiers.parameters import declared

from ...compute.roles import ROLES
from ...document import generators
from ...document.lesson import Controls, LessonScene
from ..canvas.tools import TOOLS
from ..panels.widgets import literal
from .controls import BUTTONS

# The marks that a switch can bring or take away. The user places the others.
SWITCHES = [
    role
    for role in list(ROLES)[: list(ROLES).index("true")]
    if not ROLES[role].switch and role not in ("activation", "pinned")
]


class ControlMenu(QMenu):
    def __init__(self, parent: QWidget, scene: Callable[[], LessonScene], change: Callable[[Controls], None]) -> None:
        super().__init__(parent)
        self._scene, self._change = scene, change
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        for old in self.findChildren(QMenu):
            old.deleteLater()
        self.clear()
        document, controls = self._scene().document, self._scene().controls
        offered = [CATALOGUE[name] for name in (document.classifier, *controls.classifiers) if name in CATALOGUE]
        settings = {name: p.label for entry in offered for name, p in declared(entry.classifier).items()}
        self._list("Settings", "settings", settings)
        self._list(
            "Classifiers to Choose Among", "classifiers", {name: entry.title for name, entry in CATALOGUE.items()}
        )
        self._list("Overlays to Switch", "overlays", {role: ROLES[role].switch_label for role in SWITCHES})
        if document.recipe:
            self._list("Data Generator", "data", {name: p.label for name, p in generators.PARAMETERS.items()})
        self._list("Buttons", "buttons", BUTTONS)
        tools = self.addMenu("Tool in Hand")
        for name, tool in TOOLS.items():
            self._tick(tools, tool.title, controls.tool == name, replace(controls, tool=name))
        self._tick(self, "The Right-Hand Tab", controls.panel, replace(controls, panel=not controls.panel))
        self._tick(self, "The Timeline", controls.timeline, replace(controls, timeline=not controls.timeline))

    def _list(self, title: str, field: str, options: Mapping[str, str]) -> None:
        menu, controls = self.addMenu(title), self._scene().controls
        chosen = getattr(controls, field)
        for name, label in options.items():
            toggled = tuple(other for other in chosen if other != name) if name in chosen else (*chosen, name)
            self._tick(menu, label, name in chosen, replace(controls, **{field: toggled}))  # type: ignore[arg-type]

    def _tick(self, menu: QMenu, title: str, ticked: bool, result: Controls) -> None:
        action = menu.addAction(literal(title))
        action.setCheckable(True)
        action.setChecked(ticked)
        action.triggered.connect(lambda: self._change(result))
