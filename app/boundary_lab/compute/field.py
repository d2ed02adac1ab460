"""A model's scores over the canvas, as tinted regions and a boundary."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_classifiers import Classifier, progress
from boundary_classifiers.arrays import Array, Indices
from boundary_classifiers.base import first_to_reach

from .curves import only
from .grid import Grid, borders, contours
from .scene import TINTS, Raster


def best_two(scores: Array) -> tuple[Array, Array]:
    """(K, ...) -> the largest and second largest score at each place."""
    best, second = np.maximum(scores[0], scores[1]), np.minimum(scores[0], scores[1])
    for score in scores[2:]:
        np.maximum(second, np.minimum(best, score), out=second)
        np.maximum(best, score, out=best)
    return best, second


def leads(scores: Array, best: Array, second: Array) -> Iterator[Array]:
    """How far each of these scores is ahead of the best of the others at each place."""
    return (score - np.where(score == best, second, best) for score in scores)


@dataclass(frozen=True)
class Field:
    grid: Grid
    evidence: Array  # (K, rows, columns)
    scores: Array  # the same after costs
    unit: float = 0.0  # a modest lead in score

    @classmethod
    def of(cls, model: Classifier, grid: Grid, unit: float) -> "Field":
        evidence = model.evidence_on_grid(grid.xs, grid.ys)
        return cls(grid, evidence, model.decide(evidence), unit)

    @property
    def _tie(self) -> float:
        return 1e-11 * self.unit  # a smaller lead is rounding error, and would draw noise

    @cached_property
    def _difference(self) -> Array:
        """With two classes, everything follows from this."""
        return np.asarray(self.scores[-1] - self.scores[0])

    @cached_property
    def _best_two(self) -> tuple[Array, Array]:
        return best_two(self.scores)

    @cached_property
    def labels(self) -> Indices:
        """(rows, columns) the winners."""
        if len(self.scores) <= 2:
            return (self._difference > self._tie).view(np.uint8)
        return first_to_reach(self.scores, self._best_two[0] - self._tie)

    def boundary(self) -> Array:
        """Where a class's score equals its best rival's. Contouring that difference, not labels, keeps it smooth."""
        if len(self.scores) <= 2:
            return self.grid.placed(contours(self._difference, [self._tie])[0])
        outlines = {}
        for label, lead in enumerate(leads(self.scores[1:], *self._best_two), 1):
            progress.report()
            (outlines[label],) = contours(lead, [self._tie])
        return self.grid.placed(only(*borders(outlines, self.labels), overlap=True))

    def regions(self, class_ids: Indices) -> Raster:
        offsets = class_ids.astype(np.uint16) * TINTS
        if len(offsets) == 1:
            return Raster("regions", np.full(self.scores.shape[1:], offsets[0] + TINTS // 2), self.grid.view)
        lead = np.abs(self._difference) if len(offsets) == 2 else np.subtract(*self._best_two)
        lead *= 0.5 / self.unit
        # For two classes with probabilities, this confidence is the difference between them.
        with np.errstate(over="ignore"):
            confidence = np.tanh(lead.astype(np.float32))
        confidence *= TINTS - 0.5
        return Raster("regions", offsets.take(self.labels) + confidence.astype(np.uint16), self.grid.view)

    @property
    def is_smooth(self) -> bool:
        """Whether the evidence bends so little that every second sample would give much the same contours."""
        for lines in (self.evidence[:, ::12], self.evidence.mT[:, ::12]):
            slopes = lines[..., 1:] - lines[..., :-1]
            if np.abs(slopes[..., 1:] - slopes[..., :-1]).sum() > 0.1 * np.abs(slopes).sum():
                return False
        return True

    def thinned(self, spacing: float) -> tuple[Grid, Array]:
        """The evidence at about this spacing in pixels, which is plenty for a smooth, thin contour."""
        every = max(1, int(spacing / self.grid.spacing))
        grid = Grid(self.grid.xs[::every], self.grid.ys[::every], self.grid.spacing * every)
        return grid, np.ascontiguousarray(self.evidence[:, ::every, ::every])


def boundary(grid: Grid, scores: Array) -> Array:
    return Field(grid, scores, scores).boundary()
