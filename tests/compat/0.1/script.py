"""A user's script for pltool 0.1, with every public name and flag. It writes where it is run."""

import io
import json
import runpy
import socket
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint
from sklearn.base import clone

import pltool

HERE = Path(__file__).parent
PEOPLE, LESSONS = HERE / "people.csv", HERE / "lessons"
FLIP = "/tracking?rounds=5&drift.kind=flip&drift.size=2&epsilon=0.001&version=1"


def command(words, *more, exits=0):
    """What `python -m pltool` prints, without the wait for another interpreter."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    arguments = ["pltool", *words.split(), *map(str, more)]
    with patch("sys.argv", arguments), redirect_stdout(printed), redirect_stderr(printed):
        status = 0
        try:
            runpy.run_module("pltool", run_name="__main__")
        except SystemExit as exit:
            status = exit.code
    printed.seek(0)
    text = printed.read()
    assert status == exits, text
    return text


@contextmanager
def serving(words, *more):
    arguments = [sys.executable, "-m", "pltool", *words.split(), *map(str, more)]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as server:
        try:
            yield server
        finally:
            server.kill()


def read(path):
    return Path(path).read_text("utf-8")


def check_run():
    result = pltool.run(experiment=FLIP)
    assert isinstance(result, pltool.Result)
    assert {"status", "message", "warnings", "checks"} <= result.summary.keys()
    assert {"name", "claim", "verdict", "reason"} <= result.summary["checks"][0].keys()
    assert result.trace["round"].tolist() == [1, 2, 3, 4, 5]
    # ⌈κ ln(1 + 2C/ε)⌉, with κ = 8.
    quadratic = {"kind": "quadratic", "mu": 0.5, "beta": 4}
    mapping = {"lab": "tracking", "objective": quadratic, "drift": {"size": 2}, "epsilon": 1e-3}
    assert pltool.run({**mapping, "rounds": 3}).trace["budget"].tolist()[1:] == [67, 67]
    assert pltool.run(HERE / "experiments/projection.toml").summary["status"] == "completed"
    assert pltool.run("obtuse-angle").summary["status"] == "completed"
    shown = "show.present=true&show.round=2&show.panels=[%22gap%22]&show.controls=[%22epsilon%22]"
    assert pltool.run(f"http://127.0.0.1:8501{FLIP}&{shown}").trace.equals(result.trace)
    assert result.to_html().lower().startswith("<!doctype html>")
    assert "<iframe" in result._repr_html_()
    try:
        pltool.run({"lab": "tracking", "epsilom": 1})
    except pltool.PltoolError as error:
        refusal = error
    assert isinstance(refusal, ValueError)
    assert "epsilom" in str(refusal)


def check_solve():
    """Hock–Schittkowski 22: the optimum is 1 at (1, 1), with multipliers ⅔ and ⅔."""

    def objective(x, centre):
        return np.sum((x - centre) ** 2)

    def gradient(x, centre):
        return 2 * (x - centre)

    centre, seen = np.array([2.0, 1.0]), []
    objects = [
        LinearConstraint([1, 1], -np.inf, 2),
        NonlinearConstraint(lambda x: x[0] ** 2 - x[1], -np.inf, 0),
    ]
    dicts = [
        {"type": "ineq", "fun": lambda x: 2 - x[0] - x[1]},
        {"type": "ineq", "fun": lambda x: x[1] - x[0] ** 2},
    ]
    for result in (
        pltool.solve(
            objective=objective,
            x0=[2, 2],
            args=(centre,),
            gradient=gradient,
            constraints=objects,
            bounds=Bounds(-10, 10),
            tol=1e-8,
            callback=seen.append,
            options={"maxiter": 500},
        ),
        pltool.solve(
            objective, [2, 2], (centre,), jac=gradient, constraints=dicts, bounds=[(-9, None)] * 2
        ),
    ):
        assert (result.success, result.status) == (True, 0)
        assert_allclose([*result.x, result.fun, result.mixture.objective], 1, atol=1e-5)
        assert_allclose(result.multipliers, 2 / 3, atol=1e-4)
        assert max(result.maxcv, result.kkt_residual, result.mixture.max_violation) < 1e-4
        assert min(result.nit, result.nfev, result.njev, len(result.message)) > 0
        assert len(result.mixture.points) == len(result.mixture.weights)
    assert_allclose(seen[-1], 1, atol=1e-5)
    apart = [LinearConstraint([1], 1, np.inf), LinearConstraint([1], -np.inf, 0)]
    assert pltool.solve(lambda x: x @ x, [0.0], constraints=apart).status == 2


def check_sweeps():
    vary = {"drift.size": [1, 2], "objective.mu": [0.5, 9]}
    with ThreadPoolExecutor(1) as executor:
        table = pltool.sweep(experiment=FLIP, vary=vary, executor=executor)
    command(
        "sweep --vary drift.size=1,2 --vary objective.mu=0.5,9 --set rounds=5 --out swept",
        FLIP,
        exits=1,
    )
    for each in (table, pltool.sweep(FLIP, vary), pd.read_csv("swept/sweep.csv")):
        assert each["drift.size"].tolist() == [1, 1, 2, 2]
        assert each["status"].tolist() == ["completed", "refused"] * 2
        assert each["last.budget"][::2].tolist() == [61, 67]
        assert each["checks.accuracy"][0] == "holds"
        assert pltool.run(each["link"][0]).summary["calls"]["observed"] == each["calls.observed"][0]
        assert {"message", "warnings"} <= set(each)


def check_classifier():
    people = pd.read_csv(PEOPLE).dropna(ignore_index=True)
    features, hired, sex = people[["score", "years", "city"]], people["hired"], people["sex"]
    model = pltool.FairClassifier(
        rule="parity=0.05",
        model="logistic",
        pos_label="yes",
        randomize=True,
        rounds=60,
        random_state=1,
    )
    model = clone(model).fit(X=features, y=hired, sensitive_features=sex)
    assert model.classes_.tolist() == ["no", "yes"]
    assert (model.n_features_in_, list(model.feature_names_in_)) == (3, list(features))
    chances = pd.Series(model.predict_proba(X=features)[:, 1])
    assert (chances.groupby(sex).mean() - chances.mean()).abs().max() <= 0.05 + 1e-6
    accuracy = model.score(X=features, y=hired, sample_weight=np.ones(len(hired)))
    assert accuracy == np.mean(model.predict(X=features) == hired) > 0.65
    assert model.set_params(randomize=False).get_params(deep=True)["randomize"] is False
    assert set(model.predict_proba(features).ravel()) == {0, 1}
    assert "sensitive_features" in model.get_metadata_routing().fit.requests
    assert pltool.FairClassifier().get_params()["rule"] == "four-fifths"


def check_experiment_commands():
    assert pltool.__version__ in command("--version")
    assert "predict" in command("--help")
    link = command("link --set rounds=4 --set start=[1,2]", FLIP).strip()
    assert link.startswith("/tracking?")
    command("run --set seed=3 --out out", link)
    saved = tomllib.loads(read("out/experiment.toml"))
    assert [saved[key] for key in ("version", "seed", "rounds", "start")] == [1, 3, 4, [1, 2]]
    again = pltool.run("out/experiment.toml")
    assert json.loads(read("out/summary.json")) == again.summary
    assert_allclose(pd.read_csv("out/trace.csv")[list(again.trace)], again.trace, rtol=1e-12)
    command("run descent --set method.step=100 --out wild", exits=1)
    assert json.loads(read("wild/summary.json"))["status"] == "diverged"
    assert "epsilon" in command("run --set epsilon=0", FLIP, exits=2)
    command("export --set seed=3 --out page.html", link)
    assert read("page.html") == again.to_html()


def check_saved_model():
    decisions = pd.read_csv(HERE / "decisions.csv")
    command("predict --out mixed.csv", HERE / "model.json", PEOPLE)
    mixed = pd.read_csv("mixed.csv")
    assert_allclose(mixed["probability"], decisions["probability"], atol=1e-12)
    certain = decisions["probability"].isin([0, 1])
    assert mixed["prediction"][certain].equals(decisions["prediction"][certain])
    assert set(mixed["prediction"]) == {"no", "yes"}
    command("predict --single --out single.csv", HERE / "model.json", PEOPLE)
    assert pd.read_csv("single.csv")["prediction"].tolist() == decisions["single"].tolist()


def check_training():
    command(
        "fair --label hired --positive yes --group sex --group years:5 --rule ratio=0.9 "
        "--drop city --holdout 0.2 --seed 2 --rounds 40 --curve --out fit",
        PEOPLE,
    )
    command(
        "fair --label hired --positive yes --group sex --rule four-fifths --model network "
        "--rounds 20 --out tested --test",
        PEOPLE,
        PEOPLE,
    )
    for folder, rows in (("fit", 192), ("tested", 240)):
        training = json.loads(read(f"{folder}/summary.json"))["solutions"]["shrunk"]["training"]
        assert abs(training["rows"] - rows) <= 4
        assert training["max_violation"] <= 1e-6
        assert training["error"] < 0.4
        assert "<table" in read(f"{folder}/report.html")
        assert tomllib.loads(read(f"{folder}/experiment.toml"))["data"]["kind"] == "upload"
    assert json.loads(read("fit/summary.json"))["curve"]
    command("predict --out new.csv fit/model.json", PEOPLE)
    assert len(pd.read_csv("new.csv")) == 240


def check_lessons():
    assert {"obtuse-angle", "halving"} <= set(command("list --lessons", LESSONS).split())
    command("site --out site --lessons", LESSONS)
    assert "lesson-halving.html" in read("site/index.html")
    page = " ".join(read("site/lesson-halving.html").split())
    for sentence in (
        "From 8, take 3 steps",
        "&lt;b&gt;This stays text.",
        "At 1<",
        "The run completed, and its rate holds. The gaps began at 32, then 8.",
        "They ran from 32 to 0.5, with sum 42.5 and mean 10.625.",
        "After 4 points, what is left of x is 12.5%.",
        "This note stands under every step.",
        "A step of 2.5 has diverged.",
    ):
        assert sentence in page, sentence


def check_app():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with serving("app --host 127.0.0.1 --no-browser --port", port, "--lessons", LESSONS) as server:
        for _ in range(1200):
            assert server.poll() is None
            connection = HTTPConnection("127.0.0.1", port, timeout=60)
            try:
                connection.request("GET", FLIP)
                assert connection.getresponse().status == 200
                return
            except ConnectionRefusedError:
                time.sleep(0.05)
            finally:
                connection.close()
        raise AssertionError("The app did not start.")


if __name__ == "__main__":
    check_run()
    check_solve()
    check_sweeps()
    check_classifier()
    check_experiment_commands()
    check_saved_model()
    check_training()
    check_lessons()
    check_app()
