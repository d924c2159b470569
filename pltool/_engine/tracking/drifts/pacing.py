"""Finding the pace at which a drift changes the function by the user's C_t."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constants
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain
from pltool._engine.objectives import Objective, Placement
from pltool._engine.tracking.drifts.base import Drift
from pltool._engine.tracking.drifts.moving import MovingFunction

# A search can fall a little short of a supremum, so the pace leaves it room.
_LEAST_SHARE, _MOST_SHARE = 0.93, 0.97
# The fastest pace need not change the function most: a quarter turn leaves a cross as it was.
_FAST_PACES = (1.0, 0.75, 0.5, 0.35, 0.25, 0.125)
_MOST_TRIALS = 12


@dataclass(frozen=True)
class DriftSetup:
    """A function, a bounded domain and a kind of drift: all that does not depend on the pace."""

    objective: Objective
    domain: Domain
    drift: Drift
    dimension: int

    @cached_property
    def _middle(self) -> Array:
        lower, upper = self.domain.require_bounds(self.dimension)
        return (lower + upper) / 2

    @cached_property
    def _room(self) -> Array:
        lower, upper = self.domain.require_bounds(self.dimension)
        return np.resize((upper - lower) / 2, 2)

    @cached_property
    def _anchor(self) -> Array:
        if self.objective.least_at_origin:
            return np.zeros(self.dimension)
        return self.objective.minimum(self.domain, self.dimension)[0]

    def _centers(self, offsets: Array) -> Array:
        centers = np.tile(self._middle, (len(offsets), 1))
        centers[:, :2] += offsets[:, : self.dimension]
        return self.domain.project(centers)

    @cached_property
    def _extremes(self) -> Array:
        return self._centers(self.drift.extremes(self._room))

    @cached_property
    def constants(self) -> Constants:
        """μ and β for every round at once."""
        placement = Placement(self.domain, self._extremes - self._anchor, self.drift.turns)
        return self.objective.constants(placement)

    @lru_cache(maxsize=2)  # noqa: B019
    def paced(self, size: float, rounds: int, seed: int) -> tuple[MovingFunction, bool]:
        """A drift whose largest change is `size` or just under, and whether it ran out of room.

        It is kept, so that a change of ε or of the start does not repeat the search.
        """

        @cache
        def at(pace: float) -> MovingFunction:
            offsets, angles = self.drift.course(pace, rounds, self._room, seed)
            centers = self._centers(offsets)
            return MovingFunction(self.objective, self.domain, self._anchor, centers, angles)

        def largest(pace: float) -> float:
            return float(at(pace).changes.max())

        def sampled(pace: float) -> float:
            return at(pace).largest_sampled_change

        if rounds == 1 or size == 0:
            return at(float(rounds == 1)), False
        exact = at(1.0).changes_are_exact
        rough = largest if exact else sampled
        fastest = next((pace for pace in _FAST_PACES if rough(pace) > size), None)
        if fastest is None:
            pace = max(_FAST_PACES, key=lambda pace: rough(pace) * (1 + 1e-9 * pace))
            if largest(pace) <= size:
                return at(pace), largest(pace) < size * (1 - 1e-9 if exact else _LEAST_SHARE)
        elif exact:
            return at(_bisected(lambda pace: largest(pace) <= size, fastest)), False
        else:
            pace = _within_band(lambda pace: sampled(pace) / size, fastest, _LEAST_SHARE + 0.02)
        return at(_within_band(lambda pace: largest(pace) / size, pace, _LEAST_SHARE)), False


drift_setup = lru_cache(maxsize=4)(DriftSetup)
"""Kept, since estimating its constants can cost more than a run."""


def _bisected(fits: Callable[[float], bool], fastest: float) -> float:
    """In the logarithm, since a pace may be tiny. The result was seen to fit, or is 0."""
    best, low, high = 0.0, -40.0, float(np.log(fastest))
    for _ in range(24):
        middle = (low + high) / 2
        if fits(pace := float(np.exp(middle))):
            best, low = pace, middle
        else:
            high = middle
    return best


def _within_band(share: Callable[[float], float], pace: float, least: float) -> float:
    """A pace whose share of C_t is from `least` to `_MOST_SHARE`, or else one that fits, or 0.

    The change is nearly proportional to the pace, so this takes few of the costly trials.
    """
    slow, fast = 0.0, 1.0
    for _ in range(_MOST_TRIALS):
        found = share(pace)
        if least <= found <= _MOST_SHARE:
            return pace
        slow, fast = (pace, fast) if found < least else (slow, pace)
        aimed = pace * (least + _MOST_SHARE) / 2 / max(found, 1e-300)
        if not slow:
            aimed = min(aimed, pace / 2) if found > 1.5 else aimed
        pace = aimed if slow < aimed < fast else (slow + fast) / 2
    return slow
