"""The errors in one line, for when the tabs that give them are out of sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from boundary_classifiers.notes import number

from ...compute.sketch import is_shown
from ...compute.studies.truth import TrueErrors, TruthStudy
from ...document import Document
from ..session import Session
from ..views.base import Studies, StudyView
from . import report
from .widgets import column


def asks_for_truth(document: Document) -> bool:
    looking = (document.focus.tab, document.focus.section) == ("evaluate", "truth")
    return looking and document.has_truth


class ErrorLine(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.label = QLabel(textFormat=Qt.TextFormat.RichText)
        self.label.setContentsMargins(10, 2, 4, 3)
        self.setLayout(column(self.label))
        self._truth: TrueErrors | None = None
        session.scene_changed.connect(self._refresh)
        self._refresh()

    def study(self, document: Document) -> TruthStudy | None:
        return TruthStudy(document) if asks_for_truth(self.session.document) else None

    def show_result(self, result: TrueErrors, study: TruthStudy) -> None:
        self._truth = result
        self._refresh()

    def _refresh(self) -> None:
        document, scene = self.session.document, self.session.scene
        errors = {
            name: result.error for name, result in (("Training", scene.training), ("Test", scene.testing)) if result
        }
        truth = self._truth if errors and asks_for_truth(document) else None
        errors |= {"True": truth.model} if truth else {}
        if not any(is_shown(document, role) for role in ("boundary", "regions")):
            errors = {}  # they would be those of a model that is not in the picture
        errors |= {"Bayes": truth.bayes} if truth else {}
        noun = " error" * (len(errors) < 3)
        parts = [f"{report.quiet(name + noun)} <b>{error:.1%}</b>" for name, error in errors.items()]
        if errors and scene.training and document.values.get("costs"):
            parts.append(f"{report.quiet('Cost')} <b>{number(scene.training.cost, 2)}</b>")
        self.label.setText("&nbsp;&nbsp; ".join([report.quiet("Errors:")] * (not noun) + parts) or "&nbsp;")
