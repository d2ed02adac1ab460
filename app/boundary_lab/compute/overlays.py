"""How each kind of fact becomes primitives. Nothing here knows which classifier stated it."""

import math
from functools import singledispatch

import numpy as np

from boundary_classifiers import facts
from boundary_classifiers.arrays import Array, Indices
from boundary_classifiers.notes import number

from . import partitions
from .curves import joined, line_through
from .field import boundary
from .levels import draw_levels
from .scene import Arrow, Markers, Text
from .sketch import Sketch

# The facts that call for a view of their own in the Model panel.
VIEWS: dict[type, str] = {
    facts.Projection: "projection",
    facts.Lift: "lift",
    facts.Wiring: "wiring",
    facts.Branching: "tree",
}

_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_DEVIATIONS = np.linspace(-4, 4, 81)
_BELL = np.exp(-(_DEVIATIONS**2) / 2)


def ellipse(mean: Array, covariance: Array, radius: float | Array) -> Array:
    """(..., m, 2) the points at each Mahalanobis distance (...)."""
    return np.asarray(mean + np.multiply.outer(radius, _CIRCLE @ np.linalg.cholesky(covariance).T))


def mass_within(radius: float) -> float:
    """The share of a two-dimensional Gaussian within this Mahalanobis distance."""
    return 1 - math.exp(-(radius**2) / 2)


@singledispatch
def draw(fact: object, sketch: Sketch) -> None:
    """Quantities have no picture: they go to the Model panel."""


draw.register(draw_levels)
draw.register(partitions.draw_voronoi)
draw.register(partitions.draw_splits)
draw.register(partitions.draw_member)
draw.register(partitions.draw_weights)


@draw.register
def _gaussian(fact: facts.Gaussian, sketch: Sketch) -> None:
    role = "density" if fact.kind == "class" else fact.kind
    if sketch.wants(role):
        radii = [1.0] if fact.kind == "pooled" else [1.0, 2.0]
        rings = ellipse(fact.mean, fact.covariance, np.array(radii))
        sketch.lines(role, joined(rings), fact.label)
        if fact.kind == "class":
            # At the end of the long axis, where the two rings are furthest apart.
            across, down = ((rings[0] - fact.mean) / sketch.viewport.pixel).T
            outward = fact.mean[0] >= sketch.fit.model.frame_.origin[0]
            reach = np.hypot(across, down) * np.where((across >= 0) == outward, 1, 0.5)
            if reach[end := reach.argmax()] >= 18:  # or a label would hide it
                for radius, ring in zip(radii, rings, strict=True):
                    text = f"{mass_within(radius):.0%}"
                    sketch.primitives.append(Text(role, ring[end], text, sketch.class_id(fact.label)))
    if fact.label is not None and sketch.wants("mean"):
        sketch.primitives.append(Markers("mean", fact.mean[None], sketch.class_id(fact.label)))


@draw.register
def _marginals(fact: facts.Marginals, sketch: Sketch) -> None:
    if not sketch.wants("marginal"):
        return
    view, pixel = sketch.viewport.view, np.abs(sketch.viewport.pixel)
    narrowest = np.min([f.deviation for f in sketch.fit.facts if isinstance(f, facts.Marginals)], axis=0)
    curves = []
    for axis, edge in ((0, view.bottom), (1, view.left)):
        # The tallest density on each axis is 60 pixels high, and the others are to the same scale.
        height = 60 * pixel[1 - axis] * narrowest[axis] / fact.deviation[axis] * _BELL
        curve = np.column_stack([fact.mean[axis] + _DEVIATIONS * fact.deviation[axis], edge + height])
        curves.append(curve[:, ::-1] if axis else curve)
    sketch.areas("marginal", curves[0], fact.label)
    sketch.areas("marginal", curves[1], fact.label)


@draw.register
def _responsibilities(fact: facts.Responsibilities, sketch: Sketch) -> None:
    if sketch.wants("responsibility"):
        component, point = np.nonzero(fact.shares > 0.02)
        starts = sketch.points(fact.indices[point])
        ends = starts + fact.shares[component, point, None] * (fact.means[component] - starts)
        sketch.segments(
            "responsibility", starts, ends, fact.label, among=len(fact.means) * len(sketch.document.training_rows)
        )


