"""An augmented Lagrangian method with Newton steps, for kernels without a short feature map.

Adding ‖β − centre‖²/2τ to the dual rounds off the corner of the hinge loss. The rounded problem is piecewise
quadratic in w = Σuᵢφᵢ and the offsets b, so Newton's method solves it in a few steps. The centre then moves to
the answer and τ grows, which sharpens the corner again. Each step solves a system only in the points that are
on the rounded part, and these dwindle to the free support vectors.
"""

from dataclasses import dataclass

import numpy as np

from .. import progress
from ..arrays import Array, Indices
from .dual import TOLERANCE, Dual
from .gap import Gap
from .gram import Gram
from .in_play import FEW, first_players, neighbourhoods, newcomers

MOST_ROUNDS = 100
MOST_STEPS = 40  # in one round


@dataclass
class _State:
    u: Array  # (n,)
    f: Array  # (n,) K·u
    centre: Array  # (n,)
    b: Array  # (G,)


def newton(dual: Dual, whole: Gram, guess: Array | None = None, everyone: bool = False) -> tuple[Array, Array, bool]:
    """Returns β (n,), its residual (n,), and whether they are optimal. A good `guess` at β saves most rounds.

    Most points end far from the margin with β at a bound, so each round works only on those near it, unless it
    is told to work on `everyone`. If it fails, β is still feasible. Raises `TouchingError`.
    """
    n, size = len(dual.signs), float(whole.kernel.diagonal(whole.points).max()) or 1.0
    places = neighbourhoods(whole.kernel, whole.points, dual.signs) if n > FEW and not everyone else None
    counts = dual.groups.sum(axis=1)
    u = (dual.sums / counts) @ dual.groups
    f = whole.times(u) if u.any() else np.zeros(n)
    state = _State(u, f, u.copy(), -(dual.groups @ f) / counts)
    tau = 2.5 * (min(np.sqrt(dual.upper / size), 30 / size) if dual.share is None else 3 / (np.ptp(f) + size))
    active = np.arange(n) if u.any() or places is None else first_players(dual.signs)
    if guess is not None and (dual.groups & dual.free(guess)).any(axis=1).all():
        state = _resumed(dual, whole, guess, tau := 100 * tau)
        if places is not None:
            active, _ = _in_play(dual, state, guess.nonzero()[0], 0.01 * dual.margin(state.b), places)

    gap = Gap(dual, whole, size)

    for _ in range(MOST_ROUNDS):
        if (problem := dual.on(active, state.u)) is not dual and not problem.feasible:
            problem, active = dual, np.arange(n)
        part = _State(state.u[active], state.f[active], state.centre[active], state.b)
        steps, exact = _minimise(problem, whole.on(active), part, tau)
        state.u[active], state.b = part.u, part.b
        state.f = part.f if len(active) == n else whole.times(state.u)
        # How far the rounding lets a point stray from the optimality conditions.
        rounding = float(np.abs(part.centre - state.centre[active]).max()) / tau
        tolerance = TOLERANCE * dual.margin(state.b)
        if exact and rounding < 2 * tolerance and dual.solved(state.u, dual.targets - state.f):
            return state.u, dual.targets - state.f, True
        if dual.seeks_a_gap:
            gap.check(state.u, state.f, float(np.ptp(state.b)) / 2, steps * len(active), steps == MOST_STEPS)
        if steps == MOST_STEPS:  # the corner was too sharp too soon
            tau /= 4
            continue
        state.centre[active], unsettled = part.centre, False
        if places is not None:
            active, unsettled = _in_play(dual, state, active, max(rounding, tolerance), places)
        if rounding > tolerance / 2 and not unsettled:  # gently, which takes fewer steps in all than leaps do
            tau = min(tau * (3 if steps <= 2 else 2), 1e11 / size)
    beta = dual.made_feasible(state.centre)
    return beta, dual.targets - whole.times(beta), False


def _resumed(dual: Dual, whole: Gram, guess: Array, tau: float) -> _State:
    """Start from the guess, with its free β changed so that their points are back on the margin."""
    rows, u = dual.free(guess).nonzero()[0], guess.copy()
    residual, excess = (dual.targets - whole.times(u))[rows], dual.groups @ u - dual.sums
    du, b = _response(whole.on(rows), np.arange(len(rows)), dual.groups[:, rows] * 1.0, tau, residual, excess)
    u[rows] += du
    return _State(u, whole.times(u), guess.copy(), b)


