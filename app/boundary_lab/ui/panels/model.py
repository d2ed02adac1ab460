"""The Model panel: the errors, the probe, the method's own view, and the fitted numbers."""

from collections.abc import Callable
from html import escape

from PySide6.QtWidgets import QPushButton

from ...compute.sketch import is_shown
from ...document import edits
from ..session import Session
from ..views.base import Framed, Studies, StudyView
from . import report
from .widgets import Panel, column, tip


# A view is imported and made when first needed, which keeps it out of the start-up.
def _probe() -> type[StudyView]:
    from ..views.probe import ProbeView

    return ProbeView


def _slice() -> type[StudyView]:
    from ..views.probe import SliceView

    return SliceView


def _projection() -> type[StudyView]:
    from ..views.projection import ProjectionView

    return ProjectionView


def _lift() -> type[StudyView]:
    from ..views.lift import LiftView

    return LiftView


def _wiring() -> type[StudyView]:
    from ..views.wiring import WiringView

    return WiringView


def _tree() -> type[StudyView]:
    from ..views.tree import TreeView

    return TreeView


# By name: the title, the class, and the height in lines if it can be enlarged.
VIEWS: dict[str, tuple[str, Callable[[], type[StudyView]], int]] = {
    "probe": ("Probe", _probe, 0),
    "slice": ("Slice", _slice, 18),
    "projection": ("Projected classes", _projection, 14),
    "lift": ("The kernel's feature space", _lift, 18),
    "wiring": ("The network", _wiring, 20),
    "tree": ("The tree", _tree, 19),
}


class ModelPanel(Panel):
    def __init__(self, session: Session, studies: Studies) -> None:
        super().__init__(session)
        self._studies = studies
        self.errors, self.report = report.Report(), report.Report()
        self.frames: dict[str, Framed] = {}
        self._frames = column(spacing=6)
        self.keep_support = QPushButton("Keep only the support vectors")
        self.keep_support.setToolTip(tip("Delete the other training points: the optimum does not depend on them."))
        self.keep_support.clicked.connect(self._keep_support)
        self.suggestion = QPushButton()
        self.suggestion.clicked.connect(lambda: session.apply_remedy(session.scene.suggestion))
        self.setLayout(
            column(
                self.errors, self._frames, self.report, None, self.suggestion, self.keep_support, margin=10, spacing=4
            )
        )

    def _keep_support(self) -> None:
        session, support = self.session, self.session.scene.support
        if support is not None and session.scene_is_current:
            session.edit("Keep only the support vectors", edits.keep_only, support.indices, support.settings)
            if session.document.standardise:
                session.said.emit("Standardise now measures only these points, so the boundary may shift.")

    def _offer_views(self, wanted: set[str]) -> None:
        for name in wanted - set(self.frames):
            title, kind, lines = VIEWS[name]
            view = kind()(self.session, self._studies)
            self.frames[name] = Framed(title, view, lines * self.fontMetrics().height())
            self._frames.insertWidget([other for other in VIEWS if other in self.frames].index(name), self.frames[name])
        for name, frame in self.frames.items():
            frame.offer(name in wanted)

    def refresh(self) -> None:
        document, scene = self.session.document, self.session.scene
        pointed = {"probe": document.focus.probe, "slice": document.focus.cut}
        self._offer_views({*scene.views, *(name for name, place in pointed.items() if place and scene.training)})
        self.keep_support.setVisible(scene.support is not None and not self.session.brief)
        self.suggestion.setVisible(scene.suggestion is not None and not self.session.brief)
        self.suggestion.setText(scene.suggestion.title if scene.suggestion else "")
        results = ("Training error", scene.training), ("Test error", scene.testing)
        errors = report.table([report.error_row(title, result) for title, result in results if result])
        self.errors.setVisible(is_shown(document, "boundary") or not self.session.brief)
        self.errors.show_html(errors or report.quiet("No model yet."))
        parts = ["<b>The fit</b>"] * any(frame.isVisibleTo(self) for frame in self.frames.values())
        for label in dict.fromkeys([None, *(quantity.label for quantity in scene.quantities)]):
            rows = [
                report.quantity_row(quantity, document.extra_digits)
                for quantity in scene.quantities
                if quantity.label == label
            ]
            if rows:
                title = "" if label is None else report.class_title(document, label)
                parts.append(f'<p style="margin:8px 0 0 0"><b>{title}</b></p>' * bool(title) + report.table(rows))
        parts += [f"<p>{escape(note)}</p>" for note in scene.notes[3:]]  # those that the canvas has no room for
        self.report.show_html("".join(parts))
