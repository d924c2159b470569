import json
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pltool
from pltool._cli import main

FAIR = "fair people.csv --label hired --positive yes --group team --rule ratio=0.9 --out out"
PREDICT = "predict out/model.json people.csv --out decided.csv"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, people):
    monkeypatch.chdir(tmp_path)
    people().to_csv("people.csv", index=False)

    def run(line, status=0):
        with pytest.raises(SystemExit) as ending:
            main(line.split())
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def summary():
    return json.loads(Path("out/summary.json").read_text(), parse_constant=pytest.fail)


def test_the_summary_is_true_of_the_saved_model(command, people, violation):
    train, test = people(), people(500, seed=1)
    test.to_csv("test.csv", index=False)
    command(f"{FAIR} --group sex --test test.csv")
    solutions = summary()["solutions"]
    assert 1 < len(solutions["shrunk"]["weights"]) <= len(summary()["constraints"]) + 1
    for name, flag in (("shrunk", ""), ("best", "--single")):
        for rows, file, frame in (("training", "people", train), ("held_out", "test", test)):
            command(f"predict out/model.json {file}.csv --out decided.csv {flag}")
            decided = 1.0 * (pd.read_csv("decided.csv")["prediction"] == "yes")
            hired = frame["hired"] == "yes"
            stated = solutions[name][rows]
            assert stated["rows"] == len(frame)
            assert stated["error"] == pytest.approx((decided - hired).abs().mean())
            missed = violation("ratio=0.9", decided.to_numpy(), hired, frame[["team", "sex"]])
            assert stated["max_violation"] == pytest.approx(max(missed, 0), abs=1e-12)
            rates = stated["groups"]["team"]["selection"]["rates"]
            assert rates["C"]["rate"] == pytest.approx(decided[frame["team"] == "C"].mean())
    assert solutions["shrunk"]["training"]["max_violation"] == 0
    assert len(pd.read_csv("out/trace.csv")) == 220
    assert "Upload it again" in command("run out/experiment.toml", 2)


