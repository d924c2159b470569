"""½(y − sin x)², whose minimizers form a curve."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains import Box, WholeSpace
from pltool._engine.objectives.base import Placement, PlanarObjective


@component
class SineValley(PlanarObjective):
    title: ClassVar[str] = "Sine valley (nonconvex)"
    kind: Literal["sine_valley"] = "sine_valley"

    def value(self, points: Array) -> Array:
        return (points[..., 1] - np.sin(points[..., 0])) ** 2 / 2

    def gradient(self, points: Array) -> Array:
        x = points[..., 0]
        height = points[..., 1] - np.sin(x)
        return np.stack([-height * np.cos(x), height], axis=-1)

    @property
    def latex(self) -> str:
        return r"\tfrac12(y - \sin x)^2"

    def floors(self, x: Array) -> dict[str, Array]:
        return {"minimizers": np.sin(x)}

    def proved_mu(self, placement: Placement) -> float | None:
        domain, heights = placement.domain, placement.origins[:, 1]
        if isinstance(domain, Box) and not placement.turns:
            holds_floor = (
                domain.lower[1] <= heights.min() - 1 <= heights.max() + 1 <= domain.upper[1]
            )
            return 1.0 if holds_floor else None
        return 1.0 if isinstance(domain, WholeSpace) else None

    def proved_beta(self, placement: Placement) -> float | None:
        bounds = placement.domain.bounds(2)
        if bounds is None:
            return None
        if placement.turns:
            height = max(placement.domain.farthest(origin) for origin in placement.origins)
        else:
            height = float(np.abs(np.array(bounds)[:, 1, None] - placement.origins[:, 1]).max())
        return max(height, 2.0) + 1
