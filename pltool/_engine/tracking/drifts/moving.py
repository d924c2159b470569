"""The sequence f_1, …, f_T: one function, carried along a course."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from pltool._engine.core.arrays import Array, Integers, dot, rotated
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import lowest_from, samples, worst_if_undefined
from pltool._engine.objectives import Objective, Quadratic

Rounds = int | Integers

_VALUES_PER_BATCH = 200_000
# Ties, as along a valley of minimizers, go to the extra point.
_HANDICAPS = 1e-12 * np.array([0, 1, 1, 1])


class PerRound(Protocol):
    def __call__(self, points: Array, t: Rounds) -> Array: ...


@dataclass(frozen=True)
class MovingFunction:
    """f_t(θ) = f(anchor + R_t⁻¹(θ − c_t)). Rounds count from 0 and broadcast against points."""

    objective: Objective
    domain: Domain
    anchor: Array
    """The minimizer of f, which round t carries to c_t."""
    centers: Array
    angles: Array

    @cached_property
    def turns(self) -> bool:
        return bool(np.any(self.angles))

    @cached_property
    def _origins(self) -> Array:
        return self.centers - self.anchor

    def _local(self, points: Array, t: Rounds) -> Array:
        if self.turns:
            return self.anchor + rotated(points - self.centers[t], -self.angles[t])
        return points - self._origins[t]

    def value(self, points: Array, t: Rounds) -> Array:
        return self.objective.value(self._local(points, t))

    def gradient(self, points: Array, t: Rounds) -> Array:
        slopes = self.objective.gradient(self._local(points, t))
        return rotated(slopes, self.angles[t]) if self.turns else slopes

    def gradient_of(self, t: Rounds) -> Gradient:
        """For many steps in the same round, whose shift is then looked up only once."""
        if self.turns:
            return partial(self.gradient, t=t)
        origin, gradient = self._origins[t], self.objective.gradient
        return lambda points: gradient(points - origin)

    def minima(self) -> tuple[Array, Array]:
        """Each round's minimizer and least value."""
        if self.objective.least_at_origin:
            return self.centers, np.zeros(len(self.centers))
        rounds = np.arange(len(self.centers))
        return self._lowest(self.value, self.gradient, rounds, also_from=self.centers)

    @property
    def changes_are_exact(self) -> bool:
        return isinstance(self.objective, Quadratic) and not self.turns

    @cached_property
    def changes(self) -> Array:
        """sup |f_t − f_{t−1}| over the domain in each round, and 0 in the first."""
        rise: Array
        fall: Array
        if self.changes_are_exact:
            # The difference of two translates is affine, and 0 midway between their minimizers.
            slopes = self.objective.gradient(np.diff(self.centers, axis=0))
            offsets = dot(slopes, (self.centers[1:] + self.centers[:-1]) / 2)
            rise, fall = (
                self.domain.support(slopes) - offsets,
                self.domain.support(-slopes) + offsets,
            )
        else:
            rise, fall = self._largest_change(1), self._largest_change(-1)
        return np.concatenate([[0.0], np.maximum(np.maximum(rise, fall), 0)])

    @cached_property
    def largest_sampled_change(self) -> float:
        """A quick lower bound on the largest of `changes`."""
        points = samples(self.domain, self.domain.require_bounds(self.centers.shape[1]), 13)
        t = np.unique(np.linspace(1, len(self.centers) - 1, 200).astype(int))[:, None]
        changes = np.abs(self.value(points, t) - self.value(points, t - 1))
        return float(changes.max(initial=0, where=np.isfinite(changes)))

    def _largest_change(self, sign: int) -> Array:
        def negated_change(of: PerRound) -> PerRound:
            return lambda points, t: sign * (of(points, t - 1) - of(points, t))

        rounds = np.arange(1, len(self.centers))
        _, least = self._lowest(
            negated_change(self.value), negated_change(self.gradient), rounds, self.centers[1:]
        )
        return -least

    def _lowest(
        self, value: PerRound, gradient: PerRound, rounds: Integers, also_from: Array
    ) -> tuple[Array, Array]:
        """Search each round from its three best samples and one point more."""
        bounds = self.domain.require_bounds(self.centers.shape[1])
        points = samples(self.domain, bounds, 17 if len(rounds) <= 5000 else 7)
        found, least = np.empty_like(also_from), np.empty(len(rounds))
        size = _VALUES_PER_BATCH // len(points)
        for begin in range(0, len(rounds), size):
            batch = slice(begin, begin + size)
            t = rounds[batch, None]
            best = np.argpartition(worst_if_undefined(value(points, t)), 3, axis=1)[:, :3]
            starts = np.concatenate([also_from[batch, None], points[best]], axis=1)
            found[batch], least[batch] = lowest_from(
                partial(value, t=t), partial(gradient, t=t), self.domain, starts, 25, _HANDICAPS
            )
        return found, least
