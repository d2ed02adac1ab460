"""What all classifiers share: input checks, labels, standardising, and everything that follows from scores.

A subclass works in the model's space, on points Z (n, D) with labels 0 … K−1. It supplies `_fit` and one
scoring primitive, `_scores`. Inside the package the class comes first in every array of scores: (K, n) or
(K, rows, columns), so that the same code serves points and grids.
"""

import copy
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, Labels, as_labels, as_numbers, as_points, encode
from .explanation import Explanation
from .facts import Fact
from .frame import Frame
from .notes import STANDARDISE, Note, Remedy
from .parameters import Switch, declared
from .trace import Trace


class NotFittedError(ValueError, AttributeError):
    """The model was used before `fit`."""


def winners(scores: Array) -> Indices:
    """(K, ...) -> (...): the class with the largest score. Ties, to rounding, go to the first class."""
    best = scores.max(axis=0)
    return first_to_reach(scores, best - 1e-13 * np.abs(best)).astype(np.intp)


def first_to_reach(scores: Array, good_enough: Array) -> Indices:
    """(K, ...), (...) -> (...): the first class whose score is good enough, in the smallest type that holds it."""
    # Count the classes that fall short before the first that does not; argmax along axis 0 is far slower.
    short = scores[0] < good_enough
    winner = short.astype(np.min_scalar_type(len(scores)))
    for rival in scores[1:-1]:
        short &= rival < good_enough
        winner += short
    return np.asarray(winner)


