import pytest
from PySide6.QtCore import QSettings

from boundary_lab.ui import autosave, dialogs
from boundary_lab.ui.theme import apply_theme
from boundary_lab.ui.window import Window
from driver import Driver


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setOrganizationName("Boundary Lab tests")
    apply_theme()


@pytest.fixture
def asked(monkeypatch):
    """Stands in for the user at message boxes: records each, and gives the queued answers."""

    class Asked(list):
        answers: list

    log = Asked()
    log.answers = []

    def ask(parent, text, detail, buttons, default):
        log.append(f"{text} {detail}")
        return log.answers.pop(0) if log.answers else dialogs.Button.Discard

    monkeypatch.setattr(dialogs, "ask", ask)
    return log


@pytest.fixture
def lab(qtbot, themed, asked, tmp_path, monkeypatch):
    """A window with its real worker process."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(autosave, "recovery_folder", lambda: tmp_path / "recovery")
    window = Window()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    driver = Driver(qtbot, window)
    driver.wait(window.isActiveWindow)
    driver.settle()
    yield driver
    asked.answers.clear()
    window.close()
    window.deleteLater()
