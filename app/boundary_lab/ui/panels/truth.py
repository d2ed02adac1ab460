"""The known truth: its errors, its overlays, and placing one's own Gaussians."""

from PySide6.QtWidgets import QCheckBox, QPushButton

from ...compute.sketch import is_shown
from ...document import truth
from ..session import Session
from ..views.base import Framed, Studies
from ..views.scores import TruthView
from .classifier import overlay_switch
from .widgets import Panel, button, column, plain_label


class TruthPanel(Panel):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session)
        self._about = plain_label(style="quiet")
        self.view = TruthView(session, studies)
        self._frame = Framed("Against the truth", self.view)
        self.switches: dict[str, QCheckBox] = {}
        for role, title in (("bayes", "True Bayes boundary"), ("resample", "Resample: fit 20 fresh samples")):
            self.switches[role] = overlay_switch(session, role, title)
        self.fresh: QPushButton = button(
            "Draw a fresh sample", lambda: session.edit("Draw a sample", truth.fresh_sample)
        )
        self.place = button("Place true Gaussians", lambda: session.edit("Place Gaussians", truth.place_gaussians))
        self.add = button(
            "Add one to the active class",
            lambda: session.edit("Add a Gaussian", truth.add_gaussian, session.active_class),
        )
        self.setLayout(column(self._frame, *self.switches.values(), self.fresh, self._about, self.place, self.add))

    def refresh(self) -> None:
        document = self.session.document
        known = document.has_truth
        self._frame.offer(known and len(document.training_rows) > 0)
        self.fresh.setVisible(known)
        for role, check in self.switches.items():
            check.setVisible(known)
            check.setChecked(is_shown(document, role))
        self.add.setVisible(bool(document.blobs) and not self.session.brief)
        self.place.setVisible(not (document.blobs or self.session.brief))
        self._about.setVisible(not self.session.brief)
        own = "Or place a Gaussian for each class, and draw the points from those."
        self._about.setText(
            "Drag the white handles to move, turn and stretch the Gaussians. The points follow."
            if document.blobs
            else own
            if known
            else f"Where these points came from is unknown. Generate a data set. {own}"
        )
