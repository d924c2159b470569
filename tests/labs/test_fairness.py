import io

import numpy as np
import pandas as pd
import pytest

import pltool
from pltool._data.table import read_table
from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._experiment.files import read_toml, to_toml
from pltool._serving.downloads import predictions


def trained(text, groups, **settings):
    """The outcome for an upload, and its predictions as they are downloaded."""
    data = {"kind": "upload", "label": "hired", "groups": groups}
    experiment = load({"lab": "fairness", "data": data, "evaluation": {"curve": False}} | settings)
    sample = experiment.data.of(read_table(text.encode()))
    outcome = experiment.compute_on(sample, silent)
    download = predictions(outcome, sample).encode()
    assert download.startswith(b"\xef\xbb\xbfrow,")
    return outcome, pd.read_csv(io.BytesIO(download), keep_default_na=False)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("digits", [3, 0], ids=["distinct rows", "many equal rows"])
def test_the_rates_and_the_verdict_are_those_of_the_download(seed, digits, people):
    frame = people(2000, (0.4, 0.3, 0.15, 0.06, 0.05, 0.04), seed).round(digits)
    outcome, decided = trained(frame.to_csv(index=False), ["team"], seed=seed, rounds=120)
    assert outcome.report.checks[0].verdict == "holds"
    solutions = outcome.details()["solutions"]
    for name, column in (("shrunk", "prediction"), ("best", "single_prediction")):
        for part, rows in decided.groupby("part"):
            rates = (rows[column] == "yes").groupby(rows["team"]).mean()
            stated = solutions[name][part.replace(" ", "_")]
            found = stated["groups"]["team"]["selection"]["rates"]
            assert {team: each["rate"] for team, each in found.items()} == rates.to_dict()
            wrong = rows[column] != frame["hired"][rows.index]
            assert stated["error"] == pytest.approx(wrong.mean())
            if (name, part) == ("shrunk", "training"):
                assert rates.min() >= 0.8 * rates.max() - 1e-12


def test_each_downloaded_row_has_its_number_its_groups_and_its_part(people):
    frame = people(400).rename(columns={"sex": "part"}).replace({"team": {"A": "=A"}})
    frame.loc[[0, 7], "hired"], frame.loc[9, "team"] = "", ""
    lines = ["Applicants", "", *frame.to_csv(index=False).splitlines()]
    lines.insert(8, "")
    _, decided = trained("\n".join(lines), ["team", "part", "luck:0"], rounds=20)
    assert decided["row"].tolist() == [*range(4, 9), *range(10, 405)]
    assert np.flatnonzero(decided["part"] == "left out").tolist() == [0, 7, 9]
    assert decided["trained_on"].equals(decided["part"] == "training")
    assert decided["team"].tolist() == frame["team"].replace("=A", "'=A").tolist()
    assert decided["part_2"].tolist() == frame["part"].tolist()
    assert (decided["luck"] == "under 0").equals(frame["luck"] < 0)


def test_a_single_model_is_delivered_where_it_is_nearly_as_good():
    for preset, single in (("hiring", True), ("race-and-sex", False)):
        outcome = load(preset, ["evaluation.curve=false"]).compute(silent)
        solutions = outcome.details()["solutions"]
        delivered, best = (solutions[name]["training"] for name in ("shrunk", "best"))
        assert best["max_violation"] == 0
        assert (len(solutions["shrunk"]["weights"]) == 1) == single
        assert (best["error"] <= delivered["error"] + 0.002) == single


@pytest.mark.parametrize(
    ("keys", "rule", "seen"),
    [
        ("data.kind=german&version=1", "ratio=0.8", True),
        ("data.kind=upload&rule.level=0.9&version=1", "ratio=0.9", True),
        ("data.kind=adult&rule.kind=four-fifths&version=1", "four-fifths", True),
        ("data.kind=adult&data.groups_as_features=false&version=1", "ratio=0.8", False),
        ("data.bias=0.3&version=1", "ratio=0.8", None),
        ("data.kind=german&version=2", "four-fifths", False),
    ],
)
def test_a_saved_experiment_keeps_its_rule_and_its_features(keys, rule, seen):
    experiment = load(f"/fairness?{keys}")
    assert (str(experiment.rule), experiment.version) == (rule, 2)
    assert getattr(experiment.data, "groups_as_features", None) is seen
    assert load(read_toml(to_toml(experiment), "It")) == experiment


@pytest.mark.parametrize("keys", [{"rule": "ratio"}, {"data": 3}, {"data": {"kind": []}}])
def test_a_malformed_old_experiment_is_refused_by_its_key(keys):
    with pytest.raises(pltool.PltoolError, match=f"^{next(iter(keys))}"):
        load({"lab": "fairness", "version": 1} | keys)
