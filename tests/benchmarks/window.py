"""The real window and its worker, under real mouse events. Needs a display."""

import itertools
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from cases import CASES, data
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, QPoint, QStandardPaths, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.inspection import DecisionBoundaryDisplay
from timing import median_time, table

from boundary_lab.compute.engine import DRAFT_SPACING
from boundary_lab.compute.fitting import Fit
from boundary_lab.document import Document, PointClass, Points, Recipe, edits
from boundary_lab.document.model import Focus
from boundary_lab.ui.canvas.widget import Canvas
from boundary_lab.ui.theme import apply_theme
from boundary_lab.ui.window import Window

LEFT = Qt.MouseButton.LeftButton


def document_of(name, size, classifier, seed=0, **settings):
    X, y = data(name, size, seed)
    classes = tuple(PointClass(k, "ABCDE"[k]) for k in range(y.max() + 1))
    return edits.change_settings(
        edits.fit_view(Document(Points.of(X, y), classes=classes, classifier=classifier)), settings
    )


class Bench:
    def __init__(self):
        self.application = QApplication.instance() or QApplication([])
        QStandardPaths.setTestModeEnabled(True)
        apply_theme()
        self.painted = None
        paint = Canvas._paint

        def noting(canvas, painter):
            paint(canvas, painter)
            self.painted = self.session.scene

        Canvas._paint = noting
        self.window = Window()
        self.session, self.surface = self.window.session, self.window.canvas.viewport()
        self.window.resize(1280, 720)
        self.window.show()

    def until(self, condition):
        while not condition():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def load(self, document):
        self.session.open(document)
        self.until(lambda: self.window.fitter.settled and self.painted is self.session.scene)

    def caught_up(self):
        return self.session.scene_is_current and self.painted is self.session.scene

    def grab(self):
        """Take hold of a point, and return where each move of a small circle goes.

        It is one right beside another class, since an SVM that resumes has nothing to do for most others.
        """
        canvas, points = self.window.canvas, self.session.document.points
        xy, ids = points.xy[:200], points.ids[:200]
        apart = np.where(ids[:, None] == ids, np.inf, np.linalg.norm(xy[:, None] - xy, axis=2))
        x, y = canvas.current_viewport().to_pixels(xy[apart.min(axis=1).argmin()]) + np.array([canvas.box.x(), 0])
        QTest.mousePress(self.surface, LEFT, pos=QPoint(round(x), round(y)))
        return (QPoint(round(x + 30 * np.cos(t / 4)), round(y + 30 * np.sin(t / 4))) for t in range(10**6))

    def release(self):
        QTest.mouseRelease(self.surface, LEFT)

    def latency(self, document):
        """From a mouse move until the boundary for that position has been painted."""
        self.load(document)
        path = self.grab()

        def move():
            QTest.mouseMove(self.surface, next(path))
            self.until(self.caught_up)

        move()
        seconds, _ = median_time(move, budget=1.0, most=40)
        self.release()
        return seconds

    def frame(self, action=lambda: None):
        """The time on the window's thread for an action and the repaint after it."""
        times = []
        for _ in range(40):
            QTest.qWait(12)
            start = time.perf_counter()
            action()
            self.surface.repaint()
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def baseline(self, case, document):
        """Refit and redraw with matplotlib, at our size and resolution, keeping the axes and the scatter."""
        viewport, model = self.window.canvas.current_viewport(), Fit.of(document).model
        figure = Figure(figsize=(self.surface.width() / 100, self.surface.height() / 100), dpi=100)
        canvas, axes = FigureCanvasQTAgg(figure), figure.add_subplot()
        X, y = np.array(document.points.xy, order="C"), document.points.ids
        scatter, shown = axes.scatter(*X.T, c=y, edgecolors="k", zorder=2), []
        resolution = round(np.sqrt(viewport.width * viewport.height) / DRAFT_SPACING)
        canvas.show()

        def move():
            X[0] += 0.01
            for display in shown:
                display.surface_.remove()
            fitted = case.theirs(model).fit(X, y)
            shown[:] = [
                DecisionBoundaryDisplay.from_estimator(
                    fitted, X, ax=axes, grid_resolution=resolution, eps=0.5, alpha=0.4
                )
            ]
            scatter.set_offsets(X)
            canvas.draw()
            canvas.repaint()

        QTest.qWait(30)
        move()
        seconds, _ = median_time(move, budget=1.0)
        canvas.close()
        return seconds


def peak_megabytes(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith("VmHWM")).split()[1]) / 1000


def dragging(bench, options):
    rows = []
    for title, case in CASES.items():
        if options.only.lower() in title.lower():
            small, large = (
                document_of("moons", n, case.classifier, options.seed, **case.settings) for n in (200, 2000)
            )
            ours, at_2000 = bench.latency(small), bench.latency(large)
            theirs = bench.baseline(case, small)
            ratio = f"{theirs / ours:.1f}×"
            short = theirs / ours < (15 if case.kernel else 5)
            rows.append(
                [
                    title,
                    f"{ours * 1e3:.1f}",
                    f"{theirs * 1e3:.0f}",
                    f"**{ratio}**" if short else ratio,
                    f"{at_2000 * 1e3:.0f}",
                ]
            )
            options.progress(rows[-1])
    table(["Mouse move to painted boundary", "200 points, ms", "matplotlib, ms", "Ratio", "2,000 points, ms"], rows)


