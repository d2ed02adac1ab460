"""The help card for the chosen classifier, and the sheet of shortcuts."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QWidget

from ..formats.cards import cards
from ..formats.course import course
from .panels import report
from .panels.prose import Prose
from .panels.widgets import Panel, button, column, having, literal, row, scrolling
from .session import Session

HEADINGS = {
    "model": "Model",
    "loss": "Loss",
    "optimiser": "Optimiser",
    "complexity": "What controls its complexity",
    "strengths": "Strengths",
    "weaknesses": "Weaknesses",
}
PLUGIN = (
    "This is a plug-in. Its predict method draws the boundary, and its constructor's arguments are the settings. "
    "Give it predict_proba or decision_function for shading, and a steps generator for the timeline. "
    "Away from boundaries and points, the picture is interpolated between every eighth pixel."
)
OTHER_KEYS = {
    "Classes": [("1 to 9, 0", "Pick or add a class")],
    "On the canvas": [("Arrows", "Pan, or move the selection"), ("Esc", "Cancel or deselect"), ("Tab", "Next control")],
    "The keyboard's pointer": [
        ("Arrows", "Move it"),
        ("Shift, Ctrl", "Long or short strides"),
        ("Enter", "Click"),
        ("Shift+Enter", "Hold, for a drag"),
        ("N, Shift+N", "Next or previous point"),
        ("Del", "Delete the point there"),
    ],
}


class _Card(Panel):
    def __init__(self, session: Session, start_lesson: Callable[[str], None]) -> None:
        super().__init__(session)
        self.prose, self._lesson = Prose(1.15), ""
        self.start = button("", lambda: start_lesson(self._lesson))
        self.setLayout(column(self.prose, None, row(self.start, None), margin=14))

    def refresh(self) -> None:
        classifier = self.session.document.classifier
        entry, card = self.session.document.entry, cards().get(classifier)
        self.window().setWindowTitle(f"{entry.title} – Boundary Lab")
        parts = [f"**{heading}.** {getattr(card, name)}" for name, heading in HEADINGS.items() if card]
        parts = parts or [PLUGIN]
        self.prose.show_text("\n\n".join([f"**{entry.title}.** {entry.summary}", *parts]))
        self._lesson = card.lesson if card and card.lesson in course() else ""
        self.start.setVisible(bool(self._lesson))
        if self._lesson:
            self.start.setText(literal(f"Start the lesson: {course()[self._lesson].title}"))


class HelpCard(QDialog):
    """Follows the choice of classifier while it is open."""

    def __init__(self, parent: QWidget, session: Session, start_lesson: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.card = _Card(session, start_lesson)
        self.card.start.clicked.connect(self.close)
        self.setLayout(column(having(scrolling(self.card), accessibleName="Help card")))
        line = self.fontMetrics().height()
        self.resize(40 * line, min(40 * line, parent.height() - 40))


def _keys(menu: QMenu) -> list[tuple[str, str]]:
    rows = []
    # Not by QAction.menu(), after which older PySides delete the submenu.
    for action in (action for part in (menu, *menu.findChildren(QMenu)) for action in part.actions()):
        title, _, typed = (action.data() or "").replace("&", "").removesuffix("…").partition("\t")
        if keys := typed or action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            rows.append((keys, title))
    return rows


class ShortcutSheet(QDialog):
    """Made from the menus themselves, so it cannot fall out of date."""

    def __init__(self, parent: QWidget, menus: Iterable[QMenu]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shortcuts – Boundary Lab")
        groups = {menu.title().replace("&", ""): _keys(menu) for menu in menus} | OTHER_KEYS
        total, done, columns = sum(len(rows) + 2 for rows in groups.values()), 0, ["", "", ""]
        for title, rows in groups.items():
            lines = (
                f"<tr><td>{report.quiet(escape(text))}&nbsp;&nbsp;</td><td>{escape(keys)}</td></tr>"
                for keys, text in rows
            )
            columns[3 * (done + len(rows) // 2) // total] += (
                f'<tr><td colspan="2"><br><b>{escape(title)}</b></td></tr>{"".join(lines)}'
            )
            done += len(rows) + 2
        self.sheet = having(QTextBrowser(), accessibleName="Shortcuts")
        cells = "".join(f"<td><table>{rows}</table></td>" for rows in columns)
        self.sheet.setHtml(f'<table width="100%" cellpadding="8"><tr>{cells}</tr></table>')
        self.setLayout(column(self.sheet))
        line = self.fontMetrics().height()
        self.resize(min(62 * line, parent.width()), min(36 * line, parent.height()))
