"""Errors along one setting, or as a map over two. A click loads those values."""

from itertools import product

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QPushButton

from boundary_classifiers.notes import number

from ...compute.studies.tune import Trial, TuneStudy, tunable
from ...document import Document, edits
from .. import theme
from ..guard import guarded
from ..panels.widgets import column
from ..session import Session
from .base import Studies, StudyView
from .charts import chart, line


def tuned_names(document: Document) -> tuple[str, ...] | None:
    options = tunable(document)
    return document.focus.tuned if document.focus.tuned in options else next(iter(options), None)


@guarded
class TuneView(StudyView):
    """Both axes count the candidates, so linear and logarithmic settings are drawn alike."""

    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.trials: dict[tuple[float, ...], Trial] = {}
        self._study: TuneStudy | None = None
        self._fresh: set[tuple[float, ...]] = set()  # the trials of the current study; the rest await their turn
        self.chart = chart(left_width=48)
        self.chart.viewport().installEventFilter(self)
        self.chart.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._key = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.use_best = QPushButton("Use the best")
        self.use_best.clicked.connect(lambda: self._load(self.best().values))
        self.use_best.setEnabled(False)
        layout = column(self.chart, self._key, self.use_best, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        session.scene_changed.connect(self._follow)

    def _follow(self) -> None:
        if self.isVisible() and not self.session.in_gesture:
            self._draw()

    def study(self, document: Document) -> TuneStudy | None:
        names = tuned_names(self.session.document)
        return TuneStudy.of(document, names) if names and len(document.training_rows) > 1 else None

    def best(self) -> Trial:
        """Of those that cross-validate equally well, the one that fits the training points least closely."""
        return min(
            (self.trials[key] for key in sorted(self._fresh)), key=lambda t: (t.validated_error, -t.training_error)
        )

    def show_result(self, result: Trial, study: TuneStudy) -> None:
        old = self._study
        if study is not old:
            self._study, self._fresh = study, set()
            if old is None or (old.axes, old.document.classifier) != (study.axes, study.document.classifier):
                self.trials = {}
        self.trials[result.values] = result
        self._fresh.add(result.values)
        self._draw()

    def _load(self, values: tuple[float, ...]) -> None:
        if self._study is not None and self._study.document.classifier == self.session.document.classifier:
            settings = {name: value for (name, _), value in zip(self._study.axes, values, strict=True)}
            self.session.edit("Change settings", edits.change_settings, settings)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress and self._study:
            place = self.chart.getViewBox().mapSceneToView(QPointF(event.position()))
            axes = zip(self._study.axes, (place.x(), place.y()), strict=False)
            self._load(tuple(values[min(max(round(at), 0), len(values) - 1)] for (_, values), at in axes))
        return False

    def _current(self, name: str, values: tuple[float, ...]) -> float | None:
        """Where the setting now stands along its axis."""
        value = self.session.scene.chosen.get(name, self.session.document.values.get(name))
        return float(np.interp(value, values, range(len(values)))) if isinstance(value, int | float) else None

    def _draw(self) -> None:
        if (study := self._study) is None:
            return
        plot, best, parameters = self.chart, self.best(), study.document.parameters
        plot.clear()
        names = [parameters[name].symbol or parameters[name].label for name, _ in study.axes]
        plot.getAxis("left").setTicks(None)
        plot.setLabel("left", "Error, %")
        for side, name, (_, values) in zip(("bottom", "left"), names, study.axes, strict=False):
            every = max(1, (len(values) - 1) // (4 if self.width() > 400 or side == "left" else 2))
            plot.getAxis(side).setTicks([[(i, number(value, 2)) for i, value in list(enumerate(values))[::every]]])
            plot.setLabel(side, name)
        now = [self._current(name, values) for name, values in study.axes]
        key = self._draw_curves(study, now[0]) if len(study.axes) == 1 else self._draw_map(study, best, now)
        where = ", ".join(f"{name} = {number(value)}" for name, value in zip(names, best.values, strict=True))
        self._key.setText(f"{key}<br>Best: {best.validated_error:.1%} at {where}. Click the chart to try a value.")
        self.use_best.setEnabled(True)

    def _draw_curves(self, study: TuneStudy, now: float | None) -> str:
        values = study.axes[0][1]
        known = [(i, self.trials[value,]) for i, value in enumerate(values) if (value,) in self.trials]
        at, training, validated = np.array([(i, 100 * t.training_error, 100 * t.validated_error) for i, t in known]).T
        self.chart.addItem(pg.PlotCurveItem(at, training, **line(theme.colours.muted, 1.5, dashed=True)))
        self.chart.addItem(pg.PlotCurveItem(at, validated, **line(theme.colours.positive)))
        if now is not None:
            self.chart.addItem(pg.InfiniteLine(now, pen=line(theme.colours.alert, 1.5)["pen"]))
        self.chart.setRange(xRange=(0, len(values) - 1), yRange=(0, max(*training, *validated, 1)), padding=0.08)
        keys = (
            (theme.colours.muted, "╌ training"),
            (theme.colours.positive, "━ cross-validated"),
            (theme.colours.alert, "│ now"),
        )
        return " ".join(f'<span style="color:{colour}">{text.replace(" ", "&nbsp;")}</span>' for colour, text in keys)

    def _draw_map(self, study: TuneStudy, best: Trial, now: list[float | None]) -> str:
        across, down = (values for _, values in study.axes)
        errors = [
            self.trials[cell].validated_error if cell in self.trials else np.nan for cell in product(across, down)
        ]
        least, most = np.nanmin(errors), np.nanmax(errors)
        image = pg.ImageItem(np.sqrt(np.reshape(errors, (len(across), len(down))) - least), axisOrder="col-major")
        image.setLevels((0, np.sqrt(most - least) or 1))
        image.setColorMap(pg.ColorMap([0, 1], [theme.colours.positive, theme.colours.shade]))
        image.setRect(-0.5, -0.5, len(across), len(down))
        self.chart.addItem(image)
        spot = [across.index(best.values[0])], [down.index(best.values[1])]
        self.chart.addItem(pg.ScatterPlotItem(*spot, symbol="star", size=14, brush=theme.colours.paper, pen=None))
        if None not in now:
            self.chart.addItem(
                pg.ScatterPlotItem(now[:1], now[1:], size=15, brush=None, pen=line(theme.colours.alert)["pen"])
            )
        self.chart.setRange(xRange=(-0.5, len(across) - 0.5), yRange=(-0.5, len(down) - 0.5), padding=0.02)
        marks = f'☆&nbsp;best <span style="color:{theme.colours.alert}">○&nbsp;now</span>'
        return f"Cross-validated error, purple {least:.0%} to grey {most:.0%}. {marks}"
