"""The problem shown is the problem solved, in the user's own sense."""

import re

import numpy as np
import pytest

import pltool
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import outcome_of
from tests.games import player, summary, typed
from tests.support import run

WYNDOR = ["x <= 4", "2y <= 12", "3x + 2y <= 18", "x >= 0", "y >= 0"]
BOWL = "(x - 3)^2 + (y - 3)^2"


@pytest.mark.parametrize("keys", [{"maximize": "3x + 5y"}, {"minimize": "max z = 3x + 5y"}])
def test_a_maximum_is_reported_as_one_everywhere(keys):
    experiment = {"lab": "game", "problem": {"kind": "typed", "subject_to": WYNDOR, **keys}}
    result = pltool.run(link_to(load(experiment)))
    found = result.summary
    answers = [found["solutions"][name] for name in ("last", "best", "shrunk")]
    objectives = [each["objective"] for each in (*answers, found["reference"], found["slsqp"])]
    assert [*objectives, result.trace.g_0.iloc[-1]] == pytest.approx([36] * 6)
    assert found["multipliers"] == pytest.approx([0, 1.5, 1, 0, 0], abs=1e-6)
    assert found["message"].startswith("The maximum is 36, at (2, 6)")
    assert pltool.run(experiment | {"lab": "race"}).summary["optimum"] == pytest.approx(36)


def test_one_sense_replaces_the_other_and_both_are_refused():
    assert load("convex-lens", ["problem.maximize=x"]).problem.minimize is None
    with pytest.raises(pltool.PltoolError, match="either minimize or maximize"):
        load({"lab": "game", "problem": {"kind": "typed", "minimize": "x", "maximize": "x"}})


def test_a_lab_that_only_minimizes_says_so():
    with pytest.raises(pltool.PltoolError, match="only minimizes"):
        load({"lab": "descent", "objective": {"kind": "typed", "formula": "max xy"}})


def test_the_answer_comes_before_any_word_of_mixtures():
    message = summary("-xyz", ["2(xy+xz+yz)=54", "x >= 0", "y >= 0", "z >= 0"])["message"]
    assert "−27, at (3, 3, 3)" in message.split(". ")[0]


def test_a_local_solution_of_an_unbounded_problem_is_not_called_the_minimum():
    # Along x = y = −t the constraint gives xyz = t(t² − 27)/2.
    found = summary("-xyz", ["2(xy+xz+yz)=54"])
    assert found["status"] == "unbounded"
    assert "−27, at (3, 3, 3), which is at best a local solution" in found["message"]


@pytest.mark.parametrize(("box", "binds"), [(1, True), (2, False), (5, False), (None, False)])
@pytest.mark.parametrize("lab", ["game", "race"])
def test_a_domain_is_named_when_it_binds_and_not_when_it_only_touches(lab, box, binds):
    experiment = {key: value for key, value in typed(BOWL, ["x + y <= 4"], box).items() if value}
    message = pltool.run(experiment | {"lab": lab, "rounds": 60}).summary["message"]
    assert ("the box from (−1, −1) to (1, 1)" in message, "binds" in message) == (binds, binds)


def test_constraints_that_only_the_domain_rules_out_are_not_said_to_contradict():
    found = summary(BOWL, ["x >= 1.5"], 1)
    assert found["status"] == "infeasible"
    assert "within the domain, the box from" in found["message"]


SPIRAL = {
    "theta_player": player("gradient_step", step=0.2),
    "lambda_player": player("ascent", step=0.2),
}


@pytest.mark.parametrize(("order", "grows"), [("simultaneous", True), ("alternating", False)])
def test_a_swing_that_grows_is_told_from_one_that_does_not(order, grows):
    problem = {"kind": "typed", "minimize": "0x", "subject_to": ["x = 0"]}
    players = SPIRAL | {"order": order}
    for keys in ({"lab": "game", **players}, {"lab": "race", "players": [players]}):
        message = pltool.run({"problem": problem, "start": [1], **keys}).summary["message"]
        assert ("swing grows" in message) == grows


