import numpy as np

from boundary_classifiers import facts


def test_one_gaussian_is_not_enough(start, outcome):
    assert start.disagreement(start.using("qda")) == 0
    assert start.mistakes > 20
    assert outcome.mistakes == 0


def test_fitting_by_em(start, outcome):
    def arms_of_a(shown):
        covariances = [fact.covariance for fact in shown.facts(facts.Gaussian) if fact.label == 0]
        return sorted(round(C[0, 1] / np.sqrt(C[0, 0] * C[1, 1])) for C in covariances)

    unlucky = outcome.using(seed=0)
    for shown in (outcome, unlucky):
        assert np.diff(shown.model.trace_.values).min() > -1e-9
        assert shown.model.trace_.ending == "converged"
    assert arms_of_a(outcome) == [-1, 1]
    assert [-1, 1] not in (arms_of_a(start), arms_of_a(unlucky))
    assert unlucky.quantity("Log-likelihood") < outcome.quantity("Log-likelihood") - 20


def test_how_many_components(start, outcome):
    assert outcome.quantity("Log-likelihood") < start.quantity("Log-likelihood")
    assert [outcome.quantity("Components", k) for k in (0, 1)] == [2, 2]
    assert outcome.truth.model < start.truth.model - 0.02


def test_a_bump_on_every_point(start, outcome):
    new, h = outcome.X[-1], outcome.model.bandwidth_
    assert (start.model.predict([new])[0], outcome.model.predict([new])[0]) == (1, 0)
    changed = start.grid[start.model.predict(start.grid) != outcome.model.predict(start.grid)]
    assert np.linalg.norm(changed - new, axis=1).max() < 3 * h


def test_choosing_the_bandwidth(start, outcome):
    assert start.mistakes == 0 < outcome.mistakes
    assert outcome.truth.model < start.truth.model - 0.03
    assert outcome.truth.model < start.using(bandwidth=5).truth.model
