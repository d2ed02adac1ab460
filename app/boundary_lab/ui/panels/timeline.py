"""The timeline under the canvas, for any model that has steps."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from boundary_classifiers.notes import number
from boundary_classifiers.trace import Trace

from .. import theme
from ..session import Session
from .widgets import ComboBox, Slider, column, having, icon_button, plain_label, row

SPEEDS = (0.5, 1, 2, 5, 15, 60)  # steps a second


class Timeline(QWidget):
    """The slider has a position for each kept step, and one more at the end for the finished fit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._trace: Trace | None = None
        self.offered = True
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.first, self.back = (
            icon_button("first", "Go to the start"),
            icon_button("chevron-left", "Step back (,)"),
        )
        self.forward, self.last = (
            icon_button("chevron-right", "Step forward (.)"),
            icon_button("last", "Go to the result"),
        )
        self.play = icon_button("play", "Play or pause (Space)")
        self.first.clicked.connect(lambda: self.go_to(0))
        self.back.clicked.connect(lambda: self.step(-1))
        self.play.clicked.connect(self.toggle)
        self.forward.clicked.connect(lambda: self.step(1))
        self.last.clicked.connect(lambda: self.go_to(self.slider.maximum()))
        self.slider: Slider = Slider()
        self.slider.setAccessibleName("Timeline")
        self.slider.valueChanged.connect(self.go_to)
        self.speed = ComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Steps a second")
        self.speed.addItems([f"{speed} / s" for speed in SPEEDS])
        self.speed.currentIndexChanged.connect(lambda index: self._clock.setInterval(round(1000 / SPEEDS[index])))
        self.speed.setCurrentIndex(2)
        self._speed_chosen = False
        self.speed.activated.connect(lambda: setattr(self, "_speed_chosen", True))
        self.count = having(QLabel(), objectName="heading")
        self.count.setFixedWidth(self.fontMetrics().horizontalAdvance("Iteration 88,888 of 88,888") + 14)
        self.text = plain_label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self._value = having(QLabel(), objectName="quiet")
        self._plot: pg.PlotWidget | None = None  # made when first needed
        self._plot_column = column(self._value, spacing=0)
        buttons = (self.first, self.back, self.play, self.forward, self.last)
        caption = row(self.count, self.text)
        caption.setStretch(1, 1)
        controls = column(row(*buttons, self.slider, self.speed, spacing=3), caption, spacing=0)
        controls.setStretch(1, 1)
        layout = row(controls, self._plot_column, margin=5, spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFixedHeight(5 * self.fontMetrics().height() + 4)
        self.hide()
        self._later = QTimer(self, singleShot=True, interval=80)
        self._later.timeout.connect(self._refresh)
        session.scene_changed.connect(self._follow)
        QTimer.singleShot(0, self, self._refresh)  # once it has a parent, or it would show as a window

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def _position(self) -> int:
        step, end = self._session.document.step, len(self._trace.numbers) if self._trace else 0
        return end if step is None else min(step, end)

    def _move(self, position: int) -> None:
        if self._trace is not None:
            self._session.look(step=max(position, 0) if position < len(self._trace.numbers) else None)

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self._clock.start() if playing else self._clock.stop()
            self.play.setIcon(theme.icon("pause" if playing else "play"))

    def offer(self, wanted: bool) -> None:
        if wanted != self.offered:
            self.offered = wanted
            self._refresh()

    def pause(self) -> None:
        self._set_playing(False)

    def go_to(self, position: int) -> None:
        self.pause()
        self._move(position)

    def step(self, by: int) -> None:
        self.go_to(self._position() + by)

    def toggle(self) -> None:
        if self._trace is not None:
            if not self.playing and self._position() == len(self._trace.numbers):
                self._move(0)
            self._set_playing(not self.playing)

    def _tick(self) -> None:
        if self._session.scene.step == self._session.document.step:  # never outrun the picture
            self._move(self._position() + 1)
        if self._session.document.step is None:
            self._set_playing(False)

    def _make_plot(self) -> pg.PlotWidget:
        plot = pg.PlotWidget(background=theme.colours.paper, enableMenu=False)
        plot.setFixedWidth(190)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        for side in ("left", "bottom"):
            plot.hideAxis(side)
        self._curve = pg.PlotCurveItem(pen=pg.mkPen(theme.colours.accent, width=1), antialias=True)
        self._cursor = pg.InfiniteLine(pen=pg.mkPen(theme.colours.alert, width=1.5))
        plot.addItem(self._curve)
        plot.addItem(self._cursor)
        self._plot_column.addWidget(plot)
        return plot

    def _follow(self) -> None:
        """In a drag the canvas comes first, since redrawing the curve would add half to every frame."""
        if not self._session.in_gesture:
            self._refresh()
        elif not self._later.isActive():
            self._later.start()

    def _refresh(self) -> None:
        scene, previous = self._session.scene, self._trace
        self._trace = trace = scene.trace if self.offered else None
        self.setVisible(trace is not None)
        if trace is None:
            self._set_playing(False)
            return
        self._plot = self._plot or self._make_plot()
        if previous is None or not np.array_equal(previous.values, trace.values):
            self._curve.setData(trace.values)
        end = len(trace.numbers)
        if not (self._speed_chosen or self.playing):  # slow enough to follow, but over within half a minute
            self.speed.setCurrentIndex(
                next(i for i, speed in enumerate(SPEEDS) if i >= 2 and (end <= 30 * speed or speed == SPEEDS[-1]))
            )
        if not self.slider.isSliderDown():
            self.slider.show_position(self._position(), end)
        shown = end - 1 if scene.step is None else min(scene.step, end - 1)
        self._cursor.setValue(shown)
        self._value.setText(f"{trace.objective.capitalize()}: {number(trace.values[shown], 4)}")
        for label, text in zip((self.count, self.text), scene.step_caption(), strict=True):
            label.setText(text)
