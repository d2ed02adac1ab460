"""The few controls that a scene asks for."""

from collections.abc import Callable
from dataclasses import asdict

from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from boundary_classifiers import CATALOGUE
from boundary_classifiers.parameters import Costs, Priors

from ...compute.roles import ROLES
from ...compute.sketch import is_shown
from ...document import Recipe, edits, generators, truth
from ...document.lesson import Controls
from ..panels.classifier import ClassifierChooser, SettingsForms, overlay_switch
from ..panels.data_sets import regenerate
from ..panels.decisions import DecisionsPanel
from ..panels.form import Form
from ..panels.widgets import Flow, Panel, button, column, literal
from ..session import Session

BUTTONS = {"sample": "Draw a fresh sample", "pin": "Pin this boundary", "line": "Draw your own line"}


class SceneControls(Panel):
    def __init__(self, session: Session, controls: Controls, draw_line: Callable[[], None]) -> None:
        super().__init__(session)
        parts: list[QWidget] = []
        offered = [name for name in controls.classifiers if name in CATALOGUE]
        self.choices = {name: QRadioButton(literal(CATALOGUE[name].title)) for name in offered if len(offered) <= 4}
        for name, choice in self.choices.items():
            choice.clicked.connect(
                lambda _, name=name: session.edit("Choose classifier", edits.choose_classifier, name)
            )
        self.chooser = ClassifierChooser(session, offered) if len(offered) > 4 else None
        parts += [self.chooser or Flow(*self.choices.values())] * bool(offered)

        self.settings = SettingsForms(session, controls.settings)
        parts += [self.settings] * bool(set(controls.settings) - {"priors", "costs"})
        kinds = tuple(kind for name, kind in (("priors", Priors), ("costs", Costs)) if name in controls.settings)
        self.decisions = DecisionsPanel(session, kinds) if kinds else None
        parts += [self.decisions] if self.decisions else []

        wanted = {name: parameter for name, parameter in generators.PARAMETERS.items() if name in controls.data}
        self.data = Form(session, wanted, asdict(session.document.recipe or Recipe()), regenerate, fold=False)
        parts += [self.data] * bool(wanted)

        self.switches: dict[str, QCheckBox] = {
            role: overlay_switch(session, role)
            for role in controls.overlays
            if role in ROLES and not ROLES[role].switch
        }
        actions: dict[str, Callable[[], object]] = {
            "sample": lambda: session.edit("Draw a sample", truth.fresh_sample),
            "pin": lambda: session.edit("Pin the boundary", edits.pin),
            "line": draw_line,
        }
        self.buttons = {name: button(BUTTONS[name], actions[name]) for name in controls.buttons if name in BUTTONS}
        parts += [Flow(*self.switches.values(), *self.buttons.values())] * bool(self.switches or self.buttons)
        self.setLayout(column(*parts, spacing=5))

    def refresh(self) -> None:
        document = self.session.document
        for name, choice in self.choices.items():
            choice.setAutoExclusive(document.classifier in self.choices)  # or the last could not be cleared
            choice.setChecked(name == document.classifier)
        if self.chooser:
            self.chooser.refresh()
        self.settings.refresh()
        self.data.setEnabled(document.recipe is not None)
        self.data.show_values(asdict(document.recipe or Recipe()))
        for role, switch in self.switches.items():
            switch.setChecked(is_shown(document, role))
        classes = len(document.trained_classes)
        usable = {"sample": document.has_truth, "pin": classes > 1, "line": classes == 2}
        for name, made in self.buttons.items():
            made.setEnabled(usable[name])
