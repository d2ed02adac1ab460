"""The demonstrations in the manual, each done through the window."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from boundary_classifiers import CATALOGUE
from boundary_lab.compute.fitting import Fit, cross_validate
from boundary_lab.compute.scene import TINTS
from boundary_lab.document import Recipe, View, edits
from boundary_lab.document.generators import generate
from boundary_lab.formats import files
from driver import CONTROL, LEFT, boundary_of


def regions(scene):
    return scene.primitives[0].codes // TINTS


def roles(scene):
    return {primitive.role for primitive in scene.primitives}


def linear_svm(document):
    return edits.change_settings(replace(document, classifier="svm"), {"kernel": "linear"})


@pytest.mark.parametrize(("title", "moves"), [("LDA", True), ("Least squares", True), ("SVM", False)])
def test_a_far_correct_point_moves_lda_and_least_squares_but_not_the_svm(lab, title, moves):
    lab.load(replace(linear_svm(generate(Recipe("blobs", size=30))), view=View(-8, 8, -7, 7)))
    before = regions(lab.use(title))
    lab.open_tab("Compare")
    lab.push(lab.window.tabs.compare.pin)
    lab.drag(lab.document.points.xy[lab.document.points.xy.sum(axis=1).argmax()], (7.5, 1))
    after = lab.settle()
    assert "pinned" in roles(after)
    assert np.mean(regions(after) != before) > 0.02 if moves else (regions(after) == before).all()
    assert "disagreement" in roles(after) or not moves


@pytest.mark.parametrize(("title", "only_rotates"), [("QDA", True), ("Naive Bayes", False)])
def test_rotating_the_data_changes_naive_bayes_but_only_rotates_qda(lab, title, only_rotates):
    lab.load(replace(generate(Recipe("unequal", noise=0.6)), view=View(-8, 8, -8, 8)))
    lab.use(title)
    before = Fit.of(lab.document).model.predict_proba(lab.document.points.xy)
    lab.key("a", CONTROL)
    centre, handle = (
        lab.document.points.xy.mean(axis=0),
        lab.canvas.current_viewport().to_data(lab.canvas._hand.handle()),
    )
    lab.drag(handle, centre + (handle - centre) @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2))
    assert boundary_of(lab.settle()) == boundary_of(lab.cold_scene())
    change = np.abs(Fit.of(lab.document).model.predict_proba(lab.document.points.xy) - before).max()
    assert change < 1e-9 if only_rotates else change > 0.2


def test_costs_move_the_boundary_and_the_operating_point_but_not_the_ellipses_or_the_curve(lab):
    before = lab.load(generate(Recipe("blobs", noise=0.8)))
    view, panel = lab.evaluate("ROC curve").roc, lab.window.classifier_panel
    curve = lab.result(view, "roc")
    lab.push(panel.decisions_fold.button)
    lab.type_into(panel.decisions.cost.box, "10")
    after = lab.settle()
    assert np.mean(regions(after) != regions(before)) > 0.05
    assert_allclose(*(next(p.xy for p in scene.primitives if p.role == "density") for scene in (before, after)))
    assert lab.result(view, "roc").area == curve.area
    assert view.roc.now[1] < curve.now[1]


@pytest.mark.parametrize(("shape", "agree"), [("blobs", True), ("outliers", False)])
def test_logistic_regression_and_lda_agree_on_gaussians_and_part_with_outliers(lab, shape, agree):
    lab.load(generate(Recipe(shape, size=1000, noise=0.6)))
    lab.use("LDA")
    lab.open_tab("Compare")
    lab.push(lab.window.tabs.compare.pin)
    scene = lab.use("Logistic regression")
    assert "disagreement" in roles(scene)
    places = np.random.default_rng(0).uniform(-4, 4, (5000, 2))
    differ = np.mean(Fit.of(lab.document).model.predict(places) != Fit.of(lab.document.pinned).model.predict(places))
    assert differ < 0.02 if agree else differ > 0.08


def test_no_models_true_error_beats_bayes(lab):
    lab.load(generate(Recipe("moons", size=100, noise=0.5)))
    panel = lab.evaluate("Known truth").truth
    lab.push(panel.switches["bayes"])
    lab.push(panel.switches["resample"])
    assert {"bayes", "resample"} <= roles(lab.settle())
    lab.push(panel.switches["resample"])
    for entry in CATALOGUE.values():
        lab.use(entry.title)
        errors = lab.result(panel.view, "errors")
        assert errors.model > errors.bayes > 0.01


def test_true_gaussians_are_placed_and_dragged(lab):
    lab.load(generate(Recipe("blobs")))
    panel = lab.evaluate("Known truth").truth
    lab.push(panel.place)
    placed, apart = lab.document, lab.result(panel.view, "errors").bayes
    first, second = placed.blobs
    lab.drag(first.mean, np.add(second.mean, [-0.5, 0]))
    assert lab.result(panel.view, "errors").bayes > 0.3 > 0.1 > apart
    shift = np.subtract(lab.document.blobs[0].mean, first.mean)
    assert_allclose(lab.document.points.xy, placed.points.xy + np.outer(placed.points.ids == 0, shift))
    lab.drag(second.handles[1], np.add(second.mean, [0, 1.5]))
    arms = np.array(lab.document.blobs[1].arms)
    assert_allclose([*arms[0], arms[0] @ arms[1]], [0, 1.5, 0], atol=0.02)
    lab.key("z", CONTROL)
    lab.key("z", CONTROL)
    assert lab.document == placed


def test_rings_become_separable_in_the_lift(lab):
    lab.load(linear_svm(generate(Recipe("rings", noise=0.2))))
    assert lab.session.scene.training.error > 0.25
    lab.push(lab.window.tabs.model.suggestion)
    view = lab.linked("lift")
    lifted = lab.result(view, "lifted")
    ((normal, offset),) = lifted.planes
    assert ((lifted.points @ normal + offset > 0) == lifted.ids).all()
    picture = view.grab().toImage()
    QTest.mousePress(view, LEFT, pos=QPoint(50, 50))
    QTest.mouseMove(view, QPoint(100, 70))
    QTest.mouseRelease(view, LEFT)
    assert view.grab().toImage() != picture
    lab.push(view.frame.enlarge)
    lab.wait(lambda: view.width() > 600)
    lab.use("QDA")
    lab.wait(lambda: not view.isVisible())


def test_cross_validation_finds_the_weight_decay_between_under_and_overfitting(lab):
    document = replace(generate(Recipe("moons", size=100, noise=0.6, seed=2)), classifier="network")
    lab.load(document)
    view = lab.evaluate("Tune a setting").tuning.view
    trials = sorted(lab.result(view, "trials").values(), key=lambda trial: trial.values)
    overfit, best, underfit = trials[0], view.best(), trials[-1]
    assert overfit.training_error < best.training_error < underfit.training_error
    assert best.validated_error < min(overfit.validated_error, underfit.validated_error)
    lab.push(view.use_best)
    assert lab.document.values["weight_decay"] == best.values[0]
    assert cross_validate(replace(lab.document, folds=5)).error == best.validated_error


def test_the_map_fills_in_can_be_stopped_and_loads_a_click(lab):
    lab.load(replace(generate(Recipe(size=600)), classifier="svm"))
    panel = lab.evaluate("Tune a setting").tuning
    lab.choose(panel.setting, "C × σ")
    lab.wait(lambda: panel.view.trials and len(next(iter(panel.view.trials))) == 2)
    lab.push(panel.frame.stop)
    lab.settle()
    assert 0 < len(panel.view.trials) < 121
    assert panel.frame.stop.text() == "Resume"
    where = panel.view.chart.getViewBox().mapViewToScene(QPointF(5, 0)).toPoint()
    QTest.mouseClick(panel.view.chart.viewport(), LEFT, pos=where)
    assert lab.document.values["C"] == 10
    assert lab.document.values["sigma"] < 0.1
    assert lab.window.studies.line.worker is not None
    lab.settle()
    assert panel.frame.stop.text() == "Resume"  # choosing a value did not start it again


def test_the_probe_follows_the_mouse_is_fixed_by_a_click_and_is_live_under_a_drag(lab, tmp_path):
    assert lab.window.studies.line.worker is None  # nothing is computed for views that are not shown
    lab.key("p")
    lab.move((-1, 1))
    lab.move((-1.3, 1))
    view = lab.linked("probe")
    assert lab.result(view, "reading").winner == 0
    lab.click((1, 0))
    lab.move((-1, 1))
    fixed = lab.result(view, "reading")
    assert fixed.winner == 1
    assert "Mahalanobis" in view.numbers.text()
    lab.drag((-1.5, 1), (2, -1))
    section = lab.result(lab.linked("slice"), "section")
    assert_allclose(section.curves["Posterior"].sum(axis=1), 1)
    assert len(section.crossings) >= 1
    assert not lab.window.isWindowModified()

    lab.key("a")
    lab.press((0, -1))
    lab.move((1, -1))
    assert (lab.result(view, "reading").total != fixed.total).any()
    lab.release((1, -1))
    files.save(lab.document, tmp_path / "w.blab")
    assert files.load(tmp_path / "w.blab").document.focus == lab.document.focus
    lab.escape()
    lab.wait(lambda: not view.isVisible())


def test_fishers_axis_is_turned_by_hand_and_snaps_to_the_best(lab):
    lab.load(replace(generate(Recipe("unequal")), classifier="fisher"))
    view = lab.linked("projection")
    best = lab.result(view, "shadows")
    assert best.quotient == pytest.approx(Fit.of(lab.document).model.quotients_[0])
    QTest.mouseClick(view.turn, LEFT, pos=QPoint(view.turn.width() // 4, 8))
    assert lab.result(view, "shadows").quotient < best.quotient / 2
    lab.push(view.snap)
    assert lab.result(view, "shadows").angle == best.angle


def test_hovering_over_a_hidden_unit_lights_it_on_the_canvas(lab):
    lab.load(replace(generate(Recipe("xor", size=60)), classifier="network"))
    view = lab.linked("wiring")
    lab.result(view, "diagram")
    plain = lab.surface.grab().toImage()
    QTest.mouseMove(view, view.units()[0, 3].center().toPoint())
    lab.wait(lambda: lab.session.highlights)
    assert (lab.session.highlights[0].values == view.diagram.maps[0][3]).all()
    assert lab.surface.grab().toImage() != plain
    view.grab()


def test_the_grid_of_classifiers_and_ones_own_line(lab):
    lab.load(generate(Recipe("separable", size=40)))
    lab.open_tab("Compare")
    panel = lab.window.tabs.compare
    tiles = lab.result(panel.gallery, "tiles")
    assert set(tiles) == set(CATALOGUE)
    assert tiles["lda"].validated_error == cross_validate(replace(lab.document, classifier="lda", folds=5)).error
    QTest.mouseClick(panel.gallery, LEFT, pos=panel.gallery.cells()["lda"].center().toPoint())
    assert lab.document.classifier == "lda"
    lab.push(panel.draw_line)
    lab.drag((-1.2, 1.5), (2, -0.9))
    assert lab.result(panel.guess, "scores")[0].mistakes == 0
    lab.drag((2, -0.9), (2, 2))  # by its handle, as the Add tool is back
    assert lab.result(panel.guess, "scores")[0].mistakes > 3
    assert len(lab.document.points) == 40
    panel.gallery.grab()
