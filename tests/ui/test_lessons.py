import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from boundary_lab.document import edits
from boundary_lab.document.blend import blend
from boundary_lab.document.lesson import Controls, Lesson, LessonScene
from boundary_lab.formats import files
from boundary_lab.formats.course import course
from boundary_lab.ui import dialogs
from boundary_lab.ui.panels.prose import Prose
from driver import CONTROL, boundary_of, clipped

FIRST, SECOND = list(course().values())[:2]
NEXT, BACK, ENTER = Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Return


def start(lab, number=1):
    menu = lab.window.commands.menus[4]
    menu.aboutToShow.emit()
    menu.actions()[number - 1].trigger()
    lab.settle()
    return lab.window.bench.lesson_panel


def test_a_lesson_sets_the_work_aside_and_gives_it_back_with_its_history(lab, asked):
    before = lab.document
    lab.click((1, -2))
    work, panel = lab.document, start(lab)
    assert lab.document == FIRST.scenes[0].document
    lab.click((0, 0))
    assert boundary_of(lab.settle()) == boundary_of(lab.cold_scene())
    assert lab.window.autosave.flush().result()
    assert files.load(lab.window.autosave.path).document == work
    lab.push(panel.leave)
    assert (lab.document, asked, panel.isVisible(), lab.window.isWindowModified()) == (work, [], False, True)
    lab.key("z", CONTROL)
    assert lab.document == before


def test_closing_in_a_lesson_asks_about_the_work_set_aside(lab, asked):
    lab.click((1, -2))
    work = lab.document
    start(lab)
    asked.answers.append(dialogs.Button.Cancel)
    assert not lab.window.close()
    assert (len(asked), lab.session.work, lab.window.runner.lesson) == (1, work, FIRST)


def test_saving_in_a_lesson_never_writes_over_the_users_file(lab, tmp_path, monkeypatch):
    files.save(lab.document, own := tmp_path / "own.blab")
    lab.window.files.open_path(own)
    saved = own.read_bytes()
    start(lab)
    monkeypatch.setattr(lab.window.files, "choose_target", lambda *_: tmp_path / "copy.blab")
    lab.key("s", CONTROL)
    assert files.load(tmp_path / "copy.blab").document == FIRST.scenes[0].document
    lab.key("w", CONTROL)
    assert (own.read_bytes(), lab.window.files.path, lab.window.files.modified) == (saved, own, False)


def test_a_scene_opens_as_written_and_undo_brings_back_what_was_done_to_it(lab):
    panel = start(lab)
    lab.click((0, 0))
    changed = lab.document
    lab.key(NEXT)
    assert panel.title.text() == FIRST.scenes[1].title
    lab.key(BACK)
    assert lab.document == FIRST.scenes[0].document
    lab.key("z", CONTROL)
    assert lab.document == changed
    lab.push(panel.reset)
    assert lab.document == FIRST.scenes[0].document


@pytest.mark.parametrize("key", [ENTER, NEXT])
def test_one_key_shows_the_outcome_then_the_answer_then_the_next_lesson(lab, key):
    panel, scene = start(lab), FIRST.scenes[-1]
    lab.window.runner.start(FIRST, len(FIRST.scenes) - 1)
    if key == NEXT:
        lab.window.commands.actions["step-by-step"].trigger()
    lab.key(key)
    lab.wait(lambda: lab.document == scene.outcome)
    assert not panel.answer.isVisible()
    lab.key(key)
    assert (panel.answer.isVisible(), panel.answer.markup) == (True, scene.answer)
    lab.key(key)
    assert (lab.document, panel.answer.isVisible()) == (SECOND.scenes[0].document, False)


def test_every_outcome_can_be_reached_by_degrees():
    for scene in (scene for lesson in course().values() for scene in lesson.scenes):
        halfway = blend(scene.document, scene.outcome, 0.5, 40)
        assert blend(scene.document, scene.outcome, 1.0) is scene.outcome
        if np.array_equal(scene.document.points.ids, scene.outcome.points.ids):
            assert halfway.points.xy == pytest.approx((scene.document.points.xy + scene.outcome.points.xy) / 2)
    svm = edits.choose_classifier(FIRST.scenes[0].document, "svm")
    assert blend(svm, edits.change_settings(svm, {"C": 100}), 0.5).values["C"] == 10


