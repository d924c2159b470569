"""What a run says of how it ended."""

import numpy as np
import pytest

import pltool
from pltool._engine.solution.shrinking import shrink
from tests.games import HS22, player, summary, typed


def test_a_projection_onto_a_half_plane():
    found = summary("(x - 1)^2 + (y - 1)^2", ["x + y <= 1"])
    assert found["solutions"]["last"]["points"][0] == pytest.approx([0.5, 0.5])
    assert (found["multipliers"], found["active"]) == (pytest.approx([1]), [True])


@pytest.mark.parametrize(
    ("domain", "constraint", "point"),
    [
        (player("ball", center=[0, 0, 0], radius=1), "z <= 0.6", [0.8 / 5**0.5, 1.6 / 5**0.5, 0.6]),
        (player("simplex"), "z <= 0.6", [0, 0.4, 0.6]),
    ],
)
def test_domains_with_slanted_boundaries(domain, constraint, point):
    found = summary("(x - 1)^2 + (y - 2)^2 + (z - 3)^2", [constraint], domain=domain)
    assert found["solutions"]["last"]["points"][0] == pytest.approx(point, abs=1e-6)


@pytest.mark.parametrize(
    ("constraints", "least"),
    [
        (["x <= -1", "x >= 1"], 1),
        (["x^2 + 1 <= 0"], 1),
        (["x = 1", "x = 1.001"], 5e-4),
        (["1e6x <= -1e6", "1e-6x >= 1e-6"], 2e-6),
        (["((x - 1)^2 + y^2)/2 <= 1/8", "((x + 1)^2 + y^2)/2 <= 1/8"], 0.375),
    ],
)
def test_infeasible_comes_with_the_least_violation(constraints, least):
    found = summary("x^2 + (y - 1)^2", constraints)
    assert found["status"] == "infeasible"
    assert found["least_violation"] == pytest.approx(least, rel=1e-3)
    assert found["solutions"]["shrunk"]["max_violation"] == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize(
    "constraint", ["(x - 1e4)^2 + y^2 <= 1", "x >= 1e8", "exp(-(x - 40)^2 - y^2) >= 0.5"]
)
def test_a_distant_feasible_set_is_not_called_infeasible(constraint):
    found = summary("x^2 + y^2", [constraint], rounds=2)
    assert found["status"] == "completed"
    assert "not converged" in found["message"]


@pytest.mark.parametrize("constraint", ["x >= 0", "x = y"])
def test_a_problem_with_no_minimum_says_so_and_is_given_no_optimum(constraint):
    found = summary("-x - y", [constraint], rounds=300)
    assert (found["status"], found["reference"]) == ("unbounded", None)
    assert "no minimum" in found["message"]


@pytest.mark.parametrize(
    ("objective", "constraints"),
    [
        ("x", ["y >= 0"]),
        ("x y", []),
        ("-log(x)", ["x >= 1"]),
        ("x", ["x y >= 1"]),
        ("x^3 - 3x", []),
        ("-x - y", ["x = y"]),
        ("-x^2 - y^2", ["x + y = 1"]),
    ],
)
def test_a_run_too_short_to_run_away_is_given_no_optimum_either(objective, constraints):
    found = summary(objective, constraints, rounds=5)
    assert (found["status"], found["reference"]) == ("unbounded", None)
    assert "no minimum" in found["message"]


@pytest.mark.parametrize(
    ("objective", "constraint", "optimum"),
    [("-x", "x <= 1e9", -1e9), ("-x", "exp(x) <= 1", 0), ("(x - 1e5)^2", "x >= 0", 0)],
)
def test_a_long_way_down_is_not_taken_for_an_endless_one(objective, constraint, optimum):
    found = summary(objective, [constraint], rounds=5)
    assert found["reference"]["objective"] == pytest.approx(optimum, abs=1e-7)


@pytest.mark.parametrize("relation", [">=", "="])
def test_theta_comes_back_from_the_wrong_branch_of_a_hyperbola(relation):
    found = summary("x + y", [f"x y {relation} 1", "x >= 0"], rounds=300)
    assert found["solutions"]["last"]["points"][0] == pytest.approx([1, 1])
    assert "is 2, at (1, 1), and θ has converged" in found["message"]


