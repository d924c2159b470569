"""Runs of letters, which may hold several names: xy, x1x2, xe^x, sinx, aK."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pltool._engine.formula.indices import indexed_pattern
from pltool._engine.formula.names import ALIASES, GREEK, LETTER, SUBSCRIPTS, Name, bare
from pltool._engine.formula.operations import CONSTANTS, FUNCTIONS
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.source import Source
from pltool._engine.formula.unknown import unknown_name
from pltool._engine.formula.variables import LETTERED

_NUMBER = rf"(?:_?[0-9]+|_\{{\s*[0-9]+\s*\}}|[{SUBSCRIPTS}]+)"
WORD = rf"(?:{LETTER}(?:{_NUMBER}|_\{{[^{{}}]*\}}|_(?={LETTER}))?)+"

_SPELLINGS = sorted([*FUNCTIONS, *CONSTANTS, *LETTERED, *ALIASES], key=len, reverse=True)
_BUILT_IN = re.compile(f"(?>(?:{'|'.join(_SPELLINGS)}){_NUMBER}?)(?!_)")


class Piece(NamedTuple):
    name: str
    """With a running index, its stem and that index, as in x@i+1."""
    start: int
    end: int


def split_word(
    source: Source, scope: Scope, letters: frozenset[str], start: int, end: int
) -> tuple[Piece, ...]:
    """The names in a word, if there is just one way to part it. `letters` are indices."""
    readings: dict[int, list[tuple[Piece, ...]]] = {start: [()]}
    for place in range(start, end):
        for piece in _pieces_at(source, scope, letters, place, end) if place in readings else ():
            for before in readings[place]:
                # sine(x) and ex(x) are slips, not products with e.
                after_function = bool(before) and before[-1].name in FUNCTIONS
                if piece.name != "e" or not (after_function or piece.end < end):
                    found = readings.setdefault(piece.end, [])
                    found[1:] = [(*before, piece)]
    if end not in readings:
        raise unknown_name(source, scope, start, max(readings), end)
    first, *others = readings[end]
    if others:
        both = " or ".join(_spelled(reading) for reading in (first, *others))
        raise source.error(
            start, f"this is ambiguous: it could be {both}. Write that, or choose other names."
        )
    for name, place, stop in first:
        runs_on = stop < end or source.plain.startswith(".", end)
        if source.plain[place:stop] in ("log2", "log10") and runs_on:
            raise source.error(place, f"this is ambiguous. Write {name}(x) or log({name[3:]}x).")
    return first


def _pieces_at(
    source: Source, scope: Scope, letters: frozenset[str], place: int, end: int
) -> Iterator[Piece]:
    built_in = _built_in(source, scope, place, end)
    indexed = re.compile(indexed_pattern(scope, letters)) if letters else None
    if indexed and (match := indexed.match(source.cased, place, end)):
        stem = GREEK.get(match["stem"], match["stem"])
        yield Piece(f"{stem}@{match['alone'] or match['index']}", place, match.end())
        return
    indices = {letter: re.compile(Name(letter).pattern) for letter in letters}
    for name, pattern in (scope.spellings | indices).items():
        if not (match := pattern.match(source.cased, place, end)):
            continue
        if built_in and match.end() == built_in.end:
            built_in = None
        # max is never m·a·x, but asin may be a·sin.
        if not built_in or match.end() > built_in.end or built_in.name[1:] in FUNCTIONS:
            yield Piece(name, place, match.end())
    if built_in:
        yield built_in


def _built_in(source: Source, scope: Scope, place: int, end: int) -> Piece | None:
    if not (match := _BUILT_IN.match(source.plain, place, end)):
        return None
    name = ALIASES.get(bare(match[0]), bare(match[0]))
    if name not in FUNCTIONS and scope.minds_case and source.cased[place].isupper():
        return None
    known = name in FUNCTIONS or name in CONSTANTS
    if known or (not scope.variables and scope.is_variable(name)):
        return Piece(name, place, match.end())
    return None


def _spelled(reading: tuple[Piece, ...]) -> str:
    longhand = {short: long for long, short in ALIASES.items() if long.startswith("arc")}
    return "*".join(longhand.get(piece.name, piece.name) for piece in reading)[:60]
