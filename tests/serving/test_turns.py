"""How visitors' runs share the server. Events order the threads, so nothing here is timed."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pltool._engine.lazy import cached_property
from pltool._engine.progress import silent
from pltool._ui import turns as module
from pltool._ui.turns import Turns

PATIENCE = 30


def hold(turns, inside, release):
    with turns.take(silent):
        inside.set()
        assert release.wait(PATIENCE)


def test_a_run_waits_for_the_one_before_it():
    turns = Turns(seconds=PATIENCE)
    first_in, first_out, second_in, second_out = (threading.Event() for _ in range(4))
    with ThreadPoolExecutor() as pool:
        pool.submit(hold, turns, first_in, first_out)
        assert first_in.wait(PATIENCE)
        pool.submit(hold, turns, second_in, second_out)
        overtook = second_in.wait(0.1)
        first_out.set()
        followed = second_in.wait(PATIENCE)
        second_out.set()
    assert followed
    assert not overtook


def test_a_long_run_loses_its_turn_and_then_gives_way(monkeypatch):
    pauses, shares = [], []
    monkeypatch.setattr(module.time, "sleep", pauses.append)
    turns, inside, release = Turns(seconds=0.01), threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool, turns.take(shares.append) as progress:
        progress(0.1)
        alone = len(pauses)
        pool.submit(hold, turns, inside, release)
        let_in = inside.wait(PATIENCE)
        progress(0.2)
        release.set()
    assert let_in
    assert (alone, len(pauses), shares) == (0, 1, [0.1, 0.2])


def test_an_interrupted_run_frees_its_turn():
    turns, inside, release = Turns(seconds=10 * PATIENCE), threading.Event(), threading.Event()
    with pytest.raises(KeyboardInterrupt), turns.take(silent):
        raise KeyboardInterrupt
    release.set()
    threading.Thread(target=hold, args=(turns, inside, release), daemon=True).start()
    assert inside.wait(PATIENCE)


def test_two_runs_can_compute_the_same_attribute_at_once():
    both = threading.Barrier(2, timeout=PATIENCE)

    class Run:
        @cached_property
        def place(self):
            return both.wait()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(lambda run: run.place, [Run(), Run()])) == [0, 1]
