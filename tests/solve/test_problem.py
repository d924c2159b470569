import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import LinearConstraint, NonlinearConstraint

import pltool
from pltool._experiment import load
from tests.games import player, typed
from tests.support import block, verdicts

THESIS = {"lambda_player": player("swap_regret"), "theta_player": player("warm_start")}


def game(problem, **keys):
    return pltool.run({"lab": "game", "problem": problem, **keys})


def ball(dimension, seen, **keys):
    """The nearest point of the unit ball to one at distance 2: the value is ½, and λ is 1."""
    target = np.random.default_rng(0).normal(size=dimension)
    target *= 2 / np.linalg.norm(target)

    def objective(x):
        seen.append(x)
        return np.sum((x - target) ** 2) / 2

    inside = {"type": "ineq", "fun": lambda x: (1 - x @ x) / 2, "jac": lambda x: -x}
    return pltool.Problem(
        objective, np.zeros(dimension), gradient=lambda x: x - target, constraints=inside, **keys
    )


@pytest.mark.parametrize("dimension", [1, 2, 50, 400])
def test_any_dimension_gets_its_answer_verdicts_and_picture_from_few_evaluations(dimension):
    seen = []
    result = game(ball(dimension, seen, bounds=[(-1.5, 1.5)] * dimension), rounds=100, **THESIS)
    summary = result.summary
    assert summary["reference"]["objective"] == pytest.approx(0.5, abs=1e-7)
    assert summary["multipliers"] == pytest.approx([1], abs=0.02)
    assert summary["constants"]["beta"] == {"value": pytest.approx(1), "origin": "estimated"}
    assert {verdicts(result)[name] for name in ("optimality", "accuracy", "calls")} == {"holds"}
    assert block(result.trace, "theta").shape == (100, dimension)
    assert "estimates unless you gave them" in result.to_html()
    assert {point.shape for point in seen} == {(dimension,)}
    assert np.abs(seen).max() <= 1.5
    assert len(seen) < 10_000


def test_the_reference_in_many_variables_does_not_depend_on_the_run():
    summary = game(ball(400, []), rounds=1, lambda_player=player("ascent")).summary
    assert summary["reference"]["objective"] == pytest.approx(0.5, abs=1e-7)
    assert summary["slsqp"] is None


def test_functions_play_the_same_game_as_their_formulas():
    problem = pltool.Problem(
        lambda x: (x[0] - 2) ** 2 + (x[1] - 1) ** 2,
        [0, 0],
        constraints=[
            LinearConstraint(sparse.csr_array([[1, 1], [1, -1]]), [-1, 0.5], [2, 0.5]),
            NonlinearConstraint(lambda x: x[0] ** 2, 0.1, np.inf),
        ],
    )
    keys = {"dual": player("ascent", step=0.1), "theta": player("gradient_step", step=0.1)}
    written = ["-1 <= x + y <= 2", "x - y = 0.5", "x^2 >= 0.1"]
    experiment = typed("(x - 2)^2 + (y - 1)^2", written, start=[0, 0], **keys)
    formulas, functions = pltool.run(experiment), pltool.run(experiment | {"problem": problem})
    assert functions.trace.to_numpy() == pytest.approx(formulas.trace.to_numpy(), abs=1e-7)
    assert functions.summary["multipliers"] == pytest.approx(formulas.summary["multipliers"])
    assert functions.summary["slsqp"]["objective"] == pytest.approx(0.625)


@pytest.mark.parametrize("dimension", [5, 200])
def test_the_estimated_curvature_is_near_the_hessians_eigenvalues(dimension):
    bends = np.linspace(1, 10, dimension)
    spike = {"type": "ineq", "fun": lambda x: 1 - 50 * x[3] ** 2}
    spike["jac"] = lambda x: -100 * x * (np.arange(dimension) == 3)
    problem = pltool.Problem(
        lambda x: (bends @ x**2 / 2, bends * x), np.ones(dimension), jac=True, constraints=spike
    )
    curvature = load({"lab": "game", "problem": problem}).posed.curvature
    assert curvature.smoothness == pytest.approx([10, 100], rel=0.02)
    assert curvature.convexity == pytest.approx([1, 0], abs=0.1)