def frames(bench):
    rows, session = [], bench.session

    def compare(title, idle, busy):
        ratio = f"{busy / idle:.1f}×"
        rows.append([title, f"{idle * 1e3:.1f}", f"{busy * 1e3:.1f}", ratio if busy <= 2 * idle else f"**{ratio}**"])

    bench.load(slow := document_of("moons", 2000, "perceptron"))
    idle = bench.frame()
    session.open(edits.change_settings(slow, {"epochs": 100_000}))
    compare("While a slow fit runs", idle, bench.frame())
    bench.load(replace(document_of("moons", 200, "perceptron"), step=1))
    slider = bench.window.timeline.slider
    compare("Scrubbing a timeline", bench.frame(), bench.frame(lambda: slider.setValue(slider.value() + 3)))
    bench.load(document_of("moons", 20_000, "qda"))
    idle, path = bench.frame(), bench.grab()
    compare("Dragging one point among 20,000", idle, bench.frame(lambda: QTest.mouseMove(bench.surface, next(path))))
    bench.release()
    table(["Frame", "Idle repaint, ms", "Busy, ms", "Ratio"], rows)


def views(bench):
    """From an edit until the view has caught up with it."""
    rows, session, studies = [], bench.session, bench.window.studies
    for title, classifier, focus in (
        ("Probe and slice", "svm", Focus(probe=(0, 0), cut=((-2, -2), (2, 2)))),
        ("Fisher's histograms", "fisher", Focus()),
        ("Network diagram", "network", Focus()),
        ("True error", "svm", Focus("evaluate", "truth")),
        ("ROC curve", "svm", Focus("evaluate", "roc")),
        ("Errors along C", "svm", Focus("evaluate", "tune")),
        ("C × σ map", "svm", Focus("evaluate", "tune", ("C", "sigma"))),
        ("Grid of classifiers, with cross-validation", "svm", Focus("compare")),
    ):
        rows.append([title])
        for size in (200, 2000)[: 1 if "map" in title else 2]:
            bench.load(replace(document_of("moons", size, classifier), focus=focus, recipe=Recipe(noise=0.4)))
            QTest.qWait(200)
            bench.until(lambda: studies.settled)

            def edit():
                session.edit("Move", edits.place_points, [0], session.document.points.xy[0] + 0.01)
                bench.until(lambda: studies.settled)

            rows[-1].append(f"{median_time(edit)[0] * 1e3:,.0f}")
        rows[-1] += ["not timed"] * (3 - len(rows[-1]))
    table(["View, ms", "200 points", "2,000 points"], rows)


def at_the_limit(bench):
    rows, session, fitter = [], bench.session, bench.window.fitter
    for title in ("QDA", "Mixture", "Logistic", "KDE", "SVM linear", "SVM RBF", "Network", "Perceptron"):
        case = CASES[title]
        document = document_of("moons", 200_000, case.classifier, **case.settings)
        rows.append([f"{title}: open to finished picture", f"{median_time(lambda: bench.load(document), 0)[0]:.2f} s"])  # noqa: B023
    bench.load(document_of("moons", 200_000, "qda"))
    path = bench.grab()
    rows.append(
        [
            "A frame while dragging a point",
            f"{bench.frame(lambda: QTest.mouseMove(bench.surface, next(path))) * 1e3:.0f} ms",
        ]
    )
    bench.release()
    keys = itertools.cycle([Qt.Key.Key_Left, Qt.Key.Key_Right])

    def pan():
        QTest.keyClick(bench.window.canvas, next(keys))

    rows.append(["A frame while panning", f"{bench.frame(pan) * 1e3:.0f} ms"])
    for row in range(100):  # more than the undo history can hold
        session.edit("Move", edits.place_points, [row], [0, 0])
    session.open(document_of("overlap", 200_000, "svm", sigma=0.3))
    QTest.qWait(4000)
    start = time.perf_counter()
    fitter.cancel()
    bench.until(lambda: fitter.settled)
    rows.append(["Cancelling a slow SVM fit", f"{(time.perf_counter() - start) * 1e3:.0f} ms"])
    if sys.platform == "linux":
        rows.append(
            [
                "Peak memory: window (with the benchmark), worker",
                f"{peak_megabytes('self'):.0f} MB, {peak_megabytes(fitter.line.worker.pid):.0f} MB",
            ]
        )
    table(["200,000 points", "Result"], rows)


def run(options):
    bench = Bench()
    dragging(bench, options)
    if not options.only:
        frames(bench)
        views(bench)
        at_the_limit(bench)
    bench.window.fitter.close()
    bench.window.studies.line.close()
    bench.window.autosave.stop()
    return True
