"""Remake the manual's pictures from a real window."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEvent, QStandardPaths
from PySide6.QtWidgets import QApplication

from boundary_lab.document import Recipe, View, edits
from boundary_lab.document.generators import generate
from boundary_lab.document.model import Focus
from boundary_lab.ui.window import Window

FOLDER = Path(__file__).with_name("images")
application = QApplication([])
QStandardPaths.setTestModeEnabled(True)
window = Window()
window.resize(1280, 720)
window.show()


def settle():
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        application.processEvents()
        time.sleep(0.002)
        if not (window.fitter.settled and window.studies.settled):
            quiet_since = time.monotonic()


def picture(document, widget=window):
    window.session.open(document)
    settle()
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def save(name, image):
    image.save(FOLDER / f"{name}.png", optimize=True)


def made(classifier, *recipe, **changes):
    return replace(generate(Recipe(*recipe)), classifier=classifier, **changes)


save("window", picture(made("svm", "moons", 120, 0.35, focus=Focus(probe=(0.2, 0.1)))))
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
settle()
save("grid", ImageQt.fromqpixmap(window.tabs.compare.frame.dialog.grab()).convert("RGB"))
window.session.open(window.files._saved)
window.close()
window.deleteLater()  # before the application goes, or Qt may crash on the way out
application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
