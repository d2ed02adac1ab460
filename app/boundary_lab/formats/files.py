"""The one way in and the one way out, for the window and the command line alike."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..document import Document, edits
from ..document.lesson import Lesson
from . import arff, arrays, delimited, lesson_file, libsvm, mldemos, orange, records, spreadsheets, workspace
from .archives import open_zip
from .columns import Columns, Wanted, choose, read_columns, useful_columns
from .delimited import Style
from .disk import blaming, check_size, read_bytes, write_atomically
from .table import Table, numbered_lines

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
WORKSPACE_SUFFIX = ".blab"
STANDARDISED = "Standardise is on, because the axes' scales differ widely."
TABLE_STYLES = {".csv": Style(), ".tsv": Style("\t"), ".txt": Style(" "), ".dat": Style(" ")}
_WRITERS = {WORKSPACE_SUFFIX: workspace.encode, ".libsvm": libsvm.write, ".svm": libsvm.write}
Source = Path | str  # a file, or pasted text


@dataclass(frozen=True)
class Preview:
    table: Table  # a sample of its rows
    guess: Columns
    rows: int


@dataclass(frozen=True)
class Loaded:
    document: Document
    is_workspace: bool = False
    skipped: int = 0
    notes: tuple[str, ...] = ()
    style: Style | None = None  # set if writing the points back in this style would lose nothing


def decode_text(data: bytes) -> str:
    import chardet

    # The newline stops a final accented letter from passing for the start of a cut-off UTF-8 character.
    encoding = chardet.detect(data + b"\n", max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    with contextlib.suppress(UnicodeDecodeError):
        if encoding is not None:
            return data.decode(encoding)
    raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")


def parse(data: bytes, suffix: str = "") -> Document | Table | Lesson:
    """Tell the format from the content, since most of these have no suffix of their own."""
    if data.startswith(b"PK\x03\x04"):
        archive = open_zip(data)
        if any(name.endswith(".npy") for name in archive.namelist()):
            return arrays.read_npz(data)
        return spreadsheets.read(data, archive)
    if data.startswith(b"MATLAB"):
        return arrays.read_mat(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old or password-protected Excel file; save it as .xlsx or CSV")
    text = decode_text(data)
    head = [line for _, line in islice(numbered_lines(text[:200_000]), 200)]
    if not head:
        raise ValueError("it is empty")
    is_lesson = head[0].startswith("{") and re.search(rf'"format"\s*:\s*"{lesson_file.FORMAT}"', text)
    if is_lesson or suffix.lower() == lesson_file.SUFFIX:
        return lesson_file.decode(text)
    if suffix.lower() == WORKSPACE_SUFFIX or (head[0].startswith("{") and f'"{workspace.FORMAT}"' in text):
        return workspace.decode(text)
    if re.match(r"\{|\[\s*[{\]]", " ".join(head[:2])):
        return records.read(text)
    if suffix.lower() == ".arff" or arff.recognises(head):
        return arff.read(text)
    if libsvm.recognises(head):
        return libsvm.read(text)
    if mldemos.recognises(head):
        return mldemos.read(text)
    return orange.read(text) if orange.recognises(text) else delimited.read(text)


def from_table(table: Table, columns: Columns) -> Loaded:
    reading = read_columns(table, columns)
    notes = [f"Read {table.part}."] if table.part else []
    label_title = "none" if columns.label is None else table.title(columns.label)
    if useful_columns(table) != [columns.x, columns.y, columns.label]:
        notes.append(
            f"Columns used: x = {table.title(columns.x)}, y = {table.title(columns.y)}, class = {label_title}."
        )
    if reading.skipped:
        notes.append(f"Skipped {reading.skipped:,} row{'s' * (reading.skipped > 1)} with a missing value.")
    style = None
    if table.whole and not reading.skipped and len(table.names) == 3 and columns == Columns(0, 1, 2):
        style = Style(table.delimiter, reading.decimal, any(table.names), table.names[2])
    return Loaded(reading.document, False, reading.skipped, tuple(notes), style)


def _content(source: Source) -> Document | Table | Lesson:
    if isinstance(source, Path):
        return parse(read_bytes(source), source.suffix)
    check_size(len(source))
    return parse(source.encode(errors="replace"))


def name_of(source: Source) -> str:
    return "The clipboard" if isinstance(source, str) else str(source)


def load(source: Source, wanted: Wanted | None = None, axes: tuple[str, str] | None = None) -> Loaded:
    """Read any supported file. If it has columns named as in `axes`, they are x and y."""
    with blaming(name_of(source)):
        content = _content(source)
        if isinstance(content, Document):
            return Loaded(content, is_workspace=True)
        if isinstance(content, Lesson):
            raise ValueError("it is a lesson, not one set of points")
        wanted = wanted or Wanted()
        if axes and axes[0] != axes[1] and set(axes) <= set(content.names):
            wanted = Wanted(*axes, wanted.label)
        return from_table(content, choose(content, wanted))


def peek(source: Source, always: bool = False) -> Loaded | Preview | Lesson:
    """Like `load`, but where there are columns to choose among, a preview to choose from. Also reads lessons."""
    with blaming(name_of(source)):
        content = _content(source)
        if isinstance(content, Document):
            return Loaded(content, is_workspace=True)
        if isinstance(content, Lesson):
            return content
        columns = choose(content, Wanted())
        drawn = {"x", "y", "label"} <= set(content.names) <= {"x", "y", "label", "color", "batch", ""}  # by drawdata
        if always or (len(useful_columns(content)) > 3 and not drawn):
            rows = min(2000, 200_000 // len(content.names))
            return Preview(content.sample(30, rows), columns, len(content.lines))
        return from_table(content, columns)


def load_lesson(path: Path) -> Lesson:
    with blaming(path):
        if not isinstance(content := _content(path), Lesson):
            raise ValueError("it is not a lesson")
        return content


def save_lesson(lesson: Lesson, path: Path) -> None:
    with blaming(path):
        write_atomically(path, lesson_file.encode(lesson))


def load_test_points(document: Document, path: Path, wanted: Wanted | None = None) -> tuple[Document, Loaded]:
    loaded = load(path, wanted, document.axis_names)
    with blaming(path):
        return edits.with_test_points(document, loaded.document), loaded


def save(
    document: Document, path: Path, style: Style | None = None, extra: Mapping[str, Sequence[object]] | None = None
) -> None:
    """Write what the suffix implies, or a table in the given style. Only a table can hold `extra` columns."""
    with blaming(path):
        suffix = path.suffix.lower()
        if style := style or TABLE_STYLES.get(suffix):
            data = delimited.write(document, style, extra or {})
        elif extra:
            raise ValueError(f"to hold predictions, the name must end in one of {', '.join(TABLE_STYLES)}")
        elif suffix in _WRITERS:
            data = _WRITERS[suffix](document)
        else:
            raise ValueError(f"the name must end in one of {', '.join([*_WRITERS, *TABLE_STYLES])}")
        write_atomically(path, data)
