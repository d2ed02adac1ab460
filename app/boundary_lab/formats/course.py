"""The lessons that ship with the app.

Each is a TOML file with a `title` and some `[[scene]]` tables. A scene has its words, its `controls`, a `start` and
perhaps an `outcome`. The start is a `_Changes` made to an empty Document, and the outcome is one made to the start.
"""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from string import ascii_uppercase
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from boundary_classifiers.arrays import Indices

from ..document import Document, PointClass, Recipe, View, edits
from ..document.generators import generate
from ..document.lesson import WORDS, Controls, Lesson, LessonScene
from ..document.model import Blob, Line, Place
from ..document.truth import truth_of

Record = TypeVar("Record")


class _Changes(Struct, forbid_unknown_fields=True):
    """Made in this order. Whatever is left out stays as it was."""

    like: str = ""  # first make the changes in the file's [shared.NAME]

    # Where the points come from. The view is fitted to the first points, and then holds still.
    recipe: dict[str, Any] | None = None  # changes to the current one
    data_set: tuple[str, str, str] | None = None  # its name and two features
    gaussians: tuple[tuple[int, Place, Place, Place], ...] = ()  # class id, mean and two arms
    size: int = 0  # how many points to draw from them
    seed: int | None = None
    forget: bool = False  # keep the points, but not the distribution
    add: dict[str, tuple[Place, ...]] = {}  # by class name
    move: tuple[Line, ...] = ()  # the point nearest to the first place goes to the second
    keep: tuple[Place, ...] = ()  # only the points nearest to these
    turn: float = 0.0  # degrees anticlockwise about the origin
    names: tuple[str, ...] = ()  # for the classes

    classifier: str = ""
    settings: dict[str, Any] = {}
    show: tuple[str, ...] = ()  # roles
    hide: tuple[str, ...] = ()
    focus: dict[str, Any] = {}
    guess: Line | None = None
    view: tuple[float, float, float, float] | None = None  # left, right, bottom, top
    step: int | None = None  # unlike the rest, it goes back to the finished fit if left out
    pinned: "_Changes | None" = None  # pin what these further changes would give


class _Scene(Struct, forbid_unknown_fields=True):
    title: str
    text: str
    task: str
    question: str
    answer: str
    start: _Changes
    controls: dict[str, Any] = {}
    outcome: _Changes | None = None


class _Lesson(Struct, forbid_unknown_fields=True):
    title: str
    scene: tuple[_Scene, ...]
    shared: dict[str, _Changes] = {}


def unwrapped(text: str) -> str:
    """Each paragraph on one line."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))


def _updated(record: Record, changes: dict[str, Any]) -> Record:
    if unknown := set(changes) - set(vars(record)):
        raise ValueError(f"{type(record).__name__} has no field {unknown.pop()!r}")
    return msgspec.convert(vars(record) | changes, type(record))


def _nearest(document: Document, *places: Place) -> Indices:
    return np.array([np.hypot(*(document.points.xy - place).T).argmin() for place in places])


def _with_source(document: Document, changes: _Changes) -> Document:
    if changes.seed is not None:
        document = replace(document, seed=changes.seed)
    if changes.recipe is not None:
        data = generate(_updated(document.recipe or Recipe(), changes.recipe))
        return replace(document, points=data.points, classes=data.classes, recipe=data.recipe)
    if changes.data_set:
        from .builtin import data_sets

        name, x, y = changes.data_set
        return edits.with_data(document, data_sets()[name].document(x, y))
    if changes.gaussians:
        blobs = tuple(Blob(k, mean, (first, second)) for k, mean, first, second in changes.gaussians)
        classes = tuple(PointClass(k, ascii_uppercase[k]) for k in sorted({blob.class_id for blob in blobs}))
        document = replace(document, blobs=blobs, classes=classes)
    if (changes.gaussians or changes.size) and (truth := truth_of(document)):
        return replace(document, points=truth.sample(changes.size or len(document.points), document.seed))
    return document


def _with_points(before: Document, changes: _Changes) -> Document:
    document = _with_source(before, changes)
    if changes.forget:
        document = replace(document, recipe=None, blobs=())
    for name, places in changes.add.items():
        document = edits.add_points(document, places, {item.name: item.id for item in document.classes}[name])
    for start, end in changes.move:
        document = edits.place_points(document, _nearest(document, start), end)
    if changes.keep:
        document = replace(document, points=document.points[_nearest(document, *changes.keep)])
    if changes.turn:
        cos, sin = np.cos(np.radians(changes.turn)), np.sin(np.radians(changes.turn))
        document = edits.place_points(
            document, np.arange(len(document.points)), document.points.xy @ [[cos, sin], [-sin, cos]]
        )
    for class_id, name in enumerate(changes.names):
        document = edits.rename_class(document, class_id, name)
    return document if len(before.points) else edits.fit_view(document)


def _changed(document: Document, changes: _Changes, shared: dict[str, _Changes]) -> Document:
    if changes.like:
        document = _changed(document, shared[changes.like], shared)
    document = edits.choose_classifier(_with_points(document, changes), changes.classifier or document.classifier)
    document = replace(
        edits.change_settings(document, changes.settings),
        overlays={**document.overlays, **dict.fromkeys(changes.show, True), **dict.fromkeys(changes.hide, False)},
        focus=_updated(document.focus, changes.focus),
        guess=changes.guess or document.guess,
        step=changes.step,
    )
    if changes.view:
        document = replace(document, view=View(*changes.view))
    if changes.pinned:
        document = replace(document, pinned=edits.pin(_changed(document, changes.pinned, shared)).pinned)
    return document


def read_lesson(text: str) -> Lesson:
    stored, scenes = msgspec.convert(tomllib.loads(text), _Lesson), []
    for scene in stored.scene:
        start = _changed(Document(), scene.start, stored.shared)
        scenes.append(
            LessonScene(
                **{name: unwrapped(getattr(scene, name)) for name in WORDS},
                document=start,
                controls=_updated(Controls(), scene.controls),
                outcome=_changed(start, scene.outcome, stored.shared) if scene.outcome else None,
            )
        )
    return Lesson(stored.title, tuple(scenes))


@cache
def course() -> dict[str, Lesson]:
    """By name, in the order of teaching."""
    paths = {path.name: path for path in (files("boundary_resources") / "lessons").iterdir()}
    return {
        name.removesuffix(".toml"): read_lesson(paths[name].read_text("utf-8"))
        for name in sorted(paths)
        if name.endswith(".toml")
    }
