"""Stopping a search that cannot tell its share of the whole run, and so is handed no `Progress`."""

from contextvars import ContextVar

from pltool._engine.core.progress import Progress, silent

WATCHER: ContextVar[Progress] = ContextVar("watcher", default=silent)
"""Of this thread's work. It may wait, or raise to stop the work."""


def checkpoint(share: float = 0.0) -> None:
    """`share` is how much of its own budget the search has spent, if it has one."""
    WATCHER.get()(share)
