"""What a forest and a boosted ensemble share: members that join one at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Mask, blocks
from ..base import winners
from ..facts import Member
from .model import TreeModel, kept_steps
from .voting import Voters


class Tally(NamedTuple):
    """What one pass of the training points down every tree shows."""

    errors: Array  # (T + 1,) as members join, from none to all; NaN while no point has a voter
    votes: Array  # (K, n) of all the members


@dataclass(kw_only=True, eq=False)
class Ensemble(TreeModel):
    def _assemble(self, members: Voters) -> None:
        self._members, self._on_timeline = members, False
        self._tallied: Tally | None = None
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

    def _heard(self) -> Mask | None:
        """(T, n) which members judge each training point, if not all. A point without judges does not count."""
        return None

    @property
    def _tally(self) -> Tally:
        if self._tallied is None:
            Z, heard, K, T = self._Z, self._heard(), len(self.classes_), len(self._members)
            wrong, judged, totals = np.zeros(T + 1), np.zeros(T + 1), np.empty((K, len(Z)))
            for some in blocks(len(Z), T * K // 8):
                progress.report(some.start / len(Z))
                votes = np.zeros((K, T + 1, len(Z[some])))
                voters = np.ones(votes.shape[1:])
                votes[:, 1:], voters[0] = self._members.each(Z[some]), 0
                totals[:, some] = votes.sum(axis=1)
                if heard is not None:
                    voters[1:] = heard[:, some]
                    votes *= voters
                voters = voters.cumsum(axis=0)
                counts = voters > 0
                counts[0] = True
                chosen = winners(self.decide(self._evidence_of(votes.cumsum(axis=1), voters)))
                wrong += ((chosen != self._labels[some]) & counts).sum(axis=1)
                judged += counts.sum(axis=1)
            self._tallied = Tally(wrong / np.where(judged, judged, np.nan), totals)
        return self._tallied

    def _votes(self, Z: Array) -> Array:
        if self._tallied is not None and not self._on_timeline and np.array_equal(Z, self._Z):
            return self._tallied.votes.copy()
        return super()._votes(Z)
