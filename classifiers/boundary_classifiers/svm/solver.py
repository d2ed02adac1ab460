"""The quickest route to a two-class SVM's optimum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from .. import progress
from ..arrays import Array, Indices
from .dual import Dual
from .gap import TouchingError
from .gram import SMALL, Gram, TooLargeError
from .in_play import FEW
from .interior_point import interior_point
from .kernels import Kernel
from .newton import newton
from .smo import smo

WORKING_SET = 512


class Solution(NamedTuple):
    beta: Array  # (n,)
    residual: Array  # (n,)
    w: Array | None  # on the kernel's features, where they are explicit
    converged: bool
    touching: bool = False  # the gap that was sought does not exist, so w is zero


def solve_with_features(duals: Sequence[Dual], features: Sequence[Array]) -> Iterator[Solution]:
    """For each problem's K = GᵀG."""
    # The ν problem does not depend on the features' size, so give it the size that the solver starts best from.
    units = [1.0 if duals[0].share is None else float(np.abs(G).max(initial=0)) or 1.0 for G in features]
    found = interior_point(duals, [G / unit for G, unit in zip(features, units, strict=True)])
    for dual, G, unit, (beta, w, converged) in zip(duals, features, units, found, strict=True):
        yield Solution(beta, dual.targets - unit * w @ G, unit * w, converged)


def solve_with_kernel(dual: Dual, kernel: Kernel, Z: Array, guess: Array | None = None) -> Solution:
    """By Newton's method, unless its systems would be too large. SMO needs little memory whatever the size."""
    if len(Z) > SMALL and Z.shape[1] == 2:
        # Turning the plane changes no kernel. With the points in order along their long axis, K's band is narrowest.
        Z = Z @ np.linalg.eigh(np.cov(Z.T))[1]
    order = np.argsort(Z[:, -1], kind="stable")
    dual, guess = replace(dual, signs=dual.signs[order]), None if guess is None else guess[order]
    # SMO takes over from systems that cost more than this. It is a good match only while C is small.
    gram = Gram(kernel, Z[order], most_work=4e9 * min(max(dual.upper * kernel.diagonal(Z).max(), 1), 8))
    back = np.argsort(order)
    try:
        beta, residual, converged = newton(dual, gram, guess)
        if not converged and guess is not None:
            beta, residual, converged = newton(dual, gram)
        if not converged and len(Z) > FEW:  # the choice of points in play can go round in circles
            beta, residual, converged = newton(dual, gram, everyone=True)
        if not converged:  # with many optima, Newton's method can hover near them without settling on one
            beta, residual, converged = _by_working_sets(dual, gram, beta, rounds=10)
    except TooLargeError:
        beta, residual, converged = _by_working_sets(dual, gram, dual.start(), rounds=500 + len(Z) // 5)
    except TouchingError as proof:
        return Solution(proof.beta[back], dual.targets[back], None, converged=False, touching=True)
    return Solution(beta[back], residual[back], None, converged)


def _by_working_sets(dual: Dual, gram: Gram, beta: Array, rounds: int) -> tuple[Array, Array, bool]:
    """Run SMO on the few hundred worst offenders at a time, whose kernel matrix is small enough to hold."""
    residual = dual.targets - gram.times(beta)
    chosen, random = np.arange(0), np.random.default_rng(0)
    for _ in range(rounds):
        if dual.solved(beta, residual):
            break
        progress.report()
        # Keeping the free points of the last set stops two sets from undoing each other's work in turn.
        staying = random.permutation(chosen[dual.free(beta)[chosen]])[:WORKING_SET]
        chosen = np.union1d(staying, _working_set(dual, beta, residual))
        points = np.asfortranarray(gram.points[chosen])
        K = gram.kernel(points, points)
        part, moved = dual.on(chosen, beta), beta[chosen]
        steps = smo(part, K.__getitem__, K.diagonal().copy(), moved, residual[chosen], dual.tolerance(beta, residual))
        for _ in islice(steps, 2 * WORKING_SET):
            pass
        change = np.zeros(len(beta))
        change[chosen], beta[chosen] = moved - beta[chosen], moved
        residual -= gram.times(change)
    return beta, residual, dual.solved(beta, residual)


def _working_set(dual: Dual, beta: Array, residual: Array) -> Indices:
    if len(beta) <= WORKING_SET:
        return np.arange(len(beta))
    each = WORKING_SET // (2 * len(dual.groups))
    chosen = []
    for group in dual.groups:
        for movable, sign in ((beta < dual.high, -1), (beta > dual.low, 1)):
            chosen.append(np.argpartition(np.where(group & movable, sign * residual, np.inf), each)[:each])
    return np.unique(chosen)
