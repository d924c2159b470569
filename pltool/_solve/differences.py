"""Jacobians from values alone, with steps wide enough that rounding does not hide the slope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array
from pltool._engine.domains.limits import Limits

_ACCURATE = 1e-8
_ROUGHLY_ACCURATE = 1e-4
_WIDEST = 0.05
_NEGLIGIBLE = 1e-9


class Slopes(NamedTuple):
    jacobian: Array
    errors: Array
    """For each value, how far off its change may be when a coordinate moves by its own size."""


@dataclass(frozen=True)
class Differences:
    function: Callable[[Array], Array]
    limits: Limits
    point: Array
    values: Array
    precision: float

    @property
    def _widths(self) -> Array:
        return np.maximum(np.abs(self.point), 0.1)

    @property
    def _rounding(self) -> Array:
        return self.precision * np.abs(self.values)

    def forward(self) -> Slopes:
        """At half the cost of `central`, which takes over where rounding would swamp these."""
        share = self.precision**0.5
        nudges = share * (1 + np.abs(self.point))
        ahead, behind = self.limits.project(self.point + np.array([nudges, -nudges]))
        ends = np.where(ahead == self.point + nudges, ahead, behind)
        rises = self._rises(ends)
        if np.any(self._rounding > _ROUGHLY_ACCURATE * np.abs(rises).max(axis=1)):
            return self.central()
        return Slopes(rises / _nonzero(ends - self.point), self._rounding / share)

    def central(self) -> Slopes:
        share = self.precision ** (1 / 3)
        (jacobian, errors), blurred = self._central(share, self._widths)
        while blurred.any() and share < _WIDEST:
            share *= 10
            wider, still_blurred = self._central(share, 1 + np.abs(self.point))
            blurred &= np.isfinite(wider.jacobian).all(axis=1)
            jacobian[blurred], errors[blurred] = wider.jacobian[blurred], wider.errors[blurred]
            blurred &= still_blurred
        # A small value that the widest steps leave as it is belongs to a constant.
        errors[blurred & ~jacobian.any(axis=1) & (self._rounding < _NEGLIGIBLE)] = 0
        return Slopes(jacobian, errors)

    def _central(self, share: float, widths: Array) -> tuple[Slopes, NDArray[np.bool_]]:
        """The slopes, and for each value whether a wider step would find them better."""
        highs, lows = self.limits.project(self.point + share * np.array([widths, -widths]))
        above, below = self._rises(highs), self._rises(lows)
        jacobian = (above - below) / _nonzero(highs - lows)
        both_sides = (lows < self.point) & (self.point < highs)
        bends = np.maximum(np.abs(above + below) - 4 * self._rounding[:, None], 0) * both_sides
        sizes = (np.abs(jacobian) * widths + bends / share**2).max(axis=1)
        noise, truncation = self._rounding / share, np.nan_to_num(sizes, posinf=0) * share**2 / 6
        blurred = noise > np.maximum(_ACCURATE * sizes, truncation)
        return Slopes(jacobian, noise + truncation), blurred

    def _rises(self, ends: Array) -> Array:
        """A column for each coordinate: the change in the values when it alone moves to its end."""
        rises, moved = np.zeros((len(self.values), len(ends))), self.point.copy()
        for axis in np.flatnonzero(ends != self.point):
            moved[axis] = ends[axis]
            rises[:, axis] = self.function(moved) - self.values
            moved[axis] = self.point[axis]
        return rises


def _nonzero(spans: Array) -> Array:
    return np.where(spans == 0, 1, spans)
