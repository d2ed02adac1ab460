import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from boundary_classifiers import facts


def test_hidden_units(start, outcome):
    turn = np.linspace(0, 2 * np.pi, 720)
    rim = 6 * np.column_stack([np.cos(turn), np.sin(turn)])
    for shown in (start, start.using(hidden=(2,))):
        assert shown.mistakes > 10
        assert (shown.model.predict(rim) == 0).any()
    assert outcome.mistakes == 0
    assert outcome.model.predict(rim).all()


def test_back_propagation(start, outcome):
    """The scene's formula against finite differences of the loss at one point."""
    (wiring,) = start.facts(facts.Wiring)
    W, (*v, c) = wiring.layers[0], np.diff(wiring.layers[1], axis=0)[0]
    x, label = np.append(wiring.frame.inward(start.X[:1]), 1), start.y[0]

    def loss(W):
        return -np.log(expit(start.signs[0] * (np.tanh(W @ x) @ v + c)))

    delta = start.model.predict_proba(start.X[:1])[0, 1] - label
    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    measured = [(loss(W + nudge) - loss(W - nudge)) / 2e-6 for nudge in nudges]
    assert np.outer((1 - np.tanh(W @ x) ** 2) * v * delta, x).ravel() == pytest.approx(measured, abs=1e-7)
    assert np.diff(outcome.model.trace_.values).max() <= 0
    assert start.mistakes > 30
    assert outcome.mistakes <= 1


def test_local_minima(start, outcome):
    (wiring,) = start.facts(facts.Wiring)
    Z, decay = wiring.frame.inward(start.X), start.model.weight_decay

    def loss(theta):
        W, V = theta.reshape(2, 2, 3)
        outputs = np.tanh(Z @ W[:, :2].T + W[:, 2]) @ V[:, :2].T + V[:, 2]
        size = np.sum((W[:, :2] / wiring.frame.scale) ** 2) + np.sum(V[:, :2] ** 2)
        return (np.logaddexp(0, -start.signs * np.diff(outputs)[:, 0]).sum() + decay * size / 2) / len(Z)

    stopped = np.ravel(wiring.layers)
    assert loss(stopped) == pytest.approx(start.quantity("Loss per point"))
    assert minimize(loss, stopped, tol=1e-7).fun > 0.95 * loss(stopped)  # another optimiser cannot get out either
    assert start.mistakes > 20
    assert start.quantity("Loss per point") > 5 * outcome.quantity("Loss per point")
    assert outcome.mistakes == start.using(hidden=(8,)).mistakes == 0


def test_overfitting(scene, start, outcome):
    assert outcome.quantity("Weights and biases") == 3 * 20 + 2 * (20 + 1)
    assert f"{outcome.quantity('Weights and biases')} numbers for {len(outcome.y)} points" in scene.answer
    assert outcome.mistakes == 0 < start.mistakes
    assert outcome.truth.model > start.truth.model + 0.02


def test_weight_decay(start, outcome):
    heavy = start.using(weight_decay=10)
    assert outcome.truth.model < min(start.truth.model, heavy.truth.model) - 0.02
    assert heavy.disagreement(start.using("logistic")) < 0.1
