"""Where the user is in a lesson. Their own work waits in the session meanwhile."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from ...document import Document
from ...document.blend import blend, is_playback
from ...document.lesson import Lesson, LessonScene
from ..session import Session

SHOWING_MS, PLAYING_MS = 900, 4000


class Runner(QObject):
    moved = Signal()  # to another scene, or into or out of a lesson
    revealed = Signal()  # the outcome or the answer, or they were hidden again

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.lesson: Lesson | None = None
        self.index = 0
        self.outcome_shown = self.answer_shown = False
        self._changed: dict[int, tuple[LessonScene, Document]] = {}  # by the scene's identity
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._glide.valueChanged.connect(self._glide_to)
        self._path: tuple[Document, Document] | None = None  # where the glide began, and its latest frame
        session.leaving.connect(self._remember)
        session.changed.connect(self._notice_return)

    @property
    def scene(self) -> LessonScene | None:
        return self.lesson.scenes[self.index] if self.lesson else None

    def start(self, lesson: Lesson, index: int = 0) -> None:
        """A scene always opens as written. If it was changed earlier, Undo brings those changes back."""
        self._remember()
        self.lesson, self.index, scene = lesson, index, lesson.scenes[index]
        self.outcome_shown = self.answer_shown = False
        self._session.visit(scene.document)
        if id(scene) in self._changed:
            self._session.history.record("Reset scene", self._changed[id(scene)][1], scene.document)
            self._session.changed.emit()
        self.moved.emit()

    def _remember(self) -> None:
        self._path, document = None, self._session.document
        scene = self.scene
        if scene and not any(document.same_work(known) for known in (scene.document, scene.outcome) if known):
            self._changed[id(scene)] = scene, document

    def _notice_return(self) -> None:
        if self.lesson is not None and not self._session.visiting:
            self.lesson = None
            self.moved.emit()

    def neighbour(self, by: int) -> tuple[Lesson, int] | None:
        """The next or previous scene. The built-in lessons run on into each other."""
        from ...formats.course import course

        lessons = list(course().values())
        if not any(lesson is self.lesson for lesson in lessons):
            lessons = [self.lesson] if self.lesson else []
        places = [(lesson, index) for lesson in lessons for index in range(len(lesson.scenes))]
        here = next((i for i, (lesson, index) in enumerate(places) if lesson is self.lesson and index == self.index), 0)
        return places[here + by] if 0 <= here + by < len(places) else None

    def turn(self, by: int) -> None:
        if place := self.neighbour(by):
            self.start(*place)
        elif self.lesson:
            self._session.said.emit(f"This is the {'last' if by > 0 else 'first'} scene.")

    def reset(self) -> None:
        if scene := self.scene:
            self._path, self.outcome_shown, self.answer_shown = None, False, False
            self._session.edit("Reset scene", lambda _: scene.document)
            self.revealed.emit()

    def show_outcome(self) -> None:
        if (scene := self.scene) and scene.outcome:
            self.arrive()
            self._session.history.record("Show me", self._session.document, scene.outcome)
            self._glide.stop()
            self._glide.setDuration(PLAYING_MS if is_playback(self._session.document, scene.outcome) else SHOWING_MS)
            self._glide.start()
            self._path, self.outcome_shown = (self._session.document,) * 2, True  # only now, as those emit old values
            self.revealed.emit()

    def _glide_to(self, share: float) -> None:
        path, self._path, scene = self._path, None, self.scene
        # The user's own edit ends the glide.
        if path and scene and scene.outcome and self._session.document is path[1] and not self._session.in_gesture:
            trace = self._session.scene.trace
            frame = blend(path[0], scene.outcome, share, len(trace.numbers) if trace else 0)
            self._path = (path[0], frame) if share < 1 else None
            self._session.show(frame)

    def arrive(self) -> None:
        """Cut a glide short."""
        self._glide_to(1.0)

    def show_answer(self, shown: bool = True) -> None:
        self.answer_shown = shown
        self.revealed.emit()

    def advance(self) -> None:
        """Show the task done, then the answer, then the next scene."""
        if (scene := self.scene) is None:
            return
        if scene.outcome and not self.outcome_shown:
            self.show_outcome()
        elif scene.answer and not self.answer_shown:
            self.show_answer()
        else:
            self.turn(1)
