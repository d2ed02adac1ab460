"""How the selected points, and the means of selecting and turning them, are shown."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QBrush, QColor, QPainter

from .. import theme
from .painting import bounds
from .symbols import MOST_SHAPES, Symbol, dots, make_pen, stamp, within
from .tools import Hand


def paint_selection(painter: QPainter, hand: Hand, point_size: float, can_turn: bool) -> None:
    viewport, accent = hand.viewport(), theme.colours.accent
    selected = hand.pixels(hand.session.selection)
    selected = selected[within(selected, viewport)]
    if len(selected) > MOST_SHAPES:
        dots(painter, bounds(viewport), selected, np.full(len(selected), QColor(accent).rgba(), np.uint32), 1)
    else:
        stamp(painter, Symbol("square", point_size + 7, None, accent, 1.3), selected)
    painter.setPen(make_pen(accent, 1, (4, 3)))
    painter.setBrush(QBrush())
    box, handle = hand.selection_box(), hand.handle()
    if hand.band is not None:
        painter.setBrush(theme.faded(accent, 0.1))
        painter.drawRect(hand.band)
    elif box is not None and handle is not None and can_turn:
        painter.drawRect(box)
        painter.drawLine(QPointF(handle[0], box.top()), QPointF(*handle))
        stamp(painter, Symbol("circle", 20, theme.colours.paper, accent, 1.2), handle[None])
        theme.icon("rotate").paint(painter, round(handle[0]) - 8, round(handle[1]) - 8, 16, 16)
