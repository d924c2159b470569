"""Each preset with a known answer makes the point that it states."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

import pltool


@pytest.mark.parametrize(
    ("name", "point", "optimum", "multipliers"),
    [
        ("convex-lens", [1, 0], 0.625, [0.5, 2]),
        ("four-constraints", [1, 0.5], 1, [0.5, 0.5, 0, 0]),
        ("hock-schittkowski-10", [0, 1], -1, [0.5]),
        ("hock-schittkowski-11", [1.234773, 1.524664], -8.498464, [3.04933]),
        ("hock-schittkowski-12", [2, 3], -30, [0.5]),
        ("hock-schittkowski-22", [1, 1], 1, [2 / 3, 2 / 3]),
        ("monotone-regression", isotonic_regression([1, 3, 2, 5, 4]).x, 0.5, [0, 0.5, 0, 0.5]),
    ],
)
def test_it_ends_at_its_kkt_point(name, point, optimum, multipliers):
    found = pltool.run(name).summary
    assert found["solutions"]["last"]["points"][0] == pytest.approx(point, abs=1e-3)
    assert found["solutions"]["shrunk"]["objective"] == pytest.approx(optimum, abs=1e-3)
    assert found["multipliers"] == pytest.approx(multipliers, abs=1e-3)
    assert found["active"] == [multiplier > 0 for multiplier in multipliers]


@pytest.mark.parametrize(("name", "slack"), [("disc-and-wall", 0), ("five-constraints", 3)])
def test_it_ends_in_the_corner_of_its_first_two_shapes(name, slack):
    found = pltool.run(name).summary
    assert found["active"] == [True, True] + [False] * slack
    assert min(found["multipliers"][:2]) > 0.5
    assert "not converged" not in found["message"]


@pytest.mark.parametrize("name", ["bilinear", "overshoot"])
def test_more_rounds_are_not_offered_as_the_cure_for_an_orbit(name):
    assert "keeps swinging" in pltool.run(name).summary["message"]


def test_hock_schittkowski_12_has_no_multiplier_until_theta_meets_the_boundary():
    trace = pltool.run("hock-schittkowski-12").trace
    assert trace.g_1[0] < 0
    assert np.all(trace.lambda_1[: (trace.g_1 > 0).argmax() + 1] == 0)


def test_the_flow_multipliers_are_the_values_that_value_iteration_finds():
    poor = rich = 0
    for _ in range(400):
        poor, rich = max(1 + 0.9 * poor, 0.9 * rich), max(2 + 0.9 * rich, 0.9 * poor)
    found = pltool.run("markov-decision-process").summary
    assert found["multipliers"] == pytest.approx([poor, rich])
    assert found["solutions"]["last"]["objective"] == pytest.approx(-(poor + rich) / 2)


def test_bilinear_orbits_round_an_optimal_mixture():
    result = pltool.run("bilinear")
    assert np.ptp(result.trace.theta_1.tail(100)) > 1
    assert result.summary["solutions"]["shrunk"]["objective"] == pytest.approx(0, abs=1e-6)


def test_infeasible_drains_the_objectives_weight():
    result = pltool.run("infeasible")
    assert result.summary["status"] == "infeasible"
    assert result.trace.lambda_0.iloc[-1] < 1e-6
    assert result.summary["solutions"]["last"]["max_violation"] == pytest.approx(0.375, abs=1e-4)


def test_on_mixture_only_descent_sticks_and_best_response_mixes():
    stuck, mixed = pltool.run("mixture-only-stuck"), pltool.run("mixture-only").summary
    assert np.all(stuck.trace.theta_1.tail(250) == -1)
    assert stuck.summary["status"] == "completed"
    assert "No single point is feasible" in stuck.summary["message"]
    assert "No single point is feasible" in mixed["message"]
    shrunk = mixed["solutions"]["shrunk"]
    assert shrunk["objective"] == pytest.approx(-0.1)
    assert dict(
        zip(np.array(shrunk["points"])[:, 0], shrunk["weights"], strict=True)
    ) == pytest.approx({1: 0.4, -1: 0.6})


def test_a_proxy_for_theta_alone_meets_the_true_rate_at_half_the_cost():
    def rate_and_cost(name):
        shrunk = pltool.run(name).summary["solutions"]["shrunk"]
        x, y = np.transpose(shrunk["points"])
        return np.mean([x > 0, y > 0, x + y > 1], axis=0) @ shrunk["weights"], shrunk["objective"]

    (rate, cost), (timid_rate, timid_cost) = map(
        rate_and_cost, ["proxy-for-theta", "proxy-for-both"]
    )
    assert timid_rate < rate <= 0.5 + 1e-9
    assert cost < timid_cost / 2
