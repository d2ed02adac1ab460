"""Gaussian densities, and covariance estimates that stay usable on degenerate data."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices

# A flat direction is given this fraction of the data's variance: thin, but wide enough to see.
THIN = 1e-4


def moments(Z: Array) -> tuple[Array, Array]:
    """The maximum-likelihood mean (D,) and covariance (D, D), which divides by n."""
    offsets = np.asfortranarray(Z - Z[0])  # makes a constant axis exactly zero
    shift = offsets.mean(axis=0)
    offsets -= shift
    return Z[0] + shift, offsets.T @ offsets / len(Z)


def is_flat(covariance: Array) -> bool:
    """Whether some direction has no spread. Judged on correlations, so the axes' units do not matter."""
    deviations = np.sqrt(np.diag(covariance))
    if deviations.min() < 1e-100:
        return True
    return bool(np.linalg.eigvalsh(covariance / np.outer(deviations, deviations))[0] < 1e-11)


def with_floor(covariances: Array, floor: Array) -> Array:
    """(..., D, D): the likeliest covariances that are at least diag(floor) in every direction."""
    units = np.sqrt(floor[:, None] * floor)
    variances, axes = np.linalg.eigh(covariances / units)
    if variances.min() >= 1:
        return covariances
    raised: Array = (axes * np.maximum(variances, 1)[..., None, :]) @ axes.mT * units
    return raised


def shrunk(covariance: Array, amount: float) -> Array:
    """Blend a covariance with the sphere of the same total variance."""
    if not amount:
        return covariance
    sphere: Array = np.eye(len(covariance)) * np.trace(covariance) / len(covariance)
    return (1 - amount) * covariance + amount * sphere


@dataclass(frozen=True)
class Gaussians:
    """M weighted Gaussians. Each scores log weight − ½ log|2πΣ| − ½ m², for Mahalanobis distance m."""

    weights: Array  # (M,)
    means: Array  # (M, D)
    covariances: Array  # (M, D, D)

    @cached_property
    def _factors(self) -> tuple[Array, Array]:
        """The scores at the means (M,), and lower-triangular A (M, D, D) with m = ‖A(z − μ)‖."""
        roots = np.linalg.cholesky(self.covariances)
        half_log_determinants = np.log(roots.diagonal(0, 1, 2)).sum(axis=1)
        peaks = np.log(self.weights) - half_log_determinants - self.means.shape[1] / 2 * math.log(2 * math.pi)
        return peaks, np.linalg.inv(roots)

    def at(self, Z: Array) -> Array:
        """(n, D) -> (M, n)."""
        peaks, A = self._factors
        whitened = A @ (Z.T - self.means[:, :, None])
        scores: Array = peaks[:, None] - 0.5 * np.einsum("mdn,mdn->mn", whitened, whitened)
        return scores

    def draw(self, component: int | Indices, random: np.random.Generator, count: int) -> Array:
        """(count, D) from one component, or from a given component for each point."""
        noise = random.normal(size=(count, self.means.shape[1], 1))
        return np.asarray(self.means[component] + (np.linalg.cholesky(self.covariances)[component] @ noise)[..., 0])

    def distances(self, z: Array) -> Array:
        """(M,) the Mahalanobis distances m of one point."""
        return np.asarray(np.linalg.norm(self._factors[1] @ (z - self.means)[:, :, None], axis=(1, 2)))

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """(M, len(ys), len(xs)). The score is f(x) + g(y) + c·x·y: a matrix product of rank three."""
        peaks, A = self._factors
        precision = A.mT @ A
        dx, dy = xs - self.means[:, :1], ys - self.means[:, 1:]
        f = peaks[:, None] - 0.5 * precision[:, :1, 0] * dx**2
        g = -0.5 * precision[:, 1:, 1] * dy**2
        down, across = np.ones((len(g), 3, len(ys))), np.ones((len(f), 3, len(xs)))
        down[:, 1], down[:, 2], across[:, 0], across[:, 2] = g, -precision[:, :1, 1] * dy, f, dx
        return down.mT @ across
