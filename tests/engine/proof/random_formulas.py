"""Seeded formulas and boxes, and their values to 60 digits by mpmath."""

import mpmath
import numpy as np

from pltool._engine.formula.tree import fold

NAMES = ("x", "y")
SMOOTH = ["sin", "cos", "atan", "tanh", "exp", "sigmoid", "softplus", "sinh", "cosh"]
OTHERS = ["tan", "asin", "acos", "log", "log2", "sqrt", "abs", "sign", "step"]

EXACT = {
    **{name: getattr(mpmath, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(mpmath, name) for name in ("sinh", "cosh", "tanh", "exp", "log", "sqrt")},
    "log2": lambda a: mpmath.log(a, 2),
    "abs": abs,
    "sign": mpmath.sign,
    "step": lambda a: mpmath.mpf(a > 0),
    "sigmoid": lambda a: 1 / (1 + mpmath.exp(-a)),
    "softplus": lambda a: mpmath.log1p(mpmath.exp(a)),
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "neg": lambda a: -a,
    "min": min,
    "max": max,
}


def formula(random, depth=3, functions=(*SMOOTH, *OTHERS), scale=1.0):
    """In x and y, which it expects to be of about the size `scale`."""

    def part():
        return formula(random, depth - 1, functions, scale)

    tame, choice = "abs" not in functions, random.random()
    if depth == 0:
        number = f"{random.uniform(0.1, 3):.2f}"
        return (
            number
            if choice < 0.2
            else f"({random.choice(NAMES)}/{scale:g} - {number}*{choice > 0.6:d})"
        )
    if choice < 0.3:
        return f"{random.choice(functions)}({part()})"
    if choice < 0.45:
        return f"({part()})^({random.choice([2, 3, 4] if tame else [2, 3, -1, -2, 0.5, 0.3, 1.5])})"
    if choice < 0.5 and not tame:
        return f"{random.choice(['min', 'max'])}({part()}, {part()})"
    return f"({part()} {random.choice(list('++-*' if tame else '++-*/'))} {part()})"


def exact_value(expression, point):
    """None where it is undefined, or too large to be worth computing."""

    def on_leaf(node):
        return mpmath.mpf(point[NAMES.index(node)]) if node in NAMES else mpmath.mpf(repr(node))

    def on_branch(name, *arguments):
        if any(
            each is None or abs(each) > 1e4 ** (1 if name in SMOOTH else 50) for each in arguments
        ):
            return None
        try:
            value = EXACT[name](*arguments)
        except ZeroDivisionError:
            return None
        return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None

    return fold(expression.nodes, on_leaf, on_branch)


def boxes(random, scale, count):
    """Lower and upper corners, from wide boxes down to single points."""
    middles = scale * random.uniform(-3, 3, (count, 2))
    radii = (
        scale * random.choice([0, 1e-12, 1e-6, 1e-2, 1, 3], (count, 1)) * random.random((count, 2))
    )
    return middles - radii, middles + radii


def scales(random):
    return 10.0 ** random.integers(-6, 7)


def generator(seed):
    return np.random.default_rng(seed)
