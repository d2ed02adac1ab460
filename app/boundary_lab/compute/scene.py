"""What the worker sends back: a few kinds of drawing primitive, each with a role, and the numbers."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boundary_classifiers.arrays import Array, Indices
from boundary_classifiers.facts import Quantity, SupportSet
from boundary_classifiers.notes import Note, Remedy
from boundary_classifiers.trace import Trace

from ..document import View
from .assessment import Assessment

TINTS = 64  # steps of confidence within a class's region


@dataclass(frozen=True)
class Viewport:
    """The part of the plane on screen, and its size in logical pixels."""

    view: View
    width: float
    height: float
    density: float = 1.0  # device pixels a logical pixel

    @classmethod
    def showing(cls, view: View, units: Array, width: float, height: float, density: float = 1.0) -> "Viewport":
        """Widen `view` so that one of `units` takes the same number of pixels along each axis."""
        size = np.array([width, height])
        low, high = np.array([view.left, view.bottom]), np.array([view.right, view.top])
        half = ((high - low) / units / size).max() * units * size / 2
        half = np.clip(half, 1e-12 * np.abs([low, high]).max(axis=0) + 1e-30, 4e16)
        middle = np.clip((low + high) / 2, -5e16, 5e16)
        (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
        return cls(View(left, right, bottom, top), width, height, density)

    @cached_property
    def corner(self) -> Array:
        return np.array([self.view.left, self.view.top])

    @cached_property
    def pixel(self) -> Array:
        """(2,) how x and y change over one pixel rightwards and downwards."""
        view = self.view
        return np.array([(view.right - view.left) / self.width, (view.bottom - view.top) / self.height])

    def to_pixels(self, xy: Array) -> Array:
        return (xy - self.corner) / self.pixel

    def to_data(self, pixels: Array) -> Array:
        return pixels * self.pixel + self.corner


@dataclass(frozen=True)
class Raster:
    """Rows from the top. Each code is class id × TINTS + confidence."""

    role: str
    codes: NDArray[np.uint16]
    view: View


@dataclass(frozen=True)
class Glow:
    """Values from −1 to 1 over a rectangle, with rows from the top."""

    role: str
    values: Array
    view: View


@dataclass(frozen=True)
class Lines:
    """Polylines (m, 2), with a row of NaN between one and the next."""

    role: str
    xy: Array
    class_id: int | None = None
    one_in: int = 1  # only this share of the lines is here, which the legend must say


@dataclass(frozen=True)
class Areas:
    """Closed outlines, laid out like Lines, and filled by the even-odd rule."""

    role: str
    xy: Array
    class_id: int | None = None


@dataclass(frozen=True)
class Markers:
    role: str
    xy: Array
    class_id: int | None = None
    sizes: Array | None = None  # from 0 to 1
    rows: Indices | None = None  # the document's points that these mark, so that they can follow a drag


@dataclass(frozen=True)
class Arrow:
    role: str
    start: Array
    end: Array


@dataclass(frozen=True)
class Text:
    role: str
    xy: Array
    text: str
    class_id: int | None = None


Primitive: TypeAlias = Raster | Glow | Lines | Areas | Markers | Arrow | Text


@dataclass(frozen=True)
class Scene:
    primitives: tuple[Primitive, ...] = ()
    switches: tuple[str, ...] = ()  # the overlays that this model has, whether shown or not
    notes: tuple[Note, ...] = ()
    quantities: tuple[Quantity, ...] = ()  # their labels are class ids
    chosen: dict[str, float] = field(default_factory=dict)  # the numbers behind automatic settings
    training: Assessment | None = None
    testing: Assessment | None = None
    support: SupportSet | None = None  # its indices are the document's rows
    views: tuple[str, ...] = ()  # the linked views that this model has
    suggestion: Remedy | None = None
    trace: Trace | None = None
    step: int | None = None
    step_text: str = ""
    point_count: int = 0
    draft: bool = False  # something is moving, so it is coarse and may be painted with less care

    def over(self, regions: Raster) -> "Scene":
        return replace(self, primitives=(regions, *self.primitives))

    def step_caption(self) -> tuple[str, str]:
        """Where this is on the timeline, and what is happening there."""
        assert self.trace is not None
        numbers, unit = self.trace.numbers, self.trace.unit
        if self.step is None or self.step >= len(numbers):
            return f"Result of {numbers[-1]:,} {unit}{'s' * (numbers[-1] != 1)}", self.trace.reason
        return f"{unit.capitalize()} {numbers[self.step]:,} of {numbers[-1]:,}", self.step_text
