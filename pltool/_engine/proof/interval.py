"""Arrays of intervals. Every result holds all that the exact operation can give.

An end may be infinite. An end that is exactly 0 is not rounded, so that signs survive.
Overflow is expected, so callers silence NumPy's warnings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pltool._engine.core.arrays import Array

EPSILON = 2.0**-52
TINY, HUGE = 1e-300, 1e308

Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Interval:
    low: Array
    high: Array

    @classmethod
    def point(cls, value: ArrayLike) -> "Interval":
        exact = np.asarray(value, dtype=float)
        return cls(exact, exact)

    @classmethod
    def between(cls, low: ArrayLike, high: ArrayLike) -> "Interval":
        return cls(np.asarray(low, dtype=float), np.asarray(high, dtype=float))

    @classmethod
    def of(cls, number: Fraction) -> "Interval":
        if abs(number) > HUGE:
            return cls.between(HUGE, np.inf) if number > 0 else cls.between(-np.inf, -HUGE)
        nearest = float(number)
        low = nearest if nearest <= number else np.nextafter(nearest, -np.inf)
        return cls.between(low, nearest if nearest >= number else np.nextafter(nearest, np.inf))

    @classmethod
    def join(cls, parts: Sequence["Interval"]) -> "Interval":
        """One after another, along the first axis."""
        lows, highs = [part.low for part in parts], [part.high for part in parts]
        return cls(np.concatenate(lows), np.concatenate(highs))

    def __len__(self) -> int:
        return len(self.low)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> "Interval":
        return Interval(self.low[index], self.high[index])

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __add__(self, other: "Interval") -> "Interval":
        return rounded_out(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Interval") -> "Interval":
        return rounded_out(self.low - other.high, self.high - other.low)

    def __mul__(self, other: "Interval") -> "Interval":
        pairs = [(a, b) for a in self._ends for b in other._ends]
        products = np.array([a * b for a, b in pairs])
        if np.abs(products).min(initial=1) >= TINY:
            return rounded_out(products.min(axis=0), products.max(axis=0))
        # 0 times anything is 0, and any other product that is so small has lost its digits.
        zero = np.array([(a == 0) | (b == 0) for a, b in pairs])
        lost = np.abs(products) < TINY
        lows = np.where(zero, 0, np.where(lost, -TINY * np.signbit(products), products))
        highs = np.where(zero, 0, np.where(lost, TINY * ~np.signbit(products), products))
        return rounded_out(lows.min(axis=0), highs.max(axis=0))

    def __and__(self, other: "Interval") -> "Interval":
        """Where they do not meet, the low end comes out above the high one."""
        return Interval(np.fmax(self.low, other.low), np.fmin(self.high, other.high))

    def __or__(self, other: "Interval") -> "Interval":
        """The least interval that holds both."""
        return Interval(np.minimum(self.low, other.low), np.maximum(self.high, other.high))

    @property
    def _ends(self) -> tuple[Array, ...]:
        return (self.low,) if self.low is self.high else (self.low, self.high)

    @property
    def middle(self) -> Array:
        """A finite point of each interval."""
        middle = self.low / 2 + self.high / 2
        return np.where(np.isfinite(middle), middle, np.clip(0, self.low, self.high))

    @property
    def width(self) -> Array:
        return self.high - self.low

    @property
    def largest(self) -> Array:
        """In size."""
        return np.maximum(-self.low, self.high)

    @property
    def smallest(self) -> Array:
        """In size."""
        return np.maximum(np.maximum(self.low, -self.high), 0)

    @property
    def holds_zero(self) -> Flags:
        return (self.low <= 0) & (self.high >= 0)

    def reshape(self, *shape: int) -> "Interval":
        return Interval(self.low.reshape(shape), self.high.reshape(shape))

    def where(self, chosen: Flags, otherwise: "Interval") -> "Interval":
        low = np.where(chosen, self.low, otherwise.low)
        return Interval(low, np.where(chosen, self.high, otherwise.high))

    def sum(self, axis: int = -1) -> "Interval":
        error = EPSILON * self.low.shape[axis]
        low = (self.low - error * np.abs(self.low)).sum(axis)
        return rounded_out(low, (self.high + error * np.abs(self.high)).sum(axis))

    def reciprocal(self) -> "Interval":
        """Over all of each interval but 0."""
        low = np.where((self.low >= 0) | (self.high < 0), 1 / self.high, -np.inf)
        high = np.where((self.low > 0) | (self.high <= 0), 1 / self.low, np.inf)
        nothing = (self.low == 0) & (self.high == 0)
        low, high = np.where(nothing, -np.inf, low), np.where(nothing, np.inf, high)
        return rounded_out(low, high, 16 * EPSILON)

    def power(self, exponent: Fraction) -> "Interval":
        """A power that is not whole is taken over the part that is not negative."""
        if exponent < 0:
            return self.power(-exponent).reciprocal()
        if exponent.denominator > 1:
            return self.nonnegative().signed_power(exponent)
        base = self if exponent.numerator % 2 else Interval(self.smallest, self.largest)
        return base.signed_power(exponent)

    def signed_power(self, exponent: Fraction) -> "Interval":
        """sign(x)·|x|^exponent, for an exponent above 0."""
        nearest = float(exponent)
        low, high = np.abs(self.low) ** nearest, np.abs(self.high) ** nearest
        low = np.where(self.low < 0, -np.maximum(low, TINY), np.where(low < TINY, 0, low))
        high = np.where(self.high > 0, np.maximum(high, TINY), np.where(high < TINY, 0, -high))
        # The exponent's own rounding is magnified by the logarithm of the result.
        return rounded_out(low, high, EPSILON * (8 if nearest == exponent else 800))

    def nonnegative(self) -> "Interval":
        return Interval(np.maximum(self.low, 0), np.maximum(self.high, 0))


ENTIRE = Interval.between(-np.inf, np.inf)


def rounded_out(low: Array, high: Array, error: float = 2 * EPSILON) -> Interval:
    """From ends that were computed with this relative error. One that overflowed stays a bound."""
    less, more = 1 - error, 1 + error
    low, high = np.minimum(low, HUGE), np.maximum(high, -HUGE)
    return Interval(np.minimum(low * less, low * more), np.maximum(high * less, high * more))
