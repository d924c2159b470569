"""Stopping a search that has no share done to report, and so is handed no `Progress`."""

from collections.abc import Callable
from contextvars import ContextVar

WATCHER: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)
"""Of this thread's work. It may wait, or raise to stop the work."""


def checkpoint() -> None:
    WATCHER.get()()
