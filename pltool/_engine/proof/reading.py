"""From a typed formula to an exact term, with the guards that say where it is defined, and back."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Literal, NamedTuple

from pltool._engine.formula import Expression
from pltool._engine.formula.operations import CONSTANTS, on_constants
from pltool._engine.formula.tree import Node, branch, fold, leaf
from pltool._engine.proof.interval import HUGE, Interval
from pltool._engine.proof.terms import ONE, PI, Term, call, number, summands, variable

_LARGEST_EXPONENT = 10**6

_Reading = tuple[Term, float | None]
"""With its value in floating point, if it has no variables."""


class Guard(NamedTuple):
    term: Term
    must_be: Literal["nonnegative", "positive", "nonzero"]


def exact(value: float) -> Fraction:
    """The decimal that was typed, so that 0.1 is a tenth."""
    return Fraction(repr(float(value)))


def read(expression: Expression, names: Sequence[str]) -> tuple[Term, list[Guard]]:
    guards: list[Guard] = []

    def on_leaf(node: Node) -> _Reading:
        if not isinstance(node, str):
            return number(exact(node)), node
        if node in names:
            return variable(names.index(node)), None
        return PI if node == "pi" else call("exp", ONE), CONSTANTS[node]

    def on_branch(name: str, *arguments: _Reading) -> _Reading:
        terms, values = map(list, zip(*arguments, strict=True))
        # In a run x^log2(8) is a cube, which exists for negative x too.
        whole = name == "pow" and values[1] is not None and values[1] % 1 == 0
        if whole and terms[1].kind != "number" and values[1]:
            terms[1] = number(values[1])
        guards.extend(_guards(name, *terms))
        return _applied(name, *terms), None if None in values else on_constants(name, *values)

    term, _ = fold(expression.nodes, on_leaf, on_branch)
    return term, list(dict.fromkeys(guards))


def _is_rational(exponent: Term) -> bool:
    return exponent.kind == "number" and abs(exponent.value) <= _LARGEST_EXPONENT


def _guards(name: str, a: Term, b: Term = ONE) -> list[Guard]:
    if name == "pow" and _is_rational(b):
        if b.value.denominator == 1:
            return [Guard(a, "nonzero")] if b.value < 0 else []
        return [Guard(a, "positive" if b.value < 0 else "nonnegative")]
    match name:
        case "pow" | "sqrt":
            return [Guard(a, "nonnegative")]
        case "div":
            return [Guard(b, "nonzero")]
        case "tan":
            return [Guard(call("cos", a), "nonzero")]
        case "log" | "log2" | "log10":
            return [Guard(a, "positive")]
        case "asin" | "acos":
            return [Guard(ONE - a, "nonnegative"), Guard(a + 1, "nonnegative")]
    return []


def _applied(name: str, a: Term, b: Term = ONE) -> Term:
    match name:
        case "add":
            return a + b
        case "sub":
            return a - b
        case "mul":
            return a * b
        case "div":
            return a / b
        case "neg":
            return -a
        case "pow":
            return a**b.value if _is_rational(b) else call("exp", b * call("log", a))
        case "sqrt":
            return a ** Fraction(1, 2)
        case "log2" | "log10":
            return call("log", a) / call("log", number(int(name[3:])))
        case "max":
            return call("max", a, b)
        case "min":
            return -call("max", -a, -b)
    return call(name, a)


def as_expression(term: Term) -> Expression:
    """For evaluating in floating point. Variable i is named x(i + 1)."""
    if term.kind == "number":
        return _numeral(term.value)
    if term.kind in ("variable", "pi"):
        return leaf("pi" if term.kind == "pi" else f"x{term.value + 1}")
    if term.kind == "sum":
        pairs, constant = summands(term)
        (negative, first), *rest = [
            (share < 0, _multiple(part, abs(share)))
            for part, share in [*pairs, (ONE, constant)]
            if share
        ]
        found = -first if negative else first
        for negative, each in rest:
            found = branch("sub" if negative else "add", found, each)
        return found
    if term.kind != "product":
        return branch(term.kind, *map(as_expression, term.parts))
    above, below = (
        [_power(part, side * n) for part, n in term.pairs if side * n > 0] for side in (1, -1)
    )
    found = reduce(partial(branch, "mul"), above or [leaf(1.0)])
    return reduce(partial(branch, "div"), below, found)


def _numeral(value: Fraction) -> Expression:
    """A third is written 1/3, since a path that nears 0.333… would miss a pole there."""
    nearest = float(value if abs(value) < HUGE else Interval.of(value).middle)
    if max(abs(value.numerator), value.denominator) > 10**4 or exact(nearest) == value:
        return leaf(nearest)
    return branch("div", leaf(float(value.numerator)), leaf(float(value.denominator)))


def _multiple(term: Term, share: Fraction) -> Expression:
    if term is ONE or share == 1:
        return as_expression(term * share)
    return branch("mul", as_expression(number(share)), as_expression(term))


def _power(base: Term, exponent: Fraction) -> Expression:
    return (
        as_expression(base)
        if exponent == 1
        else branch("pow", as_expression(base), leaf(float(exponent)))
    )
