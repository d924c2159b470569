"""½Σ (leaky(θ_j) − c)²: a layer of leaky ReLUs fitted to a target. Only c = 0 is smooth."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Box, WholeSpace
from pltool._engine.objectives.base import Objective, Placement


@component
class Leaky(Objective):
    title: ClassVar[str] = "Leaky ReLU"
    least_at_origin: ClassVar[bool] = False
    kind: Literal["leaky_relu"] = "leaky_relu"
    slope: float = parameter(
        0.4,
        "Leak a",
        "The slope on the negative side. The PL constant is a².",
        least=1e-3,
        most=1,
        slider=(0.05, 1),
        first=True,
    )
    target: float = parameter(
        0.0,
        "Target c",
        "What each unit should output. Anything but 0 makes the gradient jump.",
        least=-1e3,
        most=1e3,
        slider=(-1, 2),
        linear=True,
        first=True,
    )

    def _gains(self, points: Array) -> Array:
        return np.where(points < 0, self.slope, 1.0)

    def value(self, points: Array) -> Array:
        return ((self._gains(points) * points - self.target) ** 2).sum(axis=-1) / 2

    def gradient(self, points: Array) -> Array:
        gains = self._gains(points)
        return gains * (gains * points - self.target)

    @property
    def latex(self) -> str:
        unit = rf"\max(\theta_j, {self.slope:g}\,\theta_j)"
        return r"\tfrac12\sum_j " + (
            f"({unit} {-self.target:+g})^2" if self.target else unit + "^2"
        )

    def known_minimizer(self, dimension: int) -> Array:
        targets = np.full(dimension, self.target)
        return targets / self._gains(targets)

    def proved_mu(self, placement: Placement) -> float | None:
        domain, origins = placement.domain, placement.origins
        minimizers = origins + self.known_minimizer(origins.shape[-1])
        # A step never passes the minimizer, so a box that holds it never interferes.
        free = isinstance(domain, Box | WholeSpace) and domain.contains(minimizers)
        return self.slope**2 if self.target <= 0 or (free and not placement.turns) else None

    def proved_beta(self, placement: Placement) -> float | None:
        return 1.0 if self.target == 0 or self.slope == 1 else None

    def proved_convexity(self, placement: Placement) -> float | None:
        return self.slope**2 if self.target <= 0 or self.slope == 1 else None
