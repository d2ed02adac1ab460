"""The states between two Documents, so that a change can be shown as a movement."""

from dataclasses import astuple, replace
from typing import Any

import numpy as np

from boundary_classifiers.parameters import Number

from . import edits
from .model import Document, Points, View


def _mixed(start: Any, end: Any, share: float) -> Any:
    return np.multiply(start, 1 - share) + np.multiply(end, share)


def _settings(start: Document, end: Document, share: float) -> dict[str, float]:
    settings = {}
    for name, parameter in end.parameters.items():
        ends = start.values[name], end.values[name]
        if isinstance(parameter, Number) and not (parameter.rare or set(ends) & set(parameter.named)):
            value = ends[0] * (ends[1] / ends[0]) ** share if parameter.log and min(ends) > 0 else _mixed(*ends, share)
            value = round(value) if parameter.integer else float(f"{value:.3g}")
            settings[name] = min(max(value, min(ends)), max(ends))
    return settings


def is_playback(start: Document, end: Document) -> bool:
    """Whether the way there is to play the rest of the timeline. Any other change then comes at its end."""
    return start.step is not None and end.step is None


def blend(start: Document, end: Document, share: float, steps: int = 0) -> Document:
    """Points, numeric settings, the view and a timeline of `steps` go this share of the way. The rest is `end`'s."""
    if share >= 1:
        return end
    if start.step is not None and is_playback(start, end):
        return replace(start, step=round(float(_mixed(min(start.step, steps), steps, share**2))))  # most happens early
    between = end
    if start.classifier == end.classifier:
        between = edits.change_settings(end, _settings(start, end, share))
    if np.array_equal(start.points.ids, end.points.ids) and start.points != end.points:
        between = replace(between, points=Points.of(_mixed(start.points.xy, end.points.xy, share), end.points.ids))
    if start.focus.angle is not None and end.focus.angle is not None:
        between = replace(
            between, focus=replace(end.focus, angle=float(_mixed(start.focus.angle, end.focus.angle, share)))
        )
    if start.view != end.view:
        between = replace(between, view=View(*_mixed(astuple(start.view), astuple(end.view), share).tolist()))
    return between
