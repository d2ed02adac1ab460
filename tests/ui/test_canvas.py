from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QInputDialog

from boundary_classifiers import CATALOGUE
from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.roles import ROLES
from boundary_lab.document import Document, PointClass, Points, Recipe, edits
from boundary_lab.document.generators import generate
from boundary_lab.ui import theme
from boundary_lab.ui.canvas.legend import legend_entries
from boundary_lab.ui.canvas.plot import tick_text
from driver import CONTROL, PLAIN, RIGHT, SHIFT, boundary_of
from samples import T_LABELS, T

TRIANGLES = Document(Points.of(T - 2, T_LABELS), classifier="lda")


def test_it_opens_on_a_fitted_example_whose_boundary_the_first_click_moves(lab):
    before = boundary_of(lab.session.scene)
    assert before
    assert "Click to add a point" in lab.banner_text()
    assert lab.canvas.width() * lab.canvas.height() > 1280 * 720 / 2
    lab.click((-2, -1))
    assert_allclose(lab.document.points.xy[-1], (-2, -1), atol=0.02)
    assert boundary_of(lab.settle()) != before
    assert not lab.banner_text()


def test_clicks_add_points_of_the_class_picked_by_number(lab):
    lab.load(Document())
    assert "Click anywhere" in lab.banner_text()
    lab.click((0, 0))
    lab.key("2")
    lab.drag(lab.pixel((1, 1)), lab.pixel((1, 1)) + QPoint(2, 1))  # a click that slips
    lab.key("3")  # one past the last class makes a new one
    lab.click((1, 1))  # on top of another point
    assert lab.document.points.ids.tolist() == [0, 1, 2]
    assert_allclose(lab.document.points.xy, [(0, 0), (1, 1), (1, 1)], atol=0.02)
    lab.click((0, 0), button=RIGHT)
    assert lab.document.points.ids.tolist() == [1, 2]


def test_the_boundary_follows_a_drag_which_is_one_undo(lab):
    seen = [boundary_of(lab.load(TRIANGLES))]
    lab.press((1, 1))
    for y in (0, -1):
        lab.move((1, y))
        lab.wait(lambda: boundary_of(lab.session.scene) != seen[-1])
        seen.append(boundary_of(lab.settle()))
    lab.release((1, -1))
    assert_allclose(lab.document.points.xy[3], (1, -1), atol=0.03)
    assert boundary_of(lab.settle()) == boundary_of(lab.cold_scene())
    moved = lab.document
    lab.key("z", CONTROL)
    assert lab.document == TRIANGLES
    assert boundary_of(lab.settle()) == seen[0]
    lab.key("z", CONTROL | SHIFT)
    assert lab.document == moved


def test_spray_and_erase_are_one_undo_each(lab):
    lab.load(Document())
    lab.key("s")
    lab.drag(*[(x, 0) for x in np.linspace(-3, 3, 20)])
    sprayed = lab.document
    assert len(sprayed.points) >= 30
    assert np.ptp(sprayed.points.xy[:, 0]) > 5
    lab.key("e")
    lab.drag((-3.5, 0), (0, 0))  # one quick stroke
    x, y = sprayed.points.xy.T
    assert len(lab.document.points) <= len(x) - ((x < 0) & (x > -3.5) & (np.abs(y) < 0.3)).sum() < len(x)
    assert (lab.document.points.xy[:, 0] > 0.5).sum() == (x > 0.5).sum()
    lab.key("z", CONTROL)
    assert lab.document == sprayed
    lab.key("z", CONTROL)
    assert not len(lab.document.points)


def test_a_selection_moves_rotates_relabels_and_deletes(lab):
    lab.load(TRIANGLES)
    lab.key("v")
    lab.drag((0.5, 0.5), (2.5, 2.5))
    assert lab.session.selection.tolist() == [3, 4, 5]
    lab.drag((1, 1), (0, 1))
    assert_allclose(lab.document.points.xy[3:], T[3:] - [3, 2], atol=0.03)

    before = lab.document.points.xy[3:]
    centre, hand = before.mean(axis=0), lab.canvas._hand
    handle = lab.canvas.current_viewport().to_data(hand.handle())
    quarter_turn = np.array([[0, 1], [-1, 0]])
    lab.drag(handle, centre + (handle - centre) @ quarter_turn)
    assert_allclose(lab.document.points.xy[3:], centre + (before - centre) @ quarter_turn, atol=0.03)

    lab.click((-2, -2), keys=SHIFT)
    lab.key("1")
    assert not lab.document.points.ids.any()
    lab.key(Qt.Key.Key_Delete)
    assert_allclose(lab.document.points.xy, T[1:3] - 2)
    for _ in range(4):
        lab.key("z", CONTROL)
    assert lab.document == TRIANGLES


def test_a_command_in_mid_drag_ends_the_drag_first(lab):
    lab.load(TRIANGLES)
    lab.press((0, 3))
    lab.move((1, 3))
    lab.key("z", CONTROL)
    lab.move((2, 3))
    lab.release((2, 3))
    assert lab.document == TRIANGLES


