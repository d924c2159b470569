"""The cache is bounded, and no run is computed that it has or is about to have."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._labs import LABS, outcome_of
from pltool._render.wire import encode
from pltool._serving import cache as caching
from pltool._serving.cache import BusyError, Cache
from pltool._serving.pool import WORKERS, Pool
from pltool._serving.showing import Request


@pytest.fixture
def computed(monkeypatch):
    """The experiments that were really run, here and not in a worker."""
    runs = []

    def counted(cls):
        def compute(experiment, progress):
            runs.append(experiment)
            progress(0.5)
            return original(experiment, progress)

        original = cls.compute
        monkeypatch.setattr(cls, "compute", compute)

    monkeypatch.setattr(WORKERS, "run", lambda task, progress, patience: task(progress))
    counted(LABS["regret"])
    counted(LABS["game"])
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


def test_a_page_takes_over_the_outcome_of_a_preview(computed):
    cache, request = Cache(most_runs=8), Request(load("lens", ["rounds=20"]))
    preview, shown = cache.preview(request), cache.get(request, silent)
    assert len(computed) == 1
    assert b'"violation"' in shown.scene
    assert b'"violation"' not in preview
    assert shown.report == outcome_of(request.experiment).report
    assert cache.preview(request) == shown.scene


def test_a_preview_holds_a_panel_that_a_link_brings_above_the_timeline(computed):
    request = Request(load("lens", ["rounds=20"]), ("violation",))
    assert Cache(most_runs=8).preview(request) == Cache(most_runs=8).get(request, silent).scene


def test_a_slow_preview_is_given_up(computed, monkeypatch):
    monkeypatch.setattr(caching, "PREVIEW_SECONDS", -1)
    cache = Cache(most_runs=8)
    assert cache.preview(regret()) is None
    assert cache.get(regret(), silent).report.status == "completed"


def test_a_preview_does_not_join_a_long_queue(computed, monkeypatch):
    monkeypatch.setattr(Pool, "has_room", False)
    with pytest.raises(BusyError):
        Cache(most_runs=8).preview(regret())
    assert not computed
