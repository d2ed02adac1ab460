"""Logistic regression, binary and multinomial."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ..arrays import Array, Indices, indicators
from ..facts import Fact, Levels, Quantity
from ..notes import STANDARDISE, Remedy, diverged
from ..numerics import optimisers
from ..numerics.logspace import exp_in_place
from ..numerics.optimisers import Position
from ..numerics.separability import overlapping
from ..parameters import Choice, Number
from ..probabilistic import ProbabilisticClassifier
from ..trace import Trace
from .model import LinearClassifier, Penalty


def contrasts(classes: int) -> Array:
    """(K, K−1): a basis for class weights that sum to zero, as adding one vector to all changes nothing.

    With two classes the one free vector is the log-odds' w. With more, the basis keeps Σ‖wₖ‖² unchanged.
    """
    if classes == 2:
        return np.array([[-0.5], [0.5]])
    return np.linalg.qr(np.eye(classes)[:, :-1] - 1 / classes)[0]


class LogisticLoss:
    """(negative log-likelihood + ½λ‖w‖²) / n, as a function of the flattened (K−1, P) free weights."""

    def __init__(self, features: Array, labels: Indices, penalty: float) -> None:
        self.features = features  # (P, n)
        (P, n), self.basis = features.shape, contrasts(int(labels.max()) + 1)
        self.penalties = np.tile([0.0] + [penalty / n] * (P - 1), len(self.basis) - 1)
        # Only the differences from the first class's score matter, so work with those K−1 log-odds.
        self._to_odds = self.basis[1:] - self.basis[0]
        # The labels enter only through each class's sum of features.
        self._observed = (self._to_odds.T @ (indicators(labels, len(self.basis))[1:] @ features.T)).ravel() / n
        self._latest: tuple[Array, Array] | None = None

    def weights(self, theta: Array) -> Array:
        """(K, P)."""
        return self.basis @ theta.reshape(-1, len(self.features))

    def __call__(self, theta: Array) -> Position:
        P, n = self.features.shape
        odds = (self._to_odds @ theta.reshape(-1, P)) @ self.features
        top = np.maximum(odds[0] if len(odds) == 1 else odds.max(axis=0), 0)
        odds -= top
        p = exp_in_place(odds)
        totals = exp_in_place(-top) + (p[0] if len(p) == 1 else p.sum(axis=0))
        p /= totals
        self._latest = theta, p
        pull = self.penalties * theta
        value = (top.sum() + np.log(totals).sum()) / n + (0.5 * pull - self._observed) @ theta
        expected = (self._to_odds.T @ (p @ self.features.T)).ravel() / n
        return Position(theta, max(float(value), 0.0), expected - self._observed + pull)

    def hessian(self, theta: Array) -> Array:
        """Σᵢ (diag(pᵢ) − pᵢpᵢᵀ) ⊗ φᵢφᵢᵀ: the weighted least squares that gives IRLS its name."""
        if self._latest is None or self._latest[0] is not theta:
            self(theta)
        assert self._latest
        p, (P, n) = self._latest[1], self.features.shape
        blocks = np.empty((P, P, len(p), len(p)))
        for a in range(len(p)):
            for b in range(a + 1):
                blocks[:, :, a, b] = blocks[:, :, b, a] = (self.features * (p[a] * ((a == b) - p[b]))) @ self.features.T
        hessian = (self._to_odds.T @ blocks @ self._to_odds).transpose(2, 0, 3, 1).reshape(len(theta), -1) / n
        return np.asarray(hessian + np.diag(self.penalties))


@dataclass(kw_only=True, eq=False)
class LogisticRegression(LinearClassifier, ProbabilisticClassifier):
    """Models the log-odds between classes as linear, and maximises the likelihood of the labels."""

    penalty: Penalty = 0.0
    optimiser: Annotated[
        str,
        Choice(
            label="Optimiser",
            help="All three seek the same optimum. IRLS is Newton's method and needs the fewest steps.",
            options={"irls": "IRLS (Newton)", "cg": "Conjugate gradient", "gd": "Gradient descent"},
        ),
    ] = "irls"
    step_size: Annotated[
        float,
        Number(
            label="Step size",
            symbol="η",
            help="Each step moves the weights by η times the gradient of the mean loss.",
            valid=(1e-12, 1e12),
            slider=(1e-3, 100),
            log=True,
            when={"optimiser": ("gd",)},
        ),
    ] = 1.0
    iterations: Annotated[
        int,
        Number(
            label="Iteration limit",
            help="The optimiser stops here even if it has not converged.",
            valid=(1, 1_000_000),
            slider=(1, 10_000),
            log=True,
            integer=True,
            rare=True,
        ),
    ] = 500

    @property
    def _shift_invariant(self) -> bool:
        return self.degree == 1 or self.penalty == 0

    def _fit_weights(self, features: Array, labels: Indices) -> Array:
        self._loss = loss = LogisticLoss(features, labels, self.penalty)
        start = loss(np.zeros(len(loss.penalties)))
        path = {
            "irls": optimisers.newton(loss, start, loss.hessian),
            "cg": optimisers.conjugate_gradient(loss, start),
            "gd": optimisers.gradient_descent(loss, start, self.step_size),
        }[self.optimiser]
        # Judge each weight's gradient against its feature's size, so that units do not matter.
        sizes = np.tile(np.sqrt(np.vecdot(features, features) / len(labels)), len(loss.basis) - 1)
        tolerance = sizes * (1e-8 if self.optimiser == "irls" else 1e-6)
        self._descent = optimisers.descend(
            start, path, self.iterations, lambda here: bool((np.abs(here.gradient) <= tolerance).all())
        )
        self._unbounded = self.penalty == 0 and not overlapping(features, labels)
        self._note_ending(tolerance)
        return self._weights_at(-1)

    def _note_ending(self, tolerance: Array) -> None:
        ending = self._descent.ending
        irls = Remedy("Use IRLS", {"optimiser": "irls"})
        if ending == "diverged":
            self._note(*diverged(self.step_size), ending=True)
        elif self._unbounded:
            self._note(
                "No finite optimum: a class is separable from another, so the weights would grow for ever.",
                Remedy("Add a penalty", {"penalty": 1.0}),
            )
        elif ending == "converged" and (np.abs(self._descent.at(-1).gradient) > 1e3 * tolerance).any():
            self._note("Rounding stalled the optimiser short of the optimum.", STANDARDISE, ending=True)
        if ending == "capped":
            more = Remedy("More iterations", {"iterations": min(10 * self.iterations, 1_000_000)})
            self._note(
                f"Stopped at the cap of {self.iterations} iterations, short of the optimum.",
                more if self.optimiser == "irls" else irls,
                ending=True,
            )

    def _weights_at(self, index: int) -> Array:
        self._position = self._descent.at(index)
        weights = self._loss.weights(self._position.theta)
        weights[:, 0] += self._prior_shift
        return weights

    def _trace(self) -> Trace:
        gave_up = self._unbounded and self._descent.ending == "converged"
        return self._descent.trace("iteration", "Stopped: no finite optimum exists." if gave_up else "")

    def _rewind(self, index: int) -> str:
        self._weights = self._weights_at(index)
        return self._descent.describe(index)

    def _facts(self) -> Iterator[Fact]:
        yield from super()._facts()
        yield Quantity("Loss per point", self._position.value, meaning="(−log-likelihood + ½λ‖w‖²) / n.")
        yield Levels("probability", np.tile([0.75, 0.9, 0.99], (len(self.classes_), 1)))
