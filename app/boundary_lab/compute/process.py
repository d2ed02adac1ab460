"""Starting the worker process and talking to it without ever blocking.

This imports only the standard library, so the worker can be started before anything slow is loaded.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable

# The window needs the other core, and small matrices gain nothing from threads.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# By default glibc hands each freed field back to the system, and the next frame pays to fault it in again.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}


class WorkerProcess:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P keeps the current folder off the path, where a student's own numpy.py or queue.py may lie.
            [sys.executable, "-P", "-m", "boundary_lab.compute.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=1 << 18,  # so that a draft passes in one piece
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | _KEEP_MEMORY,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []

    @property
    def pid(self) -> int:
        return self._process.pid

    def connect(self, receive: Callable[[object], None]) -> None:
        """Call `receive`, on another thread, with each reply, and with None once the process has ended."""
        self._threads = [
            threading.Thread(target=self._write, daemon=True),
            threading.Thread(target=self._read, args=(receive,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def send(self, message: object) -> None:
        self._outbox.put(message)
        time.sleep(0)  # lets the writer send it now, while this thread still has work to do

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:  # the reader reports the death
            while (message := self._outbox.get()) is not None:
                pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
                pipe.flush()

    def _read(self, receive: Callable[[object], None]) -> None:
        assert self._process.stdout
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                receive(pickle.load(pipe))
        receive(None)

    def stop(self) -> None:
        """End the process at once. It holds nothing that needs saving."""
        self._outbox.put(None)
        self._process.kill()
        self._process.wait()
        for thread in self._threads:
            thread.join(timeout=2)
