"""What must hold of every scene and every help card."""

import ast
import re
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

from boundary_classifiers import CATALOGUE
from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.fitting import Fit
from boundary_lab.compute.roles import COMMON, ROLES
from boundary_lab.compute.scene import Viewport
from boundary_lab.compute.typeset import formula_svg
from boundary_lab.document import edits, generators
from boundary_lab.document.lesson import WORDS
from boundary_lab.formats import workspace
from boundary_lab.formats.cards import cards
from boundary_lab.formats.course import course, read_lesson
from lessons.measures import claim_file, claim_name

MATHS = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$")
every_scene = pytest.mark.parametrize(
    "item",
    [
        pytest.param(scene, id=f"{key}-{number}")
        for key, lesson in course().items()
        for number, scene in enumerate(lesson.scenes, 1)
    ],
)


def documents(scene):
    return [document for document in (scene.document, scene.outcome) if document]


def check_markup(text, widest):
    """`widest` is in pixels, at 16 to the em."""
    prose = MATHS.sub("", text)
    assert not set(prose) & set("$\\_^")
    assert prose.count("**") % 2 == 0
    for display, inline in MATHS.findall(text):
        picture = ElementTree.fromstring(formula_svg(display or inline, display=bool(display)))
        assert 0 < float(picture.get("width")) <= widest, display or inline
        assert display or float(picture.get("height")) <= 26, inline


@pytest.mark.parametrize("key", course())
def test_every_scene_has_a_test_of_its_claims(key):
    source = ast.parse(Path(__file__).with_name(claim_file(key)).read_text("utf-8"))
    tests = [node for node in source.body if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")]
    assert [test.name for test in tests] == [claim_name(scene) for scene in course()[key].scenes]
    for test in tests:
        assert {"start", "outcome"} & {argument.arg for argument in test.args.args}
        assert any(isinstance(node, ast.Assert) for node in ast.walk(test))


@every_scene
def test_the_words_are_short_and_typeset(item):
    assert 0 < len(item.title) <= 34
    for name, most in {"text": 55, "task": 22, "question": 18, "answer": 35}.items():
        assert 0 < len(MATHS.sub("x", getattr(item, name)).split()) <= most, name
    for name in WORDS:
        check_markup(getattr(item, name), 330)


@every_scene
def test_the_controls_exist_and_apply(item):
    controls, start = item.controls, item.document
    assert set(controls.classifiers) <= set(CATALOGUE)
    for document in documents(item):
        assert document.classifier in (controls.classifiers or [start.classifier])
        assert set(document.overlays) <= set(ROLES)
    choices = [edits.choose_classifier(start, name) for name in controls.classifiers] + documents(item)
    for name in controls.settings:
        assert any(name in d.parameters and d.parameters[name].applies(d.values) for d in choices), name
    known = bool(start.recipe or start.blobs)
    if controls.overlays:
        switches = Engine().scene(Request(start, Viewport(start.view, 60, 60))).switches
        assert set(controls.overlays) <= {*switches, *COMMON, *("bayes", "resample") * known}
    assert set(controls.data) <= set(generators.PARAMETERS if start.recipe else ())
    assert set(controls.buttons) <= {"pin", "line", *["sample"] * known}
    assert "line" not in controls.buttons or (controls.panel and start.focus.tab == "compare")
    assert controls.tool in ("add", "spray", "select", "erase", "probe", "pan")
    assert start.focus.tab in ("model", "evaluate", "compare")
    assert start.focus.section in ("errors", "tune", "roc", "truth")


@every_scene
def test_the_task_quotes_the_labels_of_its_own_controls(item):
    controls, start = item.controls, item.document
    labels = {ROLES[role].title for role in controls.overlays}
    for parameter in map(start.parameters.get, controls.settings):
        choices = getattr(parameter, "options", {}) | getattr(parameter, "named", {})
        labels |= {parameter.label, *choices.values()}
    first, last = start.classes[0].name, start.classes[-1].name
    labels |= {f"Prior of {first}"} if "priors" in controls.settings else set()
    labels |= {f"Truth {last}, decision {first}"} if "costs" in controls.settings else set()
    labels |= {"Mahalanobis m", "Margin width"} if controls.panel else set()
    assert set(re.findall("“(.+?)”", item.task)) <= labels


@every_scene
def test_the_documents_survive_a_workspace_and_are_in_view(item):
    assert item.outcome != item.document
    for document in documents(item):
        assert workspace.decode(workspace.encode(document).decode()) == document
        view, xy = document.view, document.points.xy
        assert ((xy > [view.left, view.bottom]) & (xy < [view.right, view.top])).all()


# The scenes whose point a note makes, and a word of that note.
NOTED = {
    "The masked class": "masked",
    "Three classes: the softmax": "masked",
    "When a line parts the classes": "No finite optimum",
    "When no line will do": "not separable",
}


@every_scene
def test_no_note_distracts(item):
    for document in documents(item):
        for note in Fit.of(document).model.notes_:
            assert item.title in NOTED, note
            assert NOTED[item.title] in note


def test_every_classifier_has_a_card():
    assert set(cards()) == set(CATALOGUE)


@pytest.mark.parametrize("name", cards())
def test_a_card_leads_to_a_lesson_that_uses_its_classifier(name):
    scenes = course()[cards()[name].lesson].scenes
    assert name in {document.classifier for scene in scenes for document in documents(scene)}


@pytest.mark.parametrize("name", cards())
def test_a_card_is_complete_and_typesets(name):
    for text in asdict(cards()[name]).values():
        assert text
        check_markup(text, 480)


SMALL = """
title = "Small"
shared.pair.add = { A = [[0, 0], [5, 5]], B = [[2, 0]] }
[[scene]]
title = "One"
text = "Two\\nlines.\\n\\nMore."
task = ""
question = ""
answer = ""
start = { like = "pair", keep = [[0, 1], [2, 1]], classifier = "svm", settings.C = inf, hide = ["margin"], step = 0 }
outcome = { move = [[[1.9, 0], [3, 0]]], turn = 90, pinned.classifier = "lda" }
"""


def test_an_outcome_is_changes_to_the_start():
    (scene,) = read_lesson(SMALL).scenes
    start, outcome = documents(scene)
    assert scene.text == "Two lines.\n\nMore."
    assert (start.points.xy.tolist(), start.points.ids.tolist()) == ([[0, 0], [2, 0]], [0, 1])
    assert outcome.points.xy.round(9).tolist() == [[0, 0], [0, 3]]
    assert (outcome.values["C"], outcome.overlays, outcome.view) == (float("inf"), {"margin": False}, start.view)
    assert (start.step, outcome.step, start.pinned, outcome.pinned.classifier) == (0, None, None, "lda")


@pytest.mark.parametrize(
    ("typo", "named"),
    [("tern = 90", "tern"), ("focus.prob = [0, 0]", "prob"), ("settings.c = 1", "'c'"), ("turn = 'left'", "turn")],
)
def test_a_slip_in_a_lesson_is_named(typo, named):
    with pytest.raises(ValueError, match=named):
        read_lesson(SMALL.replace("turn = 90", typo))
