"""The tree's diagram, and weights as point sizes."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from boundary_lab.document import Document, Points, Recipe, View
from boundary_lab.document.generators import generate
from boundary_lab.ui import theme
from driver import LEFT

ROW = Document(
    Points.of(np.array([[x, 5.0] for x in range(1, 9)]), np.array([0, 0, 0, 1, 1, 0, 1, 1])),
    classifier="tree",
    view=View(0, 9, 2, 8),
)


def diagram(lab, document):
    lab.load(document)
    view = lab.linked("tree")
    lab.result(view, "tree")
    return view


def lit_span(lab):
    cells = [item.xy[:, 0] for item in lab.session.highlights if item.role == "node"]
    return [(max(xs.min(), 0), min(xs.max(), 9)) for xs in cells]


def test_pointing_at_a_node_lights_its_cell(lab):
    view = diagram(lab, ROW)
    assert len(view.nodes()) == 7
    QTest.mouseMove(view, view.nodes()[3][1].center().toPoint())
    lab.wait(lambda: lit_span(lab) == [(3.5, 5.5)])
    assert view.accessibleDescription() == "This leaf chooses B. 2 points: 2 B"
    lab.use("LDA")
    lab.wait(lambda: not lit_span(lab))


def test_the_arrow_keys_walk_the_tree(lab):
    view, key = diagram(lab, ROW), Qt.Key
    assert view.accessibleName()
    view.setFocus()
    for pressed, span in [
        (key.Key_Down, (0, 9)),
        (key.Key_Down, (0, 3.5)),
        (key.Key_Right, (3.5, 9)),
        (key.Key_Down, (3.5, 5.5)),
        (key.Key_Down, (3.5, 5.5)),
        (key.Key_Left, (5.5, 9)),
        (key.Key_Up, (3.5, 9)),
    ]:
        QTest.keyClick(view, pressed)
        assert lit_span(lab) == [span]


def test_the_diagram_grows_with_the_timeline(lab):
    view = diagram(lab, replace(ROW, step=0))
    assert list(view.nodes()) == [0]
    lab.push(lab.window.timeline.forward)
    lab.settle()
    assert lab.result(view, "tree").newest == 0
    assert list(view.nodes()) == [0, 1, 2]


@pytest.mark.parametrize("enlarged", [False, True])
def test_a_large_tree_shows_the_probes_leaf_without_overlap(lab, enlarged):
    document = replace(generate(Recipe("blobs", size=1500, noise=1)), classifier="tree")
    view = diagram(lab, document)
    if enlarged:
        view.frame.enlarge.click()
    for place in document.points.xy[::150].tolist():
        lab.session.focus(probe=tuple(place))
        shown = view.nodes()
        assert view.probe_path[-1] in shown
        assert 8 < len(shown) < len(view.tree.nodes)
        boxes = [box for _, box in shown.values()]
        assert all(QRectF(view.rect()).contains(box) for box in boxes)
        assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    if enlarged:
        assert view.width() > 600
        view.frame.dialog.close()


def test_clicks_open_any_folded_node_and_lead_back_to_the_root(lab):
    view = diagram(lab, replace(generate(Recipe("blobs", size=1500, noise=1)), classifier="tree"))

    def click(node):
        QTest.mouseClick(view, LEFT, pos=view.nodes()[node][1].center().toPoint())

    while 0 in view.nodes():
        folded = [n for n, (place, _) in view.nodes().items() if not place.is_open and view.tree.nodes.left[n] != n]
        click(node := max(folded, key=lambda n: (view.nodes()[n][0].row, view.tree.counts[:, n].sum())))
        assert view.nodes()[node][0].is_open
    while top := next(iter(view.nodes())):
        click(top)
        assert next(iter(view.nodes())) < top


def test_a_points_area_follows_its_weight(lab):
    def area(x):
        image, centre = lab.surface.grab().toImage(), lab.pixel((x, 5))
        around = [(centre.x() + i, centre.y() + j) for i in range(-20, 21) for j in range(-20, 21)]
        return sum(image.pixelColor(*pixel) == QColor(theme.class_colour(0)) for pixel in around)

    boosted = replace(ROW, classifier="adaboost", step=1)
    lab.load(boosted)
    assert 6 < area(6) / area(2) < 14  # 7 times the weight, and the outline takes more from the smaller
    lab.load(replace(boosted, overlays={"weight": False}))
    assert area(6) == area(2)
