"""The lessons that ship with the app."""

from functools import cache

from ..document.lesson import Lesson


@cache
def course() -> dict[str, Lesson]:
    """By name, in the order of teaching."""
    return {}
