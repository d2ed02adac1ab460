"""Colours, type and icons. Widgets read these as they are built or painted, so a change rebuilds the window."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from importlib.resources import files
from typing import ParamSpec, TypeVar

from PySide6.QtGui import QColor, QFont, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from ..document import UNLABELLED

Given = ParamSpec("Given")
Made = TypeVar("Made")


@dataclass(frozen=True)
class Colours:
    is_dark: bool
    ink: str
    muted: str
    disabled: str
    rule: str
    paper: str
    panel: str
    shade: str
    accent: str
    chosen: str  # behind a pressed button
    chosen_edge: str
    note: str
    note_edge: str
    right: str  # behind a count of correct decisions
    wrong: str
    alert: str
    positive: str
    negative: str
    green: str
    magenta: str
    classes: tuple[str, ...]  # the first seven are Okabe and Ito's colour-blind-safe set


LIGHT = Colours(
    is_dark=False,
    ink="#1c2430",
    muted="#5b6675",
    disabled="#a3abb7",
    rule="#d9dee6",
    paper="#ffffff",
    panel="#f6f7f9",
    shade="#e7ebf1",
    accent="#2563c9",
    chosen="#dbe7fb",
    chosen_edge="#a9c3ef",
    note="#fff6dc",
    note_edge="#e3c56b",
    right="#dcefe4",
    wrong="#fbdfe2",
    alert="#c4122f",
    positive="#6d3fb0",
    negative="#1f8a70",
    green="#0b7a4b",
    magenta="#b5179e",
    classes=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#d8cb2a"),
        *("#332288", "#882255", "#999933", "#44aa99", "#aa4499", "#8c5a2b", "#117733"),
        *("#ee6677", "#6f7fd8", "#7fbf3f", "#4d5b66", "#f0a590", "#00b7c7"),
    ),
)
DARK = Colours(
    is_dark=True,
    ink="#e8ecf2",
    muted="#a5afbd",
    disabled="#626b78",
    rule="#39414d",
    paper="#14181e",
    panel="#20252d",
    shade="#303743",
    accent="#74a7ff",
    chosen="#263c60",
    chosen_edge="#4570b5",
    note="#40361a",
    note_edge="#8f7730",
    right="#1d4030",
    wrong="#54252c",
    alert="#ff7085",
    positive="#c3a1ff",
    negative="#35a98c",
    green="#4fd69a",
    magenta="#ff85e8",
    classes=(
        *("#2386c8", "#f5b335", "#0fae80", "#d98ab6", "#e56a0c", "#8fd3f7", "#f0e442"),
        *("#7a6ae0", "#c2457f", "#a8a83d", "#55c2b0", "#c765b6", "#b57a42", "#35994f"),
        *("#ee6677", "#93a1f0", "#7fbf3f", "#8595a3", "#f0a590", "#00b7c7"),
    ),
)
CLASS_SHAPES = ("circle", "square", "triangle", "diamond", "wedge", "star", "pentagon")

colours = LIGHT  # exports are drawn in a process of their own, and so are always light
scale = 1.0  # of type, icons and the canvas's marks


def cached(make: Callable[Given, Made]) -> Callable[Given, Made]:
    """Remembers something that is made from the current colours."""
    remembered: Callable[..., Made] = lru_cache(1024)(lambda _colours, *given, **named: make(*given, **named))

    @wraps(make)
    def get(*arguments: Given.args, **keywords: Given.kwargs) -> Made:
        return remembered(colours, *arguments, **keywords)

    return get


def class_colour(class_id: int) -> str:
    return "#aab1bb" if class_id == UNLABELLED else colours.classes[class_id]


def class_shape(class_id: int) -> str:
    return "circle" if class_id == UNLABELLED else CLASS_SHAPES[class_id % len(CLASS_SHAPES)]


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def stronger(colour: QColor, percent: int) -> QColor:
    """Further from the paper's colour."""
    return colour.lighter(percent) if colours.is_dark else colour.darker(percent)


