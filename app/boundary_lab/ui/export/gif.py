"""Frames as an animated GIF, without banding in the tints."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from scipy.spatial import KDTree

EXACT = 170  # of a frame's 255 colours; one more is left for transparency


def frame_of(image: QImage) -> Image.Image:
    """The commonest colours, which are the tints, stay exact. The others cover the edges of lines and text."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    packed, counts = np.unique(pixels, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].copy()
    spread = Image.fromarray(colours[None]).quantize(255 - EXACT, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = np.vstack([colours[np.argsort(-counts)[:EXACT]], np.reshape(spread, (-1, 3))]).astype(np.uint8)
    nearest = np.asarray(KDTree(palette).query(colours)[1], dtype=np.uint8)
    frame = Image.fromarray(nearest[np.searchsorted(packed, pixels)].reshape(image.height(), image.width()))
    frame.putpalette(palette.tobytes())
    return frame


def animation(frames: Sequence[Image.Image], milliseconds: list[int]) -> bytes:
    out = io.BytesIO()
    frames[0].save(out, "GIF", save_all=True, append_images=frames[1:], duration=milliseconds, loop=0)
    return out.getvalue()
