"""Any object with `fit` and `predict`, dressed as one of our classifiers."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from boundary_classifiers import Classifier, ProbabilisticClassifier, progress
from boundary_classifiers.arrays import Array, Indices, indicators
from boundary_classifiers.base import winners
from boundary_classifiers.facts import Fact, Quantity, Stepped
from boundary_classifiers.trace import Recorder, Trace

from ...document.catalogue import PluginError
from .describe import Description, Text
from .sampling import refined_field
from .source import module_of, seed_everything

MOST_STEPS = 100_000
BATCH = 2048  # points for one call, so that a cancel is heard and a table of distances stays small


@dataclass(kw_only=True, eq=False)
class Adapter(Classifier):
    described: ClassVar[Description]

    @property
    def _shift_invariant(self) -> bool:
        return False  # so the user's code sees the points just as they are

    @property
    def score_unit(self) -> float:
        if self._trivial or self._method == "predict_proba":
            return 1.0
        return float(np.ptp(self._scores(self._Z[:: 1 + len(self._Z) // 500]), axis=0).mean()) / 2 or 1.0

    def _fresh(self) -> Any:
        if self.described.fault:
            raise PluginError(self.described.fault)
        found = getattr(module_of(self.described.source), self.described.name)
        seed_everything()
        if not isinstance(found, type):
            return copy.deepcopy(found)
        values = {name: (parameter, getattr(self, name)) for name, parameter in self.described.parameters.items()}
        return found(**{name: Text.meaning(v) if isinstance(p, Text) else v for name, (p, v) in values.items()})

    def _fit(self, Z: Array, labels: Indices) -> None:
        with self.described.source.blamed():
            self._model = self._fresh()
            self._given = dict(getattr(self._model, "__dict__", {}))
            self._model.fit(np.array(Z, order="C"), labels.astype(int))
            method = next((m for m in ("predict_proba", "decision_function", "scores") if hasattr(self._model, m)), "")
        self._method = method or "predict"
        self._run: list[tuple[Trace, list[tuple[Any, str]]]] = []  # filled on demand, and shared with at_step's copies
        random, low, high = np.random.default_rng(0), Z.min(axis=0), Z.max(axis=0)
        places = np.vstack([Z[:: 1 + len(Z) // 200], random.uniform(low, high, (200, Z.shape[1]))])
        scores = self._ask(self._method, places)
        votes = scores if self._method == "predict" else self._ask("predict", places)
        favoured = (scores * votes).sum(axis=0) == scores.max(axis=0)
        if favoured.mean() < 0.95:
            self._note(f"{method} often favours another class than predict does, so only predict is drawn.")
            self._method = "predict"
        self._jumps = self._method == "predict" or len(np.unique(scores[:, -200:], axis=1).T) < 150

    def _ask(self, method: str, Z: Array) -> Array:
        """(K, n) from one of the model's methods."""
        K, n, name = len(self.classes_), len(Z), f"{self.described.name}.{method}"
        with self.described.source.blamed():
            answer = getattr(self._model, method)(np.array(Z, order="C"))
        try:
            values = np.asarray(answer, dtype=float)
        except (TypeError, ValueError):
            values = np.array(np.nan)
        single = values.shape in ((n,), (n, 1))
        if not (single if method == "predict" else values.shape == (n, K) or (single and K == 2)):
            wanted = f"({n},)" if method == "predict" else f"({n}, {K})"
            got = f"shape {values.shape}" if values.ndim else "None" if answer is None else type(answer).__name__
            raise PluginError(f"{name} must return numbers of shape {wanted} for {n} points, not {got}")
        if method == "predict":
            votes = indicators(values.ravel(), K)
            if not votes.any(axis=0).all():
                odd = values.ravel()[votes.any(axis=0).argmin()]
                hint = ". For ±1, train on 2 * y - 1, and return whether the output is above 0" * (odd == -1 and K == 2)
                raise PluginError(
                    f"{name} returned {odd:g}, but the labels that fit was given are {list(range(K))}{hint}"
                )
            return votes
        if np.isnan(values).any():
            raise PluginError(f"{name} returned NaN")
        values = np.clip(values, -1e100, 1e100).T.reshape(-1, n)
        if method == "predict_proba":
            return np.asarray(np.log(np.maximum(np.vstack([1 - values, values]) if single else values, 1e-16)))
        return np.asarray(np.vstack([-values, values]) / 2 if single else values)

    def _scores(self, Z: Array) -> Array:
        parts = []
        for start in range(0, len(Z), BATCH):
            progress.report(start / len(Z))
            scores = votes = self._ask("predict", Z[start : start + BATCH])
            if self._method != "predict":
                # The boundary is that of predict. Where the scores tie or differ from it, its class just wins.
                scores = self._ask(self._method, Z[start : start + BATCH])
                best = scores.max(axis=0)
                scores = np.where(votes, best + 1e-9 * (np.abs(best) + np.ptp(scores, axis=0)) + 1e-10, scores)
            parts.append(scores)
        return np.hstack(parts)

    def _scores_on_grid(self, xs: Array, ys: Array) -> Array:
        return refined_field(self._scores, self.decide, xs, ys, self._Z)

    def _facts(self) -> Iterator[Fact]:
        """The small public arrays and numbers that it has learnt."""
        if self._jumps:
            yield Stepped()
        for name, value in list(getattr(self._model, "__dict__", {}).items()):
            numeric = isinstance(value, Real) or (isinstance(value, np.ndarray) and value.dtype.kind in "fi")
            if numeric and not name.startswith("_") and name != "classes_" and value is not self._given.get(name):
                numbers = np.squeeze(np.asarray(value, dtype=float))
                if 0 < numbers.size <= 10 and numbers.ndim <= 2 and not isinstance(value, bool):
                    yield Quantity(name, numbers)

    def _steps(self) -> tuple[Trace, list[tuple[Any, str]]]:
        """The trace, and the model and its words at each kept step."""
        if not self._run:
            recorder: Recorder[tuple[Any, Any]] = Recorder(100, 50)
            X, y = np.array(self._Z, order="C"), self._labels.astype(int)
            shared = {id(X): X, id(y): y}  # or every copy would hold the points too
            with self.described.source.blamed():
                model = self._fresh()
                for said in islice(model.steps(X, y), MOST_STEPS):
                    progress.report()
                    recorder.add((copy.deepcopy(model, dict(shared)), said))
            kept = recorder.steps() if recorder.count else {-1: (self._model, "It took no steps.")}
            viewer, errors = copy.copy(self), []
            for viewer._model, _ in kept.values():
                progress.report()
                errors.append(np.count_nonzero(winners(viewer._ask("predict", self._Z)) != self._labels))
            capped = recorder.count == MOST_STEPS
            reason = f"Only the first {MOST_STEPS:,} steps are shown." if capped else "The result of fit."
            trace = Trace(
                tuple(n + 1 for n in kept),
                np.array(errors, dtype=float),
                "mistakes",
                "step",
                "capped" if capped else "converged",
                reason,
            )
            words = [(model, "After this step." if said is None else str(said)[:300]) for model, said in kept.values()]
            self._run.append((trace, words))
        return self._run[0]

    def _trace(self) -> Trace | None:
        return self._steps()[0] if callable(getattr(self._model, "steps", None)) else None

    def _rewind(self, index: int) -> str:
        self._model, words = self._steps()[1][index]
        return words


@dataclass(kw_only=True, eq=False)
class ProbabilisticAdapter(Adapter, ProbabilisticClassifier):
    def _scores(self, Z: Array) -> Array:
        return super()._scores(Z) + self._prior_shift[:, None]
