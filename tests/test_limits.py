"""Each limit is where the manual says, with input just inside it and just past it."""

import itertools
import re
import tomllib
from pathlib import Path

import pytest

import pltool
from pltool._data import encoder, files, groups
from pltool._data.table import read_table
from pltool._engine.core import oracle, parameters
from pltool._engine.fairness import rules, training
from pltool._engine.formula import declarations, names, source
from pltool._engine.formula.relations import MAX_CONSTRAINTS
from pltool._engine.game.loop import MAX_MATRIX_ENTRIES
from pltool._engine.objectives.table_fit import MAX_FITTED_ROWS
from pltool._engine.tracking.run import MAX_BUDGET
from pltool._experiment import load
from pltool._experiment.files import MAX_FILE_BYTES, decode
from pltool._experiment.links import MAX_LINK_LENGTH
from pltool._experiment.schema import keys_of
from pltool._labs import LABS
from pltool._labs.common.lab import MAX_ROUNDS
from pltool._labs.fairness.model_file import MAX_MODEL_BYTES, SavedModel
from pltool._labs.sgd.experiment import MAX_NUMBERS
from pltool._serving import sweep as app_sweep
from pltool._serving.pool import WORKERS
from pltool._sweep.grid import MAX_RUNS, Grid
from pltool._ui import sweeping

ROOT = Path(__file__).parents[1]
SERVER = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))["server"]


def test_the_manual_gives_the_limits_in_force():
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    stated = re.findall(r"^\| ([^|]+) \| ([\d,]+) \|.*\|$", page, re.M)
    assert {name: int(number.replace(",", "")) for name, number in stated} == {
        "Rounds or steps": MAX_ROUNDS,
        "Steps in the landscape lab": keys_of(LABS["landscape"])["steps"].limits["le"],
        "Rounds in the fairness lab": training.MOST_ROUNDS,
        "Rounds × (constraints + 1)²": MAX_MATRIX_ENTRIES,
        "Gradient calls in a run": oracle.MAX_CALLS,
        "Budget of a tracking run": MAX_BUDGET,
        "Runs × (steps + 1) × variables": MAX_NUMBERS,
        "Variables": parameters.MAX_DIMENSION,
        "Typed constraints": MAX_CONSTRAINTS,
        "Named parameters": declarations.MAX_PARAMETERS,
        "Symbols in a formula, written out": source.MAX_WRITTEN_OUT,
        "Characters in a name": names.MAX_NAME_LENGTH,
        "Size of a coordinate": parameters.LARGEST_COORDINATE,
        "Characters in a formula": source.MAX_LENGTH,
        "Nesting in a formula": source.MAX_DEPTH,
        "Characters in a link's query": MAX_LINK_LENGTH,
        "Bytes in an experiment file": MAX_FILE_BYTES,
        "Megabytes in an upload": SERVER["maxUploadSize"],
        "Megabytes in a table": files.MAX_BYTES / 1e6,
        "Rows": files.MAX_ROWS,
        "Columns": files.MAX_COLUMNS,
        "Cells in a sheet": files.MAX_SHEET_CELLS,
        "Features": encoder.MAX_FEATURES,
        "Rows × features": encoder.MAX_MATRIX_CELLS,
        "Rows in a fit by descent or SGD": MAX_FITTED_ROWS,
        "Groups in a column": groups.MAX_GROUPS,
        "Constraints that a rule makes": rules.MOST_CONSTRAINTS,
        "Megabytes in `model.json`": MAX_MODEL_BYTES / 1e6,
        "Runs in a sweep": MAX_RUNS,
        "Values on each side of the app's heatmap": sweeping.MAX_SIDE,
        "Seconds for one run of the heatmap": app_sweep.MAX_RUN_SECONDS,
        "Seconds for the whole heatmap": app_sweep.MAX_SWEEP_SECONDS,
    }


def typed(formula):
    return load({"lab": "descent", "objective": {"kind": "typed", "formula": formula}})


def constrained(count, rounds=1):
    walls = [f"x + y <= {index}" for index in range(count)]
    problem = {"kind": "typed", "minimize": "x^2 + y^2", "subject_to": walls}
    return load({"lab": "game", "problem": problem, "rounds": rounds})


def wide(columns):
    lines = [[f"c{index}" for index in range(columns)], ["1"] * columns, ["2"] * columns]
    return read_table("\n".join(map(",".join, lines)).encode(), name="wide.csv")


