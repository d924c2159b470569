"""The app's small sweep, which has a worker for one run at a time, and a limit on its seconds."""

import threading
import time
from dataclasses import dataclass, field
from functools import partial

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress
from pltool._engine.objectives.table_fit import Design
from pltool._experiment import load
from pltool._experiment.edits import with_values
from pltool._experiment.schema import Table
from pltool._labs import outcome_of
from pltool._labs.common.table_fit import with_design
from pltool._serving.pool import POLL_SECONDS, WORKERS
from pltool._sweep.grid import Grid
from pltool._sweep.rows import Row, row_of

MAX_RUN_SECONDS = 2.0
MAX_SWEEP_SECONDS = 30.0
TOO_LONG = {"status": "too long", "message": "It was stopped. Open it to run it in full."}

# However many visitors sweep, a worker is left for those who do not.
_ONE_AT_A_TIME = threading.Lock()


class _TooLongError(Exception):
    pass


@dataclass
class Sweep:
    """It keeps its rows, so that a sweep which a slider interrupts goes on afterwards."""

    grid: Grid
    titles: tuple[str, str]
    """Up, then across."""
    design: Design | None = None
    """The visitor's own table, if the runs are on it."""
    rows: list[Row] = field(default_factory=list)
    seconds: float = 0.0

    def data(self, run: int) -> Table:
        return with_values(self.grid.base, self.grid.settings(run).items())

    def finish(self, progress: Progress) -> None:
        def report(share_of_run: float) -> None:
            progress((len(self.rows) + share_of_run) / self.grid.size)

        while len(self.rows) < self.grid.size:
            report(0)
            if not _ONE_AT_A_TIME.acquire(timeout=POLL_SECONDS):
                continue
            try:
                allowed = min(MAX_RUN_SECONDS, MAX_SWEEP_SECONDS - self.seconds)
                task = partial(_timed_row, self.data(len(self.rows)), self.design, allowed)
                row, seconds = WORKERS.run(task, report)
            except PltoolError as loss:
                row, seconds = {"status": "failed", "message": str(loss)}, allowed
            finally:
                _ONE_AT_A_TIME.release()
            self.rows.append(row)
            self.seconds += seconds
            time.sleep(0.001)  # or this thread would take the lock again before another woke


def _timed_row(
    data: Table, design: Design | None, allowed: float, progress: Progress
) -> tuple[Row, float]:
    began = time.thread_time()

    def watch(share: float) -> None:
        progress(share)
        if time.thread_time() - began >= allowed:
            raise _TooLongError

    try:
        watch(0)
        experiment = with_design(load(data), design)
        row = row_of(experiment, outcome_of(experiment, watch))
    except PltoolError as refusal:
        row = {"status": "refused", "message": str(refusal)}
    except _TooLongError:
        row = TOO_LONG
    return row, time.thread_time() - began
