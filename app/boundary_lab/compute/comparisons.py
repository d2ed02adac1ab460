"""Other boundaries on the canvas: a pinned model, the true Bayes rule, and fits to fresh samples."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boundary_classifiers import GenerativeClassifier, progress
from boundary_classifiers.arrays import Array
from boundary_classifiers.base import winners

from ..document import Document, Points
from ..document.truth import truth_of
from .curves import joined
from .edges import boundary_of, jumps_of
from .field import Field, best_two, boundary, leads
from .fitting import Fit
from .grid import Grid
from .memo import Memo
from .scene import Markers
from .sketch import Sketch, is_shown

RESAMPLES = 20


def _leads(fit: Fit, scores: Array) -> dict[int, Array]:
    """By class id: how far each class is ahead of its best rival, squashed so that two models compare."""
    if len(scores) == 1:
        return {int(fit.model.classes_[0]): np.ones_like(scores[0])}
    if jumps_of(fit):  # ties fill whole areas, and a lead's size says nothing about where it ends
        scores = 1.0 * np.equal.outer(np.arange(len(scores)), winners(scores))
    squashed = (np.arcsinh(lead / fit.score_unit) for lead in leads(scores, *best_two(scores)))
    return dict(zip(fit.model.classes_.tolist(), squashed, strict=True))


def _fresh_fits(document: Document) -> Iterator[Fit]:
    truth = truth_of(document)
    assert truth is not None
    for index in range(RESAMPLES):
        with progress.part(index, RESAMPLES):
            points = truth.sample(len(document.training_rows), document.seed, index, 1)
            yield Fit.of(replace(document, points=points, test_points=Points.of(), hold_out=0.0))


class Comparisons:
    def __init__(self) -> None:
        self._pinned, self._resampled, self._bayes = Memo[Fit](), Memo[list[Fit]](), Memo[Array]()

    def draw(self, sketch: Sketch) -> None:
        document, model = sketch.document, sketch.fit.model
        if (ghost := document.ghost) is not None and len(ghost.training_rows):
            self._draw_pinned(sketch, ghost)
        if isinstance(model, GenerativeClassifier) and model.has_density and sketch.wants("sample"):
            xy, ids = model.sample(400, document.seed)
            sketch.primitives += [Markers("sample", xy[ids == class_id], class_id) for class_id in set(ids.tolist())]
        if (truth := truth_of(document)) is None:
            return
        source = document.recipe and replace(document.recipe, seed=0), document.blobs
        if is_shown(document, "bayes"):
            grid = Grid.over(sketch.viewport, max(2, sketch.field.grid.spacing))
            key = source, sketch.viewport, grid.spacing
            sketch.lines("bayes", self._bayes.get(key, lambda: boundary(grid, truth.log_joint(grid.xs, grid.ys))))
        if is_shown(document, "resample"):
            grid, size = sketch.coarse_grid, len(document.training_rows)
            inputs = source, size, document.seed, document.classifier, document.values, document.classes
            fits = self._resampled.get(inputs, lambda: list(_fresh_fits(document)))
            sketch.lines(
                "resample", joined(boundary_of(fit, Field.of(fit.model, grid, fit.score_unit)) for fit in fits)
            )

    def _draw_pinned(self, sketch: Sketch, pinned: Document) -> None:
        ghost = self._pinned.get((pinned.fit_inputs, pinned.step), lambda: Fit.of(pinned).at_step(pinned.step))
        grid, evidence = sketch.field.thinned(2)
        field = Field.of(ghost.model, grid, ghost.score_unit)
        scores = field.scores
        sketch.lines("pinned", boundary_of(ghost, field))
        if not sketch.wants("disagreement"):
            return
        then, now = _leads(ghost, scores), _leads(sketch.fit, sketch.fit.model.decide(evidence))
        # They agree where some class leads in both.
        both = [np.minimum(then[class_id], now[class_id]) for class_id in set(then) & set(now)]
        sketch.areas("disagreement", grid.outline(-np.max([np.full(scores.shape[1:], -1e3), *both], axis=0), 1e-9))
