"""Σ x² + 3 sin²x, which is PL and not convex.

From Karimi, Nutini and Schmidt, "Linear Convergence of Gradient and Proximal-Gradient Methods
Under the Polyak-Łojasiewicz Condition". Their μ = 1/32 is valid and 5.6 times too cautious.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains import Box
from pltool._engine.objectives.base import Objective, Placement


@component
class Ripple(Objective):
    title: ClassVar[str] = "x² + 3 sin²x (nonconvex)"
    kind: Literal["ripple"] = "ripple"

    def value(self, points: Array) -> Array:
        return (points**2 + 3 * np.sin(points) ** 2).sum(axis=-1)

    def gradient(self, points: Array) -> Array:
        return 2 * points + 3 * np.sin(2 * points)

    @property
    def latex(self) -> str:
        return r"x^2 + 3\sin^2 x + y^2 + 3\sin^2 y"

    def latex_in(self, dimension: int) -> str:
        return self.latex if dimension == 2 else r"\sum_j (\theta_j^2 + 3\sin^2 \theta_j)"

    def default_domain(self, dimension: int) -> Box:
        return Box.centred(4.0, dimension)

    def proved_mu(self, placement: Placement) -> float | None:
        return 0.1755 if placement.separable else None

    def proved_beta(self, placement: Placement) -> float:
        return 8.0

    def proved_convexity(self, placement: Placement) -> float:
        return -4.0
