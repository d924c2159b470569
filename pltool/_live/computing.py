"""Computing in the browser's one thread, in such a way that the page can stop it."""

import time
from collections.abc import Callable

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.interruption import WATCHER
from pltool._engine.core.progress import Progress
from pltool._serving.pool import Answer

STOPPED = "The run was stopped. Any change will start it again."
_FIRST_LOOK_SECONDS, _SECONDS_BETWEEN_LOOKS = 0.4, 0.1


class _StoppedError(Exception):
    """Not a `PltoolError`, which the engine might take for a refusal and work round."""


class OwnThread:
    """`is_wanted` tells the page the share that is done, and asks whether to go on."""

    has_room = True

    def __init__(self, is_wanted: Callable[[float], bool]) -> None:
        self._is_wanted = is_wanted

    def run(
        self, task: Callable[[Progress], Answer], progress: Progress, patience: float
    ) -> Answer:
        due, furthest = time.monotonic() + _FIRST_LOOK_SECONDS, 0.0

        def watch(share: float) -> None:
            nonlocal due, furthest
            if time.monotonic() >= due:
                progress(furthest := max(furthest, float(share)))
                if not self._is_wanted(furthest):
                    raise _StoppedError
                due = time.monotonic() + _SECONDS_BETWEEN_LOOKS

        before = WATCHER.set(watch)
        try:
            return task(watch)
        except _StoppedError:
            raise PltoolError(STOPPED) from None
        finally:
            WATCHER.reset(before)
