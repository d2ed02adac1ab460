"""Sums of Gaussian kernels over many points in the plane, in time linear in their number.

Along one axis, exp(−(x − z)²/2σ²) is a constant times ∫ g(x − u)·g(z − u) du, with g(t) = exp(−t²/σ²). For such
a smooth integrand the trapezium rule on a lattice of u is exact to rounding. So the centres can be spread onto
a lattice once, and every sum then read off it, each step being a matrix product.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, Indices, differences

SPACING = 0.38  # in σ. The rule's relative error is 2·exp(−π²/2·SPACING²), which is 3e-15.
BORDER = 4.1  # in σ. The integrand beyond it is below exp(−2·BORDER²), which is 3e-15.
REACH = 5.7  # in σ. Beyond it g is below 1e-14.
# Four factors are multiplied together, and must stay clear of the very slow subnormal numbers.
FLOOR = -170.0


@dataclass(frozen=True)
class Lattice:
    nodes: tuple[Array, Array]
    sigma: float

    @classmethod
    def covering(cls, sigma: float, *point_sets: Array, most: float) -> "Lattice | None":
        """A lattice over these 2D points, or None if it would need more than `most` nodes."""
        if point_sets[0].shape[1] != 2 or not all(map(len, point_sets)):
            return None
        low = np.min([points.min(axis=0) for points in point_sets], axis=0) - BORDER * sigma
        high = np.max([points.max(axis=0) for points in point_sets], axis=0) + BORDER * sigma
        counts = np.ceil((high - low) / (SPACING * sigma)) + 1
        if counts.prod() > most or np.abs([low, high]).max() > 1e4 * sigma:  # or nodes would be unevenly rounded
            return None
        across, down = (start + SPACING * sigma * np.arange(count) for start, count in zip(low, counts, strict=True))
        return cls((across, down), sigma)

    def along(self, axis: int, coordinates: Array, nodes: slice = slice(None)) -> Array:
        """(n,) -> (n, nodes): two points' rows have the kernel along this axis as their dot product."""
        exponents: Array = differences(coordinates / self.sigma, self.nodes[axis][nodes] / self.sigma)
        exponents *= exponents
        np.subtract(np.log(SPACING * np.sqrt(2 / np.pi)) / 2, exponents, out=exponents)
        return np.exp(np.maximum(exponents, FLOOR, out=exponents), out=exponents)

    def near(self, axis: int, coordinates: Array) -> slice:
        """The nodes within reach of any of these coordinates."""
        reach = REACH * self.sigma
        return slice(*np.searchsorted(self.nodes[axis], [coordinates.min() - reach, coordinates.max() + reach]))

    def _in_blocks(self, Z: Array) -> Iterator[tuple[slice, Array, Array]]:
        for start in range(0, len(Z), 1024):
            progress.report()
            some = slice(start, start + 1024)
            yield some, self.along(0, Z[some, 0]), self.along(1, Z[some, 1])

    def table(self, centres: Array, weights: Array) -> Array:
        """The weighted centres spread onto the lattice: (nodes along x, nodes along y)."""
        return np.asarray(sum((across.T * weights[some]) @ down for some, across, down in self._in_blocks(centres)))

    def at(self, table: Array, Z: Array) -> Array:
        """(n,) the sum of the table's kernels at each point."""
        return np.concatenate([np.vecdot(across @ table, down) for _, across, down in self._in_blocks(Z)])

    def on_grid(self, table: Array, xs: Array, ys: Array) -> Array:
        return self.along(1, ys) @ table.T @ self.along(0, xs).T


class Tiles:
    """For summing again and again between the same points Z (n, 2).

    They are cut into tiles of neighbours, each of which touches only the part of the lattice that lies near it.
    """

    def __init__(self, lattice: Lattice, Z: Array) -> None:
        self._shape = len(lattice.nodes[0]), len(lattice.nodes[1])
        self._tiles: list[tuple[Indices, tuple[slice, ...], Array, Array]] = []
        count = len(Z) / np.clip(30_000 / max(self._shape), 128, 512)
        for column in np.array_split(np.argsort(Z[:, 0]), columns := 1 + int(min(count**0.5, self._shape[0] / 30))):
            for rows in np.array_split(column[np.argsort(Z[column, 1])], 1 + int(count / columns)):
                progress.report()
                x, y = Z[rows].T
                near = lattice.near(0, x), lattice.near(1, y)
                self._tiles.append((rows, near, lattice.along(0, x, near[0]), lattice.along(1, y, near[1])))

    def sums(self, weights: Array) -> Array:
        """(n,) -> (n,): Σⱼ weightsⱼ·k(zⱼ, zᵢ) at each point."""
        table, sums = np.zeros(self._shape), np.empty(len(weights))
        for rows, near, across, down in self._tiles:
            if len(used := (theirs := weights[rows]).nonzero()[0]):
                table[near] += (across.take(used, axis=0).T * theirs[used]) @ down.take(used, axis=0)
        for rows, near, across, down in self._tiles:
            sums[rows] = np.vecdot(across @ table[near], down)
        return sums


def worth_a_lattice(sigma: float, centres: Array, Z: Array) -> Lattice | None:
    """A lattice if it would be quicker than summing over every pair. A node costs about 1/40 of a pair."""
    pairs = len(centres) * len(Z)
    most = 40 * (pairs / max(len(centres) + len(Z), 1) - 120)
    return Lattice.covering(sigma, centres, Z, most=min(most, 4e6)) if most > 500 else None
