"""What the left mouse button does.

A gesture is a generator. It starts at the press, is sent each new position in pixels, and is sent None at the
release, so each reads from top to bottom and its state is its local variables.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from boundary_classifiers.arrays import Array, Indices

from ...compute.scene import Viewport
from ...document import EditError, View, edits
from ...document.model import Line
from ..session import NO_ROWS, Session

Gesture: TypeAlias = Generator[None, Array | None, None]
REACH = 8  # how near a press must be to take hold of a point, in pixels
SLIP = 4  # a press that moves no further than this is a click
BRUSH = 26  # the radius of the spray and the eraser
HANDLE_HEIGHT = 26


class Hand:
    """What a gesture can see and touch."""

    def __init__(self, session: Session, viewport: Callable[[], Viewport]) -> None:
        self.session, self.viewport = session, viewport
        self.moving: Indices | None = None
        self.band: QRectF | None = None
        self.probe_fixed = False
        self.extending = False  # Shift is held
        self.random = np.random.default_rng()

    def pixels(self, rows: Indices | slice = slice(None)) -> Array:
        return self.viewport().to_pixels(self.session.document.points.xy[rows])

    def place(self, pixels: Array) -> Array:
        """Coordinates with no more decimals than a pixel can express, so that they read well in the table."""
        viewport = self.viewport()
        scale = 10.0 ** np.ceil(0.5 - np.log10(np.abs(viewport.pixel)))
        placed: Array = np.round(viewport.to_data(pixels) * scale) / scale
        return placed

    def near(self, at: Array, radius: float) -> Indices:
        """The points within `radius` pixels, nearest first; of points in one place, the latest first."""
        viewport, xy = self.viewport(), self.session.document.points.xy
        centre, reach = viewport.to_data(at), radius * np.abs(viewport.pixel)
        rows = np.flatnonzero(np.abs(xy[:, 0] - centre[0]) <= reach[0])[::-1]
        distances = np.hypot(*(self.pixels(rows) - at).T)
        close = np.flatnonzero(distances <= radius)
        return rows[close[np.argsort(distances[close], kind="stable")]]

    def selection_box(self) -> QRectF | None:
        if len(self.session.selection) < 2:
            return None
        pixels = np.clip(self.pixels(self.session.selection), -1e4, 1e4)
        return QRectF(QPointF(*pixels.min(axis=0) - 11), QPointF(*pixels.max(axis=0) + 11))

    def handle(self) -> Array | None:
        """Where the selection's rotation handle is: above it, but never off the canvas."""
        box = self.selection_box()
        return None if box is None else np.array([box.center().x(), max(box.top() - HANDLE_HEIGHT, 12)])


def _past_slip(start: Array) -> Generator[None, Array | None, Array | None]:
    """Wait to see whether this is a drag, and return where it has got to; None if it was a click."""
    while (at := (yield)) is not None and np.hypot(*(at - start)) <= SLIP:
        pass
    return at


def _carry(hand: Hand, rows: Indices, start: Array, at: Array | None) -> Gesture:
    viewport = hand.viewport()
    offsets = hand.session.document.points.xy[rows] - viewport.to_data(start)
    hand.moving, grabbed, original = rows, hand.place(start), hand.session.document.points.xy[rows]
    while at is not None:
        if len(rows) == 1:
            xy = hand.place(at + offsets / hand.viewport().pixel)
        else:
            xy = original + (hand.place(at) - grabbed)  # the same shift for all keeps the group's exact shape
        hand.session.edit("Move points", edits.place_points, rows, xy)
        at = yield


def add(hand: Hand, start: Array) -> Gesture:
    session, held = hand.session, hand.near(start, REACH)[:1]
    session.select(NO_ROWS)
    if len(held) and (at := (yield from _past_slip(start))) is not None:
        session.begin("Move point")
        yield from _carry(hand, held, start, at)
        return
    session.begin("Add point")
    if session.edit("Add point", edits.add_points, hand.place(start), session.active_class) and not len(held):
        newest = np.array([len(session.document.points) - 1])
        yield from _carry(hand, newest, start, (yield from _past_slip(start)))


def spray(hand: Hand, start: Array) -> Gesture:
    hand.session.begin("Spray points")
    at: Array | None = start
    previous = sprayed = start
    while at is not None:
        # A burst for every few pixels travelled, and one each time that the resting position is repeated.
        if np.array_equal(at, previous) or np.hypot(*(at - sprayed)) >= 9:
            burst, sprayed = at + hand.random.normal(0, BRUSH / 2, (2, 2)), at
            hand.session.edit("Spray points", edits.add_points, hand.place(burst), hand.session.active_class)
        previous, at = at, (yield)


def erase(hand: Hand, start: Array) -> Gesture:
    hand.session.begin("Erase points")
    at: Array | None = start
    while at is not None:
        # All along the way from the last position, or a quick stroke would leave gaps.
        stroke = np.linspace(start, at, 2 + int(np.hypot(*(at - start)) / (BRUSH / 3)))
        rows = np.concatenate([hand.near(spot, BRUSH) for spot in stroke])
        hand.session.edit("Erase points", edits.delete_points, rows)
        start, at = at, (yield)


