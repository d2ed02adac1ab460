"""Array types, and the checks that turn a caller's input into them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = NDArray[Any]

# Squares and high powers of anything larger would overflow.
LARGEST_COORDINATE = 1e15


def as_numbers(values: ArrayLike, name: str) -> Array:
    """Return `values` as floats, or say why they cannot be."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex numbers")
        # Column-major, because nearly everything here works along one feature at a time.
        numbers = np.asarray(values, dtype=float, order="F")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if numbers.size and not (numbers.min() >= -LARGEST_COORDINATE and numbers.max() <= LARGEST_COORDINATE):
        where = np.argwhere(~(np.abs(np.atleast_1d(numbers)) <= LARGEST_COORDINATE))[0]
        value = np.atleast_1d(numbers)[tuple(where)]
        kind = "NaN" if np.isnan(value) else "infinite" if np.isinf(value) else f"{value:g}"
        raise ValueError(f"{name}{where.tolist()} is {kind}; values must be finite and within ±1e15")
    return numbers


def as_points(X: ArrayLike, features: int | None = None) -> Array:
    """Return X as an (n, D) array, with D equal to `features` if that is given."""
    points = as_numbers(X, "X")
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"X must have the 2D shape (points, features), not {points.shape}")
    if features is not None and points.shape[1] != features:
        raise ValueError(f"X has {points.shape[1]} features, but the model was fitted with {features}")
    return points


def as_labels(y: ArrayLike, count: int) -> Labels:
    """Return y as a (count,) array."""
    labels = np.asarray(y)
    if labels.shape != (count,):
        raise ValueError(f"y must hold one label a point, shape ({count},), not {labels.shape}")
    if (labels != labels).any() or (labels.dtype.kind == "f" and np.isinf(labels).any()):
        raise ValueError("y holds NaN or infinite labels")
    return labels


def encode(y: Labels) -> tuple[Labels, Indices]:
    """Return the sorted distinct labels (K,) and each point's position among them (n,)."""
    if y.dtype.kind == "i" and len(y) and y.min() >= 0 and y.max() < 1000:  # counting is quicker than sorting
        present = np.bincount(y) > 0
        return np.flatnonzero(present).astype(y.dtype), y.astype(np.intp) if present.all() else (present.cumsum() - 1)[
            y
        ]
    try:
        classes = np.unique(y)
    except TypeError:
        raise ValueError("y mixes labels that cannot be sorted together, such as text and None") from None
    return classes, np.searchsorted(classes, y)


def by_class(Z: Array, labels: Indices) -> list[Array]:
    """The rows of Z (n, D) in each class, column-major like Z."""
    return [Z.T.take(np.flatnonzero(labels == k), axis=1).T for k in range(int(labels.max()) + 1)]


def indicators(labels: Indices, classes: int) -> Array:
    """(K, n): 1 where point i is in class k, else 0."""
    return np.equal(np.arange(classes)[:, None], labels).astype(float)


def canonical_order(X: Array, labels: Indices | None = None) -> Indices:
    """An order of the rows that depends only on their values, so that seeded methods ignore click order."""
    order = np.argsort(X[:, -1])
    if np.diff(X[order, -1]).all():  # the last coordinate alone decides, and is far quicker to sort by
        return order
    return np.lexsort(X.T if labels is None else (labels, *X.T))


def repeats(rows: Array) -> Indices:
    """(n, D), with equal rows next to each other -> how many times each distinct row occurs."""
    return np.diff(np.flatnonzero((rows[1:] != rows[:-1]).any(axis=1)), prepend=-1, append=len(rows) - 1)


def differences(a: Array, b: Array) -> Array:
    """(n,), (m,) -> (n, m): every aᵢ − bⱼ. For a large table, a matrix product beats broadcasting."""
    if len(a) < 16:
        return a[:, None] - b
    left, right = np.empty((2, len(a))), np.empty((2, len(b)))
    left[0], left[1], right[0], right[1] = a, 1, 1, -b
    return left.T @ right


def apportion(total: int, weights: Array) -> list[int]:
    """Whole shares in proportion to the weights, which add up to exactly `total`."""
    return list(np.diff(np.round(np.cumsum([0, *weights]) / weights.sum() * total)).astype(int))


def random_stream(seed: int, purpose: str) -> np.random.Generator:
    """Random numbers unrelated to `default_rng(seed)`, with which the data themselves may well have been made."""
    return np.random.default_rng([seed, *purpose.encode()])


def blocks(count: int, width: int, least: int = 8) -> list[slice]:
    """Cut `count` rows into slices, so that a temporary of `width` numbers a row stays in the cache."""
    rows = max(least, 65_536 // max(width, 1))
    return [slice(start, start + rows) for start in range(0, count, rows)]
