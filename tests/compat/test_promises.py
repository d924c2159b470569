import runpy
import tomllib

import pytest

from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._paths import PACKAGE
from tests.compat.results import broken, results
from tests.compat.saved import EXPERIMENTS, RUNS, SCRIPTS


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_link_gives_its_results(name):
    run = RUNS[name]
    found = results(load(run["link"]), with_panels="panels" in run["expected"])
    assert list(broken(run["expected"], found, run["tolerance"])) == []


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_saved_file_is_read_as_written_and_is_its_links_experiment(name):
    experiment = load(EXPERIMENTS[name])
    written = tomllib.loads(EXPERIMENTS[name].read_text("utf-8"))
    assert written.pop("version") <= experiment.version
    assert list(broken(written, dump(experiment), 0)) == []
    assert experiment == load(RUNS[name]["link"])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.parent.name)
def test_a_users_script_passes(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE.parent))
    # For speed, sweeps start no workers and a site has only the teacher's lessons.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr("pltool._lessons.ASSETS", tmp_path)
    runpy.run_path(str(script), run_name="__main__")


@pytest.mark.parametrize(
    "found",
    [
        {"gap": 1.001, "point": [0, 2], "status": "completed", "message": ""},
        {"gap": None, "point": [0, 2], "status": "completed", "message": ""},
        {"gap": float("nan"), "point": [0, 2], "status": "completed", "message": ""},
        {"gap": 1, "point": [0, 2, 0], "status": "completed", "message": ""},
        {"gap": 1, "point": [0, 2], "status": "diverged", "message": ""},
        {"gap": 1, "point": [0, 2], "status": "completed"},
    ],
)
def test_one_broken_promise_is_noticed(found):
    promised = {"gap": 1.0, "point": [0, 2], "status": "completed", "message": "*"}
    assert len(list(broken(promised, found, 1e-5))) == 1
