"""Starting the window, with advice in place of an abort when Qt cannot run here."""

import ctypes
import gc
import os
import signal
import sys
from argparse import Namespace
from pathlib import Path

from ..compute.process import WorkerProcess

LIBRARY_ADVICE = (
    "On Debian or Ubuntu run: sudo apt install libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 "
    "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0. On Fedora run: "
    "sudo dnf install mesa-libEGL mesa-libGL libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"
)
DISPLAY_ADVICE = "Run it from a desktop session or through ssh -X. `boundary-lab fit` needs no display."


def fail(message: str) -> int:
    print(f"boundary-lab: {message}", file=sys.stderr, flush=True)
    return 1


def _why_no_platform() -> str:
    from PySide6.QtCore import QLibraryInfo

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))  # the loader names the missing library; Qt only guesses
    except OSError as error:
        return f"Qt needs a system library ({error}). {LIBRARY_ADVICE}"
    return f"cannot open the display. {DISPLAY_ADVICE}"


def launch(options: Namespace) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return fail(f"there is no display to open the window on. {DISPLAY_ADVICE}")
    gc.disable()  # starting up makes many objects and no garbage
    worker = WorkerProcess()  # first, so that it loads NumPy while this process loads Qt
    try:
        return _run(worker, options)
    finally:
        worker.stop()


def _run(worker: WorkerProcess, options: Namespace) -> int:
    try:
        from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        return fail(f"Qt cannot be loaded ({error}). {LIBRARY_ADVICE}")

    def on_message(kind: QtMsgType, _context: object, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            worker.stop()
            os._exit(fail(_why_no_platform()))

    qInstallMessageHandler(on_message)
    application = QApplication(["boundary-lab"])
    qInstallMessageHandler(None)
    application.setOrganizationName("Boundary Lab")
    application.setApplicationName("Boundary Lab")

    from ..formats.columns import Wanted
    from .appearance import Preferences
    from .window import Window

    window = Window(worker, Preferences.load())
    application.aboutToQuit.connect(window.preferences.store)
    sys.excepthook = window.faults.catch
    window.show()

    def open_files() -> None:
        if options.file is not None:
            window.files.open_path(options.file, Wanted(options.x, options.y, options.label))
        for path in options.plugin:
            window.plugins.load(path)

    QTimer.singleShot(0, open_files)
    # Python only handles Ctrl+C while it is running, so wake it now and then.
    signal.signal(signal.SIGINT, lambda *_: window.close())
    heartbeat = QTimer(interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    gc.freeze()
    gc.enable()
    return application.exec()