@draw.register
def _kernel_size(fact: facts.KernelSize, sketch: Sketch) -> None:
    if sketch.wants("kernel"):
        points = sketch.points(np.arange(len(sketch.document.training_rows)))
        sketch.lines("kernel", points[points[:, 1].argmax()] + _CIRCLE * fact.deviation)  # on the topmost point


@draw.register
def _hyperplane(fact: facts.Hyperplane, sketch: Sketch) -> None:
    role = "unit" if fact.kind == "unit" else "arrow"
    viewport = sketch.viewport
    slope = fact.weights * viewport.pixel  # of w·x + b, a pixel
    steepness = np.linalg.norm(slope)
    if not sketch.wants(role) or steepness < 1e-150:
        return
    middle = viewport.to_data(np.array([viewport.width, viewport.height]) / 2)
    normal = slope / steepness * viewport.pixel  # one pixel long
    foot = middle - normal * (fact.weights @ middle + fact.bias) / steepness
    if role == "arrow":
        sketch.primitives.append(Arrow(role, foot, foot + 70 * normal))
    else:
        sketch.lines(role, line_through(sketch.viewport, foot, np.array([-slope[1], slope[0]]) * viewport.pixel))


@draw.register
def _projection(fact: facts.Projection, sketch: Sketch) -> None:
    for role, direction in zip(("direction", "second-direction"), fact.directions, strict=False):
        if sketch.wants(role):
            sketch.lines(role, line_through(sketch.viewport, fact.origin, direction))
    if sketch.wants("drop"):
        ids = sketch.document.points.ids[sketch.document.training_rows]
        for label, class_id in enumerate(sketch.fit.model.classes_):
            members = np.flatnonzero(ids == class_id)
            sketch.segments("drop", sketch.points(members), fact.feet[members], label, among=len(ids))
            sketch.primitives.append(Markers("foot", fact.feet[members], int(class_id)))


@draw.register
def _support(fact: facts.SupportSet, sketch: Sketch) -> None:
    sizes = np.sqrt(fact.alpha / fact.alpha.max(initial=1e-300))
    for role, which in (("free", ~fact.bound), ("bound", fact.bound)):
        sketch.mark(role, sketch.rows(fact.indices[which]), sizes[which])
    if sketch.wants("alpha"):
        for index in np.argsort(-fact.alpha)[:30]:
            above = sketch.points(fact.indices[index]) - sketch.viewport.pixel * np.array([0, 27])
            sketch.primitives.append(Text("alpha", above, f"α = {number(fact.alpha[index], 2)}"))


@draw.register
def _segments(fact: facts.Segments, sketch: Sketch) -> None:
    role = "distance" if fact.kind == "mistake" else fact.kind
    if sketch.wants(role):
        sketch.segments(role, fact.starts, fact.ends)


@draw.register
def _hull(fact: facts.Hull, sketch: Sketch) -> None:
    if not sketch.wants("hull"):
        return
    from scipy.spatial import ConvexHull, QhullError

    points = sketch.points(fact.indices)
    try:
        corners: Indices = ConvexHull((points - points[0]) / np.abs(sketch.viewport.pixel)).vertices
    except QhullError:  # fewer than three points, or all in a line
        corners = np.lexsort(points.T)[[0, -1]]
    sketch.areas("hull", points[np.append(corners, corners[0])], fact.label)


@draw.register
def _active(fact: facts.ActiveSamples, sketch: Sketch) -> None:
    sketch.mark(fact.kind, sketch.rows(fact.indices))


@draw.register
def _other_boundary(fact: facts.OtherBoundary, sketch: Sketch) -> None:
    if sketch.wants(fact.kind):
        grid = sketch.coarse_grid
        sketch.lines(fact.kind, boundary(grid, fact.scores.on_grid(*fact.frame.axes(grid.xs, grid.ys))))
