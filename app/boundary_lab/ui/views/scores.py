"""Two views that are just numbers: the true errors, and the user's line against the model's."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from boundary_classifiers.notes import number

from ...compute.studies.compare import GuessStudy, Score
from ...compute.studies.truth import TrueErrors, TruthStudy
from ...document import Document
from ..panels import report
from ..panels.widgets import column
from ..session import Session
from .base import Studies, StudyView


class _Numbers(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.label = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setLayout(column(self.label))


class TruthView(_Numbers):
    errors: TrueErrors | None = None

    def study(self, document: Document) -> TruthStudy | None:
        return TruthStudy(document) if document.has_truth else None

    def show_result(self, result: TrueErrors, study: TruthStudy) -> None:
        self.errors = result
        rows = [
            report.headline("True error", "of this model, on new points", result.model),
            report.headline("Bayes error", "the least possible", result.bayes),
        ]
        self.label.setText(report.table(rows))


class GuessView(_Numbers):
    scores: tuple[Score, Score] | None = None

    def study(self, document: Document) -> GuessStudy | None:
        line = self.session.document.guess
        return GuessStudy(document, line) if line and len(document.trained_classes) == 2 else None

    def show_result(self, result: tuple[Score, Score], study: GuessStudy) -> None:
        self.scores = result
        rows = [
            ("", "<b>Yours</b>", "<b>Fitted</b>"),
            (report.quiet("Mistakes"), *(str(score.mistakes) for score in result)),
            (
                report.quiet("Margin width"),
                *("–" if score.margin is None else number(score.margin) for score in result),
            ),
        ]
        lines = "".join(
            '<tr><td>{}</td><td align="right">{}</td><td align="right">{}</td></tr>'.format(*r) for r in rows
        )
        note = report.quiet("Only a straight line with no mistakes has a margin.") * any(
            s.margin is None for s in result
        )
        self.label.setText(f'<table width="100%" cellpadding="1">{lines}</table>{note}')
