"""Random formulas, each built twice: as text for us and as a SymPy tree for the oracle."""

import operator
import random

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from pltool._engine.formula import Program, parse_expression, postfix
from pltool._engine.formula.operations import FUNCTIONS

NAMES = ("x", "y", "z")
SYMBOLS = sp.symbols(NAMES, real=True)
UNARY = {
    **{name: getattr(sp, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(sp, name) for name in ("sinh", "cosh", "tanh", "exp", "log", "sqrt")},
    "log2": lambda a: sp.log(a, 2),
    "log10": lambda a: sp.log(a, 10),
    "abs": lambda a: sp.Piecewise((a, a > 0), (-a, True)),
    "sign": lambda a: sp.Piecewise((1, a > 0), (-1, a < 0), (0, True)),
    "step": lambda a: sp.Piecewise((1, a > 0), (0, True)),
    "sigmoid": lambda a: 1 / (1 + sp.exp(-a)),
    "softplus": lambda a: sp.log(1 + sp.exp(a)),
    "neg": operator.neg,
}
BINARY = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "min": lambda a, b: sp.Piecewise((a, a < b), (b, True)),
    "max": lambda a, b: sp.Piecewise((a, a > b), (b, True)),
}
SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "^"}
# Deeper down, SymPy takes long over the conditions of piecewise functions.
INNER = ["add", "sub", "mul", "div", "pow", "neg", "sin", "atan", "sigmoid", "log", "sqrt"]


def formula(rng, depth, name=None):
    """Text and its SymPy twin, with each argument kept inside its function's domain."""
    if depth == 0:
        index, scale = rng.randrange(3), rng.randint(1, 9)
        return f"(0.{scale}{NAMES[index]})", sp.Rational(scale, 10) * SYMBOLS[index]
    name = name or rng.choice(INNER)
    (text, tree), (other_text, other_tree) = formula(rng, depth - 1), formula(rng, depth - 1)
    if name == "pow" and rng.random() < 0.5:
        exponent = rng.choice([2, 3, 4, 7, 9])
        return f"({text}^{exponent})", tree**exponent
    if name in ("log", "log2", "log10", "sqrt", "pow"):
        text, tree = f"(pi + cos({text}))", sp.pi + sp.cos(tree)
    if name in ("asin", "acos"):
        text, tree = f"(cos({text})/e)", sp.cos(tree) / sp.E
    if name == "div":
        other_text, other_tree = f"(1 + {other_text}^2)", 1 + other_tree**2
    if name in SIGNS:
        return f"({text} {SIGNS[name]} {other_text})", BINARY[name](tree, other_tree)
    if name in BINARY:
        return f"{name}({text}, {other_text})", BINARY[name](tree, other_tree)
    return f"(-{text})" if name == "neg" else f"{name}({text})", UNARY[name](tree)


def interpret(program, point):
    stack = []
    for item in program:
        if isinstance(item, float):
            stack.append(sp.Float(item))
        elif item in BINARY:
            stack[-2:] = [BINARY[item](*stack[-2:])]
        elif item in UNARY:
            stack.append(UNARY[item](stack.pop()))
        else:
            stack.append(sp.Float(point[int(item.removeprefix("x"))]))
    (result,) = stack
    return float(result)


@pytest.mark.parametrize("name", [*FUNCTIONS, *SIGNS, "neg"])
def test_values_gradients_and_postfix(name):
    rng = random.Random(name)
    texts, trees = zip(*(formula(rng, depth, name) for depth in (1, 2, 2, 3)), strict=True)
    expressions = [parse_expression(text) for text in texts]
    program = Program(expressions, NAMES)
    points = np.array([[rng.uniform(-2, 2) for _ in NAMES] for _ in range(8)])
    rows = [[tree, *(tree.diff(symbol) for symbol in SYMBOLS)] for tree in trees]
    oracle = sp.lambdify(SYMBOLS, rows, "mpmath", docstring_limit=0)
    expected = np.array([oracle(*point) for point in points.tolist()], dtype=float)
    assert np.isfinite(expected).all()
    close = {"rtol": 1e-9, "atol": 1e-12}

    for at, truth in [(points, expected), *zip(points, expected, strict=True)]:
        values, jacobian = program.values_and_jacobian(at)
        assert_allclose(values, truth[..., 0], **close)
        assert_allclose(program.values(at), truth[..., 0], **close)
        assert_allclose(jacobian, truth[..., 1:], **close)

    stacked = [interpret(postfix(expression, NAMES), points[0]) for expression in expressions]
    assert_allclose(stacked, expected[0, :, 0], **close)
