"""Growing trees a level at a time, several side by side."""

from dataclasses import dataclass, fields

import numpy as np

from .. import progress
from ..arrays import Array, Indices, Mask
from .nodes import Nodes
from .splitting import Ranking, Splits, Splitter


@dataclass(frozen=True)
class Rules:
    criterion: str
    max_depth: float
    leaf_size: int
    axes_tried: int | None = None  # how many to draw at random for each split; None is all


def grow(
    ranking: Ranking, weights: Array | None, rules: Rules, random: np.random.Generator | None = None
) -> tuple[Nodes, Array]:
    """One tree for each row of weights (T, n), which ignores points of weight 0; or one tree with equal weights.

    Returns the nodes, level by level from the T roots, and the weight of each class in each (K, nodes).
    """
    (n, D), K = ranking.Z.shape, ranking.classes
    members: Indices
    nodes: Indices
    if weights is None:
        members, nodes, sorted_weights = np.arange(n), np.zeros(n, dtype=np.intp), None
        counts = np.bincount(ranking.labels)[:, None].astype(float)
    else:
        nodes, points = (weights > 0).nonzero()
        members, sorted_weights = nodes * (D * n) + points, weights.take(ranking.order, axis=1).ravel()
        in_root = ranking.labels[points] * len(weights) + nodes
        counts = np.bincount(in_root, weights[nodes, points], K * len(weights)).reshape(K, -1)
    splitter = Splitter(ranking, sorted_weights, rules.criterion, rules.leaf_size)
    sizes: Indices = np.bincount(nodes)
    first, everyone, all_counts = 0, len(members), [counts]
    made: list[tuple[Indices, Indices, Array]] = [(nodes[:0], nodes[:0], np.empty(0))]  # node, axis and threshold

    # `counts` and `sizes` describe the newest level, whose nodes are numbered from `first`.
    while len(all_counts) <= rules.max_depth:
        progress.report(1 - len(members) / everyone)
        is_open = counts.max(axis=0) < counts.sum(axis=0)
        if rules.leaf_size > 1:
            is_open &= sizes >= 2 * rules.leaf_size
        (opened,) = is_open.nonzero()
        if not len(opened):
            break
        if len(opened) < len(sizes):
            members, nodes = _within(is_open, members, nodes)
        splits = _split(splitter, members, nodes, sizes[opened], rules.axes_tried, random)
        if not (found := splits.threshold < np.inf).all():
            members, nodes = _within(found, members, nodes)
            opened, splits = opened[found], _some(splits, found)
        made.append((first + opened, splits.axis, splits.threshold))
        first += len(sizes)
        counts, sizes = splits.counts.reshape(K, -1), splits.sizes.ravel()
        all_counts.append(counts)
        if len(all_counts) <= rules.max_depth:
            along = ranking.position.take(members + (splits.axis * n).take(nodes))
            nodes = 2 * nodes + (along > splits.last_left.take(nodes))

    tree = Nodes.from_splits(all_counts[0].shape[1], *map(np.concatenate, zip(*made, strict=True)))
    return tree, np.concatenate(all_counts, axis=1)


def _within(wanted: Mask, members: Indices, nodes: Indices) -> tuple[Indices, Indices]:
    """The members of the wanted nodes, with those nodes numbered afresh."""
    (kept,) = wanted.take(nodes).nonzero()
    return members.take(kept), (wanted.cumsum() - 1).take(nodes.take(kept))


def _some(splits: Splits, wanted: Mask) -> Splits:
    return Splits(
        splits.axis[wanted],
        splits.threshold[wanted],
        splits.last_left[wanted],
        splits.counts[:, wanted],
        splits.sizes[wanted],
    )


def _split(
    splitter: Splitter,
    members: Indices,
    nodes: Indices,
    sizes: Indices,
    tried: int | None,
    random: np.random.Generator | None,
) -> Splits:
    """The best split of each node along `tried` random axes; if none of those can split it, along any axis."""
    D = splitter.ranking.Z.shape[1]
    every_axis = np.arange(D)[None].repeat(len(sizes), axis=0)
    if random is None:
        return splitter.best(members, nodes, sizes, every_axis)
    # Ties are common in small nodes. A shuffle keeps them from favouring the first axes.
    every_axis = random.permuted(every_axis, axis=1)
    splits = splitter.best(members, nodes, sizes, every_axis[:, :tried])
    if tried is not None and tried < D and (stuck := splits.threshold == np.inf).any():
        retried = splitter.best(*_within(stuck, members, nodes), sizes[stuck], every_axis[stuck])
        for field in fields(Splits):
            which = (slice(None), stuck) if field.name == "counts" else stuck
            getattr(splits, field.name)[which] = getattr(retried, field.name)
    return splits
