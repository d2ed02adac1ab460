"""The neural network classifier."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks, canonical_order, indicators
from ..explanation import Explanation, largest_terms, subscript
from ..facts import Fact, Hyperplane, Levels, Quantity, Wiring
from ..frame import Frame
from ..notes import STANDARDISE, Remedy, diverged, number
from ..numerics import optimisers
from ..parameters import Choice, Layers, Number, Seed, declared
from ..probabilistic import ProbabilisticClassifier
from ..trace import Trace
from .layers import Architecture, NetworkLoss, with_ones


@dataclass(kw_only=True, eq=False)
class NeuralNetwork(ProbabilisticClassifier):
    """Hidden units each draw a soft line; the output layer combines them into curved boundaries."""

    hidden: Annotated[
        tuple[int, ...],
        Layers(label="Hidden units", help="The number of units in each hidden layer, such as 8 or 8, 4."),
    ] = (10,)
    activation: Annotated[
        str,
        Choice(
            label="Activation",
            help="The function that each hidden unit applies to its weighted input.",
            options={"sigmoid": "Sigmoid", "tanh": "tanh", "relu": "ReLU"},
        ),
    ] = "tanh"
    weight_decay: Annotated[
        float,
        Number(
            label="Weight decay",
            symbol="λ",
            help="Adds ½λ‖W‖² to the summed loss, which smooths the boundary. Biases are not penalised.",
            valid=(0, 1e12),
            slider=(1e-4, 10),
            log=True,
        ),
    ] = 0.05
    loss: Annotated[
        str,
        Choice(
            label="Loss",
            help="How the softmax outputs are compared with the class indicators.",
            options={"cross-entropy": "Cross-entropy", "squared": "Squared error"},
            rare=True,
        ),
    ] = "cross-entropy"
    optimiser: Annotated[
        str,
        Choice(
            label="Optimiser",
            help="Back-propagation gives the gradient; this decides what to do with it.",
            options={"lbfgs": "L-BFGS", "cg": "Conjugate gradient", "sgd": "Stochastic gradient"},
            rare=True,
        ),
    ] = "lbfgs"
    step_size: Annotated[
        float,
        Number(
            label="Step size",
            symbol="η",
            help="Each batch moves the weights by η times the gradient of its mean loss.",
            valid=(1e-12, 1e12),
            slider=(1e-3, 30),
            log=True,
            when={"optimiser": ("sgd",)},
            rare=True,
        ),
    ] = 0.3
    batch_size: Annotated[
        int,
        Number(
            label="Batch size",
            help="How many points each stochastic step looks at.",
            valid=(1, 1_000_000),
            slider=(1, 256),
            log=True,
            integer=True,
            when={"optimiser": ("sgd",)},
            rare=True,
        ),
    ] = 32
    iterations: Annotated[
        int,
        Number(
            label="Iteration limit",
            help="Training stops here even if the loss is still falling. For stochastic gradient, epochs.",
            valid=(1, 1_000_000),
            slider=(1, 5000),
            log=True,
            integer=True,
            rare=True,
        ),
    ] = 500
    seed: Seed = 0

    def _fit(self, Z: Array, labels: Indices) -> None:
        hidden = declared(type(self))["hidden"].read("hidden", self.hidden)
        self._architecture = Architecture((Z.shape[1], *hidden, len(self.classes_)), self.activation)
        order = canonical_order(Z, labels)
        Z = Z.T.take(order, axis=1).T
        # The search runs on first-layer weights per standard deviation, so that one start and one step size
        # suit any units. The objective is unchanged: the decay still applies to the weights per unit.
        self._search = Frame.of(Z, standardise=True, centre=True)
        decay = np.zeros(self._architecture.weight_count)
        for depth, W in enumerate(self._architecture.layers(decay)):
            W[:, :-1] = self.weight_decay / len(Z) / (1 if depth else self._search.scale**2)
        inputs = with_ones(self._search.inward(Z))
        loss = NetworkLoss(self._architecture, inputs, indicators(labels[order], len(self.classes_)), self.loss, decay)
        random = np.random.default_rng(self.seed)
        start = loss(self._architecture.random_start(random))

        def epoch() -> Iterator[NetworkLoss]:
            for batch in np.array_split(random.permutation(len(Z)), -(-len(Z) // self.batch_size)):
                progress.report()
                yield replace(loss, inputs=inputs[:, batch], targets=loss.targets[:, batch])

        path = {
            "lbfgs": optimisers.lbfgs(loss, start),
            "cg": optimisers.conjugate_gradient(loss, start),
            "sgd": optimisers.stochastic_descent(loss, start, self.step_size, epoch),
        }[self.optimiser]
        self._descent = optimisers.descend(start, path, self.iterations, _Plateau())
        self._rewind(-1)
        self._note_ending()

    def _note_ending(self) -> None:
        if self._descent.ending == "diverged":
            self._note(*diverged(self.step_size), ending=True)
        elif self._descent.ending == "capped":
            more = Remedy("More iterations", {"iterations": min(4 * self.iterations, 1_000_000)})
            self._note(
                f"Stopped at the cap of {self.iterations} {self._unit}s, before the loss settled.", more, ending=True
            )
        if not self.standardise and self.weight_decay > 10 * self._search.scale.min() ** 2:
            self._note("An axis has such small numbers that weight decay all but hides it.", STANDARDISE)

    @property
    def _unit(self) -> str:
        return "epoch" if self.optimiser == "sgd" else "iteration"

    def _trace(self) -> Trace:
        return self._descent.trace(self._unit)

    def _rewind(self, index: int) -> str:
        self._position = self._descent.at(index)
        return self._descent.describe(index)

    def _layers(self) -> list[Array]:
        """The current layers, with the priors in the output biases."""
        layers = self._architecture.layers(self._position.theta.copy())
        layers[-1][:, -1] += self._prior_shift
        return layers

    def _scores(self, Z: Array) -> Array:
        layers, inputs = self._layers(), with_ones(self._search.inward(Z))
        scores = np.empty((len(self.classes_), len(Z)))
        for some in blocks(len(Z), max(self._architecture.sizes)):
            progress.report()
            scores[:, some] = self._architecture.forward(layers, inputs[:, some])[-1]
        return scores

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        return self._architecture.forward_on_grid(self._layers(), *self._search.axes(xs, ys))

    def _explain(self, x: Array) -> Explanation:
        layers = self._layers()
        inputs = with_ones(self._search.inward(self.frame_.inward(x[None])))
        hidden = self._architecture.forward(layers, inputs)[-2][:-1, 0]
        V = np.diff(layers[-1], axis=0) if len(self.classes_) == 2 else layers[-1]
        rows = [(f"v·h{subscript(j + 1)} ({number(round(h, 2), 2)})", V[:, j] * h) for j, h in enumerate(hidden)]
        k = "k" * (len(V) > 1)
        formula = rf"f{'_k' * bool(k)}(x) = \sum_j v_{{{k}j}} h_j(x) + b{'_k' * bool(k)}"
        return Explanation(formula, [*largest_terms(rows, 6), ("b", V[:, -1])])

    def _facts(self) -> Iterator[Fact]:
        both = Frame(self.frame_.points(self._search.origin), self.frame_.scale * self._search.scale)
        yield Wiring(tuple(self._layers()), self.activation, both)
        yield Quantity("Layers", " → ".join(map(str, self._architecture.sizes)))
        yield Quantity("Weights and biases", self._architecture.weight_count)
        yield Quantity("Loss per point", self._position.value, meaning="Including the weight decay.")
        yield Levels("probability", np.tile([0.9], (len(self.classes_), 1)))
        for unit in self._architecture.layers(self._position.theta)[0]:
            yield Hyperplane("unit", *self.frame_.plane(*self._search.plane(unit[:-1], unit[-1])))


class _Plateau:
    """Says when the gradient has vanished or the loss has barely moved for ten steps."""

    def __init__(self) -> None:
        self._values: list[float] = []

    def __call__(self, here: optimisers.Position) -> bool:
        self._values = [*self._values[-10:], here.value]
        flat = len(self._values) > 10 and max(self._values) - min(self._values) < 2e-4 * (here.value + 0.5)
        return here.value <= 50 and (flat or bool(here.gradient.dot(here.gradient) < 1e-12))
