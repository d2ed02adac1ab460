"""What the SVM and the ν-SVM share: kernel settings, and how two-class machines make up a classifier."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .. import progress
from ..arrays import Array, Indices, canonical_order
from ..base import Classifier
from ..explanation import Explanation, linear_explanation
from ..facts import ActiveSamples, Fact, Hull, Quantity, SupportSet
from ..frame import typical_length
from ..notes import STANDARDISE, Remedy, number
from ..numerics.polynomials import exponents
from ..parameters import Choice, Number, Switch
from ..trace import Trace
from . import geometry
from .kernels import Kernel, PolynomialKernel, RBFKernel
from .machine import MOST_SMO_STEPS, Contest, Machine, side_by_side, solve
from .terms import kernel_terms


@dataclass(kw_only=True, eq=False)
class SupportVectorClassifier(Classifier):
    """A subclass supplies each two-class problem."""

    kernel: Annotated[
        str,
        Choice(
            label="Kernel",
            help="The measure of similarity k(x, z), which decides what shapes the boundary can take.",
            options={"linear": "Linear", "poly": "Polynomial", "rbf": "RBF (Gaussian)"},
        ),
    ] = "rbf"
    sigma: Annotated[
        float | str,
        Number(
            label="Kernel width",
            symbol="σ",
            help="k(x, z) = exp(−‖x − z‖² / 2σ²). Automatic is half the data's standard deviation.",
            valid=(1e-15, 1e15),
            slider=(0.03, 10),
            log=True,
            length=True,
            named={"auto": "Automatic"},
            when={"kernel": ("rbf",)},
        ),
    ] = "auto"
    degree: Annotated[
        int,
        Number(
            label="Degree",
            symbol="d",
            help="k(x, z) = (xᵀz + 1)ᵈ, which uses all products of the coordinates up to degree d.",
            valid=(1, 8),
            slider=(1, 8),
            integer=True,
            when={"kernel": ("poly",)},
        ),
    ] = 3
    homogeneous: Annotated[
        bool,
        Switch(
            label="Homogeneous",
            help="Use k(x, z) = (xᵀz)ᵈ: only the products of degree exactly d.",
            when={"kernel": ("poly",)},
        ),
    ] = False
    multiclass: Annotated[
        str,
        Choice(
            label="Many classes",
            help="Fit a machine for each pair of classes, or for each class against all the others.",
            options={"ovo": "One versus one", "ovr": "One versus rest"},
            rare=True,
        ),
    ] = "ovo"
    solver: Annotated[
        str,
        Choice(
            label="Solver",
            help="Both reach the same optimum. SMO is slower, and shows its steps on the timeline.",
            options={"auto": "Fastest", "smo": "SMO, step by step"},
            rare=True,
        ),
    ] = "auto"

    resumable: ClassVar[bool] = True

    @abstractmethod
    def _contest(self, kernel: Kernel, rows: Indices, signs: Array) -> Contest: ...

    def _solve(self, contests: list[Contest]) -> list[Machine]:
        return solve(contests)

    @property
    def _shift_invariant(self) -> bool:
        return self.kernel != "poly"

    @property
    def _wants_hard(self) -> bool:
        return False

    @property
    def _hard(self) -> bool:
        return False

    def _resume(self, earlier: Classifier) -> bool:
        if not (self.kernel == "rbf" and self.solver == "auto" and isinstance(earlier, type(self))):
            return False
        if not earlier.__sklearn_is_fitted__() or earlier.get_params() != self.get_params():
            return False
        if earlier.n_features_in_ != self.n_features_in_ or not np.array_equal(earlier.classes_, self.classes_):
            return False
        shared = min(len(earlier._Z), len(self._Z))
        moves = self.frame_.inward(earlier.frame_.points(earlier._Z[:shared])) - self._Z[:shared]
        same = np.abs(moves).max(axis=1) <= 1e-6 * np.ptp(self._Z)
        same &= earlier._labels[:shared] == self._labels[:shared]
        if same.sum() < 0.95 * max(len(earlier._Z), len(self._Z)):
            return False
        self._machines: list[Machine] = earlier._machines
        # The classes in which nothing at all has changed.
        kept = (earlier._Z[:shared] == self._Z[:shared]).all(axis=1) & same
        touched = [
            labels[:shared][~kept].tolist() + labels[shared:].tolist() for labels in (earlier._labels, self._labels)
        ]
        self._untouched = set(range(len(self.classes_))).difference(*touched)
        return True

    def _fit(self, Z: Array, labels: Indices) -> None:
        kernel: Kernel = PolynomialKernel(1, 0)
        if self.kernel == "poly":
            kernel = PolynomialKernel(self.degree, 0 if self.homogeneous else 1)
        elif self.kernel == "rbf":
            kernel = RBFKernel(typical_length(Z) / 2 if self.sigma == "auto" else float(self.sigma))
            self.chosen_["sigma"] = kernel.sigma

        K, order = len(self.classes_), canonical_order(Z, labels)
        in_order = labels[order]
        # Each machine's (negative class, positive class); None stands for all the rest.
        self._sides: list[tuple[int | None, int]] = list(combinations(range(K), 2))
        if K > 2 and self.multiclass == "ovr":
            self._sides = [(None, k) for k in range(K)]

        def contest(negative: int | None, positive: int) -> Contest:
            rows = order if negative is None else order[(in_order == negative) | (in_order == positive)]
            return self._contest(kernel, rows, np.where(labels[rows] == positive, 1.0, -1.0))

        if self.solver == "smo":
            self._history = side_by_side([contest(*sides) for sides in self._sides])
            self._machines = list(self._history.values())[-1]
        else:
            earlier, self._machines = self._machines if self.resumed_ else [], []
            # Small problems are solved together. Large ones are made one at a time, as 20 classes have 190 pairs.
            together = 1 if self.kernel == "rbf" else 1 + 20_000 // len(Z)
            for index, first in enumerate(firsts := range(0, len(self._sides), together)):
                contests = [contest(*sides) for sides in self._sides[first : first + together]]
                if earlier and earlier[first].kernel == kernel and self._untouched.issuperset(self._sides[first]):
                    self._machines.append(earlier[first])
                    continue
                for each, machine in zip(contests, earlier[first:], strict=False):
                    each.start_from(machine)
                with progress.part(index, len(firsts)):
                    self._machines += self._solve(contests)
        self._note_outcome()

    def _note_outcome(self) -> None:
        if not all(map(self._is_optimal, self._machines)):
            if self.solver == "smo":
                fastest = Remedy("Use the fastest solver", {"solver": "auto"})
                self._note(
                    f"SMO stopped at the cap of {MOST_SMO_STEPS} steps, short of the optimum.", fastest, ending=True
                )
            else:
                remedy = (self._stronger() if self.kernel == "rbf" else None) or (
                    None if self.standardise else STANDARDISE
                )
                self._note(
                    "The solver stopped at its cap, short of the optimum: the problem is ill-conditioned.",
                    remedy,
                )
        if any(machine.norm == 0 for machine in self._machines):
            remedy = self._stronger() if self.kernel == "rbf" else Remedy("Use the RBF kernel", {"kernel": "rbf"})
            self._note("w = 0: with these settings no boundary beats giving the same answer everywhere.", remedy)
        self._note_unequal_axes()

    def _is_optimal(self, machine: Machine) -> bool:
        return machine.converged

    def _stronger(self) -> Remedy | None:
        return None

    def _combine(self, outputs: Iterator[Array], shape: tuple[int, ...]) -> Array:
        """A class's score is its worst result: it is positive just where the class beats every rival."""
        scores = np.empty((len(self.classes_), *shape))
        seen: set[int] = set()
        for (negative, positive), f in zip(self._sides, outputs, strict=True):
            if positive in seen:
                np.minimum(scores[positive], f, out=scores[positive])
            else:
                scores[positive] = f
            if negative in seen:
                np.minimum(scores[negative], np.negative(f, out=f), out=scores[negative])
            elif negative is not None:
                np.negative(f, out=scores[negative])
            seen |= {positive} if negative is None else {positive, negative}
        return scores

    def _scores(self, Z: Array) -> Array:
        return self._combine((machine.at(Z) for machine in self._machines), (len(Z),))

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        return self._combine((machine.on_grid(xs, ys) for machine in self._machines), (len(ys), len(xs)))

    def decision_function(self, X: ArrayLike) -> Array:
        """For two classes f(x) (n,), with the margins at ±1; otherwise the scores (n, K)."""
        values = super().decision_function(X)
        return values / 2 if values.ndim == 1 else values

    def _support_set(self) -> SupportSet:
        """With several machines, a point shows its largest α, and is bound if it is in any of them."""
        self._require_fit()
        alpha, bound = np.zeros(len(self._Z)), np.zeros(len(self._Z), dtype=bool)
        for machine in () if self._trivial else self._machines:
            alpha[machine.support] = np.maximum(alpha[machine.support], np.abs(machine.beta))
            bound[machine.support] |= machine.bound
        support = np.flatnonzero(alpha)
        return SupportSet(support, alpha[support], bound[support], self._settings_for(len(support)))

    def _settings_for(self, kept: int) -> dict[str, float]:
        """Hold still whatever would otherwise be worked out afresh from fewer points."""
        return dict(self.chosen_)

    @property
    def support_(self) -> Indices:
        """(m,) the training rows that are support vectors, in increasing order."""
        return self._support_set().indices

    @property
    def dual_coef_(self) -> Array:
        """(machines, m): α·y of each support vector in each two-class machine."""
        support = self.support_
        coefficients = np.zeros((len(self._machines), len(support)))
        for row, machine in zip(coefficients, self._machines, strict=True):
            row[np.searchsorted(support, machine.support)] = machine.beta
        return coefficients

    def _planes(self) -> list[tuple[Array, float]]:
        self._require_fit()
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only for the linear kernel")
        weights = [machine.polynomial.weights[0] for machine in self._machines if machine.polynomial]
        return [self.frame_.plane(row[1:], row[0]) for row in weights]

    @property
    def coef_(self) -> Array:
        """(machines, D) for the linear kernel: each machine's w in the user's units."""
        return np.array([w for w, _ in self._planes()])

    @property
    def intercept_(self) -> Array:
        """(machines,) each machine's b."""
        if self.kernel == "linear":
            return np.array([b for _, b in self._planes()])
        return np.array([m.polynomial.weights[0, 0] if m.polynomial else m.bias for m in self._machines])

    def _trace(self) -> Trace | None:
        if self.solver != "smo":
            return None
        values = np.array([sum(machine.objective for machine in state) for state in self._history.values()])
        done = all(machine.converged for machine in list(self._history.values())[-1])
        reason = "Converged: the KKT conditions hold." if done else f"Stopped at the cap of {MOST_SMO_STEPS} steps."
        return Trace(tuple(self._history), values, "dual objective", "step", "converged" if done else "capped", reason)

    def _rewind(self, index: int) -> str:
        if self.solver != "smo":
            return super()._rewind(index)
        self._machines = list(self._history.values())[index]
        changed = [machine for machine in self._machines if machine.pair]
        if len(changed) != 1:
            return "Each machine re-optimises its worst pair of multipliers." if changed else "Start."
        first, second = (np.abs(changed[0].beta[changed[0].support == row]).sum() for row in changed[0].pair)
        return f"Re-optimise the ringed pair, holding the rest: their α become {number(first)} and {number(second)}."

    def _explain(self, x: Array) -> Explanation:
        z, machines = self.frame_.inward(x), self._machines
        deciding = [(0, 1)]
        if len(machines) > 1:  # each class's score is that of the machine in which it does worst
            outputs = [machine.at(z[None])[0] for machine in machines]
            own = [
                [(m, 1 if k == sides[1] else -1) for m, sides in enumerate(self._sides) if k in sides]
                for k in range(len(self.classes_))
            ]
            deciding = [min(pairs, key=lambda pair: pair[1] * outputs[pair[0]]) for pairs in own]
        if self.kernel != "linear":
            return kernel_terms([(machines[m], sign) for m, sign in deciding], z)
        planes = np.column_stack([self.intercept_, self.coef_])
        weights = np.array([sign * planes[m] for m, sign in deciding])
        return linear_explanation(weights, np.append(1, x), exponents(len(x), 1), self.frame_.scale)

    def _facts(self) -> Iterator[Fact]:
        if self.n_features_in_ == 2:
            yield geometry.lift(self._machines, self._Z)
        if any(machine.norm or machine.converged for machine in self._machines):  # or α is just one of many
            yield (support := self._support_set())
            yield Quantity("Support vectors", len(support.indices))
            yield Quantity("Of these, bound", int(support.bound.sum()), meaning="α is at its upper limit.")
        if "sigma" in self.chosen_:
            yield Quantity("γ = 1/2σ²", 0.5 / self.chosen_["sigma"] ** 2, meaning="As in scikit-learn and libsvm.")
        straight = self.kernel == "linear" or (self.kernel == "poly" and self.degree == 1)
        if straight and self._wants_hard:  # also when they overlap, which is why there is no margin
            yield from (Hull(k, np.flatnonzero(self._labels == k)) for k in range(len(self.classes_)))
        yield from geometry.margins(self._machines, self._sides, self._Z, self._labels, self.frame_, self._hard)
        if self.step_text_:
            yield ActiveSamples("pair", np.array([row for m in self._machines for row in m.pair], dtype=int))
