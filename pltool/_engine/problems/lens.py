"""The lens: a nonconvex problem with free μ and β whose Lagrangian is PL for every λ.

With the warp φ(s) = s + w sin(πs)/π on the box ±2,

    g_i = ½ Σ_j a_j (φ(θ_j) − c_ij)² − r_i.

L(·, λ) is then ½ Σ_j a_j (φ(θ_j) − Σ_i λ_i c_ij)² plus a constant. Coordinate j has PL constant
a_j (1 − w)² and smoothness at most a_j K_j, where K_j = (1 + w)² + πw max|φ − c_ij|.
r_1 and r_2 put the optimum on both boundaries, so its λ is its place in the triangle of centres.
"""

import math
from typing import Any, ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, Vector, joined, planar_coordinates
from pltool._engine.core.constants import (
    Constant,
    Constants,
    beta_parameter,
    mu_parameter,
    require_ordered,
)
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.oracle import Gradient
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Box, Domain
from pltool._engine.problems.functions import Curvature, Functions
from pltool._engine.problems.problem import Constraint, Goal, Problem
from pltool._engine.problems.shapes import AnyShape, shapes_parameter
from pltool._engine.problems.statement import Statement

_HALF_WIDTH = 2.0


@component
class Lens(Statement):
    title: ClassVar[str] = "Lens (nonconvex, PL)"
    kind: Literal["lens"] = "lens"
    mu: float = mu_parameter(0.5)
    beta: float = beta_parameter(8.0)
    warp: float = parameter(
        0.9,
        "Warp",
        "How nonconvex: a share of the most that μ and β allow. At 0 the problem is convex.",
        least=0,
        most=1,
        slider=(0, 1),
        linear=True,
    )
    center_0: Vector = parameter((1.5, -1.0), "Centre of g₀", "Where the objective is least.")
    center_1: Vector = parameter((0.0, 0.0), "Centre of g₁", "The middle of the first constraint.")
    center_2: Vector = parameter((1.0, 1.0), "Centre of g₂", "The middle of the second constraint.")
    optimum: Vector = parameter(
        (1.0, 0.0), "Optimum", "Both boundaries pass through it. Keep it between the three centres."
    )
    shapes: tuple[AnyShape, ...] = shapes_parameter()

    def __post_init__(self) -> None:
        require_ordered(self.mu, self.beta)
        for name in ("center_0", "center_1", "center_2", "optimum"):
            point = getattr(self, name)
            if len(point) != 2 or max(map(abs, point)) > _HALF_WIDTH:
                raise FieldError(name, "give two coordinates between −2 and 2.")
        if not self.functions.optimal_weights.min() > 0:
            raise FieldError(
                "optimum", "move it well inside the triangle of the three centres, or lower warp."
            )

    @cached_property
    def functions(self) -> "LensFunctions":
        return LensFunctions(self)

    def default_domain(self, dimension: int) -> Box:
        return Box.centred(_HALF_WIDTH, 2)

    def _without_shapes(self, domain: Domain, start: Array) -> Problem:
        if domain != self.default_domain(2):
            raise FieldError(
                "domain",
                "the lens lives on the box from −2 to 2. Use that box, or choose another function.",
            )
        bowl = r"\tfrac12\|\varphi(\theta) - c_{}\|_a^2".format
        constraints = tuple(
            Constraint(rf"{bowl(index)} \le r_{index}", f"the lens's g{index} <= 0")
            for index in (1, 2)
        )
        goal = Goal(bowl(0), "the lens's g0")
        return Problem(self.functions, domain, start, goal, constraints, np.array(self.optimum))


class LensFunctions(Functions):
    count = 3

    def __init__(self, lens: Lens) -> None:
        self._mu, self._beta = lens.mu, lens.beta
        self._centers = np.array([lens.center_0, lens.center_1, lens.center_2], dtype=float)
        self._moments = np.c_[np.ones(3), self._centers]
        self._reach = _HALF_WIDTH + np.abs(self._centers).max(axis=0)
        self._w = w = lens.warp * _largest_warp(lens.beta / lens.mu, float(self._reach.max()))
        sharpness = (1 + w) ** 2 + np.pi * w * self._reach
        self._scales = np.array([lens.beta / sharpness[0], lens.mu / (1 - w) ** 2])
        corner = self._warped(np.array(lens.optimum, dtype=float))
        self._levels = (corner - self._centers) ** 2 @ self._scales / 2 * [0, 1, 1]
        triangle = np.vstack([self._centers.T, np.ones(3)])
        flat = abs(np.linalg.det(triangle)) < 1e-9
        self.optimal_weights = np.zeros(3) if flat else np.linalg.solve(triangle, [*corner, 1])

    def _warped(self, s: Any, maths: Any = np) -> Any:
        """φ, of an array or, with `math`, of a float."""
        return s + self._w / math.pi * maths.sin(math.pi * s)

    def _stretch(self, s: Any, maths: Any = np) -> Any:
        """φ′."""
        return 1 + self._w * maths.cos(math.pi * s)

    def values(self, points: Array) -> Array:
        maths, x, y = planar_coordinates(points)
        u, v, (a, b) = self._warped(x, maths), self._warped(y, maths), self._scales.tolist()
        bowls = zip(self._centers.tolist(), self._levels.tolist(), strict=True)
        return joined([(a * (u - p) ** 2 + b * (v - q) ** 2) / 2 - r for (p, q), r in bowls])

    def linearized(self, points: Array) -> tuple[Array, Array]:
        offsets = self._warped(points)[..., None, :] - self._centers
        return self.values(points), offsets * (self._scales * self._stretch(points))[..., None, :]

    def gradient(self, points: Array, weights: Array) -> Array:
        return self.gradient_for(weights)(points)

    def gradient_for(self, weights: Array) -> Gradient:
        sums = weights.dot(self._moments)
        total, p, q = sums.tolist() if sums.ndim == 1 else np.moveaxis(sums, -1, 0)
        warped, stretch, (a, b) = self._warped, self._stretch, self._scales.tolist()

        def gradient(points: Array) -> Array:
            maths, x, y = planar_coordinates(points)
            across = a * (total * warped(x, maths) - p) * stretch(x, maths)
            up = b * (total * warped(y, maths) - q) * stretch(y, maths)
            return joined([across, up])

        return gradient

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        least = self._scales * ((1 - self._w) ** 2 - np.pi * self._w * self._reach)
        return Curvature(np.full(3, least.min()), np.full(3, self._beta), "proved")

    def uniform_constants(self, domain: Domain, dimension: int) -> Constants:
        return Constants(Constant(self._mu, "proved"), Constant(self._beta, "proved"))


def _largest_warp(kappa: float, reach: float) -> float:
    """The root in [0, 1) of κ(1 − w)² = (1 + w)² + πw·reach."""
    linear = 2 * (kappa + 1) + np.pi * reach
    return float(2 * (kappa - 1) / (linear + np.sqrt(linear**2 - 4 * (kappa - 1) ** 2)))
