"""What a forest and a boosted ensemble share: members that join one at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Mask, blocks
from ..base import winners
from ..facts import Member
from .jury import Jury
from .model import TreeModel, counted, kept_steps

MOST_BYTES = 400_000_000  # once its trees take more than this, an ensemble adds no more


class Tally(NamedTuple):
    """What one pass of the training points down every tree shows."""

    errors: Array  # (T + 1,) as members join, from none to all; NaN while no point has a voter
    votes: Array  # (K, n) of all the members


@dataclass(kw_only=True, eq=False)
class Ensemble(TreeModel):
    def _assemble(self, members: Jury) -> None:
        self._members, self._on_timeline = members, False
        self._tallied: Tally | None = None
        self._use(members)

    def _keep_first(self, index: int) -> int:
        """Go back to this entry of the trace, and say how many members there were."""
        count = kept_steps(len(self._members))[index]
        self._use(self._members.first(count))
        self._on_timeline = True
        return count

    def _newest(self) -> Member:
        return Member(self._voters.last, self.frame_)

    def _is_full(self, nbytes: int, grown: int, wanted: int) -> bool:
        """Whether to stop early, which is then noted."""
        if is_full := nbytes > MOST_BYTES and grown < wanted:
            self._note(
                f"Stopped after {counted(grown, 'tree')} of {wanted:,}, at the limit of {MOST_BYTES / 1e6:,.0f} MB. "
                "Shallower trees take less room."
            )
        return is_full

    def _heard(self, members: slice, points: slice) -> Mask:
        """Whether each of these members judges each of these training points. One without judges does not count."""
        return np.ones((1, 1), dtype=bool)

    @property
    def _tally(self) -> Tally:
        if self._tallied is None:
            self._tallied = self._count_votes()
        return self._tallied

    def _count_votes(self) -> Tally:
        (n, _), K, T = self._Z.shape, len(self.classes_), len(self._members)
        totals, heard_so_far, judges_so_far = np.zeros((K, n)), np.zeros((K, n)), np.zeros(n)
        wrong, judged = np.zeros((2, T))
        members = slice(0, 0)
        for group in filter(len, self._members.groups):
            members = slice(members.stop, members.stop + len(group))
            for some in blocks(n, len(group) * K // 8):
                progress.report((members.start + len(group) * some.start / n) / T)
                votes, heard = group.each(self._Z[some]), self._heard(members, some)  # (K, t, m) and (t, m)
                totals[:, some] += votes.sum(axis=1)
                votes *= heard
                votes[:, 0] += heard_so_far[:, some]
                votes.cumsum(axis=1, out=votes)
                judges = np.broadcast_to(heard, votes.shape[1:]).cumsum(axis=0) + judges_so_far[some]
                heard_so_far[:, some], judges_so_far[some] = votes[:, -1], judges[-1]
                chosen = winners(self.decide(self._evidence_of(votes, judges)))
                wrong[members] += ((chosen != self._labels[some]) & (judges > 0)).sum(axis=1)
                judged[members] += (judges > 0).sum(axis=1)
        unaided = winners(self.decide(self._evidence_of(np.zeros((K, 1)), 0)))
        return Tally(np.append(np.mean(self._labels != unaided), wrong / np.where(judged, judged, np.nan)), totals)

    def _votes(self, Z: Array) -> Array:
        if self._tallied is not None and not self._on_timeline and np.array_equal(Z, self._Z):
            return self._tallied.votes.copy()
        return super()._votes(Z)
