"""Any catalogue function, under half-planes and discs."""

from collections.abc import Sequence
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constants
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Domain, WholeSpace
from pltool._engine.objectives import AnyObjective, Objective, Placement, Quadratic
from pltool._engine.problems.functions import Curvature, Formulas, Functions
from pltool._engine.problems.problem import Goal, Problem
from pltool._engine.problems.shapes import AnyShape, Disc, HalfPlane, shapes_parameter
from pltool._engine.problems.statement import Statement


@component
class Catalogue(Statement):
    title: ClassVar[str] = "A function under half-planes and discs"
    kind: Literal["catalogue"] = "catalogue"
    objective: AnyObjective = parameter(
        Quadratic(), "Function", "What θ minimizes.", first=True, inline=True
    )
    shapes: tuple[AnyShape, ...] = shapes_parameter(Disc(), HalfPlane())

    @property
    def natural_dimension(self) -> int:
        return max(self.objective.natural_dimension, 2 if self.shapes else 1)

    def _without_shapes(self, domain: Domain, start: Array) -> Problem:
        self.objective.check_dimension(start.shape[-1])
        goal = Goal(self.objective.latex_in(start.shape[-1]), self.objective.text)
        return Problem(_Alone(self.objective, start.shape[-1]), domain, start, goal)


class _Alone(Functions):
    count = 1

    def __init__(self, objective: Objective, dimension: int) -> None:
        self._objective, self._dimension = objective, dimension

    def formulas(self, names: Sequence[str] = (), seen: bool = False) -> Formulas | None:
        proof = self._objective.proof(WholeSpace(), self._dimension)
        return Formulas((proof.expression,), proof.names) if proof else None

    def values(self, points: Array) -> Array:
        return self._objective.value(points)[..., None]

    def linearized(self, points: Array) -> tuple[Array, Array]:
        return self.values(points), self._objective.gradient(points)[..., None, :]

    def gradient(self, points: Array, weights: Array) -> Array:
        return weights * self._objective.gradient(points)

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        placement = Placement.fixed(domain, samples.shape[-1])
        convexity = self._objective.proved_convexity(placement)
        smoothness = self._objective.proved_beta(placement)
        if convexity is None or smoothness is None:
            return super().curvature(domain, samples)
        return Curvature(np.array([convexity]), np.array([smoothness]), "proved")

    def uniform_constants(self, domain: Domain, dimension: int) -> Constants:
        return self._objective.constants(Placement.fixed(domain, dimension))
