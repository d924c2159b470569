"""Formulas as exact algebra: sums and products with rational numbers, each kept in one form.

Like terms are collected, so x·x is x² and x − x is 0. Where a formula is undefined is not kept
here, but in the guards that `reading.py` lists beside it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from weakref import WeakValueDictionary
from zlib import crc32

Rational = Fraction | int
Pairs = Iterable[tuple["Term", Rational]]

_MOST_BITS = 20_000
_AT_ZERO = dict.fromkeys(("sin", "tan", "asin", "atan", "sinh", "tanh"), 0)
_AT_ZERO |= dict.fromkeys(("cos", "cosh", "exp"), 1)


@dataclass(frozen=True, eq=False)
class Term:
    """Equal terms are one object. Make them with the functions below."""

    kind: str
    """number, variable, sum, product, pi, or a function's name."""
    parts: tuple["Term", ...]
    numbers: tuple[Fraction, ...]
    """The coefficient of each part of a sum, or the exponent of each part of a product."""
    value: Fraction
    """A number's value, a variable's index, or a sum's constant."""
    variables: frozenset[int]
    rank: tuple[int, int]
    """Orders the parts of sums and products in the same way on every machine."""
    derivatives: dict[int, "Term"] = field(default_factory=dict, repr=False)

    @property
    def pairs(self) -> list[tuple["Term", Fraction]]:
        return list(zip(self.parts, self.numbers, strict=True))

    def __add__(self, other: "Term | Rational") -> "Term":
        return total([(self, 1), (_term(other), 1)])

    def __sub__(self, other: "Term | Rational") -> "Term":
        return total([(self, 1), (_term(other), -1)])

    def __neg__(self) -> "Term":
        return total([(self, -1)])

    def __mul__(self, other: "Term | Rational") -> "Term":
        return product([(self, 1), (_term(other), 1)])

    def __truediv__(self, other: "Term | Rational") -> "Term":
        return product([(self, 1), (_term(other), -1)])

    def __pow__(self, exponent: Rational) -> "Term":
        return product([(self, exponent)])


_TERMS: WeakValueDictionary[object, Term] = WeakValueDictionary()


def _made(
    kind: str, parts: tuple[Term, ...] = (), numbers: tuple[Fraction, ...] = (), value: Rational = 0
) -> Term:
    key = kind, parts, numbers, value
    if (term := _TERMS.get(key)) is None:
        variables = frozenset().union(*(part.variables for part in parts))
        rank = 1, hash((crc32(kind.encode()), tuple(part.rank for part in parts), numbers, value))
        if kind == "variable":
            variables, rank = frozenset([int(value)]), (0, int(value))
        term = _TERMS[key] = Term(kind, parts, numbers, Fraction(value), variables, rank)
    return term


def _term(value: Term | Rational) -> Term:
    return value if isinstance(value, Term) else number(value)


def number(value: Rational | float) -> Term:
    return _made("number", value=Fraction(value))


def variable(index: int) -> Term:
    return _made("variable", value=index)


ZERO, ONE, PI = number(0), number(1), _made("pi")


def _sorted(pairs: dict[Term, Fraction]) -> tuple[tuple[Term, ...], tuple[Fraction, ...]]:
    parts = tuple(sorted((part for part in pairs if pairs[part]), key=lambda part: part.rank))
    return parts, tuple(pairs[part] for part in parts)


def summands(term: Term) -> tuple[list[tuple[Term, Fraction]], Fraction]:
    """Any term as a sum: its parts with their coefficients, and its constant."""
    if term.kind in ("sum", "number"):
        return term.pairs, term.value
    return [(term, Fraction(1))], Fraction(0)


def total(pairs: Pairs, constant: Rational = 0) -> Term:
    """Σ coefficient · part + constant."""
    collected: dict[Term, Fraction] = {}
    for part, coefficient in pairs:
        inner, offset = summands(part)
        constant = constant + coefficient * offset if offset else constant
        for each, share in inner:
            scaled = coefficient * share
            collected[each] = collected[each] + scaled if each in collected else scaled
    parts, numbers = _sorted(collected)
    if not parts:
        return number(constant)
    if list(numbers) == [1] and constant == 0:
        return parts[0]
    return _made("sum", parts, numbers, constant)


def product(pairs: Pairs) -> Term:
    """Π part^exponent."""
    coefficient, collected = Fraction(1), dict[Term, Fraction]()
    pending = [(part, Fraction(exponent)) for part, exponent in pairs]
    while pending:
        part, exponent = pending.pop()
        whole = exponent.denominator == 1
        if part.kind == "number" and (power := _exact_power(part.value, exponent)) is not None:
            coefficient *= power
        elif whole and part.kind == "product":
            pending += [(base, inner * exponent) for base, inner in part.pairs]
        elif whole and part.kind == "sum" and len(part.parts) == 1 and part.value == 0:
            pending += [(number(part.numbers[0]), exponent), (part.parts[0], exponent)]
        elif part.kind == "abs" and exponent % 2 == 0:
            pending.append((part.parts[0], exponent))
        else:
            collected[part] = collected.get(part, 0) + exponent
    parts, numbers = _sorted(collected)
    if coefficient == 0 or _cancels_an_impulse(parts, numbers):
        return ZERO
    if not parts:
        return number(coefficient)
    bare = parts[0] if list(numbers) == [1] else _made("product", parts, numbers)
    return bare if coefficient == 1 else total([(bare, coefficient)])


def _exact_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    bits = base.numerator.bit_length() + base.denominator.bit_length()
    if (base == 0 and exponent < 0) or (abs(exponent) != 1 and bits * abs(exponent) > _MOST_BITS):
        return None
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0 or bits > 100 or exponent.denominator > 100:
        return None
    root = Fraction(*(round(end ** (1 / exponent.denominator)) for end in base.as_integer_ratio()))
    return root**exponent.numerator if root**exponent.denominator == base else None


def _cancels_an_impulse(parts: tuple[Term, ...], exponents: tuple[Fraction, ...]) -> bool:
    """A factor that is 0 at a jump leaves none, as in the slope of max(x, 0)²."""
    jumps = [part.parts[0] for part in parts if part.kind == "impulse"]
    if not jumps or min(exponents) < 0:
        return False
    for part in parts:
        kinked = part.kind == "abs" or (part.kind == "max" and ZERO in part.parts)
        root = next(each for each in part.parts if each is not ZERO) if kinked else part
        if root in jumps or -root in jumps:
            return True
    return False


def call(name: str, *arguments: Term) -> Term:
    first = arguments[0]
    if name == "max" and (difference := first - arguments[1]).kind == "number":
        return first if difference.value > 0 else arguments[1]
    if first.kind == "number":
        value = first.value
        exact: dict[str, Rational] = {"abs": abs(value), "step": int(value > 0)}
        exact["sign"] = (value > 0) - (value < 0)
        exact |= _AT_ZERO if value == 0 else {"log": 0, "acos": 0} if value == 1 else {}
        if name in exact:
            return number(exact[name])
    if (name, first.kind) == ("log", "exp"):
        return first.parts[0]
    return _made(name, arguments)


def rebuilt(term: Term, parts: list[Term]) -> Term:
    """The same operation on other parts."""
    if term.kind == "sum":
        return total(zip(parts, term.numbers, strict=True), term.value)
    if term.kind == "product":
        return product(zip(parts, term.numbers, strict=True))
    return call(term.kind, *parts) if parts else term
