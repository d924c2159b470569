import json
import socket

import pandas as pd
import pytest

import pltool


def test_run_writes_outputs_that_reproduce_themselves(command, tmp_path):
    status, printed, _ = command(
        "run", "lens", "--set", "rounds=20", "--out", tmp_path / "new" / "out"
    )
    folder = tmp_path / "new" / "out"
    assert (status, printed.split(":")[0]) == (0, "completed")
    assert {path.name for path in folder.iterdir()} == {
        "experiment.toml",
        "summary.json",
        "trace.csv",
    }
    again = pltool.run(folder / "experiment.toml")
    assert json.loads((folder / "summary.json").read_text()) == again.summary
    trace = pd.read_csv(folder / "trace.csv")
    assert trace.equals(again.trace)
    assert trace["round"].tolist() == list(range(1, 21))


def test_a_run_that_ends_otherwise_exits_1_and_still_writes(command, tmp_path):
    settings = "--set", "problem.shapes.1.point=[0, 2.9]"
    status, _, _ = command("run", "disc-and-wall", *settings, "--out", tmp_path)
    assert status == 1
    assert json.loads((tmp_path / "summary.json").read_text())["status"] == "infeasible"


@pytest.mark.parametrize(
    "arguments",
    [
        ("run", "lens", "--set", "epsilon=0"),
        ("run",),
        ("frobnicate",),
        ("--port", "0"),
        ("link", "x"),
    ],
)
def test_bad_input_exits_2_with_one_line(command, arguments):
    status, printed, complaint = command(*arguments)
    assert (status, printed, complaint.count("\n")) == (2, "", 1)


def test_an_output_folder_that_cannot_be_made_is_one_line(command, tmp_path):
    (tmp_path / "file").write_text("kept")
    status, _, complaint = command("run", "flip", "--out", tmp_path / "file")
    assert (status, complaint.startswith("pltool: --out")) == (2, True)
    assert (tmp_path / "file").read_text() == "kept"


def test_a_busy_port_is_one_line(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, complaint = command("--port", taken.getsockname()[1], "--no-browser")
    assert status == 2
    assert "Change --port" in complaint


def test_a_printed_link_runs_the_same_experiment(command):
    _, link, _ = command("link", "flip")
    assert link.startswith("/tracking?")
    assert pltool.run(link.strip()).trace.equals(pltool.run("flip").trace)


def test_list_names_labs_and_presets(command):
    _, printed, _ = command("list")
    assert {"game:", "tracking:", "lens", "flip"} <= set(printed.split())


def test_a_printed_link_keeps_how_it_is_shown(command):
    assert "show.round=7" in command("link", "flip", "--set", "show.round=7")[1]


@pytest.mark.parametrize(
    ("lab", "columns"),
    [
        ("descent", ["step", "theta_1", "theta_2", "gap"]),
        ("sgd", ["step", "mean_gap", "mean_gradient_norm_sq"]),
    ],
)
def test_a_run_that_cannot_begin_still_has_its_columns(lab, columns):
    objective = {"kind": "typed", "formula": "log(x) + y^2"}
    result = pltool.run({"lab": lab, "objective": objective, "start": [-1, 1]})
    assert (result.summary["status"], list(result.trace)) == ("undefined", columns)


def test_a_key_of_another_kind_names_that_kind(command):
    status, _, error = command("run", "lens", "--set", "theta_player.step=0.1")
    assert status == 2
    assert "theta_player.kind" in error
    assert "gradient_step" in error


def test_run_prints_the_problem_as_it_was_read(command):
    settings = "problem.minimize=max 2xy", 'problem.subject_to=["1/2 x + y^2 <= 4"]', "rounds=3"
    _, out, _ = command("run", "convex-lens", *(f"--set={each}" for each in settings))
    assert out.splitlines()[1:4] == [
        "problem: maximize 2*x*y",
        "         subject to 1/2*x + y^2 <= 4",
        "         over the box from (−1.5, −1.5) to (1.5, 1.5)",
    ]