def test_proxies_that_nothing_meets_are_not_taken_for_the_constraints():
    experiment = typed("(x - 1)^2 + y^2", ["step(x) <= 0.5"], box=2, rounds=50)
    experiment["problem"]["proxies"] = ["softplus(x) + 1 <= 0.5"]
    message = pltool.run(experiment).summary["message"]
    assert "meets the proxies" in message
    assert "No single point" not in message


@pytest.mark.parametrize("keys", [{}, {"rounds": 10}, {"box": 3}])
def test_a_step_past_two_over_beta_diverges(keys):
    result = pltool.run(
        typed("x^2 + y^2", theta=player("gradient_step", step=1.5), start=[1, 0], **keys)
    )
    assert result.summary["status"] == "diverged"
    assert "step 1.5 exceeds 2/β = 1" in result.summary["message"]
    assert result.trace.theta_1[0] == -2
    assert np.isfinite(result.trace.to_numpy()).all()


def test_a_step_just_short_of_it_does_not():
    found = summary("x^2 + y^2", theta=player("gradient_step", step=0.99), rounds=10)
    assert found["status"] == "completed"


def test_an_objective_with_no_minimum_says_so():
    found = summary("x + y", ["x <= 1"])
    assert found["status"] == "unbounded"
    assert "no minimum" in found["message"]


@pytest.mark.parametrize(
    ("objective", "constraints", "point"),
    [("x - log(x)", [], 1), ("x", ["log(x) >= -3"], np.exp(-3)), ("log(x)", ["x >= 0.5"], 0.5)],
)
def test_an_undefined_part_is_stepped_round(objective, constraints, point):
    found = summary(objective, constraints, 3, start=[2.5])
    assert found["status"] == "completed"
    assert found["solutions"]["last"]["points"][0] == pytest.approx([point])


@pytest.mark.parametrize(
    "keys",
    [{}, {"theta": "backtracking"}, {"theta": player("gradient_step", step=0.1)}, {"start": [-1]}],
)
def test_a_run_that_must_enter_it_says_where(keys):
    found = summary("log(x)", box=2, **{"start": [1]} | keys)
    assert found["status"] == "undefined"
    assert "(−" in found["message"]


@pytest.mark.parametrize("restart", [True, False])
def test_a_local_solution_is_left_or_named(restart):
    found = summary(
        "(x^2 - 1)^2 + x/2", box=2, start=[1.5], theta=player("quasi_newton", restart=restart)
    )
    assert (found["solutions"]["last"]["points"][0][0] < 0) == restart
    assert ("local solution" in found["message"]) != restart


def test_a_mixture_that_beats_every_point_is_announced():
    found = summary("-x^2", ["-0.5 <= x <= 0.5"], 1, start=[0.2], theta="best_response")
    assert found["solutions"]["shrunk"]["objective"] == pytest.approx(-1)
    assert "beats every single point" in found["message"]


def test_rounds_cost_nothing_once_converged():
    assert pltool.run(typed(*HS22)).trace.calls[60:].sum() == 0


@pytest.mark.parametrize("scale", [1, 1e6, 1e-6])
@pytest.mark.parametrize("copies", [1, 1000])
def test_shrinking_keeps_a_vertex(copies, scale):
    values = np.tile([[0, scale], [1, -scale]], (copies, 1)).astype(float)
    blend = shrink(values)
    assert (blend.feasible, len(blend.indices)) == (True, 2)
    assert blend.weights @ values[blend.indices, 0] == pytest.approx(0.5)


def test_shrinking_falls_back_on_the_least_violation():
    blend = shrink(np.array([[0, 0.3, -0.1], [1, -0.1, 0.3]]))
    assert not blend.feasible
    assert blend.weights == pytest.approx([0.5, 0.5])


def test_one_wild_round_does_not_blur_the_rest():
    blend = shrink(np.array([[1e20, 1e20], [0, 1e-4], [1e-4, -1e-4], [1, -1e-3]]))
    assert dict(zip(blend.indices, blend.weights, strict=True)) == pytest.approx(
        {1: 0.5, 2: 0.5}, abs=1e-4
    )


def test_a_peak_at_which_theta_rests_is_not_called_a_local_solution():
    found = summary("-x^2 - y^2", ["x^2 + y^2 <= 1"], start=[0, 0], theta="backtracking")
    assert "(0, 0), which is at best a local solution" in found["message"]
