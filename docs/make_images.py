"""Remake the manual's pictures from a real window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEvent, QPoint, QStandardPaths, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from boundary_lab.document import Recipe, View, edits
from boundary_lab.document.generators import generate
from boundary_lab.document.model import Focus
from boundary_lab.formats.course import course
from boundary_lab.ui.export.gif import animation, frame_of
from boundary_lab.ui.lessons.render import settle
from boundary_lab.ui.window import Window

FOLDER = Path(__file__).with_name("images")
application = QApplication([])
QStandardPaths.setTestModeEnabled(True)
window = Window()
window.resize(1280, 720)
window.show()


def picture(document, widget=window):
    window.session.open(document)
    settle(window)
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def save(name, image):
    image.save(FOLDER / f"{name}.png", optimize=True)


def made(classifier, *recipe, **changes):
    return replace(generate(Recipe(*recipe)), classifier=classifier, **changes)


frames = []
window.resize(1040, 560)


def film(milliseconds=90):
    settle(window)
    frames.append((frame_of(window.grab().toImage()), milliseconds))


def pixel(xy):
    x, y = window.canvas.current_viewport().to_pixels(xy)
    return QPoint(round(x + window.canvas.box.x()), round(y + window.canvas.box.y()))


picture(edits.change_settings(made("svm", "moons", 50, 0.25, 0.5, 3), {"C": 30, "sigma": 0.9}))
film(700)
surface, left = window.canvas.viewport(), Qt.MouseButton.LeftButton
path = [
    np.array([-0.4, 1.3]) + 1.1 * np.array([np.sin(turn), np.cos(turn) - 1]) * [1.9, 1.3]
    for turn in np.linspace(0.6, 5.7, 22)
]
QTest.mousePress(surface, left, pos=pixel(path[0]))
for place in path:
    QTest.mouseMove(surface, pixel(place))
    window.presenter.ripple.start(surface.mapTo(window, pixel(place)))
    film()
QTest.mouseRelease(surface, left, pos=pixel(path[-1]))
QTest.qWait(500)
film(700)
picture(made("network", "spirals", 200, 0.25))
for step in np.unique(np.geomspace(1, len(window.session.scene.trace.numbers), 13).round().astype(int)).tolist():
    window.timeline.go_to(step)
    film(220)
film(1800)
(FOLDER / "tour.gif").write_bytes(animation([image for image, _ in frames], [ms for _, ms in frames]))

window.resize(1280, 720)
window.runner.start(course()["09-maximum-margin"], 1)
settle(window)
save("lesson", ImageQt.fromqpixmap(window.grab()).convert("RGB"))

save("probe", picture(made("qda", "unequal", 120, focus=Focus(probe=(-0.3, 0.9), cut=((-2.5, 2), (2, -2))))))

near = edits.pin(made("lda", "blobs", 30, view=View(-4, 8, -4, 4)))
save("far-point", picture(edits.place_points(near, [near.points.xy.sum(axis=1).argmax()], (7.5, 1)), window.canvas))

sheet = Image.new("RGB", (1040, 840))
for row, classifier in enumerate(("naive-bayes", "qda")):
    upright = made(classifier, "unequal", 150, 0.5, view=View(-5, 5, -5, 5))
    turned = edits.place_points(upright, slice(None), upright.points.xy @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2))
    for column, document in enumerate((upright, turned)):
        sheet.paste(picture(document, window.canvas).resize((520, 420), Image.LANCZOS), (520 * column, 420 * row))
save("rotation", sheet)

save("costs", picture(replace(edits.pin(made("qda", "blobs", 120, 0.5)), costs=((0, 1), (20, 0))), window.canvas))
pinned = edits.pin(made("lda", "outliers", 200, 0.6))
save("outliers", picture(replace(pinned, classifier="logistic", overlays={"probability": False}), window.canvas))
overlays = {"bayes": True, "resample": True, "margin": False, "free": False}
save("truth", picture(made("svm", "moons", 100, 0.5, focus=Focus("evaluate", "truth"), overlays=overlays)))
square = {"kernel": "poly", "degree": 2, "homogeneous": True}
save("lift", picture(edits.change_settings(made("svm", "rings", 120), square)))
save("tuning", picture(made("network", "moons", 100, 0.6, 0.5, 2, focus=Focus("evaluate", "tune"))))

picture(made("kde", "moons", 120, focus=Focus("compare")))
window.tabs.compare.frame.enlarge.click()
settle(window)
save("grid", ImageQt.fromqpixmap(window.tabs.compare.frame.dialog.grab()).convert("RGB"))
window.session.open(window.files._saved)
window.close()
window.deleteLater()  # before the application goes, or Qt may crash on the way out
application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
