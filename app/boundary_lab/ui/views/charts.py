"""Small, quiet pyqtgraph charts."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from .. import theme
from ..canvas.symbols import class_symbol, outline


def chart(bottom: str = "", left_width: int = 38) -> pg.PlotWidget:
    plot = pg.PlotWidget(background=theme.colours.paper, enableMenu=False)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    plot.setMinimumSize(100, 70)
    plot.getPlotItem().layout.setContentsMargins(0, 8, 16, 0)
    font = theme.scaled(QApplication.font(), 0.85)
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        axis.setPen(theme.colours.rule)
        axis.setTextPen(theme.colours.muted)
        axis.enableAutoSIPrefix(False)
        axis.setStyle(tickFont=font, maxTickLevel=0, hideOverlappingLabels=side == "left")
        axis.setTickDensity(1.3)
    plot.getAxis("left").setWidth(left_width * theme.scale)
    if bottom:
        plot.setLabel("bottom", bottom)
    return plot


def line(colour: str, width: float = 2, dashed: bool = False) -> dict[str, object]:
    """The keywords for one curve."""
    return {"pen": pg.mkPen(colour, width=width, dash=[3, 2] if dashed else None), "antialias": True}


def class_mark(class_id: int, x: float, y: float) -> pg.ScatterPlotItem:
    """The class's shape, to tell its curve from the others without colour."""
    symbol = class_symbol(class_id, 1)
    shape = outline(symbol.shape, 1)
    return pg.ScatterPlotItem([x], [y], symbol=shape, size=9 * theme.scale, brush=symbol.fill, pen=symbol.edge)