def test_given_constants_are_called_given():
    problem = ball(3, [], bounds=[(-2, 2)] * 3)
    found = game(problem, rounds=5, given={"beta": 2}, **THESIS).summary["constants"]
    assert (found["beta"]["origin"], found["mu"]["origin"]) == ("given", "estimated")


def test_a_conflict_with_bounds_on_one_side_is_infeasible():
    negative = LinearConstraint(np.ones(30), ub=-1)
    problem = pltool.Problem(
        lambda x: (x @ x, 2 * x),
        np.ones(30),
        jac=True,
        constraints=negative,
        bounds=[(0, None)] * 30,
    )
    summary = game(problem).summary
    assert (summary["status"], summary["least_violation"]) == ("infeasible", pytest.approx(1))
    assert "no point was found" in summary["message"]


def test_pythons_arithmetic_errors_mean_undefined():
    summary = game(pltool.Problem(lambda x: x[0] * math.log(x[0]), [2])).summary
    assert summary["solutions"]["last"]["objective"] == pytest.approx(-1 / math.e)


def test_any_other_error_comes_with_the_users_traceback():
    def objective(x):
        return x[0] ** 2 if x[0] > 0.5 else {}["missing"]

    with pytest.raises(
        pltool.PltoolError, match="problem: your function raised KeyError"
    ) as caught:
        game(pltool.Problem(objective, [1]))
    assert str(caught.value).count("File ") == 1
    assert '{}["missing"]' in str(caught.value)


@pytest.mark.parametrize(("factor", "warned"), [(2, False), (1, True), (-2, True)])
def test_a_wrong_gradient_gets_a_warning(factor, warned):
    problem = pltool.Problem(lambda x: x @ x, np.zeros(9), gradient=lambda x: factor * x)
    assert bool(game(problem, rounds=3).summary["warnings"]) == warned


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"start": [0, 0]}, "start: give 3 coordinates like x0"),
        ({"domain": {"kind": "simplex"}}, "domain: the problem has bounds already"),
        ({"axes": [1, 4]}, "axes: give two different coordinates from 1 to 3"),
        ({"problem": lambda x: x @ x}, "problem: give a table with a kind, or pltool.Problem"),
    ],
)
def test_keys_that_do_not_fit_are_refused(keys, words):
    with pytest.raises(pltool.PltoolError, match=words):
        load({"lab": "game", "problem": ball(3, [], bounds=[(0, 1)] * 3), **keys})


def test_a_domain_can_stand_in_for_bounds():
    problem = pltool.Problem(lambda x: x @ x, [1, 0, 0, 0])
    summary = game(problem, domain={"kind": "simplex"}, rounds=20).summary
    assert summary["solutions"]["last"]["objective"] == pytest.approx(1 / 4)


def test_it_needs_no_scipy():
    script = (
        "import sys; sys.modules['scipy'] = None; import pltool\n"
        "problem = pltool.Problem(lambda x: x @ x, [3, 3], bounds=[(1, None), (None, 5)])\n"
        "print(pltool.run({'lab': 'game', 'problem': problem}).summary['message'])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, encoding="utf-8")
    assert printed.startswith("θ has converged to 1, at (1, 0), and no better point is known.")


@pytest.mark.parametrize("bounds", [None, [(-10, 10)] * 2])
def test_a_feasible_point_that_the_search_misses_is_not_denied(bounds):
    def needle(x):
        return 2 * np.exp(-1e4 * np.sum((x - [7.3, -2.1]) ** 2)) - 1 - x @ x / 1000

    assert needle(np.array([7.3, -2.1])) > 0
    constraint = {"type": "ineq", "fun": needle}
    problem = pltool.Problem(lambda x: x @ x, [0, 0], constraints=constraint, bounds=bounds)
    summary = game(problem, rounds=30).summary
    assert summary["message"].startswith("The constraints may ")
    assert not any("is infeasible" in check["reason"] for check in summary["checks"])
