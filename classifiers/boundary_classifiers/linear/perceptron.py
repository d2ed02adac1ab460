"""The perceptron: its settings, why it stopped, and what each update looked like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from .. import progress
from ..arrays import Array, Indices, canonical_order
from ..facts import ActiveSamples, Fact, OtherBoundary, Quantity, Segments
from ..notes import STANDARDISE, Remedy, number, vector
from ..numerics.polynomials import Polynomial
from ..numerics.separability import cancel_out, separable
from ..parameters import Choice, Number, Seed, Switch
from ..trace import Trace
from .model import LinearClassifier
from .perceptron_history import History
from .perceptron_rule import EVERY_MISTAKE, BatchRule, leads, online_rule

OTHER_STARTS = 20


@dataclass(kw_only=True, eq=False)
class Perceptron(LinearClassifier):
    """Nudges a line towards each point that it gets wrong, until none is wrong."""

    epochs: Annotated[
        int,
        Number(
            label="Epoch limit",
            help="The most passes through the data. It stops sooner once a pass has no mistake.",
            valid=(1, 100_000),
            slider=(1, 1000),
            log=True,
            integer=True,
        ),
    ] = 50
    step_size: Annotated[
        float,
        Number(
            label="Step size",
            symbol="ρ",
            help="A mistake adds ρ·y·(x, 1) to (w, b). From a zero start, ρ only rescales the weights.",
            valid=(1e-12, 1e12),
            slider=(1e-3, 10),
            log=True,
        ),
    ] = 1.0
    pocket: Annotated[
        bool,
        Switch(label="Keep the best (pocket)", help="Return the weights with the fewest mistakes, not the last."),
    ] = False
    mode: Annotated[
        str,
        Choice(
            label="Updates",
            help="Update after each mistake, or once an epoch with the sum over all mistakes.",
            options={"online": "Online", "batch": "Batch"},
            rare=True,
        ),
    ] = "online"
    start: Annotated[
        str,
        Choice(
            label="Start",
            help="The weights before the first update.",
            options={"zero": "Zero", "random": "Random"},
            rare=True,
        ),
    ] = "zero"
    order: Annotated[
        str,
        Choice(
            label="Order",
            help="The order in which each epoch visits the points.",
            options={"shuffled": "Shuffled", "given": "As listed"},
            when={"mode": ("online",)},
            rare=True,
        ),
    ] = "shuffled"
    other_starts: Annotated[
        bool,
        Switch(
            label=f"Overlay {OTHER_STARTS} random starts",
            help="Also fit from other random starts, to show how many different solutions there are.",
            rare=True,
        ),
    ] = False
    seed: Seed = 0

    @property
    def _shift_invariant(self) -> bool:
        return False

    @property
    def _no_slope(self) -> float:
        return 1e-300  # the weights have no natural scale

    @property
    def score_unit(self) -> float:
        return 1.0 if self._trivial else float(np.ptp(self._scores(self._Z), axis=0).mean()) / 2 or 1.0

    def _fit_weights(self, features: Array, labels: Indices) -> Array:
        random = np.random.default_rng(self.seed)
        weights: Array = np.zeros((len(self.classes_), len(features)))
        if self.start == "random":
            learning = weights[1:] if len(weights) == 2 else weights
            learning[:] = random.normal(size=learning.shape)
        kind = BatchRule if self.mode == "batch" else online_rule(*weights.shape)
        self._rule = rule = kind(features, labels, weights, self.step_size)
        self._history = History(rule, self.pocket)
        listed = canonical_order(self._Z, labels) if self.order == "shuffled" and self.mode == "online" else None
        for epoch in range(self.epochs):
            progress.report(epoch / self.epochs)
            if not (mistakes := rule.epoch(None if listed is None else random.permutation(listed))):
                break
            self._history.add(mistakes)

        weights = rule.weights
        self._shown: int | None = None
        self._converged = not mistakes or not rule.count_mistakes(weights[None])[0]
        self.separable_ = self._converged or (not self._going_in_circles() and separable(features, labels))
        self._others = list(self._fit_other_starts()) if self.other_starts else []
        if not self._converged:
            self._note(self._reason(), self._remedy(), ending=True)
        return self._history.best if self.pocket else weights

    def _going_in_circles(self) -> bool:
        """Whether the latest updates prove that no weights could satisfy them all, which is a quick verdict."""
        free = (len(self.classes_) - 1) * len(self._rule.features)  # the first class's change follows from the rest
        return free <= 60 and cancel_out(self._history.latest_changes(50 * free)[:, 1:].reshape(-1, free))

    def _fit_other_starts(self) -> Iterator[Polynomial]:
        for run in range(OTHER_STARTS):
            seed = (self.seed + run + 1) % 2**32
            other = replace(self, start="random", seed=seed, other_starts=False, standardise=False)
            with progress.part(run, OTHER_STARTS):
                yield other.fit(self._Z, self._labels)._polynomial

    def _reason(self) -> str:
        if self._converged:
            return "Converged: every point is on the right side."
        cap = f"Stopped at the cap of {self.epochs} epochs: "
        if self.separable_:
            return cap + "the classes are separable, but progress is slow."
        return cap + "the classes are not separable, so it would never stop."

    def _remedy(self) -> Remedy | None:
        if not self.separable_:
            return None if self.pocket else Remedy("Keep the best", {"pocket": True})
        if self.standardise:
            return Remedy("More epochs", {"epochs": min(10 * self.epochs, 100_000)})
        return STANDARDISE

    def _trace(self) -> Trace:
        reason, mistakes = self._reason(), self._history.wrong
        if self.pocket and not self._converged:
            reason = f"The pocket's line gets {mistakes.min():,.0f} wrong. The last update left {mistakes[-1]:,.0f}."
        numbers = tuple(self._history.updates.numbers.tolist())
        return Trace(numbers, mistakes, "mistakes", "update", "converged" if self._converged else "capped", reason)

    def _rewind(self, index: int) -> str:
        updates = self._history.updates
        self._shown, self._weights = range(len(updates.numbers))[index], updates.after[index]
        if not self._shown:
            return f"Start from {self.start} weights."
        return self._arithmetic(updates.points[index], updates.before[index], updates.after[index])

    def _arithmetic(self, point: int, before: Array, after: Array) -> str:
        def show(row: Array) -> str:
            return vector(np.roll(row, -1))  # the bias last, as textbooks write it

        rho, binary = number(self.step_size), len(after) == 2
        if point == EVERY_MISTAKE:
            if not binary:
                return "Each mistake adds ρ·(x, 1) to its class's weights and takes it from the winner's."
            total = show((after[1] - before[1]) / self.step_size)
            return f"(w, b) ← {show(before[1])} + {rho}·{total} = {show(after[1])}"
        label, x = self._labels[point], show(self._rule.features[:, point])
        if binary:
            sign = "+1" if label else "−1"
            return f"(w, b) ← {show(before[1])} + {rho}·({sign})·{x} = {show(after[1])}"
        rival = (after - before)[:, 0].argmin()  # the class whose bias fell
        return ";  ".join(
            f"{self._names[k]}: {show(before[k])} {sign} {rho}·{x} = {show(after[k])}"
            for k, sign in ((label, "+"), (rival, "−"))
        )

    def _facts(self) -> Iterator[Fact]:
        yield Quantity("Separable", "yes" if self.separable_ else "no", meaning="Decided exactly, not by waiting.")
        updates, mistakes, features = self._history.updates, self._history.wrong, self._rule.features
        so_far = mistakes[: None if self._shown is None else self._shown + 1]
        meaning = "Among the updates on the timeline. A point on the line counts as a mistake."
        yield Quantity("Fewest mistakes so far", int(so_far.min()), meaning=meaning)
        yield from super()._facts()
        yield OtherBoundary("best", Polynomial(updates.after[so_far.argmin()], self.degree), self.frame_)
        for other in self._others:
            yield OtherBoundary("start", other, self.frame_)
        if self._shown:
            point, before = updates.points[self._shown], updates.before[self._shown]
            yield OtherBoundary("previous", Polynomial(before, self.degree), self.frame_)
            wrong_before = np.flatnonzero(leads(before, features, self._labels)[0] <= 0)
            yield ActiveSamples("mistake", wrong_before if point == EVERY_MISTAKE else np.array([point]))
        if self.degree == 1:
            lead, rivals = leads(self._weights, features, self._labels)
            normals = (self._weights[self._labels] - self._weights[rivals])[:, 1:]
            wrong = (lead < 0) & normals.any(axis=1)
            points, normals = self._Z[wrong], normals[wrong]
            feet = points - normals * (lead[wrong] / (normals**2).sum(axis=1))[:, None]
            yield Segments("mistake", self.frame_.points(points), self.frame_.points(feet))
