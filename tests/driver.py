"""Uses the window as a person would: through mouse and key events."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea, QTabBar, QWidget

from boundary_lab.compute.engine import Engine, Request
from boundary_lab.compute.scene import Lines

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, CONTROL, SHIFT = (getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Control", "Shift"))


def boundary_of(scene):
    lines = [item.xy for item in scene.primitives if isinstance(item, Lines) and item.role == "boundary"]
    return np.nan_to_num(np.vstack([np.empty((0, 2)), *lines])).round(7).tolist()


def clipped(root):
    """The text of each label or button that has too little room, and each page that is wider than its frame."""
    found = []
    for widget in filter(QWidget.isVisible, root.findChildren(QWidget)):
        if isinstance(widget, QScrollArea):
            short = widget.widget().width() > widget.viewport().width()
        elif isinstance(widget, QLabel) and widget.wordWrap():
            short = widget.heightForWidth(widget.width()) > widget.height() + 2
        else:
            is_plain = type(widget) is QLabel or isinstance(widget, QTabBar | QAbstractButton)
            short = is_plain and widget.sizeHint().width() > widget.width() + 2
        if short and not widget.objectName().startswith("qt_"):
            found.append(widget.property("text") or widget)
    return found


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    @property
    def canvas(self):
        return self.window.canvas

    @property
    def surface(self):
        return self.canvas.viewport()

    @property
    def document(self):
        return self.session.document

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def settle(self):
        self.wait(lambda: self.window.fitter.settled and self.window.studies.settled)
        return self.session.scene

    def load(self, document):
        self.session.open(document)
        return self.settle()

    def cold_scene(self):
        return Engine().scene(Request(self.document, self.canvas.current_viewport()))

    def pixel(self, xy):
        x, y = self.canvas.current_viewport().to_pixels(np.asarray(xy, dtype=float)) * self.canvas.magnification
        return QPoint(round(x + self.canvas.box.x()), round(y + self.canvas.box.y()))

    def place_under(self, pixel):
        box = self.canvas.box
        return self.canvas.current_viewport().to_data(
            np.array([pixel.x() - box.x(), pixel.y() - box.y()]) / self.canvas.magnification
        )

    def _place(self, place):
        return place if isinstance(place, QPoint) else self.pixel(place)

    def press(self, place, button=LEFT, keys=PLAIN):
        QTest.mousePress(self.surface, button, keys, self._place(place))

    def move(self, place):
        QTest.mouseMove(self.surface, self._place(place))

    def release(self, place, button=LEFT):
        QTest.mouseRelease(self.surface, button, PLAIN, self._place(place))

    def drag(self, *places, button=LEFT, keys=PLAIN):
        """With one place, a click."""
        pixels = [self._place(place) for place in places]
        self.press(pixels[0], button, keys)
        for pixel in pixels[1:]:
            self.move(pixel)
        self.release(pixels[-1], button)

    click = drag

    def key(self, key, keys=PLAIN):
        if not self.window.isActiveWindow():
            # A closed pop-up hands the focus back a moment later, so keep asking.
            self.wait(lambda: self.window.activateWindow() or self.window.isActiveWindow())
        QTest.keyClick(self.window.focusWidget(), key, keys)

    def escape(self):
        """Esc goes first to a slow fit, and on a busy machine any fit may be one."""
        self.settle()
        self.key(Qt.Key.Key_Escape)

    def push(self, button):
        self.wait(button.isVisible)
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def type_into(self, box, text):
        self.wait(box.isVisible)
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)

    def choose(self, combo, text):
        self.wait(combo.isVisible)
        combo.showPopup()
        row = next(row for row in range(combo.count()) if combo.itemText(row).strip() == text)
        combo.view().setCurrentIndex(combo.model().index(row, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)

    def result(self, view, name):
        """What a view shows once it has caught up with the document."""
        self.wait(
            lambda: (
                view.isVisible() and view.served is not None and view.served == view.study(self.document.essentials())
            )
        )
        return getattr(view, name)

    def linked(self, name):
        self.wait(lambda: name in self.window.tabs.model.frames)
        return self.window.tabs.model.frames[name].view

    def evaluate(self, section):
        self.open_tab("Evaluate")
        self.choose(self.window.tabs.evaluate.chooser, section)
        return self.window.tabs.evaluate

    def use(self, title):
        self.choose(self.window.classifier_panel.chooser, title)
        return self.settle()

    def present(self):
        """As on a 1280×720 projector, whatever the size of the screen here."""
        old = self.window.bench
        self.key(Qt.Key.Key_F5)
        self.wait(lambda: self.window.bench is not old and self.window.isFullScreen())
        self.window.resize(1280, 720)
        self.settle()

    def open_tab(self, title):
        bar = self.window.tabs.tabBar()
        index = next(index for index in range(bar.count()) if bar.tabText(index) == title)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())

    def editor(self, name):
        forms = self.window.classifier_panel.settings.forms
        self.wait(lambda: self.document.classifier in forms and forms[self.document.classifier].isVisible())
        return forms[self.document.classifier].editors[name]

    def banner_text(self):
        return " ".join(label.text() for part in self.canvas.banner.parts for label in part.findChildren(QLabel))
