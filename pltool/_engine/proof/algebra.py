"""Differentiating, substituting into and multiplying out exact terms."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache

from pltool._engine.proof.terms import (
    ONE,
    ZERO,
    Rational,
    Term,
    call,
    number,
    product,
    rebuilt,
    summands,
    total,
)

_MOST_SUMMANDS = 600
_HALF = Fraction(1, 2)

SLOPES: dict[str, Callable[[Term], Term]] = {
    "sin": lambda a: call("cos", a),
    "cos": lambda a: -call("sin", a),
    "tan": lambda a: call("tan", a) ** 2 + 1,
    "asin": lambda a: (ONE - a**2) ** -_HALF,
    "acos": lambda a: -((ONE - a**2) ** -_HALF),
    "atan": lambda a: (a**2 + 1) ** -1,
    "sinh": lambda a: call("cosh", a),
    "cosh": lambda a: call("sinh", a),
    "tanh": lambda a: call("cosh", a) ** -2,
    "exp": lambda a: call("exp", a),
    "log": lambda a: a**-1,
    "abs": lambda a: call("sign", a),
    "sign": lambda a: call("impulse", a) * 2,
    "step": lambda a: call("impulse", a),
    "sigmoid": lambda a: call("cosh", a * _HALF) ** -2 / 4,
    "softplus": lambda a: call("sigmoid", a),
    "impulse": lambda a: call("doublet", a),
    "doublet": lambda a: call("doublet", a),
}


def derivative(term: Term, index: int) -> Term:
    if index not in term.variables:
        return ZERO
    if index not in term.derivatives:
        term.derivatives[index] = _derivative(term, index)
    return term.derivatives[index]


def _derivative(term: Term, index: int) -> Term:
    slopes = [derivative(part, index) for part in term.parts]
    if term.kind == "variable":
        return ONE
    if term.kind == "sum":
        return total(zip(slopes, term.numbers, strict=True))
    if term.kind == "max":
        return slopes[1] + call("step", term.parts[0] - term.parts[1]) * (slopes[0] - slopes[1])
    if term.kind != "product":
        return SLOPES[term.kind](term.parts[0]) * slopes[0]
    if list(term.numbers) == [2] and (base := term.parts[0]).kind in ("sin", "cos"):
        # As one wave, 2 sin a cos a has an exact interval form.
        wave = call("sin", base.parts[0] * 2) * derivative(base.parts[0], index)
        return wave if base.kind == "sin" else -wave
    return total(
        (product([*_lowered(term, part), (slope, 1)]), exponent)
        for (part, exponent), slope in zip(term.pairs, slopes, strict=True)
        if slope is not ZERO
    )


def _lowered(term: Term, base: Term) -> list[tuple[Term, Fraction]]:
    """A product's factors, with one exponent lowered by 1."""
    lowered = [(part, exponent - (part is base)) for part, exponent in term.pairs]
    return [(part, exponent) for part, exponent in lowered if exponent]


def gradient(term: Term, dimension: int) -> list[Term]:
    return [derivative(term, index) for index in range(dimension)]


def hessian(term: Term, dimension: int) -> list[list[Term]]:
    indices = range(dimension)
    return [[derivative(derivative(term, min(i, j)), max(i, j)) for j in indices] for i in indices]


def subterms(*terms: Term) -> list[Term]:
    """The terms and all their parts, each once."""
    found, pending = dict[Term, None](), list(terms)
    while pending:
        if (term := pending.pop()) not in found:
            found[term] = None
            pending += term.parts
    return list(found)


def substituted(term: Term, values: Mapping[int, Term]) -> Term:
    @cache
    def walk(each: Term) -> Term:
        if each.variables.isdisjoint(values):
            return each
        if each.kind == "variable":
            return values[int(each.value)]
        return rebuilt(each, [walk(part) for part in each.parts])

    return walk(term)


def at(term: Term, point: Sequence[Rational]) -> Term:
    """A number, wherever the arithmetic is rational."""
    return substituted(term, {index: number(point[index]) for index in term.variables})


def expanded(term: Term) -> Term:
    """With brackets multiplied out, as far as that stays small."""

    @cache
    def walk(each: Term) -> Term:
        parts = [walk(part) for part in each.parts]
        if each.kind != "product":
            return rebuilt(each, parts)
        found = ONE
        for part, exponent in zip(parts, each.numbers, strict=True):
            repeated = part.kind == "sum" and exponent.denominator == 1 and 0 < exponent <= 24
            for factor in [part] * int(exponent) if repeated else [part**exponent]:
                left, right = _monomials(found), _monomials(factor)
                if len(left) * len(right) > _MOST_SUMMANDS:
                    return rebuilt(each, parts)
                found = total((a * b, c * d) for a, c in left for b, d in right)
        return found

    return walk(term)


def _monomials(term: Term) -> list[tuple[Term, Fraction]]:
    pairs, constant = summands(term)
    return [*pairs, (ONE, constant)] if constant else pairs


def degree(term: Term) -> float:
    """Of a polynomial with rational coefficients, as it is written. Otherwise it is infinite."""
    if term.kind in ("number", "variable"):
        return len(term.variables)
    if term.kind == "sum":
        return max(map(degree, term.parts))
    if term.kind == "product" and all(each > 0 and each.denominator == 1 for each in term.numbers):
        return sum(degree(part) * int(exponent) for part, exponent in term.pairs)
    return float("inf")


def coefficients(term: Term, dimension: int) -> list[Fraction]:
    """Of the variables, in a polynomial's linear part."""
    return [at(slope, [0] * dimension).value for slope in gradient(term, dimension)]
