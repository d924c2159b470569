"""A problem as an experiment states it, before it has a domain and a start."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.domains import AnyDomain, Box, Domain
from pltool._engine.problems.functions import Stack
from pltool._engine.problems.problem import Constraint, Problem
from pltool._engine.problems.shapes import AnyShape, Shapes


class Statement(ABC):
    title: ClassVar[str]
    users_own: ClassVar[bool] = False
    """Whether the user wrote it, and so gets default players that need no tuning."""
    shapes: tuple[AnyShape, ...]

    @property
    def natural_dimension(self) -> int:
        """The dimension to use where no domain or start says otherwise."""
        return 2

    def default_domain(self, dimension: int) -> AnyDomain:
        return Box.centred(3.0, dimension)

    def own_space(
        self, domain: AnyDomain | None, start: Vector | None
    ) -> tuple[Domain, Vector] | None:
        """The domain and start to use, if the problem brings its own."""
        return None

    @abstractmethod
    def _without_shapes(self, domain: Domain, start: Array) -> Problem: ...

    def on(self, domain: Domain, start: Array) -> Problem:
        problem = self._without_shapes(domain, start)
        for index, shape in enumerate(self.shapes):
            if len(shape.affine_part[0]) != problem.dimension:
                raise FieldError(
                    f"problem.shapes.{index}",
                    f"the problem has {problem.dimension} variables. Give as many coordinates.",
                )
        if not self.shapes:
            return problem
        added = (Constraint(shape.latex, shape.text) for shape in self.shapes)
        return replace(
            problem,
            functions=Stack(problem.functions, Shapes(self.shapes)),
            constraints=(*problem.constraints, *added),
            optimum=None,
        )
