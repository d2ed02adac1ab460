import numpy as np
import pytest
from scipy.optimize import nnls

from boundary_classifiers import facts


def test_learning_from_mistakes(start, outcome):
    ((row,),) = (fact.indices for fact in outcome.facts(facts.ActiveSamples))
    before, after = (start.signs * (start.X @ s.model.coef_[0] + s.model.intercept_) for s in (start, outcome))
    assert before[row] <= 0
    assert after[row] - before[row] == pytest.approx(start.X[row] @ start.X[row] + 1)
    assert ((before > 0) & (after < 0)).any()
    assert start.finished.trace_.ending == "converged"


def test_it_stops_if_it_can(start, outcome):
    def bound(shown):
        """γ is the distance from the origin to the hull of the points y·(x, 1)."""
        Z = np.column_stack([shown.X, np.ones(len(shown.X))]).T * shown.signs
        shares = nnls(np.vstack([Z, np.ones(len(shown.X))]), [0, 0, 0, 1])[0]
        return (Z**2).sum(axis=0).max() / np.sum((Z @ shares / shares.sum()) ** 2)

    easy, hard = (shown.model.trace_.numbers[-1] for shown in (start, outcome))
    assert start.mistakes == outcome.mistakes == 0
    assert easy <= bound(start) < bound(outcome)
    assert 10 * easy < hard <= bound(outcome)


def test_many_right_answers(outcome):
    others = [fact for fact in outcome.facts(facts.OtherBoundary) if fact.kind == "start"]
    assert len(others) == 20
    clearances = []
    for other in others:
        ((b, *w),) = np.diff(other.scores.weights, axis=0)
        clearances.append(np.min(outcome.signs * (other.frame.inward(outcome.X) @ w + b)) / np.linalg.norm(w))
    assert 0 < min(clearances) < max(clearances) / 10


def test_when_no_line_will_do(start, outcome):
    longer = start.using(epochs=200).model
    assert not start.model.separable_
    assert longer.trace_.ending == "capped"
    assert np.linalg.norm(longer.coef_) < 15
    assert (
        outcome.mistakes == start.finished.trace_.values.min() < np.sum(start.finished.predict(start.X) != start.y) / 2
    )
