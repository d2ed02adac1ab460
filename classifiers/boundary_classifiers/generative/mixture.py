"""Bayes's rule with a Gaussian mixture for each class."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from .. import progress
from ..arrays import Array, Indices, blocks, canonical_order
from ..explanation import Explanation
from ..facts import Fact, Gaussian, Quantity, Responsibilities
from ..frame import spread
from ..notes import Remedy
from ..numerics.gaussians import THIN, is_flat, moments
from ..numerics.logspace import log_sum_exp, softmax
from ..parameters import Choice, Number, Seed
from ..trace import Ending, Trace
from .em import Run, bic, initial_shares, run_em
from .model import GenerativeClassifier

MOST_BY_BIC = 8


@dataclass(kw_only=True, eq=False)
class MixtureBayes(GenerativeClassifier):
    """Fits several Gaussians to each class by EM, so that a class can take almost any shape."""

    components: Annotated[
        int | str,
        Number(
            label="Components",
            help=f"How many Gaussians model each class. BIC tries 1 to {MOST_BY_BIC} for each class.",
            valid=(1, 100),
            slider=(1, 12),
            integer=True,
            named={"bic": "Choose by BIC"},
        ),
    ] = 3
    covariance: Annotated[
        str,
        Choice(
            label="Covariance",
            help="Components may be any ellipse, ellipses along the axes, or circles.",
            options={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
        ),
    ] = "full"
    restarts: Annotated[
        int,
        Number(
            label="Starts",
            help="EM finds a local optimum. Run it from this many starts and keep the likeliest.",
            valid=(1, 100),
            slider=(1, 20),
            integer=True,
            rare=True,
        ),
    ] = 1
    iterations: Annotated[
        int,
        Number(
            label="Iteration limit",
            help="EM stops here even if the likelihood is still rising.",
            valid=(1, 2000),
            slider=(1, 1000),
            log=True,
            integer=True,
            rare=True,
        ),
    ] = 200
    seed: Seed = 0

    def _fit(self, Z: Array, labels: Indices) -> None:
        self._runs = []
        for k, name in enumerate(self._names):
            with progress.part(k, len(self.classes_)):
                self._runs.append(self._fit_class(Z[labels == k], name))
        self._rewind(-1)
        if self.components == "bic":
            self.chosen_["components"] = max(len(mixture.weights) for mixture in self._mixtures)
        if not all(run.converged for run in self._runs):
            more = Remedy("More iterations", {"iterations": min(10 * self.iterations, 2000)})
            self._note(f"EM stopped at the cap of {self.iterations} iterations.", more, ending=True)

    def _fit_class(self, points: Array, name: str) -> Run:
        points = np.asfortranarray(points[canonical_order(points)])
        flat = is_flat(moments(points)[1])
        units = spread(self._Z if flat else points)
        floor = THIN * units**2
        distinct = 1 + int(np.diff(points, axis=0).any(axis=1).sum())

        def collapsed(run: Run) -> bool:
            relative = run.mixtures[-1].covariances / np.sqrt(np.outer(floor, floor))
            return bool(np.linalg.eigvalsh(relative).min() < 1.001)

        def best_run(components: int) -> Run:
            random, runs = np.random.default_rng(self.seed), list[Run]()
            # A collapse is usually an unlucky start, so it earns a few more.
            while len(runs) < self.restarts or (len(runs) < self.restarts + 3 and all(map(collapsed, runs))):
                shares = initial_shares(points / units, components, random)
                runs.append(run_em(points, shares, self.covariance, floor, self.iterations))
            return max(runs, key=lambda run: (not collapsed(run), run.log_likelihoods[-1]))

        if self.components == "bic":
            # A collapsed component's likelihood is set by the floor, not by the data, so it must not win.
            candidates = map(best_run, range(1, min(MOST_BY_BIC, distinct) + 1))
            run = min(candidates, key=lambda r: (collapsed(r), bic(r, len(points), self.covariance)))
        else:
            if int(self.components) > distinct:
                self._note(f"Class {name} has {distinct} distinct point(s), so it gets {distinct} component(s).")
            run = best_run(min(int(self.components), distinct))
        if flat:
            self._note(f"No spread in some direction in class {name}: a small variance was added.")
        elif collapsed(run):
            remedy = None if self.components == "bic" else Remedy("Choose by BIC", {"components": "bic"})
            self._note(f"A component of class {name} collapsed onto a point or a line.", remedy)
        return run

    def _log_likelihoods(self) -> Array:
        """(K, steps) in the user's units. The classes run side by side, and one that has finished waits."""
        steps = max(len(run.mixtures) for run in self._runs)
        padded = [np.pad(run.log_likelihoods, (0, steps - len(run.mixtures)), "edge") for run in self._runs]
        values: Array = np.array(padded) - self._counts[:, None] * np.log(self.frame_.scale).sum()
        return values

    def _trace(self) -> Trace:
        values = self._log_likelihoods().sum(axis=0)
        ending: Ending = "converged" if all(run.converged for run in self._runs) else "capped"
        reason = f"Stopped at the cap of {self.iterations} iterations."
        if ending == "converged":
            reason = "Converged: the likelihood has all but stopped rising."
        return Trace(tuple(range(len(values))), values, "log-likelihood", "iteration", ending, reason)

    def _rewind(self, index: int) -> str:
        self._step = range(max(len(run.mixtures) for run in self._runs))[index]
        self._mixtures = [run.mixtures[min(self._step, len(run.mixtures) - 1)] for run in self._runs]
        if self._step == 0:
            return "Start: a rough k-means split of each class, from random seeds."
        return "E: share each point among the components.  M: refit each component to its share."

    def _scores(self, Z: Array) -> Array:
        densities = np.array([log_sum_exp(mixture.at(Z)) for mixture in self._mixtures])
        return np.asarray(densities + np.log(self._weights_per_unit)[:, None])

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        scores = np.empty((len(self._mixtures), len(ys), len(xs)))
        for score, mixture, prior in zip(scores, self._mixtures, self._weights_per_unit, strict=True):
            for rows in blocks(len(ys), len(xs) * len(mixture.weights) // 2):
                np.add(log_sum_exp(mixture.on_grid(xs, ys[rows])), np.log(prior), out=score[rows])
        return scores

    def _draw(self, k: int, count: int, random: np.random.Generator) -> Array:
        mixture = self._mixtures[k]
        return mixture.draw(random.choice(len(mixture.weights), count, p=mixture.weights), random, count)

    def _explain(self, x: Array) -> Explanation:
        return self._explain_density(x, r"\sum_j w_{kj} N(x; \mu_{kj}, \Sigma_{kj})")

    def _facts(self) -> Iterator[Fact]:
        log_likelihoods = self._log_likelihoods()[:, self._step]
        yield Quantity("Log-likelihood", float(log_likelihoods.sum()), meaning="Σ log p(x | its class).")
        for k, mixture in enumerate(self._mixtures):
            yield Quantity("Components", len(mixture.weights), k)
            yield Quantity("Mixing weights", mixture.weights, k)
            yield Quantity("Log-likelihood", float(log_likelihoods[k]), k)
            means = self.frame_.points(mixture.means)
            for mean, covariance in zip(means, self.frame_.covariance(mixture.covariances), strict=True):
                yield Gaussian("component", k, mean, covariance)
            members = np.flatnonzero(self._labels == k)
            yield Responsibilities(k, members, means, softmax(mixture.at(self._Z[members])))