def test_a_violated_constraint_is_never_called_active():
    wild = typed("x^2 + y^2", ["x^2 <= 1", "y <= 1e40"], theta=player("gradient_step", step=1.5))
    found = pltool.run(wild).summary
    assert found["status"] == "diverged"
    assert (found["violated"][0], found["active"][0]) == (True, False)


def test_the_table_says_which_side_of_a_chain_is_active():
    outcome = outcome_of(load(typed("(x + 5)^2 + (y - 5)^2", ["-1 <= x <= 1", "-1 <= y <= 1"])))
    rows = outcome.notes()[0].markdown.split("\n\n")[1].splitlines()[-2:]
    assert [row.split("|")[-2].strip() for row in rows] == [
        "active, on the left",
        "active, on the right",
    ]


def test_a_race_is_won_by_the_fewest_calls_to_arrive():
    result = run("four-families")
    costs = {}
    for name, rows in result.trace.groupby("player"):
        miss = np.maximum((rows.g_0 - 0.625).abs(), rows[["g_1", "g_2"]].max(axis=1)).to_numpy()
        first = np.flatnonzero(miss > 1e-3)[-1] + 1
        costs[name] = {"calls": rows.calls.iloc[: first + 1].sum(), "round": first + 1}
    assert {each["name"]: each["arrival"] for each in result.summary["players"]} == costs
    winner = min(costs, key=lambda name: costs[name]["calls"])
    assert result.summary["winner"] == winner
    assert f"“{winner}” wins" in result.summary["message"]


def test_like_players_are_told_apart_and_a_tie_has_no_winner():
    twins = [{"theta_player": player("backtracking", steps=steps)} for steps in (2, 2, 9)]
    found = pltool.run({"lab": "race", "players": twins, "rounds": 5}).summary
    assert [each["name"].removeprefix("swap regret, ") for each in found["players"]] == [
        "θ steps 2",
        "θ steps 2 (2)",
        "θ steps 9",
    ]
    tied = run("four-families", "players=[{}, {}]", "rounds=40").summary
    assert (tied["winner"], tied["players"][0]["arrival"] is None) == (None, False)


def test_a_race_with_no_violation_draws_it_at_zero():
    race = load({"lab": "race", "problem": typed("x^2 + y^2", ["x <= 9"])["problem"], "rounds": 9})
    (view,) = outcome_of(race).scene(race).panels["violation"]
    assert (view.y.log, view.y.low < 0) == (False, True)


@pytest.mark.parametrize("dual", ["ascent", "swap_regret", "optimistic", "augmented"])
@pytest.mark.parametrize("objective", ["x^2 + y^2", "x^4 + y^2", "cosh(x) + y^2"])
def test_a_run_that_diverges_can_still_be_read(objective, dual):
    wild = player("gradient_step", step=9)
    experiment = load(typed(objective, ["x + y >= 1"], theta=wild, dual=dual, start=[0.6, 0.6]))
    outcome = outcome_of(experiment)
    assert outcome.report.status == "diverged"
    words = [outcome.report.message, *(note.markdown for note in outcome.notes())]
    words += [check.reason for check in outcome.report.checks]
    assert not re.search(r"\b(inf|nan)\b", " ".join(words))
    for key in ("regret", "theta_regret"):
        (view,) = outcome.scene(experiment).panels[key]
        drawn = view.marks[-1].y
        assert np.any((drawn >= view.y.low) & (drawn <= view.y.high))


def test_the_field_is_the_penalized_objective_that_theta_minimized():
    experiment = load(typed("x + y", ["x^2 + y^2 = 2"], dual=player("penalty", penalty=1)))
    (field, *_) = outcome_of(experiment).scene(experiment).panels["theta"][0].marks
    assert field.weights.rows[-1].tolist() == [1, 0, 0]
    assert field.penalties.rows[-1].tolist() == [1, 1]
