"""What a descent method did, and the measures that theorems bound."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, Integers, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.objectives.composite import Splitting
from pltool._engine.objectives.properties import FunctionProperties


@dataclass(frozen=True)
class DescentHistory:
    properties: FunctionProperties
    size: float
    """η, or 1/β for a method that has no one step size."""
    points: Array
    """The start and every landing, up to the last at which the function is finite."""
    outside: NDArray[np.bool]
    """Which points are not in the domain. They have no gap."""
    origins: Array
    """These and the rest have a row for each step, and hold the parts of its `Step`."""
    gradients: Array
    unprojected: Array
    extras: Mapping[str, Array]
    calls: Integers
    value_calls: Integers
    hessian_calls: Integers

    @cached_property
    def costs(self) -> Integers:
        """The calls to the oracle before each point. A Hessian counts as d gradients."""
        hessians = self.hessian_calls * self.points.shape[-1]
        return np.cumsum(np.r_[0, self.calls + self.value_calls + hessians])

    @cached_property
    def splitting(self) -> Splitting:
        return Splitting.of(self.properties)

    @cached_property
    def k(self) -> Integers:
        """The number of steps before each point."""
        return np.arange(len(self.points))

    @cached_property
    def values(self) -> Array:
        return self.properties.objective.value(self.points)

    @cached_property
    def gaps(self) -> Array:
        return np.where(self.outside, np.nan, self.properties.gaps(self.points))

    @cached_property
    def distances(self) -> Array:
        return norm(self.points - self.properties.minimizer)

    @cached_property
    def corrections(self) -> Array:
        """How far the projection, or the prox, moved each step."""
        return norm(self.unprojected - self.points[1:])

    @cached_property
    def promised(self) -> Array:
        """D, with 1/η as β, at each point that a step leaves."""
        points, split = self.points[:-1], self.splitting
        moves = split.step(points, self.size) - points
        progress = promised_progress(split.smooth.gradient(points), moves, 1 / self.size)
        if split.weight:
            progress -= 2 / self.size * (split.penalty(points + moves) - split.penalty(points))
        return np.where(self.outside[:-1], np.nan, progress)

    @cached_property
    def stationarity(self) -> Array:
        """The least D so far."""
        return np.fmin.accumulate(np.r_[self.promised, np.inf])
