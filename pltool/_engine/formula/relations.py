"""Constraints: sums joined by ≤, ≥ and =."""

from dataclasses import dataclass

from pltool._engine.formula.parser import Parser
from pltool._engine.formula.plain import plain_text
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tree import Expression, branch, leaf
from pltool._engine.formula.typeset import latex

_AT_MOST, _AT_LEAST, _EQUAL = "<=", ">=", "="
_LATEX = {_AT_MOST: r"\le", _AT_LEAST: r"\ge", _EQUAL: "="}
_SENSES = {
    **dict.fromkeys(("<", "<=", "=<", "≤"), _AT_MOST),
    **dict.fromkeys((">", ">=", "=>", "≥"), _AT_LEAST),
    **dict.fromkeys(("=", "=="), _EQUAL),
}


@dataclass(frozen=True)
class Relation:
    """expression ≤ 0, or expression = 0 if `equality`. `latex` and `text` keep the typed sides."""

    expression: Expression
    equality: bool
    latex: str
    text: str
    written: Expression
    """`expression`, with its parameters as symbols."""


def parse_constraint(text: str, scope: Scope | None = None) -> tuple[Relation, ...]:
    """One relation for each link of the chain."""
    parser = Parser(Source(text), scope or Scope())
    relations: list[Relation] = []
    senses: set[str] = set()
    left = parser.sum()
    while sign := parser.accept("relation"):
        senses.add(_SENSES[sign.text])
        if {_AT_MOST, _AT_LEAST} <= senses or (relations and "\n" in text.strip()):
            raise parser.error(
                "a chain runs one way on one line, like 0 <= x <= 1. "
                "Give other constraints separately.",
                sign,
            )
        right = parser.sum()
        relations.append(_relation(left, _SENSES[sign.text], right, parser.scope))
        left = right
    if parser.next.kind != "end":
        raise parser.leftover()
    if not relations:
        raise parser.error("a constraint needs <=, >= or =, like x + y <= 1.")
    return tuple(relations)


def _relation(left: Expression, sense: str, right: Expression, scope: Scope) -> Relation:
    lesser, greater = (right, left) if sense == _AT_LEAST else (left, right)
    if greater == leaf(0.0):
        difference = lesser
    elif lesser == leaf(0.0):
        difference = branch("neg", greater)
    else:
        difference = branch("sub", lesser, greater)
    return Relation(
        scope.bound(difference),
        sense == _EQUAL,
        f"{latex(left)} {_LATEX[sense]} {latex(right)}",
        f"{plain_text(left)} {sense} {plain_text(right)}",
        difference,
    )
