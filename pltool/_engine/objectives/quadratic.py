"""½(μx² + βy²), optionally rotated. In more dimensions the curvatures run evenly from μ to β."""

import math
from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, rotated
from pltool._engine.core.constants import beta_parameter, mu_parameter, require_ordered
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import latex_number
from pltool._engine.objectives.base import Objective, Placement


@lru_cache(maxsize=64)
def _hessian(mu: float, beta: float, degrees: float, dimension: int) -> Array:
    axes: Array = np.eye(dimension)
    if dimension > 1:
        axes = rotated(axes, math.radians(degrees))
    return axes.T * np.linspace(mu, beta, dimension) @ axes


@component
class Quadratic(Objective):
    title: ClassVar[str] = "Quadratic"
    kind: Literal["quadratic"] = "quadratic"
    mu: float = mu_parameter(0.5)
    beta: float = beta_parameter(4.0)
    angle: float = parameter(
        0.0,
        "Tilt, in degrees",
        "Turns the slow axis away from the x axis.",
        least=-360,
        most=360,
        slider=(0, 180),
        linear=True,
    )

    def __post_init__(self) -> None:
        require_ordered(self.mu, self.beta)

    def hessian(self, dimension: int) -> Array:
        return _hessian(self.mu, self.beta, self.angle, dimension)

    def value(self, points: Array) -> Array:
        return dot(points, self.gradient(points)) / 2

    def gradient(self, points: Array) -> Array:
        return points @ self.hessian(points.shape[-1])

    @property
    def latex(self) -> str:
        return self.latex_in(2)

    def latex_in(self, dimension: int) -> str:
        mu, beta = latex_number(self.mu), latex_number(self.beta)
        if dimension == 1:
            return rf"\tfrac12 \cdot {mu}\,x^2"
        tilt = rf"\text{{, turned by }} {self.angle:g}^\circ" if self.angle else ""
        if dimension == 2:
            return rf"\tfrac12({mu}\,x^2 + {beta}\,y^2){tilt}"
        evenly = rf"a_j \text{{ evenly from }} {mu} \text{{ to }} {beta}"
        return rf"\tfrac12\sum_j a_j \theta_j^2,\ {evenly}{tilt}"

    def proved_mu(self, placement: Placement) -> float:
        return self.mu

    def proved_beta(self, placement: Placement) -> float:
        return self.beta

    def proved_convexity(self, placement: Placement) -> float:
        return self.mu
