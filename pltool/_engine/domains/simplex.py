"""The probability simplex: θ ≥ 0 with Σθ = 1."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains.base import Bounds, Domain


def project_onto_simplex(points: Array, total: float = 1.0) -> Array:
    """Lower every coordinate by the one amount that leaves positive parts adding up to `total`."""
    points = points - points.max(axis=-1, keepdims=True)  # keeps `total` from being rounded away
    descending = -np.sort(-points, axis=-1)
    amounts = (np.cumsum(descending, axis=-1) - total) / np.arange(1, points.shape[-1] + 1)
    return np.maximum(points - amounts.max(axis=-1, keepdims=True), 0)


@component
class Simplex(Domain):
    title: ClassVar[str] = "Simplex"
    kind: Literal["simplex"] = "simplex"

    def project(self, points: Array) -> Array:
        return project_onto_simplex(points)

    def inequalities(self, point: Array) -> Array:
        return -point

    def equalities(self, point: Array) -> Array:
        return np.atleast_1d(point.sum() - 1)

    def bounds(self, dimension: int) -> Bounds:
        return np.zeros(dimension), np.ones(dimension)

    def support(self, directions: Array) -> Array:
        return directions.max(axis=-1)

    def lowest_point(self, slope: Array) -> Array:
        return np.eye(len(slope))[slope.argmin()]

    def diameter(self, dimension: int) -> float:
        return 2**0.5 if dimension > 1 else 0.0

    def outline(self, lower: Array, upper: Array) -> Array:
        return np.eye(2)
