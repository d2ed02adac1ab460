from dataclasses import replace

import numpy as np
import pytest

from boundary_lab.compute.studies.probe import SliceStudy
from boundary_lab.document.truth import truth_of
from lessons.measures import Shown


def size(model):
    return np.linalg.norm(model.coef_)


def test_a_likelihood_for_the_labels(start, outcome):
    assert start.model.predict_proba(outcome.X[-1:])[0, outcome.y[-1]] < 1e-3
    assert size(outcome.model) < size(start.model) / 2


def test_newtons_method_irls(start, outcome):
    assert start.finished.trace_.ending == outcome.model.trace_.ending == "converged"
    assert start.finished.coef_ == pytest.approx(outcome.model.coef_, rel=1e-3)
    assert start.finished.trace_.numbers[-1] > 1000
    assert outcome.model.trace_.numbers[-1] <= 10
    p, Z = outcome.model.predict_proba(start.X)[:, 1], np.column_stack([start.X, np.ones(len(start.X))])
    assert np.linalg.cond(Z.T * p * (1 - p) @ Z) > 20


def test_a_cousin_of_lda(start, outcome):
    A, B = (start.X[start.y == k] for k in (0, 1))
    pooled = (np.cov(A.T, bias=True) + np.cov(B.T, bias=True)) / 2
    assert start.model.coef_[0] == pytest.approx(np.linalg.solve(pooled, B.mean(axis=0) - A.mean(axis=0)))
    first, second = (shown.study(SliceStudy, shown.document.focus.cut).curves for shown in (start, outcome))
    assert first["Posterior"] == pytest.approx(second["Posterior"], abs=0.03)
    many = Shown(replace(start.document, points=truth_of(start.document).sample(5000, start.document.recipe.seed)))
    apart = np.linalg.norm(start.model.coef_ - outcome.model.coef_)
    assert np.linalg.norm(many.model.coef_ - many.using("logistic").model.coef_) < apart / 3


def test_when_a_line_parts_the_classes(start, outcome):
    free = start.finished
    assert np.diff([size(free.at_step(step)) for step in range(1, len(free.trace_.numbers))]).min() > 0
    assert "No finite optimum" in free.notes_[0]
    assert free.predict_proba(start.X).max(axis=1).min() > 0.9999
    assert outcome.mistakes == 0
    assert outcome.model.predict_proba(start.X).max(axis=1).min() < 0.9


def test_three_classes_the_softmax(start, outcome):
    assert np.mean(start.model.predict(start.X) == 1) < 0.03
    assert outcome.mistakes < start.mistakes / 5
    middle = outcome.study(SliceStudy, outcome.document.focus.cut).curves["Posterior"][:, 1]
    assert max(middle[0], middle[-1]) < 0.01 < 0.9 < middle[len(middle) // 2]
