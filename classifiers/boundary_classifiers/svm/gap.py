"""Finding out that there is no gap between the classes, without solving the problem that seeks one.

For any feasible β, 2w/Σα joins a point in the convex hull of one class's features to a point in the other's. The
hard margin seeks the shortest such gap, and the ν problem the shortest between shrunken hulls. So every feasible β
is a bound on the answer.
"""

import numpy as np

from ..arrays import Array
from .dual import Dual
from .gram import Gram

# Classes whose `separation` is below this share of k(x, x) count as touching: f would be mostly rounding error.
TOUCHING = 1e-11
NEARLY_TOUCHING = 1e-7  # enough, if the solver is in difficulty
PATIENCE = 300_000  # Newton steps times the points in play. Until then, even the last digits of a gap are sought.


class TouchingError(Exception):
    """`beta` shows that there is no gap to speak of."""

    def __init__(self, beta: Array) -> None:
        self.beta = beta


def separation(beta: Array, squared_norm: float, rho: float = 0.0) -> float:
    """(‖w‖/Σα)², the square of half the gap. The ν problem's margin ρ/Σα is at least that, and vanishes with it."""
    total = float(np.abs(beta).sum())
    return max(squared_norm / total, rho) / total if total else np.inf


class Gap:
    """The narrowest that a solver's steps have shown it to be. `size` is the largest k(x, x)."""

    def __init__(self, dual: Dual, gram: Gram, size: float) -> None:
        self._dual, self._gram, self._work = dual, gram, 0
        self._limit = size * NEARLY_TOUCHING
        self._narrowest, self._proof = np.inf, dual.signs

    def check(self, u: Array, outputs: Array, rho: float, work: int, in_difficulty: bool) -> None:
        """Take note of a nearly feasible β, with its K·β, its margin and the work it took. Raises `TouchingError`."""
        if separation(u, u.dot(outputs), rho) <= self._limit:
            beta = self._dual.made_feasible(u)
            if (shown := separation(beta, beta.dot(self._gram.times(beta)), rho)) < self._narrowest:
                self._narrowest, self._proof = shown, beta
        self._work += work
        if self._work > PATIENCE and self._narrowest <= self._limit / (1 if in_difficulty else 100):
            raise TouchingError(self._proof)
