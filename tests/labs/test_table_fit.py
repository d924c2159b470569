"""Least squares and logistic regression on the user's own table."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import pltool
from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.schema import dump
from pltool._experiment.tables import with_table
from pltool._serving.showing import Request, prepare
from pltool._serving.sweep import _timed_row

ROWS = 260


@pytest.fixture(autouse=True)
def flats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draws = np.random.default_rng(0)
    area, age = draws.normal(70, 20, ROWS).round(1), draws.integers(0, 60, ROWS)
    town = draws.choice(["Ash", "Elm", "Oak"], ROWS)
    rent = 9 * area - 2 * age + 80 * (town == "Oak") + draws.normal(0, 60, ROWS)
    let = np.where(rent + 150 * draws.logistic(size=ROWS) < 600, "yes", "no")
    columns = {"id": range(ROWS), "area": area, "age": age, "town": town, "rent": rent.round()}
    frame = pd.DataFrame({**columns, "let": let})
    frame.to_csv("flats.csv", index=False)
    return frame


def experiment(lab="descent", kind="table_least_squares", keys=None, **objective):
    objective = {"kind": kind, "file": "flats.csv", "label": "rent", **objective}
    return {"lab": lab, "steps": 12, "objective": objective, **(keys or {})}


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("intercept", [True, False])
def test_least_squares_finds_scikit_learns_fit(flats, standardize, intercept):
    newton = {"method": {"kind": "newton"}}
    summary = pltool.run(
        experiment(keys=newton, standardize=standardize, intercept=intercept)
    ).summary
    model = LinearRegression(fit_intercept=intercept).fit(flats[["area", "age"]], flats["rent"])
    errors = model.predict(flats[["area", "age"]]) - flats["rent"]
    assert summary["table"]["variables"] == ["area", "age", "intercept"][: 2 + intercept]
    expected = [*model.coef_, model.intercept_][: 2 + intercept]
    assert summary["table"]["coefficients"] == pytest.approx(expected)
    assert summary["minimum"] == pytest.approx((errors**2).mean() / 2)
    assert summary["method"]["arrival"]["step"] == 1
    assert "violated" not in [check["verdict"] for check in summary["checks"]]
    for left_out in ("“id” is left out", "“town”, “let”"):
        assert left_out in " ".join(summary["warnings"])


def test_logistic_regression_finds_scikit_learns_fit(flats):
    data = experiment(kind="table_logistic", label="LET", features=["area", "town"])
    summary = pltool.run(data).summary
    inputs = pd.get_dummies(flats[["area", "town"]], drop_first=True)
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12)
    model.fit(inputs, flats["let"])
    assert summary["table"]["variables"] == ["area", "town = Elm", "town = Oak", "intercept"]
    expected = [*model.coef_[0], *model.intercept_]
    assert summary["table"]["coefficients"] == pytest.approx(expected, rel=1e-6)
    assert summary["warnings"] == []


def test_values_are_named_in_their_commonest_spelling(flats):
    towns = np.resize(["Acme Inc.", "Große Au", "Große Au", "GROSSE AU", "?", "007"], ROWS)
    flats.assign(town=towns).to_csv("flats.csv", index=False)
    names = pltool.run(experiment(features=["town"], intercept=False)).summary["table"]["variables"]
    assert names == [f"town = {each}" for each in ("(blank)", "007", "Acme Inc.", "Große Au")]


def test_a_sample_that_lacks_the_first_value_still_has_one_best_fit(flats):
    left_out = np.random.default_rng(0).permutation(ROWS)[-5:]
    flats.loc[left_out, "town"] = "Alder"
    flats.to_csv("flats.csv", index=False)
    summary = pltool.run(experiment(features=["town"], sample=50)).summary
    assert summary["table"]["variables"] == ["town = Elm", "town = Oak", "intercept"]


def test_separated_outcomes_are_said_to_have_no_best_weights():
    Path("few.csv").write_text("hours,passed\n1,no\n2,no\n3,no\n4,yes\n5,yes\n")
    summary = pltool.run(experiment(kind="table_logistic", file="few.csv", label="passed")).summary
    assert "finds no best weights" in summary["warnings"][0]
    assert summary["minimum"] == pytest.approx(0, abs=1e-6)


def test_a_column_given_twice_over_is_not_called_strongly_convex(flats):
    flats.assign(feet=flats["area"] * 10).to_csv("flats.csv", index=False)
    checks = pltool.run(experiment()).summary["checks"]
    verdicts = {check["name"]: check["verdict"] for check in checks}
    assert verdicts["strongly convex rate"] == "not applicable"
    assert verdicts["convex rate"] == "holds"


def test_sgd_draws_batches_of_the_tables_rows():
    keys = {"runs": 30, "batch": 8, "schedule": "inverse"}
    result = pltool.run(experiment("sgd", keys=keys))
    verdicts = {check["name"]: check["verdict"] for check in result.summary["checks"]}
    assert verdicts["batch variance"] == verdicts["strongly convex rate"] == "holds"
    assert result.summary["table"]["rows"] == result.summary["checks"][-1]["values"]["n"] == ROWS
    assert result.summary["diameter"] > 2 * np.abs(result.trace["mean_theta_3"]).max() > 900
    assert result.figure("theta").layout.xaxis.title.text == "area"


@pytest.mark.parametrize(
    ("objective", "refusal"),
    [
        ({"label": ""}, "objective.label: name the column to predict: one of “id”, “area”"),
        ({"label": "rnt"}, "objective.label: there is no column “rnt”.*rent"),
        ({"label": "let"}, "objective.label: least squares predicts numbers"),
        ({"features": ["area", "rent"]}, "objective.features: “rent” is the label"),
        ({"kind": "table_logistic", "label": "town"}, "objective.positive: .* has 3 values"),
        ({"file": "none.csv"}, "none.csv: it cannot be opened"),
        ({"file": ""}, "objective.file: this run needs a table of your own"),
        ({"keys": {"start": [0, 0]}}, "start: the table gives 3 variables, not 2"),
    ],
)
def test_a_refusal_names_the_key(objective, refusal):
    with pytest.raises(pltool.PltoolError, match=refusal):
        pltool.run(experiment(**objective))


def test_limits_on_rows_and_variables():
    draws = np.random.default_rng(0)
    pd.DataFrame(draws.normal(size=(10_001, 2)), columns=["a", "rent"]).to_csv("long.csv")
    with pytest.raises(pltool.PltoolError, match=r"objective\.sample: .* the limit is 10,000"):
        pltool.run(experiment(file="long.csv"))
    assert pltool.run(experiment(file="long.csv", sample=50)).summary["table"]["rows"] == 50
    wide = pd.DataFrame(draws.normal(size=(40, 21)), columns=["rent", *"abcdefghijklmnopqrst"])
    wide.to_csv("wide.csv", index=False)
    with pytest.raises(pltool.PltoolError, match="21 variables, and a run takes 1 to 20"):
        pltool.run(experiment(file="wide.csv"))


def test_a_saved_experiment_finds_its_table_from_any_folder(command, monkeypatch):
    settings = ["kind=table_least_squares", "file=flats.csv", "label=rent"]
    flags = [word for each in settings for word in ("--set", f"objective.{each}")]
    assert command("run", "descent", *flags, "--out", "runs/first")[0] == 0
    monkeypatch.chdir("runs")
    saved = json.loads(Path("first/summary.json").read_text())
    assert pltool.run("first/experiment.toml").summary == saved


def test_no_link_names_a_file_and_the_server_opens_none():
    link = link_to(with_table(load(experiment())))
    assert "flats" not in link
    assert dump(with_table(load(link, ["objective.file=flats.csv"]))) == dump(
        with_table(load(experiment()))
    )
    for key in ("objective.file=flats.csv", 'objective={kind="table_logistic",file="flats.csv"}'):
        with pytest.raises(pltool.PltoolError, match="a link cannot name a file"):
            load(f"/descent?{key}&version=1")
    # As from the app's box of exact values, or a lesson.
    with pytest.raises(pltool.PltoolError, match="needs a table of your own"):
        prepare(Request(load(experiment())), None, None, silent)
    assert _timed_row(experiment(), None, 60, silent)[0]["status"] == "refused"


def test_a_sweep_reads_the_table(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    table = pltool.sweep(experiment(), {"objective.standardize": [True, False]})
    assert table["minimum"][0] == pytest.approx(table["minimum"][1])
    assert table["last.gap"][0] < 1e-3 * table["last.gap"][1]


@pytest.mark.parametrize("rents", ["one mansion", "all alike"])
def test_the_batch_formula_is_not_blamed_for_a_rare_row_or_for_rounding(rents):
    area = np.resize([1.0, -1.0], 9000)
    rent = 0.3 * area  # Every row then has the same gradient.
    if rents == "one mansion":
        rent = np.r_[1e4, np.random.default_rng(0).normal(size=8999)]
    pd.DataFrame({"area": area, "rent": rent}).to_csv("flats.csv", index=False)
    summary = pltool.run(experiment("sgd", keys={"runs": 2}, intercept=False)).summary
    assert summary["checks"][-1]["verdict"] == "holds", summary["checks"][-1]["reason"]
