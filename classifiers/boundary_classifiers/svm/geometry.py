"""An SVM's margin as facts."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array, Indices
from ..facts import Fact, Hyperplane, Levels, Lift, Quantity, Segments, Suggestion
from ..frame import Frame
from ..notes import Remedy
from .kernels import PolynomialKernel
from .machine import Machine


def lift(machines: list[Machine], Z: Array) -> Lift | Suggestion:
    """In the plane, (xᵀz)² is the one kernel whose feature space has three dimensions, and so can be seen."""
    square = PolynomialKernel(2, 0)
    if machines[0].kernel != square:
        return Suggestion(Remedy("See the kernel trick in 3D", {"kernel": "poly", "degree": 2, "homogeneous": True}))
    weights = [machine.polynomial.weights[0] for machine in machines if machine.polynomial]
    return Lift(square.features(Z)[3:].T, [(row[3:] / square.multipliers(2)[3:], float(row[0])) for row in weights])


def margins(
    machines: list[Machine],
    sides: list[tuple[int | None, int]],
    Z: Array,
    labels: Indices,
    frame: Frame,
    hard: bool,
) -> Iterator[Fact]:
    classes = int(labels.max()) + 1
    if any(machine.norm for machine in machines):
        yield Levels("margin", np.ones((classes, 1)))
    if len(machines) == 1:
        (machine,) = machines
        if machine.norm:
            yield Quantity("Margin width 2/‖w‖", 2 / machine.norm, meaning="Measured in the kernel's feature space.")
        if not hard:
            yield Quantity("Total slack Σξ", round(float(np.maximum(1 - machine.outputs, 0).sum()), 3))

    straight = [machine.polynomial for machine in machines if machine.polynomial and machine.polynomial.degree == 1]
    if not straight:
        return
    starts, ends = list[Array](), list[Array]()
    for machine, polynomial, (_, positive) in zip(machines, straight, sides, strict=True):
        b, w = polynomial.weights[0, 0], polynomial.weights[0, 1:]
        if not machine.norm:
            continue
        if len(machines) == 1:
            plane = Hyperplane("decision", *frame.plane(w, b))
            yield from (Quantity("Weights w", plane.weights), Quantity("Intercept b", plane.bias), plane)
        if hard and machine.converged:
            # α, normalised within each side, mixes the support vectors into the hulls' two closest points.
            for side, points in ((machine.beta > 0, starts), (machine.beta < 0, ends)):
                points.append(np.average(machine.vectors[side], axis=0, weights=machine.beta[side])[None])
        elif not hard:
            inside = machine.outputs < 1 - 1e-3
            rows, slack = machine.rows[inside], 1 - machine.outputs[inside]
            starts.append(Z[rows])
            ends.append(Z[rows] + np.outer(np.where(labels[rows] == positive, slack, -slack), w / (w @ w)))
    if starts:
        yield Segments("gap" if hard else "slack", frame.points(np.vstack(starts)), frame.points(np.vstack(ends)))
