"""Paragraphs with bold terms and typeset mathematics. Nothing else in the text is markup."""

import math
import re

from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QImage,
    QPainter,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
    QTextOption,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from ...compute.typeset import EM, formula_svg
from .. import theme
from ..guard import guarded
from .report import Report

# As in Pandoc, an inline formula hugs its dollar signs and no digit follows, so prices stay prices.
_DISPLAY = re.compile(r"\$\$(.+?)\$\$", re.DOTALL)
_INLINE = re.compile(r"(?<!\\)\$(?!\s)([^$]+?)(?<![\s\\])\$(?!\d)|\*\*(?=\S)|(?<=\S)\*\*")
_EXACTLY = QTextBlockFormat.LineHeightTypes.FixedHeight.value
LONGEST_FORMULA = 400


def unreadable_formulas(markup: str) -> list[str]:
    formulas = [*_DISPLAY.findall(markup), *filter(None, _INLINE.findall(_DISPLAY.sub("", markup)))]
    return [latex for latex in formulas if len(latex) > LONGEST_FORMULA or not formula_svg(latex)]


def formula_image(renderer: QSvgRenderer, size: QSizeF, box: QRectF, density: float) -> QImage:
    """A formula in the colour of text, placed at `box` in a clear image."""
    image = QImage((size * density).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    if not image.isNull():
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            renderer.render(painter, box)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(image.rect(), QColor(theme.colours.ink))
    return image


@guarded
class Prose(Report):
    def __init__(self, size: float = 1.0) -> None:
        super().__init__()
        self.markup, self._set_for = "", (0, 0.0)
        self.magnify(size)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUndoRedoEnabled(False)

    def magnify(self, size: float) -> None:
        """Against the window's other text."""
        font = theme.scaled(QApplication.font(), size)
        if font != self.font():
            self.setFont(font)
            self._set()

    def show_text(self, text: str) -> None:
        if text != self.markup:
            self.markup = text
            self.setAccessibleName(text.replace("**", "").replace("$", ""))
            self._set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._set_for != (self.width(), self.devicePixelRatioF()):
            self._set()

    def _set(self) -> None:
        self._set_for = self.width(), self.devicePixelRatioF()
        self.document().clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for index, part in enumerate(_DISPLAY.split(self.markup)):
            is_display = index % 2 == 1
            for paragraph in filter(None, map(str.strip, [part] if is_display else re.split(r"\n\s*\n", part))):
                block = QTextBlockFormat()
                block.setAlignment(Qt.AlignmentFlag.AlignHCenter if is_display else Qt.AlignmentFlag.AlignLeft)
                if not is_display:  # or each formula would push its line apart from the rest
                    block.setLineHeight(round(1.2 * self.fontMetrics().height()), _EXACTLY)
                if cursor.position():
                    block.setTopMargin(self.fontMetrics().height() / 2)
                    cursor.insertBlock(block)
                else:
                    cursor.setBlockFormat(block)
                if is_display:
                    self._add_formula(cursor, paragraph, True)
                else:
                    self._add_paragraph(cursor, " ".join(paragraph.split()))
        cursor.endEditBlock()
        self._fit(self.document().size())

    def _add_paragraph(self, cursor: QTextCursor, text: str) -> None:
        style, bold = QTextCharFormat(), False
        for index, part in enumerate(_INLINE.split(text)):
            if index % 2 == 0:
                glue = "\N{WORD JOINER}" * (index > 0 and part[:1] in tuple(",.;:?)"))  # to the formula before
                cursor.insertText(glue + part.replace(r"\$", "$"), style)
            elif part is None:
                bold = not bold
                style.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
            else:
                self._add_formula(cursor, part, False)

    def _add_formula(self, cursor: QTextCursor, latex: str, is_display: bool) -> None:
        svg = formula_svg(latex, is_display) if len(latex) <= LONGEST_FORMULA else b""
        renderer = QSvgRenderer(QByteArray(svg)) if svg else None
        if renderer is None or not 0 < (box := renderer.viewBoxF()).width() < 1e4 or not 0 < box.height() < 1e3:
            cursor.insertText(f"${latex}$", QTextCharFormat())  # as typed, so that its author can see what is wrong
            return
        # The typeface for mathematics is small for its size.
        zoom = min(1.16 * QFontInfo(self.font()).pixelSize() / EM, max(self.width() - 4, 10) / box.width())
        # Qt sets an image's foot at the depth of its font's descenders, so a large font leaves room for subscripts.
        deep, picture = theme.scaled(self.font(), 3), QTextImageFormat()
        if not is_display:
            picture.setFont(deep)
            picture.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        above = math.ceil(-box.top() * zoom)
        below = math.ceil(box.bottom() * zoom) if is_display else QFontMetrics(deep).descent()
        size = QSizeF(math.ceil(box.width() * zoom), above + below)
        place = QRectF(0, above + box.top() * zoom, box.width() * zoom, box.height() * zoom)
        picture.setName(f"formula:{cursor.position()}")
        picture.setWidth(size.width())
        picture.setHeight(size.height())
        image = formula_image(renderer, size, place, self.devicePixelRatioF())
        self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
        cursor.insertImage(picture)
