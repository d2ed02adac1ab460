"""The two-class dual problem that the C-SVM and the ν-SVM share.

With βᵢ = αᵢyᵢ: minimise ½βᵀKβ − targets·β, with 0 ≤ α ≤ upper and the sum of β fixed within each group.

            targets   upper   groups
    C-SVM   y         C       all points: Σβ = 0
    ν-SVM   0         1       each class: Σα = νn/2

The residual r = targets − Kβ is minus the gradient. The optimality (KKT) conditions say that within a group,
no β that can rise has a larger residual than one that can fall.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Indices, Mask

TOLERANCE = 1e-3  # on the KKT conditions, in units of the margin, as in libsvm


@dataclass(frozen=True)
class Dual:
    signs: Array  # (n,) y, ±1
    upper: float
    share: float | None = None  # for the ν-SVM, each class's Σα = νn/2
    held: Array | float = 0.0  # (G,) the part of each group's sum that points outside this problem supply
    hard: bool = False  # `upper` only stands in for ∞

    @cached_property
    def targets(self) -> Array:
        return self.signs if self.share is None else np.zeros_like(self.signs)

    @cached_property
    def groups(self) -> Mask:
        """(G, n)."""
        return np.array([self.signs != 0] if self.share is None else [self.signs > 0, self.signs < 0])

    @cached_property
    def sums(self) -> Array:
        """(G,) Σβ in each group."""
        return np.subtract([0.0] if self.share is None else [self.share, -self.share], self.held, dtype=float)

    @cached_property
    def low(self) -> Array:
        return np.where(self.signs > 0, 0.0, -self.upper)

    @cached_property
    def high(self) -> Array:
        return np.where(self.signs > 0, self.upper, 0.0)

    def on(self, rows: Indices, beta: Array) -> "Dual":
        """The problem on just these points, with the rest held at their β."""
        if len(rows) == len(self.signs):
            return self
        rest = beta.copy()
        rest[rows] = 0
        return Dual(self.signs[rows], self.upper, self.share, self.held + self.groups @ rest)

    @property
    def feasible(self) -> bool:
        """Whether any β within the bounds has the right sums."""
        room = np.minimum(self.sums - self.groups @ self.low, self.groups @ self.high - self.sums)
        return bool(len(self.signs) and room.min() >= -1e-10 * self.upper)

    def start(self) -> Array:
        """A feasible β: each group's sum, heaped on its first points."""
        beta = np.zeros(len(self.signs))
        for group, total in zip(self.groups, self.sums, strict=True):
            beta[group] = np.sign(total) * np.clip(abs(total) - np.arange(group.sum()), 0, 1)
        return beta

    def made_feasible(self, beta: Array) -> Array:
        """β within the bounds, with each group's sum put right: by its free members if they can, else by all."""
        beta = np.clip(beta, self.low, self.high)
        for movers in (self.free(beta), True):
            for group, total in zip(self.groups, self.sums, strict=True):
                lacking = total - beta[group].sum()
                room = ((self.high if lacking > 0 else self.low) - beta) * (group & movers)
                if abs(lacking) > 1e-12 * np.abs(beta).sum() and room.any():
                    beta += room * min(lacking / room.sum(), 1)
        return np.clip(beta, self.low, self.high)

    def free(self, beta: Array) -> Mask:
        return (beta > self.low) & (beta < self.high)

    def extremes(self, beta: Array, residual: Array) -> tuple[Array, Array]:
        """(G,) each: the largest residual among β that can rise, and the smallest among those that can fall."""
        rising = np.where(self.groups & (beta < self.high), residual, -np.inf).max(axis=1)
        falling = np.where(self.groups & (beta > self.low), residual, np.inf).min(axis=1)
        return rising, falling

    def offsets(self, beta: Array, residual: Array) -> tuple[float, float]:
        """The b and ρ that put the margins at Kβ + b = ±ρ.

        Free support vectors lie on the margin and so fix them. Without any, take the middle of what is allowed.
        """
        free, levels = self.free(beta), []
        for index, group in enumerate(self.groups):
            on_margin = residual[group & free]
            if not len(on_margin):
                on_margin = np.array(
                    [ends[index] for ends in self.extremes(beta, residual) if np.isfinite(ends[index])]
                )
            levels.append(float(on_margin.sum()) / len(on_margin))
        return (levels[0], 1.0) if self.share is None else (sum(levels) / 2, (levels[1] - levels[0]) / 2)

    @property
    def seeks_a_gap(self) -> bool:
        return self.hard or self.share is not None

    def margin(self, levels: Array) -> float:
        """ρ, from each group's residual on its margin (G,)."""
        return 1.0 if self.share is None else max(float(levels[1] - levels[0]) / 2, 1e-8)

    def tolerance(self, beta: Array, residual: Array) -> float:
        """The violation of the KKT conditions that is small enough."""
        if self.share is None:
            return TOLERANCE
        return TOLERANCE * max(self.offsets(beta, residual)[1], 1e-8)

    def solved(self, beta: Array, residual: Array) -> bool:
        rising, falling = self.extremes(beta, residual)
        return bool((rising - falling).max() <= self.tolerance(beta, residual))
