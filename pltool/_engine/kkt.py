"""How nearly a point and its multipliers meet the Karush–Kuhn–Tucker conditions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pltool._engine.arrays import Array, norm
from pltool._engine.problems import Problem

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Kkt:
    stationarity: float
    """The length of the part of ∇g_0 + Σ λ_i ∇g_i that the domain does not hold back."""
    violation: float
    slackness: float
    """The largest |λ_i g_i|."""
    relative: float
    """The worst of the three, each as a share of the terms that it is made of."""
    active: NDArray[np.bool_]
    """For each inequality, whether the point is on or past it, or near it and held back."""
    descent: Array
    """A point very slightly downhill on the Lagrangian."""

    @property
    def residual(self) -> float:
        return max(self.stationarity, self.violation, self.slackness)

    @classmethod
    def at(cls, problem: Problem, point: Array, values: Array, multipliers: Array) -> "Kkt":
        weights, length = np.r_[1, multipliers], 1 + float(norm(point))
        slope = np.nan_to_num(problem.functions.gradient(point, weights)).clip(-1e100, 1e100)
        size = 1e-7 * length / (float(norm(slope)) or 1)
        descent = problem.domain.project(point - size * slope)
        stationarity = float(norm(descent - point)) / size
        # At a free minimum every term vanishes, and only the slope at the start is left to go by.
        pulls = weights * np.nan_to_num(problem.functions.steepness(point), posinf=0)
        pull = max(float(pulls.sum()), 1e-3 * float(problem.slopes[0]))
        slackness = float(np.abs(multipliers * values[1:]).max(initial=0))
        shares = values[1:] / problem.units(point)[1:]
        relative = max(stationarity / pull, slackness / (pull * length), shares.max(initial=0))
        violation = float(values[1:].max(initial=0))
        active = shares > np.where(pulls[1:] > 1e-2 * pull, -1e-2, -1e-4)
        return cls(stationarity, violation, slackness, float(relative), active, descent)
