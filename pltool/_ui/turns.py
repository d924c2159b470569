"""Visitors share one interpreter. Their runs take turns, and a long run gives way to short ones."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from pltool._engine.progress import Progress

_PAUSE_SECONDS = 0.05
_DELIVERY_SECONDS = 0.05
"""After a turn, the server needs the interpreter to send the picture."""


class Turns:
    """First come, first served, for `seconds` each. After that a run uses only idle time."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._turn_ends, self._quiet_from = seconds, 0.0, 0.0
        self._line: deque[object] = deque()
        self._moved = threading.Condition()

    @contextmanager
    def take(self, progress: Progress) -> Iterator[Progress]:
        """Waits for a turn, and gives the listener through which the run gives way."""
        ticket = object()

        def give_way(share: float) -> None:
            if ticket not in self._line and (self._line or time.monotonic() < self._quiet_from):
                time.sleep(_PAUSE_SECONDS)
            progress(share)

        self._wait(ticket)
        try:
            yield give_way
        finally:
            with self._moved:
                if ticket in self._line:
                    self._next()
                    self._quiet_from = time.monotonic() + _DELIVERY_SECONDS

    def _wait(self, ticket: object) -> None:
        with self._moved:
            if not self._line:
                self._turn_ends = time.monotonic() + self._seconds
            self._line.append(ticket)
            # Those who wait end an overlong turn, so even a run that never reports holds nobody up.
            while ticket in self._line and self._line[0] is not ticket:
                if (left := self._turn_ends - time.monotonic()) > 0:
                    self._moved.wait(left)
                else:
                    self._next()

    def _next(self) -> None:
        self._line.popleft()
        self._turn_ends = time.monotonic() + self._seconds
        self._moved.notify_all()
