import numpy as np
import pytest

from boundary_lab.compute.studies.probe import SliceStudy


def test_regress_on_the_labels(outcome):
    plane = np.linalg.lstsq(np.column_stack([outcome.X, np.ones(len(outcome.y))]), outcome.y)[0]
    scores = outcome.model.scores(outcome.grid)
    assert scores[:, 1] == pytest.approx(outcome.grid @ plane[:2] + plane[2])
    assert scores.sum(axis=1) == pytest.approx(1)
    section = outcome.study(SliceStudy, outcome.document.focus.cut)
    (crossing,) = section.crossings
    assert np.interp(crossing, section.distances, section.curves["Score"][:, 1]) == pytest.approx(0.5, abs=0.01)


def test_the_fits_are_not_probabilities(outcome):
    fits = outcome.model.scores(outcome.X)[:, 1]
    assert 1 / 4 < np.mean((fits < 0) | (fits > 1)) < 1 / 3


def test_punished_for_being_right(start, outcome):
    new = outcome.X[len(start.X) :]
    before, after = (shown.model.scores(new)[:, 1] for shown in (start, outcome))
    assert before.min() > 3
    assert np.abs(after - 1).max() < 0.5
    assert start.mistakes == 0
    assert outcome.mistakes >= 5
    assert np.array_equal(start.model.predict(outcome.X), outcome.y)


def test_the_masked_class(start, outcome):
    assert start.using("lda").mistakes <= 1
    assert np.mean(start.model.predict(start.X) == 1) < 0.03
    assert start.model.scores(start.X)[:, 1] == pytest.approx(1 / 3, abs=0.1)
    assert outcome.mistakes == 0
