"""The data that both sides are given."""

import numpy as np

from boundary_lab.document import Recipe
from boundary_lab.document.generators import generate

DATA = ("moons", "overlap", "five")


def data(name, size, seed=0):
    """Two moons; two blobs that overlap heavily; five or twenty blobs in a ring. Rows are shuffled."""
    random = np.random.default_rng(seed)
    if classes := {"five": 5, "twenty": 20}.get(name):
        y = np.arange(size) % classes
        angles = 2 * np.pi * y / classes
        X = 2.4 * np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.9, (size, 2))
    else:
        points = generate(
            Recipe(*{"moons": ("moons", size, 0.4), "overlap": ("blobs", size, 0.9)}[name], seed=seed)
        ).points
        X, y = points.xy, points.ids.astype(int)
    order = random.permutation(size)
    return np.ascontiguousarray(X[order]), y[order]
