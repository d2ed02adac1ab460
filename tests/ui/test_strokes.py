import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtGui import QImage, QPainter

from boundary_lab.compute.curves import joined
from boundary_lab.compute.scene import Lines, Viewport
from boundary_lab.document import View
from boundary_lab.ui.canvas.painting import paint_primitives
from boundary_lab.ui.canvas.strokes import dashed

TURN = np.linspace(0, 2 * np.pi, 80)
RING = 100 + 70 * np.column_stack([np.cos(TURN), np.sin(TURN)])


def ink(role, xy, draft):
    image = QImage(200, 200, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        viewport = Viewport(View(0, 200, 0, 200), 200, 200)
        paint_primitives(painter, [Lines(role, xy, 0)], viewport, 10, None, draft=draft)
    return (np.frombuffer(image.constBits(), np.uint32) >> 24) / 255


def test_dashes_turn_corners():
    parts = dashed(np.array([[0, 6], [6, 6 + 7j]]), dash=3, gap=2)
    assert_allclose(parts, [[0, 3], [5, 6], [6, 6 + 2j], [6 + 4j, 6 + 7j]])


@pytest.mark.parametrize(
    ("role", "xy"),
    [
        ("boundary", joined([RING, RING / 3 + 70])),
        ("density", np.repeat(RING, 2, axis=0)),
        ("margin", RING),
        ("resample", RING),
    ],
)
def test_a_draft_line_looks_like_a_careful_one(qapp, role, xy):
    careful, draft = ink(role, xy, draft=False), ink(role, xy, draft=True)
    assert 0 < np.abs(draft - careful).sum() < 0.1 * careful.sum()


def test_a_line_that_runs_far_off_the_canvas_is_left_to_the_path(qapp):
    xy = np.vstack([RING, [1e12, 100]])
    assert (ink("margin", xy, draft=True) == ink("margin", xy, draft=False)).all()
