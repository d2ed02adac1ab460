"""Growing trees a level at a time, several side by side."""

from dataclasses import dataclass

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
    first, everyone, all_counts = 0, len(members), [counts]
    made: list[tuple[Indices, ...]] = [(nodes[:0],) * 4]  # the nodes that are split, and how

    # `counts` describes the newest level, whose nodes are numbered from `first`.
    while len(all_counts) <= rules.max_depth:
        progress.report(1 - len(members) / everyone)
        sizes, is_open = np.bincount(nodes), counts.max(axis=0) < counts.sum(axis=0)
        if rules.leaf_size > 1:
            is_open &= sizes >= 2 * rules.leaf_size
        (opened,) = is_open.nonzero()
        if not len(opened):
            break
        if len(opened) < len(sizes):
            members, nodes = _within(is_open, members, nodes)
        if random is None:
            splits = splitter.best(members, nodes, sizes[opened])
        else:
            splits = _split_at_random(splitter, members, nodes, sizes[opened], rules.axes_tried or D, random)
        if np.count_nonzero(found := splits.found) < len(opened):
            members, nodes = _within(found, members, nodes)
            opened, splits = opened[found], Splits._make(part[..., found] for part in splits)
        made.append((first + opened, splits.axis, splits.last_left, splits.first_right))
        first += len(sizes)
        all_counts.append(counts := splits.counts.transpose(0, 2, 1).reshape(K, -1))
        if len(all_counts) <= rules.max_depth:
            along = ranking.position.take(members + (splits.axis * n).take(nodes))
            nodes = 2 * nodes + (along > splits.last_left.take(nodes))

    parents, axes, last_left, first_right = map(np.concatenate, zip(*made, strict=True))
    tree = Nodes.from_splits(all_counts[0].shape[1], parents, axes, ranking.thresholds(last_left, first_right))
    return tree, np.concatenate(all_counts, axis=1)


def _within(wanted: Mask, members: Indices, nodes: Indices) -> tuple[Indices, Indices]:
    """The members of the wanted nodes, with those nodes numbered afresh."""
    (kept,) = wanted.take(nodes).nonzero()
    return members.take(kept), (wanted.cumsum() - 1).take(nodes.take(kept))


def _split_at_random(
    splitter: Splitter, members: Indices, nodes: Indices, sizes: Indices, tried: int, random: np.random.Generator
) -> Splits:
    """The best split of each node along `tried` random axes; if none of those can split it, along the others."""
    D = splitter.ranking.Z.shape[1]
    # Ties are common in small nodes, so the order is shuffled even if every axis is tried.
    axes = random.permuted(np.arange(D)[None].repeat(len(sizes), axis=0), axis=1)
    splits = splitter.best(members, nodes, sizes, axes[:, :tried])
    if tried < D and (stuck := ~splits.found).any():
        retried = splitter.best(*_within(stuck, members, nodes), sizes[stuck], axes[stuck, tried:])
        for part, replacement in zip(splits, retried, strict=True):
            part[..., stuck] = replacement
    return splits
