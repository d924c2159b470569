"""The Euclidean ball ‖θ − center‖ ≤ radius."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_number, format_vector
from pltool._engine.domains.base import Bounds, Domain, require_coordinates


@component
class Ball(Domain):
    title: ClassVar[str] = "Ball"
    kind: Literal["ball"] = "ball"
    center: Vector = parameter((0.0, 0.0), "Centre", "The middle of the ball.")
    radius: float = parameter(
        3.0, "Radius", "How far the ball reaches.", least=1e-9, most=1e9, slider=(0.2, 10)
    )

    def __post_init__(self) -> None:
        require_coordinates("center", self.center)

    @cached_property
    def _center(self) -> Array:
        return np.array(self.center, dtype=float)

    @property
    def dimension(self) -> int:
        return len(self.center)

    @property
    def description(self) -> str:
        return (
            f"the ball of radius {format_number(self.radius, 6)} round {format_vector(self.center)}"
        )

    def project(self, points: Array) -> Array:
        offsets = points - self._center
        distances = norm(offsets)[..., None]
        on_sphere = self._center + offsets * (self.radius / np.maximum(distances, self.radius))
        return np.where(distances > self.radius, on_sphere, points)

    def inequalities(self, point: Array) -> Array:
        offset = point - self._center
        return np.atleast_1d((dot(offset, offset) - self.radius**2) / (2 * self.radius))

    def bounds(self, dimension: int) -> Bounds:
        return self._center - self.radius, self._center + self.radius

    def support(self, directions: Array) -> Array:
        return dot(directions, self._center) + self.radius * norm(directions)

    def lowest_point(self, slope: Array) -> Array:
        if not slope.any():
            return self._center
        slope = slope / np.abs(slope).max()  # or its square might underflow
        return self._center - self.radius * slope / norm(slope)

    def diameter(self, dimension: int) -> float:
        return 2 * self.radius

    def farthest(self, point: Array) -> float:
        return float(norm(point - self._center)) + self.radius
