"""The views that belong to one method: Fisher's histograms, the kernel's lift, and diagrams of networks and trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array, Indices
from boundary_classifiers.network.layers import Architecture, with_ones

from ...document import Document, View
from ..engine import Engine

Kind = TypeVar("Kind")


def _facts(engine: Engine, document: Document, kind: type[Kind]) -> list[Kind]:
    return [fact for fact in engine.fit(document).facts if isinstance(fact, kind)]


@dataclass(frozen=True)
class Shadows:
    angle: float  # degrees anticlockwise from the x axis, from 0 to 180
    quotient: float
    best_quotient: float
    edges: Array
    counts: dict[int, Indices]  # by class id


@dataclass(frozen=True)
class ProjectionStudy:
    document: Document
    angle: float | None  # None: the best

    def run(self, engine: Engine) -> Iterator[Shadows]:
        for projection in _facts(engine, self.document, facts.Projection):
            training, units = self.document.training, self.document.axis_units
            Z, (dx, dy) = (training.xy - projection.origin) / units, projection.directions[0] / units
            best = float(np.degrees(np.arctan2(dy, dx)) % 180)
            angle = best if self.angle is None else self.angle
            heights, best_heights = (Z @ [np.cos(turn), np.sin(turn)] for turn in np.radians([angle, best]))
            edges = np.linspace(-1, 1, 31) * np.hypot(*Z.T).max()  # the same at every angle, so that turning is smooth
            counts = {k: np.histogram(heights[training.ids == k], edges)[0] for k in np.unique(training.ids).tolist()}
            yield Shadows(angle, _quotient(heights, training.ids), _quotient(best_heights, training.ids), edges, counts)


def _quotient(heights: Array, ids: Indices) -> float:
    means = (np.bincount(ids, heights) / np.maximum(np.bincount(ids), 1))[ids]
    within = float(np.var(heights - means))
    return float(np.var(means)) / within if within > 1e-24 * np.var(heights) + 1e-300 else np.inf


@dataclass(frozen=True)
class Lifted:
    """Everything is scaled to lie within the cube from −1 to 1."""

    points: Array  # (n, 3)
    ids: Indices
    origin: Array  # (3,)
    planes: list[tuple[Array, float]]  # unit normal and offset
    one_in: int  # only this share of the points is here


@dataclass(frozen=True)
class LiftStudy:
    document: Document

    def run(self, engine: Engine) -> Iterator[Lifted]:
        for lift in _facts(engine, self.document, facts.Lift):
            low, high = np.minimum(lift.points.min(axis=0), 0), np.maximum(lift.points.max(axis=0), 0)
            centre, unit = (low + high) / 2, (high - low).max() / 2 or 1.0
            planes = [
                (w / size, float((b + w @ centre) / size / unit)) for w, b in lift.planes if (size := np.linalg.norm(w))
            ]
            ids = self.document.points.ids[self.document.training_rows]
            every = 1 + len(ids) // 10_000
            yield Lifted((lift.points[::every] - centre) / unit, ids[::every], -centre / unit, planes, every)


@dataclass(frozen=True)
class Diagram:
    weights: list[Array]  # each layer's (outputs, inputs), for inputs of about unit size
    maps: list[Array]  # each hidden layer's (units, rows, columns), from −1 to 1, rows from the top
    view: View
    class_ids: list[int]


@dataclass(frozen=True)
class WiringStudy:
    document: Document
    view: View

    def run(self, engine: Engine) -> Iterator[Diagram]:
        for wiring in _facts(engine, self.document, facts.Wiring):
            view, layers = self.view, list(wiring.layers)
            side = 96 if sum(map(len, layers)) < 100 else 32
            along = (np.arange(side) + 0.5) / side
            xs, ys = view.left + along * (view.right - view.left), view.top - along * (view.top - view.bottom)
            places = wiring.frame.inward(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
            hidden = Architecture((), wiring.activation).forward(layers, with_ones(places))[1:-1]
            maps = [h[:-1] / np.maximum(np.abs(h[:-1]).max(axis=1, keepdims=True), 1) for h in hidden]
            maps = [outputs.reshape(-1, side, side).astype(np.float32) for outputs in maps]
            yield Diagram([W[:, :-1] for W in layers], maps, view, engine.fit(self.document).model.classes_.tolist())


@dataclass(frozen=True)
class TreeStudy:
    document: Document

    def run(self, engine: Engine) -> Iterator[tuple[facts.Branching, list[int]]]:
        """The tree, and the class id of each of its labels."""
        for tree in _facts(engine, self.document, facts.Branching):
            yield tree, engine.fit(self.document).model.classes_.tolist()
