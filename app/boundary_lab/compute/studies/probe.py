"""One point's score taken apart, and the model along one line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from boundary_classifiers import GenerativeClassifier, ProbabilisticClassifier
from boundary_classifiers.arrays import Array
from boundary_classifiers.explanation import Row
from boundary_classifiers.votes import LOG_OF_NOTHING, VoteShareClassifier

from ...document import Document
from ...document.model import Line, Place
from ..engine import Engine
from ..sketch import MOST_SEGMENTS
from ..typeset import formula_svg


@dataclass(frozen=True)
class Reading:
    formula: bytes  # SVG
    class_ids: list[int]  # of the model's classes
    terms: list[Row]  # one column for each class, or one in all
    total: Array
    details: list[Row]
    outcomes: list[Row]  # always one column for each class
    winner: int
    strongest: Array  # (m, 2) the training points that matter most here


@dataclass(frozen=True)
class ProbeStudy:
    document: Document
    place: Place

    def run(self, engine: Engine) -> Iterator[Reading]:
        model, document = engine.fit(self.document).model, self.document
        explanation, outcomes = model.explain(self.place), []
        if isinstance(model, ProbabilisticClassifier):
            posterior = model.predict_proba([self.place])[0]
            if isinstance(model, VoteShareClassifier):  # show no votes as what they are, not as their stand-in
                (name, logs), *others = explanation.terms
                nothing = logs < LOG_OF_NOTHING + 1
                explanation = replace(explanation, terms=[(name, np.where(nothing, -np.inf, logs)), *others])
                posterior[nothing] = 0
            costs = 1 - np.eye(len(posterior)) if model.costs is None else np.array(model.costs)
            outcomes = [("Posterior", posterior), ("Risk", posterior @ costs)]
        yield Reading(
            formula_svg(explanation.formula),
            model.classes_.tolist(),
            explanation.terms,
            explanation.total,
            explanation.details,
            outcomes,
            int(model.predict([self.place])[0]),
            document.points.xy[document.training_rows[explanation.points[:MOST_SEGMENTS]]],
        )


@dataclass(frozen=True)
class Section:
    class_ids: list[int]
    distances: Array  # (m,) from the start of the line, as the model measures them
    curves: dict[str, Array]  # by title, each (m, K)
    crossings: Array  # the distances at which the decision changes


@dataclass(frozen=True)
class SliceStudy:
    document: Document
    line: Line

    def run(self, engine: Engine) -> Iterator[Section]:
        model, (start, end) = engine.fit(self.document).model, np.array(self.line)
        places = np.linspace(start, end, 400)
        curves = {}
        if isinstance(model, GenerativeClassifier) and model.has_density:
            curves["Prior × density"] = np.exp(model.log_joint(places))
        elif not isinstance(model, VoteShareClassifier):  # whose score is only the log of the posterior
            curves["Score"] = model.evidence(places).T
        if isinstance(model, ProbabilisticClassifier):
            curves["Posterior"] = model.predict_proba(places)
        distances = np.linspace(0, np.linalg.norm((end - start) / model.frame_.scale), len(places))
        changes = np.flatnonzero(np.diff(model.predict(places)))
        yield Section(model.classes_.tolist(), distances, curves, (distances[changes] + distances[changes + 1]) / 2)
