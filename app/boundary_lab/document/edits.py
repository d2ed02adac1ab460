"""Edits: each takes a Document and returns a new one, or raises EditError."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundary_classifiers import CATALOGUE
from boundary_classifiers.arrays import Indices, Mask

from .catalogue import is_plugin
from .generators import recipe_truth
from .model import (
    LONGEST_NAME,
    MOST_CLASSES,
    SHARED_SETTINGS,
    UNLABELLED,
    Document,
    EditError,
    PointClass,
    Points,
    View,
)

Rows = Indices | Mask


def add_points(document: Document, xy: ArrayLike, class_id: int) -> Document:
    old, new = document.points, np.reshape(xy, (-1, 2))
    points = Points.of(np.vstack([old.xy, new]), np.append(old.ids, np.full(len(new), class_id)))
    return replace(document, points=points)


def place_points(document: Document, rows: Rows, xy: ArrayLike) -> Document:
    coordinates = document.points.xy.copy(order="F")
    coordinates[rows] = xy
    return replace(document, points=Points.of(coordinates, document.points.ids))


def relabel_points(document: Document, rows: Rows, class_id: int) -> Document:
    ids = document.points.ids.copy()
    ids[rows] = class_id
    return replace(document, points=Points.of(document.points.xy, ids))


def delete_points(document: Document, rows: Rows) -> Document:
    kept = np.ones(len(document.points), dtype=bool)
    kept[rows] = False
    return document if kept.all() else replace(document, points=document.points[kept])


def keep_only(document: Document, rows: Indices, settings: Mapping[str, float]) -> Document:
    """Delete the other training points and change these settings. Held-out points become fixed test points."""
    held, tests = document.points[document.held_out], document.test_points
    tests = Points.of(np.vstack([tests.xy, held.xy]), np.append(tests.ids, held.ids))
    kept = np.union1d(rows, np.flatnonzero(document.points.ids == UNLABELLED))
    return change_settings(replace(document, points=document.points[kept], test_points=tests, hold_out=0.0), settings)


def clear_points(document: Document) -> Document:
    return replace(document, points=Points.of(), test_points=Points.of(), recipe=None, blobs=(), step=None)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise EditError(f"a class name must have 1 to {LONGEST_NAME} characters")
    return name


def _unused_name(document: Document, name: str) -> str:
    if (name := checked_name(name)) in document.names.values():
        raise EditError(f"there is already a class called {name}")
    return name


def _with_classes(document: Document, classes: list[PointClass]) -> Document:
    """Change the classes, and carry each survivor's priors and costs along."""
    classes = sorted(classes, key=lambda item: item.id)
    old = {item.id: position for position, item in enumerate(document.classes)}
    priors, costs = document.priors, document.costs
    if isinstance(priors, tuple):
        priors = tuple(priors[old[c.id]] if c.id in old else sum(priors) / len(priors) for c in classes)
    if costs is not None:
        costs = tuple(
            tuple(costs[old[a.id]][old[b.id]] if {a.id, b.id} <= set(old) else float(a != b) for b in classes)
            for a in classes
        )
    return replace(document, classes=tuple(classes), priors=priors, costs=costs)


def next_class_id(document: Document) -> int:
    if len(document.classes) >= MOST_CLASSES:
        raise EditError(f"the limit is {MOST_CLASSES} classes")
    return min(set(range(MOST_CLASSES)) - set(document.names))


def add_class(document: Document, name: str | None = None) -> Document:
    class_id = next_class_id(document)
    if name is None:
        letters = ascii_uppercase[class_id:] + ascii_uppercase
        name = next(letter for letter in letters if letter not in document.names.values())
    return _with_classes(document, [*document.classes, PointClass(class_id, _unused_name(document, name))])


def rename_class(document: Document, class_id: int, name: str) -> Document:
    if checked_name(name) == document.names[class_id]:
        return document
    renamed = PointClass(class_id, _unused_name(document, name))
    return replace(document, classes=tuple(renamed if c.id == class_id else c for c in document.classes))


