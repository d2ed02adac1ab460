"""The perceptron: its settings, why it stopped, and what each update looked like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from .. import progress
from ..arrays import Array, Indices, canonical_order
from ..facts import ActiveSamples, Fact, OtherBoundary, Quantity, Segments
from ..notes import STANDARDISE, Remedy, number, vector
from ..numerics.polynomials import Polynomial, monomials
from ..numerics.separability import separable
from ..parameters import Choice, Number, Seed, Switch
from ..trace import Recorder, Trace
from .model import LinearClassifier
from .perceptron_rule import EVERY_MISTAKE, Mistake, Rule, Update, leads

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
        self._rule = rule = Rule(features, labels, len(weights), self.step_size)
        recorder: Recorder[Mistake] = Recorder(early=200, later=100)
        recorder.add(())  # the start
        self._start = best = weights
        records: dict[int, Mistake] = {}  # each update that filled the pocket, by step number
        fewest = rule.count_mistakes([weights])[0] if self.pocket else 0
        listed = canonical_order(self._Z, labels) if self.order == "shuffled" else None
        for epoch in range(self.epochs):
            progress.report(epoch / self.epochs)
            if self.mode == "batch":
                weights, mistakes = rule.batch_epoch(weights)
            else:
                weights, mistakes = rule.online_epoch(weights, None if listed is None else random.permutation(listed))
            if not mistakes:
                break
            if self.pocket:
                afters = [*rule.befores(mistakes[1:]), weights]
                if (counts := rule.count_mistakes(afters)).min() < fewest:
                    index = int(counts.argmin())
                    fewest, best, records[recorder.count + index] = counts[index], afters[index], mistakes[index]
            recorder.extend(mistakes)

        self._kept = dict(sorted((recorder.steps() | records).items()))
        self._shown: int | None = None
        self._history: list[tuple[list[Update], Array]] = []  # filled on demand, and shared with at_step's copies
        self._converged = not mistakes or not rule.count_mistakes([weights])[0]
        self.separable_ = self._converged or separable(features, labels)
        self._others = list(self._fit_other_starts()) if self.other_starts else []
        if not self._converged:
            self._note(self._reason(), self._remedy(), ending=True)
        return best if self.pocket else weights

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

    def _updates(self) -> tuple[list[Update], Array]:
        """The kept updates, and the number of mistakes after each."""
        if not self._history:
            updates = [Update(self._start, self._start, 0), *self._rule.updates(list(self._kept.values())[1:])]
            self._history.append((updates, self._rule.count_mistakes([update.after for update in updates])))
        return self._history[0]

    def _trace(self) -> Trace:
        numbers, reason, mistakes = tuple(self._kept), self._reason(), self._updates()[1]
        if self.pocket and not self._converged:
            reason = f"The pocket's line gets {mistakes.min():,.0f} wrong. The last update left {mistakes[-1]:,.0f}."
        return Trace(
            numbers,
            mistakes,
            "mistakes",
            "update",
            "converged" if self._converged else "capped",
            reason,
        )

    def _rewind(self, index: int) -> str:
        self._shown = range(len(self._kept))[index]
        update = self._updates()[0][index]
        self._weights = update.after
        return self._arithmetic(update) if self._shown else f"Start from {self.start} weights."

    def _arithmetic(self, update: Update) -> str:
        def show(row: Array) -> str:
            return vector(np.roll(row, -1))  # the bias last, as textbooks write it

        rho, binary = number(self.step_size), len(update.after) == 2
        if update.point == EVERY_MISTAKE:
            if not binary:
                return "Each mistake adds ρ·(x, 1) to its class's weights and takes it from the winner's."
            total = show((update.after[1] - update.before[1]) / self.step_size)
            return f"(w, b) ← {show(update.before[1])} + {rho}·{total} = {show(update.after[1])}"
        label = self._labels[update.point]
        x = show(monomials(self._Z[update.point, None], self.degree)[:, 0])
        if binary:
            sign = "+1" if label else "−1"
            return f"(w, b) ← {show(update.before[1])} + {rho}·({sign})·{x} = {show(update.after[1])}"
        rival = leads(update.before, monomials(self._Z[update.point, None], self.degree), label[None])[1][0]
        return ";  ".join(
            f"{self._names[k]}: {show(update.before[k])} {sign} {rho}·{x} = {show(update.after[k])}"
            for k, sign in ((label, "+"), (rival, "−"))
        )

    def _facts(self) -> Iterator[Fact]:
        yield Quantity("Separable", "yes" if self.separable_ else "no", meaning="Decided exactly, not by waiting.")
        (updates, mistakes), features = self._updates(), self._rule.features
        so_far = mistakes[: None if self._shown is None else self._shown + 1]
        meaning = "Among the updates on the timeline. A point on the line counts as a mistake."
        yield Quantity("Fewest mistakes so far", int(so_far.min()), meaning=meaning)
        yield from super()._facts()
        yield OtherBoundary("best", Polynomial(updates[so_far.argmin()].after, self.degree), self.frame_)
        for other in self._others:
            yield OtherBoundary("start", other, self.frame_)
        if self._shown:
            update = updates[self._shown]
            yield OtherBoundary("previous", Polynomial(update.before, self.degree), self.frame_)
            wrong_before = np.flatnonzero(leads(update.before, features, self._labels)[0] <= 0)
            yield ActiveSamples("mistake", wrong_before if update.point == EVERY_MISTAKE else np.array([update.point]))
        if self.degree == 1:
            lead, rivals = leads(self._weights, features, self._labels)
            normals = (self._weights[self._labels] - self._weights[rivals])[:, 1:]
            wrong = (lead < 0) & normals.any(axis=1)
            points, normals = self._Z[wrong], normals[wrong]
            feet = points - normals * (lead[wrong] / (normals**2).sum(axis=1))[:, None]
            yield Segments("mistake", self.frame_.points(points), self.frame_.points(feet))
