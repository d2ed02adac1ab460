"""A worker process that runs one job at a time, and is replaced if it dies or ignores a cancel."""

import sys
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..compute.messages import Cancel, Cancelled, Done, Failed, Install, Job, Progress, Result
from ..compute.plugins import registry
from ..compute.process import WorkerProcess

PATIENCE = 1.0  # seconds that the worker has to obey a cancel
MOST_CRASHES = 3  # in a row, before the job is given up


def new_worker() -> WorkerProcess:
    worker = WorkerProcess()
    if registry.installed:
        worker.send(Install(tuple(registry.installed.values())))
    return worker


class WorkerLine(QObject):
    resulted = Signal(object)
    ended = Signal(object)  # Done, Cancelled or Failed
    ticked = Signal()  # now and then while a job runs, and once more after
    _replied = Signal(object, object)

    def __init__(self, worker: WorkerProcess | None = None) -> None:
        super().__init__()
        self.worker: WorkerProcess | None = None  # started when first needed
        self.fraction: float | None = None
        self._job: Job | None = None
        self._number = self._crashes = 0
        self._started, self._cancelled_at = 0.0, float("inf")
        self._heard = self._closed = False
        self._clock = QTimer(self, interval=50)
        self._clock.timeout.connect(self._tick)
        self._replied.connect(self._on_reply, Qt.ConnectionType.QueuedConnection)
        if worker is not None:
            self._adopt(worker)

    def _adopt(self, worker: WorkerProcess) -> WorkerProcess:
        self.worker, self._heard = worker, False
        worker.connect(lambda reply: self._replied.emit(worker, reply))
        return worker

    def _discard_worker(self) -> None:
        if (worker := self.worker) is not None:
            self.worker = None
            worker.stop()

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started if self.busy else 0.0

    def start(self, job: Job) -> None:
        if not self._closed:
            self._job, self._number, self.fraction = job, self._number + 1, None
            self._started, self._cancelled_at = time.monotonic(), float("inf")
            (self.worker or self._adopt(new_worker())).send((self._number, job))
            if not self._clock.isActive():
                self._clock.start()

    def cancel(self) -> None:
        if self.busy and self.worker is not None and self._cancelled_at == float("inf"):
            self._cancelled_at = time.monotonic()
            self.worker.send(Cancel(self._number))

    def restart(self) -> None:
        """Drop the worker, and any job that it has. The next job gets a new one."""
        self._discard_worker()
        if self.busy:
            self._end(Cancelled(self._number))

    def close(self) -> None:
        self._closed, self._job = True, None
        self._clock.stop()
        self._discard_worker()

    def _end(self, how: Done | Cancelled | Failed) -> None:
        self._job = None
        if isinstance(how, Failed):
            print(how.details or how.message, file=sys.stderr)
        self.ended.emit(how)

    def _tick(self) -> None:
        # A worker that is still starting up cannot hear the cancel yet.
        if self.busy and time.monotonic() - self._cancelled_at > PATIENCE * (1 if self._heard else 10):
            self.restart()
        if not self.busy:
            self._clock.stop()
        self.ticked.emit()

    def _on_reply(self, worker: WorkerProcess, reply: object) -> None:
        if worker is not self.worker:
            return
        self._heard = True
        match reply:
            case Progress(fraction=fraction):
                self.fraction = fraction
            case Result(value=value):
                self.resulted.emit(value)
            case Done() | Cancelled() | Failed():
                self._crashes = 0
                self._end(reply)
            case None:
                self._discard_worker()
                if self.busy:
                    self._crashes = (self._crashes + 1) % MOST_CRASHES
                    gave_up = Failed(self._number, "it keeps crashing its process, perhaps for lack of memory.")
                    self._end(Cancelled(self._number) if self._crashes else gave_up)
