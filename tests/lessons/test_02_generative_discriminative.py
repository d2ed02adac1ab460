from dataclasses import replace

import numpy as np
import pytest

from boundary_classifiers import facts
from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.scene import Viewport
from boundary_lab.document.truth import truth_of
from lessons.measures import Shown, degrees_between


def test_model_each_class(outcome):
    drawn = Engine().scene(Request(outcome.document, Viewport(outcome.document.view, 60, 60))).primitives
    samples = {marks.class_id: marks.xy for marks in drawn if marks.role == "sample"}
    for k in (0, 1):
        real = outcome.X[outcome.y == k]
        assert samples[k].mean(axis=0) == pytest.approx(real.mean(axis=0), abs=0.25)
        assert samples[k].std(axis=0) == pytest.approx(real.std(axis=0), rel=0.2)


def test_evidence_plus_prior(scene, start, outcome):
    shift = outcome.model.decision_function(start.grid) - start.model.decision_function(start.grid)
    assert shift == pytest.approx(np.log(1 / 19))
    assert f"{shift[0]:.1f}" in scene.answer


def test_model_only_the_boundary(start, outcome):
    assert outcome.disagreement(outcome.pinned) < 0.02
    assert outcome.pinned.document.classifier == "lda"
    assert outcome.model.coef_.size + outcome.model.intercept_.size == 3
    first, second = (fact for fact in start.facts(facts.Gaussian) if fact.kind == "class")
    assert first.mean.size + second.mean.size + len(np.unique(first.covariance.round(9))) + 1 == 8  # and one prior
    assert not outcome.facts(facts.Gaussian)


def test_when_the_model_is_right(start, outcome):
    def fan(document):
        samples = (truth_of(document).sample(len(document.points), document.seed, index, 1) for index in range(20))
        weights = (Shown(replace(document, points=points)).model.coef_[0] for points in samples)
        return np.mean([degrees_between(w, [1.4, 0.9]) ** 2 for w in weights])

    assert fan(outcome.document) < fan(start.document) / 2


def test_when_the_model_is_wrong(start, outcome):
    far = start.X[:, 0] > 4
    assert outcome.model.predict_proba(start.X[far])[:, 1].min() > 0.9999
    assert start.mistakes >= 3 * outcome.mistakes
    plenty = Shown(replace(start.document, points=truth_of(start.document).sample(10_000, 0)))
    assert plenty.truth.model > 2 * outcome.truth.model
