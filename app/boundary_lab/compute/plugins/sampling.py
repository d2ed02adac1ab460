"""A field from few evaluations, because a first homework's `predict` is often a slow Python loop."""

from collections.abc import Callable

import numpy as np

from boundary_classifiers.arrays import Array, Mask
from boundary_classifiers.base import winners


def _doubled(values: Array) -> Array:
    """(K, r, c) -> (K, 2r − 1, 2c − 1), by linear interpolation."""
    K, rows, columns = values.shape
    finer = np.empty((K, 2 * rows - 1, 2 * columns - 1))
    finer[:, ::2, ::2] = values
    finer[:, ::2, 1::2] = (values[:, :, 1:] + values[:, :, :-1]) / 2
    finer[:, 1::2] = (finer[:, 2::2] + finer[:, :-2:2]) / 2
    return finer


def _grown(marked: Mask) -> Mask:
    """Each marked place and its eight neighbours."""
    padded = np.pad(marked, 1)
    across = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return np.asarray(across[:-2] | across[1:-1] | across[2:])


def refined_field(
    scores: Callable[[Array], Array], decide: Callable[[Array], Array], xs: Array, ys: Array, points: Array
) -> Array:
    """(K, len(ys), len(xs)) for evenly spaced axes.

    It starts from every fourth or eighth sample and halves the spacing. New samples are evaluated near a change of
    decision or one of `points` (n, 2), and interpolated elsewhere. So only a speck of a region that holds no point
    and falls between the first samples can be missed.
    """
    stride = 8 if max(len(xs), len(ys)) > 400 else 4 if min(len(xs), len(ys)) > 40 else 1
    start = np.array([xs[0], ys[0]])
    step = np.array([(axis[-1] - axis[0]) / max(len(axis) - 1, 1) or 1.0 for axis in (xs, ys)])
    columns, rows = (-(-(len(axis) - 1) // stride) + 1 for axis in (xs, ys))
    cells = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1).reshape(-1, 2)
    values = scores(start + stride * step * cells).reshape(-1, rows, columns)
    while (stride := stride // 2) > 0:
        values = _doubled(values)
        labels = winners(decide(values))
        doubtful = np.zeros(labels.shape, dtype=bool)
        doubtful[1:] = labels[1:] != labels[:-1]
        doubtful[:, 1:] |= labels[:, 1:] != labels[:, :-1]
        near = np.round((points - start) / (stride * step))
        doubtful[tuple(near[((near >= 0) & (near < labels.shape[::-1])).all(axis=1)].astype(int).T[::-1])] = True
        doubtful = _grown(_grown(doubtful))
        row, column = np.nonzero(doubtful)
        if len(row):
            values[:, row, column] = scores(start + stride * step * np.column_stack([column, row]))
    return values[:, : len(ys), : len(xs)]
