"""The convex hull of some points in the plane."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_vector
from pltool._engine.domains.base import Bounds, Domain
from pltool._engine.numerics.hull import hull_indices


@component
class Corner:
    title: ClassVar[str] = "Corner"
    at: Vector = parameter((3.0, 3.0), "Place", "Its x and y.")

    def __post_init__(self) -> None:
        if len(self.at) != 2:
            raise FieldError("at", f"give 2 coordinates, not {len(self.at)}.")


_FLAT = 1e-12
_PENTAGON = ((-2.5, -1.5), (1.0, -2.5), (2.8, 0.0), (1.2, 2.5), (-2.0, 1.8))


@component
class Polygon(Domain):
    title: ClassVar[str] = "Convex polygon"
    kind: Literal["polygon"] = "polygon"
    corners: tuple[Corner, ...] = parameter(
        tuple(Corner(at=place) for place in _PENTAGON),
        "Corners",
        "In any order. The polygon is the smallest convex one that holds them all.",
        longest=24,
    )

    def __post_init__(self) -> None:
        places = self._places
        if len(places) < 3 or np.linalg.norm(places - places[0], -2) <= _FLAT * abs(places).max():
            raise FieldError("corners", "give at least 3 that are not on one line.")

    @property
    def _places(self) -> Array:
        return np.array([corner.at for corner in self.corners], dtype=float)

    @cached_property
    def _vertices(self) -> Array:
        """Anticlockwise."""
        return self._places[hull_indices(self._places)]

    @cached_property
    def _edges(self) -> Array:
        return np.roll(self._vertices, -1, axis=0) - self._vertices

    @cached_property
    def _normals(self) -> Array:
        return self._edges[:, ::-1] * (1, -1) / norm(self._edges)[:, None]

    @cached_property
    def _segments(self) -> tuple[Array, Array]:
        """Each edge from the end that is nearer the origin, since a far one would cost digits."""
        tails, heads = self._vertices, np.roll(self._vertices, -1, axis=0)
        turned = (norm(heads) < norm(tails))[:, None]
        return np.where(turned, heads, tails), np.where(turned, -self._edges, self._edges)

    @cached_property
    def _offsets(self) -> Array:
        return dot(self._normals, self._segments[0])

    @property
    def dimension(self) -> int:
        return 2

    @property
    def description(self) -> str:
        return "the polygon with corners " + ", ".join(map(format_vector, self._vertices))

    def project(self, points: Array) -> Array:
        """Outside, the nearest point is on an edge that the point is farthest beyond."""
        beyond = self.inequalities(points)
        edge = beyond.argmax(axis=-1)
        tail, along = self._segments[0][edge], self._segments[1][edge]
        share = np.minimum(np.maximum(dot(points - tail, along) / dot(along, along), 0), 1)
        inside = beyond.max(axis=-1, keepdims=True) <= 0
        return np.where(inside, points, tail + share[..., None] * along)

    def inequalities(self, point: Array) -> Array:
        return point @ self._normals.T - self._offsets

    def bounds(self, dimension: int) -> Bounds:
        return self._vertices.min(axis=0), self._vertices.max(axis=0)

    def support(self, directions: Array) -> Array:
        return (directions @ self._vertices.T).max(axis=-1)

    def lowest_point(self, slope: Array) -> Array:
        return self._vertices[(self._vertices @ slope).argmin()]

    def diameter(self, dimension: int) -> float:
        return max(map(self.farthest, self._vertices))

    def farthest(self, point: Array) -> float:
        return float(norm(self._vertices - point).max())

    def outline(self, lower: Array, upper: Array) -> Array:
        return self._vertices
