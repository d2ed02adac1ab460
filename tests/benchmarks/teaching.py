"""Lessons, presenting and plug-ins, in the real window. Needs a display."""

import statistics
import tempfile
import time
from pathlib import Path

from bench import Bench, document_of
from PySide6.QtTest import QTest
from timing import median_time, table

from boundary_lab.compute.plugins import registry
from boundary_lab.formats.course import course

PLUGINS = {
    "NumPy": """
import numpy as np
class Mine:
    def fit(self, X, y): self.means = np.array([X[y == k].mean(axis=0) for k in np.unique(y)])
    def scores(self, X): return -((X[:, None] - self.means) ** 2).sum(axis=2)
    def predict(self, X): return self.scores(X).argmax(axis=1)
""",
    "1-NN as a Python loop": """
import numpy as np
class Mine:
    def fit(self, X, y): self.X, self.y = X, y
    def predict(self, X): return [self.y[((self.X - x) ** 2).sum(axis=1).argmin()] for x in X]
""",
    "scikit-learn's SVC": "from sklearn.svm import SVC\nclass Mine(SVC): pass\n",
}


def pages(bench):
    """From Page Down until the next scene's words and boundary are painted."""
    runner, times = bench.window.runner, []
    runner.start(next(iter(course().values())))
    QTest.qWait(500)
    while runner.neighbour(1):
        start = time.perf_counter()
        bench.window.commands.actions["next-scene"].trigger()
        bench.until(bench.caught_up)
        times.append(time.perf_counter() - start)
        bench.until(lambda: bench.window.fitter.settled)
    bench.session.come_back()
    return [
        [
            "Page Down to the next scene: median, slowest",
            f"{statistics.median(times) * 1e3:.0f}, {max(times) * 1e3:.0f}",
        ]
    ]


def plugins(bench, options, folder):
    rows, script = [], Path(folder, "mine.py")
    for title, code in PLUGINS.items():
        script.write_text(code)
        bench.window.plugins.load(script)
        bench.until(lambda: "plugin:Mine" in registry.installed and not bench.window.plugins.line.busy)
        QTest.qWait(100)
        bench.surface = bench.window.canvas.viewport()
        documents = [document_of("moons", size, "plugin:Mine", options.seed) for size in (200, 2000)]
        drags = [bench.latency(document) for document in documents]
        bench.load(documents[0])

        def save():
            scene = bench.session.scene
            script.write_text(script.read_text() + "\n")
            bench.until(lambda: bench.session.scene is not scene and bench.caught_up())

        rows.append([title, *(f"{seconds * 1e3:,.0f}" for seconds in (*drags, median_time(save, 3, 5)[0]))])
    table(["Plug-in, ms", "Drag, 200 points", "Drag, 2,000 points", "Save to new boundary"], rows)


def presenting(bench, size):
    bench.load(document_of("moons", size, "qda"))

    def toggle():
        old, scene = bench.window.bench, bench.session.scene

        bench.window.commands.actions["present"].trigger()
        bench.until(lambda: bench.window.bench is not old and bench.session.scene is not scene and bench.caught_up())

    return [f"Into or out of presenter mode, {size:,} points", f"{median_time(toggle, 9, 6)[0] * 1e3:.0f}"]


def run(options):
    bench = Bench()
    table(["Lessons", "ms"], [*pages(bench), presenting(bench, 200), presenting(bench, 20_000)])
    with tempfile.TemporaryDirectory() as folder:
        plugins(bench, options, folder)
    bench.window.plugins.close()
    bench.close()
    registry.install([])
    return True
