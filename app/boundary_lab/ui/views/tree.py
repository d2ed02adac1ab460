"""A decision tree as a diagram, linked to its cells on the canvas."""

from functools import cache

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)

from boundary_classifiers.facts import Branching

from ...compute.memo import Memo
from ...compute.partitions import cell_outline
from ...compute.scene import Areas
from ...compute.studies.linked import TreeStudy
from ...document import Document
from .. import theme
from ..canvas.symbols import class_symbol, make_pen, stamp
from ..guard import guarded
from ..session import Session
from .base import Studies, StudyView
from .caption import paint_caption
from .tree_layout import Layout, Place

MARGIN = 6
NAME = "The tree. The arrow keys move between its nodes, and light each one's cell on the canvas."


@guarded
class TreeView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.tree: Branching | None = None
        self.lit: int | None = None
        self._class_ids: list[int] = []
        self._results = 0
        self._chosen: int | None = None  # the diagram opens as far as this node
        self._probe = session.document.focus.probe
        self._laid_out = Memo[dict[int, tuple[Place, QRectF]]]()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(NAME)
        session.changed.connect(self._follow_probe)

    def study(self, document: Document) -> TreeStudy:
        return TreeStudy(document)

    def show_result(self, result: tuple[Branching, list[int]], study: TreeStudy) -> None:
        (self.tree, self._class_ids), self._chosen = result, None
        self._results += 1
        self._light(None)

    def _follow_probe(self) -> None:
        if (probe := self.session.document.focus.probe) != self._probe:
            self._probe, self._chosen = probe, None
            self.update()

    @property
    def probe_path(self) -> list[int]:
        if self.tree is None or self._probe is None:
            return []
        return self.tree.nodes.path(self.tree.frame.inward(np.array(self._probe)))

    # Where things go.

    def _font(self) -> QFont:
        return theme.scaled(self.font(), 0.9)

    def _label(self, node: int, is_open: bool) -> str:
        assert self.tree
        if is_open:
            return self.tree.question(node)
        return f"{self.tree.counts[:, node].sum():,.0f}" if self.tree.nodes.left[node] == node else "…"

    def nodes(self) -> dict[int, tuple[Place, QRectF]]:
        """Those that are drawn, from the top down."""
        if (tree := self.tree) is None:
            return {}
        wanted = next(n for n in (self._chosen, *self.probe_path[-1:], tree.newest, 0) if n is not None)
        return self._laid_out.get((self._results, wanted, self.size()), lambda: self._lay_out(tree, wanted))

    def _lay_out(self, tree: Branching, wanted: int) -> dict[int, tuple[Place, QRectF]]:
        metrics = QFontMetricsF(self._font())
        line = metrics.height()
        high, room = line + 7, self.height() - 3 * line - MARGIN

        @cache
        def width_of(node: int, is_open: bool) -> float:
            text = metrics.horizontalAdvance(self._label(node, is_open))
            return max(text, line) if tree.nodes.left[node] == node else text + 8

        rows = max(2, int((room - high) // (high + 0.9 * line)) + 1)
        layout = Layout(tree.nodes, tree.counts.sum(axis=0), width_of, self.width() - 2 * MARGIN, rows, 5)
        places = layout.places(tree.nodes.ancestry(wanted))
        pitch = min((room - high - 4) / max(1, *(place.row for place in places.values())), 4.5 * line)
        boxes = {}
        for node, place in places.items():
            wide = width_of(node, place.is_open)
            boxes[node] = place, QRectF(MARGIN + place.x - wide / 2, MARGIN + place.row * pitch, wide, high)
        return boxes

    # Pointing.

    def _light(self, node: int | None) -> None:
        self.lit = node
        cells = [] if node is None or self.tree is None else [Areas("node", cell_outline(self.tree, node))]
        self.session.highlight("node", cells)
        self.setAccessibleDescription("" if node is None else " ".join(self._describe(node)))
        self.update()

    def _under(self, event: QMouseEvent) -> int | None:
        near = ((node, box.adjusted(-2, -4, 2, 4)) for node, (_, box) in self.nodes().items())
        return next((node for node, box in near if box.contains(event.position())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (over := self._under(event)) != self.lit:
            self._light(over)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click opens a node. On the top node it goes back up the tree, and on the background to the root."""
        if self.tree is not None:
            node, top = self._under(event), next(iter(self.nodes()))
            self._chosen = self.tree.nodes.ancestry(top)[-2:][0] if node == top else node or 0
            self._light(node if node in self.nodes() else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._light(next(iter(self.nodes()), None))

    def focusOutEvent(self, event: QEvent) -> None:
        self._light(None)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._light(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up goes to the parent and Down to the first child. Left and Right go along the row."""
        key, shown = event.key(), self.nodes()
        if self.tree is None or key not in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()
            return
        if self.lit is None or self.lit not in shown:
            node = next(iter(shown))
        elif key == Qt.Key.Key_Up:
            node = self.tree.nodes.ancestry(self.lit)[-2:][0]
        elif key == Qt.Key.Key_Down:
            node = int(self.tree.nodes.left[self.lit])
        else:
            row = [other for other, (place, _) in shown.items() if place.row == shown[self.lit][0].row]
            node = row[(row.index(self.lit) + (1 if key == Qt.Key.Key_Right else -1)) % len(row)]
        if node not in shown:
            self._chosen = node
        self._light(node)

    # Painting.

    def _describe(self, node: int) -> tuple[str, str]:
        """What a node does, and the points that reach it."""
        assert self.tree
        names, counts = self.session.document.names, self.tree.counts[:, node]
        shares = [f"{counts[k]:,.0f} {names.get(self._class_ids[k], '')}" for k in np.argsort(-counts) if counts[k]]
        held = f"{counts.sum():,.0f} point{'s' * int(counts.sum() != 1)}: {', '.join(shares)}"
        if self.tree.nodes.left[node] == node:
            return f"This leaf chooses {names.get(self._class_ids[self.tree.labels[node]], '')}.", held
        return f"Is {self.tree.question(node)}?", held

    def _caption(self) -> tuple[str, str]:
        assert self.tree
        shown = self.nodes()
        if self.lit is not None:
            first, held = self._describe(self.lit)
            closed = self.lit in shown and self._label(self.lit, shown[self.lit][0].is_open) == "…"
            return first + " Click to open." * closed, held
        key = "Thick lines: the probe's path." if self.probe_path else "Point at a node to see its cell."
        if top := next(iter(shown)):
            return f"From depth {len(self.tree.nodes.ancestry(top)) - 1}. Click the top to go up.", key
        return "Bars: class shares. Numbers: points." if len(shown) > 1 else "", key

    def paintEvent(self, event: QPaintEvent) -> None:
        if (tree := self.tree) is None:
            return
        shown, path, colours = self.nodes(), set(self.probe_path), theme.colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font())
            self._paint_branches(painter, tree, path)
            for node, (place, box) in shown.items():
                self._paint_node(painter, tree, node, place, box, node in path)
            painter.setPen(QColor(colours.muted if self.lit is None else colours.ink))
            paint_caption(painter, self._caption(), QRectF(self.rect()).adjusted(0, 0, 0, -2))

    def _paint_branches(self, painter: QPainter, tree: Branching, path: set[int]) -> None:
        shown, colours = self.nodes(), theme.colours
        branches = [
            (int(tree.nodes.left[node]) + side, box)
            for node, (place, box) in shown.items()
            if place.is_open
            for side in (0, 1)
        ]
        for child, box in sorted(branches, key=lambda branch: branch[0] in path):
            # Square corners, low enough to pass under the numbers of the leaves beside the parent.
            below = shown[child][1]
            start, end = round(box.center().x()) + 0.5, round(below.center().x()) + 0.5
            level = round(below.top() - 0.35 * (below.top() - box.bottom())) + 0.5
            corners = (start, box.bottom()), (start, level), (end, level), (end, below.top())
            painter.setPen(make_pen(colours.accent, 3) if child in path else make_pen(colours.muted, 1))
            painter.drawPolyline([QPointF(*corner) for corner in corners])
        top, (place, box) = next(iter(shown.items()))
        if top:  # there is more above
            painter.setPen(make_pen(colours.muted, 2, (1, 1)))
            painter.drawLine(QLineF(box.center().x(), 0, box.center().x(), box.top()))
        if place.is_open:
            painter.setPen(QColor(colours.muted))
            painter.drawText(box.adjusted(-99, 0, -box.width() - 4, 0), Qt.AlignmentFlag.AlignRight, "yes")
            painter.drawText(box.adjusted(box.width() + 4, 0, 99, 0), Qt.AlignmentFlag.AlignLeft, "no")

    def _paint_node(
        self, painter: QPainter, tree: Branching, node: int, place: Place, box: QRectF, on_path: bool
    ) -> None:
        colours, is_leaf = theme.colours, tree.nodes.left[node] == node
        if is_leaf:
            box = box.adjusted(-2, 0, 2, 5)
        marked = colours.accent if node == self.lit or on_path else colours.positive if node == tree.newest else None
        painter.setPen(make_pen(marked, 2) if marked else make_pen(colours.disabled, 0 if is_leaf else 1))
        painter.setBrush(QColor(colours.chosen if node == self.lit else colours.paper if is_leaf else colours.panel))
        painter.drawRoundedRect(box, 3, 3)
        if is_leaf:
            symbol = class_symbol(self._class_ids[tree.labels[node]], round(10 * theme.scale))
            stamp(painter, symbol, np.array([[box.center().x(), box.top() + 2 + symbol.size / 2]]))
        else:
            shares = tree.counts[:, node] / tree.counts[:, node].sum() * (box.width() - 4)
            for class_id, start, wide in zip(self._class_ids, shares.cumsum() - shares, shares, strict=True):
                bar = QRectF(box.left() + 2 + start, box.bottom() - 6, wide, 4)
                painter.fillRect(bar, QColor(theme.class_colour(class_id)))
        painter.setPen(QColor(colours.ink))
        where = Qt.AlignmentFlag.AlignHCenter | (Qt.AlignmentFlag.AlignBottom if is_leaf else Qt.AlignmentFlag.AlignTop)
        painter.drawText(box, where, self._label(node, place.is_open))
