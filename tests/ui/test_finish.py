"""Presenting, themes, the keyboard, the remembered layout, and faults."""

import importlib
import pkgutil
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QStyleHints
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsItem, QWidget

import boundary_lab.ui
from boundary_classifiers import CATALOGUE
from boundary_lab.compute.messages import Call
from boundary_lab.document import edits
from boundary_lab.formats import files
from boundary_lab.ui import guard, keyboard, theme
from boundary_lab.ui.appearance import Preferences
from boundary_lab.ui.canvas.picture import Picture
from boundary_lab.ui.window import Window
from driver import CONTROL, LEFT, SHIFT, boundary_of, clipped

Key = Qt.Key


def choose(lab, action):
    old = lab.window.bench
    lab.window.commands.actions[action].trigger()
    lab.wait(lambda: lab.window.bench is not old)
    lab.settle()


def blue_pixels(lab):
    image = lab.surface.grab().toImage()
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(theme.class_colour(0)).rgba()).sum())


def test_presenting_clears_the_screen_enlarges_the_marks_and_stays_live(lab):
    lab.use("Perceptron")
    small, line, window = blue_pixels(lab), lab.canvas.fontMetrics().height(), lab.window
    lab.present()
    assert not any(part.isVisible() for part in (window.menuBar(), window.tabs, window.classifier_panel))
    assert blue_pixels(lab) > 2 * small
    assert lab.canvas.fontMetrics().height() > line
    QTest.mouseClick(window.windowHandle(), LEFT, pos=lab.surface.mapTo(window, lab.pixel((1, -2))))
    assert window.presenter.ripple.isVisible()
    assert lab.document.points.xy[-1] == pytest.approx((1, -2), abs=0.02)
    assert boundary_of(lab.settle()) == boundary_of(lab.cold_scene())
    lab.key("b")
    assert not boundary_of(lab.settle())
    lab.key(Key.Key_Space)
    assert window.timeline.playing
    lab.key("t")
    assert window.classifier_panel.isVisible()
    lab.escape()
    lab.wait(lambda: window.menuBar().isVisible() and not window.isFullScreen())
    assert (theme.scale, lab.session.history.undo_title) == (1, "Hide overlay")


def test_the_theme_follows_the_system_unless_one_is_chosen(lab, monkeypatch):
    def paper():
        return lab.surface.grab().toImage().pixelColor(3, 3).name()

    lab.click((1, -2))
    work = lab.document
    monkeypatch.setattr(QStyleHints, "colorScheme", lambda _: Qt.ColorScheme.Dark)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    lab.wait(lambda: paper() == theme.DARK.paper)
    lab.window.commands.actions["copy-figure"].trigger()
    assert QApplication.clipboard().image().pixelColor(3, 3).name() == "#ffffff"
    choose(lab, "scheme-Light")
    assert (paper(), lab.document, lab.session.history.undo_title) == ("#ffffff", work, "Add point")


def linear(colour):
    values = np.array(QColor(colour).getRgbF()[:3])
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def contrast(*colours):
    """As WCAG 2 defines it."""
    low, high = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] for colour in colours)
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_contrast_and_classes_differ_without_colour(colours):
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    for text in (colours.ink, colours.muted, colours.accent, colours.alert, colours.green, colours.positive):
        assert min(contrast(text, behind) for behind in (colours.paper, colours.panel)) >= 4.5
    assert contrast(*colours.classes[:2]) > 2
    for a, b in combinations(range(7), 2):
        assert theme.class_shape(a) != theme.class_shape(b)


@pytest.mark.parametrize("size", ["Small", "Normal", "Largest"])
def test_nothing_is_clipped_at_1280_by_720(lab, size):
    if size != "Normal":
        choose(lab, f"text_size-{size}")
    for name in CATALOGUE:
        lab.load(replace(lab.document, classifier=name))
        lab.qtbot.wait(100)
        assert clipped(lab.window) == [], name
    for tab in ("Evaluate", "Compare", "Points"):
        lab.open_tab(tab)
        lab.qtbot.wait(100)
        assert clipped(lab.window) == [], tab
    assert lab.window.size().toTuple() == (1280, 720)


def test_the_layout_and_appearance_are_remembered_and_the_layout_can_be_reset(lab):
    choose(lab, "scheme-Dark")
    usual = lab.window.bench.sizes()[0]
    lab.window.resize(780, 600)  # within the offscreen platform's small screen
    lab.window.bench.moveSplitter(0, 1)
    lab.window.close()
    lab.window.preferences.store()
    again = Window(preferences=Preferences.load())
    again.show()
    assert (again.height(), again.bench.sizes()[0], theme.colours) == (600, 0, theme.DARK)
    again.commands.actions["reset-layout"].trigger()
    lab.wait(lambda: again.bench.sizes()[0] == usual)
    again.close()
    again.deleteLater()