def test_predictions_survive_reordering_and_name_what_is_new(command, people):
    command(FAIR)
    command(PREDICT)
    first = Path("decided.csv").read_text()
    assert set(pd.read_csv("decided.csv")["prediction"]) == {"yes", "no"}
    people().iloc[:, -2::-1].to_csv("people.csv", sep=";", decimal=",", index=False)
    command(PREDICT)
    assert Path("decided.csv").read_text() == first
    people().replace("s", "new").to_csv("people.csv", index=False)
    assert re.search(r"“town” has a value not seen in training in \d+ rows", command(PREDICT))
    people().drop(columns="luck").to_csv("people.csv", index=False)
    assert "“luck”" in command(PREDICT, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_ratio_names_its_denominator(order, command):
    hired = np.r_[np.arange(100) < 41, np.arange(100) < 50]
    team = np.repeat(["A", "B"][::order], 100)
    frame = pd.DataFrame({"leak": hired * 1, "team": team, "hired": np.where(hired, "yes", "no")})
    frame.to_csv("people.csv", index=False)
    assert "“leak” all but gives the label away" in command(f"{FAIR} --holdout 0")
    figures = summary()["solutions"]["unconstrained"]["training"]["groups"]["team"]["selection"]
    assert (figures["ratio"], figures["denominator"]) == (pytest.approx(0.82), team[-1])
    assert f"0.820 of “{team[-1]}”" in Path("out/report.html").read_text(encoding="utf-8")


def test_rejecting_everyone_is_never_shown_as_fair(command):
    cells = [(x, team) for x in "pq" for team in "AB"]
    rows = [(*cell, hired) for cell in cells for hired in ["yes"] * 8 + ["no"] * 72]
    pd.DataFrame(rows, columns=["x", "team", "hired"]).to_csv("people.csv", index=False)
    assert "trivial: it rejects everyone" in command(f"{FAIR} --curve")
    assert summary()["trivial"]
    assert summary()["checks"][0]["verdict"] == "not applicable"
    assert summary()["solutions"]["shrunk"]["training"]["level_reached"] is None
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert "<td>undefined</td><td>trivial</td>" in report
    assert "<td>met</td>" not in report


def test_a_trivial_model_that_misses_the_rule_is_not_said_to_meet_it(command):
    draws = np.random.default_rng(25)
    table = {"x": draws.normal(size=41), "team": np.resize([*"ABC"], 41)}
    frame = pd.DataFrame(table | {"hired": draws.choice(["no", "yes"], 41)})
    frame.to_csv("people.csv", index=False)
    printed = command(f"{FAIR} --rule parity=0 --holdout 0 --rounds 30")
    command(PREDICT)
    decided = pd.read_csv("decided.csv").prediction == "yes"
    assert decided.groupby(frame.team).mean().nunique() > 1
    assert summary()["trivial"]
    assert "It also misses parity=0" in printed
    assert "Missed on training rows" in printed
    assert summary()["checks"][0]["verdict"] == "violated"


def test_tiny_groups_and_held_out_misses_are_named(command, people):
    people(shares=(0.6, 0.385, 0.015)).to_csv("people.csv", index=False)
    test = people(600, (0.5, 0.5), seed=1)
    test.loc[test["team"] == "B", "skill"] -= 2
    test.to_csv("test.csv", index=False)
    printed = command(f"{FAIR} --test test.csv --groups-as-features")
    assert re.search("Tiny groups in “team”.*: “C”[.]", printed)
    assert re.search("missed on held-out rows: “B” in “team”.*outside its 95% interval", printed)


def test_users_text_stays_text(command, people):
    names = {"A": "<b>x</b>", "B": "<script>", "yes": "=1+1"}
    people().replace(names).rename(columns={"team": "<i>"}).to_csv("people.csv", index=False)
    command(FAIR.replace("team", "<i>").replace("yes", "=1+1"))
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in report
    assert not re.search("<b>|<i>|<script|src=|href=|url[(]", report)
    assert report.count("screening heuristic") == 1
    command(PREDICT)
    assert set(pd.read_csv("decided.csv")["prediction"]) == {"'=1+1", "no"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-50], "not a whole pltool model"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "Upgrade pltool"),
        (lambda text: text.replace('"weights": [[', '"weights": [[1, '), "do not fit"),
        (lambda text: text.replace('"biases": [', '"biases": [NaN, '), "finite"),
        (lambda text: re.sub(r'"share": [^,]+', '"share": 0.001', text), "sum to 1"),
    ],
)
def test_a_damaged_model_is_refused(damage, message, command):
    command(f"{FAIR} --rounds 10")
    model = Path("out/model.json")
    model.write_text(damage(model.read_text()))
    assert message in command(PREDICT, 2)
    assert not Path("decided.csv").exists()


def test_a_model_whose_accents_were_taken_apart_decides_the_same(command, people):
    people().replace({"town": {"p": "Zürich"}}).to_csv("people.csv", index=False)
    command(f"{FAIR} --rounds 10")
    command(PREDICT)
    model, expected = Path("out/model.json"), Path("decided.csv").read_text()
    assert "\\u00fc" in model.read_text()
    model.write_text(model.read_text().replace("\\u00fc", "u\\u0308"))
    command(PREDICT)
    assert Path("decided.csv").read_text() == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FAIR} --test people.csv --holdout 0.2", "holdout: "),
        (f"{FAIR} --holdout 1", "holdout: "),
        (f"{FAIR} --rounds 0", "rounds: "),
        (f"{FAIR} --group skill", "Bin it"),
        (f"{FAIR} --drop lukc", "Did you mean luck?"),
        (FAIR.replace("ratio=0.9", "equal"), "rule: "),
        (PREDICT, "cannot be read"),
        (PREDICT.replace("decided", "people"), "would replace an input"),
    ],
)
def test_bad_input_writes_nothing(line, message, command):
    assert message in command(line, 2)
    assert [path.name for path in Path().iterdir()] == ["people.csv"]