EDGES = {
    "rounds": (MAX_ROUNDS, lambda n: load({"lab": "tracking", "rounds": n})),
    "matrices": (MAX_MATRIX_ENTRIES // 21**2, lambda n: constrained(20, rounds=n)),
    "runs × steps": (
        MAX_NUMBERS // 2,
        lambda n: load({"lab": "sgd", "steps": 999, "runs": -(-n // 1000)}),
    ),
    "variables": (parameters.MAX_DIMENSION, lambda n: load({"lab": "descent", "start": [1] * n})),
    "constraints": (MAX_CONSTRAINTS, constrained),
    "coordinate": (10**9, lambda n: load({"lab": "descent", "start": [n, 0]})),
    "formula": (source.MAX_LENGTH, lambda n: typed("x+" * 999 + "y".ljust(n - 1998))),
    "nesting": (source.MAX_DEPTH, lambda n: typed("sin(" * n + "x" + ")" * n)),
    "link": (MAX_LINK_LENGTH, lambda n: load("/sgd?" + "version=1&noise=1.".ljust(n - 1, "0"))),
    "file": (MAX_FILE_BYTES, lambda n: decode(b"#" * n, "It")),
    "columns": (files.MAX_COLUMNS, wide),
    "sweep": (MAX_RUNS, lambda n: Grid({"lab": "regret"}, {"seed": range(n)})),
}


@pytest.mark.parametrize(("limit", "attempt"), EDGES.values(), ids=EDGES)
def test_input_is_taken_up_to_a_limit_and_refused_past_it(limit, attempt):
    attempt(limit)
    with pytest.raises(pltool.PltoolError, match=f" {limit:,}"):
        attempt(limit + 1)


@pytest.mark.parametrize(
    ("experiment", "limit"),
    [
        ({"lab": "tracking", "objective": {"mu": 1e-9}}, MAX_BUDGET),
        ({"lab": "tracking", "objective": {"mu": 1e-4}, "stop": "budget"}, oracle.MAX_CALLS),
        (
            {
                "lab": "game",
                "given": {"mu": 1e-9},
                "theta_player": {"kind": "warm_start", "stop": "budget"},
            },
            oracle.MAX_CALLS,
        ),
    ],
)
def test_an_enormous_budget_is_refused_before_it_is_spent(experiment, limit, monkeypatch):
    monkeypatch.setattr(oracle.Oracle, "count", lambda self: pytest.fail("it began to work"))
    with pytest.raises(pltool.PltoolError, match=f"budget.*limit of {limit:,}"):
        pltool.run(experiment)


def test_a_run_is_refused_once_its_calls_pass_the_limit(monkeypatch):
    monkeypatch.setattr(oracle, "MAX_CALLS", 500)
    with pytest.raises(pltool.PltoolError, match="limit of 500 gradient calls"):
        pltool.run("lens")


@pytest.mark.parametrize("vary", [{"seed": itertools.count()}, dict.fromkeys("abcd", range(999))])
def test_an_endless_sweep_is_refused(vary):
    with pytest.raises(pltool.PltoolError, match=f"limit of {MAX_RUNS:,} runs"):
        pltool.sweep("flip", vary)


def test_a_link_too_long_to_open_is_not_printed(command):
    rows = [[1 / 3] * 8] * 500
    status, printed, complaint = command(
        "link", "regret", "--set", "payoffs.kind=table", "--set", f"payoffs.rows={rows}"
    )
    assert (status, printed, f"{MAX_LINK_LENGTH:,}" in complaint) == (2, "", True)


def test_a_key_of_endless_parts_is_refused():
    with pytest.raises(pltool.PltoolError, match="so many parts"):
        load("lens", ["a." * 5000 + "b=1", "seed=1"])


def test_an_oversized_model_is_refused_unread(tmp_path):
    with (tmp_path / "model.json").open("wb") as file:
        file.truncate(MAX_MODEL_BYTES + 1)
    with pytest.raises(pltool.PltoolError, match="limit of 200 MB"):
        SavedModel.read(tmp_path / "model.json")


@pytest.mark.parametrize(
    ("limit", "statuses"),
    [("MAX_RUN_SECONDS", ["too long", "completed"]), ("MAX_SWEEP_SECONDS", ["too long"] * 2)],
)
def test_the_apps_sweep_stops_runs_that_are_out_of_time(limit, statuses, monkeypatch):
    ticks = itertools.count()  # a clock on which each round takes a second
    monkeypatch.setattr(WORKERS, "run", lambda task, progress, *_: task(progress))
    monkeypatch.setattr(app_sweep.time, "thread_time", lambda: next(ticks))
    monkeypatch.setattr(app_sweep, "MAX_RUN_SECONDS", 1e6)
    monkeypatch.setattr(app_sweep, "MAX_SWEEP_SECONDS", 1e6)
    monkeypatch.setattr(app_sweep, limit, 50)
    sweep = app_sweep.Sweep(Grid({"lab": "game"}, {"rounds": [5000, 2]}), ("", ""))
    sweep.finish(lambda share: None)
    assert [row["status"] for row in sweep.rows] == statuses
