"""The latest runs, ready to show."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol
from weakref import WeakValueDictionary

from pltool._data.dataset import DataSource
from pltool._engine.core.progress import Progress
from pltool._labs.common.lab import Experiment
from pltool._serving.pool import POLL_SECONDS, WORKERS, Answer
from pltool._serving.showing import Preview, Request, Shown, prepare, prepare_preview

PREVIEW_SECONDS = 1.0
_PATIENCE_AFTER_PREVIEW = 0.5
_MOST_PREVIEWS = 16
_LARGEST_PREVIEW_KEPT = 2_000_000


class Workers(Protocol):
    @property
    def has_room(self) -> bool: ...

    def run(
        self, task: Callable[[Progress], Answer], progress: Progress, patience: float
    ) -> Answer: ...


class BusyError(Exception):
    """The queue is long, or the whole run is on its way. It can be asked for again."""


class _TooSlowError(Exception):
    pass


@dataclass
class _PendingRun:
    """Of those who want the same run at once, one fetches it and the rest watch."""

    taken: threading.Lock = field(default_factory=threading.Lock)
    share: float = 0.0
    awaited: bool = False
    """By a page, which will take over the outcome of a preview however long that takes."""

    @contextmanager
    def turn(self, progress: Progress) -> Iterator[Progress]:
        """Waits for whoever is fetching the run, and gives a listener that the rest can watch."""

        def report(share: float) -> None:
            self.share = share
            progress(share)

        while not self.taken.acquire(timeout=POLL_SECONDS):
            progress(self.share)
        try:
            yield report
        finally:
            self.taken.release()


class Cache:
    def __init__(
        self,
        most_runs: int,
        most_bytes: int = 12_000_000,
        own_sample: Callable[[Experiment], DataSource | None] = lambda experiment: None,
        workers: Workers = WORKERS,
    ) -> None:
        """A cache with a visitor's `own_sample` is for that visitor alone."""
        self._most_runs, self._most_bytes, self._own_sample = most_runs, most_bytes, own_sample
        self._runs: OrderedDict[Request, Shown] = OrderedDict()
        self._pending: WeakValueDictionary[Request, _PendingRun] = WeakValueDictionary()
        self._previews: deque[tuple[Request, Preview]] = deque(maxlen=_MOST_PREVIEWS)
        self._lock, self._workers = threading.Lock(), workers

    def get(self, request: Request, progress: Progress) -> Shown:
        pending = self._pending_run(request)
        pending.awaited = True
        with pending.turn(progress) as report:
            shown = self._runs.get(request) or self._fetch(prepare, request, report)
            self._keep(request, shown)
        return shown

    def preview(self, request: Request) -> bytes | None:
        """The scene above the timeline, or None if it would take too long."""
        pending, deadline = self._pending_run(request), time.monotonic() + PREVIEW_SECONDS

        def watch(share: float) -> None:
            if time.monotonic() > deadline and not pending.awaited:
                raise _TooSlowError

        if pending.awaited or not (request in self._runs or self._workers.has_room):
            raise BusyError
        try:
            with pending.turn(watch) as report:
                if shown := self._runs.get(request):
                    return shown.scene
                made = self._fetch(prepare_preview, request, report)
                with self._lock:
                    if made.size <= _LARGEST_PREVIEW_KEPT:
                        self._previews.append((request, made))
        except _TooSlowError:
            return None
        return made.scene

    def _pending_run(self, request: Request) -> _PendingRun:
        with self._lock:
            return self._pending.setdefault(request, _PendingRun())

    def _fetch(self, task: Callable[..., Answer], request: Request, progress: Progress) -> Answer:
        pinned = self.get(Request(request.pinned), progress) if request.pinned else None
        source = self._another_view(request) or self._own_sample(request.experiment)
        # Its visitor has the picture already, so those who have none go first.
        patience = _PATIENCE_AFTER_PREVIEW if type(source) is Preview else 0.0
        return self._workers.run(partial(task, request, source, pinned), progress, patience)

    def _another_view(self, request: Request) -> Preview | None:
        with self._lock:
            wanted, runs = request.outcome_settings, [*self._runs.items(), *self._previews]
            return next((made for kept, made in runs if kept.outcome_settings == wanted), None)

    def _keep(self, request: Request, shown: Shown) -> None:
        """A large run goes before many small ones do. The newest always stays."""
        with self._lock:
            self._runs[request] = shown
            self._runs.move_to_end(request)
            if len(self._runs) > self._most_runs:
                self._runs.popitem(last=False)
            *older, _ = ((kept, each.size) for kept, each in self._runs.items())
            older.sort(key=lambda run: run[1])
            while sum(size for _, size in older) > self._most_bytes:
                del self._runs[older.pop()[0]]


SHARED = Cache(most_runs=48)
