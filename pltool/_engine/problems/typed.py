"""A problem typed as it would be written on the board."""

from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.domains import AnyDomain, Domain, WholeSpace
from pltool._engine.errors import blamed_on
from pltool._engine.formula import (
    Expression,
    Program,
    Relation,
    latex,
    parse_constraint,
    parse_expression,
    variable_names,
)
from pltool._engine.parameters import component, parameter
from pltool._engine.problems.functions import Functions
from pltool._engine.problems.problem import Constraint, Problem
from pltool._engine.problems.shapes import AnyShape, shapes_parameter
from pltool._engine.problems.statement import Statement

MAX_CONSTRAINTS = 20


@component
class TypedProblem(Statement):
    title: ClassVar[str] = "Type a problem…"
    kind: Literal["typed"] = "typed"
    minimize: str = parameter(
        "(x - 2)^2 + (y - 1)^2", "Minimize", "As on the board, in x, y, z or x1, x2, …", first=True
    )
    subject_to: tuple[str, ...] = parameter(
        (),
        "Subject to",
        "One constraint a box, with <=, >= or =. Chains such as -1 <= x <= 1 work too.",
        longest=MAX_CONSTRAINTS,
        first=True,
    )
    shapes: tuple[AnyShape, ...] = shapes_parameter()

    def __post_init__(self) -> None:
        _ = self.natural_dimension  # reads every formula, so that a bad one is refused here

    @cached_property
    def _objective(self) -> Expression:
        with blamed_on("minimize"):
            return parse_expression(self.minimize)

    @cached_property
    def _chains(self) -> list[tuple[Relation, ...]]:
        chains = []
        for index, text in enumerate(self.subject_to):
            with blamed_on(f"subject_to.{index}"):
                chains.append(parse_constraint(text))
        return chains

    @cached_property
    def _rows(self) -> list[tuple[Expression, int]]:
        """g_0, g_1, … as expressions with signs. An equality is two inequalities."""
        links = [link for chain in self._chains for link in chain]
        signed = [(link.expression, sign) for link in links for sign in _signs(link)]
        return [(self._objective, 1), *signed]

    @property
    def natural_dimension(self) -> int:
        with blamed_on("minimize"):
            names = variable_names([expression for expression, _ in self._rows])
        return max(len(names), 2 if self.shapes else 1)

    def default_domain(self, dimension: int) -> AnyDomain:
        return WholeSpace()

    def _without_shapes(self, domain: Domain, start: Array) -> Problem:
        with blamed_on("start" if domain.dimension is None else "domain"):
            functions = TypedFunctions(self._rows, start.shape[-1])
        constraints = tuple(
            Constraint(
                r",\ \ ".join(link.latex for link in chain),
                tuple(sign for link in chain for sign in _signs(link)),
            )
            for chain in self._chains
        )
        return Problem(functions, domain, start, latex(self._objective), constraints)


def _signs(relation: Relation) -> tuple[int, ...]:
    return (1, -1) if relation.equality else (1,)


class TypedFunctions(Functions):
    def __init__(self, rows: list[tuple[Expression, int]], dimension: int) -> None:
        self.count = len(rows)
        self.expressions = [expression for expression, _ in rows]
        self.signs = np.array([float(sign) for _, sign in rows])
        self.names = variable_names(self.expressions, dimension)
        self._program = Program(self.expressions, self.names)

    def values(self, points: Array) -> Array:
        return self._program.values(points) * self.signs

    def linearized(self, points: Array) -> tuple[Array, Array]:
        values, jacobian = self._program.values_and_jacobian(points)
        return values * self.signs, jacobian * self.signs[:, None]
