"""The sequence f_1, …, f_T: one function, carried along a course."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, dot, rotated
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import Gradient
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import samples
from pltool._engine.objectives import Objective, Quadratic
from pltool._engine.tracking.drifts.sequence import FunctionSequence, Rounds


@dataclass(frozen=True)
class MovingFunction(FunctionSequence):
    """f_t(θ) = f(anchor + R_t⁻¹(θ − c_t))."""

    objective: Objective
    domain: Domain
    anchor: Array
    """The minimizer of f, which round t carries to c_t."""
    centers: Array
    angles: Array

    @property
    def guesses(self) -> Array:
        return self.centers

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
            return super().gradient_of(t)
        origin, gradient = self._origins[t], self.objective.gradient
        return lambda points: gradient(points - origin)

    def minima(self) -> tuple[Array, Array]:
        if self.objective.least_at_origin:
            return self.centers, np.zeros(len(self.centers))
        return super().minima()

    @property
    def changes_are_exact(self) -> bool:
        return isinstance(self.objective, Quadratic) and not self.turns

    def _rises_and_falls(self) -> tuple[Array, Array]:
        if not self.changes_are_exact:
            return super()._rises_and_falls()
        # The difference of two translates is affine, and 0 midway between their minimizers.
        slopes = self.objective.gradient(np.diff(self.centers, axis=0))
        offsets = dot(slopes, (self.centers[1:] + self.centers[:-1]) / 2)
        return self.domain.support(slopes) - offsets, self.domain.support(-slopes) + offsets

    @cached_property
    def largest_sampled_change(self) -> float:
        """A quick lower bound on the largest of `changes`."""
        points = samples(self.domain, self.domain.require_bounds(self.centers.shape[1]), 13)
        t = np.unique(np.linspace(1, len(self.centers) - 1, 200).astype(int))
        rounds, pairs = np.unique([t, t - 1], return_inverse=True)
        now, before = self.value(points, rounds[:, None])[pairs]
        changes = np.abs(now - before)
        return float(changes.max(initial=0, where=np.isfinite(changes)))
