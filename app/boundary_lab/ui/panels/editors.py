"""One editor for each kind of declared parameter."""

import math
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from boundary_classifiers.parameters import Choice, Number, Parameter, Switch

from ..guard import guarded
from .widgets import ComboBox, Slider, column, having, icon_button, plain_label, row, tip

NOTCHES = 200


class Editor(QWidget):
    edited = Signal(object)  # a value, or its text
    held = Signal(bool)

    def __init__(self, parameter: Parameter, default: Any) -> None:
        super().__init__()
        self._default = default
        self.title = f"{parameter.label} {parameter.symbol}".strip()
        self.label = plain_label(self.title)
        self.reset = icon_button("restore", f"Reset {self.title}")
        self.reset.setObjectName("reset")
        self.reset.clicked.connect(lambda: self.edited.emit(default))
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.setToolTip(tip(parameter.help))

    def show_value(self, value: Any, chosen: float | None = None, length: float = 1.0) -> None:
        """`chosen` is the number behind a named value, and `length` the spread of the data."""
        self.reset.setVisible(value != self._default)


@guarded
class _Box(QLineEdit):
    def event(self, event: QEvent) -> bool:
        """Once a value has been entered, Space is the timeline's again."""
        asking = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and event.text() == " "
        return False if asking and not self.isModified() else super().event(event)


class _TypedEditor(Editor):
    def __init__(self, parameter: Parameter, default: Any) -> None:
        super().__init__(parameter, default)
        self.box = having(_Box(alignment=Qt.AlignmentFlag.AlignRight), accessibleName=self.title)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 8)
        self.box.editingFinished.connect(self._typed)
        self._text = ""
        self.heading = row(self.label, self.reset, self.box)
        self.heading.setStretch(0, 1)

    def _typed(self) -> None:
        if self.box.isModified():
            typed = self.box.text().replace("−", "-").replace("∞", "inf")
            self.box.setText(self._text)  # stays if the typed value is refused
            self.edited.emit(typed)

    def _show_text(self, text: str) -> None:
        self._text = text
        if not self.box.isModified() and text != self.box.text():
            self.box.setText(text)
            self.box.setCursorPosition(0)


class TextEditor(_TypedEditor):
    def __init__(self, parameter: Parameter, default: Any) -> None:
        super().__init__(parameter, default)
        self.setLayout(self.heading)

    def show_value(self, value: Any, chosen: float | None = None, length: float = 1.0) -> None:
        super().show_value(value)
        self._show_text(value if isinstance(value, str) else ", ".join(map(str, value)))


class NumberEditor(_TypedEditor):
    """A typed value and a slider, and a choice of the named values if there are any."""

    def __init__(self, parameter: Number, default: Any) -> None:
        super().__init__(parameter, default)
        self._parameter, self._length = parameter, 1.0
        low, high = parameter.slider
        self._notches = int(high - low) if parameter.integer and not parameter.log else NOTCHES
        self._number: float = (
            default
            if isinstance(default, int | float) and default not in parameter.named
            else self._at(self._notches // 4)
        )
        self.slider = Slider()
        self.slider.setAccessibleName(self.title)
        self.slider.show_position(0, self._notches)
        self.slider.valueChanged.connect(lambda position: self.edited.emit(self._at(position)))
        self.slider.held.connect(self.held)
        layout = column(self.heading, self.slider, spacing=1)
        self.setLayout(layout)
        self._names = list(parameter.named)
        self.named: QCheckBox | ComboBox | None = None
        if len(self._names) == 1:
            self.named = QCheckBox(parameter.named[self._names[0]])
            self.named.clicked.connect(lambda on: self.edited.emit(self._names[0] if on else self._number))
        elif self._names:
            self.named = ComboBox()
            self.named.addItems([*parameter.named.values(), "As typed"])
            self.named.activated.connect(lambda index: self.edited.emit([*self._names, self._number][index]))
        if self.named is not None:
            layout.addWidget(self.named)

    def _at(self, position: int) -> float:
        return self._parameter.along(position / self._notches, self._length)

    def _position(self, value: float) -> int:
        low, high = self._parameter.ends(self._length)
        value = min(max(value, low), high)
        along = math.log(value / low) / math.log(high / low) if self._parameter.log else (value - low) / (high - low)
        return round(along * self._notches)

    def show_value(self, value: Any, chosen: float | None = None, length: float = 1.0) -> None:
        super().show_value(value)
        is_named = value in self._names
        if self._parameter.length and not self.slider.isSliderDown():
            self._length = length
        if not is_named:
            self._number = value
        elif chosen is not None:
            self._number = int(chosen) if self._parameter.integer else float(f"{chosen:.3g}")
        shown = self._number if isinstance(value, str) else value
        self._show_text("∞" if shown == math.inf else str(shown) if self._parameter.integer else f"{shown:.6g}")
        if not self.slider.isSliderDown() and self._at(self.slider.value()) != shown:
            self.slider.show_position(self._position(shown), self._notches)
        if isinstance(self.named, QCheckBox):
            self.named.setChecked(is_named)
        elif self.named is not None:
            self.named.setCurrentIndex(self._names.index(value) if is_named else len(self._names))


class ChoiceEditor(Editor):
    def __init__(self, parameter: Choice, default: Any) -> None:
        super().__init__(parameter, default)
        self._options = list(parameter.options)
        self.combo = ComboBox()
        self.combo.setAccessibleName(self.title)
        self.combo.addItems(list(parameter.options.values()))
        self.combo.activated.connect(lambda index: self.edited.emit(self._options[index]))
        self.label.setWordWrap(False)
        width = self.fontMetrics().horizontalAdvance
        longest = width(max(parameter.options.values(), key=width))
        if width(self.title) + longest < 9 * self.fontMetrics().height():
            self.combo.setMinimumWidth(longest + 34)
            self.setLayout(row(self.label, None, self.reset, self.combo, spacing=2))
        else:
            self.setLayout(column(row(self.label, None, self.reset), self.combo, spacing=1))

    def show_value(self, value: Any, chosen: float | None = None, length: float = 1.0) -> None:
        super().show_value(value)
        self.combo.setCurrentIndex(self._options.index(value))


class SwitchEditor(Editor):
    def __init__(self, parameter: Switch, default: Any) -> None:
        super().__init__(parameter, default)
        self.check = QCheckBox(self.title)
        self.check.clicked.connect(lambda on: self.edited.emit(on))
        self.setLayout(row(self.check, None, self.reset))

    def show_value(self, value: Any, chosen: float | None = None, length: float = 1.0) -> None:
        super().show_value(value)
        self.check.setChecked(value)


def make_editor(parameter: Parameter, default: Any) -> Editor:
    match parameter:
        case Number():
            return NumberEditor(parameter, default)
        case Choice():
            return ChoiceEditor(parameter, default)
        case Switch():
            return SwitchEditor(parameter, default)
    return TextEditor(parameter, default)
