"""Moving about the window with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget


def reading_order(parent: QWidget) -> list[QWidget]:
    """Every widget inside that Tab can reach: panel by panel, row by row, and from the left."""
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    rows: list[list[QWidget]] = []
    for child in sorted((child for child in children if child.isVisible() and not child.isWindow()), key=QWidget.y):
        if rows and child.y() < rows[-1][0].geometry().center().y():
            rows[-1].append(child)
        else:
            rows.append([child])
    ordered = (child for row in rows for child in sorted(row, key=QWidget.x))
    return [widget for child in ordered for widget in [child] * takes_tab(child) + reading_order(child)]


def takes_tab(widget: QWidget) -> bool:
    if isinstance(widget, QScrollArea) and not widget.verticalScrollBar().isVisible():
        return False
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.isEnabled() and widget.focusProxy() is None


def move_focus(root: QWidget, forwards: bool) -> QWidget | None:
    """Qt's own order is that of creation, and most controls here are made when first needed."""
    order, current = reading_order(root), root.focusWidget()
    if not order:
        return None
    here = order.index(current) if current in order else -1 if forwards else 0
    target = order[(here + (1 if forwards else -1)) % len(order)]
    target.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    return target
