"""The bounded history of an iterative fit."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from .arrays import Array

Ending = Literal["converged", "capped", "diverged"]
State = TypeVar("State")


@dataclass(frozen=True)
class Trace:
    """The kept steps of a fit. `model.at_step(i)` is the model as it stood at entry i."""

    numbers: tuple[int, ...]  # which steps were kept; step 0 is the start
    values: Array  # (len(numbers),) the objective after each
    objective: str  # its name
    unit: str  # what one step is called
    ending: Ending
    reason: str  # the ending, as a sentence


@dataclass
class Thinning:
    """Which of `count` steps to keep: every early one and the last, and in between an evenly thinned sample."""

    early: int = 300
    later: int = 300
    count: int = 0
    stride: int = 1

    def advance(self, steps: int) -> None:
        self.count += steps
        while self.count - self.early > self.later * self.stride:
            self.stride *= 2

    def keeps(self, numbers: Any) -> Any:
        """For one step number, or an array of them."""
        return (numbers < self.early) | (numbers % self.stride == 0) | (numbers == self.count - 1)


class Recorder(Generic[State]):
    """Keeps the states that `Thinning` chooses."""

    def __init__(self, early: int = 300, later: int = 300) -> None:
        self._thinning = Thinning(early, later)
        self._kept: dict[int, State] = {}
        self.count = 0

    def add(self, state: State) -> None:
        thinning, stride = self._thinning, self._thinning.stride
        thinning.advance(1)
        if thinning.stride != stride:
            self._kept = {step: kept for step, kept in self._kept.items() if thinning.keeps(step)}
        elif stride > 1 and not thinning.keeps(self.count - 1):
            del self._kept[self.count - 1]
        self._kept[self.count], self.count = state, thinning.count

    @classmethod
    def for_size(cls, numbers: int) -> "Recorder[Any]":
        """A recorder whose states, of this many floats each, stay within about 64 MB."""
        each = min(300, max(10, 4_000_000 // numbers))
        return cls(each, each)

    def steps(self) -> dict[int, State]:
        """States by step number, in order."""
        return self._kept
