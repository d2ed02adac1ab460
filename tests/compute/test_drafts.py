"""The shortcuts of a picture in motion, and how far they may stray."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.fitting import Fit
from boundary_lab.compute.grid import contours
from boundary_lab.compute.scene import Lines, Text, Viewport
from boundary_lab.document import Recipe, edits
from boundary_lab.document.generators import generate

WIDTH, HEIGHT = 600, 480
ROWS, COLUMNS = np.mgrid[:40, :60]


def scene_of(document, draft):
    viewport = Viewport.showing(document.view, document.axis_units, WIDTH, HEIGHT)
    return Engine().scene(Request(document, viewport, draft)), viewport


def pixels_along(document, role, draft):
    """A place at least every quarter of a pixel along the lines."""
    scene, viewport = scene_of(document, draft)
    places = []
    for line in (viewport.to_pixels(p.xy) for p in scene.primitives if isinstance(p, Lines) and p.role == role):
        lengths = np.linalg.norm(np.diff(line, axis=0), axis=1)
        places += [np.linspace(*line[i : i + 2], int(4 * lengths[i]) + 2) for i in np.flatnonzero(lengths > 0)]
    return np.vstack(places)


def strays(places, others):
    on_canvas = ((places > 0) & (places < [WIDTH, HEIGHT])).all(axis=1)
    return KDTree(others).query(places[on_canvas])[0]


@pytest.mark.parametrize("shape", ["moons", "row"])
@pytest.mark.parametrize(
    ("classifier", "settings", "role"),
    [
        ("qda", {}, "boundary"),
        ("lda", {}, "boundary"),
        ("network", {}, "boundary"),
        ("logistic", {"penalty": 1}, "probability"),
        ("logistic", {"penalty": 1, "degree": 2}, "probability"),
        ("kde", {}, "estimate"),
        ("svm", {}, "boundary"),
        ("svm", {}, "margin"),
        ("svm", {"kernel": "linear"}, "margin"),
        ("svm", {"sigma": 0.25}, "margin"),
    ],
)
def test_a_drafts_lines_lie_on_those_of_the_picture_at_rest(classifier, settings, role, shape):
    document = edits.change_settings(replace(generate(Recipe(shape, 90, 0.6)), classifier=classifier), settings)
    draft, at_rest = (pixels_along(document, role, draft) for draft in (True, False))
    for distances in (strays(draft, at_rest), strays(at_rest, draft)):
        assert np.quantile(distances, 0.9) < 1  # the rest are at corners and in specks between samples


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize("shape", ["moons", "row"])
def test_probability_lines_lie_where_the_model_gives_what_is_written_on_them(shape, draft):
    document = edits.change_settings(replace(generate(Recipe(shape, 90, 1)), classifier="logistic"), {"penalty": 1})
    scene, model = scene_of(document, draft)[0], Fit.of(document).model
    labels = [item for item in scene.primitives if isinstance(item, Text)]
    assert len(labels) >= 4
    for label in labels:
        assert_allclose(model.predict_proba([label.xy])[0, label.class_id], int(label.text[:-1]) / 100, atol=0.003)


def test_a_planes_contour_is_its_two_ends():
    (line,) = contours(COLUMNS + 2.0 * ROWS, [70])
    assert sorted(line.tolist()) == [[0, 35], [59, 5.5]]


def test_one_stray_sample_is_not_taken_for_a_plane():
    values = COLUMNS + 2.0 * ROWS
    values[33, 47] = 0
    (line,) = contours(values, [70])
    assert np.count_nonzero(np.abs(line - [47, 33]).max(axis=1) < 1) >= 4
