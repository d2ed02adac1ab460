"""Fitting a Document's classifier to its points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boundary_classifiers import Classifier, cross_predict
from boundary_classifiers.arrays import Indices
from boundary_classifiers.facts import Fact

from ..document import Document
from .assessment import Assessment


def unfitted_model(document: Document) -> Classifier:
    """The document's classifier, with the priors and costs of the classes that have training points."""
    settings = dict(document.values)
    present = np.array([class_id in document.trained_classes for class_id in document.names])
    if isinstance(settings.get("priors"), tuple):
        settings["priors"] = tuple(np.array(settings["priors"])[present].tolist())
    if settings.get("costs") is not None:
        settings["costs"] = tuple(map(tuple, np.array(settings["costs"])[present][:, present].tolist()))
    return document.entry.classifier(**settings)


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model, with what follows from it whatever the view. Each part is worked out once, if asked for."""

    document: Document
    model: Classifier

    @classmethod
    def of(cls, document: Document, after: "Fit | None" = None) -> "Fit":
        """A cold fit, unless the model can resume from `after`."""
        training, model = document.training, unfitted_model(document)
        earlier = {"after": after.model} if after and model.resumable else {}
        return cls(document, model.fit(training.xy, training.ids, names=document.names, **earlier))

    def at_step(self, step: int | None) -> "Fit":
        trace = None if step is None else self.model.trace_
        if step is None or trace is None or step >= len(trace.numbers):
            return self
        return Fit(self.document, self.model.at_step(step))

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return self.model.facts()

    @cached_property
    def score_unit(self) -> float:
        return self.model.score_unit

    @cached_property
    def predicted(self) -> Indices:
        """For every one of the document's points."""
        return self.model.predict(self.document.points.xy)

    @cached_property
    def predicted_tests(self) -> Indices:
        return self.model.predict(self.document.test_points.xy)

    @cached_property
    def training(self) -> Assessment | None:
        rows = self.document.training_rows
        return Assessment.of(self.document, self.document.points.ids[rows], self.predicted[rows])

    @cached_property
    def testing(self) -> Assessment | None:
        """On the held-out points and the test file together."""
        document = self.document
        if not (document.hold_out or len(document.test_points)):
            return None
        truth = np.append(document.points.ids[document.held_out], document.test_points.ids)
        return Assessment.of(document, truth, np.append(self.predicted[document.held_out], self.predicted_tests))


def cross_validate(document: Document) -> Assessment | None:
    """Over the training points. With fewer points than folds, each is left out in turn."""
    training = document.training
    if not document.folds or len(training) < 2:
        return None
    folds = min(document.folds, len(training))
    predicted = cross_predict(unfitted_model(document), training.xy, training.ids, folds, document.seed)
    return Assessment.of(document, training.ids, predicted)
