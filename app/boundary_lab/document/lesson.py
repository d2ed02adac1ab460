"""A lesson: a list of ordinary Documents, each with some words."""

from dataclasses import dataclass

from .model import Document

MOST_SCENES = 200
LONGEST_TEXT = 2000
WORDS = ("title", "text", "task", "question", "answer")  # the fields of a scene that hold text


@dataclass(frozen=True)
class Controls:
    """What a scene puts within reach. The canvas and its tools always are. Unknown names are passed over."""

    classifiers: tuple[str, ...] = ()  # ids to choose among
    settings: tuple[str, ...] = ()  # of whichever classifier is chosen; "priors" and "costs" too
    overlays: tuple[str, ...] = ()  # roles to switch
    data: tuple[str, ...] = ()  # the generator's "size", "noise", "balance" and "seed"
    buttons: tuple[str, ...] = ()  # "sample", "pin" and "line"
    panel: bool = False  # show the tab that the Document's focus names
    timeline: bool = True  # if the classifier has one
    tool: str = "add"


@dataclass(frozen=True)
class LessonScene:
    """In the words, $…$ and $$…$$ enclose LaTeX, **…** is bold, and a blank line starts a paragraph."""

    title: str
    document: Document
    text: str = ""
    task: str = ""  # one thing to try
    question: str = ""
    answer: str = ""
    controls: Controls = Controls()
    outcome: Document | None = None  # the task done, for someone who has only a clicker


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: tuple[LessonScene, ...] = ()
