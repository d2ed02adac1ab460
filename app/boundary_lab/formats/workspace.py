"""Workspaces: a whole Document as versioned JSON. They hold only data, and reading one runs no code."""

import math
from dataclasses import asdict, replace
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from boundary_classifiers.parameters import Costs, Priors

from ..document import (
    MOST_CLASSES,
    MOST_POINTS,
    UNLABELLED,
    Document,
    PointClass,
    Points,
    Recipe,
    View,
    edits,
)
from ..document.catalogue import is_plugin
from ..document.generators import PARAMETERS, SHAPES, recipe_truth
from ..document.model import MOST_BLOBS, SHARED_SETTINGS, Blob, Focus, Line

FORMAT = "boundary-lab"
VERSION = 1

Kind = TypeVar("Kind")
_Coordinates = Annotated[list[float], Meta(max_length=MOST_POINTS)]


class Header(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]


class _Points(Struct, forbid_unknown_fields=True):
    x: _Coordinates = []
    y: _Coordinates = []
    ids: list[Annotated[int, Meta(ge=UNLABELLED, lt=MOST_CLASSES)]] = msgspec.field(name="class", default=[])


class Stored(Header, forbid_unknown_fields=True, kw_only=True):
    classes: Annotated[tuple[PointClass, ...], Meta(min_length=1, max_length=MOST_CLASSES)]
    axis_names: tuple[str, str]
    recipe: Recipe | None
    blobs: Annotated[tuple[Blob, ...], Meta(max_length=MOST_BLOBS)]
    classifier: str
    settings: dict[str, dict[str, Any]]
    standardise: bool
    priors: tuple[float, ...] | str | None
    costs: tuple[tuple[float, ...], ...] | None
    hold_out: Annotated[float, Meta(ge=0, le=0.9)]
    folds: Annotated[int, Meta(ge=0, le=20)]
    seed: Annotated[int, Meta(ge=0, lt=2**32)]
    overlays: dict[str, bool]
    guess: Line | None
    focus: Focus
    view: View
    step: Annotated[int, Meta(ge=0)] | None
    points: _Points
    test_points: _Points
    pinned: "Stored | None"


_FIELDS = [name for name in Stored.__struct_fields__ if name not in Header.__struct_fields__]


def content_of(document: Document) -> dict[str, Any]:
    content = {"format": FORMAT, "version": VERSION} | {name: getattr(document, name) for name in _FIELDS}
    for name in ("points", "test_points"):
        points = getattr(document, name)
        content[name] = _Points(points.xy[:, 0].tolist(), points.xy[:, 1].tolist(), points.ids.tolist())
    # JSON has no infinity, so the hard margin's C goes as text.
    content["settings"] = {
        classifier: {name: str(value) if value in (math.inf, -math.inf) else value for name, value in values.items()}
        for classifier, values in document.settings.items()
    }
    content["pinned"] = document.pinned and content_of(document.pinned)
    return content


def encode(document: Document) -> bytes:
    content = content_of(document)
    lines = (b'  "%s": %s' % (name.encode(), msgspec.json.encode(value)) for name, value in content.items())
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def decode_versioned(text: str, kind: type[Kind], noun: str, name: str, version: int) -> Kind:
    """Check the header first, so that a newer file is not just called invalid."""
    try:
        header = msgspec.json.decode(text, type=Header)
        if header.format != name:
            raise ValueError(f"it is not a Boundary Lab {noun}, but says that it is {header.format!r}")
        if header.version > version:
            raise ValueError(
                f"it is a version {header.version} {noun} from a newer Boundary Lab, "
                f"and this one reads up to version {version}. Please upgrade"
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"it is not a valid {noun}: {error}") from None


def decode(text: str) -> Document:
    return document_of(decode_versioned(text, Stored, "workspace", FORMAT, VERSION))


def document_of(stored: Stored) -> Document:
    if stored.pinned is not None and stored.pinned.pinned is not None:
        raise ValueError("its pinned boundary has a pinned boundary of its own")
    ids, names = (
        [item.id for item in stored.classes],
        [edits.checked_name(item.name) for item in stored.classes],
    )
    if ids != sorted(set(ids)) or ids[0] < 0 or ids[-1] >= MOST_CLASSES or len(set(names)) < len(names):
        raise ValueError(f"its classes need distinct names, and rising ids from 0 to {MOST_CLASSES - 1}")
    if stored.folds == 1:
        raise ValueError("folds must be 0, or from 2 to 20")
    if stored.recipe is not None:
        if stored.recipe.shape not in SHAPES:
            raise ValueError(f"it names an unknown data generator, {stored.recipe.shape!r}")
        for name, parameter in PARAMETERS.items():
            parameter.read(name, asdict(stored.recipe)[name])
        if not set(recipe_truth(stored.recipe).priors) <= set(ids):
            raise ValueError("its data generator makes classes that it does not list")
    if not {blob.class_id for blob in stored.blobs} <= set(ids):
        raise ValueError("one of its true Gaussians belongs to a class that it does not list")
    for line in (stored.guess, stored.focus.cut):
        if line is not None and len(set(map(tuple, Points.of(line).xy))) < 2:
            raise ValueError("one of its lines starts and ends in the same place")
    Points.of(stored.focus.probe or ())  # which checks the range
    content = {name: getattr(stored, name) for name in _FIELDS}
    content["pinned"] = stored.pinned and document_of(stored.pinned)
    for name, kind in (("priors", Priors), ("costs", Costs)):
        content[name] = value = kind(label=name, help="").read(name, content[name])
        if isinstance(value, tuple) and len(value) != len(ids):
            raise ValueError(f"{name} needs one entry for each of the {len(ids)} classes")
    for name in ("points", "test_points"):
        content[name] = _decode_points(name, content[name], [*ids, UNLABELLED] if name == "points" else ids)

    document = replace(Document(**content), settings={})
    for classifier, values in stored.settings.items():
        if shared := set(values) & set(SHARED_SETTINGS):
            raise ValueError(f"{shared.pop()} belongs at the top level, not among the settings of {classifier}")
        if is_plugin(classifier):  # kept as they are, since only the plug-in knows what they mean
            kept = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
            document = replace(document, settings={**document.settings, classifier: kept})
        else:
            document = edits.change_settings(edits.choose_classifier(document, classifier), values)
    return replace(edits.choose_classifier(document, stored.classifier), step=stored.step, focus=stored.focus)


def _decode_points(name: str, stored: _Points, known: list[int]) -> Points:
    if not len(stored.x) == len(stored.y) == len(stored.ids):
        raise ValueError(f"the lists x, y and class in {name} differ in length")
    if unknown := set(stored.ids) - set(known):
        raise ValueError(f"{name} uses the class id {unknown.pop()}, which is not among the classes")
    return Points.of(np.array([stored.x, stored.y]).T, stored.ids)
