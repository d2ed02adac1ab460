"""Rich text for the Model and Evaluate panels. Whatever came from the user is escaped here."""

from html import escape

import numpy as np
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser

from boundary_classifiers.facts import Quantity
from boundary_classifiers.notes import number, vector

from ...compute.assessment import Assessment
from ...document import Document
from .. import theme

_GLYPHS = dict(zip(theme.CLASS_SHAPES, "●■▲◆▼★⬟", strict=True))


def class_glyph(class_id: int) -> str:
    return f'<span style="color:{theme.class_colour(class_id)}">{_GLYPHS[theme.class_shape(class_id)]}</span>'


def class_title(document: Document, class_id: int) -> str:
    return f"{class_glyph(class_id)}&nbsp;{escape(document.names.get(class_id, ''))}"


def quiet(text: str) -> str:
    return f'<span style="color:{theme.colours.muted}">{text}</span>'


def table(rows: list[tuple[str, str]]) -> str:
    # A table a row, so that one long value does not squeeze every name.
    line = '<table width="100%" cellspacing="0" cellpadding="2"><tr><td>{}</td><td align="right">{}</td></tr></table>'
    return "".join(line.format(*cells) for cells in rows)


def headline(title: str, detail: str, share: float) -> tuple[str, str]:
    return f"<b>{title}</b><br>{quiet(detail)}", f'<span style="font-size:x-large">{share:.1%}</span>'


def error_row(title: str, result: Assessment) -> tuple[str, str]:
    return headline(title, f"{result.mistakes:,} of {result.total:,}", result.error)


def quantity_row(quantity: Quantity, extra_digits: int) -> tuple[str, str]:
    value = quantity.value
    if isinstance(value, str):
        text = escape(value)
    elif isinstance(value, int):
        text = f"{value:,}"
    elif np.size(value) == 1:
        text = number(np.asarray(value).item(), 4 + extra_digits)
    else:
        lines = [vector(line, 4 + extra_digits if np.ndim(value) == 1 else 3) for line in np.atleast_2d(value)]
        text = "<br>".join(line.replace(" ", "&nbsp;") if len(line) < 19 else line for line in lines)
    name = escape(quantity.name).replace(" ", "&nbsp;") if len(quantity.name) < 12 else escape(quantity.name)
    return f'<span title="{escape(quantity.meaning)}">{quiet(name)}</span>', text


def confusion_table(document: Document, result: Assessment) -> str:
    def heading(class_id: int) -> str:
        return f'<span title="{escape(escape(document.names.get(class_id, "")))}">{class_glyph(class_id)}</span>'

    lines = ["<td></td>" + "".join(f'<td align="center">{heading(class_id)}</td>' for class_id in result.class_ids)]
    for truth, (class_id, counts) in enumerate(zip(result.class_ids, result.confusion.tolist(), strict=True)):
        cells = [f"<td>{class_title(document, class_id) if len(counts) <= 4 else heading(class_id)}</td>"]
        for decision, count in enumerate(counts):
            colour = theme.colours.right if truth == decision else theme.colours.wrong if count else theme.colours.paper
            cells.append(f'<td align="center" bgcolor="{colour}" style="white-space:nowrap">{count}</td>')
        lines.append("".join(cells))
    return f'<table width="100%" cellspacing="1" cellpadding="3"><tr>{"</tr><tr>".join(lines)}</tr></table>'


class Report(QTextBrowser):
    """Selectable text with tooltips, as tall as it needs to be."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # never inside a number
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._html = ""
        self.setAccessibleName("Results")

    def _fit(self, size: QSizeF) -> None:
        too_wide = size.width() > self.viewport().width() + 1
        self.setFixedHeight(int(size.height()) + 2 + self.horizontalScrollBar().sizeHint().height() * too_wide)

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.setHtml(html)
