"""The box lower ≤ θ ≤ upper."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_vector
from pltool._engine.domains.base import Bounds, Domain, require_coordinates


@component
class Box(Domain):
    title: ClassVar[str] = "Box"
    kind: Literal["box"] = "box"
    lower: Vector = parameter((-3.0, -3.0), "Lower corner", "The least value of each coordinate.")
    upper: Vector = parameter((3.0, 3.0), "Upper corner", "The greatest value of each coordinate.")

    def __post_init__(self) -> None:
        require_coordinates("lower", self.lower)
        if len(self.lower) != len(self.upper):
            raise FieldError(
                "upper", f"give {len(self.lower)} coordinates like lower, not {len(self.upper)}."
            )
        for axis, (low, high) in enumerate(zip(self.lower, self.upper, strict=True), start=1):
            if low >= high:
                raise FieldError(
                    "lower",
                    f"coordinate {axis} is {low:g}, which is not below upper's {high:g}. "
                    "Decrease lower or increase upper.",
                )

    @classmethod
    def centred(cls, half_width: float, dimension: int) -> "Box":
        return cls(lower=(-half_width,) * dimension, upper=(half_width,) * dimension)

    @cached_property
    def _corners(self) -> Bounds:
        return np.array(self.lower, dtype=float), np.array(self.upper, dtype=float)

    @property
    def dimension(self) -> int:
        return len(self.lower)

    @property
    def description(self) -> str:
        return f"the box from {format_vector(self.lower)} to {format_vector(self.upper)}"

    def project(self, points: Array) -> Array:
        lower, upper = self._corners
        return np.minimum(np.maximum(points, lower), upper)

    def inequalities(self, point: Array) -> Array:
        lower, upper = self._corners
        return np.concatenate([lower - point, point - upper])

    def linearized(self, point: Array) -> tuple[Array, Array]:
        return self.inequalities(point), np.vstack([-np.eye(len(point)), np.eye(len(point))])

    def bounds(self, dimension: int) -> Bounds:
        return self._corners

    def outline(self, lower: Array, upper: Array) -> Array:
        (left, bottom), (right, top) = self._corners
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
