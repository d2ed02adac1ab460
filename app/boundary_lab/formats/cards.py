"""The help card for each classifier."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from .course import unwrapped


@dataclass(frozen=True)
class Card:
    """The words have the same markup as a lesson's."""

    model: str
    loss: str
    optimiser: str
    complexity: str
    strengths: str
    weaknesses: str
    lesson: str  # the key in the course of the lesson that teaches it


@cache
def cards() -> dict[str, Card]:
    """By the classifier's id in the catalogue."""
    tables = tomllib.loads((files("boundary_resources") / "methods.toml").read_text("utf-8"))
    return {name: Card(**{key: unwrapped(text) for key, text in table.items()}) for name, table in tables.items()}
