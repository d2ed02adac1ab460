import numpy as np
import pytest

from boundary_classifiers import facts
from boundary_lab.compute.studies.linked import ProjectionStudy
from lessons.measures import degrees_between


def axis(shown):
    angle = np.radians(shown.document.focus.angle)
    return np.array([np.cos(angle), np.sin(angle)])


def shadows(shown):
    return shown.study(ProjectionStudy, shown.document.focus.angle)


def between_means(shown):
    return shown.X[shown.y == 1].mean(axis=0) - shown.X[shown.y == 0].mean(axis=0)


def test_casting_shadows(start, outcome):
    assert degrees_between(axis(start), between_means(start)) < 3
    assert abs(between_means(start) @ axis(outcome)) < abs(between_means(start) @ axis(start))
    assert np.std(start.X[start.y == 0] @ axis(outcome)) < np.std(start.X[start.y == 0] @ axis(start)) / 3
    before, after = (np.minimum(*shadows(shown).counts.values()).sum() for shown in (start, outcome))
    assert before > 25
    assert after <= 1


def test_fishers_ratio(start, outcome):
    W = sum(np.cov(start.X[start.y == k].T) for k in (0, 1))
    (best,) = outcome.facts(facts.Projection)[0].directions
    assert degrees_between(best, np.linalg.solve(W, between_means(start))) < 1e-4
    assert degrees_between(best, between_means(start)) > 15
    assert shadows(start).quotient < shadows(start).best_quotient / 10
    assert shadows(outcome).quotient == pytest.approx(shadows(outcome).best_quotient, rel=0.01)


def test_from_direction_to_decision(start, outcome):
    fisher = start.pinned
    assert np.mean(start.y == 0) == pytest.approx(0.9, abs=0.01)
    middle = start.X[start.y == 0].mean(axis=0) + between_means(start) / 2
    assert fisher.model.decision_function([middle]) == pytest.approx(0, abs=1e-9)
    assert degrees_between(start.model.coef_[0], fisher.model.coef_[0]) < 1e-4
    assert start.disagreement(fisher) > 0.05
    assert outcome.disagreement(fisher) == 0


def test_more_classes_more_directions(start, outcome):
    first, second = start.model.quotients_
    assert first / (first + second) > 0.99
    assert degrees_between(axis(outcome), start.facts(facts.Projection)[0].directions[1]) < 1
    heights = [outcome.X[outcome.y == k] @ axis(outcome) for k in range(3)]
    assert max(some.min() for some in heights) < np.median(outcome.X @ axis(outcome)) < min(map(max, heights))
