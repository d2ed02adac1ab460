"""CSV, TSV and whitespace tables."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from ..document import UNLABELLED, Document
from .cells import UNLABELLED_TEXT, guarded
from .table import Row, Table, from_grid, gather


@dataclass(frozen=True)
class Style:
    """How to write a table of x, y and class."""

    delimiter: str = ","
    decimal: str = "."
    header: bool = True
    label_name: str = "class"


def read(text: str, delimiter: str = "") -> Table:
    delimiter = delimiter or _delimiter(text)
    table, whole = from_grid(gather(rows(text, delimiter)))
    return replace(table, delimiter=delimiter, whole=whole)


def _delimiter(text: str) -> str:
    import clevercsv

    # The evidence is lines with digits, from past any title, with quoted text and padding taken out.
    lines = [line.strip() for line in text[:200_000].replace("\u00a0", " ").splitlines()[:60] if re.search(r"\d", line)]
    sample = "\n".join(line[:1000] for line in [line for line in lines if not line.startswith("#")][-12:])
    sample = re.sub(r'"[^"\n]*"|[^\d\s,;|.+-]+', "a", sample)
    sample = re.sub(r" +", " ", re.sub(r" *([,;|\t]) *", r"\1", sample))
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|", " "]) if sample else None
    return (dialect and dialect.delimiter) or ","


def rows(text: str, delimiter: str, quote: str = '"') -> Iterator[Row]:
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
    source = io.StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    swallowed_row = re.compile(rf"\n.*\d\s*{re.escape(delimiter)}\s*[-+.]*\d")
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(map(swallowed_row.search, cells)):
                raise ValueError(f"line {line} opens a quotation mark that is not closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:  # a cell longer than the csv module allows
        raise ValueError(f"line {line} is far too long, or opens a quotation mark that is not closed") from None


def write(document: Document, style: Style, extra: Mapping[str, Sequence[object]]) -> bytes:
    """The points at full precision, so that they read back exactly, and any extra columns after them."""
    out = io.StringIO()
    # Unquoted, a name that holds some other separator could pass for evidence of that one.
    names = "".join([*document.names.values(), *document.axis_names]).replace(style.delimiter, "")
    quoting: Literal[0, 2] = csv.QUOTE_NONNUMERIC if re.search("[,;|]", names) else csv.QUOTE_MINIMAL
    writer = csv.writer(out, delimiter=style.delimiter, lineterminator="\n", quoting=quoting)
    if style.header:
        writer.writerow(map(guarded, [*document.axis_names, style.label_name, *extra]))
    text_of = cache(guarded)
    labels = {class_id: guarded(name) for class_id, name in document.names.items()} | {UNLABELLED: UNLABELLED_TEXT}

    def cells(values: Sequence[object]) -> list[object]:
        point = style.decimal
        return [
            text_of(v) if isinstance(v, str) else v if point == "." else repr(v).replace(".", point) for v in values
        ]

    classes = [labels[class_id] for class_id in document.points.ids.tolist()]
    writer.writerows(zip(*map(cells, document.points.xy.T.tolist()), classes, *map(cells, extra.values()), strict=True))
    text = out.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8
