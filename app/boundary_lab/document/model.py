"""The Document."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundary_classifiers import ProbabilisticClassifier, hold_out
from boundary_classifiers.arrays import LARGEST_COORDINATE, Array, Indices, Mask
from boundary_classifiers.catalogue import Entry
from boundary_classifiers.frame import spread, typical_length
from boundary_classifiers.numerics.gaussians import is_flat
from boundary_classifiers.parameters import Parameter, declared

from .catalogue import entry_of, is_plugin

MOST_POINTS = 200_000
MOST_CLASSES = 20
MOST_BLOBS = 60
LONGEST_NAME = 100
UNLABELLED = -1  # in place of a class id: the point is drawn, but not learnt from

# These belong to the problem and not to one method, so the Document keeps one copy for all classifiers.
SHARED_SETTINGS = ("standardise", "priors", "costs")
Place = tuple[float, float]
Line = tuple[Place, Place]


class EditError(ValueError):
    """An edit that cannot be made. The message is for the user."""


@dataclass(frozen=True, eq=False)
class Points:
    """Read-only coordinates (n, 2) and class ids (n,)."""

    xy: Array
    ids: Indices

    @classmethod
    def of(cls, xy: ArrayLike = (), ids: ArrayLike = ()) -> "Points":
        """Check the arrays and take them over."""
        coordinates = np.asfortranarray(np.reshape(xy, (-1, 2)), dtype=float)
        if len(coordinates) > MOST_POINTS:
            raise EditError(f"the limit is {MOST_POINTS:,} points")
        if not np.abs(coordinates).max(initial=0) <= LARGEST_COORDINATE:
            raise EditError("coordinates must be finite and within ±1e15")
        classes = np.asarray(ids, dtype=np.int8)
        coordinates.flags.writeable = classes.flags.writeable = False
        return cls(coordinates, classes)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Mask | Indices) -> "Points":
        return Points.of(self.xy[rows], self.ids[rows])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Points):
            return NotImplemented
        return self is other or (np.array_equal(self.ids, other.ids) and np.array_equal(self.xy, other.xy))


@dataclass(frozen=True)
class PointClass:
    """The id, from 0 to 19, never changes, and picks the class's colour and shape."""

    id: int
    name: str


@dataclass(frozen=True)
class View:
    """A rectangle that the canvas shows all of."""

    left: float = -4.0
    right: float = 4.0
    bottom: float = -4.0
    top: float = 4.0

    def __post_init__(self) -> None:
        for low, high in ((self.left, self.right), (self.bottom, self.top)):
            reach = max(abs(low), abs(high))
            if not (reach <= 1e17 and high - low >= max(1e-12 * reach, 1e-30)):
                raise EditError("the view is too small or too large to draw")

    @classmethod
    def around(cls, xy: Array) -> "View":
        """The points, with room for the notes above and the legend below."""
        if not len(xy):
            return cls()
        low, high = xy.min(axis=0), xy.max(axis=0)
        spans = high - low
        spans = np.where(spans > 1e-29, spans, spans.max() if spans.max() > 1e-29 else 4.0)
        half = np.maximum(spans, 1e-11 * np.abs([low, high]).max(axis=0)) * [0.56, 0.64]
        (left, bottom), (right, top) = ((low + high) / 2 - half).tolist(), ((low + high) / 2 + half).tolist()
        return cls(left, right, bottom, top)


@dataclass(frozen=True)
class Recipe:
    """What a generated data set was made from."""

    shape: str = "moons"
    size: int = 200
    noise: float = 0.3
    balance: float = 0.5
    seed: int = 0


@dataclass(frozen=True)
class Blob:
    """A true Gaussian: its points are mean + u·arms[0] + v·arms[1], for standard normal u and v."""

    class_id: int
    mean: Place
    arms: tuple[Place, Place]

    def __post_init__(self) -> None:
        arms = np.array(self.arms)
        if not np.abs([self.mean, *arms]).max() <= 1e14 or is_flat(arms.T @ arms):
            raise EditError("a Gaussian must be neither flat nor out of range")

    @classmethod
    def of(cls, class_id: int, mean: ArrayLike, arms: ArrayLike) -> "Blob":
        (x, y), (a, b), (c, d) = np.vstack([mean, arms]).astype(float).tolist()
        return cls(class_id, (x, y), ((a, b), (c, d)))

    @property
    def covariance(self) -> Array:
        return np.asarray(np.transpose(self.arms) @ self.arms)

    @property
    def handles(self) -> Array:
        return np.asarray(np.add(self.mean, [(0, 0), *self.arms]))


@dataclass(frozen=True)
class Focus:
    """What the side panels are looking at. Like the view, it is saved, but changing it is not an edit."""

    tab: str = "model"
    section: str = "errors"  # of the Evaluate tab
    tuned: tuple[str, ...] = ()  # the one or two settings being tuned
    probe: Place | None = None
    cut: Line | None = None  # the line of the slice
    angle: float | None = None  # of Fisher's axis, in degrees, if it has been turned by hand
    turn: Place = (36.0, 10.0)  # the yaw and pitch of the lifted view, in degrees


