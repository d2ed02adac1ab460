"""The plug-ins in this process's catalogue."""

from collections.abc import Iterable
from dataclasses import field, make_dataclass
from typing import TYPE_CHECKING, Annotated

from boundary_classifiers import CATALOGUE
from boundary_classifiers.catalogue import Entry

from ...document.catalogue import FAMILY

if TYPE_CHECKING:
    from .describe import Description

installed: dict[str, "Description"] = {}


def install(descriptions: Iterable["Description"]) -> None:
    """Make these the plug-ins on offer. Their code does not run until one is fitted."""
    from .adapter import Adapter, ProbabilisticAdapter

    wanted = {description.id: description for description in descriptions}
    for name in installed:
        del CATALOGUE[name]
    installed.clear()
    for name, described in wanted.items():
        kind = make_dataclass(
            described.name,
            [(n, Annotated[object, p], field(default=described.defaults[n])) for n, p in described.parameters.items()],
            bases=(ProbabilisticAdapter if described.has_probabilities else Adapter,),
            namespace={"described": described, "__doc__": described.summary},
            kw_only=True,
            eq=False,
        )
        installed[name], CATALOGUE[name] = described, Entry(FAMILY, described.name, kind)
