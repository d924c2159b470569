"""Indices that run: the i of a sum, or of “x_i ≥ 0 for i = 1, …, n”."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pltool._engine.formula.names import LETTER, Name
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.unknown import undeclared

_BOUND = rf"(?:[0-9]{{1,9}}|{LETTER})"
_SHIFTED = rf"{_BOUND}(?:\s*[-+]\s*[0-9]{{1,9}})?"
SUM = re.compile(
    rf"(?:[∑∏ΣΠ]|(?i:sum|prod))_(?:(?P<alone>[a-z])|[{{(]\s*(?P<letter>[a-z])\s*"
    rf"(?:=\s*(?P<first>{_SHIFTED})\s*[}})]\s*\^\s*"
    rf"(?:(?P<short>{_BOUND})|[{{(]\s*(?P<last>{_SHIFTED})\s*[}})])|[}})](?!\s*\^)))"
)
_DOTS = r"(?:,\s*)?(?:\.{2,3}|…)(?:\s*,)?"
_FOR = r"(?:∀|\bfor(?:\s+(?:all|each|every))?\b)"
_QUANTIFIER = re.compile(
    rf"(?:(?:,\s*)?{_FOR}|,|(?<=\s)(?=[a-z]\s*=\s*[0-9]+\s*[,.…]))\s*(?P<letter>[a-z])"
    rf"(?:\s*[=∈]\s*\(?(?P<first>[0-9]{{1,9}})(?P<listed>(?:\s*,\s*[0-9]{{1,9}})*)"
    rf"(?:\s*{_DOTS}\s*(?P<last>{_SHIFTED}))?\)?)?\s*$"
)

Bindings = Mapping[str, int]


class Run(NamedTuple):
    """With no bounds, it runs over the indices of the variables."""

    letter: str
    first: str | None
    last: str | None
    place: int

    def values(self, source: Source, scope: Scope, outer: Bindings) -> range | list[int]:
        if self.letter in outer or Name(self.letter).node in scope.patterns:
            raise source.error(
                self.place, f"{self.letter} has a meaning already. Use another index."
            )
        if self.first is None or self.last is None:
            if len(scope.index_sets) != 1:
                raise source.error(
                    self.place, f"say how far {self.letter} runs, as in sum_{{i=1}}^3, or i = 1..3."
                )
            return list(*scope.index_sets)
        first, last = (
            whole_number(text, source, scope, outer, self.place) for text in (self.first, self.last)
        )
        if not 0 <= first <= last:
            raise source.error(self.place, f"{self.letter} cannot run from {first} up to {last}.")
        return range(first, last + 1)


def run_of_sum(match: re.Match[str]) -> Run:
    letter, last = match["alone"] or match["letter"], match["short"] or match["last"]
    return Run(letter, match["first"], last, match.start())


def closing_run(source: Source, start: int, end: int) -> Run | None:
    """The “for i = 1, …, n” that ends a constraint, if its letter is an index there."""
    match = _QUANTIFIER.search(source.cased, start, end)
    if not match or not re.search(rf"_(?:\{{\s*)?{match['letter']}", source.cased[start:end]):
        return None
    first, last = match["first"], match["last"]
    if first:
        listed = [int(each) for each in re.findall("[0-9]+", f"{first} {match['listed']}")]
        if listed != list(range(listed[0], listed[0] + len(listed))):
            raise source.error(match.start("first"), "an index goes up in ones, as in i = 1..3.")
        last = last or str(listed[-1])
    return Run(match["letter"], first, last, match.start())


def indexed_pattern(scope: Scope, letters: frozenset[str]) -> str:
    """x_i, x_{i+1} or a_{ij}. The stem is a declared one, or any one letter."""
    one = f"[{''.join(sorted(letters))}]"
    stems = "|".join([*(Name(stem).stem_pattern for stem in scope.vectors), LETTER])
    inside = rf"{one}(?:\s*[-+]\s*[0-9]{{1,9}}|\s*,?\s*{one})?"
    return rf"(?P<stem>{stems})_(?:(?P<alone>{one})|\{{\s*(?P<index>{inside})\s*\}})"


def whole_number(text: str, source: Source, scope: Scope, bound: Bindings, place: int) -> int:
    """The value of 3, n, i + 1 or, written side by side, ij."""
    base, *shift = re.split("(?=[-+])", re.sub(r"[\s,]", "", text))
    if base.isdecimal():
        value = float(base)
    elif all(letter in bound for letter in base):
        value = float("".join(str(bound[letter]) for letter in base))
    elif base in scope.values:
        value = scope.values[base]
    else:
        raise undeclared(source, scope, place, base)
    if value % 1:
        raise source.error(place, f"{base} counts terms, so it must be whole, and not {value:g}.")
    return int(value) + sum(map(int, shift))
