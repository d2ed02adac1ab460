"""The probe's equation, and the slice along a line."""

from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from boundary_classifiers.explanation import Row
from boundary_classifiers.notes import number, vector

from ...compute.curves import segments
from ...compute.scene import Lines
from ...compute.studies.probe import ProbeStudy, Reading, Section, SliceStudy
from ...document import Document
from .. import theme
from ..guard import guarded
from ..panels import report
from ..panels.prose import formula_image
from ..panels.widgets import column, plain_label
from ..session import Session
from .base import Studies, StudyView
from .charts import chart, class_mark, line

MOST_COLUMNS = 3


@guarded
class Formula(QWidget):
    """Typeset mathematics, shrunk if need be to fit."""

    def __init__(self) -> None:
        super().__init__()
        self._svg, self._renderer = b"", QSvgRenderer(self)
        self.setFixedHeight(2 * self.fontMetrics().height() + 6)

    def show_svg(self, svg: bytes) -> None:
        if svg != self._svg:
            self._svg = svg
            self._renderer.load(QByteArray(svg))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (size := self._renderer.viewBoxF().size()).isEmpty():
            box = QRectF(self.rect())
            box.setSize(size * min(self.width() / size.width(), self.height() / size.height(), 1.1 * theme.scale))
            box.moveCenter(QRectF(self.rect()).center())
            with QPainter(self) as painter:
                painter.drawImage(
                    0, 0, formula_image(self._renderer, QSizeF(self.size()), box, self.devicePixelRatioF())
                )


class ProbeView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.formula, self.numbers = Formula(), QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.reading: Reading | None = None
        self.setLayout(column(self.formula, self.numbers, spacing=0))

    def study(self, document: Document) -> ProbeStudy | None:
        place = self.session.document.focus.probe
        return place and ProbeStudy(document, place)

    def show_result(self, result: Reading, study: ProbeStudy) -> None:
        self.reading, document, ids = result, study.document, result.class_ids
        self.formula.show_svg(result.formula)
        single = len(result.total) < len(ids)
        # With many classes, the strongest few.
        columns = list(range(len(ids))) if single else sorted(np.argsort(-result.total)[:MOST_COLUMNS].tolist())

        def rows(items: list[Row], style: str = "") -> str:
            lines = []
            for name, values in items:
                shown = values if len(values) == 1 else values[columns]
                cell = f'<td align="right" colspan="{len(columns) // len(shown)}" {style}>'
                digits = [3 if len(shown) < 3 or abs(value) >= 1 else 2 for value in shown]
                cells = "".join(f"{cell}&nbsp;{text}</td>" for text in map(number, shown, digits))
                lines.append(f"<tr><td {style}>{report.quiet(escape(name).replace(' ', '&nbsp;'))}</td>{cells}</tr>")
            return "".join(lines)

        heads = "".join(f'<td align="right">{report.class_glyph(ids[k])}</td>' for k in columns)
        heading = f"<tr><td></td>{heads}</tr>"
        total = f"Sum (+ is {document.names[ids[1]][:10]})" if single else "Score"
        body = rows(result.terms) + rows([(total, result.total)], f'bgcolor="{theme.colours.shade}"')
        others = [*result.details, *result.outcomes]
        shared, by_class = ([row for row in others if (len(row[1]) == 1) == kind] for kind in (True, False))
        body = body + rows(shared) + heading * bool(by_class) if single else heading + body + rows(shared)
        where = vector(study.place, 4 + document.extra_digits)
        verdict = f"At {where} it chooses <b>{report.class_title(document, result.winner)}</b>"
        table = f'<table width="100%" cellspacing="0" cellpadding="1">{body}{rows(by_class)}</table>'
        self.numbers.setText(f"{table}<div>{verdict}</div>")
        links = segments(np.broadcast_to(study.place, result.strongest.shape), result.strongest)
        self.session.highlight("link", [Lines("link", links)] if len(links) else [])


class SliceView(StudyView):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session, studies)
        self.section: Section | None = None
        self._charts = [(plain_label(style="quiet"), chart()) for _ in range(2)]
        caption = plain_label("Along the arrow. Dashed: the boundary.", "quiet")
        layout = column(spacing=1)
        for label, plot in self._charts:
            plot.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # so that they share equally
            layout.addWidget(label)
            layout.addWidget(plot, 1)
        layout.addWidget(caption)
        self.setLayout(layout)

    def study(self, document: Document) -> SliceStudy | None:
        cut = self.session.document.focus.cut
        return cut and SliceStudy(document, cut)

    def show_result(self, result: Section, study: SliceStudy) -> None:
        self.section = result
        for index, (label, plot) in enumerate(self._charts):
            label.setVisible(index < len(result.curves))
            plot.setVisible(index < len(result.curves))
        for (label, plot), (title, curves) in zip(self._charts, result.curves.items(), strict=False):
            label.setText(title)
            plot.clear()
            for class_id, curve in zip(result.class_ids, curves.T, strict=True):
                values = np.where(np.abs(curve) < 1e-30, 0, curve)  # or the axis would chase a vanishing tail
                plot.addItem(pg.PlotCurveItem(result.distances, values, **line(theme.class_colour(class_id))))
                plot.addItem(class_mark(class_id, result.distances[values.argmax()], values.max()))
            for distance in result.crossings[:20]:
                plot.addItem(pg.InfiniteLine(distance, pen=line(theme.colours.ink, 1, dashed=True)["pen"]))
