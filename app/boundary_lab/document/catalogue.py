"""The catalogue as a Document sees it: it may name a plug-in that has not been loaded."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NoReturn

from boundary_classifiers import CATALOGUE, Classifier
from boundary_classifiers.catalogue import Entry

PREFIX = "plugin:"
FAMILY = "Your own"


class PluginError(ValueError):
    """A fault in the user's own classifier. The message is for them."""


def is_plugin(classifier: str) -> bool:
    return re.fullmatch(PREFIX + r"\w{1,100}", classifier) is not None


@dataclass(kw_only=True, eq=False)
class _Absent(Classifier):
    title: ClassVar[str]

    def _fit(self, *_: object) -> NoReturn:
        raise PluginError(
            f"{self.title} is a plug-in, and is not loaded. Use File > Load Your Classifier, or --plugin."
        )

    def _scores(self, *_: object, **__: object) -> NoReturn:
        self._fit()

    _scores_on_grid = _scores


@lru_cache(maxsize=64)
def _absent(title: str) -> Entry:
    return Entry(FAMILY, title, type(title, (_Absent,), {"title": title, "__doc__": "A plug-in that is not loaded."}))


def entry_of(classifier: str) -> Entry:
    return CATALOGUE.get(classifier) or _absent(classifier.removeprefix(PREFIX))
