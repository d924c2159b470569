"""Small problems take few evaluations, and no problem runs off from a compact feasible set."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint, minimize

import pltool
from tests.games import player

HS71 = {
    "x0": [1, 5, 5, 1],
    "bounds": [(1, 5)] * 4,
    "constraints": [
        NonlinearConstraint(np.prod, 25, np.inf),
        NonlinearConstraint(lambda x: x @ x, 40, 40),
    ],
}


def hs71(x):
    return x[0] * x[3] * x[:3].sum() + x[2]


@pytest.mark.parametrize("start", [0, 0.1, 0.5, 20])
@pytest.mark.parametrize("idle", [0, 57])
def test_the_largest_box_is_found_by_either_method(start, idle):
    result = pltool.solve(
        lambda x: x[3:] @ x[3:] - x[:3].prod(),
        np.r_[np.full(3, start), np.zeros(idle)],
        jac=lambda x: np.r_[-np.roll(x[:3], 1) * np.roll(x[:3], 2), 2 * x[3:]],
        bounds=[(0, None)] * (3 + idle),
        constraints=LinearConstraint(np.ones(3 + idle), ub=9),
    )
    assert (result.success, result.fun) == (True, pytest.approx(-27))


@pytest.mark.parametrize(
    ("goal", "constraints", "optimum"),
    [
        ({"maximize": "x y^2 z^3"}, "x+y+z=6; x>=0; y>=0; z>=0", 108),
        ({"maximize": "x^2y"}, "4x+y<=108; x>=0; y>=0", 11664),
        ({"maximize": "x^3 y^5"}, "x+y=8; x>=0; y>=0", 84375),
        ({"maximize": "exp(x)"}, "x<=5", np.exp(5)),
        ({"minimize": "x+y"}, "x y>=1; x>=0", 2),
        ({"minimize": "x^2+y^2+z^2"}, "x y z=1", 3),
    ],
)
def test_the_default_players_stay_near_the_constraints(goal, constraints, optimum):
    problem = player("typed", subject_to=constraints.split(";"), **goal)
    result = pltool.run({"lab": "game", "problem": problem})
    assert result.summary["status"] == "completed"
    assert result.summary["solutions"]["last"]["objective"] == pytest.approx(optimum)
    assert result.trace.filter(like="theta").abs().to_numpy().max() < 300


def test_a_small_problem_takes_about_as_many_evaluations_as_slsqp():
    calls = []
    ours = pltool.solve(lambda x: calls.append(x) or hs71(x), **HS71)
    theirs = minimize(hs71, method="SLSQP", tol=1e-9, **HS71)
    assert (ours.success, ours.fun) == (True, pytest.approx(17.0140173))
    assert ours.nfev == len(calls) < 4 * theirs.nfev


def test_a_constant_objective_asks_only_for_a_feasible_point():
    curves = NonlinearConstraint(lambda x: [x @ x, x.prod()], [25, 9], [25, 9])
    result = pltool.solve(lambda x: -1.0, [2, 1], constraints=curves)
    assert result.success
    assert [result.x @ result.x, result.x.prod(), *result.multipliers] == pytest.approx(
        [25, 9, 0, 0]
    )


def test_the_callback_can_stop_the_first_method():
    def stop(x):
        raise StopIteration

    result = pltool.solve(hs71, callback=stop, **HS71)
    assert (result.status, result.nit) == (1, 1)
    assert "callback" in result.message