def test_points_can_be_placed_dragged_and_deleted_with_the_keyboard_alone(lab):
    lab.session.open(edits.clear_points(lab.document))
    viewport = lab.canvas.current_viewport()
    centre = viewport.to_data(np.array([viewport.width, viewport.height]) / 2)
    for key in ("k", Key.Key_Return, "2", Key.Key_Right, Key.Key_Up, Key.Key_Up, Key.Key_Return):
        lab.key(key)
    assert lab.document.points.ids.tolist() == [0, 1]
    assert (lab.document.points.xy - centre) / viewport.pixel == pytest.approx(np.array([[0, 0], [10, -20]]), abs=0.5)
    lab.key("n")
    lab.key(Key.Key_Return, SHIFT)
    lab.key(Key.Key_Left, SHIFT)
    lab.key(Key.Key_Left, CONTROL)
    lab.key(Key.Key_Return)
    assert (lab.document.points.xy[0] - centre) / viewport.pixel == pytest.approx([-51, 0], abs=0.5)
    assert lab.session.history.undo_title == "Move point"
    lab.key(Key.Key_Delete)
    assert lab.document.points.ids.tolist() == [1]
    lab.settle()
    lab.window.status.show_progress(True, 1.0)  # as just after a slow fit
    lab.escape()
    assert lab.canvas.pointer.at is None


@pytest.mark.parametrize("where", ["Model", "Evaluate", "Compare", "Points", "lesson"])
def test_tab_reaches_every_control_and_each_has_a_name(lab, where):
    lab.use("Neural network")
    for fold in (
        lab.window.classifier_panel.decisions_fold,
        lab.window.classifier_panel.settings.forms["network"].more,
    ):
        fold.button.click()
    lab.window.start_lesson("02-generative-discriminative") if where == "lesson" else lab.open_tab(where)
    lab.settle()
    lab.qtbot.wait(120)
    wanted = {
        widget for widget in lab.window.findChildren(QWidget) if widget.isVisible() and keyboard.takes_tab(widget)
    }
    reached = set()
    for _ in wanted:
        lab.key(Key.Key_Tab)
        reached.add(lab.window.focusWidget())
    assert reached == wanted
    assert len(wanted) > 10
    assert [w for w in wanted if not QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)] == []


def test_space_presses_a_control_that_tab_has_reached_and_otherwise_plays(lab):
    lab.use("Perceptron")
    box = lab.editor("standardise").check
    while lab.window.focusWidget() is not box:
        lab.key(Key.Key_Tab)
    lab.key(Key.Key_Space)
    assert (lab.document.standardise, lab.window.timeline.playing) == (True, False)
    lab.push(lab.editor("pocket").check)
    lab.key(Key.Key_Space)
    assert lab.window.timeline.playing


def test_the_sheet_has_every_shortcut_and_none_is_taken_twice(lab):
    lab.key("/", CONTROL)
    text = lab.window.dialogs["shortcuts"].sheet.toPlainText().splitlines()
    actions = lab.window.commands.actions
    keys = [key.toString() for action in actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    firsts = {action.shortcut().toString() for name, action in actions.items() if not name.startswith("class-")}
    assert firsts - {""} <= set(text)


def test_every_handler_that_qt_calls_is_guarded():
    kinds = {
        kind
        for module in pkgutil.walk_packages(boundary_lab.ui.__path__, "boundary_lab.ui.")
        for kind in vars(importlib.import_module(module.name)).values()
        if isinstance(kind, type) and issubclass(kind, QObject | QGraphicsItem) and kind.__module__ == module.name
    }
    handlers = [value for kind in kinds for name, value in vars(kind).items() if guard.CALLED_BY_QT.fullmatch(name)]
    assert len(handlers) > 40
    assert [handler for handler in handlers if not hasattr(handler, "__wrapped__")] == []


@pytest.mark.qt_no_exception_capture
def test_a_fault_in_painting_gives_one_report_to_copy_and_the_work_survives(lab, monkeypatch):
    lab.click((1, -2))
    work = lab.document
    monkeypatch.setattr("sys.excepthook", lab.window.faults.catch)
    with monkeypatch.context() as broken:
        broken.setattr(Picture, "paint", lambda *_: [][1])
        lab.surface.repaint()
        lab.wait(lambda: lab.window.faults.report)
        report = lab.window.faults.report
        lab.push(report.copy)
        report.close()
        lab.surface.repaint()
        lab.qtbot.wait(20)
        assert not lab.window.faults.report.isVisible()
    assert all(part in QApplication.clipboard().text() for part in ("IndexError", "boundary-lab 0.", "31 points"))
    lab.wait(lab.window.autosave.path.exists)
    assert files.load(lab.window.autosave.path).document == work
    lab.click(lab.surface.rect().center() + QPoint(90, 90))
    assert len(lab.document.points) == 32


def test_a_fault_in_a_worker_gives_a_report_too(lab):
    lab.window.studies.line.start(Call(divmod, (1, 0)))
    lab.wait(lambda: lab.window.faults.report)
    assert "ZeroDivisionError" in lab.window.faults.report.details.toPlainText()
