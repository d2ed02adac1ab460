"""Every classifier on the same points, and the user's own line beside the fitted one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from boundary_classifiers import CATALOGUE, progress
from boundary_classifiers.arrays import Array

from ...document import Document
from ...document.catalogue import PluginError
from ...document.model import Line
from ..edges import boundary_of
from ..engine import Engine
from ..field import Field
from ..fitting import Fit, cross_validate
from ..grid import Grid
from ..scene import Lines, Primitive, Viewport

FOLDS = 5  # where the document does not ask for a number


@dataclass(frozen=True)
class Tile:
    classifier: str
    primitives: tuple[Primitive, ...]
    training_error: float | None  # None if the fit failed
    validated_error: float | None = None


@dataclass(frozen=True)
class GalleryStudy:
    document: Document
    viewport: Viewport

    def run(self, engine: Engine) -> Iterator[Tile]:
        """All the pictures first, then the slower cross-validated errors."""
        grid, tiles = Grid.over(self.viewport, 2), []
        documents = [replace(self.document, classifier=name, folds=self.document.folds or FOLDS) for name in CATALOGUE]
        for index, document in enumerate(documents):
            tiles.append(Tile(document.classifier, (), None))
            with progress.part(index, 6 * len(documents)), suppress(PluginError):
                fit = Fit.of(document)
                field = Field.of(fit.model, grid, fit.score_unit)
                assert fit.training
                primitives = (field.regions(fit.model.classes_), Lines("boundary", boundary_of(fit, field)))
                tiles[-1] = Tile(document.classifier, primitives, fit.training.error)
            yield tiles[-1]
        for index, (document, tile) in enumerate(zip(documents, tiles, strict=True)):
            with progress.part(index + 2, len(documents) + 2), suppress(PluginError):
                validation = cross_validate(document)
                tile = replace(tile, validated_error=validation.error if validation else None)
            yield tile


@dataclass(frozen=True)
class Score:
    mistakes: int
    margin: float | None  # the width of the empty band around a straight boundary that makes no mistake


def _score(heights: Array, signs: Array, steepness: float) -> Score:
    leads = min(heights * signs, -heights * signs, key=lambda values: (values <= 0).sum())  # either side may be A's
    mistakes = int((leads <= 0).sum())
    return Score(mistakes, None if mistakes else float(2 * leads.min() / steepness))


@dataclass(frozen=True)
class GuessStudy:
    document: Document
    line: Line

    def run(self, engine: Engine) -> Iterator[tuple[Score, Score]]:
        """The user's score, then the model's. There must be two classes."""
        document, fit = self.document, engine.fit(self.document)
        training, units = document.training, document.axis_units
        signs = np.where(training.ids == training.ids.max(), 1.0, -1.0)
        start, end = np.array(self.line)
        dx, dy = (end - start) / units
        yours = _score((training.xy - start) / units @ [-dy, dx], signs, float(np.hypot(dx, dy)))
        assert fit.training
        theirs = Score(fit.training.mistakes, None)
        # A straight boundary's scores have the same gradient everywhere.
        heights = fit.model.decision_function(training.xy)
        Z = np.column_stack([(training.xy - training.xy[0]) / units, np.ones(len(training))])
        plane = np.linalg.lstsq(Z, heights)[0]
        if not theirs.mistakes and len(Z) > 3 and np.abs(Z @ plane - heights).max() < 1e-7 * np.abs(heights).max():
            theirs = _score(heights, signs, float(np.linalg.norm(plane[:2])))
        yield yours, theirs
