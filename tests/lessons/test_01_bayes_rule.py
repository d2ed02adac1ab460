import numpy as np
import pytest
from scipy.special import ndtr

from boundary_lab.compute.studies.probe import SliceStudy


def test_counting_mistakes(scene, start, outcome):
    assert f"adds {outcome.mistakes - start.mistakes} in {len(outcome.y)} " in scene.answer
    near, far = np.abs(outcome.model.decision_function(outcome.X[outcome.wrong]))
    assert far > 4 * near


def test_the_discriminant_function(outcome):
    section = outcome.study(SliceStudy, outcome.document.focus.cut)
    (crossing,) = section.crossings
    assert np.interp(crossing, section.distances, section.curves["Posterior"][:, 1]) == pytest.approx(0.5, abs=0.01)
    a, b = outcome.model.predict_proba(outcome.grid).T
    assert np.array_equal(outcome.model.predict(outcome.grid), b - a > 0)


def test_the_bayes_rule(scene, start, outcome):
    for shown, apart in ((start, 4), (outcome, 2)):
        first, second = shown.document.blobs
        assert np.array_equal([first.covariance, second.covariance], [np.eye(2)] * 2)
        assert np.linalg.norm(np.subtract(first.mean, second.mean)) == apart
        assert shown.truth.bayes == pytest.approx(ndtr(-apart / 2), abs=2e-4)
        assert f"{shown.truth.bayes:.1%}" in scene.answer


def test_nothing_beats_bayes(scene, start, outcome):
    assert outcome.mistakes == 0
    for name in scene.controls.classifiers:
        truth = start.using(name).truth
        assert truth.model > truth.bayes + 0.002


def test_when_mistakes_differ_in_cost(start, outcome):
    ill = start.model.predict_proba(start.grid)[:, 1]
    assert np.array_equal(outcome.model.predict(start.grid), ill > 0.1)
    before, after = (shown.fit.training.confusion for shown in (start, outcome))
    assert outcome.mistakes > start.mistakes
    assert 9 * after[1, 0] + after[0, 1] < 9 * before[1, 0] + before[0, 1]
