"""A weighted mean of ½(y − sin x)² and ½(y + sin x)². Each is PL, and no mean of them is."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.text import latex_number
from pltool._engine.domains import Box
from pltool._engine.objectives.base import Placement, PlanarObjective
from pltool._engine.objectives.sine_valley import SineValley

_VALLEY = SineValley()
_MIRROR = np.array([1.0, -1.0])


@component
class TwoValleys(PlanarObjective):
    title: ClassVar[str] = "Mean of two valleys (not PL)"
    kind: Literal["two_valleys"] = "two_valleys"
    weight: float = parameter(
        0.5,
        "Weight of the second",
        "At 0 or 1 there is one valley, which is PL. Anywhere between there is a saddle.",
        least=0,
        most=1,
        slider=(0, 1),
        linear=True,
        first=True,
    )

    def value(self, points: Array) -> Array:
        first, second = _VALLEY.value(points), _VALLEY.value(points * _MIRROR)
        return (1 - self.weight) * first + self.weight * second

    def gradient(self, points: Array) -> Array:
        first, second = _VALLEY.gradient(points), _VALLEY.gradient(points * _MIRROR) * _MIRROR
        return (1 - self.weight) * first + self.weight * second

    @property
    def latex(self) -> str:
        first, second = (1 - self.weight) / 2, self.weight / 2
        return rf"{latex_number(first)}\,(y - \sin x)^2 + {latex_number(second)}\,(y + \sin x)^2"

    def default_domain(self, dimension: int) -> Box:
        return Box.centred(3.5, dimension)

    def floors(self, x: Array) -> dict[str, Array]:
        return {"first valley": np.sin(x), "second valley": -np.sin(x)}

    def proved_mu(self, placement: Placement) -> float | None:
        if self.weight in (0, 1):
            return _VALLEY.proved_mu(placement)
        saddle = placement.origins[0] + (np.pi / 2, 1 - 2 * self.weight)
        return 0.0 if placement.holds_origin and placement.domain.contains(saddle) else None

    def proved_beta(self, placement: Placement) -> float | None:
        return _VALLEY.proved_beta(placement)