def test_zooming_panning_and_fitting_are_not_edits(lab):
    lab.load(TRIANGLES)
    anchor, apart = lab.pixel((1, 1)), (lab.pixel((1, 1)) - lab.pixel((0, 1))).x()
    pointed = lab.place_under(anchor)

    def scroll(pixels, angle, phase):
        at = QPointF(anchor)
        QApplication.sendEvent(
            lab.surface, QWheelEvent(at, at, pixels, angle, Qt.MouseButton.NoButton, PLAIN, phase, False)
        )

    scroll(QPoint(), QPoint(0, 240), Qt.ScrollPhase.NoScrollPhase)
    assert lab.pixel(pointed) == anchor
    assert (zoomed := (lab.pixel((1, 1)) - lab.pixel((0, 1))).x()) > 1.3 * apart
    at, device = QPointF(anchor), QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        lab.surface, QNativeGestureEvent(Qt.NativeGestureType.ZoomNativeGesture, device, 2, at, at, at, -0.5, QPointF())
    )
    assert (lab.pixel((1, 1)) - lab.pixel((0, 1))).x() == pytest.approx(zoomed / 2, abs=2)
    scroll(QPoint(30, 10), QPoint(0, 40), Qt.ScrollPhase.ScrollUpdate)
    lab.drag(anchor, anchor + QPoint(-50, 20), button=RIGHT)
    assert lab.pixel(pointed) == anchor + QPoint(-20, 30)
    lab.key("f")
    assert lab.document == edits.fit_view(TRIANGLES)
    assert lab.session.history.undo_title is None


def test_classes_are_added_renamed_and_removed(lab, monkeypatch):
    lab.load(TRIANGLES)
    lab.key("a", CONTROL)
    for _ in range(19):
        lab.push(lab.window.classes.plus)
    assert lab.document.points == TRIANGLES.points
    assert len(lab.document.classes) == 20
    assert lab.window.width() == 1280
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>R&D", True))
    lab.push(lab.window.classes.chips[1])
    lab.window.commands.actions["rename-class"].trigger()
    assert lab.document.names[1] == "<b>R&D"
    lab.wait(lambda: "<b>R&D" in lab.window.tabs.model.report.toPlainText())
    lab.window.commands.actions["remove-class"].trigger()
    assert lab.document.points.ids.tolist() == [0, 0, 0]


def test_eleven_classes_agree_in_colour_across_points_and_regions(lab):
    angles = 2 * np.pi * np.arange(11) / 11
    centres = 2.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    ids = [0, *range(2, 12)]  # with a gap, where an emptied class was
    classes = tuple(PointClass(k, str(k)) for k in range(12))
    lab.load(
        Document(
            Points.of(centres, ids), classes=classes, classifier="kde", overlays={"estimate": False, "kernel": False}
        )
    )
    image = lab.surface.grab().toImage()
    for centre, class_id in zip(centres, ids, strict=True):
        wanted = QColor(theme.class_colour(class_id))
        assert image.pixelColor(lab.pixel(centre)) == wanted
        assert abs(image.pixelColor(lab.pixel(1.15 * centre)).hue() - wanted.hue()) <= 8


def test_every_classifier_paints_and_every_mark_is_in_the_legend(lab):
    everything = replace(generate(Recipe("blobs", size=50, noise=0.6)), overlays=dict.fromkeys(ROLES, True), step=2)
    for classifier in CATALOGUE:
        scene = lab.load(replace(everything, classifier=classifier))
        lab.surface.grab()
        explained = {entry.role for entry in legend_entries(lab.document, scene.primitives)}
        for role in {primitive.role for primitive in scene.primitives} - {"regions"}:
            assert role in explained or ROLES[role].switch in explained


def test_the_shortcuts_of_a_drag_paint_the_same_pixels(lab):
    lab.load(replace(generate(Recipe("row", size=50)), classifier="svm"))
    draft = Engine().scene(Request(lab.document, lab.canvas.current_viewport(), draft=True))
    lab.session.show_scene(draft, lab.document)
    inside = lab.canvas.box.sceneBoundingRect().toRect().adjusted(2, 2, -2, -2)
    with_axes = lab.surface.grab().copy(inside).toImage()

    def difference():
        direct = lab.surface.grab(inside).toImage()  # which leaves out pyqtgraph
        ours, theirs = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in (direct, with_axes))
        return np.abs(ours - theirs).max()

    assert difference() <= 1  # Qt rounds a line differently where it is clipped
    lab.canvas.prepare(draft.primitives[0])
    assert difference() <= 1
    lab.canvas.prepare(replace(draft.primitives[0], codes=0 * draft.primitives[0].codes))  # those of the next frame
    assert difference() <= 1


def test_a_crowd_paints_in_its_colours(lab):
    lab.load(replace(generate(Recipe("xor", size=50_000)), overlays={"density": False, "mean": False}))
    image = lab.surface.grab().toImage()
    assert image.pixelColor(lab.pixel((1.7, 1.7))) == QColor(theme.class_colour(0))
    assert image.pixelColor(lab.pixel((-1.7, 1.7))) == QColor(theme.class_colour(1))


@pytest.mark.parametrize(
    ("value", "spacing", "text"),
    [
        (-2, 1, "−2"),
        (0.30000000000000004, 0.1, "0.3"),
        (1e9 + 2, 2, "1000000002"),
        (1e-17, 0.5, "0"),
        (4e12, 2e12, "4e+12"),
    ],
)
def test_tick_text(value, spacing, text):
    assert tick_text(value, spacing) == text


def test_a_thinned_crowd_of_lines_says_so(lab):
    scene = lab.load(replace(generate(Recipe(size=12_000)), classifier="fisher"))
    assert sum(len(p.xy) // 3 for p in scene.primitives if p.role == "drop") == 2400
    assert "Projection (1 in 5)" in [entry.text for entry in legend_entries(lab.document, scene.primitives)]


def test_the_field_covers_the_canvas_after_standardising(lab):
    lab.load(edits.fit_view(edits.place_points(lab.document, slice(None), lab.document.points.xy * [4, 1])))
    lab.push(lab.editor("standardise").check)
    assert boundary_of(lab.settle()) == boundary_of(lab.cold_scene())
