"""Slow or risky work in a helper process, with a progress dialog. A crash there costs nothing here."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from ..compute.messages import Call, Failed, Progress, Result
from ..formats.disk import FileError
from .dialogs import AbandonedError
from .worker_line import new_worker

Value = TypeVar("Value")


class _Relay(QObject):
    replied = Signal(object)


def in_background(parent: QWidget, text: str, function: Callable[..., Value], *arguments: Any) -> Value:
    """Returns `function(*arguments)`. Raises FileError if it fails, and AbandonedError if the user cancels."""
    helper, relay, loop, outcome = new_worker(), _Relay(), QEventLoop(), list[object]()
    dialog = QProgressDialog(text, "Cancel", 0, 0, parent, autoReset=False)
    dialog.setWindowTitle("Boundary Lab")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)

    def on_reply(reply: object) -> None:
        if isinstance(reply, Progress):
            dialog.setMaximum(0 if reply.fraction is None else 100)
            dialog.setValue(round(100 * (reply.fraction or 0)))
        else:
            outcome.append(reply)
            loop.quit()

    relay.replied.connect(on_reply, Qt.ConnectionType.QueuedConnection)
    dialog.canceled.connect(loop.quit)
    helper.connect(relay.replied.emit)
    helper.send((0, Call(function, arguments)))
    try:
        # A quick job should not flash a dialog, but nothing may be edited meanwhile.
        grace = QTimer(singleShot=True, interval=400)
        grace.timeout.connect(loop.quit)
        grace.start()
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        grace.stop()
        if not outcome:
            dialog.show()
            loop.exec()
        ended = outcome[:1]
    finally:
        helper.stop()
        relay.replied.disconnect()
        dialog.reset()  # or its own timer would show it later
        dialog.hide()
        dialog.deleteLater()
    match ended:
        case [Result(value=value)]:
            return value  # type: ignore[return-value]
        case [Failed(message=message)]:
            raise FileError(message)
        case []:
            raise AbandonedError
    raise FileError("The helper process stopped, perhaps for lack of memory or because the file is damaged.")
