"""Exact answers to "can a hyperplane separate these classes?", by finite algorithms and not by waiting.

Each question asks for the point of a cone nearest to a target, which is non-negative least squares.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .. import progress
from ..arrays import Array, Indices
from .kernel_sums import squared_distances

Key = tuple[int, int]
# Given a residual, returns the cone's generator that points most nearly along it, and a name for it.
Oracle = Callable[[Array], tuple[Key, Array]]


def nearest_in_cone(target: Array, oracle: Oracle) -> tuple[Array, dict[Key, float]]:
    """Lawson and Hanson's method. Returns the residual, exactly 0 inside the cone, and the weights used."""
    keys: list[Key] = []
    columns, weights = np.empty((len(target), 0)), np.empty(0)
    residual = target
    for _ in range(50 + 30 * len(target)):
        progress.report()
        size = np.linalg.norm(residual)
        if size < 1e-11:
            return np.zeros_like(target), dict(zip(keys, weights, strict=True))
        key, column = oracle(residual)
        if key in keys or column @ residual <= 1e-13 * size * np.linalg.norm(column):
            break
        keys, columns, weights = [*keys, key], np.column_stack([columns, column]), np.append(weights, 0.0)
        while keys:
            Q, R = np.linalg.qr(columns)
            wanted = np.linalg.solve(R, Q.T @ target)
            if wanted.min() > 0:
                weights = wanted
                residual = target - Q @ (Q.T @ target)
                residual -= Q @ (Q.T @ residual)  # twice, so that a tiny residual still points the right way
                break
            # Go towards the unconstrained answer until a weight reaches zero, and drop that generator.
            falls = np.maximum(weights - wanted, 1e-300)
            reach = np.divide(weights, falls, out=np.full(len(keys), np.inf), where=wanted <= 0)
            gone = int(reach.argmin())
            weights = np.delete(weights + reach[gone] * (wanted - weights), gone)
            columns = np.delete(columns, gone, axis=1)
            del keys[gone]
    return residual, dict(zip(keys, weights, strict=True))


def _whitened(features: Array) -> Array:
    """(P, n) -> (r, n) spanning the same functions, well conditioned. Row 0 must be the constant."""
    rest = features[1:] - features[1:, :1]
    rest -= rest.mean(axis=1, keepdims=True)
    rest /= np.maximum(np.abs(rest).max(axis=1, keepdims=True), 1e-300)
    basis, strengths, _ = np.linalg.svd(rest.T, full_matrices=False)
    return np.vstack([features[:1], basis.T[strengths > 1e-13 * strengths[0]] * np.sqrt(features.shape[1])])


def _sample(features: Array, labels: Indices) -> tuple[Array, Indices] | None:
    """A few hundred of many points, if they span the same features and classes. They often settle it."""
    every = len(labels) // (20 * len(features) * (int(labels.max()) + 1)) | 1
    some, their_labels = features[:, ::every], labels[::every]
    if every > 4 and len(np.unique(their_labels)) > labels.max() and len(_whitened(some)) == len(features):
        return some, their_labels
    return None


def _nearest_pairs(features: Array, labels: Indices) -> Iterator[tuple[Array, Indices]]:
    """Two classes at a time, if the whole problem is large: its work grows as the fourth power of K·P.

    Each class is paired with the one whose mean is nearest, and the closest pairs come first.
    """
    K = int(labels.max()) + 1
    if K > 2 and K * len(features) > 20:
        means = np.column_stack([np.bincount(labels, row) / np.bincount(labels) for row in features[1:3]])
        apart = squared_distances(means, means) + np.diag(np.full(K, np.inf))
        for a, b in dict.fromkeys(tuple(sorted((k, apart[k].argmin()))) for k in apart.min(axis=1).argsort()):
            members = (labels == a) | (labels == b)
            yield features[:, members], (labels[members] == b).astype(np.intp)


def _worst_constraint(features: Array, labels: Indices, W: Array) -> tuple[Key, Array]:
    """The (point, rival) whose true class leads by least under W (K, P), and a with a·W that lead."""
    scores = W @ features
    points = np.arange(len(labels))
    leads = scores[labels, points] - scores
    leads[labels, points] = np.inf
    rival, point = divmod(int(leads.argmin()), len(labels))
    constraint = np.zeros_like(W)
    constraint[labels[point]], constraint[rival] = features[:, point], -features[:, point]
    return (point, rival), constraint.ravel()


def separable(features: Array, labels: Indices) -> bool:
    """Whether linear scores on `features` (P, n) can put every point's class strictly ahead.

    By Gordan's theorem they can unless some convex combination of the constraints is zero.
    """
    if not all(separable(*pair) for pair in _nearest_pairs(features, labels)):
        return False
    if (sample := _sample(features, labels)) and not separable(*sample):
        return False
    features = _whitened(features)
    shape = (int(labels.max()) + 1, len(features))

    def oracle(residual: Array) -> tuple[Key, Array]:
        key, constraint = _worst_constraint(features, labels, -residual[:-1].reshape(shape))
        return key, np.append(constraint, 1.0)

    return bool(nearest_in_cone(np.append(np.zeros(shape), 1.0), oracle)[0].any())


def cancel_out(constraints: Array) -> bool:
    """Whether least squares finds a positive mix of these (m, d) that is zero. If so, no w has every a·w > 0.

    What is left of a vector of ones after projecting on the columns is such a mix, if it is positive.
    """
    gram = constraints.T @ constraints
    sizes = np.sqrt(gram.diagonal()) + 1e-150
    strengths, axes = np.linalg.eigh(gram / sizes / sizes[:, None])
    if not strengths[0] > 1e-6:  # rounding could hide a thin gap
        return False
    axes /= sizes[:, None]
    return bool((constraints @ (axes @ (constraints.sum(axis=0) @ axes / strengths))).max() < 0.99)


def overlapping(features: Array, labels: Indices) -> bool:
    """Whether every change of linear scores that helps one point harms another.

    This is when unpenalised logistic regression has a finite optimum. By Stiemke's theorem it holds if a
    strictly positive combination of the constraints is zero, that is, if minus their sum is in their cone.
    """
    if (sample := _sample(features, labels)) and overlapping(*sample):
        return True
    features = _whitened(features)
    K = int(labels.max()) + 1
    total = (K * np.equal(np.arange(K)[:, None], labels) - 1) @ features.T / len(labels)
    residual, _ = nearest_in_cone(
        -total.ravel(), lambda residual: _worst_constraint(features, labels, -residual.reshape(total.shape))
    )
    return not residual.any()


def hard_margin(features: Array, signs: Array) -> tuple[Array, Array] | None:
    """The widest margin's w (P,) and multipliers α (n,) on features (n, P), or None if there is none.

    It is the shortest w with w·(p − q) ≥ 2 for every positive point p and negative point q.
    """
    unit = np.ptp(features, axis=0).max()
    if unit == 0:
        return None
    points = (features - features[0]) / unit
    positive, negative = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)

    def oracle(residual: Array) -> tuple[Key, Array]:
        heights = points @ -residual[:-1]
        p, q = int(positive[heights[positive].argmin()]), int(negative[heights[negative].argmax()])
        return (p, q), np.append(points[p] - points[q], 1.0)

    residual, pairs = nearest_in_cone(np.append(np.zeros(points.shape[1]), 1.0), oracle)
    if residual[-1] <= 0:
        return None
    alpha = np.zeros(len(points))
    for pair, weight in pairs.items():
        alpha[list(pair)] += 2 * weight / residual[-1] / unit**2
    return -2 * residual[:-1] / residual[-1] / unit, alpha
