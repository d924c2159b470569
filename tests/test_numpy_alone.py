"""Every lab runs without SciPy, pandas and the app's packages, as it must in a browser."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from pltool._experiment.presets import presets_of
from pltool._labs import LABS

ABSENT = [
    *("scipy", "pandas", "pyarrow", "python_calamine", "plotly", "streamlit"),
    *("chardet", "joblib", "threadpoolctl", "sklearn", "pydantic"),
]
# With None in sys.modules, an import fails and find_spec finds nothing.
SCRIPT = """
import pickle, sys

absent, names = pickle.load(sys.stdin.buffer)
sys.modules.update(dict.fromkeys(absent))

import pltool
from pltool._experiment import load
from pltool._serving.showing import Request, prepare

found = {}
for name in names:
    experiment = load(name)
    shown = prepare(Request(experiment), None, None, lambda share: None)
    summary = pltool.Result(experiment, shown.outcome()).summary
    for game in summary["players"] if experiment.lab == "race" else [summary]:
        game.pop("slsqp", None)  # The second opinion is SciPy's own.
    found[name] = summary, [note.title for note in shown.notes], shown.scene
pickle.dump(found, sys.stdout.buffer)
"""


def results(names, absent):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input=pickle.dumps((absent, names)),
        capture_output=True,
        cwd=Path(__file__).parents[1],
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def needs_no_table(preset):
    return preset.lab != "fairness" or preset.experiment.data.kind == "synthetic"


def presets(part):
    names = ([each.name for each in presets_of(lab) if needs_no_table(each)] for lab in LABS)
    return [name for of_lab in names for name in of_lab[part]]


@pytest.mark.parametrize(
    "part",
    [slice(2), pytest.param(slice(2, None), marks=pytest.mark.thorough)],
    ids=["two of each lab", "the rest"],
)
def test_presets_give_the_same_results_with_numpy_alone(part):
    names = presets(part)
    alone, usual = results(names, ABSENT), results(names, [])
    assert len(alone) >= 2 * len(LABS)
    for name in names:
        assert alone[name] == usual[name], name
