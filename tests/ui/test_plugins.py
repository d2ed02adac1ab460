import os
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from boundary_lab.compute.plugins import registry
from boundary_lab.document import edits
from boundary_lab.formats import workspace
from driver import boundary_of
from samples import manual_plugin

UPRIGHT = """
class Upright:
    def fit(self, X, y):
        pass

    def predict(self, X):
        return X[:, 0] > 0.5
"""


@pytest.fixture
def script(tmp_path):
    yield tmp_path / "mine.py"
    registry.install([])


def load(lab, script, code):
    script.write_text(code)
    lab.window.plugins.load(script)
    lab.wait(lambda: lab.document.classifier.startswith("plugin:"))


def stands_at(lab, x):
    places = [place[0] for place in boundary_of(lab.session.scene)]
    return lab.window.fitter.settled and places and max(abs(place - x) for place in places) < 0.02


def test_the_menu_adds_sliders_and_a_timeline_without_running_code_in_the_window(lab, script, monkeypatch):
    script.write_text(manual_plugin() + f"\nimport os\nassert os.getpid() != {os.getpid()}")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(script), ""))
    lab.window.commands.actions["plugin"].trigger()
    lab.wait(lambda: lab.window.timeline.isVisible())
    assert lab.window.classifier_panel.chooser.currentText() == "MyPerceptron"
    before = lab.settle().quantities[0].value
    lab.type_into(lab.editor("rate").box, "2")
    assert lab.settle().quantities[0].value == pytest.approx(4 * before)
    lab.window.timeline.go_to(0)
    assert lab.settle().step_text.startswith("Corrected")
    lab.open_tab("Compare")
    assert lab.result(lab.window.tabs.compare.gallery, "tiles")["plugin:MyPerceptron"].training_error == 0
    assert not any(str(script) == getattr(module, "__file__", None) for module in sys.modules.values())


def test_saving_reloads_even_by_replacing_the_file(lab, script):
    load(lab, script, UPRIGHT)
    lab.wait(lambda: stands_at(lab, 0.5))
    script.with_suffix(".tmp").write_text(UPRIGHT.replace("0.5", "1.5"))
    script.with_suffix(".tmp").replace(script)
    lab.wait(lambda: stands_at(lab, 1.5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pass", "1 / 0", "mine.py, line 4: ZeroDivisionError"),
        ("pass", "pass)", "mine.py, line 4: SyntaxError"),
        ("pass", "input()", "mine.py, line 4: EOFError"),
        ("pass", "__import__('os')._exit(1)", "keeps crashing"),
        ("class", "__import__('os')._exit(1)\nclass", "mine.py crashed while importing"),
    ],
)
def test_a_fault_costs_only_the_boundary_until_it_is_mended(lab, script, old, new, message):
    load(lab, script, UPRIGHT)
    lab.click((0, 0))
    work = lab.document
    script.write_text(UPRIGHT.replace(old, new))
    lab.wait(lambda: message in lab.banner_text())
    assert not boundary_of(lab.session.scene)
    script.write_text(UPRIGHT.replace("0.5", "-1"))
    lab.wait(lambda: stands_at(lab, -1))
    assert lab.document == work
    assert lab.window.faults.report is None


def test_an_endless_fit_can_be_cancelled_and_left(lab, script):
    load(lab, script, UPRIGHT.replace("pass", "while True: pass"))
    lab.wait(lab.window.status.cancel.isVisible)
    lab.key(Qt.Key.Key_Escape)
    assert "cancelled" in lab.banner_text()
    assert boundary_of(lab.use("LDA")) == boundary_of(lab.cold_scene())


def test_an_endless_import_gives_way_to_the_next_save(lab, script):
    script.write_text("while True: pass")
    lab.window.plugins.load(script)
    lab.click((0, 0))
    assert len(lab.settle().primitives)
    script.write_text(UPRIGHT)
    lab.wait(lambda: stands_at(lab, 0.5))


def test_a_file_that_never_loaded_is_explained_and_a_missing_plugin_is_named(lab, script, asked):
    lab.window.plugins.load(script)
    assert "No such file" in asked[0]
    script.write_text("x = 1")
    lab.window.plugins.load(script)
    lab.wait(lambda: len(asked) == 2)
    assert "no class with both" in asked[1]
    lab.load(edits.choose_classifier(lab.document, "plugin:Upright"))
    assert "Upright is a plug-in, and is not loaded" in lab.banner_text()
    assert lab.window.classifier_panel.chooser.currentText() == "Upright"


def test_a_save_rereads_the_modules_beside_it_and_follows_a_renamed_class(lab, script):
    beside = script.with_name("beside.py")
    beside.write_text("def edge():\n    return 0.5\n")
    code = "from beside import edge\n" + UPRIGHT.replace("0.5", "edge()")
    load(lab, script, code)
    lab.wait(lambda: stands_at(lab, 0.5))
    beside.write_text("def edge():\n    return [][0]\n")
    script.write_text(code)
    lab.wait(lambda: "beside.py, line 2: IndexError" in lab.banner_text())
    assert "return [][0]" in lab.banner_text()
    script.write_text(UPRIGHT.replace("Upright", "Renamed"))
    lab.wait(lambda: lab.document.classifier == "plugin:Renamed" and stands_at(lab, 0.5))


def test_a_pin_that_follows_the_points_agrees_with_correct_homework(lab, script):
    def shaded():
        return any(item.role == "disagreement" for item in lab.settle().primitives)

    lab.use("Least squares")
    lab.open_tab("Compare")
    lab.push(lab.window.tabs.compare.pin)
    load(lab, script, "from sklearn import linear_model\nmodel = linear_model.RidgeClassifier(alpha=1e-12)")
    lab.click((1.5, -2))
    assert shaded()
    lab.push(lab.window.tabs.compare.follow)
    lab.click((2, -1))
    assert not shaded()
    assert workspace.decode(workspace.encode(lab.document).decode()).pin_follows
