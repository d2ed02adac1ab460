import numpy as np
import pytest

from boundary_classifiers import facts
from boundary_lab.compute.studies.compare import GuessStudy
from boundary_lab.document import edits
from lessons.measures import Shown, degrees_between


def width(shown):
    return 2 / np.linalg.norm(shown.model.coef_)


def test_the_widest_street(scene, start):
    yours, fitted = start.study(GuessStudy, start.document.guess)
    assert 0 < yours.margin < fitted.margin / 2
    heights = np.array([[np.cos(turn), np.sin(turn)] for turn in np.linspace(0, np.pi, 20_000)]) @ start.X.T
    widest = np.max(heights[:, start.y == 1].min(axis=1) - heights[:, start.y == 0].max(axis=1))
    assert fitted.margin == pytest.approx(widest, abs=1e-3)
    assert f"{widest:.2f} wide" in scene.answer
    assert f"by {widest / 2:.2f}" in scene.answer


def test_two_rubber_bands(start, outcome):
    for shown in (start, outcome):
        ((p, q),) = ((fact.starts[0], fact.ends[0]) for fact in shown.facts(facts.Segments) if fact.kind == "gap")
        assert np.linalg.norm(p - q) == pytest.approx(width(shown))
        assert shown.model.decision_function([(p + q) / 2]) == pytest.approx(0, abs=1e-6)
        assert degrees_between(p - q, shown.model.coef_[0]) < 0.01
    assert width(outcome) < width(start) / 2
    inside = edits.add_points(start.document, start.X[start.y == 0].mean(axis=0), 1)
    assert "Not separable" in Shown(inside).model.notes_[0]


def test_one_constraint_for_each_point(start, outcome):
    behind, inside = -start.model.decision_function(outcome.X[-2:])
    assert 0 < inside < 1 < behind
    first_only = Shown(edits.add_points(start.document, outcome.X[-2], 0))
    assert first_only.model.coef_ == pytest.approx(start.model.coef_)
    leads = outcome.signs * outcome.model.decision_function(outcome.X)
    assert [leads.min(), leads[-1]] == pytest.approx([1, 1])
    assert width(outcome) < 0.7 * width(start)


def test_multipliers_are_forces(start, outcome):
    for shown, pushes in ((start, [-0.25, -0.25, 0.5]), (outcome, [-0.45, -0.05, 0.5])):
        model = shown.model
        assert model.dual_coef_[0] == pytest.approx(pushes)
        assert model.coef_ == pytest.approx(model.dual_coef_ @ shown.X[model.support_], abs=1e-6)
        assert [*model.coef_[0], *model.intercept_] == pytest.approx([1, 0, 0], abs=1e-6)


def test_only_support_vectors_matter(start, outcome):
    assert (len(start.X), len(outcome.X)) == (60, 3)
    assert sorted(outcome.X.tolist()) == sorted(start.X[start.model.support_].tolist())
    assert outcome.model.decision_function(start.grid) == pytest.approx(start.model.decision_function(start.grid))
    for row in start.model.support_:
        assert width(Shown(edits.delete_points(start.document, [row]))) > width(start) + 1e-3