def test_a_scene_has_only_its_own_controls_until_all_are_asked_for(lab):
    scene = LessonScene(
        "One", replace(lab.document, classifier="svm"), controls=Controls(("svm", "lda"), ("C", "junk"))
    )
    lab.window.runner.start(Lesson("Mine", (scene,)))
    panel = lab.window.bench.lesson_panel
    assert not lab.window.tabs.isVisible()
    assert not lab.window.classifier_panel.isVisible()
    ((name, editor),) = panel.controls.settings.forms["svm"].editors.items()
    lab.type_into(editor.box, "7")
    assert (name, lab.document.values["C"], lab.window.runner.lesson.title) == ("C", 7, "Mine")
    lab.push(panel.controls.choices["lda"])
    assert lab.document.classifier == "lda"
    lab.push(panel.everything)
    lab.choose(panel.controls.chooser, "Perceptron")
    assert (lab.document.classifier, lab.window.tabs.isVisible()) == ("perceptron", True)


@pytest.mark.parametrize("presenting", [False, True])
def test_every_scene_fits_at_1280_by_720_with_its_answer(lab, presenting):
    if presenting:
        lab.present()
    panel = start(lab)
    for lesson in course().values():
        for index, scene in enumerate(lesson.scenes):
            lab.window.runner.start(lesson, index)
            lab.qtbot.wait(5)
            assert panel.page.verticalScrollBar().maximum() == 0, scene.title
            lab.window.runner.show_answer()
            lab.qtbot.wait(5)
            assert presenting or panel.page.verticalScrollBar().maximum() == 0, scene.title
            lab.wait(lambda: panel.answer.visibleRegion().boundingRect().height() == panel.answer.height())
            assert lab.window.size().toTuple() == (1280, 720)
            assert clipped(panel) == [], scene.title
            assert lab.canvas.width() >= (540 if presenting else 640), scene.title
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == [lab.window]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("From $5 to $10, or \\$x$", "From $5 to $10, or $x$"),
        ("<b>a</b> <img src='x'> 2 ** 3", "<b>a</b> <img src='x'> 2 ** 3"),
        ("**Bold** $x_1$.\n\nNext $$a$$", "Bold \ufffc.\nNext\n\ufffc"),
        ("Broken $\\frac{$ formula", "Broken $\\frac{$ formula"),
    ],
)
def test_only_dollars_and_stars_are_markup(themed, markup, shown):
    prose = Prose()
    prose.show_text(markup)
    assert prose.toPlainText().replace("\N{WORD JOINER}", "") == shown


def test_an_instructor_builds_reorders_saves_and_hands_out_a_lesson(lab, tmp_path, monkeypatch, asked):
    lab.key("l", CONTROL)
    builder, draft, states = lab.window.dialogs["builder"], lab.window.draft, []
    for title in ("LDA", "SVM", "Perceptron"):
        lab.use(title)
        states.append(lab.document)
        lab.push(builder.add)
        QTest.keyClicks(builder.words["text"], f"About ${title}$")
    assert builder.scenes.geometry().bottom() < builder.add.y()
    builder.words["task"].setPlainText("$\\frac{1}{$")
    assert builder.problem.isVisible()
    lab.push(builder.up)
    lab.push(builder.remove)
    lab.push(builder.undo)
    lab.type_into(builder.title, "A slip")
    lab.push(builder.undo)
    assert [scene.title for scene in draft.lesson.scenes] == ["LDA", "Perceptron", "SVM"]
    lab.type_into(builder.title, "Renamed")
    menu = builder.controls.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.findChildren(QMenu)[0].actions() if action.text() == "Epoch limit").trigger()

    asked.answers.append(dialogs.Button.Cancel)
    assert not lab.window.close()
    assert "Save your lesson" in asked[0]
    monkeypatch.setattr(lab.window.files, "choose_target", lambda *_: tmp_path / "week.blesson")
    lab.push(builder.save)
    assert not draft.modified

    lab.window.files.open_path(tmp_path / "week.blesson")
    scenes = lab.window.runner.lesson.scenes
    assert [scene.document for scene in scenes] == [states[0], states[2], states[1]]
    assert [(scene.title, scene.text) for scene in scenes[:2]] == [
        ("LDA", "About $LDA$"),
        ("Renamed", "About $Perceptron$"),
    ]
    assert scenes[1].controls.settings == ("epochs",)
    assert (lab.document, lab.session.work, len(asked)) == (states[0], states[2], 1)


