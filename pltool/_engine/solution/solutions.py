"""Four ways to turn the rounds of a game into an answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.solution.shrinking import best_index, shrink


@dataclass(frozen=True)
class Solution:
    """A distribution over points. A single point has the one weight 1."""

    points: Array
    weights: Array
    values: Array
    """The expectations of g_0, …, g_m."""

    @classmethod
    def mixing(cls, points: Array, values: Array, weights: Array) -> "Solution":
        return cls(points, weights, weights @ values)

    @property
    def objective(self) -> float:
        return float(self.values[0])

    @property
    def max_violation(self) -> float:
        return float(self.values[1:].max(initial=0))

    def summary(self, sign: int = 1) -> dict[str, Any]:
        """`sign` turns g_0 into the objective as the user wrote it."""
        return {
            "points": self.points,
            "weights": self.weights,
            "objective": sign * self.objective + 0.0,
            "max_violation": self.max_violation,
        }


@dataclass(frozen=True)
class Solutions:
    last: Solution
    best: Solution
    mixture: Solution
    """Round t has probability proportional to λ_{t,0}."""
    shrunk: Solution
    kept_rounds: Integers
    """The rounds of the shrunk mixture, from 0."""
    feasible: bool
    """Whether some mixture of the rounds meets the constraints."""

    @classmethod
    def of(
        cls, points: Array, values: Array, objective_weights: Array, units: Array | None = None
    ) -> "Solutions":
        """`units` are the sizes of g_0, …, g_m, as for `shrink`."""

        def single(index: int) -> Solution:
            return Solution(points[[index]], np.ones(1), values[index])

        blend = shrink(values, units)
        return cls(
            last=single(-1),
            best=single(best_index(values, units)),
            mixture=Solution.mixing(points, values, objective_weights / objective_weights.sum()),
            shrunk=Solution.mixing(points[blend.indices], values[blend.indices], blend.weights),
            kept_rounds=blend.indices,
            feasible=blend.feasible,
        )

    def named(self) -> dict[str, Solution]:
        return {name: getattr(self, name) for name in ("last", "best", "mixture", "shrunk")}
