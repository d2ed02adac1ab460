import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

import boundary_classifiers as bc
from boundary_classifiers.facts import Hyperplane
from boundary_classifiers.network.layers import Architecture, NetworkLoss, with_ones
from boundary_classifiers.numerics import optimisers
from samples import clouds, facts_of, generated, said


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
@pytest.mark.parametrize("hidden", [(4,), (3, 5)])
def test_back_propagation_matches_finite_differences(activation, loss, hidden):
    X, y = clouds(3)
    random, architecture = np.random.default_rng(0), Architecture((2, *hidden, 3), activation)
    theta = random.normal(size=architecture.weight_count)
    objective = NetworkLoss(architecture, with_ones(X), np.eye(3)[y].T, loss, random.random(len(theta)))
    assert_allclose(objective(theta).gradient, approx_fprime(theta, lambda t: objective(t).value, 1e-7), atol=1e-5)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize("loss", ["cross-entropy", "squared"])
@pytest.mark.parametrize("optimiser", ["lbfgs", "cg", "sgd"])
def test_every_combination_learns_xor(activation, loss, optimiser):
    model = bc.NeuralNetwork(activation=activation, loss=loss, optimiser=optimiser).fit(*generated("xor"))
    assert model.score(*generated("xor", seed=1)) > 0.95


def test_the_decay_is_on_the_weights_in_the_users_units():
    """At the optimum of loss + ½λ‖W‖², the reported first-layer lines and the outputs must add up."""
    X, y = clouds()
    X = X * 3 + 50
    model = bc.NeuralNetwork(hidden=(3,), weight_decay=2).fit(X, y)
    units = facts_of(model, Hyperplane)
    hidden = np.tanh(np.column_stack([X @ unit.weights + unit.bias for unit in units]))
    output = np.linalg.lstsq(np.column_stack([hidden, np.ones(len(X))]), model.scores(X))[0][:-1]
    squares = sum(unit.weights @ unit.weights for unit in units) + (output**2).sum()
    log_loss = -np.log(model.predict_proba(X)[np.arange(len(y)), y]).sum()
    assert model.trace_.values[-1] * len(y) == pytest.approx(log_loss + squares, rel=1e-4)


def test_decay_that_hides_an_axis_is_pointed_out():
    X, y = generated("moons")
    model = bc.NeuralNetwork().fit(X / 1000, y)
    assert model.set_params(**said(model, "hides it").remedy.settings).fit(X / 1000, y).score(X / 1000, y) > 0.95


def test_the_seed_decides_the_result():
    X, y = generated("moons", size=60)
    first, again, other = (bc.NeuralNetwork(seed=seed).fit(X, y).scores(X) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("optimiser", [optimisers.lbfgs, optimisers.conjugate_gradient])
def test_the_optimisers_find_the_bottom_of_rosenbrocks_valley(optimiser):
    def valley(theta):
        x, y = theta
        gradient = np.array([2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)])
        return optimisers.Position(theta, (1 - x) ** 2 + 100 * (y - x * x) ** 2, gradient)

    start = valley(np.array([-1.2, 1.0]))
    descent = optimisers.descend(start, optimiser(valley, start), 200, lambda here: here.value < 1e-14)
    assert_allclose(descent.at(-1).theta, [1, 1], atol=1e-5)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize("hidden", [(5,), (4, 3)])
def test_the_grid_gives_the_scores_at_every_zoom(activation, hidden):
    model = bc.NeuralNetwork(hidden=hidden, activation=activation, iterations=30).fit(*clouds(3))
    for reach in np.geomspace(1e-6, 1e6, 49):
        xs, ys = reach * np.linspace(-1, 1, 9), reach * np.linspace(1, -0.5, 7)
        expected = model.scores(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).T.reshape(3, 7, 9)
        assert_allclose(model.scores_on_grid(xs, ys), expected, rtol=1e-12, atol=1e-12 * max(reach, 1))
