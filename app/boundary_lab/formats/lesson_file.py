"""Lesson files: versioned JSON with a whole workspace for each scene. Reading one runs no code."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ..document.lesson import LONGEST_TEXT, MOST_SCENES, WORDS, Controls, Lesson, LessonScene
from . import workspace
from .disk import check_size

FORMAT = "boundary-lab-lesson"
VERSION = 1
SUFFIX = ".blesson"

_Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class _Scene(Struct, forbid_unknown_fields=True, kw_only=True):
    title: _Text
    text: _Text = ""
    task: _Text = ""
    question: _Text = ""
    answer: _Text = ""
    controls: Controls = Controls()
    document: workspace.Stored
    outcome: workspace.Stored | None = None


class _Lesson(workspace.Header, forbid_unknown_fields=True):
    title: _Text
    scenes: Annotated[list[_Scene], Meta(min_length=1, max_length=MOST_SCENES)]


def _content(scene: LessonScene) -> dict[str, Any]:
    return {name: getattr(scene, name) for name in (*WORDS, "controls")} | {
        "document": workspace.content_of(scene.document),
        "outcome": scene.outcome and workspace.content_of(scene.outcome),
    }


def encode(lesson: Lesson) -> bytes:
    """Refuses what could not be read back."""
    if not 1 <= len(lesson.scenes) <= MOST_SCENES:
        raise ValueError(f"a lesson needs from 1 to {MOST_SCENES} scenes")
    content = {"format": FORMAT, "version": VERSION, "title": lesson.title, "scenes": [*map(_content, lesson.scenes)]}
    data = msgspec.json.encode(content) + b"\n"
    check_size(len(data))
    return data


def decode(text: str) -> Lesson:
    stored, scenes = workspace.decode_versioned(text, _Lesson, "lesson", FORMAT, VERSION), []
    for number, scene in enumerate(stored.scenes, 1):
        try:
            document = workspace.document_of(scene.document)
            outcome = None if scene.outcome is None else workspace.document_of(scene.outcome)
        except ValueError as error:
            raise ValueError(f"in scene {number}, {error}") from None
        words = {name: getattr(scene, name) for name in WORDS}
        scenes.append(LessonScene(document=document, outcome=outcome, controls=scene.controls, **words))
    return Lesson(stored.title, tuple(scenes))
