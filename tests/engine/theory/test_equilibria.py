"""Each verdict holds of honest players, and fails of a run that has been tampered with."""

from dataclasses import replace

import numpy as np
import pytest

from pltool._engine.game.analysis import analyse
from pltool._experiment import load
from pltool._labs.game.equilibria import equilibrium_checks
from tests.games import HS22, MIXTURE_ONLY, check, played, player, summary, typed

ASCENT = typed(*HS22, 3, dual=player("ascent", step=0.2, radius=4), theta="best_response")
MIXING = typed(*MIXTURE_ONLY, 1, theta="best_response", dual=player("swap_regret", step=0.5))
NAMES = "correlated equilibrium", "Nash gap", "near-optimality", "near-feasibility"


def stuck(experiment, point=None, weights=None):
    """The analysis of a run in which one player, or each, never moved."""
    game, history = load(experiment).game, played(experiment)
    if point is not None:
        points = np.tile(point, (len(history.points), 1))
        history = replace(
            history, points=points, values=game.setup.problem.functions.values(points)
        )
    if weights is not None:
        rows = np.tile(weights, (len(history.points), 1))
        history = replace(history, weights=rows, effective_weights=rows)
    return analyse([game], [history])[0]


def verdicts(analysis):
    with np.errstate(all="ignore"):
        return {each.name: each.verdict for each in equilibrium_checks(analysis)}


def test_honest_players_pass():
    assert verdicts(stuck(MIXING))[NAMES[0]] == "holds"
    assert [verdicts(stuck(ASCENT))[name] for name in NAMES] == ["not applicable", *["holds"] * 3]


def test_a_theta_that_does_not_respond_breaks_the_correlated_equilibrium():
    assert verdicts(stuck(MIXING, point=[0.0, 0.9]))[NAMES[0]] == "violated"


@pytest.mark.parametrize("step", [0.5, None])
def test_a_lambda_that_does_not_learn_breaks_the_correlated_equilibrium(step):
    experiment = MIXING | {"lambda_player": player("swap_regret", step=step), "rounds": 3000}
    assert verdicts(stuck(experiment, [-1.0, 0.0], [0.98, 0.01, 0.01]))[NAMES[0]] == "violated"


def test_a_lambda_that_does_not_climb_breaks_the_nash_gap():
    assert verdicts(stuck(ASCENT, [2.0, 1.0], [1.0, 0, 0]))["Nash gap"] == "violated"


def test_an_understated_gap_breaks_near_optimality_and_near_feasibility():
    for point, name in (([0.0, 0.0], "near-optimality"), ([2.0, 1.0], "near-feasibility")):
        analysis = stuck(ASCENT, point)
        vars(analysis.saddle)["gap"] = np.full(analysis.rounds, 1e-3)
        assert verdicts(analysis)[name] == "violated"


def test_the_nash_gap_of_a_pair_worked_out_by_hand():
    # At x = ½ and λ = 2, λ could reach ⅛ + 4·½, and θ could reach min x²/2 + 2(1 − x) = 0.
    experiment = typed("x^2/2", ["x >= 1"], dual=player("ascent", radius=4), start=[0], rounds=5)
    assert stuck(experiment, [0.5], [1 / 3, 2 / 3]).saddle.gap == pytest.approx([2.125] * 5)


def test_too_small_a_radius_is_explained():
    found = summary(*HS22, 3, dual=player("ascent", radius=1))
    assert "radius R is too small" in found["message"]
    assert check(found, "near-feasibility")["verdict"] == "not applicable"
    assert "R = 1 must exceed" in check(found, "near-feasibility")["reason"]


@pytest.mark.parametrize(
    ("proxy", "verdict"),
    [("softplus(4x)/log(2) <= 0.3", "holds"), ("sigmoid(4x) <= 0.3", "not applicable")],
)
def test_only_a_proxy_from_above_gives_the_optimality_half(proxy, verdict):
    found = summary("(x - 1)^2", ["step(x) <= 0.3"], 2, proxies=[proxy], start=[1])
    assert check(found, "feasibility")["verdict"] == "holds"
    assert check(found, "optimality")["verdict"] == verdict
    assert found["solutions"]["shrunk"]["max_violation"] <= 1e-9
    assert not found["warnings"]


def test_a_step_without_a_proxy_gets_a_warning():
    assert "smooth proxy" in summary("(x - 1)^2", ["step(x) <= 0.3"], 2, start=[1])["warnings"][0]