def _rotate(hand: Hand, start: Array) -> Gesture:
    session, viewport = hand.session, hand.viewport()
    session.begin("Rotate points")
    rows, units = session.selection, np.abs(viewport.pixel)  # turn as it looks on screen, whatever the axes
    centre = session.document.points.xy[rows].mean(axis=0)
    arms = (session.document.points.xy[rows] - centre) / units
    pivot, hand.moving = viewport.to_pixels(centre), rows
    while (at := (yield)) is not None:
        angle = -np.angle(complex(*(at - pivot)) * complex(*(start - pivot)).conjugate())  # pixels run downwards
        if hand.extending:
            angle = np.round(angle / (np.pi / 12)) * np.pi / 12
        cos, sin = np.cos(angle), np.sin(angle)
        session.edit("Rotate points", edits.place_points, rows, centre + arms @ [[cos, sin], [-sin, cos]] * units)


def select(hand: Hand, start: Array) -> Gesture:
    session = hand.session
    handle, box, held = hand.handle(), hand.selection_box(), hand.near(start, REACH)[:1]
    if handle is not None and np.hypot(*(start - handle)) <= REACH + 3:
        yield from _rotate(hand, start)
    elif len(held) and hand.extending:
        session.select(np.setxor1d(session.selection, held))
    elif not hand.extending and (len(held) or (box is not None and box.contains(*start))):
        if len(held) and held[0] not in session.selection:
            session.select(held)
        if (at := (yield from _past_slip(start))) is None:
            session.select(held)
        else:
            session.begin("Move points")
            yield from _carry(hand, session.selection, start, at)
    else:
        kept, pixels = session.selection if hand.extending else NO_ROWS, hand.pixels()
        session.select(kept)
        while (at := (yield)) is not None:
            hand.band = QRectF(QPointF(*start), QPointF(*at)).normalized()
            inside = ((pixels >= np.minimum(start, at)) & (pixels <= np.maximum(start, at))).all(axis=1)
            session.select(np.union1d(kept, np.flatnonzero(inside)))


def move_view(session: Session, viewport: Viewport, shift: Array, zoom: float = 1.0) -> None:
    """Show what is now at pixel p at zoom·p + shift."""
    corners = np.array([[0, viewport.height], [viewport.width, 0]])
    (left, bottom), (right, top) = viewport.to_data((corners - shift) / zoom).tolist()
    try:
        session.look(view=View(left, right, bottom, top))
    except EditError:
        session.said.emit("That is as far as the view goes.")


def pan(hand: Hand, start: Array) -> Gesture:
    while (at := (yield)) is not None:
        move_view(hand.session, hand.viewport(), at - start)
        start = at


def delete_or_pan(hand: Hand, start: Array) -> Gesture:
    """The right button, with any tool."""
    if (at := (yield from _past_slip(start))) is None:
        hand.session.edit("Delete point", edits.delete_points, hand.near(start, REACH + 2)[:1])
    else:
        move_view(hand.session, hand.viewport(), at - start)
        yield from pan(hand, at)


def _line(hand: Hand, start: Array, end: Array) -> Line:
    (x0, y0), (x1, y1) = hand.place(np.array([start, end])).tolist()
    return (x0, y0), (x1, y1)


def point_at(hand: Hand, at: Array) -> None:
    """Until a click fixes it, the probe follows the mouse. Once there is a slice, it waits for a click."""
    focus = hand.session.document.focus
    if (focus.cut is None) if focus.probe is None else not hand.probe_fixed:
        hand.probe_fixed = False
        hand.session.focus(probe=_line(hand, at, at)[0], tab="model")


def probe(hand: Hand, start: Array) -> Gesture:
    session, place = hand.session, hand.session.document.focus.probe
    if (at := (yield from _past_slip(start))) is None:
        on_it = place is not None and np.hypot(*(hand.viewport().to_pixels(np.array(place)) - start)) <= REACH
        hand.probe_fixed = not (hand.probe_fixed and on_it)
        session.focus(probe=_line(hand, start, start)[0], tab="model")
    while at is not None:
        if np.hypot(*(at - start)) > SLIP:
            session.focus(cut=_line(hand, start, at), tab="model", probe=place if hand.probe_fixed else None)
        at = yield


def draw_line(hand: Hand, start: Array) -> Gesture:
    hand.session.begin("Draw your line")
    while (at := (yield)) is not None:
        if np.hypot(*(at - start)) > SLIP:
            hand.session.edit("Draw your line", replace, guess=_line(hand, start, at))


@dataclass(frozen=True)
class Tool:
    title: str
    icon: str
    key: str
    hint: str
    gesture: Callable[[Hand, Array], Gesture]
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    brush: bool = False  # shows its radius, and keeps working while the mouse rests


TOOLS = {
    "add": Tool(
        "Add",
        "add",
        "A",
        "Click to add a point, drag to move one, right-click to delete one.",
        add,
    ),
    "spray": Tool("Spray", "spray", "S", "Drag to spray points of the active class.", spray, brush=True),
    "select": Tool(
        "Select",
        "select",
        "V",
        "Drag a box around points. Then drag to move them, turn the handle, press a class's number, or Delete.",
        select,
        Qt.CursorShape.ArrowCursor,
    ),
    "erase": Tool("Erase", "erase", "E", "Drag over points to erase them.", erase, brush=True),
    "probe": Tool(
        "Probe",
        "probe",
        "P",
        "Point to see why. Click to fix the probe; drag a line for a slice; Esc clears both.",
        probe,
    ),
    "pan": Tool(
        "Pan",
        "pan",
        "H",
        "Drag to pan; scroll to zoom. With any tool, the right or middle button pans too.",
        pan,
        Qt.CursorShape.OpenHandCursor,
    ),
}
DRAW_LINE = Tool("Line", "", "", "Drag across the canvas to draw your own boundary.", draw_line)
