"""A user's script for pltool 0.2, with its new names and flags. It writes where it is run."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from scipy.optimize import LinearConstraint

import pltool

HERE = Path(__file__).parent
EARLIER = HERE.parent / "0.1"
PEOPLE = EARLIER / "people.csv"
command = runpy.run_path(str(EARLIER / "script.py"))["command"]


def check_solve():
    seen = []
    result = pltool.solve(
        lambda x: (x[0] + 5) ** 2,
        [0],
        constraints=LinearConstraint([1], -1, 1),
        callback=lambda intermediate_result: seen.append(intermediate_result.fun),
        options={"ftol": 1e-7, "disp": False, "maxiter": 1e3},
    )
    assert result.success
    assert result.relative_residual <= 1e-7
    assert np.allclose([seen[-1], *result.multipliers], [16, -8])


def ascent(m):
    multipliers = np.zeros(m)
    while True:
        violations = yield multipliers
        multipliers = np.maximum(0, multipliers + 0.5 * violations)


def descend(x, oracle):
    while True:
        if oracle.value(x) < np.inf:
            x = oracle.project(x - 0.25 * oracle.gradient(x))
        yield x


def check_own_algorithms():
    problem = pltool.Problem(
        objective=lambda x, centre: (x[0] - centre) ** 2,
        x0=[0],
        args=(-5,),
        gradient=lambda x, centre: 2 * (x - centre),
        jac=None,
        constraints={"type": "ineq", "fun": lambda x: x + 1},
        bounds=[(-9, None)],
    )
    players = {"lambda_player": ascent, "theta_player": descend}
    game = pltool.run({"lab": "game", "problem": problem, **players}).summary
    assert np.allclose([game["solutions"]["last"]["objective"], *game["multipliers"]], [16, 8])
    assert game["calls"]["observed"] == 300
    race = pltool.run({"lab": "race", "problem": problem, "players": [players]})
    assert np.isclose(race.summary["optimum"], 16)


def check_classifier():
    people = pd.read_csv(PEOPLE).dropna(ignore_index=True)
    features, hired = people[["score", "years", "sex"]], people["hired"] == "yes"
    model = pltool.FairClassifier(groups_as_features=False, rounds=40)
    with sklearn.config_context(enable_metadata_routing=True):
        model.set_fit_request(sensitive_features=True, sample_weight=True)
        model.set_score_request(sample_weight=False)
    model.fit(features, hired, sensitive_features="sex", sample_weight=np.ones(len(hired)))
    rates = pd.Series(model.predict(features)).groupby(people["sex"]).mean()
    assert rates.min() >= 0.8 * rates.max()


def check_workbooks():
    with pd.ExcelWriter("people.xlsx") as book:
        for sheet in ("old", "new"):
            pd.read_csv(PEOPLE).to_excel(book, sheet_name=sheet, index=False)
    command(
        "fair people.xlsx --sheet old --test people.xlsx --test-sheet new --label hired "
        "--positive yes --group sex --groups-as-features --rounds 20 --out fit"
    )
    assert json.loads(Path("fit/model.json").read_text("utf-8"))["version"] == 2
    command("predict fit/model.json people.xlsx --sheet new --out new.csv")
    assert len(pd.read_csv("new.csv")) == 240


def check_table_fits():
    columns = {"file": "people.xlsx", "sheet": "new", "features": ["score"], "sample": 200}
    squares = {"kind": "table_least_squares", "label": "years", "standardize": False, **columns}
    fit = pltool.run({"lab": "descent", "objective": squares, "steps": 5}).summary["table"]
    assert (fit["rows"], fit["variables"]) == (200, ["score", "score is missing", "intercept"])
    logistic = {"kind": "table_logistic", "label": "hired", "positive": "yes", "intercept": False}
    noisy = {"lab": "sgd", "objective": logistic | columns, "steps": 5, "runs": 5}
    assert pltool.run(noisy).summary["table"]["coefficients"][0] > 0


def check_figures():
    result = pltool.run({"lab": "tracking", "rounds": 9})
    assert "Per round" in result.panels["calls"]
    figure = result.figure(panel="calls", round=5, view="Per round", width=127, height=70)
    observed = next(trace for trace in figure.data if trace.name == "observed")
    assert list(observed.y) == result.trace["calls"].tolist()[:5]
    result.save_figure(
        path="calls.png", panel="calls", round=5, view="Per round", width=127, height=70, dpi=100
    )
    command(
        "export tracking --set rounds=9 --out same.png --panel calls --round 5 --width 127 "
        "--height 70 --dpi 100 --view",
        "Per round",
    )
    assert Path("same.png").read_bytes() == Path("calls.png").read_bytes()
    command("export flip --out calls.svg --panel calls")
    assert "observed</text>" in Path("calls.svg").read_text("utf-8")
    command("export flip --out flip.pdf")
    assert Path("flip.pdf").read_bytes().startswith(b"%PDF")


def check_homework():
    Path("homework").mkdir()
    Path("homework/01-week.md").write_text(
        "# Week one\n```lesson\nversion = 2\nsolutions = true\n```\n## A step\n"
        '```experiment\nlab = "descent"\nsteps = 3\n```\n'
        '```predict\nquestion = "Which step?"\nanswer = "step"\ntolerance = "5%"\n```\n'
        "The explanation."
    )
    command("site --lessons homework --only-mine --no-solutions --out week")
    assert {path.name for path in Path("week").iterdir()} == {"index.html", "lesson-week.html"}
    page = Path("week/lesson-week.html").read_text("utf-8")
    assert "Which step?" in page
    assert "The explanation." not in page


def check_saved_model():
    command("predict --out decided.csv", HERE / "model.json", PEOPLE)
    saved, decided = pd.read_csv(HERE / "decisions.csv"), pd.read_csv("decided.csv")
    assert decided["prediction"].equals(saved["prediction"])
    assert np.allclose(decided["probability"], saved["probability"], atol=1e-12)


def check_saved_lesson():
    command("site --only-mine --out own --lessons", HERE / "lessons")
    page = Path("own/lesson-own-step.html").read_text("utf-8")
    assert "The step was 0.25" in page
    assert "the best constant step" in page


def check_live_site():
    command("site --live --only-mine --out live --lessons", HERE / "lessons")
    pages = {path.parent.name for path in Path("live").rglob("index.html")}
    assert {"live", "lessons", "descent", "duality", "fairness", "game", "race"} <= pages


if __name__ == "__main__":
    check_solve()
    check_own_algorithms()
    check_classifier()
    check_workbooks()
    check_table_fits()
    check_figures()
    check_homework()
    check_saved_model()
    check_saved_lesson()
    if shutil.which("npm"):
        check_live_site()
