"""Keeps Python's exceptions away from Qt.

PySide 6.12 can crash outright when an exception leaves an event handler that Qt has called, and that would take the
window and its error report with it.
"""

import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)
CALLED_BY_QT = re.compile(r"\w+Event|event|eventFilter|paint|focusNextPrevChild|data|headerData|(set|create)[A-Z]\w+")


def _reporting(handler: Callable[..., Any]) -> Callable[..., Any]:
    unhandled = False if handler.__annotations__.get("return") is bool else None

    @wraps(handler)
    def call(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return unhandled

    return call


def guarded(kind: Class) -> Class:
    """For every class that overrides one of Qt's handlers."""
    for name, handler in list(vars(kind).items()):
        if CALLED_BY_QT.fullmatch(name):
            setattr(kind, name, _reporting(handler))
    return kind
