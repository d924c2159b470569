"""The latest runs, ready to show."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from pltool._engine.core.progress import Progress
from pltool._labs.common.lab import Experiment
from pltool._serving.pool import POLL_SECONDS, WORKERS
from pltool._serving.showing import Request, Shown, prepare

if TYPE_CHECKING:
    from pltool._data.samples import Sample


@dataclass
class _PendingRun:
    """Of those who want the same run at once, one fetches it and the rest watch."""

    taken: threading.Lock = field(default_factory=threading.Lock)
    share: float = 0.0


class Cache:
    def __init__(
        self,
        most_runs: int,
        most_bytes: int = 12_000_000,
        own_sample: "Callable[[Experiment], Sample | None]" = lambda experiment: None,
    ) -> None:
        """A cache with a visitor's `own_sample` is for that visitor alone."""
        self._most_runs, self._most_bytes, self._own_sample = most_runs, most_bytes, own_sample
        self._runs: OrderedDict[Request, Shown] = OrderedDict()
        self._pending: WeakValueDictionary[Request, _PendingRun] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, request: Request, progress: Progress) -> Shown:
        with self._lock:
            pending = self._pending.setdefault(request, _PendingRun())

        def report(share: float) -> None:
            pending.share = share
            progress(share)

        while not pending.taken.acquire(timeout=POLL_SECONDS):
            progress(pending.share)
        try:
            shown = self._runs.get(request) or self._fetch(request, report)
            self._keep(request, shown)
        finally:
            pending.taken.release()
        return shown

    def _fetch(self, request: Request, progress: Progress) -> Shown:
        pinned = self.get(Request(request.pinned), progress) if request.pinned else None
        source = self._another_view(request) or self._own_sample(request.experiment)
        return WORKERS.run(partial(prepare, request, source, pinned), progress)

    def _another_view(self, request: Request) -> Shown | None:
        with self._lock:
            wanted, runs = request.outcome_settings, self._runs.items()
            return next((shown for kept, shown in runs if kept.outcome_settings == wanted), None)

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
