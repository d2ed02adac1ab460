"""The Compare panel: a pinned boundary, the user's own line, and every classifier side by side."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from boundary_classifiers import CATALOGUE

from ...compute.sketch import is_shown
from ...document import edits
from ..session import Session
from ..views.base import Framed, Studies
from ..views.gallery import GalleryView
from ..views.scores import GuessView
from .widgets import Panel, button, column, having, plain_label, row, tip


class ComparePanel(Panel):
    def __init__(self, session: Session, studies: Studies, draw_line: Callable[[], None]) -> None:
        super().__init__(session)
        self.pin = button("Pin this boundary", lambda: session.edit("Pin the boundary", edits.pin))
        self.pin.setToolTip(tip("Keep it as a ghost, and shade where the next model disagrees."))
        self.unpin = button("Unpin", lambda: session.edit("Unpin the boundary", replace, pinned=None))
        self.follow = having(QCheckBox("Refit it as the points change"), toolTip=tip("To compare two methods live."))
        self.follow.clicked.connect(lambda on: session.edit("Change the pin", edits.follow_pin, on))
        self.draw_line = button("Draw your own line", draw_line)
        self.erase_line = button("Erase", lambda: session.edit("Erase your line", replace, guess=None))
        self.guess, self.gallery = GuessView(session, studies), GalleryView(session, studies)
        height = -(-len(CATALOGUE) // 2) * round(8.4 * self.fontMetrics().height())
        self.frame = Framed("All classifiers", self.gallery, height)
        self._empty = plain_label("Add some points to compare the classifiers on.", "quiet")
        pins, lines = row(self.pin, self.unpin), row(self.draw_line, self.erase_line)
        self.setLayout(column(pins, self.follow, lines, self.guess, self.frame, self._empty, None, margin=8, spacing=5))

    def refresh(self) -> None:
        document = self.session.document
        classes = len(document.trained_classes)
        self.pin.setEnabled(classes > 1)
        self.unpin.setVisible(document.pinned is not None)
        self.follow.setVisible(document.pinned is not None)
        self.follow.setChecked(document.pin_follows)
        self.draw_line.setEnabled(classes == 2)
        self.draw_line.setToolTip(
            tip("Guess the boundary and be scored." if classes == 2 else "A line parts just two classes.")
        )
        self.erase_line.setVisible(document.guess is not None)
        self.guess.setVisible(document.guess is not None and classes == 2)
        guessing = not is_shown(document, "boundary") or (self.session.brief and document.guess is not None)
        self.frame.offer(classes > 0 and not guessing)  # or it would give the answer away
        self._empty.setVisible(not classes)
