"""Every classifier on the same points."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from boundary_classifiers import CATALOGUE

from ...compute.scene import Viewport
from ...compute.studies.compare import GalleryStudy, Tile
from ...document import Document, edits
from .. import theme
from ..canvas.painting import bounds, paint_points, paint_primitives
from ..canvas.picture import Layer
from ..canvas.symbols import make_pen
from ..guard import guarded
from ..session import Session
from .base import Studies, StudyView
from .caption import paint_caption


@guarded
class GalleryView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.tiles: dict[str, Tile] = {}
        self._points = Layer()
        self.setToolTip("Training error, and cross-validated (CV) error. Click to choose a classifier.")
        self.setAccessibleName("Every classifier on these points")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        session.changed.connect(self.update)

    def cells(self) -> dict[str, QRectF]:
        """The arrangement that gives the largest pictures."""
        text = 2 * self.fontMetrics().height()

        def size(across: int) -> tuple[float, float]:
            return self.width() // across, self.height() // -(-len(CATALOGUE) // across)

        across = max(range(1, 7), key=lambda count: min(size(count)[0] / 1.25, size(count)[1] - text))
        wide, high = size(across)
        return {
            name: QRectF(i % across * wide, i // across * high, wide - 4, high - 4) for i, name in enumerate(CATALOGUE)
        }

    def _viewport(self) -> Viewport:
        cell, document = next(iter(self.cells().values())), self.session.document
        height = max(cell.height() - 2 * self.fontMetrics().height(), 10)
        return Viewport.showing(document.view, document.axis_units, max(cell.width(), 10), height)

    def study(self, document: Document) -> GalleryStudy:
        return GalleryStudy(replace(document, classifier=next(iter(CATALOGUE)), step=None), self._viewport())

    def show_result(self, result: Tile, study: GalleryStudy) -> None:
        self.tiles[result.classifier] = result
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for name, cell in self.cells().items():
            if cell.contains(event.position()):
                self.session.edit("Choose classifier", edits.choose_classifier, name)

    def paintEvent(self, event: QPaintEvent) -> None:
        document, viewport = self.session.document, self._viewport()
        area, size = bounds(viewport), 3.5 if viewport.width < 160 else 5

        digits = int(viewport.width > self.fontMetrics().horizontalAdvance("88.8% (CV 88.8%)"))

        def points(inner: QPainter) -> None:
            paint_points(inner, document.points, document.held_out, viewport, size)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, cell in self.cells().items():
                painter.save()
                painter.translate(cell.topLeft())
                tile, chosen = self.tiles.get(name), name == document.classifier
                errors = "Failed" if tile else "…"
                if tile is not None and tile.training_error is not None:
                    validated = "…" if tile.validated_error is None else f"{tile.validated_error:.{digits}%}"
                    errors = f"{tile.training_error:.{digits}%} (CV {validated})"
                painter.setPen(QColor(theme.colours.accent if chosen else theme.colours.ink))
                box = QRectF(0, area.height(), cell.width(), cell.height() - area.height())
                paint_caption(painter, [CATALOGUE[name].title, errors], box)
                painter.setClipRect(area)
                painter.fillRect(area, QColor(theme.colours.paper))
                paint_primitives(painter, tile.primitives[:1] if tile else (), viewport, size, None)
                self._points.paint(painter, (document.points, document.hold_out, document.seed, viewport), area, points)
                paint_primitives(painter, tile.primitives[1:] if tile else (), viewport, size, None)
                painter.setPen(make_pen(theme.colours.accent, 4) if chosen else make_pen(theme.colours.rule, 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(area)
                painter.restore()
