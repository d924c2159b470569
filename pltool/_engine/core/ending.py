"""How a run ended. Every lab and `solve` supply the evidence, and only word the answer."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array

Status = Literal["completed", "infeasible", "unbounded", "diverged", "undefined"]

HUGE = 1e30
"""A value or a coordinate past this has left every scale that a problem can have."""
_FAR = 1e10
_SHARES_OF_THE_WAY = (0.997, 0.71, 0.31, 0.07)


class Ending(Enum):
    UNBOUNDED = auto()
    """The objective is proved to fall for ever among feasible points, wherever the run went."""
    UNDEFINED = auto()
    """It reached a point where a function or a gradient does not exist."""
    OVERSHOT = auto()
    """It grew, and its step is too long for β."""
    NO_MINIMUM = auto()
    """It followed an objective that falls for ever, as far as a search can tell."""
    OVERFLOWED = auto()
    """It grew past all bounds, for no cause that is known."""
    INFEASIBLE = auto()
    BLOCKED = auto()
    """It stands where the way down leads out of the set on which the functions exist."""
    COMPLETED = auto()

    @property
    def status(self) -> Status:
        return _STATUSES[self]


_STATUSES: dict[Ending, Status] = {
    Ending.UNBOUNDED: "unbounded",
    Ending.UNDEFINED: "undefined",
    Ending.OVERSHOT: "diverged",
    Ending.NO_MINIMUM: "diverged",
    Ending.OVERFLOWED: "diverged",
    Ending.INFEASIBLE: "infeasible",
    Ending.BLOCKED: "undefined",
    Ending.COMPLETED: "completed",
}


def decide_ending(
    *,
    proved: str = "unknown",
    undefined: bool = False,
    overflowed: bool = False,
    step_too_long: bool = False,
    growing: bool = False,
    falls_for_ever: bool = False,
    infeasible: bool = False,
    blocked: bool = False,
) -> Ending:
    """The first ending that the evidence supports. A caller leaves out what it cannot observe.

    `proved` is the result of a proof about the problem, which outranks what one run saw of it.
    A run that could not go on is either `undefined` or `overflowed`, and `is_overflow` tells
    which. `growing` is for one that could, but whose values or swings keep rising.
    """
    if proved == "infeasible":
        return Ending.INFEASIBLE
    if undefined:
        return Ending.UNDEFINED
    if proved == "unbounded" and not blocked:
        return Ending.UNBOUNDED
    if step_too_long and (overflowed or growing):
        return Ending.OVERSHOT
    if falls_for_ever:
        return Ending.NO_MINIMUM
    if overflowed:
        return Ending.OVERFLOWED
    if infeasible:
        return Ending.INFEASIBLE
    if blocked:
        return Ending.BLOCKED
    return Ending.COMPLETED


def is_overflow(
    values: Callable[[Array], Array], start: Array, point: Array, bounded: bool
) -> bool:
    """Whether a run that could not go on at `point` grew too large, or else met an undefined place.

    A pole is infinite too, but only an overflow is already huge on the way there.
    """
    if bounded or np.array_equal(point, start):
        return False
    if np.abs(point).max() > max(_FAR, 10 * np.abs(start).max()):
        return True
    # A run stops as soon as it passes HUGE, so just short of there it may be a little under.
    limit = max(HUGE / 1e3, 2 * np.abs(values(start)).max())
    on_the_way = (start + share * (point - start) for share in _SHARES_OF_THE_WAY)
    return any(np.any(np.abs(values(each)) > limit) for each in on_the_way)
