"""The worker process: reads pickled jobs from standard input and writes their results to standard output.

It is a process and not a thread because a Python loop on a thread would starve the window of the interpreter.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from typing import IO, Any

from boundary_classifiers import progress

from ..document.catalogue import PluginError
from .engine import Engine
from .messages import Cancel, Cancelled, Done, Failed, Install, Job, Progress, Reply, Result
from .plugins import registry

REPORT_EVERY = 0.1  # seconds


class _CancelledError(BaseException):
    pass


class _Worker:
    def __init__(self, replies: IO[bytes]) -> None:
        self._replies = replies
        self._jobs: queue.SimpleQueue[tuple[int, Job]] = queue.SimpleQueue()
        self._cancelled = self._running = -1
        self._reported = 0.0

    def listen(self, source: IO[bytes]) -> None:
        """On its own thread, so that a cancel is heard during a fit."""
        try:
            while True:
                message: Any = pickle.load(source)
                if isinstance(message, Cancel):
                    self._cancelled = message.job
                elif isinstance(message, Install):
                    registry.install(message.descriptions)
                else:
                    self._jobs.put(message)
        finally:
            os._exit(0)  # the window has gone, however it went

    def _send(self, reply: Reply) -> None:
        self._replies.write(pickle.dumps(reply, pickle.HIGHEST_PROTOCOL))
        self._replies.flush()

    def _watch(self, fraction: float | None) -> None:
        if self._cancelled == self._running:
            raise _CancelledError
        if time.monotonic() - self._reported > REPORT_EVERY:
            self._reported = time.monotonic()
            self._send(Progress(self._running, fraction))

    def work(self) -> None:
        engine = Engine()
        while True:
            self._running, job = self._jobs.get()
            self._reported = time.monotonic()
            try:
                with progress.watching(self._watch):
                    for value in job.run(engine):
                        self._send(Result(self._running, value))
                self._send(Done(self._running))
            except _CancelledError:
                self._send(Cancelled(self._running))
            except Exception as error:
                expected = isinstance(error, PluginError | MemoryError)
                details = "" if expected else traceback.format_exc()
                self._send(Failed(self._running, str(error) or type(error).__name__, details))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal is the window's to handle
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not corrupt the replies
    jobs = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())  # nor a stray input() swallow a job
    worker = _Worker(replies)
    threading.Thread(target=worker.listen, args=(jobs,), daemon=True).start()
    try:
        worker.work()
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    main()
