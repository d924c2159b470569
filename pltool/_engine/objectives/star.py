"""½r²(μ + B(1 + cos kφ)) with B = 2(β − μ)/k²: star-convex, with both constants exact."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, joined, planar_coordinates
from pltool._engine.core.constants import beta_parameter, mu_parameter, require_ordered
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import latex_number
from pltool._engine.objectives.base import Placement, PlanarObjective


@component
class Star(PlanarObjective):
    title: ClassVar[str] = "Star (nonconvex)"
    kind: Literal["star"] = "star"
    mu: float = mu_parameter(0.5)
    beta: float = beta_parameter(8.0)
    arms: int = parameter(
        5, "Arms", "How many valleys run outwards.", least=3, most=24, slider=(3, 12), linear=True
    )

    def __post_init__(self) -> None:
        require_ordered(self.mu, self.beta)

    @cached_property
    def _ripple(self) -> float:
        return 2 * (self.beta - self.mu) / self.arms**2

    def value(self, points: Array) -> Array:
        maths, x, y = planar_coordinates(points)
        curvature = self.mu + self._ripple * (1 + maths.cos(self.arms * maths.atan2(y, x)))
        return np.asarray(curvature * (x * x + y * y) / 2)[()]

    def gradient(self, points: Array) -> Array:
        maths, x, y = planar_coordinates(points)
        phase = self.arms * maths.atan2(y, x)
        outwards = self.mu + self._ripple * (1 + maths.cos(phase))
        around = -self._ripple * self.arms / 2 * maths.sin(phase)
        return joined([outwards * x - around * y, outwards * y + around * x])

    @property
    def latex(self) -> str:
        mu, ripple = latex_number(self.mu), latex_number(self._ripple, 3)
        return rf"\tfrac12 r^2({mu} + {ripple}\,(1 + \cos {self.arms}\varphi))"

    def proved_mu(self, placement: Placement) -> float | None:
        # ⟨∇f, θ⟩ = 2f ≥ f + μr²/2, so the step to the origin alone promises D/2 ≥ μf.
        return self.mu if placement.holds_origin else None

    def proved_beta(self, placement: Placement) -> float:
        return self.beta

    def proved_star_convex(self, placement: Placement) -> bool:
        return placement.holds_origin
