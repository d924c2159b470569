import math

import numpy as np
import pytest

from pltool import PltoolError
from pltool._engine.objectives import Quadratic
from pltool._engine.theory.budget import steps_to_reach
from pltool._engine.tracking import tracker
from pltool._engine.tracking.drifts.moving import MovingFunction
from pltool._experiment import load
from pltool._labs import outcome_of
from tests.support import block, run, verdicts

CIRCLE = {"lab": "tracking", "rounds": 60, "start": [2.5, -2.0]}
HESSIAN = np.array([0.5, 4.0])


def plain_tracker(trace, stop):
    """Algorithm 2 on the default quadratic, written again from the paper."""
    point, points, counts = np.array([2.5, -2.0]), [], []
    for center, budget in zip(block(trace, "minimizer"), trace.budget, strict=True):
        count = 0
        while count < budget and not (
            stop == "gap" and HESSIAN @ (point - center) ** 2 / 2 <= 1e-3
        ):
            slope = HESSIAN * (point - center)
            move = np.clip(point - slope / 4, -3, 3) - point
            point, count = point + move, count + 1
            promised = -8 * (slope @ move + 2 * move @ move)
            if stop == "certificate" and promised / 2 * (1 / 0.5 - 1 / 4) <= 1e-3:
                break
        points.append(point)
        counts.append(count)
    return np.array(points), counts


@pytest.mark.parametrize("stop", ["certificate", "budget"])
def test_the_trace_is_that_of_the_plain_algorithm(stop):
    trace = run(CIRCLE, f"stop={stop}").trace
    points, counts = plain_tracker(trace, stop)
    assert block(trace, "theta") == pytest.approx(points)
    assert trace.calls.tolist() == counts
    assert trace.needed.tolist() == plain_tracker(trace, "gap")[1]
    assert trace.gap.to_numpy() == pytest.approx(
        (points - block(trace, "minimizer")) ** 2 @ HESSIAN / 2
    )


def test_budgets_and_closed_form_follow_the_theorem():
    result = run(CIRCLE)
    first_gap = HESSIAN @ ([2.5, -2.0] - block(result.trace, "minimizer")[0]) ** 2 / 2
    assert result.trace.budget[0] == math.ceil(8 * math.log(first_gap / 1e-3))
    assert set(result.trace.budget[1:]) == {math.ceil(8 * math.log(1 + 2 / 1e-3))}
    expected = 8 * (math.log(first_gap / 1e-3) + 60 * math.log(1 + 2 / 1e-3))
    assert result.summary["calls"]["closed_form"] == pytest.approx(expected)
    assert result.trace.drift.max() == pytest.approx(1, abs=1e-4)


def test_a_cold_start_costs_what_a_first_round_does():
    result = run(CIRCLE)
    assert result.trace.cold_start[0] == result.trace.calls[0]
    assert result.summary["calls"]["cold_start"] > 3 * result.summary["calls"]["observed"]


def test_the_oracle_counts_every_gradient_of_the_run(monkeypatch):
    single_points, gradient = [], Quadratic.gradient
    monkeypatch.setattr(Quadratic, "value", lambda f, at: np.vecdot(at, gradient(f, at)) / 2)
    monkeypatch.setattr(
        Quadratic, "gradient", lambda f, at: single_points.append(at.ndim == 1) or gradient(f, at)
    )
    calls = run(CIRCLE).summary["calls"]
    assert sum(single_points) == calls["observed"] + calls["needed"]


@pytest.mark.parametrize("function", ["quadratic", "shoulder", "star", "ripple", "sine_valley"])
@pytest.mark.parametrize("drift", ["figure_eight", "random_walk", "jumps", "flip"])
def test_every_claim_holds_where_the_constants_are_proved(function, drift):
    result = run(CIRCLE, "rounds=25", f"objective.kind={function}", f"drift.kind={drift}")
    assert {each["origin"] for each in result.summary["constants"].values()} == {"proved"}
    assert set(verdicts(result).values()) == {"holds"}
    assert result.trace.gap.max() <= 1e-3


def test_constants_are_only_estimated_where_no_proof_covers_the_domain():
    result = run(CIRCLE, "rounds=5", "objective.kind=shoulder", "domain.kind=ball")
    assert result.summary["constants"]["mu"]["origin"] == "estimated"


def test_the_flip_needs_nearly_half_of_its_budget():
    calls = run("flip").summary["calls"]
    assert 0.4 < calls["needed"] / calls["budget"] < 0.5


def test_an_overstated_mu_breaks_the_bound_and_is_blamed():
    (check,) = (
        each for each in run("overstated-mu").summary["checks"] if each["name"] == "accuracy"
    )
    assert check["verdict"] == "violated"
    assert "PL assumption fails" in check["reason"]


def test_on_the_flip_the_lemmas_are_nearly_tight():
    outcome = outcome_of(load("flip", ["objective.beta=50", "rounds=4"]))
    assert {check.verdict for check in outcome.report.checks} == {"holds"}
    tracked = outcome.run
    assert tracked.gaps.max() / tracked.settings.epsilon > 0.97
    # The gap opens by Cₜ, where the lemma allows for the minimum to fall by as much again.
    assert tracked.opening_gaps[1:].max() / (2 * tracked.settings.drift_size) > 0.45


