"""The Evaluate panel: one of four ways to judge the model."""

from collections.abc import Callable

from ..session import Session
from ..views.base import Framed, Studies
from ..views.roc import RocView
from .errors import ErrorsPanel
from .truth import TruthPanel
from .tuning import TuningPanel
from .widgets import ComboBox, Panel, column, plain_label

SECTIONS = {"errors": "Test and cross-validate", "tune": "Tune a setting", "roc": "ROC curve", "truth": "Known truth"}


class EvaluatePanel(Panel):
    def __init__(self, session: Session, studies: Studies, open_test_file: Callable[[], None]) -> None:
        super().__init__(session)
        self.chooser = ComboBox()
        self.chooser.setAccessibleName("What to evaluate")
        self.chooser.addItems(list(SECTIONS.values()))
        self.chooser.activated.connect(lambda index: session.focus(section=list(SECTIONS)[index]))
        self.errors = ErrorsPanel(session, open_test_file)
        self.tuning, self.truth = TuningPanel(session, studies), TruthPanel(session, studies)
        self.roc = RocView(session, studies)
        self._roc = Framed("ROC curve", self.roc, 23 * self.fontMetrics().height())
        self._no_roc = plain_label("A ROC curve needs points of two classes.", "quiet")
        for part in (self.errors, self.tuning, self.truth, self._roc):
            part.hide()
        self.setLayout(
            column(self.chooser, self.errors, self.tuning, self._roc, self._no_roc, self.truth, None, margin=10)
        )

    def refresh(self) -> None:
        document = self.session.document
        section = document.focus.section if document.focus.section in SECTIONS else "errors"
        self.chooser.setVisible(not self.session.brief)
        self.chooser.setCurrentIndex(list(SECTIONS).index(section))
        for name, part in (("errors", self.errors), ("tune", self.tuning), ("truth", self.truth)):
            part.setVisible(name == section)
        has_roc = section == "roc" and len(document.trained_classes) > 1
        self._roc.offer(has_roc)
        self._no_roc.setVisible(section == "roc" and not has_roc)