@dataclass(kw_only=True, eq=False)
class Classifier(ABC):
    """The base of every classifier."""

    standardise: Annotated[
        bool,
        Switch(
            label="Standardise",
            help="Give each axis mean 0 and standard deviation 1 before fitting. "
            "Lengths in the settings are then in standard deviations.",
        ),
    ] = False

    _fits_one_class: ClassVar[bool] = False
    resumed_ = False
    resumable: ClassVar[bool] = False  # whether `fit` can make use of `after`

    @abstractmethod
    def _fit(self, Z: Array, labels: Indices) -> None: ...

    @abstractmethod
    def _scores(self, Z: Array) -> Array:
        """(n, D) -> (K, n)."""

    @abstractmethod
    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        """(K, len(ys), len(xs)): the same values, using the grid's structure as a shortcut."""

    def _explain(self, x: Array) -> Explanation:
        """x (D,) is in the user's units."""
        return Explanation("f_k(x)", [("f(x)", self.evidence(x[None])[:, 0])])

    def _facts(self) -> Iterator[Fact]:
        return iter(())

    def _trace(self) -> Trace | None:
        return None

    def _rewind(self, index: int) -> str:
        """Become the model at this entry of the trace, and describe that step."""
        raise ValueError(f"{type(self).__name__} has no steps with these settings")

    @property
    def _shift_invariant(self) -> bool:
        """Whether, by definition, moving the data only moves the boundary."""
        return True

    @property
    def score_unit(self) -> float:
        """The size of a modest lead in score: the scale on which to judge confidence."""
        return 1.0

    def _resume(self, earlier: "Classifier") -> bool:
        """Arrange for `_fit` to start from where the earlier fit ended, if that would help, and say whether it will.

        Only for methods with a single optimum, where the start changes nothing but the time taken.
        """
        return False

    def fit(
        self, X: ArrayLike, y: ArrayLike, *, names: Mapping[Any, str] | None = None, after: "Classifier | None" = None
    ) -> Self:
        """Learn from points X (n, D) and labels y (n,). `names` says what notes should call each label.

        `after` is another model, fitted before a few points were moved or appended. Some methods get to their
        optimum sooner from there, and then set `resumed_`.
        """
        self._fitted = False
        for name, parameter in declared(type(self)).items():
            given = getattr(self, name)
            value = parameter.read(name, given)
            if isinstance(given, str | float) and value is not given and type(value) is not type(given):
                setattr(self, name, value)  # such as "10" or 3.0 where a whole number is needed
        points = as_points(X)
        if len(points) == 0:
            raise ValueError("X has no points to learn from")
        self.classes_, self._labels = encode(as_labels(y, len(points)))
        self._names = [str(label) if names is None else names[label] for label in self.classes_.tolist()]
        self.n_features_in_: int = points.shape[1]
        self.frame_ = Frame.of(points, standardise=self.standardise, centre=self._shift_invariant)
        self._Z = self.frame_.inward(points)
        self.notes_: list[Note] = []
        self.chosen_: dict[str, float] = {}  # the numbers behind settings such as sigma="auto"
        self.step_text_ = ""
        self._trivial = len(self.classes_) == 1 and not self._fits_one_class
        if len(self.classes_) == 1:
            self._note("There is only one class, so it wins everywhere. Add points of another class.")
        self._prepare()
        self.resumed_ = after is not None and not self._trivial and self._resume(after)
        if not self._trivial:
            self._fit(self._Z, self._labels)
        self._fitted = True
        return self

    def _prepare(self) -> None:  # noqa: B027 - optional, unlike _fit
        """Work that a family of classifiers does before `_fit`."""

    def evidence(self, X: ArrayLike) -> Array:
        """(K, n): the scores before any costs are weighed."""
        self._require_fit()
        Z = self.frame_.inward(as_points(X, self.n_features_in_))
        return np.zeros((len(self.classes_), len(Z))) if self._trivial or not len(Z) else self._scores(Z)

    def evidence_on_grid(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """(K, len(ys), len(xs)): `evidence` at every (x, y)."""
        self._require_fit()
        across, down = as_numbers(xs, "xs"), as_numbers(ys, "ys")
        if self.n_features_in_ != 2 or across.ndim != 1 or down.ndim != 1:
            raise ValueError("A grid needs a model of two features and one-dimensional xs and ys")
        if self._trivial or not (len(across) and len(down)):
            return np.zeros((len(self.classes_), len(down), len(across)))
        return self._scores_on_grid(*self.frame_.axes(across, down))

    def decide(self, evidence: Array) -> Array:
        """(K, ...) -> (K, ...): turn evidence into scores. Only costs make them differ."""
        return evidence

    def scores(self, X: ArrayLike) -> Array:
        """(n, K): the largest wins."""
        return self.decide(self.evidence(X)).T

    def scores_on_grid(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """(K, len(ys), len(xs)): the same values as `scores`, by the fast path."""
        return self.decide(self.evidence_on_grid(xs, ys))

    def decision_function(self, X: ArrayLike) -> Array:
        """(n,) for two classes, positive for the second; otherwise the scores (n, K)."""
        scores = self.scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> Labels:
        """(n,) the winning labels. A tie goes to the first of the tied classes in `classes_`."""
        winning = winners(self.scores(X).T)
        return self.classes_[winning]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The fraction of points classified correctly."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_labels(y, len(predicted))))

    def explain(self, point: ArrayLike) -> Explanation:
        """The model's equation at one point (D,), with its terms."""
        self._require_fit()
        x = as_points(as_numbers(point, "point")[None], self.n_features_in_)[0]
        return Explanation("f(x) = 0", [("One class", np.zeros(1))]) if self._trivial else self._explain(x)

    def facts(self) -> tuple[Fact, ...]:
        """The model's geometry, in the user's units."""
        self._require_fit()
        return () if self._trivial else tuple(self._facts())

    @property
    def trace_(self) -> Trace | None:
        """The steps of an iterative fit."""
        self._require_fit()
        return None if self._trivial else self._trace()

    def at_step(self, index: int) -> Self:
        """A copy of the model as it stood at this entry of `trace_`, described by its `step_text_`."""
        self._require_fit()
        earlier = copy.copy(self)
        earlier.step_text_ = earlier._rewind(index)
        return earlier

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit(X, y) first")

    def _note(self, text: str, remedy: Remedy | None = None, *, ending: bool = False) -> None:
        if text not in self.notes_:
            self.notes_.append(Note(text, remedy, ending=ending))

    def _note_unequal_axes(self) -> None:
        """For methods that measure distance, and so barely see an axis with small numbers."""
        ranges = np.ptp(self._Z, axis=0)
        ranges = ranges[ranges > 0]
        if not self.standardise and len(ranges) and ranges.max() > 20 * ranges.min():
            self._note("The axes' scales differ widely, so the widest dominates this method.", STANDARDISE)

    # scikit-learn's estimator protocol.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in declared(type(self))}

    def set_params(self, **settings: Any) -> Self:
        known = declared(type(self))
        for name, value in settings.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no setting {name!r}; it has {', '.join(known)}")
            setattr(self, name, value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_fitted", False)

    def __sklearn_tags__(self) -> Any:
        utils = sys.modules["sklearn.utils"]  # only scikit-learn calls this, so it is loaded already
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
        )
