"""Handing a grid's runs to workers, and gathering their rows as they finish."""

import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from pltool._experiment.schema import Table
from pltool._sweep.grid import Grid
from pltool._sweep.rows import Row, failure, run_row

Finished = Generator[tuple[int, Row], None, None]


def gather(
    grid: Grid,
    executor: Executor | None = None,
    on_row: Callable[[dict[int, Row]], None] = lambda rows: None,
) -> dict[int, Row]:
    """The rows by their run's number. After Ctrl-C, those that had finished."""
    rows: dict[int, Row] = {}
    finished = _on_all_cores(grid) if executor is None else _on(executor, grid)
    try:
        with _counter(grid.size) as show, closing(finished):
            for run, row in finished:
                # Each row arrives with its own copy of every column's name.
                rows[run] = {sys.intern(name): value for name, value in row.items()}
                show(len(rows))
                on_row(rows)
    except KeyboardInterrupt:
        pass
    except BrokenExecutor as error:  # a worker was killed, most likely for want of memory
        return dict.fromkeys(range(grid.size), failure(error)) | rows
    return rows


def _on(executor: Executor, grid: Grid) -> Finished:
    waiting = {}
    try:
        for run in range(grid.size):
            waiting[executor.submit(run_row, grid.base, grid.settings(run))] = run
        for future in as_completed(waiting):
            try:
                row = future.result()
            except Exception as error:
                row = failure(error)
            yield waiting.pop(future), row
    finally:
        for future in waiting:
            future.cancel()


def _on_all_cores(grid: Grid) -> Finished:
    """joblib's workers, unlike the standard library's, do not run the caller's script again."""
    from joblib import Parallel, delayed

    # Ctrl-C reaches the workers too. They leave it to this process, which then ends them.
    parallel = Parallel(
        n_jobs=-1,
        batch_size=1,
        return_as="generator_unordered",
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    tasks = (delayed(_numbered)(run, grid.base, grid.settings(run)) for run in range(grid.size))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
        with _deaf_to_ctrl_c():
            finished = parallel(tasks)
        yield from finished


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers started meanwhile inherit this, which covers their imports before the initializer."""
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():
            usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
            afterwards.callback(signal.signal, signal.SIGINT, usual)
        yield


def _numbered(run: int, base: Table, settings: dict[str, Any]) -> tuple[int, Row]:
    return run, run_row(base, settings)


@contextmanager
def _counter(total: int) -> Iterator[Callable[[int], None]]:
    """On standard error: in place for a terminal or a notebook, and now and then for a log."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    pause, end = (0.1, "\r") if watched else (10.0, "\n")
    due = time.monotonic() + pause

    def show(done: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            print(f"{done:,} of {total:,} runs", end=end, file=sys.stderr, flush=True)
            due = time.monotonic() + pause

    try:
        yield show
    finally:
        if watched:
            print(f"\r{'':30}", end="\r", file=sys.stderr, flush=True)
