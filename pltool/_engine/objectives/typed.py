"""A formula that the user typed. Its constants are always estimates."""

from typing import ClassVar, Literal, NamedTuple

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import PltoolError, blamed_on
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import NamedNumbers, component, parameter
from pltool._engine.formula import (
    Expression,
    Program,
    Scope,
    latex,
    parse_expression,
    plain_text,
    read_heading,
)
from pltool._engine.formula.declarations import (
    parameters_parameter,
    readers,
    reading,
    variables_parameter,
)
from pltool._engine.formula.scope import settings_latex, settings_text
from pltool._engine.formula.tree import Node, fold
from pltool._engine.objectives.base import Objective


@component
class TypedObjective(Objective):
    title: ClassVar[str] = "Type a formula…"
    least_at_origin: ClassVar[bool] = False
    kind: Literal["typed"] = "typed"
    formula: str = parameter(
        "x^2 + 3 sin(x)^2 + 2y^2",
        "Formula",
        "As on the board, in x, y, z or x1, x2, …",
        first=True,
        resets=("method",),
    )
    parameters: NamedNumbers = parameters_parameter()
    variables: tuple[str, ...] | None = variables_parameter()

    def __post_init__(self) -> None:
        self.check_dimension(self.natural_dimension)

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.variables, self.parameters)

    @cached_property
    def expression(self) -> Expression:
        return self.scope.bound(self._written)

    def names(self, dimension: int) -> tuple[str, ...]:
        return self.scope.coordinates([self.expression], dimension)

    @cached_property
    def _written(self) -> Expression:
        """With its parameters as symbols."""
        with reading("formula", readers(self.formula), self.variables, self.parameters):
            heading = read_heading(self.formula)
            if heading.constraints:
                raise PltoolError(
                    "this lab takes no constraints. Choose a domain, or use the game."
                )
            if heading.sense == "maximize":
                raise PltoolError(
                    "this lab only minimizes. Type the formula's negative, as in -(x y), "
                    "or maximize it in the game."
                )
            written = parse_expression(heading.formula, self.scope)
            heading.check_over(filter(self.scope.is_variable, written.variables))
            return written

    @cached_property
    def _programs(self) -> dict[int, Program]:
        return {}

    def _program(self, dimension: int) -> Program:
        if dimension not in self._programs:
            names = self.names(dimension)
            self._programs[dimension] = Program([self.expression], names)
        return self._programs[dimension]

    @property
    def natural_dimension(self) -> int:
        with blamed_on("formula"):
            return len(self.scope.coordinates([self.expression]))

    def check_dimension(self, dimension: int) -> None:
        with blamed_on("domain"):
            self._program(dimension)

    def value(self, points: Array) -> Array:
        return self._program(points.shape[-1]).values(points)[..., 0]

    def gradient(self, points: Array) -> Array:
        return self._program(points.shape[-1]).values_and_jacobian(points)[1][..., 0, :]

    @property
    def latex(self) -> str:
        return latex(self._written) + settings_latex(self.scope.settings([self._written]))

    @property
    def text(self) -> str:
        return plain_text(self._written) + settings_text(self.scope.settings([self._written]))

    @property
    def is_definable(self) -> bool:
        variables = self.expression.variables

        def on_leaf(node: Node) -> _Term:
            return _Term(node in variables, is_literal=node not in variables)

        return not fold(self.expression.nodes, on_leaf, _combined).oscillates


class _Term(NamedTuple):
    varies: bool
    may_blow_up: bool = False
    oscillates: bool = False
    """Whether it may do so infinitely often on a bounded set, as sin(1/x) does."""
    is_literal: bool = False
    """A number as it was typed, which is never negative."""


def _combined(name: str, *parts: _Term) -> _Term:
    varies, blows_up, oscillates, _ = (any(column) for column in zip(*parts, strict=True))
    pole = name in ("div", "tan", "log", "log2", "log10") and parts[-1].varies
    pole |= name == "pow" and parts[0].varies and not parts[1].is_literal
    return _Term(
        varies, blows_up or pole, oscillates or (blows_up and name in ("sin", "cos", "tan"))
    )
