"""The circle, which is not convex, and so is a domain in no other lab."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains.base import Bounds, Domain


@component
class Circle(Domain):
    title: ClassVar[str] = "Circle (not convex)"
    convex: ClassVar[bool] = False
    kind: Literal["circle"] = "circle"
    center: Vector = parameter((0.0, 0.0), "Centre", "The middle, which is not on the circle.")
    radius: float = parameter(
        2.0, "Radius", "Its distance from the centre.", least=1e-9, most=1e9, slider=(0.2, 10)
    )

    def __post_init__(self) -> None:
        if len(self.center) != 2:
            raise FieldError("center", f"give 2 coordinates, not {len(self.center)}.")

    @property
    def dimension(self) -> int:
        return 2

    def project(self, points: Array) -> Array:
        """From the centre every point is nearest, and this gives the rightmost."""
        offsets = points - self.center
        offsets = np.where(norm(offsets)[..., None] > 0, offsets, (1.0, 0.0))
        return self.center + self.radius * offsets / norm(offsets)[..., None]

    def inequalities(self, point: Array) -> Array:
        return np.empty(0)

    def equalities(self, point: Array) -> Array:
        return np.atleast_1d(dot(point - self.center, point - self.center) - self.radius**2)

    def bounds(self, dimension: int) -> Bounds:
        return np.subtract(self.center, self.radius), np.add(self.center, self.radius)
