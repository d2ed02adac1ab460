"""The user's choice of theme, text size and layout, which lasts from one run to the next."""

from dataclasses import dataclass, field, fields

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QApplication

from . import theme

SCHEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
TEXT_SIZES = {"Small": 0.9, "Normal": 1.0, "Large": 1.2, "Largest": 1.4}


@dataclass
class Preferences:
    scheme: str = "System"
    text_size: str = "Normal"
    step_by_step: bool = False  # Page Down reveals a scene's outcome and answer before it moves on
    geometry: QByteArray = field(default_factory=QByteArray)
    # The widths of the side panels in lines of text, so that they follow its size. 0 is folded away.
    left: float = 18.0
    right: float = 18.0

    @classmethod
    def load(cls) -> "Preferences":
        loaded, stored = cls(), QSettings()
        for name, default in vars(cls()).items():
            if isinstance(value := stored.value(name, default, type(default)), type(default)):
                setattr(loaded, name, value)
        return loaded

    def store(self) -> None:
        for item in fields(self):
            QSettings().setValue(item.name, getattr(self, item.name))

    def look(self) -> tuple[theme.Colours, float]:
        """The colours and the scale of text that these choices come to now."""
        hints, scheme = QApplication.styleHints(), SCHEMES.get(self.scheme, Qt.ColorScheme.Unknown)
        hints.setColorScheme(scheme)  # for the title bar and the system's dialogs
        if scheme == Qt.ColorScheme.Unknown:
            scheme = hints.colorScheme()
        return theme.DARK if scheme == Qt.ColorScheme.Dark else theme.LIGHT, TEXT_SIZES.get(self.text_size, 1.0)
