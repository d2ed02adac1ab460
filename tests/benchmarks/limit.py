"""The window with 200,000 points. Needs a display."""

import itertools
import sys
import time
from functools import partial
from pathlib import Path

from bench import Bench, document_of
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from timing import median_time, table

from boundary_classifiers import CATALOGUE
from boundary_lab.document import edits


def peak_megabytes(pid):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith("VmHWM")).split()[1]) / 1000


def run(options):
    bench = Bench()
    rows, session, fitter = [], bench.session, bench.window.fitter
    for name in (
        "qda",
        "mixture",
        "logistic",
        "kde",
        "svm",
        "network",
        "perceptron",
        "knn",
        "tree",
        "forest",
        "adaboost",
    ):
        seconds, _ = median_time(partial(bench.load, document_of("moons", 200_000, name, options.seed)), 0)
        rows.append([f"{CATALOGUE[name].title}: open to finished picture", f"{seconds:.2f} s"])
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

    def note_memory(title):
        if sys.platform == "linux":
            rows.append([title, f"{peak_megabytes('self'):.0f} MB, {peak_megabytes(fitter.line.worker.pid):.0f} MB"])

    note_memory("Peak memory, with a full undo history: window, worker")
    seconds, _ = median_time(partial(bench.load, document_of("twenty", 200_000, "forest", options.seed)), 0)
    rows.append(["Random forest on 20 overlapping classes: open to finished picture", f"{seconds:.0f} s"])
    note_memory("Peak memory after that: window, worker")
    table(["200,000 points", "Result"], rows)
    bench.close()
    return True
