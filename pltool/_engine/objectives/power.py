"""‖θ‖^p with p > 2: so flat at its minimum that it is Kurdyka–Łojasiewicz and not PL."""

from typing import ClassVar, Literal

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Ball
from pltool._engine.objectives.base import Objective, Placement


@component
class Power(Objective):
    title: ClassVar[str] = "‖θ‖ᵖ (not PL)"
    kind: Literal["power"] = "power"
    exponent: float = parameter(
        4.0,
        "Exponent p",
        "The higher it is, the flatter the function is round its minimum.",
        above=2,
        most=12,
        slider=(2.5, 8),
        linear=True,
        first=True,
    )

    def value(self, points: Array) -> Array:
        return dot(points, points) ** (self.exponent / 2)

    def gradient(self, points: Array) -> Array:
        return self.exponent * dot(points, points)[..., None] ** (self.exponent / 2 - 1) * points

    @property
    def latex(self) -> str:
        return rf"\|\theta\|^{{{self.exponent:g}}}"

    def default_domain(self, dimension: int) -> Ball:
        return Ball(center=(0.0,) * dimension, radius=1.0)

    def proved_mu(self, placement: Placement) -> float | None:
        return 0.0 if placement.holds_origin else None

    def proved_beta(self, placement: Placement) -> float | None:
        p, radius = self.exponent, placement.radius
        return None if radius is None else p * (p - 1) * radius ** (p - 2)

    def proved_convexity(self, placement: Placement) -> float:
        return 0.0

    def proved_power(self, placement: Placement) -> float | None:
        return self.exponent if placement.holds_origin else None
