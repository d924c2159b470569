"""The names that a formula may use: its variables, and its parameters with their values."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pltool._engine.core.errors import FieldError, PltoolError, blamed_on
from pltool._engine.core.lazy import cached_property
from pltool._engine.formula.names import BUILT_IN, Name
from pltool._engine.formula.tree import Expression, Node, leaf
from pltool._engine.formula.typeset import latex
from pltool._engine.formula.variables import LETTERED, NUMBERED, variable_names

ROUND = "t"


class Scope:
    """With no `variables`, they are those of x, y, z and x1 … x20 that are not parameters."""

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        parameters: Mapping[str, float] | None = None,
        *,
        with_round: bool = False,
    ) -> None:
        self._names: dict[str, Name] = {}
        self.variables = tuple(self._declare(name, "variables") for name in variables or ())
        self.values = {
            self._declare(name, "parameters"): value for name, value in (parameters or {}).items()
        }
        self.minds_case = bool(self._names)
        self.has_round = with_round and ROUND not in self._names
        if self.has_round:
            self._names[ROUND] = Name(ROUND)

    def _declare(self, spelling: str, field: str) -> str:
        with blamed_on(field):
            name = Name.of(spelling.strip())
        if name.node in self._names:
            raise FieldError(
                field, f"{spelling} is named twice. Make it one variable or parameter."
            )
        self._names[name.node] = name
        return name.node

    @cached_property
    def patterns(self) -> dict[str, re.Pattern[str]]:
        """Of the names that were given."""
        return {node: re.compile(name.pattern) for node, name in self._names.items()}

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        """Where x1, x2, … were named and x means nothing else, it stands for them all."""
        numbered = [name for name in self._names.values() if name.subscript.isdecimal()]
        vectors: dict[str, list[str]] = {}
        for name in sorted(numbered, key=lambda name: int(name.subscript)):
            if not self.knows(name.stem) and name.stem not in (*BUILT_IN, "e", "π"):
                vectors.setdefault(name.stem, []).append(name.node)
        return {stem: names for stem, names in vectors.items() if len(names) > 1}

    @cached_property
    def index_sets(self) -> set[tuple[int, ...]]:
        """Of the vectors of variables."""
        return {
            tuple(int(self._names[name].subscript) for name in names)
            for names in self.vectors.values()
            if names[0] in self.variables
        }

    @cached_property
    def spellings(self) -> dict[str, re.Pattern[str]]:
        """Of those names, and of their vectors."""
        return self.patterns | {stem: re.compile(Name(stem).pattern) for stem in self.vectors}

    def knows(self, node: str) -> bool:
        return node in self._names or self.is_variable(node)

    def is_variable(self, node: str) -> bool:
        if self.variables:
            return node in self.variables
        return node in (*LETTERED, *NUMBERED) and node not in self.values

    def bound(self, expression: Expression) -> Expression:
        """With each parameter's value in its place."""
        return with_values(expression, self.values)

    def coordinates(
        self, expressions: Iterable[Expression], dimension: int | None = None
    ) -> tuple[str, ...]:
        """The variables' names, in their order."""
        if self.variables:
            if dimension not in (None, len(self.variables)):
                raise PltoolError(
                    f"the variables are {', '.join(self.variables)}, but the dimension is "
                    f"{dimension}. Give one coordinate for each variable."
                )
            return self.variables
        fixed = dict.fromkeys(self._names, 0.0)
        names = variable_names((with_values(each, fixed) for each in expressions), dimension)
        if taken := [name for name in names if name in self.values]:
            raise FieldError(
                "variables",
                f"{taken[0]} is a parameter, so the variables cannot be {', '.join(names)}. "
                "Name them here.",
            )
        return names

    def settings(self, expressions: Iterable[Expression]) -> dict[str, float]:
        """The parameters that these formulas use."""
        used = {name for expression in expressions for name in expression.variables}
        return {name: value for name, value in self.values.items() if name in used}


def with_values(expression: Expression, values: Mapping[str, float]) -> Expression:
    """As if the numbers had been typed, so a negative one is a negation."""
    nodes: list[Node] = []
    for node in expression.nodes:
        if isinstance(node, str) and node in values:
            nodes += _number(values[node]).nodes
        else:
            nodes.append(node)
    return Expression(tuple(nodes))


def settings_latex(settings: Mapping[str, float]) -> str:
    """To follow a formula. It is empty if there are none."""
    pairs = (f"{Name.of(name).latex} = {latex(_number(value))}" for name, value in settings.items())
    return r" \quad (" + r",\ ".join(pairs) + ")" if settings else ""


def settings_text(settings: Mapping[str, float]) -> str:
    pairs = (f"{name} = {value:.15g}" for name, value in settings.items())
    return f" (with {', '.join(pairs)})" if settings else ""


def _number(value: float) -> Expression:
    size = leaf(float(abs(value)))
    return -size if value < 0 else size
