import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import (
    Bounds,
    LinearConstraint,
    NonlinearConstraint,
    isotonic_regression,
    linprog,
)

import pltool


def distance(x, target=(2, 1)):
    return np.sum((x - target) ** 2)


def slope(x, target=(2, 1)):
    return 2 * (x - target)


def room(x):
    return np.array([2 - x[0] - x[1], x[1] - x[0] ** 2])


def room_slopes(x):
    return np.array([[-1, -1], [-2 * x[0], 1]])


PARABOLA = NonlinearConstraint(lambda x: x[0] ** 2 - x[1], -np.inf, 0)


@pytest.mark.parametrize(
    "keys",
    [
        {"constraints": {"type": "ineq", "fun": room}},
        {"constraints": [{"type": "ineq", "fun": room, "jac": room_slopes}], "gradient": slope},
        {
            "constraints": [
                {"type": "ineq", "fun": lambda x, i: room(x)[i], "args": (i,)} for i in (0, 1)
            ]
        },
        {"constraints": [LinearConstraint([1, 1], ub=2), PARABOLA], "jac": "2-point"},
        {
            "constraints": (LinearConstraint(sparse.csr_matrix([[1, 1]]), -9, 2), PARABOLA),
            "jac": slope,
        },
        {
            "constraints": NonlinearConstraint(
                room, 0, np.inf, lambda x: sparse.coo_array(room_slopes(x))
            )
        },
        {
            "constraints": [{"type": "eq", "fun": lambda x: x.sum() - 2}, PARABOLA],
            "bounds": [(0, None), (None, 5)],
        },
    ],
)
def test_scipys_spellings_of_hock_schittkowski_22(keys):
    result = pltool.solve(distance, [2, 2], **keys)
    assert (result.success, result.status) == (True, 0)
    assert [*result.x, result.fun] == pytest.approx([1, 1, 1], abs=1e-6)
    assert result.multipliers == pytest.approx([2 / 3, 2 / 3], abs=1e-5)
    assert result.mixture.weights @ result.mixture.points == pytest.approx([1, 1], abs=1e-5)


def test_args_and_an_objective_that_returns_its_gradient():
    def both(x, target):
        return distance(x, target), slope(x, target)

    result = pltool.solve(
        both, [0, 0], np.array([5, -5]), jac=True, bounds=Bounds([3, -1], [3, np.inf])
    )
    assert (result.success, list(result.x), len(result.multipliers)) == (True, [3, -1], 0)


def test_functions_are_called_only_within_the_bounds():
    def entropy(x):
        assert x.min() >= 1e-9
        return x @ np.log(x)

    total = LinearConstraint(np.ones(4), 1, 1)
    result = pltool.solve(entropy, [-1, 0, 1, 2], bounds=[(1e-9, 1)] * 4, constraints=total)
    assert result.x == pytest.approx([0.25] * 4, abs=1e-6)
    assert result.multipliers == pytest.approx([np.log(4) - 1], abs=1e-5)


def test_a_thousand_variables_in_a_ball():
    target = np.random.default_rng(0).normal(size=1000)
    ball = NonlinearConstraint(lambda x: x @ x, -np.inf, 1, lambda x: 2 * x)
    result = pltool.solve(distance, np.zeros(1000), (target,), gradient=slope, constraints=ball)
    assert result.success
    assert result.x == pytest.approx(target / np.linalg.norm(target), abs=1e-7)


@pytest.mark.parametrize(("size", "top"), [(120, 30), (300, 1000), (1000, 10)])
def test_monotone_regression_with_a_sparse_matrix(size, top):
    target = top * (np.linspace(0, 1, size) + np.random.default_rng(0).normal(size=size) / 10)
    rising = LinearConstraint(sparse.diags([-1.0, 1.0], [0, 1], (size - 1, size)), 0, np.inf)
    result = pltool.solve(distance, np.zeros(size), (target,), gradient=slope, constraints=rising)
    assert result.success
    assert result.nfev < 500
    assert result.x == pytest.approx(isotonic_regression(target).x, abs=1e-5)


def test_a_large_linear_program():
    generator = np.random.default_rng(0)
    uses, gains = generator.uniform(size=(10, 120)), generator.uniform(size=120)
    limits = LinearConstraint(uses, -np.inf, 10)
    result = pltool.solve(
        lambda x: (-gains @ x, -gains),
        np.zeros(120),
        jac=True,
        constraints=limits,
        bounds=Bounds(0, 1),
    )
    assert result.success
    assert result.fun == pytest.approx(linprog(-gains, uses, np.full(10, 10), bounds=(0, 1)).fun)


@pytest.mark.parametrize(
    ("objective", "keys", "status", "words"),
    [
        (distance, {"constraints": PARABOLA, "options": {"maxiter": 1}}, 1, "not converged"),
        (
            distance,
            {"constraints": LinearConstraint([[1, 0], [1, 0]], [1, -9], [9, -1])},
            2,
            "infeasible",
        ),
        (np.sum, {}, 3, "diverged"),
        (lambda x: np.log(x).sum(), {"gradient": lambda x: 1 / x}, 4, "undefined"),
        (lambda x: np.nan, {}, 4, "undefined"),
    ],
)
def test_failures_are_results(objective, keys, status, words):
    result = pltool.solve(objective, [2, 2], **keys)
    assert (result.success, result.status) == (False, status)
    assert words in result.message


def test_the_callback_sees_each_round():
    seen = []
    result = pltool.solve(distance, [2, 2], constraints=PARABOLA, callback=seen.append)
    assert len(seen) == result.nit
    assert np.array_equal(seen[-1], result.x)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"x0": [np.nan, 0]}, "x0: "),
        ({"objective": room}, "objective: it must return one number"),
        ({"objective": lambda x: None}, "objective: it or its derivative returned None"),
        ({"objective": lambda x: np.emath.sqrt(-1 - x @ x)}, "objective: expected real numbers"),
        ({"constraints": {"type": "ineq", "fun": lambda x: -x[x < 1.5]}}, "gave 0 and then 1"),
        ({"gradient": slope, "jac": slope}, "jac: "),
        ({"jac": True}, r"must return \(value, gradient\)"),
        ({"gradient": lambda x: np.ones(3)}, r"objective: its derivative has shape \(3,\)"),
        ({"bounds": [(1, 0), (0, 1)]}, "bounds: each lower"),
        ({"bounds": [(0, 1)] * 3}, "bounds: give 2"),
        ({"constraints": {"type": "le", "fun": room}}, r"constraints\[0\]: set its type"),
        ({"constraints": {"type": "eq", "func": room}}, "Did you mean fun"),
        ({"constraints": room}, "give a dict"),
        ({"constraints": LinearConstraint([1, 1, 1], 0, 1)}, "2 columns, not 3"),
        ({"options": {"ftol": 0}}, "ftol"),
        ({"tol": 0}, "tol: "),
    ],
)
def test_bad_input_names_its_argument(keys, message):
    with pytest.raises(pltool.PltoolError, match=message):
        pltool.solve(**{"objective": distance, "x0": [2, 2]} | keys)
