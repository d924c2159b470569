"""Rounding, tolerances and wrong derivatives do not pass for success."""

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint

import pltool


def distance(x):
    return (x[0] - 3) ** 2 + (x[1] - 1) ** 2


def slope(x):
    return 2 * (x - [3, 1])


@pytest.mark.parametrize("constant", [1e4, 1e6, 1e8, 1e10, 1e12, -1e12, 1e16, 1e20])
def test_a_large_constant_does_not_hide_the_slope(constant):
    result = pltool.solve(lambda x: constant + distance(x), [0, 0])
    error = np.abs(result.x - [3, 1]).max()
    assert error < 1e-4 or not result.success
    assert result.success or abs(constant) > 1e6
    assert error < 0.03 or constant > 1e12


def test_nor_does_one_in_a_constraint():
    line = NonlinearConstraint(lambda x: 1e9 + x[0] + x[1], -np.inf, 1e9 + 2)
    result = pltool.solve(distance, [0, 0], jac=slope, constraints=line)
    assert result.x == pytest.approx([2, 0], abs=1e-4)


@pytest.mark.parametrize("dimension", [2, 60])
@pytest.mark.parametrize("gap", [1e-7, 1e-9, 1e-11])
@pytest.mark.parametrize("as_bound", [False, True])
def test_a_conflict_smaller_than_the_tolerance_is_no_success(dimension, gap, as_bound):
    first = np.eye(1, dimension)
    floor, cap = LinearConstraint(first, lb=2 * gap), LinearConstraint(first, ub=gap)
    keys = (
        {"constraints": floor, "bounds": [(None, gap)]}
        if as_bound
        else {"constraints": [floor, cap]}
    )
    result = pltool.solve(lambda x: x @ x, np.ones(dimension), jac=lambda x: 2 * x, **keys)
    assert not result.success


def test_constraints_that_only_repeat_each_other_are_no_conflict():
    rows = LinearConstraint([[0.1, 0.1], [0.3, 0.3], [0.7, 0.7]], [0.2, 0.6, 1.4], [0.2, 0.6, 1.4])
    result = pltool.solve(distance, [5, 7], constraints=rows)
    assert (result.success, result.x) == (True, pytest.approx([2, 0], abs=1e-6))


@pytest.mark.parametrize(
    "wrong",
    [
        lambda x: slope(x) * [1, 0],
        lambda x: 2 * (x - [3, -1]),
        lambda x: 2 * (x - [3, 1.1]),
        lambda x: np.zeros(2),
    ],
)
@pytest.mark.parametrize("bounds", [None, [(0, 2), (-5, 5)]])
def test_a_mistaken_gradient_gives_no_false_success(wrong, bounds):
    result = pltool.solve(distance, [0, 0], jac=wrong, bounds=bounds)
    assert not result.success or result.x == pytest.approx([2 if bounds else 3, 1], abs=1e-2)


@pytest.mark.parametrize("wrong", [[1, 0], [1, 2], [2, 1]])
def test_nor_does_a_mistaken_jacobian(wrong):
    line = NonlinearConstraint(np.sum, -np.inf, 2, jac=lambda x: wrong)
    result = pltool.solve(distance, [0, 0], jac=slope, constraints=line)
    assert not result.success or result.x == pytest.approx([2, 0], abs=1e-2)


def test_a_gradient_may_reuse_its_array():
    out = np.zeros(2)
    result = pltool.solve(distance, [0, 0], jac=lambda x: np.add(slope(x), 0, out=out))
    assert (result.success, result.x) == (True, pytest.approx([3, 1]))


def test_a_crawl_along_a_jump_does_not_use_up_every_round():
    result = pltool.solve(
        lambda x: x[0] - 500 * x[1] + 30 * x[0] * (x[0] > 200),
        [10, 0.1],
        jac=lambda x: [1 + 30 * (x[0] > 200), -500],
        constraints=NonlinearConstraint(
            lambda x: x[0] - 400 * np.sin(x[1]), 0, 0, jac=lambda x: [1, -400 * np.cos(x[1])]
        ),
        bounds=[(0, 1000)] * 2,
        options={"maxiter": 500},
    )
    assert result.maxcv < 1e-6
    assert result.nit < 500
