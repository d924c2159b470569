"""Lower and upper limits on each variable, as Python callers give them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains.base import Bounds, Domain


@dataclass(frozen=True)
class Limits(Domain):
    """A box in any dimension, whose sides may be missing or meet."""

    title: ClassVar[str] = "Bounds"
    lower: Array
    upper: Array

    def project(self, points: Array) -> Array:
        return np.minimum(np.maximum(points, self.lower), self.upper)

    def inequalities(self, point: Array) -> Array:
        return np.concatenate([self.lower - point, point - self.upper])

    def linearized(self, point: Array) -> tuple[Array, Array]:
        walls, axes = self.inequalities(point), np.eye(len(point))
        return walls[np.isfinite(walls)], np.vstack([-axes, axes])[np.isfinite(walls)]

    def bounds(self, dimension: int) -> Bounds | None:
        return (self.lower, self.upper) if np.isfinite(self.upper - self.lower).all() else None
