import csv
import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageColor, ImageQt
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from boundary_classifiers import CATALOGUE
from boundary_lab.compute.engine import Engine
from boundary_lab.compute.fitting import Fit, unfitted_model
from boundary_lab.document import Recipe, edits
from boundary_lab.document.generators import generate
from boundary_lab.formats import files
from boundary_lab.formats.disk import FileError
from boundary_lab.formats.script import python_script
from boundary_lab.ui import theme
from boundary_lab.ui.export import actions
from boundary_lab.ui.export.figure import Figure
from boundary_lab.ui.export.gif import frame_of
from boundary_lab.ui.export.writers import save_figure
from driver import CONTROL, SHIFT

HOSTILE = '"""); raise SystemExit #<i>&'
DOCUMENT = edits.rename_class(generate(Recipe("separable", size=30)), 0, HOSTILE)


@pytest.mark.parametrize("size", [(400, 300), (3000, 1000)])
def test_a_png_has_the_size_asked_for_and_the_classes_colours(themed, tmp_path, size):
    save_figure(DOCUMENT, tmp_path / "f.png", *size)
    with Image.open(tmp_path / "f.png") as image:
        assert image.size == size
        colours = {colour for _, colour in image.convert("RGB").getcolors(10**6)}
    assert {ImageColor.getrgb(theme.class_colour(k)) for k in (0, 1)} <= colours


def test_an_svg_has_vector_points_and_text(themed, tmp_path):
    save_figure(replace(DOCUMENT, axis_names=("width", "height")), tmp_path / "f.svg", 800, 600)
    root = ElementTree.parse(tmp_path / "f.svg").getroot()
    assert {HOSTILE, "Boundary", "width", "39%"} <= {text.text for text in root.findall(".//{*}text")}
    assert len(root.findall(".//{*}image")) == 1  # the tint
    assert len(root.findall(f".//{{*}}g[@fill='{theme.class_colour(1)}']/{{*}}path")) == 15 + 1  # and the legend's


def test_a_pdf_has_fonts_and_just_the_tint_as_an_image(themed, tmp_path):
    save_figure(DOCUMENT, tmp_path / "f.pdf", 800, 600)
    data = (tmp_path / "f.pdf").read_bytes()
    assert data.startswith(b"%PDF")
    assert b"/FontFile" in data
    assert data.count(b"/Subtype /Image") == 1


def test_a_gif_has_a_frame_for_each_step(themed, tmp_path):
    document = replace(DOCUMENT, classifier="perceptron")
    save_figure(document, tmp_path / "f.gif", 400, 300)
    with Image.open(tmp_path / "f.gif") as image:
        assert image.n_frames == len(Fit.of(document).model.trace_.numbers) + 1
    with pytest.raises(FileError, match="needs a classifier with a timeline"):
        save_figure(DOCUMENT, tmp_path / "f.gif", 400, 300)


def test_render_needs_no_display(tmp_path):
    files.save(DOCUMENT, tmp_path / "w.blab")
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "boundary_lab", "render", "w.blab", "-o", "f.png", "--classifier", "svm", "--size"]
    subprocess.run([*command, "640x480"], cwd=tmp_path, env=environment, check=True)
    with Image.open(tmp_path / "f.png") as image:
        assert image.size == (640, 480)
    refused = subprocess.run([*command, "99999x5"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)


@pytest.mark.parametrize("classifier", CATALOGUE)
def test_the_python_script_repeats_the_fit(classifier, capsys):
    document = replace(DOCUMENT, classifier=classifier, hold_out=0.2, standardise=True, priors=(0.2, 0.8), step=2)
    document = edits.change_settings(document, {"C": "inf"} if classifier == "svm" else {})
    exec(python_script(document, unfitted_model(document)), scope := {})
    fit = Fit.of(document).at_step(2)
    assert_allclose(scope["model"].scores(document.points.xy), fit.model.scores(document.points.xy), atol=1e-9)
    assert scope["names"][0] == HOSTILE
    assert f"{fit.training.error:.1%}" in capsys.readouterr().out


def test_exports_from_the_window(lab, asked, tmp_path, monkeypatch):
    lab.load(DOCUMENT)
    targets = [tmp_path / "f.png", tmp_path / "p.csv", tmp_path / "absent" / "f.svg"]
    monkeypatch.setattr(lab.window.files, "choose_target", lambda *_: targets.pop(0))
    monkeypatch.setattr(actions, "ask_size", lambda *_: QSize(500, 400))
    lab.key("e", CONTROL)
    with Image.open(tmp_path / "f.png") as image:
        assert image.size == (500, 400)
    lab.window.commands.actions["export-predictions"].trigger()
    with (tmp_path / "p.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    expected = Fit.of(DOCUMENT).model.predict_proba(DOCUMENT.points.xy)[:, 1]
    assert_allclose(np.array([row["P(B)"] for row in rows], dtype=float), expected)
    assert [row["predicted"] for row in rows] == [row["class"] for row in rows]
    assert files.load(tmp_path / "p.csv").document.points == DOCUMENT.points
    lab.key("e", CONTROL)
    assert "f.svg: No such file" in asked[0]
    lab.key("c", CONTROL)
    assert QApplication.clipboard().image().size() == lab.canvas.size() * 2
    lab.key("c", CONTROL | SHIFT)
    assert "bc.QDA()" in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_a_gifs_frame_keeps_the_tints_exact(themed):
    figure = Figure(replace(generate(Recipe()), classifier="network"), QSize(500, 400))
    figure.compute(Engine())
    before = np.asarray(ImageQt.fromqimage(figure.image()).convert("RGB"), dtype=int)
    errors = np.abs(np.asarray(frame_of(figure.image()).convert("RGB")) - before).max(axis=2)
    assert np.mean(errors == 0) > 0.8
    assert errors.max() < 40
