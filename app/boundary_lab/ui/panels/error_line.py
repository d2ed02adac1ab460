"""The errors in one line, for when the Model tab is out of sight."""

from PySide6.QtWidgets import QLabel

from ...compute.sketch import is_shown
from ..session import Session
from . import report


class ErrorLine(QLabel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setContentsMargins(10, 2, 10, 3)
        session.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        results = ("Training", self._session.scene.training), ("Test", self._session.scene.testing)
        texts = [f"{report.quiet(f'{name} error')} <b>{result.error:.1%}</b>" for name, result in results if result]
        hidden = not any(is_shown(self._session.document, role) for role in ("boundary", "regions"))
        self.setText(" " if hidden else "&nbsp;&nbsp;&nbsp; ".join(texts))
