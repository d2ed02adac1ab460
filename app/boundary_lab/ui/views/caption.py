"""Short lines of text under a painted view."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from .. import theme


def paint_caption(painter: QPainter, lines: Sequence[str], box: QRectF) -> None:
    """Centred along the foot of the box. A long line gets smaller type first, and only then an ellipsis."""
    usual, metrics = QFont(painter.font()), QFontMetricsF(painter.font())
    for place, text in enumerate(reversed(lines), 1):
        font = theme.scaled(usual, min(1, max(0.75, 0.94 * box.width() / (metrics.horizontalAdvance(text) or 1))))
        painter.setFont(font)
        line = QRectF(box.left(), box.bottom() - place * metrics.height(), box.width(), metrics.height())
        shown = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, shown)
    painter.setFont(usual)
