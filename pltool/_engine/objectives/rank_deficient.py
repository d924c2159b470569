"""½Σ (θ_j + aθ_{j+1} − b)²: least squares with one equation too few, so a line of minimizers."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Ball, WholeSpace
from pltool._engine.objectives.base import Objective, Placement


@component
class RankDeficient(Objective):
    title: ClassVar[str] = "Rank-deficient least squares"
    least_at_origin: ClassVar[bool] = False
    kind: Literal["rank_deficient"] = "rank_deficient"
    slope: float = parameter(
        0.5,
        "Coefficient a",
        "In the equation x + ay = b.",
        least=1e-3,
        most=1e3,
        slider=(0.05, 4),
        first=True,
    )
    target: float = parameter(
        0.0,
        "Target b",
        "Moves the line of minimizers. Where it barely meets a box, μ collapses.",
        least=-1e3,
        most=1e3,
        slider=(-4, 4),
        linear=True,
        first=True,
    )

    def check_dimension(self, dimension: int) -> None:
        if dimension < 2:
            raise FieldError("domain", "this function needs 2 variables or more. Give as many.")

    def _matrix(self, dimension: int) -> Array:
        return np.eye(dimension - 1, dimension) + self.slope * np.eye(dimension - 1, dimension, 1)

    def _residuals(self, points: Array) -> Array:
        return points[..., :-1] + self.slope * points[..., 1:] - self.target

    def value(self, points: Array) -> Array:
        residuals = self._residuals(points)
        return dot(residuals, residuals) / 2

    def gradient(self, points: Array) -> Array:
        return self._residuals(points) @ self._matrix(points.shape[-1])

    @property
    def latex(self) -> str:
        return self.latex_in(2)

    def latex_in(self, dimension: int) -> str:
        target = f"{-self.target:+g}" if self.target else ""
        if dimension == 2:
            return rf"\tfrac12(x + {self.slope:g}\,y {target})^2"
        return rf"\tfrac12\sum_j (\theta_j + {self.slope:g}\,\theta_{{j+1}} {target})^2"

    def default_domain(self, dimension: int) -> Ball:
        return Ball(center=(0.0,) * dimension)

    def floors(self, x: Array) -> dict[str, Array]:
        return {"minimizers": (self.target - x) / self.slope}

    def known_minimizer(self, dimension: int) -> Array:
        return np.linalg.pinv(self._matrix(dimension)) @ np.full(dimension - 1, self.target)

    def _curvatures(self, placement: Placement) -> Array:
        return np.linalg.svdvals(self._matrix(placement.origins.shape[-1])) ** 2

    def proved_mu(self, placement: Placement) -> float | None:
        domain = placement.domain
        centred = isinstance(domain, Ball) and not np.any(
            np.abs(self._residuals(np.array(domain.center) - placement.origins)) > 1e-14
        )
        free = isinstance(domain, WholeSpace) or (centred and not placement.turns)
        return float(self._curvatures(placement).min()) if free else None

    def proved_beta(self, placement: Placement) -> float:
        return float(self._curvatures(placement).max())

    def proved_convexity(self, placement: Placement) -> float:
        return 0.0
