"""Fisher's view: the classes' shadows on an axis that the user turns."""

import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPushButton

from boundary_classifiers.notes import number

from ...compute.studies.linked import ProjectionStudy, Shadows
from ...document import Document
from .. import theme
from ..panels.widgets import Slider, column, plain_label, row
from ..session import Session
from .base import Studies, StudyView
from .charts import chart, class_mark, line


class ProjectionView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.shadows: Shadows | None = None
        self._chart, self._quotient = chart(left_width=28), plain_label()
        self.turn = Slider()
        self.turn.setAccessibleName("Angle of the axis")
        self.turn.setToolTip("Turn the axis by hand")
        self.turn.show_position(0, 180)
        self.turn.valueChanged.connect(lambda degrees: session.focus(angle=float(degrees)))
        self.snap = QPushButton("Snap to best")
        self.snap.clicked.connect(lambda: session.focus(angle=None))
        layout = column(self._chart, self._quotient, row(self.turn, self.snap), spacing=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def study(self, document: Document) -> ProjectionStudy:
        return ProjectionStudy(document, self.session.document.focus.angle)

    def show_result(self, result: Shadows, study: ProjectionStudy) -> None:
        self.shadows = result
        self._chart.clear()
        for class_id, counts in result.counts.items():
            fill = QColor(theme.class_colour(class_id))
            fill.setAlphaF(0.35)
            style = line(theme.class_colour(class_id), 1.5)
            self._chart.addItem(
                pg.PlotCurveItem(result.edges, counts, stepMode="center", fillLevel=0, brush=fill, **style)
            )
            self._chart.addItem(class_mark(class_id, result.edges[counts.argmax() :][:2].mean(), counts.max()))
        best = "the best" if study.angle is None else f"best {number(result.best_quotient)}"
        self._quotient.setText(f"At {result.angle:.0f}°: quotient {number(result.quotient)}, {best}")
        self.snap.setEnabled(study.angle is not None)
        if not self.turn.isSliderDown():
            self.turn.show_position(round(result.angle % 180), 180)
