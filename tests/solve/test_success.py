"""Success is true of the answer, whatever the start and the units."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint, rosen, rosen_der

import pltool
from tests.games import summary

AT_LEAST_ONE = LinearConstraint([1, 0], 1, np.inf)
SUM_IS_ZERO = LinearConstraint([1, 1], 0, 0)


@pytest.mark.parametrize(("level", "gap"), [(1e6, 1), (1e6, 1e-3), (1e9, 1), (1, 1e-6)])
def test_constraints_that_miss_each_other_narrowly_are_infeasible(level, gap):
    sides = LinearConstraint([[1, 1], [1, 1]], [level + gap, -np.inf], [np.inf, level])
    result = pltool.solve(
        lambda x: 3 * x[0] + 2 * x[1], [0, 0], constraints=sides, bounds=[(0, None)] * 2
    )
    assert (result.success, result.status) == (False, 2)


def test_so_are_typed_ones():
    constraints = ["x + y >= 1000001", "x + y <= 1000000", "x >= 0", "y >= 0"]
    assert summary("3x + 2y", constraints)["status"] == "infeasible"


STEEP = {
    "exp(x) + (y - 3)^2": (lambda x: np.exp(x[0]) + (x[1] - 3) ** 2, "x >= 1", AT_LEAST_ONE, np.e),
    "exp(x) + exp(y)": (lambda x: np.exp(x).sum(), "x + y = 0", SUM_IS_ZERO, 2),
    "x^12 + (y - 3)^2": (lambda x: x[0] ** 12 + (x[1] - 3) ** 2, "x >= 1", AT_LEAST_ONE, 1),
    "cosh(x) + (y - 3)^2": (lambda x: np.cosh(x[0]) + (x[1] - 3) ** 2, None, (), 1),
}


@pytest.mark.parametrize("far", [20, 40, 60])
@pytest.mark.parametrize("formula", STEEP)
def test_a_steep_start_is_forgotten(formula, far):
    objective, typed, constraint, optimum = STEEP[formula]
    result = pltool.solve(objective, [far, 0], constraints=constraint)
    assert (result.success, result.fun) == (True, pytest.approx(optimum, rel=1e-7))
    found = summary(formula, [typed] if typed else [], start=[far, 0])
    for solution in (found["solutions"]["last"], found["reference"]):
        assert solution["objective"] == pytest.approx(optimum, rel=1e-7)


@pytest.mark.parametrize("scale", [1e9, 1e12, 1e-9])
@pytest.mark.parametrize("exact", [True, False])
def test_a_variable_in_far_off_units_is_solved_or_owned_up_to(scale, exact):
    def slope(x):
        return scale * (2 * (scale * x - 3) + 4 * (scale * x - 3) ** 3)

    result = pltool.solve(
        lambda x: (scale * x - 3) ** 2 + (scale * x - 3) ** 4, [0], jac=slope if exact else None
    )
    assert not result.success or result.fun < 1e-6


@pytest.mark.parametrize("where", ["objective", "constraint"])
def test_a_derivative_that_is_not_a_number_is_a_failure(where):
    broken = {"jac": lambda x: np.full(2, np.nan)}
    keys = broken if where == "objective" else {}
    floor = {"type": "ineq", "fun": lambda x: x[0] - 3} | ({} if keys else broken)
    result = pltool.solve(lambda x: x @ x, [3, 2], constraints=floor, **keys)
    assert not result.success


def test_a_gradient_that_is_wrongly_zero_at_the_start_is_not_believed_by_differences():
    result = pltool.solve(lambda x: np.round(((x - 5) ** 2).sum(), 2), [0.0, 0.0])
    assert not result.success or result.fun < 0.05


@pytest.mark.parametrize("wrap", [pytest.param(float, marks=pytest.mark.thorough), np.float32])
def test_single_precision_is_solved_or_owned_up_to(wrap):
    def distance(x):
        return wrap(np.sum((x.astype(np.float32) - np.float32([30, 10])) ** 2))

    result = pltool.solve(distance, [0, 0], constraints=LinearConstraint([1, 1], ub=20))
    assert not result.success or result.fun == pytest.approx(200, rel=1e-5)
    assert wrap is float or result.fun == pytest.approx(200, rel=1e-4)


@pytest.mark.parametrize("tol", [1e-3, 1e-7, 1e-10, 1e-13, 1e-20])
@pytest.mark.parametrize("jac", [rosen_der, None])
def test_success_means_that_tol_was_met(tol, jac):
    disc = NonlinearConstraint(lambda x: x @ x, -np.inf, 1, jac=lambda x: 2 * x)
    result = pltool.solve(rosen, [0.1, 0.1], jac=jac, constraints=disc, tol=tol)
    assert result.success == (result.relative_residual <= tol)
    assert result.success or tol < 1e-7
    residual = np.abs(rosen_der(result.x) + 2 * result.multipliers * result.x).max()
    assert not (result.success and jac) or residual <= 1e3 * tol


@pytest.mark.parametrize(("target", "multiplier"), [(5, 8), (-5, -8), (0, 0)])
def test_a_two_sided_multiplier_has_the_sign_of_its_side(target, multiplier):
    between = LinearConstraint([1], -1, 1)
    result = pltool.solve(lambda x: (x[0] - target) ** 2, [0.3], constraints=between)
    assert result.multipliers == pytest.approx([multiplier], abs=1e-6)


def test_scipys_callback_and_options(capsys):
    seen = []

    def callback(intermediate_result):
        seen.append(intermediate_result)

    options = {"disp": True, "ftol": 1e-7, "maxiter": 1e3}
    result = pltool.solve(rosen, [0, 0], callback=callback, options=options, method=None)
    assert (result.success, len(seen), seen[-1].fun) == (True, result.nit, result.fun)
    assert f"Iterations: {result.nit}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"method": "SLSQP"}, "method"),
        ({"hess": rosen_der}, "hess"),
        ({"options": {"eps": 1e-3}}, "eps"),
        ({"options": {"maxiter": 2.5}}, "maxiter"),
        ({"jac": "central"}, "derivative"),
        ({"callback": lambda x, state: None}, "callback"),
        ({"constraints": LinearConstraint([1, 1], 0, 1, keep_feasible=True)}, "keep_feasible"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(keys, name):
    with pytest.raises(pltool.PltoolError, match=name):
        pltool.solve(rosen, [0, 0], **keys)
