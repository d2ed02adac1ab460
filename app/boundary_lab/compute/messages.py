"""What passes between the window and the worker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

from .assessment import Assessment
from .engine import Engine, Request

if TYPE_CHECKING:
    from .plugins.describe import Description


class Job(Protocol):
    def run(self, engine: Engine) -> Iterator[object]:
        """Yield each result as soon as it is ready."""


@dataclass(frozen=True)
class Validation:
    assessment: Assessment | None


@dataclass(frozen=True)
class Draw:
    """The regions and the rest of the picture first; then, at rest, the slower cross-validation."""

    request: Request

    def run(self, engine: Engine) -> Iterator[object]:
        yield from engine.scene_in_parts(self.request)
        if self.request.document.folds and not self.request.draft:
            yield Validation(engine.cross_validation(self.request.document))


@dataclass(frozen=True)
class Call:
    """Any function that can be imported by name."""

    function: Callable[..., object]
    arguments: tuple[object, ...]

    def run(self, engine: Engine) -> Iterator[object]:
        yield self.function(*self.arguments)


@dataclass(frozen=True)
class Install:
    """The first message to a worker, if there are plug-ins."""

    descriptions: tuple["Description", ...]


@dataclass(frozen=True)
class Cancel:
    job: int


@dataclass(frozen=True)
class Progress:
    job: int
    fraction: float | None


@dataclass(frozen=True)
class Result:
    job: int
    value: object


@dataclass(frozen=True)
class Done:
    job: int


@dataclass(frozen=True)
class Cancelled:
    job: int


@dataclass(frozen=True)
class Failed:
    job: int
    message: str
    details: str = ""  # the traceback, if the fault is the program's own


Reply: TypeAlias = Progress | Result | Done | Cancelled | Failed
