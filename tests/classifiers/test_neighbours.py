import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

import boundary_classifiers as bc
from boundary_classifiers import progress
from boundary_classifiers.neighbours import search
from samples import clouds

METRICS = ["euclidean", "manhattan"]


def mesh(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def by_definition(X, y, k, metric, places):
    """For whole-number coordinates, whose ties are exact."""
    distances = cdist(places, X, "sqeuclidean" if metric == "euclidean" else "cityblock")
    radius = np.sort(distances)[:, k - 1 : k]
    inside, tied = distances < radius, distances == radius
    say = inside + tied * (k - inside.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)
    return say @ np.eye(y.max() + 1)[y] / k


def test_votes_by_hand():
    X, y, origin = [[3, 4], [0, 6], [-2, 0], [20, 0]], list("ABBA"), [[0, 0]]
    assert_allclose(bc.NearestNeighbours(k=2).fit(X, y).predict_proba(origin), [[1 / 2, 1 / 2]])
    # Along the axes, (3, 4) is 7 away and loses its place to (0, 6).
    assert_allclose(bc.NearestNeighbours(k=2, metric="manhattan").fit(X, y).predict_proba(origin), [[0, 1]], atol=1e-40)
    weighted = bc.NearestNeighbours(k=3, weighting="distance").fit(X, y)
    assert_allclose(weighted.predict_proba(origin), [[6 / 26, 20 / 26]])  # 1/5 against 1/6 + 1/2
    assert_allclose(weighted.predict_proba([[3, 4]]), [[1, 0]], atol=1e-40)
    assert weighted.explain([0, 0]).points.tolist() == [2, 0, 1]


def test_points_tied_for_the_last_place_share_it():
    model = bc.NearestNeighbours(k=2).fit([[0, 1], [2, 0], [-2, 0], [0, -2]], list("ABBA"))
    assert_allclose(model.predict_proba([[0, 0]]), [[(1 + 1 / 3) / 2, (2 / 3) / 2]])
    assert_allclose(dict(model.explain([0, 0]).details)["Votes"], [4 / 3, 2 / 3])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("weighting", ["uniform", "distance"])
@pytest.mark.parametrize(("k", "dimension"), [(1, 2), (6, 2), (70, 2), (4, 1), (5, 7)])
def test_it_agrees_with_scikit_learn(metric, weighting, k, dimension):
    X, y = clouds(4, dimension, size=200)
    places = np.random.default_rng(1).normal(size=(1500, dimension)) * np.geomspace(0.5, 300, 1500)[:, None]
    ours = bc.NearestNeighbours(k=k, metric=metric, weighting=weighting).fit(X, y)
    theirs = KNeighborsClassifier(k, weights=weighting, metric=metric, algorithm="kd_tree").fit(X, y)
    assert_allclose(ours.predict_proba(places), theirs.predict_proba(places), atol=1e-9)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(8))
def test_the_search_keeps_every_tie(metric, seed, monkeypatch):
    """In tenths, rounding hides the ties. Under Manhattan distance they fill whole areas."""
    monkeypatch.setattr(search, "MOST_CANDIDATES", 2000 if seed % 2 else 10**9)
    random = np.random.default_rng(seed)
    X, k = 2 * random.integers(0, random.integers(3, 20), (300, 2)), int(random.integers(1, 12))
    y = (X[:, 0] + random.integers(0, 9, 300)) // 4 % 3
    xs, ys = np.arange(-30, 61), np.arange(50, -21, -1)
    model = bc.NearestNeighbours(k=k, metric=metric).fit(X / 10, y)
    expected = by_definition(X, y, k, metric, mesh(xs, ys))
    assert_allclose(np.exp(model.scores_on_grid(xs / 10, ys / 10)).reshape(3, -1).T, expected, atol=1e-12)
    assert_allclose(model.predict_proba(mesh(xs, ys) / 10), expected, atol=1e-12)


@pytest.mark.parametrize("reach", [0.01, 5, 5000])
def test_a_grid_of_any_size_and_order(reach):
    X, y = clouds(3, size=700)
    xs, ys = np.linspace(-reach, reach, 101), np.random.default_rng(0).uniform(-reach, reach, 3)
    theirs = KNeighborsClassifier(algorithm="kd_tree").fit(X, y)
    for across, down in ((xs, xs), (xs, ys), (ys[:1], xs)):
        field = bc.NearestNeighbours().fit(X, y).scores_on_grid(across, down)
        assert_allclose(np.exp(field).reshape(3, -1).T, theirs.predict_proba(mesh(across, down)), atol=1e-12)


@pytest.mark.parametrize("decimals", [0, 9])
def test_memory_grows_with_the_points_and_not_with_their_pairs(decimals):
    X, y = clouds(2, size=10_000)
    X = X.round(decimals)
    model, reports = bc.NearestNeighbours().fit(X, y), []
    tracemalloc.start()
    with progress.watching(reports.append):
        model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # even one bit a pair would be 50 MB
    assert reports[-1] == 1
