"""Lower and upper limits on each variable, as Python callers give them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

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

    @property
    def description(self) -> str:
        return "the given bounds" if self._sides.any() else "the whole space"

    @property
    def _sides(self) -> NDArray[np.bool_]:
        return np.isfinite(np.r_[self.lower, self.upper])

    def inequalities(self, point: Array) -> Array:
        return np.concatenate([self.lower - point, point - self.upper])[self._sides]

    def linearized(self, point: Array) -> tuple[Array, Array]:
        axes = np.eye(len(point))
        return self.inequalities(point), np.vstack([-axes, axes])[self._sides]

    def bounds(self, dimension: int) -> Bounds | None:
        return (self.lower, self.upper) if np.isfinite(self.upper - self.lower).all() else None
