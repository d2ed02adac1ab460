"""Data that several test files share."""

from pathlib import Path

import numpy as np

from boundary_lab.document import Recipe
from boundary_lab.document.generators import generate

# Two triangles. Their hard margin is x + y = 3.5.
T = np.array([[0, 0], [1, 0], [0, 1], [3, 3], [4, 3], [3, 4]], dtype=float)
T_LABELS = np.array([0, 0, 0, 1, 1, 1])
XOR = np.array([[0, 0], [1, 1], [0, 1], [1, 0]], dtype=float)
XOR_LABELS = np.array([0, 0, 1, 1])


def clouds(classes=2, dimension=2, size=40, seed=0, apart=1.5):
    """Overlapping Gaussian classes of unequal size and covariance, where a wrong sign or weight shows."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for k in range(classes):
        n = size + 13 * k
        mixing = np.eye(dimension) + 0.4 * random.normal(size=(dimension, dimension))
        centre = apart * np.cos(2 * np.pi * k / classes + np.arange(dimension) * np.pi / 2)
        X.append(random.normal(size=(n, dimension)) @ mixing + centre)
        y += [k] * n
    return np.vstack(X), np.array(y)


def generated(shape, **recipe):
    points = generate(Recipe(shape, **recipe)).points
    return np.array(points.xy), np.array(points.ids)


def said(model, words):
    """The model's note that contains these words."""
    matches = [note for note in model.notes_ if words in note]
    assert matches, f"{words!r} is not in {model.notes_}"
    return matches[0]


def facts_of(model, kind):
    return [fact for fact in model.facts() if isinstance(fact, kind)]


def rows_of(document):
    points = document.points
    return [(*xy, document.names.get(class_id)) for xy, class_id in zip(points.xy.tolist(), points.ids, strict=True)]


def manual_plugin():
    page = Path(__file__).parents[1] / "docs" / "plugins.md"
    return page.read_text("utf-8").split("```python\n")[1].split("```")[0]
