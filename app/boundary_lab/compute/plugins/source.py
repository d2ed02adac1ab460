"""Running the user's file, and saying where in it something went wrong."""

import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np

from ...document.catalogue import PluginError

MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Source:
    """The file as it was when read, so that every worker runs the same version."""

    path: Path
    code: bytes

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                code = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise PluginError(f"{path}: {error.strerror}") from None
        if len(code) > MOST_BYTES or path.suffix.lower() != ".py":
            raise PluginError(f"{path}: a plug-in must be a .py file of at most 1 MB")
        return cls(path.absolute(), code)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn what the user's code raises into a PluginError that quotes their line."""
        try:
            yield
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            numbers = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(self.path)]
            what = str(error)
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                numbers, what = [error.lineno], error.msg
            where, line = self.path.name, ""
            if numbers and (number := numbers[-1]):
                where += f", line {number}"
                line = b"".join(self.code.splitlines()[number - 1 : number]).decode(errors="replace").strip()
            what = " ".join(f"{type(error).__name__}: {what}".split()).removesuffix(":")
            raise PluginError(f"{where}: {what[:300]}" + f"\n{line[:200]}" * bool(line)) from error


def seed_everything() -> None:
    """So that the same points give the same picture, even from code that takes no seed."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


@cache
def module_of(source: Source) -> ModuleType:
    module = ModuleType(f"plugin_{source.path.stem}")  # not __main__, so that a test at its foot stays idle
    module.__file__ = str(source.path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    if str(source.path.parent) not in sys.path:
        sys.path.append(str(source.path.parent))  # last, so that a stray queue.py there shadows nothing
    with source.blamed():
        exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(module))
    return module
