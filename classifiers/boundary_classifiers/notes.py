"""What the user should know about a fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Remedy:
    """A change of settings that deals with a note: `model.set_params(**remedy.settings)`."""

    title: str
    settings: Mapping[str, Any]


class Note(str):
    """One line of text, with a remedy where one exists."""

    remedy: Remedy | None
    ending: bool  # it says how an iterative fit ended, which is not yet true at an earlier step

    def __new__(cls, text: str, remedy: Remedy | None = None, *, ending: bool = False) -> Self:
        note = super().__new__(cls, text)
        note.remedy, note.ending = remedy, ending
        return note


STANDARDISE = Remedy("Standardise", {"standardise": True})


def number(value: float, digits: int = 3) -> str:
    """A number for reading, with a true minus sign and no negative zero."""
    plain = 10**digits <= abs(value) < 1e7
    return (f"{value:.0f}" if plain else f"{value + 0.0:.{digits}g}").replace("-", "−").replace("inf", "∞")


def vector(values: Any, digits: int = 3) -> str:
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def diverged(step_size: float) -> tuple[str, Remedy]:
    text = "The steps diverged: the step size is too large. This is the last finite state."
    return text, Remedy("Smaller steps", {"step_size": max(step_size / 10, 1e-12)})
