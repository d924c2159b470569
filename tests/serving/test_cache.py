"""The cache is bounded, and no run is computed that it has or is about to have."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._render.wire import encode
from pltool._serving import showing
from pltool._serving.cache import Cache
from pltool._serving.pool import WORKERS
from pltool._serving.showing import Request


@pytest.fixture
def computed(monkeypatch):
    """The experiments that were really run, here and not in a worker."""
    runs = []

    def compute(experiment, progress):
        runs.append(experiment)
        progress(0.5)
        return outcome_of(experiment)

    monkeypatch.setattr(WORKERS, "run", lambda task, progress: task(progress))
    monkeypatch.setattr(showing, "outcome_of", compute)
    return runs


def regret(*settings):
    return Request(load({"lab": "regret", "rounds": 3}, settings))


def test_the_run_that_was_asked_for_longest_ago_is_dropped(computed):
    cache = Cache(most_runs=3)
    for seed in (0, 1, 2, 0, 3, 0, 1):
        cache.get(regret(f"seed={seed}"), silent)
    assert [run.seed for run in computed] == [0, 1, 2, 3, 1]


def test_a_large_run_is_kept_while_it_is_the_newest_and_then_goes_first(computed):
    cache = Cache(most_runs=64, most_bytes=100_000)
    for rounds in (1, 1000, 1000, 2, 1, 1000):
        cache.get(regret(f"rounds={rounds}"), silent)
    assert [run.rounds for run in computed] == [1, 1000, 2, 1000]


def test_a_view_or_a_pinned_run_is_drawn_without_computing_again(computed):
    cache, plain = Cache(most_runs=8), load("monotone-regression", ["rounds=5"])
    turned = load("monotone-regression", ["rounds=5", "axes=[3, 1]"])
    requests = [
        Request(plain),
        Request(turned),
        Request(plain, ("lambda",)),
        Request(plain, pinned=plain),
    ]
    scenes = [cache.get(request, silent).scene for request in requests]
    assert (len(computed), len(set(scenes))) == (1, 4)
    assert scenes[1] == encode(outcome_of(turned).scene(turned))


@pytest.mark.parametrize(("first_leaves", "runs"), [(False, 1), (True, 2)])
def test_visitors_who_want_the_same_run_share_it(computed, first_leaves, runs):
    cache, began, watched = Cache(most_runs=8), threading.Event(), threading.Event()

    def lead(share):
        began.set()
        assert watched.wait(30)
        if first_leaves:
            raise KeyboardInterrupt

    with ThreadPoolExecutor() as threads:
        threads.submit(cache.get, regret(), lead)
        assert began.wait(30)
        shown = cache.get(regret(), lambda share: share == 0.5 and watched.set())
    assert (shown.report.status, len(computed)) == ("completed", runs)
