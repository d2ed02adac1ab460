"""The decision tree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ..arrays import Array, Indices
from ..base import winners
from ..explanation import Explanation
from ..facts import Branching, Fact, Quantity
from ..notes import number
from ..trace import Trace
from ..votes import VoteShareClassifier
from .growing import grow
from .jury import Jury
from .model import CRITERION, LEAF_SIZE, Depth, TreeModel, counted, kept_steps, rules_for
from .nodes import Nodes
from .splitting import Ranking, impurity
from .voting import Voters


@dataclass(kw_only=True, eq=False)
class DecisionTree(TreeModel, VoteShareClassifier):
    """Asks a series of yes-or-no questions, each about one axis, and takes the majority where they lead."""

    max_depth: Depth = math.inf
    leaf_size: Annotated[int, LEAF_SIZE] = 1
    criterion: Annotated[str, CRITERION] = "gini"

    def _fit(self, Z: Array, labels: Indices) -> None:
        rules = rules_for(self.criterion, self.max_depth, self.leaf_size)
        self._grown, self._node_counts = grow(Ranking(Z, labels), None, rules)
        self._use(Jury((Voters.by_share(self._grown, self._node_counts),)))
        self._on_timeline = False
        if len(self._grown) == 1:
            if len(Z) < 2 * self.leaf_size or np.ptp(Z, axis=0).any():
                self._note(f"No split leaves {counted(self.leaf_size, 'point')} on each side, so the tree is one leaf.")
            else:
                self._note("All the points are in one place, so the tree is one leaf.")

    def _evidence_of(self, votes: Array, trees: Any) -> Array:
        return self._evidence_from(votes)

    @property
    def _impurity_name(self) -> str:
        return "Gini index" if self.criterion == "gini" else "entropy"

    def _trace(self) -> Trace:
        nodes, mixing = self._grown, impurity(self._node_counts, self.criterion)
        drops = mixing[nodes.parents] - mixing[1::2] - mixing[2::2]
        values = np.maximum(mixing[0] - np.append(0, drops.cumsum()), 0) / len(self._Z)
        mixed = np.count_nonzero(((self._node_counts > 0).sum(axis=0) > 1) & (nodes.threshold == np.inf))
        reason = "Every leaf holds a single class."
        if mixed:
            reason = f"{counted(int(mixed), 'leaf is', 'leaves are')} still mixed, but no further split is allowed."
        steps = kept_steps(len(drops))
        return Trace(steps, values[list(steps)].round(12), self._impurity_name, "split", "converged", reason)

    def _rewind(self, index: int) -> str:
        grown = self._grown
        parents = grown.parents[: kept_steps(len(grown) // 2)[index]]
        nodes = Nodes.from_splits(1, parents, grown.axis[parents], grown.threshold[parents])
        self._use(Jury((Voters.by_share(nodes, self._node_counts[:, : len(nodes)]),)))
        self._on_timeline = True
        if not len(parents):
            return f"One leaf holds all {len(self._Z):,} points, and the largest class wins everywhere."
        counts = self._node_counts[:, [parents[-1], len(nodes) - 2, len(nodes) - 1]]
        (size, yes, no), mixing = counts.sum(axis=0).astype(int), impurity(counts, self.criterion)
        return (
            f"Is {self._branching().question(parents[-1])}? Of {size:,} points, {yes:,} say yes and {no:,} no. "
            f"Their {self._impurity_name} goes from {number(mixing[0] / size)} to "
            f"{number(round(mixing[1:].sum() / size, 12))}."
        )

    def _branching(self) -> Branching:
        nodes = self._voters.last.nodes
        counts, parents = self._node_counts[:, : len(nodes)], nodes.parents
        labels = winners(self.decide(self._evidence_from(counts / counts.sum(axis=0))))
        newest = int(parents[-1]) if self._on_timeline and len(parents) else None
        return Branching(nodes, self.frame_, counts, labels, np.ptp(self._Z, axis=0), newest)

    def _explain(self, x: Array) -> Explanation:
        leaf = self._voters.last.nodes.path(self.frame_.inward(x))[-1]
        formula = r"\log \frac{\text{the class's points in the leaf}}{\text{all points in the leaf}}"
        return Explanation(formula, self._share_terms(x), [("In the leaf", self._node_counts[:, leaf])])

    def _facts(self) -> Iterator[Fact]:
        yield self._stepped()
        yield (tree := self._branching())
        leaves = tree.nodes.threshold == np.inf
        # Nodes are numbered level by level, so the last is among the deepest.
        yield Quantity("Depth", len(tree.nodes.ancestry(len(tree.nodes) - 1)) - 1)
        yield Quantity("Leaves", int(leaves.sum()))
        mixing = impurity(tree.counts[:, leaves], self.criterion).sum() / len(self._Z)
        meaning = "The mean over the leaves, each weighted by its points."
        yield Quantity(self._impurity_name.capitalize(), round(mixing, 12), meaning=meaning)
