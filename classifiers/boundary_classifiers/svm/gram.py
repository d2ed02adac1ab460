"""What Newton's method needs of a kernel matrix K, without holding all of a large one."""

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks
from ..numerics.banded import Band, solve_banded
from ..numerics.lattice import Lattice, Tiles
from .in_play import squares
from .kernels import Kernel, RBFKernel, low_rank_features

SMALL = 200  # a system up to this size is solved as it stands
WIDEST_BAND = 600  # entries a row, on average; beyond it the lattice is quicker
MOST_HELD = 4000  # rows of a matrix that is held whole


class TooLargeError(Exception):
    """The matrix has no structure that would make Newton's method affordable."""


class Gram:
    """The points Z (n, D) must be in order of their last coordinate."""

    def __init__(self, kernel: Kernel, Z: Array, most_work: float, whole: Array | None = None) -> None:
        self.kernel, self.points, self._most_work, self._whole = kernel, np.asfortranarray(Z), most_work, whole
        self._sparse: Band | Tiles | None = None
        self._short: Array | None = None  # G (r, n), with K ≈ GᵀG
        self._too_short = [0]  # the values of r that have failed, shared with the parts
        if whole is None and isinstance(kernel, RBFKernel) and len(Z) > 600:
            self._sparse = self._band_or_tiles(kernel)
        if whole is None and self._sparse is None and len(Z) <= MOST_HELD:
            self._whole = np.empty((len(Z), len(Z)))
            for some in blocks(len(Z), len(Z)):
                progress.report()
                self._whole[some] = kernel(self.points[some], self.points)

    def _band_or_tiles(self, kernel: RBFKernel) -> Band | Tiles | None:
        """A band suits points that have few others within reach, and a lattice those that have many."""
        Z, n = self.points, len(self.points)
        grid = Lattice.covering(kernel.sigma, Z, most=10 * n if n < 1000 else 5e5)
        if grid is None and n > MOST_HELD:
            return None  # so narrow that the points barely interact, which suits SMO
        ends = np.searchsorted(Z[:, -1], Z[:, -1] + kernel.reach, "right")
        if grid and (ends - np.arange(n)).mean() > min(WIDEST_BAND, n / 4, MOST_HELD**2 / 2 / n):
            return Tiles(grid, Z)
        return Band(lambda rows, columns: kernel(Z[rows], Z[columns]), ends)

    def on(self, rows: Indices) -> "Gram":
        """The matrix of just these points, for solving with one ridge."""
        self._short = None
        if len(rows) == len(self.points):
            part = self
        else:
            whole = None if self._whole is None else self._block(rows, rows)
            part = Gram(self.kernel, self.points[rows], self._most_work, whole)
        if part._whole is None and part._sparse is None:
            raise TooLargeError
        part._too_short = self._too_short
        return part

    def times(self, weights: Array) -> Array:
        """K·weights."""
        if self._whole is not None:
            return self._whole @ weights
        if self._sparse is not None:
            return self._sparse.sums(weights)
        return self.kernel.sums(self.points[weights != 0], weights[weights != 0], self.points)

    def _block(self, rows: Indices, columns: Indices) -> Array:
        if self._whole is not None:
            return self._whole.take(rows, axis=0).take(columns, axis=1)
        block = self.kernel(self.points.T.take(rows, axis=1).T, self.points.T.take(columns, axis=1).T)
        return np.maximum(block, 1e-30, out=block)  # or elimination would multiply its way down to subnormals

    def solve(self, rows: Indices, ridge: float, right: Array) -> Array:
        """(K[rows, rows] + ridge·I)⁻¹·right, closely enough for a Newton step."""
        m = len(rows)
        if m <= SMALL:
            system = self._block(rows, rows)
            system.ravel()[:: m + 1] += ridge
            return np.linalg.solve(system, right)

        # A narrow kernel couples each point only to those at about its own height, so K is a band.
        heights, reach = self.points[rows, -1], np.inf
        if isinstance(self.kernel, RBFKernel):
            reach = self.kernel.sigma * np.sqrt(2 * np.log(1 + m / ridge))
        ends = np.searchsorted(heights, heights + reach, "right")
        widths = ends - np.arange(m, dtype=float)

        # A wide one has K ≈ GᵀG for a short G, and Woodbury's identity applies.
        if self._short is None and isinstance(self.kernel, RBFKernel):
            most = int(min(0.7 * m, 1.5 * widths.mean(), 800, 3e7 / len(self.points)))
            fewest = len(np.unique(squares(self.points[rows], self.kernel.sigma)))  # a column for each occupied square
            if most > max(fewest, 1.5 * self._too_short[-1]):
                error = max(ridge * min(0.05, 10 / m), 1e-14)
                self._short = low_rank_features(self.kernel, self.points, error, most)
                if self._short is None:
                    self._too_short.append(most)
        if self._short is not None:
            return _woodbury(self._short, rows, ridge, right)

        if widths @ widths > self._most_work or widths.sum() > 1.5e7:
            raise TooLargeError
        return solve_banded(lambda down, across: self._block(rows[down], rows[across]), ends, ridge, right)


def _woodbury(features: Array, rows: Indices, ridge: float, right: Array) -> Array:
    """(GᵀG + ridge·I)⁻¹·right, with G those columns of the features (r, n), by a system of size only r."""
    system, projected = ridge * np.eye(len(features)), np.zeros((len(features), right.shape[1]))
    for some in blocks(len(rows), 64):
        progress.report()
        G = features.take(rows[some], axis=1)
        system += G @ G.T
        projected += G @ right[some]
    return np.asarray(right - (np.linalg.solve(system, projected).T @ features).T[rows]) / ridge
