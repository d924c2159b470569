"""How visitors' runs share real worker processes."""

import os
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from pltool import PltoolError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import silent
from pltool._serving import pool as module
from pltool._serving.pool import Pool
from tests.serving import tasks
from tests.support import soon

PATIENCE = 30


@pytest.fixture(scope="module")
def pool():
    return Pool(most=1)


@pytest.fixture
def hold(tmp_path):
    """Starts a task that goes on until it is released, or the test is over."""
    names = []

    def start(pool, name, progress=silent, patience=0):
        names.append(name)
        return threads.submit(pool.run, partial(tasks.hold, tmp_path, name), progress, patience)

    with ThreadPoolExecutor() as threads:
        yield start
        for name in names:
            (tmp_path / f"{name}.release").touch()


@pytest.fixture
def endless_turns(monkeypatch):
    monkeypatch.setattr(module, "TURN_SECONDS", 10 * PATIENCE)


def appears(path, patience=PATIENCE):
    return soon(path.exists, patience)


def interrupt(share):
    raise KeyboardInterrupt


def test_a_task_runs_in_another_process_and_reports_its_progress(pool, hold, tmp_path):
    running = hold(pool, "a", lambda share: share == 0.25 and (tmp_path / "a.release").touch())
    assert running.result(PATIENCE) != os.getpid()


def test_a_task_waits_for_the_one_before_it(pool, hold, tmp_path, endless_turns):
    hold(pool, "first")
    assert appears(tmp_path / "first.began")
    hold(pool, "second")
    assert not appears(tmp_path / "second.began", 0.3)
    (tmp_path / "first.release").touch()
    assert appears(tmp_path / "second.began")


def test_a_patient_task_lets_a_later_one_go_first(pool, hold, tmp_path, endless_turns):
    hold(pool, "first")
    assert appears(tmp_path / "first.began")
    for name, patience in (("patient", PATIENCE), ("later", 0)):
        queued = threading.Event()
        hold(pool, name, lambda share, queued=queued: queued.set(), patience)
        assert queued.wait(PATIENCE)
    (tmp_path / "first.release").touch()
    assert appears(tmp_path / "later.began")
    assert not (tmp_path / "patient.began").exists()


def test_a_second_worker_starts_when_the_first_is_busy(hold, tmp_path, endless_turns):
    pool = Pool(most=2)
    first = hold(pool, "first")
    assert appears(tmp_path / "first.began")
    second = pool.run(tasks.identify, silent)
    (tmp_path / "first.release").touch()
    assert first.result(PATIENCE) != second


def test_a_long_task_loses_its_turn_and_rests_during_the_next(pool, hold, tmp_path):
    long = hold(pool, "long")
    assert appears(tmp_path / "long.count")
    assert pool.run(partial(tasks.watch, tmp_path / "long.count"), silent) <= 1
    (tmp_path / "long.release").touch()
    assert long.result(PATIENCE)


def test_an_interrupted_task_stops_and_frees_its_worker(pool, hold, tmp_path, endless_turns):
    running = hold(pool, "a", lambda share: share and interrupt(share))
    assert isinstance(running.exception(PATIENCE), KeyboardInterrupt)
    assert appears(tmp_path / "a.ended")
    hold(pool, "b")
    assert appears(tmp_path / "b.began")


def leave_once_begun(pool, task, folder):
    with pytest.raises(KeyboardInterrupt):
        pool.run(partial(task, folder), lambda share: (folder / "began").exists() and interrupt(0))


def test_a_search_for_constants_stops_when_its_visitor_leaves(pool, tmp_path):
    before = pool.run(tasks.identify, silent)
    leave_once_begun(pool, tasks.search, tmp_path)
    assert appears(tmp_path / "ended")
    assert pool.run(tasks.identify, silent) == before


def test_a_task_that_will_not_stop_ends_with_its_worker_once_others_are_done(
    hold, tmp_path, monkeypatch
):
    monkeypatch.setattr(module, "GRACE_SECONDS", 0.05)
    pool = Pool(most=1)
    wanted = hold(pool, "wanted")
    assert appears(tmp_path / "wanted.began")
    (worker,) = pool._workers
    leave_once_begun(pool, tasks.ignore_progress, tmp_path)
    assert not soon(wanted.done, 0.4)
    (tmp_path / "wanted.release").touch()
    assert wanted.result(PATIENCE) == worker.process.pid
    assert soon(lambda: worker.process.poll() is not None, PATIENCE)
    assert pool.run(tasks.identify, silent) != worker.process.pid


def test_long_tasks_are_shared_with_a_worker_that_is_still_starting(hold, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TURN_SECONDS", 0)
    pool = Pool(most=2)
    pool.run(tasks.identify, silent)
    running = {name: hold(pool, name) for name in "abcde"}
    assert all(appears(tmp_path / f"{name}.began") for name in running)
    for name in running:
        (tmp_path / f"{name}.release").touch()
    assert sorted(Counter(each.result(PATIENCE) for each in running.values()).values()) == [2, 3]


def test_a_task_that_is_interrupted_in_line_never_begins(pool, hold, tmp_path, endless_turns):
    hold(pool, "first")
    assert appears(tmp_path / "first.began")
    assert isinstance(hold(pool, "second", interrupt).exception(PATIENCE), KeyboardInterrupt)
    (tmp_path / "first.release").touch()
    hold(pool, "third")
    assert appears(tmp_path / "third.began")
    assert not (tmp_path / "second.began").exists()


def test_printing_does_not_disturb_the_answer(pool):
    assert pool.run(tasks.chatter, silent) == "the answer"


def test_a_refusal_keeps_its_words_and_a_fault_its_traceback(pool):
    with pytest.raises(PltoolError, match=r"^rounds: too many\.$"):
        pool.run(tasks.refuse, silent)
    with pytest.raises(RuntimeError, match=r"(?s)in stumble.*ZeroDivisionError"):
        pool.run(tasks.stumble, silent)


def test_an_answer_that_does_not_cross_is_a_fault_and_not_a_wait(pool):
    with pytest.raises(RuntimeError, match="lambda"):
        pool.run(tasks.answer_what_cannot_be_sent, silent)
    with pytest.raises(ZeroDivisionError):
        pool.run(tasks.answer_what_cannot_be_read, silent)
    assert pool.run(tasks.chatter, silent) == "the answer"


def test_a_worker_that_dies_is_reported_and_replaced(pool):
    before = pool.run(tasks.identify, silent)
    with pytest.raises(PltoolError, match="memory"):
        pool.run(tasks.die, silent)
    assert pool.run(tasks.identify, silent) != before


def test_a_busy_worker_ends_with_its_server(tmp_path):
    server = (
        "import functools, os, pathlib, sys\n"
        "from pltool._serving.pool import WORKERS\n"
        "from tests.serving import tasks\n"
        "task = functools.partial(tasks.hold, pathlib.Path(sys.argv[1]), 'a')\n"
        "WORKERS.run(task, lambda share: share and os._exit(0))"
    )
    # The worker shares the server's standard error, which closes only when both have gone.
    ended = subprocess.run(
        [sys.executable, "-c", server, tmp_path], stderr=subprocess.PIPE, timeout=PATIENCE
    )
    assert (ended.returncode, ended.stderr, (tmp_path / "a.began").exists()) == (0, b"", True)


def test_two_runs_can_compute_the_same_attribute_at_once():
    both = threading.Barrier(2, timeout=PATIENCE)

    class Run:
        @cached_property
        def place(self):
            return both.wait()

    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(lambda run: run.place, [Run(), Run()])) == [0, 1]
