"""The ℓ1 ball Σ|θ_j − center_j| ≤ radius."""

from itertools import product
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_number, format_vector
from pltool._engine.domains.base import Bounds, Domain, require_coordinates
from pltool._engine.domains.simplex import project_onto_simplex

_MOST_DIMENSIONS_BY_FACES = 6


@component
class L1Ball(Domain):
    title: ClassVar[str] = "ℓ1 ball"
    kind: Literal["l1_ball"] = "l1_ball"
    center: Vector = parameter((0.0, 0.0), "Centre", "The middle of the ball.")
    radius: float = parameter(
        3.0, "Radius", "How far its corners reach.", least=1e-9, most=1e9, slider=(0.2, 10)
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
        radius = format_number(self.radius, 6)
        return f"the ℓ1 ball of radius {radius} round {format_vector(self.center)}"

    def project(self, points: Array) -> Array:
        """Soft thresholding: the magnitudes go onto a simplex, and the signs stay."""
        offsets = points - self._center
        sizes = np.abs(offsets)
        on_face = self._center + np.sign(offsets) * project_onto_simplex(sizes, self.radius)
        return np.where(sizes.sum(axis=-1, keepdims=True) > self.radius, on_face, points)

    def inequalities(self, point: Array) -> Array:
        """One for each of the 2^d faces or, where those are too many, the nearest face alone."""
        offset = point - self._center
        if self.dimension > _MOST_DIMENSIONS_BY_FACES:
            return np.atleast_1d(np.abs(offset).sum() - self.radius)
        return np.array(list(product((-1.0, 1.0), repeat=self.dimension))) @ offset - self.radius

    def bounds(self, dimension: int) -> Bounds:
        return self._center - self.radius, self._center + self.radius

    def support(self, directions: Array) -> Array:
        return dot(directions, self._center) + self.radius * np.abs(directions).max(axis=-1)

    def lowest_point(self, slope: Array) -> Array:
        steepest = np.eye(len(slope))[np.abs(slope).argmax()]
        return self._center - self.radius * np.sign(slope) * steepest

    def diameter(self, dimension: int) -> float:
        return 2 * self.radius

    def farthest(self, point: Array) -> float:
        offset = point - self._center
        reach = self.radius * (self.radius + 2 * np.abs(offset).max())
        return float(np.sqrt(dot(offset, offset) + reach))

    def outline(self, lower: Array, upper: Array) -> Array:
        return self._center + self.radius * np.vstack([np.eye(2), -np.eye(2)])
