import json
from dataclasses import replace
from pathlib import Path

import pytest

from boundary_lab.document.lesson import Controls, Lesson
from boundary_lab.formats import files, lesson_file
from boundary_lab.formats.course import course
from boundary_lab.formats.disk import FileError

PINNED = Path(__file__).with_name("version-1.blesson")


@pytest.mark.parametrize("name", course())
def test_a_lesson_comes_back_whole(name, tmp_path):
    files.save_lesson(course()[name], tmp_path / "any name")
    assert files.peek(tmp_path / "any name") == course()[name]


def test_version_1_still_opens():
    lesson = files.load_lesson(PINNED)
    (scene,) = lesson.scenes
    assert (lesson.title, scene.title, scene.text, scene.task) == (
        "Week 3: “margins”",
        "Two points",
        "$w^T x$",
        "Drag.",
    )
    assert (scene.question, scene.answer) == ("Why?", "Because.")
    assert scene.controls == Controls(("svm", "lda"), ("C",), ("margin",), ("size",), ("pin",), True, False, "probe")
    assert scene.document.points.xy.tolist() == [[0, 0], [2, 0]]
    assert scene.outcome == replace(scene.document, classifier="lda")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_after_a_text_editor_has_saved_it(tmp_path, encoding):
    text = json.dumps(json.loads(PINNED.read_text("utf-8")), indent=2, ensure_ascii=False, sort_keys=True)
    (tmp_path / "a.txt").write_text(text, encoding, newline="\r\n")
    assert files.load_lesson(tmp_path / "a.txt") == files.load_lesson(PINNED)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda c: c.update(version=2), "version 2 lesson from a newer"),
        (lambda c: c.update(scenes=[]), r"length >= 1 - at `\$.scenes`"),
        (lambda c: c.update(scenes=c["scenes"] * 201), "length <= 200"),
        (lambda c: c["scenes"][0].update(text="x" * 2001), r"scenes\[0\].text"),
        (lambda c: c["scenes"][0].update(plugin="run_me.py"), "unknown field `plugin`"),
        (lambda c: c["scenes"][0]["outcome"].update(classifier="magic"), "in scene 1, there is no classifier 'magic'"),
    ],
)
def test_a_bad_lesson_names_its_fault(tmp_path, spoil, message):
    content = json.loads(PINNED.read_text("utf-8"))
    spoil(content)
    (tmp_path / "a.blesson").write_text(json.dumps(content))
    with pytest.raises(FileError, match=message):
        files.load_lesson(tmp_path / "a.blesson")


def test_lessons_and_points_are_not_mistaken_for_each_other():
    with pytest.raises(FileError, match="it is a lesson"):
        files.load(PINNED)
    with pytest.raises(FileError, match="not a lesson"):
        files.load_lesson(PINNED.with_suffix(".blab"))
    with pytest.raises(ValueError, match="from 1 to 200 scenes"):
        lesson_file.encode(Lesson("Empty"))
