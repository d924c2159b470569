"""A formula that the user typed. Its constants are proved where the prover can decide them."""

from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar, Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Constant, no_beta
from pltool._engine.core.errors import FieldError, PltoolError, blamed_on
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import NamedNumbers, component, parameter
from pltool._engine.core.text import format_point
from pltool._engine.domains import Box, Domain
from pltool._engine.formula import (
    Expression,
    Program,
    Scope,
    latex,
    may_oscillate,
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
from pltool._engine.formula.scope import ROUND, settings_latex, settings_text, with_values
from pltool._engine.objectives.base import Objective, Placement

if TYPE_CHECKING:
    from pltool._engine.proof.function import FunctionProof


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
        _ = self.natural_dimension  # reads the formula, so that a bad one is refused here

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.variables, self.parameters)

    @cached_property
    def expression(self) -> Expression:
        return self.scope.bound(self._written)

    def names(self, dimension: int) -> tuple[str, ...]:
        return self.scope.coordinates([self._at_first], dimension)

    @cached_property
    def _at_first(self) -> Expression:
        return with_values(self.expression, {ROUND: 1.0} if self.moves else {})

    @property
    def moves(self) -> bool:
        """Whether it holds t as the round, which only tracking can give a value."""
        return ROUND in self._written.variables and not self.scope.knows(ROUND)

    @cached_property
    def _written(self) -> Expression:
        """With its parameters as symbols."""
        with suppress(FieldError):
            return self._read("formula", self.scope)
        return self._read("formula", Scope(self.variables, self.parameters, with_round=True))

    def _read(self, field: str, scope: Scope) -> Expression:
        texts = readers(self.formula)
        with reading(field, texts, self.variables, self.parameters, scope.has_round):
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
            written = parse_expression(heading.formula, scope)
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
            return len(self.scope.coordinates([self._at_first]))

    def check_dimension(self, dimension: int) -> None:
        if self.moves:
            self._read("objective.formula", self.scope)  # refuses t, as it does any unknown name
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

    def proof(self, domain: Domain, dimension: int) -> "FunctionProof":
        from pltool._engine.proof.function import prove_function  # it imports the problems

        return prove_function(self.expression, self.names(dimension), domain)

    def _placed(self, placement: Placement) -> "FunctionProof":
        return self.proof(placement.reached, placement.origins.shape[-1])

    def proved_beta(self, placement: Placement) -> float | None:
        smooth = self._placed(placement).smooth
        return smooth.value if smooth.answer else None

    def proved_convexity(self, placement: Placement) -> float | None:
        beta, least = self.proved_beta(placement), self._placed(placement).least_curvature
        return None if beta is None else max(least, -beta)

    def _smoothness(self, placement: Placement) -> tuple[Constant, str]:
        beta, fault = super()._smoothness(placement)
        if (smooth := self._placed(placement).smooth).answer is False:
            direction = format_point(smooth.points[1] - smooth.points[0])
            fault = no_beta(f"the curvature grows without limit in the direction {direction}")
        return beta, fault

    def _pl_constant(self, placement: Placement, beta: float) -> Constant:
        proof = self._placed(placement)
        if not placement.moves:
            found = proof.pl(beta)
        elif self._steps_stay_inside(placement):
            found = proof.pl(beta, projected=False)
        else:
            found = proof.strongly_convex
        # Where the function moves, a witness may lie in a part that no one round sees whole.
        if found.answer or (found.answer is False and not placement.moves):
            return Constant(min(found.value, beta), "proved")
        return super()._pl_constant(placement, beta)

    def _steps_stay_inside(self, placement: Placement) -> bool:
        """In one variable, a step of 1/β never passes the minimizer, so no wall matters."""
        proof = self._placed(placement)
        if placement.turns or not (isinstance(placement.domain, Box) and proof.is_separable):
            return False
        best = proof.minimum.witness
        return bool(
            proof.smooth.answer
            and best
            and placement.domain.contains(best.point + placement.origins)
        )

    def minimum(self, domain: Domain, dimension: int) -> tuple[Array, Constant]:
        proof = self.proof(domain, dimension).minimum
        if proof.witness is None or proof.result == "unbounded":
            return super().minimum(domain, dimension)
        point = domain.project(proof.witness.point)
        value = float(self.value(point))
        if proof.result == "optimal":
            return point, Constant(value, "proved")
        sampled = super().minimum(domain, dimension)
        return sampled if sampled[1].value < value else (point, Constant(value, "estimated"))

    @property
    def is_definable(self) -> bool:
        return not may_oscillate(self.expression)
