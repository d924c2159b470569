from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import Program, parse_expression


def program(*texts):
    return Program(map(parse_expression, texts), ("x", "y"))


@pytest.mark.parametrize(
    ("text", "x", "value", "slope"),
    [
        ("x^2", 0, 0, 0),
        ("x^0", 0, 1, 0),
        ("x^1", 0, 0, 1),
        ("x^3", -2, -8, 12),
        ("x^11", -2, -2048, 11264),
        ("x^-2", -2, 0.25, 0.25),
        ("x^1.5", 0, 0, 0),
        ("0^x", 2, 0, 0),
        ("x^(1/3)", -8, nan, nan),
        ("log(x)", -1, nan, nan),
        ("log(x)", 0, -inf, inf),
        ("1/x", 0, inf, -inf),
        ("x/x", 0, nan, nan),
        ("sqrt(-x)", 0, 0, -inf),
        ("asin(x)", 2, nan, nan),
        ("exp(x)", 1000, inf, inf),
        ("x^2", 1e200, inf, 2e200),
        ("9**9**9", 0, inf, 0),
        ("sin(x)", inf, nan, nan),
        ("sigmoid(x)", -1000, 0, 0),
        ("softplus(x)", 1000, 1000, 1),
        ("tanh(x)", 1000, 1, 0),
        ("1/(1 + exp(-x))", -1000, 0, 0),
        ("|x|", 0, 0, 0),
        ("step(x)", 0, 0, 0),
        ("max(x, x)", 1, 1, 1),
        ("sqrt(x^2 + y^2)", 0, 0, 0),
        ("sqrt(max(x, 0))", -1, 0, 0),
    ],
)
def test_awkward_points_on_both_paths(text, x, value, slope):
    formulas = program(text, "2y + 1")
    for points in ([x, 0], [[x, 0]]):
        values, jacobian = formulas.values_and_jacobian(points)
        assert_allclose(values.ravel(), [value, 1])
        assert_allclose(formulas.values(points).ravel(), [value, 1])
        assert_allclose(jacobian.ravel()[[0, 2, 3]], [slope, 0, 2])


@pytest.mark.parametrize(
    "outer",
    ["0*#", "#^0", "1^#", "min(#, 0)", "min(0, #)", "max(#, 0)", "max(0, #)", "sign(#)", "step(#)"],
)
@pytest.mark.parametrize(("inner", "x"), [("log(x)", -1), ("(x^2 - x^2)", 1e200)])
def test_nothing_hides_an_undefined_part(outer, inner, x):
    formula = program(outer.replace("#", inner))
    for points in ([x, 0], [[x, 0]]):
        assert np.isnan(formula.values(points)).all()
        assert np.isnan(formula.values_and_jacobian(points)[1]).all()


def test_log_is_undefined_on_just_part_of_a_box():
    grid = np.stack(np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 5)), axis=-1)
    values, jacobian = program("log(x)").values_and_jacobian(grid)
    assert_array_equal(np.isfinite(values[..., 0]), grid[..., 0] > 0)
    assert_array_equal(np.isfinite(jacobian[..., 0, 0]), grid[..., 0] > 0)


@pytest.mark.parametrize("batch", [(), (1,), (0,), (4, 3)])
@pytest.mark.parametrize("texts", [(), ("3",), ("x", "3", "xy")])
def test_shapes(batch, texts):
    points = np.ones((*batch, 2), dtype=int)
    values, jacobian = program(*texts).values_and_jacobian(points)
    assert values.shape == program(*texts).values(points).shape == (*batch, len(texts))
    assert jacobian.shape == (*batch, len(texts), 2)
    assert values.dtype == jacobian.dtype == np.float64


def test_points_of_the_wrong_dimension_are_refused():
    with pytest.raises(PltoolError, match="shape"):
        program("x").values([1, 2, 3])


def test_a_long_formula_on_a_batch_of_several_blocks():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    values = program("+".join(f"{k}x" for k in range(300))).values(points)
    assert_allclose(values[:, 0], sum(range(300)) * points[:, 0])


def test_threads_share_a_program():
    shared = program("sin(x) y^2", "exp(xy)")
    batches = np.random.default_rng(0).normal(size=(16, 5000, 2))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(shared.values, batches))
    x, y = np.moveaxis(batches, -1, 0)
    assert_allclose(results, np.stack([np.sin(x) * y**2, np.exp(x * y)], axis=-1))
