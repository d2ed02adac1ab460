"""The left panel: which classifier, its settings, and what to show."""

from collections.abc import Callable, Collection
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from boundary_classifiers import CATALOGUE
from boundary_classifiers.catalogue import Entry
from boundary_classifiers.parameters import Costs, Priors

from ...compute.roles import ROLES
from ...compute.sketch import is_shown
from ...document import edits
from ..session import Session
from .decisions import DecisionsPanel
from .form import Form
from .widgets import ComboBox, Fold, Panel, column, having, icon_button, plain_label, row, tip

_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1  # where Qt's standard items keep their flags


class ClassifierChooser(ComboBox):
    """The catalogue by family, or just some of it."""

    def __init__(self, session: Session, only: Collection[str] | None = None) -> None:
        super().__init__()
        self._session, self._only = session, only
        self._listed: dict[str, Entry] = {}
        self.setAccessibleName("Classifier")
        self.activated.connect(lambda: session.edit("Choose classifier", edits.choose_classifier, self.currentData()))

    def refresh(self) -> None:
        document = self._session.document
        if (offered := CATALOGUE | {document.classifier: document.entry}) != self._listed:
            self._listed, family = offered, ""
            self.clear()
            for classifier, entry in offered.items():
                if self._only is None and entry.family != family:
                    self.addItem((family := entry.family).upper())
                    self.setItemData(self.count() - 1, 0, _FLAGS_ROLE)
                if self._only is None or classifier in self._only:
                    self.addItem(entry.title, classifier)
                    self.setItemData(self.count() - 1, tip(entry.summary), Qt.ItemDataRole.ToolTipRole)
        self.setCurrentIndex(self.findData(document.classifier))


class SettingsForms(QWidget):
    """The chosen classifier's own settings, or just some of them."""

    def __init__(self, session: Session, only: Collection[str] | None = None) -> None:
        super().__init__()
        self._session, self._only = session, only
        self.forms: dict[str, Form] = {}
        self._layout = column()
        self.setLayout(self._layout)

    def refresh(self) -> None:
        document, only = self._session.document, self._only
        own = {
            name: parameter
            for name, parameter in document.parameters.items()
            if not isinstance(parameter, Priors | Costs) and (only is None or name in only)
        }
        if document.classifier not in self.forms:
            # In a scene, a setting resets to the value that it came with.
            defaults = document.entry.classifier().get_params() if only is None else document.values
            self.forms[document.classifier] = Form(self._session, own, defaults, edits.change_settings, only is None)
            self._layout.addWidget(self.forms[document.classifier])
        for classifier, form in self.forms.items():
            form.setVisible(classifier == document.classifier)
        self.forms[document.classifier].show_values(document.values, self._session.scene.chosen, document.length)


class ClassifierPanel(Panel):
    def __init__(self, session: Session, explain: Callable[[], None], margin: int = 10) -> None:
        super().__init__(session)
        self.chooser = ClassifierChooser(session)
        self.help = having(icon_button("help", "About this classifier (F1)"), objectName="reset")
        self.help.clicked.connect(explain)
        self._summary = plain_label(style="quiet")
        self.settings = SettingsForms(session)
        self.decisions = DecisionsPanel(session)
        self.decisions_fold = Fold("Priors and costs", self.decisions)
        self.switches: dict[str, QCheckBox] = {}
        self._switches = column(spacing=3)
        overlays = QWidget()
        overlays.setLayout(self._switches)
        self.show_fold = Fold("Show", overlays)
        self.show_fold.button.setChecked(True)
        heading = row(plain_label("Classifier", "heading"), None, self.help)
        folds = column(self.settings, self.decisions_fold, self.show_fold, spacing=4)
        self.setLayout(column(column(heading, self.chooser, spacing=4), self._summary, folds, None, margin=margin))

    def refresh(self) -> None:
        document = self.session.document
        self.chooser.refresh()
        self._summary.setText(document.entry.summary)
        self.settings.refresh()
        in_use = document.has_probabilities and (document.priors is not None or document.costs is not None)
        self.decisions_fold.button.setText("Priors and costs (in use)" if in_use else "Priors and costs")
        self._refresh_switches(self.session.scene.switches)

    def _refresh_switches(self, offered: tuple[str, ...]) -> None:
        for role in offered:
            if role not in self.switches:
                self.switches[role] = overlay_switch(self.session, role)
                order = [other for other in ROLES if other in self.switches]
                self._switches.insertWidget(order.index(role), self.switches[role])
        for role, check in self.switches.items():
            check.setVisible(role in offered)
            check.setChecked(is_shown(self.session.document, role))
        self.show_fold.setVisible(bool(offered))


def overlay_switch(session: Session, role: str, title: str = "") -> QCheckBox:
    check = having(QCheckBox(title or ROLES[role].switch_label), toolTip=tip(ROLES[role].help))
    check.clicked.connect(lambda on: toggle_overlay(session, role, on))
    return check


def toggle_overlay(session: Session, role: str, shown: bool) -> None:
    overlays = {**session.document.overlays, role: shown}
    if shown == ROLES[role].shown:
        del overlays[role]
    session.edit(f"{'Show' if shown else 'Hide'} overlay", replace, overlays=overlays)
