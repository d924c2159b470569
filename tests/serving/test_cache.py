"""The cache that all visitors share is bounded, and a change of view never recomputes."""

import pytest

from pltool._engine.progress import silent
from pltool._experiment import load
from pltool._ui import computing


@pytest.fixture
def computed(monkeypatch):
    """The experiments that were really run. A round takes a millisecond of a false clock."""
    runs = []
    monkeypatch.setattr(computing, "_OUTCOMES", computing._Outcomes())
    monkeypatch.setattr(computing, "outcome_of", lambda experiment, _: runs.append(experiment))
    monkeypatch.setattr(computing.time, "thread_time", lambda: sum(e.rounds for e in runs) / 1000)
    return runs


def visit(*settings):
    computing.cached_outcome(load("lens", settings), silent)


def test_the_oldest_of_many_small_runs_is_dropped(computed):
    count = computing._MOST_OUTCOMES + 1
    for seed in [*range(count), 1, 0]:
        visit("rounds=1", f"seed={seed}")
    assert [run.seed for run in computed] == [*range(count), 0]


def test_a_large_run_is_kept_while_it_is_the_newest_and_then_goes_first(computed):
    for rounds in (1, 100_000, 100_000, 2, 1, 100_000):
        visit(f"rounds={rounds}")
    assert [run.rounds for run in computed] == [1, 100_000, 2, 100_000]


def test_a_view_is_not_recomputed(computed):
    visit()
    visit("axes=[2, 1]")
    assert len(computed) == 1