def remove_class(document: Document, class_id: int) -> Document:
    """Remove a class and its points."""
    if len(document.classes) == 1:
        raise EditError("the last class cannot be removed")
    points, tests = (some[some.ids != class_id] for some in (document.points, document.test_points))
    rest = [item for item in document.classes if item.id != class_id]
    blobs = tuple(blob for blob in document.blobs if blob.class_id != class_id)
    recipe = document.recipe if document.recipe and class_id not in recipe_truth(document.recipe).priors else None
    return _with_classes(replace(document, points=points, test_points=tests, blobs=blobs, recipe=recipe), rest)


def choose_classifier(document: Document, classifier: str) -> Document:
    if classifier not in CATALOGUE and not is_plugin(classifier):
        raise EditError(f"there is no classifier {classifier!r}; choose from {', '.join(CATALOGUE)}")
    return (
        document
        if classifier == document.classifier
        else replace(document, classifier=classifier, step=None, focus=replace(document.focus, angle=None))
    )


def change_settings(document: Document, changes: Mapping[str, Any]) -> Document:
    """Set parameters of the current classifier, from values or from their text."""
    defaults = document.entry.classifier().get_params()
    own, shared = dict(document.settings.get(document.classifier, {})), {}
    for name, given in changes.items():
        if name not in document.parameters:
            raise EditError(f"{document.classifier} has no setting {name!r}; it has {', '.join(defaults)}")
        try:
            value = document.parameters[name].read(name, given)
        except ValueError as error:
            raise EditError(str(error)) from None
        if name not in SHARED_SETTINGS:
            own[name] = value
        elif isinstance(value, tuple) and len(value) != len(document.classes):
            raise EditError(f"{name} needs one entry for each of the {len(document.classes)} classes")
        else:
            shared[name] = value
    own = {name: value for name, value in own.items() if name not in defaults or value != defaults[name]}
    settings = {key: values for key, values in {**document.settings, document.classifier: own}.items() if values}
    changed = replace(document, settings=settings, **shared)
    # Standardising reshapes the axes, and the old view could leave the data a sliver.
    return changed if changed.standardise == document.standardise else fit_view(changed)


def follow_pin(document: Document, follows: bool) -> Document:
    """A pin with no points of its own is refitted to the document's."""
    assert document.pinned
    return replace(
        document, pinned=replace(document.ghost or document.pinned, points=Points.of() if follows else document.points)
    )


def pin(document: Document) -> Document:
    return replace(document, pinned=replace(document.essentials(), test_points=Points.of()))


def fit_view(document: Document) -> Document:
    return replace(document, view=View.around(np.vstack([document.points.xy, document.test_points.xy])))


def with_data(document: Document, data: Document) -> Document:
    """Take the points and classes of `data`, and keep the choice of method."""
    same_classes = data.classes == document.classes
    return replace(
        document,
        points=data.points,
        test_points=data.test_points,
        classes=data.classes,
        axis_names=data.axis_names,
        recipe=data.recipe,
        blobs=data.blobs,
        pinned=document.pinned if document.pin_follows else None,
        guess=None,
        focus=replace(document.focus, probe=None, cut=None, angle=None),
        # Carried over only between data sets in the same units.
        standardise=document.standardise if data.recipe and document.recipe else data.standardise,
        priors=document.priors if same_classes else None,
        costs=document.costs if same_classes else None,
        view=data.view,
        step=None,
    )


def with_test_points(document: Document, data: Document) -> Document:
    """Take the points of `data` as the test set, matching classes by name."""
    points = data.points[data.points.ids != UNLABELLED]
    used = {int(class_id): data.names[class_id] for class_id in np.unique(points.ids)}
    if not set(used.values()) & set(document.names.values()):
        theirs, ours = ", ".join(used.values()) or "none", ", ".join(document.names.values())
        raise EditError(f"its classes ({theirs}) match none of the training classes ({ours})")
    ids = np.zeros(MOST_CLASSES, dtype=int)
    for old_id, name in used.items():
        if name not in document.names.values():
            document = add_class(document, name)
        ids[old_id] = next(item.id for item in document.classes if item.name == name)
    return replace(document, test_points=Points.of(points.xy, ids[points.ids]))
