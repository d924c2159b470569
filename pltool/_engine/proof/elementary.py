"""The interval form of each function of one argument, over the part where it is defined."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.proof.interval import ENTIRE, EPSILON, TINY, Interval, rounded_out

Form = Callable[[Interval], Interval]

# NumPy promises 4 units in the last place.
_ERROR = 16 * EPSILON
_UNIT = Interval.between(-1, 1)
_POSITIVE = Interval.between(0, np.inf)


def _increasing(function: Callable[[Array], Array], domain: Interval = ENTIRE) -> Form:
    def form(argument: Interval) -> Interval:
        low, high = (np.clip(end, domain.low, domain.high) for end in (argument.low, argument.high))
        return rounded_out(function(low), function(high), _ERROR)

    return form


def _positive(function: Callable[[Array], Array]) -> Form:
    """For an increasing function that underflows far to the left."""

    def form(argument: Interval) -> Interval:
        found = _increasing(function)(argument)
        return Interval(np.where(found.low < TINY, 0, found.low), np.maximum(found.high, TINY))

    return form


def _wave(function: Callable[[Array], Array], crest: float) -> Form:
    def reaches(argument: Interval, place: float) -> Array:
        slack = 4 * EPSILON * (1 + argument.largest)
        first = np.ceil((argument.low - place) / (2 * np.pi) - slack)
        return first <= (argument.high - place) / (2 * np.pi) + slack

    def form(argument: Interval) -> Interval:
        ends = function(argument.low), function(argument.high)
        low = np.where(reaches(argument, crest + np.pi), -1, np.minimum(*ends))
        high = np.where(reaches(argument, crest), 1, np.maximum(*ends))
        return rounded_out(low, high, _ERROR) & _UNIT

    return form


def _abs(argument: Interval) -> Interval:
    return Interval(argument.smallest, argument.largest)


def _tan(argument: Interval) -> Interval:
    return ENTIRE.where(FORMS["cos"](argument).holds_zero, _increasing(np.tan)(argument))


def _x_log_x(argument: Interval) -> Interval:
    """It falls to −1/e at 1/e, and then rises."""
    argument = argument.nonnegative()
    left, right = (
        Interval.point(end) * FORMS["log"](Interval.point(end))
        for end in (argument.low, argument.high)
    )
    dips = (argument.low < 0.36787944117145) & (argument.high > 0.36787944117144)
    low = np.where(dips, -0.36787944117144245, np.minimum(left.low, right.low))
    return Interval(low, np.maximum(left.high, right.high))


def _decay(argument: Interval) -> Interval:
    """a⁸eᵃ, which rises until a = −8."""
    end = Interval.point(np.maximum(argument.high, -600))
    high = (end.power(Fraction(8)) * FORMS["exp"](end)).high
    return Interval(np.zeros_like(high), np.where(argument.high <= -8, high, np.inf))


def _at_zero(value: Interval) -> Form:
    return lambda argument: value.where(argument.holds_zero, Interval.point(0))


FORMS: dict[str, Form] = {
    "sin": _wave(np.sin, np.pi / 2),
    "cos": _wave(np.cos, 0),
    "tan": _tan,
    "asin": _increasing(np.arcsin, _UNIT),
    "acos": lambda argument: _increasing(lambda x: np.arccos(-x), _UNIT)(-argument),
    "atan": _increasing(np.arctan),
    "sinh": _increasing(np.sinh),
    "cosh": lambda argument: _increasing(np.cosh)(_abs(argument)),
    "tanh": lambda argument: _increasing(np.tanh)(argument) & _UNIT,
    "exp": _positive(np.exp),
    "log": _increasing(np.log, _POSITIVE),
    "x_log_x": _x_log_x,
    "decay": _decay,
    "abs": _abs,
    "sign": lambda argument: Interval(np.sign(argument.low), np.sign(argument.high)),
    "step": lambda argument: Interval(1.0 * (argument.low > 0), 1.0 * (argument.high > 0)),
    "sigmoid": lambda argument: _positive(lambda x: 1 / (1 + np.exp(-x)))(argument) & _UNIT,
    "softplus": _positive(lambda x: np.logaddexp(x, 0)),
    # The slope of a step, and the slope of that. With them the mean value theorem holds at jumps.
    "impulse": _at_zero(_POSITIVE),
    "doublet": _at_zero(ENTIRE),
}

INVERSES: dict[str, Form] = {
    "exp": FORMS["log"],
    "log": FORMS["exp"],
    "sinh": _increasing(np.arcsinh),
}
