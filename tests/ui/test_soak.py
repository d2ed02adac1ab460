"""Random use. Set BOUNDARY_LAB_SOAK to the number of actions for a longer run."""

import gc
import mmap
import os
import random
import signal
from pathlib import Path
from statistics import median

import pytest
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPushButton, QSlider

from boundary_lab.compute.plugins import registry
from boundary_lab.compute.scene import Scene
from boundary_lab.document import Recipe, edits
from boundary_lab.document.catalogue import PluginError
from boundary_lab.document.generators import SHAPES, generate
from boundary_lab.formats.course import course
from boundary_lab.ui.dialogs import Button
from driver import CONTROL, LEFT, PLAIN, RIGHT, SHIFT, boundary_of
from samples import manual_plugin

Key = Qt.Key
OPENS_A_DIALOG = ("Test file…", "Enlarge", "Go to a scene", "About this classifier (F1)")


class Monkey:
    def __init__(self, lab, seed, folder, asked):
        self.lab, self.random, self.folder, self.asked = lab, random.Random(seed), folder, asked
        self.first = lab.document  # where undoing everything should lead
        lab.window.files.choose_file = lambda _: self._file()
        lab.window.files.choose_target = lambda *_: self._file()
        opened = lab.session.open
        lab.session.open = lambda document: (setattr(self, "first", document), opened(document))

    def _file(self):
        return self.folder / self.random.choice(["a.blab", "b.blab", "c.csv"])

    def _any(self, kind):
        parts = [self.lab.window.centralWidget(), self.lab.window.classes]
        usable = [w for part in parts for w in part.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(usable) if usable else None

    def _spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def gesture(self):
        places = [self._spot(self.lab.surface) for _ in range(self.random.choice([1, 1, 2, 4]))]
        points = self.lab.document.points
        if len(points) and self.random.random() < 0.4:
            xy = points.xy[self.random.randrange(len(points))]
            if abs(self.lab.canvas.current_viewport().to_pixels(xy)).max() < 1e4:
                places[0] = self.lab.pixel(xy)
        self.lab.drag(
            *places, button=self.random.choice([LEFT] * 4 + [RIGHT]), keys=self.random.choice([PLAIN] * 4 + [SHIFT])
        )

    def key(self):
        self.lab.canvas.setFocus()
        keys = [*"aaasvepf1212312,.lbknt", Key.Key_Space, Key.Key_Delete, Key.Key_Left, Key.Key_Return, Key.Key_Escape]
        if self.random.random() < 0.3:
            self.lab.key(self.random.choice("zzzya-="), CONTROL)
        else:
            self.lab.key(self.random.choice(keys))

    def slider(self):
        if slider := self._any(QSlider):
            QTest.mousePress(slider, LEFT, pos=self._spot(slider))
            QTest.mouseMove(slider, self._spot(slider))
            QTest.mouseRelease(slider, LEFT, pos=self._spot(slider))

    def choice(self):
        if (combo := self._any(QComboBox)) and combo.count():
            combo.setFocus()
            for _ in range(self.random.randint(1, 4)):
                QTest.keyClick(combo, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def classifier(self):
        chooser = self.lab.window.classifier_panel.chooser
        if chooser.isVisible():
            rows = [row for row in range(chooser.count()) if chooser.itemData(row)]
            self.lab.choose(chooser, chooser.itemText(self.random.choice(rows)).strip())

    def button(self):
        button = self._any(self.random.choice([QAbstractButton, QPushButton]))
        if button and not {button.text(), button.toolTip()} & set(OPENS_A_DIALOG):
            self.lab.push(button)

    def typing(self):
        if box := self._any(QLineEdit):
            self.lab.type_into(box, self.random.choice(["0", "1", "2", "0.3", "-1", "1e-9", "inf", "x", "", "3, 2"]))

    def tab(self):
        if self.lab.window.tabs.tabBar().isVisible():
            self.lab.open_tab(self.random.choice(["Model", "Evaluate", "Compare", "Points"]))

    def file(self):
        self.lab.canvas.setFocus()
        self.asked[:] = []
        self.asked.answers[:] = [self.random.choice([Button.Save, Button.Discard, Button.Cancel])]
        self.lab.key(
            *self.random.choice(
                [("s", CONTROL), ("s", CONTROL | SHIFT), ("o", CONTROL), ("o", CONTROL), ("n", CONTROL)]
            )
        )

    def lesson(self):
        self.lab.canvas.setFocus()
        if not self.lab.session.visiting:
            if self.random.random() < 0.3:
                self.lab.window.start_lesson(self.random.choice(list(course())))
        else:
            keys = [(Key.Key_PageDown,), (Key.Key_PageUp,), (Key.Key_Return,), ("r", CONTROL), ("w", CONTROL)]
            self.lab.key(*self.random.choices(keys, [4, 1, 2, 1, 2])[0])

    def appearance(self):
        names = [
            name for name in self.lab.window.commands.actions if name.startswith(("scheme", "text_size", "present"))
        ]
        self.lab.window.commands.actions[self.random.choice(names)].trigger()

    def homework(self):
        script = self.folder / "mine.py"
        script.write_text(
            manual_plugin().replace("0.5", self.random.choice(["0.5", "2.0", "1 / 0"][: 2 + script.exists()]))
        )
        self.lab.window.plugins.load(script)

    def data(self):
        recipe = Recipe(self.random.choice(list(SHAPES)), self.random.choice([4, 20, 80]))
        change = (edits.clear_points,) if self.random.random() < 0.3 else (edits.with_data, generate(recipe))
        self.lab.session.edit("Change data", *change)

    def kill_a_worker(self):
        worker = self.random.choice([self.lab.window.fitter, self.lab.window.studies]).line.worker
        if worker is not None and self.random.random() < 0.2:
            os.kill(worker.pid, signal.SIGTERM)

    def act(self):
        weights = {self.gesture: 8, self.key: 8, self.slider: 3, self.choice: 3, self.button: 5, self.classifier: 2}
        weights |= {self.typing: 1, self.tab: 2, self.data: 1, self.kill_a_worker: 0.3, self.file: 0.5}
        weights |= {self.lesson: 1.5, self.appearance: 0.15, self.homework: 0.05}
        self.random.choices(list(weights), weights.values())[0]()
        self.lab.qtbot.wait(self.random.choice([1, 1, 5, 30]))


def footprint(lab):
    """Megabytes in the window's process and in each worker, and the number of Qt objects."""
    gc.collect()
    workers = (lab.window.fitter.line.worker, lab.window.studies.line.worker)
    tables = [Path(f"/proc/{pid}/statm") for pid in (os.getpid(), *(worker.pid for worker in workers if worker))]
    sizes = [int(table.read_text().split()[1]) * mmap.PAGESIZE // 1_000_000 for table in tables if table.exists()]
    return len(lab.window.findChildren(QObject)), *sizes


@pytest.mark.parametrize("seed", os.environ.get("BOUNDARY_LAB_SOAK_SEEDS", "0 1").split())
def test_random_use_breaks_nothing(lab, seed, capfd, tmp_path, asked, request):
    request.addfinalizer(lambda: registry.install([]))
    monkey, count, footprints = (
        Monkey(lab, int(seed), tmp_path, asked),
        int(os.environ.get("BOUNDARY_LAB_SOAK", 400)),
        [],
    )
    for done in range(1, count + 1):
        monkey.act()
        assert lab.window.faults.report is None, lab.window.faults.report.details.toPlainText()
        if done % 1000 == 0:
            assert boundary_of(settled(lab)) == boundary_of(cold(lab))
            footprints.append(footprint(lab))
            with capfd.disabled():
                print(done, "actions; objects and megabytes:", *footprints[-1], flush=True)
    assert boundary_of(settled(lab)) == boundary_of(cold(lab))
    lab.session.come_back()
    while lab.session.history.undo_title:
        lab.session.undo()
    assert lab.document.same_work(monkey.first)
    errors = capfd.readouterr().err
    assert "Traceback" not in errors
    assert "Warning" not in errors
    if len(footprints) >= 10:  # once everything has been used, it must stop growing
        for values in list(zip(*footprints, strict=False))[:2]:
            assert median(values[-len(values) // 4 :]) < 1.15 * max(values[: len(values) // 2])


def settled(lab):
    lab.window.finish_input()
    lab.window.timeline.pause()
    lab.wait(lambda: not lab.window.plugins.line.busy)
    lab.window.fitter.retry()
    lab.wait(lambda: lab.window.fitter.settled)
    return lab.session.scene


def cold(lab):
    try:
        return lab.cold_scene()
    except PluginError:
        return Scene()
