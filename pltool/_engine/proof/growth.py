"""What a term in one variable s does as s grows without bound."""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from pltool._engine.proof.algebra import expanded
from pltool._engine.proof.elementary import FORMS
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.interval import HUGE, TINY, Interval
from pltool._engine.proof.terms import PI, ZERO, Term, call, number, summands

Order = tuple[Fraction | float, Fraction | int]
_LEVEL: Order = 0, 0


class Growth(NamedTuple):
    """For all s large enough, the term lies in `coefficient` times s^a (ln s)^b.

    An infinite a stands for something beyond every power, of which only the sign is known.
    """

    coefficient: Interval
    order: Order

    @property
    def sign(self) -> int:
        """0 if it is not known."""
        return int(self.coefficient.low > 0) - int(self.coefficient.high < 0)

    @property
    def endless(self) -> bool:
        return self.order > _LEVEL and self.sign != 0

    @property
    def vanishes(self) -> bool:
        return self.order < _LEVEL

    @property
    def tail(self) -> Interval:
        """Holds the term's value for all s large enough."""
        if self.order == _LEVEL:
            return self.coefficient
        if self.sign == 0:
            return Interval.between(*np.array([-1, 1]) * (TINY if self.vanishes else np.inf))
        positive = Interval.between(0, TINY) if self.vanishes else Interval.between(HUGE, np.inf)
        return positive if self.sign > 0 else -positive


class _Unknown(Exception):
    pass


def growth(term: Term) -> Growth | None:
    """None where these rules cannot tell."""
    try:
        return _growth(expanded(term))
    except _Unknown:
        return None


def _growth(term: Term) -> Growth:
    if term is ZERO:
        return Growth(Interval.point(0), (-np.inf, 0))
    if not term.variables:
        found = Growth(enclose(term), _LEVEL)
    elif term.kind == "variable":
        found = Growth(Interval.point(1), (1, 0))
    elif term.kind == "sum":
        found = _of_sum(term)
    elif term.kind == "product":
        found = _of_product(term)
    elif (simpler := _simpler(term)) is not None:
        found = _growth(expanded(simpler))
    else:
        found = _of_call(term.kind, *map(_growth, term.parts))
    if not np.isfinite(found.coefficient.width):
        raise _Unknown
    return found


def _simpler(call_: Term) -> Term | None:
    """The same call with quarter turns taken out of a wave, or a logarithm of c·eᵃ undone."""
    pairs, constant = summands(call_.parts[0])
    if call_.kind == "log" and len(pairs) == 1 and not constant:
        ((part, share),) = pairs
        return call("log", part) + call("log", number(share)) if share > 0 and share != 1 else None
    quarters = 2 * dict(pairs).get(PI, Fraction(0))
    if call_.kind not in ("sin", "cos", "tan") or not quarters or quarters.denominator > 1:
        return None
    rest = call_.parts[0] - PI * (quarters / 2)
    if call_.kind == "tan":
        return -(call("tan", rest) ** -1) if quarters % 2 else call("tan", rest)
    sine, cosine = call("sin", rest), call("cos", rest)
    return (sine, cosine, -sine, -cosine)[(int(quarters) + (call_.kind == "cos")) % 4]


def _of_sum(term: Term) -> Growth:
    pairs, constant = summands(term)
    parts = [Growth(Interval.of(constant), _LEVEL)] if constant else []
    for part, share in pairs:
        found = _growth(part)
        parts.append(Growth(found.coefficient * Interval.of(share), found.order))
    order = max(part.order for part in parts)
    leading = [part for part in parts if part.order == order]
    if abs(order[0]) == np.inf and len({part.sign for part in leading}) > 1:
        raise _Unknown
    coefficient = reduce(Interval.__add__, (part.coefficient for part in leading))
    if len(leading) < len(parts):
        coefficient += Interval.between(-TINY, TINY)
    return Growth(coefficient, order)


def _of_product(term: Term) -> Growth:
    coefficient, power, logarithm = Interval.point(1), Fraction(0), Fraction(0)
    beyond = set()
    for part, exponent in term.pairs:
        found = _growth(part)
        coefficient *= found.coefficient.power(exponent)
        if abs(found.order[0]) == np.inf:
            beyond.add(float(found.order[0] * exponent))
        else:
            power += Fraction(found.order[0]) * exponent
            logarithm += found.order[1] * exponent
    if len(beyond) > 1:
        raise _Unknown
    return Growth(coefficient, (beyond.pop(), 0) if beyond else (power, logarithm))


def _of_call(name: str, inner: Growth, other: Growth | None = None) -> Growth:
    power = inner.order[0]
    finite = bool(np.isfinite(float(power)))
    if other is not None:  # max
        if inner.tail.low >= other.tail.high or other.tail.low >= inner.tail.high:
            return inner if inner.tail.low >= other.tail.high else other
        raise _Unknown
    if name in ("sin", "tan", "sinh", "tanh", "asin", "atan") and inner.vanishes:
        return Growth(inner.coefficient + Interval.between(-TINY, TINY), inner.order)
    if name == "abs":
        return Growth(FORMS["abs"](inner.coefficient), inner.order)
    if name == "log" and inner.order != _LEVEL:
        if inner.sign <= 0 or power == 0 or not finite:
            raise _Unknown
        return Growth(Interval.of(Fraction(power)) + Interval.between(-TINY, TINY), (0, 1))
    if name in ("exp", "cosh", "sinh") and inner.endless and power > 0:
        sign = inner.sign
        order = sign * np.inf if name == "exp" else np.inf
        return Growth(Interval.point(sign if name == "sinh" else 1), (order, 0))
    if name in ("sign", "step", "impulse", "doublet") and inner.sign:
        return Growth(FORMS[name](inner.coefficient), _LEVEL)
    return Growth(FORMS[name](inner.tail), _LEVEL)
