from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import mahalanobis, pdist

from boundary_classifiers import facts
from boundary_lab.compute.studies.probe import ProbeStudy
from boundary_lab.document.truth import truth_of
from lessons.measures import Shown


def test_mahalanobis_distance(scene, outcome):
    place, model = outcome.document.focus.probe, outcome.model
    assert "({:g}, {:g})".format(*place) in scene.answer
    ruler = np.linalg.norm(model.means_ - place, axis=1)
    m = [mahalanobis(place, model.means_[k], np.linalg.inv(model.covariances_[k])) for k in (0, 1)]
    reading = outcome.study(ProbeStudy, place)
    assert dict(reading.details)["Mahalanobis m"] == pytest.approx(m)
    assert ruler[1] < ruler[0]
    assert m[0] < m[1] / 1.5
    assert reading.winner == 0
    assert f"{1 - np.exp(-1 / 2):.0%} and {1 - np.exp(-4 / 2):.0%}" in scene.text


def test_qda_draws_conics(start, outcome):
    assert (start.quantity("Boundary"), outcome.quantity("Boundary")) == ("ellipse", "hyperbola")
    far = [[0, 99], [0, -99], [99, 0], [-99, 0]]
    assert start.model.predict(far).tolist() == [1, 1, 1, 1]
    assert outcome.model.predict(far).tolist() == [0, 0, 1, 1]


def test_naive_bayes(start, outcome):
    assert pdist(outcome.X) == pytest.approx(pdist(start.X))
    assert start.mistakes == outcome.using("qda").mistakes == 0
    assert outcome.mistakes >= 10
    assert np.corrcoef(outcome.X[outcome.y == 0].T)[0, 1] > 0.9
    assert not outcome.model.covariances_[:, 0, 1].any()


def test_lda_one_shared_covariance(start, outcome):
    pooled = np.average(start.model.covariances_, axis=0, weights=np.bincount(start.y))
    assert [fact.covariance for fact in outcome.facts(facts.Gaussian)] == [pytest.approx(pooled)] * 4
    bends = [np.diff(shown.model.scores([[12, 1], [13, 2], [14, 3]]), 2, axis=0) for shown in (start, outcome)]
    assert np.ptp(bends[0]) > 1
    assert bends[1] == pytest.approx(0, abs=1e-9)


def test_the_price_of_flexibility(scene, start, outcome):
    assert f"{len(start.y)} points" in scene.question
    assert start.truth.model > 1.5 * outcome.truth.model
    many = Shown(replace(start.document, points=truth_of(start.document).sample(1000, start.document.recipe.seed)))
    assert max(many.truth.model, many.using("lda").truth.model) < many.truth.bayes + 0.003
