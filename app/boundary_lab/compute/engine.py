"""Document + viewport -> Scene, with the fit and the field cached separately."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array
from boundary_classifiers.facts import Quantity, SupportSet
from boundary_classifiers.notes import Note

from ..document import UNLABELLED, Document
from . import overlays
from .assessment import Assessment
from .comparisons import Comparisons
from .edges import boundary_of
from .field import Field
from .fitting import Fit, cross_validate
from .grid import Grid
from .memo import Memo
from .roles import COMMON, ORDER
from .scene import Markers, Raster, Scene, Viewport
from .sketch import Sketch

DRAFT_SPACING = 4  # pixels between samples while something is moving
MOST_SAMPLES = 16_000_000  # in all the classes' fields together; only many classes on a huge screen reach it


@dataclass(frozen=True)
class Request:
    document: Document
    viewport: Viewport
    draft: bool = False


class Engine:
    def __init__(self) -> None:
        self._latest: Fit | None = None
        self._stepped, self._field = Memo[Fit](), Memo[Field]()
        self._validated, self.true_mass = Memo[Assessment | None](), Memo[Array]()
        self._comparisons = Comparisons()

    def _finished_fit(self, document: Document, draft: bool) -> Fit:
        """A draft may resume from the last fit. Anything else is cold, and so depends on the document alone."""
        latest = self._latest
        if latest and latest.document.fit_inputs == document.fit_inputs and (draft or not latest.model.resumed_):
            return latest
        if latest and not latest.model.resumable:
            latest = self._latest = None  # free it first
        self._latest = Fit.of(document, latest if draft else None)
        return self._latest

    def fit(self, document: Document) -> Fit:
        """The model at the document's step."""
        return self._at_step(self._finished_fit(document, draft=False), document)

    def _at_step(self, finished: Fit, document: Document) -> Fit:
        return self._stepped.get((finished, document.step), lambda: finished.at_step(document.step))

    def _field_for(self, fit: Fit, viewport: Viewport, draft: bool) -> Field:
        finest = np.sqrt(len(fit.model.classes_) * viewport.width * viewport.height / MOST_SAMPLES)
        spacing = max(DRAFT_SPACING if draft else 1 / viewport.density, finest)
        return self._field.get(
            (fit, viewport, spacing), lambda: Field.of(fit.model, Grid.over(viewport, spacing), fit.score_unit)
        )

    def scene(self, request: Request) -> Scene:
        *_, rest = parts = list(self.scene_in_parts(request))
        assert isinstance(rest, Scene)
        return rest.over(parts[0]) if isinstance(parts[0], Raster) else rest

    def scene_in_parts(self, request: Request) -> Iterator[Raster | Scene]:
        """The regions, if they are shown, and then the rest. So the window can stretch them in the meantime."""
        document = request.document
        if not len(document.training_rows):
            yield Scene(notes=(invitation(document),))
            return
        finished = self._finished_fit(document, request.draft)
        fit = self._at_step(finished, document)
        sketch = Sketch(document, fit, request.viewport, self._field_for(fit, request.viewport, request.draft))
        if sketch.wants("regions"):
            yield sketch.field.regions(fit.model.classes_)
        yield self._over_the_regions(sketch, finished, request.draft)

    def _over_the_regions(self, sketch: Sketch, finished: Fit, draft: bool) -> Scene:
        document, fit = sketch.document, sketch.fit
        if sketch.wants("boundary"):
            sketch.lines("boundary", boundary_of(fit, sketch.field))
        for fact in fit.facts:
            overlays.draw(fact, sketch)
        self._comparisons.draw(sketch)
        ids = document.points.ids
        sketch.mark("error", np.flatnonzero((fit.predicted != ids) & (ids != UNLABELLED)))
        if sketch.wants("error") and len(tests := document.test_points):
            wrong = tests.xy[fit.predicted_tests != tests.ids]
            sketch.primitives += [Markers("error", wrong)] if len(wrong) else []

        return Scene(
            primitives=tuple(sorted(sketch.primitives, key=lambda primitive: ORDER[primitive.role])),
            switches=tuple(sorted(sketch.switches - set(COMMON), key=ORDER.__getitem__)),
            # Midway along the timeline it has not stopped yet.
            notes=tuple(note for note in fit.model.notes_ if not (fit.model.step_text_ and note.ending)),
            quantities=tuple(replace(f, label=sketch.class_id(f.label)) for f in fit.facts if isinstance(f, Quantity)),
            chosen=fit.model.chosen_,
            training=fit.training,
            testing=fit.testing,
            support=next(
                (replace(f, indices=sketch.rows(f.indices)) for f in fit.facts if isinstance(f, SupportSet)), None
            ),
            views=tuple(overlays.VIEWS[type(fact)] for fact in fit.facts if type(fact) in overlays.VIEWS),
            suggestion=next((fact.remedy for fact in fit.facts if isinstance(fact, facts.Suggestion)), None),
            trace=finished.model.trace_,
            step=document.step,
            step_text=fit.model.step_text_,
            point_count=len(document.points),
            draft=draft,
        )

    def cross_validation(self, document: Document) -> Assessment | None:
        return self._validated.get(
            (document.fit_inputs, document.folds, document.seed), lambda: cross_validate(document)
        )


def invitation(document: Document) -> Note:
    if len(document.points):
        return Note("These points have no class yet. Select some, then press a class's number key.")
    return Note("Click anywhere with the Add tool to place a point, or choose one of the data sets.")
