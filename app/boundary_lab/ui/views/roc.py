"""The ROC curve."""

import pyqtgraph as pg

from ...compute.studies.tune import Roc, RocStudy
from ...document import Document
from .. import theme
from ..panels.widgets import column, plain_label
from ..session import Session
from .base import Studies, StudyView
from .charts import chart, line


class RocView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.roc: Roc | None = None
        plot, self._caption = chart("False positive rate", 48), plain_label()
        plot.setLabel("left", "True positive rate")
        plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.05)
        self._curve = pg.PlotCurveItem(**line(theme.colours.positive))
        self._now = pg.ScatterPlotItem(size=11, brush=theme.colours.alert, pen=theme.colours.paper)
        for item in (
            pg.PlotCurveItem([0, 1], [0, 1], **line(theme.colours.rule, 1, dashed=True)),
            self._curve,
            self._now,
        ):
            plot.addItem(item)
        layout = column(plot, self._caption, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def study(self, document: Document) -> RocStudy | None:
        present, active = document.trained_classes, self.session.active_class
        return RocStudy(document, active if active in present else present[-1]) if len(present) > 1 else None

    def show_result(self, result: Roc, study: RocStudy) -> None:
        self.roc, every = result, 1 + len(result.false_rates) // 2000  # finer than any screen
        self._curve.setData([*result.false_rates[::every], 1], [*result.true_rates[::every], 1])
        self._now.setData([result.now[0]], [result.now[1]])
        self._caption.setText(
            f"Finding {study.document.names[study.positive]}, the active class, among the "
            f"{'test' if result.on_tests else 'training'} points. Area {result.area:.3f}. The red dot is the current "
            f"rule: it finds {result.now[1]:.0%}, with {result.now[0]:.0%} false alarms."
        )
