"""What every domain Θ provides."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import MAX_DIMENSION

Bounds = tuple[Array, Array]


class Domain(ABC):
    """A closed convex set."""

    title: ClassVar[str]
    convex: ClassVar[bool] = True
    """False only for the projection lab's counterexample."""

    @property
    def dimension(self) -> int | None:
        """None if the set exists in every dimension."""
        return None

    @property
    def description(self) -> str:
        """As it would stand in a sentence."""
        return f"the {self.title.lower()}"

    @abstractmethod
    def project(self, points: Array) -> Array:
        """The nearest point of the set to each point."""

    @abstractmethod
    def inequalities(self, point: Array) -> Array:
        """Smooth functions that are at most 0 on the set, for solvers that cannot project."""

    def equalities(self, point: Array) -> Array:
        """Affine functions that are 0 on the set."""
        return np.empty(0)

    def linearized(self, point: Array) -> tuple[Array, Array]:
        """Functions that are at most 0 on the set, and their gradients.

        None is worse than quadratic where it is smooth, so central differences are exact.
        """

        def walls(at: Array) -> Array:
            level = self.equalities(at)
            return np.concatenate([self.inequalities(at), level, -level])

        width = 1e-4 * (1 + np.abs(point).max())
        columns = [walls(point + step) - walls(point - step) for step in width * np.eye(len(point))]
        return walls(point), np.transpose(columns) / (2 * width)

    def bounds(self, dimension: int) -> Bounds | None:
        """The smallest box that holds the set, or None if it is unbounded."""
        return None

    def support(self, directions: Array) -> Array:
        """An upper bound on ⟨direction, θ⟩ over a bounded set: by default, its box's."""
        lower, upper = self.require_bounds(directions.shape[-1])
        return dot(directions, (lower + upper) / 2) + dot(np.abs(directions), (upper - lower) / 2)

    def lowest_point(self, slope: Array) -> Array:
        """Where ⟨slope, θ⟩ is least on a bounded set: by default, a corner of its box."""
        return np.where(slope > 0, *self.require_bounds(len(slope)))

    def diameter(self, dimension: int) -> float:
        """Of a bounded set: by default, its box's."""
        lower, upper = self.require_bounds(dimension)
        return float(norm(upper - lower))

    def farthest(self, point: Array) -> float:
        """An upper bound on the distance from a point to those of a bounded set."""
        lower, upper = self.require_bounds(len(point))
        return float(norm(np.maximum(upper - point, point - lower)))

    def require_bounds(self, dimension: int) -> Bounds:
        bounds = self.bounds(dimension)
        if bounds is None:
            raise FieldError("domain", "this needs a bounded domain. Choose a box or a ball.")
        return bounds

    def contains(self, points: Array) -> bool:
        return bool(np.all(norm(self.project(points) - points) <= 1e-12 * (1 + norm(points))))

    def outline(self, lower: Array, upper: Array) -> Array:
        """The boundary in the plane as a polygon, wherever it crosses the given window."""
        angles = np.linspace(0, 2 * np.pi, 181)[:-1]
        ring = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        return self.project((lower + upper) / 2 + 4 * norm(upper - lower) * ring)


def require_coordinates(name: str, vector: Vector) -> None:
    if not 1 <= len(vector) <= MAX_DIMENSION:
        raise FieldError(name, f"give 1 to {MAX_DIMENSION} coordinates, not {len(vector)}.")
