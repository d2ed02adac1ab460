"""The geometry of a fitted model, as frozen records in the user's units.

A `label` is a position in `classes_`, and `indices` are rows of the training data.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .arrays import Array, Indices, Mask
from .explanation import subscript
from .frame import Frame
from .notes import Remedy, number
from .numerics.polynomials import Polynomial
from .trees.nodes import Nodes
from .trees.voting import Voters


@dataclass(frozen=True)
class Quantity:
    """A named number, vector, matrix or word."""

    name: str
    value: float | str | Array
    label: int | None = None
    meaning: str = ""


@dataclass(frozen=True)
class Hyperplane:
    """weights·x + bias = 0: a two-class decision, or where a hidden unit's input is zero."""

    kind: Literal["decision", "unit"]
    weights: Array  # (D,)
    bias: float


@dataclass(frozen=True)
class Gaussian:
    """A class's density, the covariance that all classes share, or one component of a mixture."""

    kind: Literal["class", "pooled", "component"]
    label: int | None
    mean: Array  # (D,)
    covariance: Array  # (D, D)


@dataclass(frozen=True)
class Marginals:
    """A class's independent one-dimensional Gaussians."""

    label: int
    mean: Array  # (D,)
    deviation: Array  # (D,)


@dataclass(frozen=True)
class Responsibilities:
    """How a class's points are shared among its mixture components."""

    label: int
    indices: Indices  # (n,)
    means: Array  # (M, D)
    shares: Array  # (M, n); each column sums to 1


@dataclass(frozen=True)
class KernelSize:
    """The standard deviation of a Gaussian kernel along each axis."""

    deviation: Array  # (D,)


@dataclass(frozen=True)
class Projection:
    """Lines through `origin`, best first, and the training points dropped onto the first."""

    origin: Array  # (D,)
    directions: Array  # (M, D)
    feet: Array  # (n, D)


@dataclass(frozen=True)
class Levels:
    """Values of the classes' scores, before costs, that mean something.

    margin: the edge of an SVM's margin. density: contours of a class's density.
    range: an indicator's fit should lie between the two. probability: values of the posterior, not the score.
    """

    kind: Literal["margin", "density", "range", "probability"]
    values: Array  # (K, L)


@dataclass(frozen=True)
class SupportSet:
    """An SVM's support vectors."""

    indices: Indices  # (m,)
    alpha: Array  # (m,)
    bound: Mask  # (m,) α is at its upper limit
    settings: Mapping[str, float]  # with these, the support vectors alone give the same boundary


@dataclass(frozen=True)
class Segments:
    """Straight lines between pairs of points.

    slack: from a point to its margin. mistake: from a wrong point to the boundary. gap: between two hulls.
    """

    kind: Literal["slack", "mistake", "gap"]
    starts: Array  # (m, D)
    ends: Array  # (m, D)


@dataclass(frozen=True)
class Hull:
    """The convex hull of these points matters to the solution."""

    label: int
    indices: Indices


@dataclass(frozen=True)
class ActiveSamples:
    """The points that the current step works on."""

    kind: Literal["mistake", "pair"]
    indices: Indices


@dataclass(frozen=True)
class OtherBoundary:
    """Class scores other than the model's own: before this step, the best so far, or from another start."""

    kind: Literal["previous", "best", "start"]
    scores: Polynomial
    frame: Frame


@dataclass(frozen=True)
class Lift:
    """The training points in a three-dimensional feature space, and the planes w·φ + b = 0 that part them there."""

    points: Array  # (n, 3)
    planes: list[tuple[Array, float]]


@dataclass(frozen=True)
class Wiring:
    """A network's layers, each (outputs, inputs + 1) with the biases last. The first takes `frame.inward(x)`."""

    layers: tuple[Array, ...]
    activation: str
    frame: Frame


@dataclass(frozen=True)
class Stepped:
    """The decision changes by a jump in the scores, so nothing can be learnt by interpolating between them."""

    cuts: tuple[Array, ...] | None = None  # if every jump is at right angles to an axis: where, along each


@dataclass(frozen=True)
class Voronoi:
    """Each place belongs to the nearest of these sites, or to the first of several, as measured in `frame`."""

    sites: Array  # (n, D), in the model's space
    metric: str
    frame: Frame


@dataclass(frozen=True)
class Branching:
    """A decision tree. Its thresholds apply to `frame.inward(x)`."""

    nodes: Nodes
    frame: Frame
    counts: Array  # (K, nodes) the training points that reach each node
    labels: Indices  # (nodes,) what each would decide as a leaf
    extent: Array  # (D,) the range of the training points along each axis, in the model's space
    newest: int | None = None  # the node that this step has split

    def question(self, node: int) -> str:
        """A node's split in the user's units, with enough digits to place it among the points."""
        axis = self.nodes.axis[node]
        threshold = self.nodes.threshold[node] * self.frame.scale[axis] + self.frame.origin[axis]
        reach = abs(threshold) / (self.extent[axis] * self.frame.scale[axis])
        digits = 3 + math.ceil(math.log10(max(reach, 1)))
        return f"x{subscript(axis + 1)} ≤ {number(threshold if reach > 1e-12 else 0, digits)}"


@dataclass(frozen=True)
class Member:
    """The tree that has just joined an ensemble. Its thresholds apply to `frame.inward(x)`."""

    voters: Voters
    frame: Frame


@dataclass(frozen=True)
class PointWeights:
    """How much each training point counts, 1 on average: in the next round, or in the newest tree's sample."""

    kind: Literal["boosting", "draws"]
    weights: Array  # (n,)


@dataclass(frozen=True)
class Suggestion:
    """Other settings that have something more to show."""

    remedy: Remedy


Fact: TypeAlias = (
    Quantity
    | Hyperplane
    | Gaussian
    | Marginals
    | Responsibilities
    | KernelSize
    | Projection
    | Levels
    | SupportSet
    | Segments
    | Hull
    | ActiveSamples
    | OtherBoundary
    | Lift
    | Wiring
    | Stepped
    | Voronoi
    | Branching
    | Member
    | PointWeights
    | Suggestion
)
