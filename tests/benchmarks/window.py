"""The real window and its worker, under real mouse events. Needs a display."""

import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from bench import Bench, document_of
from cases import CASES
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtTest import QTest
from sklearn.inspection import DecisionBoundaryDisplay
from timing import median_time, table

from boundary_lab.compute.engine import DRAFT_SPACING
from boundary_lab.compute.fitting import Fit
from boundary_lab.document import Recipe, edits
from boundary_lab.document.model import Focus

PASSES = 3
SIZES = (200, 2000, 20_000)
LONGEST = 60  # seconds that a view is given


def baseline(bench, case, document):
    """Refit and redraw with matplotlib, at our size and resolution, keeping the axes and the scatter."""
    viewport, model = bench.window.canvas.current_viewport(), Fit.of(document).model
    figure = Figure(figsize=(bench.surface.width() / 100, bench.surface.height() / 100), dpi=100)
    canvas, axes = FigureCanvasQTAgg(figure), figure.add_subplot()
    X, y = np.array(document.points.xy, order="C"), document.points.ids
    scatter, shown = axes.scatter(*X.T, c=y, edgecolors="k", zorder=2), []
    resolution = round(np.sqrt(viewport.width * viewport.height) / DRAFT_SPACING)
    # With more classes, labels alone are much the quickest thing for it to draw.
    mesh = {"grid_resolution": resolution, "response_method": "auto" if len(document.classes) == 2 else "predict"}
    canvas.show()

    def move():
        X[0] += 0.01
        for display in shown:
            display.surface_.remove()
        fitted = case.theirs(model).fit(X, y)
        shown[:] = [DecisionBoundaryDisplay.from_estimator(fitted, X, ax=axes, eps=0.5, alpha=0.4, **mesh)]
        scatter.set_offsets(X)
        canvas.draw()
        canvas.repaint()

    QTest.qWait(30)
    move()
    seconds, _ = median_time(move, budget=0.5)
    canvas.close()
    return seconds


def dragging(bench, options):
    """The whole table is timed several times over, so that a busy minute on the machine spoils no row."""
    titles, times = [title for title in CASES if options.only.lower() in title.lower()], defaultdict(list)
    for _, title, name in product(range(PASSES), titles, ("moons", "five")):
        case = CASES[title]
        small, large = (document_of(name, n, case.classifier, options.seed, **case.settings) for n in (200, 2000))
        times[title, name].append((bench.latency(large), bench.latency(small), baseline(bench, case, small)))
        options.progress([title, name, *(f"{seconds * 1e3:.1f}" for seconds in times[title, name][-1])])

    def cells(title, name):
        at_2000, ours, theirs = np.median(times[title, name], axis=0)
        ratio = f"{ours * 1e3:.1f} / {theirs * 1e3:.0f} = {theirs / ours:.1f}×"
        return [
            f"**{ratio}**" if theirs / ours < (15 if CASES[title].kernel else 5) else ratio,
            f"**{at_2000 * 1e3:.0f}**" if at_2000 > 1 / 30 else f"{at_2000 * 1e3:.0f}",
        ]

    rows = [[title, *cells(title, "moons"), *cells(title, "five")] for title in titles]
    table(["Method", "Two classes, 200 points", "2,000 points", "Five classes, 200 points", "2,000 points"], rows)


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
        for size in SIZES:
            bench.load(replace(document_of("moons", size, classifier), focus=focus, recipe=Recipe(noise=0.4)))
            QTest.qWait(500)

            def edit():
                session.edit("Move", edits.place_points, [0], session.document.points.xy[0] + 0.01)
                deadline = time.perf_counter() + LONGEST
                bench.until(lambda: studies.settled or time.perf_counter() > deadline)

            seconds, _ = median_time(edit)
            rows[-1].append(f"{seconds * 1e3:,.0f}" if seconds < LONGEST else f"over {LONGEST * 1e3:,.0f}")
    table(["View, ms", *(f"{size:,} points" for size in SIZES)], rows)


def verdicts(bench, options):
    """Settings that the data cannot meet, where the work is in finding that out."""
    rows = []
    for title, name, classifier, settings in (
        ("ν below the classes' overlap", "overlap", "nu-svm", {"nu": 0.2}),
        ("RBF hard margin", "overlap", "svm", {"C": np.inf}),
        ("Perceptron of degree 8, five classes", "five", "perceptron", {"degree": 8}),
    ):
        documents = (document_of(name, size, classifier, options.seed, **settings) for size in SIZES)
        rows.append([title, *(f"{median_time(partial(bench.load, d), 0)[0]:.2f}" for d in documents)])
    table(["Open to finished picture, seconds", *(f"{size:,} points" for size in SIZES)], rows)


def run(options):
    bench = Bench()
    dragging(bench, options)
    if not options.only:
        frames(bench)
        verdicts(bench, options)
        views(bench)
    bench.close()
    return True
