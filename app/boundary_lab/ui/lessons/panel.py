"""The column that holds a scene's words and controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QToolButton, QWidget

from .. import theme
from ..guard import guarded
from ..panels.classifier import ClassifierPanel
from ..panels.error_line import ErrorLine
from ..panels.prose import Prose
from ..panels.widgets import (
    ElidedLabel,
    Part,
    button,
    column,
    having,
    icon_button,
    literal,
    plain_label,
    row,
    scrolling,
)
from ..session import Session
from ..views.base import Studies
from .controls import SceneControls
from .runner import Runner

# Sizes for the words, against the window's other text, and whether the answer must fit too.
TRIALS = ((1.3, True), (1.2, True), (1.1, True), (1.0, False))


@guarded
class LessonPanel(QWidget):
    def __init__(
        self,
        session: Session,
        studies: Studies,
        runner: Runner,
        draw_line: Callable[[], None],
        explain: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, self._runner, self._draw_line, self._explain = session, runner, draw_line, explain
        self.controls: SceneControls | ClassifierPanel | None = None
        self._controls = column()

        self.title = plain_label(style="heading")
        self.title.setFont(theme.scaled(self.title.font(), 1.45))
        self.text, self.task, self.question, self.answer = (Prose() for _ in range(4))
        self.answer.setObjectName("answer")
        self.show_me = having(button("Show me", runner.show_outcome), toolTip="Do it for me (Enter)")
        self.reveal = having(button("", lambda: runner.show_answer(not runner.answer_shown)), toolTip="Enter")
        self._task_card = _card(row(plain_label("Try", "label"), None, self.show_me), self.task, self._controls)
        self._question_card = _card(
            row(plain_label("Question", "label"), None, self.reveal), self.question, self.answer
        )
        page = QWidget()
        page.setLayout(column(self.title, self.text, self._task_card, self._question_card, None, margin=10, spacing=7))
        self.page = having(scrolling(page), accessibleName="The scene's words")

        self._lesson = having(ElidedLabel(), objectName="quiet")
        self.everything = having(icon_button("sliders", "Show every control"), checkable=True)
        self.everything.toggled.connect(self._show_controls)
        self.reset, self.leave = icon_button("restore", "Reset the scene"), icon_button("close", "Leave the lesson")
        self.reset.clicked.connect(runner.reset)
        self.leave.clicked.connect(session.come_back)
        self.back, self.next = (
            icon_button("chevron-left", "Previous scene (Page Up)"),
            icon_button("chevron-right", "Next scene (Page Down)"),
        )
        self.back.clicked.connect(lambda: runner.turn(-1))
        self.next.clicked.connect(lambda: runner.turn(1))
        self.contents = having(QToolButton(), toolTip="Go to a scene", objectName="contents")
        self.contents.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.contents.setMenu(QMenu(self.contents))
        self.contents.menu().aboutToShow.connect(self._list_scenes)
        bar = row(self._lesson, self.back, self.contents, self.next, self.reset, self.everything, self.leave, spacing=0)
        bar.setStretch(0, 1)
        bar.setContentsMargins(10, 4, 4, 0)
        self.errors = ErrorLine(session, studies)
        self.setLayout(column(bar, self.page, self.errors, spacing=0))
        runner.moved.connect(self._show_scene)
        runner.revealed.connect(self._show_answer)
        self._show_scene()

    def _list_scenes(self) -> None:
        menu, lesson = self.contents.menu(), self._runner.lesson
        menu.clear()
        for index, scene in enumerate(lesson.scenes if lesson else ()):
            assert lesson
            action = menu.addAction(
                literal(f"{index + 1}. {scene.title[:80]}"), partial(self._runner.start, lesson, index)
            )
            action.setCheckable(True)
            action.setChecked(index == self._runner.index)

    def _show_scene(self) -> None:
        runner, lesson, scene = self._runner, self._runner.lesson, self._runner.scene
        if lesson is None or scene is None:
            return
        self._lesson.setText(lesson.title)
        self.contents.setText(f"{runner.index + 1}/{len(lesson.scenes)}")
        self.back.setEnabled(runner.neighbour(-1) is not None)
        self.next.setEnabled(runner.neighbour(1) is not None)
        self.title.setText(scene.title)
        for prose, words in ((self.text, scene.text), (self.task, scene.task), (self.question, scene.question)):
            prose.show_text(words)
            prose.setVisible(bool(words))
        self.answer.show_text(scene.answer)
        self.show_me.setVisible(scene.outcome is not None)
        self.reveal.setVisible(bool(scene.answer))
        self._question_card.setVisible(bool(scene.question or scene.answer))
        self._show_controls()
        self.page.verticalScrollBar().setValue(0)

    def _show_controls(self) -> None:
        if self.controls is not None:
            self.controls.hide()
            self.controls.deleteLater()
        scene = self._runner.scene
        assert scene
        if self.everything.isChecked():
            self.controls = ClassifierPanel(self._session, self._explain, margin=0)
        else:
            self.controls = SceneControls(self._session, scene.controls, self._draw_line)
        self._controls.addWidget(self.controls)
        layout = self.controls.layout()
        self._task_card.setVisible(bool(scene.task or scene.outcome or (layout and layout.count())))
        self._fit_words()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_words()

    def _fit_words(self) -> None:
        """As large as leaves room for the answer. Failing that, the column scrolls when the answer shows."""
        page = self.page.widget()
        if page and self.controls and self.isVisible():
            self.controls.show()
            self.page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # it would narrow the page
            for size, with_answer in [(1.0, False)] if self.everything.isChecked() else TRIALS:
                self.answer.setVisible(with_answer)
                for prose in (self.text, self.task, self.question, self.answer):
                    prose.magnify(size)
                for _ in range(4):  # each pass carries new heights one level outwards
                    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                if page.height() <= self.page.viewport().height():
                    break
            self.page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._show_answer()

    def _show_answer(self) -> None:
        shown = self._runner.answer_shown
        self.answer.setVisible(shown)
        self.reveal.setText("Hide the answer" if shown else "Show the answer")
        if shown:  # once the column has made room for it
            bar = self.page.verticalScrollBar()
            QTimer.singleShot(30, self, lambda: bar.setValue(bar.maximum()))


def _card(*parts: Part) -> QFrame:
    card = having(QFrame(), objectName="card")
    card.setLayout(column(*parts, margin=7, spacing=4))
    return card
