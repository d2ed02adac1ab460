"""Which points a round of Newton's method works on. The rest are held at their bounds."""

import numpy as np

from ..arrays import Array, Indices
from ..frame import typical_length
from .kernels import Kernel, RBFKernel

FEW = 200  # up to this many points are simply all kept in play


def first_players(signs: Array) -> Indices:
    """About 120 points, evenly spaced within each class."""
    every = -(-len(signs) // 120)
    return np.sort(np.concatenate([np.flatnonzero(signs == side)[::every] for side in (1, -1)]))


def squares(Z: Array, width: float) -> Array:
    """(n,) a name for the square that each point is in. Beyond two dimensions, only the first and last count."""
    return np.asarray(np.floor(Z[:, -1] / width) * 1e6 + np.floor(Z[:, 0] / width))


def neighbourhoods(kernel: Kernel, Z: Array, signs: Array) -> Indices:
    """(n,) a number shared by the points of one class in one square, about as wide as the kernel."""
    width = kernel.sigma if isinstance(kernel, RBFKernel) else typical_length(Z) / 2
    return np.unique(2 * squares(Z, width) + (signs > 0), return_inverse=True)[1]


def newcomers(alpha: Array, waiting: Indices, pull: Array, places: Indices) -> Indices:
    """The worst of the waiting points in each neighbourhood, since putting one right often satisfies its neighbours.

    Where the points already in play are near their limit they can do no more, so as many again are let in.
    """
    waiting = waiting[np.lexsort((-pull[waiting], places[waiting]))]
    theirs = places[waiting]
    rank = np.arange(len(waiting)) - np.searchsorted(theirs, theirs)
    return waiting[rank * (alpha.max() or 1.0) <= np.bincount(places, alpha)[theirs]]
