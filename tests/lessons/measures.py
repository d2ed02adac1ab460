"""What the claims are measured with."""

import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from boundary_classifiers.facts import Quantity
from boundary_lab.compute.engine import Engine
from boundary_lab.compute.fitting import Fit, cross_validate
from boundary_lab.compute.studies.truth import TruthStudy
from boundary_lab.document import edits


def claim_name(scene):
    return "test_" + "_".join(re.findall(r"[a-z0-9]+", scene.title.lower().replace("'", "").replace("ν", "nu")))


def claim_file(key):
    return f"test_{key.replace('-', '_')}.py"


def degrees_between(u, v):
    """Between two lines, so from 0 to 90."""
    return np.degrees(np.arccos(min(abs(np.dot(u, v)) / np.linalg.norm(u) / np.linalg.norm(v), 1)))


class Shown:
    """A Document and what the window would report of it."""

    def __init__(self, document):
        self.document, self.engine = document, Engine()
        self.X, self.y = document.training.xy, document.training.ids
        self.signs = np.where(self.y == 1, 1, -1)

    @cached_property
    def fit(self):
        return self.engine.fit(self.document)

    @property
    def model(self):
        return self.fit.model

    @property
    def mistakes(self):
        return self.fit.training.mistakes

    @property
    def wrong(self):
        return self.model.predict(self.X) != self.y

    @cached_property
    def truth(self):
        return next(TruthStudy(self.document).run(self.engine))

    @property
    def validated_error(self):
        return cross_validate(replace(self.document, folds=5)).error

    @cached_property
    def pinned(self):
        return Shown(self.document.pinned)

    @cached_property
    def finished(self):
        """The model at the end of the timeline."""
        return self.model if self.document.step is None else Fit.of(self.document).model

    @cached_property
    def grid(self):
        """(3600, 2) places all over the view."""
        view = self.document.view
        axes = np.linspace(view.left, view.right, 60), np.linspace(view.bottom, view.top, 60)
        return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)

    def study(self, kind, *arguments):
        return next(kind(self.document, *arguments).run(self.engine))

    def facts(self, kind):
        return [fact for fact in self.fit.facts if isinstance(fact, kind)]

    def quantity(self, name, label=None):
        return next(fact.value for fact in self.facts(Quantity) if (fact.name, fact.label) == (name, label))

    def using(self, classifier=None, **settings):
        document = edits.choose_classifier(self.document, classifier or self.document.classifier)
        return Shown(edits.change_settings(replace(document, step=None), settings))

    def disagreement(self, other):
        """The share of the view in which the two decide differently."""
        return np.mean(self.model.predict(self.grid) != other.model.predict(self.grid))
