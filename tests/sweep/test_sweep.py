import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import pltool
from pltool._sweep import rows

ROOT = Path(__file__).parents[1]
NOISY = {"lab": "sgd", "steps": 20, "runs": 5}
VARY = {"seed": range(3), "objective.mu": [0.25, 1e6]}


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(3) as executor:
        yield executor


def test_rows_follow_the_grid_and_match_the_closed_form(threads):
    bowl = {"lab": "descent", "objective": {"mu": 1, "beta": 4}, "start": [2, 0]}
    vary = {"method.step": np.array([0.1, 0.2]), "steps": (1, 5, 9)}
    table = pltool.sweep(bowl, vary, executor=threads)
    step, steps = np.repeat([0.1, 0.2], 3), np.tile([1, 5, 9], 2)
    assert list(table)[:4] == ["method.step", "steps", "status", "message"]
    assert np.array_equal(table[["method.step", "steps"]], np.c_[step, steps])
    np.testing.assert_allclose(table["last.gap"], 2 * (1 - step) ** (2 * steps))
    assert set(table["checks.PL rate"]) == {"holds"}
    assert pltool.run(table["link"][4]).trace["gap"].iloc[-1] == table["last.gap"][4]


def test_a_script_with_no_main_guard_gets_the_same_table_on_all_cores(threads, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import pltool\nprint('once')\npltool.sweep({NOISY}, {VARY}).to_pickle('table')\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "once\n"), done.stderr
    table = pd.read_pickle(tmp_path / "table")
    assert table.equals(pltool.sweep(NOISY, VARY, executor=threads))
    assert table["status"].tolist() == ["completed", "refused"] * 3
    assert table["last.mean_gap"].nunique() == 3


def test_a_dask_cluster_gives_the_same_table(threads, monkeypatch):
    # Streamlit's tests leave a page as __main__, which a spawned worker would run.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # Even with no dashboard, the scheduler would take port 8787 for its health check.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, scheduler_kwargs=scheduler, **local) as cluster,
        Client(cluster) as client,
    ):
        table = pltool.sweep(NOISY, VARY, executor=client.get_executor())
        with pytest.raises(pltool.PltoolError, match="get_executor"):
            pltool.sweep(NOISY, VARY, executor=client)
    assert table.equals(pltool.sweep(NOISY, VARY, executor=threads))


class Scripted(Executor):
    """Runs each task at once, but for one that meets an accident."""

    def __init__(self, seed, accident):
        self.seed, self.accident = seed, accident

    def submit(self, task, base, settings):
        future = Future()
        if settings["seed"] == self.seed:
            future.set_exception(self.accident)
        else:
            future.set_result(task(base, settings))
        return future


def test_a_lost_worker_is_a_row():
    table = pltool.sweep(NOISY, {"seed": range(3)}, executor=Scripted(1, OSError("it\nwent")))
    assert table["status"].tolist() == ["completed", "failed", "completed"]
    assert table["message"][1] == "OSError: it went"


def test_a_run_that_raises_is_a_row_with_its_link(threads, monkeypatch):
    monkeypatch.setattr(rows, "outcome_of", lambda experiment: np.empty(2**50))
    (row,) = pltool.sweep(NOISY, {"seed": [7]}, executor=threads).itertuples()
    assert (row.status, "MemoryError" in row.message, "seed=7" in row.link) == (
        "failed",
        True,
        True,
    )


def test_an_interrupted_sweep_returns_its_finished_rows_and_cancels_the_rest(monkeypatch):
    futures = []

    class Stalling(Executor):
        def submit(self, task, base, settings):
            futures.append(Future())
            if settings["seed"] in (0, 2):
                futures[-1].set_result(task(base, settings))
            return futures[-1]

    def two_then_ctrl_c(waiting):
        yield from (futures[2], futures[0])
        raise KeyboardInterrupt

    monkeypatch.setattr("pltool._sweep.running.as_completed", two_then_ctrl_c)
    with pytest.warns(UserWarning, match="interrupted after 2 of 4 runs"):
        table = pltool.sweep(NOISY, {"seed": range(4)}, executor=Stalling())
    assert table["seed"].tolist() == table.index.tolist() == [0, 2]
    assert [future.cancelled() for future in futures] == [False, True, False, True]


def test_a_finding_named_like_a_varied_key_keeps_its_own_column(threads):
    scaled = {"lab": "tracking", "rounds": 4, "theorem_scaling": True}
    table = pltool.sweep(scaled, {"epsilon": [0.01]}, executor=threads)
    assert (table["epsilon"][0], table["summary.epsilon"][0]) == (0.01, 0.5)


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        ({"sede": [1, 2]}, "Did you mean seed"),
        ({"steps": [0, -1]}, "steps: 0 is not allowed"),
        ({"seed": 3}, "give a list"),
        ({"schedule": "constant"}, "give a list"),
        ({"seed": []}, "at least one"),
        ({}, "map each key"),
        (["seed"], "map each key"),
    ],
)
def test_a_sweep_that_cannot_run_is_refused_whole(vary, complaint):
    with pytest.raises(pltool.PltoolError, match=complaint):
        pltool.sweep(NOISY, vary)


def test_the_command_takes_points_and_formulas(command, tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    status, printed, _ = command(
        *("sweep", "/descent", "--set", "steps=3", "--set", "objective.kind=typed"),
        *("--vary", "objective.formula=max(x,y)^2 + y^2, -x + x^2 + y^2,sinn(x)"),
        *("--vary", "start=[1,2],[-1, 0.5]", "--out", tmp_path),
    )
    table = pd.read_csv(tmp_path / "sweep.csv")
    assert (status, printed.split(": ")[-1]) == (1, "4 completed, 2 refused.\n")
    assert table["objective.formula"][::2].tolist() == [
        "max(x,y)^2 + y^2",
        "'-x + x^2 + y^2",
        "sinn(x)",
    ]
    assert table["start"].tolist() == ["[1,2]", "[-1,0.5]"] * 3
    assert command("sweep", "adversary", "--vary", "rounds=2,3", "--out", tmp_path)[0] == 0


@pytest.mark.parametrize("vary", ["seed", "seed=", "seed=1,,2", "=1", "sede=1", "rounds=3"])
def test_a_bad_vary_is_one_line_and_writes_nothing(command, tmp_path, vary):
    status, _, complaint = command(
        "sweep", "flip", "--vary", "rounds=2", "--vary", vary, "--out", tmp_path / "out"
    )
    assert (status, complaint.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])


def test_ctrl_c_keeps_the_finished_rows(tmp_path):
    vary = "--vary", "rounds=5," + ",".join(["100000"] * 50)
    process = subprocess.Popen(
        [sys.executable, "-m", "pltool", "sweep", "adversary", *vary, "--out", tmp_path],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs begin with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "sweep.csv").exists() and process.poll() is None:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    lines = process.communicate()[1].splitlines()
    (complaint,) = (line for line in lines if not line.endswith(" of 51 runs"))
    table = pd.read_csv(tmp_path / "sweep.csv")
    assert process.returncode == 130
    assert f"holds the {len(table)} of 51 runs" in complaint
    assert set(table["status"]) == {"completed"}
