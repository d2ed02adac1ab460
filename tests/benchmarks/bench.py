"""The real window and its worker, driven by real events."""

import statistics
import time

import numpy as np
from datasets import data
from PySide6.QtCore import QEventLoop, QPoint, QStandardPaths, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from timing import median_time

from boundary_lab.document import Document, PointClass, Points, edits
from boundary_lab.ui.canvas.widget import Canvas
from boundary_lab.ui.window import Window

LEFT = Qt.MouseButton.LeftButton


def document_of(name, size, classifier, seed=0, **settings):
    X, y = data(name, size, seed)
    classes = tuple(PointClass(k, chr(ord("A") + k)) for k in range(y.max() + 1))
    return edits.change_settings(
        edits.fit_view(Document(Points.of(X, y), classes=classes, classifier=classifier)), settings
    )


class Bench:
    def __init__(self):
        self.application = QApplication.instance() or QApplication([])
        QStandardPaths.setTestModeEnabled(True)
        self.painted = None
        paint = Canvas._paint

        def noting(canvas, painter):
            paint(canvas, painter)
            self.painted = self.session.scene

        Canvas._paint = noting
        self.window = Window()
        self.window.autosave.hide()  # any offer of recovered work would shrink the canvas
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
        seconds, _ = median_time(move, budget=0.5, most=100)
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

    def close(self):
        self.window.fitter.close()
        self.window.studies.forget_views()
        self.window.studies.line.close()
        self.window.autosave.stop()
