from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from boundary_classifiers import CATALOGUE
from boundary_lab.document import Document, Points, Recipe, edits
from boundary_lab.document.generators import generate
from driver import CONTROL, LEFT, boundary_of
from samples import XOR, XOR_LABELS

MOONS = generate(Recipe(size=60))


def test_each_classifier_shows_just_the_settings_that_apply_and_nothing_is_clipped(lab):
    panel = lab.window.classifier_panel
    for classifier, entry in CATALOGUE.items():
        lab.choose(panel.chooser, entry.title)
        assert lab.document.classifier == classifier
        lab.editor("standardise")
        form = panel.settings.forms[classifier]
        if hasattr(form, "more"):
            lab.push(form.more.button)
        lab.settle()
        for name, editor in form.editors.items():
            assert editor.isVisible() == lab.document.parameters[name].applies(lab.document.values)
            assert editor.toolTip()
        assert panel.width() <= panel.parentWidget().width(), classifier


def test_a_slider_refits_while_held_and_is_one_undo(lab):
    first = boundary_of(lab.load(replace(MOONS, classifier="svm")))
    slider = lab.editor("C").slider
    QTest.mousePress(slider, LEFT, pos=QPoint(slider.width() // 2, 8))
    assert lab.document.values["C"] == pytest.approx(10, rel=0.1)  # halfway from 0.01 to 10,000, by ratio
    lab.wait(lambda: boundary_of(lab.session.scene) != first)
    QTest.mouseMove(slider, QPoint(slider.width(), 8))
    QTest.mouseRelease(slider, LEFT, pos=QPoint(slider.width(), 8))
    assert lab.document.values["C"] == 1e4
    lab.key("z", CONTROL)
    assert lab.document.values["C"] == 1


def test_typed_values_named_values_and_reset(lab):
    lab.load(replace(MOONS, classifier="svm"))
    sigma, C = lab.editor("sigma"), lab.editor("C")
    lab.wait(lambda: float(sigma.box.text()) == pytest.approx(lab.session.scene.chosen["sigma"], rel=0.01))
    lab.type_into(sigma.box, "0.25")
    assert lab.document.values["sigma"] == 0.25
    assert len(lab.document.classes) == 2  # the digits went to the box
    lab.wait(lambda: "γ = 1/2σ²\n8" in lab.window.tabs.model.report.toPlainText())
    lab.type_into(C.box, "-3")
    assert "C must be a number from" in lab.window.status.line.text()
    assert (lab.document.values["C"], C.box.text()) == (1, "1")
    lab.push(C.named)
    assert lab.document.values["C"] == np.inf
    lab.choose(lab.editor("kernel").combo, "Polynomial")
    lab.wait(lambda: lab.editor("degree").isVisible() and not sigma.isVisible())
    lab.push(C.reset)
    assert lab.document.values["C"] == 1


def test_a_remedy_is_one_click(lab):
    document = Document(Points.of(XOR, XOR_LABELS), classifier="svm")
    lab.load(edits.change_settings(document, {"kernel": "linear", "C": "inf"}))
    assert "Not separable" in lab.banner_text()
    lab.push(lab.canvas.banner.parts[1])
    lab.settle()
    assert lab.document.values["C"] == 10
    assert "Not separable" not in lab.banner_text()


def test_keeping_only_the_support_vectors_keeps_the_boundary(lab):
    before = lab.load(replace(MOONS, classifier="svm"))
    lab.push(lab.window.tabs.model.keep_support)
    after = lab.settle()
    assert len(lab.document.points) == len(before.support.indices) < 60
    assert np.mean(after.primitives[0].codes == before.primitives[0].codes) > 0.99


def test_priors_and_costs_move_the_boundary_or_say_why_not(lab):
    panel = lab.window.classifier_panel
    decided = [lab.load(generate(Recipe("blobs", noise=0.8))).training.confusion[:, 0].sum()]
    lab.push(panel.decisions_fold.button)
    lab.type_into(panel.decisions.priors[0].box, "0.9")
    assert lab.document.priors == pytest.approx((0.9, 0.1))
    decided.append(lab.settle().training.confusion[:, 0].sum())
    lab.type_into(panel.decisions.cost.box, "9")
    assert lab.document.costs == ((0, 1), (9, 0))
    decided.append(lab.settle().training.confusion[:, 0].sum())
    assert decided[1] > decided[0] == decided[2]  # the cost cancels the prior
    lab.choose(panel.chooser, "SVM")
    lab.wait(panel.decisions.reason.isVisible)
    assert not panel.decisions.controls.isEnabled()


def test_the_timeline_steps_scrubs_and_plays(lab):
    result = lab.load(replace(generate(Recipe("separable", size=40)), classifier="perceptron"))
    timeline, updates = lab.window.timeline, result.trace.numbers[-1]
    assert "Converged" in timeline.text.text()
    lab.push(timeline.first)
    lab.push(timeline.forward)
    lab.key(".")
    scene = lab.settle()
    assert timeline.count.text() == f"Update 2 of {updates}"
    assert timeline.text.text().startswith("(w, b) ← (")
    assert {"previous", "mistake", "arrow", "best", "boundary"} <= {primitive.role for primitive in scene.primitives}
    lab.push(timeline.back)
    assert lab.document.step == 1
    QTest.mouseClick(timeline.slider, LEFT, pos=QPoint(1, 8))
    assert lab.document.step == 0
    lab.choose(timeline.speed, "60 / s")
    lab.key(Qt.Key.Key_Space)
    assert timeline.playing
    lab.wait(lambda: not timeline.playing)
    assert boundary_of(lab.settle()) == boundary_of(result)
    lab.choose(lab.window.classifier_panel.chooser, "LDA")
    lab.wait(timeline.isHidden)


def test_the_table_takes_typed_coordinates(lab):
    lab.load(MOONS)
    panel = lab.window.tabs.points
    lab.open_tab("Points")
    QTest.mouseClick(panel.table.viewport(), LEFT, pos=panel.table.visualRect(panel.model.index(2, 1)).center())
    assert lab.session.selection.tolist() == [2]
    for key in ["2", ".", "5", Qt.Key.Key_Return]:
        lab.key(key)
    lab.wait(lambda: lab.document.points.xy[2, 1] == 2.5)
    QTest.keyClicks(panel.new[0], "1e3")
    lab.type_into(panel.new[1], "-0,5")
    assert lab.document.points.xy[-1].tolist() == [1000, -0.5]
    lab.type_into(panel.new[1], "many")
    assert "not a number" in lab.window.status.line.text()
    assert len(lab.document.points) == 61


@pytest.mark.parametrize("xy", [[[1, -9.03196e-5], [2, 3e-4]], [[1e9, 1.7e12], [1e9 + 1, 1.7e12 + 2]]])
def test_the_table_shows_whole_numbers_that_tell_the_points_apart(lab, xy):
    lab.load(edits.fit_view(Document(Points.of(xy, [0, 1]))))
    lab.open_tab("Points")
    panel = lab.window.tabs.points
    lab.wait(panel.isVisible)
    for axis in range(2):
        texts = [panel.model.index(row, axis).data() for row in range(2)]
        assert len(set(texts)) == 2
        assert max(map(panel.fontMetrics().horizontalAdvance, texts)) + 6 < panel.table.columnWidth(axis)


def test_generators_from_the_pop_up(lab):
    first = lab.document
    lab.key("d", CONTROL)
    popup = lab.window.data_sets
    lab.push(popup.buttons["row"])
    lab.type_into(popup.form.editors["size"].box, "90")
    assert lab.document.points == generate(Recipe("row", size=90)).points
    popup.close()
    lab.session.undo()
    lab.session.undo()
    assert lab.document == first


def test_evaluation(lab):
    lab.load(MOONS)
    panel = lab.window.tabs.evaluate.errors
    lab.open_tab("Evaluate")
    lab.type_into(panel.form.editors["hold_out"].box, "0.2")
    lab.type_into(panel.form.editors["folds"].box, "4")
    scene = lab.settle()
    assert (scene.testing.total, lab.session.validation.total) == (12, 48)
    lab.wait(lambda: f"{lab.session.validation.error:.1%}" in panel.report.toPlainText())
    assert "Test confusion" in panel.report.toPlainText()
