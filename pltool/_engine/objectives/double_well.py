"""(x² − 1)²/4 + y²/2: two minimizers with a saddle between them, so not PL."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains import Box
from pltool._engine.objectives.base import Placement, PlanarObjective


@component
class DoubleWell(PlanarObjective):
    title: ClassVar[str] = "Double well (not PL)"
    least_at_origin: ClassVar[bool] = False
    kind: Literal["double_well"] = "double_well"

    def value(self, points: Array) -> Array:
        return (points[..., 0] ** 2 - 1) ** 2 / 4 + points[..., 1] ** 2 / 2

    def gradient(self, points: Array) -> Array:
        x = points[..., 0]
        return np.stack([x * (x**2 - 1), points[..., 1]], axis=-1)

    @property
    def latex(self) -> str:
        return r"\tfrac14(x^2 - 1)^2 + \tfrac12 y^2"

    def default_domain(self, dimension: int) -> Box:
        return Box.centred(2.0, dimension)

    def known_minimizer(self, dimension: int) -> Array:
        return np.array([1.0, 0.0])

    def proved_mu(self, placement: Placement) -> float | None:
        saddle_and_minimizer = placement.origins[0] + np.array([[0.0, 0.0], [1.0, 0.0]])
        return 0.0 if placement.domain.contains(saddle_and_minimizer) else None

    def proved_beta(self, placement: Placement) -> float | None:
        bounds = placement.domain.bounds(2)
        if bounds is None or placement.turns:
            return None
        width = float(np.abs(np.array(bounds)[:, 0, None] - placement.origins[:, 0]).max())
        return max(3 * width**2 - 1, 1.0)

    def proved_convexity(self, placement: Placement) -> float:
        return -1.0
