"""(1 − x)² + b(y − x²)²: a curved valley, which is PL on a box and not on the whole plane."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Box, HalfSpace, MonotoneCone, WholeSpace
from pltool._engine.objectives.base import Placement, PlanarObjective


@component
class Rosenbrock(PlanarObjective):
    title: ClassVar[str] = "Rosenbrock (nonconvex)"
    least_at_origin: ClassVar[bool] = False
    kind: Literal["rosenbrock"] = "rosenbrock"
    steepness: float = parameter(
        1.0,
        "Steepness b",
        "Of the valley's walls. Rosenbrock's own is 100.",
        least=1e-3,
        most=1e4,
        slider=(0.1, 100),
        first=True,
    )

    def value(self, points: Array) -> Array:
        x, y = points[..., 0], points[..., 1]
        return (1 - x) ** 2 + self.steepness * (y - x**2) ** 2

    def gradient(self, points: Array) -> Array:
        x = points[..., 0]
        wall = 2 * self.steepness * (points[..., 1] - x**2)
        return np.stack([2 * (x - 1) - 2 * x * wall, wall], axis=-1)

    @property
    def latex(self) -> str:
        return rf"(1 - x)^2 + {self.steepness:g}\,(y - x^2)^2"

    def default_domain(self, dimension: int) -> Box:
        return Box(lower=(-2.0, -1.0), upper=(2.0, 5.0))

    def known_minimizer(self, dimension: int) -> Array:
        return np.ones(2)

    def proved_mu(self, placement: Placement) -> float | None:
        # Along y = x² + (x − 1)/(2bx), ‖∇f‖ tends to 1 while the gap grows like x².
        domain = placement.domain
        open_above = isinstance(domain, HalfSpace) and domain.normal[1] <= 0
        return 0.0 if open_above or isinstance(domain, MonotoneCone | WholeSpace) else None
