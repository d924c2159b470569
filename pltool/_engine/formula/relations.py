"""Constraints: sums joined by ≤, ≥ and =. One line may stand for several, as x, y ≥ 0 does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.heading import SUBJECT_TO, after_constraints_name
from pltool._engine.formula.indices import closing_run
from pltool._engine.formula.parser import Parser
from pltool._engine.formula.plain import plain_text
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.tex import BREAK
from pltool._engine.formula.tokens import ONLY_INTERVALS, Token
from pltool._engine.formula.tree import Expression, branch, leaf
from pltool._engine.formula.typeset import latex

MAX_CONSTRAINTS = 20

_BRACKET_OR_BREAK = re.compile(r"[][(){};]|(?<![a-z_])and(?![a-z0-9_])")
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


Chain = tuple[Relation, ...]
"""One constraint: a relation for each of its links."""


class _Sides(NamedTuple):
    """What stands between two commas. With no senses, it is one item of a list."""

    sides: list[Expression]
    senses: list[str]
    first: Token


def parse_constraint(text: str, scope: Scope | None = None) -> Chain:
    """Every link of every constraint on the line."""
    return tuple(link for chain in parse_constraints(text, scope or Scope()) for link in chain)


def parse_constraints(text: str, scope: Scope) -> list[Chain]:
    source = Source(text)
    chains: list[Chain] = []
    for start, end in _statements(source):
        for sides, senses, _ in _read(source, scope, start, end):
            links = zip(sides[:-1], senses, sides[1:], strict=True)
            chains.append(tuple(_relation(*link, scope) for link in links))
            require_few(len(chains))
    return chains


def require_few(count: int) -> None:
    if count > MAX_CONSTRAINTS:
        raise PltoolError(f"written out, this is past the limit of {MAX_CONSTRAINTS} constraints.")


def _statements(source: Source) -> Iterator[tuple[int, int]]:
    """The spans between semicolons, or between one "and" and the next."""
    plain, depth = source.plain, 0
    opening = SUBJECT_TO.match(plain, len(plain) - len(plain.lstrip()))
    start = opening.end() if opening else 0
    for mark in _BRACKET_OR_BREAK.finditer(plain, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] in (";", "and") and depth == 0:
            statement = plain[start : mark.start()].rstrip(f" \n,{BREAK}")
            if statement or mark[0] == ";":  # a last line may open with "and"
                yield start, start + len(statement)
            start = mark.end()
    yield start, len(plain)


def _read(source: Source, scope: Scope, start: int, end: int) -> Iterator[_Sides]:
    start = after_constraints_name(source, scope, start, end)
    run = closing_run(source, start, end)
    parser = Parser(source, scope, start, run.place if run else end, run.letter if run else "")
    seen: list[_Sides] = []
    for value in run.values(source, scope, {}) if run else [0]:
        parser.index, parser.bindings = 0, {run.letter: value} if run else {}
        for each in _spread(parser, _items(parser)):
            # In "x1 + x2 = 1, x_i >= 0 for all i" the first is meant once.
            if not run or each not in seen:
                seen.append(each)
                yield each


def _items(parser: Parser) -> list[_Sides]:
    items: list[_Sides] = []
    while not items or (not parser.at_decimal_comma() and parser.accept(",")):
        items += parser.each_component(partial(_chain, parser), tuples=False)
    if parser.next.kind != "end":
        raise parser.leftover()
    return items


def _chain(parser: Parser) -> _Sides:
    first = parser.next
    sides, senses = [parser.sum()], list[str]()
    if sign := parser.accept("∈"):
        low, high = _interval(parser, sign)
        return _Sides([low, *sides, high], [_AT_MOST] * 2, first)
    while sign := parser.accept("relation"):
        senses.append(_SENSES[sign.text])
        broken = "\n" in parser.source.plain[first.start : sign.end]
        if {_AT_MOST, _AT_LEAST} <= set(senses) or (len(senses) > 1 and broken):
            raise parser.error(
                "a chain runs one way on one line, like 0 <= x <= 1. "
                "Give other constraints separately.",
                sign,
            )
        sides.append(parser.sum())
    return _Sides(sides, senses, first)


def _interval(parser: Parser, sign: Token) -> list[Expression]:
    ends = []
    for before in "[,":
        if parser.next.text == before:
            parser.take()
            ends.append(parser.sum())
    if len(ends) < 2 or parser.next.text != "]":
        raise parser.error(ONLY_INTERVALS, sign)
    parser.take()
    return ends


def _spread(parser: Parser, items: list[_Sides]) -> Iterator[_Sides]:
    """A bare item shares the relation that follows it or, at the end, the one before it."""

    def varies(side: Expression) -> bool:
        return bool(parser.scope.bound(side).variables)

    chains = [item for item in items if item.senses]
    if not chains:
        raise parser.error("a constraint needs <=, >= or =, like x + y <= 1.")
    for left, right in pairwise(chains):
        joins = left.first != right.first and varies(left.sides[-1]) and varies(right.sides[0])
        one_way = left.senses == right.senses and left.senses in ([_AT_MOST], [_AT_LEAST])
        is_list = items.index(right) > items.index(left) + 1
        if joins and (one_way or is_list):
            raise parser.ambiguous("0 <= x <= 1; 0 <= y <= 1", "0 <= x; y <= 1", token=right.first)
    for place, item in enumerate(items):
        later = next((each for each in items[place:] if each.senses), None)
        if later is item:
            yield item
            continue
        shared, side = (later, 0) if later else (chains[-1], -1)
        if not (varies(item.sides[0]) and varies(shared.sides[side])):
            raise parser.error("this needs its own <=, >= or =, or a comma is astray.", item.first)
        sides = list(shared.sides)
        sides[side] = item.sides[0]
        yield shared._replace(sides=sides)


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
