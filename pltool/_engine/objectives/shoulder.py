"""Σ w(|θ_j|): a steep bowl, a concave shoulder, then a shallow bowl. Both constants are exact.

With s = β√(2μ/(μ+β)) and b = 2 − s/β,

    w(u) = βu²/2                  up to 1
         = β − β(2 − u)²/2        from 1 to b
         = (s + μ(u − b))²/(2μ)   beyond b, where the PL inequality is an equality.
"""

import math
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import beta_parameter, mu_parameter, require_ordered
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component
from pltool._engine.objectives.base import Objective, Placement


@component
class Shoulder(Objective):
    title: ClassVar[str] = "Shoulder (nonconvex)"
    kind: Literal["shoulder"] = "shoulder"
    mu: float = mu_parameter(0.5)
    beta: float = beta_parameter(4.0)

    def __post_init__(self) -> None:
        require_ordered(self.mu, self.beta)

    @cached_property
    def _joint(self) -> tuple[float, float]:
        """Where the shoulder ends, and the slope there."""
        slope = self.beta * math.sqrt(2 * self.mu / (self.mu + self.beta))
        return 2 - slope / self.beta, slope

    def value(self, points: Array) -> Array:
        end, slope = self._joint
        u = np.abs(points)
        near = np.where(u <= 1, self.beta * u**2 / 2, self.beta * (1 - (2 - u) ** 2 / 2))
        far = (slope + self.mu * (u - end)) ** 2 / (2 * self.mu)
        return np.where(u <= end, near, far).sum(axis=-1)

    def gradient(self, points: Array) -> Array:
        end, slope = self._joint
        u = np.abs(points)
        steepness = np.where(
            u <= end, self.beta * np.minimum(u, 2 - u), slope + self.mu * (u - end)
        )
        return np.copysign(steepness, points)

    @property
    def latex(self) -> str:
        return r"w(|x|) + w(|y|),\ w \text{ a bowl with a shoulder}"

    def latex_in(self, dimension: int) -> str:
        summed = r"\sum_j w(|\theta_j|),\ w \text{ a bowl with a shoulder}"
        return self.latex if dimension == 2 else summed

    def proved_mu(self, placement: Placement) -> float | None:
        return self.mu if placement.separable else None

    def proved_beta(self, placement: Placement) -> float:
        return self.beta
