"""AdaBoost, in the form that takes any number of classes (SAMME)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Indices, canonical_order
from ..base import winners
from ..explanation import Explanation, largest_terms
from ..facts import Fact, PointWeights, Quantity
from ..notes import Remedy, number
from ..numerics.logspace import softmax
from ..parameters import Number
from ..trace import Trace
from .ensemble import Ensemble
from .growing import grow
from .jury import Jury, in_groups
from .model import CRITERION, Depth, counted, kept_steps, rules_for
from .nodes import Nodes, narrowed
from .splitting import Ranking
from .voting import Voters

LIGHTEST = 1e-14  # of the total weight; a lighter point would be lost in the sums
ROUNDING = 1e-10


class _Chooser(NamedTuple):
    round: int
    nodes: Nodes
    choice: Indices  # (nodes,) the class that each answers


def _voters(trees: list[_Chooser], says: Array, K: int) -> Voters:
    """Ballot t·K + k gives the say of the t-th of these trees to class k."""
    ballot = np.concatenate([np.intp(t * K) + tree.choice for t, tree in enumerate(trees)])
    ballots = np.eye(K)[:, None, :] * says[[tree.round for tree in trees], None]
    return Voters.of(Nodes.joined([tree.nodes for tree in trees]), ballot, ballots.reshape(K, -1), says.sum())


@dataclass(kw_only=True, eq=False)
class AdaBoost(Ensemble):
    """Adds small trees one at a time, each trained with more weight on the points that the last got wrong."""

    rounds: Annotated[
        int,
        Number(
            label="Rounds",
            help="How many trees to add. Each corrects some of the mistakes of those before it.",
            valid=(1, 5000),
            slider=(1, 500),
            log=True,
            integer=True,
        ),
    ] = 50
    max_depth: Depth = 1
    learning_rate: Annotated[
        float,
        Number(
            label="Learning rate",
            symbol="ν",
            help="Shrinks each tree's say α. Smaller needs more rounds, and often gives a smoother boundary.",
            valid=(1e-4, 1),
            slider=(0.01, 1),
            log=True,
        ),
    ] = 1.0
    criterion: Annotated[str, replace(CRITERION, rare=True)] = "gini"

    def _fit(self, Z: Array, labels: Indices) -> None:
        order = canonical_order(Z, labels)
        Z, labels, K = np.ascontiguousarray(Z[order]), labels[order], len(self.classes_)
        ranking, rules = Ranking(Z, labels), rules_for(self.criterion, self.max_depth, 1)
        weights = np.full(len(Z), 1 / len(Z))
        trees, errors, nbytes = [], [], 0
        alphas: list[float] = []
        self._reason = "Each tree votes for one class, with its own say α."
        for index in range(self.rounds):
            with progress.part(index, self.rounds):
                tree, counts = grow(ranking, weights[None], rules)
            choice = (counts >= counts.max(axis=0) * (1 - ROUNDING)).argmax(axis=0)  # a tie goes to the first class
            wrong = choice.take(tree.leaves(Z)[0]) != labels
            error = float(weights @ wrong)
            trees.append(_Chooser(index, tree, choice := narrowed(choice)))
            if error >= 1 - 1 / K - ROUNDING:
                self._stop_at_chance(index, splits=len(tree) > 1)
                break
            # A perfect tree's say would be infinite. It is enough that it outvotes all the others together.
            alpha = self.learning_rate * math.log((K - 1) * (1 - error) / error) if error else sum(alphas) + 10
            errors.append(error)
            alphas.append(alpha)
            if not error:
                self._reason = f"Tree {index + 1:,} makes no mistakes, so there is nothing left to correct."
                break
            nbytes += 2 * (tree.nbytes + choice.nbytes)  # joining the trees copies them
            if self._is_full(nbytes, index + 1, self.rounds):
                break
            weights[wrong] *= math.exp(alpha)
            weights = np.maximum(weights / weights.sum(), LIGHTEST)
        self.errors_, self.alphas_ = np.array(errors), np.array(alphas)
        says = np.append(alphas, 0)  # a tree no better than chance has none, and is left out
        groups = (_voters(group, says, K) for group in in_groups(trees, lambda tree: len(tree.nodes)))
        self._assemble(Jury(tuple(groups)).first(len(alphas)))

    def _stop_at_chance(self, kept: int, splits: bool) -> None:
        self._reason = f"Stopped after {counted(kept, 'round')}: the next tree is no better than guessing."
        depth = self.max_depth or math.inf
        if kept == 0:
            deeper = Remedy("Deeper trees", {"max_depth": depth + 1}) if splits and depth < 16 else None
            self._note("The first tree is no better than guessing, so there is nothing to boost.", deeper)

    def _evidence_of(self, votes: Array, trees: Any) -> Array:
        """At the minimum of the exponential loss, the votes are log P(k | x), up to a term that all classes share."""
        return votes if self.priors is None else np.asarray((votes.T + self._prior_shift).T)

    @property
    def weights_(self) -> Array:
        """(n,) the weights for the next round, in proportion to exp(−the votes for each point's own class)."""
        self._require_fit()
        if self._trivial:
            return np.full(len(self._Z), 1 / len(self._Z))
        votes = self._voters.total(self._Z) if self._on_timeline else self._tally.votes
        return softmax(-votes[self._labels, np.arange(len(self._Z))])

    def _trace(self) -> Trace:
        steps = kept_steps(len(self._members))
        errors = self._tally.errors[list(steps)]
        return Trace(steps, errors, "training error", "round", "converged", self._reason)

    def _rewind(self, index: int) -> str:
        if not (count := self._keep_first(index)):
            return "There are no trees yet, and every point has the same weight."
        error, alpha = self.errors_[count - 1], self.alphas_[count - 1]
        if not error:
            return f"Tree {count:,} makes no mistakes, so it outvotes all the others."
        answers = winners(self._newest().voters.total(self._Z))
        always = f" always answers {self._names[answers[0]]}. It" if (answers == answers[0]).all() else ""
        return (
            f"Tree {count:,}{always} gets {error:.1%} of the weight wrong, so its say is α = {number(alpha)}. "
            f"Its mistakes weigh {number(math.exp(alpha))}× as much."
        )

    def _explain(self, x: Array) -> Explanation:
        votes = self._voters.each(self.frame_.inward(x[None]))[:, :, 0]
        rows = largest_terms([(f"Tree {t + 1}", votes[:, t]) for t in range(votes.shape[1])], 5)
        if self.priors is not None or not rows:
            rows.append(("Prior shift", self._evidence_of(np.zeros(len(votes)), 0)))
        return Explanation(r"f_k(x) = \sum_t \alpha_t \, [h_t(x) = k]", rows)

    def _facts(self) -> Iterator[Fact]:
        count, weights = len(self._voters), self.weights_
        yield self._stepped()
        yield Quantity("Trees", count)
        if count:
            yield Quantity(
                "Last tree's error ε", self.errors_[count - 1], meaning="The share of the weight it got wrong."
            )
            yield Quantity("Last tree's say α", self.alphas_[count - 1], meaning="ν·log((K − 1)(1 − ε) / ε)")
        yield Quantity(
            "Effective points", 1 / (weights @ weights), meaning="1 / Σw²: how many points the weight is spread over."
        )
        yield PointWeights("boosting", weights * len(weights))
        if self._on_timeline and count:
            yield self._newest()
