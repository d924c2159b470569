"""The barrier, against central paths in closed form and against SciPy."""

import numpy as np
import pytest

import pltool
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._render.wire import encode
from tests.support import block


def game(objective, *constraints, barrier=None, **keys):
    problem = {"kind": "typed", "minimize": objective, "subject_to": constraints}
    player = {"kind": "barrier", **(barrier or {})}
    return {"lab": "game", "problem": problem, "lambda_player": player, "rounds": 80, **keys}


def verdict(summary):
    return next(each["verdict"] for each in summary["checks"] if each["name"] == "central path")


def test_the_central_path_and_its_multipliers_are_the_closed_forms():
    result = pltool.run(
        game("x + 2y", "x >= 0", "y >= 0", barrier={"t": 1, "growth": 2}, rounds=15)
    )
    t, weights = 2.0 ** np.arange(15), block(result.trace, "lambda")
    assert block(result.trace, "theta") == pytest.approx(np.c_[1 / t, 0.5 / t], rel=1e-7)
    assert weights[:, 1:] / weights[:, :1] == pytest.approx(np.tile([1, 2], (15, 1)))
    # Here the gap is all of m/t.
    assert result.trace["g_0"].to_numpy() == pytest.approx(2 / t, rel=1e-7)
    assert verdict(result.summary) == "holds"


def test_its_multipliers_leave_a_duality_gap_of_exactly_m_over_t():
    problem = "(x - 2)^2 + (y - 1)^2", "x^2 <= y", "x + y <= 2"
    experiment = game(*problem, barrier={"t": 4}, rounds=1)
    last = pltool.run(experiment).trace.iloc[0]
    held = [last["lambda_1"] / last["lambda_0"], last["lambda_2"] / last["lambda_0"]]
    dual = pltool.run({"lab": "duality", "problem": experiment["problem"], "multipliers": held})
    assert last["g_0"] - dual.summary["dual_function"] == pytest.approx(2 / 4)


@pytest.mark.parametrize(
    ("experiment", "optimum"),
    [
        (game("x^2 + 1", "(x - 2)(x - 4) <= 0", start=[-50]), 5),
        (game("-log(x) - log(y)", "x + y <= 1", start=[-1, -1]), np.log(4)),
        (game("x + y", "(x - 50)^2 + y^2 <= 1e-6"), 50 - np.sqrt(2e-6)),
        (game("1e6(x^2 + y^2)", "1e-4x + 1e-4y >= 1e-4"), 5e5),
        (
            game("x log(x) + y log(y) + z log(z)", "x + y + z = 1", "x <= 0.2"),
            0.2 * np.log(0.2) + 0.8 * np.log(0.4),
        ),
        (game("x + y", "x^2 + y^2 = 2", "x >= -0.2", start=[1, -3]), -1.6),
        (game("(x - 1)^2 + y^2 + (z + 1)^2", "x <= 0.6", domain={"kind": "simplex"}), 1.32),
        (game("x + y", "x >= -0.5", domain={"kind": "ball", "radius": 1.3}), -1.7),
        (game("x", "x >= 0", "y >= 0"), 0),
    ],
)
def test_it_finds_a_start_and_stays_feasible_on_its_way_to_the_optimum(experiment, optimum):
    result = pltool.run(experiment)
    assert result.summary["status"] == "completed"
    assert result.trace["g_0"].iloc[-1] == pytest.approx(optimum, rel=1e-7, abs=1e-7)
    assert block(result.trace, "g")[:, 1:].max() < 1e-11
    assert verdict(result.summary) != "violated"


def test_the_gap_is_not_promised_without_convexity():
    summary = pltool.run(game("x^4 - 50x^2 + 100x", "x >= -2.5")).summary
    assert verdict(summary) == "not applicable"


@pytest.mark.parametrize(
    ("constraints", "status"),
    [
        (["x^2 <= 0"], "undefined"),
        (["x <= 1", "x >= 1"], "undefined"),
        (["x <= 1", "x >= 2"], "infeasible"),
    ],
)
def test_it_says_when_no_point_is_strictly_feasible(constraints, status):
    experiment = load(game("x", *constraints))
    outcome = outcome_of(experiment)
    assert outcome.report.status == status
    assert "here is no strictly feasible point" in outcome.report.message
    with np.errstate(all="ignore"):
        assert encode(outcome.scene(experiment))


def test_it_takes_a_problem_written_in_python():
    problem = pltool.Problem(
        lambda x: (x[0] - 2) ** 2 + x[1] ** 2,
        [5.0, 5.0],
        constraints={"type": "eq", "fun": lambda x: x[0] - x[1]},
        bounds=[(None, 0.5), (None, None)],
    )
    result = pltool.run({"lab": "game", "problem": problem, "lambda_player": {"kind": "barrier"}})
    assert result.summary["solutions"]["last"]["points"] == [pytest.approx([0.5, 0.5], abs=1e-5)]


def test_the_race_comes_from_inside_from_outside_and_by_prices():
    result = pltool.run("inside-outside-prices")
    worst = {
        name: block(rows, "g")[:, 1:].max(axis=1) for name, rows in result.trace.groupby("player")
    }
    assert worst["barrier"].max() < 0
    assert worst["penalty"].min() > 0.1
    assert worst["augmented"][0] > 0.1 > 1e-4 > worst["augmented"][-1]
    arrived = [each["name"] for each in result.summary["players"] if each["arrival"]]
    assert arrived == ["barrier", "augmented"]


def test_a_barrier_with_no_inside_does_not_win_a_race():
    players = [{"lambda_player": {"kind": kind}} for kind in ("barrier", "self_scaling")]
    problem = game("x", "x^2 <= 0")["problem"]
    summary = pltool.run({"lab": "race", "problem": problem, "players": players}).summary
    assert (summary["players"][0]["status"], summary["players"][0]["arrival"]) == (
        "undefined",
        None,
    )
    assert summary["winner"] == "self scaling"
