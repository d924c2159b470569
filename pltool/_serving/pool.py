"""The worker processes, and the queue in which tasks wait for them."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
import time
from bisect import insort
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any, TypeVar, cast

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress

Answer = TypeVar("Answer")

TURN_SECONDS = 0.5
"""A task has a worker to itself for this long. After that it gets the time that others leave."""
POLL_SECONDS = 0.05
GRACE_SECONDS = 2.0
"""A task that is cancelled has this long to stop. Then its worker is ended, if otherwise idle."""

_LONGEST_QUEUE = 8
_LOW_MEMORY_SETTINGS = {"OMP_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_LOST = "The run was stopped, most likely for want of memory. Use fewer rounds, runs or rows."


@dataclass(frozen=True)
class Reply:
    answer: Any = None
    error: Exception | None = None


@dataclass(eq=False)
class _Job:
    number: int
    due: float
    """Its place in the queue."""
    worker: "_Worker | None" = None
    turn_ends: float = 0.0
    share: float = 0.0
    reply: Reply = Reply()
    placed: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)


class _Worker:
    """The server's end of one process, which `worker.py` runs."""

    def __init__(self) -> None:
        # multiprocessing would run __main__ again, and under Streamlit that is a page.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pltool._serving.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _LOW_MEMORY_SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the server, on POSIX and on Windows. A worker ends with its input.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.ready = False
        self.jobs: dict[int, _Job] = {}
        self.cancelled: set[int] = set()
        """Jobs that nobody waits for, but that have not yet stopped."""
        self._sending = threading.Lock()

    @property
    def load(self) -> int:
        return len(self.jobs) + len(self.cancelled)

    @property
    def free(self) -> bool:
        return all(job.turn_ends <= time.monotonic() for job in self.jobs.values())

    def send(self, number: int, task: bytes | None) -> None:
        requests = cast(IO[bytes], self.process.stdin)
        # If the process has died, the thread that listens to it tells its jobs.
        with self._sending, suppress(OSError):
            pickle.dump((number, task), requests)
            requests.flush()

    def receive(self) -> tuple[int, float | Reply]:
        return pickle.load(cast(IO[bytes], self.process.stdout))


class Pool:
    """First come, first served. Workers start as they are needed, and again if one dies."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._workers: list[_Worker] = []
        self._queue: deque[_Job] = deque()
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        with self._lock:
            if not self._workers:
                self._start_worker()

    @property
    def has_room(self) -> bool:
        return len(self._queue) < _LONGEST_QUEUE

    def run(
        self, task: Callable[[Progress], Answer], progress: Progress, patience: float = 0.0
    ) -> Answer:
        """`task` is pickled. If `progress` raises, the task is cancelled.

        In the queue, it lets past those that come in the next `patience` seconds.
        """
        packed, job = pickle.dumps(task), _Job(next(self._numbers), time.monotonic() + patience)
        with self._lock:
            insort(self._queue, job, key=lambda each: each.due)
        try:
            self._wait_for_worker(job, progress).send(job.number, packed)
            while not job.over.wait(POLL_SECONDS):
                progress(job.share)
        finally:
            self._withdraw(job)
        if job.reply.error:
            raise job.reply.error
        return job.reply.answer

    def _wait_for_worker(self, job: _Job, progress: Progress) -> _Worker:
        while True:
            # No timer ends a turn. Those who wait notice that it is over.
            with self._lock:
                self._advance()
            if job.placed.wait(POLL_SECONDS):
                return cast(_Worker, job.worker)
            progress(0.0)

    def _withdraw(self, job: _Job) -> None:
        with self._lock:
            if job.worker is None:
                self._queue.remove(job)
                return
            unfinished = job.worker.jobs.pop(job.number, None)
            if unfinished:
                job.worker.cancelled.add(job.number)
            self._advance()
        if unfinished:
            job.worker.send(job.number, None)

    def _watch(self, worker: _Worker) -> None:
        """Ends a worker whose only work is unwanted, and does not stop when it is asked to."""
        while worker.process.poll() is None:
            with self._lock:
                asked = set(worker.cancelled) if worker.ready else set()
            time.sleep(GRACE_SECONDS)
            with self._lock:
                if asked & worker.cancelled and not worker.jobs and worker in self._workers:
                    self._workers.remove(worker)
                    worker.process.kill()
                    if not self._workers:
                        self._start_worker()

    def _advance(self) -> None:
        """Call it with the lock held."""
        while self._queue:
            # One that is still starting is used only if all are, so a failure to start is told.
            usable = [worker for worker in self._workers if worker.ready] or self._workers
            # Jobs do not move, so none is piled on a worker while another will soon have room.
            least = min((worker.load for worker in self._workers), default=0)
            free = [worker for worker in usable if worker.free and worker.load <= least + 1]
            if all(worker.jobs for worker in self._workers) and len(self._workers) < self._most:
                self._start_worker()
                continue
            if not free:
                return
            job, worker = self._queue.popleft(), min(free, key=lambda worker: worker.load)
            job.worker, job.turn_ends = worker, time.monotonic() + TURN_SECONDS
            worker.jobs[job.number] = job
            job.placed.set()

    def _start_worker(self) -> None:
        self._workers.append(worker := _Worker())
        for target in (self._listen, self._watch):
            threading.Thread(target=target, args=(worker,), daemon=True).start()

    def _listen(self, worker: _Worker) -> None:
        try:
            while True:
                self._handle(worker, *worker.receive())
        except (EOFError, pickle.UnpicklingError):
            self._discard(worker, PltoolError(_LOST))
        except Exception as fault:  # The rest of its answers can no longer be read.
            self._discard(worker, fault)

    def _discard(self, worker: _Worker, error: Exception) -> None:
        with self._lock:
            if worker in self._workers:
                self._workers.remove(worker)
            for job in worker.jobs.values():
                job.reply = Reply(error=error)
                job.over.set()
        worker.process.kill()
        worker.process.wait()

    def _handle(self, worker: _Worker, number: int, update: float | Reply) -> None:
        with self._lock:
            worker.ready = True
            if isinstance(update, Reply):
                worker.cancelled.discard(number)
            if job := worker.jobs.get(number):
                if isinstance(update, Reply):
                    job.reply = update
                    del worker.jobs[number]
                    job.over.set()
                else:
                    job.share = update
            self._advance()


# A third would take the server past 400 MB. A larger class gets several servers.
WORKERS = Pool(most=2)
