"""Products and Gaussian elimination for a symmetric matrix A whose entries vanish away from the diagonal.

`entries(rows, columns)` makes a block of A. Row i is zero from column ends[i] on, and `ends` never falls.
"""

from collections.abc import Callable, Iterator

import numpy as np

from .. import progress
from ..arrays import Array, Indices

PANEL = 48  # rows eliminated together, so that the work is in matrix products


def _panels(entries: Callable[[slice, slice], Array], ends: Indices) -> Iterator[tuple[int, int, int, Array]]:
    """Each A[start:stop, start:end]. With their mirror images, these hold all that is not zero."""
    for start in range(0, len(ends), PANEL):
        progress.report()
        stop = min(start + PANEL, len(ends))
        end = int(ends[stop - 1])
        yield start, stop, end, entries(slice(start, stop), slice(start, end))


class Band:
    """For multiplying by A again and again."""

    def __init__(self, entries: Callable[[slice, slice], Array], ends: Indices) -> None:
        self._panels = list(_panels(entries, ends))
        for start, stop, _, panel in self._panels:
            panel[:, : stop - start] /= 2  # this square is its own mirror image

    def sums(self, weights: Array) -> Array:
        """(n,) -> (n,): A·weights."""
        sums = np.zeros(len(weights))
        for start, stop, end, panel in self._panels:
            sums[start:stop] += panel.dot(weights[start:end])
            sums[start:end] += weights[start:stop].dot(panel)
        return sums


def solve_banded(entries: Callable[[slice, slice], Array], ends: Indices, ridge: float, right: Array) -> Array:
    """(A + ridge·I)⁻¹·right, for `right` (n, k)."""
    solution = right.copy()
    done: list[tuple[int, int, int, Array, Array]] = []
    for start, stop, end, panel in _panels(entries, ends):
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
