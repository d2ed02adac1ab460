"""A network's forward pass and, by back-propagation, the gradient of its loss.

A layer is one matrix (outputs, inputs + 1) whose last column holds the biases, and every signal ends in a row of ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from .. import progress
from ..arrays import Array, blocks
from ..numerics.logspace import normalise
from ..numerics.optimisers import Position


def _sigmoid(a: Array) -> Array:
    a *= 0.5
    np.tanh(a, out=a)  # the same function, and it cannot overflow
    a *= 0.5
    a += 0.5
    return a


def _reciprocal(a: Array) -> Array:
    return np.reciprocal(a, out=a)


def _tanh_slope(h: Array) -> Array:
    return np.subtract(1, np.square(h, out=h), out=h)


# Each activation, and its derivative in terms of its own output h. Both may overwrite their input.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    "sigmoid": (_sigmoid, lambda h: h - h * h),
    "tanh": (lambda a: np.tanh(a, out=a), _tanh_slope),
    "relu": (lambda a: np.maximum(a, 0, out=a), np.sign),
}


@dataclass(frozen=True)
class Architecture:
    sizes: tuple[int, ...]  # inputs, each hidden layer, classes
    activation: str

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    def layers(self, theta: Array) -> list[Array]:
        """Views into the flat vector of all weights and biases."""
        layers, start = [], 0
        for inputs, outputs in pairwise(self.sizes):
            layers.append(theta[start : (start := start + outputs * (inputs + 1))].reshape(outputs, inputs + 1))
        return layers

    def forward(self, layers: list[Array], inputs: Array) -> list[Array]:
        """Inputs (D + 1, n) -> the inputs, each hidden layer's outputs (H + 1, n), and last the scores (K, n)."""
        activate = ACTIVATIONS[self.activation][0]
        signals = [inputs]
        for W in layers[:-1]:
            hidden = np.empty((len(W) + 1, inputs.shape[1]))
            hidden[-1] = 1
            activate(np.dot(W, signals[-1], out=hidden[:-1]))
            signals.append(hidden)
        return [*signals, layers[-1].dot(signals[-1])]

    def forward_on_grid(self, layers: list[Array], xs: Array, ys: Array) -> Array:
        """The scores (K, len(ys), len(xs)) at every (x, y)."""
        first, second, *rest = layers
        a, b = first[:, :1] * xs, first[:, 1:2] * ys + first[:, 2:]  # a first unit's input is aₓ + bᵧ
        # Both a + b and 1 + e⁻ᵃ·e⁻ᵇ are products of two thin matrices.
        ones_a, ones_b = np.ones(a.shape), np.ones(b.shape)
        if self.activation == "relu" or np.abs(a).max() + np.abs(b).max() >= 300:  # the exponentials could overflow
            across, down, activate = [a, ones_a], [ones_b, b], ACTIVATIONS[self.activation][0]
        else:
            # σ(a + b) = 1 / (1 + e⁻ᵃ·e⁻ᵇ) needs no exponential at each place. The next layer makes tanh a = 2σ(2a) − 1.
            gain, weights = 2 if self.activation == "tanh" else 1, second[:, :-1]
            across, down, activate = [np.exp(-gain * a), ones_a], [np.exp(-gain * b), ones_b], _reciprocal
            second = np.column_stack([gain * weights, second[:, -1] - (gain - 1) * weights.sum(axis=1)])
        left, right = np.stack(down, axis=2), np.stack(across, axis=1)
        scores = np.empty((self.sizes[-1], len(ys), len(xs)))
        for rows in blocks(len(ys), len(xs) * max(self.sizes)):
            progress.report()
            hidden = np.empty((len(first) + 1, len(ys[rows]), len(xs)))
            hidden[-1] = 1
            activate(np.matmul(left[:, rows], right, out=hidden[:-1]))
            outputs = self.forward([second, *rest], hidden.reshape(len(hidden), -1))[-1]
            scores[:, rows] = outputs.reshape(len(scores), -1, len(xs))
        return scores

    def random_start(self, random: np.random.Generator) -> Array:
        """Weights sized so that each unit starts in its responsive range, with the first lines spread out."""
        theta = np.zeros(self.weight_count)
        first, *rest = self.layers(theta)
        gain = 2.0 if self.activation == "sigmoid" else 1.0
        first[:] = random.normal(0, 2 * gain / np.sqrt(self.sizes[0]), first.shape)
        for W in rest:
            W[:, :-1] = random.normal(0, gain / np.sqrt(W.shape[1] - 1), W[:, :-1].shape)
        return theta


def with_ones(Z: Array) -> Array:
    """(n, D) -> (D + 1, n)."""
    return np.vstack([Z.T, np.ones(len(Z))])


@dataclass(frozen=True)
class NetworkLoss:
    """The mean loss over the points plus ½ Σ decayⱼ·θⱼ²."""

    architecture: Architecture
    inputs: Array  # (D + 1, n)
    targets: Array  # (K, n) indicators
    loss: str
    decay: Array  # (p,)

    @cached_property
    def _batches(self) -> list[tuple[Array, Array]]:
        parts = blocks(self.inputs.shape[1], 2 * max(self.architecture.sizes))
        return [(self.inputs[:, some].copy(), self.targets[:, some].copy()) for some in parts]

    def __call__(self, theta: Array) -> Position:
        layers = self.architecture.layers(theta)
        derivative = ACTIVATIONS[self.architecture.activation][1]
        value, gradient = 0.0, np.zeros(len(theta))
        for inputs, targets in self._batches:
            *signals, scores = self.architecture.forward(layers, inputs)
            loss, delta = self._at_output(scores, targets)
            # delta is ∂loss/∂(a layer's total input); the chain rule carries it back a layer at a time.
            slopes = [delta.dot(signals[-1].T)]
            for depth in range(len(layers) - 1, 0, -1):
                delta = layers[depth][:, :-1].T.dot(delta)
                delta *= derivative(signals[depth][:-1])
                slopes.append(delta.dot(signals[depth - 1].T))
            value += loss
            gradient += np.concatenate(slopes[::-1], axis=None)
        n, pull = self.inputs.shape[1], self.decay * theta
        return Position(theta, value / n + 0.5 * float(pull.dot(theta)), gradient / n + pull)

    def _at_output(self, scores: Array, targets: Array) -> tuple[float, Array]:
        """The summed loss of the softmax outputs, and its gradient (K, n) with respect to the scores."""
        p, log_totals = normalise(scores)
        error = p - targets
        if self.loss == "cross-entropy":
            return float(log_totals.sum() - np.vdot(targets, scores)), error
        return 0.5 * float(np.vdot(error, error)), p * (error - (p * error).sum(axis=0))
