"""Mehrotra's interior-point method, for a kernel matrix of the form GᵀG.

It usually needs a few dozen Newton steps whatever C is, and each solves a system only as large as G's rank.
On small problems the time goes on calling NumPy, so several are solved side by side, along an axis B.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .. import progress
from ..arrays import Array, blocks
from .dual import Dual

MOST_STEPS = 400


def interior_point(duals: Sequence[Dual], features: Sequence[Array]) -> Iterator[tuple[Array, Array, bool]]:
    """For each problem of one kind, with its features G (r, n): β (n,), w (r,), and whether they are optimal.

    The unknowns are v = (w, one multiplier a group); x = (α, upper − α), the distances to the two bounds; and
    z, those bounds' multipliers. The solution has x·z = 0, and each step shrinks every product together.
    """
    r, n = len(features[0]), max(len(dual.signs) for dual in duals)
    all_H, targets, sums, x = (
        np.array(parts) for parts in zip(*map(_padded, duals, features, [n] * len(duals)), strict=True)
    )
    H, x = all_H, x.transpose(1, 0, 2).copy()  # (B, r + G, n) and (2, B, n)
    z, v = x.mean(axis=(0, 2))[:, None] / x, np.zeros(sums.shape)
    is_weight, both = (np.arange(len(v[0])) < r) * 1.0, np.array([1.0, -1.0])[:, None, None]
    # Times these, then plus those, the diagonal keeps the system invertible when rounding swamps the identity.
    stiffer, identity = 1 + 1e-15 * np.eye(len(is_weight)), np.diag(is_weight)
    going = list(range(len(duals)))
    best = [(np.inf, x[:, b], z[:, b], v[b]) for b in going]

    for step in range(MOST_STEPS):
        gap = np.vecdot(x, z).sum(axis=0)
        shortfall = targets - (v[:, None] @ H)[:, 0]
        errors = np.maximum(gap / x[0].sum(axis=1), np.abs(shortfall + z[0] - z[1]).max(axis=1))
        unfinished = []
        for b, (problem, error) in enumerate(zip(going, errors.tolist(), strict=True)):
            if (error := error / _margin(duals[problem], v[b])) < best[problem][0]:
                best[problem] = (error, x[:, b], z[:, b], v[b])
            if not (error < 1e-10 or error > best[problem][0] < 1e-5):  # not done, nor has rounding taken over
                unfinished.append(b)
        if not unfinished:
            break
        if len(unfinished) < len(going):
            going, x, z = [going[b] for b in unfinished], x[:, unfinished], z[:, unfinished]
            H, targets, sums, v, gap, shortfall = (a[unfinished] for a in (H, targets, sums, v, gap, shortfall))
        progress.report(min(step / 30, 0.95))
        ratios = z / x
        theta = 1 / (ratios[0] + ratios[1])
        system = (_weighted_gram(H, theta) + identity) * stiffer
        infeasibility = (v * is_weight + sums)[:, :, None] - H @ x[0, :, :, None]

        reach = 0.995 if step < 100 else 0.7  # of the way to a bound; long steps can, rarely, go round in a cycle

        # First aim straight at x·z = 0. How far that gets says how much to hold back in the real step.
        wanted, aim = shortfall, -z
        for predicting in (True, False):
            dv = _solved(system, H @ (theta * wanted)[:, :, None] - infeasibility)
            dx = both * (theta * (wanted - (dv.mT @ H)[:, 0]))
            dz = aim - ratios * dx
            length = -reach / np.minimum(dx / x, dz / z).min(axis=(0, 2), initial=-reach)[:, None]
            dx *= length
            if predicting:
                reached = np.vecdot(x + dx, z + length * dz).sum(axis=0)
                aim = ((reached * reached / (2 * n * gap))[:, None] - dx * dz) / x
                wanted, aim = shortfall + aim[0] - aim[1], aim - z
        x, z, v = x + dx, z + length * dz, v + length * dv[:, :, 0]

    for dual, H, (error, x, z, v) in zip(duals, all_H, best, strict=True):
        real = slice(len(dual.signs))
        yield _rounded(dual, H[:, real], x[:, real], z[:, real], v), v[:r], error < 1e-4


def _solved(systems: Array, right: Array) -> Array:
    try:
        return np.linalg.solve(systems, right)
    except np.linalg.LinAlgError:  # at the very end, when a few points in one place outweigh all else by 1e15
        return np.asarray(np.linalg.pinv(systems, hermitian=True) @ right)


def _padded(dual: Dual, G: Array, n: int) -> tuple[Array, Array, Array, Array]:
    """The problem as H = y·(features, groups) (r + G, n), targets (n,) and sums (r + G,), and a first x (2, n).

    It is made up to n points with ones that have no features and are beyond the margin, so change nothing.
    """
    y, real = dual.signs, slice(len(dual.signs))
    H, targets = np.zeros((len(G) + len(dual.sums), n)), np.full(n, -1.0)
    H[: len(G), real], H[len(G) :, real], targets[real] = G * y, dual.groups * y, dual.targets * y
    # Start feasible, with the classes' α in balance.
    positive = np.count_nonzero(y > 0)
    total = dual.upper / 2 * min(positive, len(y) - positive) if dual.share is None else dual.share
    alpha = np.full(n, total / len(y))
    alpha[real] = np.where(y > 0, total / positive, total / (len(y) - positive))
    return H, targets, np.concatenate([np.zeros(len(G)), dual.sums]), np.array([alpha, dual.upper - alpha])


def _margin(dual: Dual, v: Array) -> float:
    return 1.0 if dual.share is None else max((v[-1] - v[-2]) / 2, 1e-9)


def _rounded(dual: Dual, H: Array, x: Array, z: Array, v: Array) -> Array:
    """β. The iterates never touch a bound: one is active where its multiplier outweighs the distance to it."""
    active = x * (_margin(dual, v) * x.shape[1] / x[0].sum()) < z
    alpha, free = np.where(active[0], 0.0, np.where(active[1], dual.upper, x[0])), ~(active[0] | active[1])
    # The free multipliers make up for what was rounded away, so that Σαyφ is still w.
    lost = np.concatenate([v[: -len(dual.sums)], dual.sums]) - H @ alpha
    if free.any() and np.abs(lost @ H).max() > 1e-6 * _margin(dual, v):
        alpha[free] = np.clip(alpha[free] + np.linalg.lstsq(H[:, free], lost)[0], 0, dual.upper)
    return dual.signs * alpha


def _weighted_gram(H: Array, theta: Array) -> Array:
    """H·diag(θ)·Hᵀ for each problem."""
    total, roots = np.zeros((len(H), H.shape[1], H.shape[1])), np.sqrt(theta)[:, None]
    for some in blocks(H.shape[2], min(H.shape[1], 64)):
        progress.report()
        scaled = H[:, :, some] * roots[:, :, some]
        total += scaled @ scaled.mT
    return total