@dataclass(frozen=True)
class Document:
    """Everything that a workspace file stores. The picture at rest depends on this alone."""

    points: Points = field(default_factory=Points.of)
    test_points: Points = field(default_factory=Points.of)
    classes: tuple[PointClass, ...] = (PointClass(0, "A"), PointClass(1, "B"))  # in order of id
    axis_names: tuple[str, str] = ("x₁", "x₂")
    recipe: Recipe | None = None
    blobs: tuple[Blob, ...] = ()  # the true distribution, if the user has placed it

    classifier: str = "qda"
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by classifier; changes only
    standardise: bool = False
    priors: tuple[float, ...] | str | None = None  # one for each of `classes`
    costs: tuple[tuple[float, ...], ...] | None = None

    hold_out: float = 0.0  # the fraction of each class kept out of training
    folds: int = 0  # 0: no cross-validation
    seed: int = 0  # for the two splits above

    overlays: Mapping[str, bool] = field(default_factory=dict)  # by role; changes only
    pinned: "Document | None" = None  # an earlier state, whose boundary is kept as a ghost
    guess: Line | None = None  # the user's own boundary
    focus: Focus = Focus()
    view: View = View()
    step: int | None = None  # the position on the timeline; None is the finished fit

    @property
    def entry(self) -> Entry:
        return entry_of(self.classifier)

    @property
    def parameters(self) -> dict[str, Parameter]:
        return declared(self.entry.classifier)

    @property
    def has_probabilities(self) -> bool:
        return issubclass(self.entry.classifier, ProbabilisticClassifier)

    @property
    def has_truth(self) -> bool:
        """Whether the distribution that the points came from is known."""
        return bool(self.recipe or self.blobs)

    @property
    def values(self) -> dict[str, Any]:
        """The value of each of the current classifier's parameters."""
        # A plug-in's parameters change with its file, so they are not cached.
        return self._read_values() if is_plugin(self.classifier) else self._values

    def _read_values(self) -> dict[str, Any]:
        values, parameters = self.entry.classifier().get_params(), self.parameters
        for name, value in self.settings.get(self.classifier, {}).items():
            with suppress(KeyError, ValueError):  # left over from another version of a plug-in
                values[name] = parameters[name].read(name, value)
        return values | {name: getattr(self, name) for name in SHARED_SETTINGS if name in parameters}

    _values = cached_property(_read_values)

    @cached_property
    def names(self) -> dict[int, str]:
        return {item.id: item.name for item in self.classes}

    @cached_property
    def held_out(self) -> Mask:
        """(n,) the points kept back for testing."""
        if not self.hold_out:
            return np.zeros(len(self.points), dtype=bool)
        return hold_out(self.points.ids, self.hold_out, self.seed) & np.not_equal(self.points.ids, UNLABELLED)

    @cached_property
    def training_rows(self) -> Indices:
        return np.flatnonzero(~self.held_out & (self.points.ids != UNLABELLED))

    @property
    def training(self) -> Points:
        return self.points[self.training_rows]  # not cached, or every entry in the history would keep a copy

    @cached_property
    def axis_units(self) -> Array:
        """(2,) the length along each axis that the model sees as 1."""
        if self.standardise and len(self.training_rows):
            return spread(self.points.xy[self.training_rows])
        return spread(self.points.xy) if self.standardise and len(self.points) else np.ones(2)

    @cached_property
    def trained_classes(self) -> list[int]:
        return list(np.flatnonzero(np.bincount(self.points.ids[self.training_rows])).tolist())

    @cached_property
    def length(self) -> float:
        """The data's spread as the model sees it, which settings such as σ are measured against."""
        return typical_length(self.points.xy) if len(self.points) and not self.standardise else 1.0

    @cached_property
    def extra_digits(self) -> int:
        """How many leading digits all the coordinates share, which a position must show on top of the usual."""
        xy = self.points.xy
        return int(np.clip(np.log10(np.abs(xy[0]) / spread(xy) + 1).max() - 1, 0, 12)) if len(xy) else 0

    @property
    def fit_inputs(self) -> tuple[Any, ...]:
        """Equal for two documents if they give the same fitted model and test results."""
        split = (self.hold_out, self.seed) if self.hold_out else None
        return self.classifier, self.values, self.classes, split, self.points, self.test_points

    @property
    def pin_follows(self) -> bool:
        return self.pinned is not None and not len(self.pinned.points)

    @property
    def ghost(self) -> "Document | None":
        """What the pinned boundary is a fit of: the pinned state, or its method on the present points."""
        pinned = self.pinned
        if pinned is None or not self.pin_follows:
            return pinned
        kept = ("classifier", "settings", "standardise", *("priors", "costs") * (pinned.classes == self.classes))
        return replace(
            self.essentials(), test_points=Points.of(), step=None, **{name: getattr(pinned, name) for name in kept}
        )

    def same_work(self, other: "Document") -> bool:
        """Equal but for where the user is looking, which is saved but does not count as an edit."""
        return replace(self, view=other.view, step=other.step, focus=other.focus) == other

    def same_scene(self, other: "Document") -> bool:
        return replace(self, focus=other.focus, guess=other.guess) == other

    def essentials(self) -> "Document":
        """Without anything that is only drawn or looked at."""
        return replace(self, overlays={}, pinned=None, guess=None, focus=Focus(), view=View())

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}  # without the caches
