"""The half-space ⟨normal, θ⟩ ≤ offset."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, dot, norm
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import format_number, format_vector
from pltool._engine.domains.base import Domain, require_coordinates


@component
class HalfSpace(Domain):
    title: ClassVar[str] = "Half-space"
    kind: Literal["half_space"] = "half_space"
    normal: Vector = parameter((1.0, 2.0), "Normal", "Points out of the set.")
    offset: float = parameter(
        1.0,
        "Offset",
        "The most that ⟨normal, θ⟩ may be.",
        least=-1e9,
        most=1e9,
        slider=(-5, 5),
        linear=True,
    )

    def __post_init__(self) -> None:
        require_coordinates("normal", self.normal)
        if self._length < 1e-9:
            raise FieldError("normal", "it has no direction. Give a coordinate that is not 0.")

    @cached_property
    def _length(self) -> float:
        return float(norm(np.array(self.normal, dtype=float)))

    @cached_property
    def _outwards(self) -> Array:
        return np.array(self.normal) / self._length

    @property
    def dimension(self) -> int:
        return len(self.normal)

    @property
    def description(self) -> str:
        return f"the half-space ⟨{format_vector(self.normal)}, θ⟩ ≤ {format_number(self.offset, 6)}"

    def project(self, points: Array) -> Array:
        return points - np.maximum(self.inequalities(points), 0) * self._outwards

    def inequalities(self, point: Array) -> Array:
        return (dot(point, self._outwards) - self.offset / self._length)[..., None]
