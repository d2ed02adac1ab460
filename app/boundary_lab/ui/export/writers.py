"""Writing exports. These need no window: the command line calls them, and the window runs them in a helper."""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from boundary_classifiers import progress

from ...compute.engine import Engine
from ...document import Document
from ...formats.disk import blaming, write_atomically
from .figure import Figure

SIDES = (100, 10_000)  # the least and most pixels
LARGEST_GIF = 2_000
MOST_FRAMES = 120


def ensure_application() -> None:
    if QApplication.instance() is None:
        # Qt's offscreen platform finds the system's fonts only on Linux. Elsewhere no display is needed anyway.
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(["boundary-lab"])


def _in_memory(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def png_bytes(image: QImage) -> bytes:
    return _in_memory(lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def figure_png(document: Document, width: int, height: int) -> bytes:
    ensure_application()
    figure = Figure(document, QSize(width, height))
    figure.compute(Engine())
    return png_bytes(figure.image())


def _png(figure: Figure, buffer: QBuffer) -> None:
    buffer.write(png_bytes(figure.image()))


def _svg(figure: Figure, buffer: QBuffer) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny 1.2 cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))
    generator.setSize(figure.size)
    generator.setViewBox(QRect(0, 0, figure.size.width(), figure.size.height()))
    generator.setTitle("Boundary Lab")
    generator.setDescription("")
    with QPainter(generator) as painter:
        figure.paint(painter)


def _pdf(figure: Figure, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))
    inches = QSizeF(figure.size) / writer.resolution()
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setCreator("Boundary Lab")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        figure.paint(painter)


STILLS: dict[str, Callable[[Figure, QBuffer], None]] = {".png": _png, ".svg": _svg, ".pdf": _pdf}


def _gif(figure: Figure, engine: Engine) -> bytes:
    from PIL import Image

    from .gif import animation, frame_of

    document, trace = figure.document, figure.scene.trace
    if trace is None:
        raise ValueError("an animation needs a classifier with a timeline, such as the perceptron")
    count = len(trace.numbers)
    # All the early steps, where most happens, then ever fewer.
    steps = range(count) if count <= MOST_FRAMES else np.unique(np.geomspace(1, count, MOST_FRAMES).round() - 1)
    frames: list[Image.Image] = []
    for step in [*map(int, steps), None]:
        with progress.part(len(frames), len(steps) + 1):
            figure.compute(engine, replace(document, step=step))
        figure.caption = "\n".join(figure.scene.step_caption())
        frames.append(frame_of(figure.image()))
    each = int(np.clip(12_000 / len(frames), 100, 700))
    return animation(frames, [each] * len(steps) + [2500])


def save_figure(document: Document, path: Path, width: int, height: int) -> tuple[str, ...]:
    """Write the format that the suffix names, and return the fit's notes."""
    with blaming(path):
        suffix = path.suffix.lower()
        if suffix not in (*STILLS, ".gif"):
            raise ValueError(f"the name must end in one of {', '.join(STILLS)} or .gif")
        most = LARGEST_GIF if suffix == ".gif" else SIDES[1]
        if min(width, height) < SIDES[0] or max(width, height) > most:
            raise ValueError(f"each side must be from {SIDES[0]} to {most:,} pixels")
        ensure_application()
        figure, engine = Figure(document, QSize(width, height), with_caption=suffix == ".gif"), Engine()
        figure.compute(engine)
        data = _gif(figure, engine) if suffix == ".gif" else _in_memory(partial(STILLS[suffix], figure))
        write_atomically(path, data)
    return tuple(figure.scene.notes)
