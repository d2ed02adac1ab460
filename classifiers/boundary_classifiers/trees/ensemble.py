"""What a forest and a boosted ensemble share: members that join one at a time."""

from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask, blocks
from ..base import winners
from ..facts import Member
from .model import TreeModel, kept_steps
from .voting import Voters


@dataclass(kw_only=True, eq=False)
class Ensemble(TreeModel):
    def _assemble(self, members: Voters) -> None:
        self._members, self._on_timeline = members, False
        self._known_errors: Array | None = None
        self._use(members)

    def _keep_first(self, index: int) -> int:
        """Go back to this entry of the trace, and say how many members there were."""
        count = kept_steps(len(self._members))[index]
        self._use(self._members.trees(slice(count)))
        self._on_timeline = True
        return count

    def _newest(self) -> Member:
        newest = self._voters.trees(slice(-1, None))
        return Member(newest, self.frame_)

    def _errors(self, Z: Array, labels: Indices, heard: Mask | None = None) -> Array:
        """(T + 1,) the error on these points as members join, from none to all.

        With `heard` (T, n), only those members vote on each point, and a point that has no voters does not count.
        The error is NaN while no point does.
        """
        if self._known_errors is None:
            K, T = len(self.classes_), len(self._members)
            wrong, judged = np.zeros(T + 1), np.zeros(T + 1)
            for some in blocks(len(Z), T * K // 8):
                progress.report(some.start / len(Z))
                votes = np.zeros((K, T + 1, len(Z[some])))
                voters = np.ones(votes.shape[1:])
                votes[:, 1:], voters[0] = self._members.each(Z[some]), 0
                if heard is not None:
                    voters[1:] = heard[:, some]
                    votes *= voters
                voters = voters.cumsum(axis=0)
                counts = voters > 0
                counts[0] = True
                chosen = winners(self.decide(self._evidence_of(votes.cumsum(axis=1), voters)))
                wrong += ((chosen != labels[some]) & counts).sum(axis=1)
                judged += counts.sum(axis=1)
            self._known_errors = wrong / np.where(judged, judged, np.nan)
        return self._known_errors
