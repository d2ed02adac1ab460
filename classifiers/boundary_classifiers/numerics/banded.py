"""Gaussian elimination for a symmetric matrix whose entries vanish away from the diagonal."""

from collections.abc import Callable

import numpy as np

from .. import progress
from ..arrays import Array, Indices

PANEL = 48  # rows eliminated together, so that the work is in matrix products


def solve_banded(entries: Callable[[slice, slice], Array], ends: Indices, ridge: float, right: Array) -> Array:
    """(A + ridge·I)⁻¹·right, for `right` (n, k).

    `entries(rows, columns)` makes a block of A. Row i is zero from column ends[i] on, and `ends` never falls.
    """
    solution = right.copy()
    done: list[tuple[int, int, int, Array, Array]] = []
    for start in range(0, len(ends), PANEL):
        progress.report()
        stop = min(start + PANEL, len(ends))
        end = int(ends[stop - 1])
        panel = entries(slice(start, stop), slice(start, end))
        panel.flat[:: end - start + 1] += ridge
        for _, first, last, link, coupling in reversed(done):  # take out the earlier panels that reach this far
            if last <= start:
                break
            skip = start - first
            panel[: last - start, : last - start] -= link[:, skip : stop - first].T @ coupling[:, skip:]
        pivots, link = panel[:, : stop - start], panel[:, stop - start :]
        pivots = (pivots + pivots.T) / 2  # any asymmetry from rounding would grow from panel to panel
        both = np.concatenate([link, solution[start:stop]], axis=1)
        # For so many columns an inverse is quicker, and it is accurate enough while the ridge is not tiny.
        quicker = ridge > 1e-4 and end - stop > PANEL
        both = np.linalg.inv(pivots) @ both if quicker else np.linalg.solve(pivots, both)
        coupling, solution[start:stop] = both[:, : end - stop], both[:, end - stop :]
        solution[stop:end] -= link.T @ solution[start:stop]
        done.append((start, stop, end, link, coupling))
    for start, stop, end, _, coupling in reversed(done):
        solution[start:stop] -= coupling @ solution[stop:end]
    return solution
