"""A variable that occurs only in waves needs to be searched over one period."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

import numpy as np

from pltool._engine.proof.algebra import derivative, expanded, subterms
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.terms import ONE, PI, Term, summands, variable

_WAVES = "sin", "cos", "tan"


def one_period(terms: Sequence[Term], box: Interval) -> Interval:
    """The box, with each endless side of such a variable cut to a little more than its period."""
    low, high = box.low.copy(), box.high.copy()
    for index in np.flatnonzero(np.isinf(box.width)).tolist():
        if (period := _period(terms, index)) is not None:
            length = 1.01 * float(enclose(period).high)
            start = np.clip(-length / 2, low[index], high[index] - length)
            if abs(start) < 1e9 * length:  # or rounding could shorten it
                low[index], high[index] = start, start + length
    return Interval(low, high)


def _period(terms: Sequence[Term], index: int) -> Term | None:
    if any(_occurs_bare(term, index) for term in terms):
        return None
    waves = [each for each in subterms(*terms) if each.kind in _WAVES]
    rates = [derivative(each.parts[0], index) for each in waves if _is_plain(each, index)]
    for unit in (ONE, PI):
        shares = [rate / unit for rate in rates]
        if shares and all(share.kind == "number" for share in shares):
            tops, bottoms = zip(*(share.value.as_integer_ratio() for share in shares), strict=True)
            return PI / unit * Fraction(2 * lcm(*bottoms), gcd(*tops))
    return None


def _is_plain(term: Term, index: int) -> bool:
    """Whether it is a wave whose argument is the variable times a constant, plus the others."""
    if term.kind not in _WAVES or index not in term.variables:
        return False
    own = variable(index)
    moving = [part for part, _ in summands(expanded(term.parts[0]))[0] if index in part.variables]
    return bool(moving) and all(part in (own, own * PI) for part in moving)


def _occurs_bare(term: Term, index: int) -> bool:
    if index not in term.variables or _is_plain(term, index):
        return False
    return term.kind == "variable" or any(_occurs_bare(part, index) for part in term.parts)