def test_an_unsaved_lesson_is_offered_back_after_a_crash(lab, tmp_path):
    lab.window.draft.change(FIRST)
    assert lab.window.autosave.flush().result()
    (copy,) = (tmp_path / "recovery").glob("*.blesson")
    copy.with_name("orphan.blesson").write_bytes(copy.read_bytes())
    other = type(lab.window)()
    assert "an unsaved lesson" in other.autosave.text.text()
    other.autosave.recover.click()
    assert (other.draft.lesson, other.draft.modified, other.dialogs["builder"].isVisible()) == (FIRST, True, True)
    other.close()
    other.deleteLater()


def test_the_command_lists_every_scene_and_draws_a_lessons(tmp_path):
    def run(*arguments):
        line = [sys.executable, "-m", "boundary_lab", "lessons", *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert sum(line.startswith("  ") for line in run().stdout.splitlines()) >= 40
    files.save_lesson(replace(FIRST, scenes=FIRST.scenes[:2]), tmp_path / "two.blesson")
    assert run("two.blesson", "--render", "out").stderr == ""
    first, second = (Image.open(path) for path in sorted((tmp_path / "out").iterdir()))
    assert first.size == (1280, 720)
    assert first.tobytes() != second.tobytes()
    assert (0, 114, 178) in {colour for _, colour in first.convert("RGB").getcolors(1 << 20)}  # class A's points


def test_the_help_card_follows_the_classifier_and_leads_to_its_lesson(lab):
    lab.key(Qt.Key.Key_F1)
    card = lab.window.dialogs["card"].card
    assert "QDA" in card.prose.toPlainText()
    lab.use("Perceptron")
    lab.wait(lambda: card.prose.toPlainText().startswith("Perceptron"))
    assert all(word in card.prose.toPlainText() for word in ("Model.", "Loss.", "Optimiser.", "Weaknesses."))
    lab.push(card.start)
    assert lab.window.runner.lesson.title == "The perceptron"


def test_show_me_plays_the_timeline_however_long_the_last_one_took(lab):
    runner, steps = lab.window.runner, set()
    lab.session.changed.connect(lambda: steps.add(lab.document.step))
    for lesson, index in ((FIRST, 4), (course()["11-neural-networks"], 1)) * 2:
        runner.start(lesson, index)
        lab.settle()
        steps.clear()
        runner.show_outcome()
        assert lab.document != runner.scene.outcome
        lab.wait(lambda: len(steps) > 3 or lab.document == runner.scene.outcome)
    assert len(steps) > 3


def test_after_typing_a_value_space_plays_and_the_next_scene_gets_enter_back(lab):
    lab.window.runner.start(course()["05-flexible-densities"], 1)
    lab.settle()
    lab.type_into(lab.window.bench.lesson_panel.controls.settings.forms["mixture"].editors["seed"].box, "0")
    lab.key(Qt.Key.Key_Space)
    assert lab.window.timeline.playing
    lab.canvas.setFocus()
    for key in ("k", NEXT, ENTER):
        lab.key(key)
    assert lab.window.runner.outcome_shown


def test_the_menu_offers_playback_only_while_a_scene_shows_the_timeline(lab):
    document = edits.choose_classifier(lab.document, "perceptron")
    scene = replace(FIRST.scenes[0], document=document, outcome=None)
    scenes = tuple(replace(scene, controls=Controls(timeline=shown)) for shown in (False, True))

    def offered():
        assert lab.settle().trace is not None
        actions = lab.window.commands.actions
        return {
            lab.window.timeline.isVisible(),
            *(actions[name].isEnabled() for name in ("play", "step-back", "step-forward")),
        }

    lab.window.runner.start(replace(FIRST, scenes=scenes))
    assert offered() == {False}
    lab.window.runner.turn(1)
    assert offered() == {True}
    lab.window.runner.turn(-1)
    assert offered() == {False}
    lab.window.bench.lesson_panel.everything.setChecked(True)
    assert offered() == {True}
