"""A problem typed as it would be written on the board."""

from contextlib import AbstractContextManager
from functools import partial
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError, PltoolError, blamed_on
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import NamedNumbers, component, parameter
from pltool._engine.domains import AnyDomain, Domain, WholeSpace
from pltool._engine.formula import (
    Chain,
    Expression,
    Scope,
    latex,
    parse_constraints,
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
from pltool._engine.formula.relations import MAX_CONSTRAINTS, require_few
from pltool._engine.formula.scope import settings_latex, settings_text
from pltool._engine.problems.functions import Functions, Proxied
from pltool._engine.problems.problem import Constraint, Goal, Problem
from pltool._engine.problems.shapes import AnyShape, shapes_parameter
from pltool._engine.problems.statement import Statement
from pltool._engine.problems.typed_functions import TypedFunctions

SENSES = "minimize", "maximize"
_EXAMPLE = "(x - 2)^2 + (y - 1)^2"
_OBJECTIVE_HELP = "As on the board, in x, y, z or x1, x2, …"


@component
class TypedProblem(Statement):
    title: ClassVar[str] = "Type a problem…"
    users_own: ClassVar[bool] = True
    kind: Literal["typed"] = "typed"
    minimize: str | None = parameter(
        None, "Minimize", _OBJECTIVE_HELP, first=True, excludes=("maximize",)
    )
    maximize: str | None = parameter(
        None, "Maximize", _OBJECTIVE_HELP, first=True, excludes=("minimize",)
    )
    subject_to: tuple[str, ...] = parameter(
        (),
        "Subject to",
        "With <=, >= or =. A chain such as -1 <= x <= 1 is one constraint, and x, y >= 0 is two.",
        longest=MAX_CONSTRAINTS,
        first=True,
    )
    parameters: NamedNumbers = parameters_parameter()
    variables: tuple[str, ...] | None = variables_parameter()
    proxies: tuple[str, ...] = parameter(
        (),
        "Smooth proxies",
        "What θ sees in place of each constraint, in the same order. λ still sees the truth. "
        "Leave one empty to keep the constraint itself.",
        longest=MAX_CONSTRAINTS,
    )
    shapes: tuple[AnyShape, ...] = shapes_parameter()

    def __post_init__(self) -> None:
        if self.minimize is not None and self.maximize is not None:
            raise FieldError("maximize", "give either minimize or maximize, and not both.")
        with blamed_on(self.sense):
            heading = read_heading(self.formula)
        # minimize is the usual key, so "max xy" overrules it. Nobody writes maximize by habit.
        if (self.sense, heading.sense) == ("maximize", "minimize"):
            raise FieldError(
                "maximize",
                "the formula opens with min. Remove that word to maximize, or give it as minimize.",
            )
        typed_in = self.sense
        vars(self).update(dict.fromkeys(SENSES), **{heading.sense or typed_in: heading.formula})
        if heading.constraints and heading.constraints not in self.subject_to:
            vars(self).update(subject_to=(*self.subject_to, heading.constraints))
        with self._reading(typed_in):
            written = parse_expression(heading.formula, self.scope)
            heading.check_over(filter(self.scope.is_variable, written.variables))
            if heading.constraints:
                parse_constraints(heading.constraints, self.scope)
        _ = self.natural_dimension  # reads every formula, so that a bad one is refused here

    @property
    def sense(self) -> str:
        return "minimize" if self.maximize is None else "maximize"

    @property
    def formula(self) -> str:
        return next(text for text in (self.maximize, self.minimize, _EXAMPLE) if text is not None)

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.variables, self.parameters)

    def _reading(self, field: str) -> AbstractContextManager[None]:
        texts = readers(self.formula, [*self.subject_to, *self.proxies])
        return reading(field, texts, self.variables, self.parameters)

    @cached_property
    def _objective(self) -> Expression:
        """With its parameters as symbols."""
        return parse_expression(self.formula, self.scope)

    @cached_property
    def _lines(self) -> list[list[Chain]]:
        """The constraints that each line of `subject_to` stands for."""
        lines = []
        for index, text in enumerate(self.subject_to):
            with self._reading(f"subject_to.{index}"):
                lines.append(parse_constraints(text, self.scope))
                require_few(sum(map(len, lines)))
        return lines

    @cached_property
    def _chains(self) -> list[Chain]:
        return [chain for line in self._lines for chain in line]

    @cached_property
    def _seen_chains(self) -> list[Chain]:
        lines = list(self._lines)
        for index, text in enumerate(self.proxies):
            if not text.strip():
                continue
            with self._reading(f"proxies.{index}"):
                if index >= len(lines):
                    raise PltoolError("there is no constraint for it to stand in for. Remove it.")
                lines[index] = parse_constraints(text, self.scope)
                if [*map(_signs, lines[index])] != [*map(_signs, self._lines[index])]:
                    raise PltoolError("write it like its constraint, with as many <=, >= and =.")
        return [chain for line in lines for chain in line]

    def _rows(self, chains: list[Chain]) -> list[Expression]:
        """g_0, g_1, …. An equality is two inequalities."""
        objective = self.scope.bound(self._objective)
        rows = [objective if self.maximize is None else -objective]
        for link in (link for chain in chains for link in chain):
            rows += [link.expression, -link.expression] if link.equality else [link.expression]
        return rows

    @property
    def natural_dimension(self) -> int:
        rows = self._rows(self._chains + self._seen_chains)
        with blamed_on(self.sense):
            names = self.scope.coordinates(rows)
        return max(len(names), 2 if self.shapes and not self.variables else 1)

    def default_domain(self, dimension: int) -> AnyDomain:
        return WholeSpace()

    def _without_shapes(self, domain: Domain, start: Array) -> Problem:
        every = self._rows(self._chains + self._seen_chains)
        with blamed_on("start" if domain.dimension is None else "domain"):
            names = self.scope.coordinates(every, start.shape[-1])
        functions: Functions = TypedFunctions(self._rows(self._chains), names)
        if self._seen_chains != self._chains:
            functions = Proxied(functions, TypedFunctions(self._rows(self._seen_chains), names))
        constraints = tuple(map(partial(_written, self.scope), self._chains, self._seen_chains))
        settings = self.scope.settings([self._objective])
        goal = Goal(
            latex(self._objective) + settings_latex(settings),
            plain_text(self._objective) + settings_text(settings),
            self.maximize is not None,
        )
        return Problem(functions, domain, start, goal, constraints, names=names)


def _signs(chain: Chain) -> tuple[int, ...]:
    return tuple(sign for link in chain for sign in ((1, -1) if link.equality else (1,)))


def _written(scope: Scope, chain: Chain, seen: Chain) -> Constraint:
    def settings(links: Chain) -> dict[str, float]:
        return scope.settings(link.written for link in links)

    truth, proxy = (
        r",\ \ ".join(link.latex for link in links) + settings_latex(settings(links))
        for links in (chain, seen)
    )
    jumps = any(node in ("step", "sign") for link in seen for node in link.expression.nodes)
    text = " and ".join(link.text for link in chain) + settings_text(settings(chain))
    return Constraint(truth, text, _signs(chain), "" if seen == chain else proxy, jumps)
