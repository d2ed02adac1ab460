"""One fitted two-class SVM, and the two ways to arrive at it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask
from ..numerics.kernel_sums import weighted_sum_on_grid
from ..numerics.polynomials import Polynomial
from ..trace import Recorder
from .dual import Dual
from .gap import NEARLY_TOUCHING, TOUCHING, separation
from .kernels import Kernel, PolynomialKernel, RBFKernel
from .smo import smo
from .solver import Solution, solve_with_features, solve_with_kernel

MOST_SMO_STEPS = 20_000


@dataclass(frozen=True)
class Machine:
    """f(z) = Σ βᵢ·k(zᵢ, z) + bias, positive for one side and with its margins at ±1."""

    kernel: Kernel
    rows: Indices  # (n,) the training rows that it learnt from
    outputs: Array  # (n,) y·f at those rows
    support: Indices  # (m,) the training rows with α > 0
    vectors: Array  # (m, D)
    beta: Array  # (m,) α·y
    bound: Mask  # (m,) α is at its upper limit
    bias: float
    rho: float  # the dual's β are these times ρ, which is 1 but for the ν-SVM
    norm: float  # ‖w‖
    polynomial: Polynomial | None  # f itself, where the kernel's features are explicit
    objective: float  # the dual's value, which SMO raises
    converged: bool
    pair: tuple[int, ...] = ()  # the rows that SMO last changed

    def resting(self) -> "Machine":
        return replace(self, pair=()) if self.pair else self

    def at(self, Z: Array) -> Array:
        """(n, D) -> (n,)."""
        if self.polynomial is not None:
            return self.polynomial.at(Z).reshape(len(Z))
        return self.kernel.sums(self.vectors, self.beta * (self.norm > 0), Z) + self.bias

    def on_grid(self, xs: Array, ys: Array) -> Array:
        """(len(ys), len(xs))."""
        if self.polynomial is not None:
            return self.polynomial.on_grid(xs, ys).reshape(len(ys), len(xs))
        assert isinstance(self.kernel, RBFKernel)  # in two dimensions every polynomial kernel is explicit
        field = weighted_sum_on_grid(self.vectors, self.beta * (self.norm > 0), self.kernel.sigma, xs, ys)
        field += self.bias
        return field


class Contest:
    """A two-class problem on some of the training rows."""

    def __init__(self, kernel: Kernel, Z: Array, rows: Indices, dual: Dual) -> None:
        self.kernel, self.rows, self.dual = kernel, rows, dual
        self.points = np.asfortranarray(Z[rows])
        self.guess: Array | None = None  # (n,) a β to start from
        self.features: Array | None = None  # (P, n), centred: that only changes the bias, and keeps digits
        if isinstance(kernel, PolynomialKernel) and kernel.is_small(Z.shape[1]):
            features = kernel.features(self.points)
            self._centre = (features.min(axis=1) + features.max(axis=1)) / 2
            self.features = features - self._centre[:, None]

    def start_from(self, earlier: Machine) -> None:
        """Guess that each row keeps the α that it had in a machine fitted to much the same points."""
        if not (earlier.converged and earlier.norm):
            return
        alpha = np.zeros(1 + max(self.rows.max(), earlier.rows.max()))
        alpha[earlier.support] = np.where(earlier.bound, self.dual.upper, np.abs(earlier.beta) * earlier.rho)
        self.guess = self.dual.signs * np.minimum(alpha[self.rows], self.dual.upper)

    def smo_steps(self, cached_rows: int) -> Iterator[Machine]:
        """The machine at the start and after each SMO step. The last one has converged."""
        G, points, dual = self.features, self.points, self.dual

        @lru_cache(maxsize=cached_rows)
        def row(i: int) -> Array:
            return self.kernel(points[i, None], points)[0] if G is None else G[:, i] @ G

        beta = dual.start()
        diagonal = self.kernel.diagonal(points) if G is None else (G * G).sum(axis=0)
        residual = dual.targets - sum((beta[i] * row(i) for i in np.flatnonzero(beta)), np.zeros(len(beta)))

        def state(pair: tuple[int, ...] = (), converged: bool = False) -> Machine:
            return self.machine(Solution(beta, residual, None if G is None else G @ beta, converged), pair)

        yield state()
        pair: tuple[int, ...] = ()
        while not dual.solved(beta, residual):  # the ν-SVM's tolerance follows its margin, so look again
            for pair in smo(dual, row, diagonal, beta, residual, dual.tolerance(beta, residual) * 0.999):
                if dual.solved(beta, residual):
                    break
                yield state(pair)
        yield state(pair, converged=True)

    def machine(self, solution: Solution, pair: tuple[int, ...] = ()) -> Machine:
        beta, residual, w, converged, touching = solution
        dual = self.dual
        heights = dual.targets - residual  # w·φ at each point
        bias, rho = dual.offsets(beta, residual)
        squared_norm = max(float(beta @ heights if w is None else w @ w), 0.0)
        objective = float(dual.targets @ beta) - squared_norm / 2
        if touching or self._cancels(
            beta, heights, squared_norm, rho, TOUCHING if converged or pair else NEARLY_TOUCHING
        ):
            # Only rounding error is left to draw a boundary with.
            bias = round(bias, 6) if dual.share is None else float(np.sign(dual.signs.sum()))
            heights, squared_norm, rho, w = 0 * heights, 0.0, 1.0, None if w is None else 0 * w
        elif rho <= 0:  # early in SMO, before there is any margin
            rho = float(np.abs(heights + bias).max()) or 1.0
        polynomial = None
        if w is not None:
            assert isinstance(self.kernel, PolynomialKernel)
            weights = w * self.kernel.multipliers(self.points.shape[1])
            weights[0] = bias - w @ self._centre
            polynomial = Polynomial(weights[None] / rho, self.kernel.degree)
        support = np.flatnonzero(beta)
        return Machine(
            kernel=self.kernel,
            rows=self.rows,
            outputs=dual.signs * (heights + bias) / rho,
            support=self.rows[support],
            vectors=self.points[support],
            beta=beta[support] / rho,
            bound=np.abs(beta[support]) >= dual.upper,
            bias=bias / rho,
            rho=rho,
            norm=float(np.sqrt(squared_norm)) / rho,
            polynomial=polynomial,
            objective=objective,
            converged=converged,
            pair=tuple(int(self.rows[i]) for i in pair),
        )

    def _cancels(self, beta: Array, heights: Array, squared_norm: float, rho: float, precision: float) -> bool:
        """Whether w = Σβφ is zero: far smaller than its terms, and of no effect on the margin."""
        if self.dual.share is None and heights.max() - heights.min() >= 2e-3:
            return False
        G = self.features
        reach = float(np.sqrt(self.kernel.diagonal(self.points).max()) if G is None else np.abs(G).max())
        if self.dual.share is None:
            return bool(np.sqrt(squared_norm) <= 1e-5 * np.abs(beta).sum() * reach)
        return separation(beta, squared_norm, rho) <= precision * reach**2 or reach == 0


def solve(contests: list[Contest]) -> list[Machine]:
    """By the quickest route."""
    if features := [contest.features for contest in contests if contest.features is not None]:
        solutions = solve_with_features([contest.dual for contest in contests], features)
    else:
        solutions = (solve_with_kernel(c.dual, c.kernel, c.points, c.guess) for c in contests)
    return list(map(Contest.machine, contests, solutions))


def side_by_side(contests: list[Contest]) -> dict[int, list[Machine]]:
    """Run SMO on every machine at once, and return the kept states by step number."""
    size = sum(len(contest.rows) for contest in contests)
    runs = [contest.smo_steps(cached_rows=max(2, 16_000_000 // size)) for contest in contests]
    recorder: Recorder[list[Machine]] = Recorder.for_size(5 * size)
    recorder.add(machines := [next(run) for run in runs])
    while recorder.count <= MOST_SMO_STEPS and not all(machine.converged for machine in machines):
        progress.report()
        machines = [m.resting() if m.converged else next(run) for m, run in zip(machines, runs, strict=True)]
        recorder.add(machines)
    return recorder.steps()