def test_a_tracker_that_never_moves_violates_the_lemmas(monkeypatch):
    monkeypatch.setattr(MovingFunction, "gradient_of", lambda self, t: np.zeros_like)
    found = verdicts(run(CIRCLE, "stop=budget", "rounds=5"))
    assert [found[name] for name in ("warm start", "accuracy", "envelope")] == ["violated"] * 3


def test_a_budget_that_is_too_generous_violates_the_closed_form(monkeypatch):
    settings = "stop=budget", "start=[1.8, 0]"
    summary = run(CIRCLE, *settings).summary
    assert summary["calls"]["observed"] / (summary["calls"]["closed_form"] + 60) > 0.95
    monkeypatch.setattr(tracker, "steps_to_reach", lambda *given: steps_to_reach(*given) + 3)
    assert verdicts(run(CIRCLE, *settings))["calls"] == "violated"


def test_a_function_that_is_not_pl_has_no_budget():
    result = run(
        CIRCLE, "rounds=5", "objective.kind=typed", "objective.formula=(x^2-1)^2/4 + y^2/2"
    )
    assert result.summary["constants"]["mu"] == {"value": 0, "origin": "estimated"}
    assert verdicts(result)["accuracy"] == "not applicable"
    assert result.trace.budget.isna().all()


@pytest.mark.parametrize(
    "formula", ["(x - 1)^2 + 5", "(x-1)^2 + 2y^2 + 5", "x1^2 + x2^2 + 3x4^2 + x3^2"]
)
def test_typed_functions_are_tracked_in_any_dimension(formula):
    result = run(
        {"lab": "tracking", "rounds": 20, "objective": {"kind": "typed", "formula": formula}}
    )
    assert result.summary["constants"]["mu"]["value"] == pytest.approx(2, rel=1e-2)
    assert set(verdicts(result).values()) == {"holds"}
    assert block(result.trace, "theta") == pytest.approx(block(result.trace, "minimizer"), abs=0.04)


def test_under_the_theorems_scaling_a_round_costs_the_same_at_any_horizon():
    for rounds in (25, 400):
        result = run(CIRCLE, "theorem_scaling=true", f"rounds={rounds}", "drift.size=3")
        assert result.summary["epsilon"] == pytest.approx(rounds**-0.5)
        assert set(result.trace.budget[1:]) == {math.ceil(8 * math.log(7))}


@pytest.mark.parametrize(
    ("against", "index", "setting"),
    [
        ("rounds", -1, "rounds=240"),
        ("epsilon", 0, "epsilon=1e-6"),
        ("drift", 2, "drift.size=0.25"),
        ("kappa", -1, "objective.mu=0.125"),
    ],
)
def test_each_point_of_a_scaling_view_is_a_real_run(against, index, setting):
    scaling = run(CIRCLE, f"scale_against={against}").summary["scaling"]
    alone = run(CIRCLE, setting).summary["calls"]
    assert (scaling["observed"][index], scaling["budget"][index]) == (
        alone["observed"],
        alone["budget"],
    )


def test_a_drift_with_no_room_says_so():
    (warning,) = run(CIRCLE, "drift.kind=flip", "drift.size=1000").summary["warnings"]
    assert "no room" in warning


@pytest.mark.parametrize("source", [("orbit",), (CIRCLE, "objective.kind=rosenbrock", "rounds=5")])
def test_the_largest_real_drift_is_nearly_the_one_asked_for(source):
    summary = run(*source).summary
    assert 0.9 <= summary["drift"]["largest"] / summary["drift"]["bound"] <= 1
    assert summary["warnings"] == []


def test_a_function_with_a_jump_cannot_be_paced_and_says_so():
    typed = "objective={kind='typed', formula='x^2 + y^2 + 5 step(x - 1)'}"
    summary = run(CIRCLE, typed, "rounds=5").summary
    assert summary["drift"]["largest"] <= summary["drift"]["bound"]
    assert "No faster pace" in summary["warnings"][0]


def test_a_start_outside_the_domain_is_projected_with_a_notice():
    outside, corner = run(CIRCLE, "start=[9, -9]"), run(CIRCLE, "start=[3, -3]")
    assert "projected to (3, −3)" in outside.summary["warnings"][0]
    assert outside.trace.equals(corner.trace)


def test_a_function_undefined_at_the_start_is_a_result():
    result = run(CIRCLE, "objective.kind=typed", "objective.formula=x^2 + sqrt(y)")
    assert result.summary["status"] == "undefined"
    assert "(2.5, −2)" in result.summary["message"]


def test_an_enormous_budget_is_refused():
    with pytest.raises(PltoolError, match=r"budget .* past the limit"):
        run(CIRCLE, "objective.mu=1e-8")


@pytest.mark.parametrize(
    "settings",
    [("drift.kind=jumps", "drift.every=60"), ("drift.kind=rotation", "objective.mu=4", "rounds=5")],
)
def test_a_motion_that_changes_nothing_is_not_blamed_on_the_domain(settings):
    (warning,) = run(CIRCLE, *settings).summary["warnings"]
    assert "leaves the function as it is" in warning


def test_a_single_round_has_no_warm_start_to_judge():
    assert verdicts(run(CIRCLE, "rounds=1"))["warm start"] == "not applicable"
