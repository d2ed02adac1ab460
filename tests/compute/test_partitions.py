"""The pictures of neighbours and trees, against geometry worked out by hand or by SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import Voronoi
from scipy.spatial.distance import cdist

from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.fitting import Fit
from boundary_lab.compute.roles import MOST_GROWTH
from boundary_lab.compute.scene import Viewport
from boundary_lab.compute.studies.probe import ProbeStudy, SliceStudy
from boundary_lab.document import Document, Points, Recipe, View, edits
from boundary_lab.document.generators import generate

SQUARE = View(0, 10, 0, 10)
ROW = [[x, 5] for x in range(1, 9)], [0, 0, 0, 1, 1, 0, 1, 1]


def document_of(X, y, classifier, view=SQUARE, **settings):
    document = Document(Points.of(np.array(X, dtype=float), np.array(y)), classifier=classifier, view=view)
    while len(document.classes) <= max(y):
        document = edits.add_class(document)
    return edits.change_settings(document, settings)


def marks(document, role, draft=False):
    viewport = Viewport.showing(document.view, document.axis_units, 400, 400)
    return [item for item in Engine().scene(Request(document, viewport, draft)).primitives if item.role == role]


def line(document, role, draft=False):
    (found,) = marks(document, role, draft)
    return found.xy


def along(xy, view=SQUARE):
    """Places all along the polylines, within the view."""
    places = (xy[:-1] + np.linspace(0, 1, 400)[:, None, None] * np.diff(xy, axis=0)).reshape(-1, 2)
    return places[((places > [view.left, view.bottom]) & (places < [view.right, view.top])).all(axis=1)]


def furthest(places, xy):
    """From any of the places to the polylines."""
    real = ~np.isnan(xy[:-1, 0] + xy[1:, 0])
    starts, chords = xy[:-1][real], np.diff(xy, axis=0)[real]
    offsets = places[:, None] - starts
    shares = np.clip((offsets * chords).sum(axis=2) / ((chords**2).sum(axis=1) + 1e-300), 0, 1)
    return np.linalg.norm(offsets - shares[..., None] * chords, axis=2).min(axis=1).max()


def pixels_apart(drawn, expected):
    expected = np.array(expected, dtype=float)
    return 40 * max(furthest(along(drawn), expected), furthest(along(expected), drawn))


GAP = [np.nan, np.nan]


@pytest.mark.parametrize("draft", [False, True])
def test_a_slanted_boundary_between_two_neighbours_is_one_straight_line(draft):
    drawn = line(document_of([[4, 3], [6, 8]], [0, 1], "knn", k=1), "boundary", draft)
    assert len(drawn) <= 3
    assert pixels_apart(drawn, [[0, 7.5], [10, 3.5]]) < (0.6 if draft else 0.15)


def test_a_tied_vote_is_drawn_as_the_first_class():
    """With k = 2 the pairs are AB up to x = 3, then BC up to x = 6, then CC. So the winners are A, B and C."""
    drawn = line(document_of([[1, 5], [4, 5], [5, 5], [8, 5]], [0, 1, 2, 2], "knn", k=2), "boundary")
    assert pixels_apart(drawn, [[3, 0], [3, 10], GAP, [6, 0], [6, 10]]) < 0.3


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_a_tree_has_square_corners_even_in_a_draft(draft, shift):
    X = np.array([[2.1, 2], [2.1, 6.7], [5, 2], [5, 6.7], [5, 7]]) + shift
    document = document_of(X, [0, 0, 1, 2, 2], "tree", View(*np.array([0, 10, 0, 10]) + shift))
    expected = [[3.55, 0], [3.55, 10], GAP, [3.55, 4.35], [10, 4.35]]
    for role in ("boundary", "split"):
        drawn = line(document, role, draft) - shift
        assert pixels_apart(drawn, expected) < 0.75
        assert not (np.abs(np.diff(drawn, axis=0)).min(axis=1) > 0).any()


@pytest.mark.parametrize("classifier", ["knn", "tree", "forest", "adaboost"])
def test_the_boundary_passes_between_every_two_pixels_that_differ(classifier):
    random = np.random.default_rng(2)
    document = document_of(random.integers(1, 10, (25, 2)), np.arange(25) % 4, classifier)
    ticks = (np.arange(400) + 0.5) / 40
    xs, ys = np.meshgrid(ticks, ticks[::7])
    labels = Fit.of(document).model.predict(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    change = labels[:, 1:] != labels[:, :-1]
    assert furthest(np.column_stack([xs[:, 1:][change] - 1 / 80, ys[:, 1:][change]]), line(document, "boundary")) < 0.02


def test_voronoi_cells_agree_with_scipy():
    X = np.random.default_rng(0).uniform(0.5, 9.5, (25, 2))
    diagram = Voronoi(np.vstack([X, [[-90, -90], [-90, 99], [99, -90], [99, 99]]]))
    ridges = [[*diagram.vertices[ends], GAP] for ends in diagram.ridge_vertices if min(ends) >= 0]
    drawn = line(document_of(X, np.arange(25) % 2, "knn", k=1), "voronoi")
    assert pixels_apart(drawn, np.vstack(ridges)) < 1.5


def test_a_manhattan_bisector_has_three_pieces():
    drawn = line(document_of([[3, 4], [7, 6]], [0, 1], "knn", k=1, metric="manhattan"), "voronoi")
    assert pixels_apart(drawn, [[6, 0], [6, 4], [4, 6], [4, 10]]) < 0.8


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_voronoi_edges_are_equally_far_from_two_points_as_the_model_measures(metric):
    X, view = np.random.default_rng(1).random((20, 2)) * [1000, 1], View(0, 1000, 0, 1)
    document = document_of(X, np.arange(20) % 2, "knn", view, k=1, metric=metric, standardise=True)
    places = along(line(document, "voronoi"), view) / X.std(axis=0)
    nearest = np.sort(cdist(places, X / X.std(axis=0), "cityblock" if metric == "manhattan" else metric))
    assert len(places) > 5000
    assert (nearest[:, 1] - nearest[:, 0]).max() < 0.025  # about two pixels
    assert not marks(edits.change_settings(document, {"k": 2}), "voronoi")


def test_a_step_shows_its_split_and_the_cell_that_it_divides():
    document = replace(document_of(*ROW, "tree"), step=2)
    assert pixels_apart(line(document, "new-split"), [[5.5, 0], [5.5, 10]]) < 0.6
    assert line(document, "split-cell")[:, 0].min() == 3.5
    assert pixels_apart(line(document, "split"), [[3.5, 0], [3.5, 10], GAP, [5.5, 0], [5.5, 10]]) < 0.6
    assert not marks(replace(document, step=None), "new-split")


def test_a_round_shows_its_tree_and_the_weights_that_follow():
    document = document_of(*ROW, "adaboost")
    assert pixels_apart(line(replace(document, step=2), "member"), [[6.5, 0], [6.5, 10]]) < 0.6
    (weights,) = marks(replace(document, step=1), "weight")
    assert_allclose((weights.sizes * MOST_GROWTH) ** 2, np.array([1, 1, 1, 1, 1, 7, 1, 1]) * 8 / 14)


def test_a_forest_sizes_only_its_training_points():
    document = replace(generate(Recipe("moons", size=40)), classifier="forest", hold_out=0.25, step=3)
    (draws,) = marks(document, "draws")
    assert draws.rows.tolist() == document.training_rows.tolist()
    assert_allclose(((draws.sizes * MOST_GROWTH) ** 2).sum(), 30)


def test_the_probe_shows_the_neighbours_and_no_votes_as_nothing():
    document = document_of(*ROW, "knn", k=2)
    (reading,) = ProbeStudy(document, (1.2, 5.0)).run(Engine())
    assert reading.strongest.tolist() == [[1, 5], [2, 5]]
    assert reading.total.tolist() == [0, -np.inf]
    assert reading.outcomes[0][1].tolist() == [1, 0]
    (section,) = SliceStudy(document, ((0, 5), (9, 5))).run(Engine())
    assert list(section.curves) == ["Posterior"]
