import numpy as np
import pytest
from scipy.spatial.distance import cdist


def test_ask_the_neighbours(start, outcome):
    nearest = cdist(start.grid, start.X).argsort(axis=1)
    assert np.array_equal(start.model.predict(start.grid), start.y[nearest[:, 0]])
    assert outcome.model.predict_proba(start.grid)[:, 1] == pytest.approx(
        start.y[nearest[:, :15]].mean(axis=1), abs=1e-6
    )
    assert start.mistakes == 0 < outcome.mistakes
    assert outcome.truth.model < start.truth.model - 0.03


def test_a_tree_of_questions(start, outcome):
    assert start.using("svm", kernel="linear", C=np.inf).mistakes == 0
    assert start.using(max_depth=outcome.document.values["max_depth"] - 1).mistakes > 0 == outcome.mistakes
    assert outcome.quantity("Leaves") >= 8

    # The stump's one cut is along an axis, and no other leaves the classes less mixed.
    def mixing(side):
        return sum(2 * part.sum() * (1 - part.mean()) for part in (start.y[side], start.y[~side]))

    best = min(mixing(values <= cut) for values in start.X.T for cut in np.unique(values)[:-1])
    assert mixing(start.model.predict(start.X) == 1) == pytest.approx(best)


def test_a_forest_of_trees(start, outcome):
    assert outcome.truth.model < start.truth.model - 0.03
    assert start.disagreement(start.using(seed=1)) > 2 * outcome.disagreement(outcome.using(seed=1))
    assert outcome.using(trees=300).truth.model < outcome.truth.model + 0.005


def test_boosting_weak_rules(start, outcome):
    error = start.wrong.mean()
    assert start.quantity("Last tree's say α") == pytest.approx(np.log((1 - error) / error))
    assert start.model.weights_[start.wrong].sum() == pytest.approx(0.5)
    assert start.mistakes > 25
    assert outcome.mistakes == 0
    assert outcome.model.predict([[0, 0], [4, 0], [-4, 0], [0, 4], [0, -4]]).tolist() == [0, 1, 1, 1, 1]
