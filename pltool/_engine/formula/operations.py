"""Every operation: its value on floats, its value on arrays, and its partial derivatives."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array


class Operation(NamedTuple):
    on_floats: Callable[..., float]
    """May raise, or give NaN, at an awkward point. There `on_arrays` decides."""
    on_arrays: Callable[..., Any]
    partials: tuple[str, ...]
    """One postfix formula for each argument, in the arguments a and b and the result r."""


# Python's pow, min and max can turn NaN into a number, which would hide an undefined place.
def _pow(a: float, b: float) -> float:
    return math.nan if a != a or b != b else math.pow(a, b)


def _pow_arrays(a: Array, b: Array) -> Array:
    return np.where(np.isnan(a) | np.isnan(b), np.nan, np.power(a, b))


def _min(a: float, b: float) -> float:
    return a if a < b or a != a else b


def _max(a: float, b: float) -> float:
    return a if a > b or a != a else b


def _sign(a: float) -> float:
    return 1.0 if a > 0 else -1.0 if a < 0 else 0.0 if a == 0 else math.nan


def _step(a: float) -> float:
    return 1.0 if a > 0 else 0.0 if a <= 0 else math.nan


def _step_arrays(a: Array) -> Array:
    return np.heaviside(a, 0.0)


def _sigmoid(a: float) -> float:
    return 1 / (1 + math.exp(-a))


def _sigmoid_arrays(a: Array) -> Array:
    return 1 / (1 + np.exp(-a))


def _softplus(a: float) -> float:
    return max(a, 0.0) + math.log1p(math.exp(-abs(a)))


def _softplus_arrays(a: Array) -> Array:
    return np.logaddexp(a, 0.0)


def _chain_arrays(a: Array, b: Array) -> Array:
    """The chain rule's product, in which 0 beats ∞: sqrt(max(x, 0)) is flat where x < 0."""
    product = a * b
    if np.isnan(product).any():
        return np.where((a == 0) | (b == 0), 0.0, product)
    return product


FUNCTIONS = {
    "sin": Operation(math.sin, np.sin, ("a cos",)),
    "cos": Operation(math.cos, np.cos, ("a sin neg",)),
    "tan": Operation(math.tan, np.tan, ("1 r r mul add",)),
    "asin": Operation(math.asin, np.arcsin, ("1 1 a a mul sub sqrt div",)),
    "acos": Operation(math.acos, np.arccos, ("-1 1 a a mul sub sqrt div",)),
    "atan": Operation(math.atan, np.arctan, ("1 1 a a mul add div",)),
    "sinh": Operation(math.sinh, np.sinh, ("a cosh",)),
    "cosh": Operation(math.cosh, np.cosh, ("a sinh",)),
    "tanh": Operation(math.tanh, np.tanh, ("1 a cosh 2 pow div",)),
    "exp": Operation(math.exp, np.exp, ("r",)),
    "log": Operation(math.log, np.log, ("1 a div",)),
    "log2": Operation(math.log2, np.log2, ("1 2 log div a div",)),
    "log10": Operation(math.log10, np.log10, ("1 10 log div a div",)),
    # The root of -0.0 is -0.0, which would flip the sign of the infinite slope.
    "sqrt": Operation(math.sqrt, np.sqrt, ("0.5 r abs div",)),
    "abs": Operation(abs, np.abs, ("a sign",)),
    "min": Operation(_min, np.minimum, ("b a sub step", "1 b a sub step sub")),
    "max": Operation(_max, np.maximum, ("a b sub step", "1 a b sub step sub")),
    "sign": Operation(_sign, np.sign, ("0",)),
    "step": Operation(_step, _step_arrays, ("0",)),
    "sigmoid": Operation(_sigmoid, _sigmoid_arrays, ("r a neg sigmoid mul",)),
    "softplus": Operation(_softplus, _softplus_arrays, ("a sigmoid",)),
}
OPERATIONS = FUNCTIONS | {
    "add": Operation(operator.add, np.add, ("1", "1")),
    "sub": Operation(operator.sub, np.subtract, ("1", "-1")),
    "mul": Operation(operator.mul, np.multiply, ("b", "a")),
    "div": Operation(operator.truediv, np.divide, ("1 b div", "r b div neg")),
    "pow": Operation(_pow, _pow_arrays, ("b a b 1 sub pow chain", "r a log chain")),
    "neg": Operation(operator.neg, np.negative, ("-1",)),
    "chain": Operation(operator.mul, _chain_arrays, ("b", "a")),
}
NONSMOOTH = frozenset({"abs", "min", "max", "sign", "step"})
CONSTANTS = {"pi": math.pi, "e": math.e}


def arity(name: str) -> int:
    return len(OPERATIONS[name].partials)


def on_constants(name: str, *arguments: float) -> float:
    with np.errstate(all="ignore"):
        return float(OPERATIONS[name].on_arrays(*map(np.float64, arguments)))