def test_more_bias_costs_more_error():
    def cost(bias):
        solutions = pltool.run({"lab": "fairness", "data": {"bias": bias}}).summary["solutions"]
        fair, free = (solutions[name]["training"]["error"] for name in ("shrunk", "unconstrained"))
        return fair - free

    assert cost(0) <= 0 < cost(0.5) < cost(1)


def test_the_default_is_four_fifths_and_every_headline_compares_two_groups(command, people):
    frame = people(3000, shares=(0.15, 0.85))
    frame.to_csv("people.csv", index=False)
    ratios = []
    for rule in ("", "--rule ratio"):
        printed = command(f"{FAIR.replace('--rule ratio=0.9', rule)} --holdout 0")
        command(PREDICT)
        rates = (pd.read_csv("decided.csv")["prediction"] == "yes").groupby(frame["team"]).mean()
        stated = re.match(r"completed: .*Lowest ÷ highest .*“team” is ([\d.]+) on train", printed)
        ratios.append(rates.min() / rates.max())
        assert 0 <= ratios[-1] - float(stated[1]) < 0.001
    assert ratios[1] < 0.6 < 0.8 <= ratios[0]


@pytest.mark.parametrize("rule", ["four-fifths", "parity=0.02"])
def test_every_group_that_misses_on_held_out_rows_is_named(rule, command, people):
    shares = [1 / 6] * 6
    people(shares=shares).to_csv("people.csv", index=False)
    test = people(shares=shares)
    test.loc[test["team"].isin([*"BCE"]), "skill"] -= 9
    test.loc[test["team"].isin([*"BCE"]), "luck"] -= 9
    test.to_csv("test.csv", index=False)
    command(f"{FAIR} --rule {rule} --test test.csv --rounds 60")
    (warning,) = (each for each in summary()["warnings"] if "missed on held-out" in each)
    assert sorted(re.findall(r"“(\w)” in “team”[^;]*under the", warning)) == [*"BCE"]


def test_a_rule_that_no_decisions_meet_is_reported_as_missed(command):
    assert "misses parity=0 on the training rows" in command(f"{FAIR} --rule parity=0")
    assert summary()["checks"][0]["verdict"] == "violated"
    assert not summary()["trivial"]
    assert "<td>met</td>" not in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("flag", ["", "--groups-as-features"])
def test_a_group_turns_a_decision_only_on_request(flag, command, people):
    frame = people().assign(code=lambda each: each["team"].map({"A": 7, "B": 3, "C": 5}))
    frame.to_csv("people.csv", index=False)
    printed = command(f"{FAIR} --rule parity=0.005 {flag}")
    assert ("“code” is left out" in printed) == (not flag)
    pd.concat([frame, frame.assign(team="C", code=5)]).to_csv("people.csv", index=False)
    command(PREDICT)
    own, moved = pd.read_csv("decided.csv")["prediction"].to_numpy().reshape(2, -1)
    assert (own == moved).all() == (not flag)


def test_a_model_of_version_1_decides_as_it_did(command):
    saved = Path(__file__).parents[1] / "compat/0.1"
    Path("model.json").write_bytes((saved / "model.json").read_bytes())
    pd.concat([pd.read_csv(saved / "people.csv")] * 5).to_csv("people.csv", index=False)
    command("predict model.json people.csv --out decided.csv")
    decided = pd.read_csv("decided.csv")["prediction"]
    assert decided[:240].equals(pd.read_csv(saved / "decisions.csv")["prediction"])
    # As release 0.1 decided the five copies, each with a draw of its own.
    assert zlib.crc32("".join(decided).encode()) == 1746876237
