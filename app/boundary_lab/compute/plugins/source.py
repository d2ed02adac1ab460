"""Running the user's file, and saying where in it something went wrong."""

import linecache
import os
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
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
    saved_at: int = 0  # so that a save counts even if only a module beside it has changed

    @classmethod
    def read(cls, path: Path) -> "Source":
        try:
            with path.open("rb") as file:
                code, saved_at = file.read(MOST_BYTES + 1), os.fstat(file.fileno()).st_mtime_ns
        except OSError as error:
            raise PluginError(f"{path}: {error.strerror}") from None
        if len(code) > MOST_BYTES or path.suffix != ".py":
            raise PluginError(f"{path}: a plug-in must be a .py file of at most 1 MB")
        return cls(path.absolute(), code, saved_at)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn what the user's code raises into a PluginError that quotes their line."""
        try:
            yield
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
            what = str(error)
            if isinstance(error, SyntaxError):
                places, what = [*places, (error.filename or "", error.lineno)], error.msg
            # The deepest line in this file, or in one beside it.
            theirs = [
                (Path(name), number) for name, number in places if number and Path(name).parent == self.path.parent
            ]
            where, line = self.path.name, ""
            if theirs:
                path, number = theirs[-1]
                own = b"".join(self.code.splitlines()[number - 1 : number]).decode(errors="replace")
                where = f"{path.name}, line {number}"
                line = (own if path == self.path else linecache.getline(str(path), number)).strip()
            what = " ".join(f"{type(error).__name__}: {what}".split()).removesuffix(":")
            raise PluginError(f"{where}: {what[:300]}" + f"\n{line[:200]}" * bool(line)) from error


def seed_everything() -> None:
    """So that the same points give the same picture, even from code that takes no seed."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


@cache
def module_of(source: Source) -> ModuleType:
    spec = spec_from_file_location(f"plugin_{source.path.stem}", source.path)  # not __main__, so its tests stay idle
    assert spec
    module = module_from_spec(spec)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    if str(source.path.parent) not in sys.path:
        sys.path.append(str(source.path.parent))  # last, so that a stray queue.py there shadows nothing
    sys.dont_write_bytecode = True  # a cached module beside it could hide an edit made within the same second
    with source.blamed():
        exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(module))
    return module
