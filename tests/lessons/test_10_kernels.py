import numpy as np
import pytest
from scipy.spatial.distance import cdist

from boundary_classifiers import facts
from boundary_lab.compute.studies.tune import TuneStudy


def test_lift_the_points(start, outcome):
    assert start.mistakes > 25
    (lift,), (x1, x2) = outcome.facts(facts.Lift), outcome.X.T
    assert lift.points == pytest.approx(np.column_stack([x1**2, np.sqrt(2) * x1 * x2, x2**2]))
    ((w, b),) = lift.planes
    assert np.array_equal(np.sign(lift.points @ w + b), outcome.signs)
    assert np.array_equal(x1**2 + x2**2 > 4, outcome.y)


def test_the_kernel_trick(start, outcome):
    model = outcome.model
    bumps = np.exp(-cdist(outcome.grid, outcome.X[model.support_], "sqeuclidean") / (2 * 0.6**2))
    assert model.decision_function(outcome.grid) == pytest.approx(bumps @ model.dual_coef_[0] + model.intercept_)
    assert start.mistakes > 40
    assert outcome.mistakes == 0


def test_a_soft_margin(start, outcome):
    assert (start.mistakes, outcome.mistakes) == (0, 1)
    assert np.linalg.norm(start.model.coef_) > 3 * np.linalg.norm(outcome.model.coef_)
    assert np.abs(outcome.model.dual_coef_).max() == pytest.approx(0.3)


def test_nu_a_share_in_place_of_a_price(start, outcome):
    assert len(start.y) == 100
    for shown, share in ((start, 15), (outcome, 60)):
        leads = shown.signs * shown.model.decision_function(shown.X)
        violations, support = np.sum(leads < 0.99), len(shown.model.support_)
        assert share - 4 <= violations <= share <= support <= share + 4
    assert np.linalg.norm(outcome.model.coef_) < np.linalg.norm(start.model.coef_) / 2


def test_tuning_by_cross_validation(start, outcome):
    study = TuneStudy.of(start.document, start.document.focus.tuned)
    trials = sorted(study.run(start.engine), key=lambda trial: trial.values)
    least = min(trial.validated_error for trial in trials)
    assert trials[0].training_error == 0
    assert min(trials[0].validated_error, trials[-1].validated_error) > 2 * least
    assert outcome.validated_error <= least
    assert outcome.truth.model < min(start.truth.model, start.using(sigma=trials[-1].values[0]).truth.model) / 2
