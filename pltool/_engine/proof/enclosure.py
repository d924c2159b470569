"""Evaluating terms on many boxes at once, and shrinking boxes to what constraints allow.

The shrinking is HC4, from Benhamou, Goualard, Granvilliers and Puget, "Revising Hull and Box
Consistency": each step's range is narrowed by what its result must be, from the last step back.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice, permutations
from typing import Any

import numpy as np

from pltool._engine.proof.elementary import FORMS, INVERSES
from pltool._engine.proof.interval import ENTIRE, Flags, Interval
from pltool._engine.proof.terms import Term, call, total

_PI = Interval.between(np.pi, np.nextafter(np.pi, 4))

Step = tuple[str, Any, Any]
"""An operation, and its arguments: earlier steps by their number, or an exponent or an index."""


class Enclosure:
    """Several terms as one list of steps, in which what they share is computed once."""

    def __init__(self, terms: Sequence[Term], relate: bool = False) -> None:
        """With `relate`, shrinking also uses that xyz is x times yz, where both occur."""
        self._numbers: dict[Step, int] = {}
        self._of_term: dict[Term, int] = {}
        self._outputs = [self._add(term) for term in terms]
        self._identities = self._related_products() if relate else []
        self._steps = list(self._numbers)
        self._constants: dict[int, Interval] = {}
        for index, (name, first, second) in enumerate(self._steps):
            if name in ("number", "pi"):
                self._constants[index] = _PI if name == "pi" else Interval.of(first)
            elif name != "variable" and self._constants.keys() >= _inputs(name, first, second):
                self._constants[index] = _forward(name, first, second, self._constants)

    def __len__(self) -> int:
        return len(self._steps)

    def _related_products(self) -> list[int]:
        """Steps that are 0 everywhere."""
        products = [term for term in self._of_term if term.kind == "product"]
        identities = []
        for whole, part in islice(permutations(products, 2), 200):
            exponents = dict(whole.pairs)
            if all(0 < exponent <= exponents.get(base, 0) for base, exponent in part.pairs):
                other = self._step("mul", self._add(part), self._add(whole / part))
                identities.append(self._step("add", self._add(whole), self._step("neg", other)))
        return identities

    def _step(self, name: str, first: Any = None, second: Any = None) -> int:
        return self._numbers.setdefault((name, first, second), len(self._numbers))

    def _add(self, term: Term) -> int:
        if term not in self._of_term:
            self._of_term[term] = self._added(term)
        return self._of_term[term]

    def _added(self, term: Term) -> int:
        if term.kind in ("number", "variable", "pi"):
            return self._step(term.kind, term.value)
        if term.kind == "sum":
            return self._added_sum(term)
        if term.kind != "product":
            return self._step(term.kind, *map(self._add, term.parts))
        factors = [
            self._add(part) if exponent == 1 else self._step("pow", self._add(part), exponent)
            for part, exponent in _with_x_log_x(term)
        ]
        return reduce(lambda left, right: self._step("mul", left, right), factors)

    def _added_sum(self, term: Term) -> int:
        """In a form that x + y − 1 and 4 − 2x − 2y share, so that each narrows the other."""
        first = term.numbers[0]
        if term.value:
            return self._step("add", self._add(total(term.pairs)), self._step("number", term.value))
        if first != 1:
            inner = self._add(total((part, share / first) for part, share in term.pairs))
            if first == -1:
                return self._step("neg", inner)
            return self._step("mul", self._step("number", first), inner)
        parts = [self._add(total([pair])) for pair in term.pairs]
        return reduce(lambda left, right: self._step("add", left, right), parts)

    def _ranges(self, boxes: Interval) -> dict[int, Interval]:
        ranges = dict(self._constants)
        for index, (name, first, second) in enumerate(self._steps):
            if name == "variable":
                ranges[index] = boxes[..., int(first)]
            elif index not in ranges:
                ranges[index] = _forward(name, first, second, ranges)
        return ranges

    def __call__(self, boxes: Interval) -> Interval:
        """From shape (..., d) to (..., terms)."""
        ranges = self._ranges(boxes)
        low, high = np.empty((2, *boxes.low.shape[:-1], len(self._outputs)))
        for column, output in enumerate(self._outputs):
            low[..., column], high[..., column] = ranges[output].low, ranges[output].high
        return Interval(np.fmax(low, -np.inf), np.fmin(high, np.inf))

    def contracted(self, boxes: Interval, allowed: Interval) -> tuple[Interval, Flags]:
        """Boxes that still hold every point at which each term is allowed, and which are empty."""
        ranges, empty = self._ranges(boxes), np.zeros(len(boxes), dtype=bool)
        narrowed = {*self._outputs, *self._identities}
        ranges |= dict.fromkeys(self._identities, Interval.point(np.zeros(len(boxes))))
        for column, output in enumerate(self._outputs):
            ranges[output] &= allowed[column]
        low, high = boxes.low.copy(), boxes.high.copy()
        # The identities come last, so they learn of the constraints only in a second sweep.
        for index in [*range(len(self._steps) - 1, -1, -1)] * (2 if self._identities else 1):
            if index not in narrowed:
                continue
            (name, first, second), result = self._steps[index], ranges[index]
            empty |= result.low > result.high
            if name == "variable":
                low[:, int(first)], high[:, int(first)] = result.low, result.high
            elif index not in self._constants:
                for argument in _inputs(name, first, second) - self._constants.keys():
                    other = second if argument == first else first
                    other = ranges[other] if name in _BINARY else other
                    if limits := _backward(name, result, ranges[argument], other):
                        ranges[argument] &= limits
                        narrowed.add(argument)
        return boxes.where(empty[:, None], Interval(low, high)), empty


_BINARY = ("add", "mul", "max")


def _inputs(name: str, first: Any, second: Any) -> set[int]:
    return {first, second} if name in _BINARY else {first}


def _with_x_log_x(term: Term) -> list[tuple[Term, Fraction]]:
    """Taken apart, x and log x give −∞ near 0."""
    exponents = dict(term.pairs)
    for part in term.parts:
        if part.kind == "log" and exponents[part] == 1 and exponents.get(part.parts[0], 0) >= 1:
            exponents[part.parts[0]] -= 1
            exponents[call("x_log_x", part.parts[0])] = exponents.pop(part)
    return [(part, exponent) for part, exponent in exponents.items() if exponent]


def _forward(name: str, first: int, second: Any, ranges: dict[int, Interval]) -> Interval:
    a = ranges[first]
    match name:
        case "add":
            return a + ranges[second]
        case "mul":
            return a * ranges[second]
        case "neg":
            return -a
        case "pow":
            return a.power(second)
        case "max":
            b = ranges[second]
            return Interval(np.maximum(a.low, b.low), np.maximum(a.high, b.high))
    return FORMS[name](a)


def _backward(name: str, result: Interval, argument: Interval, other: Any) -> Interval | None:
    """Where an argument must be to give the result. `other` is its partner, or an exponent."""
    match name:
        case "add":
            return result - other
        case "neg":
            return -result
        case "mul":
            return ENTIRE.where(result.holds_zero & other.holds_zero, result * other.reciprocal())
        case "max":
            return Interval(ENTIRE.low, result.high)
        case "abs":
            return _either_sign(result, argument)
        case "pow":
            root = (result.reciprocal() if other < 0 else result).signed_power(1 / abs(other))
            return _either_sign(root, argument) if other % 2 == 0 else root
    return INVERSES[name](result) if name in INVERSES else None


def _either_sign(size: Interval, argument: Interval) -> Interval:
    low = np.where(argument.low > -size.low, size.low, -size.high)
    return Interval(low, np.where(argument.high < size.low, -size.low, size.high))


def enclose(term: Term, box: Interval | None = None) -> Interval:
    """The range of one term on one box, or its value if it has no variables."""
    if term.kind == "number":
        return Interval.of(term.value)
    return Enclosure([term])(Interval.point(np.empty(0)) if box is None else box)[..., 0]
