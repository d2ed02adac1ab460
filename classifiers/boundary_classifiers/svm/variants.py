"""The two ways to set how soft the margin is: the cost C, and the share ν."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ..arrays import Array, Indices
from ..base import Classifier
from ..notes import Remedy
from ..numerics.separability import hard_margin
from ..parameters import Number
from .dual import Dual
from .kernels import Kernel
from .machine import Contest, Machine
from .model import SupportVectorClassifier
from .solver import Solution

# Stands in for C = ∞ where separability cannot be tested first. Larger multipliers would drown f in rounding.
NEARLY_HARD = 1e8
SOFT = 10.0


@dataclass(kw_only=True, eq=False)
class SVM(SupportVectorClassifier):
    """Finds the boundary with the widest margin. Only the points on or inside the margin matter."""

    C: Annotated[
        float,
        Number(
            label="Cost of slack",
            symbol="C",
            help="Minimises ½‖w‖² + C·Σξ. Small gives a wide, forgiving margin; the hard margin forgives nothing.",
            valid=(1e-9, NEARLY_HARD),
            slider=(0.01, 1e4),
            log=True,
            named={math.inf: "Hard margin"},
        ),
    ] = 1.0

    @property
    def _wants_hard(self) -> bool:
        return math.isinf(self.C)

    @property
    def _hard(self) -> bool:
        return self._wants_hard and not self._softened

    def _resume(self, earlier: Classifier) -> bool:
        return math.isfinite(self.C) and super()._resume(earlier)  # a hard margin may come and go

    def _fit(self, Z: Array, labels: Indices) -> None:
        self._softened = False
        try:
            super()._fit(Z, labels)
        except _NotSeparableError:
            self._softened = True
            self._note(
                f"Not separable with this kernel, so no hard margin exists. Showing C = {SOFT:g} instead.",
                Remedy("Use a soft margin", {"C": SOFT}),
            )
            super()._fit(Z, labels)

    def _contest(self, kernel: Kernel, rows: Indices, signs: Array) -> Contest:
        contest = Contest(kernel, self._Z, rows, Dual(signs, SOFT if self._softened else self.C))
        if self._hard:
            # The rows are sorted, so one place in both classes shows as a pair of neighbours.
            if (~np.diff(contest.points, axis=0).any(axis=1) & (np.diff(signs) != 0)).any():
                raise _NotSeparableError
            if contest.features is None:
                contest.dual = Dual(signs, NEARLY_HARD, hard=True)
            if self.solver == "smo":
                self._solve([contest])  # SMO would never finish finding out that there is no margin
        return contest

    def _solve(self, contests: list[Contest]) -> list[Machine]:
        return [*map(self._hard_margin, contests)] if self._hard else super()._solve(contests)

    def _hard_margin(self, contest: Contest) -> Machine:
        if contest.features is None:
            (machine,) = super()._solve([contest])
            if machine.norm == 0 or machine.bound.any():
                raise _NotSeparableError
            return machine
        signs = contest.dual.signs
        if (found := hard_margin(contest.features.T, signs)) is None:
            raise _NotSeparableError
        w, alpha = found
        return contest.machine(Solution(alpha * signs, signs - w @ contest.features, w, True))


class _NotSeparableError(Exception):
    pass


@dataclass(kw_only=True, eq=False)
class NuSVM(SupportVectorClassifier):
    """An SVM set by the share ν of points allowed inside the margin, in place of C."""

    nu: Annotated[
        float,
        Number(
            label="Margin share",
            symbol="ν",
            help="At most this fraction of the points violate the margin, and at least this many support it.",
            valid=(1e-6, 1),
            slider=(0.01, 1),
        ),
    ] = 0.5

    def _contest(self, kernel: Kernel, rows: Indices, signs: Array) -> Contest:
        largest = 2 * min(np.mean(signs > 0), np.mean(signs < 0))
        if self.nu > largest + 1e-12 and largest < self.chosen_.get("nu", math.inf):
            self.chosen_["nu"] = float(largest)
        # At the bound itself the smaller class's α cannot move, which leaves the solver no interior.
        nu = min(self.nu, float(largest) * (1 - 1e-7))
        return Contest(kernel, self._Z, rows, Dual(signs, 1.0, nu * len(signs) / 2))

    def _is_optimal(self, machine: Machine) -> bool:
        return machine.converged or (self.solver == "auto" and machine.norm == 0)  # ‖w‖ is all that it minimises

    def _stronger(self) -> Remedy | None:
        # Below the classes' overlap, ν asks for fewer margin errors than any boundary can manage.
        return None if "nu" in self.chosen_ or self.nu > 0.95 else Remedy("Raise ν", {"nu": min(self.nu + 0.2, 1.0)})

    def _settings_for(self, kept: int) -> dict[str, float]:
        nu = self.chosen_.get("nu", self.nu)
        return self.chosen_ | {"nu": min(nu * len(self._Z) / max(kept, 1), 1.0)}  # the same Σα = νn

    def _note_outcome(self) -> None:
        if (largest := self.chosen_.get("nu")) is not None:
            self._note(
                f"ν can be at most 2·min(n₊, n₋)/n = {largest:.3g} here, so it was lowered to that.",
                Remedy("Lower ν", {"nu": max(math.floor(largest * 500) / 1000, 1e-6)}),
            )
        super()._note_outcome()
