from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from boundary_classifiers import CATALOGUE
from boundary_lab.compute import curves
from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.field import boundary
from boundary_lab.compute.fitting import Fit
from boundary_lab.compute.grid import Grid
from boundary_lab.compute.roles import ROLES
from boundary_lab.compute.scene import TINTS, Arrow, Raster, Text, Viewport
from boundary_lab.document import Document, PointClass, Points, Recipe, View, edits
from boundary_lab.document.generators import generate
from samples import T_LABELS, XOR, XOR_LABELS, T


def viewport_of(document):
    return Viewport.showing(document.view, document.axis_units, 300, 200)


def draw(document, engine=None):
    return (engine or Engine()).scene(Request(document, viewport_of(document)))


def document_of(X, y, classifier, **settings):
    classes = tuple(PointClass(k, "ABC"[k]) for k in range(3))
    return edits.change_settings(
        edits.fit_view(Document(Points.of(X, y), classes=classes, classifier=classifier)), settings
    )


def of_role(scene, role):
    return [primitive for primitive in scene.primitives if primitive.role == role]


def vertices(scene, role):
    xy = np.vstack([primitive.xy for primitive in of_role(scene, role) if not isinstance(primitive, Text)])
    return xy[~np.isnan(xy[:, 0])]


@pytest.mark.parametrize("classifier", CATALOGUE)
@pytest.mark.parametrize("shape", ["moons", "row"])
def test_regions_boundary_and_errors_show_the_model(classifier, shape):
    document = replace(generate(Recipe(shape, size=60, noise=0.6)), classifier=classifier)
    scene, model, viewport = draw(document), Fit.of(document).model, viewport_of(document)
    (raster,) = [primitive for primitive in scene.primitives if isinstance(primitive, Raster)]
    rows, columns = np.random.default_rng(0).integers(0, raster.codes.shape, (300, 2)).T
    view, (height, width) = raster.view, raster.codes.shape
    xs = view.left + (columns + 0.5) / width * (view.right - view.left)
    ys = view.top - (rows + 0.5) / height * (view.top - view.bottom)
    assert (raster.codes[rows, columns] // TINTS == model.predict(np.column_stack([xs, ys]))).all()
    # Within a pixel of each vertex of the boundary, the prediction changes.
    around = np.exp(2j * np.pi * np.arange(16) / 16)
    near = vertices(scene, "boundary")[:, None] + np.column_stack([around.real, around.imag]) * viewport.pixel
    assert np.ptp(model.predict(near.reshape(-1, 2)).reshape(len(near), -1), axis=1).all()
    wrong = np.flatnonzero(model.predict(document.points.xy) != document.points.ids)
    assert [row for marks in of_role(scene, "error") for row in marks.rows] == wrong.tolist()
    assert scene.training.mistakes == len(wrong)


@pytest.mark.parametrize("classifier", CATALOGUE)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([], []),
        ([[1, 1]], [2]),
        ([[1, 1]] * 3, [0, 0, 2]),
        ([[0, 0], [1, 1], [2, 2]], [0, 2, 0]),
        (XOR, XOR_LABELS),
        (T + 1e9, T_LABELS),
        (T * [1e6, 0.1], T_LABELS),
        (T, [-1] * 6),
    ],
)
def test_degenerate_data_always_draws(classifier, X, y):
    document = replace(document_of(X, y, classifier), overlays=dict.fromkeys(ROLES, True), hold_out=0.3, folds=5)
    engine = Engine()
    scene = draw(document, engine)
    engine.cross_validation(document)
    assert scene.primitives or scene.notes
    for raster in of_role(scene, "regions"):
        assert set(np.unique(raster.codes // TINTS)) <= set(y)  # an emptied class lends nobody its colour


def test_the_margin_and_boundary_lie_where_the_algebra_says():
    scene = draw(document_of(T, T_LABELS, "svm", kernel="linear", C="inf"))
    assert_allclose(vertices(scene, "boundary").sum(axis=1), 3.5)
    assert len(vertices(scene, "boundary")) == 2  # a straight line needs no more
    assert set(vertices(scene, "margin").sum(axis=1).round(6)) == {1, 6}
    assert of_role(scene, "free")[0].rows.tolist() == [1, 2, 3]


def test_ellipses_hold_the_mass_on_their_labels():
    X = np.random.default_rng(0).normal(size=(20_000, 2)) @ [[2, 1], [0, 0.5]]
    scene = draw(document_of(X, [0] * len(X), "qda"))
    precision = np.linalg.inv(np.cov(X.T))

    def distance(xy):
        return (((xy - X.mean(axis=0)) @ precision) * (xy - X.mean(axis=0))).sum(axis=-1)

    labels = [primitive for primitive in scene.primitives if isinstance(primitive, Text)]
    assert [label.text for label in labels] == ["39%", "86%"]
    for label in labels:
        assert np.mean(distance(X) < distance(label.xy)) == pytest.approx(int(label.text[:2]) / 100, abs=0.015)


def test_the_weight_arrow_looks_perpendicular_on_standardised_axes():
    document = document_of(T * [1000, 1], T_LABELS, "logistic", standardise=True, penalty=1)
    scene, viewport = draw(document), viewport_of(document)
    (arrow,) = [primitive for primitive in scene.primitives if isinstance(primitive, Arrow)]
    along = np.diff(viewport.to_pixels(vertices(scene, "boundary")), axis=0)[0]
    assert (viewport.to_pixels(arrow.end) - viewport.to_pixels(arrow.start)) @ along == pytest.approx(0, abs=1e-4)
    assert Fit.of(document).model.predict([arrow.end]) == [1]


def test_costs_move_the_boundary_but_not_the_ellipses():
    plain = generate(Recipe("blobs"))
    before, after = draw(plain), draw(replace(plain, costs=((0, 1), (20, 0))))
    assert_allclose(vertices(before, "density"), vertices(after, "density"))
    assert after.training.confusion[:, 1].sum() > before.training.confusion[:, 1].sum()


def test_looking_around_never_refits():
    engine, document = Engine(), replace(generate(Recipe()), classifier="perceptron")
    first = engine.fit(document)
    draw(replace(document, view=View(0, 1, 0, 1), overlays={"best": False}, step=3), engine)
    assert engine.fit(document) is first
    assert engine.fit(edits.add_points(document, [0, 0], 0)) is not first


def test_held_out_points_are_tested_and_not_learnt_from():
    document = replace(generate(Recipe(size=100)), hold_out=0.2)
    scene = draw(document)
    assert (scene.training.total, scene.testing.total) == (80, 20)
    moved = edits.place_points(document, document.held_out, [9, 9])
    assert_allclose(vertices(draw(moved), "boundary"), vertices(scene, "boundary"))


def test_simplifying_stays_within_its_tolerance():
    t = np.linspace(0, 2 * np.pi, 2000)
    circle = 200 * np.column_stack([np.cos(t), np.sin(t)])
    thin = curves.simplified(curves.joined([circle, np.array([[0.0, 0], [1, 0], [2, 0]])]), 0.1)
    ring, line = thin[:-3], thin[-2:]
    assert len(ring) < 150
    assert np.hypot(*((ring[1:] + ring[:-1]) / 2).T).min() > 199.9
    assert line.tolist() == [[0, 0], [2, 0]]


def test_each_stretch_of_boundary_is_drawn_once():
    """Three rays from the origin to the edge of the grid: twice over, a dashed one would look solid."""
    axis = np.linspace(-1.003, 1.003, 201)
    x, y = np.meshgrid(axis, axis)
    line = boundary(Grid(axis, axis, 1), np.array([0 * x, x, y]))
    assert np.nansum(np.hypot(*np.diff(line, axis=0).T)) == pytest.approx(1.003 * (2 + np.sqrt(2)), abs=0.05)


@pytest.mark.parametrize(
    ("classifier", "settings"),
    [
        ("perceptron", {"epochs": 2}),
        ("logistic", {"iterations": 2}),
        ("logistic", {"optimiser": "gd", "step_size": 1e6, "penalty": 1.0}),
        ("network", {"iterations": 2}),
        ("mixture", {"iterations": 2}),
        ("svm", {"solver": "smo"}),
    ],
)
def test_how_a_fit_ended_is_not_said_midway_along_its_timeline(classifier, settings, monkeypatch):
    monkeypatch.setattr("boundary_classifiers.svm.machine.MOST_SMO_STEPS", 3)
    document = edits.change_settings(edits.choose_classifier(generate(Recipe(size=60)), classifier), settings)
    (note,) = draw(document).notes
    assert "cap" in note or "diverged" in note
    assert not draw(replace(document, step=1)).notes


def test_other_notes_stay_midway_along_the_timeline():
    document = replace(document_of(T, T_LABELS, "logistic"), step=1)
    assert "No finite optimum" in draw(document).notes[0]


@pytest.mark.parametrize("classifier", ["svm", "nu-svm"])
def test_drafts_resume_and_the_picture_at_rest_is_a_cold_fit(classifier):
    engine, document = Engine(), edits.choose_classifier(generate(Recipe(size=150)), classifier)
    viewport, row = viewport_of(document), draw(document, engine).support.indices[:1]
    for _ in range(8):
        document = edits.place_points(document, row, document.points.xy[row] + 0.1)
        resumed = engine.scene(Request(document, viewport, draft=True))
    cold = Engine().scene(Request(document, viewport, draft=True))
    assert not np.array_equal(resumed.support.alpha, cold.support.alpha)  # so it did come another way
    on_the_line = Fit.of(document).model.decision_function(vertices(resumed, "boundary"))
    assert np.abs(on_the_line).max() < 0.02
    assert_array_equal(vertices(draw(document, engine), "boundary"), vertices(draw(document), "boundary"))
    assert not engine.fit(document).model.resumed_


@pytest.mark.parametrize("seed", range(20))
def test_rough_simplifying_stays_close_and_keeps_ends_corners_and_gaps(seed):
    random = np.random.default_rng(seed)
    turns = random.normal(0, 10 ** random.uniform(-3, 0), 300) * (random.random(300) < random.choice([0.05, 1]))
    z = np.cumsum(random.choice([0, 1, 3, 5], 300) * np.exp(1j * np.cumsum(turns)))
    curve, corner = np.column_stack([z.real, z.imag]), np.array([[0.0, 0], [1, 0], [1, 0], [1, 1]])
    straight = np.outer(np.arange(200.0), [3, 1])
    thin = curves.roughly_simplified(curves.joined([curve, corner, straight]), 0.3, 100)
    kept, _, bent, _, line = np.split(thin, np.add.outer(np.flatnonzero(np.isnan(thin[:, 0])), [0, 1]).ravel())
    assert line.tolist() == [[0, 0], [597, 199]]
    assert np.unique(bent, axis=0).tolist() == [[0, 0], [1, 0], [1, 1]]
    assert_array_equal(kept[[0, -1]], curve[[0, -1]])
    starts, chords = kept[:-1] @ [1, 1j], np.diff(kept @ [1, 1j]) + 1e-12
    offsets = z[:, None] - starts
    assert np.abs(offsets - np.clip((offsets / chords).real, 0, 1) * chords).min(axis=1).max() < 0.4
