"""A worker process. It reads tasks from standard input, and answers on standard output.

In comes (number, pickled task), or (number, None) to cancel one. Out goes (number, share done)
now and then, and at last (number, Reply). The first message, (0, 0.0), says that it is ready.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.interruption import WATCHER
from pltool._labs import LABS
from pltool._serving.pool import TURN_SECONDS, Reply
from pltool._serving.tuning import return_free_memory, tune_process

# The game's page, which most visitors open first, sets SciPy's answer beside ours.
_PRELOADED = "pltool._serving.showing", *(f"pltool._labs.{lab}" for lab in LABS), "scipy.optimize"
_SECONDS_BETWEEN_REPORTS = 0.05
_SMALL_RUN_SECONDS = 0.15


class _CancelledError(Exception):
    pass


class _Job:
    def __init__(self) -> None:
        self.began = time.monotonic()
        self.turn_ends = self.began + TURN_SECONDS
        self.wanted = True
        self.share = 0.0
        self.over = threading.Event()


class _Worker:
    """Each job has a thread. The older ones wait while the newest has its turn."""

    def __init__(self, answers: BinaryIO) -> None:
        self._answers, self._sending = answers, threading.Lock()
        self._jobs: dict[int, _Job] = {}
        self._newest = _Job()

    def serve(self, requests: BinaryIO) -> None:
        self._send(0, 0.0)
        while True:
            self._take(*pickle.load(requests))

    def _take(self, number: int, task: bytes | None) -> None:
        if task is not None:
            self._jobs[number] = self._newest = _Job()
            threading.Thread(target=self._work, args=(number, task)).start()
        elif job := self._jobs.get(number):
            job.wanted = False
        else:  # cancelled before it was sent
            self._send(number, Reply())

    def _work(self, number: int, task: bytes) -> None:
        job, report_due = self._jobs[number], time.monotonic() + _SECONDS_BETWEEN_REPORTS

        def progress(share: float) -> None:
            job.share = share
            report(share)

        def report(share: float) -> None:
            nonlocal report_due
            if not job.wanted:
                raise _CancelledError
            if (newest := self._newest) is not job and not newest.over.is_set():
                newest.over.wait(max(newest.turn_ends - time.monotonic(), 0))
            if time.monotonic() >= report_due:
                self._send(number, float(share))
                # NumPy lets go of the interpreter too briefly for a new request to be read.
                time.sleep(0.0005)
                report_due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

        WATCHER.set(lambda share: report(max(share, job.share)))
        try:
            self._send(number, Reply(pickle.loads(task)(progress)))
        except PltoolError as refusal:
            self._send(number, Reply(error=PltoolError(str(refusal))))
        except Exception:
            self._send(number, Reply(error=RuntimeError(traceback.format_exc())))
        del self._jobs[number], task
        job.over.set()
        # After a small run it would free little, and the next would have to ask for it again.
        if time.monotonic() - job.began > _SMALL_RUN_SECONDS:
            return_free_memory()

    def _send(self, number: int, update: float | Reply) -> None:
        message = pickle.dumps((number, update))  # whole, so that a failure leaves no half behind
        with self._sending, suppress(BrokenPipeError):
            self._answers.write(message)
            self._answers.flush()


def main() -> None:
    # Whatever a library prints must not end up among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # On Windows, loading a library can hang while another thread waits on standard input.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    for module in _PRELOADED:
        import_module(module)
    tune_process()
    with suppress(EOFError, pickle.UnpicklingError, KeyboardInterrupt):
        _Worker(answers).serve(requests)
    os._exit(0)  # The server has gone, and nobody waits for the jobs that still run.


if __name__ == "__main__":
    main()
