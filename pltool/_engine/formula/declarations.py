"""The keys that give formulas their names, and the lines that a refusal offers to add."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from pltool._engine.core.errors import FieldError, PltoolError, blamed_on
from pltool._engine.core.parameters import MAX_DIMENSION, NamedNumbers, parameter
from pltool._engine.formula.heading import read_heading
from pltool._engine.formula.parser import parse_expression
from pltool._engine.formula.relations import parse_constraint
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.tree import Expression
from pltool._engine.formula.unknown import UnknownNameError
from pltool._engine.formula.variables import LETTERED, NUMBERED

MAX_PARAMETERS = 40
REMEDY = "Make it a variable"
"""Begins the lines that a file should add, which a page replaces with buttons."""

Reader = Callable[[Scope], Iterable[Expression]]
"""Reads one typed text, with its parameters left as symbols."""


def readers(objective: str, constraints: Iterable[str] = ()) -> Iterator[Reader]:
    def read_constraint(text: str, scope: Scope) -> list[Expression]:
        return [link.written for link in parse_constraint(text, scope)]

    def read_objective(scope: Scope) -> list[Expression]:
        _, formula, rest, _ = read_heading(objective)
        return [parse_expression(formula, scope), *(read_constraint(rest, scope) if rest else ())]

    yield read_objective
    yield from (partial(read_constraint, text) for text in constraints if text.strip())


def variables_parameter() -> tuple[str, ...] | None:
    return parameter(
        None,
        "Variables",
        "Their names, in order, such as K, L. Left empty, they are x, y, z or x1, x2, …",
        longest=MAX_DIMENSION,
    )


def parameters_parameter() -> NamedNumbers:
    return parameter(
        NamedNumbers(),
        "Parameters",
        "A number that the formulas call by name.",
        longest=MAX_PARAMETERS,
        first=True,
    )


class NameUsage(NamedTuple):
    """The names in some formulas, as far as they can be read."""

    unknown: list[str]
    variables: list[str]
    """Those that were declared, or else those of x, y, z and x1 … x20 that are in use."""
    unused: list[str]
    """Declared, but in no formula. It is empty unless every formula can be read."""


def name_usage(
    texts: Iterable[Reader],
    variables: Sequence[str] | None,
    parameters: Mapping[str, float],
    with_round: bool = False,
) -> NameUsage:
    unknown: list[str] = []
    used: set[str] = set()
    whole = True
    for read in texts:
        while True:
            try:
                scope = Scope(
                    variables, {**parameters, **dict.fromkeys(unknown, 2.0)}, with_round=with_round
                )
                used.update(name for each in read(scope) for name in each.variables)
            except UnknownNameError as error:
                if error.name not in unknown and len(unknown) < MAX_DIMENSION:
                    unknown.append(error.name)
                    continue
                whole = False
            except PltoolError:
                whole = False
            break
    unused: list[str] = []
    with suppress(PltoolError):
        scope = Scope(variables, parameters)
        names = zip(
            [*(variables or ()), *parameters], [*scope.variables, *scope.values], strict=True
        )
        unused = [spelling for spelling, name in names if whole and name not in used]
        used -= {*scope.values, *unknown}
    usual = [name for name in (*LETTERED, *NUMBERED) if name in used]
    return NameUsage(unknown, list(variables or usual), unused)


@contextmanager
def reading(
    field: str,
    texts: Iterable[Reader],
    variables: Sequence[str] | None,
    parameters: Mapping[str, float],
    with_round: bool = False,
) -> Iterator[None]:
    """Blames errors on a field, and gives the line that declares a name that is not known."""
    with blamed_on(field):
        try:
            yield
        except UnknownNameError as error:
            found = name_usage(texts, variables, parameters, with_round)
            new = found.unknown or [error.name]
            raise FieldError(field, f"{error} {_lines(found.variables, parameters, new)}") from None


def _toml_key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else json.dumps(name, ensure_ascii=False)


def _lines(variables: list[str], parameters: Mapping[str, float], new: list[str]) -> str:
    listed = json.dumps([*variables, new[0]], ensure_ascii=False)
    values = {**parameters, new[0]: 1}
    pairs = ", ".join(f"{_toml_key(name)} = {value:.15g}" for name, value in values.items())
    others = f" The same goes for {', '.join(new[1:])}." if new[1:] else ""
    return (
        f"{REMEDY} with variables = {listed}, or a slider with parameters = {{ {pairs} }}.{others}"
    )
