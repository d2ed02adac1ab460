"""The legend: one entry for each class and for each kind of mark on the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from ...compute.roles import ROLES
from ...compute.scene import Areas, Arrow, Glow, Lines, Markers, Primitive, Raster, Text
from ...document import UNLABELLED, Document
from .. import theme
from ..styles import STYLES
from .painting import paint_arrow, role_symbol, use_style
from .symbols import Symbol, class_symbol, make_pen, stamp

SAMPLE, GAP, PADDING = 22, 12, 6


@dataclass(frozen=True)
class Entry:
    text: str
    symbol: Symbol | None = None
    role: str = ""
    kind: type = Lines


@theme.cached
def _sample(role: str) -> Symbol:
    symbol = role_symbol(role, None, 10)
    return replace(symbol, size=min(symbol.size, 13))


def legend_entries(document: Document, primitives: Sequence[Primitive]) -> tuple[Entry, ...]:
    entries = [Entry(item.name, class_symbol(item.id, 10)) for item in document.classes]
    if len(document.points) and document.points.ids.min() == UNLABELLED:
        entries.append(Entry("No class", class_symbol(UNLABELLED, 10)))
    if len(document.test_points) or document.hold_out:
        entries.append(Entry("Test point", Symbol("circle", 9, theme.colours.paper, theme.colours.muted, 1.6)))
    kinds = {p.role: Areas if isinstance(p, Glow) else type(p) for p in primitives if not isinstance(p, Raster | Text)}
    for role in sorted(kinds, key=lambda role: role != "boundary"):
        if ROLES[role].title:
            symbol = _sample(role) if kinds[role] is Markers and not STYLES[role].resizes else None
            share = max((p.one_in for p in primitives if isinstance(p, Lines) and p.role == role), default=1)
            entries.append(Entry(ROLES[role].title + f" (1 in {share})" * (share > 1), symbol, role, kinds[role]))
    return tuple(entries)


def lay_out(entries: tuple[Entry, ...], metrics: QFontMetricsF, width: float) -> list[tuple[Entry, str, QRectF]]:
    """Flow the entries into rows no wider than `width`."""
    placed, x, y = [], 0.0, 0.0
    for entry in entries:
        text = metrics.elidedText(
            entry.text, Qt.TextElideMode.ElideMiddle, (15 if entry.role or len(entries) < 14 else 5) * metrics.height()
        )
        wide = (SAMPLE if entry.symbol is None else SAMPLE - 4) + 3 + metrics.horizontalAdvance(text)
        if x and x + wide > width - 2 * PADDING:
            x, y = 0.0, y + metrics.height() + 3
        placed.append((entry, text, QRectF(PADDING + x, PADDING / 2 + y, wide, metrics.height() + 3)))
        x += wide + GAP
    return placed


def extent(placed: list[tuple[Entry, str, QRectF]]) -> QRectF:
    return QRectF(0, 0, max(box.right() for *_, box in placed) + PADDING, placed[-1][2].bottom() + PADDING / 2)


def paint_legend(painter: QPainter, placed: list[tuple[Entry, str, QRectF]]) -> None:
    painter.setPen(make_pen(theme.colours.rule, 1))
    painter.setBrush(theme.faded(theme.colours.paper, 0.9))
    painter.drawRoundedRect(extent(placed).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    for entry, text, box in placed:
        left, y = box.left(), box.center().y()
        if entry.symbol is not None:
            stamp(painter, entry.symbol, np.array([[left + 9, y]]))
        elif entry.kind is Markers:  # they resize the points
            for x, size in ((2, 4), (13, 12)):
                dot = Symbol("circle", size, theme.colours.muted, theme.colours.muted, 0)
                stamp(painter, dot, np.array([[left + x, y]]))
        elif entry.kind is Arrow:
            paint_arrow(painter, entry.role, np.array([left, y]), np.array([left + SAMPLE - 2, y]))
        else:
            use_style(painter, entry.role, None, filled=entry.kind is Areas)
            if entry.kind is Areas:
                painter.drawRect(QRectF(left + 1, y - 5, SAMPLE - 4, 10))
            else:
                painter.drawLine(QLineF(left, y, left + SAMPLE - 2, y))
        painter.setPen(QColor(theme.colours.ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