def _in_play(dual: Dual, state: _State, active: Indices, rounding: float, places: Indices) -> tuple[Indices, bool]:
    """The points for the next round, and whether the newcomers will change much."""
    shortfall = dual.signs * (dual.targets - state.f - state.b @ dual.groups)
    support = state.centre != 0
    pull = np.where(support, -shortfall, shortfall)  # away from its bound, for a point that is at one
    near = pull > -0.02 * rounding - 0.002 * dual.margin(state.b)
    kept = dual.free(state.centre) | (state.u != state.centre) | (support & near)
    kept[active] |= near[active]
    waiting = np.flatnonzero(~kept & (pull > rounding / 4))
    kept[new := newcomers(dual.signs * state.centre, waiting, pull, places)] = True
    unsettled = pull[new].max(initial=0) > 2 * rounding or 0.3 * kept.sum() < len(new) < len(waiting) / 2
    if unsettled:
        kept[active] = True  # or the same points could leave and return for ever
    return np.flatnonzero(kept), bool(unsettled)


def _minimise(dual: Dual, gram: Gram, state: _State, tau: float) -> tuple[int, bool]:
    """Take Newton steps on the rounded problem, then move its centre. Returns how many, and if u is feasible."""
    low, high, groups = dual.low, dual.high, dual.groups.astype(float)
    u, centre = state.u, state.centre
    unclipped = centre + tau * (dual.targets - state.f - state.b.dot(groups))
    beta = np.minimum(np.maximum(unclipped, low), high)
    for step in range(1, MOST_STEPS + 1):
        progress.report()
        free = beta == unclipped
        gap, excess = beta - u, groups.dot(beta) - dual.sums
        members = groups.take(rows := free.nonzero()[0], axis=1)
        stuck = [not count for count in members.sum(axis=1).tolist()]
        if sweeping := any(stuck) and np.abs(excess[stuck]).max() > 1e-9 * dual.upper:
            # With nothing free in a group there is no curvature to go by, so sweep its offset across the points.
            du, db = 0 * gap, np.sign(excess) * stuck * (np.abs(unclipped).max() + dual.upper) / tau
        else:
            # At the optimum u = β. Step there, allowing for how the free β will respond.
            du = gap.copy()
            response, db = _response(gram, rows, members, tau, -gram.times(gap)[rows], excess)
            du[rows] += response
        df, aim = gram.times(du), beta
        change = df + db.dot(groups)
        descent = float(gap.dot(df) + excess.dot(db))
        length, unclipped, beta = _search(descent, float(du.dot(df)), unclipped, beta, change, tau, low, high)
        u += length * du
        if arrived := length == 1 and not sweeping:
            np.copyto(u, aim, where=~free)  # which it equals, but for rounding
        state.f += length * df
        state.b = state.b + length * db
        if length == 1 or (length > 0.5 and step >= 3):
            moved = beta - centre
            if length == 1 and np.abs(moved).max() < tau * TOLERANCE * dual.margin(state.b) / 2:
                if step >= 10 or np.array_equal(free, beta == unclipped):  # this may be the last round, so finish it
                    break
            elif descent <= moved.dot(moved) / tau + 1e-300:  # near enough for now
                break
    state.centre = beta
    within_bounds = arrived and (u >= low).all() and (u <= high).all()
    return step, bool(within_bounds and np.abs(groups.dot(u) - dual.sums).max() <= 1e-9 * np.abs(u).sum())


def _response(
    gram: Gram, rows: Indices, members: Array, tau: float, wanted: Array, excess: Array
) -> tuple[Array, Array]:
    """The changes in the free u (m,) and offsets (G,) that add `wanted` to the outputs and cancel each `excess`.

    `members` (G, m) says which group each is in. The offset of a group with none stays put.
    """
    solved = gram.solve(rows, 1 / tau, np.concatenate([wanted[None], members]).T)
    sums = members.dot(solved)
    if len(members) == 1 and len(rows):
        db = (sums[:, 0] + excess) / sums[0, 1]
    else:
        db = np.linalg.solve(sums[:, 1:] + np.diag(~members.any(axis=1)), sums[:, 0] + excess)
    return solved[:, 0] - solved[:, 1:].dot(db), db


def _search(
    descent: float, curvature: float, unclipped: Array, beta: Array, change: Array, tau: float, low: Array, high: Array
) -> tuple[float, Array, Array]:
    """The length, at most 1, at which the ever-rising slope is nearly zero; and `unclipped` and β there."""
    near, near_slope, far, far_slope, length = 0.0, -descent, 1.0, 0.0, 1.0
    for attempt in range(26):
        moved = unclipped - (length * tau) * change
        clipped = np.minimum(np.maximum(moved, low), high)
        slope = length * curvature - descent - float((clipped - beta).dot(change))
        if descent <= 0 or attempt == 25 or (slope < 0.1 * descent and (length == 1 or slope > -0.1 * descent)):
            break
        # False position, halving the stale end's slope so that it cannot stall.
        if slope < 0:
            near, near_slope, far_slope = length, slope, far_slope / 2
        else:
            far, far_slope, near_slope = length, slope, near_slope / (1 if length == 1 else 2)
        length = near + (far - near) * min(max(near_slope / (near_slope - far_slope), 0.05), 0.95)
    return length, moved, clipped
