"""The sheet on which facts are drawn."""

from functools import cached_property

from boundary_classifiers.arrays import Array, Indices

from ..document import Document
from .curves import segments
from .field import Field
from .fitting import Fit
from .grid import Grid
from .roles import ROLES
from .scene import Areas, Lines, Markers, Primitive, Viewport

MOST_SEGMENTS = 2500


def is_shown(document: Document, role: str) -> bool:
    switch = ROLES[role].switch or role
    return document.overlays.get(switch, ROLES[switch].shown)


class Sketch:
    """Collects primitives, and notes which overlays the model could show."""

    def __init__(self, document: Document, fit: Fit, viewport: Viewport, field: Field) -> None:
        self.document, self.fit, self.viewport, self.field = document, fit, viewport, field
        self.primitives: list[Primitive] = []
        self.switches: set[str] = set()

    def wants(self, role: str) -> bool:
        self.switches.add(ROLES[role].switch or role)
        return is_shown(self.document, role)

    def class_id(self, label: int | None) -> int | None:
        return None if label is None else int(self.fit.model.classes_[label])

    def rows(self, indices: Indices) -> Indices:
        """The document's rows for these training rows."""
        return self.document.training_rows[indices]

    def points(self, indices: Indices) -> Array:
        return self.document.points.xy[self.rows(indices)]

    @cached_property
    def coarse_grid(self) -> Grid:
        return Grid.over(self.viewport, 5)

    def lines(self, role: str, xy: Array, label: int | None = None) -> None:
        if len(xy):
            self.primitives.append(Lines(role, xy, self.class_id(label)))

    def segments(self, role: str, starts: Array, ends: Array, label: int | None = None, among: int = 0) -> None:
        """One line for each point, out of `among` in this role. A crowd would be a blot, and would stall the window."""
        every = 1 + max(among, len(starts)) // MOST_SEGMENTS
        if len(starts):
            self.primitives.append(Lines(role, segments(starts[::every], ends[::every]), self.class_id(label), every))

    def areas(self, role: str, xy: Array, label: int | None = None) -> None:
        if len(xy):
            self.primitives.append(Areas(role, xy, self.class_id(label)))

    def mark(self, role: str, rows: Indices, sizes: Array | None = None) -> None:
        """Put a marker on some of the document's points."""
        if self.wants(role) and len(rows):
            self.primitives.append(Markers(role, self.document.points.xy[rows], None, sizes, rows))
