"""Kernels, and the feature maps behind them."""

import math
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from .. import progress
from ..arrays import Array, blocks
from ..numerics.kernel_sums import log_kernel
from ..numerics.lattice import worth_a_lattice
from ..numerics.logspace import exp_in_place
from ..numerics.polynomials import exponents, feature_count, monomials


@dataclass(frozen=True)
class RBFKernel:
    """exp(−‖x − z‖² / 2σ²)."""

    sigma: float

    @property
    def reach(self) -> float:
        """The distance beyond which the kernel is below rounding error."""
        return 8.5 * self.sigma

    def __call__(self, A: Array, B: Array) -> Array:
        return exp_in_place(log_kernel(A, B, self.sigma))

    def diagonal(self, A: Array) -> Array:
        return np.ones(len(A))

    def sums(self, centres: Array, weights: Array, Z: Array) -> Array:
        """Σᵢ weightsᵢ·k(centresᵢ, z) for each row of Z, without ever holding the whole kernel matrix."""
        if (grid := worth_a_lattice(self.sigma, centres, Z)) is not None:
            return grid.at(grid.table(centres, weights), Z)
        if len(centres) * len(Z) < 2e5:
            return _pair_by_pair(self, centres, weights, Z)
        # Each strip of Z needs only the centres within reach of it.
        sums, order, upwards = np.empty(len(Z)), np.argsort(Z[:, -1]), np.argsort(centres[:, -1])
        Z, centres, weights = np.asfortranarray(Z[order]), np.asfortranarray(centres[upwards]), weights[upwards]
        for rows in blocks(len(Z), len(centres), least=128):
            heights = Z[rows, -1]
            near = slice(*centres[:, -1].searchsorted([heights[0] - self.reach, heights[-1] + self.reach]))
            sums[order[rows]] = _pair_by_pair(self, centres[near], weights[near], Z[rows])
        return sums


@dataclass(frozen=True)
class PolynomialKernel:
    """(xᵀz + offset)ᵈ. The linear kernel has degree 1 and offset 0."""

    degree: int
    offset: int

    def __call__(self, A: Array, B: Array) -> Array:
        return (A @ B.T + self.offset) ** self.degree

    def diagonal(self, A: Array) -> Array:
        squares: Array = (A * A).sum(axis=1)
        return (squares + self.offset) ** self.degree

    def sums(self, centres: Array, weights: Array, Z: Array) -> Array:
        return _pair_by_pair(self, centres, weights, Z)

    def is_small(self, dimension: int) -> bool:
        """Whether the feature map is short enough to use directly."""
        return self.degree == 1 or feature_count(dimension, self.degree) <= 500

    @cache  # noqa: B019 - there are only a few such kernels
    def multipliers(self, dimension: int) -> Array:
        """(P,): φ is the monomials times these. For (xᵀz)² in 2D that gives x₁², √2·x₁x₂, x₂².

        The constant feature is left out: it cancels because Σαy = 0, and the bias does its job.
        """
        squares = []
        for power in exponents(dimension, self.degree):
            rest = self.degree - int(power.sum())
            ways = math.factorial(self.degree) / math.prod(map(math.factorial, [*power[power > 1], rest]))
            squares.append(ways * self.offset**rest if power.any() else 0)
        return np.sqrt(squares)

    def features(self, Z: Array) -> Array:
        """(n, D) -> (P, n)."""
        return monomials(Z, self.degree) * self.multipliers(Z.shape[1])[:, None]


Kernel: TypeAlias = RBFKernel | PolynomialKernel


def _pair_by_pair(kernel: Kernel, centres: Array, weights: Array, Z: Array) -> Array:
    centres = np.asfortranarray(centres)
    sums = np.empty(len(Z))
    for rows in blocks(len(Z), len(centres)):
        progress.report()
        sums[rows] = kernel(Z[rows], centres) @ weights
    return sums


def low_rank_features(kernel: Kernel, Z: Array, error: float, most: int) -> Array | None:
    """G (r, n) with every entry of GᵀG within `error` of the kernel matrix, or None if r would pass `most`.

    This is Cholesky's factorisation, always taking next the point that is so far explained worst.
    """
    G = np.empty((most, len(Z)))
    unexplained = kernel.diagonal(Z)
    for rank in range(most + 1):
        progress.report()
        pivot = int(unexplained.argmax())
        if unexplained[pivot] <= error:
            return G[:rank]
        if rank < most:
            row = kernel(Z[pivot, None], Z)[0]
            row -= G[:rank, pivot] @ G[:rank]
            np.divide(row, math.sqrt(unexplained[pivot]), out=G[rank])
            unexplained -= G[rank] ** 2
            unexplained[pivot] = 0
    return None
