"""Moving about the window with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractScrollArea, QLayout, QScrollArea, QSplitter, QWidget


def _parts(item: QWidget | QLayout) -> list[QWidget | QLayout]:
    """What lies directly inside, as it reads."""
    if isinstance(item, QLayout):
        inside = (item.itemAt(index) for index in range(item.count()))
        return [part for each in inside if each and (part := each.widget() or each.layout())]
    if isinstance(item, QSplitter):
        return [part for index in range(item.count()) if (part := item.widget(index))]
    layout = None if isinstance(item, QAbstractScrollArea) else item.layout()
    laid_out = _parts(layout) if layout else []
    others = item.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return [*laid_out, *sorted(others, key=lambda child: (child.y(), child.x()))]


def reading_order(root: QWidget) -> list[QWidget]:
    """Every widget that Tab can reach, panel by panel and from the top."""
    found: dict[QWidget, None] = {}
    seen: set[QWidget | QLayout] = set()

    def visit(item: QWidget | QLayout) -> None:
        if item in seen or (isinstance(item, QWidget) and (not item.isVisible() or item.window() is not root)):
            return
        seen.add(item)
        if isinstance(item, QWidget) and takes_tab(item):
            found[item] = None
        for part in _parts(item):
            visit(part)

    visit(root)
    return list(found)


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