def _style_sheet() -> str:
    c, icon_side, knob = colours, round(16 * scale), 2 * round(7 * scale)
    # Fusion outlines these in a darker shade of the panel, which cannot be seen in the dark.
    empty_boxes = f"""
QCheckBox::indicator:unchecked {{ border: 1px solid {c.muted}; width: 12px; height: 12px; }}
QRadioButton::indicator:unchecked {{ border: 1px solid {c.muted}; width: 12px; height: 12px; border-radius: 7px; }}
"""
    return f"""{empty_boxes * c.is_dark}
QToolBar {{ border: none; border-bottom: 1px solid {c.rule}; padding: 3px 6px; spacing: 2px; background: {c.panel}; }}
QToolBar::separator {{ background: {c.rule}; width: 1px; margin: 5px 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; icon-size: {icon_side}px; }}
QToolButton:hover {{ background: {c.shade}; }}
QToolButton:checked {{ background: {c.chosen}; border-color: {c.chosen_edge}; }}
QToolButton:focus {{ border-color: {c.accent}; }}
QToolButton#fold {{ color: {c.muted}; background: none; border-color: transparent; padding: 2px 0; }}
QToolButton#fold:focus {{ color: {c.accent}; }}
QToolButton#reset {{ padding: 0; }}
QSlider::groove {{ height: 4px; border-radius: 2px; background: {c.rule}; }}
QSlider::sub-page {{ border-radius: 2px; background: {c.accent}; }}
QSlider::sub-page:disabled {{ background: {c.disabled}; }}
QSlider::handle {{ width: {knob - 2}px; margin: -{knob // 2 - 2}px 0; border-radius: {knob // 2}px;
    border: 1px solid {c.muted}; background: {c.ink if c.is_dark else c.paper}; }}
QSlider::handle:focus {{ border-color: {c.accent}; background: {c.accent}; }}
QSlider {{ min-height: {knob + 2}px; }}
QStatusBar {{ border-top: 1px solid {c.rule}; color: {c.muted}; }}
QStatusBar::item {{ border: none; }}
QSplitter::handle {{ background: {c.rule}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {c.rule}; }}
QTabBar::tab {{ padding: 7px 6px; border: none; border-bottom: 2px solid transparent; color: {c.muted}; }}
QTabBar::tab:selected {{ color: {c.ink}; border-bottom-color: {c.accent}; }}
QTabBar::tab:selected:focus {{ background: {c.chosen}; }}
QLabel#heading {{ font-weight: 600; }}
QLabel#label {{ font-weight: 600; color: {c.accent}; }}
QLabel#quiet {{ color: {c.muted}; }}
QFrame#note {{ background: {c.note}; border: 1px solid {c.note_edge}; border-radius: 6px; }}
QFrame#hint {{ background: {c.paper}; border: 1px solid {c.chosen_edge}; border-radius: 6px; }}
QFrame#card {{ background: {c.paper}; border: 1px solid {c.rule}; border-radius: 6px; }}
QToolButton#contents::menu-indicator {{ image: none; }}
QTextBrowser#answer {{ color: {c.green}; background: none; }}
QFrame#popup {{ background: {c.panel}; border: 1px solid {c.disabled}; }}
"""


def _palette() -> QPalette:
    c, role = colours, QPalette.ColorRole
    palette = QPalette(QColor(c.shade if c.is_dark else c.panel), QColor(c.panel))
    for text in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(text, QColor(c.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(c.disabled))
    for colour, roles in (
        (c.paper, (role.Base, role.HighlightedText, role.ToolTipBase)),
        (c.accent, (role.Highlight, role.Accent, role.Link)),
        (c.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette


@cache
def _set_up() -> QFont:
    """Returns the system's font."""
    QApplication.setStyle("Fusion")
    QApplication.setWindowIcon(QIcon(str(files("boundary_resources") / "icon.svg")))
    return QApplication.font()


def scaled(font: QFont, factor: float) -> QFont:
    copy = QFont(font)
    copy.setPointSizeF(font.pointSizeF() * factor)
    return copy


def apply_theme(wanted: Colours = LIGHT, size: float = 1.0) -> None:
    global colours, scale
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    colours, scale = wanted, size
    application.setFont(scaled(_set_up(), size))
    application.setPalette(_palette())
    application.setStyleSheet(_style_sheet())


@cache
def _icon_paths() -> dict[str, str]:
    return dict(json.loads((files("boundary_resources") / "icons.json").read_bytes()))


@cached
def icon(name: str) -> QIcon:
    made = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, colours.ink), (QIcon.Mode.Disabled, colours.disabled)):
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
        drawing = f'<svg viewBox="0 0 24 24" width="72" height="72"><path {pen} d="{_icon_paths()[name]}"/></svg>'
        made.addPixmap(QPixmap.fromImage(QImage.fromData(drawing.encode())), mode)
    return made
